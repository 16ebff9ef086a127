import { type Messages, plural } from '@/lib/contract/text';

export const messages = {
  original: { en: 'Original', zh: '原对话' },
  forkedFrom: { en: 'Forked from', zh: '分叉自' },
  changed: (what: string[]) => ({ en: `other ${what.join(', ')}`, zh: `更改了${what.join('、')}` }),
  compare: { en: 'Compare', zh: '对比' },
  compareWith: { en: 'Show side by side', zh: '并排显示' },

  fork: { en: 'Fork', zh: '分叉' },
  forkAndRun: { en: 'Fork and run', zh: '分叉并运行' },
  beside: { en: 'Show beside this chat', zh: '与当前对话并排显示' },
  message: { en: 'Message', zh: '消息' },
  model: { en: 'Model', zh: '模型' },
  systemPrompt: { en: 'System prompt', zh: '系统提示词' },
  prompt: { en: 'Prompt and model', zh: '提示词与模型' },
  tools: { en: 'Tools', zh: '工具' },

  since: { en: 'Figures count from where the chats part.', zh: '各项数据从对话分开处算起。' },
  view: { en: 'View', zh: '视图' },
  chats: { en: 'Chats', zh: '对话' },
  differences: { en: 'Differences', zh: '差异' },
  against: (from: string, to: string) => ({ en: `− ${from}, + ${to}`, zh: `− ${from}，+ ${to}` }),
  openAlone: (name: string) => ({ en: `Open ${name} alone`, zh: `单独打开${name}` }),
  hide: (name: string) => ({ en: `Take ${name} out of the comparison`, zh: `将${name}移出对比` }),
  calls: { en: 'Calls', zh: '调用' },
  tokens: { en: 'Tokens', zh: 'Token' },
  time: { en: 'Time', zh: '耗时' },
  timeMeans: { en: 'The model’s and the tools’ time, without waits for you', zh: '模型和工具的耗时，不含等待你的时间' },
  inOut: (input: string, output: string) => ({ en: `${input} in, ${output} out`, zh: `输入 ${input}，输出 ${output}` }),
  callCount: (count: number, failed: number, rounds: number) => ({
    en: `${count}${failed ? ` (${failed} failed)` : ''} in ${plural(rounds, 'round')}`,
    zh: `${count} 次${failed ? `（${failed} 次失败）` : ''}，共 ${rounds} 轮`,
  }),
} satisfies Messages;

export const changes = {
  message: { en: 'message', zh: '消息' },
  model: { en: 'model', zh: '模型' },
  systemPrompt: { en: 'system prompt', zh: '系统提示词' },
  tools: { en: 'tools', zh: '工具' },
} satisfies Messages;

/** By where the branch starts. */
export const forkMeans = {
  message: {
    en: 'A new branch sends this message again. Calls before it keep their results and are not run again.',
    zh: '新分支会重新发送这条消息。此前的调用保留原结果，不会再次执行。',
  },
  round: {
    en: 'A new branch asks the model for this round again. Calls before it keep their results and are not run again.',
    zh: '新分支会让模型重做这一轮。此前的调用保留原结果，不会再次执行。',
  },
  end: {
    en: 'A new branch holds the chat up to here, and waits for your next message. No call is run again.',
    zh: '新分支包含到此为止的对话，并等待你的下一条消息。不会再次执行任何调用。',
  },
} satisfies Messages;
