// parrot.mjs LINK [WORD…] repeats its words, its PARROT_ variables and a call's arguments. With PARROT_DIES it exits.
import { createInterface } from 'node:readline';
import { parrot } from './parrot-handler.mjs';

const [link, ...given] = process.argv.slice(2);
const variables = Object.keys(process.env).flatMap((name) => (name.startsWith('PARROT_') ? process.env[name] : []));
const own = [...given, ...variables].join(' ');
console.log(own);
console.error(own);

if (process.env.PARROT_DIES) process.exitCode = 1;
else {
  for await (const line of createInterface(process.stdin)) {
    const message = JSON.parse(line);
    const words = [own, ...Object.values(message.params?.arguments ?? {})].join(' ');
    if (message.method === 'tools/call') console.error(words);
    parrot(message, { words, link, toolName: process.env.TOOL_NAME }, (fields) =>
      console.log(JSON.stringify({ jsonrpc: '2.0', ...fields })),
    );
  }
}
