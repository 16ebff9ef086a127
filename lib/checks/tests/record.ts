import { ANY_SECRET, MASK, type Masker, withoutMasks } from '../../config/masker';
import type { ProjectConfig } from '../../config/project-config';
import { variableName } from '../../config/variables';
import { PlugboardError } from '../../contract/errors';
import { asText, type Json, type JsonObject } from '../../contract/json';
import { textStart } from '../../contract/payload';
import type { Answer } from '../../contract/questions';
import type { PlannedStep } from '../../contract/saved-tests';
import type { Hub } from '../../mcp/hub';
import { chainIds } from './chain-ids';
import { definitionOf } from './definitions';
import { messages } from './messages';
import { leavesOf, mapLeaves, type Observed, observe, withoutSecrets } from './observed';
import { isIdField, toTemplate } from './references';
import { printYaml } from './test-format';

/** A larger result would make the file unreadable, so only its start is checked. */
const LARGEST_EXACT_RESULT = 20_000;
const TIMESTAMP = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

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

export interface Surroundings {
  hub: Hub;
  masker: Masker;
  config: ProjectConfig;
  env: Record<string, string | undefined>;
}

/** The secrets in the arguments and answers, by the variable that holds each, or else by one named after its field. */
function secretVariables({ masker, config, env }: Surroundings, calls: RecordedCall[]): Map<string, string> {
  const variables = [...Object.entries({ ...config.dotenv(), ...env }), ...config.storedVariables.entries()];
  const names = new Map<string, string>();
  for (const { leaf, path } of calls.flatMap((call) =>
    leavesOf(masker.mask([call.name, call.arguments, call.answers ?? []] as Json)),
  )) {
    for (const mask of asText(leaf).match(MASK) ?? []) {
      if (names.has(mask)) continue;
      const secret = masker.unmask(mask);
      masker.add(secret);
      const field = path.length > 1 ? variableName(path.at(-1) ?? '') : 'SECRET';
      const madeUp = [...names.values()].includes(field) ? `${field}_${names.size + 1}` : field;
      names.set(mask, variables.find(([, value]) => value === secret)?.[0] ?? madeUp);
    }
  }
  return names;
}

/** Fields that will differ next time: times, and ids that the server made up. */
function volatilePaths(template: Json, given: Json): string[] {
  const asked = new Set(leavesOf(given).map(({ leaf }) => leaf));
  const paths = leavesOf(template)
    .filter(({ leaf, path }) => path.length > 0 && !asked.has(leaf) && !asText(leaf).startsWith('${'))
    .filter(({ leaf, path }) => isIdField(path) || TIMESTAMP.test(asText(leaf)) || UUID.test(asText(leaf)))
    .map(({ path }) => path.map((step) => (/^\d+$/.test(step) ? '*' : step)).join('.'));
  return [...new Set(paths)];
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
  const variableByMask = secretVariables(surroundings, calls);
  const withVariables = (value: Json) =>
    mapLeaves(value, (leaf) =>
      typeof leaf === 'string' ? leaf.replace(MASK, (mask) => `\${env:${variableByMask.get(mask) ?? 'SECRET'}}`) : leaf,
    );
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
  const words = withoutSecrets({ name, prompts, systemPrompt: systemPrompt ?? '' }, masker);
  return printYaml({
    name: words.name,
    prompt: words.prompts.length > 1 ? words.prompts : words.prompts[0],
    systemPrompt: words.systemPrompt || undefined,
    steps,
    tools: tools.length > 0 ? tools : undefined,
  });
}
