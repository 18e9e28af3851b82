import { FailureKind, Purpose } from "@nanohermes/proto/router/v1/router_pb";
import { startFakeModel } from "@nanohermes/tests/fake-model";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { AS_OPERATOR, startRouter } from "../testing.ts";
import { forgetProviders, sharedDb } from "../testing-database.ts";

afterEach(forgetProviders);

const KEYS = ["key-alpha", "key-bravo", "key-charlie"];
const http = (status, more = {}) => ({ fault: "http", status, ...more }) as const;
const named = (error) => ({ fault: "http", error }) as const;
const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });

/** A primary with a pool of keys, a fallback, and a way to start replicas. They share no bus, so they must look. */
async function startFleet({
  provider = "openai",
  keys = 1,
  hasFallback = true,
  router = {},
  strategy = "fill_first",
} = {}) {
  const primary = await startFakeModel({ provider, apiKeys: KEYS, script: () => "Primary" });
  const backup = await startFakeModel({ provider: "deepseek", script: () => "Backup" });
  onTestFinished(async () => void (await Promise.all([primary.close(), backup.close()])));
  const variables = ["A", "B", "C"].slice(0, keys);
  const env = { ...backup.env, ...primary.env, ...Object.fromEntries(variables.map((name, at) => [name, KEYS[at]])) };
  const settings = {
    model: { provider },
    providers: { [provider]: { api_key_env: variables } },
    credential_pool_strategies: { [provider]: strategy },
    fallback_providers: hasFallback ? ["deepseek"] : [],
    router,
  };
  const keysUsed = () => primary.requests.map(({ view }) => "ABC"[KEYS.indexOf(view.key)]).join("");
  return { primary, backup, keysUsed, replica: () => startRouter({ env, settings }) };
}

async function statusOn(router) {
  const { providers } = await router.admin.listProviders({}, AS_OPERATOR);
  return {
    breakers: providers[0].breakers,
    cooldowns: providers.flatMap((one) => one.accounts.flatMap((account) => account.cooldowns)),
  };
}

test.each([
  ["openai", named("billing")],
  ["zhipu", named("billing")],
  ["anthropic", http(429, { message: "You have reached your monthly spend limit." })],
])("a billing wall at %s falls back at once, says so once, and is not hit again", async (provider, wall) => {
  const { primary, replica } = await startFleet({ provider });
  primary.setScript(() => wall);
  await using router = await replica();
  const notices = expect.arrayContaining([expect.stringMatching(/out of credit.*Using deepseek\/deepseek-v4-pro/)]);
  expect(await router.send("Go")).toMatchObject({ text: "Backup", retries: [{ delayMs: 0 }], notices });
  const next = await router.send("More");
  expect([next.text, next.notices, primary.requests.length]).toEqual(["Backup", [], 1]);
  expect(await router.send("Other", { contextId: "ctx-2" })).toMatchObject({ notices });
});

test("a short Retry-After is waited out on the same model, which then has no cooldown", async () => {
  const { primary, backup, replica } = await startFleet();
  primary.setScript([http(429, { retryAfterSeconds: 0.05 }), "Primary"]);
  await using router = await replica();
  expect(await router.send("Go")).toMatchObject({ text: "Primary", retries: [{ delayMs: 50 }] });
  expect([backup.requests, (await statusOn(router)).cooldowns]).toEqual([[], []]);
});

test.each([
  [http(529), 2],
  [http(429, { retryAfterSeconds: 600 }), 1],
])("after %j the fallback answers with no long wait", async (fault, attempts) => {
  const { primary, replica } = await startFleet();
  primary.setScript(() => fault);
  await using router = await replica();
  const { text, retries } = await router.send("Go");
  expect([text, primary.requests.length]).toEqual(["Backup", attempts]);
  expect(Math.max(...retries.map(({ delayMs }) => delayMs))).toBeLessThan(100);
});

test("when everything fails, the error lists each attempt, says when to retry and holds no key", async () => {
  const { primary, backup, replica, keysUsed } = await startFleet({ keys: 2 });
  primary.setScript(({ key }) =>
    http(429, { retryAfterSeconds: key === KEYS[0] ? 900 : 600, message: `Slow, ${KEYS[0]}` }),
  );
  backup.setScript(() => named("billing"));
  await using router = await replica();
  const { failure } = await router.send("Go");
  expect(failure).toMatchObject({ kind: FailureKind.RATE_LIMIT, retryAfterMs: 600_000 });
  expect(failure.message).toMatch(
    /1\. openai\/gpt-4.1 \(A\): .*15 min.*\n2\. openai\/gpt-4.1 \(B\): .*\n3\. deepseek.*out of credit.*\nTry again in 10 min, at /,
  );
  expect(failure.message).not.toContain(KEYS[0]);

  // A stated wait is kept to, but our own guess gives way when nothing else is left.
  expect((await router.send()).failure.message).toMatch(/\(A\), not tried/);
  backup.setScript(["Topped up"]);
  expect([(await router.send()).text, keysUsed()]).toEqual(["Topped up", "AB"]);
});

