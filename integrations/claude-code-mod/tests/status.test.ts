import { expect, test } from 'claude-code/testing';

import { bottomRow, complete, start, world } from './world.ts';

test('the bottom row ends with what the binary says, after any other tail', async ($, on) => {
  const { events } = world(on, () => ({ tail: '🔴 790k 18%' }));
  await start($);
  const row = await bottomRow($, 'theirs');
  expect(await row()).toBe('theirs · 🔴 790k 18%');
  expect(events.at(-1)).toEqual({
    event: 'status',
    session: 'session-1',
    tokens: 790_000,
    window: 1_000_000,
    autoCompactAt: 967_000,
  });
});

test('the row is redrawn when a turn starts, when it ends, and in between', async ($, on) => {
  let tail: string | undefined = 'idle';
  const { events, clock } = world(on, () => ({ tail }));
  await start($);
  const row = await bottomRow($);

  tail = 'working';
  await $.turn.start({ text: 'go', turnId: 't1' });
  expect(await row()).toBe('working');
  expect(events.at(-1).turnStartedAt).toBe(1000);

  tail = 'advice';
  await complete($);
  expect(await row()).toBe('advice');

  tail = undefined;
  await clock.advance(5000);
  expect(await row()).toBe('no tail');
});

test('a binary that answers nonsense leaves the row alone', async ($, on) => {
  world(on, () => 'not JSON');
  await start($);
  expect(await (await bottomRow($, 'theirs'))()).toBe('theirs');
});
