import { randomUUID } from "node:crypto";
import { FIRST_USER, SERVICE_CALLER } from "@nanohermes/platform/caller";
import { Code } from "@nanohermes/platform/errors";
import { startTestRuntime } from "@nanohermes/platform/testing";
import { ContextReason } from "@nanohermes/proto/session/v1/events_pb";
import { FactKind, FactService } from "@nanohermes/proto/session/v1/facts_pb";
import { Release, SessionKind, SessionService, SessionState } from "@nanohermes/proto/session/v1/session_pb";
import { readLog } from "@nanohermes/proto/session-log";
import { sessionUpdates } from "@nanohermes/proto/topics";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { start } from "./index.ts";

const asService = { caller: SERVICE_CALLER };
let runtime;
let sessions;
// Each test has a user and a runner of its own, so that they can share a database.
let me;
let runner;

beforeAll(async () => {
  runtime = await startTestRuntime({ services: { session: start } });
  sessions = runtime.client("session", SessionService);
});
afterAll(() => runtime.stop());
beforeEach(() => {
  me = { caller: { tenantId: "acme", userId: randomUUID() } };
  runner = randomUUID();
});

const byId = (value) => ({ case: "sessionId", value });
const byName = (value) => ({ case: "sessionName", value });
const notice = (text) => ({ kind: { case: "notice", value: { text } } });
const submitInput = (kind, more = {}, call = me) =>
  sessions.submit({ input: { kind }, idempotencyKey: randomUUID(), runner, workspace: "/w", ...more }, call);
const submit = (text, more, call) => submitInput({ case: "message", value: { text } }, more, call);
const claim = async (more = {}) =>
  (await sessions.claim({ runner, maxSessions: 10, leaseMs: 60_000, logVersion: 1, ...more }, asService)).sessions;
const commit = (lease, afterSeq, more = {}) =>
  sessions.commit({ lease, afterSeq, commitId: randomUUID(), ...more }, me);
const get = async (id) => (await sessions.getSession({ session: byId(id) }, me)).session;
async function logOf(id) {
  const events = [];
  for await (const event of readLog(sessions, id, 0, me)) events.push(event);
  return events;
}
async function claimed(more) {
  await submit("hi");
  return (await claim(more))[0].lease;
}

