import clsx from 'clsx';
import type { KeyboardEvent, PointerEvent } from 'react';

const KEY_STEP = 24;

interface ResizerProps {
  label: string;
  /** The side of the pane that this handle sits on. The pane must be positioned. */
  edge: 'left' | 'right' | 'top';
  size: number;
  min: number;
  max: number;
  onResize(size: number): void;
}

const placement = {
  left: 'inset-y-0 -left-0.5 h-full w-1 cursor-col-resize',
  right: 'inset-y-0 -right-0.5 h-full w-1 cursor-col-resize',
  top: 'inset-x-0 -top-0.5 h-1 cursor-row-resize',
};

export function Resizer({ label, edge, size, min, max, onResize }: ResizerProps) {
  const resizeBy = (moved: number) =>
    onResize(Math.min(max, Math.max(min, size + (edge === 'right' ? moved : -moved))));
  const axis = edge === 'top' ? 'clientY' : 'clientX';

  function drag(start: PointerEvent<HTMLElement>) {
    start.preventDefault();
    const handle = start.currentTarget;
    handle.setPointerCapture(start.pointerId);
    handle.onpointermove = (event) => resizeBy(event[axis] - start[axis]);
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
    };
  }

  function step({ key }: KeyboardEvent) {
    if (key === 'ArrowRight' || key === 'ArrowDown') resizeBy(KEY_STEP);
    if (key === 'ArrowLeft' || key === 'ArrowUp') resizeBy(-KEY_STEP);
  }

  return (
    <hr
      tabIndex={0}
      aria-label={label}
      aria-orientation={edge === 'top' ? 'horizontal' : 'vertical'}
      aria-valuenow={Math.round(size)}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={drag}
      onKeyDown={step}
      className={clsx(
        'absolute z-20 touch-none border-0 outline-none hover:bg-accent focus-visible:bg-accent',
        placement[edge],
      )}
    />
  );
}
