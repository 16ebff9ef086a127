import { ANY_SECRET, MASK, withoutMasks } from '../../config/masker';
import { PlugboardError } from '../../contract/errors';
import { asText, type Json, type JsonObject } from '../../contract/json';
import { textStart } from '../../contract/payload';
import type { Answer } from '../../contract/questions';
import type { PlannedStep } from '../../contract/saved-tests';
import type { Hub } from '../../mcp/hub';
import { chainIds } from './chain-ids';
import { definitionOf } from './definitions';
import { messages } from './messages';
import { mapLeaves, type Observed, observe, withoutSecrets } from './observed';
import { toTemplate } from './references';
import { printYaml } from './test-format';
import { secretVariables, type VariableSurroundings } from './test-variables';
import { volatilePaths } from './volatile';

/** A larger result would make the file unreadable, so only its start is checked. */
const LARGEST_EXACT_RESULT = 20_000;

export interface RecordedCall extends PlannedStep {
  result: JsonObject;
  answers?: Answer[];
}

export interface Recording {
  name: string;
  prompts?: string[];
  systemPrompt?: string;
  calls: RecordedCall[];
}

export interface Surroundings extends VariableSurroundings {
  hub: Hub;
}

function expectationFor({ isError, value, text }: Observed, given: Json, template: (value: Json) => Json) {
  const error = isError || undefined;
  if (asText(value).length > LARGEST_EXACT_RESULT) {
    return { error, contains: template(textStart(withoutMasks(text, ANY_SECRET), 200)) };
  }
  const equals = withoutMasks(template(value), ANY_SECRET);
  const ignore = volatilePaths(equals, given);
  return { error, equals, ignore: ignore.length > 0 ? ignore : undefined };
}

/** Writes calls that were made, and what they returned, as the YAML of a test. */
export function recordTest(surroundings: Surroundings, { name, prompts = [], systemPrompt, calls }: Recording): string {
  if (calls.length === 0) throw new PlugboardError('conflict', messages.nothingToSave);
  const { masker } = surroundings;
  const variableByMask = secretVariables(
    surroundings,
    calls.map((call) => [call.name, call.arguments, call.answers ?? []] as Json),
  );
  const reference = (mask: string) => (variableByMask.has(mask) ? `\${env:${variableByMask.get(mask)}}` : ANY_SECRET);
  const withVariables = (value: Json) =>
    mapLeaves(value, (leaf) => (typeof leaf === 'string' ? leaf.replace(MASK, reference) : leaf));
  const results = calls.map((call) => observe(masker.mask(call.result)));
  const sent = calls.map((call) => masker.mask(call.arguments) as JsonObject);
  const { saves, values } = chainIds(sent, results, masker);

  const known = new Map<string, Json>();
  const template = (value: Json) => toTemplate(value, known);
  const steps = calls.map((call, index) => {
    const given = sent[index] ?? {};
    const request = {
      server: call.server,
      [call.kind]: call.kind === 'resource' ? withVariables(template(masker.maskText(call.name))) : call.name,
      arguments: Object.keys(given).length > 0 ? withVariables(template(given)) : undefined,
      answers: call.answers && withVariables(template(masker.mask(call.answers) as Json)),
    };
    for (const [saved, value] of values[index] ?? []) known.set(saved, value);
    const expect = expectationFor(results[index] as Observed, given, template);
    return { ...request, save: values[index]?.size ? saves[index] : undefined, expect };
  });

  const used = new Map(
    calls.filter(({ kind }) => kind === 'tool').map((call) => [JSON.stringify([call.server, call.name]), call]),
  );
  const tools = [...used.values()].flatMap((call) => definitionOf(surroundings, call.server, call.name) ?? []);
  const forModel = (text: string) => withVariables(toTemplate(masker.maskText(text), new Map()));
  const asked = prompts.map(forModel);
  return printYaml({
    name: withoutSecrets(name, masker),
    prompt: asked.length > 1 ? asked : asked[0],
    systemPrompt: systemPrompt ? forModel(systemPrompt) : undefined,
    steps,
    tools: tools.length > 0 ? tools : undefined,
  });
}
