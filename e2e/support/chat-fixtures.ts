import { startStandIn } from '../../lib/testing/stand-in';
import { ChatPage } from './chat-page';
import { test as base, expect } from './fixtures';

export { expect };

export const test = base.extend({
  chat: ({ page }, use) => use(new ChatPage(page)),

  /** The stand-in for the model API. Pass `model.env` to `open`, and script it with `model.reply`. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  model: async ({}, use) => {
    const model = await startStandIn({});
    await use(model);
    await model.close();
    expect(model.refusals, 'requests that the model API would refuse').toEqual([]);
  },
});
