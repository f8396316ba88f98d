// What lies beneath the mod in a test: a session, a clock, an editor, and a scripted binary.

import { mock } from 'claude-code/testing';

export function world(on, answer, draft = '') {
  const editor = { text: draft };
  const events = [];
  const clock = mock.clock(on, { now: 1000 });
  on('session.id', () => ({ value: 'session-1' }));
  on('session.usage', ($, e) => {
    const breakdown = e.breakdown && { autoCompactThreshold: 967_000 };
    return { value: { context: { tokens: 790_000, window: 1_000_000, breakdown } } };
  });
  on('process.run', ($, e) => {
    const event = JSON.parse(e.init.stdin);
    events.push(event);
    const answered = answer(event) ?? {};
    const stdout = typeof answered === 'string' ? answered : JSON.stringify(answered);
    return { value: { exitCode: 0, stdout, stderr: '' } };
  });
  on('session.start', ($, e) => ({ cwd: e.cwd }));
  on('turn.start', ($, e) => ({ turnId: e.turnId }));
  on('turn.complete', ($, e) => ({ text: e.answer }));
  on('ui.render', ($, e) => h($.ui.resolve(e).Text, {}, e.props.tail ?? 'no tail'));
  on('prompt.read', () => ({ value: { text: editor.text, cursor: 0 } }));
  on('prompt.fill', ($, e) => {
    editor.text = e.text;
    return { isFilled: true };
  });
  return { events, clock, editor };
}

export const start = $ => $.session.start({ cwd: '/project', surface: 'terminal', isInteractive: true });

export const complete = $ =>
  $.turn.complete({ answer: 'Done.', durationMs: 1, isAborted: false, turnId: 't1', reason: 'answer' });

/** Mounts the bottom row, and returns a way to read its end. */
export async function bottomRow($, tail?: string) {
  const props = { hint: '? for shortcuts', isDraft: false, isWorking: false, tail };
  const ui = await $.ui.mount({ plugin: 'forestall', surface: 'terminal', component: 'PromptHint', props });
  return async () => (await ui.find({ type: 'Text' })).text;
}
