import { type RefObject, useEffect, useEffectEvent, useState } from 'react';

/** Takes files dropped anywhere in the `data-drop-zone` around the element. Says whether some are held over it. */
export function useFileDrop(inside: RefObject<HTMLElement | null>, onFiles: (files: File[]) => void): boolean {
  const [over, setOver] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent) => {
    const { dataTransfer, target, type } = event;
    if (!dataTransfer?.types.includes('Files') || (target as Element).closest('dialog')) return;
    event.preventDefault();
    setOver(type === 'dragover');
    if (type === 'drop') onFiles([...dataTransfer.files]);
  });
  useEffect(() => {
    const zone = inside.current?.closest<HTMLElement>('[data-drop-zone]');
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      zone?.addEventListener(type, (event) => onDrag(event), listening);
    }
    return () => listening.abort();
  }, [inside]);
  return over;
}
