import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isInside } from '../config/paths';
import { homeFolder } from '../config/variables/sources';
import type { SkillSummary } from '../contract/chat/chat';
import { errorInfo, PlugboardError } from '../contract/errors';
import { decodeText } from '../contract/values/decode-text';
import { objectOr } from '../contract/values/json';
import { shorten } from '../contract/values/shorten';
import type { AgentOptions } from './context';
import { messages } from './messages';

export type Skill = SkillSummary;

const FOLDERS = ['.claude/skills', '.agents/skills'];
/** Any case will do, as it does on the file systems of macOS and Windows. */
const DOCUMENT = /^skill\.md$/i;
const FRONT_MATTER = /^\s*---[ \t]*\n(?:([\s\S]*?)\n)?---[ \t]*(?:\n|$)/;
const PROSE_FIELDS = ['description', 'when_to_use'];
const LONGEST_DESCRIPTION = 1024;
const LONGEST_FRONT_MATTER = 32_000;
const LARGEST_FILE_MB = 5;
const MOST_LISTED_FILES = 200;

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}

/** A file inside a skill's folder. A path or a link that leads out of it is refused. */
export function readSkillFile(skillPath: string, file: string): Buffer {
  const folder = realpathSync(dirname(skillPath));
  const path = resolve(folder, file);
  const stats = isInside(folder, path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile() || !isInside(folder, realpathSync(path)))
    throw new PlugboardError('not_found', messages.noSkillFile(file));
  if (stats.size > LARGEST_FILE_MB * 2 ** 20) {
    throw new PlugboardError('too_large', messages.fileTooLarge(file, LARGEST_FILE_MB));
  }
  return readFileSync(path);
}

function readDocument(path: string): { head: string; body: string } {
  const text = decodeText(readSkillFile(path, basename(path)))?.replace(/\r\n?/g, '\n');
  if (text === undefined) throw new PlugboardError('bad_request', messages.notText(basename(path)));
  if (!text.trim()) throw new PlugboardError('bad_request', messages.emptyFile);
  const [whole = '', head = ''] = FRONT_MATTER.exec(text) ?? [];
  if (head.length > LONGEST_FRONT_MATTER)
    throw new PlugboardError('too_large', messages.longFrontMatter(LONGEST_FRONT_MATTER));
  return { head: head.replaceAll('\u00A0', ' '), body: text.slice(whole.length).trim() };
}

/**
 * Gives a reader of single fields. People write heads that are not YAML but that other clients take, such as
 * `argument-hint: [repo] [number]` or a description with `: ` or ` #12` in it. So each field is read by itself, and a
 * value is YAML only if it is a whole quoted string or a block.
 */
async function fieldReader(head: string): Promise<(name: string) => string> {
  const { default: yaml } = await import('yaml');
  const indent = /^ *(?=[^\s#])/m.exec(head)?.[0] ?? '';
  const fields = head.replace(new RegExp(`^${indent}`, 'gm'), '').split(/^(?=["']?[\w-]+["']? *:|#)/m);
  return (name) => {
    const field = fields.findLast((each) => new RegExp(`^["']?${name}["']? *:`).test(each)) ?? '';
    const written = field.slice(field.indexOf(':') + 1).trim();
    const document = /^["'|>]/.test(written) ? yaml.parseDocument(field, { schema: 'failsafe' }) : undefined;
    const parsed = document?.errors.length === 0 ? objectOr(document.toJS())[name] : undefined;
    // Only in prose is a `#` more likely to be meant than to start a comment.
    const plain = PROSE_FIELDS.includes(name) ? written : written.replace(/(?:^|\s)#.*/g, '');
    return (typeof parsed === 'string' ? parsed : plain).replace(/\s+/g, ' ').trim();
  };
}

async function readSkill(path: string, folderName: string, scope: Skill['scope']): Promise<Skill> {
  try {
    const { head, body } = readDocument(path);
    const field = await fieldReader(head);
    const about = `${field('description') || body.split('\n', 1)[0]} ${field('when_to_use')}`.trim();
    const skill = { name: field('name') || folderName, description: shorten(about, LONGEST_DESCRIPTION), scope, path };
    return field('disable-model-invocation').toLowerCase() === 'true'
      ? { ...skill, problem: messages.skillNotForModel }
      : skill;
  } catch (error) {
    return { name: folderName, description: '', scope, path, problem: messages.skillUnreadable(errorInfo(error).text) };
  }
}

/** The project and its parents up to the root of its repository, nearest first. Outside one, the project alone. */
function projectRoots(projectDir: string): string[] {
  const roots = [projectDir];
  for (let folder = projectDir; !existsSync(join(folder, '.git')); folder = dirname(folder)) {
    if (dirname(folder) === folder) return [projectDir];
    roots.push(dirname(folder));
  }
  return roots;
}

/** The skills of the home folder and the project. As in Claude Code, the home folder wins a clash of names. */
export async function findSkills({ projectDir, env }: Pick<AgentOptions, 'projectDir' | 'env'>): Promise<Skill[]> {
  const roots = { home: [homeFolder(env)], project: projectRoots(projectDir) };
  const skills = new Map<string, Skill>();
  for (const scope of ['home', 'project'] as const) {
    for (const folder of roots[scope].flatMap((root) => FOLDERS.map((name) => join(root, name)))) {
      for (const { name } of entriesOf(folder)) {
        const document = entriesOf(join(folder, name)).find((entry) => DOCUMENT.test(entry.name));
        if (!document) continue;
        const skill = await readSkill(join(folder, name, document.name), name, scope);
        if (!skills.has(skill.name)) skills.set(skill.name, skill);
      }
    }
  }
  return [...skills.values()];
}

function* filesIn(folder: string, prefix = ''): Generator<string> {
  for (const entry of entriesOf(folder)) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) yield* filesIn(join(folder, entry.name), `${prefix}${entry.name}/`);
    else if (!DOCUMENT.test(prefix + entry.name)) yield prefix + entry.name;
  }
}

export function skillNamed(skills: Skill[], name: string): Skill {
  const skill = skills.find((each) => each.name === name);
  if (skill) return skill;
  throw new PlugboardError('not_found', messages.noSuchSkill(name));
}

/** The body is only text: commands in it are not run, and `allowed-tools` grants nothing. */
export function openSkill({ path }: Skill): { body: string; files: string[] } {
  const files: string[] = [];
  for (const file of filesIn(dirname(path))) if (files.push(file) === MOST_LISTED_FILES) break;
  return { body: readDocument(path).body, files };
}

export function skillsPrompt(skills: Skill[]): string {
  if (skills.length === 0) return '';
  const lines = skills.map(({ name, description }) => `- ${name}: ${description}`);
  return `# Skills\n\nWhen one of these fits the task, call load_skill first and follow its instructions.\n\n${lines.join('\n')}`;
}
