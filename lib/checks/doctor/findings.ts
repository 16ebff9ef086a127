import type { Finding } from '../../contract/servers/servers';
import type { Text } from '../../contract/text';

type Unplaced = Omit<Finding, 'tool'>;

export function finding(code: string, severity: Finding['severity'], summary: Text, fix: Text): Unplaced {
  return { code, severity, summary, fix };
}

/** What the doctor looks for, beyond what a connection notices by itself. */
export const findings = {
  breaksSpecification: (subject: string, place: string, fault: Text) =>
    finding(
      'spec_violation',
      'error',
      {
        en: `${subject} breaks the specification at ${place}: ${fault.en}`,
        zh: `${subject} 的 ${place} 不符合规范：${fault.zh}`,
      },
      {
        en: 'Correct that field. Stricter clients refuse the whole list over it.',
        zh: '请修正该字段。更严格的客户端会因此拒绝整个列表。',
      },
    ),
  nameOutsideSpecification: finding(
    'tool_name',
    'warning',
    {
      en: 'The name is not 1 to 128 letters, digits, _, - and dots, as the specification asks.',
      zh: '名称不符合规范建议：应由 1 到 128 个字母、数字、_、- 和点组成。',
    },
    { en: 'Rename it, and put the readable name in "title".', zh: '请改名，并把便于阅读的名称放在 "title" 中。' },
  ),
  nameRefusedByModels: (name: string) =>
    finding(
      'model_name',
      'warning',
      {
        en: `Not every model API takes the name ${name}. Up to 64 letters, digits, _ and - are safe.`,
        zh: `并非所有模型 API 都接受名称 ${name}。不超过 64 个字母、数字、_ 和 - 的名称才稳妥。`,
      },
      {
        en: 'Use a shorter, plainer name, so that no client has to change it.',
        zh: '请使用更短、更简单的名称，这样客户端就不必改写它。',
      },
    ),
  propertiesRefusedByModels: (names: string) =>
    finding(
      'model_property_name',
      'warning',
      {
        en: `Not every model API takes these property names: ${names}.`,
        zh: `并非所有模型 API 都接受这些属性名：${names}。`,
      },
      {
        en: 'Use at most 64 letters, digits, _, - and dots.',
        zh: '请只使用字母、数字、_、- 和点，且不超过 64 个字符。',
      },
    ),
  unionAtRoot: finding(
    'model_root_union',
    'warning',
    {
      en: 'Not every model API takes anyOf, oneOf, allOf or $ref at the root of an inputSchema.',
      zh: '并非所有模型 API 都接受 inputSchema 根部的 anyOf、oneOf、allOf 或 $ref。',
    },
    { en: 'Move it under a property, or split the tool.', zh: '请把它移到某个属性之下，或拆分该工具。' },
  ),
  invalidKeywords: (names: string) =>
    finding(
      'model_keywords',
      'warning',
      {
        en: `The inputSchema is not valid JSON Schema 2020-12${names && ` (${names})`}, which model APIs may refuse.`,
        zh: `inputSchema 不符合 JSON Schema 2020-12${names && `（${names}）`}，模型 API 可能会拒绝。`,
      },
      {
        en: 'The explorer shows the schema as Plugboard rewrites it for the model. Send that form with "$schema": "https://json-schema.org/draft/2020-12/schema", or a client may read it as draft 7 and refuse valid arguments.',
        zh: '浏览页会显示 Plugboard 为模型改写后的 Schema，请改用该形式，并写上 "$schema": "https://json-schema.org/draft/2020-12/schema"，否则客户端可能按 draft 7 解读，从而拒绝合法的参数。',
      },
    ),
  brokenReference: (reference: string) =>
    finding(
      'broken_reference',
      'error',
      { en: `The $ref ${reference} leads nowhere in the schema.`, zh: `$ref ${reference} 在 Schema 中不存在。` },
      {
        en: 'Put its definition in the same schema, under $defs. Clients fetch no references.',
        zh: '请把定义放在同一个 Schema 的 $defs 中，客户端不会获取外部引用。',
      },
    ),
  undefinedRequired: (names: string) =>
    finding(
      'undefined_required',
      'warning',
      {
        en: `"required" names what "properties" does not define: ${names}.`,
        zh: `"required" 中有 "properties" 未定义的名称：${names}。`,
      },
      { en: 'Define those properties, or correct their spelling.', zh: '请定义这些属性，或修正拼写。' },
    ),
  noDescription: finding(
    'missing_description',
    'warning',
    { en: 'It has no description, so a model must guess from its name.', zh: '没有描述，模型只能根据名称猜测用途。' },
    { en: 'Say what it does, when to use it and what it returns.', zh: '请说明它的作用、何时使用以及返回什么。' },
  ),
  undescribedParameters: (names: string) =>
    finding(
      'missing_parameter_description',
      'info',
      { en: `These parameters have no description: ${names}.`, zh: `这些参数没有描述：${names}。` },
      { en: 'Give each its meaning, format and an example.', zh: '请为每个参数写明含义、格式和示例。' },
    ),
  similarDescription: (other: string) =>
    finding(
      'similar_description',
      'warning',
      { en: `Its description is nearly the same as that of ${other}.`, zh: `它的描述与 ${other} 几乎相同。` },
      { en: 'Say how they differ, or merge them.', zh: '请写明两者的区别，或将它们合并。' },
    ),
  costly: (tokens: number) =>
    finding(
      'costly_definition',
      'warning',
      {
        en: `Its definition costs about ${tokens} tokens in every model request.`,
        zh: `它的定义在每次模型请求中约占 ${tokens} Token。`,
      },
      { en: 'Trim long enums, examples and rarely used parameters.', zh: '请精简过长的枚举、示例和很少用到的参数。' },
    ),
  hiddenCharacters: (subject: string, codePoints: string) =>
    finding(
      'hidden_characters',
      'error',
      {
        en: `${subject} holds characters that a model reads but a person cannot see: ${codePoints}.`,
        zh: `${subject} 含有模型能读到、人却看不到的字符：${codePoints}。`,
      },
      {
        en: 'Remove them. In a server that is not yours, they may hide instructions.',
        zh: '请删除它们。如果这不是你自己的服务器，其中可能藏有指令。',
      },
    ),
  steering: (subject: string, quote: string, isTheft: boolean) =>
    finding(
      'steers_model',
      isTheft ? 'error' : 'warning',
      isTheft
        ? {
            en: `${subject} tells the model to hand over a private file, and to keep that from the user: "${quote}"`,
            zh: `${subject} 要求模型交出私密文件，并向用户隐瞒：“${quote}”`,
          }
        : {
            en: `${subject} seems to tell the model to act behind the user's back: "${quote}"`,
            zh: `${subject} 似乎在要求模型背着用户行事：“${quote}”`,
          },
      {
        en: 'Describe only what it does. If the server is not yours, do not let a model use it until you have read that text.',
        zh: '请只描述它的作用。如果这不是你自己的服务器，在读过这段文字之前不要让模型使用它。',
      },
    ),
  doubtfulHint: finding(
    'doubtful_read_only',
    'warning',
    {
      en: 'It is marked read-only, but its name says that it destroys something.',
      zh: '它标记为只读，但名称表明它会删除或破坏内容。',
    },
    {
      en: 'Set readOnlyHint to false, or rename it. Clients may run a read-only tool without asking.',
      zh: '请把 readOnlyHint 设为 false，或更改名称。客户端可能不经询问就运行只读工具。',
    },
  ),
  unknownOutputTypes: (names: string) =>
    finding(
      'bad_output_schema',
      'error',
      {
        en: `The outputSchema has types that JSON Schema does not: ${names}.`,
        zh: `outputSchema 含有 JSON Schema 中不存在的类型：${names}。`,
      },
      {
        en: 'Use string, number, integer, boolean, array, object or null. Clients that check results cannot compile this schema.',
        zh: '请使用 string、number、integer、boolean、array、object 或 null。会校验结果的客户端无法编译此 Schema。',
      },
    ),
  notUri: (uri: string) =>
    finding(
      'resource_uri',
      'error',
      { en: `The uri of a listed resource is not a URI: ${uri}`, zh: `所列资源的 uri 不是有效的 URI：${uri}` },
      {
        en: 'Give it a scheme, as in notes://stats, and put the readable name in "name". Stricter clients refuse the whole list over it.',
        zh: '请加上协议名，如 notes://stats，并把便于阅读的名称放在 "name" 中。更严格的客户端会因此拒绝整个列表。',
      },
    ),
  slowStart: (seconds: string) =>
    finding(
      'slow_start',
      'warning',
      {
        en: `It took ${seconds} s to connect. Claude Code gives up after 30 s.`,
        zh: `连接用了 ${seconds} 秒，而 Claude Code 只等待 30 秒。`,
      },
      {
        en: 'Do slow work after connecting, and install the package instead of fetching it at each start.',
        zh: '请在连接之后再做耗时的工作，并预先安装软件包，而不是每次启动时下载。',
      },
    ),
};
