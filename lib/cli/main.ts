import { Console } from 'node:console';
import { writeSync } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError, Option, Command as Program } from 'commander';
import { version } from '../../package.json';
import { OTHER_CLIENTS } from '../contract/clients';
import { errorInfo } from '../contract/errors';
import { installBundledFetch } from './bundled-fetch';
import { UsageError } from './command';
import type { Command } from './run-command';
import { plainJson, plainText } from './terminal';

// Libraries log with `console`; stdout is kept for a command's own output.
globalThis.console = new Console(process.stderr);
// A reader such as `head` may leave early.
process.stdout.on('error', () => {});

function wholeNumber(least: number, most: number) {
  return (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

function commaList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[,\s]+/).filter(Boolean)];
}

function clientList(text: string, earlier?: string[]): string[] {
  const names = [...new Set(commaList(text, earlier))];
  if (names.length > 0 && names.every((name) => OTHER_CLIENTS.some((known) => known === name))) return names;
  throw new InvalidArgumentError(`Expected any of ${OTHER_CLIENTS.join(', ')}. No other client has been measured.`);
}

const program = new Program('plugboard')
  .description('Plug in MCP servers, explore what they offer, and chat with an agent that uses them.')
  .version(version)
  .option('--project <dir>', 'the project folder', '.')
  .option('--config <file>', "use and trust this config instead of the project's .mcp.json")
  .option('--data-dir <dir>', 'where chats, settings and keys are kept')
  .configureHelp({
    showGlobalOptions: true,
    minWidthToWrap: 30,
    subcommandTerm: (each) => each.name() + each.usage().replace(/^\[options\]/, ''),
  })
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2));

function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function withInlineServer(command: Program): Program {
  return command
    .optionsGroup('A server that is in no file, which may also be given as `-- CMD ARGS…`:')
    .option('--command <line>', 'the command that starts it')
    .option('--env <name[=value]>', 'a variable for that command', repeated)
    .option('--url <url>', 'its address')
    .option('--header <line>', 'a header for that address, as "Name: value"', repeated);
}

/** Commander joins the words after `--` to the other operands, and does not say which they were. */
function wordsAfterDashes(): string[] {
  const dashes = process.argv.indexOf('--');
  return dashes === -1 ? [] : process.argv.slice(dashes + 1);
}

/**
 * Checks a command's operands against its `parameters`, such as `<server> [tools...]`. The words after `--` are a
 * server's command, unless operands are still missing or start with a dash: then `--` only ends the options.
 */
function readOperands(command: Program, parameters: string[], connects: boolean) {
  const namesServer = connects && /^.server.$/.test(parameters[0] ?? '');
  const others = parameters.slice(namesServer ? 1 : 0);
  const missing = (wanted: string[], count: number) => wanted.slice(count).find((each) => each.startsWith('<'));
  const tail = wordsAfterDashes();
  const before = command.args.length - tail.length;
  const serverCommand = connects && !missing(others, before) && !tail[0]?.startsWith('-') ? tail : [];
  const operands = serverCommand.length > 0 ? command.args.slice(0, before) : command.args;
  const isInline = connects && (serverCommand[0] ?? command.opts().command ?? command.opts().url) !== undefined;
  const wanted = isInline ? others : parameters;
  const absent = missing(wanted, operands.length);
  if (absent) command.error(`error: missing required argument '${absent.replace(/[<.>]/g, '')}'`);
  if (operands.length > wanted.length && !wanted.at(-1)?.includes('...')) {
    const hint = isInline && namesServer ? " The server's name is left out when its command or address is given." : '';
    command.error(`error: too many arguments for '${command.name()}'.${hint}`);
  }
  return { operands, serverCommand, namesServer };
}

