import { expect, onTestFinished, test, vi } from 'vitest';
import { Clock } from './clock';
import { withWildcardsFilled } from './wildcards';

const [HOUR, DAY] = [3_600_000, 86_400_000];
const SAVED = Date.parse('2027-01-13T10:20:31.250Z');
const UPTIME = 5 * HOUR + 1234;
const LATER = [5000, 3 * HOUR + 77, DAY + 5 * HOUR, 19 * DAY - 7 * HOUR, 47 * DAY, 400 * DAY];
const iso = (ms) => new Date(ms).toISOString();
const day = (ms) => iso(ms).slice(0, 10);
const digits = (text) => text.replace(/\D/g, '');
const inMonth = (ms, months, date) =>
  day(Date.UTC(new Date(ms).getUTCFullYear(), new Date(ms).getUTCMonth() + months, date));

/** Whether a replay so much later takes the second value for the first. Each is made from the call's time and the server's start. */
function passes(saved, replayed, later, seesStart = true) {
  const now = SAVED + later;
  vi.setSystemTime(now);
  onTestFinished(() => void vi.useRealTimers());
  const clock = new Clock();
  clock.noteCall({ savedAt: iso(SAVED), uptime: UPTIME / 1000 }, now, seesStart ? now - 300 : undefined);
  const actual = replayed(now, now - 300);
  const leeway = { secretsIn: () => [], gapsIn: (text) => clock.gapsIn(text) };
  return withWildcardsFilled(saved(SAVED, SAVED - UPTIME), actual, leeway) === actual;
}

test.each(
  Object.entries({
    'the clock': (now) => iso(now),
    'the clock in words': (now) => `Left on ${new Date(now).toUTCString()}: fine`,
    'the clock, cut to the minute': (now) => iso(now).slice(0, 16).replace('T', ' '),
    'the time of day': (now) => `Done at ${iso(now).slice(11, 19)}`,
    'an American time': (now) => new Date(now).toLocaleString('en-US', { timeZone: 'UTC' }),
    'a British date': (now) => new Date(now).toLocaleDateString('en-GB', { timeZone: 'UTC' }),
    'a time in another zone': (now) => `${iso(now + 8 * HOUR).slice(0, 19)}+08:00`,
    milliseconds: (now) => now,
    seconds: (now) => now / 1000,
    'an expiry': (now) => iso(now + HOUR),
    'seeded data': (_, start) => iso(start - 3 * DAY),
    'a due date': (now) => `Due ${day(now + 14 * DAY)}.`,
    'a receipt number': (now) => `R-${digits(day(now))}-001`,
    'a receipt number that reads like a time': (now) => `R-${digits(day(now))}-000123`,
    'a file name': (now) => `loans_${digits(iso(now)).slice(0, 14)}.csv`,
    'a calendar entry': (now) => `DTEND:${iso(now + HOUR).replace(/[-:]|\.\d+/g, '')}`,
    'tomorrow at nine': (now) => `${day(now + DAY)}T09:00:00Z`,
    'the next whole hour': (now) => iso(Math.ceil(now / HOUR) * HOUR),
    'next Monday': (now) => day(now + (8 - (new Date(now).getUTCDay() || 7)) * DAY),
    'the end of the month': (now) => inMonth(now, 1, 0),
    'a month from today': (now) => inMonth(now, 1, new Date(now).getUTCDate()),
    'a fixed time': () => '2027-01-15T09:00:00Z',
  }),
)('%s passes today, tomorrow and next year', (_, make) => {
  for (const seesStart of [true, false])
    expect(LATER.filter((later) => !passes(make, make, later, seesStart))).toEqual([]);
});

test.each([
  ['a reading that is an hour off', (now) => iso(now), (now) => iso(now + HOUR)],
  ['an expiry that has doubled', (now) => iso(now + HOUR), (now) => iso(now + 2 * HOUR)],
  ['a due date that is a day late', (now) => day(now + 14 * DAY), (now) => day(now + 15 * DAY)],
  ['a fixed time that has changed', () => '2027-01-13T09:00:00Z', () => '2027-01-13T09:30:00Z'],
  ['a fixed date that has changed', () => '2027-01-20', () => '2027-01-18'],
  ['seeded data of another age', (_, start) => iso(start - 3 * DAY), (_, start) => iso(start - 2 * DAY)],
  ['a receipt of the wrong day', (now) => `R-${digits(day(now))}-1`, (now) => `R-${digits(day(now + DAY))}-1`],
  ['another receipt of the day', (now) => `R-${digits(day(now))}-1`, (now) => `R-${digits(day(now))}-2`],
  ['another way to write the date', (now) => day(now), (now) => new Date(now).toUTCString().slice(5, 16)],
  ['another unit', (now) => now, (now) => Math.floor(now / 1000)],
  ['no time', (now) => iso(now), () => 'Invalid Date'],
])('%s fails on any day', (_, right, wrong) => {
  expect(LATER.filter((later) => passes(right, wrong, later))).toEqual([]);
});
