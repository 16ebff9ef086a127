import clsx from 'clsx';
import {
  type ComponentProps,
  type ReactNode,
  type Ref,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { RowScroller, type RowWindow } from './row-scroller';

interface WindowedRowsProps extends Omit<ComponentProps<'div'>, 'children' | 'ref'> {
  count: number;
  rowHeight: number;
  /** One more row, which stays at the top. */
  header?: ReactNode;
  /** Keeps the last row in view. */
  follow?: boolean;
  /** How many rows have left at the top in all. The same rows stay in view when it grows. */
  shifted?: number;
  ref?: Ref<RowScroller>;
  onRange?(first: number, end: number): void;
  /** The person has scrolled. */
  onMove?(atEnd: boolean): void;
  children(index: number): ReactNode;
}

/** Rows of one height, of which only those in view are drawn. There may be more than a browser could lay out. */
export function WindowedRows(props: WindowedRowsProps) {
  const { count, rowHeight, header, follow, shifted, ref, onRange, onMove, children, className, ...rest } = props;
  const [, setWindow] = useState<RowWindow>();
  const [scroller] = useState(() => new RowScroller(rowHeight, header ? rowHeight : 0, setWindow));
  const element = useRef<HTMLDivElement>(null);
  const { first, end, shift, height } = scroller.window(count, follow);
  useImperativeHandle(ref, () => scroller);
  useLayoutEffect(() => scroller.attach(element.current as HTMLElement), [scroller]);
  useLayoutEffect(() => scroller.update({ count, follow, shifted, onMove }));
  useEffect(() => onRange?.(first, end), [onRange, first, end]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <div tabIndex={0} {...rest} ref={element} className={clsx('overflow-auto [overflow-anchor:none]', className)}>
      {header}
      <div style={{ height }} className="overflow-y-clip">
        <div style={{ top: shift }} className="relative">
          {Array.from({ length: end - first }, (_, index) => children(first + index))}
        </div>
      </div>
    </div>
  );
}
