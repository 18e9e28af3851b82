import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { createLull } from "./lull.ts";

/** For each caller, one in each turn of the loop: how many had come when it went on. */
async function comeOneATurn(callers: number, maxWaiting: number): Promise<number[]> {
  const lull = createLull(maxWaiting);
  const released: Promise<number>[] = [];
  while (released.length < callers) {
    released.push(lull().then(() => released.length));
    await nextTurn();
  }
  return Promise.all(released);
}

test("those who come one a turn go on together, once no more come", async () => {
  expect(await comeOneATurn(1, 64)).toEqual([1]);
  expect(await comeOneATurn(5, 64)).toEqual([5, 5, 5, 5, 5]);
});

test("a stream of callers that does not end holds nobody for ever", async () => {
  expect(await comeOneATurn(7, 3)).toEqual([3, 3, 3, 6, 6, 6, 7]);
});
