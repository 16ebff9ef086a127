/** The box around one viewer. In a chat the card is the box, so a `compact` viewer lines up with the card's own text. */
export function frameClass(compact = false): string {
  return compact
    ? '-mx-2.5 -my-1 max-h-64 min-w-0'
    : 'max-h-[max(20rem,calc(100dvh-31rem))] min-w-0 rounded-md border bg-panel';
}
