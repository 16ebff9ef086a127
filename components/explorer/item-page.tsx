import clsx from 'clsx';
import { useEffect, useRef, useState, useSyncExternalStore } from 'react';
import { type ItemDetails, type ItemRef, titleOf } from '@/lib/contract/explorer/explorer';
import type { ServerSummary } from '@/lib/contract/servers/servers';
import { textOr } from '@/lib/contract/values/json';
import { address } from '../client/address';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { ReloadNotice } from '../reload/reload-panel';
import { ServerProblem } from '../servers/server-problem';
import { Boundary } from '../ui/boundary';
import { ErrorNotice, Notice } from '../ui/notice';
import { Loading } from '../ui/progress';
import { toastError } from '../ui/toast';
import { argumentsOf, loadArguments } from './arguments';
import { ItemHeader } from './item-header';
import { messages } from './messages';
import { OutputPane } from './output-pane';
import { Description } from './parts';
import { RequestForm } from './request/request-form';
import { createItemRunner } from './runs/item-runner';

function useArgumentsLoaded(item: ItemRef): boolean {
  const draft = argumentsOf(item);
  useEffect(() => void loadArguments(item).catch(toastError), [item]);
  return useSyncExternalStore(draft.subscribe, () => draft.get() !== undefined);
}

function Introduction({ item, details, server }: { item: ItemRef; details: ItemDetails; server?: ServerSummary }) {
  const { definition } = details;
  const title = definition && titleOf(definition);
  const description = textOr(definition?.description);
  const connected = server?.status === 'connected';
  return (
    <>
      {!server && <Notice tone="warn">{t(messages.noSuchServer(item.server))}</Notice>}
      {server && !connected && <ServerProblem server={server} brief />}
      {connected && !definition && item.kind !== 'resource' && <Notice tone="warn">{t(messages.notListed)}</Notice>}
      {(description || (title && title !== item.name)) && (
        <div className="flex flex-col gap-0.5">
          {title !== item.name && <p className="font-medium wrap-anywhere empty:hidden">{title}</p>}
          {description && <Description text={description} />}
        </div>
      )}
    </>
  );
}

/** One tool, resource, template or prompt: the request on one side, and what came of it on the other. */
export function ItemPage({ item, server }: { item: ItemRef; server: ServerSummary | undefined }) {
  const [runner] = useState(() => createItemRunner(item));
  const { data, error } = useQuery('explorer/item', { item });
  const argumentsLoaded = useArgumentsLoaded(runner.item);
  const connected = server?.status === 'connected';

  // While its server restarts, the form stays as it was.
  const shown = useRef(data);
  if (data && (data.connected || !shown.current)) shown.current = data;
  const details = shown.current;

  useEffect(() => {
    if (connected && runner.item.kind === 'resource' && !address.get().run) void runner.start({});
  }, [connected, runner]);

  if (!details || !argumentsLoaded) return error ? <ErrorNotice error={error} className="m-4" /> : <Loading />;
  // Until the definition is known there is no form to fill in, and nothing to check a request against.
  if (!details.connected && server?.status === 'connecting') {
    return (
      <div className="p-4">
        <ServerProblem server={server} />
      </div>
    );
  }
  if (!details.connected && connected) return <Loading />;
  // A resource has no form, so its content gets the whole width.
  const beside = item.kind !== 'resource';
  return (
    <div className="flex h-full flex-col">
      <ItemHeader item={item} details={details} onFindings={() => runner.pane.set('definition')} />
      <div
        className={clsx('flex min-h-0 flex-1 scroll-pb-16 flex-col overflow-y-auto', beside && '@3xl/detail:flex-row')}
      >
        <section
          aria-label={t(messages.request)}
          className={clsx(
            'shrink-0 scroll-pb-16 border-b',
            beside &&
              '@3xl/detail:w-[45%] @3xl/detail:max-w-160 @3xl/detail:overflow-y-auto @3xl/detail:border-r @3xl/detail:border-b-0',
          )}
        >
          <Boundary>
            <RequestForm runner={runner} details={details}>
              <Introduction item={item} details={details} server={server} />
            </RequestForm>
          </Boundary>
          {/* Below the form, so that a save in the editor never moves the field that is being typed in. */}
          <div className="px-4 pb-4 empty:hidden">
            <ReloadNotice key={item.name} server={item.server} item={item.name} />
          </div>
        </section>
        <div className="flex min-w-0 flex-1 flex-col @3xl/detail:min-h-0">
          <OutputPane runner={runner} details={details} />
        </div>
      </div>
    </div>
  );
}
