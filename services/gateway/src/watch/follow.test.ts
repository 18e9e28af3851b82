import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { Code, RpcError } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import type { StartService } from "@nanohermes/platform/service";
import { startTestRuntime } from "@nanohermes/platform/testing";
import { GatewayService, type WatchRequestSchema, type WatchResponse } from "@nanohermes/proto/gateway/v1/gateway_pb";
import { type Event, EventSchema, SessionUpdateSchema } from "@nanohermes/proto/session/v1/events_pb";
import { SessionService, SessionState } from "@nanohermes/proto/session/v1/session_pb";
import { sessionUpdates } from "@nanohermes/proto/topics";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { start } from "../index.ts";
import { follow } from "./follow.ts";

type Kind = MessageInitShape<typeof EventSchema>["kind"];
const INPUT: Kind = { case: "input", value: {} };
const STEP: Kind = { case: "toolFinished", value: {} };
const REPLY: Kind = { case: "modelReplied", value: {} };
const QUESTION: Kind = { case: "waitStarted", value: {} };
const ended = (...inputSeqs: number[]): Kind => ({ case: "turnEnded", value: { inputSeqs } });
const NEVER_MS = 600_000;

/** The gateway beside one session whose log, bus and failures the test controls. */
async function startWatched(pollMs: number) {
  const log: Event[] = [];
  const row = { state: SessionState.RUNNING, failure: undefined as Code | undefined, failures: 0, reads: 0 };
  function failIfAsked(): void {
    if (!row.failure) return;
    row.failures++;
    throw new RpcError(row.failure, "As asked.");
  }
  const handlers: Partial<Handlers<typeof SessionService>> = {
    async getSession() {
      failIfAsked();
      return { session: { state: row.state, headSeq: log.length } };
    },
    async read({ afterSeq }) {
      failIfAsked();
      row.reads++;
      return { events: log.slice(afterSeq, afterSeq + 3), headSeq: log.length };
    },
  };
  const session: StartService = ({ rpc }) => {
    rpc.serve(SessionService, handlers as Handlers<typeof SessionService>);
    return {};
  };
  const settings = { gateway: { poll_ms: pollMs } };
  // Watching reads no table of the gateway's, and a database for each case would take most of the time.
  const gateway: StartService = (platform) => start({ ...platform, database: () => undefined as never });
  const runtime = await startTestRuntime({ services: { session, gateway }, settings });
  const publish = (update: MessageInitShape<typeof SessionUpdateSchema>): void =>
    runtime.bus.publish(sessionUpdates("s"), create(SessionUpdateSchema, update));

  function commit(kind: Kind, bus: "carried" | "twice" | "announced" | "lost" = "carried"): void {
    const event = create(EventSchema, { seq: log.length + 1, kind });
    log.push(event);
    if (bus !== "lost") publish({ headSeq: event.seq, events: bus === "announced" ? [] : [event] });
    if (bus === "twice") publish({ headSeq: event.seq, events: [event] });
  }
  function watch(request: MessageInitShape<typeof WatchRequestSchema> = {}) {
    const gateway = runtime.client("gateway", GatewayService);
    const items = gateway.watch({ sessionId: "s", ...request }, { caller: FIRST_USER })[Symbol.asyncIterator]();
    const shown = ({ kind }: WatchResponse): unknown =>
      kind.case === "event" ? kind.value.seq : kind.value?.kind.value;
    return async (count = Number.POSITIVE_INFINITY): Promise<unknown[]> => {
      const taken: unknown[] = [];
      while (taken.length < count) {
        const { done, value } = await items.next();
        if (done) break;
        taken.push(shown(value));
      }
      return taken;
    };
  }
  const say = (attempt: bigint, value: string, piece = 0): void =>
    publish({ live: { attempt, piece, kind: { case: "text", value } } });
  function followNew() {
    const deps = {
      bus: runtime.bus,
      sessions: runtime.client("session", SessionService),
      settings: { poll_ms: pollMs },
      stopping: new AbortController().signal,
    };
    const range = { sessionId: "s", afterSeq: 1, untilInputSeq: 1, isNew: true };
    return (async () => {
      const seen = [];
      for await (const item of follow(deps as never, range, { caller: FIRST_USER })) {
        if (item.case === "event") seen.push(item.value.seq);
      }
      return seen;
    })();
  }
  commit(INPUT);
  return { row, followNew, commit, say, watch, stop: runtime.stop, [Symbol.asyncDispose]: runtime.stop };
}

const upTo = (last: number, first = 1): number[] => Array.from({ length: last - first + 1 }, (_, i) => first + i);

test("steps that arrive whole on the bus cost no read", async () => {
  await using session = await startWatched(NEVER_MS);
  const take = session.watch({ untilInputSeq: 1 });
  await take(1);
  session.say(1n, "Hi");
  for (const kind of [REPLY, STEP, REPLY, ended(1)]) session.commit(kind);
  expect(await take()).toEqual(["Hi", 2, 3, 4, 5]);
  expect(session.row.reads).toBe(1);
});

