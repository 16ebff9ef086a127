import { randomBytes } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { type ErrorInfo, errorInfo, PlugboardError } from '../contract/errors';
import { type ItemRef, itemId } from '../contract/explorer/explorer';
import type { ListedRun, Repeat, Run, RunStatus, RunSummary, RunText } from '../contract/explorer/runs';
import { stringifyJson } from '../contract/values/json';
import { excerpt, shorten } from '../contract/values/shorten';
import type { CallOutcome } from '../mcp/calls/outcome';
import type { Hub } from '../mcp/hub';
import type { RpcError } from '../mcp/json-rpc';
import type { Store } from '../store/open-store';
import { RunStore } from '../store/runs';
import { messages } from './messages';
import { repeat, Tally } from './repeat';
import { callOf, type Request, uriOf } from './request';

const RECENT_RUNS = 50;
const PREVIEW_LENGTH = 200;
const ERROR_LENGTH = 4000;
export const LARGEST_COMPARED_MB = 2;
/** A quick run's result reaches the page, and is drawn, before the history is tidied and announced. */
const HISTORY_DELAY_MS = 60;
/** How often a page that shows another process's run is told to ask again. */
const ELSEWHERE_POLL_MS = 1000;

interface LiveRun {
  run: Run;
  abort: AbortController;
  tally?: Tally;
  finished?: Promise<void>;
}

function statusOf(outcome: CallOutcome | undefined, { abort, tally }: LiveRun): RunStatus {
  if (!outcome || (abort.signal.aborted && (tally || outcome.error))) return 'cancelled';
  if (outcome.error && !tally) return 'failed';
  return outcome.status === 'ok' ? 'ok' : 'error';
}

// Any other escape is matched too, so that the `n` after an escaped backslash is left alone.
const ESCAPE = /\\(.)/g;

/** JSON with a line break after each `\n` in a string, so that a change to one line of a text is one line of a diff. */
export function forComparing(value: unknown): string {
  return stringifyJson(value, 2).replace(ESCAPE, (all, escaped) => (escaped === 'n' ? '\\n\n' : all));
}

/** The explorer's runs. They belong to this process and not to a request, so they outlive the page that began them. */
export class Runs {
  readonly #hub: Hub;
  readonly #store: Store;
  readonly #stored: RunStore;
  readonly #live = new Map<string, LiveRun>();
  readonly #changedItems = new Map<string, ItemRef>();
  readonly #seenElsewhere = new Set<string>();

  constructor({ hub, store }: { hub: Hub; store: Store }) {
    this.#hub = hub;
    this.#store = store;
    this.#stored = new RunStore(store);
  }

  /** The run is stored before anything is sent. `finished` never rejects. */
  start(request: Request, repeated?: Repeat): { id: string; finished: Promise<void> } {
    const run: Run = {
      id: `run_${randomBytes(9).toString('hex')}`,
      item: request.item,
      status: 'running',
      startedAt: Date.now(),
      preview: excerpt(stringifyJson(request.arguments), PREVIEW_LENGTH),
      times: repeated?.times,
      arguments: this.#store.payloads.pack(request.arguments),
      uri: uriOf(request),
      findings: [],
    };
    this.#stored.put(run);
    const live: LiveRun = { run, abort: new AbortController(), tally: repeated && new Tally(repeated) };
    this.#live.set(run.id, live);
    this.#historyChanged(run.item);
    live.finished = this.#perform(live, request, repeated)
      .catch((cause) => console.error(`The end of ${run.id} could not be stored: ${errorInfo(cause).message}`))
      .finally(() => {
        this.#live.delete(run.id);
        this.#store.changes.publish(`explorer:${run.id}`);
        this.#historyChanged(run.item);
      });
    return { id: run.id, finished: live.finished };
  }

  get(id: string): Run {
    const live = this.#live.get(id);
    if (live) return { ...live.run, report: live.tally?.report() };
    const run = this.#stored.get(id);
    if (!run) throw new PlugboardError('not_found', messages.noSuchRun);
    return this.#asItStands(run);
  }

