import { setTimeout as sleep } from "node:timers/promises";
import { SERVICE_CALLER } from "@nanohermes/platform/caller";
import { scratchFolder } from "@nanohermes/platform/testing";
import { TurnStatus } from "@nanohermes/proto/session/v1/events_pb";
import { SessionService } from "@nanohermes/proto/session/v1/session_pb";
import { startFakeModel } from "@nanohermes/tests/fake-model";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startAgent } from "../support/agent.ts";

let folder;
let model;
/** Takes input and holds the database, but runs no turn. */
let door;
const startWorker = (worker = {}, more = {}) =>
  startAgent({ env: model.env, folder: folder.path, settings: { worker: { poll_seconds: 0.05, ...worker } }, ...more });

beforeAll(async () => {
  folder = scratchFolder();
  model = await startFakeModel({ script: [] });
  door = await startWorker({}, { services: { "agent-loop": () => ({}) } });
  await door.checkReady();
});
afterAll(async () => {
  await door.stop();
  await model.close();
  folder[Symbol.dispose]();
});

/** What a worker that dies straight after claiming leaves behind. */
async function claimAndDie(times) {
  const request = { maxSessions: 1, leaseMs: 0, logVersion: 1 };
  for (let i = 0; i < times; i++)
    await door.client("session", SessionService).claim(request, { caller: SERVICE_CALLER });
}

/** Leaves a turn that has started and must call the model next. Its lease would have lasted an hour. */
async function handBackMidCall(text) {
  let called = false;
  model.setScript(() => {
    called = true;
    return { fault: "silence" };
  });
  await using _leaving = await startWorker({ lease_seconds: 3600 });
  const input = await door.send(text);
  await vi.waitUntil(() => called, { timeout: 30_000 });
  return input;
}

/** Answers each request after a delay, and records how many were open at once. */
function playSlowly(delayMs) {
  const seen = { texts: [], open: 0, mostOpen: 0, openBeside: {} };
  model.setScript(async ({ lastUserText }) => {
    const text = lastUserText.split("\n")[0];
    seen.texts.push(text);
    seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
    await sleep(delayMs(text));
    seen.openBeside[text] = --seen.open;
    return "Done.";
  });
  return seen;
}

test("renewal keeps a turn three leases long on one worker, and none claims more than it can start", async () => {
  const seen = playSlowly((text) => (text === "turn 0" ? 6000 : 100));
  await using _one = await startWorker({ lease_seconds: 2, max_sessions: 2 });
  await using _two = await startWorker({ lease_seconds: 2, max_sessions: 2 });
  const texts = Array.from({ length: 10 }, (_, n) => `turn ${n}`);
  const endings = await Promise.all(texts.map((text) => door.ask(text)));
  expect(endings.map(({ status }) => status)).toEqual(texts.map(() => TurnStatus.COMPLETED));
  expect(seen.texts.toSorted()).toEqual(texts);
  expect(seen.mostOpen).toBeLessThanOrEqual(4);
});

test("a worker that shuts down hands its turn over without waiting for the lease", async () => {
  const input = await handBackMidCall("go");
  model.setScript(["From the second worker."]);
  await using _staying = await startWorker();
  expect((await door.ending(input)).answer).toBe("From the second worker.");
});

test("a session whose workers keep dying runs alone once", async () => {
  const suspect = await handBackMidCall("suspect");
  await claimAndDie(5);
  const seen = playSlowly(() => 200);
  const others = [await door.send("a"), await door.send("b")];
  await using _worker = await startWorker();
  const endings = await Promise.all([suspect, ...others].map((each) => door.ending(each)));
  expect(endings.map(({ answer }) => answer)).toEqual(["Done.", "Done.", "Done."]);
  expect([seen.texts[0], seen.openBeside.suspect]).toEqual(["suspect", 0]);
});

test("if that kills its worker too, the turn ends with an error and the session lives on", async () => {
  const seen = playSlowly(() => 0);
  const poison = await door.send("poison");
  await claimAndDie(6);
  await using _worker = await startWorker();
  expect(await door.ending(poison)).toMatchObject({ status: TurnStatus.FAILED, error: { code: "worker_crash" } });
  expect((await door.ask("next", { sessionId: poison.sessionId })).answer).toBe("Done.");
  expect(seen.texts).toEqual(["next"]);
});

test("a terminal command runs only its own sessions, and a server none of them", async () => {
  const seen = playSlowly(() => 0);
  await using crashed = await startWorker({}, { runner: "elsewhere:1:a", services: { "agent-loop": () => ({}) } });
  await crashed.send("left behind");
  await using terminal = await startWorker({}, { runner: "elsewhere:2:b" });
  await using _server = await startWorker();
  await terminal.ask("mine");
  await door.ask("the server's");
  expect(seen.texts).toEqual(["mine", "the server's"]);
});
