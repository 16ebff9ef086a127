import type { Messages } from '@/lib/contract/text';

export const messages = {
  image: { en: 'image', zh: '图片' },
  done: { en: 'Done', zh: '已完成' },
  showMore: (left: string) => ({ en: `Show more (${left} characters left)`, zh: `显示更多（还剩 ${left} 个字符）` }),
} satisfies Messages;
