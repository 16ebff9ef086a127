/** What the table, "For the model" and an acting chat share. */
import clsx from 'clsx';
import { Check, Minus, TriangleAlert, X } from 'lucide-react';
import {
  CLIENT_NAMES,
  type Difference,
  type Fate,
  isLoss,
  MODEL_CLIENTS,
  type ModelClient,
  type TableCell,
  type ToolByClient,
} from '@/lib/contract/clients';
import { type Json, sortedKeys, stringifyJson } from '@/lib/contract/values/json';
import { t } from '../client/locale';
import { signal } from '../client/signal';
import { Section } from '../explorer/parts';
import { DiffView } from '../results/diff-view';
import { Covered } from '../ui/cover';
import { Segmented } from '../ui/tabs';
import { fateNames, messages } from './messages';

export const fateColours: Record<Fate, string> = { whole: 'text-faint', changed: 'text-warn', lost: 'text-danger' };
const fateIcons = { whole: Check, changed: TriangleAlert, lost: X };

/** The client that was last chosen under "For the model", so that it stays from one tool to the next. */
export const viewedClient = signal<ModelClient>('plugboard');

const isIntended = (cell: TableCell) => cell.fate !== 'whole' && !isLoss(cell);

export const colourOf = (cell: TableCell) => fateColours[isIntended(cell) ? 'whole' : cell.fate];
export const nameOf = (cell: TableCell) => t(isIntended(cell) ? messages.appOnly : fateNames[cell.fate]);

export function FateIcon({ cell, className }: { cell: TableCell; className?: string }) {
  const Icon = isIntended(cell) ? Minus : fateIcons[cell.fate];
  return <Icon aria-hidden className={clsx('shrink-0', colourOf(cell), className)} />;
}

interface ClientPickerProps {
  value: ModelClient;
  /** The clients that change or lose something are marked. */
  cellOf(client: ModelClient): TableCell | undefined;
  onChange(client: ModelClient): void;
}

export function ClientPicker({ value, cellOf, onChange }: ClientPickerProps) {
  const options = MODEL_CLIENTS.map((client) => {
    const cell = cellOf(client);
    const label = (
      <>
        {t(CLIENT_NAMES[client])}
        {cell && isLoss(cell) && (
          <>
            <FateIcon cell={cell} className="size-3" />
            <span className="sr-only">{nameOf(cell)}</span>
          </>
        )}
      </>
    );
    return { value: client, label };
  });
  return (
    <Segmented label={t(messages.client)} {...{ value, options, onChange }} className="relative max-w-full flex-wrap" />
  );
}

export function DifferenceWords({ difference: { message, fix } }: { difference: Difference }) {
  return (
    <>
      <p>
        <Covered text={t(message)} />
      </p>
      {fix && (
        <p className="text-muted">
          <span className="font-medium">{t(messages.fix)}</span> {t(fix)}
        </p>
      )}
    </>
  );
}

/** Each difference with its fix, and the version of the client on which its rule was measured. */
export function Differences({ client, differences }: { client: ModelClient; differences: Difference[] }) {
  if (differences.length === 0) return null;
  return (
    <ul className="flex flex-col gap-2">
      {differences.map((difference, index) => (
        <li key={index} className="flex gap-2">
          <FateIcon cell={difference} className="mt-0.75" />
          <div className="max-w-4xl min-w-0 wrap-anywhere">
            <DifferenceWords difference={difference} />
            {difference.measuredOn && (
              <p className="text-xs text-faint">
                {t(messages.measuredOn(t(CLIENT_NAMES[client]), difference.measuredOn))} ·{' '}
                <code className="font-mono">{difference.code}</code>
              </p>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

/** Sorted and without commas, so that a line does not count as changed because it has moved or the next has gone. */
const linesOf = (schema: unknown = null) => stringifyJson(sortedKeys(schema as Json), 2).replace(/,$/gm, '');

export function SchemaDifference({ tool: { sent, clients }, client }: { tool: ToolByClient; client: ModelClient }) {
  const { forModel, differences } = clients[client];
  if (!forModel || differences.length === 0) return null;
  const [before, after] = [linesOf(sent.inputSchema), linesOf(forModel.inputSchema)];
  return (
    before !== after && (
      <Section title={t(messages.schemaDifference)}>
        <DiffView before={before} after={after} />
      </Section>
    )
  );
}

/** Explains the marks in a predicted text, if it has any. */
export function Placeholders({ texts }: { texts: string[] }) {
  return (
    texts.some((text) => /‹(?:file|n|…)›/.test(text)) && (
      <p className="text-xs text-faint">{t(messages.placeholders)}</p>
    )
  );
}
