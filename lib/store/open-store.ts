import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { errorInfo, PlugboardError } from '../contract/errors';
import { Changes } from './changes';
import { projectDataDir } from './data-dir';
import { Database } from './database';
import { Documents } from './documents';
import { migrate } from './migrate';
import type { Masking } from './payload-mask';
import { Payloads } from './payloads';

export type Store = ReturnType<typeof openStore>;

function openDatabase(file: string): Database {
  try {
    // SQLite gives its journal files the mode of this one.
    closeSync(openSync(file, 'a', 0o600));
    const database = new Database(file);
    migrate(database);
    return database;
  } catch (cause) {
    const { text } = errorInfo(cause);
    throw new PlugboardError(
      'internal',
      {
        en: `Cannot open ${file}: ${text.en}\nThe file was left as it is. To start afresh, move it away or use another --data-dir.`,
        zh: `无法打开 ${file}：${text.zh}\n该文件未被改动。如需重新开始，请将其移走或改用其他 --data-dir。`,
      },
      { cause },
    );
  }
}

/** Everything that Plugboard keeps for one project. */
export function openStore(dataDir: string, projectDir: string, masker: Masking) {
  const folder = projectDataDir(dataDir, projectDir);
  const database = openDatabase(join(folder, 'plugboard.db'));
  return {
    folder,
    database,
    documents: new Documents(database),
    payloads: new Payloads(join(folder, 'payloads'), masker),
    changes: new Changes(),
  };
}
