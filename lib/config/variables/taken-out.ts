import { PlugboardError } from '../../contract/errors';
import { isOrdinary, isSecretName } from '../../secrets/names-and-shapes';
import { Redaction } from '../../secrets/redaction';
import { MASK } from '../../secrets/secrets';
import { entryMessages } from '../messages';
import type { ProjectConfig } from '../project-config';
import { freeName } from '../transfer/server-names';

/**
 * A redaction for a test or a command, which has to work afterwards. A secret becomes the variable that already holds
 * it. Any other is kept in the data directory, under a name that means nothing else in this project.
 */
export function workingRedaction(config: ProjectConfig, standIn?: (variable: string) => string): Redaction {
  const { secrets, env, store } = config.options;
  const { stored, dotenv } = config.snapshot().sources;
  const variables = new Map([...config.takenOut.entries(), ...dotenv, ...stored, ...Object.entries(env)]);
  // Version 0.1.0 gave tests these names and kept only their secrets' masks, so no other secret may take one.
  const promised = store.documents.collection<string>('test-variables');

  function variableFor(value: string, wanted: string): string {
    const holder = [...variables].find(([name, held]) => held === value && (isSecretName(name) || !isOrdinary(value)));
    if (holder) return holder[0];
    const mask = secrets.maskOf(value);
    const name = freeName(wanted, (other) => variables.has(other) || (promised.get(other) ?? mask) !== mask, '_');
    variables.set(name, value);
    if (value.search(MASK) === -1) config.takenOut.set(name, value);
    return name;
  }
  return new Redaction(secrets, { variableFor, standIn });
}

/** Reads the variables of a test or a command: the project's own, or else the values that were taken out of them. */
export function variableReader(config: ProjectConfig): (name: string) => string {
  const { sources } = config.snapshot();
  return (name) => {
    const given = sources.builtIn(name) ?? sources.find(name)?.value;
    for (const secret of config.secrets.find(given ?? '', name))
      config.options.secrets.learn(secret.value, name, false);
    const value = given ?? config.takenOut.get(name);
    if (value === undefined) throw new PlugboardError('bad_request', entryMessages.unsetVariable(name));
    return value;
  };
}