describe("submit", () => {
  test("a retry joins the first input, and another request under the same key is refused", async () => {
    const [first, again] = await Promise.all([1, 2].map(() => submit("hi", { idempotencyKey: "k" })));
    expect([again.sessionId, again.seq]).toEqual([first.sessionId, 1]);
    expect([first.repeated, again.repeated].sort()).toEqual([false, true]);
    await expect(submit("other", { idempotencyKey: "k" })).rejects.toMatchObject({ code: Code.ALREADY_EXISTS });
    expect(await logOf(first.sessionId)).toHaveLength(1);
  });

  test("of sessions opened at once, each has its own input and outcome", async () => {
    const earlier = await submit("old", { idempotencyKey: "old" });
    const [first, repeated, reused, bare] = await Promise.allSettled([
      submit("first"),
      submit("old", { idempotencyKey: "old" }),
      submit("other", { idempotencyKey: "old" }),
      submit('a "bare", {one}', { profile: { bare: true } }),
    ]);
    expect(repeated.value).toMatchObject({ sessionId: earlier.sessionId, repeated: true });
    expect(reused.reason.code).toBe(Code.ALREADY_EXISTS);
    expect(await get(first.value.sessionId)).toMatchObject({ title: "first", profile: { bare: false } });
    expect(await get(bare.value.sessionId)).toMatchObject({ title: 'a "bare", {one}', profile: { bare: true } });
    const texts = (await claim()).map(({ events }) => events[0].kind.value.kind.value.text);
    expect(texts.sort()).toEqual(['a "bare", {one}', "first", "old"]);

    const [faulty, sound] = await Promise.allSettled([submit("hi", { workspace: "\0" }), submit("hi")]);
    expect([faulty.status, sound.status]).toEqual(["rejected", "fulfilled"]);
  });

  test("names and keys are private to their user", async () => {
    const other = { caller: { tenantId: "acme", userId: "other" } };
    const request = { idempotencyKey: "k", session: byName("工作") };
    const mine = await submit("hi", request);
    expect((await submit("hi", request, other)).sessionId).not.toBe(mine.sessionId);
    expect(await submit("more", { session: byName("工作") })).toMatchObject({ sessionId: mine.sessionId, seq: 2 });
  });

  test("a NUL, any script and half an emoji are stored", async () => {
    const { sessionId } = await submit("\uFEFFa\0b 你好 مرحبا \ud83d");
    expect((await logOf(sessionId))[0].kind.value.kind.value.text).toBe("\uFEFFa\0b 你好 مرحبا \uFFFD");
    expect((await get(sessionId)).title).toBe("a b 你好 مرحبا \uFFFD");
  });

  test("an answer needs the open question, and closes it", async () => {
    const lease = await claimed();
    const answer = (callId) => submitInput({ case: "answer", value: { callId } }, { session: byId(lease.sessionId) });
    await expect(answer("")).rejects.toMatchObject({ code: Code.FAILED_PRECONDITION });
    await commit(lease, 1, { release: Release.IDLE, openQuestion: "q1" });
    expect((await get(lease.sessionId)).state).toBe(SessionState.WAITING);
    await expect(answer("q0")).rejects.toMatchObject({ code: Code.FAILED_PRECONDITION });
    await answer("q1");
    await expect(answer("q1")).rejects.toMatchObject({ code: Code.FAILED_PRECONDITION });
  });
});

