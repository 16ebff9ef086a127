import { type Messages, plural, type Text } from '../text';

export const typeNames = {
  string: { en: 'text', zh: '文本' },
  number: { en: 'a number', zh: '数字' },
  integer: { en: 'a whole number', zh: '整数' },
  boolean: { en: 'true or false', zh: '布尔值' },
  object: { en: 'an object', zh: '对象' },
  array: { en: 'a list', zh: '列表' },
  null: { en: 'null', zh: '空值 null' },
} satisfies Messages;

export const messages = {
  required: { en: 'Required.', zh: '必填。' },
  requiredWith: (other: string) => ({ en: `Required when ${other} is set.`, zh: `设置了 ${other} 时必填。` }),
  notAllowed: { en: 'The schema does not allow this.', zh: 'Schema 不允许此项。' },
  type: (types: Text[]) => ({
    en: `Must be ${types.map((type) => type.en).join(' or ')}.`,
    zh: `必须是${types.map((type) => type.zh).join('或')}。`,
  }),
  const: (value: string) => ({ en: `Must be ${value}.`, zh: `必须是 ${value}。` }),
  enum: (values: string) => ({ en: `Must be one of ${values}.`, zh: `必须是以下之一：${values}。` }),
  minimum: (limit: string) => ({ en: `Must be at least ${limit}.`, zh: `不能小于 ${limit}。` }),
  maximum: (limit: string) => ({ en: `Must be at most ${limit}.`, zh: `不能大于 ${limit}。` }),
  exclusiveMinimum: (limit: string) => ({ en: `Must be more than ${limit}.`, zh: `必须大于 ${limit}。` }),
  exclusiveMaximum: (limit: string) => ({ en: `Must be less than ${limit}.`, zh: `必须小于 ${limit}。` }),
  multipleOf: (step: string) => ({ en: `Must be a multiple of ${step}.`, zh: `必须是 ${step} 的倍数。` }),
  minLength: (n: number) => ({ en: `Needs at least ${plural(n, 'character')}.`, zh: `至少需要 ${n} 个字符。` }),
  maxLength: (n: number) => ({ en: `May have at most ${plural(n, 'character')}.`, zh: `最多 ${n} 个字符。` }),
  minItems: (n: number) => ({ en: `Needs at least ${plural(n, 'item')}.`, zh: `至少需要 ${n} 项。` }),
  maxItems: (n: number) => ({ en: `May have at most ${plural(n, 'item')}.`, zh: `最多 ${n} 项。` }),
  minProperties: (n: number) => ({ en: `Needs at least ${plural(n, 'field')}.`, zh: `至少需要 ${n} 个字段。` }),
  maxProperties: (n: number) => ({ en: `May have at most ${plural(n, 'field')}.`, zh: `最多 ${n} 个字段。` }),
  uniqueItems: { en: 'Items must not repeat.', zh: '各项不能重复。' },
  contains: {
    en: 'Has too few or too many items of the kind that the schema asks for.',
    zh: '符合 Schema 要求的项过少或过多。',
  },
  pattern: (pattern: string) => ({ en: `Must match ${pattern}`, zh: `必须匹配 ${pattern}` }),
  format: (format: string, example: string) => ({
    en: `Must be a valid ${format}, such as ${example}`,
    zh: `必须是有效的 ${format}，例如 ${example}`,
  }),
  badName: (why: Text) => ({ en: `The name is not allowed. ${why.en}`, zh: `名称无效。${why.zh}` }),
  noVariant: { en: 'Fits none of the allowed variants.', zh: '不符合任何一种允许的形式。' },
  manyVariants: { en: 'Fits several variants, but must fit exactly one.', zh: '同时符合多种形式，但只能符合一种。' },
  located: (place: string, what: Text) => ({ en: `${place}: ${what.en}`, zh: `${place}：${what.zh}` }),

  brokenSchema: { en: 'The schema is not valid JSON Schema.', zh: '该 Schema 不是有效的 JSON Schema。' },
  missingReference: (reference: string) => ({
    en: `The schema refers to ${reference}, which is not part of it and is never fetched.`,
    zh: `Schema 引用了 ${reference}，但其中没有该定义，Plugboard 也不会下载它。`,
  }),
  endless: {
    en: 'The schema refers to itself in a loop, or the nesting is too deep to check.',
    zh: 'Schema 存在循环引用，或嵌套过深，无法检查。',
  },
  tooCostly: {
    en: 'Checking this value against the schema would take too long.',
    zh: '按该 Schema 检查此值耗时过长。',
  },
  unreadablePattern: (pattern: string) => ({
    en: `The pattern ${pattern} cannot be checked.`,
    zh: `无法检查正则表达式 ${pattern}。`,
  }),
  longText: (n: number) => ({
    en: `Text of more than ${plural(n, 'character')} is not checked against a pattern.`,
    zh: `超过 ${n} 个字符的文本不做正则检查。`,
  }),
  longList: (n: number) => ({
    en: `Lists of more than ${plural(n, 'item')} are not checked for repeats.`,
    zh: `超过 ${n} 项的列表不检查重复项。`,
  }),
} satisfies Messages;

