// Forwards Claude Code's events to the forestall binary and applies its answers. Every rule is in the binary.

/** @import { Block, Engine, Message, Register } from '../types/engine' */
/** @import { Answer, Event } from '../types/forestall' */

/** How often the bottom row is refreshed between events, so that `forestall off` and `/clear` show. */
const REFRESH_MS = 5000;

let binary = 'forestall';
/** @type {string | undefined} */
let tail;
/** @type {number | undefined} */
let autoCompactAt;
/** @type {number | undefined} */
let turnStartedAt;
/** @type {Set<string>} */
const commands = new Set();

/**
 * Any failure gives the empty answer, which leaves Claude Code to do what it would have done.
 * @param {Engine} $
 * @param {Event} event
 * @returns {Promise<Answer>}
 */
async function tell($, event) {
  try {
    const stdin = JSON.stringify({ ...event, session: await $.session.id() });
    return JSON.parse((await $.process.run([binary, 'mod'], { stdin })).stdout);
  } catch {
    return {};
  }
}

/**
 * Tells an event again if the binary needs the conversation, or a model's reply, to answer it.
 * @param {Engine} $
 * @param {Event} event
 */
async function consult($, event) {
  const answer = await tell($, event);
  if (answer.needsMessages) return tell($, { ...event, messages: slim(await $.session.messages()) });
  /** @param {object} request */
  const ask = request => $.model.complete(request).catch(error => ({ reason: String(error) }));
  if (answer.complete) return tell($, { ...event, completion: await ask(answer.complete) });
  if (!answer.completeAll) return answer;
  return tell($, { ...event, carry: answer.carry, completions: await Promise.all(answer.completeAll.map(ask)) });
}

/**
 * Claude Code gives each result four times over.
 * @param {readonly Message[]} messages
 */
function slim(messages) {
  return messages.map(({ role, text, toolUses }) => ({
    role,
    text,
    toolUses: toolUses.map(use => ({ ...use, result: undefined })),
  }));
}

/**
 * @param {string | Block[] | undefined} content
 * @returns {string[]}
 */
function blockTypes(content) {
  return Array.isArray(content) ? content.flatMap(block => [block.type, ...blockTypes(block.content)]) : [];
}

/**
 * A message that keeps its handle stays exactly as it is. One without is built anew.
 * @param {Message} message
 * @param {Record<string, string>} shortened
 * @returns {Message}
 */
function shorten(message, shortened) {
  if (!message.toolResults?.some(result => result.tool_use_id in shortened)) return message;
  const toolResults = message.toolResults.map(({ tool_use_id, text, isError }) => ({
    tool_use_id,
    text: shortened[tool_use_id] ?? text,
    isError,
  }));
  return { role: message.role, text: message.text, toolUses: message.toolUses, toolResults };
}

/** @param {Engine} $ */
async function refresh($) {
  const { tokens, window } = (await $.session.usage()).context;
  const answer = await tell($, { event: 'status', tokens, window, autoCompactAt, turnStartedAt });
  for (const command of answer.commands ?? []) {
    if (!commands.has(command.name)) await $.command.register(command);
    commands.add(command.name);
  }
  if (answer.tail !== tail) {
    tail = answer.tail;
    $.ui.invalidate('ui.render');
  }
}

/**
 * The breakdown costs more than the size, so it is fetched once a turn.
 * @param {Engine} $
 */
async function measure($) {
  autoCompactAt = (await $.session.usage({ breakdown: 'summary' })).context.breakdown?.autoCompactThreshold;
  await refresh($);
}

/** @type {Register} */
export function register(on, options) {
  binary = options.binary ?? binary;

  on('session.start', async ($, e, next) => {
    await tell($, { event: 'start' });
    $.clock.every(REFRESH_MS, () => refresh($));
    await measure($);
    return next(e);
  });

  on('turn.start', async ($, e, next) => {
    turnStartedAt = await $.clock.now();
    await refresh($);
    return next(e);
  });

  on('turn.step', async function* ($, e, next) {
    if (e.agentId) return yield* next(e);
    const { tokens } = (await $.session.usage()).context;
    let { route } = await consult($, { event: 'step', turnId: e.turnId, index: e.index, model: e.model, tokens });
    while (route) {
      await refresh($);
      const result = yield* next({ ...e, ...route });
      if (result.usage || result.answer || result.toolUses.length > 0 || next.signal.aborted) return result;
      ({ route } = await tell($, { event: 'stepFailed' }));
    }
    return yield* next(e);
  });

  on('turn.complete', async ($, e, next) => {
    if (e.agentId) return next(e);
    await measure($);
    const { fill } = await tell($, { event: 'complete', hasDraft: (await $.prompt.read()).text !== '' });
    if (fill) await $.prompt.fill({ text: fill });
    return next(e);
  });

  on('command.run', { command: ['psst', 'forestall'] }, async ($, e, next) => {
    if (!commands.has(e.command)) return next(e);
    const { text, fill } = await consult($, { event: 'command', command: e.command, args: e.args });
    if (!text) return next(e);
    // With no editor to put it in, it is shown instead.
    const isUnfilled = fill && !(await $.prompt.fill({ text: fill })).isFilled;
    return { text: isUnfilled ? fill : text, isTextDisplayOnly: true };
  });

  on('session.append', { door: 'command' }, async ($, e, next) => {
    const { text } = await tell($, { event: 'record', text: e.message.content[0]?.text ?? '' });
    return next(text ? { ...e, message: { ...e.message, content: [{ type: 'text', text }] } } : e);
  });

  on('session.compact', async ($, e, next) => {
    if (e.agentId) return next(e);
    const sent = await $.session.messages({ as: 'api' });
    const { tokens, window } = (await $.session.usage()).context;
    const { shortened, text } = await consult($, {
      event: 'compact',
      messages: slim(e.messages),
      blockTypes: [...new Set(sent.flatMap(message => blockTypes(message.content)))],
      instructions: e.instructions,
      tokens,
      window,
      autoCompactAt,
    });
    if (!shortened) return next(e);
    if (text) $.ui.log(text);
    return { messages: e.messages.map(message => shorten(message, shortened)) };
  });

  on('ui.render', { component: 'PromptHint' }, ($, e, next) => {
    if (!tail) return next(e);
    return next({ ...e, props: { ...e.props, tail: e.props.tail ? `${e.props.tail} · ${tail}` : tail } });
  });
}
