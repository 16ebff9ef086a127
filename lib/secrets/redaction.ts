import { isOrdinary, snakeCase } from './names-and-shapes';
import { eachString, findCredentials, inOrder, mapStrings, replaceSpans, type Span } from './scan';
import { MASK, type Secrets } from './secrets';
import { replaceFound, spellingsOf, withPlainEscapes } from './spellings';

const SHORTEST_FOLLOWED = 6;
const HEADS = 2 ** 14;
/** A password may be a word such as `message`, which must not be taken out of the fields that give a file its form. */
const FORM_FIELDS = new Set(['', 'type', 'kind', 'outcome', 'status', 'role', 'level', 'method', 'server', 'tool']);

interface RedactionOptions {
  /** The variable that already holds this value, or that is to hold it. `wanted` is free in this document. */
  variableFor?(value: string, wanted: string): string;
  /** What is written in a secret's place. */
  standIn?(variable: string): string;
}

/**
 * Takes the known secrets and the possible credentials out of one document that leaves Plugboard, and puts variables
 * in their place. A credential that has its name in one place is also taken out wherever else it stands, so `note`
 * must see the whole document before `apply` is given any part.
 */
export class Redaction {
  readonly #secrets: Secrets;
  readonly #options: RedactionOptions;
  /** The credentials that have been noted, by each of their spellings. */
  readonly #noted = new Map<string, Span>();
  /** The lengths of those spellings, by `headAt`. */
  readonly #lengths = new Array<Set<number> | undefined>(HEADS);
  readonly #variables = new Map<string, string>();
  readonly #taken = new Set<string>();
  readonly #nextNumber = new Map<string, number>();

  constructor(secrets: Secrets, options: RedactionOptions = {}) {
    this.#secrets = secrets;
    this.#options = options;
  }

  /** The variables that stand for what was taken out so far. */
  get takenOut(): string[] {
    return [...this.#taken];
  }

  /** Notes the credentials in something that a server said. A plain word there, as in `password: "required"`, is not followed. */
  note(value: unknown): this {
    return this.#note(value, (found) => !isOrdinary(found));
  }

  /** Notes those in arguments or answers, where a plain word is somebody's password. */
  noteSent(value: unknown): this {
    return this.#note(value, (found) => !/^(?:password|secret)$/i.test(found));
  }

  /** Every secret in a text. `name` is that of its field. */
  find = (text: string, name?: string): Span[] =>
    inOrder([
      ...this.#secrets.find(text),
      ...findCredentials(text, name),
      ...this.#findNoted(text, name),
      ...this.#findMasks(text),
    ]);

  #findMasks(text: string): Span[] {
    const masks = text.includes('••••') ? [...text.matchAll(MASK)] : [];
    return masks.map(({ 0: value, index: start }) => ({ start, value, name: this.#secrets.nameOf(value) ?? 'secret' }));
  }

  /** The text with a variable in place of each known secret and each mask. Possible credentials stay. */
  applyToKnown(text: string): string {
    const masked = this.#secrets.mask(text);
    return replaceSpans(masked, this.#findMasks(masked), (span) => `\${${this.variableFor(span)}}`);
  }

  /** The value with a variable in place of each secret. */
  apply<Value>(value: Value): Value {
    const { standIn = (variable) => `\${${variable}}` } = this.#options;
    return this.#replace(value, (span) => standIn(this.variableFor(span)));
  }

  /** The value with the same words in place of every secret, for where none has to be put back. */
  conceal<Value>(value: Value, words: string): Value {
    return this.#replace(value, () => {
      this.#taken.add(words);
      return words;
    });
  }

  #replace<Value>(value: Value, replace: (span: Span) => string): Value {
    const redact = (text: string, name: string) => replaceFound(text, (part) => this.find(part, name), replace);
    return mapStrings(value, (text, name) => (name === 'blob' ? inBase64(text, redact) : redact(text, name)));
  }

  #note(value: unknown, isFollowed: (found: string) => boolean): this {
    eachString(value, (text, name) => {
      for (const span of findCredentials(withPlainEscapes(text), name)) {
        if (span.value.length < SHORTEST_FOLLOWED || !isFollowed(span.value)) continue;
        for (const spelling of new Set([span.value, unquoted(span.value)].flatMap(spellingsOf))) {
          if (!this.#noted.has(spelling)) this.#noted.set(spelling, span);
          const head = headAt(spelling, 0);
          this.#lengths[head] = (this.#lengths[head] ?? new Set<number>()).add(spelling.length);
        }
      }
    });
    return this;
  }

  #findNoted(text: string, field = 'text'): Span[] {
    if (this.#noted.size === 0) return [];
    const spans: Span[] = [];
    for (let start = 0; start + SHORTEST_FOLLOWED <= text.length; start++) {
      const lengths = this.#lengths[headAt(text, start)];
      if (!lengths) continue;
      for (const length of lengths) {
        const value = text.slice(start, start + length);
        const name = this.#noted.get(value)?.name;
        if (name === undefined) continue;
        const isInWord = /[A-Za-z\d]/.test(text.charAt(start - 1) + text.charAt(start + length));
        const isForm = value === text && FORM_FIELDS.has(field);
        if (!(isOrdinary(value) && (isInWord || isForm))) spans.push({ start, value, name });
      }
    }
    return spans;
  }

  /** The variable that takes this secret's place. A known secret and its mask get the same one. */
  variableFor({ value: spelling, name }: Span): string {
    // A secret's own name would tell the reader that the variable's value stood here.
    const isEncoded = !this.#options.variableFor && this.#secrets.isEncoded(spelling);
    const value = isEncoded ? spelling : (this.#noted.get(spelling)?.value ?? spelling);
    // A variable that has to hold its value cannot be shared with a mask, which has none.
    const isShared = !this.#options.variableFor && this.#secrets.find(value)[0]?.value === value;
    const identity = isShared ? this.#secrets.maskOf(value) : value;
    let variable = this.#variables.get(identity);
    if (variable === undefined) {
      const wanted = this.#freeName(
        snakeCase(isEncoded ? `${name}_encoded` : name)
          .replace(/^x_/, '')
          .replace(/^(?=\d|$)/, 'secret')
          .toUpperCase(),
      );
      variable = this.#options.variableFor?.(value, wanted) ?? wanted;
      this.#variables.set(identity, variable);
      this.#taken.add(variable);
    }
    return variable;
  }

  #freeName(stem: string): string {
    let [name, number] = [stem, this.#nextNumber.get(stem) ?? 2];
    while (this.#taken.has(name)) name = `${stem}_${number++}`;
    this.#nextNumber.set(stem, number);
    return name;
  }
}

/** A small number for the characters at a place, so that thousands of credentials cost a search no more than one. */
function headAt(text: string, at: number): number {
  return ((text.charCodeAt(at) * 31 + text.charCodeAt(at + 2)) * 131 + text.charCodeAt(at + 5)) % HEADS;
}

/** A value that was found inside JSON text, as it is outside it. */
function unquoted(value: string): string {
  return value.replace(/\\(["\\])/g, '$1');
}

/** A resource's bytes may be text, such as a `.env` file. Latin-1 leaves any other bytes as they are. */
function inBase64(base64: string, redact: (text: string, name: string) => string): string {
  const bytes = Buffer.from(base64, 'base64').toString('latin1');
  const redacted = redact(bytes, 'text');
  return redacted === bytes ? redact(base64, 'blob') : Buffer.from(redacted, 'latin1').toString('base64');
}
