import { variablesOfTests } from '../../checks/tests/test-files';
import { ConfigEditor, configText, saveConfigText } from '../../config/editing/config-editor';
import { Belongings } from '../../config/editing/server-belongings';
import { configView } from '../../config/project-config';
import { exportConfig } from '../../config/transfer/export-config';
import { EXAMPLES, exampleEntry, previewStarter, starters } from '../../config/transfer/gallery';
import {
  draftSecrets,
  foundConfigs,
  parseEntry,
  previewFound,
  previewText,
} from '../../config/transfer/import-servers';
import type { Service } from '../../contract/action';
import type { configActions } from '../../contract/actions/config';
import { stringifyJson } from '../../contract/values/json';
import { formerPlaces } from '../../store/data-dir';
import type { AgentWorkspace } from '../agent-workspace';
import { terminalCommand } from '../terminal-command';
import type { Workspace } from '../workspace';

export function belongingsOf({ config, hub, projectDir }: Workspace): Belongings {
  return new Belongings(config, { signIns: hub.authorizations, variablesOfTests: () => variablesOfTests(projectDir) });
}

function asMap(pairs: { name: string; value: string }[]): Map<string, string> {
  return new Map(pairs.map(({ name, value }) => [name, value]));
}

const asMarks = (marks: Record<string, boolean>) => new Map(Object.entries(marks));

/** The code that edits saved tests is large, and few saves rename anything. */
async function followRenames(config: Workspace['config'], renamed: Map<string, string>): Promise<void> {
  if (renamed.size > 0) await (await import('../../checks/renamed-servers')).renameInTests(config, renamed);
}

export function configService(workspace: AgentWorkspace): Service<typeof configActions> {
  const { config } = workspace;
  const belongings = belongingsOf(workspace);
  const editor = new ConfigEditor(config, belongings);
  /** Masks go back into the file that they came from. A form may have been open since before a restart. */
  function restored<Value>(value: Value): Value {
    const { servers, text = '' } = config.snapshot();
    // Masking the file again, by its values and as text with its comments, tells `restore` what each mask stands for.
    for (const { raw } of servers) config.secrets.maskEntry(raw);
    config.secrets.maskText(text);
    return config.secrets.restore(value);
  }
  return {
    view: () => configView(config),
    entry: ({ server }) => editor.entry(server),
    parseEntry: ({ text }) => parseEntry(config, text),
    entrySecrets: ({ marks, ...draft }) => draftSecrets(config, draft, asMarks(marks)),
    entryText: ({ entry, typed }) => editor.textOf(entry, typed),
    async save({ storeSecrets, marks, typed, ...draft }) {
      const { name, renamed } = editor.save({ ...restored(draft), typed }, storeSecrets, asMarks(marks));
      await followRenames(config, renamed);
      return { name };
    },
    duplicate: ({ server }) => ({ name: editor.duplicate(server) }),
    remove: ({ server }) => editor.remove(server),
    switch: ({ server, on }) => editor.switch(server, on),
    pinProtocol: ({ server, version }) => editor.pinProtocol(server, version),
    offerProjectRoot: ({ server }) => editor.offerProjectRoot(server),
    trust: ({ fingerprints }) => editor.trust(fingerprints),
    reveal({ fingerprint }) {
      const { entry = {} } =
        config
          .snapshot()
          .servers.find(({ expansion, trusted }) => !trusted && expansion?.fingerprint === fingerprint) ?? {};
      return stringifyJson(entry, 2);
    },
    addCustomTools: () => ({ name: editor.addCustomTools() }),
    text: () => configText(config),
    async saveText({ text, revision }) {
      // As in `restored`: the editor may have been open since before a restart.
      configText(config);
      await followRenames(config, saveConfigText(config, belongings, config.secrets.restore(text), revision));
    },
    storeVariables: ({ values }) => editor.storeVariables(asMap(restored(values))),
    forgetVariable: ({ name }) => config.forgetVariable(name),
    formerPlaces: () =>
      formerPlaces(workspace.dataDir, workspace.projectDir).map((folder) => ({
        folder,
        command: terminalCommand(workspace, { command: 'adopt', operands: [folder] }, []),
      })),
    found: () => foundConfigs(config),
    preview(source) {
      const marks = asMarks(source.marks);
      if ('text' in source) return previewText(config, source.text, marks);
      if ('found' in source) return previewFound(config, source.found, marks);
      return previewStarter(config, source.starter, asMap(source.values), marks);
    },
    add: ({ servers, values, storeSecrets, marks }) => ({
      names: editor.add(restored(servers), { storeSecrets, values: asMap(restored(values)), marks: asMarks(marks) }),
    }),
    addExamples() {
      const present = new Set(config.specs().map(({ name }) => name));
      const absent = EXAMPLES.filter((name) => !present.has(name));
      editor.add(absent.map((name) => ({ name, entry: exampleEntry(name, config.options) })));
    },
    gallery: starters,
    export: ({ client }) => exportConfig(config, client),
  };
}
