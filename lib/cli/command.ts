import type { OtherClient } from '../contract/clients';
import type { Finding } from '../contract/servers/servers';
import { isJsonObject } from '../contract/values/json';
import type { Workspace } from '../workspace/workspace';
import type { InlineServerOptions } from './inline-server';
import { plainText } from './terminal';

export interface CommonOptions extends InlineServerOptions {
  project: string;
  config?: string;
  dataDir?: string;
  json?: boolean;
  expand?: boolean;
  /** What to call the server that is in no file. */
  name?: string;
  verbose?: boolean;
  trace?: string;
  as?: OtherClient;
  widenRoots?: boolean;
}

export interface CommandContext<Options = unknown> {
  workspace: Workspace;
  /** The positional arguments. A server that is in no file has its name here, as any other would. */
  operands: string[];
  options: CommonOptions & Options;
  /** Aborts on Ctrl-C. */
  signal: AbortSignal;
}

export interface Outcome {
  /** What `--json` prints, exactly as it is. Undefined if the command has printed that itself. */
  json: unknown;
  /** What a person gets instead. It is masked, and stripped of terminal escapes. */
  text: () => string;
  failed?: boolean;
}

/** Wrong usage, which exits with 2. */
export class UsageError extends Error {}

/** Tells the person something on stderr, masked and stripped of terminal escapes. */
export function note({ workspace }: CommandContext, text: string): void {
  process.stderr.write(`${plainText(workspace.secrets.maskForTerminal(text))}\n`);
}

/** A copy for `--json`, with each message as its English string. */
export function inEnglish(value: unknown): unknown {
  const isText = (part: unknown) => isJsonObject(part) && Object.keys(part).join() === 'en,zh';
  return JSON.parse(JSON.stringify(value, (_, part) => (isText(part) ? part.en : part)));
}

export function findingInEnglish<Found extends Finding>({ summary, fix, ...finding }: Found) {
  return { ...finding, message: summary.en, fix: fix?.en };
}
