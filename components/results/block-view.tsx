import clsx from 'clsx';
import { Link2 } from 'lucide-react';
import type { Packed } from '@/lib/contract/values/payload';
import { t } from '../client/locale';
import { Markdown } from '../markdown/markdown';
import { Badge } from '../ui/badge';
import { Covered, CoveredLine, coveredText } from '../ui/cover';
import { ExternalLink, Link } from '../ui/link';
import { onDemand } from '../ui/on-demand';
import type { Block, LinkBlock, TextBlock, ValueBlock } from './blocks';
import { JsonTree } from './json-tree';
import { messages } from './messages';
import { partAt, shownText, wholeLength } from './parts';
import { type Mode, startsLikeJson } from './shapes';
import { frameClass, TextView } from './text-view';

const RecordsTable = onDemand(async () => (await import('./records-table')).RecordsTable);
const BinaryView = onDemand(async () => (await import('./binary-view')).BinaryView);

interface BlockViewProps<Shown = Block> {
  block: Shown;
  result: Packed;
  server: string;
  /** Used where it suits the block. */
  mode?: string;
  compact?: boolean;
  failed?: boolean;
}

/** The ways to show a block, the best first. Of one that is too large for the page there is only its text. */
export function modesOf(block: Block, result: Packed): Mode[] {
  if (!('shape' in block)) return [];
  return partAt(result, block.path) ? ['text'] : block.shape.modes;
}

function Readable({ block, result, mode, compact, failed }: BlockViewProps<TextBlock | ValueBlock>) {
  const { value, records } = block.shape;
  const modes = modesOf(block, result);
  const shown = modes.find((each) => each === mode) ?? modes[0];
  const frame = clsx(frameClass(compact), failed && (compact ? 'text-danger' : 'border-danger/40 bg-danger-soft!'));
  if (shown === 'table' && records) return <RecordsTable records={records} className={frame} />;
  if (shown === 'tree') return <JsonTree value={value} className={frame} />;
  const text = block.type === 'text' ? block.text : shownText(value);
  if (shown === 'markdown') {
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
      <div tabIndex={0} className={clsx(frame, 'overflow-y-auto px-2.5 py-1.5')}>
        <Markdown text={text} />
      </div>
    );
  }
  const part = partAt(result, block.path);
  if (text === '' && !part) return <p className="text-faint italic">{t(messages.emptyText)}</p>;
  return (
    <TextView text={text} part={part} formattable={block.type === 'text' && startsLikeJson(text)} className={frame} />
  );
}

function ResourceLink({ block: { uri, name, description, mimeType }, server }: { block: LinkBlock; server: string }) {
  return (
    <div className="flex min-w-0 gap-2">
      <Link2 aria-hidden className="mt-0.75 text-faint" />
      <div className="min-w-0 wrap-anywhere">
        <Link to={{ view: 'explore', server, resource: uri }} className="font-medium text-accent hover:underline">
          <CoveredLine text={name || uri} />
        </Link>
        {description && (
          <span className="ml-2 text-muted">
            <Covered text={description} />
          </span>
        )}
        <p className="font-mono text-xs text-faint">
          <ExternalLink href={uri}>
            <Covered text={uri} />
          </ExternalLink>
          {mimeType && ` · ${mimeType}`}
        </p>
      </div>
    </div>
  );
}

function Caption({ block }: { block: Block }) {
  const uri = block.type === 'link' ? undefined : block.uri;
  const isValue = block.type === 'structured' || block.type === 'unknown';
  if (!block.role && !uri && !isValue) return null;
  return (
    <div className="flex min-w-0 items-center gap-2 text-xs text-faint">
      {block.role && (
        <Badge tone={block.role === 'user' ? 'accent' : 'neutral'}>
          {block.role === 'user' || block.role === 'assistant' ? t(messages[block.role]) : block.role}
        </Badge>
      )}
      {block.type === 'structured' && <span className="eyebrow">{t(messages.structuredContent)}</span>}
      {block.type === 'unknown' && <Badge tone="warn">{t(messages.unknownContent)}</Badge>}
      {uri && (
        <span title={coveredText(uri)} className="truncate font-mono">
          <Covered text={uri} />
        </span>
      )}
      {block.type === 'text' && block.mimeType && <span className="shrink-0">{block.mimeType}</span>}
    </div>
  );
}

function Body(props: BlockViewProps) {
  const { block, result, server, compact } = props;
  if (block.type === 'link') return <ResourceLink block={block} server={server} />;
  if (block.type !== 'binary') return <Readable {...props} block={block} />;
  const length = wholeLength(result, block.path) ?? block.data.length;
  return <BinaryView block={block} part={partAt(result, block.path)} length={length} compact={compact} />;
}

export function BlockView(props: BlockViewProps) {
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <Caption block={props.block} />
      <Body {...props} />
    </div>
  );
}
