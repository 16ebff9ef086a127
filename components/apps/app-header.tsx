import { AppWindow, Globe, Maximize2, Minimize2, RotateCw, X } from 'lucide-react';
import { t } from '../client/locale';
import { useSignal } from '../client/signal';
import { IconButton } from '../ui/button';
import { Spinner } from '../ui/spinner';
import { messages } from './messages';
import type { ViewState } from './view-state';

export function AppHeader({ state, onReload }: { state: ViewState; onReload(): void }) {
  const opened = useSignal(state.opened);
  const full = useSignal(state.fullScreen);
  const takesFull = useSignal(state.takesFullScreen);
  const calls = useSignal(state.calls);
  const sources = Object.values(opened?.domains ?? {}).flat();
  const hosts = [...new Set(sources.map((source) => source.split('/')[2]))].join(', ');
  const network = t(hosts ? messages.reaches(hosts) : messages.noNetwork);
  return (
    <div className="flex h-7 shrink-0 items-center gap-0.5 border-b bg-panel pr-0.5 pl-2.5 text-xs text-faint">
      {calls > 0 ? <Spinner /> : <AppWindow aria-hidden />}
      <span className="px-1 font-medium whitespace-nowrap text-muted">{t(messages.app)}</span>
      <span className="w-0 flex-1 truncate font-mono">{opened?.uri}</span>
      {state.relaxed && <span className="px-1.5 whitespace-nowrap text-warn">{t(messages.relaxed)}</span>}
      {opened && (
        <span title={network} className="flex max-w-[40%] items-center gap-1 px-1.5">
          {hosts && <Globe aria-hidden />}
          <span className="truncate">{network}</span>
        </span>
      )}
      <IconButton icon={RotateCw} label={t(messages.reload)} onClick={onReload} />
      <IconButton
        icon={full ? Minimize2 : Maximize2}
        label={t(full ? messages.leaveFullScreen : messages.fullScreen)}
        disabled={!takesFull}
        onClick={() => state.fullScreen.set(!full)}
      />
      <IconButton icon={X} label={t(messages.close)} onClick={() => state.phase.set('closed')} />
    </div>
  );
}
