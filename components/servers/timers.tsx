import { t } from '../client/locale';
import { formatSeconds } from '../ui/format';
import { useNow } from '../ui/use-now';
import { messages } from './messages';

export function Elapsed({ since }: { since: number }) {
  const seconds = Math.floor((useNow() - since) / 1000);
  return seconds > 0 && formatSeconds(seconds);
}

export function RetryCountdown({ at }: { at: number }) {
  return t(messages.retryIn(Math.max(0, Math.ceil((at - useNow()) / 1000))));
}
