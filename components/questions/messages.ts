import type { Messages } from '@/lib/contract/text';

export const messages = {
  asksForInformation: { en: 'asks you for information', zh: '请你提供信息' },
  asksToOpen: { en: 'asks you to open a web page', zh: '请你打开一个网页' },
  asksForCompletion: { en: 'asks for an answer from a model', zh: '请求模型生成回答' },
  send: { en: 'Accept', zh: '接受并发送' },
  sendAnyway: { en: 'Send anyway', zh: '仍然发送' },
  decline: { en: 'Decline', zh: '拒绝' },
  declineMeans: { en: 'Tell the server that you refuse', zh: '告诉服务器你拒绝了此请求' },
  cancelMeans: { en: 'Dismiss the question without deciding', zh: '不做决定，关闭此请求' },

  host: { en: 'Site', zh: '网站' },
  openPage: { en: 'Open page', zh: '打开网页' },
  finished: { en: 'Done, continue', zh: '已完成，继续' },
  notWebAddress: {
    en: 'This is not an http or https address, so Plugboard will not open it.',
    zh: '这不是 http 或 https 地址，Plugboard 不会打开它。',
  },
  nameBeforeHost: (host: string) => ({
    en: `What stands before the @ is not the site. This address leads to ${host}.`,
    zh: `@ 前面的内容不是网站名。此地址实际指向 ${host}。`,
  }),
  lookAlikeHost: {
    en: 'The name of this site has international letters, which can imitate another site.',
    zh: '该域名含有国际化字符，可能在仿冒其他网站。',
  },
  notEncrypted: {
    en: 'The connection is not encrypted. Do not enter passwords there.',
    zh: '该连接未加密，请勿在其中输入密码。',
  },

  request: { en: "The server's request", zh: '服务器的请求' },
  settings: { en: 'options', zh: '选项' },
  image: { en: 'An image from the server', zh: '来自服务器的图片' },
  audio: (type: string) => ({ en: `Audio (${type})`, zh: `音频（${type}）` }),
  answer: { en: 'Answer', zh: '回答' },
  answerHint: (model: string) => ({
    en: `Write it yourself, or ask the model: ${model}. The server sees nothing until you send it.`,
    zh: `可以自己填写，也可以让模型生成：${model}。点击发送之前，服务器不会收到任何内容。`,
  }),
  fromModel: (model: string, cut: boolean) => ({
    en: `From ${model}${cut ? ', cut off at the token limit' : ''}. Check or edit it before you send it.`,
    zh: `由 ${model} 生成${cut ? '，因达到 Token 上限而被截断' : ''}。发送前请检查或修改。`,
  }),
  editAsJson: { en: 'Edit as JSON', zh: '以 JSON 编辑' },
  askModel: { en: 'Ask the model', zh: '让模型回答' },
  sendAnswer: { en: 'Send answer', zh: '发送回答' },
} satisfies Messages;
