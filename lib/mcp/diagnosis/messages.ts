import type { Messages } from '../../contract/text';

export const messages = {
  notOnPath: (command: string, path: string) => ({
    en: `The command "${command}" was not found.\nPATH searched: ${path}`,
    zh: `找不到命令“${command}”。\n已搜索的 PATH：${path}`,
  }),
  install: (what: string) => ({
    en: `Install ${what} and start Plugboard from a new terminal, or give the command's full path.`,
    zh: `请安装 ${what} 后在新的终端中启动 Plugboard，或填写命令的完整路径。`,
  }),
  wholeCommandLine: {
    en: '"command" is only the program. Put each argument in "args".',
    zh: '"command" 只填程序本身，各个参数请放入 "args"。',
  },
  noSuchFile: (file: string) => ({ en: `The command ${file} was not found.`, zh: `找不到命令 ${file}。` }),
  pathFix: (cwd: string) => ({
    en: `Check the path. A relative one starts at ${cwd}.`,
    zh: `请检查路径。相对路径从 ${cwd} 算起。`,
  }),
  noInterpreter: (file: string) => ({
    en: `${file} exists, but the interpreter on its #! line was not found.`,
    zh: `${file} 存在，但找不到其 #! 行指定的解释器。`,
  }),
  noInterpreterFix: {
    en: 'Correct that line, and save the file with LF line endings. A virtual environment that was moved must be made again.',
    zh: '请修正该行，并以 LF 换行符保存文件。移动过的虚拟环境需要重新创建。',
  },
  noSuchFolder: (cwd: string) => ({
    en: `The working directory (cwd) ${cwd} does not exist.`,
    zh: `工作目录（cwd）${cwd} 不存在。`,
  }),
  folderFix: { en: 'Create it, or correct "cwd" in the entry.', zh: '请创建该目录，或修改配置中的 "cwd"。' },
  notExecutable: (command: string) => ({ en: `${command} is not executable.`, zh: `${command} 不可执行。` }),
  notExecutableFix: {
    en: 'Make its interpreter, such as node or python, the command and the file an argument; or run chmod +x on it.',
    zh: '请将解释器（如 node 或 python）作为命令、该文件作为参数；或对其运行 chmod +x。',
  },
  spawnFailed: (command: string, reason: string) => ({
    en: `${command} could not be started: ${reason}`,
    zh: `无法启动 ${command}：${reason}`,
  }),
  exited: (code: number) => ({ en: `The server exited with code ${code}.`, zh: `服务器已退出，退出码为 ${code}。` }),
  killed: (signal: string) => ({ en: `The server was ended by ${signal}.`, zh: `服务器被信号 ${signal} 终止。` }),
  quietExit: {
    en: 'A stdio server must keep reading its input. Check that it connects a stdio transport, and whether it needs an argument such as "stdio".',
    zh: 'stdio 服务器必须持续读取输入。请确认它连接了 stdio 传输，以及是否需要 "stdio" 之类的参数。',
  },
  dockerNeedsInput: {
    en: 'Add -i after "docker run", or the container gets no input.',
    zh: '请在 "docker run" 后加上 -i，否则容器收不到输入。',
  },
  dockerNotRunning: { en: 'Docker is not running. Start it first.', zh: 'Docker 未运行，请先启动它。' },
  sqliteNotOnNpm: {
    en: '@modelcontextprotocol/server-sqlite is not on npm, whatever tutorials say. Use the SQLite starter in the gallery, or the Python package: uvx mcp-server-sqlite --db-path FILE.',
    zh: '尽管教程这样写，npm 上并没有 @modelcontextprotocol/server-sqlite。请改用模板库中的 SQLite，或 Python 包：uvx mcp-server-sqlite --db-path FILE。',
  },
  noSuchPackage: (name: string) => ({
    en: `The package ${name} does not exist in the registry. Check its name and version; a Python server runs with uvx, a Node one with npx.`,
    zh: `软件源中没有 ${name} 这个包。请检查名称和版本；Python 服务器用 uvx 运行，Node 服务器用 npx。`,
  }),
  registryUnreachable: {
    en: 'The package registry could not be reached. Check your network, or set HTTPS_PROXY or a mirror.',
    zh: '无法访问软件源。请检查网络，或设置 HTTPS_PROXY 或镜像源。',
  },
  typescript: (file: string) => ({
    en: `This node cannot run that TypeScript file. Use the command npx with the arguments tsx ${file}, or Node 22.18 or later, or compile it first.`,
    zh: `当前的 node 无法运行该 TypeScript 文件。请改用命令 npx 加参数 tsx ${file}，或使用 Node 22.18 及以上版本，或先编译。`,
  }),
  noSuchScript: (file: string, cwd: string) => ({
    en: `${file} does not exist. Build the server, or correct the path; a relative one starts at ${cwd}.`,
    zh: `${file} 不存在。请先构建服务器或修正路径；相对路径从 ${cwd} 算起。`,
  }),
  noSuchImport: (importer: string) => ({
    en: `Correct that import in ${importer}. An ES module must name the whole file, with its .js ending.`,
    zh: `请修正 ${importer} 中的这条 import。ES 模块必须写出完整的文件名，包括 .js 后缀。`,
  }),
  noSuchDependency: (name: string) => ({
    en: `The server needs ${name}, which is not installed. Install its dependencies, as with npm install.`,
    zh: `服务器依赖的 ${name} 尚未安装。请安装其依赖，例如运行 npm install。`,
  }),
  noSuchPythonModule: (name: string) => ({
    en: `The server needs ${name}, which this Python lacks. Install it, or use the python of the server's virtual environment as the command.`,
    zh: `当前的 Python 中没有服务器依赖的 ${name}。请安装它，或将服务器虚拟环境中的 python 作为命令。`,
  }),
  portInUse: {
    en: 'It wants a port that is taken. If it is an HTTP server that is already running, connect to it by URL.',
    zh: '它要使用的端口已被占用。如果它是已在运行的 HTTP 服务器，请通过 URL 连接。',
  },
  startTimedOut: (seconds: number) => ({
    en: `The server did not answer within ${seconds} s; the start timed out.`,
    zh: `服务器在 ${seconds} 秒内没有响应，启动超时。`,
  }),
  startTimedOutFix: {
    en: 'If it is only slow, raise its start timeout or MCP_TIMEOUT. Otherwise check that it speaks MCP here, ends each message with a newline and is not waiting for a prompt.',
    zh: '如果只是启动较慢，请调大其启动超时或 MCP_TIMEOUT。否则请确认它在此处使用 MCP、每条消息以换行结尾，且没有在等待交互输入。',
  },
  servesHttp: (address: string) => ({
    en: `It seems to serve HTTP at ${address}, not stdio. Start it yourself and connect by URL, or switch it to stdio.`,
    zh: `它似乎在 ${address} 提供 HTTP 服务，而非 stdio。请自行启动后通过 URL 连接，或将其切换为 stdio。`,
  }),
  githubTokenName: {
    en: 'This server reads GITHUB_PERSONAL_ACCESS_TOKEN, not GITHUB_TOKEN. Rename the variable in its "env".',
    zh: '此服务器读取的是 GITHUB_PERSONAL_ACCESS_TOKEN，而不是 GITHUB_TOKEN。请在其 "env" 中重命名该变量。',
  },
  emptyVariables: (names: string[]) => ({
    en: `The entry uses ${names.join(', ')}, which ${names.length === 1 ? 'is' : 'are'} empty. Set a value in Plugboard, in .env or in the shell.`,
    zh: `配置中用到的 ${names.join('、')} 为空。请在 Plugboard、.env 或 shell 中设置其值。`,
  }),
  notPassed: (name: string) => ({
    en: `${name} is set in your shell, but is not passed to the server. Add "${name}": "\${${name}}" to its "env".`,
    zh: `shell 中已设置 ${name}，但没有传给服务器。请在其 "env" 中加入 "${name}": "\${${name}}"。`,
  }),
  notSent: (name: string) => ({
    en: `${name} is set in your shell, but is not sent to the server. If it is this server's key, add the header Authorization: Bearer \${${name}}.`,
    zh: `shell 中已设置 ${name}，但没有发送给服务器。如果它是此服务器的密钥，请添加请求头 Authorization: Bearer \${${name}}。`,
  }),
} satisfies Messages;
