const SECRET_ENDING =
  /(?:(?:^|_)(?:(?:access|secret)?(?:key|token)|secret|passphrase|authorization|basic_auth|credentials?|cookie|pat|assertion|code_verifier)|api(?:key|token)|password|passwd|_pwd)(?:_\d{1,3})?$/;
const HARMLESS_ENDING =
  /(?:^|_)(?:progress|page|next|continuation|sync|sort|public|primary|foreign|partition|cache|idempotency|project|issue)_(?:key|token)(?:_\d+)?$/;
/** In other fields a pass is as often a boarding pass or a round of work. */
const PASS = /^(?:[A-Z\d_]+_PASS|(?:db|smtp|mail|user|admin|auth|proxy)[_-]?[pP]ass)$/;
/** A variable may say which of several it is, as `API_KEY_PROD` does. */
const QUALIFIED = /^([A-Z\d_]+_(?:KEY|TOKEN|PAT)|[A-Z\d_]*(?:SECRET|PASSWORD))_([A-Z\d]+)$/;
/** These say something about a secret, and do not hold it. */
const ABOUT_A_SECRET =
  /^(?:IDS?|ARN|NAME|FILE|PATH|DIR|UR[LI]|ENDPOINT|HOST|COMMAND|CMD|ENV|VAR|HEADER|PARAM|FIELD|PREFIX|TYPE|MODE|METHOD|FORMAT|ALG\w*|SCOPES?|SOURCE|PROVIDER|BACKEND|STOR\w+|CACHE|LOCATION|VERSION|ISSUER|AUDIENCE|TTL|EXPIR\w+|LIFETIME|TIMEOUT|LENGTH|SIZE|COUNT|LIMIT|BUDGET|ENABLED|REQUIRED)$/;
/** A switch, the path of a file of keys, or a shell's variable, which other clients expand. */
const NO_SECRET = /^(?:true|false|null|none|(?:[~.]{0,2}\/|[A-Z]:\\).*\.(?:[a-z]{2,5}|p\d\d?))$/i;
const SHELL_VARIABLE = /^\$[A-Z]+(?:_[A-Z\d]+)+$/;
const TICKER = /^[A-Z]{2,5}$/;
const QUICK_CHECK = /key|token|secret|pass|pwd|auth|credential|cookie|pat|assertion|verifier/i;

function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toLowerCase();
}

function endsLikeSecret(name: string): boolean {
  const words = snakeCase(name);
  return SECRET_ENDING.test(words) && !HARMLESS_ENDING.test(words);
}

/** Whether a variable, header, flag or URL parameter of this name holds a secret. */
export function isSecretName(name: string): boolean {
  if (!QUICK_CHECK.test(name)) return false;
  if (endsLikeSecret(name) || PASS.test(name.replace(/^-+/, ''))) return true;
  const [, stem, qualifier = ''] = QUALIFIED.exec(name) ?? [];
  return stem !== undefined && endsLikeSecret(stem) && !ABOUT_A_SECRET.test(qualifier);
}

export const holdsNoSecret = (value: string) => value === '' || NO_SECRET.test(value) || SHELL_VARIABLE.test(value);

/** The same for a field of any JSON, where a plain `key` is as often a lookup key, such as `user:42`, and a `token` a coin. */
export function looksLikeCredential(name: string, value: string): boolean {
  if (!isSecretName(name) || holdsNoSecret(value) || (name === 'token' && TICKER.test(value))) return false;
  return !isPlainKey(name) || /^[\w+=.-]{16,}$/.test(value);
}

export const isPlainKey = (name: string) => /^key(?:_\d+)?$/.test(name);
