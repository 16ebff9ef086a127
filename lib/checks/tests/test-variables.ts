import { MASK, type Masker } from '../../config/masker';
import type { ProjectConfig } from '../../config/project-config';
import { isSecretName } from '../../config/secret-names';
import { freeName } from '../../config/server-names';
import { variableName } from '../../config/variables';
import { PlugboardError } from '../../contract/errors';
import { asText, type Json } from '../../contract/json';
import type { Store } from '../../store/open-store';
import { messages } from './messages';
import { leavesOf } from './observed';
import { fillIn } from './references';

export interface VariableSurroundings {
  masker: Masker;
  config: ProjectConfig;
  store: Store;
  env: Record<string, string | undefined>;
}

/** Fills in a test's references: `${env:NAME}` from the project's variables, and any other with `saved`. */
export function referenceFiller(
  { masker, config }: Pick<VariableSurroundings, 'masker' | 'config'>,
  saved: (name: string) => Json,
): (template: Json) => Json {
  const { sources } = config.snapshot();
  function variable(name: string): string {
    const value = sources.find(name)?.value;
    if (value === undefined) throw new PlugboardError('bad_request', messages.unsetVariable(name));
    if (isSecretName(name)) masker.add(value);
    return value;
  }
  return (template) => fillIn(template, (name) => (name.startsWith('env:') ? variable(name.slice(4)) : saved(name)));
}

/** The masks in what was sent, each with the variable that holds its secret, or else one named after its field. */
export function secretVariables({ masker, config, env, store }: VariableSurroundings, sent: Json[]) {
  const variables = new Map([...Object.entries({ ...config.dotenv(), ...env }), ...config.storedVariables.entries()]);
  // Remembered, so that two tests never ask for different secrets under one name.
  const maskByMadeUpName = store.documents.collection<string>('test-variables');
  function madeUpName(field: string, mask: string): string {
    const isTaken = (name: string) => variables.has(name) || (maskByMadeUpName.get(name) ?? mask) !== mask;
    const name = freeName(field, isTaken, '_');
    maskByMadeUpName.set(name, mask);
    return name;
  }

  const names = new Map<string, string>();
  for (const { leaf, path } of sent.flatMap((value) => leavesOf(masker.mask(value)))) {
    for (const mask of asText(leaf).match(MASK) ?? []) {
      if (names.has(mask)) continue;
      const secret = masker.unmask(mask);
      masker.add(secret);
      const holder = [...variables].find(([, value]) => value === secret)?.[0];
      names.set(mask, holder ?? madeUpName(path.length > 1 ? variableName(path.at(-1) ?? '') : 'SECRET', mask));
    }
  }
  return names;
}