describe("leases", () => {
  test("a leased session cannot be claimed; an expired one can, and its old worker cannot write", async () => {
    const stale = await claimed({ leaseMs: 0 });
    const [{ lease, attempts, events }] = await claim();
    expect([lease.epoch, attempts, events.length]).toEqual([stale.epoch + 1, 2, 1]);
    expect(await claim()).toEqual([]);
    await expect(commit(stale, 1, { events: [notice("late")] })).rejects.toMatchObject({ code: Code.ABORTED });
    const { headSeqs } = await sessions.renew({ leases: [stale], leaseMs: 1000 }, asService);
    expect(headSeqs).toEqual({});
    expect(await logOf(lease.sessionId)).toHaveLength(1);
  });

  test("a repeated commit returns its first outcome, even after the release", async () => {
    const lease = await claimed();
    const request = { commitId: "c1", events: [notice("a"), notice("b")], release: Release.IDLE };
    expect((await commit(lease, 1, request)).firstSeq).toBe(2);
    await submit("next", { session: byId(lease.sessionId) });
    await claim();
    expect((await commit(lease, 1, request)).firstSeq).toBe(2);
    expect((await logOf(lease.sessionId)).map(({ kind }) => kind.value.text)).toEqual([undefined, "a", "b", undefined]);
  });

  test("of commits made at once, each has its own outcome", async () => {
    const leases = [await claimed(), await claimed(), await claimed(), await claimed(), await claimed()];
    const [plain, repeated, behind, stale, faulty] = leases;
    await submit("more", { session: byId(behind.sessionId) });
    const outcomes = await Promise.allSettled([
      commit(plain, 1, { events: [notice("a"), notice("bb")] }),
      commit(repeated, 1, { commitId: "c", events: [notice("c")] }),
      commit(repeated, 1, { commitId: "c", events: [notice("c")] }),
      commit(behind, 1, { events: [notice("d")] }),
      commit({ ...stale, epoch: stale.epoch - 1 }, 1, { events: [notice("e")] }),
      sessions.commit({ lease: faulty, afterSeq: 1, commitId: "c" }, { caller: { ...me.caller, userId: "other" } }),
    ]);
    const ends = outcomes.map((outcome) => outcome.value?.firstSeq ?? outcome.reason.code);
    expect(ends).toEqual([2, 2, 2, 3, Code.ABORTED, Code.ABORTED]);

    const refused = commit(faulty, 1, { commitId: "\0", events: [notice("f")] }).catch(() => "refused");
    expect(await Promise.all([refused, commit(plain, 3, { events: [notice("g")] })])).toMatchObject([
      "refused",
      { firstSeq: 4 },
    ]);
    const logs = await Promise.all(leases.map(({ sessionId }) => logOf(sessionId)));
    const texts = logs.map((log) => log.flatMap(({ kind }) => kind.value.text ?? []).join());
    expect(texts).toEqual(["a,bb,g", "c", "d", "", ""]);
  });

  test("input that the worker has not read keeps a released session runnable", async () => {
    const lease = await claimed();
    await submit("more", { session: byId(lease.sessionId) });
    expect((await commit(lease, 1, { events: [notice("a")], release: Release.IDLE })).firstSeq).toBe(3);
    const [again] = await claim();
    expect(again.attempts).toBe(1);
    await commit(again.lease, 3, { release: Release.IDLE });
    expect(await claim()).toEqual([]);
  });

  test("a tenant with a long queue does not hold up another", async () => {
    for (let i = 0; i < 5; i++) await submit("flood");
    await submit("one", {}, { caller: { tenantId: "small", userId: "u" } });
    expect((await claim({ maxSessions: 2 })).map(({ tenantId }) => tenantId).sort()).toEqual(["acme", "small"]);
  });

  test("a worker leaves alone a session that a newer one has written to", async () => {
    await commit(await claimed(), 1, { logVersion: 2, release: Release.RUNNABLE });
    expect(await claim()).toEqual([]);
    expect(await claim({ logVersion: 2 })).toHaveLength(1);
  });

  test("another runner gets a session only when its holder is done or dead", async () => {
    const lease = await claimed();
    const { sessionId } = lease;
    const busy = { code: Code.FAILED_PRECONDITION };
    await expect(submit("mine", { session: byId(sessionId), runner: "rival" })).rejects.toMatchObject(busy);
    await expect(sessions.attach({ sessionId, runner: "rival" }, me)).rejects.toMatchObject(busy);
    await sessions.attach({ sessionId, runner: "rival", deadRunner: runner }, me);
    await expect(commit(lease, 1)).rejects.toMatchObject({ code: Code.ABORTED });
    expect(await claim()).toEqual([]);
    expect(await claim({ runner: "rival" })).toHaveLength(1);
  });

  test("only a service may claim", async () => {
    await expect(sessions.claim({}, me)).rejects.toMatchObject({ code: Code.PERMISSION_DENIED });
  });
});

test("large events are read in pages and announced by seq alone", async () => {
  const lease = await claimed();
  const updates = [];
  const stop = runtime.bus.subscribe(sessionUpdates(lease.sessionId), (update) => updates.push(update));
  await commit(lease, 1, { events: [notice("x".repeat(5 << 20)), notice("end")] });
  await expect.poll(() => updates.at(-1), { timeout: 20_000 }).toMatchObject({ headSeq: 3, events: [] });
  stop();
  expect(await sessions.read({ sessionId: lease.sessionId }, me)).toMatchObject({ headSeq: 3, events: { length: 2 } });
  expect((await logOf(lease.sessionId)).map(({ seq }) => seq)).toEqual([1, 2, 3]);
});

