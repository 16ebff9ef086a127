import { finding } from '../contract/servers/servers';
import { type Messages, plural, sentences, type Text } from '../contract/text';

export const messages = {
  started: (command: string) => ({ en: `The tap started ${command}.`, zh: `旁路已启动 ${command}。` }),
  notStarted: (command: string, code = '') => ({
    en: `${command} could not be started: ${code === 'ENOENT' ? 'there is no such command' : code}.`,
    zh: `无法启动 ${command}：${code === 'ENOENT' ? '找不到该命令' : code}。`,
  }),
  handshakeNotRepeated: (reason: string) => ({
    en: `The restarted server did not accept the client's handshake: ${reason}`,
    zh: `重启后的服务器没有接受客户端的握手：${reason}`,
  }),
  recordingEnded: { en: 'The recording has ended.', zh: '录制已结束。' },
  exited: (code: number) => ({ en: `The server exited with code ${code}.`, zh: `服务器已退出，退出码为 ${code}。` }),
  killed: (signal: string) => ({ en: `The server was ended by ${signal}.`, zh: `服务器被 ${signal} 终止。` }),
  restarting: (file: string) => ({
    en: `${file} was saved, so the server is restarting.`,
    zh: `${file} 已保存，服务器正在重启。`,
  }),
  restarted: { en: 'The server is running again.', zh: '服务器已重新运行。' },
  longLine: (megabytes: number) => ({
    en: `A line of more than ${megabytes} MB was passed on, and is not shown.`,
    zh: `一行超过 ${megabytes} MB 的内容已转发，此处不予显示。`,
  }),
  leftOutOfExport: {
    en: 'A message was too large for the export to hold.',
    zh: '有一条消息过大，未包含在导出的文件中。',
  },
  gap: { en: 'Messages are missing here.', zh: '此处缺少部分消息。' },
  noSuchRecording: (id: string) => ({
    en: `There is no recording ${id} in this project. "plugboard trace" lists them.`,
    zh: `此项目中没有录制 ${id}。可用“plugboard trace”列出全部录制。`,
  }),
  noSuchCall: { en: 'This call is no longer kept.', zh: '此调用已不再保留。' },
  stillRecording: {
    en: 'This recording is still being made. Close its client first.',
    zh: '此录制仍在进行中。请先关闭其客户端。',
  },
  secretsTakenOut: {
    en: 'The export has variables in place of the secrets in this call. Open it in the explorer, and fill in your own.',
    zh: '导出时，此调用中的密钥已替换为变量。请在浏览视图中打开它，并填入你自己的值。',
  },
  notInProject: (server: string) => ({
    en: `This project has no server named ${server}. Add one to make these calls again.`,
    zh: `此项目中没有名为 ${server} 的服务器。添加后才能重新发起这些调用。`,
  }),
  emptyTrace: { en: 'The file holds no entries of a trace.', zh: '文件中没有跟踪条目。' },
  notATrace: (line: number) => ({
    en: `Line ${line} is not an entry of an exported trace, which has one JSON object on each line.`,
    zh: `第 ${line} 行不是导出的跟踪条目。跟踪文件的每一行都应是一个 JSON 对象。`,
  }),
  badTraceField: (line: number, field: string) => ({
    en: `Line ${line} is not an entry of an exported trace: its "${field}" is missing, or not as an export writes it.`,
    zh: `第 ${line} 行不是导出的跟踪条目：其中的“${field}”缺失，或与导出时的写法不符。`,
  }),
  tooManyServers: (most: number) => ({
    en: `The trace holds more than ${most} servers. Export it again for one of them.`,
    zh: `跟踪中包含超过 ${most} 个服务器。请只选择其中一个后重新导出。`,
  }),
  notImported: (cause: string) => ({ en: `The trace could not be stored: ${cause}`, zh: `无法保存跟踪：${cause}` }),
} satisfies Messages;

