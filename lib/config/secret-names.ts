const SECRET_ENDING =
  /(?:^|_)(?:(?:api|access|secret)?(?:key|token)|secret|password|passwd|passphrase|authorization|credentials?|cookie|pat|assertion|code_verifier)$/;
const HARMLESS_ENDING =
  /(?:^|_)(?:progress|page|next|continuation|sync|sort|public|primary|foreign|partition|cache|idempotency|project|issue)_(?:key|token)$/;
const QUICK_CHECK = /key|token|secret|pass|auth|credential|cookie|pat|assertion|verifier/i;

function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toLowerCase();
}

/** Whether a variable, header, flag or URL parameter of this name holds a secret. */
export function isSecretName(name: string): boolean {
  if (!QUICK_CHECK.test(name)) return false;
  const words = snakeCase(name);
  return SECRET_ENDING.test(words) && !HARMLESS_ENDING.test(words);
}

/** The same for a field of any JSON, where a plain `key` is as often a lookup key, such as `user:42` or `Enter`. */
export function looksLikeCredential(name: string, value: string): boolean {
  if (value === '' || !isSecretName(name)) return false;
  return name !== 'key' || /^[\w+=.-]{16,}$/.test(value);
}