test.each([
  ["another user", () => ({ tenantId: "acme", userId: "other" })],
  ["the same user id in another tenant", () => ({ ...me.caller, tenantId: "rival" })],
])("%s finds no trace of a session", async (_who, callerOf) => {
  const lease = await claimed();
  const { sessionId } = lease;
  await sessions.putBlob({ sessionId, blobId: sessionId, data: Buffer.from("secret") }, me);
  const them = { caller: callerOf() };
  for (const attempt of [
    () => sessions.read({ sessionId }, them),
    () => sessions.getSession({ session: byId(sessionId) }, them),
    () => sessions.attach({ sessionId, runner: "x", deadRunner: runner }, them),
    () => sessions.updateSession({ sessionId, title: "x" }, them),
    () => sessions.deleteSession({ sessionId }, them),
    () => sessions.getBlob({ blobId: sessionId }, them),
    () => sessions.putBlob({ sessionId, blobId: "b" }, them),
    () => submit("hi", { session: byId(sessionId) }, them),
  ]) {
    await expect(attempt()).rejects.toMatchObject({ code: Code.NOT_FOUND });
  }
  await expect(sessions.commit({ lease, commitId: "c" }, them)).rejects.toMatchObject({ code: Code.ABORTED });
  expect(await get(sessionId)).toMatchObject({ title: "hi", runner, headSeq: 1 });
});

test("sessions are listed newest first, by page, and by a title that is plain text", async () => {
  for (const text of ["one", "100% two", "three"]) await submit(text);
  const first = await sessions.listSessions({ pageSize: 2 }, me);
  const second = await sessions.listSessions({ pageSize: 2, pageToken: first.nextPageToken }, me);
  expect([...first.sessions, ...second.sessions].map(({ title }) => title)).toEqual(["three", "100% two", "one"]);
  expect(second.nextPageToken).toBe("");
  expect((await sessions.listSessions({ title: "% TW" }, me)).sessions).toHaveLength(1);
  await expect(sessions.listSessions({ pageToken: "x" }, me)).rejects.toMatchObject({ code: Code.INVALID_ARGUMENT });
});

test("a closed chat that only holds a job's answer is listed as idle, and one with an open turn is not", async () => {
  const lease = await claimed();
  await commit(lease, 1, { events: [{ turn: 1, kind: { case: "turnEnded", value: {} } }], release: Release.IDLE });
  const open = await submit("unanswered");
  for (const { sessionId } of [lease, open]) {
    await submitInput({ case: "announcement", value: { text: "All quiet." } }, { session: byId(sessionId) });
  }
  const listed = (await sessions.listSessions({}, me)).sessions;
  expect(Object.fromEntries(listed.map(({ title, state }) => [title, state]))).toEqual({
    hi: SessionState.IDLE,
    unanswered: SessionState.RUNNING,
  });
  // Whoever resumes it must still be told that there is something to show.
  expect((await get(lease.sessionId)).state).toBe(SessionState.RUNNING);
});

test("a title is cut between characters, and a person's title outlasts a model's", async () => {
  const { sessionId } = await submit("🔥".repeat(100));
  expect((await get(sessionId)).title).toBe(`${"🔥".repeat(29)}…`);
  await sessions.updateSession({ sessionId, title: "Mine" }, me);
  await sessions.updateSession({ sessionId, title: "The model's", generated: true }, me);
  expect((await get(sessionId)).title).toBe("Mine");
});

test("deleting a session ends its lease and removes its blobs", async () => {
  const lease = await claimed();
  await sessions.putBlob({ sessionId: lease.sessionId, blobId: "gone", data: Buffer.from([0, 255]) }, me);
  expect([...(await sessions.getBlob({ blobId: "gone" }, me)).data]).toEqual([0, 255]);
  await sessions.deleteSession({ sessionId: lease.sessionId }, me);
  await expect(commit(lease, 1)).rejects.toMatchObject({ code: Code.ABORTED });
  await expect(sessions.getBlob({ blobId: "gone" }, me)).rejects.toMatchObject({ code: Code.NOT_FOUND });
});

