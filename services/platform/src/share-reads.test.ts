import { expect, test, vi } from "vitest";
import { shareReads } from "./share-reads.ts";

test("those who ask the same together share a read, but nobody joins one that has begun", async () => {
  const share = shareReads<number>();
  const finishes: ((value: number) => void)[] = [];
  const ask = (user: string) => share([user], () => new Promise((resolve) => finishes.push(resolve)));
  const early = [ask("ann"), ask("ann"), ask("bob")];
  await vi.waitUntil(() => finishes.length === 2, { interval: 1 });
  const late = ask("ann");
  for (const [index, finish] of finishes.entries()) finish(index);
  await vi.waitUntil(() => finishes[2], { interval: 1 });
  finishes[2]?.(2);
  expect(await Promise.all([...early, late])).toEqual([0, 0, 1, 2]);
});
