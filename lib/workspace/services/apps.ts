import { appUriOf } from '../../agent/tools/app-uri';
import { AppAccess } from '../../apps/access';
import { messages } from '../../apps/messages';
import { readApp } from '../../apps/resource';
import { ViewOrigin } from '../../apps/view-origin';
import type { Service } from '../../contract/action';
import type { appsActions } from '../../contract/actions/apps';
import { PlugboardError } from '../../contract/errors';
import { objectOr, stringifyJson } from '../../contract/json';
import type { AgentWorkspace } from '../agent-workspace';

export function appsService(workspace: AgentWorkspace): Service<typeof appsActions> {
  const { hub, agent, masker, store, traffic, origin = '' } = workspace;
  let views: ViewOrigin | undefined;

  return {
    tools: () =>
      hub
        .connections()
        .flatMap(({ name, catalogue }) =>
          catalogue.tools.filter(appUriOf).map((tool) => ({ server: name, tool: tool.name })),
        ),

    async open({ server, tool: name, callId, relaxed }, signal) {
      const connection = hub.connection(server);
      const tool = connection.catalogue.tools.findLast((listed) => listed.name === name);
      const uri = tool && appUriOf(tool);
      if (!uri) throw new PlugboardError('not_found', messages.noApp(name));
      const { html, ui } = await readApp(connection, uri, { callId, signal });
      views ??= new ViewOrigin(origin);
      return { ...(await views.publish(html, ui, relaxed)), uri, tool: objectOr(tool) };
    },

    unpack: ({ id, value }) => objectOr(id === undefined ? masker.unmask(value) : store.payloads.read(id)),

    async callTool({ name, arguments: args, approval, ...call }, signal) {
      const access = new AppAccess(agent, call);
      const { asks, insists } = access.toTool(name);
      if (asks && !approval) return { asks: { arguments: masker.mask(args), insists } };
      if (approval === 'always') access.allowAlways(name);
      const result = await hub.connection(call.server).callTool(name, args, { callId: call.callId, signal });
      return { result: objectOr(result) };
    },

    async readResource({ uri, ...call }, signal) {
      new AppAccess(agent, call).checkResources();
      return objectOr(await hub.connection(call.server).readResource(uri, { callId: call.callId, signal }));
    },

    listResources(call) {
      new AppAccess(agent, call).checkResources();
      const { resources, resourceTemplates } = hub.connection(call.server).catalogue;
      return { resources: resources.map(objectOr), resourceTemplates: resourceTemplates.map(objectOr) };
    },

    record({ server, callId, viewId, frames }) {
      for (const frame of frames) {
        traffic.record({ kind: 'frame', server, callId, view: viewId, text: stringifyJson(frame.message), ...frame });
      }
    },
  };
}
