import { randomUUID } from "node:crypto";
import { FIRST_USER, SERVICE_CALLER } from "@nanohermes/platform/caller";
import { pause } from "@nanohermes/platform/retry";
import { startTestRuntime } from "@nanohermes/platform/testing";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { migrations } from "../../migrations/index.ts";
import { runJobs } from "./runner.ts";
import { claimForLanes, endJob, insertJob, selectJobs } from "./store.ts";

let runtime;
let platform;
let database;
let kind;
beforeAll(async () => {
  const tasks = (given) => {
    platform = given;
    database = given.database(migrations);
    return {};
  };
  runtime = await startTestRuntime({ services: { tasks }, logLevel: "silent" });
});
afterAll(() => runtime.stop());
beforeEach(() => {
  kind = randomUUID();
});

const add = (key, more = {}) =>
  insertJob(database.as(FIRST_USER), FIRST_USER.userId, { kind, key, input: key, ...more });
const jobs = () => selectJobs(database.as(FIRST_USER), FIRST_USER.userId, [kind], 100);
const outcomes = () =>
  expect.poll(async () => (await jobs()).map(({ outcome }) => outcome).sort(), { timeout: 20_000 });

function replica(handler) {
  const stopping = new AbortController();
  const settings = { maxConcurrent: 2, pollMs: 2, leaseMs: 60_000 };
  const runner = runJobs({ database, log: platform.log, settings, stopping: stopping.signal }, platform.metrics, {
    [kind]: handler,
  });
  return {
    async [Symbol.asyncDispose]() {
      stopping.abort();
      await runner.stopped();
    },
  };
}

test("each job runs once across replicas, a twin is not added, and one that is not due waits", async () => {
  const ran = [];
  const handler = async ({ input }) => ran.push(input) && input;
  for (const key of ["a", "b", "c", "d", "a"]) await add(key);
  await add("tomorrow", { dueAt: new Date(Date.now() + 86_400_000) });
  await using _first = replica(handler);
  await using _second = replica(handler);
  await outcomes().toEqual(["a", "b", "c", "d", null]);
  expect(ran.sort()).toEqual(["a", "b", "c", "d"]);
});

test("a job that is handed back goes on after its last step", async () => {
  let [paid, reached] = [0, false];
  const pay = (job) => job.step("pay", async () => `receipt\0${++paid}`);
  await add("a");
  {
    await using _leaving = replica(async (job) => {
      await pay(job);
      reached = true;
      await pause(60_000, job.call.signal);
      job.call.signal.throwIfAborted();
    });
    await expect.poll(() => reached, { timeout: 20_000 }).toBe(true);
  }
  await using _next = replica(async (job) => JSON.stringify(await pay(job)));
  await outcomes().toEqual(['"receipt\\u00001"']);
});

test("a lease that has run out is taken over, and its holder can write no more", async () => {
  await add("a");
  const [stalled] = await claimForLanes(database.as(SERVICE_CALLER), [{ kinds: [kind], room: 1 }], 0);
  await using _next = replica(async () => "second");
  await outcomes().toEqual(["second"]);
  await endJob(database.as(FIRST_USER), stalled, "first", false);
  await outcomes().toEqual(["second"]);
});

test("a job that keeps failing is given up, with its error", async () => {
  let attempts = 0;
  await add("a");
  await using _only = replica(() => Promise.reject(new Error(`Failure ${++attempts}`)));
  await outcomes().toEqual(["Failure 6"]);
  expect(await jobs()).toMatchObject([{ failed: true }]);
});
