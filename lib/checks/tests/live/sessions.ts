import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../../agent/agent';
import { deleteChat } from '../../../agent/chats/chat-log';
import type { ProjectConfig } from '../../../config/project-config';
import { errorInfo, PlugboardError } from '../../../contract/errors';
import {
  countRuns,
  type LiveSession,
  type LiveSetup,
  type LiveState,
  MOST_PAGE_RUNS,
  passesLive,
} from '../../../contract/live-tests';
import { TESTS_FOLDER } from '../../../contract/saved-tests';
import { pace } from '../../../mcp/waiting';
import type { Collection } from '../../../store/documents';
import type { Store } from '../../../store/open-store';
import { loadTest } from '../load-test';
import { messages as testMessages } from '../messages';
import { pathInProject, revisionOf } from '../test-files';
import type { SavedTest } from '../test-format';
import { runLive } from './live';
import { messages } from './messages';

type Options = { projectDir: string; agent: Agent; config: ProjectConfig; store: Store };

interface Stored {
  revision: string;
  /** The process that made the runs. */
  owner: string;
  session: LiveSession;
}

/** The live runs that the page starts. They cost money, so each test's latest are stored as they end. */
export class LiveSessions {
  readonly #options: Options;
  readonly #stored: Collection<Stored>;
  readonly #running = new Map<string, { abort: AbortController; stored: Stored }>();
  /** The page asks again after every run, and a long test is slow to parse. */
  #parsed?: { revision: string; script: Promise<LiveState['script']> };

  constructor(options: Options) {
    this.#options = options;
    this.#stored = options.store.documents.collection('live-sessions');
    // A test that is deleted takes its Stop button with it.
    options.store.changes.subscribe((topic) => {
      if (topic !== 'tests') return;
      for (const file of this.#running.keys()) if (this.#isGone(file)) this.stop(file);
    });
  }

  async state(file: string): Promise<LiveState> {
    const path = pathInProject(this.#options.projectDir, file);
    const revision = revisionOf(path);
    if (this.#parsed?.revision !== revision) this.#parsed = { revision, script: scriptAt(path) };
    const script = await this.#parsed.script;
    const stored = this.#running.get(file)?.stored ?? this.#stored.get(file);
    const session = stored && { ...this.#sessionOf(file, stored), isStale: stored.revision !== revision };
    return { script, session };
  }

  /** How the latest runs went, for each test that has not changed since. */
  statuses(): Record<string, LiveSession['status']> {
    const all = new Map([
      ...this.#stored.entries(),
      ...[...this.#running].map(([file, { stored }]) => [file, stored] as const),
    ]);
    const isCurrent = (file: string, { revision }: Stored) =>
      !this.#isGone(file) && revision === revisionOf(pathInProject(this.#options.projectDir, file));
    return Object.fromEntries(
      [...all]
        .filter((each) => isCurrent(...each))
        .map(([file, stored]) => [file, this.#sessionOf(file, stored).status]),
    );
  }

  #sessionOf(file: string, { session }: Stored): LiveSession {
    const wasCutOff = session.status === 'running' && !this.#isRunning(file);
    return wasCutOff ? { ...session, status: 'stopped', chatId: undefined } : session;
  }

  /** Runs only the revision that the person was shown. */
  async start(file: string, revision: string, setup: LiveSetup): Promise<void> {
    const { projectDir, store } = this.#options;
    const loaded = await loadTest(pathInProject(projectDir, file));
    if (this.#isRunning(file)) throw new PlugboardError('conflict', testMessages.alreadyRunning);
    if (countRuns(setup) > MOST_PAGE_RUNS) throw new PlugboardError('too_large', messages.tooManyRuns(MOST_PAGE_RUNS));
    if (loaded.revision !== revision) throw new PlugboardError('conflict', testMessages.stale);

    store.owners.hold();
    const session: LiveSession = { status: 'running', setup, startedAt: Date.now(), live: [], notes: [] };
    const running = { abort: new AbortController(), stored: { revision, owner: store.owners.self, session } };
    this.#running.set(file, running);
    store.changes.publish('live');
    this.#run(file, loaded.test, running.stored, running.abort.signal)
      .catch((error) => console.error(`The end of a live test could not be stored: ${errorInfo(error).message}`))
      .finally(() => {
        this.#running.delete(file);
        store.changes.publish('live');
      });
  }

  stop(file: string): void {
    this.#running.get(file)?.abort.abort();
  }

  async #run(file: string, test: SavedTest, stored: Stored, signal: AbortSignal): Promise<void> {
    const { session } = stored;
    const { agent, config, store } = this.#options;
    const earlier = this.#stored.get(file);
    const earlierChats = agent.context.chats.unlistedIn(file);
    let ending: LiveSession['status'];
    try {
      const { live } = await runLive(
        {
          ...{ ...session.setup, agent, config, signal, chatGroup: file },
          onProgress: (report, chatId) => {
            Object.assign(session, report, { chatId });
            this.#stored.set(file, stored);
            store.changes.publish('live');
          },
        },
        test,
      );
      ending = passesLive(live) ? 'passed' : 'failed';
    } catch (error) {
      const { code, text } = errorInfo(error);
      ending = signal.aborted || code === 'cancelled' ? 'stopped' : 'failed';
      if (ending === 'failed') session.problem = text;
    }
    session.chatId = undefined;
    // A start that never got to a run must not cost the results that were there.
    if (earlier && session.live.length === 0) {
      const { status } = earlier.session;
      const kept = { ...earlier.session, status: status === 'running' ? 'stopped' : status, problem: session.problem };
      return this.#stored.set(file, { ...earlier, session: kept });
    }
    await this.#deleteOldChats(file, new Set(earlierChats));
    // Only now, since whoever sees the end may start again at once.
    session.status = ending;
    this.#stored.set(file, stored);
  }

  /** Deletes the chats of this test's earlier runs, and all that is kept for tests that are gone. */
  async #deleteOldChats(file: string, earlier: Set<string>): Promise<void> {
    const { chats } = this.#options.agent.context;
    const gone = this.#stored
      .entries()
      .map(([other]) => other)
      .filter((other) => !this.#isRunning(other) && this.#isGone(other));
    // The person may have gone on with an earlier chat meanwhile, which takes it out of its group.
    const old = chats.unlistedIn(file).filter((id) => earlier.has(id));
    for (const id of [...old, ...gone.flatMap((group) => chats.unlistedIn(group))]) {
      await deleteChat(chats, id);
      await pace();
    }
    for (const other of gone) this.#stored.delete(other);
  }

  #isGone(file: string): boolean {
    return !existsSync(join(this.#options.projectDir, TESTS_FOLDER, file));
  }

  #isRunning(file: string): boolean {
    if (this.#running.has(file)) return true;
    const stored = this.#stored.get(file);
    return stored?.session.status === 'running' && this.#options.store.owners.isAliveElsewhere(stored.owner);
  }
}

async function scriptAt(path: string): Promise<LiveState['script']> {
  try {
    const { prompt: prompts = [], live } = (await loadTest(path)).test;
    const { allow = [], ignore = [], answer = {}, pass = 1 } = live ?? {};
    return { prompts, allow, ignore, answer, pass };
  } catch {
    // The test's page says what is wrong with the file.
    return undefined;
  }
}
