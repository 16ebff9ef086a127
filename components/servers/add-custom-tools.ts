import { navigate } from '../client/address';
import { api } from '../client/api';
import { t } from '../client/locale';
import { toast, toastError } from '../ui/toast';
import { messages } from './messages';

export function addCustomTools(): void {
  api('config/addCustomTools', {}).then(({ name }) => {
    toast(t(messages.customToolsWritten(name)));
    navigate({ view: 'explore', server: name });
  }, toastError);
}
