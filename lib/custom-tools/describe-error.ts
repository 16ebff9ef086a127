import { dirname, relative, sep } from 'node:path';

const SOURCE_POSITION = /((?:[A-Za-z]:)?[\\/][^\n]*?\.[cm]?[jt]sx?):(\d+):\d+/;

/** The first place in a stack that is in the project's own code, as `file:line`. The project is the working directory. */
function placeIn(stack: string): string | undefined {
  for (const frame of stack.split('\n')) {
    const [, path, line] = SOURCE_POSITION.exec(frame.replace('file://', '')) ?? [];
    if (!path || dirname(path) === import.meta.dirname) continue;
    const file = relative(process.cwd(), path);
    if (!file.startsWith('..') && !file.split(sep).includes('node_modules') && !frame.includes('node:'))
      return `${file}:${line}`;
  }
}

export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const place = placeIn(error.stack ?? '');
  // The loader adds the place, or the chain of imports, on further lines.
  const message = error.message.replace(/\s*\n(?:Require stack:[\s\S]*| \S.*:\d+:\d+)$/, '');
  return place ? `${place}: ${message}` : message;
}
