import { FIRST_USER } from "@nanohermes/platform/caller";
import { expect, test, vi } from "vitest";
import { createOptional } from "./optional-call.ts";

const call = { caller: FIRST_USER };

test("a service that does not answer is given up on, and then left alone while others are still asked", async () => {
  const warn = vi.fn();
  const optional = createOptional(5, { warn });
  const hang = vi.fn(() => new Promise(() => {}));
  expect([await optional("memory", call, hang), await optional("memory", call, hang)]).toEqual([undefined, undefined]);
  expect(hang).toHaveBeenCalledOnce();
  expect(hang.mock.calls[0][0].signal.aborted).toBe(true);
  expect(warn).toHaveBeenCalledOnce();
  expect(await optional("skills", call, async () => ({ text: "x" }))).toEqual({ text: "x" });
});

const as = (userId: string) => ({ caller: { ...FIRST_USER, userId } });
const never = () => new Promise<never>(() => {});
const answer = async () => ({ text: "x" });

test("one user's slow calls cost nobody else an answer, however often they come", async () => {
  const optional = createOptional(5, { warn() {} });
  const now = performance.now.bind(performance);
  for (const minutes of [1, 2, 3, 4]) {
    vi.spyOn(performance, "now").mockImplementation(() => now() + minutes * 60_000);
    await optional("memory", as("slow"), never);
  }
  expect(await optional("memory", as("other"), answer)).toEqual({ text: "x" });
});

test("nor does a burst of slow calls", async () => {
  const optional = createOptional(5, { warn() {} });
  await Promise.all(["a", "b", "c", "d", "e"].map((user) => optional("memory", as(user), never)));
  expect(await optional("memory", as("other"), answer)).toEqual({ text: "x" });
});

test("nor do slow calls with answers between them", async () => {
  const optional = createOptional(5, { warn() {} });
  for (const user of ["a", "b", "c", "d"]) {
    await optional("memory", as(user), never);
    expect(await optional("memory", as("other"), answer)).toEqual({ text: "x" });
  }
});

test("a service that fails three users in a row is left alone by all, and is tried again later", async () => {
  const optional = createOptional(5, { warn() {} });
  const hang = vi.fn(never);
  for (const user of ["a", "b", "c", "d", "e"]) await optional("memory", as(user), hang);
  expect(hang).toHaveBeenCalledTimes(3);

  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 16_000);
  for (const user of ["a", "f", "g"]) await optional("memory", as(user), hang);
  expect(hang).toHaveBeenCalledTimes(4);
  clock.mockImplementation(() => now() + 32_000);
  expect(await optional("memory", as("a"), answer)).toEqual({ text: "x" });
});

test("an error in one call does not keep the next from being made", async () => {
  const optional = createOptional(60_000, { warn() {} });
  expect(await optional("memory", call, () => Promise.reject(new Error("broken")))).toBeUndefined();
  expect(await optional("memory", call, async () => ({ text: "x" }))).toEqual({ text: "x" });
});
