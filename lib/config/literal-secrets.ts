import { isPlaceholder } from './placeholders';
import { holdsNoSecret, isSecretName } from './secret-names';
import { indexOfReference } from './variables';

/** A secret that is written out, and the name that gave it away. */
export interface LiteralSecret {
  start: number;
  value: string;
  label: string;
}

const SCHEME = '(?:Bearer|Basic|Token) +';
const LEADING_SCHEME = new RegExp(`^${SCHEME}`, 'i');
const QUOTED = String.raw`["“”]((?:\\.|[^"“”\\\r\n]){0,8000})|['‘]([^'’\r\n]{0,8000})`;
/** A separator belongs to the value unless it ends a word, joins two commands or starts a pair or a variable. */
const SEPARATOR_INSIDE = String.raw`(?:[&,](?![\w.-]{1,40}[=:])|;(?![\w. -]{1,40}[=:]))(?!\$\{)(?=[^\s"'“”&,;}\\])`;
const BARE = String.raw`((?:${SCHEME})?(?:\$\{[^{}\s]{0,500}\}|[^\s"'“”&,;}\\]|(?<!&)${SEPARATOR_INSIDE}){1,8000})`;
const AFTER_COOKIE = /: ?([^\s"'\\][^"'\\\r\n]{0,8000})/dy;
const CLOSING_QUOTE = `["'“”’]`;
// Loose on purpose: the text may be JSON that does not parse, TOML, a URL or a command line.
const AFTER_NAME = new RegExp(
  String.raw`(?:${CLOSING_QUOTE}?\s{0,80}(?::-|[:=：])\s{0,80}|${CLOSING_QUOTE}[ \t]{0,80}(?=["“]))(?:${QUOTED}|${BARE})`,
  'dyi',
);
const AFTER_FLAG = new RegExp(
  String.raw`(?:${CLOSING_QUOTE}\s{0,80}[,，]?\s{0,200}(?=["'“‘])|[ \t]{1,80})(?:${QUOTED}|${BARE})`,
  'dyi',
);
/** People leave an @ in a password unescaped, and drivers then take the last one for the host's. */
export const URL_PASSWORD = /:\/\/[^\s/:@"]{0,200}:([^\s/@"]{1,500}(?:@[^\s/@"?,]{1,100}){0,4})(?=@)/dg;
const FALLBACK = /(?<=\w:-)[^${}]{1,500}(?=\})/g;
const WELL_KNOWN_KEY =
  /^(?:(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abp]-|ntn_|hf_|AIza)(?=.*\d)[\w-]{20,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,})$/;
/** Addresses that are their own key: webhooks, Sentry's DSN, Azure's signed ones, and the servers of Zapier. */
const KEY_IN_URL =
  /(?:\/\/hooks\.slack\.com\/services\/|\/api\/(?:webhooks|mcp\/s)\/)([\w/=-]{20,}?)(?=\/(?:mcp|sse)\b|[^\w/=-]|$)|:\/\/([\da-f]{32})@|[?&](?:code|sig)=([\w%=-]{32,})/dg;
const BEARER_TOKEN = /^(?:Bearer|Basic) +(?=\S*\d)[\w.~+/=-]{12,}$/;
const NO_VALUE = /^(?:Bearer|[{[]|--?[a-z][a-z-]*)$/i;

function literal(start: number, written: string, label: string): LiteralSecret[] {
  if (indexOfReference(written) !== -1) {
    return [...written.matchAll(FALLBACK)].flatMap((match) => literal(start + match.index, match[0], label));
  }
  const scheme = LEADING_SCHEME.exec(written)?.[0].length ?? 0;
  const value = written.slice(scheme).trimEnd();
  if (holdsNoSecret(value) || NO_VALUE.test(value) || isPlaceholder(value)) return [];
  return [{ start: start + scheme, value, label }];
}

function valueAt(text: string, offset: number, pattern: RegExp): { start: number; written: string } | undefined {
  pattern.lastIndex = offset;
  const range = pattern.exec(text)?.indices?.slice(1).find(Boolean);
  return range && { start: range[0], written: text.slice(...range) };
}

function namedSecrets(text: string): LiteralSecret[] {
  const found: LiteralSecret[] = [];
  const words = /[\w.-]+/g;
  for (let match = words.exec(text); match; match = words.exec(text)) {
    const [word] = match;
    if (WELL_KNOWN_KEY.test(word)) found.push({ start: match.index, value: word, label: 'key' });
    // After a slash it is part of a path or an image's name, as in `vendor/secret:latest`.
    else if (word.length <= 100 && text[match.index - 1] !== '/' && isSecretName(word)) {
      const end = words.lastIndex;
      const value =
        (/^cookie$/i.test(word) ? valueAt(text, end, AFTER_COOKIE) : undefined) ??
        valueAt(text, end, AFTER_NAME) ??
        (word.startsWith('-') ? valueAt(text, end, AFTER_FLAG) : undefined);
      if (!value || /^[{[]/.test(value.written)) continue;
      found.push(...literal(value.start, value.written, word));
      words.lastIndex = value.start + value.written.length;
    }
  }
  return found;
}

/** The secrets written out in any text, in order. `label` is the name that the whole text is the value of. */
export function literalSecrets(text: string, label?: string): LiteralSecret[] {
  if (label !== undefined && (isSecretName(label) || BEARER_TOKEN.test(text))) return literal(0, text, label);
  const inUrls = (pattern: RegExp, as: string) =>
    [...text.matchAll(pattern)].flatMap((match) => {
      const [start, end] = match.indices?.slice(1).find(Boolean) ?? [0, 0];
      return literal(start, text.slice(start, end), as);
    });
  let end = 0;
  return [...namedSecrets(text), ...inUrls(URL_PASSWORD, 'password'), ...inUrls(KEY_IN_URL, 'key')]
    .sort((a, b) => a.start - b.start)
    .filter(({ start, value }) => {
      if (start < end) return false;
      end = start + value.length;
      return true;
    });
}

export function replaceSecrets(
  text: string,
  label: string | undefined,
  replace: (secret: LiteralSecret) => string,
): string {
  let [replaced, copied] = ['', 0];
  for (const secret of literalSecrets(text, label)) {
    replaced += text.slice(copied, secret.start) + replace(secret);
    copied = secret.start + secret.value.length;
  }
  return replaced + text.slice(copied);
}
