import { useEffect, useState } from 'react';
import { type ErrorInfo, errorInfo } from '@/lib/contract/errors';

/** What a draft starts from. Unlike a query it is never cached, and changes only on `reload`, which raises `round`. */
export function useStartingPoint<Data>(load: () => Promise<Data>) {
  const [state, setState] = useState<{ data?: Data; error?: ErrorInfo; round: number }>({ round: 0 });
  const [reload] = useState(() => () => {
    load().then(
      (data) => setState(({ round }) => ({ data, round: round + 1 })),
      (error) => setState(({ round }) => ({ error: errorInfo(error), round })),
    );
  });
  useEffect(reload, [reload]);
  return { ...state, reload };
}
