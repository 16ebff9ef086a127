import clsx from 'clsx';
import { type KeyboardEvent, useContext, useId, useState } from 'react';
import { FORMAT_EXAMPLES } from '@/lib/contract/schema/keywords';
import { asText, fromText, listOr, stringifyJson } from '@/lib/contract/values/json';
import { t } from '../client/locale';
import { Checkbox, type ControlProps, Input, Select } from '../ui/fields';
import { Segmented } from '../ui/tabs';
import { ArgumentTextarea } from './argument-textarea';
import { Actions } from './form-state';
import { messages } from './messages';
import type { Option, Shape, ShapeOf } from './shape';
import { expectsLongText } from './shape';
import { fromNumberText, isSame, isText, keepingLineEnds, plainText, type Value } from './values';

export interface ValueProps<Kind extends Shape['kind']> {
  shape: ShapeOf<Kind>;
  value: Value;
  /** `fixed` is a place that cannot be left out, such as an item. */
  need: 'optional' | 'required' | 'fixed';
  control: ControlProps & { 'aria-label': string };
  onChange(value: Value): void;
}

const MOST_IN_SELECT = 200;
const MOST_SUGGESTED = 50;

/** What an empty control stands for: nothing sent, null or empty text. */
function useEmptyWords(shape: Shape, value: Value): string {
  // A tool fills in its own defaults. In a question that is the client's part, and the form starts with them.
  const { asQuestion } = useContext(Actions);
  if (value === null) return 'null';
  if (value === '') return t(messages.emptyText);
  if (asQuestion && shape.default !== undefined) return t(messages.notSet);
  if (shape.default !== undefined && shape.default !== null) return t(messages.withDefault(plainText(shape.default)));
  const example = shape.examples[0] ?? (shape.kind === 'text' ? FORMAT_EXAMPLES.get(shape.format ?? '') : undefined);
  return t(example === undefined ? messages.notSet : messages.withExample(plainText(example)));
}

function look(value: Value): string {
  return clsx(
    'font-mono text-xs leading-5 placeholder:truncate',
    value === undefined ? 'border-dashed placeholder:font-sans' : 'placeholder:text-code-literal!',
  );
}

/** Always a text area, because an input would silently drop the line breaks of pasted text. */
export function TextControl({ shape, value, need, control, field, onChange }: ValueProps<'text'> & { field: string }) {
  const text = isText(value) ? asText(value) : '';
  const long = expectsLongText(control['aria-label'], shape);

  function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.key !== 'Enter' || event.shiftKey || event.ctrlKey || event.metaKey || long || text.includes('\n'))
      return;
    event.preventDefault();
    if (!event.repeat) event.currentTarget.form?.requestSubmit();
  }

  return (
    <ArgumentTextarea
      {...control}
      field={field}
      rows={Math.min(text.split('\n', 12).length + (long ? 1 : 0), 12)}
      value={text}
      placeholder={useEmptyWords(shape, value)}
      onChange={({ target }) =>
        onChange(target.value || need !== 'optional' ? fromText(keepingLineEnds(target.value, value)) : undefined)
      }
      onKeyDown={submitOnEnter}
      className={clsx(look(value), long ? 'min-h-12.5' : 'resize-none')}
    />
  );
}

/** The text as typed, for as long as the value is the one that it gave: `-3.0` is on its way to `-3.05`. */
function useTyped(value: Value, shown: string, read: (text: string) => Value, onChange: (value: Value) => void) {
  const [typed, setTyped] = useState<{ text: string; value: Value }>();
  return {
    value: typed && typed.value === value ? typed.text : shown,
    onChange({ target }: { target: HTMLInputElement }) {
      const next = { text: target.value, value: read(target.value) };
      setTyped(next);
      onChange(next.value);
    },
  };
}

const shownText = (value: Value) => (value === undefined || value === null || value === '' ? '' : plainText(value));

export function NumberControl({ shape, value, need, control, onChange }: ValueProps<'number'>) {
  const read = (text: string) => (text || need === 'fixed' ? fromNumberText(text) : undefined);
  const typed = useTyped(value, shownText(value), read, onChange);
  return (
    <>
      <Input
        {...control}
        {...typed}
        placeholder={useEmptyWords(shape, value)}
        className={clsx(look(value), 'max-w-64')}
      />
      {isText(value) && value && <span className="shrink-0 text-xs text-warn">{t(messages.sentAsText)}</span>}
    </>
  );
}

