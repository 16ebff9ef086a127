import { ChevronDown, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { Button } from '../ui/button';
import { Popover } from '../ui/menu';
import { onDemand } from '../ui/on-demand';
import { messages } from './messages';

const ModelList = onDemand(async () => (await import('./model-list')).ModelList);

interface ModelPickerProps {
  value: string | undefined;
  onChange(model: string): void;
  /** Draws it as a form's control of this name, rather than as the composer's quiet button. */
  label?: string;
}

/** Chooses a model by its reference. Undefined stands for the default one. */
export function ModelPicker({ value, onChange, label }: ModelPickerProps) {
  const [open, setOpen] = useState(false);
  const { data: model, error } = useQuery('models/describe', { reference: value });
  const shown = model && !error ? t(model.label) : (value ?? t(messages.model));
  const name = label ?? t(messages.model);
  return (
    <Popover
      label={name}
      align={label ? 'end' : 'start'}
      open={open}
      onOpenChange={setOpen}
      className="flex w-88 flex-col"
      trigger={
        <Button
          variant={label ? 'secondary' : 'ghost'}
          size={label ? 'md' : 'sm'}
          icon={error && TriangleAlert}
          aria-label={`${name}: ${shown}`}
          title={error && t(error.text)}
          className="max-w-72 min-w-0 shrink!"
        >
          <span className="truncate">{shown}</span>
          <ChevronDown aria-hidden className="text-faint" />
        </Button>
      }
    >
      <ModelList chosen={model?.reference} offersSettings={!label} onClose={() => setOpen(false)} onChoose={onChange} />
    </Popover>
  );
}
