import * as z from 'zod';
import { action } from '../action';
import { MODEL_CLIENTS } from '../clients';
import type { ResultForModel, ToolCost } from '../explorer/cost';
import type { ArgumentsDraft, Completions, Item, ItemDetails, Watch } from '../explorer/explorer';
import { type ListedRun, MOST_AT_ONCE, MOST_REPEATS, type Run, type RunSummary, type RunText } from '../explorer/runs';
import { REPLY_FLAWS, type ReplyFlaw } from '../reply-flaw';

const item = z.object({
  kind: z.enum(['tool', 'resource', 'template', 'prompt']),
  server: z.string(),
  name: z.string(),
});
const oneItem = z.object({ item });
const oneRun = z.object({ id: z.string() });
// Arguments are not checked, since a bad call can be sent on purpose.
const request = z.object({ item, arguments: z.unknown() });
const resource = z.object({ server: z.string(), uri: z.string() });
const draft = z.union([z.object({ text: z.string() }), z.object({ value: z.unknown() })]);
const repeat = z.object({ times: z.int().min(2).max(MOST_REPEATS), atOnce: z.int().min(1).max(MOST_AT_ONCE) });

export const explorerActions = {
  /** Every tool, resource, template and prompt of every connected server. */
  index: action(z.object({})).answers<Item[]>(),
  item: action(oneItem).answers<ItemDetails>(),
  toolCosts: action(z.object({ server: z.string() })).answers<ToolCost[]>(),
  /** For a result from anywhere: a run, a chat or a test. */
  resultForModel: action(
    z.object({
      server: z.string(),
      kind: z.enum(['tool', 'resource', 'prompt']),
      answer: z.union([z.object({ id: z.string() }), z.object({ value: z.unknown() })]),
      flaw: z.enum(Object.keys(REPLY_FLAWS) as ReplyFlaw[]).optional(),
      call: z.object({ tool: z.string(), arguments: z.unknown().optional() }).optional(),
      limit: z.int().positive().optional(),
      client: z.enum(MODEL_CLIENTS).optional(),
      recording: z.string().optional(),
    }),
  ).answers<ResultForModel>(),
  draft: action(oneItem).answers<ArgumentsDraft | null>(),
  saveDraft: action(z.object({ item, draft })).answers(),
  complete: action(request.extend({ argument: z.string(), typed: z.string() })).answers<Completions>(),
  /** The same request as a `plugboard` command. */
  command: action(request).answers<{ command: string; takenOut: string[] }>(),

  /** Answers with the finished run if that is quick, and otherwise while it is still running. */
  start: action(request.extend({ repeat: repeat.optional() })).answers<Run>(),
  startAgain: action(oneRun).answers<Run>(),
  cancel: action(oneRun).answers(),
  run: action(oneRun).answers<Run>(),
  runArguments: action(oneRun).answers<{ value: unknown }>(),
  runText: action(oneRun).answers<RunText>(),
  history: action(oneItem).answers<RunSummary[]>(),
  /** Across all items. */
  notableRuns: action(z.object({})).answers<{ saved: ListedRun[]; recent: ListedRun[] }>(),
  /** Across all items, the newest first. */
  recentRuns: action(z.object({})).answers<ListedRun[]>(),
  saveRun: action(oneRun.extend({ saved: z.object({ name: z.string().max(200) }).optional() })).answers(),
  removeRun: action(oneRun).answers(),
  /** Removes an item's finished runs, except the saved ones. */
  clearHistory: action(oneItem).answers(),

  watch: action(resource).answers<Watch>(),
  /** While a resource is watched, each update that its server announces reads it again as a new run. */
  setWatch: action(resource.extend({ active: z.boolean() })).answers(),
};
