import type { Masker } from '../../config/masker';
import { looksLikeCredential } from '../../config/secret-names';

/** The lookahead leaves the value to be read again, for `error: token=…`. */
const ASSIGNMENT = /(?<![\w.-])([\w.-]{1,60}) ?([=:]) ?(\\?["'])?(?=([^\s"'\\&,;<>]{1,8000}))/g;
const CREDENTIAL_AFTER_SCHEME = /\b((?:Bearer|Basic|DPoP) )([\w.~+/=-]{12,})/g;
const RANDOM_LOOKING = /^(?=.*\d|.*[a-z][A-Z].*[a-z][A-Z]).{8,}$/;

/** Masks what programs print and forms carry: `API_KEY=…`, `password: …`, `Authorization: Bearer …`. */
export function maskPrinted(masker: Masker, text: string): string {
  const plain = text.replace(CREDENTIAL_AFTER_SCHEME, (all, scheme, value) =>
    RANDOM_LOOKING.test(value) ? scheme + masker.maskFor(value) : all,
  );
  let masked = '';
  let copied = 0;
  for (const { 0: lead, 1: name = '', 2: sign, 3: quote, 4: value = '', index } of plain.matchAll(ASSIGNMENT)) {
    const start = index + lead.length;
    if (start < copied || value.includes('••••') || !looksLikeCredential(name, value)) continue;
    // After a colon there is as often an explanation, as in "invalid token: expired".
    if (sign === ':' && !quote && !/pass/i.test(name) && !RANDOM_LOOKING.test(value)) continue;
    if (/^(?:Bearer|Basic|DPoP)$/.test(value)) continue;
    const closing = quote ? plain.slice(start, start + 8000).indexOf(quote) : -1;
    const end = start + (closing > 0 ? closing : value.length);
    masked += plain.slice(copied, start) + masker.maskFor(plain.slice(start, end));
    copied = end;
  }
  return masked + plain.slice(copied);
}
