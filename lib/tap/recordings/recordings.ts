import { readFile, rm } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { isInside } from '../../config/paths';
import type { ProjectConfig } from '../../config/project-config';
import type { ProjectServer } from '../../config/project-servers';
import { suggestName } from '../../config/transfer/server-names';
import { PlugboardError } from '../../contract/errors';
import type { RecordingSummary } from '../../contract/recordings';
import type { ServerEntry } from '../../contract/servers/config';
import type { Secrets } from '../../secrets/secrets';
import type { Store } from '../../store/open-store';
import { messages } from '../messages';
import { Conversation } from './conversation';
import { type About, type Extent, extentOf, FILES, isRecordingId, recordingIds, recordingsFolder } from './files';
import type { TextPieces } from './import-trace';
import { RecordingReader } from './reader';
import { Recording } from './recording';

const POLL_MS = 250;
const MOST_OPEN = 3;
/** A client names itself in its first message. */
const START_BYTES = 64_000;

interface Options {
  dataDir: string;
  projectDir: string;
  store: Pick<Store, 'payloads'>;
  secrets: Secrets;
  config: ProjectConfig;
}

interface Found {
  about: About;
  extent: Extent;
  client?: string;
}

/**
 * A client starts the tap from any folder, so `--project` alone settles where a recording belongs. Without it, one
 * that was started in a project belongs there and to the project that holds the server's files. Any other, as from a
 * desktop client, is shown in every project rather than in none.
 */
function belongsTo(projectDir: string, { project, startedIn, entry = {} }: About): boolean {
  if (project !== undefined) return relative(project, projectDir) === '';
  if (startedIn === undefined) return true;
  const paths = [entry.command ?? '', ...(entry.args ?? [])].map((word) => resolve(startedIn, word));
  return [startedIn, ...paths].some((path) => isInside(projectDir, path));
}

/** Whether a server of the project is the one that was tapped, or is itself a tap in front of that one. */
function isSameServer({ spec }: ProjectServer, { command = '', args = [], cwd = '', url }: ServerEntry): boolean {
  if (spec.state !== 'ready') return false;
  const { launch } = spec;
  if (launch.transport !== 'stdio') return URL.canParse(launch.url) && url === new URL(launch.url).href;
  const tapped = [command, ...args];
  const own = [launch.command, ...launch.args].slice(-tapped.length);
  // Variables stand in the recording where secrets were.
  const isSame = (word: string, index: number) =>
    word === own[index] || word.includes('${') || resolve(cwd, word) === resolve(launch.cwd, own[index] ?? '');
  return url === undefined && own.length === tapped.length && tapped.every(isSame);
}

/** The recordings of one project. Taps write them from other processes, whether or not Plugboard is running. */
export class Recordings {
  readonly #options: Options;
  readonly #found = new Map<string, Found>();
  /** Least recently used first. */
  readonly #open = new Map<string, Recording>();
  #isClosed = false;

  constructor(options: Options) {
    this.#options = options;
  }

