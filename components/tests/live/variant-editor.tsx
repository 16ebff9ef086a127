import { Plus, X } from 'lucide-react';
import { type Item, itemId } from '@/lib/contract/explorer/explorer';
import type { Variant } from '@/lib/contract/live-tests';
import { textOr } from '@/lib/contract/values/json';
import { t } from '../../client/locale';
import { useQuery } from '../../client/queries';
import { Button, IconButton } from '../../ui/button';
import { Select, Textarea } from '../../ui/fields';
import { messages } from './messages';

/** Without a description, it is a tool whose own has not been changed yet. */
export type DraftDescription = { server: string; tool: string; description?: string };

export const variantName = (index: number) => String.fromCharCode('A'.charCodeAt(0) + index);

export function variantsOf(drafts: DraftDescription[][]): Variant[] {
  return drafts.map((all, index) => ({
    name: variantName(index),
    descriptions: all.flatMap(({ description, ...tool }) =>
      description === undefined ? [] : { ...tool, description },
    ),
  }));
}

interface RowProps {
  draft: DraftDescription;
  tools: Item[];
  /** Undefined removes it. */
  onChange(draft?: DraftDescription): void;
}

function DescriptionRow({ draft, tools, onChange }: RowProps) {
  const item = { kind: 'tool', server: draft.server, name: draft.tool } as const;
  const own = textOr(useQuery('explorer/item', { item }).data?.definition?.description) ?? '';
  const options = tools.some((tool) => itemId(tool) === itemId(item)) ? tools : [item, ...tools];
  function choose(id: string) {
    const chosen = options.find((tool) => itemId(tool) === id);
    if (chosen) onChange({ ...draft, server: chosen.server, tool: chosen.name });
  }
  return (
    <div className="flex flex-wrap items-start gap-2">
      <Select
        aria-label={t(messages.tool)}
        className="w-52 font-mono text-xs"
        value={itemId(item)}
        onChange={({ target }) => choose(target.value)}
      >
        {options.map((tool, index) => (
          <option key={index} value={itemId(tool)}>
            {tool.server} / {tool.name}
          </option>
        ))}
      </Select>
      <Textarea
        aria-label={t(messages.descriptionOf(draft.tool))}
        className="min-h-7.5 flex-1 basis-56"
        value={draft.description ?? own}
        onChange={({ target: { value } }) => onChange({ ...draft, description: value === own ? undefined : value })}
      />
      <IconButton icon={X} size="md" label={t(messages.removeDescription)} onClick={() => onChange()} />
    </div>
  );
}

interface VariantEditorProps {
  name: string;
  drafts: DraftDescription[];
  tools: Item[];
  onChange(drafts: DraftDescription[]): void;
}

/** One set of descriptions to try. Each starts as the server's own. */
export function VariantEditor({ name, drafts, tools, onChange }: VariantEditorProps) {
  const unused = tools.filter(
    ({ server, name }) => !drafts.some((each) => each.server === server && each.tool === name),
  );
  const next = unused.find(({ server }) => server === drafts[0]?.server) ?? unused[0];
  return (
    <fieldset aria-label={t(messages.variant(name))} className="flex min-w-0 flex-col gap-1.5">
      <div className="flex items-center gap-2">
        <span className="text-xs font-medium">{t(messages.variant(name))}</span>
        {next && (
          <Button
            size="sm"
            variant="ghost"
            icon={Plus}
            onClick={() => onChange([...drafts, { server: next.server, tool: next.name }])}
          >
            {t(messages.anotherTool)}
          </Button>
        )}
      </div>
      {drafts.map((draft, index) => (
        <DescriptionRow
          key={index}
          draft={draft}
          tools={tools}
          onChange={(changed) => onChange(changed ? drafts.with(index, changed) : drafts.toSpliced(index, 1))}
        />
      ))}
    </fieldset>
  );
}
