import { asText, isJsonObject, type Json } from '../contract/values/json';
import { shorten } from '../contract/values/shorten';

/**
 * Tells an unhandled exception from a tool's own refusal. The SDKs turn both into the same error result and drop the
 * exception's class, and some log a stack for both. What is left to go by is who wrote the words: a language's
 * runtime has wordings that no author would choose.
 */

export interface CallEvidence {
  /** The text of the result, or the message of the JSON-RPC error. Absent if the server never answered. */
  reply?: string;
  /** Whether the reply was an error result or a JSON-RPC error. */
  isError: boolean;
  /** What the server wrote to stderr during the call. */
  stderr?: string[];
  /** What was sent. A tool that only repeats it has thrown nothing. */
  arguments?: unknown;
}

export interface UnhandledException {
  /** The line that names it. */
  line: string;
  /**
   * - `passed_on`: the error holds the runtime's own words.
   * - `withheld`: the error gives no reason, and the SDK's placeholder or stderr shows an exception behind it.
   * - `suspected`: there is a sign of one, but the tool may have meant it. This should fail nothing.
   */
  kind: 'passed_on' | 'withheld' | 'suspected';
  /** What failed on bad data. The words for that change with the data, while the fault is the same. */
  operation?: string;
}

const LINES_READ = 400;
const LONGEST_LINE = 1000;
const LONGEST_QUOTE = 300;

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

