import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../config/launch/digest';
import type { ProjectConfig } from '../../config/project-config';
import { workingRedaction } from '../../config/variables/taken-out';
import type { ProbeCall, ProbeFinding, ProbeReport, SavedFindings } from '../../contract/probe';
import { stringifyJson } from '../../contract/values/json';
import { shorten } from '../../contract/values/shorten';
import { KnownValues, variableReference, withProjectFolder } from '../tests/references';
import { writeTestText } from '../tests/test-files';
import { printYaml } from '../tests/test-format';

const LONGEST_STEM = 60;
const LONGEST_INPUT_IN_NAME = 60;

/** What the test asks of the tool, which holds once the fault is mended in either way: by handling or by refusing. */
function expectationOf({ code }: ProbeFinding) {
  return { error: code === 'invalid_input_accepted' ? true : 'allowed' };
}

/** A test can hold a finding only if it fails on it: a saved test fails on neither a suspicion nor a stray line. */
export function isTestable({ severity, code, isRepeatable }: ProbeFinding): boolean {
  return isRepeatable && code !== 'stray_stdout' && (severity === 'error' || code === 'invalid_input_accepted');
}

/**
 * Writes one test for each finding. Its name comes from its calls, so the same finding is saved only once, and a
 * file that the person has edited stays as it is.
 */
export function saveFindings(
  config: ProjectConfig,
  folder: string,
  { server, findings, timeoutMs }: Pick<ProbeReport, 'server' | 'findings' | 'timeoutMs'>,
): SavedFindings {
  const redaction = workingRedaction(config, variableReference).noteSent(findings);
  const stepOf = ({ tool, arguments: values }: ProbeCall, known: KnownValues) => ({
    server,
    tool,
    arguments: redaction.apply(withProjectFolder(known.toTemplate(values), config.options.projectDir)),
    // As the probe did. Fixed answers would not do: mending a fault changes whether the tool gets as far as asking.
    declineQuestions: true,
  });
  const files = findings.filter(isTestable).map((finding) => {
    const { tool, code, after = [] } = finding;
    const known = new KnownValues();
    const earlier = after.map((call, index) => {
      const [step, name] = [stepOf(call, known), `id_${index + 1}`];
      if (call.made) known.set(name, call.made.id);
      return { ...step, save: call.made && { [name]: call.made.at }, expect: { error: 'allowed' } };
    });
    const last = stepOf(finding, known);
    const steps = [
      ...earlier,
      { ...last, timeoutMs: code === 'hang' ? timeoutMs : undefined, expect: expectationOf(finding) },
    ];
    const stem = `${server}-${tool}`.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, LONGEST_STEM);
    const file = join(folder, `${stem}-${code.replaceAll('_', '-')}-${digest(stringifyJson(steps), 6)}.yaml`);
    const aim = code === 'invalid_input_accepted' ? 'is refused as invalid' : 'is answered or refused cleanly';
    // One tool may have several findings of a kind, and a report tells tests apart by their names.
    const input = shorten(stringifyJson(last.arguments), LONGEST_INPUT_IN_NAME);
    if (!existsSync(file)) writeTestText(file, printYaml({ name: `${tool} ${input} ${aim} (${code})`, steps }));
    return file;
  });
  return { files, takenOut: redaction.takenOut };
}
