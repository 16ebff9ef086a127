import type { Messages } from '@/lib/contract/text';

export const messages = {
  getCode: { en: 'Get code', zh: '获取代码' },
  library: { en: 'Library', zh: '使用的库' },
  'agent-sdk': { en: 'Claude Agent SDK', zh: 'Claude Agent SDK' },
  plain: { en: 'Anthropic and MCP SDKs', zh: 'Anthropic 与 MCP SDK' },
  langchain: { en: 'LangChain', zh: 'LangChain' },
  intro: {
    en: 'These servers, this model, system prompt and permissions as a TypeScript program. The secrets that Plugboard recognises are left as variables.',
    zh: '把当前的服务器、模型、系统提示词和权限导出为 TypeScript 程序，Plugboard 能识别的密钥以变量形式保留。',
  },
  reads: { en: 'It reads from the environment:', zh: '需要的环境变量：' },
} satisfies Messages;
