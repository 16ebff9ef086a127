import type { OpenedApp } from '@/lib/contract/apps';
import type { ErrorInfo } from '@/lib/contract/errors';
import type { Text } from '@/lib/contract/text';
import { signal } from '../client/signal';
import { Asks } from './asks';

const MOST_PROBLEMS = 20;
const LONGEST_PROBLEM = 600;

/** What the page draws around one view. */
export class ViewState {
  readonly opened = signal<OpenedApp | undefined>(undefined);
  readonly error = signal<ErrorInfo | undefined>(undefined);
  readonly phase = signal<'starting' | 'silent' | 'connected' | 'closed'>('starting');
  readonly height = signal<number | undefined>(undefined);
  readonly fullScreen = signal(false);
  /** False if the view lists its display modes, and full screen is not among them. */
  readonly takesFullScreen = signal(true);
  readonly problems = signal<Text[]>([]);
  readonly modelContext = signal('');
  /** How many of the view's calls the server is working on. */
  readonly calls = signal(0);
  readonly asks = new Asks();

  addProblem({ en, zh }: Text): void {
    const problem = { en: en.slice(0, LONGEST_PROBLEM), zh: zh.slice(0, LONGEST_PROBLEM) };
    const known = this.problems.get();
    if (known.length >= MOST_PROBLEMS || known.some((other) => other.en === problem.en)) return;
    this.problems.set([...known, problem]);
  }
}
