import type { Shape, ShapeOf } from './shape';

const LONG_TEXT = /(?:content|body|text|code|script|sql|markdown|html|prompt|thought|diff|patch)s?$/;
const SHORT_CODE = /(?:zip|post|postal|country|status|language|currency|city|area)code$/;

/** The same for `user_id`, `userId` and `User Id`. */
const letters = (words: string) => words.toLowerCase().replace(/[\s_-]/g, '');

export function nameMatches(name: string, sought: string): boolean {
  return letters(name).includes(letters(sought));
}

/** Schemas seldom say that text has several lines, so the name decides. It changes only the size and the Enter key. */
export function expectsLongText(name: string, { long, format }: ShapeOf<'text'>): boolean {
  return long || (!format && LONG_TEXT.test(letters(name)) && !SHORT_CODE.test(letters(name)));
}

/** What is said about a field and its chosen variant. Pydantic's titles only repeat the name, and are left out. */
export function descriptionOf(label: string, declared: Shape, variant: Shape): string {
  const title = letters(declared.title ?? '') === letters(label) ? undefined : declared.title;
  return [...new Set([title, declared.description, variant.description])].filter(Boolean).join(' · ');
}
