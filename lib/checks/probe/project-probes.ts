import { basename, dirname } from 'node:path';
import { fingerprintOf } from '../../config/launch/digest';
import type { ProjectConfig } from '../../config/project-config';
import { errorInfo, PlugboardError } from '../../contract/errors';
import type { ProbePlan, ProbeState, SavedFindings } from '../../contract/probe';
import type { Messages } from '../../contract/text';
import { isSameJson, type Json } from '../../contract/values/json';
import type { Connection } from '../../mcp/connection';
import type { Hub } from '../../mcp/hub';
import { unlessAborted } from '../../mcp/waiting';
import type { Store } from '../../store/open-store';
import { specOf } from '../servers-to-check';
import { pathInProject } from '../tests/test-files';
import { messages as probeMessages } from './messages';
import { inTurn, type PreparedProbe, prepareProbe } from './plan';
import { probe } from './probe';
import { isTestable, saveFindings } from './save';

/** The page plans every tool, so that the person can choose among them. */
const MOST_TOOLS = 500;
/** The page asks again each time that it hears of progress, and calls follow one another faster than anyone reads. */
const PROGRESS_DELAY_MS = 200;

const messages = {
  tooManyTools: {
    en: `The page probes servers of up to ${MOST_TOOLS} tools. For this one, name the tools: plugboard probe SERVER TOOL…`,
    zh: `页面最多可探测含 ${MOST_TOOLS} 个工具的服务器。对于此服务器，请指定工具：plugboard probe SERVER TOOL…`,
  },
  running: { en: 'This server is already being probed.', zh: '此服务器正在探测中。' },
  stalePlan: {
    en: 'These calls are no longer the ones that would be made, so nothing was called. Open the probe again.',
    zh: '这些调用已不是实际将要发出的调用，因此未调用任何工具。请重新打开探测。',
  },
  changed: (tool: string) => ({
    en: `A fresh process of the server defines ${tool} differently, so nothing was called. Restart the server, and probe it again.`,
    zh: `服务器的新进程对 ${tool} 的定义不同，因此未调用任何工具。请重启服务器后再探测。`,
  }),
  gone: { en: 'That finding belongs to an earlier probe.', zh: '该问题属于较早的一次探测。' },
} satisfies Messages;

type Options = { projectDir: string; hub: Hub; config: ProjectConfig; store: Store };

/** The latest probe of each server, as the page sees it. Probes live here, so that a reload loses none. */
export class ProjectProbes {
  readonly #options: Options;
  readonly #plans = new Map<string, { id: string; prepared: PreparedProbe }>();
  readonly #runs = new Map<string, { state: ProbeState; abort: AbortController }>();

  constructor(options: Options) {
    this.#options = options;
  }

  states(): ProbeState[] {
    return [...this.#runs.values()].map(({ state }) => state);
  }

  /** It reads the connection in use, and so starts and calls nothing. */
  async plan(server: string, seed: number, signal: AbortSignal): Promise<ProbePlan & { id: string }> {
    const connection = this.#options.hub.connection(server);
    await unlessAborted(connection.listed(['tools']), signal);
    connection.assertConnected();
    if (connection.catalogue.tools.length > MOST_TOOLS) throw new PlugboardError('too_large', messages.tooManyTools);
    const prepared = await prepareProbe(this.#options, connection, { scope: 'all', seed });
    const id = fingerprintOf([prepared.plan, prepared.targets.map(({ definition }) => definition)]);
    this.#plans.set(server, { id, prepared });
    return { ...prepared.plan, id };
  }

  /** Makes the calls that the person was shown for these tools, and no others. It answers once it has started. */
  start(request: { server: string; plan: string; tools: string[]; creating?: string[]; timeoutMs?: number }): void {
    const { server, tools, creating, timeoutMs } = request;
    const { hub, config } = this.#options;
    if (this.#runs.get(server)?.state.running) throw new PlugboardError('conflict', messages.running);
    const shown = this.#plans.get(server);
    const targets = shown?.prepared.targets.filter(({ tool }) => tools.includes(tool)) ?? [];
    if (shown?.id !== request.plan || tools.some((name) => !targets.some(({ tool }) => tool === name)))
      throw new PlugboardError('conflict', messages.stalePlan);
    const spec = specOf(config, server);
    const prepared = { plan: shown.prepared.plan, targets: inTurn(targets, creating), timeoutMs };

    async function confirm({ catalogue }: Connection): Promise<PreparedProbe> {
      for (const { tool, definition } of targets) {
        const listed = catalogue.tools.findLast(({ name }) => name === tool);
        if (!listed || !isSameJson(listed as Json, definition as Json))
          throw new PlugboardError('conflict', messages.changed(tool));
      }
      return prepared;
    }

    const state: ProbeState = { server, startedAt: Date.now(), seed: prepared.plan.seed, running: true, tests: [] };
    const abort = new AbortController();
    const tell = (change: Partial<ProbeState>) => {
      Object.assign(state, change);
      this.#options.store.changes.publish('probe');
    };
    this.#runs.set(server, { state, abort });
    tell({});
    const onProgress = (progress: ProbeState['progress']) => {
      state.progress = progress;
      this.#options.store.changes.publishWithin('probe', PROGRESS_DELAY_MS);
    };
    probe(hub, spec, confirm, { signal: abort.signal, onProgress }).then(
      (report) =>
        tell({ running: false, report, tests: report.findings.map((each) => ({ isPossible: isTestable(each) })) }),
      (error) => tell({ running: false, error: abort.signal.aborted ? probeMessages.stopped : errorInfo(error).text }),
    );
  }

  stop(server: string): void {
    this.#runs.get(server)?.abort.abort();
  }

  /** Saves these findings, by their places in the report. The files are named from the tests folder. */
  save(server: string, startedAt: number, places: number[]): SavedFindings {
    const { config, projectDir, store } = this.#options;
    const state = this.#runs.get(server)?.state;
    if (!state?.report || state.startedAt !== startedAt) throw new PlugboardError('conflict', messages.gone);
    const chosen = state.tests.flatMap((test, place) =>
      test.isPossible && places.includes(place) ? { test, place } : [],
    );
    const findings = state.report.findings.filter((_, place) => chosen.some((each) => each.place === place));
    const folder = dirname(pathInProject(projectDir, 'probe.yaml'));
    const { files, takenOut } = saveFindings(config, folder, { ...state.report, findings });
    const names = files.map((file) => basename(file));
    for (const [index, { test }] of chosen.entries()) test.file = names[index];
    store.changes.publish('probe');
    store.changes.publish('tests');
    return { files: names, takenOut };
  }
}