  requestOf(id: string): Request {
    const run = this.get(id);
    return { item: run.item, arguments: this.#store.payloads.unpack(run.arguments) };
  }

  textOf(id: string): RunText {
    const run = this.get(id);
    if (run.arguments.bytes + ((run.result ?? run.rpcError)?.bytes ?? 0) > LARGEST_COMPARED_MB * 1e6) {
      throw new PlugboardError('too_large', messages.tooLargeToCompare(LARGEST_COMPARED_MB));
    }
    const { payloads } = this.#store;
    const error = run.rpcError ? payloads.unpack(run.rpcError) : run.error?.message;
    const outcome = run.result ? payloads.unpack(run.result) : { status: run.status, error };
    return {
      arguments: forComparing(payloads.unpack(run.arguments)),
      outcome: forComparing(outcome),
    };
  }

  history(item: ItemRef): RunSummary[] {
    return this.#stored.list(item).map((run) => this.#asItStands(run));
  }

  /** Across all items: the saved runs, and the latest of the others. */
  notable(): { saved: ListedRun[]; recent: ListedRun[] } {
    const list = (saved: boolean, limit: number) =>
      this.#stored.latest({ saved, limit }).map((run) => this.#asItStands(run));
    return { saved: list(true, 200), recent: list(false, 8) };
  }

  /** Saved or not. */
  recent(): ListedRun[] {
    return [true, false]
      .flatMap((saved) => this.#stored.latest({ saved, limit: RECENT_RUNS }))
      .sort((a, b) => b.startedAt - a.startedAt)
      .slice(0, RECENT_RUNS)
      .map((run) => this.#asItStands(run));
  }

  /** The newest call of any of this server's tools, saved or not. */
  lastCallTo(server: string): Run | undefined {
    const last = this.#stored.lastCallTo(server);
    return last && this.get(last.id);
  }

  /** Resolves once the runs that this process now has on a server have ended. */
  async settled(server: string): Promise<void> {
    await Promise.all([...this.#live.values()].map(({ run, finished }) => run.item.server === server && finished));
  }

  cancel(id: string): void {
    this.#refuseIfElsewhere(id);
    this.#live.get(id)?.abort.abort();
  }

  setSaved(id: string, saved: RunSummary['saved']): void {
    this.get(id);
    this.#stored.setSaved(id, saved);
    this.#store.changes.publish('explorer:history');
  }

  remove(id: string): void {
    if (this.#live.has(id)) throw new PlugboardError('conflict', messages.stillRunning);
    this.#refuseIfElsewhere(id);
    this.#stored.remove(id);
    this.#store.changes.publish(`explorer:${id}`);
    this.#store.changes.publish('explorer:history');
  }

  clearHistory(item: ItemRef): void {
    for (const { id, saved } of this.#stored.list(item)) if (!saved && !this.#isRunning(id)) this.remove(id);
  }

  async #perform(live: LiveRun, request: Request, repeated?: Repeat): Promise<void> {
    const { run, tally, abort } = live;
    const announce = () => this.#store.changes.publish(`explorer:${run.id}`);
    const call = () =>
      this.#hub.call(callOf(request), {
        callId: run.id,
        signal: abort.signal,
        onProgress(progress) {
          if (tally) return;
          run.progress = progress;
          announce();
        },
      });

    const began = performance.now();
    const outcome =
      repeated && tally
        ? await repeat(call, { ...repeated, signal: abort.signal, tally, onCall: announce })
        : await call();
    const ended = { ...run, ms: tally || !outcome ? performance.now() - began : outcome.ms, report: tally?.report() };
    this.#finish(ended, statusOf(outcome, live), outcome);
  }

  #finish(run: Run, status: RunStatus, outcome: CallOutcome | undefined): void {
    const error = status === 'cancelled' && !run.report ? undefined : outcome?.error;
    const { payloads } = this.#store;
    try {
      this.#stored.put({
        ...run,
        status,
        result: outcome?.result && payloads.packResult(outcome.result, outcome.flaw),
        ...(error && this.#packed(error, outcome?.rpcError)),
        findings: outcome?.findings ?? [],
        answers: outcome?.answers,
      });
    } catch (cause) {
      const notStored = new PlugboardError('internal', messages.notStored(errorInfo(cause).message));
      this.#stored.put({ ...run, status: 'failed', error: errorInfo(notStored) });
    }
  }

  /** An error can be as large as a result. */
  #packed({ code, text }: ErrorInfo, rpcError: RpcError | undefined): Pick<Run, 'error' | 'rpcError' | 'refusal'> {
    const [en, zh] = [shorten(text.en, ERROR_LENGTH), shorten(text.zh, ERROR_LENGTH)];
    const saysMore = rpcError && (rpcError.data !== undefined || text.en.length > ERROR_LENGTH);
    return {
      error: { code, message: en, text: { en, zh } },
      rpcError: saysMore ? this.#store.payloads.pack(rpcError) : undefined,
      refusal: saysMore ? undefined : rpcError?.message,
    };
  }

  /** Judged when read, so nothing needs repair after a crash. */
  #asItStands<Stored extends RunSummary>(run: Stored): Stored {
    if (run.status !== 'running' || this.#live.has(run.id)) return run;
    if (!this.#stored.isRunningElsewhere(run.id)) return { ...run, status: 'interrupted' };
    this.#announceSoon(run.id);
    return run;
  }

  #isRunning(id: string): boolean {
    return this.#live.has(id) || this.#stored.isRunningElsewhere(id);
  }

  #refuseIfElsewhere(id: string): void {
    if (this.#stored.isRunningElsewhere(id)) throw new PlugboardError('conflict', messages.runningElsewhere);
  }

  /** Another process tells this one neither that its run has ended nor that it has crashed. */
  #announceSoon(id: string): void {
    if (this.#seenElsewhere.has(id)) return;
    this.#seenElsewhere.add(id);
    setTimeout(() => {
      this.#seenElsewhere.delete(id);
      this.#store.changes.publish(`explorer:${id}`);
      this.#store.changes.publish('explorer:history');
    }, ELSEWHERE_POLL_MS).unref();
  }

  #historyChanged(item: ItemRef): void {
    if (this.#changedItems.size === 0) void pause(HISTORY_DELAY_MS, null, { ref: false }).then(() => this.#tidy());
    this.#changedItems.set(itemId(item), item);
  }

  #tidy(): void {
    try {
      for (const item of this.#changedItems.values()) {
        for (const id of this.#stored.surplus(item)) if (!this.#isRunning(id)) this.#stored.remove(id);
      }
    } catch (cause) {
      console.error(`Old runs could not be removed: ${errorInfo(cause).message}`);
    }
    this.#changedItems.clear();
    this.#store.changes.publish('explorer:history');
  }
}