export const syntaxMessages = {
  at: (line: number, column: number, cause: Text) => ({
    en: `Line ${line}, column ${column}: ${cause.en}`,
    zh: `第 ${line} 行第 ${column} 列：${cause.zh}`,
  }),
  curlyQuote: (quote: string) => ({
    en: `${quote} is a curly quote. JSON needs the straight one: "`,
    zh: `${quote} 是弯引号（中文引号），JSON 需要英文直引号 "`,
  }),
  fullWidth: (mark: string, plain: string) => ({
    en: `"${mark}" is full-width punctuation. JSON needs the plain "${plain}".`,
    zh: `“${mark}”是全角标点，JSON 需要半角的“${plain}”。`,
  }),
  invisible: (code: string) => ({
    en: `There is an invisible character or unusual space here (${code}). Delete it.`,
    zh: `此处有不可见字符或特殊空格（${code}），请删除。`,
  }),
  singleQuote: { en: 'JSON needs double quotes, not single ones.', zh: 'JSON 需要双引号，不能用单引号。' },
  otherLanguage: (word: string, literal: string) => ({
    en: `JSON writes ${word} as ${literal}.`,
    zh: `在 JSON 中，${word} 应写作 ${literal}。`,
  }),
  bareWord: (word: string) => ({
    en: `${word} is not a JSON value. Names and text go in double quotes.`,
    zh: `${word} 不是 JSON 值。名称和文本需要放在双引号中。`,
  }),
  empty: { en: 'There is no JSON here yet.', zh: '还没有 JSON 内容。' },
  endsEarly: {
    en: 'The text ends early: a value or a closing bracket is missing.',
    zh: '内容不完整：缺少值或右括号。',
  },
  trailingComma: { en: 'Remove the comma before this bracket.', zh: '请删除此括号前多余的逗号。' },
  openString: {
    en: 'This text has no closing quote. Write a line break inside it as \\n.',
    zh: '这段文本缺少结束引号。文本中的换行应写作 \\n。',
  },
  backslash: {
    en: 'A backslash in this text must be doubled, as in C:\\\\Users.',
    zh: '这段文本中的反斜杠需要写两次，例如 C:\\\\Users。',
  },
  controlCharacter: {
    en: 'This text holds a tab or another control character. Write a tab as \\t.',
    zh: '这段文本含有制表符或其他控制字符。制表符应写作 \\t。',
  },
  number: {
    en: 'This is not a JSON number: it is unfinished, or starts with 0.',
    zh: '这不是有效的 JSON 数字：没有写完，或以 0 开头。',
  },
  comment: { en: 'JSON has no comments.', zh: 'JSON 不支持注释。' },
  nameExpected: { en: 'A name in double quotes belongs here.', zh: '此处应为带双引号的名称。' },
  colonExpected: { en: 'A colon is missing before this.', zh: '此处前面缺少冒号。' },
  commaExpected: { en: 'A comma is missing before this.', zh: '此处前面缺少逗号。' },
  valueExpected: { en: 'A value belongs here.', zh: '此处应有一个值。' },
  wrongBracket: (bracket: string) => ({
    en: `${bracket} does not match the bracket that is open.`,
    zh: `${bracket} 与前面的左括号不匹配。`,
  }),
  textAfterEnd: { en: 'There is more text after the end of the JSON.', zh: 'JSON 结束后还有多余内容。' },
  tooDeep: { en: 'The nesting is too deep to read.', zh: '嵌套过深，无法读取。' },
} satisfies Messages;
