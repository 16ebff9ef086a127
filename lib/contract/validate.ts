import type { z } from 'zod';
import { PlugboardError } from './errors';

/** Checks a request against its schema, and names each field that is wrong. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => `${issue.path.join('.') || 'body'}: ${issue.message}`).join('; ');
  throw new PlugboardError('bad_request', { en: `The request is not valid. ${faults}`, zh: `请求无效。${faults}` });
}
