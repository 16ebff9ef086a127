import { t } from '../../client/locale';
import { messages as chatMessages } from '../messages';
import { messages } from './messages';

export const branchName = (branch: number) => t(branch === 1 ? messages.original : chatMessages.branch(branch));
