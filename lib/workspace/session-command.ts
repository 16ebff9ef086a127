import { commandLine, type Invocation } from '../explorer/command-line';
import { defaultDataDir } from '../store/data-dir';
import type { Workspace } from './workspace';

/** A command for this machine's terminal that works on the same project, config and data as the page. */
export function sessionCommand(
  { projectDir, configFile, dataDir }: Workspace,
  invocation: Omit<Invocation, 'options'>,
) {
  const options = {
    project: projectDir,
    config: configFile,
    'data-dir': dataDir === defaultDataDir() ? undefined : dataDir,
  };
  return commandLine({ ...invocation, options }, process.platform === 'win32' ? 'powershell' : 'posix');
}
