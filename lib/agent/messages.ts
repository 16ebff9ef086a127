import { type Messages, plural, type Text } from '../contract/text';

const figure = (count: number) => count.toLocaleString('en');

/** The English of a call's error is also what the model is told. */
export const messages = {
  busy: {
    en: 'This chat is still working. Wait for it, or stop it first.',
    zh: '此对话仍在运行。请等它结束，或先停止它。',
  },
  runsElsewhere: {
    en: 'Another Plugboard process is running this chat. Stop it there.',
    zh: '另一个 Plugboard 进程正在运行此对话，请在那里停止。',
  },
  shuttingDown: { en: 'Plugboard is shutting down.', zh: 'Plugboard 正在退出。' },
  nothingYet: { en: 'This chat has no message yet.', zh: '此对话还没有消息。' },
  nothingToSend: { en: 'The message and its attachments are empty.', zh: '消息和附件都是空的。' },
  notWaiting: { en: 'This call is no longer waiting for approval.', zh: '此调用已不在等待批准。' },
  notDroppable: {
    en: 'This can no longer be dropped: the model has answered it, or it is dropped already.',
    zh: '无法再丢弃它：模型已经回答过，或它已被丢弃。',
  },
  noSuchRound: { en: 'This chat has no such round.', zh: '此对话中没有这一轮。' },
  messageTooLong: (tokens: number, limit: number) => ({
    en: `The message is about ${figure(tokens)} tokens, and the model's context is ${figure(limit)}. Shorten it, or choose another model.`,
    zh: `消息约有 ${figure(tokens)} Token，而模型的上下文只有 ${figure(limit)}。请缩短消息或换一个模型。`,
  }),
  attachmentCut: (name: string, kept: number, tokens: number) => ({
    en: `The model gets only the start of ${name}: about ${figure(kept)} of ${figure(tokens)} tokens.`,
    zh: `模型只能看到 ${name} 的开头：约 ${figure(tokens)} Token 中的 ${figure(kept)}。`,
  }),
  secretMasked: {
    en: 'This message holds a known secret. The model gets only its mask, and so cannot pass it to a tool.',
    zh: '这条消息包含已知的密钥。模型只会收到它的掩码，因此无法把它传给工具。',
  },
  secretInSystemPrompt: {
    en: 'The system prompt holds a known secret. The model gets only its mask, and so cannot pass it to a tool.',
    zh: '系统提示词包含已知的密钥。模型只会收到它的掩码，因此无法把它传给工具。',
  },
  secretInFile: (name: string) => ({
    en: `${name} holds a known secret. The model gets only its mask, and so cannot pass it to a tool.`,
    zh: `${name} 包含已知的密钥。模型只会收到它的掩码，因此无法把它传给工具。`,
  }),
  attachmentUnreadable: (name: string, server: string, why: Text) => ({
    en: `The message was not sent, because ${name} could not be read from ${server}. ${why.en}`,
    zh: `消息未发送：无法从 ${server} 读取 ${name}。${why.zh}`,
  }),
  pinnedUnreadable: (uri: string, why: Text) => ({
    en: `The pinned resource ${uri} could not be read. ${why.en}`,
    zh: `无法读取已固定的资源 ${uri}。${why.zh}`,
  }),
  notText: (name: string) => ({
    en: `${name} is not UTF-8 text. Save it as UTF-8.`,
    zh: `${name} 不是 UTF-8 文本，请另存为 UTF-8 编码。`,
  }),
  unusableFile: (name: string, limits: string) => ({
    en: `${name} is neither UTF-8 text nor an image that models take (${limits}). If it is text in another encoding, such as GBK, save it as UTF-8.`,
    zh: `${name} 既不是 UTF-8 文本，也不是模型可接受的图片（${limits}）。如果它是 GBK 等编码的文本，请另存为 UTF-8。`,
  }),
  fileTooLarge: (name: string, megabytes: number) => ({
    en: `${name} is larger than ${megabytes} MB.`,
    zh: `${name} 超过了 ${megabytes} MB。`,
  }),

  noSuchSkill: (name: string) => ({ en: `There is no skill named ${name}.`, zh: `没有名为 ${name} 的技能。` }),
  noSkillFile: (file: string) => ({
    en: `There is no file ${file} inside the skill's folder.`,
    zh: `技能文件夹内没有文件 ${file}。`,
  }),
  skillUnreadable: (why: Text) => ({ en: `SKILL.md cannot be read: ${why.en}`, zh: `无法读取 SKILL.md：${why.zh}` }),
  emptyFile: { en: 'The file is empty.', zh: '文件是空的。' },
  longFrontMatter: (most: number) => ({
    en: `The part between the --- lines is longer than ${most.toLocaleString('en')} characters.`,
    zh: `两条 --- 之间的部分超过了 ${most.toLocaleString('en')} 个字符。`,
  }),
  skillNotForModel: {
    en: 'It sets disable-model-invocation, so the model is not told about it.',
    zh: '它设置了 disable-model-invocation，因此不会告知模型。',
  },

  denied: (reason?: string) => ({
    en: `The user denied this call.${reason ? ` Reason: ${reason}` : ''}`,
    zh: `用户拒绝了此调用。${reason ? `原因：${reason}` : ''}`,
  }),
  notPermitted: (name: string) => ({
    en: `Permission denied: ${name} is not allowed in this chat, so it was not run.`,
    zh: `没有权限：此对话不允许使用 ${name}，因此未运行。`,
  }),
  resourcesNotPermitted: (server: string) => ({
    en: `There is no server ${server} whose resources may be read in this chat.`,
    zh: `此对话中没有可读取资源的服务器 ${server}。`,
  }),
  toolGone: (name: string) => ({
    en: `${name} was not run: its server has disconnected, or no longer offers it.`,
    zh: `${name} 未运行：它的服务器已断开，或不再提供该工具。`,
  }),
  noSuchTool: (name: string, similar: string[]) => ({
    en: `There is no tool named ${name}.${similar.length ? ` Did you mean ${similar.join(' or ')}?` : ''}`,
    zh: `没有名为 ${name} 的工具。${similar.length ? `是否想用 ${similar.join(' 或 ')}？` : ''}`,
  }),
  replyCutShort: (stopReason: string) => ({
    en: `This call was not run: the reply was cut off (${stopReason}), so its arguments may be incomplete.`,
    zh: `此调用未运行：回复被截断（${stopReason}），参数可能不完整。`,
  }),
  unreadableArguments: (written: string) => ({
    en: `This call was not run, because its arguments are not one valid JSON object. They were: ${written}`,
    zh: `此调用未运行：参数不是一个有效的 JSON 对象。参数原文：${written}`,
  }),
  cancelledBeforeRunning: { en: 'Cancelled before it ran.', zh: '已在运行前取消。' },
  cancelledWhileRunning: {
    en: 'Cancelled while it ran. It may have had some of its effect.',
    zh: '已在运行中取消，可能已产生部分效果。',
  },
  interruptedBeforeRunning: { en: 'Interrupted before it ran.', zh: '在运行前被中断。' },
  interruptedWhileRunning: {
    en: 'Interrupted while it ran, and not run again. It may have had its effect.',
    zh: '在运行中被中断，没有重新运行。它可能已经生效。',
  },

  toolRejected: (server: string, tool: string, why: Text) => ({
    en: `The model API refused the tool ${tool} of ${server}, so the chat goes on without it. ${why.en}`,
    zh: `模型 API 拒绝了 ${server} 的工具 ${tool}，对话将在没有它的情况下继续。${why.zh}`,
  }),
  imagesDropped: (why: Text) => ({
    en: `The model API refused an image, so the chat goes on without its images so far. ${why.en}`,
    zh: `模型 API 拒绝了一张图片，对话将不再发送此前的图片。${why.zh}`,
  }),
  replyTooLong: {
    en: "The reply reached the model's limit and was cut off.",
    zh: '回复达到模型的长度上限，已被截断。',
  },
  emptyReply: { en: 'The model gave an empty reply.', zh: '模型的回复是空的。' },
  summaryFailed: (why: Text) => ({
    en: `The chat could not be compacted. ${why.en}`,
    zh: `无法压缩对话。${why.zh}`,
  }),
  shortenedInstead: {
    en: 'The model wrote no summary, so a shortened transcript takes its place.',
    zh: '模型没有写出摘要，因此改用缩短后的对话记录。',
  },

  longWait: (minutes: number) => ({ en: `Try again in ${minutes} minutes.`, zh: `请在 ${minutes} 分钟后重试。` }),
  refused: {
    en: 'The model refused to answer. A new message would be sent along with what it refused, so edit or drop that first, or choose another model.',
    zh: '模型拒绝回答。新消息会与被拒绝的内容一起发送，因此请先编辑或丢弃该内容，或换一个模型。',
  },
  replyDiscarded: {
    en: 'The model API discarded the reply, which did not fit a schema. Try again.',
    zh: '回复不符合 schema，已被模型 API 丢弃。请重试。',
  },
  roundLimit: (rounds: number) => ({
    en: `Stopped at the limit of ${plural(rounds, 'round')}.`,
    zh: `已达到 ${rounds} 轮的上限，运行已停止。`,
  }),
  budgetSpent: (used: number, budget: number) => ({
    en: `Stopped at the token budget: ${figure(used)} used of ${figure(budget)}.`,
    zh: `已达到 Token 预算，运行已停止：已用 ${figure(used)}，预算 ${figure(budget)}。`,
  }),
  keepsFailing: (name: string, times: number) => ({
    en: `Stopped: the same call to ${name} failed ${times} times in a row.`,
    zh: `运行已停止：对 ${name} 的同一调用连续失败了 ${times} 次。`,
  }),
  runInterrupted: { en: 'Plugboard was closed while this ran.', zh: '运行期间 Plugboard 被关闭了。' },
  badResultLimit: (value: string) => ({
    en: `MAX_MCP_OUTPUT_TOKENS is "${value}". It must be a whole number above 0.`,
    zh: `MAX_MCP_OUTPUT_TOKENS 的值是“${value}”，应为大于 0 的整数。`,
  }),
  notPaused: { en: 'This call is no longer paused there.', zh: '此调用已不在该处暂停。' },
  needsPerson: {
    en: 'Its server wants a person to approve each call.',
    zh: '它的服务器要求每次调用都由人批准。',
  },
  needsApprovalNow: {
    en: 'The call was not run: the tool, its permission or the call changed while it waited, so it needs a new approval.',
    zh: '调用未执行：等待期间工具、其权限或调用本身发生了变化，需要重新批准。',
  },
  notAForkPoint: {
    en: 'A branch starts at a message, at a round, or at the end of a run.',
    zh: '分支只能从某条消息、某一轮或某次运行的结尾开始。',
  },
  importedRound: {
    en: 'This round was imported. A chat file does not hold the requests that were sent.',
    zh: '这一轮是导入的，对话文件不包含当时发出的请求。',
  },
} satisfies Messages;
