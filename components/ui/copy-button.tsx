import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { t } from '../client/locale';
import { IconButton } from './button';
import { common } from './messages';
import { toastError } from './toast';

interface CopyButtonProps {
  text: string | (() => string | Promise<string>);
  label?: string;
  className?: string;
}

export function CopyButton({ text, label = t(common.copy), className }: CopyButtonProps) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await navigator.clipboard.writeText(typeof text === 'string' ? text : await text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? t(common.copied) : label}
      className={className}
      onClick={() => copy().catch(toastError)}
    />
  );
}
