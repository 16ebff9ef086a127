/** The section of the Tests view that sets every tool against every measured client. */
import clsx from 'clsx';
import { Table2 } from 'lucide-react';
import { useMemo, useRef } from 'react';
import { type CustomContainerComponentProps, type CustomItemComponentProps, Virtualizer } from 'virtua';
import {
  CLIENT_NAMES,
  type ClientTable,
  type Compared,
  isLoss,
  MEASURED_CLIENTS,
  type MeasuredClient,
  type TableCell,
  type TableRow,
} from '@/lib/contract/clients';
import type { ServerSummary } from '@/lib/contract/servers/servers';
import { openNewChat } from '../chat/chat-list';
import { openDialog } from '../client/address';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { signal, useSignal } from '../client/signal';
import { ServerStatusBadge } from '../explorer/parts';
import { search } from '../explorer/search';
import { listMessages } from '../recordings/list-messages';
import { NoServers, SectionPage } from '../tests/section';
import { Badge } from '../ui/badge';
import { Button, buttonClass } from '../ui/button';
import { CoveredLine, coveredText } from '../ui/cover';
import { Checkbox, SearchInput } from '../ui/fields';
import { Link } from '../ui/link';
import { common } from '../ui/messages';
import { ErrorNotice } from '../ui/notice';
import { Loading } from '../ui/progress';
import { actAs } from './acting';
import { causeNames, messages } from './messages';
import { colourOf, Differences, FateIcon, fateColours, nameOf, SchemaDifference, viewedClient } from './parts';

const HEADER_PX = 33;
const ROW_PX = 29;
const columns = 'grid grid-cols-[minmax(0,1.5fr)_repeat(3,minmax(0,1fr))] @2xl:grid-cols-4 border-b';
const wholeRow = { colSpan: MEASURED_CLIENTS.length + 1 };

/** It is known by name, so that it stays open while its tool is being mended and the rows move. */
interface OpenCell {
  server: string;
  tool?: string;
  client: MeasuredClient;
}

type Line =
  | { kind: 'server'; summary: ServerSummary; rows: TableRow[] }
  | { kind: 'tool'; server: string; row: TableRow; openAt?: MeasuredClient }
  | { kind: 'detail'; cell: OpenCell }
  | { kind: 'partial' };

/** They outlast a visit to another view. */
const filter = signal('');
const onlyDifferences = signal(false);
const openCell = signal<OpenCell | undefined>(undefined);

/** Counts each row by the worst of the cells that `cellsOf` picks. */
function tally(rows: TableRow[], cellsOf: (row: TableRow) => TableCell[]) {
  const losses = rows.map((row) => cellsOf(row).filter(isLoss)).filter((cells) => cells.length > 0);
  const lost = losses.filter((cells) => cells.some(({ fate }) => fate === 'lost')).length;
  return { lost, changed: losses.length - lost };
}

function Tally({ rows, column }: { rows: TableRow[]; column: number }) {
  const { lost, changed } = useMemo(() => tally(rows, ({ cells }) => cells.slice(column, column + 1)), [rows, column]);
  return (
    <>
      {lost > 0 && <span className={fateColours.lost}>{t(messages.lostCount(lost))}</span>}
      {changed > 0 && <span className={fateColours.changed}>{t(messages.changedCount(changed))}</span>}
      {lost + changed === 0 && rows.length > 0 && <span className="text-ok">{t(messages.allWhole)}</span>}
    </>
  );
}

function ServerLine({ summary, rows }: { summary: ServerSummary; rows: TableRow[] }) {
  const { name: server, status, counts } = summary;
  return (
    <>
      <th scope="row" className="flex min-h-8 items-center gap-2 bg-panel pr-2 pl-4 text-left font-normal">
        <Link to={{ view: 'explore', server }} className="truncate font-semibold hover:underline">
          {server}
        </Link>
        {status === 'connected' ? (
          <span className="shrink-0 text-xs text-faint @max-md:hidden">{t(messages.toolCount(counts.tools))}</span>
        ) : (
          <ServerStatusBadge server={summary} />
        )}
      </th>
      {MEASURED_CLIENTS.map((client, column) => (
        <td key={client} className="flex flex-wrap content-center gap-x-2 bg-panel px-2 text-xs tabular-nums">
          <Tally rows={rows} column={column} />
        </td>
      ))}
    </>
  );
}

