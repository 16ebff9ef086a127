import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Node } from 'jsonc-parser';
import { errorInfo, isPlugboardError, PlugboardError } from '../../contract/errors';
import type { ConfigProblem, ServerEntry } from '../../contract/servers/config';
import type { Text } from '../../contract/text';
import { isJsonObject, type Json, objectOr } from '../../contract/values/json';
import { mapStrings } from '../../secrets/scan';
import { fileMessages as messages } from '../messages';
import { freeName, isRunner, suggestName } from '../transfer/server-names';
import { withBracedVariables } from '../variables/references';
import { findServers } from './find-servers';
import { jsonOf, opening, type Position, parseJsonc, positionsIn, withPlainSpaces } from './jsonc';
import { codeAsJson, tomlTables, yamlTree } from './other-syntaxes';
import { publishedServers } from './published-servers';
import { isAddLine, readCommands } from './read-command';
import { readEntry } from './read-entry';
import { assertWithinLimit } from './text-file';
import { withFileExclusions } from './tool-filters';

/** A server as a config gives it: with an `entry`, or with the `problem` that keeps it from having one. */
export type ReadServer = {
  name: string;
  /** False if the name is only a suggestion. */
  named: boolean;
  line: number;
  raw: Json;
} & ({ entry: ServerEntry; problem?: undefined } | { entry?: undefined; problem: Text });

export interface ConfigDocument {
  servers: ReadServer[];
  problems: ConfigProblem[];
  ownDialect: boolean;
}

interface RawDocument extends Omit<ConfigDocument, 'servers'> {
  servers: { name?: string; line: number; raw: Json }[];
}

interface ReadOptions {
  /** The file that the text is in. */
  file?: string;
  /** The person typed or pasted it, so it may be a command or a piece of code. */
  pasted?: boolean;
  /** It comes from some other client or a README, and is to be copied into the project. */
  imported?: boolean;
}

