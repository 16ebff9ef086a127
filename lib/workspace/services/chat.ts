import { listChats } from '../../agent/chat-list';
import { chatTools, contextMeter, roundExchange } from '../../agent/inspection';
import { chatOfCall } from '../../agent/run';
import { findSkills, openSkill, skillNamed } from '../../agent/skills';
import type { Service } from '../../contract/action';
import type { chatActions } from '../../contract/actions/chat';
import type { AgentWorkspace } from '../agent-workspace';

export function chatService({ agent }: AgentWorkspace): Service<typeof chatActions> {
  const { chats, preferences } = agent.context;
  return {
    list: ({ query, limit }) => listChats(agent, query, limit),
    create: ({ settings }) => agent.create(settings),
    get: ({ id }) => agent.get(id),
    events: ({ id, before }) => chats.events.page(agent.get(id).id, before),
    findCall: ({ callId }) => ({ id: chats.get(chatOfCall(callId)).id }),
    rename: ({ id, title }) => chats.set(id, 'title', title),
    delete: ({ id }) => agent.delete(id),
    configure: ({ id, settings }) => agent.configure(id, settings),

    send: ({ id, message }) => agent.send(id, message),
    resume: ({ id }) => agent.resume(id),
    stop: ({ id }) => agent.stop(id),
    decide: ({ id, ...decision }) => agent.decide(id, decision),
    compact: ({ id }) => agent.compact(id),

    tools: (setup) => chatTools(agent, setup),
    context: (setup) => contextMeter(agent, setup),
    exchange: ({ id, round }) => roundExchange(agent, id, round),

    defaults: () => preferences.defaults(),
    setDefaults: ({ settings }) => preferences.setDefaults(settings),
    presets: () => preferences.presets(),
    savePreset: ({ name, settings }) => preferences.savePreset(name, settings),
    deletePreset: ({ name }) => preferences.deletePreset(name),
    alwaysAllowed: () => [...preferences.alwaysAllowed().values()],
    revokeAlways: (tool) => preferences.setAlwaysAllowed(tool, false),

    skills: () => findSkills(agent.context),
    skill: async ({ name }) => openSkill(skillNamed(await findSkills(agent.context), name)),
  };
}
