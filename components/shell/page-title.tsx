import { address } from '../client/address';
import { t } from '../client/locale';
import { useSignal } from '../client/signal';
import { messages } from './messages';

/** Names what is in view, which tells tabs and history entries apart. */
export function PageTitle() {
  const { view, server, tool, resource, template, prompt, test } = useSignal(address);
  const place = messages[view === 'explore' || view === 'tests' ? view : 'chat'];
  const parts = [tool ?? resource ?? template ?? prompt ?? test, server ?? t(place), 'Plugboard'];
  return <title>{parts.filter(Boolean).join(' · ')}</title>;
}
