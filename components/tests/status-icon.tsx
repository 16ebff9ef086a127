import { Circle, CircleCheck, CircleMinus, CircleX, LoaderCircle } from 'lucide-react';
import { t } from '../client/locale';
import { messages } from './messages';

const looks = {
  notRun: [Circle, 'text-faint'],
  running: [LoaderCircle, 'text-accent motion-safe:animate-spin'],
  passed: [CircleCheck, 'text-ok'],
  failed: [CircleX, 'text-danger'],
  stopped: [CircleMinus, 'text-faint'],
  skipped: [CircleMinus, 'text-faint'],
} as const;

export function StatusIcon({ status = 'notRun' }: { status?: keyof typeof looks }) {
  const [Icon, colour] = looks[status];
  return <Icon role="img" aria-label={t(messages[status])} className={colour} />;
}