export const setupMessages = {
  noEntry: (server: string) => ({
    en: `${server} has no valid entry in this project.`,
    zh: `${server} 在此项目中没有有效的配置。`,
  }),
  untrusted: (server: string) => ({
    en: `Trust ${server} here first, since the client would start it unseen.`,
    zh: `请先在这里信任 ${server}，否则客户端会在未经查看的情况下启动它。`,
  }),
  noAddress: {
    en: "The server's address is not known until its variables are set.",
    zh: '设置好变量之后，才能确定服务器的地址。',
  },
  pointsAtTap: {
    en: "This project's entry already holds the tap's address. Put the server's own address back into it.",
    zh: '此项目的配置中填的已是旁路的地址。请改回服务器自己的地址。',
  },
  notInCommand: (fields: string[]) => ({
    en: `The command cannot set ${fields.join(', ')}.`,
    zh: `此命令无法设置 ${fields.join('、')}。`,
  }),
  ownCertificate: (file: string) => ({
    en: `Start the tap with NODE_EXTRA_CA_CERTS set to ${file}.`,
    zh: `启动旁路前，请将 NODE_EXTRA_CA_CERTS 设为 ${file}。`,
  }),
  signIn: {
    en: "An OAuth sign-in through the tap fails in a client that checks the server's address, as Codex does, because the server's metadata names its own address and not the tap's. Give the client a token in an Authorization header (bearer_token_env_var in Codex), or have your server publish the tap's address as its OAuth resource.",
    zh: '服务器的 OAuth 元数据写的是它自己的地址而不是旁路的地址，因此会核对地址的客户端（如 Codex）无法通过旁路登录。请在 Authorization 请求头中为客户端提供令牌（Codex 使用 bearer_token_env_var），或让你的服务器把旁路的地址公布为其 OAuth 资源地址。',
  },
} satisfies Messages;

const STARTS_ELSEWHERE = {
  en: "If it starts in Plugboard or a terminal, the client may give it other variables or another folder. Codex and Gemini CLI pass on your shell's tokens only if the entry names them, Gemini CLI drops an entry's PYTHONPATH and NODE_OPTIONS, and Claude Code ignores its cwd.",
  zh: '如果它在 Plugboard 或终端中能启动，可能是客户端给出的环境变量或工作目录不同：除非配置中写明，Codex 和 Gemini CLI 不会传递 shell 中的令牌；Gemini CLI 会丢弃配置中的 PYTHONPATH 和 NODE_OPTIONS；Claude Code 会忽略配置中的 cwd。',
};
const LISTS_IN_CHINESE: Record<string, string> = { tools: '工具', prompts: '提示词', resources: '资源' };

