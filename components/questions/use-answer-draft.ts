import { useState } from 'react';

const DRAFTS_KEPT = 20;
// In memory only: an answer may be private.
const drafts = new Map<string, unknown>();

/** State that outlives its card, which is dropped when a long chat scrolls or the person looks elsewhere. */
export function useAnswerDraft<Draft>(questionId: string, start: () => Draft): [Draft, (draft: Draft) => void] {
  const [draft, setDraft] = useState(() => (drafts.get(questionId) as Draft | undefined) ?? start());
  return [
    draft,
    (next) => {
      drafts.set(questionId, next);
      for (const id of [...drafts.keys()].slice(0, -DRAFTS_KEPT)) drafts.delete(id);
      setDraft(next);
    },
  ];
}
