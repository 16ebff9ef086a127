import * as z from 'zod';
import { action } from '../action';
import { OTHER_CLIENTS } from '../clients';
import { type LiveSession, type LiveState, MOST_VARIANTS } from '../live-tests';

/** A path from the project's tests folder. */
const file = z.object({ file: z.string().min(1) });

const variant = z.object({
  name: z.string().min(1),
  descriptions: z.array(z.object({ server: z.string(), tool: z.string(), description: z.string() })).min(1),
});

/** Who tries a test, and how often. */
export const liveChoices = z.object({
  models: z.array(z.string().min(1)),
  runs: z.int().positive(),
  client: z.enum(OTHER_CLIENTS).optional(),
});

export const liveActions = {
  state: action(file).answers<LiveState>(),
  /** By file, for the list of tests. */
  statuses: action(z.object({})).answers<Record<string, LiveSession['status']>>(),
  /** Answers once the runs have started. They take the place of this test's earlier ones, and of their chats. */
  start: action(
    file.extend({
      ...liveChoices.shape,
      revision: z.string(),
      models: liveChoices.shape.models.min(1),
      variants: z
        .array(variant)
        .max(MOST_VARIANTS)
        .refine(
          (all) => new Set(all.map(({ name }) => name)).size === all.length,
          'expected a name of its own for each',
        )
        .default([]),
    }),
  ).answers(),
  stop: action(file).answers(),
};
