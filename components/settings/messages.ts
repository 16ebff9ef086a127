import type { ProviderSource, WireFormat } from '@/lib/contract/model-settings';
import { type Messages, plural, type Text } from '@/lib/contract/text';

export const formatNames: Record<WireFormat, Text> = {
  anthropic: { en: 'Anthropic-compatible', zh: 'Anthropic 兼容' },
  openai: { en: 'OpenAI-compatible', zh: 'OpenAI 兼容' },
};

export const keySources: Record<ProviderSource, Text> = {
  page: { en: 'Key saved', zh: '已保存密钥' },
  environment: { en: 'Key from environment', zh: '密钥来自环境变量' },
  dotenv: { en: 'Key from .env', zh: '密钥来自 .env' },
};

export const messages = {
  settings: { en: 'Settings', zh: '设置' },
  models: { en: 'Models', zh: '模型' },
  agent: { en: 'Agent', zh: '智能体' },
  defaultModel: { en: 'Default model', zh: '默认模型' },
  defaultHint: {
    en: 'For new chats and the command line.',
    zh: '用于新对话和命令行。',
  },
  automatic: { en: 'Choose automatically', zh: '自动选择' },
  providers: { en: 'Providers', zh: '提供商' },
  addProvider: { en: 'Add provider', zh: '添加提供商' },
  notSetUp: { en: 'Not set up', zh: '未配置' },
  noKey: { en: 'No key', zh: '无密钥' },
  name: { en: 'Name', zh: '名称' },
  baseUrl: { en: 'Base URL', zh: 'Base URL' },
  apiKey: { en: 'API key', zh: 'API 密钥' },
  keyHint: {
    en: 'Kept on this computer, outside the project, and sent only to the base URL below.',
    zh: '保存在本机的项目目录之外，只会发送到下面的 Base URL。',
  },
  keyMoved: {
    en: 'The present key is not sent to another base URL. Enter one for this address, if it needs one.',
    zh: '现有密钥不会发送到其他 Base URL。如果新地址需要密钥，请重新输入。',
  },
  keepKey: { en: 'Leave empty to keep the present key', zh: '留空则沿用现有密钥' },
  optional: { en: 'Optional', zh: '可选' },
  contextSize: { en: 'Context size', zh: '上下文长度' },
  contextPlaceholder: { en: 'Automatic', zh: '自动' },
  check: { en: 'Check connection', zh: '检查连接' },
  connected: (count: number) => ({
    en: `Connected. It offers ${plural(count, 'model')}.`,
    zh: `连接成功，共有 ${count} 个模型。`,
  }),
  noList: {
    en: 'It answers, but lists no models, so the key is untested. Type a model’s id when you choose a model.',
    zh: '该地址有响应，但没有列出模型，因此密钥未经验证。选择模型时请直接输入模型 ID。',
  },
  trustQuestion: { en: 'Trust this project’s model address?', zh: '是否信任此项目的模型地址？' },
  trustedAddress: { en: 'You trust this project’s model address', zh: '你已信任此项目的模型地址' },
  trustWithKey: {
    en: 'Whoever runs this address sees your chats and tool results, and can ask for tool calls. It gets the key in the same .env file and no other.',
    zh: '该地址的运营者能看到你的对话和工具结果，并能请求调用工具。它只会收到同一 .env 文件中的密钥。',
  },
  trustWithoutKey: {
    en: 'Whoever runs this address sees your chats and tool results, and can ask for tool calls. The .env file has no key, so it gets none.',
    zh: '该地址的运营者能看到你的对话和工具结果，并能请求调用工具。.env 文件中没有密钥，因此不会向它发送任何密钥。',
  },
  trust: { en: 'Trust this address', zh: '信任此地址' },
  distrust: { en: 'Stop trusting', zh: '取消信任' },
  reviewAddress: { en: 'Review the address in .env…', zh: '查看 .env 中的地址…' },
  model: { en: 'Model', zh: '模型' },
  findModel: { en: 'Find a model, or type its id', zh: '查找模型，或输入模型 ID' },
  useId: (id: string, provider: string) => ({ en: `Use “${id}” on ${provider}`, zh: `使用 ${provider} 的“${id}”` }),
  addKey: { en: 'Add an API key or a local model…', zh: '添加 API 密钥或本地模型…' },
  manage: { en: 'Manage providers…', zh: '管理提供商…' },
  more: (count: number) => ({ en: `${count} more. Type to find them.`, zh: `还有 ${count} 个，输入以查找。` }),
} satisfies Messages;
