import type { Messages } from '../contract/text';

export const messages = {
  otherModel: (model: string) => ({
    en: `This chat's model is not one of Anthropic's, so the program uses ${model}.`,
    zh: `此对话的模型不是 Anthropic 的模型，因此程序使用 ${model}。`,
  }),
  leftOut: (servers: string[]) => ({
    en: `Left out, being switched off, failing, untrusted or not in the config: ${servers.join(', ')}.`,
    zh: `以下服务器已停用、无法连接、未受信任或不在配置中，未包含在内：${servers.join('、')}。`,
  }),
  notCarried: (server: string, fields: string[]) => ({
    en: `Not carried over for ${server}: ${fields.join(', ')}.`,
    zh: `${server} 的这些设置未包含在内：${fields.join('、')}。`,
  }),
  notConnected: (server: string) => ({
    en: `${server} has not connected yet, so the program asks before each of its tools.`,
    zh: `${server} 尚未连接，因此程序在调用它的每个工具前都会询问。`,
  }),
} satisfies Messages;
