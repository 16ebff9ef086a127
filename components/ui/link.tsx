import { SquareArrowOutUpRight } from 'lucide-react';
import type { ComponentProps } from 'react';
import { type Address, hrefOf, navigate } from '../client/address';
import { t } from '../client/locale';
import { IconButton } from './button';
import { coveredText } from './cover';
import { common } from './messages';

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

function isWebAddress(url: string | undefined): url is string {
  return url !== undefined && /^https?:\/\//i.test(url);
}

/** A link that a server or a model supplied. Anything but http(s) stays plain text. */
export function ExternalLink({ href, children, ...rest }: ComponentProps<'a'>) {
  if (!isWebAddress(href)) return <span>{children}</span>;
  const covered = coveredText(href);
  // An anchor would give the credential away to anyone who points at it.
  if (covered !== href) {
    return (
      <span>
        {children}
        <IconButton
          icon={SquareArrowOutUpRight}
          label={`${t(common.openLink)}: ${covered}`}
          onClick={() => window.open(href, '_blank', 'noopener,noreferrer')}
          className="h-4! align-middle"
        />
      </span>
    );
  }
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
