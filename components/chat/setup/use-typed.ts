import { useEffect, useEffectEvent, useState } from 'react';

const PAUSE_MS = 400;

/**
 * A text field for a saved value. What is typed is saved after a pause, on leaving the field and when it goes away, and
 * is never replaced under the person's hands. `save` says whether it could use the text.
 */
export function useTyped(saved: string, save: (text: string) => boolean) {
  const [typed, setTyped] = useState<{ text: string; usable?: boolean }>();

  function flush(): boolean {
    if (!typed) return true;
    const usable = typed.usable ?? save(typed.text);
    setTyped({ ...typed, usable });
    return usable;
  }

  const flushLatest = useEffectEvent(flush);
  useEffect(() => {
    if (!typed || typed.usable !== undefined) return;
    const timer = setTimeout(() => flushLatest(), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useEffect(() => () => void flushLatest(), []);

  return {
    unusable: typed?.usable === false,
    props: {
      value: typed?.text ?? saved,
      onChange: (event: { target: { value: string } }) => setTyped({ text: event.target.value }),
      onBlur: () => flush() && setTyped(undefined),
    },
  };
}
