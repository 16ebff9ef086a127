import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import { t } from '../client/locale';
import { token, tokenIn } from '../client/token';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/empty-state';
import { Input } from '../ui/fields';
import { messages } from './messages';

export function TokenPrompt() {
  const [pasted, setPasted] = useState('');
  const form = (
    <form
      className="flex w-96 max-w-[85vw] gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        token.set(tokenIn(pasted));
      }}
    >
      <Input
        aria-label={t(messages.tokenField)}
        placeholder={t(messages.tokenField)}
        value={pasted}
        onChange={(event) => setPasted(event.target.value)}
      />
      <Button type="submit" variant="primary" disabled={!pasted.trim()}>
        {t(messages.tokenSubmit)}
      </Button>
    </form>
  );
  return (
    <main className="h-dvh">
      <title>Plugboard</title>
      <EmptyState icon={KeyRound} title={t(messages.tokenTitle)} actions={form}>
        {t(messages.tokenHelp)}
      </EmptyState>
    </main>
  );
}
