import { type Messages, plural, type Text } from '../../contract/text';

const customToolsEntry = (server: string, file: string) =>
  `${JSON.stringify(server)}: { "command": "plugboard", "args": ["tools", ${JSON.stringify(file)}] }`;

export const messages = {
  atLine: (line: number, cause: Text) => ({ en: `Line ${line}: ${cause.en}`, zh: `第 ${line} 行：${cause.zh}` }),
  atField: (field: string, cause: Text) => ({ en: `${field}: ${cause.en}`, zh: `${field}：${cause.zh}` }),
  notATest: { en: 'A test needs "steps:", followed by a list of calls.', zh: '测试需要 "steps:"，其后是调用列表。' },
  lookalike: (character: string) => ({
    en: `${character} only looks like YAML's punctuation. Write a plain colon and plain spaces.`,
    zh: `${character} 只是看起来像 YAML 的标点。请改用半角冒号和普通空格。`,
  }),
  numberOrText: (source: string) => ({
    en: `${source} could be a number or text. Put it in quotes, or write a plain number.`,
    zh: `${source} 既可能是数字也可能是文本。请加上引号，或写成普通数字。`,
  }),
  aliasLoop: { en: 'An alias cannot hold itself.', zh: '别名不能包含它自己。' },
  tooManyAliases: (most: number) => ({
    en: `A file may use ${most} aliases at most.`,
    zh: `一个文件最多只能使用 ${most} 个别名。`,
  }),
  repeatedKey: (name: string) => ({ en: `"${name}" is given twice.`, zh: `“${name}”重复出现。` }),
  tooMuchYaml: (most: number) => ({
    en: `The file has more than ${most.toLocaleString('en')} names, values and marks of YAML. Split it into several tests.`,
    zh: `文件中的 YAML 名称、值和符号超过了 ${most.toLocaleString('en')} 个，请拆分为多个测试。`,
  }),
  secondDocument: {
    en: 'A second YAML document begins here, and a file can hold only one.',
    zh: '此处开始了第二个 YAML 文档，而一个文件只能包含一个文档。',
  },
  fenced: { en: 'Remove the ``` lines, which came with the copied text.', zh: '请删除随复制内容带入的 ``` 行。' },
  noFile: (file: string) => ({ en: `There is no test file ${file}.`, zh: `测试文件 ${file} 不存在。` }),
  isFolder: (path: string) => ({
    en: `${path} is a folder. Name a file in it.`,
    zh: `${path} 是文件夹，请指定其中的文件。`,
  }),
  noTests: (folder: string) => ({ en: `There are no .yaml files in ${folder}.`, zh: `${folder} 中没有 .yaml 文件。` }),
  outsideFolder: (folder: string) => ({
    en: `A test must be a .yaml file in ${folder}.`,
    zh: `测试必须是 ${folder} 中的 .yaml 文件。`,
  }),
  stale: {
    en: 'The file has changed since you opened it. Look at the new version first.',
    zh: '文件在你打开之后已被修改，请先查看新版本。',
  },
  listCustomTools: (server: string, file: string) => ({
    en: `A config that is named with --config must list its custom tools. Add this to its mcpServers: ${customToolsEntry(server, file)}`,
    zh: `用 --config 指定的配置必须列出自定义工具。请在其 mcpServers 中添加：${customToolsEntry(server, file)}`,
  }),
  alreadyRunning: { en: 'This test is already running.', zh: '此测试正在运行。' },
  nothingToSave: {
    en: 'No call has finished here, so there is nothing to test.',
    zh: '这里还没有完成的调用，无法生成测试。',
  },
  unknownValue: (name: string) => ({
    en: `No step has saved \${${name}}. For an environment variable write \${env:${name}}; for the text itself, $\${${name}}.`,
    zh: `没有步骤保存过 \${${name}}。环境变量请写成 \${env:${name}}；要表示这段文本本身，请写成 $\${${name}}。`,
  }),
  needsEarlier: (name: string) => ({
    en: `It needs \${${name}}, which an earlier step failed to give.`,
    zh: `它需要 \${${name}}，但之前的步骤未能提供。`,
  }),
  mayFollowFrom: (tool: string) => ({
    en: `This may follow from the earlier step with ${tool}, so it cannot be accepted until that step is mended.`,
    zh: `这可能是之前调用 ${tool} 的步骤造成的，因此在修复该步骤之前不能接受此结果。`,
  }),
  unanswered: {
    en: 'The server asked a question that this step has no answer for. Add one, such as answers: [{ action: decline }], or make the call in the page and save it again.',
    zh: '服务器提出了一个问题，而此步骤没有对应的回答。请添加一个（例如 answers: [{ action: decline }]），或在页面中重新调用并保存。',
  },
  notAsked: (asked: number, answers: number) => ({
    en: `The step has more answers (${answers}) than the server asked questions (${asked}).`,
    zh: `此步骤的回答数（${answers}）多于服务器提出的问题数（${asked}）。`,
  }),
  notSaved: (name: string, source: string) => ({
    en: `Nothing to save as ${name}: the result has no ${source}.`,
    zh: `无法保存 ${name}：结果中没有 ${source}。`,
  }),
  otherItem: (name: string) => ({
    en: `The item saved as ${name} is not as expected, so no step may change it. If it is the right one, edit this step to expect it.`,
    zh: `保存为 ${name} 的条目与预期不符，因此任何步骤都不会改动它。如果它确实是正确的条目，请修改此步骤的预期。`,
  }),
  notNew: (name: string) => ({
    en: `The id saved as ${name} should be a new one, but this run has met it before.`,
    zh: `保存为 ${name} 的 id 应当是新的，但它在本次运行中已经出现过。`,
  }),
  notAnId: (name: string, value: string) => ({
    en: `Nothing to save as ${name}: the result has ${value} in place of an id.`,
    zh: `无法保存 ${name}：结果中本应是 id 的位置是 ${value}。`,
  }),
  unexpectedError: (reason: Text) => ({ en: `The call failed: ${reason.en}`, zh: `调用失败：${reason.zh}` }),
  expectedError: { en: 'The call succeeded, but an error was expected.', zh: '调用成功了，但预期它会出错。' },
  differs: { en: 'The result differs.', zh: '结果不一致。' },
  textDiffers: { en: 'The text beside the structured content differs.', zh: '结构化内容旁的文本不一致。' },
  lacksText: (text: string) => ({ en: `The result does not contain "${text}".`, zh: `结果不包含“${text}”。` }),
  missesPattern: (pattern: string) => ({
    en: `The result does not match /${pattern}/.`,
    zh: `结果不匹配 /${pattern}/。`,
  }),
  slowPattern: (pattern: string) => ({
    en: `The pattern /${pattern}/ takes too long. Simplify it.`,
    zh: `正则 /${pattern}/ 耗时过长，请简化。`,
  }),
  missesSchema: (problem: Text) => ({
    en: `The result misses the schema: ${problem.en}`,
    zh: `结果不符合 Schema：${problem.zh}`,
  }),
  toolGone: (server: string, tool: string) => ({
    en: `${server} no longer has the tool ${tool}.`,
    zh: `${server} 已不再提供工具 ${tool}。`,
  }),
  toolChanged: (server: string, tool: string) => ({
    en: `${tool} on ${server} has a breaking change.`,
    zh: `${server} 上的 ${tool} 有破坏性变更。`,
  }),
  tooManyTokens: (tokens: number, most: number) => ({
    en: `The model would get about ${tokens.toLocaleString('en')} tokens, and the test allows ${most.toLocaleString('en')}.`,
    zh: `模型将收到约 ${tokens.toLocaleString('en')} 个 token，而测试最多允许 ${most.toLocaleString('en')} 个。`,
  }),
  unhandled: (line: string) => ({
    en: `This is an unhandled exception, not a refusal: ${line}`,
    zh: `这是未处理的异常，而不是正常的拒绝：${line}`,
  }),
  diedAfter: (cause: Text) => ({
    en: `The server answered, and then went down. ${cause.en}`,
    zh: `服务器作出回答后随即中断。${cause.zh}`,
  }),
  diedEarlier: (server: string) => ({
    en: `${server} went down at an earlier step.`,
    zh: `${server} 已在之前的步骤中断。`,
  }),
  noSteps: { en: 'The test has no steps yet, so it checks nothing.', zh: '此测试还没有步骤，因此不会检查任何内容。' },
  noStoredResult: (name: string, file: string) => ({
    en: `The result "${name}" is missing from ${file}. That file belongs beside the test, and is renamed with it.`,
    zh: `${file} 中没有结果“${name}”。该文件应与测试放在一起，并随测试一同改名。`,
  }),
  brokenResults: (file: string, cause: Text) => ({
    en: `${file} cannot be read. ${cause.en}`,
    zh: `无法读取 ${file}。${cause.zh}`,
  }),
  sharedByAnchor: (place: string) => ({
    en: `${place} was not updated, because a YAML anchor or alias shares it with another place. Edit it by hand.`,
    zh: `${place} 通过 YAML 锚点或别名与其他位置共用，因此未更新。请手动修改。`,
  }),
  answerGone: { en: 'This result is no longer kept. Run the test again.', zh: '此结果已不再保留，请重新运行测试。' },
  nothingToAccept: {
    en: 'This step has no new result to accept. Run the test first.',
    zh: '此步骤没有可接受的新结果。请先运行测试。',
  },
  exists: (file: string) => ({
    en: `${file} already exists. Choose another name, or delete it first.`,
    zh: `${file} 已存在。请换一个名称，或先删除它。`,
  }),
  tooManyCalls: (most: number) => ({
    en: `A test may have ${most.toLocaleString('en')} steps at most.`,
    zh: `一个测试最多只能有 ${most.toLocaleString('en')} 个步骤。`,
  }),
  leftOut: (count: number, names: string) => ({
    en: `${plural(count, 'call')} with no result to expect again ${count === 1 ? 'is' : 'are'} not in the test: ${names}.`,
    zh: `有 ${count} 个调用没有可供再次预期的结果，未写入测试：${names}。`,
  }),
  onlyLive: {
    en: 'It expects no call, which only a live run can check.',
    zh: '它预期不发生任何调用，只有实时运行才能检查这一点。',
  },
  notLive: { en: 'It has no "prompt" to give to a model.', zh: '它没有可交给模型的 "prompt"。' },
} satisfies Messages;
