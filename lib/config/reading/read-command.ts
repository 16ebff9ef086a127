import { unescape as unescapeQuery } from 'node:querystring';
import { type ParseEntry, parse } from 'shell-quote';
import { PlugboardError } from '../../contract/errors';
import { withScheme } from '../../contract/servers/http';
import { isJsonObject, type Json, type JsonObject } from '../../contract/values/json';
import { syntaxMessages as messages } from '../messages';
import { isVariableName, reference } from '../variables/references';
import { findLookalike, jsonOf, parseJsonc, positionsIn, syntaxError } from './jsonc';

// Unicode noncharacters, which stand in for what the shell parser would otherwise act on.
const STAND_INS = { '\\': '\uFDE0', $: '\uFDE1', '<': '\uFDE2', '>': '\uFDE3', '&': '\uFDE4', '#': '\uFDE5' };
const ORIGINALS = new Map(Object.entries(STAND_INS).map(([original, standIn]) => [standIn, original]));
const WINDOWS_ROOT = /(?:\b[A-Za-z]:|(?:^|\s)\.{1,2})\\/;
/** Outside quotes, nobody escapes a letter, a digit or a dot for a POSIX shell. */
const WINDOWS_SEPARATOR = /^\\[\p{L}\d_.@]/u;
const QUOTED_OR_ESCAPED = /\\.|"(?:\\.|[^"\\])*"|'[^']*'/gs;
const QUOTED_OR_POWERSHELL_VARIABLE = new RegExp(String.raw`${QUOTED_OR_ESCAPED.source}|\$env:\w+`, 'gis');
const LONGEST_LINE = 32_768;

function shield(text: string, characters: RegExp): string {
  return text.replace(characters, (character) => STAND_INS[character as keyof typeof STAND_INS]);
}

