/**
 * Every name and shape by which a credential is recognised. There are two standards. In a setting (a config, a `.env`
 * or a stored variable) doubt counts as secret. In data (arguments, results and logs) only what can mean nothing else does.
 */

/** `X-Api-Key`, `apiKey` and `--api-key` all end in `api_key`. */
export function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z\d]+/g, '_')
    .replace(/^_|_$/g, '')
    .toLowerCase();
}

/** Every name below holds one of these, so that text without any is passed over quickly. */
export const NAME_HINT = /key|token|secret|pass|pwd|auth|credential|cookie|session|assertion|verifier/gi;
export const SETTING_NAME_HINT = new RegExp(`${NAME_HINT.source}|jwt|pat|sig|[as]k`, 'gi');

const CREDENTIAL_NAME =
  /(?:password|passwd|passphrase|api_?key|(?:^|_)(?:pwd|secret|authorization|cookie|mcp_session_id|code_verifier|client_assertion|(?:db|smtp|mail|admin|proxy)_pass|(?:secret|secret_access|private)_key|(?:access|refresh|id|auth|bearer|session|api|bot|private|security)_?token))(?:_\d{1,3})?$/;
/** A program that prints its environment shows these. In lower case they are as often a boarding pass or a page token. */
const CREDENTIAL_VARIABLE = /^[A-Z\d_]+_(?:PASS|(?<!(?:PAGE|NEXT|CONTINUATION|SYNC)_)TOKEN)$/;

const SECRET_WORD =
  /password|passwd|passphrase|(?:^|_)(?:(?:api|access|secret|app|auth)?(?:key|token|secret)s?|pass|pwd|auth|authorization|credentials?|cookies?|jwt|pat|sig|[as]k)(?:_|$)/;
const LOOKUP_KEY =
  /(?:^|_)(?:sort|public|foreign|partition|cache|idempotency|project|issue|space|object)_keys?(?:_|$)/g;
/** A name with such an ending says something about a secret or another thing, and holds none. */
const DESCRIBING =
  /(?:^|_)(?:ids?|arn|names?|user(?:name)?|email|files?|path|dir|sock|ur[li]|endpoint|host|port|domain|region|command|cmd|env|var|header|param|field|prefix|type|mode|method|format|alg\w*|scopes?|source|provider|backend|stor\w+|cache|location|version|issuer|audience|ttl|expir\w+|lifetime|timeout|length|size|count|limit|budget|enabled|required|model|sha|commit|ref|rev|fingerprint)$/;

export const isDescribingName = (name: string) => DESCRIBING.test(snakeCase(name));

/** In data: `password` or `access_token`, but not a bare `key`, `token` or `spaceKey`. */
export function isCredentialName(name: string): boolean {
  return name.search(NAME_HINT) !== -1 && (CREDENTIAL_NAME.test(snakeCase(name)) || CREDENTIAL_VARIABLE.test(name));
}

/** In a setting: the name of a variable, header, flag or URL parameter that may well hold a secret. */
export function isSecretName(name: string): boolean {
  if (isCredentialName(name)) return true;
  const words = snakeCase(name);
  return SECRET_WORD.test(words.replace(LOOKUP_KEY, '_')) && !DESCRIBING.test(words);
}

export const AUTHORIZATION_SCHEME = /^(?:Bearer|Basic|Token|DPoP) +/i;

