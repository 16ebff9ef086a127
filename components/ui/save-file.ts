/** Hands the browser a file to download. */
export function saveFile(name: string, content: BlobPart): void {
  // Never the content's own type: a blob of HTML or SVG, once opened, would run in this origin.
  const url = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
