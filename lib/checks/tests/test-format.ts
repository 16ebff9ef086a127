import {
  Composer,
  type CST,
  Document,
  isMap,
  isNode,
  isPair,
  isSeq,
  Lexer,
  LineCounter,
  type Pair,
  Parser,
  type Scalar,
  type ScalarTag,
  type ToStringOptions,
  visit,
  visitAsync,
  YAMLParseError,
} from 'yaml';
import * as z from 'zod';
import { syntaxMessages } from '../../config/messages';
import { ASKED_CAPABILITIES } from '../../contract/clients';
import { errorInfo, PlugboardError } from '../../contract/errors';
import type { PlannedStep } from '../../contract/saved-tests';
import { codePointOf, type Text, verbatim } from '../../contract/text';
import {
  fromText,
  isJsonObject,
  type Json,
  type JsonObject,
  objectOr,
  parseJson,
  stringifyJson,
} from '../../contract/values/json';
import { mapInSlices, pace } from '../../mcp/waiting';
import { issueText } from '../schema-issues';
import { messages } from './messages';

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

// The parser needs some hundred bytes for each token, and reads the whole document again for each alias.
const MOST_TOKENS = 600_000;
const MOST_ALIASES = 100;
const TOKENS_AT_ONCE = 500;
const ITEMS_AT_ONCE = 10;
export const MOST_STEPS = 10_000;
/** The fields that hold text, whatever it looks like: `contains: 1.10` does not mean 1.1. */
const TEXT_FIELD =
  /^(?:name|prompt|steps\.(?:server|tool|prompt|expect\.(?:contains|matches|ignore|made))|live\.(?:ignore|answer\.(?:contains|matches)))$/;

/** In the indentation or after a key, as typed with a Chinese input method or copied from a web page. */
const LOOKALIKE = /^[ -]*(?:\w+:?)?([：\u00a0\u3000])/;

const object = z.custom<JsonObject>(isJsonObject, 'expected names and values');
// Unquoted, YAML reads a name such as 2048 as a number.
const words = z.union([z.string(), z.number().transform(String)]);
const oneOrMore = z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(words));
const mayBeBlank = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => value ?? undefined, schema.optional());
const pattern = z.string().superRefine((source, context) => {
  try {
    new RegExp(source);
  } catch (error) {
    context.addIssue(errorInfo(error).message);
  }
});

const expectation = z
  .strictObject({
    /** `allowed` takes an answer or a refusal. A crash, a hang or an unhandled exception is neither. */
    error: z.literal([true, false, 'allowed']).optional(),
    equals: z.custom<Json>().optional(),
    /** In place of `equals`: the name of a large value in the file of results beside the test. */
    equalsStored: words.optional(),
    /** The text beside structured content, parsed if it is JSON. */
    text: z.custom<Json>().optional(),
    textStored: words.optional(),
    textRepeatsValue: z.boolean().optional(),
    /** The ids that this step made when it was saved. A replay may make others in their place. */
    made: oneOrMore.optional(),
    /** When the call was made, and for how many seconds its server had run. Times may move on from there. */
    savedAt: z.iso.datetime({ offset: true }).optional(),
    uptime: z.number().nonnegative().optional(),
    ignore: oneOrMore.optional(),
    contains: oneOrMore.optional(),
    matches: pattern.optional(),
    schema: object.optional(),
    maxTokens: z.int().positive().optional(),
  })
  .refine(({ equals, equalsStored }) => equals === undefined || equalsStored === undefined, {
    error: 'a step takes either equals or equalsStored',
  });

/** The fields whose value may be in the file of results, each with the field that then names it. */
export const STORED_AS = { equals: 'equalsStored', text: 'textStored' } as const;

const answer = z.strictObject({
  action: z.enum(['accept', 'decline', 'cancel']),
  content: object.optional(),
  defaults: z.boolean().optional(),
});

