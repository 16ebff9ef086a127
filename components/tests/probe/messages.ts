import type { ProbeCode } from '@/lib/contract/probe';
import { type Messages, plural, type Text } from '@/lib/contract/text';

export const faultNames: Record<ProbeCode, Text> = {
  crash: { en: 'The server crashes', zh: '服务器崩溃' },
  hang: { en: 'No answer comes', zh: '没有回答' },
  unhandled_exception: { en: 'An exception goes unhandled', zh: '异常未被处理' },
  output_mismatch: { en: 'A result misses its output schema', zh: '结果不符合输出 Schema' },
  malformed_result: { en: 'A result is malformed', zh: '结果格式有误' },
  unlisted_parameters: { en: 'A tool needs parameters that it does not list', zh: '工具需要未列出的参数' },
  stray_stdout: { en: 'Something other than a message goes to stdout', zh: 'stdout 中出现了消息以外的内容' },
  invalid_input_accepted: { en: 'Invalid input is accepted', zh: '接受了无效的输入' },
};

export const messages = {
  probe: { en: 'Probe', zh: '探测' },
  aim: {
    en: 'Finds crashes and hangs by calling tools with awkward input',
    zh: '用刁钻的输入调用工具，找出崩溃和卡死',
  },
  help: {
    en: 'Calls tools with input made from their schemas: values at their bounds, missing and null fields, wrong types, empty, long and Chinese text. The calls are real, so you see them first.',
    zh: '根据工具的 Schema 生成输入并调用：边界值、缺失或为 null 的字段、错误的类型，以及空文本、长文本和中文。这些调用都是真实的，因此会先让你过目。',
  },
  open: { en: 'Probe…', zh: '探测…' },
  tools: (count: number) => ({ en: plural(count, 'tool'), zh: `${count} 个工具` }),
  calls: (count: number) => ({ en: plural(count, 'call'), zh: `${count} 次调用` }),
  notConnected: { en: 'Not connected', zh: '未连接' },

  planTitle: (server: string) => ({ en: `Probe ${server}`, zh: `探测 ${server}` }),
  planHelp: {
    en: 'Each tool gets the call shown, and then others that differ from it in a field or two. Narrowing down a finding takes more calls.',
    zh: '每个工具先收到所示的调用，再收到与之相差一两个字段的其他调用。缩小问题的范围还需要更多调用。',
  },
  allTools: { en: 'All tools', zh: '全部工具' },
  effect: { en: 'Effect', zh: '影响' },
  firstCall: { en: 'First call', zh: '首次调用' },
  callsColumn: { en: 'Calls', zh: '调用次数' },
  reads: { en: 'read-only', zh: '只读' },
  writes: { en: 'writes', zh: '写入' },
  may_destroy: { en: 'may change or delete', zh: '可能修改或删除' },
  ownCall: { en: 'your call', zh: '你的调用' },
  creates: { en: 'Makes new things', zh: '会新建对象' },
  createsHelp: {
    en: 'Beyond the calls shown, such tools get only made-up ids and those from a tool marked “Makes new things”. Do not mark one that hands out existing things, as a queue does.',
    zh: '除所示的调用外，这些工具只会收到虚构的 id，以及标有“会新建对象”的工具返回的 id。请勿标记像队列那样返回已有对象的工具。',
  },
  changesData: (count: number) => ({
    en: `${plural(count, 'chosen tool')} may change or delete real data. Point the server at data that you can lose.`,
    zh: `所选工具中有 ${count} 个可能更改或删除真实数据。请让服务器使用丢了也无妨的数据。`,
  }),
  seed: { en: 'Seed', zh: '种子' },
  seedHint: { en: 'The same seed makes the same calls', zh: '种子相同，调用就相同' },
  timeout: { en: 'Timeout (s)', zh: '超时（秒）' },
  start: (count: number) => ({ en: `Make ${plural(count, 'call')}`, zh: `发出 ${count} 次调用` }),

  starting: { en: 'Starting the server', zh: '正在启动服务器' },
  calling: (tool: string) => ({ en: `Calling ${tool}`, zh: `正在调用 ${tool}` }),
  shrinking: (tool: string) => ({ en: `Narrowing down a finding in ${tool}`, zh: `正在缩小 ${tool} 中问题的范围` }),
  restarting: () => ({ en: 'Restarting the server', zh: '正在重启服务器' }),
  found: (count: number) => ({ en: `${plural(count, 'finding')} so far`, zh: `目前发现 ${count} 个问题` }),
  smallest: { en: 'Smallest input', zh: '最小输入' },
  long: (length: number) => ({ en: `${length} long`, zh: `共 ${length} 个` }),
  valid: { en: 'fits the schema', zh: '符合 Schema' },
  invalid: { en: 'breaks the schema', zh: '不符合 Schema' },
  after: { en: 'After', zh: '先调用' },
  stderr: { en: 'What the server wrote', zh: '服务器的输出' },
  openInExplorer: { en: 'Open in Explore', zh: '在浏览页打开' },
  openTest: { en: 'Open its test', zh: '打开其测试' },
  saveAll: { en: 'Save all as tests', zh: '全部保存为测试' },
  saved: (count: number) => ({
    en: `Saved ${plural(count, 'test')}. Each fails until its fault is mended.`,
    zh: `已保存 ${count} 个测试。问题修复之前，它们都会失败。`,
  }),
  notTestable: { en: 'Too uncertain for a test', zh: '不够确定，无法保存为测试' },
  coverage: { en: 'Calls by tool', zh: '各工具的调用' },
  refusing: (count: number) => ({
    en: `No call succeeded for ${plural(count, 'tool')}`,
    zh: `${count} 个工具没有一次调用成功`,
  }),
  refusingHelp: {
    en: 'Where no call succeeded, the probe did not get far. The next probe starts from your own call in Explore, which has to work on a fresh server. If the tool needs a new thing, choose the tool that makes one too, and mark it so.',
    zh: '没有一次调用成功的工具，探测未能深入。请先在浏览页成功运行一次，下次探测就会从你的调用开始，该调用须在新启动的服务器上也能成功。如果该工具需要新建的对象，请同时选择并标记负责新建的工具。',
  },
  succeeded: (succeeded: number, calls: number) => ({
    en: `${succeeded} of ${calls} succeeded`,
    zh: `${calls} 次中 ${succeeded} 次成功`,
  }),
  omitted: (count: number) => ({
    en: `${count} left out after crashes or hangs`,
    zh: `因崩溃或卡死而略过 ${count} 次`,
  }),
} satisfies Messages;
