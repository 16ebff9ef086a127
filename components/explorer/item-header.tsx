import { TriangleAlert } from 'lucide-react';
import type { ItemDetails, ItemRef } from '@/lib/contract/explorer/explorer';
import { isJsonObject, type JsonObject, textOr } from '@/lib/contract/values/json';
import { t } from '../client/locale';
import { Badge, type Tone } from '../ui/badge';
import { Button } from '../ui/button';
import { CopyButton } from '../ui/copy';
import { formatBytes } from '../ui/format';
import { Link } from '../ui/link';
import { PaneHeader } from '../ui/pane';
import { itemIcons } from './items';
import { showList } from './list-state';
import { messages } from './messages';

function claims({ annotations, execution }: JsonObject): [label: string, tone: Tone][] {
  const hints = isJsonObject(annotations) ? annotations : {};
  const taskSupport = isJsonObject(execution) ? execution.taskSupport : undefined;
  const shown: [boolean, string, Tone][] = [
    [hints.readOnlyHint === true, t(messages.readOnly), 'ok'],
    [hints.readOnlyHint !== true && hints.destructiveHint === true, t(messages.destructive), 'danger'],
    [hints.readOnlyHint !== true && hints.destructiveHint === false, t(messages.notDestructive), 'neutral'],
    [hints.idempotentHint === true, t(messages.idempotent), 'neutral'],
    [hints.openWorldHint === true, t(messages.openWorld), 'warn'],
    [taskSupport === 'required' || taskSupport === 'optional', t(messages.task), 'accent'],
  ];
  return shown.filter(([holds]) => holds).map(([, label, tone]) => [label, tone]);
}

export function ItemHeader({ item, details, onFindings }: { item: ItemRef; details: ItemDetails; onFindings(): void }) {
  const { definition = {}, findings } = details;
  const Icon = itemIcons[item.kind];
  const mimeType = textOr(definition.mimeType);
  return (
    <PaneHeader onBack={showList}>
      <Icon aria-hidden className="text-faint" />
      <Link to={{ view: 'explore', server: item.server }} className="max-w-48 truncate text-muted hover:underline">
        {item.server}
      </Link>
      <span aria-hidden className="text-faint">
        /
      </span>
      <h2 className="line-clamp-2 min-w-0 font-mono font-semibold wrap-anywhere">{item.name}</h2>
      <CopyButton text={item.name} />
      {claims(definition).map(([label, tone]) => (
        <Badge key={label} tone={tone} title={t(messages.serversClaim)}>
          {label}
        </Badge>
      ))}
      {mimeType && <Badge>{mimeType}</Badge>}
      {typeof definition.size === 'number' && <Badge>{formatBytes(definition.size)}</Badge>}
      {details.definition && findings.length > 0 && (
        <Button size="sm" variant="ghost" icon={TriangleAlert} onClick={onFindings} className="text-warn!">
          {t(messages.findingCount(findings.length))}
        </Button>
      )}
    </PaneHeader>
  );
}