const MOST_SERVERS = 1000;
const TOML_SERVERS = /^[ \t]*(?:\[[ \t]*mcp_servers[ \t]*[.\]]|mcp_servers[ \t]*[.=])/m;
const TOML_START = /^(?:\[[\w.-]+\][ \t]*(?:$|[\r\n#])|[\w.-]+ = )/;
const TOML_NAME = /^[ \t]*\[?[ \t]*mcp_servers\.(?:"([^"\n]*)"|'([^'\n]*)'|([\w-]+))/gm;
const YAML_START = /^(?:---|(?:- +)?[\w.$-]+:(?:\s|$))/;
const FRAGMENT = /^["“][^"”\n]*["”]\s*[:：]/;
const CODE_SERVERS = /(?<!["\w])mcp_?servers'?\s*[:=]\s*\{(?=(?:\s|\/\/.*\n|#.*\n)*["']?[^\s"':={}]+["']?\s*:)/i;
const CODE_FENCE = /^[ \t\uFEFF]*```.*$/gm;

/** The servers in a tree of JSON or YAML. */
function readTree(root: Node, text: string, positionOf: (offset: number) => Position, projectDir: string): RawDocument {
  const file = jsonOf(root, text);
  const published = publishedServers(file);
  if (published) {
    return {
      servers: published.flatMap((server) => ('raw' in server ? { ...server, line: 1 } : [])),
      problems: published.flatMap((server) =>
        'problem' in server ? { server: server.name, text: server.problem } : [],
      ),
      ownDialect: false,
    };
  }
  const { entries, problems, ownDialect } = findServers(root, projectDir);
  const servers = entries.map(({ name, offset, value }) => {
    const written = jsonOf(value, text);
    const raw = name === undefined ? written : withFileExclusions(written, name, file, projectDir);
    return { name, line: positionOf(offset).line, raw, isAsWritten: raw === written };
  });
  return {
    servers,
    problems: problems.map(({ offset, text }) => ({ line: positionOf(offset).line, text })),
    // An edit to one entry could not undo what the file says about it elsewhere.
    ownDialect: ownDialect && servers.every(({ isAsWritten }) => isAsWritten),
  };
}

const foreign = (document: RawDocument) => ({ ...document, ownDialect: false });

function readJson(source: string, projectDir: string): RawDocument {
  const isFragment = FRAGMENT.test(opening(source));
  const text = isFragment ? `{${withPlainSpaces(source)}\n}` : source;
  const positions = positionsIn(source);
  const positionOf = (offset: number) =>
    positions(isFragment ? Math.min(Math.max(offset - 1, 0), source.length) : offset);
  const root = parseJsonc(text, positionOf);
  if (!root) return { servers: [], problems: [], ownDialect: true };
  const document = readTree(root, text, positionOf, projectDir);
  return isFragment ? foreign(document) : document;
}

function readToml(text: string): RawDocument {
  const tables = tomlTables(text);
  if (!isJsonObject(tables))
    return { servers: [], problems: [{ text: messages.notAMap('mcp_servers') }], ownDialect: false };
  const positionOf = positionsIn(text);
  const headers = [...withPlainSpaces(text).matchAll(TOML_NAME)].reverse();
  const lines = new Map(headers.map((match) => [match[1] ?? match[2] ?? match[3], positionOf(match.index).line]));
  const servers = Object.entries(tables).map(([name, raw]) => ({ name, raw, line: lines.get(name) ?? 1 }));
  return { servers: servers.sort((a, b) => a.line - b.line), problems: [], ownDialect: false };
}

/** Where the object with the servers starts in JavaScript or Python, if the text is such code. */
function startInCode(text: string, start: string, pasted: boolean): number | undefined {
  if (!start.startsWith('{')) {
    const match = FRAGMENT.test(start) || isAddLine(start) ? null : CODE_SERVERS.exec(text);
    return match ? match.index + match[0].length - 1 : undefined;
  }
  // In a file, a name without its quotes is a mistake that other clients would refuse.
  return pasted && /^['\w]/.test(opening(start.slice(1))) ? text.indexOf('{') : undefined;
}

function readRaw(text: string, projectDir: string, pasted: boolean): RawDocument {
  const start = opening(text.replace(/^[ \t\uFEFF]*#.*/gm, ''));
  const inCode = startInCode(text, start, pasted);
  if (inCode !== undefined) return foreign(readJson(codeAsJson(text, inCode), projectDir));
  if (!start.startsWith('{') && (TOML_START.test(start) || TOML_SERVERS.test(text))) return readToml(text);
  if (YAML_START.test(start)) return foreign(readTree(yamlTree(text), text, positionsIn(text), projectDir));
  // In a file, words that merely could be a command are far more likely to be a mistake.
  const isCommand = pasted
    ? /^(?![{[｛]|["“'][^"”'\n]*["”']\s*[:：]|$)/.test(start)
    : isAddLine(start) || /^https?:\/\//.test(start) || isRunner(/^[\w.]*/.exec(start)?.[0] ?? '');
  if (!isCommand) return readJson(text, projectDir);
  return { servers: readCommands(text).map((server) => ({ ...server, line: 1 })), problems: [], ownDialect: false };
}

/** Gemini CLI fills in a bare `$NAME`, which is plain text to Claude Code and so in `.mcp.json`. */
function hasBareVariables(raw: Json, { file = '', imported }: ReadOptions): boolean {
  if (basename(file) === '.mcp.json') return false;
  const isGemini = /gemini[^\\/]*(?:[\\/]settings\.json)?$/i.test(file);
  return imported || isGemini || (file !== '' && ['httpUrl', 'trust'].some((key) => key in objectOr(raw)));
}

function readServer(
  { name, line, raw }: RawDocument['servers'][number],
  projectDir: string,
  taken: Set<string | undefined>,
  { pasted }: ReadOptions,
): ReadServer {
  const located = (entry: ServerEntry) => {
    const folder = pasted ? basename(projectDir) : undefined;
    const chosen = name ?? freeName(suggestName(entry, folder), (candidate) => taken.has(candidate));
    taken.add(chosen);
    return { name: chosen, named: name !== undefined, line, raw };
  };
  try {
    const entry = readEntry(raw, projectDir);
    return { ...located(entry), entry };
  } catch (error) {
    if (!isPlugboardError(error)) throw error;
    return { ...located({}), problem: error.text };
  }
}

/**
 * Reads servers from JSON with comments, a fragment of it, YAML, TOML, a tutorial's code, a URL or a command line, in
 * any client's dialect.
 * Throws if the text as a whole cannot be read. One bad entry is a problem, and leaves the others alone.
 */
export function readConfig(text: string, projectDir: string, options: ReadOptions = {}): ConfigDocument {
  assertWithinLimit(Buffer.byteLength(text));
  const unfenced = (options.pasted ? stripVTControlCharacters(text) : text).replace(CODE_FENCE, '');
  const plain = unfenced.replace(/\r\n?/g, '\n');
  const { servers: written, problems, ownDialect } = readRaw(plain, projectDir, options.pasted ?? false);
  if (written.length > MOST_SERVERS) throw new PlugboardError('too_large', messages.tooManyServers(MOST_SERVERS));
  const found = written.map((server) =>
    hasBareVariables(server.raw, options) ? { ...server, raw: mapStrings(server.raw, withBracedVariables) } : server,
  );
  const taken = new Set(found.map(({ name }) => name));
  const byName = new Map<string, ReadServer>();
  for (const server of found.map((raw) => readServer(raw, projectDir, taken, options))) {
    const earlier = byName.get(server.name);
    if (earlier) problems.push({ server: server.name, line: earlier.line, text: messages.duplicate(server.line) });
    byName.set(server.name, server);
  }
  const servers = [...byName.values()];
  for (const { name, line, problem } of servers) if (problem) problems.push({ server: name, line, text: problem });
  return { servers, problems, ownDialect: ownDialect && unfenced === text };
}

/** What `readConfig` or reading its file threw, as a problem. */
export function asProblem(error: unknown): ConfigProblem {
  const { text, details } = errorInfo(error);
  return { ...(details as Position | undefined), text };
}
