import { asText, type Json } from '../../contract/values/json';
import type { Connection } from '../../mcp/connection';
import { leavesOf } from './observed';
import { ANY, type Gap } from './wildcards';

/**
 * One result cannot show whether a time in it is fixed or was worked out from the clock. So a test keeps the time as it
 * was, with the time of the call, and a replay takes either: the same time, or one that has moved as the clock has.
 */

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
/** A reading may be cut to the minute, and a call may be quicker in one run than in another. */
const SLACK = 90_000;
/** A server whose start nobody saw is taken to have run for no longer than this. */
const LONGEST_UPTIME = 31 * DAY;
const YEAR = 365 * DAY;

/** Seconds, milliseconds, microseconds or nanoseconds since 1970. */
const EPOCH = String.raw`[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?`;
/** A date or a time without punctuation, as in a receipt's number, a file's name or a calendar entry. */
const COMPACT = String.raw`(20\d\d)(0[1-9]|1[0-2])([0-2]\d|3[01])(?:[T_-]?([01]\d|2[0-3])([0-5]\d)([0-5]\d)(Z?))?`;
const WHOLE_COMPACT = new RegExp(`^${COMPACT}$`);
const TIMES = new RegExp(
  String.raw`(?<!\d)(?:(${ANY.time})|(${ANY.date})(?!\d)|(${COMPACT})(?!\d))|(?<![\w.])${EPOCH}(?!\d)`,
  'g',
);
const WHOLE_EPOCH = new RegExp(`^${EPOCH}$`);
const DATE = new RegExp(`^${ANY.date}`);
const CLOCK = /(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?:\s([AP])M)?(.*)/;

/** `ms` counts from 1970 as if the time were in UTC. `offset` is its zone, if it names one. */
interface Time {
  ms: number;
  offset?: number;
  /** Which parts it has and how its date is written, as in `date Y-9-9 clock zone`. */
  form: string;
}

const layoutOf = (date: string) =>
  date
    .replace(/[a-z]+/gi, 'a')
    .replace(/\d{4}/, 'Y')
    .replace(/\d+/g, '9');

/** `03/04/2027` has two readings. */
function readingsOf(text: string): Time[] {
  if (WHOLE_EPOCH.test(text)) {
    const digits = text.replace(/\..*/, '').length;
    return [{ ms: Number(text) * 10 ** (13 - digits), offset: 0, form: `epoch ${digits}` }];
  }
  const compact = WHOLE_COMPACT.exec(text);
  if (compact) {
    const [, year, month, day, hours, minutes, seconds, zone] = compact;
    return readingsOf(`${year}-${month}-${day}${hours ? `T${hours}:${minutes}:${seconds}${zone}` : ''}`);
  }
  const date = DATE.exec(text)?.[0] ?? '';
  const [clock, hours = 0, minutes = 0, seconds = '0', half, zone = ''] = CLOCK.exec(text.slice(date.length)) ?? [];
  const hour = half ? (Number(hours) % 12) + (half === 'P' ? 12 : 0) : Number(hours);
  const inDay = hour * HOUR + Number(minutes) * MINUTE + Number(seconds.replace(',', '.')) * 1000;
  const [, sign = '+', zoneHours = 0, zoneMinutes = 0] = /([+-])(\d\d):?(\d\d)/.exec(zone) ?? [];
  const offset = zone ? Number(`${sign}1`) * (Number(zoneHours) * HOUR + Number(zoneMinutes) * MINUTE) : undefined;
  const form = [date && `date ${layoutOf(date)}`, clock && 'clock', zone && 'zone'].filter(Boolean).join(' ');
  const [, first, second, year] = /^(\d\d?)[/.](\d\d?)[/.](\d{4})$/.exec(date) ?? [];
  const days = year ? [`${year}/${first}/${second}`, `${year}/${second}/${first}`] : [date || '1970/1/1'];
  return days.map((day) => ({ ms: Date.parse(`${day.replaceAll('-', '/')} UTC`) + inDay, offset, form }));
}

const localOffset = (ms: number) => -new Date(ms).getTimezoneOffset() * MINUTE;