  /** Newest first. */
  async list(): Promise<RecordingSummary[]> {
    const found = await this.#findAll();
    const { servers } = this.#options.config.snapshot();
    return found.map(([id, each]) => this.#summaryOf(id, each, servers)).sort((a, b) => b.startedAt - a.startedAt);
  }

  /** A recording as far as it has got. Ask again for each use: that reads only what is new. */
  async open(id: string): Promise<Recording> {
    const { store, secrets, config } = this.#options;
    const found = await this.#require(id);
    const summary = this.#summaryOf(id, found, config.snapshot().servers);
    const recording =
      this.#open.get(id) ??
      new Recording(
        { folder: this.#folder(id), summary, entry: found.about.entry, takenOut: found.about.takenOut },
        { payloads: store.payloads, secrets },
      );
    this.#open.delete(id);
    this.#open.set(id, recording);
    for (const old of [...this.#open.keys()].slice(0, -MOST_OPEN)) this.#close(old);
    await recording.catchUp(summary.configuredAs);
    return recording;
  }

  /** Stores the text of an exported trace, and gives a recording for each of its servers. It starts nothing. */
  async import(text: TextPieces): Promise<RecordingSummary[]> {
    const { importTrace } = await import('./import-trace');
    const ids = await importTrace(this.#options.dataDir, this.#options.projectDir, text);
    return (await this.list()).filter(({ id }) => ids.includes(id));
  }

  async remove(id: string): Promise<void> {
    if ((await this.#require(id)).extent.live) throw new PlugboardError('conflict', messages.stillRecording);
    this.#close(id);
    this.#found.delete(id);
    await rm(this.#folder(id), { recursive: true, force: true });
  }

  /** Calls back with the recordings that have appeared, grown, ended or gone. Returns a function that stops it. */
  watch(onChange: (ids: string[]) => void): () => void {
    let before = new Map<string, string>();
    let timer: NodeJS.Timeout | undefined;
    const look = async () => {
      if (this.#isClosed) return;
      const found = await this.#findAll();
      const now = new Map(
        found.map(([id, { extent }]) => [id, JSON.stringify([extent.live, extent.segments.at(-1)])] as const),
      );
      const changed = [...new Set([...now.keys(), ...before.keys()])].filter((id) => now.get(id) !== before.get(id));
      before = now;
      if (timer && changed.length > 0) onChange(changed);
      timer?.refresh();
    };
    timer = setTimeout(look, POLL_MS).unref();
    return () => {
      clearTimeout(timer);
      timer = undefined;
    };
  }

  close(): void {
    this.#isClosed = true;
    for (const id of this.#open.keys()) this.#close(id);
  }

  #close(id: string): void {
    this.#open.get(id)?.close();
    this.#open.delete(id);
  }

  #folder(id: string): string {
    return join(recordingsFolder(this.#options.dataDir), id);
  }

  async #require(id: string): Promise<Found> {
    const found = isRecordingId(id) && (await this.#find(id));
    if (!found) throw new PlugboardError('not_found', messages.noSuchRecording(id));
    return found;
  }

  async #findAll(): Promise<[string, Found][]> {
    const ids = await recordingIds(this.#options.dataDir);
    for (const id of this.#found.keys()) if (!ids.includes(id)) this.#found.delete(id);
    const found = await Promise.all(ids.map(async (id) => [id, await this.#find(id)] as const));
    return found.filter((pair): pair is [string, Found] => pair[1] !== undefined);
  }

  /** Undefined for a recording of another project, and for one whose first file is still being written. */
  async #find(id: string): Promise<Found | undefined> {
    const folder = this.#folder(id);
    const known = this.#found.get(id);
    const about = known?.about ?? (await readAbout(folder));
    if (!about) return undefined;
    const isOurs = belongsTo(this.#options.projectDir, about);
    if (known && (!isOurs || known.extent.hasEnded)) return isOurs ? known : undefined;
    const extent = await extentOf(folder);
    const needsClient = isOurs && known?.client === undefined && extent.bytes !== known?.extent.bytes;
    const found = { about, extent, client: needsClient ? await clientOf(folder, extent) : known?.client };
    this.#found.set(id, found);
    return isOurs ? found : undefined;
  }

  #summaryOf(id: string, { about, extent, client = '' }: Found, servers: ProjectServer[]): RecordingSummary {
    const { source, startedAt, name, entry = {}, watch = false } = about;
    const configured =
      servers.find((server) => server.name === name) ??
      (source === 'tap' ? servers.find((server) => isSameServer(server, entry)) : undefined);
    const server = name ?? configured?.name ?? suggestName(entry);
    const { live, bytes } = extent;
    return { id, server, client, startedAt, live, source, watch, configuredAs: configured?.name, bytes };
  }
}

async function readAbout(folder: string): Promise<About | undefined> {
  try {
    return JSON.parse(await readFile(join(folder, FILES.about), 'utf8'));
  } catch {
    return undefined;
  }
}

async function clientOf(folder: string, { segments }: Extent): Promise<string | undefined> {
  const conversation = new Conversation();
  let hasSpoken = false;
  const reader = new RecordingReader(folder, (event) => {
    hasSpoken ||= event.kind === 'frame';
    conversation.note(event);
  });
  const [first] = segments;
  // An imported recording begins with its server's definitions, which may be long.
  for (let bytes = START_BYTES; first && !hasSpoken && bytes <= 64 * START_BYTES; bytes *= 4)
    await reader.readTo({ segments: [{ ...first, bytes: Math.min(first.bytes, bytes) }] });
  return conversation.declared.client.name;
}
