import clsx from 'clsx';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type KeyboardEvent, useId, useMemo, useRef, useState } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { exactDigits } from '@/lib/contract/values/json';
import type { Packed } from '@/lib/contract/values/payload';
import { textStart } from '@/lib/contract/values/shorten';
import { isCredentialName } from '@/lib/secrets/scan';
import { t } from '../client/locale';
import { CopyButton, copyText } from '../ui/copy';
import { Covered, CoveredLine } from '../ui/cover';
import { isShortcut, rowAfterKey } from '../ui/keys';
import { ErrorNotice } from '../ui/notice';
import { Loading } from '../ui/progress';
import { toastError } from '../ui/toast';
import { colourOf, glimpse, type JsonNode, openable, SHORT_STRING, sizeOf, visibleNodes } from './json-nodes';
import { messages } from './messages';
import { partAt, shownText } from './parts';
import { frameClass, TextView } from './text-view';
import { useWhole } from './whole-value';

/** Fewer rows are drawn at once, which is quicker than measuring them. */
const MOST_PLAIN_ROWS = 120;
const LONGEST_INLINE_STRING = 20_000;

const copyOf = ({ value }: JsonNode) => exactDigits(value) ?? shownText(value);

function Value({ node: { value, field = '', open } }: { node: JsonNode }) {
  if (typeof value === 'string' && !exactDigits(value)) {
    // A credential is covered whole, which windowed rows cannot do.
    if (open && value.length > LONGEST_INLINE_STRING && !isCredentialName(field))
      return <TextView text={value} className="max-h-80 flex-1" />;
    const shown = open ? value : textStart(value, SHORT_STRING);
    return (
      <span className="min-w-0 flex-1 basis-24 wrap-anywhere whitespace-pre-wrap text-code-string">
        "<Covered text={value} name={field} to={shown.length} />
        {shown === value ? (
          '"'
        ) : (
          <i className="text-faint">… {t(messages.moreCharacters(value.length - shown.length))}</i>
        )}
      </span>
    );
  }
  const size = Array.isArray(value) && value.length > 0 ? t(messages.items(sizeOf(value))) : '';
  return (
    <span className={clsx('flex-1 truncate', colourOf(value))}>
      {open ? size : <CoveredLine text={`${size} ${glimpse(value, field)}`.trim()} />}
    </span>
  );
}

export function JsonTree({ value, className }: { value: unknown; className?: string }) {
  const treeId = useId();
  const list = useRef<VirtualizerHandle>(null);
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [activeId, setActiveId] = useState('.0');
  const [hoveredId, setHoveredId] = useState<string>();
  const nodes = useMemo(() => visibleNodes(value, chosen), [value, chosen]);
  const active = useMemo(
    () =>
      Math.max(
        0,
        nodes.findIndex(({ id }) => id === activeId),
      ),
    [nodes, activeId],
  );

  function setOpen(node: JsonNode, open: boolean, withAllBelow = false) {
    if (node.open === undefined) return;
    const next = new Map(chosen).set(node.id, open);
    if (withAllBelow) for (const id of openable([node])) next.set(id, open);
    setChosen(next);
  }

  function moveTo(index: number) {
    const id = nodes[index]?.id;
    if (id === undefined) return;
    setActiveId(id);
    if (list.current) list.current.scrollToIndex(index, { align: 'nearest' });
    else document.getElementById(treeId + id)?.scrollIntoView({ block: 'nearest' });
  }

  function onKeyDown(event: KeyboardEvent) {
    const node = nodes[active];
    if (!node || event.target !== event.currentTarget) return;
    if (isShortcut(event, 'c') && getSelection()?.isCollapsed) copyText(copyOf(node)).catch(toastError);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const row = rowAfterKey(key, active, nodes.length);
    if (row !== undefined) moveTo(row);
    else if (key === 'ArrowRight') node.open ? moveTo(active + 1) : setOpen(node, true);
    else if (key === 'ArrowLeft' && node.open) setOpen(node, false);
    else if (key === 'ArrowLeft') moveTo(nodes.findLastIndex((each, at) => at < active && each.depth < node.depth));
    else if (key === 'Enter' || key === ' ') setOpen(node, !node.open);
    else if (key === '*') setOpen(node, true, true);
    else return;
    event.preventDefault();
  }

  function drawRow(node: JsonNode, index: number) {
    const Chevron = node.open ? ChevronDown : ChevronRight;
    const isOpenString = node.open && typeof node.value === 'string';
    return (
      // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the tree holds the focus and takes the keys
      <div
        key={node.id}
        id={treeId + node.id}
        role="treeitem"
        aria-level={node.depth + 1}
        aria-expanded={node.open}
        aria-selected={index === active}
        onPointerEnter={() => setHoveredId(node.id)}
        onClick={({ target, altKey }) => {
          setActiveId(node.id);
          if (!getSelection()?.isCollapsed || (target as Element).closest('button')) return;
          if (!isOpenString || (target as Element).closest('[data-twisty]')) setOpen(node, !node.open, altKey);
        }}
        style={{ paddingLeft: 4 + Math.min(node.depth, 16) * 14 }}
        className={clsx(
          'relative flex pr-7 leading-5 hover:bg-hover group-focus-visible/tree:aria-selected:bg-accent-soft',
          node.open !== undefined && !isOpenString && 'cursor-pointer',
        )}
      >
        <span data-twisty className="w-4 shrink-0 pt-1 text-faint">
          {node.open !== undefined && <Chevron aria-hidden className="size-3 cursor-pointer" />}
        </span>
        {node.name !== undefined && (
          <span
            className={clsx(
              'mr-1.5 max-w-[60%] shrink-0 wrap-anywhere',
              typeof node.name === 'number' ? 'text-faint' : 'text-code-key',
            )}
          >
            <Covered text={node.name === '' ? '""' : String(node.name)} />:
          </span>
        )}
        <Value node={node} />
        {node.id === hoveredId && (
          <CopyButton text={() => copyOf(node)} label={t(messages.copyValue)} className="absolute top-0 right-1 h-5!" />
        )}
      </div>
    );
  }

  return (
    <div
      role="tree"
      tabIndex={0}
      aria-label={t(messages.tree)}
      aria-activedescendant={treeId + nodes[active]?.id}
      onKeyDown={onKeyDown}
      onPointerLeave={() => setHoveredId(undefined)}
      className={clsx('group/tree min-w-0 overflow-y-auto py-1 font-mono text-xs [overflow-anchor:none]', className)}
    >
      {nodes.length <= MOST_PLAIN_ROWS ? (
        nodes.map(drawRow)
      ) : (
        <Virtualizer ref={list} data={nodes} itemSize={20} keepMounted={[active]}>
          {drawRow}
        </Virtualizer>
      )}
    </div>
  );
}

/** Any JSON value as a tree. */
export function JsonView({ value }: { value: unknown }) {
  return <JsonTree value={value} className={frameClass()} />;
}

/** The same for a value that may be large, whose rest is fetched on demand. */
export function PackedJsonView({ packed: given }: { packed: Packed }) {
  const { packed, error } = useWhole(given);
  if (!packed) return error ? <ErrorNotice error={error} /> : <Loading />;
  const part = partAt(packed, []);
  if (!part) return <JsonView value={packed.value} />;
  return <TextView key={part.id} text={shownText(packed.value)} part={part} className={frameClass()} />;
}
