import type { WiderRoots } from '../contract/clients';
import { fixOfFlaw, isIgnoredByAll, REPLY_FLAWS, type ReplyFlaw } from '../contract/reply-flaw';
import { finding, NO_ROOTS } from '../contract/servers/servers';
import { sentences, type Text } from '../contract/text';

export const STRAY_STDOUT = 'stray_stdout';
export const UNDECLARED = 'undeclared_capability';
export const WIDER_ROOTS = 'wider_roots';

const endPages = { en: 'Leave nextCursor out of the last page.', zh: '最后一页不应包含 nextCursor。' };
const keepPromise = {
  en: 'Return what the schema promises, or widen the schema.',
  zh: '请返回 Schema 所承诺的内容，或放宽 Schema。',
};

const resultShape = {
  en: 'A result looks like { content: [{ type: "text", text: "…" }] }.',
  zh: '结果应形如 { content: [{ type: "text", text: "…" }] }。',
};

/** Everything that a connection can find wrong with its server. */
export const findings = {
  strayOutput: (line: string) =>
    finding(
      STRAY_STDOUT,
      'warning',
      {
        en: `The server writes text that is not MCP to stdout: ${line}`,
        zh: `服务器向 stdout 写入了非 MCP 内容：${line}`,
      },
      {
        en: 'Log to stderr instead: console.error in Node, print(…, file=sys.stderr) in Python. Other clients may disconnect.',
        zh: '请改为写入 stderr：Node 用 console.error，Python 用 print(…, file=sys.stderr)。否则其他客户端可能会断开连接。',
      },
    ),
  unanswered: finding(
    'question_declined',
    'warning',
    {
      en: 'The server asked a question, which was declined because nobody is here to answer.',
      zh: '服务器提出了一个问题，但此处无人作答，已被拒绝。',
    },
    {
      en: 'Make the call in the page. A test saved from there keeps your reply, under "answers".',
      zh: '请在页面中发起此调用。从页面保存的测试会把你的回答记在 "answers" 中。',
    },
  ),
  noRoots: finding(
    NO_ROOTS,
    'info',
    {
      en: 'The server asked for roots, and was offered none.',
      zh: '服务器请求了根目录（roots），但没有向它提供任何目录。',
    },
    {
      en: 'If it needs a folder, name it in the entry. "roots": ["."] offers the whole project.',
      zh: '如果它需要文件夹，请在配置项中指定。"roots": ["."] 会提供整个项目。',
    },
  ),
  widerRoots: (client: Text, { project, own, agreed }: WiderRoots) =>
    finding(
      WIDER_ROOTS,
      'warning',
      {
        en: `${client.en} offers this server the whole of ${project} as its root, where Plugboard offers ${own.join(', ') || 'none'}. ${agreed ? 'You have agreed to the wider root.' : 'The wider root was not offered.'}`,
        zh: `${client.zh} 会把整个 ${project} 作为根目录提供给该服务器，而 Plugboard ${own.length ? `只提供 ${own.join('、')}` : '不提供任何目录'}。${agreed ? '你已同意扩大范围。' : '本次没有扩大范围。'}`,
      },
      agreed
        ? undefined
        : {
            en: "To allow it, agree above the chat's message box, or give a command --widen-roots.",
            zh: '如要允许，请在对话的输入框上方同意，或给命令加上 --widen-roots。',
          },
    ),
  undeclared: (client: Text, method: string) =>
    finding(
      UNDECLARED,
      'warning',
      {
        en: `The server asked for ${method}. ${client.en} does not offer that.`,
        zh: `服务器请求了 ${method}，但 ${client.zh} 不提供该功能。`,
      },
      {
        en: "Check the client's capabilities first, and do without what it lacks.",
        zh: '请先检查客户端声明的能力，并在缺少该能力时采用替代做法。',
      },
    ),
  malformedReply: (tool: string, flaw: ReplyFlaw) =>
    finding(
      'malformed_reply',
      'warning',
      {
        en: `The reply to ${tool} is malformed: ${REPLY_FLAWS[flaw].en}. ${isIgnoredByAll(flaw) ? 'Claude Code, Codex and Gemini CLI ignore such a reply, and wait' : 'Gemini CLI ignores such a reply, and waits'} until the call times out.`,
        zh: `${tool} 的响应格式有误：${REPLY_FLAWS[flaw].zh}。${isIgnoredByAll(flaw) ? 'Claude Code、Codex 和 ' : ''}Gemini CLI 会忽略这样的响应，一直等到调用超时。`,
      },
      fixOfFlaw(flaw),
      tool,
    ),
  textBeyondData: (tool: string) =>
    finding(
      'text_beyond_data',
      'warning',
      {
        en: `The text of ${tool}'s result has words that its structured content lacks. Claude Code gives its model only the structured content, as does Codex outside its code mode.`,
        zh: `${tool} 的结果文本含有结构化内容中没有的词语。Claude Code 只把结构化内容交给模型，Codex 在非代码模式下也是如此。`,
      },
      {
        en: 'If the model needs them, put them into structuredContent too.',
        zh: '如果模型需要这些内容，请把它们也写入 structuredContent。',
      },
      tool,
    ),
  legacySse: finding(
    'legacy_sse',
    'info',
    { en: 'The server uses the deprecated HTTP+SSE transport.', zh: '服务器使用的是已弃用的 HTTP+SSE 传输。' },
    { en: 'Use its Streamable HTTP address, if it has one.', zh: '如果它有 Streamable HTTP 地址，请改用该地址。' },
  ),
  wrongType: finding(
    'wrong_type',
    'error',
    {
      en: 'The entry says "type": "http", but this address speaks only SSE. Other clients will not connect.',
      zh: '配置中写的是 "type": "http"，但该地址只支持 SSE。其他客户端将无法连接。',
    },
    { en: 'Change the type to "sse".', zh: '请把 type 改为 "sse"。' },
  ),
  badServerInfo: finding(
    'bad_server_info',
    'error',
    {
      en: 'The serverInfo in the answer to initialize is missing or malformed.',
      zh: 'initialize 响应中的 serverInfo 缺失或格式有误。',
    },
    {
      en: 'Give it a name and a version, both as strings. Stricter clients refuse to connect.',
      zh: '请提供字符串类型的 name 和 version。更严格的客户端会拒绝连接。',
    },
  ),
  missingResultType: finding(
    'missing_result_type',
    'error',
    {
      en: 'The server sends results without the resultType that 2026-07-28 requires.',
      zh: '服务器返回的结果缺少 2026-07-28 要求的 resultType。',
    },
    {
      en: 'Add "resultType": "complete" to every final result.',
      zh: '请在每个最终结果中加上 "resultType": "complete"。',
    },
  ),
  credentials: (code: string, fix: Text) =>
    finding(code, 'warning', { en: 'The server may lack its credentials.', zh: '服务器可能没有拿到凭据。' }, fix),
  listFailed: (method: string, reason: Text) =>
    finding(
      'list_failed',
      method === 'tools/list' ? 'error' : 'warning',
      { en: `${method} failed: ${reason.en}`, zh: `${method} 失败：${reason.zh}` },
      {
        en: 'Answer it with a list, even an empty one. An SDK fails the whole list over one schema that it cannot write as JSON, such as z.date(). If there is nothing to list, do not declare the capability.',
        zh: '请返回一个列表（可以为空）。只要有一个 Schema 无法写成 JSON（例如 z.date()），SDK 就会让整个列表失败。如果没有可列出的内容，请不要声明该能力。',
      },
    ),
  cursorLoop: (method: string) =>
    finding(
      'cursor_loop',
      'error',
      {
        en: `${method} repeats a cursor, so its pages never end.`,
        zh: `${method} 返回了重复的游标，分页永远不会结束。`,
      },
      endPages,
    ),
  listTooLong: (method: string, count: number) =>
    finding(
      'list_too_long',
      'warning',
      {
        en: `${method} does not end. Only its first ${count} items are shown.`,
        zh: `${method} 没有尽头，仅显示前 ${count} 项。`,
      },
      endPages,
    ),
  unnamedItem: (method: string, position: number, field: string) =>
    finding(
      'malformed_item',
      'error',
      {
        en: `Item ${position} of ${method} has no "${field}", and is left out.`,
        zh: `${method} 的第 ${position} 项缺少 "${field}"，已被忽略。`,
      },
      { en: `Give every item a "${field}" that is text and not empty.`, zh: `请为每一项提供非空的文本 "${field}"。` },
    ),
  duplicateItem: (method: string, name: string) =>
    finding(
      'duplicate_item',
      'warning',
      {
        en: `${method} has "${name}" more than once. The first is used.`,
        zh: `${method} 中“${name}”出现了多次，将使用第一个。`,
      },
      { en: 'Rename or remove the others.', zh: '请重命名或删除其余的。' },
      method === 'tools/list' ? name : undefined,
    ),
  badSchema: (tool: string, field: 'inputSchema' | 'outputSchema') =>
    finding(
      field === 'inputSchema' ? 'bad_input_schema' : 'bad_output_schema',
      'error',
      {
        en: `The ${field} of ${tool} is not a schema of an object.`,
        zh: `${tool} 的 ${field} 不是对象类型的 Schema。`,
      },
      {
        en: 'Give it "type": "object". Stricter clients lose every tool of this server over it.',
        zh: '请为其加上 "type": "object"。更严格的客户端会因此丢弃此服务器的全部工具。',
      },
      tool,
    ),
  invalidHeader: (tool: string, header: string) =>
    finding(
      'invalid_header_parameter',
      'error',
      {
        en: `${tool} is left out, because its x-mcp-header ${header} is not valid.`,
        zh: `${tool} 的 x-mcp-header ${header} 无效，该工具已被忽略。`,
      },
      {
        en: 'It must be a unique header name, on a string, integer or boolean that is reached through "properties" alone.',
        zh: '它必须是唯一的请求头名称，且只能用于仅通过 "properties" 即可到达的字符串、整数或布尔字段。',
      },
      tool,
    ),
  tooManyTools: (count: number, tokens: number) =>
    finding(
      'too_many_tools',
      'warning',
      {
        en: `${count} tools cost about ${tokens} tokens in every model request, and make the right one harder to pick.`,
        zh: `${count} 个工具在每次模型请求中约占 ${tokens} Token，也让模型更难选对工具。`,
      },
      {
        en: 'Use tool search, or switch off the tools that you do not need.',
        zh: '请使用工具搜索，或停用不需要的工具。',
      },
    ),
  emptyResult: (tool: string, fields: string) =>
    finding(
      'empty_result',
      'warning',
      {
        en: `The result of ${tool} has no content, and clients ignore its other fields: ${fields}.`,
        zh: `${tool} 的结果没有内容，而客户端会忽略其中的其他字段：${fields}。`,
      },
      resultShape,
      tool,
    ),
  refusedResult: (tool: string, faults: string) =>
    finding(
      'refused_result',
      'error',
      {
        en: `The server's own SDK refused what ${tool} returned. ${faults}`,
        zh: `服务器自己的 SDK 拒绝了 ${tool} 返回的内容。${faults}`,
      },
      resultShape,
      tool,
    ),
  outputMismatch: (tool: string, faults: Text) =>
    finding(
      'output_mismatch',
      'error',
      {
        en: `The result of ${tool} does not match its outputSchema: ${faults.en}`,
        zh: `${tool} 的结果不符合其 outputSchema：${faults.zh}`,
      },
      sentences([
        keepPromise,
        { en: 'Stricter clients discard such a result.', zh: '更严格的客户端会丢弃这样的结果。' },
      ]),
      tool,
    ),
  outputRefused: (tool: string, said: string) =>
    finding(
      'output_mismatch',
      'error',
      {
        en: `The result of ${tool} does not match its outputSchema, so the server's SDK sent an error: ${said}`,
        zh: `${tool} 的结果不符合其 outputSchema，因此服务器的 SDK 改为返回错误：${said}`,
      },
      keepPromise,
      tool,
    ),
  unlistedParameters: (tool: string) =>
    finding(
      'unlisted_parameters',
      'error',
      {
        en: `${tool} lists no parameters, yet needs some. No model can know what to send.`,
        zh: `${tool} 没有列出任何参数，却需要参数。模型无从得知该发送什么。`,
      },
      {
        en: 'Make the input a plain object. The TypeScript SDK cannot list a union or a transform, so put it inside a field.',
        zh: '请将输入定义为普通对象。TypeScript SDK 无法列出联合类型或 transform，请把它放进某个字段。',
      },
      tool,
    ),
  outputUnchecked: (tool: string, reason: Text) =>
    finding(
      'output_unchecked',
      'warning',
      {
        en: `The result of ${tool} could not be checked against its outputSchema: ${reason.en}`,
        zh: `无法按 outputSchema 检查 ${tool} 的结果：${reason.zh}`,
      },
      { en: 'Simplify the schema, and keep every $ref inside it.', zh: '请简化 Schema，并让所有 $ref 都指向其内部。' },
      tool,
    ),
};
