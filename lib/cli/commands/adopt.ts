import { resolve } from 'node:path';
import { realPathOf } from '../../config/paths';
import { adoptData, defaultDataDir } from '../../store/data-dir';
import { existingFolder } from '../../workspace/workspace';
import type { CommonOptions } from '../command';
import { plainText } from '../terminal';

/** Opens no workspace, which would hold on to the data that is being set aside. */
export function adopt(former: string, { project, dataDir = defaultDataDir() }: CommonOptions): void {
  const [projectDir, formerDir] = [existingFolder(project), realPathOf(resolve(former))];
  const setAside = adoptData(resolve(dataDir), projectDir, formerDir);
  const lines = [
    `${projectDir} now has the data of ${formerDir}. Restart Plugboard if it is running.`,
    ...(setAside ? [`The data that it had until now is kept in ${setAside}.`] : []),
  ];
  process.stdout.write(`${plainText(lines.join('\n'))}\n`);
}
