import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fromJsonString } from "@bufbuild/protobuf";
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { type Event, EventSchema, TurnStatus } from "@nanohermes/proto/session/v1/events_pb";
import { Verdict } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import fc from "fast-check";
import { expect, vi } from "vitest";
import type { Reply, RequestView } from "../fake-model/index.ts";
import { calling } from "./replies.ts";

export const API_KEY = "kill-test-key-0123456789abcdef";
/** Short leases, so that recovery does not take up the test. */
export const QUICK_RECOVERY = { worker: { lease_seconds: 2, poll_seconds: 0.2 }, tools: { lease_seconds: 2 } };
const PATIENCE = { timeout: 240_000, interval: 50 };

export interface Victim {
  readonly name: string;
  /** Whether its death may leave a call in doubt. */
  readonly runsTools: boolean;
  /** Kills it, and resolves when it has died. */
  kill(): Promise<void>;
  restart(): Promise<void>;
}

export interface Api {
  readonly url: string;
  readonly key: string;
}

/** The files that the turns append to, wherever they are. */
export interface Workspace {
  write(name: string, text: string): Promise<void>;
  /** A missing file is empty. */
  read(name: string): Promise<string>;
}

export interface KillScenario {
  readonly url: string;
  readonly workspace: string;
  readonly victims: readonly Victim[];
  readonly turns: number;
  readonly kills: number;
  readonly seed: number;
}

export interface Outage {
  readonly victim: Pick<Victim, "runsTools">;
  readonly fromMs: number;
  readonly toMs: number;
}

/** Every fourth turn appends with `patch`, which cannot be reattached; the rest with a command, which can. */
const usesPatch = (n: number): boolean => n % 4 === 0;
const fileOf = (n: number): string => (usesPatch(n) ? `patched-${n}.txt` : "appended.txt");

/** Turn "append N" appends "line N" with one call, and then answers. */
export function appendScript({ lastUserText, step }: RequestView): Reply {
  const n = Number(/append (\d+)/.exec(lastUserText)?.[1]);
  if (step > 0) return { text: ["Appended ", `${n}.`], chunkDelayMs: 10 };
  if (usesPatch(n)) return calling("patch", { path: fileOf(n), old_string: "END", new_string: `line ${n}\nEND` });
  const pause = `sleep 0.${n % 3}`;
  return calling("terminal", { command: `${pause}; echo "line ${n}" >> ${fileOf(n)}; ${pause}` });
}

export interface AppendTurns {
  readonly sent: number;
  /** Sends one more turn, again and again until it is acknowledged. */
  send(): void;
  /** Waits for the last `count` turns to end. */
  settle(count: number): Promise<void>;
  /** Waits for every turn, checks the promise for each, and returns how many are in doubt. */
  check(outages: readonly Outage[]): Promise<number>;
}

/** Numbers start at `first`, so that several runs can share a server and a workspace. */
export async function startAppendTurns(api: Api, workspace: Workspace, first = 0): Promise<AppendTurns> {
  const sessionsBefore = await countSessions(api);
  const submitted: Promise<string>[] = [];

  async function submit(n: number): Promise<string> {
    if (usesPatch(n)) await workspace.write(fileOf(n), "END\n");
    return submitUntilAcknowledged(api, n);
  }

  return {
    get sent() {
      return submitted.length;
    },
    send: () => void submitted.push(submit(first + submitted.length)),
    async settle(count) {
      await Promise.all(submitted.slice(-count).map(async (id) => finishedLog(api, await id)));
    },
    async check(outages) {
      const logs: Event[][] = [];
      for (const id of await Promise.all(submitted)) logs.push(await finishedLog(api, id));
      expect((await countSessions(api)) - sessionsBefore, "a retried submit opened a second session").toBe(logs.length);
      const files = new Map<string, string>();
      for (const name of new Set(logs.map((_, index) => fileOf(first + index)))) {
        files.set(name, await workspace.read(name));
      }
      return logs.filter((log, index) => checkTurn(first + index, log, files, outages) === "in doubt").length;
    },
  };
}

