/** What the profiles predict for a set of servers, and whether a real client agrees. */

import { createHash } from 'node:crypto';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import { imageSize } from 'image-size';
import { SOME } from '../../lib/agent/profiles/profile';
import { compareResult, compareServer } from '../../lib/agent/profiles/profiles';
import type { Compared, ComparedResult, ComparedTool } from '../../lib/contract/clients';
import { replyFlaw } from '../../lib/contract/reply-flaw';
import type { SeenResult, SeenTool } from './model-apis';
import type { GivenServer, RealClient } from './real-clients';

export interface Prediction {
  /** The server, and the tool's place and name in it. */
  label: string;
  server: string;
  definition: ComparedTool;
  result?: ComparedResult;
}

function answerTo({ rpcError, reply, ...result }) {
  if (!reply) return rpcError ? { error: rpcError } : { result };
  const flaw = reply.textBefore ? ('afterText' as const) : replyFlaw({ jsonrpc: '2.0', ...reply });
  return reply.error ? { error: reply.error, flaw } : { result: reply.result ?? {}, flaw };
}

export function predict(client: RealClient, servers: Record<string, GivenServer>) {
  const compared = Object.entries(servers).map(([server, sends]) => {
    const { tools, results = {}, instructions, modern = false, pageSize = Infinity } = sends;
    const facts = { server, modern };
    // The real server's JSON has no undefined fields either.
    const sent = JSON.parse(JSON.stringify(tools));
    const onLaterPages = new Set<string>(sent.slice(pageSize).map(({ name }) => name));
    const view = compareServer(client, { ...facts, tools: sent, instructions, onLaterPages });
    const predictions = view.tools.map((definition, index): Prediction => {
      const given = definition.forModel && results[definition.tool];
      const answer = given && answerTo(given);
      const isRepeat = view.tools.findIndex(({ tool }) => tool === definition.tool) < index;
      return {
        label: `${server}/${definition.tool}${isRepeat ? ` (${index})` : ''}`,
        server,
        definition,
        result: answer && compareResult(client, answer, { ...facts, tool: sent[index], arguments: {} }),
      };
    });
    return { predictions, instructions: view.instructions && { server, ...view.instructions } };
  });
  return {
    tools: compared.flatMap(({ predictions }) => predictions),
    instructions: compared.flatMap(({ instructions }) => instructions ?? []),
  };
}

/** Each case's fate, the rules behind it, and a digest of all that the model gets. */
export function summarize({ tools, instructions }: ReturnType<typeof predict>): Record<string, string> {
  function line({ fate, differences }: Compared, passed: unknown): string {
    const json = JSON.stringify(passed ?? null, (name, value) => (name === 'data' ? undefined : value));
    return [
      fate,
      ...differences.map(({ code }) => code),
      createHash('sha256').update(json).digest('hex').slice(0, 8),
    ].join(' ');
  }
  return Object.fromEntries([
    ...tools.map(({ label, definition, result }) => [
      label,
      result
        ? line(result, [result.content, result.isError])
        : line(definition, definition.forModel && { ...definition.forModel, tokens: undefined }),
    ]),
    ...instructions.map((passed) => [`${passed.server}: instructions`, line(passed, passed.text)]),
  ]);
}

const GAPS = new Map([
  [SOME.file, /^\/\S+$/],
  [SOME.number, /^[\d.,]+$/],
  [SOME.words, /^.*$/s],
]);
const ANY_GAP = new RegExp(`(${[...GAPS.keys()].join('|')})`);

/** Whether a text is the predicted one, with something of the right kind in each of its gaps. */
export function fits(predicted: string, seen: string): boolean {
  const [start, gap, ...rest] = predicted.split(ANY_GAP);
  if (gap === undefined || !seen.startsWith(start)) return predicted === seen;
  const [after, left] = [rest.join(''), seen.slice(start.length)];
  const endsWithin = Math.min(left.length, 12_000);
  for (let end = 0; end <= endsWithin; end++) {
    if (left.startsWith(rest[0], end) && GAPS.get(gap).test(left.slice(0, end)) && fits(after, left.slice(end)))
      return true;
  }
  return false;
}

function show(value: unknown, from = 0): string {
  return inspect(typeof value === 'string' ? value.slice(from, from + 160) : value, {
    breakLength: Infinity,
    maxStringLength: 80,
    depth: 3,
  });
}

/** The first place where two values differ, in words. */
export function mismatch(predicted, seen, place = ''): string | undefined {
  const areObjects = [predicted, seen].every((value) => typeof value === 'object' && value !== null);
  if (areObjects && Array.isArray(predicted) === Array.isArray(seen)) {
    for (const name of new Set([...Object.keys(predicted), ...Object.keys(seen)])) {
      const found = mismatch(predicted[name], seen[name], `${place}.${name}`);
      if (found) return found;
    }
    return undefined;
  }
  const areTexts = typeof predicted === 'string' && typeof seen === 'string';
  if (areTexts ? fits(predicted, seen) : predicted === seen) return undefined;
  const from = areTexts ? Math.max(0, predicted.split('').findIndex((unit, index) => unit !== seen[index]) - 30) : 0;
  return `${place}: predicted ${show(predicted, from)}, saw ${show(seen, from)}`;
}

export const fullName = ({ namespace, name }: SeenTool) => (namespace ? `${namespace}__${name}` : name);

export function toolMismatch({ forModel }: ComparedTool, seen: SeenTool | undefined): string | undefined {
  const { name, description, inputSchema } = forModel;
  if (!seen) return `${name} did not reach the model`;
  return mismatch({ description, inputSchema }, { description: seen.description, inputSchema: seen.inputSchema });
}

/** Clients encode an image anew, so images are compared by their size. */
export function resultMismatch(predicted: ComparedResult, seen: SeenResult | undefined): string | undefined {
  function measured({ text, mimeType, data }) {
    // Codex cuts a long text twice, and now and then the first cut's mark stays.
    if (text !== undefined) return text.replace(/…+(?=[\d‹n›]+ tokens truncated)/, '…');
    const bytes = Buffer.from(data, 'base64');
    return { mimeType, size: bytes.includes('PNG') ? imageSize(bytes).width * imageSize(bytes).height : data };
  }
  const [expected, actual] = [predicted, seen].map((result) => result?.content.map(measured));
  if (predicted.differences.some(({ code }) => code === 'image_scaled')) {
    const at = expected.findIndex((part) => part.size);
    if (!(actual?.[at]?.size < expected[at].size)) return 'the image was not scaled down';
    actual[at].size = expected[at].size;
  }
  return mismatch(
    { content: expected, isError: predicted.isError },
    { content: actual, isError: seen?.isError ?? false },
  );
}

/** How a client met a server that speaks only the older protocol, from the messages that the server received. */
export function handshakeIn(received, project: string) {
  const { protocolVersion, capabilities } = received.find(({ method }) => method === 'initialize').params;
  const roots = received.find(({ id }) => id === 'roots')?.result?.roots;
  return {
    first: received[0].method,
    protocolVersion,
    capabilities,
    roots: roots?.map(({ uri }) => relative(project, fileURLToPath(uri)) || '.').join() ?? 'refused',
  };
}
