import { useAddress } from '../client/address';
import { onDemand } from '../ui/on-demand';

const AddServerDialog = onDemand(async () => (await import('./dialogs/add-server-dialog')).AddServerDialog);
const EditServerDialog = onDemand(async () => (await import('./dialogs/edit-server-dialog')).EditServerDialog);
const ConfigFileDialog = onDemand(async () => (await import('./dialogs/config-file-dialog')).ConfigFileDialog);
const ExportDialog = onDemand(async () => (await import('./dialogs/export-dialog')).ExportDialog);

/** Whichever of the server dialogs the address asks for. */
export function ServerDialogs() {
  const dialog = useAddress('dialog');
  const subject = useAddress('subject');
  if (dialog === 'add-server') return <AddServerDialog subject={subject} />;
  if (dialog === 'edit-server') return <EditServerDialog key={subject} server={subject ?? ''} />;
  if (dialog === 'edit-config') return <ConfigFileDialog />;
  return dialog === 'export-config' ? <ExportDialog /> : null;
}
