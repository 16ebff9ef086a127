import { FolderOpen, Pencil, RefreshCw, RotateCw } from 'lucide-react';
import { commandLine, visibleText } from '@/lib/contract/servers/config';
import { type Finding, NO_ROOTS, type ServerDetails, type ServerSummary } from '@/lib/contract/servers/servers';
import { isJsonObject, textOr } from '@/lib/contract/values/json';
import { openDialog } from '../client/address';
import { api } from '../client/api';
import { useTask } from '../client/hooks';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { SignIn } from '../oauth/sign-in';
import { messages as reloadMessages } from '../reload/messages';
import { ReloadControls, ReloadNotice } from '../reload/reload-panel';
import { JsonView } from '../results/json-tree';
import { useToolsFile } from '../servers/config';
import { messages as serverMessages } from '../servers/messages';
import { ServerProblem } from '../servers/server-problem';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { formatDuration } from '../ui/format';
import { ExternalLink, Link } from '../ui/link';
import { common } from '../ui/messages';
import { ErrorNotice, Notice } from '../ui/notice';
import { onDemand } from '../ui/on-demand';
import { PaneHeader } from '../ui/pane';
import { toast, toastError } from '../ui/toast';
import { showList, tabs } from './list-state';
import { messages } from './messages';
import { Description, Facts, Findings, Section, ServerStatusBadge } from './parts';
import { LogLevelPicker, Ping, VersionPicker } from './server-controls';

const ToolCosts = onDemand(async () => (await import('./tool-costs')).ToolCosts);

function featuresOf(capability: unknown): string[] {
  return isJsonObject(capability) ? Object.keys(capability).filter((name) => capability[name] !== false) : [];
}

function Capabilities({ capabilities }: { capabilities: object }) {
  return (
    <Section title={t(messages.capabilities)}>
      <ul className="flex flex-wrap gap-1.5 font-mono">
        {Object.entries(capabilities).map(([name, capability]) => (
          <li key={name} className="flex max-w-full">
            <Badge className="h-auto! min-h-5.5 shrink! flex-wrap text-xs font-normal">
              <span className="text-ink">{name}</span> {featuresOf(capability).join(', ')}
            </Badge>
          </li>
        ))}
      </ul>
      <details>
        <summary className="w-fit text-xs text-faint">JSON</summary>
        <JsonView value={capabilities} />
      </details>
    </Section>
  );
}

/** For a server that asked for roots and got none. */
function RootsNotice({ server, finding }: { server: string; finding: Finding }) {
  const task = useTask();
  const offer = () => task.run(() => api('config/offerProjectRoot', { server }));
  return (
    <>
      <Notice
        tone="neutral"
        title={t(finding.summary)}
        actions={
          <Button size="sm" icon={FolderOpen} busy={task.pending} onClick={offer}>
            {t(messages.offerProject)}
          </Button>
        }
      >
        {t(messages.offerProjectHint)}
      </Notice>
      <ErrorNotice error={task.error} />
    </>
  );
}

const transportNames = { stdio: 'stdio', http: 'Streamable HTTP', sse: 'HTTP + SSE' };

function Offers({ server: { name, counts } }: { server: ServerSummary }) {
  const totals = { ...counts, resources: counts.resources + counts.resourceTemplates };
  return (
    <span className="flex flex-wrap gap-x-3">
      {tabs.map((tab) => (
        <Link key={tab} to={{ view: 'explore', server: name, tab }} className="text-accent hover:underline">
          {t(serverMessages[tab](totals[tab]))}
        </Link>
      ))}
    </span>
  );
}