test("the first admin's key is generated once, and replaced only on request", async () => {
  const ensure = async (key, replace) => (await sessions.ensureAdminKey({ key, replace }, asService)).inForce;
  expect([await ensure("a", false), await ensure("a", false), await ensure("b", false)]).toEqual([true, true, false]);
  expect(await ensure("c", true)).toBe(true);
  expect(await sessions.authenticate({ key: "c" }, asService)).toMatchObject(FIRST_USER);
  await expect(sessions.authenticate({ key: "a" }, asService)).rejects.toMatchObject({ code: Code.UNAUTHENTICATED });
});

describe("children", () => {
  const open = (parentId, call) =>
    submit("look", { profile: { kind: SessionKind.REVIEW, parentId, jobId: "j" } }, call);

  test("a child keeps its profile and its first ancestor, is not listed, and is deleted with its parent", async () => {
    const root = (await submit("hi")).sessionId;
    const child = (await open(root)).sessionId;
    const grandchild = (await open(child)).sessionId;
    const profile = { kind: SessionKind.REVIEW, parentId: child, rootId: root, jobId: "j" };
    expect((await get(grandchild)).profile).toMatchObject(profile);
    expect((await claim()).find(({ lease }) => lease.sessionId === grandchild).profile).toMatchObject(profile);
    expect((await sessions.listSessions({}, me)).sessions.map(({ id }) => id)).toEqual([root]);
    await sessions.deleteSession({ sessionId: root }, me);
    await expect(get(grandchild)).rejects.toMatchObject({ code: Code.NOT_FOUND });
  });

  test("another user's session cannot be a parent", async () => {
    const other = { caller: { tenantId: "acme", userId: "other" } };
    await expect(open((await submit("hi")).sessionId, other)).rejects.toMatchObject({ code: Code.NOT_FOUND });
  });
});

describe("facts", () => {
  const ended = { turn: 1, kind: { case: "turnEnded", value: {} } };
  const cleared = { turn: 1, kind: { case: "contextOpened", value: { reason: ContextReason.CLEARED } } };
  const facts = () => runtime.client("session", FactService);
  const pending = async () => (await facts().countFacts({ subscriber: "tasks" }, me)).pending;
  const take = async (leaseMs) =>
    (await facts().claimFacts({ subscriber: "tasks", maxFacts: 100, leaseMs }, asService)).facts.filter(
      ({ userId }) => userId === me.caller.userId,
    );

  test("a repeated commit makes its facts once, and they come until they are acknowledged", async () => {
    const lease = await claimed();
    const once = { commitId: "c", events: [cleared, notice("n"), ended] };
    await commit(lease, 1, once);
    await commit(lease, 1, once);
    await sessions.leave({ sessionId: lease.sessionId }, me);
    const first = await take(0);
    expect(first.map(({ kind, seq, events }) => [kind, seq, events.length])).toEqual([
      [FactKind.CONTEXT_DROPPED, 2, 0],
      [FactKind.TURN_ENDED, 4, 4],
      [FactKind.LEFT, 4, 0],
    ]);
    await facts().acknowledgeFacts({ ids: [first[0].id, first[2].id] }, asService);
    expect(await take(60_000)).toMatchObject([{ id: first[1].id }]);
    // A later fact waits behind the one that is out.
    await sessions.leave({ sessionId: lease.sessionId }, me);
    expect([await take(0), await pending()]).toEqual([[], 2]);
  });

  test("a fact that is never acknowledged is set aside after eight deliveries", async () => {
    await commit(await claimed(), 1, { events: [ended] });
    let deliveries = 0;
    while ((await take(0)).length > 0) deliveries++;
    expect([deliveries, await pending()]).toEqual([8, 0]);
  });

  test("a review makes none, and only a service may claim them", async () => {
    await submit("look", { profile: { kind: SessionKind.REVIEW } });
    await commit((await claim())[0].lease, 1, { events: [ended] });
    expect(await pending()).toBe(0);
    await expect(facts().claimFacts({ subscriber: "tasks" }, me)).rejects.toMatchObject({
      code: Code.PERMISSION_DENIED,
    });
  });
});
