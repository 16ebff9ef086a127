import { dirname, relative, sep } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { isInside } from '../config/paths';

const SOURCE_POSITION = /((?:[A-Za-z]:)?[\\/][^\n]*?\.[cm]?[jt]sx?):(\d+):\d+/;
/** Its path, without the slash that stands before a drive letter. */
const FILE_URL = /file:\/\/(?:\/(?=[A-Za-z]:))?(\S+)/;

/** The first place in a stack that is in the project's own code, as `file:line`. The project is the working directory. */
function placeIn(stack: string): string | undefined {
  for (const frame of stack.split('\n')) {
    const [, path, line] = SOURCE_POSITION.exec(frame.replace(FILE_URL, (_, path) => unescapeUrl(path))) ?? [];
    if (!path || dirname(path) === import.meta.dirname) continue;
    const file = relative(process.cwd(), path);
    const isInProject = isInside(process.cwd(), path);
    if (isInProject && !file.split(sep).includes('node_modules') && !frame.includes('node:')) return `${file}:${line}`;
  }
}

export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const place = placeIn(error.stack ?? '');
  // The loader adds the place, or the chain of imports, on further lines.
  const message = error.message.replace(/\s*\n(?:Require stack:[\s\S]*| \S.*:\d+:\d+)$/, '');
  return place ? `${place}: ${message}` : message;
}
