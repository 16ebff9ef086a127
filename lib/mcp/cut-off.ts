import { createContext, Script } from 'node:vm';
import { onFirstUse } from '../contract/on-first-use';

/** Making a context takes longer than a call may, so all work shares one. */
const runner = onFirstUse(() => ({ script: new Script('work()'), context: createContext() }));

/** Runs work that never yields, such as a pattern that backtracks, and throws once its time is up. */
export function cutOffAfter<Value>(ms: number, work: () => Value): Value {
  const { script, context } = runner();
  try {
    return script.runInContext(Object.assign(context, { work }), { timeout: ms });
  } finally {
    context.work = undefined;
  }
}
