import type { Messages } from '@/lib/contract/text';

export const messages = {
  getCode: { en: 'Get code', zh: '获取代码' },
  library: { en: 'Library', zh: '使用的库' },
  'agent-sdk': { en: 'Claude Agent SDK', zh: 'Claude Agent SDK' },
  plain: { en: 'Anthropic and MCP SDKs', zh: 'Anthropic 与 MCP SDK' },
  langchain: { en: 'LangChain', zh: 'LangChain' },
  python: { en: 'Python', zh: 'Python' },
  intro: (file: string) => ({
    en: `This chat's servers, model, system prompt, skills and permissions as a program. Save it as ${file} at the top of the project, or of any copy of it, and run:`,
    zh: `把当前的服务器、模型、系统提示词、技能和权限导出为程序。请将它保存为项目（或其任意副本）根目录下的 ${file}，然后运行：`,
  }),
  reads: {
    en: 'The secrets that Plugboard recognises are left as variables. It reads:',
    zh: 'Plugboard 能识别的密钥以变量形式保留。需要的环境变量：',
  },
  standsFor: (meaning: string) => ({ en: `stands for ${meaning}.`, zh: `代表${meaning}。` }),
  differences: { en: 'How it differs from the chat', zh: '与对话的不同之处' },
} satisfies Messages;
