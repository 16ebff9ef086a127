import type { Service } from '../../contract/action';
import type { recordingsActions } from '../../contract/actions/recordings';
import { PlugboardError } from '../../contract/errors';
import type { RecordedItem } from '../../contract/recordings';
import type { Catalogue } from '../../contract/servers/servers';
import { isSameJson, type Json, type JsonObject, objectOr, stringifyJson } from '../../contract/values/json';
import { shorten } from '../../contract/values/shorten';
import { forComparing, LARGEST_COMPARED_MB, type Runs } from '../../explorer/runs';
import { messages } from '../../tap/messages';
import type { WholeCall } from '../../tap/recordings/recording';
import type { Recordings } from '../../tap/recordings/recordings';
import type { AgentWorkspace } from '../agent-workspace';

const LONGEST_LISTED = 200;
/** What an export puts in a secret's place. */
const TAKEN_OUT = /\$\{[A-Z][A-Z\d_]*\}/;
/** The protocol's own wrapping, which differs between its versions and says nothing of the call. */
const WRAPPING = /^(?:resultType|ttlMs|cacheScope|io\.modelcontextprotocol\/.*)$/;

function definitionsIn({ tools, resources, resourceTemplates, prompts }: Catalogue) {
  const lists = { tool: tools, resource: resources, template: resourceTemplates, prompt: prompts };
  return Object.entries(lists).flatMap(([kind, list]) =>
    list.map((definition) => ({ kind: kind as RecordedItem['kind'], definition: objectOr(definition as Json) })),
  );
}

/** Nothing has checked a recorded list, so any field may be missing or of another type. */
const listedText = (value: Json | undefined) => (typeof value === 'string' ? shorten(value, LONGEST_LISTED) : '');

/** A result or an error, without what only its client's version of the protocol adds. */
function comparable(result: JsonObject | undefined, error: Json | undefined): Json {
  if (!result) return { error: objectOr(error).message ?? error ?? null };
  const unwrapped = (fields: JsonObject) =>
    Object.fromEntries(Object.entries(fields).filter(([field]) => !WRAPPING.test(field)));
  const { _meta, ...rest } = unwrapped(result);
  const ownMeta = unwrapped(objectOr(_meta));
  return Object.keys(ownMeta).length > 0 ? { ...rest, _meta: ownMeta } : rest;
}

export function recordingsService(
  workspace: AgentWorkspace,
  recordings: Recordings,
  runs: Runs,
): Service<typeof recordingsActions> {
  const { store } = workspace;
  recordings.watch((ids) => {
    store.changes.publish('recordings');
    for (const id of ids) store.changes.publish(`recordings:${id}`);
  });
  const callIn = async (id: string, call: string) =>
    (await (await recordings.open(id)).wholeCalls([call]))[0] as WholeCall;
  const definitionsOf = async (id: string) => definitionsIn((await recordings.open(id)).catalogue);

  return {
    list: () => recordings.list(),
    details: async ({ id }) => (await recordings.open(id)).details(),
    calls: async ({ id, filter, from, count }) => (await recordings.open(id)).calls(count, from, filter),
    items: async ({ id }) =>
      (await definitionsOf(id)).map(({ kind, definition: { name, uri, uriTemplate, description } }) => ({
        kind,
        name: listedText(uri ?? uriTemplate ?? name),
        description: listedText(description),
      })),
    definition: async ({ id, position }) => (await definitionsOf(id))[position]?.definition ?? {},
    async remove({ id }) {
      await recordings.remove(id);
      store.changes.publish('recordings');
    },

    async runAgain({ id, call }) {
      const { configuredAs: server, server: name, source } = (await recordings.open(id)).details();
      if (server === undefined) throw new PlugboardError('conflict', messages.notInProject(name));
      const { kind, name: subject, arguments: given } = await callIn(id, call);
      if (source === 'import' && TAKEN_OUT.test(stringifyJson([subject, given])))
        throw new PlugboardError('conflict', messages.secretsTakenOut);
      workspace.secrets.refuseMasks([subject, given]);
      return { run: runs.start({ item: { kind, server, name: subject }, arguments: given }).id };
    },
    async compare({ id, call, run: runId }) {
      const { status, ms, result, rpcError, refusal, error } = runs.get(runId);
      if (!result && !rpcError && refusal === undefined) return { status, ms, error };
      const recorded = await callIn(id, call);
      const before = comparable(recorded.result, recorded.rpcError);
      const { payloads } = store;
      const after = comparable(
        result && objectOr(payloads.unpack(result) as Json),
        rpcError ? (payloads.unpack(rpcError) as Json) : refusal,
      );
      if (isSameJson(before, after)) return { status, ms, isSame: true };
      const isShown = ((result ?? rpcError)?.bytes ?? 0) + stringifyJson(before).length < LARGEST_COMPARED_MB * 1e6;
      const texts = isShown ? { before: forComparing(before), after: forComparing(after) } : undefined;
      return { status, ms, isSame: false, texts };
    },

    setup: async (request) => (await import('../../tap/setup')).tapSetup(workspace, request),
  };
}
