import type { Masker } from '../config/masker';
import type { ProjectConfig } from '../config/project-config';
import type { Environment } from '../config/server-spec';
import type { Store } from '../store/open-store';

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
}
