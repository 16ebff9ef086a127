/** Everything that a client can do to a tool or a result, in words, with what the server's author can do about it. */
import type { Difference, Fate } from '../../contract/clients';
import { fixOfFlaw, REPLY_FLAWS, type ReplyFlaw } from '../../contract/reply-flaw';
import { firstFew, plural, type Text } from '../../contract/text';
import { shorten } from '../../contract/values/shorten';

const MOST_NAMED = 6;

function rule(code: string, fate: Fate, message: Text, fix?: Text): Difference {
  return { code, fate, message, ...(fix && { fix }) };
}

function list(names: Iterable<string>): string {
  const all = [...new Set(names)].map((name) => shorten(name, 80));
  return firstFew(all, MOST_NAMED).join(', ');
}

const quoted = (name: string) => JSON.stringify(shorten(name, 80));
const count = (number: number) => number.toLocaleString('en');

const PLAIN_NAME = {
  en: 'Use a short name of ASCII letters, digits and _, and put other words in the title or description.',
  zh: '请使用由 ASCII 字母、数字和 _ 组成的简短名称，其他文字写在标题或描述中。',
};
const FOLLOW_SPEC = {
  en: 'Give that field the type and form that the specification asks for. Leave out a field that has no value, in place of null.',
  zh: '请让该字段符合规范要求的类型和格式；没有值的字段应省略，不要写 null。',
};
const SMALLER_RESULT = {
  en: 'Return less at a time: offer paging or a filter.',
  zh: '请减少单次返回的内容：提供分页或筛选。',
};
const CUT_WHOLE = {
  en: 'Cut text between characters. In JavaScript, slice can split an emoji: call toWellFormed() after it.',
  zh: '请在字符之间截断文本。JavaScript 的 slice 可能切开表情符号，请在其后调用 toWellFormed()。',
};

