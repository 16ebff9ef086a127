import type { Decision, NewMessage, Step } from '../contract/actions/chat';
import type { ChatDetails, ChatSummary } from '../contract/chat/chat';
import type { ChatEvent, RunEnding } from '../contract/chat/events';
import type { ChatSettings } from '../contract/chat/settings';
import { errorInfo, PlugboardError } from '../contract/errors';
import type { Text } from '../contract/text';
import { excerpt } from '../contract/values/shorten';
import { type ChatRow, ChatStore } from '../store/chats/chat-store';
import { searchableText } from '../store/chats/search';
import { deleteChat, eraseDeleted } from './chats/chat-log';
import { type Harness, OpenChat } from './chats/open-chat';
import { type PreparedMessage, prepareMessage } from './content/attachments';
import type { AgentContext, AgentOptions } from './context';
import { closeBrokenRun, Run } from './loop/run';
import type { ToolCalls } from './loop/tool-calls';
import { messages } from './messages';
import { Grants } from './permissions/grants';
import { Preferences } from './preferences';

const MOST_IDLE_CHATS = 8;
const LONGEST_TITLE = 80;

const INTERRUPTED: RunEnding = { status: 'interrupted', reason: messages.runInterrupted };

const titleFrom = (message: ChatEvent) => excerpt(searchableText(message), LONGEST_TITLE);

/** The project's chats, and the runs that this process has started in them. */
export class Agent {
  readonly context: AgentContext;
  readonly #chats: ChatStore;
  /** Least recently used first. */
  readonly #open = new Map<string, OpenChat>();
  readonly #runs = new Map<string, { run: Run; ended: Promise<void> }>();
  /** Messages whose attachments are being read. */
  readonly #preparing = new Map<string, AbortController>();
  readonly #harnesses = new Map<string, Harness>();
  #closed = false;

