import * as z from 'zod';
import { action } from '../action';
import type { ProbePlan, ProbeState, SavedFindings } from '../probe';

const server = z.object({ server: z.string() });

export const probeActions = {
  /** The latest probe of each server that has had one. */
  states: action(z.object({})).answers<ProbeState[]>(),
  /** What would be called for each of the server's tools. It calls nothing. */
  plan: action(server.extend({ seed: z.int().min(0) })).answers<ProbePlan & { id: string }>(),
  /** `plan` is the id of the plan that the person saw. It answers once the probe has started. */
  start: action(
    server.extend({
      plan: z.string(),
      tools: z.array(z.string()).min(1),
      /** Those that make new things, if the person has changed what the plan says. */
      creating: z.array(z.string()).optional(),
      timeoutMs: z.int().min(1).max(3_600_000).optional(),
    }),
  ).answers(),
  stop: action(server).answers(),
  /** Saves findings as tests, by their places in the report of the probe that started at that time. */
  save: action(server.extend({ startedAt: z.number(), findings: z.array(z.int()) })).answers<SavedFindings>(),
};
