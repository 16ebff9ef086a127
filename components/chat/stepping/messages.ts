import { type Messages, plural } from '@/lib/contract/text';

export const messages = {
  step: { en: 'Step', zh: '单步' },
  stepping: { en: 'Stepping', zh: '单步中' },
  stepHint: { en: 'Pause at tool calls, to look at them and edit them', zh: '在工具调用处暂停，以便查看和修改' },
  before: { en: 'Pause before a call, to edit its arguments', zh: '调用前暂停，可修改参数' },
  after: { en: 'Pause after a call, to edit its result', zh: '调用后暂停，可修改结果' },
  everyTool: { en: 'At every tool. Tick some to pause only there.', zh: '对所有工具生效。勾选后只在所选工具处暂停。' },
  onlyAt: (count: number) => ({
    en: `Only at ${plural(count, 'ticked tool')}.`,
    zh: `只在勾选的 ${count} 个工具处暂停。`,
  }),
  clear: { en: 'Clear', zh: '清除' },
  filterTools: { en: 'Filter tools', zh: '筛选工具' },

  send: { en: 'Run the call', zh: '执行调用' },
  continue: { en: 'Continue', zh: '继续' },
  stopStepping: { en: 'Continue without pauses', zh: '继续且不再暂停' },
  notToldYet: { en: 'The model has not seen this yet.', zh: '模型还没有看到此结果。' },
  editResult: { en: 'Edit result', zh: '修改结果' },
  makeError: { en: 'Make it an error', zh: '改为报错' },
  undo: { en: 'Undo edits', zh: '撤销修改' },
  resultForModel: { en: 'What the model gets instead', zh: '改为交给模型的内容' },
  form: { en: 'Edit as', zh: '编辑方式' },
  text: { en: 'Text', zh: '文本' },
  isError: { en: 'It is an error', zh: '标记为错误' },
  notAnObject: {
    en: 'A result must be a JSON object, such as {"content": [{"type": "text", "text": "…"}]}.',
    zh: '结果必须是一个 JSON 对象，例如 {"content": [{"type": "text", "text": "…"}]}。',
  },
} satisfies Messages;
