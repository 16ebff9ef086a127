import { memo } from 'react';
import { OFFLINE_MODEL } from '@/lib/contract/model';
import { openDialog } from '../../client/address';
import { t } from '../../client/locale';
import { useQuery } from '../../client/queries';
import { changeSettings, useModel, useSettings } from '../chat-setup';
import { messages } from './messages';

export const OfflineNote = memo(function OfflineNote({ chatId }: { chatId: string | undefined }) {
  const isOffline = useModel(useSettings(chatId))?.reference === OFFLINE_MODEL;
  const usual = useQuery('models/describe', isOffline ? {} : null).data;
  if (!isOffline) return null;
  // A chat keeps its model when one is connected, so moving on is a step of its own.
  const real = usual?.reference === OFFLINE_MODEL ? undefined : usual;
  return (
    <p className="mt-1.5 -mb-1 text-center text-xs text-faint">
      {t(messages.offline)}{' '}
      <button
        type="button"
        className="text-accent underline underline-offset-2"
        onClick={() => (real ? changeSettings(chatId, { model: real.reference }) : openDialog('settings'))}
      >
        {t(real ? messages.switchTo(t(real.label)) : messages.addModel)}
      </button>
    </p>
  );
});
