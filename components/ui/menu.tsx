import clsx from 'clsx';
import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu, Popover as RadixPopover } from 'radix-ui';
import { type ReactElement, type ReactNode, useState } from 'react';

export const floating = 'z-50 rounded-lg border bg-raised text-sm text-ink shadow-float outline-none';

/** Inside a modal dialog, everything outside it is inert, so a floating layer must be placed within. */
function useLayer() {
  const [container, setContainer] = useState<HTMLElement>();
  const [ref] = useState(() => (trigger: HTMLElement | null) => setContainer(trigger?.closest('dialog') ?? undefined));
  return { container, ref };
}

interface FloatingProps {
  /** A `Button` or an `IconButton`. */
  trigger: ReactElement;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ trigger, align = 'end', children }: FloatingProps) {
  const { container, ref } = useLayer();
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild ref={ref}>
        {trigger}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal container={container}>
        <DropdownMenu.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className={clsx(
            floating,
            'max-h-(--radix-dropdown-menu-content-available-height) min-w-44 overflow-y-auto p-1',
          )}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  /** Makes it one of a set of choices. */
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
  onSelect(): void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, checked, danger, children, ...rest }: MenuItemProps) {
  const choice = checked === undefined ? {} : { role: 'menuitemradio', 'aria-checked': checked };
  return (
    <DropdownMenu.Item
      {...rest}
      {...choice}
      className={clsx(
        'flex h-7 cursor-pointer items-center gap-2 rounded px-2 outline-none data-disabled:opacity-50 data-highlighted:bg-hover',
        danger && 'text-danger',
      )}
    >
      {Icon && <Icon aria-hidden className={danger ? undefined : 'text-faint'} />}
      <span className="flex-1 truncate">{children}</span>
      {checked && <Check aria-hidden className="text-accent" />}
    </DropdownMenu.Item>
  );
}

export function MenuSeparator() {
  return <DropdownMenu.Separator className="-mx-1 my-1 border-t" />;
}

export function MenuLabel({ children }: { children: ReactNode }) {
  return <DropdownMenu.Label className="eyebrow px-2 py-1">{children}</DropdownMenu.Label>;
}

interface PopoverProps extends FloatingProps {
  label: string;
  className?: string;
  open?: boolean;
  onOpenChange?(open: boolean): void;
}

export function Popover({ trigger, align = 'start', label, className, children, ...state }: PopoverProps) {
  const { container, ref } = useLayer();
  return (
    <RadixPopover.Root {...state}>
      <RadixPopover.Trigger asChild ref={ref}>
        {trigger}
      </RadixPopover.Trigger>
      <RadixPopover.Portal container={container}>
        <RadixPopover.Content
          aria-label={label}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className={clsx(
            floating,
            'max-h-(--radix-popover-content-available-height) max-w-[calc(100vw-1rem)] overflow-y-auto',
            className,
          )}
        >
          {children}
        </RadixPopover.Content>
      </RadixPopover.Portal>
    </RadixPopover.Root>
  );
}