/** With this machine's zone, since a server's "today" may be the local one, and a replay may run in another. */
function localTime(ms: number): string {
  const offset = localOffset(ms);
  const zone = `${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
  return new Date(ms + offset).toISOString().slice(0, 19) + zone;
}

export const isOneTime = (text: string) => text.match(TIMES)?.[0] === text;
export const holdsTime = (text: string) => text.search(TIMES) !== -1;

/** Tells the places in a text that hold a whole day, or only a part of a time. Neither says which moment is meant. */
export function vagueTimesIn(text: string): (start: number, length: number) => boolean {
  const places = new Map<number, { start: number; end: number; isDay: boolean }>();
  for (const { index: start, 0: written } of text.matchAll(TIMES)) {
    const time = { start, end: start + written.length, isDay: !/clock|epoch/.test(readingsOf(written)[0]?.form ?? '') };
    for (let at = start; at < time.end; at++) places.set(at, time);
  }
  return (start, length) => {
    const time = places.get(start);
    return time !== undefined && start + length <= time.end && (time.isDay || length < time.end - time.start);
  };
}

/** A text with each time as the moment that it names, so that `09:00:00Z` and `09:00:00.000Z` are alike. */
const withMoments = (text: string) =>
  text.replace(TIMES, (written) => {
    const moments = readingsOf(written).map(({ ms, offset = 0 }) => ms - offset);
    return moments.filter(Number.isFinite).join() || written;
  });

const timeFieldsOf = (value: Json) =>
  leavesOf(value)
    .map(({ leaf, path }) => ({ text: asText(leaf), name: path.findLast((step) => !/^\d+$/.test(step)) }))
    .filter(({ text }) => holdsTime(text))
    .map((field) => ({ ...field, moments: withMoments(field.text) }));

/**
 * Tells the fields of a result that only repeat a time which the call sent, and so owe nothing to the clock. The name
 * must be the same too, since `created` may happen to be the day that was sent. Of two such fields, either may be the echo.
 */
export function echoedTimes(sent: Json, expected: Json): (text: string, name: string) => boolean {
  const given = timeFieldsOf(sent);
  const returned = given.length > 0 ? timeFieldsOf(expected) : [];
  const echoes = given.flatMap(({ moments, name }) => {
    const alike = returned.filter((field) => field.moments === moments && field.name === name);
    return alike.length === 1 ? alike : [];
  });
  return (text, name) => echoes.some((echo) => echo.text === text && echo.name === name);
}

/** Nobody here sees a remote server start. */
export function startOf(connection: Connection | undefined): number | undefined {
  const { transport, startedAt, connectMs = 0 } = connection?.summary() ?? {};
  return transport === 'stdio' && startedAt !== undefined ? startedAt + connectMs : undefined;
}

/** What a step's `expect` says about the clock. */
export function clockFields(at: number, serverStartedAt?: number) {
  const isKnown = serverStartedAt !== undefined && serverStartedAt <= at;
  return { savedAt: localTime(at), uptime: isKnown ? Math.round((at - serverStartedAt) / 1000) : undefined };
}

type Pair = [saved: number, replayed: number];

const crossed = ([from, to]: Pair, unit: number) => Math.floor(to / unit) - Math.floor(from / unit);
const monthOf = (ms: number) => new Date(ms).getUTCFullYear() * 12 + new Date(ms).getUTCMonth();
const dayOfMonth = (ms: number) => new Date(ms).getUTCDate();

/** Whether a time has moved by as many whole hours, days, weeks or months as the clock, as "next Monday at nine" does. */
function followsCalendar([was, is]: Pair, clock: Pair): boolean {
  const [moved, days] = [is - was, crossed(clock, DAY)];
  if (was % HOUR === 0 && moved === crossed(clock, HOUR) * HOUR) return true;
  if (moved % DAY !== 0) return false;
  if (moved / DAY === days || (moved % (7 * DAY) === 0 && Math.abs(moved / DAY - days) < 7)) return true;
  const keepsDay = (of: (ms: number, side: 0 | 1) => number) => of(was, 0) === of(is, 1);
  return (
    monthOf(is) - monthOf(was) === monthOf(clock[1]) - monthOf(clock[0]) &&
    (keepsDay(dayOfMonth) ||
      keepsDay((ms) => (dayOfMonth(ms + DAY) === 1 ? 1 : Number.NaN)) ||
      keepsDay((ms, side) => dayOfMonth(ms) - dayOfMonth(clock[side])))
  );
}

/** A moment at which a server may have read the clock, when the test was saved and in this replay. */
interface Moment {
  at: Pair;
  /** The zone of the machine that saved the test. */
  offset: number;
}

function follows(was: Time, is: Time, { at, offset }: Moment): boolean {
  const zones: Pair[] = [
    [0, 0],
    [offset, localOffset(at[1])],
    [was.offset ?? 0, is.offset ?? 0],
  ];
  return zones.some(([before, after]) => {
    const clock: Pair = [at[0] + before, at[1] + after];
    const time: Pair = [was.ms + before - (was.offset ?? before), is.ms + after - (is.offset ?? after)];
    const drift = Math.abs(time[1] - time[0] - (clock[1] - clock[0]));
    if (was.form.startsWith('clock')) return Math.min(drift % DAY, DAY - (drift % DAY)) <= SLACK;
    return (/clock|epoch/.test(was.form) && drift <= SLACK) || followsCalendar(time, clock);
  });
}

/** The clock of one replay, beside that of the run which was saved. */
export class Clock {
  /** Newest first, and without those that would say the same as one before. */
  readonly #moments: Moment[] = [];
  #call?: Moment;
  #knowsStart = false;

  /** Notes a step's call, which took from `sentAt` until now. A step without `savedAt` lets no time move. */
  noteCall({ savedAt, uptime }: { savedAt?: string; uptime?: number }, sentAt: number, serverStartedAt?: number): void {
    const [saved] = savedAt === undefined ? [] : readingsOf(savedAt);
    const offset = saved?.offset ?? 0;
    this.#call = saved && { at: [saved.ms - offset, sentAt], offset };
    if (!this.#call) return;
    const [then] = this.#call.at;
    const pairs: Pair[] = [this.#call.at, [then, Date.now()]];
    this.#knowsStart = uptime !== undefined && serverStartedAt !== undefined;
    if (this.#knowsStart) pairs.push([then - Number(uptime) * 1000, Number(serverStartedAt)]);
    for (const at of pairs) {
      const isAlike = (other: Moment) =>
        ([0, 1] as const).every((side) => crossed([other.at[side], at[side]], MINUTE / 4) === 0);
      if (!this.#moments.some(isAlike)) this.#moments.unshift({ at, offset });
    }
  }

  /** The times in a text of the latest step. */
  gapsIn(text: string): Gap[] {
    if (!this.#call) return [];
    return Array.from(text.matchAll(TIMES), ({ index, 0: written, 1: time, 2: date, 3: compact }) => ({
      start: index,
      written,
      pattern: time ? ANY.time : date ? ANY.date : compact ? COMPACT : EPOCH,
      takes: (found: string) => found === written || this.#hasMoved(written, found),
    }));
  }

  #hasMoved(written: string, found: string): boolean {
    const now = readingsOf(found);
    return readingsOf(written).some((was, reading) => {
      const is = now[reading];
      if (is?.form !== was.form) return false;
      return this.#moments.some((moment) => follows(was, is, moment)) || this.#mayFollowStart(was, is);
    });
  }

  /** Of a server that somebody else starts, an odd time from before the test can only be held to moving forward. */
  #mayFollowStart(was: Time, is: Time): boolean {
    if (this.#knowsStart || !this.#call || was.ms % MINUTE === 0) return false;
    const [then, now] = this.#call.at;
    const instant = was.ms - (was.offset ?? this.#call.offset);
    const isOfCall = this.#moments.some(({ at }) => Math.abs(instant - at[0]) <= SLACK);
    const moved = is.ms - was.ms;
    return !isOfCall && Math.abs(instant - then) < YEAR && moved > 0 && moved < now - then + LONGEST_UPTIME;
  }
}
