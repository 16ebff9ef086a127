import { type Messages, plural, type Text } from '@/lib/contract/text';

export const messages = {
  chats: { en: 'Chats', zh: '对话' },
  newChat: { en: 'New chat', zh: '新对话' },
  searchChats: { en: 'Search chats', zh: '搜索对话' },
  noChats: { en: 'Your chats will be listed here.', zh: '你的对话会列在这里。' },
  running: { en: 'Running', zh: '运行中' },
  waiting: { en: 'Waiting for you', zh: '等待你处理' },
  chatActions: (title: string) => ({ en: `Actions for ${title}`, zh: `“${title}”的操作` }),
  chatTitle: { en: 'Chat title', zh: '对话标题' },
  deleteChat: { en: 'Delete this chat?', zh: '删除这个对话？' },
  deleteWarning: (title: string) => ({
    en: `“${title}” will be deleted with its messages and results. This cannot be undone.`,
    zh: `“${title}”及其消息和结果都将被删除，且无法恢复。`,
  }),
  chatGone: { en: 'This chat is not here', zh: '找不到这个对话' },
  chatGoneWhy: { en: 'It was deleted, or belongs to another project.', zh: '它已被删除，或属于另一个项目。' },

  branch: (number: number) => ({ en: `Branch ${number}`, zh: `分支 ${number}` }),
  actAs: { en: 'Act as', zh: '模拟客户端' },
  actAsHint: { en: 'Use the servers as another client does', zh: '像其他客户端那样使用服务器' },
  actingAs: ({ en, zh }: Text) => ({ en: `As ${en.replace(/^A /, 'a ')}`, zh: `模拟 ${zh}` }),
  getCode: { en: 'Get code', zh: '获取代码' },
  importChat: { en: 'Import a chat', zh: '导入对话' },
  imported: (file: string) => ({ en: `Imported ${file}`, zh: `已导入 ${file}` }),
  exportMarkdown: { en: 'Export as Markdown', zh: '导出为 Markdown' },
  exportJson: { en: 'Export as JSON', zh: '导出为 JSON' },
  moreActions: { en: 'More chat actions', zh: '更多对话操作' },
  withoutServers: { en: 'Chat without servers', zh: '不添加服务器，直接对话' },

  welcome: { en: 'What should the agent do?', zh: '想让智能体做什么？' },
  offering: (tools: number, servers: number) => ({
    en: `It can use ${plural(tools, 'tool')} from ${plural(servers, 'server')}. You see every call as it happens.`,
    zh: `它可以使用 ${servers} 个服务器的 ${tools} 个工具，每次调用你都能实时看到。`,
  }),
  connecting: { en: 'Connecting to the servers…', zh: '正在连接服务器…' },
  noTools: { en: 'No connected server offers this chat a tool yet.', zh: '目前没有已连接的服务器向此对话提供工具。' },
  suggestions: { en: 'Things to try', zh: '可以试试' },
  useTool: (tool: string) => ({ en: `Use ${tool}`, zh: `使用 ${tool}` }),
  useToolWith: (tool: string, argument: string) => ({
    en: `Use ${tool} with ${argument}: `,
    zh: `使用 ${tool}，${argument}：`,
  }),
  serverDown: (server: string) => ({
    en: `${server} is not connected, so the agent cannot use its tools.`,
    zh: `${server} 未连接，智能体无法使用它的工具。`,
  }),
  serversDown: (servers: string) => ({
    en: `These servers are not connected, so the agent cannot use their tools: ${servers}.`,
    zh: `以下服务器未连接，智能体无法使用它们的工具：${servers}。`,
  }),
  seeWhy: { en: 'See why', zh: '查看原因' },
} satisfies Messages;
