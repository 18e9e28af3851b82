import { pause } from "@nanohermes/platform/retry";
import type { Contestant } from "../contestant.ts";
import type { Figure, Verdict } from "../figure.ts";
import { cpuMsOf, LOAD } from "../load.ts";
import { GATHER_MS } from "../model.ts";
import { peakRssMb, rssMbOf } from "../processes.ts";
import { formatNumber } from "../report.ts";
import { nanohermesOnPostgres, nanohermesServer } from "../subjects/nanohermes.ts";

const TURNS = 2000;
const MODEL_MS = 5000;
const MAX_MB = 0.5;
/** For the work that follows the turns of the first crowd. */
const REST_MS = 3000;
const HEADING = [
  "",
  "Connections",
  "Calls open",
  "First call, s",
  "Last call, s",
  "All answered, s",
  "CPU ms a turn",
  "MB a turn",
];

const seconds = (ms: number): string => (ms / 1000).toFixed(1);

export const crowd: Figure = {
  name: "crowd",
  title: "2,000 turns at once on a model that takes 5 s",
  target: `all model calls open together, none fails, under ${MAX_MB} MB each`,
  subjects: [nanohermesServer, nanohermesOnPostgres],
  async measure(contestants, quick) {
    const [table, verdicts] = [[HEADING], [] as Verdict[]];
    const turns = quick ? 300 : TURNS;
    for (const contestant of contestants) {
      await contestant.runTurns({ count: turns / 10, steps: 0, concurrency: LOAD.concurrency });
      const idleMb = await rssMbOf(contestant.servers?.node ?? 0);
      const first = await arriveTogether(contestant, turns, idleMb);
      await pause(REST_MS);
      const second = await arriveTogether(contestant, turns, idleMb);
      table.push(
        [contestant.subject.label, "New", ...first.cells],
        [contestant.subject.label, "Kept", ...second.cells],
      );
      const open = Math.min(first.open, second.open);
      const spanMs = Math.max(first.spanMs, second.spanMs);
      verdicts.push({
        title: `${crowd.title}, one process on ${contestant.postgresUrl ? "Postgres" : "PGlite"}`,
        value: Math.max(first.mbEach, second.mbEach),
        limit: MAX_MB,
        unit: "MB each",
        note: `none failed; ${formatNumber(open)} calls opened within ${seconds(second.spanMs)} s, or ${seconds(first.spanMs)} s on new connections`,
        problem: open < turns || spanMs > MODEL_MS ? "opening them all takes more than 5 s" : undefined,
      });
    }
    return { table, verdicts };
  },
};

/**
 * Each turn has a connection of its own, and one that fails makes the figure fail. If starting them all takes longer than
 * the model does, the model waits for the last, so that the memory is still that of them all.
 */
async function arriveTogether(contestant: Contestant, turns: number, idleMb: number) {
  const { model, runTurns, servers } = contestant;
  const arrivals = model.gather(turns, MODEL_MS);
  const [cpuMs, startedAt] = [cpuMsOf(contestant), performance.now()];
  const peakMb = await peakRssMb(servers?.node ?? 0, runTurns({ count: turns, steps: 0, concurrency: turns }));
  if (arrivals.length !== turns) throw new Error(`${turns} turns made ${arrivals.length} model calls.`);
  const [first = 0, last = 0] = [arrivals[0], arrivals.at(-1)];
  const open = arrivals.filter((at) => at < startedAt + GATHER_MS).length;
  const mbEach = (peakMb - idleMb) / open;
  const times = [first, last, performance.now()].map((at) => seconds(at - startedAt));
  const cells = [formatNumber(open), ...times, ((cpuMsOf(contestant) - cpuMs) / turns).toFixed(1), mbEach.toFixed(3)];
  return { open, spanMs: last - first, mbEach, cells };
}