export const ofTool = {
  malformed: (field: string) =>
    rule(
      'malformed_tool',
      'lost',
      {
        en: `The tool is left out, because its ${field} is malformed.`,
        zh: `该工具的 ${field} 格式有误，因此被丢弃。`,
      },
      FOLLOW_SPEC,
    ),
  listRefused: (tool: string, field: string) =>
    rule(
      'list_refused',
      'lost',
      {
        en: `All of the server's tools are left out, because ${field} of ${quoted(tool)} is malformed.`,
        zh: `${quoted(tool)} 的 ${field} 格式有误，因此该服务器的所有工具都被丢弃。`,
      },
      FOLLOW_SPEC,
    ),
  /** Without a tool, it is in the server's instructions. */
  halfCharacter: (tool?: string) =>
    rule(
      'list_refused',
      'lost',
      {
        en: `All of the server's tools are left out, because of half a character (a lone surrogate) in ${tool === undefined ? 'its instructions' : quoted(tool)}.`,
        zh: `${tool === undefined ? '服务器说明' : `${quoted(tool)} `}中含有半个字符（孤立的代理项），因此该服务器的所有工具都被丢弃。`,
      },
      CUT_WHOLE,
    ),
  laterPage: (tools: number) =>
    rule(
      'later_page',
      'lost',
      {
        en: `Only the first page of tools/list is read, which leaves out ${plural(tools, 'tool')}.`,
        zh: `只会读取 tools/list 的第一页，因此有 ${tools} 个工具被丢弃。`,
      },
      { en: 'Return all tools in one page, without nextCursor.', zh: '请在一页中返回全部工具，不要使用 nextCursor。' },
    ),
  appOnly: rule('app_only', 'lost', {
    en: 'The tool is kept from the model, as its _meta.ui.visibility asks.',
    zh: '按照 _meta.ui.visibility 的要求，该工具不提供给模型。',
  }),
  appOnlyShown: rule(
    'app_only_shown',
    'changed',
    {
      en: 'The model gets this tool, although its _meta.ui.visibility offers it only to an app.',
      zh: '尽管 _meta.ui.visibility 只把该工具提供给应用界面，模型仍会得到它。',
    },
    {
      en: 'List it only for clients that declare the io.modelcontextprotocol/ui extension.',
      zh: '请只向声明了 io.modelcontextprotocol/ui 扩展的客户端列出它。',
    },
  ),
  needsTasks: rule(
    'needs_tasks',
    'changed',
    {
      en: 'The model gets this tool, but every call fails, because the tool can run only as a task.',
      zh: '模型会得到该工具，但它只能作为任务运行，因此每次调用都会失败。',
    },
    { en: 'Set execution.taskSupport to "optional".', zh: '请将 execution.taskSupport 设为 "optional"。' },
  ),
  nameTaken: (name: string, other: string) =>
    rule(
      'name_collision',
      'lost',
      {
        en: `The tool is left out, because ${quoted(other)} gets the same name, ${name}.`,
        zh: `该工具被丢弃，因为 ${quoted(other)} 得到了相同的名称 ${name}。`,
      },
      PLAIN_NAME,
    ),
  nameTooLong: (longest: number) =>
    rule(
      'name_too_long',
      'lost',
      {
        en: `The tool is left out, because its name, with the server's in front, has more than ${longest} characters.`,
        zh: `该工具被丢弃，因为其名称加上服务器名后超过 ${longest} 个字符。`,
      },
      PLAIN_NAME,
    ),
  /** Only a name that loses letters or digits tells the model less. */
  renamed(real: string, name: string): Difference | undefined {
    if (name.endsWith(real)) return undefined;
    const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');
    const message = { en: `The model knows it as ${name}.`, zh: `模型看到的名称是 ${name}。` };
    return letters(name).endsWith(letters(real))
      ? rule('name_respelled', 'whole', message)
      : rule('name_changed', 'changed', message, PLAIN_NAME);
  },
  textCut: (length: number, longest: number) =>
    rule(
      'long_description',
      'changed',
      {
        en: `The model gets only the first ${count(longest)} of ${count(length)} characters of the text.`,
        zh: `这段文字共 ${count(length)} 个字符，模型只能看到前 ${count(longest)} 个。`,
      },
      { en: 'Shorten it, and say what matters first.', zh: '请精简文字，并把重要内容写在前面。' },
    ),
  wordsNormalized: rule('words_normalized', 'whole', {
    en: 'Full-width characters become their plain forms, and invisible ones are removed.',
    zh: '全角字符会转为半角，不可见字符会被删除。',
  }),
  valuesNormalized: (values: string[]) =>
    rule(
      'values_normalized',
      'changed',
      {
        en: `The model gets ${list(values.map(quoted))} without full-width or invisible characters, so it sends something else.`,
        zh: `${list(values.map(quoted))} 中的全角或不可见字符会被改写，模型发来的值将与原值不同。`,
      },
      {
        en: 'Write names and allowed values with half-width characters, or accept both forms.',
        zh: '名称和允许的值请使用半角字符，或同时接受两种写法。',
      },
    ),
  propertyName: (names: string[], fate: 'lost' | 'changed') =>
    rule(
      fate === 'lost' ? 'property_name' : 'property_left_out',
      fate,
      fate === 'lost'
        ? {
            en: `The tool is left out, because of the parameter name ${list(names.map(quoted))}.`,
            zh: `该工具因参数名 ${list(names.map(quoted))} 而被丢弃。`,
          }
        : {
            en: `The model does not get the parameter ${list(names.map(quoted))}.`,
            zh: `模型看不到参数 ${list(names.map(quoted))}。`,
          },
      {
        en: 'Give each parameter a schema object and a name of 1 to 64 ASCII letters, digits, _, . or -.',
        zh: '请为每个参数提供 schema 对象，参数名只用 1 到 64 个 ASCII 字母、数字、_、. 或 -。',
      },
    ),
  invalidSchema: (place: string) =>
    rule(
      'invalid_schema',
      'lost',
      {
        en: `The tool is left out, because the client does not accept ${shorten(place, 200)} in its input schema.`,
        zh: `该工具被丢弃，因为客户端不接受其输入 schema 中的 ${shorten(place, 200)}。`,
      },
      {
        en: 'Write it as JSON Schema 2020-12 does: "required" is a list on the object, "items" is one schema, and "exclusiveMinimum" is a number. In place of a tuple, use an object or a plain array.',
        zh: '请按 JSON Schema 2020-12 书写："required" 是对象上的列表，"items" 是单个 schema，"exclusiveMinimum" 是数字。元组请改用对象或普通数组。',
      },
    ),
  rootFlattened: (keyword: string) =>
    rule(
      'root_flattened',
      'changed',
      {
        en: `The ${keyword} at the root is merged into one object, and a sentence about it goes before the description. What is nested deeper in it is lost.`,
        zh: `根部的 ${keyword} 被合并为一个对象，并在描述前加上一句说明；其中嵌套更深的部分会丢失。`,
      },
      {
        en: 'Put the alternatives under one parameter, or make a tool for each.',
        zh: '请把各个备选项放到同一个参数下，或为每种情况各写一个工具。',
      },
    ),
  keywordsRemoved: (places: string[], lacksType: boolean) =>
    rule(
      'keywords_removed',
      'changed',
      { en: `The model does not get ${list(places)}.`, zh: `模型看不到 ${list(places)}。` },
      lacksType
        ? {
            en: "Give each such parameter a type, and repeat these values in the parameter's description.",
            zh: '请为这些参数写明 type，并在参数的描述中重述这些值。',
          }
        : { en: "Repeat these values in the parameter's description.", zh: '请在参数的描述中重述这些值。' },
    ),
  typeGuessed: (places: string[]) =>
    rule(
      'type_guessed',
      'changed',
      {
        en: `The model is told that ${list(places)} must be a string, which the schema does not say.`,
        zh: `模型被告知 ${list(places)} 必须是字符串，而 schema 并没有这样规定。`,
      },
      {
        en: 'Give every value a "type", and every array its "items". In place of a tuple, use an object or a plain array.',
        zh: '请为每个值写明 "type"，为每个数组写明 "items"。元组请改用对象或普通数组。',
      },
    ),
  schemaCompacted: (largest: number, steps: Text[]) =>
    rule(
      'schema_compacted',
      'changed',
      {
        en: `The input schema is over ${count(largest)} bytes, so it loses ${steps.map(({ en }) => en).join(', ')}.`,
        zh: `输入 schema 超过 ${count(largest)} 字节，因此会失去${steps.map(({ zh }) => zh).join('、')}。`,
      },
      {
        en: "Make the schema smaller, or move its explanations into the tool's description, which stays whole.",
        zh: '请缩小 schema，或把说明移到工具描述中，工具描述不会被截断。',
      },
    ),
  schemaRespelled: rule('schema_respelled', 'whole', {
    en: 'The input schema is written differently, and tells the model the same.',
    zh: '输入 schema 的写法有变化，但含义不变。',
  }),
  parameterAdded: (name: string) =>
    rule('parameter_added', 'whole', {
      en: `The client adds the parameter ${name} to every tool. If the model sets it, the server receives it.`,
      zh: `客户端会给每个工具添加参数 ${name}；模型一旦填写，服务器就会收到它。`,
    }),
  parameterReplaced: (name: string) =>
    rule(
      'parameter_replaced',
      'changed',
      {
        en: `The client's own parameter ${name} takes the place of the tool's.`,
        zh: `客户端自己的参数 ${name} 取代了工具的同名参数。`,
      },
      { en: 'Rename the parameter.', zh: '请重命名该参数。' },
    ),
  repaired: (message: Text) => rule('repaired', 'changed', message),
};

