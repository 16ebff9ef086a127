import type { Tool } from '@modelcontextprotocol/client';
import { assertWithinLimit } from '../../config/reading/text-file';
import { workingRedaction } from '../../config/variables/taken-out';
import { PlugboardError } from '../../contract/errors';
import type { Answer } from '../../contract/questions';
import type { PlannedStep, SavedAs } from '../../contract/saved-tests';
import { asText, isJsonNumber, isSameJson, type Json, type JsonObject } from '../../contract/values/json';
import { shorten } from '../../contract/values/shorten';
import { mayChangeThings } from '../../mcp/tool-effects';
import { mapInSlices } from '../../mcp/waiting';
import { mapStrings } from '../../secrets/scan';
import { certainException } from '../exceptions';
import { addMissingSnapshots, type SnapshotOptions } from '../snapshot/snapshots';
import { chainIds } from './chain-ids';
import { clockFields, holdsTime, isOneTime, startOf } from './clock';
import { IdOrigins, looksGenerated, stillIn } from './made-ids';
import { messages } from './messages';
import { leavesOf, type Observed, observe, textValueOf } from './observed';
import {
  isDistinctive,
  KnownValues,
  savedReference,
  toTemplate,
  variableReference,
  withProjectFolder,
} from './references';
import { assertFree, writeResults, writeTestText } from './test-files';
import { countTokens, MOST_STEPS, printYaml, type SavedTest, STORED_AS } from './test-format';
import { ANY_SECRET } from './wildcards';

/** A larger result would make the test hard to read, so it is stored beside it. */
const LARGEST_INLINE_RESULT = 20_000;
/** So are all further results once those in the test come to this much, which keeps it quick to parse. */
const MOST_INLINE = { characters: 500_000, values: 10_000 };

const STEPS_LINE = 'steps:\n';
const ESCAPED_VARIABLE = /\$\$\{(\w+)\}/g;

export interface RecordedCall extends PlannedStep {
  result: JsonObject;
  answers?: Answer[];
  /** When it was sent. Just now, if this is absent. */
  at?: number;
}

export interface Recording {
  name: string;
  prompts?: string[];
  systemPrompt?: string;
  calls: RecordedCall[];
  /** The names of the calls that got no answer, and so make no step. */
  leftOut?: string[];
  /** The variables that already stand in place of secrets, as in an imported trace. */
  takenOut?: string[];
  /** The calls did not go to the processes that Plugboard runs. */
  isFromOtherClient?: boolean;
  /** The tools as that client was given them. Plugboard may never have started their server. */
  tools?: Tool[];
  /** What that client did not declare. A server may have answered otherwise for that. */
  without?: SavedTest['without'];
}

export interface RecordedTest {
  name: string;
  yaml: string;
  /** What its `equalsStored` and `textStored` refer to. */
  results: JsonObject;
  takenOut: string[];
}

/** Decides where each step's result is written. */
function resultKeeper() {
  const results: JsonObject = {};
  const room = { ...MOST_INLINE };
  function keep(field: keyof typeof STORED_AS, value: Json, step: number) {
    const { length } = asText(value);
    const values = length > LARGEST_INLINE_RESULT ? Number.POSITIVE_INFINITY : leavesOf(value).length;
    if (length > room.characters || values > room.values) {
      const name = `step-${step + 1}${field === 'text' ? '-text' : ''}`;
      results[name] = value;
      return { [STORED_AS[field]]: name };
    }
    room.characters -= length;
    room.values -= values;
    return { [field]: value };
  }
  return { results, keep };
}