/** What a recording can show to be wrong between its client and its server. */
export const findings = {
  missingCapability: (capability: string, tool: string | undefined) =>
    finding(
      'missing_client_capability',
      'error',
      {
        en: `${tool ?? 'The server'} asked for ${capability}, which this client did not declare.`,
        zh: `${tool ?? '服务器'} 请求了 ${capability}，但此客户端没有声明该能力。`,
      },
      {
        en: "Look at the client's capabilities before asking, and do without or say what is missing.",
        zh: '请先检查客户端声明的能力；缺少时应改用其他办法，或说明缺少什么。',
      },
      tool,
    ),
  notListedAgain: (list: string) =>
    finding(
      'not_listed_again',
      'warning',
      {
        en: `The server's ${list} have changed, and the client has not listed them again.`,
        zh: `服务器的${LISTS_IN_CHINESE[list]}已变更，但客户端尚未重新获取列表。`,
      },
      {
        en: 'It still works with the old definitions. Reconnect the server in the client.',
        zh: '它仍在使用旧的定义。请在客户端中重新连接此服务器。',
      },
    ),
  handshakeRefused: (reason: string) =>
    finding('handshake_refused', 'error', {
      en: `The server refused this client's initialize: ${reason}`,
      zh: `服务器拒绝了此客户端的 initialize 请求：${reason}`,
    }),
  handshakeUnanswered: finding(
    'handshake_unanswered',
    'error',
    {
      en: "The connection ended before the server had answered the client's handshake.",
      zh: '服务器尚未回应客户端的握手，连接就已结束。',
    },
    {
      en: 'A client waits only so long for a server to start. Answer first and do slow work later, or raise its timeout.',
      zh: '客户端等待服务器启动的时间有限。请先回应握手、再做耗时的工作，或调大客户端的超时时间。',
    },
  ),
  toolsUnanswered: finding(
    'tools_unanswered',
    'error',
    {
      en: 'The connection ended before the server had answered tools/list, so the client never had its tools.',
      zh: '服务器尚未回应 tools/list，连接就已结束，因此客户端始终没有得到工具。',
    },
    {
      en: 'List the tools at once, and do slow work when one is called.',
      zh: '请立即列出工具，把耗时的工作留到工具被调用时再做。',
    },
  ),
  /** `cause` is a line of its stderr. */
  serverFailed: (how: Text, cause: string | undefined, hasServed: boolean) =>
    finding(
      'server_failed',
      'error',
      cause === undefined ? how : { en: `${how.en} It wrote: ${cause}`, zh: `${how.zh}其输出：${cause}` },
      sentences([
        { en: 'The trace has what it wrote before that.', zh: '可在跟踪中查看它此前的输出。' },
        ...(hasServed ? [] : [STARTS_ELSEWHERE]),
      ]),
    ),
  unreachable: (cause: string) =>
    finding(
      'unreachable',
      'error',
      { en: `The tap could not reach the server: ${cause}`, zh: `旁路无法连接到服务器：${cause}` },
      { en: "Check that it is running at the tap's --url.", zh: '请确认服务器正在旁路的 --url 所指的地址上运行。' },
    ),
  unauthorized: (status: number, wasSent: boolean) =>
    finding(
      'unauthorized',
      'error',
      {
        en: `The server answered HTTP ${status} to a request ${wasSent ? 'with' : 'without'} an Authorization header.`,
        zh: `服务器对${wasSent ? '带有' : '不带'} Authorization 请求头的请求返回了 HTTP ${status}。`,
      },
      wasSent
        ? {
            en: "Check that the token in the client's config is current, and has the scopes that the server needs.",
            zh: '请确认客户端配置中的令牌仍然有效，并具有服务器所需的权限范围。',
          }
        : setupMessages.signIn,
    ),
  httpRefused: (status: number) =>
    finding(
      'http_refused',
      'error',
      {
        en: `The server answered HTTP ${status}, so the client has not connected.`,
        zh: `服务器返回了 HTTP ${status}，因此客户端未能连接。`,
      },
      {
        en: "Check the path and the transport in the client's config. The trace has the server's answer.",
        zh: '请检查客户端配置中的路径和传输方式。可在跟踪中查看服务器的响应。',
      },
    ),
  pagesUnread: finding(
    'pages_unread',
    'warning',
    {
      en: 'The list of tools has a further page that the client has not asked for, so its model lacks those tools.',
      zh: '工具列表还有下一页，但客户端没有请求，因此其模型得不到那些工具。',
    },
    { en: 'Return all tools in one page, without nextCursor.', zh: '请在一页中返回全部工具，不要使用 nextCursor。' },
  ),
  cancelled: (name: string) =>
    finding(
      'call_cancelled',
      'warning',
      { en: `The client gave up a call to ${name}.`, zh: `客户端放弃了对 ${name} 的调用。` },
      {
        en: "If nobody stopped it, it took longer than the client's timeout.",
        zh: '如果没有人主动停止，说明其耗时超过了客户端的超时时间。',
      },
    ),
  unanswered: (name: string) =>
    finding('call_unanswered', 'warning', {
      en: `The recording holds no result for a call to ${name}.`,
      zh: `录制中有一次对 ${name} 的调用没有结果。`,
    }),
  gap: finding('recording_gap', 'info', {
    en: 'Some messages were passed on but are not kept: the recording outgrew its budget, or the disk was full or slow.',
    zh: '部分消息已转发但未保留：录制超出了容量上限，或者磁盘已满或过慢。',
  }),
  dropped: (count: number) =>
    finding('recording_too_long', 'info', {
      en: `The recording is too long to open whole, so ${plural(count, 'entry is', 'entries are')} left out at its start.`,
      zh: `录制过长，无法完整打开，开头的 ${count} 个条目已略去。`,
    }),
};
