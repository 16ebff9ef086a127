import clsx from 'clsx';
import { useEffect } from 'react';
import { ChatView } from '../chat/chat-view';
import { useAddress } from '../client/address';
import { t } from '../client/locale';
import { useSignal } from '../client/signal';
import { holdStream, online } from '../client/stream';
import { traceDock } from '../client/trace-pane';
import { ServerQuestions } from '../questions/server-questions';
import { ServerDialogs } from '../servers/server-dialogs';
import { Boundary } from '../ui/boundary';
import { Notice } from '../ui/notice';
import { onDemand, preloadViews } from '../ui/on-demand';
import { Toasts } from '../ui/toast';
import { messages } from './messages';
import { Sidebar } from './sidebar';
import { TopBar } from './top-bar';
import { TracePane } from './trace-pane';

const ExplorerView = onDemand(async () => (await import('../explorer/explorer-view')).ExplorerView);
const TestsView = onDemand(async () => (await import('../tests/tests-view')).TestsView);
const SettingsDialog = onDemand(async () => (await import('../settings/settings-dialog')).SettingsDialog);

function Centre() {
  const view = useAddress('view');
  return (
    <main className="@container flex min-h-0 min-w-0 flex-1 flex-col">
      <div className="max-h-1/2 shrink-0 overflow-y-auto border-b p-3 empty:hidden">
        <ServerQuestions />
      </div>
      <div className="min-h-0 flex-1">
        <Boundary key={view}>
          {view === 'explore' ? <ExplorerView /> : view === 'tests' ? <TestsView /> : <ChatView />}
        </Boundary>
      </div>
    </main>
  );
}

function Dialogs() {
  const dialog = useAddress('dialog');
  return (
    <Boundary key={dialog}>
      <ServerDialogs />
      {dialog === 'settings' && <SettingsDialog />}
    </Boundary>
  );
}

function OfflineBanner() {
  if (useSignal(online)) return null;
  return (
    <div role="status" className="pointer-events-none fixed inset-x-0 top-12 z-40 flex justify-center px-2">
      <Notice tone="warn" className="shadow-float">
        {t(messages.offline)}
      </Notice>
    </div>
  );
}

export function Workbench() {
  const dock = useSignal(traceDock);
  useEffect(holdStream, []);
  useEffect(() => {
    // The first sign of a person is early enough for the other views, and keeps them out of the first load.
    const events = ['pointermove', 'pointerdown', 'keydown'];
    for (const event of events) addEventListener(event, preloadViews, { once: true });
  }, []);

  return (
    <div className="flex h-dvh flex-col">
      <TopBar />
      <div className="relative flex min-h-0 flex-1">
        <Sidebar />
        <div className={clsx('flex min-w-0 flex-1 flex-col', dock === 'right' && 'lg:flex-row')}>
          <Centre />
          <TracePane />
        </div>
      </div>
      <Dialogs />
      <OfflineBanner />
      <Toasts />
    </div>
  );
}
