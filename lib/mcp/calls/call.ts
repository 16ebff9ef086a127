import { PlugboardError } from '../../contract/errors';
import type { Answer } from '../../contract/questions';
import type { Finding, Progress } from '../../contract/servers/servers';
import type { Text } from '../../contract/text';
import { stringifyJson } from '../../contract/values/json';
import { messages } from '../messages';
import { Deadline } from '../waiting';
import type { CallRecord } from './outcome';

export interface CallOptions {
  /** Ties the call's frames and questions to a chat call or an explorer run. */
  callId?: string;
  signal?: AbortSignal;
  /** How long the server may stay silent, if that is shorter than its own limit. */
  timeoutMs?: number;
  /** Nobody is there to answer the server's questions, so they are declined. */
  unattended?: boolean;
  /** Given to the server's first questions, in place of asking the person. */
  answers?: Answer[];
  onProgress?(progress: Progress): void;
  /** True when the call starts waiting for the person, and false when it goes on. */
  onWaiting?(waiting: boolean): void;
  /** Something is wrong with the result, which is returned all the same. */
  onFinding?(finding: Finding): void;
  /** How long to go on listening to stderr after a failure, as some servers log only once they have replied. */
  stderrWaitMs?: number;
}

/** Progress restarts a call's clock, but cannot keep one request open for good. */
const LONGEST_REQUEST_HOURS = 24;
/** Answers are stored inline, and ones this long would make a saved test unreadable. */
const MOST_ANSWER_CHARACTERS = 40_000;

let nextToken = 1;

/** One piece of work on a server, over however many requests. Its time limit is on the server's silence. */
export class Call {
  readonly options: CallOptions;
  readonly progressToken = nextToken++;
  readonly startedAt = performance.now();
  /** How many requests it has sent. */
  requests = 0;
  /** How many questions the server has asked in it. */
  questions = 0;
  task: Progress['task'];
  flaw?: CallRecord['flaw'];
  ended = false;
  readonly #abort = new AbortController();
  readonly #deadline: Deadline;
  readonly #findings: Finding[] = [];
  readonly #answers: Answer[] = [];
  readonly #endListeners: (() => void)[] = [];
  readonly #server: string;
  #holds = 0;
  #waitedMs = 0;
  #waitingSince?: number;
  #ms = 0;
  #lastHeldAt = this.startedAt;
  #progress: Progress = { progress: 0 };

  constructor(server: string, timeoutMs: number, options: CallOptions) {
    this.options = options;
    this.#server = server;
    this.#deadline = new Deadline(timeoutMs, () => this.#timeOut(messages.callTimedOut(server, timeoutMs)));
    if (options.signal?.aborted) this.#cancel();
    options.signal?.addEventListener('abort', this.#cancel);
  }

  /** Its reason is the error to throw. */
  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  /** Complete once the call has ended. */
  get record(): Omit<CallRecord, 'stderr'> {
    const answers = this.#answers.filter(Boolean);
    const keepsAnswers = answers.length > 0 && stringifyJson(answers).length <= MOST_ANSWER_CHARACTERS;
    const { questions, flaw } = this;
    return {
      ms: this.#ms,
      ...(this.#waitedMs > 0 && { waitedMs: this.#waitedMs }),
      findings: this.#findings,
      questions,
      ...(keepsAnswers && { answers }),
      ...(flaw && { flaw }),
    };
  }

  noteFinding(finding: Finding): void {
    if (this.#findings.some(({ code }) => code === finding.code)) return;
    this.#findings.push(finding);
    this.options.onFinding?.(finding);
  }

  /** `place` counts the call's questions from 0. */
  noteAnswer(answer: Answer, place: number): void {
    this.#answers[place] = answer;
  }

  /** The time in which a question waits for the person is not the server's. */
  setWaiting(waiting: boolean): void {
    const now = performance.now();
    this.#waitedMs += now - (this.#waitingSince ?? now);
    this.#waitingSince = waiting ? now : undefined;
    this.options.onWaiting?.(waiting);
  }

  report(progress: Partial<Progress>): void {
    const hours = (performance.now() - this.#lastHeldAt) / 3_600_000;
    if (hours > LONGEST_REQUEST_HOURS) this.#timeOut(messages.callNeverEnded(this.#server, LONGEST_REQUEST_HOURS));
    this.#restartClock();
    this.#progress = { ...this.#progress, ...progress, ...(this.task && { task: this.task }) };
    this.options.onProgress?.(this.#progress);
  }

  /** Stops the clock until the returned function is called. */
  hold(): () => void {
    this.#holds++;
    return () => {
      this.#holds--;
      this.#lastHeldAt = performance.now();
      this.#restartClock();
    };
  }

  onEnd(listener: () => void): void {
    this.#endListeners.push(listener);
  }

  end(): void {
    this.ended = true;
    this.#ms = (this.#waitingSince ?? performance.now()) - this.startedAt - this.#waitedMs;
    this.#deadline.clear();
    this.options.signal?.removeEventListener('abort', this.#cancel);
    for (const listener of this.#endListeners) listener();
  }

  #restartClock(): void {
    if (!this.ended) this.#deadline.restart();
  }

  #timeOut(why: Text): void {
    if (!this.#holds) this.#abort.abort(new PlugboardError('timeout', why));
  }

  readonly #cancel = () => this.#abort.abort(new PlugboardError('cancelled', messages.cancelled));
}