export const ofResult = {
  malformed: (field: string) =>
    rule(
      'malformed_result',
      'lost',
      {
        en: `The model gets an error in place of the result, because its ${field} is malformed.`,
        zh: `结果的 ${field} 格式有误，模型得到的是一条错误而不是结果。`,
      },
      FOLLOW_SPEC,
    ),
  replyIgnored: (flaw: ReplyFlaw) =>
    rule(
      'reply_ignored',
      'lost',
      {
        en: `The reply is ignored, because ${REPLY_FLAWS[flaw].en}. The call hangs until the client's time limit, and the model is then told that it timed out.`,
        zh: `该响应被忽略，因为${REPLY_FLAWS[flaw].zh}。调用会一直挂起，直到客户端的时限用完，模型随后得到超时错误。`,
      },
      fixOfFlaw(flaw),
    ),
  replyRefused: (flaw: ReplyFlaw) =>
    rule(
      'reply_refused',
      'lost',
      {
        en: `The model gets the client's own error in place of the reply, because ${REPLY_FLAWS[flaw].en}.`,
        zh: `模型得到的是客户端自己的错误而不是该响应，因为${REPLY_FLAWS[flaw].zh}。`,
      },
      fixOfFlaw(flaw),
    ),
  textNotAnObject: rule(
    'text_not_an_object',
    'lost',
    {
      en: 'The model gets an error in place of the result, because its first text is JSON but not an object, such as a list or a number.',
      zh: '结果的第一段文本是 JSON 但不是对象（例如列表或数字），模型得到的是一条错误而不是结果。',
    },
    {
      en: 'Put the value in an object, as in {"items": […]}, or also return structuredContent.',
      zh: '请把该值放进对象，例如 {"items": […]}，或同时返回 structuredContent。',
    },
  ),
  halfCharacter: rule(
    'half_character',
    'lost',
    {
      en: "The reply is ignored, because it holds half a character (a lone surrogate). The call hangs until the client's time limit.",
      zh: '该响应含有半个字符（孤立的代理项），因此被忽略。调用会一直挂起，直到客户端的时限用完。',
    },
    CUT_WHOLE,
  ),
  outputMismatch: (fault: string) =>
    rule(
      'output_mismatch',
      'lost',
      {
        en: `The model gets an error in place of the result, which fails the client's check against the output schema: ${shorten(fault, 200)}.`,
        zh: `结果未通过客户端按输出 schema 所做的检查（${shorten(fault, 200)}），模型得到的是一条错误而不是结果。`,
      },
      {
        en: 'Return structuredContent that fits outputSchema, or loosen or remove outputSchema.',
        zh: '请返回符合 outputSchema 的 structuredContent，或者放宽或删除 outputSchema。',
      },
    ),
  outputSchemaRefused: (reason: string) =>
    rule(
      'output_schema_refused',
      'lost',
      {
        en: `Every call fails before it is sent, because the client cannot read the output schema: ${shorten(reason, 200)}.`,
        zh: `客户端无法读取输出 schema（${shorten(reason, 200)}），因此每次调用在发出前就会失败。`,
      },
      {
        en: 'Write outputSchema as valid JSON Schema 2020-12, or remove it.',
        zh: '请把 outputSchema 写成有效的 JSON Schema 2020-12，或删除它。',
      },
    ),
  /** `isRepeated` is whether the structured content has every word of the text. */
  textDropped: (isRepeated: boolean) =>
    rule(
      'text_dropped',
      isRepeated ? 'whole' : 'changed',
      {
        en: `The model gets the structured content and not the text${isRepeated ? '' : ', which has words that the data lacks'}.`,
        zh: `模型只得到结构化内容，得不到文本${isRepeated ? '' : '，而文本含有数据中没有的词语'}。`,
      },
      isRepeated
        ? undefined
        : {
            en: 'If the model needs them, put them into structuredContent too.',
            zh: '如果模型需要这些内容，请把它们也写入 structuredContent。',
          },
    ),
  dataDropped: (fate: Fate) =>
    rule(
      'data_dropped',
      fate,
      { en: 'The model does not get the structured content.', zh: '模型得不到结构化内容。' },
      fate === 'whole'
        ? undefined
        : { en: 'Also return the data as JSON in a text block.', zh: '请同时在文本块中以 JSON 形式返回这些数据。' },
    ),
  blocksDropped: (kinds: string[]) =>
    rule(
      'blocks_dropped',
      'changed',
      {
        en: `The model does not get the content of type ${list(kinds)}.`,
        zh: `模型得不到类型为 ${list(kinds)} 的内容。`,
      },
      {
        en: 'Say what matters in text. Send an image as PNG or JPEG, in a result that has no structuredContent.',
        zh: '请用文本说明要点；图片请使用 PNG 或 JPEG，并放在不含 structuredContent 的结果中。',
      },
    ),
  linkDescriptionDropped: rule(
    'link_description_dropped',
    'changed',
    {
      en: "The model gets a resource link's name and address, and not its description.",
      zh: '模型只得到资源链接的名称和地址，得不到它的描述。',
    },
    { en: 'Repeat the description in a text block.', zh: '请在文本块中重述该描述。' },
  ),
  looseBase64: rule(
    'loose_base64',
    'changed',
    {
      en: 'The model does not get an image, because its base64 has line breaks, lacks its padding or is written for a URL.',
      zh: '图片的 base64 含有换行、缺少填充或使用了 URL 变体，因此模型得不到该图片。',
    },
    {
      en: 'Send standard base64 on one line, with its = padding: in Python, b64encode and not encodebytes.',
      zh: '请发送带 = 填充的单行标准 base64：在 Python 中使用 b64encode，而不是 encodebytes。',
    },
  ),
  binaryAsText: rule(
    'binary_as_text',
    'changed',
    {
      en: 'The model gets binary content as base64 text, which it cannot read.',
      zh: '二进制内容以 base64 文本的形式交给模型，模型无法读懂。',
    },
    {
      en: 'Send text as text, and an image as an image block in a result that is not an error.',
      zh: '文本请以文本形式发送；图片请放在非错误结果的 image 块中。',
    },
  ),
  imageScaled: (longest: number) =>
    rule('image_scaled', 'changed', {
      en: `An image is scaled down, to at most ${count(longest)} px on its longer side.`,
      zh: `图片会被缩小，长边不超过 ${count(longest)} 像素。`,
    }),
  numbersRounded: rule(
    'numbers_rounded',
    'changed',
    {
      en: 'A number in the structured content has too many digits, and reaches the model rounded.',
      zh: '结构化内容中有数字位数过多，模型得到的是舍入后的值。',
    },
    { en: 'Send long ids as strings.', zh: '请以字符串形式发送较长的 ID。' },
  ),
  errorUnmarked: rule('error_unmarked', 'whole', {
    en: 'The model is not told that the call failed, so the text has to say so.',
    zh: '模型不会被告知调用失败，因此文本本身必须说明这一点。',
  }),
  cut: (limit: number, unit: 'characters' | 'bytes') =>
    rule(
      'result_cut',
      'changed',
      {
        en: `The model gets only about ${count(limit)} ${unit} of the result.`,
        zh: `模型只能得到结果中的约 ${count(limit)} ${unit === 'bytes' ? '字节' : '个字符'}。`,
      },
      SMALLER_RESULT,
    ),
  movedToFile: (limit: number, preview: number) =>
    rule(
      'result_in_file',
      preview ? 'changed' : 'lost',
      {
        en: `The result has more than ${count(limit)} characters, so the model gets the path of a file${preview ? ` and at most the first ${count(preview)}` : ' in its place'}.`,
        zh: `结果超过 ${count(limit)} 个字符，模型只得到一个文件路径${preview ? `和至多前 ${count(preview)} 个字符` : ''}。`,
      },
      {
        en: `${SMALLER_RESULT.en} A tool can raise the limit to 500,000 with "anthropic/maxResultSizeChars" in its _meta.`,
        zh: `${SMALLER_RESULT.zh}工具也可以在 _meta 中用 "anthropic/maxResultSizeChars" 把上限提高到 500,000。`,
      },
    ),
};
