import { useState } from 'react';
import { type ErrorInfo, errorInfo } from '@/lib/contract/errors';

/** The pending and failed states of something that a person set off, such as saving a form. */
export function useTask() {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<ErrorInfo>();

  /** Resolves to whether the work succeeded. */
  async function run(work: () => Promise<unknown>): Promise<boolean> {
    setPending(true);
    setError(undefined);
    try {
      await work();
      return true;
    } catch (thrown) {
      setError(errorInfo(thrown));
      return false;
    } finally {
      setPending(false);
    }
  }

  return { run, pending, error };
}
