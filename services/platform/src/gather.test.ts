import { expect, test, vi } from "vitest";
import { gather } from "./gather.ts";

test("items that come together share a batch, by key and up to the limit, and each gets its own answer", async () => {
  const batches: string[] = [];
  const send = gather({ maxItems: 2, patienceMs: 60_000 }, async (items: number[], key) => {
    batches.push(`${key}:${items}`);
    if (key === "bad") throw new Error("No.");
    return items.map((item) => item * 10);
  });
  const answers = Promise.all([send("a", 1), send("b", 2), send("a", 3), send("a", 4)]);
  await expect(send("bad", 5)).rejects.toThrow("No.");
  expect(await answers).toEqual([10, 20, 30, 40]);
  expect(batches).toEqual(["a:1,3", "a:4", "b:2", "bad:5"]);
});

test.each([
  ["ends", 60_000],
  ["is stuck", 1],
])("items that come during a batch go together when it %s", async (fate, patienceMs) => {
  let finish: ((results: number[]) => void) | undefined;
  const send = gather({ maxItems: 9, patienceMs }, async (items: number[]) => {
    if (items[0] !== 0) return items.map(() => items.length);
    return new Promise<number[]>((resolve) => {
      finish = resolve;
    });
  });
  void send("a", 0);
  await vi.waitUntil(() => finish, { interval: 1 });
  const later = Promise.all([send("a", 1), send("a", 2)]);
  if (fate === "ends") finish?.([0]);
  expect(await later).toEqual([2, 2]);
});