/** Credentials by their shape alone. The first group that took part is the secret. */
export const SHAPES: [name: string, pattern: RegExp][] = [
  [
    'key',
    /(?<![\w-])((?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abp]-|ntn_|hf_|npm_|AIza)(?=[\w-]{0,60}?(?:\d|[a-z][A-Z]))[\w-]{20,500}|AKIA[A-Z\d]{16}\b)/dg,
  ],
  ['token', /(?<![\w-])(eyJ[\w-]{8,2000}\.eyJ[\w-]{8,16000}\.[\w-]{16,2000})/dg],
  [
    'token',
    /\b(?:Bearer|Basic|DPoP) +((?=[\w.~+/=-]{0,60}?(?:\d|[a-z][A-Z].{0,9}[a-z][A-Z]))[\w.~+/=-]{11,16000}[\w=])/dg,
  ],
  ['private_key', /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\]{20,16000}(?:-----END [A-Z ]{0,31}-----)?)/dg],
  // People leave an @ in a password unescaped, and drivers then take the last one for the host's.
  ['password', /:\/\/[^\s/:@"]{0,200}:([^\s/@"]{1,500}(?:@[^\s/@"?,]{1,100}){0,4})(?=@)/dg],
  // The form that Go's MySQL driver reads: root:PASSWORD@tcp(host)/database.
  ['password', /(?<=\w):(?!\/\/)([^\s:"']{1,200})(?=@(?:tcp|unix)\()/dg],
  // A login on a command line: curl -u ada:PASSWORD, and mysql -pPASSWORD.
  [
    'password',
    /\b(?:curl [^\n]{0,500}?(?:-u|--user) ["']?[^\s:]{1,200}:|mysql\w{0,5} [^\n]{0,500}?(?<= )-p)([^\s"'\\]{1,200})/dg,
  ],
  // Addresses that are their own key: webhooks, Zapier's servers and Sentry's DSN.
  [
    'key',
    /(?:\/\/hooks\.slack\.com\/services\/|\/api\/(?:webhooks|mcp\/s)\/)([\w/=-]{20,500}?)(?=\/(?:mcp|sse)\b|[^\w/=-]|$)|:\/\/([\da-f]{32})@/dg,
  ],
];

/** In a setting, a lone word before the host of a web address is a token. */
export const SETTING_SHAPES: typeof SHAPES = [...SHAPES, ['token', /\bhttps?:\/\/([^\s/:@"]{8,500})@/dg]];

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
/** What a person might write in a name: a word that can be said, or a number at its end. */
const WORD = /[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])|\d+$/g;
const isSayable = (word: string) =>
  /^\d+$/.test(word) || (/[aeiouy]/i.test(word) && !/[^aeiouy]{5}|[jqxz].*[jqxz]/i.test(word));

/** Whether a machine made this word up: much of it is neither words nor numbers. */
export function looksRandom(word: string): boolean {
  if (word.length < 16) return false;
  const runs = word.split(/[^A-Za-z\d]+/).filter((run) => run.length > 4);
  const noise = runs.map((run) => run.replace(WORD, (part) => (isSayable(part) ? '' : part))).join('');
  return UUID.test(word) || runs.some((run) => run.length >= 28) || noise.length >= 6;
}

export const ORDINARY =
  /^(?:.{0,5}|[A-Z]?[a-z]{1,12}|[A-Z]{1,12}|\d{1,8}|(?:localhost|[\d.]{7,15}|\[?::1\]?)(?::\d+)?)$/s;

/** A short value, a word, a number or an address, which would garble other text if it were hidden there too. */
export const isOrdinary = (value: string) => ORDINARY.test(value);

/** A value whose "@" follows no login and leads to no domain. What comes after it is more of the secret, not a host. */
export const BARE_PASSWORD = /^[^:]*@(?![\w.-]+\.[a-z]{2,}(?:\/|$))([^:@]*)$/i;

const SWITCH_OR_TYPE = /^(?:true|false|null|none|undefined|str|string|Bearer|Basic|DPoP|[*•.…]+|--?[a-z][a-z-]*)$/i;
const FILE_PATH = /^(?:[~.]{0,2}\/|[A-Z]:\\)(?:.*\.(?:[a-z]{2,5}|p\d\d?)|[A-Z]?[a-z_.-]+(?:[\\/][\w .-]+)*)$/;
/** A mask, `<secret>`, or a variable in any client's spelling. */
const STAND_IN = /••••|^<[\w -]+>$|^\[masked\]$|\$\{|\{env:|^\$[A-Z]+(?:_[A-Z\d]+)+$/;

/** Whatever its name, this value gives nothing away. */
export function holdsNoSecret(value: string): boolean {
  return value === '' || SWITCH_OR_TYPE.test(value) || FILE_PATH.test(value) || STAND_IN.test(value);
}
