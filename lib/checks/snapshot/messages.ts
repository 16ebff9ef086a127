import type { Messages, Text } from '../../contract/text';
import { shorten } from '../../contract/values/shorten';

export type Side = 'input' | 'output';

const MOST_LISTED = 8;
/** A pattern is one word, so it is shown whole or not at all. Zod's for a time has over 300 characters. */
const LONGEST_LIMIT = 500;
const brief = (text: string) => shorten(text, 120);
const about = (subject: Text, en: string, zh: string) => ({ en: `${subject.en} ${en}.`, zh: `${subject.zh}${zh}。` });
const listed = (items: string[]) =>
  [...items.slice(0, MOST_LISTED).map(brief), ...(items.length > MOST_LISTED ? [`… (${items.length})`] : [])].join(
    ', ',
  );

/** Each takes the subject of its sentence. */
export const schemaMessages = {
  subject(side: Side, path: string) {
    if (side === 'input')
      return path ? { en: `The parameter "${path}"`, zh: `参数“${path}”` } : { en: 'The input', zh: '输入' };
    return path ? { en: `The output field "${path}"`, zh: `输出字段“${path}”` } : { en: 'The output', zh: '输出' };
  },
  removed: (subject: Text) => about(subject, 'was removed', '已移除'),
  added: (subject: Text) => about(subject, 'was added', '是新增的'),
  addedAsRequired: (subject: Text) => about(subject, 'was added, and is required', '是新增的，且为必填'),
  nowRequired: (subject: Text) => about(subject, 'is now required', '现为必填'),
  nowOptional: (subject: Text) => about(subject, 'is now optional', '现为可选'),
  refusesExtra: (subject: Text) =>
    about(subject, 'no longer allows fields that it does not list', '不再允许未列出的字段'),
  allowsExtra: (subject: Text) => about(subject, 'now allows fields that it does not list', '现在允许未列出的字段'),
  typeChanged: (subject: Text, before: string, after: string) =>
    about(subject, `changed its type from ${before} to ${after}`, `的类型由 ${before} 变为 ${after}`),
  lostValues: (subject: Text, values: string[]) =>
    about(subject, `can no longer be ${listed(values)}`, `不能再是 ${listed(values)}`),
  gainedValues: (subject: Text, values: string[]) =>
    about(subject, `can now also be ${listed(values)}`, `现在还可以是 ${listed(values)}`),
  limitChanged(subject: Text, before: string, after: string) {
    const [was, now] = [shorten(before, LONGEST_LIMIT), shorten(after, LONGEST_LIMIT)];
    if (!was) return about(subject, `now has ${now}`, `新增了限制 ${now}`);
    if (!now) return about(subject, `no longer has ${was}`, `不再有限制 ${was}`);
    return about(subject, `changed from ${was} to ${now}`, `由 ${was} 变为 ${now}`);
  },
  defaultChanged(subject: Text, before?: string, after?: string) {
    const [was, now] = [brief(before ?? ''), brief(after ?? '')];
    if (!was) return about(subject, `now has the default ${now}`, `新增了默认值 ${now}`);
    if (!now) return about(subject, `no longer names its default, ${was}`, `不再注明默认值 ${was}`);
    return about(subject, `changed its default from ${was} to ${now}`, `的默认值由 ${was} 变为 ${now}`);
  },
  valueChanged: (subject: Text, before: string, after: string) =>
    about(subject, `changed from ${brief(before)} to ${brief(after)}`, `由 ${brief(before)} 变为 ${brief(after)}`),
  notJudged: (subject: Text, keyword: string) =>
    about(
      subject,
      `changed in "${keyword}", whose effect Plugboard cannot judge`,
      `的“${keyword}”有变化，Plugboard 无法判断其影响`,
    ),
  ruleChanged: (subject: Text, keyword: string) =>
    about(subject, `changed in "${keyword}", in a way that breaks nobody`, `的“${keyword}”有变化，但不影响兼容`),
  tooIntricate: (subject: Text) =>
    about(subject, 'has changed, and its schema is too intricate to judge', '有变化，但其 Schema 过于复杂，无法判断'),
  rewritten: (subject: Text) =>
    about(subject, 'has a schema that is written differently, for the same values', '的 Schema 写法变了，但含义相同'),
  reworded: (subject: Text, keywords: string[]) =>
    about(subject, `changed its ${keywords.join(' and ')}`, `的 ${keywords.join('、')} 已改变`),
} satisfies Messages;

export const subjects = {
  tool: { en: 'The tool', zh: '该工具' },
  resource: { en: 'The resource', zh: '该资源' },
  template: { en: 'The resource template', zh: '该资源模板' },
  prompt: { en: 'The prompt', zh: '该提示词' },
  server: { en: 'The server', zh: '该服务器' },
  outputSchema: { en: 'The output schema', zh: '输出 Schema ' },
  argument: (name: string) => ({ en: `The argument "${name}"`, zh: `参数“${name}”` }),
  capability: (path: string) => ({ en: `The capability "${path}"`, zh: `能力“${path}”` }),
  field: (name: string) => ({ en: `"${name}"`, zh: `“${name}”` }),
} satisfies Messages;

export const messages = {
  unavailable: (server: string, why: Text) => ({
    en: `What ${server} offers could not be read. ${why.en}`,
    zh: `无法读取 ${server} 提供的内容。${why.zh}`,
  }),
  serverRemoved: (file: string) => ({
    en: `The config no longer has this server. If it was renamed, give ${file} the new name too. If it is gone, delete that file.`,
    zh: `配置中已没有此服务器。如果它已改名，请把 ${file} 也改为新名称；如果它已移除，请删除该文件。`,
  }),
  unreadable: (file: string, cause: Text) => ({
    en: `${file} cannot be read as a snapshot. ${cause.en} Restore it, or write it anew with "plugboard snapshot".`,
    zh: `无法将 ${file} 作为快照读取。${cause.zh}请恢复该文件，或用“plugboard snapshot”重新生成。`,
  }),
  linksElsewhere: (file: string) => ({
    en: `${file} is a link to a file that is no snapshot. Remove it first.`,
    zh: `${file} 是一个链接，指向的文件不是快照。请先删除它。`,
  }),
  notWritten: (server: string, cause: Text) => ({
    en: `No snapshot of ${server} was written. ${cause.en}`,
    zh: `未能写入 ${server} 的快照。${cause.zh}`,
  }),
  noServers: {
    en: 'There is no server to check. Name a config with --config, or put -- before the command of a server.',
    zh: '没有可检查的服务器。请用 --config 指定配置，或在 -- 之后写出服务器的命令。',
  },
  newerFormat: { en: 'A newer Plugboard wrote it.', zh: '它是由更新版本的 Plugboard 写入的。' },
  noSnapshot: (file: string) => ({
    en: `There is no snapshot ${file} to compare with. Write one with "plugboard snapshot".`,
    zh: `没有可供比较的快照 ${file}。请用“plugboard snapshot”生成。`,
  }),
} satisfies Messages;
