import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Waits until `check` gives something, and returns that. */
export async function until(what, check, seconds = 60) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await pause(100)) {
    const found = await check();
    if (found) return found;
  }
  assert.fail(`Waited ${seconds} s for ${what}.`);
}

/** Resident memory in MiB. */
export function memoryOf(pid) {
  return Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024);
}

/** The command lines that hold this text. */
export function processesWith(text) {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' });
  return table.split('\n').filter((line) => line.includes(text));
}

/** The chat events in a response of `/api/events`, until this many runs have ended. */
export async function readRuns(body, runs) {
  const events = [];
  let rest = '';
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop();
    for (const line of lines.filter((each) => each.startsWith('data: '))) {
      const { chatId, events: more = [] } = JSON.parse(line.slice('data: '.length));
      events.push(...more.map((event) => ({ ...event, chatId })));
    }
    if (events.filter(({ type }) => type === 'run_ended').length === runs) return events;
  }
  assert.fail('The stream ended early.');
}