test.each(["Invalid request.", "Unknown field: insufficient_quota"])("a 400 (%s) rests nothing", async (message) => {
  const { primary, replica, keysUsed } = await startFleet({
    keys: 2,
    hasFallback: false,
    router: { breaker_failures: 1 },
  });
  primary.setScript(({ lastUserText }) => (lastUserText === "Bad" ? http(400, { message }) : "Fine"));
  await using router = await replica();
  expect((await router.send("Bad")).failure.status).toBe(400);
  if (message === "Invalid request.") expect(keysUsed()).toBe("A");
  expect(await statusOn(router)).toEqual({ breakers: [], cooldowns: [] });
  expect([(await router.send("Good", { contextId: "ctx-2" })).text, keysUsed().at(-1)]).toEqual(["Fine", "A"]);
});

test("a reply that was partly shown is not continued by a fallback, but a summary is", async () => {
  const { primary, backup, replica } = await startFleet();
  primary.setScript(() => ({ fault: "cut", text: "Half" }));
  await using router = await replica();
  expect([(await router.send("Go")).failure.kind, backup.requests]).toEqual([FailureKind.STREAM_CUT, []]);
  expect((await router.send("Sum up", { purpose: Purpose.AUXILIARY })).reply.message.origin.provider).toBe("deepseek");
});

test("an unknown model names the nearest ones, and gets no fallback", async () => {
  const { primary, backup, replica } = await startFleet();
  primary.setScript([named("not-found")]);
  await using router = await replica();
  const message = expect.stringMatching(/^Unknown model "gpt-41". The nearest known names are gpt-4.1/);
  expect((await router.send("Go", { model: "gpt-41" })).failure).toMatchObject({
    kind: FailureKind.MODEL_NOT_FOUND,
    message,
  });
  expect(backup.requests).toEqual([]);
});

test.each([
  ["fill_first", /^A{6}$/],
  ["round_robin", /^AAABCA$/],
  ["least_used", /^AAABCB$/],
  ["random", /^(.)\1\1...$/],
])("%s places each conversation, which then stays", async (strategy, expected) => {
  const { replica, keysUsed } = await startFleet({ keys: 3, strategy });
  await using router = await replica();
  for (const contextId of "111234") await router.send("Go", { contextId });
  expect(keysUsed()).toMatch(expected);
});

test("replicas share a conversation's account, and a cooldown", async () => {
  const { primary, replica, keysUsed } = await startFleet({ keys: 3, strategy: "round_robin" });
  await using one = await replica();
  await using two = await replica();
  await one.send("Go", { contextId: "first" });
  await one.send("Go", { contextId: "second" });
  await two.send("Go", { contextId: "second" });
  expect(keysUsed()).toBe("ABB");

  primary.setScript(({ key }) => (key === KEYS[1] ? http(429, { retryAfterSeconds: 600 }) : "Fine"));
  await one.send("Go", { contextId: "second" });
  await eventually(async () =>
    expect((await statusOn(two)).cooldowns).toMatchObject([{ reason: FailureKind.RATE_LIMIT }]),
  );
  await two.send("Go", { contextId: "second" });
  await one.admin.resetProvider({ name: "openai" }, AS_OPERATOR);
  await one.send("Go", { contextId: "second" });
  expect([keysUsed(), (await statusOn(two)).cooldowns]).toEqual(["ABBBCCC", []]);
});

test("a breaker opens for all replicas, lets one probe through, and closes when a probe succeeds", async () => {
  const { primary, replica } = await startFleet({ router: { breaker_failures: 2 } });
  await using one = await replica();
  await using two = await replica();
  const db = await sharedDb();
  async function passTime() {
    for (const { key, value } of await db.selectFrom("rests").selectAll().execute()) {
      const over = { ends_at: new Date(1), value: JSON.stringify({ ...value, untilMs: 1 }) };
      await db.updateTable("rests").set(over).where("key", "=", key).execute();
    }
    await Promise.all([one, two].map(statusOn));
  }
  const sendAll = async () =>
    (await Promise.all([one, two, one, two].map((router) => router.send("Go")))).map(({ text }) => text);

  primary.setScript(() => http(500));
  await one.send("Go");
  expect((await statusOn(one)).breakers).toEqual([]);
  await one.send("Go");
  await eventually(async () => expect((await statusOn(two)).breakers).toMatchObject([{ model: "gpt-4.1" }]));
  expect([await sendAll(), primary.requests.length]).toEqual([Array(4).fill("Backup"), 4]);

  await passTime();
  expect([await sendAll(), primary.requests.length]).toEqual([Array(4).fill("Backup"), 5]);

  primary.setScript(() => "Primary");
  await passTime();
  expect((await two.send("Go")).text).toBe("Primary");
  await eventually(async () => expect((await statusOn(one)).breakers).toEqual([]));
  expect(await sendAll()).toEqual(Array(4).fill("Primary"));
});
