import { formatDuration, parseDuration } from "@nanohermes/platform/duration";
import { invalid, messageOf, type RpcError } from "@nanohermes/platform/errors";
import { oneLine } from "@nanohermes/platform/text";
import { instantOf } from "@nanohermes/platform/time-zone";
import { formatInZone } from "@nanohermes/proto/reports/schedule";
import { splitTimeOfDay, type TimeOfDay, weeklyTiming } from "./calendar-words.ts";
import { nextAfter, readingOf, type Timing, type Zoned } from "./timing.ts";

const DAY_MS = 86_400_000;
const LONGEST_MS = 3660 * DAY_MS;
const MAX_LENGTH = 200;
const ADVERBS = new Map([
  ["hourly", "1h"],
  ["daily", "1d"],
  ["weekly", "1w"],
]);
const ISO = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d)(:\d\d)?(?:\.\d+)? ?(z|[+-]\d\d(?::?\d\d)?)?)?$/;
const CRON = /^(@\w+|[\d*][^ :]*( [^ :]+){4})$/;

export interface Reader {
  readonly nowMs: number;
  /** Unless the text ends with one. */
  readonly timezone: string;
  /** What it must turn out to be. Empty for any. */
  readonly kind?: string | undefined;
}

function refuseTiming(written: string, problem: string): RpcError {
  const nextYear = new Date().getUTCFullYear() + 1;
  const examples = `"every 2h", "weekdays at 9am", "every monday 9am", "0 9 * * *", "in 30m" or "${nextYear}-03-01T09:00"`;
  const message = `The schedule "${oneLine(written, 80)}" ${problem}. Write it like ${examples}.`;
  return invalid(message);
}

export function checkedZone(name: string): string {
  try {
    const known = new Intl.DateTimeFormat("en-US", { timeZone: name }).resolvedOptions().timeZone;
    // Some zones resolve to an older name, which would puzzle whoever wrote the present one.
    return known.toLowerCase() === name.toLowerCase() ? known : name;
  } catch {
    const message = `There is no time zone "${oneLine(name, 60)}". Name one such as Europe/Paris, Asia/Shanghai or UTC.`;
    throw invalid(message);
  }
}

/** Reads any spelling of a schedule. Whether it is ever due is for `firstRunOf` to say. */
export function readTiming(written: string, reader: Reader): Zoned {
  if (written.length > MAX_LENGTH) throw refuseTiming(written, `is over ${MAX_LENGTH} characters long`);
  const tidy = written.normalize("NFKC").trim().replace(/\s+/g, " ");
  const [named = "", zone] = / \(?(UTC|GMT|[a-z]{3,}\/[a-z][\w/+-]*)\)?$/i.exec(tidy) ?? [];
  const timezone = checkedZone(zone ?? reader.timezone);
  const timing = timingOf(tidy.slice(0, tidy.length - named.length).toLowerCase(), { ...reader, timezone });
  if (!timing) throw refuseTiming(written, "cannot be read");
  if (reader.kind && timing.kind !== reader.kind) {
    throw refuseTiming(written, `is of the kind ${timing.kind}, not ${oneLine(reader.kind, 20)}`);
  }
  const spanMs = timing.kind === "interval" ? timing.everyMs : timing.kind === "once" ? timing.atMs - reader.nowMs : 0;
  if (spanMs > LONGEST_MS) throw refuseTiming(written, "is more than ten years away");
  try {
    nextAfter({ timing, timezone }, reader.nowMs);
  } catch (error) {
    throw refuseTiming(written, `cannot be read: ${oneLine(messageOf(error), 200).replace(/^CronPattern: |\.$/g, "")}`);
  }
  return { timing, timezone };
}

export function requireSpacing(written: string, { timing }: Zoned, shortestMs: number): void {
  if (timing.kind !== "interval" || timing.everyMs >= shortestMs) return;
  throw refuseTiming(written, `is too frequent: runs must be at least ${formatDuration(shortestMs)} apart`);
}

export function firstRunOf(written: string, zoned: Zoned, nowMs: number): Date {
  const first = nextAfter(zoned, nowMs);
  if (first !== undefined) return new Date(first);
  if (zoned.timing.kind !== "once") throw refuseTiming(written, "is never due");
  const now = formatInZone(nowMs, zoned.timezone);
  throw refuseTiming(written, `is in the past: it means ${readingOf(zoned)}, and now it is ${now}`);
}

function timingOf(text: string, reader: Reader): Timing | undefined {
  const [, word, span = ""] = /^(?:(every|each|in) )?(.*)$/.exec(text) ?? [];
  const ms = parseDuration(ADVERBS.get(text) ?? (word ? span.replace(/^(an? )?(?=[a-z]{3,}$)/, "1") : span));
  if (ms !== undefined) {
    const isOnce = word === "in" || (!word && reader.kind === "once");
    return isOnce ? { kind: "once", atMs: reader.nowMs + ms } : { kind: "interval", everyMs: ms };
  }
  const atMs = isoInstant(text, reader.timezone);
  if (atMs !== undefined) return { kind: "once", atMs };
  const clock = splitTimeOfDay(text);
  if (clock) return weeklyTiming(clock.rest, clock.time) ?? onceAt(clock.rest, clock.time, reader);
  return CRON.test(text) ? { kind: "cron", expression: text } : undefined;
}

function isoInstant(text: string, timezone: string): number | undefined {
  const [, date, time = "00:00", seconds = ":00", offset] = ISO.exec(text) ?? [];
  const wall = `${date}T${time}${seconds}`;
  const wallMs = Date.parse(`${wall}Z`);
  // Date.parse takes 30 February for a day in March.
  if (Number.isNaN(wallMs) || !new Date(wallMs).toISOString().startsWith(wall)) return undefined;
  const atMs = offset
    ? Date.parse(wall + offset.toUpperCase().replace(/^(.\d\d):?(\d\d)?$/, (_, h, m = "00") => `${h}:${m}`))
    : instantOf(wallMs, timezone).getTime();
  return Number.isNaN(atMs) ? undefined : atMs;
}

/** With no day, the next time that the clocks show it. */
function onceAt(day: string, { hour, minute }: TimeOfDay, { nowMs, timezone }: Reader): Timing | undefined {
  const todayMs = Date.parse(new Intl.DateTimeFormat("sv-SE", { timeZone: timezone }).format(nowMs));
  const on = (dateMs: number): number => instantOf(dateMs + (hour * 60 + minute) * 60_000, timezone).getTime();
  const isTomorrow = day === "tomorrow" || (day === "" && on(todayMs) <= nowMs);
  if (isTomorrow || day === "" || day === "today") {
    return { kind: "once", atMs: on(todayMs + (isTomorrow ? DAY_MS : 0)) };
  }
  const dateMs = /^[\d-]+$/.test(day) ? isoInstant(day, "UTC") : undefined;
  return dateMs === undefined ? undefined : { kind: "once", atMs: on(dateMs) };
}
