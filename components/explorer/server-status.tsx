import type { ServerStatus } from '@/lib/contract/servers';
import { Badge } from '../ui/badge';

export function ServerStatusBadge({ status }: { status: ServerStatus }) {
  return <Badge tone={status === 'connected' ? 'ok' : 'neutral'}>{status}</Badge>;
}