  constructor(options: AgentOptions) {
    this.#chats = new ChatStore(options.store);
    this.context = {
      ...options,
      chats: this.#chats,
      preferences: new Preferences(options),
      grants: new Grants(options.store),
    };
    for (const row of this.#chats.owned()) this.summary(row);
    // A full disk must not keep chats from being read. The next deletion or start tries again.
    eraseDeleted(this.#chats).catch(() => {});
  }

  /** A chat in a `group` stays out of the list of chats, until the person goes on with it. */
  create(settings: Partial<ChatSettings> = {}, group?: string): ChatDetails {
    return this.get(this.#chats.create({ ...this.context.preferences.defaults(), ...settings }, group));
  }

  /** Puts an idle chat under a live test's control, or ends that. */
  setHarness(id: string, harness: Harness | undefined): void {
    if (harness) this.#harnesses.set(id, harness);
    else this.#harnesses.delete(id);
    this.#open.delete(id);
  }

  get(id: string): ChatDetails {
    return { ...this.summary(this.#chats.get(id)), settings: this.#chats.settings(id) };
  }

  /** Also closes the chat's run if the process that had it is gone. */
  summary({ id, title, createdAt, updatedAt, owner, branch }: ChatRow): ChatSummary {
    const run = this.#runs.get(id)?.run;
    let isRunning = run !== undefined;
    try {
      isRunning ||= owner !== null && !this.#recoverIfOrphaned(id, owner);
    } catch {
      // A full disk must not keep chats from being read. The next look tries again.
    }
    return {
      id,
      title,
      createdAt,
      updatedAt,
      branch,
      status: run?.calls.isWaiting ? 'waiting' : isRunning ? 'running' : 'idle',
    };
  }

  /** The chat as it is kept in memory. Only the few that were used last stay there. */
  open(id: string): OpenChat {
    const known = this.#open.get(id);
    const chat =
      known && (this.#runs.has(id) || known.log.isCurrent)
        ? known
        : new OpenChat(this.context, id, this.#harnesses.get(id));
    this.#open.delete(id);
    this.#open.set(id, chat);
    const idle = [...this.#open.keys()].filter((other) => !this.#runs.has(other));
    for (const other of idle.slice(0, -MOST_IDLE_CHATS)) this.#open.delete(other);
    return chat;
  }

  configure(id: string, change: Partial<ChatSettings>): void {
    this.open(id).configure(change);
    if ('actAs' in change) this.releaseClients();
  }

  /** Ends the connections of the clients that no open chat acts as. `kept` is that of a chat that is not created yet. */
  releaseClients(kept?: ChatSettings['actAs']): void {
    this.context.hub.releaseOthers([kept, ...[...this.#open.values()].map(({ settings }) => settings.actAs)]);
  }

  /** Resolves once the run has started. If one of the chats refuses the message, none gets it. */
  async send(id: string, message: NewMessage, alsoIn: string[] = [], signal?: AbortSignal): Promise<void> {
    const chats = [...new Set([id, ...alsoIn])].map((id) => ({ id, preparing: new AbortController() }));
    for (const { id } of chats) this.#refuseIfBusy(id);
    for (const { preparing } of chats) signal?.addEventListener('abort', () => preparing.abort());
    let prepared: PreparedMessage[];
    try {
      for (const { id, preparing } of chats) this.#preparing.set(id, preparing);
      prepared = await Promise.all(
        chats.map(async ({ id, preparing }) => {
          const chat = this.open(id);
          await chat.log.loadHistory();
          return prepareMessage(this.context, chat, message, preparing.signal);
        }),
      );
    } finally {
      for (const { id } of chats) this.#preparing.delete(id);
    }
    for (const [index, { id, preparing }] of chats.entries()) {
      this.#start(id, 'answer', prepared[index]);
      if (preparing.signal.aborted) this.stop(id);
    }
  }

  /** Starts a run with a message whose attachments have been read before. */
  sendPrepared(id: string, message: PreparedMessage): void {
    this.#start(id, 'answer', message);
  }

  resume(id: string): void {
    this.#refuseIfEmpty(id);
    this.#start(id, 'answer');
  }

  compact(id: string): void {
    this.#refuseIfEmpty(id);
    this.#start(id, 'compact');
  }

  /** Takes messages, results or a summary that the model has not answered out of its history. */
  drop(id: string, seqs: number[]): void {
    this.context.store.database.transaction(() => {
      this.#refuseIfBusy(id);
      const { log } = this.open(id);
      if (!seqs.every((seq) => log.history.unanswered.includes(seq))) {
        throw new PlugboardError('conflict', messages.notDroppable);
      }
      log.drop(seqs);
      if (log.history.messages.length > 0) return;
      // Nothing is left, so the next message names the chat, unless the person has named it.
      const titles = this.#chats.events.ofType(id, 'message').map(titleFrom);
      if (titles.includes(this.#chats.get(id).title)) this.#chats.set(id, 'title', '');
    });
    this.#chats.announceContext(id);
  }

  decide(id: string, decision: Decision): void {
    this.#callsOf(id, messages.notWaiting).decide(decision);
  }

  hold(id: string, callId: string): void {
    this.#callsOf(id, messages.notWaiting).hold(callId);
  }

  step(id: string, step: Step): void {
    this.#callsOf(id, messages.notPaused).endPause(step);
  }

  stop(id: string): void {
    this.#preparing.get(id)?.abort();
    const running = this.#runs.get(id);
    if (running) running.run.stop({ status: 'stopped' });
    else if (this.get(id).status !== 'idle') throw new PlugboardError('conflict', messages.runsElsewhere);
  }

  /** Resolves once this process has no run in the chat. */
  async ended(id: string): Promise<void> {
    await this.#runs.get(id)?.ended;
  }

  async delete(id: string): Promise<void> {
    this.stop(id);
    await this.ended(id);
    this.#open.delete(id);
    await deleteChat(this.#chats, id);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { run } of this.#runs.values()) run.stop(INTERRUPTED);
    await Promise.all([...this.#runs.values()].map(({ ended }) => ended));
  }

  #callsOf(id: string, ifIdle: Text): ToolCalls {
    const running = this.#runs.get(id);
    if (!running) throw new PlugboardError('conflict', ifIdle);
    return running.run.calls;
  }

  #refuseIfBusy(id: string): void {
    if (this.#closed) throw new PlugboardError('conflict', messages.shuttingDown);
    const { owner } = this.#chats.get(id);
    const isBusy =
      this.#preparing.has(id) || this.#runs.has(id) || (owner !== null && !this.#recoverIfOrphaned(id, owner));
    if (isBusy) throw new PlugboardError('conflict', messages.busy);
  }

  #refuseIfEmpty(id: string): void {
    if (this.open(id).log.history.messages.length === 0) throw new PlugboardError('conflict', messages.nothingYet);
  }

  /** Closes the chat's run if the process that owned it is gone, and says whether it did. */
  #recoverIfOrphaned(id: string, owner: string): boolean {
    const chats = this.#chats;
    // A run of this process that is no longer in `#runs` could not store its end.
    if (this.context.store.owners.isAliveElsewhere(owner)) return false;
    this.context.store.database.transaction(() => {
      if (chats.get(id).owner !== owner) return;
      closeBrokenRun(chats, id, INTERRUPTED);
      chats.release(id);
    });
    return true;
  }

  #start(id: string, work: 'answer' | 'compact', message?: PreparedMessage): void {
    this.#refuseIfBusy(id);
    const chat = this.context.store.database.transaction(() => {
      if (!this.#chats.claim(id)) throw new PlugboardError('conflict', messages.busy);
      const chat = this.open(id);
      if (!chat.harness) this.#chats.relist(id);
      // A later change of the default, or of the provider's address, must not send this chat's history elsewhere.
      const { model, modelOrigin } = chat.settings;
      if (modelOrigin === undefined) chat.configure({ model: model ?? this.context.models.defaultReference() });
      if (message) this.#addMessage(chat, message);
      chat.log.append({ type: 'run_started', settings: chat.settings });
      return chat;
    });
    const run = new Run(chat.context, chat);
    const ended = run[work]()
      .then(
        (ending) => void chat.log.append({ type: 'run_ended', ...ending, usage: chat.log.runUsage }),
        (error) => closeBrokenRun(this.#chats, id, run.stopped ?? { status: 'error', reason: errorInfo(error).text }),
      )
      .then(() => this.#chats.release(id))
      .catch((error) => {
        console.error(`The end of a run could not be stored: ${errorInfo(error).message}`);
        this.#chats.announce(id);
      })
      .finally(() => this.#runs.delete(id));
    this.#runs.set(id, { run, ended });
    this.#chats.announce(id);
  }

  #addMessage({ log }: OpenChat, { event, forModel, warnings }: PreparedMessage): void {
    const stored = log.append(event(), forModel);
    for (const text of warnings) log.append({ type: 'notice', level: 'warning', text });
    if (this.#chats.get(log.chatId).title) return;
    this.#chats.set(log.chatId, 'title', titleFrom(stored));
  }
}
