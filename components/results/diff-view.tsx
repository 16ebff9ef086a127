/** The lines that differ between two texts. */
export function DiffView(_props: { before: string; after: string }) {
  return null;
}
