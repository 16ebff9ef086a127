import type { Messages } from '@/lib/contract/text';

export const messages = {
  cancelled: { en: 'Cancelled.', zh: '已取消。' },
  unreachable: { en: 'Plugboard does not answer. Is it still running?', zh: 'Plugboard 没有响应，它还在运行吗？' },
} satisfies Messages;
