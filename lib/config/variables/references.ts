import { literalPattern } from '../../contract/values/escape';
import { digest } from '../launch/digest';

const NAME = String.raw`[A-Za-z_]\w*`;
const REFERENCE = new RegExp(String.raw`\$\{(${NAME})(?::-([^{}]*(?:\{[^{}]*\}[^{}]*){0,20}))?\}`, 'g');
const FOREIGN_REFERENCE = new RegExp(
  String.raw`\$?\{env:(${NAME}(?::-[^{}]*)?)\}|\$\{input:([^{}]+)\}|\$\{/\}|\$\{\{ *(?:secrets|inputs|env)\.(${NAME}) *\}\}`,
  'g',
);

export function isVariableName(name: string): boolean {
  return new RegExp(`^${NAME}$`).test(name);
}

export function reference(name: string): string {
  return `\${${name}}`;
}

/** Any words as a variable's name. Words with no Latin letter still get a name of their own. */
export function variableName(words: string): string {
  const name = words
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .split(/[^A-Za-z\d]+/)
    .filter(Boolean)
    .join('_')
    .toUpperCase();
  if (/[^ -~]/.test(words) || name === '') {
    return `${name.replace(/^(?![A-Z])/, 'MCP')}_${digest(words, 4).toUpperCase()}`;
  }
  return /^\d/.test(name) ? `MCP_${name}` : name;
}

/** A name that says whose value it is, so that two servers' `API_KEY` stay apart. */
export function scopedName(server: string, words: string): string {
  const [scope, name] = [variableName(server), variableName(words)];
  return `_${name}_`.includes(`_${scope}_`) ? name : `${scope}_${name}`;
}

/** Respells other clients' references. An input gets a prefix, or one called `path` would become `${PATH}`. */
export function withOwnReferences(text: string): string {
  return text.replace(FOREIGN_REFERENCE, (_, name?: string, input?: string, secret?: string) =>
    reference(name ?? secret ?? (input === undefined ? 'pathSeparator' : `INPUT_${variableName(input)}`)),
  );
}

/** Respells `$NAME`. A script for a shell keeps its own variables, and a password may have a `$` inside it. */
export function withBracedVariables(text: string): string {
  if (/\s/.test(text.replace(/^(?:[\w-]+: *)?(?:(?:Bearer|Basic|Token) +)?/i, ''))) return text;
  return text.replace(/(?<![\w$])\$([A-Z_][A-Z\d_]+)\b/g, (_, name) => reference(name));
}

/** Replaces each `${NAME}` and `${NAME:-fallback}`. What is put in is not searched again, and `$NAME` is plain text. */
export function replaceReferences(
  text: string,
  replace: (name: string, fallback: string | undefined, written: string) => string,
): string {
  return text.replace(REFERENCE, (written, name, fallback) => replace(name, fallback, written));
}

/** The names that a text refers to, in any client's spelling. */
export function referencesIn(text: string): string[] {
  return [...withOwnReferences(text).matchAll(REFERENCE)].flatMap(([, name]) => name ?? []);
}

/** Where the first reference starts, in any client's spelling, or -1. */
export function indexOfReference(text: string): number {
  return text.search(/\$\{|\{env:/);
}

const NOT_IN_PATH = String.raw`(?<![\w.~}$]|[^:]-|:/)`;

/** Matches a folder where it is the start of a path, and not a piece of another path or of a web address. */
export function asPathStart(folder: string, before = NOT_IN_PATH): RegExp {
  return new RegExp(`${before}${literalPattern(folder)}(?=$|[\\\\/,;:"'}\\n])`, 'g');
}

/** The same in a sentence, where a space or a full stop ends a path too. */
export const asPathInProse = (folder: string) =>
  new RegExp(String.raw`${NOT_IN_PATH}${literalPattern(folder)}(?!\.?[\w~-])`, 'g');
