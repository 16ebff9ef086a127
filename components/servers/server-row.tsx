import clsx from 'clsx';
import { X } from 'lucide-react';
import type { ServerStatus, ServerSummary } from '@/lib/contract/servers';
import { api } from '../client/api';
import { t } from '../client/locale';
import { Badge } from '../ui/badge';
import { IconButton } from '../ui/button';
import { formatCount } from '../ui/format';
import { Link } from '../ui/link';
import { Spinner } from '../ui/spinner';
import { toastError } from '../ui/toast';
import { messages, statusWords } from './messages';
import { ServerMenu, type ServerMenuProps } from './server-menu';
import { Elapsed, RetryCountdown } from './timers';

const dots: Record<Exclude<ServerStatus, 'connecting'>, string> = {
  connected: 'bg-ok',
  failed: 'bg-danger',
  untrusted: 'bg-warn',
  needs_auth: 'bg-warn',
  disabled: 'border border-faint',
};

function Offers({ server: { counts, toolTokens, protocolVersion } }: { server: ServerSummary }) {
  const resources = counts.resources + counts.resourceTemplates;
  const offers = [
    t(messages.tools(counts.tools)),
    resources > 0 && t(messages.resources(resources)),
    counts.prompts > 0 && t(messages.prompts(counts.prompts)),
  ].filter(Boolean);
  return (
    <span className="truncate" title={[protocolVersion, ...offers].join(' · ')}>
      <span className="sr-only">{t(statusWords.connected)}: </span>
      {offers[0]}
      {toolTokens > 0 && <span title={t(messages.tokenCost)}> · {t(messages.tokens(formatCount(toolTokens)))}</span>}
      {offers.slice(1).map((offer) => ` · ${offer}`)}
    </span>
  );
}

function StatusLine({ server }: { server: ServerSummary }) {
  const { status, diagnosis, startedAt, retryAt } = server;
  if (status === 'connected') return <Offers server={server} />;
  if (status === 'connecting') {
    return (
      <span className="truncate">
        {t(statusWords.connecting)} {startedAt !== undefined && <Elapsed since={startedAt} />}
      </span>
    );
  }
  if (retryAt !== undefined) return <RetryCountdown at={retryAt} />;
  if (diagnosis?.code === 'stopped') return t(messages.stopped);
  if (status !== 'failed' || !diagnosis) return t(statusWords[status]);
  return (
    <span className="truncate text-danger" title={t(diagnosis.summary)}>
      <span className="sr-only">{t(statusWords.failed)}: </span>
      {t(diagnosis.summary)}
    </span>
  );
}

export function ServerRow({ current, changed, ...props }: ServerMenuProps & { current: boolean; changed: boolean }) {
  const { server, unsaved } = props;
  const { name, status, diagnosis, protocolVersion } = server;
  return (
    <li className={clsx('group flex items-center rounded-md pr-0.5', current ? 'bg-accent-soft' : 'hover:bg-hover')}>
      <Link
        to={{ view: 'explore', server: name }}
        aria-current={current ? 'page' : undefined}
        className="grid min-w-0 flex-1 grid-cols-[0.875rem_minmax(0,1fr)] items-center gap-x-1.5 rounded-md py-1 pl-1.5"
      >
        {status === 'connecting' ? (
          <Spinner className="size-3 justify-self-center text-faint" />
        ) : (
          <span
            className={clsx(
              'size-2 justify-self-center rounded-full',
              dots[diagnosis?.code === 'stopped' ? 'disabled' : status],
            )}
          />
        )}
        <span className="flex items-center gap-1.5">
          <span className={clsx('truncate font-medium', status === 'disabled' && 'text-faint')}>{name}</span>{' '}
          {unsaved && <Badge tone="warn">{t(messages.unsaved)}</Badge>}{' '}
          {changed && <Badge tone="accent">{t(messages.toolsChanged)}</Badge>}{' '}
          {status === 'connected' && (
            <span className="ml-auto shrink-0 text-2xs text-faint tabular-nums">{protocolVersion}</span>
          )}
        </span>{' '}
        <span className="col-start-2 flex text-2xs text-faint tabular-nums">
          <StatusLine server={server} />
        </span>
      </Link>
      {status === 'connecting' && (
        <IconButton
          icon={X}
          label={t(messages.cancelStart(name))}
          onClick={() => api('servers/stop', { server: name }).catch(toastError)}
        />
      )}
      <ServerMenu {...props} />
    </li>
  );
}
