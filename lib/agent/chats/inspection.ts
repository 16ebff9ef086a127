import type { ChatTools, ContextMeter, RoundExchange, ServerAccess, ToolAccess } from '../../contract/chat/chat';
import type { ChatSettings } from '../../contract/chat/settings';
import { inWords } from '../../contract/clients';
import { PlugboardError } from '../../contract/errors';
import type { ModelTool } from '../../contract/models/model';
import { estimateTokens } from '../../contract/models/tokens';
import type { Agent } from '../agent';
import { buildRequest, loadedTools } from '../loop/request';
import { messages } from '../messages';
import { whyOff } from '../permissions/policy';
import { prepareOfferedTools } from '../profiles/offered-tools';
import { findSkills, skillsPrompt } from '../skills';
import { messages as toolMessages } from '../tools/messages';
import { ruleProblems } from '../tools/rule-problems';
import { definitionTokens, isAppOnly, type ServerTool } from '../tools/server-tool';
import { buildToolbox } from '../tools/toolbox';
import { readHistory } from './chat-log';
import { type ForModel, History } from './history';

export interface SetupRequest {
  id?: string;
  settings?: Partial<ChatSettings>;
}

/** What the next request of this chat, or the first of a new one, would be made from. */
export async function preview(agent: Agent, request: SetupRequest) {
  const { context } = agent;
  const chat = request.id === undefined ? undefined : agent.open(request.id);
  const isAsStored = chat && !request.settings;
  const settings = isAsStored
    ? chat.settings
    : { ...(chat?.settings ?? context.preferences.defaults()), ...request.settings };
  const [model, skills] = await Promise.all([context.models.resolve(settings.model ?? undefined), findSkills(context)]);
  await prepareOfferedTools(context.hub.as(settings.actAs));
  await chat?.log.loadHistory();
  const rejected = chat?.rejected ?? new Map<ServerTool, string>();
  const inputs = { settings, capabilities: model.capabilities, skills, rejected };
  const toolbox = isAsStored ? chat.toolbox(inputs) : buildToolbox(context, inputs);
  const history = chat?.log.history ?? new History();
  const loaded = new Set(loadedTools(toolbox, history));
  const isVisible = (tool: ServerTool) =>
    toolbox.usable.has(tool) && (!toolbox.searchable.has(tool) || loaded.has(tool));
  return { settings, model, toolbox, history, rejected, isVisible };
}

/** Each tool's permission, and why the model does not see it if it does not. */
export async function chatTools(agent: Agent, request: SetupRequest): Promise<ChatTools> {
  const { toolbox, rejected, isVisible } = await preview(agent, request);

  function access(tool: ServerTool): ToolAccess {
    const verdict = toolbox.policy.ofTool(tool);
    const known = { tool: tool.source.name, name: tool.ruleName, tokens: tool.tokens, ...verdict };
    const refusal = rejected.get(tool);
    if (isVisible(tool)) return { ...known, visibility: 'visible' };
    if (toolbox.searchable.has(tool)) return { ...known, visibility: 'deferred', why: toolMessages.deferred };
    if (tool.lost && verdict.source !== 'config') {
      if (isAppOnly(tool.source)) return { ...known, visibility: 'app_only', why: toolMessages.appOnly };
      return { ...known, visibility: 'lost', why: inWords(tool.lost) };
    }
    if (refusal) return { ...known, visibility: 'rejected', why: toolMessages.rejected(refusal) };
    return { ...known, visibility: 'off', why: whyOff(verdict) };
  }

  const servers = toolbox.servers.map(({ name, connection, connected, tools }): ServerAccess => {
    const accesses = tools.map(access);
    const open = accesses.filter(({ source }) => source !== 'config');
    const permission = (open[0] ?? accesses[0])?.permission ?? toolbox.policy.ofResources(name).permission;
    return {
      server: name,
      status: connection.status,
      permission: open.every((each) => each.permission === permission) ? permission : 'mixed',
      why: connected ? undefined : toolMessages.notConnected,
      widerRoots: connection.widerRoots,
      tools: accesses,
    };
  });
  return {
    servers,
    problems: ruleProblems(toolbox.policy, toolbox.servers),
    toolSearch: { mode: toolbox.searchMode, active: toolbox.searchable.size > 0 },
  };
}

export async function contextMeter(agent: Agent, request: SetupRequest): Promise<ContextMeter> {
  const { settings, model, toolbox, history, isVisible } = await preview(agent, request);
  const servers = toolbox.servers
    .map(({ name, tools }) => {
      const visible = tools.filter(isVisible);
      const instructions = estimateTokens(toolbox.instructions.get(name) ?? '');
      const tokens = visible.reduce((sum, tool) => sum + tool.tokens, instructions);
      return { server: name, tokens, toolCount: visible.length };
    })
    .filter(({ tokens }) => tokens > 0);
  const parts = {
    systemPrompt: estimateTokens(settings.systemPrompt),
    ownTools: toolbox.own.reduce((sum, tool) => sum + definitionTokens(tool), 0),
    skills: estimateTokens(skillsPrompt(toolbox.skills)),
    history: history.tokens,
  };
  const total = [...Object.values(parts), ...servers.map(({ tokens }) => tokens)].reduce((sum, each) => sum + each);
  const limit = model.capabilities.contextTokens;
  const unusable = toolbox.servers
    .flatMap(({ tools }) => tools.filter((tool) => !toolbox.usable.has(tool)))
    .map(({ server, source }) => ({ server, tool: source.name }));
  return { model: model.reference, limit, total, servers, unusable, ...parts, lastMeasured: history.measured?.input };
}

/** A round's last attempt. Its request is put together again from the log, which is why storage grows only linearly. */
export async function roundExchange(agent: Agent, chatId: string, round: number): Promise<RoundExchange> {
  const { chats, models } = agent.context;
  const [started] = chats.events.after(chatId, round - 1, 1);
  if (started?.type !== 'round_started' || started.seq !== round)
    throw new PlugboardError('not_found', messages.noSuchRound);
  const reply = chats.events.next<ForModel>(chatId, 'reply', round);
  const history = await readHistory(chats, chatId, reply ? reply.event.seq - 1 : Number.MAX_SAFE_INTEGER);
  if (!history.setup) throw new PlugboardError('not_found', messages.importedRound);
  const { prompt, tools, loaded, options } = history.setup;
  const request = buildRequest(history, {
    prompt: chats.parts.read(prompt),
    tools: chats.parts.read(tools),
    loaded: loaded.map((id) => chats.parts.read<ModelTool>(id)),
    options,
  });
  const pack = (value: object) => chats.keepPayload(chatId, value);
  const answer = reply?.event.type === 'reply' && reply.event.stopReason !== 'aborted' ? reply.event : undefined;
  // A reply that was stored without `sentWith` did not come from the Responses API.
  const sentWith = answer && (reply?.forModel?.sentWith ?? { noResponses: true });
  const { url, body } = (await models.resolve(started.model)).wireRequest(request, sentWith);
  const response = answer && {
    content: reply?.forModel?.received ?? reply?.forModel?.assistant ?? [],
    stopReason: answer.stopReason,
    usage: answer.usage,
  };
  return { url, request: pack(body), response: response && pack(response) };
}
