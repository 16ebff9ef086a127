import clsx from 'clsx';
import { t } from '../client/locale';
import { useSignal } from '../client/signal';
import { traceDock, traceOpen } from '../client/trace-pane';
import { Boundary } from '../ui/boundary';
import { onDemand } from '../ui/on-demand';
import { Resizer } from '../ui/resizer';
import { traceSize, useWideScreen } from './layout';
import { messages } from './messages';

const TracePanel = onDemand(async () => (await import('../trace/trace-panel')).TracePanel);

export function TracePane() {
  const open = useSignal(traceOpen);
  const sizes = useSignal(traceSize);
  const preferredDock = useSignal(traceDock);
  const dock = useWideScreen() ? preferredDock : 'bottom';
  if (!open) return null;
  const right = dock === 'right';
  return (
    <section
      aria-label={t(messages.trace)}
      style={{ [right ? 'width' : 'height']: sizes[dock] }}
      className={clsx('@container relative shrink-0', right ? 'max-w-[70%] border-l' : 'max-h-[80%] border-t')}
    >
      <Resizer
        label={t(messages.resizeTrace)}
        edge={right ? 'left' : 'top'}
        size={sizes[dock]}
        min={right ? 340 : 120}
        max={right ? innerWidth : innerHeight}
        onResize={(size) => traceSize.set({ ...sizes, [dock]: size })}
      />
      <Boundary>
        <TracePanel />
      </Boundary>
    </section>
  );
}
