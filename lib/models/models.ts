import type { Masker } from '../config/masker';
import type { ProjectConfig } from '../config/project-config';
import type { Environment } from '../config/server-spec';
import { OFFLINE_MODEL } from '../contract/model';
import type { Text } from '../contract/text';
import type { Store } from '../store/open-store';
import type { Model } from './model';

export interface ModelsOptions {
  env: Environment;
  config: ProjectConfig;
  store: Store;
  masker: Masker;
}

/** The providers that are set up, their keys and their models. */
export class Models {
  readonly options: ModelsOptions;

  constructor(options: ModelsOptions) {
    this.options = options;
  }

  defaultReference(): string {
    return OFFLINE_MODEL;
  }

  /** The model of this reference, or the default one. Throws a `PlugboardError` if its provider is not set up. */
  async resolve(reference = this.defaultReference()): Promise<Model> {
    throw new Error(`No provider offers ${reference}.`);
  }

  /** Settings that are being ignored, such as an untrusted base URL, for a command to print. */
  warnings(): Text[] {
    return [];
  }
}
