import { availableParallelism } from 'node:os';
import { setImmediate as nextTask } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { turnToStart } from './start-queue';

const crowd = availableParallelism() + 3;

test('a crowd starts a few at a time, and a turn that is ended twice lets in no more', async () => {
  const running = new Set();
  let most = 0;
  const start = async () => {
    const endTurn = await turnToStart();
    most = Math.max(most, running.add(endTurn).size);
    await nextTask();
    running.delete(endTurn);
    endTurn();
    endTurn();
  };
  await Promise.all(Array.from({ length: crowd * 3 }, start));
  expect(most).toBeLessThanOrEqual(availableParallelism() + 1);
});

test('servers that never answer do not keep the next from starting', async () => {
  const order = [];
  await Promise.all(Array.from({ length: crowd }, (_, index) => turnToStart().then(() => order.push(index))));
  expect(order).toEqual([...Array(crowd).keys()]);
});
