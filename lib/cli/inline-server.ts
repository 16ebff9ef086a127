import { ASSIGNMENT, shellWords } from '../config/reading/read-command';
import { errorInfo } from '../contract/errors';
import type { ServerEntry } from '../contract/servers/config';
import { withScheme } from '../contract/servers/http';
import { UsageError } from './command';

/** The options that describe a server which is in no file. */
export interface InlineServerOptions {
  /** The words after `--`. */
  serverCommand?: string[];
  command?: string;
  env?: string[];
  url?: string;
  header?: string[];
}

function wordsOf(line: string): string[] {
  try {
    return shellWords(line);
  } catch (error) {
    throw new UsageError(`--command: ${errorInfo(error).message}`);
  }
}

/** A name alone takes its value from the shell, which keeps a key out of the command line. */
function variable(word: string): [string, string] {
  const [, name = word, value = process.env[word]] = ASSIGNMENT.exec(word) ?? [];
  if (value !== undefined) return [name, value];
  throw new UsageError('--env takes NAME=VALUE, or the name of a variable that is set.');
}

function headerOf(text: string): [string, string] {
  const [, name, value = ''] = /^\s*([^\s:]+)\s*:(.*)$/s.exec(text) ?? [];
  if (name) return [name, value.trim()];
  throw new UsageError('--header takes "Name: value", as in "Authorization: Bearer KEY".');
}

/** The entry that these options stand for, if they describe a server. */
export function inlineServer(options: InlineServerOptions): ServerEntry | undefined {
  const { serverCommand = [], command: line, url, env = [], header = [] } = options;
  const ways = [serverCommand[0], line, url].filter((way) => way !== undefined).length;
  if (ways > 1) throw new UsageError('Give only one of --url, --command and a command after --.');
  if (header.length > 0 && url === undefined) throw new UsageError('--header goes with --url.');
  if (env.length > 0 && (ways === 0 || url !== undefined)) throw new UsageError("--env goes with a server's command.");
  if (ways === 0) return undefined;
  if (url !== undefined) {
    return { url: withScheme(url), ...(header.length > 0 && { headers: Object.fromEntries(header.map(headerOf)) }) };
  }
  const words = line === undefined ? serverCommand : wordsOf(line);
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  const [command, ...args] = words.slice(start);
  if (start === -1 || !command) throw new UsageError("The server's command is empty.");
  const variables = [...words.slice(0, start), ...env].map(variable);
  return { command, args, ...(variables.length > 0 && { env: Object.fromEntries(variables) }) };
}