const step = z
  .strictObject({
    server: words,
    tool: words.optional(),
    resource: z.string().optional(),
    prompt: words.optional(),
    arguments: object.nullish(),
    answers: z.array(answer).optional(),
    /** Declines whatever the server asks beyond `answers`, and does not mind if it asks nothing. */
    declineQuestions: z.boolean().optional(),
    /** How long the server may stay silent, if that is shorter than its own limit. */
    timeoutMs: z.number().int().positive().optional(),
    save: z.record(z.string().regex(/^\w+$/), z.union([words, z.strictObject({ pattern })])).optional(),
    expect: expectation.nullish(),
  })
  .refine(({ tool, resource, prompt }) => [tool, resource, prompt].filter((name) => name !== undefined).length === 1, {
    error: 'a step needs exactly one of tool, resource and prompt',
  });

const live = z.strictObject({
  /** Rules for the tools that may also run, as in a chat's `allowedTools`. */
  allow: mayBeBlank(oneOrMore),
  /** Paths of the arguments that may differ. */
  ignore: mayBeBlank(oneOrMore),
  answer: mayBeBlank(z.strictObject({ contains: oneOrMore.optional(), matches: pattern.optional() })),
  pass: mayBeBlank(
    z.custom<number>(
      (share) => typeof share === 'number' && share > 0 && share <= 1,
      'expected a share above 0 and up to 1, such as 0.8',
    ),
  ),
});

const savedTest = z.strictObject({
  name: mayBeBlank(words),
  prompt: mayBeBlank(oneOrMore),
  systemPrompt: mayBeBlank(z.string()),
  /** The capabilities that the servers are not offered. */
  without: mayBeBlank(z.array(z.enum(ASKED_CAPABILITIES))),
  steps: z.array(step).max(MOST_STEPS),
  live: mayBeBlank(live),
  tools: z.array(z.looseObject({ server: words, name: words })).optional(),
});

export type SavedTest = z.output<typeof savedTest>;
export type Step = z.output<typeof step>;
export type Expectation = z.output<typeof expectation>;

export function plannedStep({ server, tool, resource, prompt, arguments: values }: Step): PlannedStep {
  const kind = tool !== undefined ? 'tool' : resource !== undefined ? 'resource' : 'prompt';
  return { server, kind, name: tool ?? resource ?? prompt ?? '', arguments: values ?? {} };
}

/** Writes a number that is too long for a double with its own digits, and a text that looks like one in quotes. */
const exactNumber: ScalarTag = {
  tag: 'tag:plugboard:exact-number',
  default: true,
  identify: (value) => typeof value === 'string' && fromText(value) !== value,
  resolve: (digits) => digits,
  stringify: ({ value }, { implicitKey }) => (implicitKey ? JSON.stringify(value) : stringifyJson(value)),
};

const documentOptions = {
  customTags: (tags: unknown[]) => [exactNumber, ...tags] as ScalarTag[],
  aliasDuplicateObjects: false,
};