/** Runs turns while killing their servers, checks the promise for each, and returns a summary to print. */
export async function runKillScenario(scenario: KillScenario): Promise<string> {
  const { url, workspace, victims, turns, kills, seed } = scenario;
  const strikes = fc.sample(fc.noBias(fc.tuple(fc.nat(victims.length - 1), fc.nat(400))), { seed, numRuns: kills });
  const appends = await startAppendTurns({ url, key: API_KEY }, folderWorkspace(workspace));
  const outages: Outage[] = [];

  for (const [round, [index, delayMs]] of strikes.entries()) {
    // Each kill lands on turns that have only just been sent.
    while (appends.sent < (turns * (round + 1)) / kills) appends.send();
    await sleep(delayMs);
    const victim = victims[index] as Victim;
    const fromMs = Date.now();
    await victim.kill();
    await victim.restart();
    outages.push({ victim, fromMs, toMs: Date.now() });
    // Otherwise the same turns could be struck again and again before their first commit, and be taken for the cause.
    if (round % 2 === 1) await appends.settle(Math.ceil((2 * turns) / kills));
  }

  const doubts = await appends.check(outages);
  const tally = victims.map((victim) => `${victim.name} ${outages.filter((o) => o.victim === victim).length}`);
  return `${turns} turns, ${kills} kills (${tally.join(", ")}), seed ${seed}: all finished, ${doubts} in doubt`;
}

function folderWorkspace(folder: string): Workspace {
  return {
    write: async (name, text) => writeFileSync(join(folder, name), text),
    read: async (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : ""),
  };
}

function checkTurn(
  n: number,
  log: Event[],
  files: ReadonlyMap<string, string>,
  outages: readonly Outage[],
): "once" | "in doubt" {
  const lines = files.get(fileOf(n))?.split("\n") ?? [];
  const written = lines.filter((line) => line === `line ${n}`).length;
  const steps = log.filter(({ kind }) =>
    ["input", "modelReplied", "toolFinished", "turnEnded"].includes(kind.case ?? ""),
  );
  expect(
    steps.map(({ kind }) => kind),
    `turn ${n}`,
  ).toMatchObject([
    { case: "input" },
    { case: "modelReplied" },
    { case: "toolFinished" },
    { case: "modelReplied" },
    { case: "turnEnded", value: { status: TurnStatus.COMPLETED, answer: `Appended ${n}.` } },
  ]);
  const [, intent, result] = steps as [Event, Event, Event];
  if (result.kind.case === "toolFinished" && result.kind.value.verdict === Verdict.OK) {
    expect(written, `times that line ${n} was written`).toBe(1);
    return "once";
  }
  expect(result.kind.value, `turn ${n}`).toMatchObject({ verdict: Verdict.IN_DOUBT });
  expect(written, `times that line ${n} was written`).toBeLessThanOrEqual(1);
  expect(log.some(({ kind }) => kind.case === "notice" && kind.value.text.includes("unknown"))).toBe(true);
  const [askedMs, answeredMs] = [intent, result].map(({ time }) => (time ? timestampMs(time) : 0)) as [number, number];
  const excused = outages.some(
    ({ victim, fromMs, toMs }) => victim.runsTools && fromMs <= answeredMs && toMs >= askedMs,
  );
  const told = `After ${answeredMs - askedMs} ms: ${result.kind.case === "toolFinished" && result.kind.value.content}`;
  expect(excused, `turn ${n} is in doubt, though nothing that runs tools was killed in its call. ${told}`).toBe(true);
  return "in doubt";
}

async function request(api: Api, path: string, init: { body?: string; key?: string } = {}): Promise<Response> {
  const headers = { authorization: `Bearer ${api.key}`, ...(init.key && { "idempotency-key": init.key }) };
  const response = await fetch(`${api.url}/v1/${path}`, {
    method: init.body ? "POST" : "GET",
    headers,
    body: init.body,
  });
  if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
  return response;
}

async function countSessions(api: Api, pageToken = ""): Promise<number> {
  const response = await request(api, `sessions?${new URLSearchParams({ pageSize: "500", pageToken })}`);
  const { sessions = [], nextPageToken } = (await response.json()) as { sessions?: unknown[]; nextPageToken?: string };
  return sessions.length + (nextPageToken ? await countSessions(api, nextPageToken) : 0);
}

function submitUntilAcknowledged(api: Api, n: number): Promise<string> {
  return vi.waitFor(async () => {
    const response = await request(api, "sessions", {
      body: JSON.stringify({ text: `append ${n}` }),
      key: `turn-${n}`,
    });
    return ((await response.json()) as { sessionId: string }).sessionId;
  }, PATIENCE);
}

function finishedLog(api: Api, sessionId: string): Promise<Event[]> {
  return vi.waitFor(async () => {
    const stream = await (await request(api, `sessions/${sessionId}/events?untilInputSeq=1`)).text();
    expect(stream).toContain("turnEnded");
    const [, ...events] = (await (await request(api, `sessions/${sessionId}/export`)).text()).trimEnd().split("\n");
    return events.map((line) => fromJsonString(EventSchema, line));
  }, PATIENCE);
}
