import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import type { Tool } from '@modelcontextprotocol/client';
import { toolChanges } from '../checks/snapshot/changes';
import { digest } from '../config/launch/digest';
import { CHANGE_KINDS, type Change } from '../contract/snapshots';
import { isSameJson } from '../contract/values/json';
import type { Connection } from '../mcp/connection';
import { parsePieces, writeInSlices } from '../mcp/json-in-slices';
import { areSameInSlices, mapInSlices } from '../mcp/waiting';
import type { Collection } from '../store/documents';
import type { Store } from '../store/open-store';

export interface Difference {
  tool: string;
  before?: Tool;
  after?: Tool;
  /** Worst first, and never empty. */
  changes: Change[];
}

/** The tools that differ, those with a breaking change first. */
async function differences(before: Tool[], after: Tool[]): Promise<Difference[]> {
  const [old, present] = [before, after].map((tools) => new Map(tools.map((tool) => [tool.name, tool])));
  const found = await mapInSlices([...new Set([...after, ...before].map(({ name }) => name))], (tool) => {
    const [was, now] = [old?.get(tool), present?.get(tool)];
    return { tool, before: was, after: now, changes: toolChanges(tool, was, now) };
  });
  return CHANGE_KINDS.flatMap((kind) => found.filter(({ changes }) => changes[0]?.kind === kind));
}

/** A list that cannot be read leaves nothing to compare with, and is written anew. */
async function readTools(file: string): Promise<Tool[] | undefined> {
  const tools = await parsePieces(createReadStream(file, 'utf8'), 1).catch(() => undefined);
  return Array.isArray(tools) ? (tools as Tool[]) : undefined;
}

interface Known {
  /** Tells one connection from the next. */
  startedAt?: number;
  /** The tools of the connection before, unless the person has seen the difference. */
  baseline?: Tool[];
  tools: Tool[];
  differences: Difference[];
  /** Whether its file holds these tools. */
  isStored: boolean;
}

/** How each server's tools differ from those of its last connection, also across restarts of Plugboard. */
export class ToolHistory {
  /** Each list has a file, since the database takes a value only in one piece. */
  readonly #folder: string;
  /** Where version 0.1.0 kept the lists. */
  readonly #inDatabase: Collection<Tool[]>;
  readonly #unfinished: Store['unfinished'];
  readonly #known = new Map<string, Known>();
  /** Each look builds on the one before it. */
  #latest: Promise<unknown> = Promise.resolve();

  constructor({ folder, documents, unfinished }: Store) {
    this.#unfinished = unfinished;
    this.#folder = join(folder, 'last-tools');
    this.#inDatabase = documents.collection('last-tools');
  }

  /** Takes a look at a connected server, and says whether its tools are new to it. */
  note(connection: Connection): Promise<boolean> {
    const { name, startedAt } = connection.summary();
    const { tools } = connection.catalogue;
    const compare = () => this.#compare(name, startedAt, tools);
    const noted = this.#latest.then(compare, compare);
    this.#latest = noted;
    this.#unfinished.add(noted);
    return noted.finally(() => this.#unfinished.delete(noted));
  }

  async #compare(name: string, startedAt: number | undefined, tools: Tool[]): Promise<boolean> {
    const earlier = this.#known.get(name);
    if (earlier?.tools === tools) return false;
    const file = join(this.#folder, `${digest(name)}.json`);
    const inFile = earlier ? undefined : await readTools(file);
    const before = earlier?.tools ?? inFile ?? this.#inDatabase.get(name);
    const isSame = before !== undefined && (await areSameInSlices(before, tools, isSameJson));
    // A restart with the same tools, as after a formatter's save, must not wipe what the one before it changed.
    const keepsBaseline = earlier && (earlier.startedAt === startedAt || (earlier.differences.length > 0 && isSame));
    const baseline = keepsBaseline ? earlier.baseline : isSame ? tools : before;
    const found = baseline && baseline !== tools ? await differences(baseline, tools) : [];
    const isStored = isSame && (earlier?.isStored ?? inFile !== undefined);
    const known = { startedAt, baseline, tools, differences: found, isStored };
    this.#known.set(name, known);
    if (!isStored) await writeInSlices(file, tools, 1, { mode: 0o600 });
    known.isStored = true;
    if (!earlier && !inFile) this.#inDatabase.delete(name);
    return true;
  }

  differences(server: string): Difference[] {
    return this.#known.get(server)?.differences ?? [];
  }

  dismiss(server: string): void {
    const known = this.#known.get(server);
    if (known) Object.assign(known, { baseline: undefined, differences: [] });
  }
}
