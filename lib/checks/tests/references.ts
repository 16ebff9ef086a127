import { asPathStart } from '../../config/variables/references';
import { onFirstUse } from '../../contract/on-first-use';
import { asText, type Json } from '../../contract/values/json';
import { mapStrings } from '../../secrets/scan';
import { vagueTimesIn } from './clock';
import { mapLeaves } from './observed';

/** `${name}` is a value that a step saved, `${env:NAME}` a variable, and `$${` the two characters themselves. */
const REFERENCE = /\$\$\{|\$\{((?:env:)?\w+)\}/g;
const WHOLE_REFERENCE = /^\$\{((?:env:)?\w+)\}$/;
const SHORTEST_IN_TEXT = 6;
const PREFIXED = String.raw`[A-Z]+[-_][A-Z\d]+|[A-Za-z]+[-_]\d+`;
const PREFIXED_ID = new RegExp(`^(?:${PREFIXED})$`);
const PREFIXED_IDS = new RegExp(String.raw`(?<![\w-])(?:${PREFIXED})(?![\w-])`, 'g');
const ID_FIELD = /(?:^|[_-])(?:id|uuid|guid|handle|cursor)$|[a-z](?:Id|ID|Uuid|Handle|Cursor)$|^ID$/;

export const savedReference = (name: string) => `\${${name}}`;
export const variableReference = (name: string) => `\${env:${name}}`;
export const PROJECT_FOLDER = variableReference('workspaceFolder');

/** A test is committed, so it must also pass where the project has another path. */
export function withProjectFolder<Value extends Json>(template: Value, projectDir: string): Value {
  const folder = asPathStart(projectDir);
  return mapStrings(template, (text) => text.replace(folder, () => PROJECT_FOLDER));
}

/** An id such as `L-1` or `P-X7KQ`. */
export const isPrefixedId = (text: string) => PREFIXED_ID.test(text);

/** Whether a text means the same wherever it stands. Any other, such as the id 1, does so only in a field for ids. */
export const isDistinctive = (text: string) => text.length >= SHORTEST_IN_TEXT || isPrefixedId(text);

/** Fills in references. One that is a whole string keeps its value's type. */
export function fillIn(template: Json, lookUp: (name: string) => Json): Json {
  return mapLeaves(template, (leaf) => {
    if (typeof leaf !== 'string') return leaf;
    const whole = WHOLE_REFERENCE.exec(leaf)?.[1];
    if (whole) return lookUp(whole);
    return leaf.replace(REFERENCE, (_, name?: string) => (name ? asText(lookUp(name)) : '${'));
  });
}

/** The same for a test: `${env:NAME}` comes from `variable`, and any other from `saved`. */
export function referenceFiller(variable: (name: string) => string, saved: (name: string) => Json) {
  return (template: Json) =>
    fillIn(template, (name) => (name.startsWith('env:') ? variable(name.slice(4)) : saved(name)));
}

/** What each reference in a text names, such as `todo` or `env:KEY`. */
export function referencesIn(text: string): string[] {
  return [...text.matchAll(REFERENCE)].flatMap(([, name]) => name ?? []);
}

/** The names in each `${env:NAME}` of a text. */
export function variablesIn(text: string): string[] {
  return referencesIn(text).flatMap((name) => (name.startsWith('env:') ? name.slice(4) : []));
}

/** Finds any of many texts in another, in time that does not grow with their number. */
export class TextFinder {
  readonly #texts = new Set<string>();
  /** The lengths of the texts, longest first, by their first characters. */
  readonly #lengths = new Map<string, number[]>();

  add(text: string): void {
    if (!isDistinctive(text)) return;
    this.#texts.add(text);
    if (text.length < SHORTEST_IN_TEXT) return;
    const head = text.slice(0, SHORTEST_IN_TEXT);
    const lengths = new Set(this.#lengths.get(head)).add(text.length);
    this.#lengths.set(
      head,
      [...lengths].sort((a, b) => b - a),
    );
  }

  /** From left to right, and at one place the longest first. They may overlap. A short one must be a whole word. */
  *findIn(text: string): Generator<{ start: number; found: string }> {
    if (this.#texts.size === 0) return;
    const words = new Map(Array.from(text.matchAll(PREFIXED_IDS), ({ index, 0: word }) => [index, word]));
    for (let start = 0; start < text.length; start++) {
      for (const length of this.#lengths.get(text.slice(start, start + SHORTEST_IN_TEXT)) ?? []) {
        const found = text.slice(start, start + length);
        if (this.#texts.has(found)) yield { start, found };
      }
      const word = words.get(start);
      if (word && word.length < SHORTEST_IN_TEXT && this.#texts.has(word)) yield { start, found: word };
    }
  }
}

/** The values that a test has names for so far. */
export class KnownValues {
  readonly #names = new Map<Json, string>();
  readonly #namesOfTexts = new Map<string, string>();
  readonly #values = new Map<string, Json>();
  readonly #finder = new TextFinder();

  set(name: string, value: Json): void {
    this.#values.set(name, value);
    this.#names.set(value, name);
    this.#namesOfTexts.set(asText(value), name);
    this.#finder.add(asText(value));
  }

  /** The reverse of filling in: writes references where these values stand. */
  toTemplate(value: Json): Json {
    return this.#withReferences(value, () => () => false);
  }

  /** The same for a result. Its days and times stay written out, since only then can a replay hold them to the clock. */
  toExpected(value: Json): Json {
    return this.#withReferences(value, vagueTimesIn);
  }

  #withReferences(value: Json, keptIn: typeof vagueTimesIn): Json {
    return mapLeaves(value, (leaf, path) => {
      const text = asText(leaf);
      const kept = onFirstUse(() => keptIn(text));
      const stays = (name: string, start: number, length: number) => !name.startsWith('env:') && kept()(start, length);
      const name = this.#names.get(leaf);
      const isWhole = name !== undefined && this.#values.get(name) === leaf;
      if (isWhole && (isIdField(path) || (isDistinctive(text) && !stays(name, 0, text.length)))) return `\${${name}}`;
      return text === leaf ? this.#inText(text, stays) : leaf;
    });
  }

  #inText(text: string, stays: (name: string, start: number, length: number) => boolean): string {
    const escaped = (part: string) => part.replaceAll('${', () => '$${');
    let [written, at] = ['', 0];
    for (const { start, found } of this.#finder.findIn(text)) {
      const name = this.#namesOfTexts.get(found) ?? '';
      // Alone, a reference to a number would turn this text into a number. After `$`, it would read as an escape.
      const wouldMisread = found === text || text[start - 1] === '$';
      if (start < at || wouldMisread || asText(this.#values.get(name) ?? null) !== found) continue;
      if (stays(name, start, found.length)) continue;
      written += `${escaped(text.slice(at, start))}\${${name}}`;
      at = start + found.length;
    }
    return written + escaped(text.slice(at));
  }
}

/** A value as a test must write it to get it back, with references to any that are known. */
export function toTemplate(value: Json, known: Iterable<[string, Json]> = []): Json {
  const values = new KnownValues();
  for (const [name, each] of known) values.set(name, each);
  return values.toTemplate(value);
}

export function isIdField(path: string[]): boolean {
  return ID_FIELD.test(path.at(-1) ?? '');
}
