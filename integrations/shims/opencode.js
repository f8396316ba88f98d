
/** Forwards the events of one project. `parentOf` gives the session that started a subagent's. */
function forwarder(cwd, parentOf, show) {
  const parents = new Map();
  const inTurn = new Set();
  let ending = Promise.resolve();

  /** A subagent has a session of its own, but its work is part of its parent's turn. */
  async function root(session) {
    if (!parents.has(session)) parents.set(session, await parentOf(session).catch(() => undefined));
    return parents.get(session) ? root(parents.get(session)) : session;
  }

  async function forward(event, session, fields) {
    const answer = await tell(event, { session, cwd, ...fields });
    if (answer.notice) show(answer.notice);
    return answer;
  }

  return {
    tool: async (session, fields) => forward('tool', await root(session), fields),
    async turnStart(session) {
      if ((await root(session)) !== session) return;
      await ending;
      inTurn.add(session);
      await forward('turnStart', session);
    },
    turnEnd(session) {
      if (inTurn.delete(session)) ending = ending.then(() => forward('turnEnd', session));
    },
    // OpenCode does not wait for event handlers, and a headless run exits as soon as its turn ends.
    async close() {
      [...inTurn].forEach(session => this.turnEnd(session));
      await ending;
    },
  };
}

/** OpenCode 1, which cannot ask. */
async function server({ client, directory }) {
  const forward = forwarder(
    directory,
    async id => (await client.session.get({ path: { id } })).data?.parentID,
    message => client.tui.showToast({ body: { message, variant: 'info' } }).catch(() => {}),
  );
  return {
    'chat.message': ({ sessionID }) => forward.turnStart(sessionID),
    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      const { decision, reason } = await forward.tool(sessionID, { tool, id: callID, input: args });
      if (decision) throw new Error(reason);
    },
    async event({ event }) {
      if (event.type === 'session.idle') forward.turnEnd(event.properties.sessionID);
    },
    dispose: () => forward.close(),
  };
}

/** OpenCode 2. Version 1 calls this too, with no tools in `ctx`. */
async function setup(ctx) {
  if (!ctx.tool) return undefined;
  const parentOf = async sessionID => (await ctx.session.get({ sessionID })).parentID;
  const forward = forwarder(ctx.location.directory, parentOf, () => {});

  // The permission hook gets a command in pieces, so the whole is judged before it, and the answer kept by the call's id.
  const stops = new Map();
  await ctx.tool.hook('execute.before', async ({ tool, sessionID, id, input }) => {
    const answer = await forward.tool(sessionID, { tool, id, input, canAsk: true });
    if (answer.decision) stops.set(id, answer);
  });
  await ctx.permission.hook('evaluate', request => {
    const stop = stops.get(request.source?.id);
    if (stop && request.effect !== 'deny') Object.assign(request, { effect: stop.decision, message: stop.reason });
  });

  await ctx.session.hook('prompt', ({ sessionID }) => forward.turnStart(sessionID));
  (async () => {
    for await (const { type, data } of ctx.event.subscribe()) {
      if (/^session\.execution\.(succeeded|failed|interrupted)$/.test(type)) forward.turnEnd(data.sessionID);
    }
  })().catch(() => {});
  return () => forward.close();
}

export default { id: 'forestall', server, setup };
