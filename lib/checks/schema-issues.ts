import type { z } from 'zod';
import zhCN from 'zod/v4/locales/zh-CN.js';
import type { Text } from '../contract/text';

const { localeError: inChinese } = zhCN();

/** What zod found wrong, in both languages. A schema's own wording stays as it is. */
export function issueText(issue: { message: string; code?: string; expected?: unknown }): Text {
  const { message, code, expected } = issue;
  // A finished issue no longer holds its input, which zod's own translation would call undefined.
  if (code === 'invalid_type') return { en: message, zh: `应为 ${expected}` };
  const translated = code === 'custom' ? undefined : inChinese(issue as z.core.$ZodRawIssue);
  return { en: message, zh: typeof translated === 'string' ? translated : message };
}