function ToolLine({ server, row: { tool, cells }, openAt }: Extract<Line, { kind: 'tool' }>) {
  const name = tool === undefined ? t(messages.instructions) : coveredText(tool);
  return (
    <>
      <th scope="row" className="flex h-7 items-center pr-2 pl-4 text-left font-normal">
        <span title={name} className={clsx('truncate', tool === undefined ? 'text-muted' : 'font-mono text-xs')}>
          {tool === undefined ? name : <CoveredLine text={tool} />}
        </span>
      </th>
      {MEASURED_CLIENTS.map((client, column) => {
        const cell = cells[column] as TableCell;
        const cause = causeNames[cell.code ?? ''];
        return (
          <td key={client} className="flex">
            <button
              type="button"
              aria-expanded={openAt === client}
              title={cause && t(cause)}
              onClick={() => openCell.set(openAt === client ? undefined : { server, tool, client })}
              className="relative flex min-w-0 flex-1 items-center gap-1.5 px-2 text-xs -outline-offset-2 hover:bg-hover aria-expanded:bg-accent-soft"
            >
              <FateIcon cell={cell} />
              <span className={clsx('shrink-0 @max-md:sr-only', colourOf(cell), isLoss(cell) && 'font-medium')}>
                {nameOf(cell)}
              </span>{' '}
              {cause && <span className="truncate text-muted @max-2xl:sr-only">{t(cause)}</span>}
            </button>
          </td>
        );
      })}
    </>
  );
}

function Detail({ cell: { server, tool, client } }: Extract<Line, { kind: 'detail' }>) {
  const ofTool = useQuery('clients/tool', tool === undefined ? null : { server, tool });
  const ofInstructions = useQuery('clients/instructions', tool === undefined ? { server, client } : null);
  const compared: Compared | null | undefined = ofTool.data?.clients[client] ?? ofInstructions.data;
  const error = ofTool.error ?? ofInstructions.error;
  function chat() {
    actAs(undefined, client);
    openNewChat();
  }
  return (
    <td {...wholeRow} className="col-span-full flex min-w-0 flex-col gap-3 border-l-2 border-l-accent py-3 pr-4 pl-3.5">
      {!compared && (error ? <ErrorNotice error={error} /> : <Loading />)}
      {compared?.differences.length === 0 && <p className="text-muted">{t(messages.arrivesWhole)}</p>}
      {compared && <Differences client={client} differences={compared.differences} />}
      {ofTool.data && <SchemaDifference tool={ofTool.data} client={client} />}
      <div className="flex flex-wrap gap-2">
        {tool !== undefined && (
          <Link
            to={{ view: 'explore', server, tool }}
            onClick={() => viewedClient.set(client)}
            className={buttonClass('secondary', 'sm')}
          >
            {t(messages.openTool)}
          </Link>
        )}
        <Button size="sm" onClick={chat}>
          {t(messages.chatAs(t(CLIENT_NAMES[client])))}
        </Button>
      </div>
    </td>
  );
}

function contentOf(line: Line) {
  switch (line.kind) {
    case 'server':
      return <ServerLine key={JSON.stringify([line.summary.name])} {...line} />;
    case 'tool':
      return <ToolLine key={JSON.stringify([line.server, line.row.tool])} {...line} />;
    case 'partial':
      return (
        <td {...wholeRow} className="col-span-full px-4 py-1 text-xs text-warn">
          {t(messages.partial)}
        </td>
      );
    case 'detail':
      return <Detail key={JSON.stringify([line.cell.server, line.cell.tool, line.kind])} {...line} />;
  }
}

