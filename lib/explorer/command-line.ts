import { PlugboardError } from '../contract/errors';
import { unicodeEscape } from '../contract/values/escape';
import { stringifyJson } from '../contract/values/json';
import type { Redaction } from '../secrets/redaction';
import { mapStrings } from '../secrets/scan';
import { messages } from './messages';
import { type Request, uriOf } from './request';

export type Shell = 'posix' | 'powershell';

const quoters: Record<Shell, (word: string) => string> = {
  // fish also reads \\ and \' inside single quotes, so such a backslash goes outside them.
  posix: (word) => `'${word.replace(/'|\\(?=['\\]|$)/g, "'\\$&'")}'`,
  // PowerShell takes curly single quotes for straight ones.
  powershell: (word) => `'${word.replace(/['\u2018-\u201B]/g, '$&$&')}'`,
};

const PLAIN: Record<Shell, RegExp> = { posix: /^[\w/.:-]+$/, powershell: /^(?:--)?[A-Za-z][\w-]*$/ };
const CONTROL = /\p{Cc}/gu;

export interface Invocation {
  command: string;
  operands: string[];
  /** JSON text for `--args`. */
  args?: string;
  /** The arguments or the address hold variables. */
  expand?: boolean;
  /** `true` is an option that takes no value. */
  options: Record<string, string | true | undefined>;
}

/** A request as a command. Where it holds secrets, the command has variables that `--expand` fills in. */
export function invocationOf(request: Request, redaction: Redaction): Omit<Invocation, 'options'> {
  const { kind, server, name } = request.item;
  const uri = uriOf(request);
  const real = uri ?? request.arguments;
  const escaped = mapStrings(real, (text) => text.replaceAll('${', () => '$${'));
  const redacted = redaction.noteSent(request.arguments).apply(escaped);
  const expand = redaction.takenOut.length > 0;
  const sent = expand ? redacted : real;
  if (uri !== undefined) return { command: 'read', operands: [server, String(sent)], expand };
  const args = stringifyJson(sent);
  return {
    command: kind === 'tool' ? 'call' : 'prompt',
    operands: [server, name],
    args: args === '{}' ? undefined : args,
    expand,
  };
}

/** A `plugboard` command on one line, in which every name and value stays one word. */
export function plugboardCommand({ command, operands, args, expand, options }: Invocation, shell: Shell): string {
  const json = args?.replace(CONTROL, unicodeEscape);
  const flags = Object.entries<string | true | undefined>({ args: json, ...options }).flatMap(([name, value]) =>
    value === undefined ? [] : value === true ? [`--${name}`] : [`--${name}`, value],
  );
  if (expand) flags.push('--expand');
  const looksLikeFlag = operands.some((operand) => operand.startsWith('-'));
  const words = looksLikeFlag ? [...flags, '--', ...operands] : [...operands, ...flags];
  return shellLine(['plugboard', command, ...words], shell);
}

/** A program and its arguments on one line, each of them one word. */
export function shellLine(words: string[], shell: Shell): string {
  // A terminal acts on a pasted control character before the shell sees any quotes.
  if (words.some((word) => word.search(CONTROL) !== -1)) throw new PlugboardError('bad_request', messages.unquotable);
  const line = words.map((word) => (PLAIN[shell].test(word) ? word : quoters[shell](word))).join(' ');
  // PowerShell would take a quoted program for a string.
  return shell === 'powershell' && line.startsWith("'") ? `& ${line}` : line;
}
