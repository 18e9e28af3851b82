import { parseDuration } from "@nanohermes/platform/duration";
import { invalid } from "@nanohermes/platform/errors";
import { oneLine } from "@nanohermes/platform/text";
import { type Reader, readTiming } from "../timing/read.ts";
import { nextAfter, occurrencesFrom, type Timing } from "../timing/timing.ts";

const LONGEST_MS = 86_400_000;
const DEFAULT_WAIT_MS = 600_000;
const LEADING_CRON = /^(?:[\d*][\d*,/-]*\s+){4}[\w*,/-]+(?=\s|$)/;
const MAX_INTERVAL_WORDS = 6;

export const PACING =
  "This prompt repeats. End your answer with the wait before the next round, written like __next_interval: 5m__.";

function spanOf(words: string): number | undefined {
  return parseDuration(words.replace(/^every\s+(?=[a-z]{3,}$)/i, "1").replace(/^every\s+/i, ""));
}

/** The words that give the interval, at the start or after a last "every", and the rest. */
function split(text: string): { written: string; prompt: string } {
  const ends = [...text.slice(0, 100).matchAll(/\S+/g)].slice(0, MAX_INTERVAL_WORDS);
  const starts = ends.map((word) => text.slice(0, word.index + word[0].length));
  const leading = LEADING_CRON.exec(text)?.[0] ?? starts.findLast((words) => spanOf(words) !== undefined);
  if (leading) return { written: leading, prompt: text.slice(leading.length).trim() };
  const last = text.toLowerCase().lastIndexOf(" every ");
  const trailing = last < 0 ? "" : text.slice(last + 1).replace(/\.$/, "");
  if (spanOf(trailing) === undefined) return { written: "", prompt: text };
  return { written: trailing, prompt: text.slice(0, last).trim() };
}

/** Reads "[INTERVAL] [PROMPT]". With no interval the timing is null, and the model chooses each wait. */
export function readLoop(text: string, reader: Reader, shortestMs: number): { timing: Timing | null; prompt: string } {
  const { written, prompt } = split(text.trim());
  if (!written) return { timing: null, prompt };
  const zoned = readTiming(written, reader);
  const { timing } = zoned;
  const [first = 0, second = Number.POSITIVE_INFINITY] = occurrencesFrom(zoned, nextAfter(zoned, reader.nowMs), 2);
  const gapMs = timing.kind === "interval" ? timing.everyMs : second - first;
  // A day with a change of the clocks has 25 hours.
  if (gapMs >= shortestMs && gapMs <= LONGEST_MS + (timing.kind === "cron" ? 3_600_000 : 0)) return { timing, prompt };
  throw invalid(
    `A loop's rounds are from ${shortestMs / 1000} seconds to 24 hours apart, and "${oneLine(written, 60)}" is not. Write it like /loop 5m PROMPT, or make a schedule with /cron.`,
  );
}

/** The wait that an answer asks for, within the limits. */
export function waitAskedBy(answer: string, shortestMs: number): number {
  const asked = [...answer.matchAll(/__next_interval:\s*([^_\n]{1,40})__/gi)].at(-1)?.[1] ?? "";
  const ms = parseDuration(/^\d+$/.test(asked.trim()) ? `${asked}s` : asked) ?? DEFAULT_WAIT_MS;
  return Math.min(LONGEST_MS, Math.max(shortestMs, ms));
}
