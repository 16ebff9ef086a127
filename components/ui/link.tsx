import type { ComponentProps } from 'react';
import { type Address, hrefOf, navigate } from '../client/address';

/** A real link to a place in the page, so that it also opens in a new tab. */
export function Link({ to, onClick, ...rest }: Omit<ComponentProps<'a'>, 'href'> & { to: Address }) {
  return (
    <a
      {...rest}
      href={hrefOf(to)}
      onClick={(event) => {
        onClick?.(event);
        if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
        event.preventDefault();
        navigate(to);
      }}
    />
  );
}

export function isWebAddress(url: string | undefined): url is string {
  return url !== undefined && /^https?:\/\//i.test(url);
}

/** A link that a server or a model supplied. Anything but http(s) stays plain text. */
export function ExternalLink({ href, children, ...rest }: ComponentProps<'a'>) {
  if (!isWebAddress(href)) return <span>{children}</span>;
  return (
    <a
      href={href}
      title={href}
      target="_blank"
      rel="noreferrer"
      className="text-accent underline underline-offset-2"
      {...rest}
    >
      {children}
    </a>
  );
}