export function EmptyValue({ shape, value }: { shape: Shape; value: Value }) {
  return (
    <span className={clsx('truncate text-xs', value === null ? 'font-mono text-code-literal' : 'text-faint')}>
      {useEmptyWords(shape, value)}
    </span>
  );
}

export function BooleanControl({ shape, value, need, control, onChange }: ValueProps<'boolean'>) {
  const state = typeof value === 'boolean' ? undefined : <EmptyValue shape={shape} value={value} />;
  if (need !== 'optional') {
    const label = state ?? <span className="font-mono text-xs">{String(value)}</span>;
    return (
      <Checkbox
        {...control}
        label={label}
        checked={value === true}
        onChange={({ target }) => onChange(target.checked)}
        className="h-7.5"
      />
    );
  }
  const options = ['true', 'false'].map((word) => ({ value: word, label: word }));
  return (
    <>
      <Segmented
        label={control['aria-label']}
        options={options}
        value={String(value)}
        onChange={(word) => onChange(word === 'true')}
        className="font-mono"
      />
      {state}
    </>
  );
}

/** Too many options for a list: they are suggested as the person types. */
function SearchedChoice({ shape, value, need, control, onChange }: ValueProps<'choice'>) {
  const listId = useId();
  const read = (text: string) =>
    shape.options.find((option) => plainText(option.value) === text)?.value ??
    (text || need === 'fixed' ? text : undefined);
  const typed = useTyped(value, shownText(value), read, onChange);
  const sought = typed.value.toLowerCase();
  const matches = shape.options.filter((option) =>
    `${plainText(option.value)} ${option.label}`.toLowerCase().includes(sought),
  );
  return (
    <>
      <Input {...control} {...typed} list={listId} placeholder={useEmptyWords(shape, value)} className={look(value)} />
      <datalist id={listId}>
        {matches.slice(0, MOST_SUGGESTED).map((option) => (
          <option key={stringifyJson(option.value)} value={plainText(option.value)} label={option.label} />
        ))}
      </datalist>
    </>
  );
}

export function ChoiceControl(props: ValueProps<'choice'>) {
  const { shape, value, need, control, onChange } = props;
  const unsetWords = useEmptyWords(shape, undefined);
  if (shape.options.length > MOST_IN_SELECT) return <SearchedChoice {...props} />;
  const options = [...shape.options, ...(shape.nullable ? [{ value: null, label: 'null' }] : [])];
  if (value !== undefined && !options.some((option) => isSame(option.value, value))) {
    options.push({ value, label: stringifyJson(value) });
  }
  return (
    <Select
      {...control}
      value={options.findIndex((option) => isSame(option.value, value))}
      onChange={({ target }) => onChange(options[Number(target.value)]?.value)}
      className={clsx('w-full max-w-64 text-xs', value === undefined ? 'border-dashed text-faint!' : 'font-mono')}
    >
      {need !== 'fixed' && <option value={-1}>{unsetWords}</option>}
      {options.map((option, index) => (
        <option key={index} value={index} className="text-ink">
          {option.label}
        </option>
      ))}
    </Select>
  );
}

export function Checklist({
  shape,
  value,
  need,
  control,
  options,
  onChange,
}: ValueProps<'list'> & { options: Option[] }) {
  const chosen = listOr(value);

  function toggle(option: Option, on: boolean) {
    const next = on ? [...chosen, option.value] : chosen.filter((item) => !isSame(item, option.value));
    // Leaving the field out would let the server take its default, where the person chose nothing.
    onChange(next.length === 0 && need === 'optional' && shape.default === undefined ? undefined : next);
  }

  return (
    <fieldset {...control} className="flex min-w-0 flex-wrap items-center gap-x-4">
      {options.map((option) => (
        <Checkbox
          key={stringifyJson(option.value)}
          label={option.label}
          checked={chosen.some((item) => isSame(item, option.value))}
          onChange={({ target }) => toggle(option, target.checked)}
          className="min-h-7.5 font-mono text-xs"
        />
      ))}
      {!Array.isArray(value) && <EmptyValue shape={shape} value={value} />}
      {Array.isArray(value) && value.length === 0 && <span className="text-xs text-faint">{t(messages.items(0))}</span>}
    </fieldset>
  );
}
