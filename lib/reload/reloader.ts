import { basename } from 'node:path';
import type { Agent } from '../agent/agent';
import { reviewGrants } from '../agent/permissions/policy';
import { isToolsFile } from '../config/launch/custom-tools';
import type { ReloadSettings, ReloadState } from '../contract/actions/reload';
import { errorInfo } from '../contract/errors';
import { forComparing, type Runs } from '../explorer/runs';
import type { Connection } from '../mcp/connection';
import type { Hub } from '../mcp/hub';
import type { Collection } from '../store/documents';
import type { Store } from '../store/open-store';
import { isDataFile, SourceWatch } from './source-watch';
import { ToolHistory } from './tool-history';

const MOST_CHANGES_SHOWN = 50;
/** New tools reach the page before they are compared and stored. */
const HISTORY_DELAY_MS = 250;
/** A save this soon after another, as by a formatter, belongs to the same edit. */
const SAME_EDIT_MS = 10_000;

type Reload = NonNullable<ReloadState['last']>;

interface ReloaderOptions {
  hub: Hub;
  store: Store;
  agent: Agent;
  runs: Runs;
}

function localLaunch(connection: Connection | undefined) {
  const spec = connection?.spec;
  return spec?.state === 'ready' && spec.launch.transport === 'stdio' ? spec.launch : undefined;
}

/** Restarts a watched server when its source is saved, and keeps track of what changes in any server's tools. */
export class Reloader {
  readonly #options: ReloaderOptions;
  readonly #settings: Collection<Partial<ReloadSettings>>;
  readonly #history: ToolHistory;
  readonly #watches = new Map<string, SourceWatch>();
  readonly #reloads = new Map<string, Reload>();
  /** The servers whose last call is being made again. */
  readonly #repeating = new Map<string, Promise<void>>();
  #timer?: NodeJS.Timeout;

