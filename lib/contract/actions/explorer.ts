import { z } from 'zod';
import { action } from '../action';
import type { Item } from '../explorer';

const item = z.object({
  kind: z.enum(['tool', 'resource', 'template', 'prompt']),
  server: z.string(),
  name: z.string(),
});

export const explorerActions = {
  /** Every tool, resource, template and prompt of every connected server. */
  index: action(z.object({})).answers<Item[]>(),
  saveDraft: action(z.object({ item, draft: z.string() })).answers(),
};