function ServerFacts({ details }: { details: ServerDetails }) {
  const { name, serverInfo, transport, connectMs, capabilities, protocolVersion } = details;
  const toolsFile = useToolsFile(name);
  const { data: reload } = useQuery('reload/state', { server: name });
  const { data: saved } = useQuery('config/entry', toolsFile ? null : { server: name });
  // The trust prompt already shows it.
  const entry = saved?.valid && details.status !== 'untrusted' ? saved.entry : undefined;
  const connected = details.status === 'connected';
  const identity = [serverInfo?.name, serverInfo?.version].map(textOr).filter(Boolean).join(' ');
  const website = textOr(serverInfo?.websiteUrl);
  return (
    <Facts
      facts={[
        [t(messages.name), textOr(serverInfo?.title)],
        [
          t(messages.identity),
          identity !== '' && (
            <span key="identity" className="font-mono text-xs">
              {identity}
            </span>
          ),
        ],
        [t(messages.description), textOr(serverInfo?.description)],
        [
          t(messages.website),
          website && (
            <ExternalLink key="website" href={website}>
              {website}
            </ExternalLink>
          ),
        ],
        [
          t(messages.toolsFile),
          toolsFile && (
            <span key="file" className="font-mono text-xs">
              {toolsFile}
            </span>
          ),
        ],
        [
          entry?.url === undefined ? t(serverMessages.runs) : 'URL',
          entry && (
            <span key="launch" className="font-mono text-xs">
              {entry.url === undefined ? commandLine(entry) : visibleText(entry.url)}
            </span>
          ),
        ],
        [t(reloadMessages.reloadOnSave), reload?.local && <ReloadControls key="reload" server={name} state={reload} />],
        [t(messages.protocol), <VersionPicker key="version" server={name} inUse={protocolVersion} />],
        [t(messages.transport), transport && transportNames[transport]],
        [t(messages.connectedIn), connected && connectMs !== undefined && formatDuration(connectMs)],
        [t(messages.offers), connected && <Offers key="offers" server={details} />],
        [t(messages.toolCost), details.toolTokens > 0 && t(messages.tokensEachRequest(details.toolTokens))],
        [t(messages.logLevel), isJsonObject(capabilities?.logging) && <LogLevelPicker key="level" details={details} />],
        [t(messages.roundTrip), connected && <Ping key="ping" details={details} />],
      ]}
    />
  );
}

export function ServerPage({ server: summary }: { server: ServerSummary }) {
  const { name: server, status } = summary;
  const { data: details } = useQuery('servers/details', { server });
  const custom = useToolsFile(server) !== undefined;
  const refreshing = useTask();
  const instructions = textOr(details?.instructions);
  const noRoots = details?.findings.find(({ code }) => code === NO_ROOTS);
  const findings = details?.findings.filter((finding) => finding !== noRoots) ?? [];
  const refresh = () =>
    refreshing.run(() => api('servers/refresh', { server }).then(() => toast(t(messages.refreshed)), toastError));
  return (
    <div className="flex h-full flex-col">
      <PaneHeader title={server} onBack={showList}>
        <ServerStatusBadge server={summary} />
        <div className="ml-auto flex gap-1">
          {status === 'connected' && (
            <>
              <Button size="sm" variant="ghost" icon={RefreshCw} busy={refreshing.pending} onClick={refresh}>
                {t(messages.refresh)}
              </Button>
              <Button
                size="sm"
                variant="ghost"
                icon={RotateCw}
                onClick={() => api('servers/restart', { server }).catch(toastError)}
              >
                {t(serverMessages.restart)}
              </Button>
            </>
          )}
          {!custom && (
            <Button size="sm" variant="ghost" icon={Pencil} onClick={() => openDialog('edit-server', server)}>
              {t(common.edit)}
            </Button>
          )}
        </div>
      </PaneHeader>
      <div className="overflow-y-auto">
        <div className="flex max-w-3xl flex-col gap-5 p-4">
          {status !== 'connected' && <ServerProblem server={summary} />}
          <ReloadNotice server={server} />
          {details && <ServerFacts details={details} />}
          {status !== 'needs_auth' && <SignIn server={server} />}
          {noRoots && <RootsNotice server={server} finding={noRoots} />}
          {findings.length > 0 && (
            <Section title={t(messages.findings)}>
              <Findings findings={findings} />
            </Section>
          )}
          {summary.counts.tools > 0 && <ToolCosts server={server} />}
          {details?.capabilities && <Capabilities capabilities={details.capabilities} />}
          {instructions && (
            <Section title={t(messages.instructions)}>
              <Description text={instructions} />
            </Section>
          )}
        </div>
      </div>
    </div>
  );
}
