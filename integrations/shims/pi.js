
import { fileURLToPath } from 'node:url';

export default function forestall(pi) {
  async function forward(event, ctx, fields) {
    const answer = await tell(event, { session: ctx.sessionManager.getSessionId(), cwd: ctx.cwd, ...fields });
    if (answer.notice && ctx.hasUI) ctx.ui.notify(answer.notice, 'info');
    return answer;
  }

  pi.on('session_start', (event, ctx) => forward('sessionStart', ctx, { source: event.reason }).then(() => {}));
  pi.on('before_agent_start', (_, ctx) => forward('turnStart', ctx).then(() => {}));
  pi.on('agent_settled', (_, ctx) => forward('turnEnd', ctx).then(() => {}));

  pi.on('tool_call', async ({ toolName, toolCallId, input }, ctx) => {
    if (/^file:\/\//.test(input?.path)) input = { ...input, path: fileURLToPath(input.path) };
    const { decision, reason } = await forward('tool', ctx, { tool: toolName, id: toolCallId, input, canAsk: ctx.hasUI });
    if (!decision || (decision === 'ask' && (await ctx.ui.confirm('Forestall', reason)))) return undefined;
    return { block: true, reason };
  });
}