/** Writes calls that were made, and what they returned, as the YAML of a test. */
export async function recordTest(
  { config, hub }: Pick<SnapshotOptions, 'config' | 'hub'>,
  recording: Recording,
): Promise<RecordedTest> {
  const { prompts = [], systemPrompt, calls, without, takenOut: earlier = [] } = recording;
  if (calls.length === 0) throw new PlugboardError('conflict', messages.nothingToSave);
  if (calls.length > MOST_STEPS) throw new PlugboardError('too_large', messages.tooManyCalls(MOST_STEPS));
  const redaction = workingRedaction(config, variableReference);
  await mapInSlices(calls, (call) => redaction.noteSent([call.arguments, call.answers]));
  redaction.note({ ...recording, calls: [], tools: [] });
  await mapInSlices(calls, (call) => redaction.note(call));
  const observed = await mapInSlices(calls, (call) => observe(call.result));
  const chained = await chainIds(
    calls.map((call) => call.arguments as Json),
    observed,
    redaction,
  );

  const known = new KnownValues();
  const origins = new IdOrigins();
  const lastWithTime = observed.findLastIndex(({ value, ownText }) => holdsTime(ownText) || holdsTime(asText(value)));
  const { results, keep } = resultKeeper();
  const takenOutEarlier = new Set<string>();
  const portable = <Value extends Json>(template: Value, forSecret: (variable: string) => string) =>
    mapStrings(withProjectFolder(template, config.options.projectDir), (text) =>
      text.replace(ESCAPED_VARIABLE, (written, name) => (earlier.includes(name) ? forSecret(name) : written)),
    );
  function needed(variable: string): string {
    takenOutEarlier.add(variable);
    return variableReference(variable);
  }
  const withVariables = (value: unknown) => redaction.apply(portable(known.toTemplate(value as Json), needed));
  const asExpected = (value: Json) =>
    redaction.conceal(
      portable(known.toExpected(value), () => ANY_SECRET),
      ANY_SECRET,
    );
  function expectationFor(call: RecordedCall, step: number) {
    const result = observed[step] as Observed;
    const given = call.arguments as Json;
    const connection = hub.find(call.server);
    const listed = [...(connection?.catalogue.tools ?? []), ...(recording.tools ?? [])].findLast(
      ({ name }) => name === call.name,
    );
    const mayChange = call.kind === 'tool' && mayChangeThings(call.name, listed);
    const beside = call.result.structuredContent == null ? undefined : textValueOf(result);
    const made = new Set(origins.madeBy(given, [result.value, beside ?? null], mayChange));
    const references: string[] = [];
    // A saved value that is data stays written out here, where it would otherwise be held against itself.
    const { values = [], tokens } = chained[step] ?? {};
    for (const [name, value] of values) {
      const id = asText(value);
      // A number is an id only in a field for ids, since an amount may be sent on too.
      if (!isJsonNumber(value) && (mayChange || looksGenerated(id)) && !isOneTime(id)) made.add(id);
      if (!tokens?.has(value) && !(made.has(id) && isDistinctive(id))) continue;
      known.set(name, value);
      if (made.delete(id) && !origins.isOld(id)) references.push(savedReference(name));
    }
    // An exception is no result to hold the server to. Its step fails until the tool answers or refuses.
    if (certainException({ reply: result.text, isError: result.isError, arguments: given }))
      return { error: 'allowed' };
    const error = result.isError || undefined;
    if (error && result.text === '') return { error };
    const [equals, repeatsValue] = [asExpected(result.value), isSameJson(beside, result.value)];
    const text = beside === undefined || repeatsValue ? undefined : asExpected(beside);
    const ids = [...references, ...stillIn([equals, text ?? null], made)];
    const serverStartedAt = recording.isFromOtherClient ? undefined : startOf(connection);
    return {
      error,
      ...keep('equals', equals, step),
      ...(text !== undefined && keep('text', text, step)),
      textRepeatsValue: repeatsValue || undefined,
      made: ids.length > 0 ? ids : undefined,
      ...(step <= lastWithTime && clockFields(call.at ?? Date.now(), serverStartedAt)),
    };
  }
  let tokens = 0;
  const steps = await mapInSlices(calls, (call, index) => {
    const given = call.arguments as JsonObject;
    const request = {
      server: call.server,
      [call.kind]: call.kind === 'resource' ? withVariables(call.name) : call.name,
      arguments: Object.keys(given).length > 0 ? withVariables(given) : undefined,
      answers: call.answers && withVariables(call.answers),
    };
    const { save, values } = chained[index] ?? {};
    const expect = expectationFor(call, index);
    for (const [name, value] of values ?? []) known.set(name, value);
    const step = { ...request, save: values?.size ? save : undefined, expect };
    const printed = printYaml({ steps: [step] }).slice(STEPS_LINE.length);
    // A test that could not be read back is refused now.
    tokens = countTokens(printed, tokens);
    return printed;
  });

  const forModel = (text: string) => redaction.apply(portable(toTemplate(text), needed));
  const asked = prompts.map(forModel);
  const name = redaction.conceal(recording.name, ANY_SECRET);
  const head = printYaml({
    name,
    prompt: asked.length > 1 ? asked : asked[0],
    systemPrompt: systemPrompt ? forModel(systemPrompt) : undefined,
    without: without?.length ? without : undefined,
  });
  countTokens(head + STEPS_LINE, tokens);
  const yaml = head + STEPS_LINE + steps.join('');
  assertWithinLimit(Buffer.byteLength(yaml));
  const takenOut = [...new Set([...takenOutEarlier, ...redaction.takenOut])];
  return { name: name.replaceAll(ANY_SECRET, ''), yaml, results, takenOut };
}

export async function writeNewTest(path: string, { yaml, results }: Pick<RecordedTest, 'yaml' | 'results'>) {
  assertFree(path);
  if (Object.keys(results).length > 0) await writeResults(path, results, () => assertFree(path));
  assertFree(path, [path]);
  writeTestText(path, yaml);
}

/** Writes a new test at the path for its name, and a snapshot for each of its servers that has none. */
export async function saveTest(
  options: SnapshotOptions,
  recording: Recording,
  pathFor: (name: string) => string,
): Promise<SavedAs> {
  const recorded = await recordTest(options, recording);
  const file = pathFor(recorded.name);
  await writeNewTest(file, recorded);
  const servers = [...new Set(recording.calls.map(({ server }) => server))];
  const { written, problems } = await addMissingSnapshots(options, servers);
  const takenOut = [...new Set([recorded, ...written].flatMap((each) => each.takenOut))];
  const { leftOut = [] } = recording;
  const missing =
    leftOut.length > 0 ? [messages.leftOut(leftOut.length, shorten([...new Set(leftOut)].join(', '), 200))] : [];
  return { file, takenOut, snapshots: written.map((snapshot) => snapshot.file), notes: [...missing, ...problems] };
}

/** A test to fill in by hand. */
export function emptyTest(name: string, server = 'my-server', tool = 'my_tool'): string {
  const example = printYaml({ steps: [{ server, tool, arguments: {}, expect: { contains: 'some text' } }] });
  return `${printYaml({ name, steps: [] })}\n${`For example:\n${example.trimEnd()}`.replace(/^/gm, '# ')}\n`;
}
