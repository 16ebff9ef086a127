import type { Fate } from '@/lib/contract/clients';
import { type Messages, plural, type Text } from '@/lib/contract/text';

const number = (count: number) => count.toLocaleString('en');

export const fateNames: Record<Fate, Text> = {
  whole: { en: 'Whole', zh: '完整' },
  changed: { en: 'Changed', zh: '有改动' },
  lost: { en: 'Lost', zh: '丢失' },
};

/** What a difference is about, in the few words that fit a cell, by its code. */
export const causeNames: Partial<Record<string, Text>> = {
  malformed_tool: { en: 'malformed', zh: '格式有误' },
  list_refused: { en: 'list refused', zh: '整个列表被拒' },
  later_page: { en: 'not on page 1', zh: '不在第一页' },
  app_only_shown: { en: 'meant for an app', zh: '本应仅供应用' },
  needs_tasks: { en: 'calls fail', zh: '调用会失败' },
  name_collision: { en: 'name taken', zh: '名称冲突' },
  name_too_long: { en: 'name too long', zh: '名称过长' },
  name_changed: { en: 'renamed', zh: '被改名' },
  long_description: { en: 'text cut', zh: '文字被截断' },
  values_normalized: { en: 'values altered', zh: '取值被改写' },
  property_name: { en: 'parameter name', zh: '参数名' },
  property_left_out: { en: 'parameter cut', zh: '参数被略去' },
  invalid_schema: { en: 'schema refused', zh: 'Schema 被拒' },
  root_flattened: { en: 'union merged', zh: '联合被合并' },
  keywords_removed: { en: 'keywords cut', zh: '关键字被删' },
  type_guessed: { en: 'type guessed', zh: '类型靠猜测' },
  schema_compacted: { en: 'schema cut', zh: 'Schema 被精简' },
  parameter_replaced: { en: 'parameter replaced', zh: '参数被替换' },
};

