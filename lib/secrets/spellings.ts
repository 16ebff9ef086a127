import { unescape as unescapeUrl } from 'node:querystring';
import { tryParseJson } from '../contract/values/json';
import { AUTHORIZATION_SCHEME, BARE_PASSWORD, isOrdinary } from './names-and-shapes';
import { replaceSpans, type Span } from './scan';

const SHORTEST_PIECE = 8;
/** What Plugboard, Claude Code, Codex and Gemini CLI each replace with `_` in a tool's name. */
const NOT_IN_NAMES = [/[^A-Za-z\d-]+/g, /[^\w-]/g, /\W/gu, /[^\w.:-]/g];

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** The ways in which a secret is met in text: as it is, quoted in JSON once or twice, encoded for a URL, and made into a name. */
export function spellingsOf(secret: string): string[] {
  const inForm = new URLSearchParams({ v: secret }).toString().slice(2);
  const inPath = /\p{Surrogate}/u.test(secret) ? secret : encodeURIComponent(secret);
  const inNames = NOT_IN_NAMES.map((refused) => secret.replace(refused, '_').replace(/^_|_$/g, ''));
  return [
    ...new Set([
      secret,
      inJson(secret),
      inJson(inJson(secret)),
      inForm,
      inForm.replaceAll('+', '%20'),
      inPath,
      ...inNames.filter((name) => !isOrdinary(name)),
    ]),
  ];
}

/** What a server may repeat of a secret: each key of a list, the password of `user/password`, each line of a PEM key. */
export function piecesOf(secret: string): string[] {
  const bare = secret.replace(AUTHORIZATION_SCHEME, '');
  const pieces = bare
    .split(/[,;:\r\n]\s*|(?<=^[a-z]\w{0,20})\//)
    .map((piece) => piece.replace(/^[\w.-]+=(?=[^=])/, ''))
    // A server that hides the password in an address often stops at its "@".
    .concat(BARE_PASSWORD.exec(bare)?.[1] ?? [])
    .filter((piece) => piece.length >= SHORTEST_PIECE && !isOrdinary(piece) && !/^-----|^\/\//.test(piece));
  // A password in an address is written encoded, and used decoded.
  return [...new Set([bare, unescapeUrl(bare), ...unquoted(bare), ...pieces])];
}

/** A key inside a setting's JSON is written with escapes, at any depth, and used without them. */
function unquoted(text: string): string[] {
  const plain = text.includes('\\') ? tryParseJson(`"${text}"`) : undefined;
  return typeof plain === 'string' ? [plain, ...unquoted(plain)] : [];
}

const NEEDLESS_ESCAPE = /\\\\|\\\/|\\u(?!00[01]|0022|005c|d[89a-f])[\da-f]{4}/gi;

/** JSON text without the escapes that some encoders add, such as `\/` for `/` and `\u0026` for `&`. It means the same. */
export function withPlainEscapes(text: string): string {
  if (!text.includes('\\u') && !text.includes('\\/')) return text;
  return text.replace(NEEDLESS_ESCAPE, (escaped) => {
    if (escaped === '\\\\') return escaped;
    return escaped === '\\/' ? '/' : String.fromCharCode(Number.parseInt(escaped.slice(2), 16));
  });
}

/** Replaces what `find` gives, also where such escapes disguise it. */
export function replaceFound(text: string, find: (text: string) => Span[], replace: (span: Span) => string): string {
  const replaced = replaceSpans(text, find(text), replace);
  const plain = withPlainEscapes(replaced);
  const disguised = plain === replaced ? [] : find(plain);
  return disguised.length > 0 ? replaceSpans(plain, disguised, replace) : replaced;
}
