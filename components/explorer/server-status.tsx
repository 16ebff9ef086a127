import type { ServerStatus, ServerSummary } from '@/lib/contract/servers';
import type { Text } from '@/lib/contract/text';
import { t } from '../client/locale';
import { Badge, type Tone } from '../ui/badge';

const looks: Record<ServerStatus | 'stopped', [Text, Tone]> = {
  connecting: [{ en: 'Connecting', zh: '连接中' }, 'accent'],
  connected: [{ en: 'Connected', zh: '已连接' }, 'ok'],
  failed: [{ en: 'Failed', zh: '失败' }, 'danger'],
  stopped: [{ en: 'Stopped', zh: '已停止' }, 'neutral'],
  untrusted: [{ en: 'Not trusted', zh: '未信任' }, 'warn'],
  disabled: [{ en: 'Off', zh: '已关闭' }, 'neutral'],
  needs_auth: [{ en: 'Needs sign-in', zh: '需要登录' }, 'warn'],
};

export function ServerStatusBadge({ server }: { server: ServerSummary }) {
  const [words, tone] = looks[server.diagnosis?.code === 'stopped' ? 'stopped' : server.status];
  return <Badge tone={tone}>{t(words)}</Badge>;
}
