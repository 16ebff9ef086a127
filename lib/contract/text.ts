/** Words for a person, in every language that the page speaks. Commands and the public API show `en`. */
export interface Text {
  en: string;
  zh: string;
}

export type Locale = keyof Text;

/** The shape of every `messages.ts`. A missing translation fails the type check. */
export type Messages = Record<string, Text | ((...values: never[]) => Text)>;

/** Somebody else's words, such as a server's error, which are shown untranslated. */
export function verbatim(words: string): Text {
  return { en: words, zh: words };
}

/** Sentences one after another. Chinese puts no space between them. */
export function sentences(texts: Text[]): Text {
  return { en: texts.map(({ en }) => en).join(' '), zh: texts.map(({ zh }) => zh).join('') };
}

export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : many}`;
}

/** Names a character that cannot be seen, as in U+00A0. */
export function codePointOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}

/** The first of these, and an ellipsis if there are more. */
export function firstFew(items: string[], most: number): string[] {
  return items.length > most ? [...items.slice(0, most), '…'] : items;
}
