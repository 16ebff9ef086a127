import { ArrowUp, PencilLine } from 'lucide-react';
import { useMemo } from 'react';
import type { ContextMeter } from '@/lib/contract/chat/chat';
import type { Item } from '@/lib/contract/explorer/explorer';
import type { ServerSummary } from '@/lib/contract/servers/servers';
import { navigate } from '../client/address';
import { useTask } from '../client/hooks';
import { locale, t } from '../client/locale';
import { useItems } from '../explorer/items';
import { Button } from '../ui/button';
import { CoveredLine } from '../ui/cover';
import { ErrorNotice, Notice } from '../ui/notice';
import { useSetupQuery } from './chat-setup';
import { messages } from './messages';
import { sendMessage } from './send';
import { headline, suggestedTools } from './suggestions';
import { focusComposer, typedText } from './unsent-message';

function FailedServers({ servers }: { servers: ServerSummary[] }) {
  const [first, ...others] = servers.filter(
    ({ status, diagnosis }) => (status === 'failed' && diagnosis?.code !== 'stopped') || status === 'needs_auth',
  );
  if (!first) return null;
  const names = [first, ...others].map(({ name }) => name).join(t({ en: ', ', zh: '、' }));
  const why = (
    <Button size="sm" onClick={() => navigate({ view: 'explore', server: first.name })}>
      {t(messages.seeWhy)}
    </Button>
  );
  return (
    <Notice
      tone="warn"
      title={t(others.length ? messages.serversDown(names) : messages.serverDown(names))}
      actions={why}
    >
      {others.length === 0 && first.diagnosis && (
        <span className="line-clamp-1">
          <CoveredLine text={t(first.diagnosis.summary)} />
        </span>
      )}
    </Notice>
  );
}

function Suggestions({ unusable }: Partial<Pick<ContextMeter, 'unusable'>>) {
  const items = useItems();
  const tools = useMemo(() => {
    const hidden = new Set(unusable?.map(({ server, tool }) => `${server} ${tool}`));
    return suggestedTools(items?.filter(({ server, name }) => !hidden.has(`${server} ${name}`)) ?? []);
  }, [items, unusable]);
  const task = useTask();

  function choose({ name, required: [argument] = [] }: Item) {
    if (argument === undefined) {
      void task.run(() => sendMessage(undefined, { text: t(messages.useTool(name)), attachments: [] }));
      return;
    }
    const typed = typedText(undefined).get().trimEnd();
    typedText(undefined).set(`${typed && `${typed}\n`}${t(messages.useToolWith(name, argument))}`);
    focusComposer();
  }

  return (
    <>
      <ul aria-label={t(messages.suggestions)} className="grid min-h-32 content-start gap-2 @xl:grid-cols-2">
        {tools.map((tool) => {
          const Icon = tool.required?.length ? PencilLine : ArrowUp;
          return (
            <li key={`${tool.server} ${tool.name}`} className="min-w-0">
              <button
                type="button"
                disabled={task.pending}
                onClick={() => choose(tool)}
                className="group flex h-full min-h-15 py-2 w-full items-center gap-3 rounded-lg border px-3 text-left hover:border-line-strong hover:bg-panel"
              >
                <span className="min-w-0 flex-1">
                  <span className="line-clamp-2 font-medium wrap-anywhere">{headline(tool, locale.get())}</span>
                  <span className="block truncate font-mono text-xs text-faint">
                    {tool.server} / {tool.name}
                  </span>
                </span>
                <Icon aria-hidden className="text-faint group-hover:text-accent" />
              </button>
            </li>
          );
        })}
      </ul>
      <ErrorNotice error={task.error} />
    </>
  );
}

/** An empty chat: what is connected, and what to try with it. */
export function Welcome({ servers }: { servers: ServerSummary[] }) {
  const unusable = useSetupQuery('chat/context', undefined).data?.unusable;
  const offering = servers
    .filter(({ status }) => status === 'connected')
    .map(({ name, counts }) => counts.tools - (unusable?.filter(({ server }) => server === name).length ?? 0))
    .filter((count) => count > 0);
  const tools = offering.reduce((sum, count) => sum + count, 0);
  const connecting = servers.some(({ status }) => status === 'connecting');
  const whyNone = connecting ? messages.connecting : messages.noTools;
  return (
    <div className="flex flex-col gap-5">
      <div>
        <h2 className="text-xl font-semibold tracking-tight">{t(messages.welcome)}</h2>
        <p className="mt-1 text-base text-muted">
          {t(tools > 0 ? messages.offering(tools, offering.length) : whyNone)}
        </p>
      </div>
      {(tools > 0 || connecting) && <Suggestions unusable={unusable} />}
      <FailedServers servers={servers} />
    </div>
  );
}
