import type { Figure, Verdict } from "../figure.ts";
import { type Cost, costOf, costOfCommand } from "../growth/cost.ts";
import { DIMENSIONS, type Dimension, type Need } from "../growth/dimensions.ts";
import { startWorld } from "../growth/world.ts";
import { formatNumber } from "../report.ts";
import { median } from "../rounds.ts";

/** An index gets deeper and a cache colder. Work that was quadratic would grow 100 times. */
const ALLOWED: Record<Need, number> = { flat: 2, linear: 15 };
/** Growth is counted from at least this much, below which the machine's noise is larger than the work. */
const FLOOR: Cost = { ms: 1, mb: 0.5 };

interface Outcome {
  readonly label: string;
  readonly need: Need;
  readonly small: Cost;
  readonly large: Cost;
}

export const growth: Figure = {
  name: "growth",
  title: "Ten times the history, sessions, skills, memories, jobs, outbox or file size",
  target: "time and memory grow no faster than the job needs",
  subjects: [],
  async measure(_contestants, quick) {
    const table = [["Ten times", "Operation", "Needs", "ms", "MB", "Most growth"]];
    const verdicts: Verdict[] = [];
    for (const dimension of DIMENSIONS) {
      const outcomes = await compare(dimension, quick);
      for (const outcome of outcomes) {
        const { label, need, small, large } = outcome;
        const costs = (["ms", "mb"] as const).map((key) => `${small[key].toFixed(1)} → ${large[key].toFixed(1)}`);
        table.push([dimension.name, label, need, ...costs, growthOf(outcome).toFixed(1)]);
      }
      verdicts.push(judge(dimension, outcomes));
    }
    return { table, verdicts };
  },
};

async function compare({ size, fill }: Dimension, quick: boolean): Promise<Outcome[]> {
  await using small = await startWorld();
  await using large = await startWorld();
  const base = quick ? size / 10 : size;
  const [few, many] = [await fill(small, base), await fill(large, 10 * base)];
  // The product does this when it has been busy.
  for (const world of [small, large]) await world.sql("vacuum (analyze)");
  const outcomes: Outcome[] = [];
  for (const [index, [label, need, run]] of few.operations.entries()) {
    const runLarge = many.operations[index]?.[2] ?? run;
    outcomes.push({
      label,
      need,
      ...(await inTurn(
        quick ? 1 : 9,
        () => costOf(run),
        () => costOf(runLarge),
      )),
    });
  }
  await Promise.all([small.stop(), large.stop()]);
  if (few.start && many.start) {
    const [[need, ...args], [, ...argsOfLarge]] = [few.start, many.start];
    const costs = await inTurn(
      quick ? 1 : 2,
      () => costOfCommand(args, small.place),
      () => costOfCommand(argsOfLarge, large.place),
    );
    outcomes.push({ label: "Start-up and a turn", need, ...costs });
  }
  return outcomes;
}

/** After a round to warm up. Noise only ever adds time, so the shortest counts. */
async function inTurn(rounds: number, small: () => Promise<Cost>, large: () => Promise<Cost>) {
  const pairs: [Cost, Cost][] = [];
  while (pairs.length <= rounds) pairs.push([await small(), await large()]);
  const typical = (side: 0 | 1): Cost => {
    const costs = pairs.slice(1).map((pair) => pair[side]);
    return { ms: Math.min(...costs.map(({ ms }) => ms)), mb: median(costs.map(({ mb }) => mb)) };
  };
  return { small: typical(0), large: typical(1) };
}

const growthOf = ({ small, large }: Outcome): number =>
  Math.max(large.ms / Math.max(small.ms, FLOOR.ms), large.mb / Math.max(small.mb, FLOOR.mb));

/** By the operation that comes nearest to what it is allowed, or goes furthest past it. */
function judge({ name, size, unit }: Dimension, outcomes: readonly Outcome[]): Verdict {
  const share = (outcome: Outcome): number => growthOf(outcome) / ALLOWED[outcome.need];
  const worst = outcomes.reduce((one, other) => (share(other) > share(one) ? other : one));
  return {
    title: `Ten times the ${name}: ${formatNumber(10 * size)} ${unit}`,
    target: `${worst.need}: at most ${ALLOWED[worst.need]} times`,
    value: growthOf(worst),
    limit: ALLOWED[worst.need],
    unit: "times",
    note: `worst of ${outcomes.length}: ${worst.label.toLowerCase()}`,
  };
}
