'use client';

import { useEffect, useState } from 'react';
import { languageTag, locale } from '../client/locale';
import { useSignal } from '../client/signal';
import { clearTokenFromAddress, token } from '../client/token';
import { shieldInputMethod } from '../ui/keys';
import { TokenPrompt } from './token-prompt';
import { Workbench } from './workbench';

export function App() {
  // The token, the theme and the language are in the browser's storage, so the server can draw nothing useful.
  const [mounted, setMounted] = useState(false);
  const language = useSignal(locale);
  const currentToken = useSignal(token);

  useEffect(() => {
    setMounted(true);
    addEventListener('keydown', shieldInputMethod, true);
    return () => removeEventListener('keydown', shieldInputMethod, true);
  }, []);
  useEffect(() => {
    // Only now: Next writes the address that it started with once more as it mounts.
    if (mounted) clearTokenFromAddress();
    document.documentElement.lang = languageTag();
  });

  if (!mounted) return null;
  return currentToken ? <Workbench key={`${language} ${currentToken}`} /> : <TokenPrompt />;
}