test("a new session is followed with no read at all", async () => {
  await using session = await startWatched(NEVER_MS);
  const seen = session.followNew();
  for (const kind of [REPLY, ended(1)]) session.commit(kind);
  expect(await seen).toEqual([2, 3]);
  expect(session.row.reads).toBe(0);
});

test.each([
  ["a gap", NEVER_MS, [REPLY], [ended(1)]],
  ["a silence", 10, [REPLY, ended(1)], []],
])("what a new session did before it was followed is found after %s", async (_sign, pollMs, before, after) => {
  await using session = await startWatched(pollMs);
  for (const kind of before) session.commit(kind);
  const seen = session.followNew();
  for (const kind of after) session.commit(kind);
  expect(await seen).toEqual([2, 3]);
});

test("events come once and in order, whatever the bus loses or repeats", async () => {
  const fate = fc.constantFrom("carried", "twice", "announced", "lost" as const);
  const steps = fc.array(fc.tuple(fc.constantFrom(STEP, REPLY), fate, fc.boolean()), { maxLength: 20 });
  const property = fc.asyncProperty(steps, fate, async (plan, lastFate) => {
    await using session = await startWatched(10);
    const seen = session.watch({ untilInputSeq: 1 })();
    for (const [kind, bus, letRun] of plan) {
      session.commit(kind, bus);
      if (letRun) await new Promise(setImmediate);
    }
    session.commit(ended(1), lastFate);
    expect(await seen).toEqual(upTo(plan.length + 2));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a slow reader loses live text but no event, and never gets text with a hole in it", async () => {
  await using session = await startWatched(NEVER_MS);
  const take = session.watch({ untilInputSeq: 1 });
  await take(1);
  for (let i = 0; i < 5000; i++) session.say(1n, "x", i);
  session.say(2n, "The next call");
  expect(await take(1)).toEqual(["The next call"]);

  for (let i = 0; i < 200; i++) session.commit(STEP);
  session.commit(ended(1));
  expect(await take()).toEqual(upTo(202, 2));
  expect(session.row.reads).toBeGreaterThan(1);
});

test("after the bus loses a piece of text, the rest of that call's text is left out", async () => {
  await using session = await startWatched(NEVER_MS);
  const take = session.watch({ untilInputSeq: 1 });
  await take(1);
  for (const piece of [0, 1, 3, 4]) session.say(1n, `piece ${piece}`, piece);
  for (const kind of [REPLY, ended(1)]) session.commit(kind);
  expect(await take()).toEqual(["piece 0", "piece 1", 2, 3]);
});

test("text is not delivered after the reply that it belongs to", async () => {
  await using session = await startWatched(NEVER_MS);
  const take = session.watch({ untilInputSeq: 1 });
  await take(1);
  session.commit(STEP, "announced");
  session.say(1n, "Stale");
  session.commit(REPLY);
  session.commit(ended(1));
  expect(await take()).toEqual([2, 3, 4]);
});

test("a watch ends at once if its input was settled at or before after_seq", async () => {
  await using session = await startWatched(NEVER_MS);
  for (const kind of [REPLY, ended(1), INPUT]) session.commit(kind);
  expect(await session.watch({ afterSeq: 4, untilInputSeq: 1 })()).toEqual([]);
  session.commit(QUESTION);
  session.row.state = SessionState.WAITING;
  expect(await session.watch({ afterSeq: 5, untilInputSeq: 4 })()).toEqual([]);
  expect(await session.watch({ afterSeq: 4, untilIdle: true })()).toEqual([5]);
});

test("a question that has been answered does not end a watch", async () => {
  await using session = await startWatched(10);
  for (const kind of [QUESTION, INPUT]) session.commit(kind);
  const take = session.watch({ untilInputSeq: 1 });
  expect(await take(3)).toEqual([1, 2, 3]);
  const rest = take();
  await new Promise(setImmediate);
  session.commit(ended(1, 3));
  expect(await rest).toEqual([4]);
});

test("a watch rides out the session service's absence, and ends when the session is deleted", async () => {
  await using session = await startWatched(10);
  const take = session.watch();
  await take(1);
  session.row.failure = Code.UNAVAILABLE;
  session.commit(STEP, "lost");
  const next = take(1);
  await vi.waitUntil(() => session.row.failures > 1, 30_000);
  session.row.failure = undefined;
  expect(await next).toEqual([2]);
  session.row.failure = Code.NOT_FOUND;
  await expect(take()).rejects.toMatchObject({ code: Code.NOT_FOUND });
});

test("a watch past the log's end is refused, and one that the gateway's stop cuts says to reconnect", async () => {
  await using session = await startWatched(NEVER_MS);
  await expect(session.watch({ afterSeq: 9 })()).rejects.toThrow("no event 9. Its last is 1");
  const take = session.watch();
  await take(1);
  const cut = expect(take()).rejects.toMatchObject({ code: Code.UNAVAILABLE });
  await session.stop();
  await cut;
});