function useLines(servers: ServerSummary[], table: ClientTable): Line[] {
  const [query, differing, open] = [useSignal(filter), useSignal(onlyDifferences), useSignal(openCell)];
  const named = useMemo(
    () =>
      new Map(table.servers.map(({ server, rows }) => [server, rows.map((row) => ({ name: row.tool ?? '', row }))])),
    [table],
  );
  return useMemo(
    () =>
      servers.flatMap((summary): Line[] => {
        const server = summary.name;
        const isOpen = ({ tool }: TableRow) => open?.server === server && open.tool === tool;
        const found = search(named.get(server) ?? [], query).filter(
          ({ row }) => !differing || isOpen(row) || row.cells.some(isLoss),
        );
        if (query.trim() && found.length === 0) return [];
        const lines = found.flatMap(({ row }): Line[] =>
          open && isOpen(row)
            ? [
                { kind: 'tool', server, row, openAt: open.client },
                { kind: 'detail', cell: open },
              ]
            : [{ kind: 'tool', server, row }],
        );
        const { rows = [], isPartial } = table.servers.find((each) => each.server === server) ?? {};
        return [{ kind: 'server', summary, rows }, ...(isPartial ? [{ kind: 'partial' as const }] : []), ...lines];
      }),
    [servers, table, named, query, differing, open],
  );
}

function Table({ servers, table }: { servers: ServerSummary[]; table: ClientTable }) {
  const scroller = useRef<HTMLDivElement>(null);
  const lines = useLines(servers, table);
  return (
    <div ref={scroller} className="min-h-40 flex-1 shrink! scroll-pt-9 overflow-y-auto [overflow-anchor:none]">
      <table aria-label={t(messages.table)} className="block">
        <thead className="sticky top-0 z-1 block bg-canvas">
          <tr className={clsx(columns, 'min-h-[33px] items-center text-left text-xs')}>
            <th scope="col" className="pl-4 font-medium text-faint">
              {t(messages.tool)}
            </th>
            {MEASURED_CLIENTS.map((client) => (
              <th key={client} scope="col" className="px-2 font-semibold">
                {t(CLIENT_NAMES[client])} <span className="font-normal text-faint">{table.versions[client]}</span>
              </th>
            ))}
          </tr>
        </thead>
        <Virtualizer as={Body} item={Row} data={lines} itemSize={ROW_PX} startMargin={HEADER_PX} scrollRef={scroller}>
          {contentOf}
        </Virtualizer>
      </table>
      {lines.length === 0 && <p className="px-4 py-3 text-faint">{t(common.noMatches)}</p>}
    </div>
  );
}

function Body(props: CustomContainerComponentProps) {
  return <tbody {...props} className="block" />;
}

function Row({ index: _index, ...props }: CustomItemComponentProps) {
  return <tr {...props} className={columns} />;
}

export function ClientsTable() {
  const { data: table, error } = useQuery('clients/table', {});
  const all = useQuery('servers/list', {}).data?.servers;
  const servers = useMemo(() => all?.filter(({ status }) => status !== 'disabled'), [all]);
  const [query, differing] = [useSignal(filter), useSignal(onlyDifferences)];
  const actions = servers?.length !== 0 && (
    <>
      <Checkbox
        label={t(messages.onlyDifferences)}
        checked={differing}
        onChange={({ target }) => onlyDifferences.set(target.checked)}
      />
      <SearchInput
        compact
        label={t(messages.filter)}
        value={query}
        onChange={({ target }) => filter.set(target.value)}
        className="w-44"
      />
    </>
  );
  return (
    <SectionPage title={messages.clients} help={messages.help} actions={actions}>
      <ErrorNotice error={error} className="m-3" />
      {servers?.length === 0 ? (
        <NoServers icon={Table2} />
      ) : servers && table ? (
        <Table servers={servers} table={table} />
      ) : (
        <div className="flex-1">{!error && <Loading />}</div>
      )}
      <p className="border-t px-4 py-1.5 text-xs text-faint">
        {t(messages.notMeasured)}{' '}
        <button
          type="button"
          className="text-accent underline underline-offset-2"
          onClick={() => openDialog('watch-client')}
        >
          {t(listMessages.watchClient)}
        </button>
      </p>
    </SectionPage>
  );
}

/** For the list of sections: how many tools some client loses or, failing that, changes. */
export function ClientsStatus() {
  const { data } = useQuery('clients/table', {});
  const { lost, changed } = useMemo(
    () => tally(data?.servers.flatMap(({ rows }) => rows) ?? [], ({ cells }) => cells),
    [data],
  );
  if (lost + changed === 0) return null;
  return (
    <Badge tone={lost ? 'danger' : 'warn'}>{t(lost ? messages.lostCount(lost) : messages.changedCount(changed))}</Badge>
  );
}
