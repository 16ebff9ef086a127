import type { ServerEntry } from '../../contract/servers/config';

const RUNNER =
  /^(?:npx|bunx?|pnpx|pnpm|npm|yarn|node|tsx|deno|uvx?|pipx|python[\d.]*|py|docker|podman|cmd|sh|bash|go|cargo|dotnet|java)$/i;
const FILLER =
  /^(?:run|exec|dlx|x|tool|index|main|dist|build|src|bin|mcp|server|api|www|app|modelcontextprotocol|\.*)$/i;
const TAKES_VALUE = /^(?:-[evp]|--(?:env|env-file|volume|mount|name|network|directory|with|python|import|require))$/;

export function isRunner(word: string): boolean {
  return RUNNER.test(word.replace(/^.*[\\/]/, '').replace(/\.(?:exe|cmd)$/i, ''));
}

function fromUrl(url: string): string | undefined {
  const host = /^\w+:\/\/(?:[^/@]*@)?([\w.-]+)/.exec(url)?.[1] ?? '';
  if (host === 'localhost' || /^[\d.]+$/.test(host)) return 'local';
  const labels = host.split('.');
  return (labels.length > 1 ? labels.slice(0, -1) : labels).find((label) => !FILLER.test(label));
}

function fromCommand(words: string[]): string | undefined {
  const subject = words.find(
    (word, index) =>
      !/^(?:-|\/c$)/.test(word) && !isRunner(word) && !FILLER.test(word) && !TAKES_VALUE.test(words[index - 1] ?? ''),
  );
  if (subject === undefined || subject.length > 1000 || /[(;=]/.test(subject)) return undefined;
  if (/^https?:/.test(subject)) return fromUrl(subject);
  return subject
    .split(/[\\/]/)
    .map((part) =>
      part
        .replace(/^@|[@:].*$|\.\w{1,4}$/g, '')
        .replace(/^(?:mcp[-_])?(?:server[-_])?|(?:[-_]mcp)?(?:[-_]server)?$/g, ''),
    )
    .findLast((part) => !FILLER.test(part));
}

/**
 * A name for a server that came without one: `memory` for `npx -y @modelcontextprotocol/server-memory`. A command that
 * tells nothing, such as `node server.mjs`, is named after the project's folder, if that is given.
 */
export function suggestName({ url, command = '', args = [] }: ServerEntry, folder = ''): string {
  return (url ? fromUrl(url) : fromCommand([command, ...args]) || fromCommand([folder])) || 'server';
}

export function freeName(wanted: string, isTaken: (name: string) => boolean, separator = '-'): string {
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = `${wanted}${separator}${number}`;
  return name;
}

/** A free name, which is then among the `taken`. */
export function takeFreeName(wanted: string, taken: Set<string>): string {
  const name = freeName(wanted, (candidate) => taken.has(candidate));
  taken.add(name);
  return name;
}