  constructor(options: ReloaderOptions) {
    const { store, agent } = options;
    this.#options = options;
    this.#settings = store.documents.collection('reload-settings');
    this.#history = new ToolHistory(store);
    store.changes.subscribe((topic) => {
      // At once, so that no call of a watched server's tool asks between a change and the renewal of its grant.
      if (topic === 'servers:catalogue' || topic === 'chat:setup')
        reviewGrants(agent.context, (server) => this.#settingsOf(server).watch);
      if (topic === 'servers') this.#timer ??= setTimeout(() => this.#catchUp(), HISTORY_DELAY_MS).unref();
    });
  }

  state(server: string): ReloadState {
    const { agent, hub } = this.#options;
    const differences = this.#history.differences(server);
    const shown = (tool: unknown) => (tool ? forComparing(tool) : '');
    return {
      ...this.#settingsOf(server),
      local: localLaunch(hub.find(server)) !== undefined,
      files: this.#watches.get(server)?.names ?? [],
      // A reload that failed is told by the server's own problem.
      last: hub.find(server)?.status === 'failed' ? undefined : this.#reloads.get(server),
      changeCount: differences.length,
      breakingCount: differences.filter(({ changes }) => changes[0]?.kind === 'breaking').length,
      changes: differences.slice(0, MOST_CHANGES_SHOWN).map(({ tool, before, after, changes }) => ({
        tool,
        kind: !before ? 'added' : !after ? 'removed' : 'changed',
        changes: changes.slice(0, MOST_CHANGES_SHOWN),
        before: shown(before),
        after: shown(after),
        lapsed: agent.context.grants.hasLapsed(server, tool),
      })),
    };
  }

  changed(): string[] {
    return this.#options.hub
      .connections()
      .flatMap(({ name }) => (this.#history.differences(name).length > 0 ? name : []));
  }

  configure(server: string, change: Partial<ReloadSettings>): void {
    this.#settings.set(server, { ...this.#settings.get(server), ...change });
    this.#syncWatches();
    this.#publish();
  }

  dismiss(server: string): void {
    this.#history.dismiss(server);
    this.#reloads.delete(server);
    this.#publish();
  }

  #settingsOf(server: string): ReloadSettings {
    const launch = localLaunch(this.#options.hub.find(server));
    const { watch = launch?.args.some(isToolsFile) ?? false, rerun = false } = this.#settings.get(server) ?? {};
    return { watch: watch && launch !== undefined, rerun };
  }

  async #catchUp(): Promise<void> {
    this.#timer = undefined;
    try {
      this.#syncWatches();
      const connected = this.#options.hub.connections().filter(({ status }) => status === 'connected');
      if ((await Promise.all(connected.map((connection) => this.#history.note(connection)))).includes(true))
        this.#publish();
    } catch (error) {
      console.error(`Changes to tools could not be noted: ${errorInfo(error).message}`);
    }
  }

  #syncWatches(): void {
    const { hub } = this.#options;
    for (const server of new Set([...this.#watches.keys(), ...hub.connections().map(({ name }) => name)])) {
      const launch = this.#settingsOf(server).watch ? localLaunch(hub.find(server)) : undefined;
      if (launch === this.#watches.get(server)?.launch) continue;
      this.#watches.get(server)?.close();
      if (launch)
        this.#watches.set(
          server,
          new SourceWatch(launch, (files) => void this.#onChange(server, files).catch(console.error)),
        );
      else this.#watches.delete(server);
      this.#publish();
    }
  }

  /**
   * A call may write a file that its server imports, and repeating it for that would never end. So only a change of
   * code leads to a repeat, and only if the repeat before cannot have made that change.
   */
  async #onChange(server: string, files: string[]): Promise<void> {
    const code = files.find((file) => !isDataFile(file));
    if (code === undefined) return this.#reloadForData(server, basename(files[0] ?? ''));
    const repeat = this.#repeating.get(server);
    if (repeat) await repeat;
    const latest = this.#reloads.get(server);
    const at = Date.now();
    const runs = latest && (repeat || at - latest.at < SAME_EDIT_MS) ? latest.runs : undefined;
    const reload = { at, file: basename(code), runs };
    if ((await this.#reload(server, reload)) && !repeat) await this.#repeatLastCall(server, reload);
  }

  /** The call that wrote the file still gets to answer, and what a save changed in its result stays on view. */
  async #reloadForData(server: string, file: string): Promise<void> {
    const earlier = this.#reloads.get(server);
    await this.#options.runs.settled(server);
    const latest = this.#reloads.get(server);
    const hasReloadedSince = latest !== undefined && latest !== earlier;
    if (!hasReloadedSince) await this.#reload(server, { at: Date.now(), file, runs: latest?.runs });
  }

  /** Says whether the server is up again, with no later reload under way. */
  async #reload(server: string, reload: Reload): Promise<boolean> {
    const connection = this.#options.hub.find(server);
    // What the person has stopped stays stopped.
    if (!connection || connection.summary().diagnosis?.code === 'stopped') return false;
    this.#reloads.set(server, reload);
    // Its present tools may be too new to have been noted.
    const noted = connection.status === 'connected' && this.#history.note(connection);
    connection.restart();
    this.#publish();
    await Promise.all([noted, connection.listed()]);
    this.#publish();
    return this.#reloads.get(server) === reload && connection.status === 'connected';
  }

  async #repeatLastCall(server: string, reload: Reload): Promise<void> {
    const { runs } = this.#options;
    const earlier = this.#settingsOf(server).rerun && runs.lastCallTo(server);
    if (!earlier) return;
    const again = runs.start(runs.requestOf(earlier.id));
    const repeat = again.finished.then(() => {
      // A save that changes nothing more leaves on view what the save before it changed.
      const isSame =
        reload.runs?.after === earlier.id && runs.textOf(earlier.id).outcome === runs.textOf(again.id).outcome;
      const before = (isSame && reload.runs?.before) || earlier.id;
      reload.runs = { tool: earlier.item.name, before, after: again.id };
    });
    this.#repeating.set(server, repeat);
    await repeat;
    // What the call has just written must be seen before the repeat counts as over.
    this.#watches.get(server)?.look();
    this.#repeating.delete(server);
    this.#publish();
  }

  #publish(): void {
    this.#options.store.changes.publish('reload');
  }
}