export function printYaml(value: Document | unknown, options?: ToStringOptions): string {
  const document = value instanceof Document ? value : new Document(value, documentOptions);
  visit(document, {
    Scalar(_, scalar) {
      // Unquoted, a blank text would be read back without its spaces, and `<<` as a merge.
      if (typeof scalar.value === 'string' && /^(?:\s+|<<)$/.test(scalar.value)) scalar.type ??= 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, ...options });
}

/**
 * `printYaml` for a test that may be long. The printer cannot pause, so it gets the steps a few at a time, each time
 * behind the step before them, since the end of one step decides how the next begins.
 */
export async function printTest(document: Document): Promise<string> {
  const list = document.get('steps', true);
  const isInBlock = isMap(document.contents) && !document.contents.flow && isSeq(list) && !list.flow;
  if (!isInBlock || list.items.length <= 2 * ITEMS_AT_ONCE) return printYaml(document);
  const steps = list.items;
  // An alias may be printed apart from its anchor.
  const apart = { verifyAliasOrder: false };
  function printedAfter(before: unknown, items: unknown[]): string {
    const piece = Object.assign(new Document({ steps: [before] }), { schema: document.schema });
    const { length } = printYaml(piece, apart);
    for (const item of items) piece.addIn(['steps'], item);
    return printYaml(piece, apart).slice(length);
  }
  const gap = document.createNode(`gap-${crypto.randomUUID()}`);
  list.items = [steps[0], gap, steps.at(-1)];
  const [head = '', rest = ''] = printYaml(document, apart).split(`  - ${gap.value}\n`);
  list.items = steps;
  let printed = head;
  for (let start = 1; start < steps.length; start += ITEMS_AT_ONCE) {
    await pace();
    printed += printedAfter(steps[start - 1], steps.slice(start, start + ITEMS_AT_ONCE));
  }
  return printed + rest.slice(printedAfter(gap, steps.slice(-1)).length);
}

function fieldOf(ancestors: readonly unknown[]): string {
  return ancestors.flatMap((node) => (isPair(node) ? String(node.key) : [])).join('.');
}

function withinTokenLimit(tokens: number): number {
  if (tokens > MOST_TOKENS) throw new PlugboardError('too_large', messages.tooMuchYaml(MOST_TOKENS));
  return tokens;
}

/** Adds a text's tokens to those before it, and refuses a file with too many. */
export function countTokens(text: string, before = 0): number {
  let tokens = before;
  for (const _ of new Lexer().lex(text)) withinTokenLimit(++tokens);
  return tokens;
}

async function syntaxOf(text: string, lineCounter: LineCounter): Promise<CST.Token[]> {
  const parser = new Parser(lineCounter.addNewLine);
  const parsed: CST.Token[] = [];
  let tokens = 0;
  lineCounter.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    if (withinTokenLimit(++tokens) % TOKENS_AT_ONCE === 0) await pace();
    parsed.push(...parser.next(lexeme));
  }
  return [...parsed, ...parser.end()];
}

