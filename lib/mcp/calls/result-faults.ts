import type { Finding } from '../../contract/servers/servers';
import { isJsonObject, type Json, type JsonObject, listOr, objectOr, parseJson } from '../../contract/values/json';
import { excerpt } from '../../contract/values/shorten';
import { findings } from '../findings';
import { isTextBeyondData } from './text-and-data';

const RESULT_FIELDS = new Set(['content', 'structuredContent', 'isError', 'resultType', '_meta']);
const MOST_NAMED = 5;
const LONGEST_DUMP = 100_000;
const LONGEST_QUOTE = 400;
/** How the TypeScript, Python and Go SDKs say that a result misses its outputSchema. */
const OUTPUT_REFUSED =
  /^(?:MCP error -?\d+: |Error executing tool \S+: )*((?:Output validation error|validating tool output|\d+ validation errors? for \w+Output\n).*)/s;
/** A call without even an empty `arguments` is refused for that, whatever the schema. */
const INPUT_REFUSED = /^(?:MCP error -?\d+: )*Input validation error(?!.{0,300}expected object, received undefined$)/;

/** A handler that returns its own object, which an SDK passes on with no content. */
export function emptyResult(tool: string, result: JsonObject): Finding | undefined {
  const hasContent = Array.isArray(result.content) ? result.content.length > 0 : result.content !== undefined;
  if (hasContent || result.structuredContent !== undefined) return undefined;
  const strays = Object.keys(result).filter((field) => !RESULT_FIELDS.has(field));
  return strays.length > 0 ? findings.emptyResult(tool, strays.slice(0, MOST_NAMED).join(', ')) : undefined;
}

export const isInputRefused = (said: string) => INPUT_REFUSED.test(said);

/** The TypeScript SDK lists no parameters for a schema that is not a plain object, but still checks calls against it. */
export function unlistedParameters({ name, inputSchema }: JsonObject): Finding | undefined {
  const { type, $schema, properties, ...constraints } = objectOr(inputSchema);
  const listsNothing = Object.keys({ ...objectOr(properties), ...constraints }).length === 0;
  return listsNothing ? findings.unlistedParameters(String(name)) : undefined;
}

/** The finding quotes none of the words: out of their place, the pieces of a secret could not be recognised and hidden. */
export function textBeyondData(tool: string, result: JsonObject): Finding | undefined {
  const saysMore = result.structuredContent !== undefined && isTextBeyondData(result);
  return saysMore ? findings.textBeyondData(tool) : undefined;
}

/** Of a union, only the branch that came nearest to fitting. */
function faultsIn(issues: Json | undefined, above: Json[]): string[] {
  if (!Array.isArray(issues)) return [];
  return issues.filter(isJsonObject).flatMap(({ path, errors, message }) => {
    const place = [...above, ...listOr(path)];
    const branches = listOr(errors).map((branch) => faultsIn(branch, place));
    return branches.sort((a, b) => a.length - b.length)[0] ?? `${place.join('.')}: ${message}`;
  });
}

/** An SDK turns a result that it will not send into an error, which would pass for the tool's own refusal. */
export function refusedResult(tool: string, said: string): Finding | undefined {
  const mismatch = OUTPUT_REFUSED.exec(said.slice(0, LONGEST_DUMP))?.[1];
  if (mismatch) return findings.outputRefused(tool, excerpt(mismatch, LONGEST_QUOTE));
  // The TypeScript SDK describes a malformed result with a dump of zod's issues, often hundreds of lines.
  const dump = /Invalid tools\/call result: (\[.*\])/s.exec(said.slice(0, LONGEST_DUMP))?.[1];
  if (!dump) return undefined;
  try {
    const faults = faultsIn(parseJson(dump), []);
    return faults.length > 0 ? findings.refusedResult(tool, faults.slice(0, MOST_NAMED).join('; ')) : undefined;
  } catch {
    return undefined;
  }
}
