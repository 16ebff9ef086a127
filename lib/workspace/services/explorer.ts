import type { Service } from '../../contract/action';
import type { explorerActions } from '../../contract/actions/explorer';
import { itemId } from '../../contract/explorer';
import type { AgentWorkspace } from '../agent-workspace';

export function explorerService({ store }: AgentWorkspace): Service<typeof explorerActions> {
  const drafts = store.documents.collection<string>('explorer-drafts');
  return {
    index: () => [],
    saveDraft: ({ item, draft }) => drafts.set(itemId(item), draft),
  };
}