/** READMEs write Windows paths, `<placeholders>` and URLs with no regard for a POSIX shell. */
function shieldLiterals(line: string): string {
  const isWindows =
    WINDOWS_ROOT.test(line) || (line.match(QUOTED_OR_ESCAPED) ?? []).some((part) => WINDOWS_SEPARATOR.test(part));
  return (isWindows ? shield(line, /\\/g) : line)
    .replace(/<[\w -]{1,60}>/g, (placeholder) => shield(placeholder, /[<>]/g).replaceAll(' ', '_'))
    .replace(/https?:\/\/\S+/g, (url) => shield(url, /[&#]/g));
}

function parseLine(line: string): ParseEntry[] {
  if (!/["']/.test(line.replace(QUOTED_OR_ESCAPED, ''))) {
    try {
      return parse(line, (name) => (isVariableName(name.replace(/:-.*/s, '')) ? reference(name) : `$${name}`));
    } catch {
      // An unclosed `${`, which gets the same advice as an unclosed quote.
    }
  }
  throw new PlugboardError('bad_request', messages.openQuote);
}

function assertShortEnough(line: string): void {
  if (line.length > LONGEST_LINE) throw new PlugboardError('too_large', messages.severalCommands);
}

/** Splits a command line as a shell would, running nothing. With `typedInShell`, `$NAME` becomes `${NAME}`. */
export function shellWords(line: string, { typedInShell = false } = {}): string[] {
  assertShortEnough(line);
  const typed = line.replace(QUOTED_OR_POWERSHELL_VARIABLE, (part) =>
    part.startsWith("'") ? part : part.replace(/\$env:(\w+)/gi, (_, name) => reference(name)),
  );
  if (typedInShell && (line.match(QUOTED_OR_ESCAPED) ?? []).some((part) => /^"(?:\\.|[^\\])*\$\(/s.test(part)))
    throw new PlugboardError('bad_request', messages.shellOperator('$(…)'));
  return parseLine(shieldLiterals(typedInShell ? typed : shield(line, /\$/g)))
    .flatMap((word) => {
      if (typeof word === 'string') return [word];
      if ('comment' in word) return [];
      if (word.op === 'glob') return [word.pattern];
      throw new PlugboardError('bad_request', messages.shellOperator(word.op));
    })
    .map((word) => word.replace(/[\uFDE0-\uFDE5]/g, (standIn) => ORIGINALS.get(standIn) ?? standIn));
}

export interface CommandServer {
  name?: string;
  raw: Json;
}

const ADD_LINE = /^(?:(?:[\w-]+ +|\/)mcp +add(?:-json)?|[\w-]+ +--add-mcp)(?:\s|$)/;
const INSTALL_LINK =
  /^(?:cursor:\/\/\S*|https:\/\/cursor\.com\/\S*install-mcp|vscode(?:-insiders)?:mcp\/install|https:\/\/(?:insiders\.)?vscode\.dev\/redirect\/mcp\/install)\?(\S+)$/;
/** A line, which goes on where a line break is inside quotes. */
const SHELL_LINE = /(?:\\.|"(?:\\[\s\S]|[^"\\])*"|'[^']*'|[^\n])+/g;
export const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const HEADER = /^([\w-]+)[:=](?!\/\/)\s*(.*)$/s;
/** A host with a port, or with the usual name or path of a server. No program is named like that. */
const WITHOUT_SCHEME =
  /^(?:[a-z\d][\w.-]*:\d{2,5}(?:[/?]|$)|mcp(?:\.[a-z\d-]+)+\.(?:com|org|net|io|ai|dev|app|cn)(?:\/|$)|(?:localhost|[a-z\d-]+(?:\.[a-z\d-]+)+)(?:\/[\w.-]+)*\/(?:mcp|sse)\/?(?:\?|$))/i;
const OPTIONS: Record<string, string> = {
  '-t': '--transport',
  '-s': '--scope',
  '-e': '--env',
  '-H': '--header',
  '--type': '--transport',
};
const TAKES_ONE_VALUE = [
  '--transport',
  '--scope',
  '--url',
  '--client-id',
  '--callback-port',
  '--bearer-token-env-var',
  '--auth',
  '--timeout',
  '--description',
  '--include-tools',
  '--exclude-tools',
];

export function isAddLine(line: string): boolean {
  return ADD_LINE.test(line);
}

function isUrl(word = ''): boolean {
  return /^(?:https?|wss?):\/\//i.test(word) || WITHOUT_SCHEME.test(word);
}

/** Takes the leading words that match, as names and values. */
function takePairs(words: string[], pattern: RegExp): [string, string][] {
  const count = words.findIndex((word) => !pattern.test(word));
  return words.splice(0, count === -1 ? words.length : count).map((word) => {
    const [, name = '', value = ''] = pattern.exec(word) ?? [];
    return [name, value];
  });
}

function pairsField(field: string, pairs: [string, string][]): JsonObject {
  return pairs.length > 0 ? { [field]: Object.fromEntries(pairs) } : {};
}

function target(words: string[]): JsonObject {
  const [first = ''] = words;
  if (isUrl(first)) return { url: withScheme(first) };
  const [command = '', ...args] = words.map((word) => word.replace(/^~(?=\/|$)/, () => reference('HOME')));
  return { command, args };
}

/** An entry in JSON, which may hold its own name. */
function jsonServer(json: string, given?: string): CommandServer {
  const root = parseJsonc(json);
  const raw = root ? jsonOf(root, json) : null;
  if (given !== undefined || !isJsonObject(raw)) return { name: given, raw };
  const { name, ...entry } = raw;
  return { name: typeof name === 'string' ? name : undefined, raw: entry };
}

/** The link behind a README's button for Cursor, which holds base64, or for VS Code. */
function readInstallLink(query: string): CommandServer {
  const parameters = new URLSearchParams(query.replaceAll('+', '%2B'));
  const config = parameters.get('config') ?? unescapeQuery(query);
  const json = config.startsWith('{') ? config : Buffer.from(config, 'base64').toString();
  return jsonServer(json, parameters.get('name') ?? undefined);
}

/** `claude mcp add [options] NAME [options] (URL | [--] COMMAND ARGS…)`, and other clients' like it, such as `/mcp add`. */
function readAddLine(line: string[]): CommandServer {
  const [subcommand, verb = '', ...words] = line[0] === '/mcp' ? line : line.slice(1);
  if (subcommand === '--add-mcp') return jsonServer(verb);
  const options = new Map<string, string>();
  const env: [string, string][] = [];
  const headers: [string, string][] = [];
  const operands: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, flag = '', attached] = /^(--?[\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    const option = OPTIONS[flag] ?? flag;
    const isOurs = option === '--env' || option === '--header' || TAKES_ONE_VALUE.includes(option);
    const inCommand = operands.length > 1 && !isUrl(operands[1]);
    if (word === '--') operands.push(...words.splice(0));
    else if (!option || (inCommand && !isOurs)) operands.push(word);
    else if (inCommand && operands.length > 2) operands.push(word);
    else if (isOurs) {
      if (attached !== undefined) words.unshift(attached);
      if (option === '--env') env.push(...takePairs(words, ASSIGNMENT));
      else if (option === '--header') headers.push(...takePairs(words, HEADER));
      else options.set(option, words.shift() ?? '');
    }
  }
  const [name, ...rest] = [...operands, ...(options.has('--url') ? [options.get('--url') ?? ''] : [])];
  if (rest.length === 0) throw new PlugboardError('bad_request', messages.incompleteAdd);
  if (verb === 'add-json') return jsonServer(rest[0] ?? '', name);
  const toolsIn = (option: string) => options.get(option)?.split(/\s*,\s*/) ?? null;
  const clientId = options.get('--client-id');
  return {
    name,
    raw: {
      type: options.get('--transport') ?? null,
      ...target(rest),
      ...pairsField('env', env),
      ...pairsField('headers', headers),
      bearer_token_env_var: options.get('--bearer-token-env-var') ?? null,
      oauth: clientId ? { clientId } : null,
      timeout: options.get('--timeout') ?? null,
      includeTools: toolsIn('--include-tools'),
      excludeTools: toolsIn('--exclude-tools'),
    },
  };
}

/** Reads a URL, a command line, or any number of `claude mcp add` lines. Nothing is run. */
export function readCommands(text: string): CommandServer[] {
  const curly = text.search(/(?<=^|[\s=])[“‘]/);
  if (curly !== -1)
    throw syntaxError(positionsIn(text)(curly), findLookalike(text.charAt(curly))?.cause ?? messages.openQuote);
  assertShortEnough(text);
  const joined = text
    .replace(/[\u00a0\u3000]/g, ' ')
    .replace(/ [\\^`][ \t]*\r?\n/g, ' ')
    .replace(/^[ \t]*(?:#.*|[$%>] )/gm, '')
    .trim();
  const split = (line: string) => shellWords(line, { typedInShell: true });
  // Around such lines, a README has others that set a variable or list the servers.
  const addLines = (joined.match(SHELL_LINE) ?? []).map((line) => line.trim()).filter(isAddLine);
  if (addLines.length > 0) return addLines.map((line) => readAddLine(split(line)));
  const link = INSTALL_LINK.exec(joined)?.[1];
  if (link) return [readInstallLink(link)];
  if (/^\S+$/.test(joined) && isUrl(joined)) return [{ raw: { url: withScheme(joined) } }];
  const words = split(joined);
  if (joined.includes('\n') && !words.some((word) => word.includes('\n')))
    throw new PlugboardError('bad_request', messages.severalCommands);
  if (words[0] === 'env') words.shift();
  const env = takePairs(words, ASSIGNMENT);
  return [{ raw: { ...target(words), ...pairsField('env', env) } }];
}
