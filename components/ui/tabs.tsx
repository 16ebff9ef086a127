import clsx from 'clsx';
import type { KeyboardEvent, ReactNode } from 'react';

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value | undefined;
  options: { value: Value; label: ReactNode; count?: number }[];
  onChange(value: Value): void;
  className?: string;
}

const looks = {
  tab: {
    group: 'flex shrink-0 gap-4 overflow-x-auto',
    option: 'h-9 border-b-2 px-0.5 font-medium',
    chosen: 'border-accent text-ink',
    other: 'border-transparent text-muted hover:text-ink',
  },
  radio: {
    group: 'inline-flex w-fit shrink-0 rounded-md bg-hover p-0.5',
    option: 'h-5 rounded px-2 text-xs font-medium',
    chosen: 'bg-canvas text-ink shadow-xs',
    other: 'text-muted hover:text-ink',
  },
};

function moveWithArrows(event: KeyboardEvent<HTMLElement>): void {
  const { nextElementSibling, previousElementSibling } = event.currentTarget;
  const target = { ArrowRight: nextElementSibling, ArrowLeft: previousElementSibling }[event.key];
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  target.focus();
  target.click();
}

function Choice<Value extends string>({
  kind,
  label,
  value,
  options,
  onChange,
  className,
}: ChoiceProps<Value> & { kind: keyof typeof looks }) {
  const look = looks[kind];
  const group = { role: kind === 'tab' ? 'tablist' : 'radiogroup', 'aria-label': label };
  const tabStop = options.find((option) => option.value === value) ?? options[0];
  return (
    <div {...group} className={clsx(look.group, className)}>
      {options.map((option) => {
        const chosen = option.value === value;
        return (
          <button
            key={option.value}
            type="button"
            {...{ role: kind, [kind === 'tab' ? 'aria-selected' : 'aria-checked']: chosen }}
            tabIndex={option === tabStop ? 0 : -1}
            onClick={() => onChange(option.value)}
            onKeyDown={moveWithArrows}
            className={clsx(
              'flex items-center gap-1.5 whitespace-nowrap',
              look.option,
              chosen ? look.chosen : look.other,
            )}
          >
            {option.label}
            {option.count !== undefined && (
              <span className="text-2xs font-normal text-faint tabular-nums">{option.count}</span>
            )}
          </button>
        );
      })}
    </div>
  );
}

/** Underlined tabs, for the sections of a pane. */
export function Tabs<Value extends string>(props: ChoiceProps<Value>) {
  return <Choice kind="tab" {...props} />;
}

/** A compact switch between a few modes, such as Form and JSON. */
export function Segmented<Value extends string>(props: ChoiceProps<Value>) {
  return <Choice kind="radio" {...props} />;
}
