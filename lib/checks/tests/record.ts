import { MASK, type Masker } from '../../config/masker';
import type { ProjectConfig } from '../../config/project-config';
import { variableName } from '../../config/variables';
import { PlugboardError } from '../../contract/errors';
import { asText, type Json, type JsonObject } from '../../contract/json';
import { literalPattern, textStart } from '../../contract/payload';
import type { PlannedStep } from '../../contract/saved-tests';
import type { Hub } from '../../mcp/hub';
import { definitionOf } from './definitions';
import { messages } from './messages';
import { leavesOf, mapLeaves, type Observed, observe, withoutSecrets } from './observed';
import { isIdField, SHORTEST_IN_TEXT, toTemplate } from './references';
import { printYaml, type Step } from './test-format';

/** A larger result would make the file unreadable, so only its start is checked. */
const LARGEST_EXACT_RESULT = 20_000;
const TIMESTAMP = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const LOOKS_GENERATED = /^(?=.*\d)[\w-]+$/;

export interface RecordedCall extends PlannedStep {
  result: JsonObject;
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

/** The secrets in the arguments, by the variable that holds each, or else by one named after its field. */
function secretVariables({ masker, config, env }: Surroundings, calls: RecordedCall[]): Map<string, string> {
  const variables = [...Object.entries({ ...config.dotenv(), ...env }), ...config.storedVariables.entries()];
  const names = new Map<string, string>();
  for (const { leaf, path } of calls.flatMap((call) => leavesOf(masker.mask([call.name, call.arguments] as Json)))) {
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

/** How to find, in a result, a value that a later call was given. */
function sourceOf(given: Json, { value, text }: Observed): NonNullable<Step['save']>[string] | undefined {
  const wanted = asText(given);
  const isGenerated = wanted.length >= SHORTEST_IN_TEXT && LOOKS_GENERATED.test(wanted);
  const field = leavesOf(value).find(
    ({ leaf, path }) => leaf === given && path.length > 0 && (isGenerated || isIdField(path)),
  );
  // An id in a list was looked up, not made: its position may change while it does not.
  if (field)
    return field.path.some((step) => /^\d+$|[.[\]]/.test(step)) && !isGenerated ? undefined : field.path.join('.');
  const at = isGenerated && typeof given === 'string' ? text.indexOf(wanted) : -1;
  if (at === -1) return undefined;
  const lead = /[^\n\d]{0,30}$/.exec(text.slice(Math.max(0, at - 30), at))?.[0] ?? '';
  const pattern = `${literalPattern(lead) || '^'}([\\w-]+)`;
  return new RegExp(pattern, 'm').exec(text)?.[1] === wanted ? { pattern } : undefined;
}

/** Finds the ids that one call returned and a later one was given. */
function chainIds(calls: RecordedCall[], results: Observed[]) {
  const saves = calls.map((): NonNullable<Step['save']> => ({}));
  const values = calls.map(() => new Map<string, Json>());
  const names = new Set<string>();
  const handled = new Set<Json>();
  for (const [index, call] of calls.entries()) {
    for (const { leaf, path } of leavesOf(call.arguments as Json)) {
      if (handled.has(leaf) || !(isIdField(path) || asText(leaf).length >= SHORTEST_IN_TEXT)) continue;
      handled.add(leaf);
      for (const [origin, result] of results.slice(0, index).entries()) {
        const source = sourceOf(leaf, result);
        if (source === undefined) continue;
        const field = /^[A-Za-z]\w*$/.exec(path.at(-1) ?? '')?.[0] ?? 'value';
        const name = names.has(field) ? `${field}_${names.size + 1}` : field;
        names.add(name);
        Object.assign(saves[origin] ?? {}, { [name]: source });
        values[origin]?.set(name, leaf);
        break;
      }
    }
  }
  return { saves, values };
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
  if (asText(value).length > LARGEST_EXACT_RESULT) return { error, contains: template(textStart(text, 200)) };
  const equals = template(value);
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
  const results = calls.map((call) => observe(withoutSecrets(call.result, masker)));
  const { saves, values } = chainIds(calls, results);

  const known = new Map<string, Json>();
  const template = (value: Json) => toTemplate(value, known);
  const steps = calls.map((call, index) => {
    const given = masker.mask(call.arguments) as JsonObject;
    const request = {
      server: call.server,
      [call.kind]: call.kind === 'resource' ? withVariables(template(masker.maskText(call.name))) : call.name,
      arguments: Object.keys(given).length > 0 ? withVariables(template(given)) : undefined,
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
