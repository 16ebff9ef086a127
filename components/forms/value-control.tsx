import { Plus } from 'lucide-react';
import { useContext } from 'react';
import { isJsonObject, listOr } from '@/lib/contract/values/json';
import { childOf, type Path } from '@/lib/contract/values/path';
import { t } from '../client/locale';
import { Button } from '../ui/button';
import {
  BooleanControl,
  Checklist,
  ChoiceControl,
  EmptyValue,
  NumberControl,
  TextControl,
  type ValueProps,
} from './controls';
import { Actions } from './form-state';
import { messages } from './messages';
import type { Option, Shape, ShapeOf } from './shape';
import { blankValue } from './starting-values';
import { isSame, type Value } from './values';

/** Deeper values are kept, and edited as JSON. */
export const MOST_LEVELS = 12;
const MOST_CHECKBOXES = 16;

/** The options of a list that checkboxes can show in full: a few choices, each chosen at most once. */
export function checklistOptions(shape: ShapeOf<'list'>, value: Value): Option[] | undefined {
  const item = shape.item(0);
  if (shape.fixed > 0 || item.kind !== 'choice' || item.nullable || item.options.length > MOST_CHECKBOXES)
    return undefined;
  const items = listOr(value);
  const ticked = item.options.filter((option) => items.some((chosen) => isSame(chosen, option.value)));
  return ticked.length === items.length ? item.options : undefined;
}

interface AddButtonProps {
  path: Path;
  name: string;
  shape: ShapeOf<'object' | 'list'>;
  value: Value;
}

function nextStep({ shape, value }: AddButtonProps) {
  if (shape.kind === 'list') {
    const index = Array.isArray(value) ? value.length : 0;
    if (index === 0 && shape.fixed > 0) return { label: messages.fillIn };
    return index < shape.most ? { label: messages.addItem, step: index, child: shape.item(index) } : undefined;
  }
  if (!isJsonObject(value) && (shape.fields.size > 0 || !shape.open)) return { label: messages.fillIn };
  return shape.open ? { label: messages.addField, step: '', child: shape.other('') } : undefined;
}

/** Opens an object or a list, or adds to it, and puts the caret in what is new. */
export function AddButton(props: AddButtonProps) {
  const { path, name, shape, value } = props;
  const { edit, focus } = useContext(Actions);
  const next = nextStep(props);
  if (!next) return null;
  const { label, step, child } = next;

  function add() {
    if (step === undefined) edit(path, () => blankValue(shape));
    else if (childOf(value, step) === undefined) edit([...path, step], () => child.default ?? blankValue(child));
    focus(step === undefined ? path : [...path, step]);
  }

  return (
    <Button size="sm" icon={Plus} aria-label={t(messages.actionOn(t(label), name))} onClick={add}>
      {t(label)}
    </Button>
  );
}

export function ValueControl({ path, shape, ...props }: ValueProps<Shape['kind']> & { path: Path }) {
  const { showJson } = useContext(Actions);
  const { value, control } = props;
  if (shape.kind === 'text')
    return <TextControl {...props} shape={shape} field={path.findLast((step) => typeof step === 'string') ?? ''} />;
  if (shape.kind === 'number') return <NumberControl {...props} shape={shape} />;
  if (shape.kind === 'boolean') return <BooleanControl {...props} shape={shape} />;
  if (shape.kind === 'choice') return <ChoiceControl {...props} shape={shape} />;
  if (shape.kind === 'variants' || path.length >= MOST_LEVELS) {
    return (
      <>
        <Button size="sm" onClick={showJson}>
          {t(messages.editJson)}
        </Button>
        <span className="text-xs text-faint">{t(messages.tooDeep(MOST_LEVELS))}</span>
      </>
    );
  }
  const options = shape.kind === 'list' && checklistOptions(shape, value);
  if (options) return <Checklist {...props} shape={shape} options={options} />;
  const size = typeof value === 'object' && value !== null ? Object.keys(value).length : undefined;
  return (
    <>
      {path.length > 0 && <AddButton path={path} name={control['aria-label']} shape={shape} value={value} />}
      {size === undefined ? (
        <EmptyValue shape={shape} value={value} />
      ) : (
        <span className="truncate text-xs text-faint">
          {t(shape.kind === 'list' ? messages.items(size) : messages.fields(size))}
        </span>
      )}
    </>
  );
}