/** Each command is loaded only when it runs, which keeps a one-shot call quick. One that `connects` starts servers. */
function command(
  usage: string,
  description: string,
  load: () => Promise<{ run: Command }>,
  { connects = true } = {},
): Program {
  const [name = '', ...parameters] = usage.split(' ');
  const declared = program
    .command(name)
    .usage(['[options]', ...parameters].join(' '))
    .allowExcessArguments()
    .description(description)
    .option('--json', 'print one JSON document')
    .exitOverride(({ exitCode, message }) => {
      if (exitCode !== 0 && process.argv.includes('--json')) {
        const error = { code: 'usage', message: message.replace(/^error: /, '') };
        writeSync(process.stdout.fd, `${plainJson(JSON.stringify({ error }, null, 2))}\n`);
      }
      process.exit(exitCode === 0 ? 0 : 2);
    })
    .action(async function (this: Program) {
      const { operands, serverCommand, namesServer } = readOperands(this, parameters, connects);
      const [{ runCommand }, { run }] = await Promise.all([import('./run-command'), load()]);
      process.exit(await runCommand(run, operands, { ...this.optsWithGlobals(), serverCommand }, namesServer));
    });
  if (!connects) return declared;
  declared
    .option('--verbose', "print frames and the servers' stderr as they come")
    .option('--trace <file>', 'write them to a file, as the trace exports them');
  return withInlineServer(declared)
    .option('--name <name>', 'its name in snapshots, tests and rules')
    .optionsGroup('Options:');
}

withInlineServer(program.command('serve', { isDefault: true }))
  .optionsGroup('Options:')
  .description('open the app; with `-- CMD ARGS…` or --url, try one server without saving it')
  .argument('[server-command...]')
  .option('--port <n>', 'the port to listen on; 0 picks any free one', wholeNumber(0, 65535))
  .option('--no-open', 'do not open a browser')
  .action(async function (this: Program, serverCommand: string[]) {
    const [word] = serverCommand;
    // Without this, a mistyped command would be started as a server.
    if (word !== undefined && wordsAfterDashes().length < serverCommand.length) {
      this.error(`error: unknown command '${word}'. To try a server, put -- before its command.`);
    }
    const { serve } = await import('./commands/serve');
    await serve({ ...this.optsWithGlobals(), serverCommand });
  });

command('config', 'show the configured servers and any problems; starts nothing', () => import('./commands/config'), {
  connects: false,
});
command('list [server]', 'connect, and list what the servers offer', () => import('./commands/list'));
const EXPAND = ['--expand', "fill in each ${NAME} from the project's variables"] as const;
const ARGS = ['--args <json>', 'its arguments as JSON, from @FILE, or from standard input with -'] as const;
const oneCall = (name: 'call' | 'read' | 'prompt') => async () => ({ run: (await import('./commands/call'))[name] });
command('call <server> <tool> [name=value...]', 'call a tool', oneCall('call'))
  .option(...ARGS)
  .option(...EXPAND);
command('read <server> <uri>', 'read a resource', oneCall('read')).option(...EXPAND);
command('prompt <server> <name> [name=value...]', 'get a prompt', oneCall('prompt'))
  .option(...ARGS)
  .option(...EXPAND);
command('ask <text>', 'ask the agent, which may use only the allowed tools', () => import('./commands/ask'))
  .option('--preset <name>', 'start from a preset in mcp-presets, or one of your own')
  .option('--allowed-tools <rules>', 'tools that may run, such as mcp__todo__*', commaList)
  .option('--disallowed-tools <rules>', 'tools to hide from the model', commaList)
  .option('--system-prompt <text>', 'the system prompt')
  .option('--max-iterations <n>', 'the most rounds to run', wholeNumber(1, 10_000))
  .option('--model <id>', 'the model to use')
  .option('--save-test <file>', 'write the calls and their results as a test');
const CLIENTS = ['--client <names>', `let what these lose fail: ${OTHER_CLIENTS.join(', ')}`, clientList] as const;
command('doctor [server]', 'look for faults in the servers; calls no tool', () => import('./commands/doctor'))
  .option('--strict', 'let warnings fail too')
  .option(...CLIENTS);
