'use client';

import { useEffect } from 'react';
import { languageTag, locale } from '../client/locale';
import { useSignal } from '../client/signal';
import { clearTokenFromAddress, token } from '../client/token';
import { useMounted } from '../client/use-mounted';
import { shieldInputMethod } from '../ui/keys';
import { TokenPrompt } from './token-prompt';

// The server draws none of it, and starts sooner for not loading it. A dynamic import would cost the browser a round trip.
const { Workbench }: typeof import('./workbench') = typeof window === 'undefined' ? {} : require('./workbench');

export function App() {
  const mounted = useMounted();
  const language = useSignal(locale);
  const currentToken = useSignal(token);

  useEffect(() => {
    addEventListener('keydown', shieldInputMethod, true);
    return () => removeEventListener('keydown', shieldInputMethod, true);
  }, []);
  useEffect(() => {
    // Only now: Next writes the address that it started with once more as it mounts.
    if (mounted) clearTokenFromAddress();
    document.documentElement.lang = languageTag();
  });

  if (!mounted) return <title>Plugboard</title>;
  return currentToken ? <Workbench key={`${language} ${currentToken}`} /> : <TokenPrompt />;
}
