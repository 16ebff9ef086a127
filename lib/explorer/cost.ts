/** What a server costs a model: its tools in every request, and each result. */
import { answerForModel } from '../agent/content/attachments';
import { partsForModel, tokensIn, withinTokens } from '../agent/content/model-content';
import { resultLimit } from '../agent/loop/limits';
import { compareResult, compareResultToShow, type ListedServer, listedCall } from '../agent/profiles/profiles';
import { serverTool } from '../agent/tools/server-tool';
import type { Environment } from '../config/launch/server-spec';
import { MODEL_CLIENTS } from '../contract/clients';
import type { ResultForModel, ResultRequest, ToolCost } from '../contract/explorer/cost';
import { estimateTokens } from '../contract/models/tokens';
import { objectOr } from '../contract/values/json';
import type { Connection } from '../mcp/connection';
import { pace } from '../mcp/waiting';
import type { Secrets } from '../secrets/secrets';
import type { Store } from '../store/open-store';

/** The dearest first. */
export async function toolCosts({ name, catalogue }: Connection): Promise<ToolCost[]> {
  const costs: ToolCost[] = [];
  for (const source of catalogue.tools) {
    const { definition, tokens, lost } = serverTool(name, source);
    const schemaTokens = estimateTokens(JSON.stringify(definition.input_schema));
    if (!lost) costs.push({ tool: source.name, tokens, schemaTokens });
    await pace();
  }
  return costs.sort((a, b) => b.tokens - a.tokens);
}

/** In bytes. One client's rules take up to a tenth of a second for it. */
const LARGEST_COMPARED_FOR_ALL = 1e6;

const media = (mimeType: string) => ({ type: 'media' as const, mimeType });

/** By the same steps as in a chat. The figures are those of the real result, and the parts those of the masked one. */
export async function describeForModel(
  { store, env, secrets }: { store: Store; env: Environment; secrets: Secrets },
  { kind, answer, flaw, call, limit, client: named }: ResultRequest,
  listed: ListedServer,
): Promise<ResultForModel> {
  const result = objectOr('id' in answer ? await store.payloads.load(answer.id) : answer.value);
  const client = named ?? 'plugboard';
  const facts = call && listedCall(listed, call.tool, objectOr(call.arguments));
  await pace();
  const passed = facts && compareResultToShow(client, { result, flaw }, facts, secrets);
  const fates: ResultForModel['fates'] = {};
  const isQuick = 'value' in answer || store.payloads.bytesOf(answer.id) <= LARGEST_COMPARED_FOR_ALL;
  for (const other of named && isQuick ? MODEL_CLIENTS : []) {
    await pace();
    if (facts && other !== client) fates[other] = compareResult(other, { result, flaw }, facts).fate;
  }
  await pace();
  const whole = passed ? partsForModel(passed.content) : answerForModel(kind, result);
  const figures = {
    tokens: tokensIn(whole),
    isError: passed?.isError ?? result.isError === true,
    differences: passed?.differences ?? [],
    fates: { ...fates, [client]: passed?.fate },
  };
  await pace();
  const masked = passed?.maskedContent();
  // Plugboard's limit, and what its model APIs take of media, say nothing of another client.
  if (masked && client !== 'plugboard' && limit === undefined)
    return { ...figures, parts: masked.map((part) => (part.type === 'text' ? part : media(part.mimeType))) };
  await pace();
  const most = limit ?? resultLimit(env, Infinity, facts && serverTool(facts.server, facts.tool));
  const { content } = withinTokens(masked ? partsForModel(masked) : answerForModel(kind, secrets.mask(result)), most);
  const parts = content.map((block) => (block.type === 'text' ? block : media(block.source.media_type)));
  await pace();
  return { ...figures, parts, keptTokens: withinTokens(whole, most).cut?.keptTokens };
}
