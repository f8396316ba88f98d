import { expect, test } from 'claude-code/testing';

import { complete, start, world } from './world.ts';

const PSST = { name: 'psst', description: 'Ask', argumentHint: 'QUESTION' };

const offering = event => (event.event === 'complete' && !event.hasDraft ? { fill: 'Verify it.' } : {});

test('a hint fills an empty editor', async ($, on) => {
  const { editor } = world(on, offering, '');
  await complete($);
  expect(editor.text).toBe('Verify it.');
});

test('a hint leaves a draft alone', async ($, on) => {
  const { editor } = world(on, offering, 'my draft');
  await complete($);
  expect(editor.text).toBe('my draft');
});

test('a command that fills the editor replaces a draft, and its output is for the person alone', async ($, on) => {
  const answer = event => (event.event === 'command' ? { fill: 'Q and A', text: 'Filled.' } : { commands: [PSST] });
  const { editor } = world(on, answer, 'my draft');
  const registered = [];
  on('command.register', ($, e) => {
    registered.push(e.name);
    return { value: { command: e.name } };
  });
  await start($);
  await complete($);

  const result = await $.command.run({ command: 'psst', args: 'inject' });
  expect(result).toMatchObject({ text: 'Filled.', isTextDisplayOnly: true });
  expect([editor.text, registered]).toEqual(['Q and A', ['psst']]);
});

test("someone else's command of the same name is left to them", async ($, on) => {
  world(on, () => ({ text: 'ours' }));
  on('command.run', () => ({ text: 'theirs' }));
  await start($);
  expect((await $.command.run({ command: 'psst' })).text).toBe('theirs');
});