/** What a runtime says of a mistake in the program itself. No words around it make that a refusal. */
const PROGRAM_FAULT = anyOf(
  // JavaScript, in V8 and in Bun
  /Cannot (?:read|set) propert(?:y|ies) .*of (?:undefined|null)|Cannot destructure (?:property )?'/,
  /[\w$\])] is not (?:a function|iterable|a constructor)(?! [a-np-z])|(?:^|Error: )[a-z_$][\w$]* is not defined$/,
  /Cannot convert undefined or null to object|Cannot use 'in' operator|Cannot access '.+' before initialization/,
  /Maximum call stack size exceeded|Converting circular structure|Do not know how to serialize a BigInt/,
  /Assignment to constant variable|Cannot assign to read only property|Cannot create property '|Cannot mix BigInt/,
  /Reduce of empty array with no initial value|Invalid (?:typed )?array length|Invalid count value|Invalid string length/,
  /\w+\(\) (?:digits |radix )?argument must be between|is not an object \(evaluating '/,
  /The (?:"[^"]+"|first) argument must be (?:of type|an instance of|one of type)|The value of "\w+" is out of range/,
  // Python
  /'[\w.]+' object (?:has no attribute|is not (?:subscriptable|iterable|callable)|cannot be interpreted|does not support)/,
  /unsupported operand type\(s\)|not supported between instances of|can only concatenate \w+ \(not|can't multiply sequence/,
  /(?:list|tuple|string) (?:assignment )?index out of range|(?:list|tuple|string|slice) indices must be|pop from (?:an )?empty/,
  /object of type '\w+' has no len|argument of type '\w+' is not (?:a container or )?iterable|unhashable type: '/,
  /name '\w+' is not defined|(?:cannot access local variable|local variable) '\w+' (?:where|referenced)/,
  /\(\) (?:missing \d+ required|got an unexpected keyword|takes \d+ positional|argument must be a)/,
  /(?:not enough|too many) values to unpack|cannot unpack non-iterable|maximum recursion depth exceeded/,
  /Object of type \w+ is not JSON serializable|(?:min|max)\(\) (?:arg is an empty sequence|iterable argument is empty)/,
  /expected (?:str|string)\b.*, (?:not|got) '?NoneType|expected str instance, \w+ found|codec can't encode character/,
  // Go
  /runtime error: (?:invalid memory|index out|slice bounds|integer divide|makeslice|hash of)|panic recovered in /,
  /interface conversion: |assignment to entry in nil map|negative Repeat count/,
  // .NET
  /Object reference not set to an instance|Index was (?:outside the bounds|out of range\. Must)|Nullable object must have/,
  /Sequence contains (?:no|more than one) |was not present in the dictionary|Unable to cast object of type/,
  /Index and length must refer to a location|Attempted to divide by zero|Arithmetic operation resulted in an overflow/,
  /System\.(?:NullReference|IndexOutOfRange|InvalidCast|StackOverflow)Exception/,
  // Java
  /Cannot (?:invoke|read|load|assign) .+ because .+ is null|Index -?\d+ out of bounds for length|cannot be cast to class /,
  /Range \[-?\d+, -?\d+\) out of bounds|begin -?\d+, end -?\d+, length \d+|(?:^|: )\/ by zero/,
  /java\.lang\.(?:NullPointer|ClassCast|\w*IndexOutOfBounds)Exception|java\.lang\.StackOverflowError/,
  // Rust
  /\bpanicked (?:at|with)|task \d+ panicked|called `\w+::unwrap\(\)` on|index out of bounds: the len is/,
  /is not a char boundary|attempt to \w+ (?:with overflow|by zero)/,
);

/**
 * What a runtime says of bad data, by the operation that failed. A tool that adds words of its own has caught it, and
 * is refusing.
 */
const BAD_DATA = {
  time: /^(?:Invalid time value$|Invalid isoformat string|time data '.*' does not match|date value out of range$)/,
  locale: /^(?:Invalid time zone specified|Invalid currency code )/,
  pattern: /^Invalid regular expression: \//,
  url: /^(?:URI malformed$|Failed to parse URL from|Invalid URL '.*': No scheme supplied|Request URL is missing an 'http)/,
  json: /^(?:Unexpected end of JSON input|Unexpected token .* JSON|".*" is not valid JSON|.* JSON at position \d|Expecting value: line \d)/,
  encoding: /^(?:Invalid code point |Invalid character$|The string to be decoded is not correctly encoded)/,
  number: anyOf(
    /^(?:Cannot convert .* to a BigInt|The number .* cannot be converted to a BigInt|Python int too large)/,
    /^(?:invalid literal for int\(\)|could not convert string to float|strconv\.\w+: parsing |For input string: ")/,
    /^The input string '.*' was not in a correct format/,
  ),
  division: /^(?:float |integer )(?:division|modulo)(?: or modulo)? by zero$/,
  range: /^(?:math (?:domain|range) error$|range\(\) arg 3 must|empty separator$)/,
  search: /^(?:substring not found|(?:'.*'|-?\d+|None) is not in list|No value present)$/,
};

/** .NET's words for reading a value as the wrong type. They name no parameter, but do say what was expected. */
const WRONG_ELEMENT = /^The requested operation requires an element of type '\w+', but the target element has type /;

/** What an SDK puts before an exception's message, and then what a catch-all handler does. */
const SDK_OPENING =
  /^(?:MCP error -?\d+: )*(?:Error (?:executing|calling) tool \S+|An error occurred invoking '[^']*'|Error invoking method: \w+)(?:: ?|\.?$)/;
const CATCH_ALL_OPENING = /^(?:MCP error -?\d+: |(?:Unexpected |Internal )?[eE]rror: |[\w.]+(?:Error|Exception): )*/;
/** The Python and .NET SDKs say only this much when they keep an exception's message to themselves. */
const PLACEHOLDER = /^(?:Error (?:executing|calling) tool [^\s:]+:?|An error occurred(?: invoking '[^']*')?\.)$/;
const NO_REASON =
  /^(?:(?:an? )?(?:internal|unexpected|unknown)(?: server)? error(?: occurred)?|something went wrong|error|null|undefined)?\.?$/i;

const STACK_FRAME =
  /^\s+at .+(?::\d+:\d+\)?|\.(?:java|kt):\d+\)|:line \d+)$|^Traceback \(most recent call last\)|^goroutine \d+ \[/;
/** How a runtime announces that nothing caught it. */
const UNCAUGHT =
  /^panic: |^fatal error: |http: panic serving|\bpanicked at |^Unhandled exception\. |^Exception in thread |Task exception was never retrieved|UnhandledPromiseRejection/;
const NAMED_EXCEPTION = /^\s*(?:[\w.]*(?:Error|Exception))(?: \[\w+\]| \(\w+\))?(?::|$)/;
/** The SDKs' own classes, which wrap the exception that matters. */
const WRAPPER = /(?:ToolError|McpError|McpException)\b/;
/** How a tool that catches everything begins the text that it returns as a success. */
const REPORTED_AS_SUCCESS = /^\W{0,4}(?:"?error|exception|failed|an error|unexpected error|错误)/i;

function linesOf(text: string): string[] {
  return text.split(/\r?\n/, LINES_READ).map((line) => line.slice(0, LONGEST_LINE).trimEnd());
}

function textsIn(value: unknown): string[] {
  if (Array.isArray(value) || isJsonObject(value)) return Object.values(value).flatMap(textsIn);
  return value === undefined ? [] : [asText(value as Json)];
}

/** Python's message for a missing key is the key alone: `'status'`, or `7`. */
function isMissingKey(message: string, sent: string[]): boolean {
  const quoted = /^'(.*)'$/s.exec(message)?.[1];
  return quoted === undefined
    ? /^(?:-?\d+|None)$/.test(message) && ['0', 'None', ...sent].includes(message)
    : !/\s/.test(quoted) || sent.includes(quoted);
}

/** The exception behind a call, or nothing if the tool answered, or refused in its own words. */
export function unhandledException(call: CallEvidence): UnhandledException | undefined {
  const sent = textsIn(call.arguments);
  const saying = (pattern: RegExp) => (line: string) => {
    const words = pattern.exec(line)?.[0];
    // A calculator is right to say that a name in the caller's own formula is not defined.
    const echo = words && (/([\w$]+)'? is not defined/.exec(words)?.[1] ?? words);
    return echo !== undefined && !sent.some((text) => text.includes(echo));
  };
  const found = (kind: UnhandledException['kind'], line: string | undefined, operation?: string) =>
    line === undefined ? undefined : { kind, line: shorten(line.trim(), LONGEST_QUOTE), operation };

  const stderr = linesOf((call.stderr ?? []).slice(-LINES_READ).join('\n'));
  const uncaught = stderr.find(saying(UNCAUGHT));
  const named = stderr.findLast((line) => NAMED_EXCEPTION.test(line) && !WRAPPER.test(line));
  const fault = stderr.findLast(saying(PROGRAM_FAULT));
  if (call.reply === undefined) {
    return found('withheld', fault ?? uncaught ?? (stderr.some((line) => STACK_FRAME.test(line)) ? named : undefined));
  }

  const reply = call.reply.trim();
  const lines = linesOf(reply);
  const [first = ''] = lines;
  if (!call.isError) {
    // A result may well quote an exception, as a log or a search does.
    const isReported = REPORTED_AS_SUCCESS.test(reply) && lines.length <= 3 && lines.find(saying(PROGRAM_FAULT));
    return found('suspected', isReported || (uncaught && (fault ?? uncaught)));
  }

  const message = reply.replace(SDK_OPENING, '').trim().replace(CATCH_ALL_OPENING, '');
  const [opening = ''] = linesOf(message);
  const [operation] = Object.entries(BAD_DATA).find(([, words]) => saying(words)(opening)) ?? [];
  if (operation) return found('passed_on', first, operation);
  const passedOn = lines.find(saying(PROGRAM_FAULT)) ?? (isMissingKey(message, sent) ? first : undefined);
  if (passedOn !== undefined) return found('passed_on', passedOn);
  // These are Python's words, but also those of many a calculator in another language.
  if (message === 'division by zero') return found(SDK_OPENING.test(reply) ? 'passed_on' : 'suspected', first);
  if (WRONG_ELEMENT.test(message)) return found('suspected', first);
  if (PLACEHOLDER.test(reply)) return found('withheld', named ?? first);
  if (NO_REASON.test(message) && (fault ?? uncaught)) return found('withheld', fault ?? uncaught);
  if (lines.some(saying(STACK_FRAME))) return found('suspected', lines.findLast(saying(NAMED_EXCEPTION)) ?? first);
  return found('suspected', uncaught && (fault ?? uncaught));
}

/** The line of an exception that fails a test. A suspicion fails none. */
export function certainException(call: CallEvidence): string | undefined {
  const exception = unhandledException(call);
  return exception?.kind === 'suspected' ? undefined : exception?.line;
}
