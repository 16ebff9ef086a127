/** The box around one viewer. */
export function frameClass(compact = false): string {
  return `min-w-0 rounded-md border bg-panel ${compact ? 'max-h-64' : 'max-h-[max(20rem,calc(100dvh-31rem))]'}`;
}
