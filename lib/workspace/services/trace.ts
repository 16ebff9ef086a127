import type { Service } from '../../contract/action';
import type { traceActions } from '../../contract/actions/trace';
import { errorInfo, PlugboardError } from '../../contract/errors';
import { isJsonObject, type JsonObject, parseJson, withinDepth } from '../../contract/values/json';
import type { AgentWorkspace } from '../agent-workspace';
import { backToServer } from '../returning-masks';

function paramsIn(text: string): JsonObject | undefined {
  if (text.trim() === '') return undefined;
  let reason = '';
  try {
    const params = parseJson(text);
    if (isJsonObject(params)) return withinDepth(params);
  } catch (error) {
    reason = ` ${errorInfo(error).message}`;
  }
  throw new PlugboardError('bad_request', {
    en: `The params must be a JSON object, or left empty.${reason}`,
    zh: `params 必须是 JSON 对象，或者留空。${reason}`,
  });
}

export function traceService(workspace: AgentWorkspace): Service<typeof traceActions> {
  const { traffic, trafficOf, hub } = workspace;
  return {
    window: async ({ filter, count, from }) => (await trafficOf(filter.recording)).window(filter, count, from),
    detail: async ({ id, recording }) => (await trafficOf(recording)).detail(id),
    clear: () => traffic.clear(),
    async send({ server, method, params, callId }, signal) {
      try {
        await hub
          .connection(server)
          .sendRaw(method, paramsIn(backToServer(workspace, server, params)), { callId, signal });
      } catch (error) {
        if (!traffic.replyTo(callId)) throw error;
      }
      return { reply: traffic.replyTo(callId) };
    },
  };
}
