import type { Messages } from '../../contract/text';

export const messages = {
  noArray: (name: string) => ({ en: `its result has no array "${name}".`, zh: `其结果中没有数组 "${name}"。` }),
  noStructuredContent: { en: 'it has no structuredContent.', zh: '结果中没有 structuredContent。' },
} satisfies Messages;