/** Repeated keys are left to the caller: the composer compares each with all. */
function compose(syntax: CST.Token[], end: number): Document.Parsed {
  // It keeps an error for every fault, and their stacks alone could fill the heap.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    const composer = new Composer({ ...documentOptions, stringKeys: true, merge: true, uniqueKeys: false });
    const [first, second] = composer.compose(syntax, true, end);
    const document = first as Document.Parsed;
    if (second) document.errors.push(new YAMLParseError([second.range[0], end], 'MULTIPLE_DOCS', ''));
    return document;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/**
 * Parses within bounds of time and memory. The composer cannot pause, so it gets the items of a long top-level list,
 * such as `steps`, a few at a time. The last few stay in their place, where they keep the comments that follow them.
 */
async function parseYaml(text: string, lineCounter: LineCounter): Promise<Document> {
  const syntax = await syntaxOf(text, lineCounter);
  const root = syntax.find((token) => token.type === 'document')?.value;
  // A directive changes how every item is read.
  const fields = root?.type === 'block-map' && !syntax.some(({ type }) => type === 'directive') ? root.items : [];
  const pieces: Document.Parsed[] = [];
  for (const { value: list } of fields) {
    while (list?.type === 'block-seq' && list.items.length > 2 * ITEMS_AT_ONCE) {
      const value = { ...list, items: list.items.splice(0, ITEMS_AT_ONCE) };
      pieces.push(compose([{ type: 'document', offset: list.offset, start: [], value }], text.length));
      await pace();
    }
  }
  const document = compose(syntax, text.length);
  for (const { value: list } of isMap(document.contents) ? document.contents.items : []) {
    if (!isSeq(list)) continue;
    const own = pieces.flatMap(({ contents }) =>
      isSeq(contents) && contents.range[0] === list.range[0] ? contents.items : [],
    );
    list.items = [...own, ...list.items];
  }
  document.errors = [...pieces, document]
    .flatMap(({ errors }) => errors.slice(0, 1))
    .sort((a, b) => a.pos[0] - b.pos[0]);
  return document;
}

/** Reads YAML as people write it. `refuse` makes the error for a fault at an offset. */
export async function readYaml(text: string) {
  const lineCounter = new LineCounter();
  const plain = text.replace(/^\uFEFF/, '').replace(/\r(?!\n)/g, '\n');
  function refuse(offset: number, cause: Text): PlugboardError {
    const line = lineCounter.linePos(offset).line || 1;
    const lookalike = LOOKALIKE.exec(plain.slice(lineCounter.lineStarts[line - 1]))?.[1];
    const named = lookalike && messages.lookalike(lookalike === '：' ? lookalike : codePointOf(lookalike));
    return new PlugboardError('bad_request', messages.atLine(line, named || cause));
  }
  const document = await parseYaml(plain, lineCounter);
  if (/^\s*```/.test(plain)) throw refuse(0, messages.fenced);
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const { code, pos, message } = syntaxError;
    if (code === 'MULTIPLE_DOCS') throw refuse(pos[0], messages.secondDocument);
    throw refuse(pos[0], code === 'RESOURCE_EXHAUSTION' ? syntaxMessages.tooDeep : verbatim(message));
  }

  let aliases = 0;
  await visitAsync(document, {
    async Map(_, { items }) {
      await pace();
      const names = new Set<unknown>();
      for (const { key } of items as Pair<Scalar>[]) {
        if (names.has(key.value)) throw refuse(key.range?.[0] ?? 0, messages.repeatedKey(String(key.value)));
        names.add(key.value);
      }
    },
    Scalar(place, scalar, ancestors) {
      const mayBeText = typeof scalar.value === 'number' || typeof scalar.value === 'boolean';
      if (mayBeText && TEXT_FIELD.test(fieldOf(ancestors))) scalar.value = scalar.source;
      if (typeof scalar.value === 'string' && place !== 'key') scalar.value = fromText(scalar.value);
      if (typeof scalar.value !== 'number') return;
      const [source = '', offset = 0] = [scalar.source, scalar.range?.[0]];
      if (!JSON_NUMBER.test(source)) throw refuse(offset, messages.numberOrText(source));
      scalar.value = parseJson(source);
    },
    Alias(_, alias, ancestors) {
      const offset = alias.range?.[0] ?? 0;
      if (++aliases > MOST_ALIASES) throw refuse(offset, messages.tooManyAliases(MOST_ALIASES));
      if (ancestors.includes(alias.resolve(document) as never)) throw refuse(offset, messages.aliasLoop);
    },
  });

  try {
    return { value: document.toJS() as unknown, document, refuse };
  } catch (error) {
    throw refuse(0, errorInfo(error).text);
  }
}

/** Reads a test. Its document keeps the comments, for `--update`. */
export async function parseTest(text: string): Promise<{ test: SavedTest; document: Document }> {
  const { value, document, refuse } = await readYaml(text);
  await pace();
  // The steps are checked one at a time. Only the whole gives a fault its path.
  const { steps: written } = objectOr(value);
  const isList = Array.isArray(written) && written.length <= MOST_STEPS;
  const steps = isList ? await mapInSlices(written, (each) => step.safeParse(each).data) : undefined;
  const areSound = steps?.every((each) => each !== undefined);
  const parsed = savedTest.safeParse(areSound ? { ...objectOr(value), steps: [] } : value);
  if (parsed.success) return { test: { ...parsed.data, steps: steps as Step[] }, document };
  const issue = parsed.error.issues.find(({ code }) => code === 'unrecognized_keys') ?? parsed.error.issues[0];
  const path = [...(issue?.path ?? []), ...(issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  const nearest = path.map((_, cut) => document.getIn(path.slice(0, path.length - cut), true)).find(isNode);
  const cause = issue && path.length > 0 ? messages.atField(path.join('.'), issueText(issue)) : messages.notATest;
  throw refuse(nearest?.range?.[0] ?? 0, cause);
}
