import { useEffect, useState } from 'react';
import { chatLog } from '../chat-log';
import { setGoing } from '../send';
import { announcement } from './announcement';

const KEPT_MS = 5000;

export function Announcer({ chatId }: { chatId: string }) {
  const [said, setSaid] = useState<{ id: number; words: string }[]>([]);
  useEffect(() => {
    const log = chatLog(chatId);
    function announce() {
      const { arrived = [], entries = [] } = log.get();
      const words = announcement(arrived, entries);
      if (!words) return;
      const saying = { id: arrived.at(-1)?.seq ?? 0, words };
      setSaid((earlier) => [...earlier.slice(-2), saying]);
      // Left there, it would be read a second time by someone going through the page.
      setTimeout(() => setSaid((all) => all.filter((one) => one !== saying)), KEPT_MS);
    }
    // A new chat may have got as far as an approval before it is drawn.
    if (setGoing.get().includes(chatId)) announce();
    return log.subscribe(announce);
  }, [chatId]);
  return (
    <div aria-live="polite" className="sr-only">
      {said.map(({ id, words }) => (
        <p key={id}>{words}</p>
      ))}
    </div>
  );
}
