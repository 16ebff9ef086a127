import { readShape } from './read-shape';
import { blankValue } from './starting-values';
import { toJsonText } from './values';

/** The draft that a fresh form starts with, as JSON text. `withDefaults` also fills in optional fields. */
export function initialArguments(schema: unknown, options?: { withDefaults: boolean }): string {
  return toJsonText(blankValue(readShape(schema), options));
}
