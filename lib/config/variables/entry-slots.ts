import type { ServerEntry } from '../../contract/servers/config';
import { mapValues } from '../../contract/values/json';
import { scopedName } from './references';

/** One piece of text in an entry that may hold variables and secrets. */
export interface Slot {
  field: 'command' | 'args' | 'env' | 'envFile' | 'cwd' | 'url' | 'headers' | 'caFile' | 'oauth' | 'roots';
  /** The variable, header or setting that it is the value of, or the flag that it follows. */
  label?: string;
}

export function flagBefore(args: unknown[], index: number): string | undefined {
  const before = String(args[index - 1]);
  return /^--?[\w.-]+$/.test(before) && !String(args[index]).startsWith('-') ? before : undefined;
}

/** A copy of the entry with every slot changed. */
export function mapSlots(entry: ServerEntry, change: (text: string, slot: Slot) => string): ServerEntry {
  const copy = { ...entry };
  for (const field of ['command', 'url', 'cwd', 'envFile', 'caFile'] as const) {
    if (entry[field] !== undefined) copy[field] = change(entry[field], { field });
  }
  if (entry.args)
    copy.args = entry.args.map((text, index, args) => change(text, { field: 'args', label: flagBefore(args, index) }));
  if (entry.roots) copy.roots = entry.roots.map((text) => change(text, { field: 'roots' }));
  for (const field of ['env', 'headers'] as const) {
    if (entry[field]) copy[field] = mapValues(entry[field], (text, label) => change(text, { field, label }));
  }
  if (entry.oauth)
    copy.oauth = mapValues(entry.oauth, (value, label) =>
      typeof value === 'string' ? change(value, { field: 'oauth', label }) : value,
    );
  return copy;
}

export function slotsOf(entry: ServerEntry): (Slot & { text: string })[] {
  const slots: (Slot & { text: string })[] = [];
  mapSlots(entry, (text, slot) => {
    slots.push({ ...slot, text });
    return text;
  });
  return slots;
}

/** Where a README's path begins: `/path/to/`, `C:\path\to\`, `/ABSOLUTE/PATH/TO/`. */
const PATH_TO = String.raw`(?:(?:[a-z]:|~|\.)?[\\/]|[a-z]:\\\\)?(?:(?:absolute|full|your)[\\/]+)?path[\\/]+to[\\/]`;
/** It ends where a list or a mount goes on, and may hold spaces only if it opens the text. */
const SAMPLE_PATH = String.raw`^${PATH_TO}[^,;:"'$]*|(?<=[\s=,;:"']|://(?=/))${PATH_TO}[^\s,;:"'$]*`;
const WHOLE_SAMPLE_PATH = new RegExp(`^(?:${SAMPLE_PATH})$`, 'i');
const WORD =
  /<[\w -]{1,60}>|(?<![${])\{\{?[\w -]{1,60}\}\}?|\[[\w -]{1,60}\]|[\w-]*(?:\.{3}|…|\*{3,})$|[\w-]*(?:你的|您的)[\p{L}\w -]{0,30}|[\w-]+/u;
const CANDIDATE = new RegExp(`${SAMPLE_PATH}|${WORD.source}`, 'giu');
const PLACEHOLDER = [
  /^<(?:.*[-_ ])?(?:your|(?:api)?key|token|secret|password)(?:[-_ ].*)?>$/i,
  /(?:^|[-_])your[-_](?:.*[-_])?(?:(?:api)?key|token|secret|password|pat|id|url|here)$/i,
  /(?:key|token|secret|password)[-_](?:goes[-_])?here$/i,
  /^replace[-_]?me$/i,
  WHOLE_SAMPLE_PATH,
  /[你您]的.*(?:key|token|密钥|令牌|密码)$/i,
];
/** A key whose characters were left out: `sk-...`, `ghp_xxxx`, `***`. */
const ELIDED = /^(?:[\w-]{0,20}(?:\.{3}|…|\*{3,})|(?:[a-z\d]+[-_]){0,3}x{3,}(?:[-_]x+)*)$/i;
/** `{key}` in lower case is a template's own field, which the server fills in. */
const BRACKETED = /^(?:\{\{?|\[) *([A-Z\d_ -]+?|[\w -]*[Yy]our[\w -]+?) *(?:\}\}?|\])$/;
/** Longer text is a script or a document, in which such words may be meant. */
const LONGEST_SEARCHED = 300;

/** Whether this is what a README writes where a real value belongs, such as `YOUR_KEY_HERE` or `/path/to/db`. */
export function isPlaceholder(text: string): boolean {
  if (text.length > LONGEST_SEARCHED) return false;
  const angled = text.replace(BRACKETED, '<$1>');
  return ELIDED.test(text) || PLACEHOLDER.some((pattern) => pattern.test(angled));
}

/** Cuts a slot into plain text and placeholders. `variable` is the name under which the real value is kept. */
export function splitAtPlaceholders(server: string, text: string, slot: Slot): { text: string; variable?: string }[] {
  if (text.length > LONGEST_SEARCHED || text.includes('</')) return [{ text }];
  const parts = [];
  let copied = 0;
  for (const { 0: word, index } of text.matchAll(CANDIDATE)) {
    const before = text.slice(0, index);
    const isName = /\$\{[^}]*$/.test(before) || text[index + word.length] === '=';
    const isValue =
      index + word.length === text.length && (before === '' ? slot.label : /(?:=|Bearer )$/i.test(before));
    if (isName || !isPlaceholder(word) || (ELIDED.test(word) && !isValue)) continue;
    const own = ELIDED.test(word) ? 'token' : word.replace(/your|(?:goes.)?here|[你您]的/gi, '');
    // One flag may come with several paths, which must not share a value.
    const isOneOfMany = WHOLE_SAMPLE_PATH.test(word) && !(slot.field === 'env' && word === text);
    const given = /([\w.-]+)=$/.exec(before)?.[1] ?? (word === text ? slot.label : undefined);
    const label = isOneOfMany ? word : (given ?? own);
    parts.push({ text: text.slice(copied, index) }, { text: word, variable: scopedName(server, label) });
    copied = index + word.length;
  }
  return [...parts, { text: text.slice(copied) }];
}
