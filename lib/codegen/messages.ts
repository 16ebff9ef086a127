import type { Messages } from '../contract/text';

/** Each says what a program lacks, or does differently from its chat. */
export const messages = {
  otherModel: (model: string) => ({
    en: `This chat's model is not one of Anthropic's, so the program uses ${model}, with the library's own thinking and effort.`,
    zh: `此对话的模型不是 Anthropic 的模型，因此程序使用 ${model}，思考设置和思考强度沿用所用库的默认值。`,
  }),
  gateway: (baseUrl: string) => ({
    en: `Plugboard reaches Anthropic at ${baseUrl}. Set ANTHROPIC_BASE_URL to that, or to the address that your key belongs to.`,
    zh: `Plugboard 通过 ${baseUrl} 访问 Anthropic。请把 ANTHROPIC_BASE_URL 设为该地址，或你的密钥所属的地址。`,
  }),
  extraHeaders: (names: string[]) => ({
    en: `your extra headers for Anthropic (${names.join(', ')}), each as Name: value on a line of its own`,
    zh: `你为 Anthropic 设置的附加请求头（${names.join('、')}），每行一个，写作 Name: value`,
  }),
  secretInPrompt: {
    en: "The system prompt holds a secret. The chat's model got a mask in its place, and the program's gets a variable's name, which is not filled in.",
    zh: '系统提示词中含有密钥。对话的模型收到的是掩码，程序的模型收到的是变量名，不会替换为实际值。',
  },
  leftOut: (servers: string[]) => ({
    en: `Left out, because they are not connected or give this chat no tool: ${servers.join(', ')}.`,
    zh: `以下服务器尚未连接，或没有向此对话提供工具，未包含在内：${servers.join('、')}。`,
  }),
  customToolsLeftOut: (servers: string[]) => ({
    en: `Python cannot import custom tools, which are TypeScript, so these are left out: ${servers.join(', ')}.`,
    zh: `自定义工具是 TypeScript 代码，Python 无法导入，未包含在内：${servers.join('、')}。`,
  }),
  outside: (paths: string[]) => ({
    en: `A copy of the project does not hold these paths, which the servers use: ${paths.join(', ')}.`,
    zh: `服务器用到了以下路径，但项目的副本中不包含它们：${paths.join('、')}。`,
  }),
  notCarried: (server: string, fields: string[]) => ({
    en: `Not carried over for ${server}: ${fields.join(', ')}.`,
    zh: `${server} 的这些设置未包含在内：${fields.join('、')}。`,
  }),
  olderProtocol: (servers: string[]) => ({
    en: `Version 1 of Python's mcp package speaks protocol 2025-11-25, so these servers must accept it too: ${servers.join(', ')}.`,
    zh: `Python 的 mcp 包第 1 版使用 2025-11-25 协议，因此以下服务器也必须支持该协议：${servers.join('、')}。`,
  }),
  skillsLeftOut: (skills: string[]) => ({
    en: `These skills are outside the project's folder, and are left out: ${skills.join(', ')}.`,
    zh: `以下技能不在项目文件夹中，未包含在内：${skills.join('、')}。`,
  }),
  skillToolRenamed: (name: string, alias: string) => ({
    en: `The tool ${name} is named ${alias}, because the Agent SDK takes tools only from servers.`,
    zh: `工具 ${name} 改名为 ${alias}，因为 Agent SDK 只接受服务器提供的工具。`,
  }),
  resources: (servers: string[]) => ({
    en: `The model cannot list or read the resources of ${servers.join(', ')}.`,
    zh: `模型无法列出或读取 ${servers.join('、')} 的资源。`,
  }),
  tasks: (tools: string[]) => ({
    en: `These tools run only as tasks, which the program cannot follow, so they are left out: ${tools.join(', ')}.`,
    zh: `以下工具只能以任务方式运行，而程序无法跟踪任务，未包含在内：${tools.join('、')}。`,
  }),
  agentSdk: {
    en: 'The Agent SDK also tells the model that it is a Claude agent, the date, the folder, the operating system and some advice of its own, sends the API an id of the machine, and sets an effort if the chat has none. It may convert an argument to the type in the schema, such as "60" to 60. Of a result over 50,000 characters, the model gets at most the start, with the path of a file that it cannot read.',
    zh: 'Agent SDK 还会告诉模型它是 Claude 智能体，以及日期、文件夹、操作系统和它自带的一些建议，向 API 发送本机的标识，并在对话未设置思考强度时自行设置。它可能把参数转换为 schema 中的类型，例如把 "60" 转为 60。结果超过 50,000 个字符时，模型最多只能得到开头部分，以及一个它无法读取的文件的路径。',
  },
  agentSdkSchemas: {
    en: 'The Agent SDK rewrites characters in schemas to their plain forms (Unicode NFKC), even in allowed values. The model reads "m²" as "m2" and "（" as "(", and a server may refuse a value in that form.',
    zh: 'Agent SDK 会把 Schema 中的字符改写为普通形式（Unicode NFKC），可选值也不例外。模型读到的 "m²" 是 "m2"，"（" 是 "("，而服务器可能拒绝改写后的值。',
  },
  earlyCalls: {
    en: 'The Agent SDK does not wait for a whole reply, so it runs a call even if that reply then breaks off or ends in a refusal.',
    zh: 'Agent SDK 不会等待回复完整，因此即使回复随后中断或以拒绝结束，其中的调用也会执行。',
  },
  brokenReplies: {
    en: "The program stops with an error if a reply breaks off, reaches the output limit or has a call with broken JSON. It runs none of that reply's calls, and does not ask the model again.",
    zh: '如果回复中断、达到输出上限或其中某个调用的 JSON 有误，程序会报错并停止。它不执行该回复中的任何调用，也不会再次请求模型。',
  },
  tokenBudget: (tokens: number) => ({
    en: `There is no budget of ${tokens} tokens.`,
    zh: `没有 ${tokens} 个 token 的预算限制。`,
  }),
  toolSearch: {
    en: 'There is no tool search, so every request holds every tool.',
    zh: '没有工具搜索，因此每个请求都包含全部工具。',
  },
  pinned: (uris: string[]) => ({
    en: `The pinned resources are not read: ${uris.join(', ')}.`,
    zh: `不会读取固定的资源：${uris.join('、')}。`,
  }),
  stepping: { en: 'The program does not pause before or after calls.', zh: '程序不会在调用前后暂停。' },
  actAs: {
    en: "It does not act as another client. It has the tools that this client keeps, with Plugboard's names, schemas, roots and results.",
    zh: '程序不会扮演其他客户端。它只包含该客户端保留的工具，名称、Schema、根目录和结果则按 Plugboard 的方式处理。',
  },
  always: {
    en: "It starts with no messages, shows no apps, and has none of Plugboard's limits on results or its compaction. A call that keeps failing does not stop it before the round limit. It answers no server's questions or sampling requests, so a server may withhold the tools that need them.",
    zh: '程序不带对话历史，不显示应用，也没有 Plugboard 对结果大小的限制和上下文压缩。即使同一调用反复失败，程序也不会在达到轮数上限前停止。它不回应服务器的提问和采样请求，因此服务器可能不提供依赖这些功能的工具。',
  },
} satisfies Messages;

/** Why a program stops, and the comment on the check that stops it. */
export const BROKEN_CALL = {
  error: 'The model wrote a call whose arguments are not one JSON object.',
  comment: 'The library completes broken JSON, so a call could run with only some of its arguments.',
};

/** What a variable stands for, where Plugboard chose its name. */
export const meanings = {
  inEntry: (server: string, place: string) => ({
    en: `the secret in ${place} of the server ${server}`,
    zh: `服务器 ${server} 的 ${place} 中的密钥`,
  }),
  inEnvFile: (server: string, name: string) => ({
    en: `${name} in the envFile of the server ${server}`,
    zh: `服务器 ${server} 的 envFile 中的 ${name}`,
  }),
  inPrompt: (label: string) => ({ en: `the ${label} in the system prompt`, zh: `系统提示词中的 ${label}` }),
  inDefinition: (label: string) => ({
    en: `the ${label} in a name or a tool's schema`,
    zh: `名称或工具 Schema 中的 ${label}`,
  }),
} satisfies Messages;
