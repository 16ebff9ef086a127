/** What is wrong with a reply as a message, whatever its content. Plugboard reads such a reply, and other clients may not. */
import type { Text } from './text';
import { isJsonObject, type JsonObject, objectOr } from './values/json';

export const REPLY_FLAWS = {
  afterText: {
    en: 'other text stands before it on its line of stdout',
    zh: '在 stdout 的同一行中，它前面还有其他文本',
  },
  version: { en: 'its "jsonrpc" is not "2.0"', zh: '其 "jsonrpc" 不是 "2.0"' },
  errorBesideResult: { en: 'it has "error" beside its result', zh: '它在结果之外还带有 "error"' },
  resultBesideError: { en: 'it has "result" beside its error', zh: '它在错误之外还带有 "result"' },
  errorMessage: { en: 'its error has no "message" text', zh: '其错误缺少 "message" 文本' },
  errorCode: { en: 'the "code" of its error is not an integer', zh: '其错误的 "code" 不是整数' },
  resultType: { en: 'its result is not an object', zh: '其结果不是对象' },
  nullMeta: { en: 'the "_meta" of its result is null', zh: '其结果的 "_meta" 为 null' },
  metaType: { en: 'the "_meta" of its result is not an object', zh: '其结果的 "_meta" 不是对象' },
  strayField: { en: 'it has a field that JSON-RPC does not know', zh: '它带有 JSON-RPC 未定义的字段' },
  metaField: {
    en: 'the progress token or related task in its "_meta" is malformed',
    zh: '其 "_meta" 中的进度令牌或关联任务格式有误',
  },
} satisfies Record<string, Text>;

export type ReplyFlaw = keyof typeof REPLY_FLAWS;

/** Whether Claude Code, Codex and Gemini CLI all take the line for stray output, and go on waiting. */
export const isIgnoredByAll = (flaw: ReplyFlaw) => flaw === 'afterText' || flaw === 'version';

const MEND_FORM = {
  en: 'Send "jsonrpc", "id" and either "result" or "error", in the form that the specification gives. Leave out a field that has no value, in place of null.',
  zh: '请按规范的格式只发送 "jsonrpc"、"id"，以及 "result" 或 "error" 之一；没有值的字段应省略，不要写 null。',
};

const MEND_LINE = {
  en: 'Write that text to stderr. Look for a write to stdout without a newline, such as process.stdout.write or print(…, end="").',
  zh: '请把这些文本写入 stderr。请查找不带换行的 stdout 输出，例如 process.stdout.write 或 print(…, end="")。',
};

export const fixOfFlaw = (flaw: ReplyFlaw): Text => (flaw === 'afterText' ? MEND_LINE : MEND_FORM);

function hasMalformedField({ progressToken: token, 'io.modelcontextprotocol/related-task': task }: JsonObject) {
  const isToken = token === undefined || typeof token === 'string' || Number.isInteger(token);
  return !isToken || (task !== undefined && typeof objectOr(task).taskId !== 'string');
}

export function replyFlaw({ jsonrpc, id: _, result, error, ...others }: JsonObject): ReplyFlaw | undefined {
  if (jsonrpc !== '2.0') return 'version';
  if (result !== undefined && error !== undefined) return error === null ? 'errorBesideResult' : 'resultBesideError';
  const { _meta = {} } = objectOr(result);
  if (error !== undefined) {
    if (typeof objectOr(error).message !== 'string') return 'errorMessage';
    if (!Number.isInteger(objectOr(error).code)) return 'errorCode';
  } else if (!isJsonObject(result)) return 'resultType';
  if (!isJsonObject(_meta)) return _meta === null ? 'nullMeta' : 'metaType';
  if (Object.keys(others).length > 0) return 'strayField';
  return hasMalformedField(_meta) ? 'metaField' : undefined;
}