export const messages = {
  clients: { en: 'Clients', zh: '客户端' },
  help: {
    en: 'How each tool reaches each client’s model. Open a cell for the difference and its fix.',
    zh: '每个工具经各客户端到达模型时的样子。点开单元格可查看差异和修复方法。',
  },
  table: { en: 'Tools against clients', zh: '工具与客户端对照' },
  tool: { en: 'Tool', zh: '工具' },
  instructions: { en: 'Server instructions', zh: '服务器说明' },
  appOnly: { en: 'App only', zh: '仅供应用' },
  filter: { en: 'Filter tools', zh: '筛选工具' },
  onlyDifferences: { en: 'Only differences', zh: '只看差异' },
  toolCount: (count: number) => ({ en: plural(count, 'tool'), zh: `${number(count)} 个工具` }),
  lostCount: (count: number) => ({ en: `${number(count)} lost`, zh: `${number(count)} 个丢失` }),
  changedCount: (count: number) => ({ en: `${number(count)} changed`, zh: `${number(count)} 个有改动` }),
  allWhole: { en: 'All whole', zh: '全部完整' },
  partial: {
    en: 'This server also lists tools with no name or a repeated one. They are not judged here, and may cost it more in a client.',
    zh: '该服务器还列出了没有名称或名称重复的工具。这里没有评估它们，它们可能在客户端中造成更多损失。',
  },
  notMeasured: {
    en: 'Cursor, VS Code and Claude Desktop are not measured. The tap shows what they send to your server.',
    zh: 'Cursor、VS Code 和 Claude Desktop 未经实测。通过 tap 可以看到它们发给服务器的内容。',
  },
  measuredOn: (client: string, version: string) => ({
    en: `Measured on ${client} ${version}`,
    zh: `实测于 ${client} ${version}`,
  }),
  fix: { en: 'Fix:', zh: '修复：' },
  arrivesWhole: { en: 'The model gets all of it.', zh: '模型能得到全部内容。' },
  schemaDifference: { en: 'Input schema, as sent and as the model gets it', zh: '输入 Schema：发出的与模型得到的' },
  openTool: { en: 'Open the tool', zh: '打开工具' },
  chatAs: (client: string) => ({ en: `Chat as ${client}`, zh: `模拟 ${client} 对话` }),

  client: { en: 'Client', zh: '客户端' },
  neverOffered: (client: string) => ({
    en: `${client} does not give this tool to its model`,
    zh: `${client} 不会把此工具提供给模型`,
  }),
  notListed: { en: 'The server does not list this tool now.', zh: '服务器目前没有列出此工具。' },
  placeholders: {
    en: '‹file›, ‹n› and ‹…› stand for a path, a number and the client’s own words.',
    zh: '‹file›、‹n› 和 ‹…› 分别代表路径、数字和客户端自己的文字。',
  },
  recordedUnmeasured: {
    en: 'The recorded client is not measured, so what its own model got is not known.',
    zh: '录制中的客户端未经实测，因此无法得知它的模型得到了什么。',
  },

  actAsHint: {
    en: 'Each server starts a second time, with that client’s capabilities, and this chat’s model gets the tools and results as that client’s would. The servers keep Plugboard’s variables and working folder, which the real client may not give them. A bare client declares no capabilities.',
    zh: '每个服务器会以该客户端声明的能力再启动一次，本对话的模型得到的工具和结果与该客户端的模型一致。服务器仍使用 Plugboard 给出的环境变量和工作目录，真实客户端给出的可能不同。最简客户端不声明任何能力。',
  },
  acting: (client: string) => ({ en: `Acting as ${client}`, zh: `正在模拟 ${client}` }),
  actingBare: { en: 'Acting as a bare client', zh: '正在模拟最简客户端' },
  stopActing: { en: 'Stop acting', zh: '停止模拟' },
  connecting: { en: 'Connecting…', zh: '正在连接…' },
  toolsLost: (count: number) => ({ en: `${plural(count, 'tool')} lost`, zh: `丢失 ${number(count)} 个工具` }),
  noneLost: { en: 'No tool lost', zh: '没有工具丢失' },
  lostTools: { en: 'Lost tools', zh: '丢失的工具' },
  moreLost: (count: number, server: string) => ({
    en: `And ${number(count)} more of ${server}.`,
    zh: `${server} 还有 ${number(count)} 个。`,
  }),
  refuses: (server: string) => ({
    en: `${server} connects for Plugboard, but failed when it was started for this client`,
    zh: `${server} 能与 Plugboard 连接，但为该客户端启动时失败了`,
  }),
  widerRoots: (client: string, server: string) => ({
    en: `${client} would offer ${server} the whole project as its root`,
    zh: `${client} 会把整个项目作为根目录提供给 ${server}`,
  }),
  wouldGet: { en: 'Would get', zh: '将会得到' },
  hasNow: { en: 'Has now', zh: '目前拥有' },
  noRoots: { en: 'No roots', zh: '没有根目录' },
  widenMeans: {
    en: 'The server may then reach every file there, in each chat that acts as this client, until its entry changes or Plugboard stops.',
    zh: '同意后，在所有模拟该客户端的对话中，服务器都可能访问其中的每个文件，直到它的配置项改变或 Plugboard 停止。',
  },
  widen: { en: 'Offer the project', zh: '提供整个项目' },
  keepRoots: { en: 'Keep its own roots', zh: '保持原有根目录' },
  keptRoots: (server: string) => ({
    en: `${server} keeps its own roots, unlike in this client.`,
    zh: `${server} 保持原有的根目录，这与真实客户端不同。`,
  }),
  review: { en: 'Review', zh: '重新选择' },
  widened: (server: string) => ({
    en: `${server} is offered the whole project.`,
    zh: `已把整个项目提供给 ${server}。`,
  }),
  takeBack: { en: 'Take back', zh: '收回' },
} satisfies Messages;
