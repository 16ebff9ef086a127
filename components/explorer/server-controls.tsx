import { useState } from 'react';
import { LOG_LEVELS, type LogLevel, type ServerDetails } from '@/lib/contract/servers';
import { api } from '../client/api';
import { t } from '../client/locale';
import { useTask } from '../client/use-task';
import { Button } from '../ui/button';
import { Select } from '../ui/fields';
import { formatDuration } from '../ui/format';
import { toastError } from '../ui/toast';
import { messages } from './messages';

export function Ping({ details }: { details: ServerDetails }) {
  const [ms, setMs] = useState<number>();
  const task = useTask();
  const ping = () => task.run(async () => setMs((await api('servers/ping', { server: details.name })).ms));
  return (
    <span className="flex flex-wrap items-center gap-2">
      <Button size="sm" title={details.modern ? t(messages.modernPing) : undefined} onClick={ping}>
        {t(messages.ping)}
      </Button>
      <span role="status" className={task.error ? 'text-danger' : 'text-muted'}>
        {task.pending && '…'}
        {!task.pending &&
          (task.error ? t(task.error.text) : ms !== undefined && t(messages.answeredIn(formatDuration(ms))))}
      </span>
    </span>
  );
}

export function LogLevelPicker({ details: { name: server, logLevel } }: { details: ServerDetails }) {
  return (
    <Select
      compact
      aria-label={t(messages.logLevel)}
      value={logLevel ?? ''}
      onChange={(event) =>
        api('servers/setLogLevel', { server, level: event.target.value as LogLevel }).catch(toastError)
      }
    >
      {!logLevel && <option value="">{t(messages.serversChoice)}</option>}
      {LOG_LEVELS.map((level) => (
        <option key={level}>{level}</option>
      ))}
    </Select>
  );
}

export function VersionPicker({ inUse }: { server: string; inUse: string | undefined }) {
  return <span className="font-mono text-xs">{inUse}</span>;
}
