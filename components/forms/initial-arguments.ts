/** The draft that a fresh form starts with, as JSON text. */
export function initialArguments(_schema: unknown): string {
  return '{}';
}
