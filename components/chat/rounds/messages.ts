import type { Messages } from '@/lib/contract/text';

export const messages = {
  title: { en: 'What the model saw', zh: '模型看到的内容' },
  timeline: { en: 'Timeline', zh: '时间线' },
  round: (number: number) => ({ en: `Round ${number}`, zh: `第 ${number} 轮` }),
  model: { en: 'Model', zh: '模型' },
  tool: { en: 'Tools', zh: '工具' },
  approval: { en: 'Waiting for you', zh: '等待你批准' },
  toolCount: { en: 'Tools offered', zh: '提供的工具' },
  input: { en: 'Input tokens', zh: '输入 Token' },
  cacheRead: { en: 'From cache', zh: '缓存命中' },
  cacheWrite: { en: 'Into cache', zh: '写入缓存' },
  output: { en: 'Output tokens', zh: '输出 Token' },
  firstToken: { en: 'First token', zh: '首个 Token' },
  stopReason: { en: 'Stop reason', zh: '停止原因' },
  exchange: { en: 'Request or reply', zh: '请求或回复' },
  request: { en: 'Request', zh: '请求' },
  response: { en: 'Reply', zh: '回复' },
  noResponse: { en: 'This round got no complete reply.', zh: '这一轮没有收到完整的回复。' },
  copyJson: { en: 'Copy as JSON', zh: '复制为 JSON' },
} satisfies Messages;