command(
  'probe <server> [tools...]',
  'really call tools with edge cases, to find crashes',
  () => import('./commands/probe'),
)
  .option('--read-only', 'call the tools that are marked read-only')
  .option('--all', 'call every tool, also those that change or delete things')
  .option(
    '--creates <tools>',
    'the tools that make new things, whose ids may go to tools that change things',
    commaList,
  )
  .option('--seed <n>', 'make the same calls as an earlier run', wholeNumber(0, 2 ** 31 - 1))
  .option('--timeout <seconds>', 'how long a call may stay silent; 10 by default', wholeNumber(1, 3600))
  .option('--save-tests <dir>', 'write each finding as a test')
  .option('--strict', 'let warnings fail too')
  .option('--yes', 'do not ask on a terminal');
command('snapshot [server]', 'write what the servers offer into mcp-tests', () => import('./commands/snapshot'));
const failOn = new Option('--fail-on <kind>', 'the changes that fail').choices(['breaking', 'any']).default('breaking');
command('diff [server]', 'compare the servers with their snapshots', () => import('./commands/diff')).addOption(failOn);
command('check', 'run doctor, diff and test: the one line for CI', () => import('./commands/check'))
  .option('--junit <file>', 'also write a JUnit report')
  .option('--strict', "let the doctor's warnings fail too")
  .option(...CLIENTS)
  .addOption(failOn);
command(
  'test [files...]',
  'replay saved tests: these files or folders, or all in mcp-tests',
  () => import('./commands/test'),
)
  .option('--junit <file>', 'also write a JUnit report')
  .option('--update', 'write changed results and tool definitions into the files')
  .option('--live', 'let models redo each prompt instead of replaying the calls')
  .option('--runs <n>', 'with --live: how often each model tries', wholeNumber(1, 1000))
  .option('--model <ids>', 'with --live: the models to try', commaList)
  .option('--descriptions <file>', 'with --live: also try the tool descriptions in this file', repeated);

program
  .command('tap')
  .usage('[options] -- CMD ARGS…')
  .description("stand in a client's config in place of a server, and record what passes between them")
  .allowExcessArguments()
  .option('--name <name>', "the server's name in the recording")
  .option('--cwd <dir>', 'the folder to start the server in')
  .option('--watch', 'restart the server when its source is saved, while the client stays connected')
  .option('--command <line>', "the server's command, where a shell would swallow --")
  .option('--url <url>', 'a remote server to stand in front of')
  .option('--port <n>', 'with --url: the port to listen on; 0 picks any free one', wholeNumber(0, 65535))
  .action(async function (this: Program) {
    const serverCommand = wordsAfterDashes();
    if (this.args.length > serverCommand.length) this.error("error: put -- before the server's command.");
    // A client starts the tap from any folder, which says nothing of the project.
    const project = program.getOptionValueSource('project') === 'cli' ? program.opts().project : undefined;
    const { tap } = await import('./commands/tap');
    await tap({ ...this.optsWithGlobals(), project, serverCommand });
  });
command('trace [id]', "list the tap's recordings, or print one as JSON Lines", () => import('./commands/trace'), {
  connects: false,
}).option('--save-test <file>', 'write its calls and their results as a test');

for (const each of program.commands.filter((one) => ['list', 'call', 'ask', 'test'].includes(one.name()))) {
  each
    .addOption(
      new Option('--as <client>', "connect as this client, and give the model what that client's gets").choices(
        OTHER_CLIENTS,
      ),
    )
    .option('--widen-roots', 'with --as: offer the project folder as a root, if that client does');
}

program
  .command('adopt <former-folder>')
  .description('give this project the chats, keys and trust that it had in the folder it was moved from')
  .action(async function (this: Program, former: string) {
    const { adopt } = await import('./commands/adopt');
    adopt(former, this.optsWithGlobals());
  });

program
  .command('tools <file>')
  .description('serve a file of custom tools over stdio, for any MCP client')
  .action(async (file: string) => {
    const { serveTools } = await import('../custom-tools/serve-tools');
    await serveTools(resolve(file));
  });

// Custom tools are the user's own code, which gets Node as it is.
program.hook('preAction', (_, chosen) => (chosen.name() === 'tools' ? undefined : installBundledFetch()));

program.parseAsync().catch((error) => {
  console.error(plainText(`plugboard: ${errorInfo(error).message}`));
  process.exit(error instanceof UsageError ? 2 : 1);
});
