import type { VariableUse } from '@/lib/contract/config';
import type { ServerStatus } from '@/lib/contract/servers';
import { type Messages, plural, type Text } from '@/lib/contract/text';

export const statusWords: Record<ServerStatus, Text> = {
  connecting: { en: 'Connecting', zh: '连接中' },
  connected: { en: 'Connected', zh: '已连接' },
  failed: { en: 'Failed', zh: '失败' },
  untrusted: { en: 'Not trusted', zh: '未信任' },
  disabled: { en: 'Switched off', zh: '已关闭' },
  needs_auth: { en: 'Needs sign-in', zh: '需要登录' },
};

export const sourceWords: Record<VariableUse['source'], Text> = {
  environment: { en: 'from your environment', zh: '来自你的环境变量' },
  stored: { en: 'stored by Plugboard', zh: '由 Plugboard 保存' },
  envFile: { en: 'from its envFile', zh: '来自其 envFile' },
  dotenv: { en: 'from the project’s .env', zh: '来自项目的 .env' },
  default: { en: 'the default', zh: '默认值' },
  missing: { en: 'not set', zh: '未设置' },
};

export const messages = {
  servers: { en: 'Servers', zh: '服务器' },
  noServers: { en: 'No servers yet.', zh: '还没有服务器。' },
  addServer: { en: 'Add a server', zh: '添加服务器' },
  configMenu: { en: 'Config actions', zh: '配置操作' },
  editFile: { en: 'Edit the config file', zh: '编辑配置文件' },
  importFound: { en: 'Import from another client', zh: '从其他客户端导入' },
  exportConfig: { en: 'Export to another client', zh: '导出到其他客户端' },
  actionsFor: (name: string) => ({ en: `Actions for ${name}`, zh: `${name} 的操作` }),
  cancelStart: (name: string) => ({ en: `Cancel starting ${name}`, zh: `取消启动 ${name}` }),
  stopped: { en: 'Stopped', zh: '已停止' },
  unsaved: { en: 'unsaved', zh: '未保存' },
  saveToProject: { en: 'Save to the project', zh: '保存到项目' },
  restart: { en: 'Restart', zh: '重启' },
  start: { en: 'Start', zh: '启动' },
  stop: { en: 'Stop', zh: '停止' },
  switchOn: { en: 'Switch on', zh: '开启' },
  switchOff: { en: 'Switch off', zh: '关闭' },
  duplicate: { en: 'Duplicate', zh: '创建副本' },
  editOrRename: { en: 'Edit or rename', zh: '编辑或重命名' },
  removeTitle: (name: string) => ({ en: `Remove ${name}?`, zh: `移除 ${name}？` }),
  removeBody: {
    en: 'It is disconnected, and its entry is deleted from the config.',
    zh: '将断开连接，并从配置中删除该项。',
  },
  tools: (count: number) => ({ en: plural(count, 'tool'), zh: `${count} 个工具` }),
  resources: (count: number) => ({ en: plural(count, 'resource'), zh: `${count} 个资源` }),
  prompts: (count: number) => ({ en: plural(count, 'prompt'), zh: `${count} 个提示词` }),
  tokens: (count: string) => ({ en: `${count} tokens`, zh: `${count} Token` }),
  tokenCost: { en: 'What its tools cost in each model request, estimated', zh: '其工具在每次模型请求中的估算开销' },
  retryIn: (seconds: number) => ({ en: `Trying again in ${seconds} s`, zh: `${seconds} 秒后重试` }),

  cannotRead: (file: string) => ({ en: `${file} cannot be read`, zh: `无法读取 ${file}` }),
  keptRunning: { en: 'Servers stay as they were until it is fixed.', zh: '修复之前，服务器保持原状。' },
  onLine: (line: number) => ({ en: `line ${line}`, zh: `第 ${line} 行` }),
  readOnly: { en: 'Another client’s format: read only.', zh: '其他客户端的格式：只读。' },

  welcome: { en: 'Plug in your first server', zh: '接入你的第一个服务器' },
  welcomeBody: {
    en: 'MCP servers give an agent its tools. Explore what they offer, chat with an agent that uses them, and watch every call.',
    zh: 'MCP 服务器为智能体提供工具。你可以浏览它们的功能，与使用这些工具的智能体对话，并查看每一次调用。',
  },
  addExamples: { en: 'Add the examples', zh: '添加示例' },
  examplesNote: (file: string) => ({
    en: `They run on this machine, need no key, and are saved in ${file}.`,
    zh: `它们在本机运行，无需密钥，并会保存到 ${file}。`,
  }),
  weather: { en: 'A simulated forecast for any city', zh: '任意城市的模拟天气' },
  todo: { en: 'A to-do list that the agent keeps', zh: '由智能体管理的待办清单' },
  users: { en: 'Looks people up in a small directory', zh: '在小型用户目录中查询' },
  bringYourOwn: { en: 'Or bring your own', zh: '或接入你自己的服务器' },
  paste: { en: 'Paste a config', zh: '粘贴配置' },
  pasteHint: { en: 'JSON, TOML, a URL or a command', zh: 'JSON、TOML、URL 或命令' },
  gallery: { en: 'Pick from the gallery', zh: '从模板库选择' },
  galleryHint: { en: 'Files, GitHub, SQLite and more', zh: '文件、GitHub、SQLite 等' },
  form: { en: 'Fill in a form', zh: '填写表单' },
  formHint: { en: 'A local command or a remote URL', zh: '本地命令或远程 URL' },
  foundHere: { en: 'Found on this machine', zh: '在本机找到的配置' },

  trustTitle: (count: number) => ({
    en: `This project wants to start ${plural(count, 'server')}`,
    zh: `此项目想要启动 ${count} 个服务器`,
  }),
  trustOne: { en: 'This server has not been started', zh: '此服务器尚未启动' },
  trustBody: (file: string) => ({
    en: `Nothing from ${file} starts until you trust it. A command runs with your permissions, and a host receives the variables shown. You will be asked again if an entry changes.`,
    zh: `在你信任之前，${file} 中的内容不会启动。命令将以你的权限运行，远程主机会收到所列的变量。配置项变化后会再次询问。`,
  }),
  trustAndStart: { en: 'Trust and start', zh: '信任并启动' },
  trustAll: { en: 'Trust and start all', zh: '全部信任并启动' },
  trustOnly: { en: 'Trust only this', zh: '仅信任此项' },
  trustOnlyNamed: (name: string) => ({ en: `Trust only this: ${name}`, zh: `仅信任此项：${name}` }),
  runs: { en: 'Runs', zh: '运行' },
  connectsTo: { en: 'Connects to', zh: '连接到' },
  folder: { en: 'Folder', zh: '目录' },
  environment: { en: 'Environment', zh: '环境变量' },
  headers: { en: 'Headers', zh: '请求头' },
  variables: { en: 'Variables', zh: '获得变量' },
  variablesSent: { en: 'Variables sent', zh: '发送变量' },

  switchedOff: { en: 'This server is switched off', zh: '此服务器已关闭' },
  switchedOffBody: {
    en: 'It is not started, and the agent does not see its tools.',
    zh: '它不会启动，智能体也看不到它的工具。',
  },
  editEntry: { en: 'Edit the entry', zh: '编辑该项' },
  exitCode: (code: number) => ({ en: `Exit code ${code}`, zh: `退出码 ${code}` }),
  signal: (name: string) => ({ en: `Ended by ${name}`, zh: `被 ${name} 终止` }),
  lastOutput: { en: 'Last output on stderr', zh: 'stderr 的最后输出' },
  saveAndConnect: { en: 'Save and connect', zh: '保存并连接' },
} satisfies Messages;
