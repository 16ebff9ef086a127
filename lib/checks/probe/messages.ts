import { type Messages, plural, type Text } from '../../contract/text';

export const messages = {
  noSuchTool: (server: string, tool: string, known: string[]) => ({
    en: `${server} has no tool "${tool}". It has: ${known.join(', ')}.`,
    zh: `${server} 没有工具“${tool}”。现有工具：${known.join('、')}。`,
  }),
  excluded: (field: string) => ({
    en: `The config excludes it, with "${field}".`,
    zh: `配置通过 "${field}" 排除了它。`,
  }),
  notReadOnly: { en: 'It is not marked read-only.', zh: '它未标记为只读。' },
  doubtfulHint: {
    en: 'It is marked read-only, but its name says that it changes things.',
    zh: '它标记为只读，但名称表明它会做出更改。',
  },
  needsPerson: {
    en: 'The server wants a person to approve each call. Name the tool to probe it.',
    zh: '服务器要求每次调用都由人工批准。如需探测，请明确指定该工具。',
  },
  stopped: { en: 'The probe was stopped.', zh: '探测已停止。' },
  notBack: (why: Text) => ({ en: `The server did not come back: ${why.en}`, zh: `服务器未能恢复：${why.zh}` }),

  crashed: (why: Text) => ({ en: `The server went down. ${why.en}`, zh: `服务器已崩溃。${why.zh}` }),
  crashedAfterReply: (why: Text) => ({
    en: `The server answered, and then went down. ${why.en}`,
    zh: `服务器作答之后崩溃了。${why.zh}`,
  }),
  crashFix: {
    en: 'Catch the error, also in work that goes on after the reply, and return it as a result with isError.',
    zh: '请捕获该错误（包括作答之后仍在进行的工作），并以带 isError 的结果返回。',
  },
  noAnswer: (seconds: number) => ({
    en: `No answer and no progress came in ${seconds} s.`,
    zh: `${seconds} 秒内既没有回答，也没有进度。`,
  }),
  noEnd: (seconds: number) => ({
    en: `It was still reporting progress after ${seconds} s.`,
    zh: `${seconds} 秒后它仍在报告进度。`,
  }),
  blocked: { en: 'The server answered nothing else either.', zh: '服务器也不再响应其他请求。' },
  hangFix: {
    en: 'Answer on every path, and bound the work that one call can ask for. If the tool is only slow, report progress or raise the timeout.',
    zh: '请确保每条路径都会作答，并限制单次调用的工作量。如果工具只是较慢，请报告进度或调高超时时间。',
  },
  exception: (line: string) => ({ en: `Unhandled exception: ${line}`, zh: `未处理的异常：${line}` }),
  withheldException: (line: string) => ({
    en: `Unhandled exception, of which the caller learns nothing: ${line}`,
    zh: `未处理的异常，调用方得不到任何原因：${line}`,
  }),
  suspectedException: (line: string) => ({
    en: `This looks like an unhandled exception: ${line}`,
    zh: `这看起来是未处理的异常：${line}`,
  }),
  exceptionFix: {
    en: 'Handle this input, or refuse it with a result that has isError and says what to change.',
    zh: '请处理这种输入，或以带 isError 的结果拒绝它，并说明应如何修改。',
  },
  noUsableReply: (why: Text) => ({
    en: `The request ended with no reply. ${why.en}`,
    zh: `请求已结束，但没有回复。${why.zh}`,
  }),
  malformedFix: {
    en: 'Correct that field. Stricter clients discard the whole result over it.',
    zh: '请修正该字段。更严格的客户端会因此丢弃整个结果。',
  },
  accepted: (problem: Text) => ({
    en: `It succeeded on input that its schema forbids. ${problem.en}`,
    zh: `输入不符合其 Schema，调用却成功了。${problem.zh}`,
  }),
  acceptedFix: {
    en: 'Validate the arguments and refuse with isError, or widen the schema.',
    zh: '请校验参数并以 isError 拒绝，或放宽 Schema。',
  },
  afterOthers: (count: number) => ({
    en: `With these arguments, it takes ${plural(count, 'earlier call')} to show.`,
    zh: `使用这些参数时，需要先进行 ${count} 次调用才会出现。`,
  }),
  notRepeated: {
    en: 'It did not happen again when the call was repeated.',
    zh: '重复该调用时，问题没有再次出现。',
  },
} satisfies Messages;
