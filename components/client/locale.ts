import type { Locale, Text } from '@/lib/contract/text';
import { inBrowser, storedSignal } from './signal';

const browserLocale: Locale = inBrowser && navigator.language.startsWith('zh') ? 'zh' : 'en';

export const locale = storedSignal<Locale>('locale', browserLocale);

export function languageTag(): string {
  return locale.get() === 'zh' ? 'zh-CN' : 'en';
}

/** The words in the present language. Call it while rendering: the page is drawn anew when the language changes. */
export function t(text: Text): string {
  return text[locale.get()];
}
