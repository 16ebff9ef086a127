/** How clients check a result against its output schema. They use Ajv, whose verdicts differ from Plugboard's own. */

import type { Tool } from '@modelcontextprotocol/client';
import type { Ajv } from 'ajv';
import { errorInfo } from '../../contract/errors';
import { isJsonObject, type Json, type JsonObject, withPlainNumbers } from '../../contract/values/json';
import { cutOffAfter } from '../../mcp/cut-off';

/** A server's pattern may backtrack for ever. */
const CHECK_TIME_MS = 1000;

interface Compiled {
  /** Why the schema cannot be compiled. */
  unreadable?: string;
  /** Why the data does not fit. */
  faultIn(data: Json): string | undefined;
}

function compile(schema: JsonObject, Engine: typeof Ajv): Compiled {
  try {
    // Ajv keeps all that it compiles, so each schema gets its own, which goes when the schema does.
    const ajv = new Engine({ strict: false, validateSchema: false, logger: false });
    require('ajv-formats')(ajv);
    // With `$async`, a misfit would be a rejected promise that nobody awaits.
    const fits = ajv.compile({ ...withPlainNumbers(schema), $async: false });
    return { faultIn: (data) => (fits(data) ? undefined : ajv.errorsText(fits.errors)) };
  } catch (error) {
    return { unreadable: errorInfo(error).message, faultIn: () => undefined };
  }
}

function faultOf({ structuredContent, isError }: JsonObject, { faultIn }: Compiled): string | undefined {
  // A failure needs no structured content, but any that it has must fit.
  if (structuredContent === undefined) return isError === true ? undefined : 'no structuredContent';
  const data = withPlainNumbers(structuredContent);
  try {
    return cutOffAfter(CHECK_TIME_MS, () => faultIn(data));
  } catch (error) {
    return errorInfo(error).message;
  }
}

/** A client uses one draft, whichever the schema declares. */
function checker(engine: () => typeof Ajv) {
  const known = new WeakMap<object, Compiled>();
  return ({ outputSchema }: Tool, result: JsonObject): { unreadable?: string; fault?: string } => {
    if (!isJsonObject(outputSchema)) return {};
    const compiled = known.get(outputSchema) ?? compile(outputSchema, engine());
    known.set(outputSchema, compiled);
    return { unreadable: compiled.unreadable, fault: faultOf(result, compiled) };
  };
}

// Ajv is slow to load, only a result with a schema needs it, and a profile cannot wait for an import.
export const checkAs2020 = checker(() => require('ajv/dist/2020'));
export const checkAsDraft7 = checker(() => require('ajv'));
