import type { ReactNode } from 'react';
import { t } from '../client/locale';
import { useSignal } from '../client/signal';
import { messages } from './messages';
import type { ViewState } from './view-state';

function Note({ label, className, children }: { label: string; className: string; children: ReactNode }) {
  return (
    <details className="border-t text-xs">
      <summary className={`px-3 py-1 ${className}`}>{label}</summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <div tabIndex={0} className="flex max-h-40 flex-col gap-1 overflow-y-auto px-3 pb-2 wrap-anywhere text-muted">
        {children}
      </div>
    </details>
  );
}

/** What went wrong in a view, and what it has for the model. */
export function AppNotes({ state, inChat }: { state: ViewState; inChat: boolean }) {
  const problems = useSignal(state.problems);
  const context = useSignal(state.modelContext);
  return (
    <>
      {context && (
        <Note label={t(inChat ? messages.contextInChat : messages.contextInExplorer)} className="text-faint">
          <p className="font-mono whitespace-pre-wrap">{context}</p>
        </Note>
      )}
      {problems.length > 0 && (
        <Note label={t(messages.problems(problems.length))} className="text-warn">
          {problems.map((problem) => (
            <p key={problem.en}>{t(problem)}</p>
          ))}
        </Note>
      )}
    </>
  );
}
