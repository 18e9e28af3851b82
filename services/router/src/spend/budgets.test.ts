import { setImmediate } from "node:timers/promises";
import { create } from "@bufbuild/protobuf";
import { Code } from "@nanohermes/platform/errors";
import { UsageSchema } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import { diceOf } from "@nanohermes/tests/support/dice";
import { describe, expect, test, vi } from "vitest";
import { newTenant, OPERATOR } from "./testing.ts";

const CALL = { inputTokens: 100, outputTokens: 100 };
const usage = (tokens) => create(UsageSchema, tokens);
const BUDGET = { kind: FailureKind.BUDGET };
const THROTTLED = { kind: FailureKind.THROTTLED };
const daily = (limits, spend = {}) => ({ budgets: { user: { day: limits } }, spend });
const annsDay = (tenant, unit) => ({ tenant: tenant.tenantId, scope: "user", subject: "ann", period: "day", unit });
const standing = async (tenant, router) => (await router.budgets.listBudgets({}, { caller: tenant.as() })).budgets[0];

describe("a budget", () => {
  test("refuses the call that would pass it, says how to raise it, and yields at once on a replica that heard nothing", async () => {
    const tenant = newTenant(daily({ money: 0.4 }));
    const [one, two] = [await tenant.replica({ hearsBus: false }), await tenant.replica()];
    await one.spend(CALL);
    await one.spend(CALL);
    await expect(one.spend(CALL)).rejects.toMatchObject({
      ...BUDGET,
      message:
        "The budget of $0.40 a day for user ann is spent: $0.40 used. It resets at 2099-06-16 00:00 UTC. The operator can " +
        `raise it with: nanohermes budgets set user ann --money 2 --currency USD --per day --tenant ${tenant.tenantId}`,
    });
    await one.spend(CALL, { caller: tenant.as("bob") });

    await two.budgets.setBudget({ ...annsDay(tenant, "money"), limit: 2 }, OPERATOR);
    expect((await one.spend(CALL)).cost.amount).toBeCloseTo(0.2);
  });

  test("that is set or lowered counts what was already used, and voids blocks on every replica", async () => {
    const tenant = newTenant(daily({ tokens: 1e6 }));
    const [one, two] = [await tenant.replica(), await tenant.replica()];
    await one.spend(CALL);
    const { budget } = await two.budgets.setBudget({ ...annsDay(tenant, "tokens"), limit: 250 }, OPERATOR);
    expect(budget).toMatchObject({ used: 200, isDefault: false });
    await expect(one.spend(CALL)).rejects.toMatchObject(BUDGET);
    await two.budgets.unsetBudget(annsDay(tenant, "tokens"), OPERATOR);
    await one.spend(CALL);
  });

  test.each([
    ["tenant", ["bob", {}], undefined],
    ["key", ["ann", { keyId: "k", sessionId: "other" }], { keyId: "k2" }],
    ["session", ["ann", { sessionId: "child", rootSessionId: "s" }], { sessionId: "other" }],
    ["job", ["ann", { jobId: "j", sessionId: "other" }], { jobId: "j2" }],
  ])("on a %s covers all that is attributed to it, and nothing else", async (scope, covered, apart) => {
    const tenant = newTenant({ budgets: { [scope]: { total: { tokens: 200 } } } });
    const router = await tenant.replica();
    await router.spend(CALL, { caller: tenant.as("ann", { keyId: "k", sessionId: "s", jobId: "j" }) });
    await expect(router.spend(CALL, { caller: tenant.as(...covered) })).rejects.toThrow(`in total for ${scope} `);
    await router.spend(CALL, { caller: apart ? tenant.as("ann", apart) : newTenant().as() });
  });

  test("starts again with its day or month, but a total never does", async () => {
    const tenant = newTenant({
      budgets: { user: { day: { tokens: 200 }, month: { tokens: 400 }, total: { tokens: 600 } } },
    });
    const router = await tenant.replica();
    const outcomes = [];
    for (const day of ["06-29", "06-29", "06-30", "07-01", "07-02"]) {
      tenant.clock.now = Date.parse(`2099-${day}T23:59:59Z`);
      outcomes.push(
        await router.spend(CALL).then(
          () => "ran",
          ({ message }) => /a day|a month|in total/.exec(message)[0],
        ),
      );
    }
    expect(outcomes).toEqual(["ran", "a day", "ran", "ran", "in total"]);
  });

  test("leaves the output limit alone while there is room, and lowers it to what is left", async () => {
    const capFor = async (tokens, maxOutputTokens) => {
      const admission = await (await newTenant(daily({ tokens })).replica()).spend(CALL, { maxOutputTokens });
      return [admission.maxOutputTokens, ...admission.notices];
    };
    expect(await capFor(2e6, undefined)).toEqual([undefined]);
    expect(await capFor(100_000, undefined)).toEqual([8192]);
    expect(await capFor(100_000, 64_000)).toEqual([64_000]);
    expect(await capFor(600, 4000)).toEqual([500, expect.stringContaining("limited to 500 tokens")]);
  });

  test("warns once at 80%, whichever replica or command comes next", async () => {
    const tenant = newTenant(daily({ tokens: 10_000 }));
    const notices = [];
    for (const inputTokens of [7900, 100, 100, 100]) {
      const router = await tenant.replica();
      notices.push((await router.spend({ inputTokens })).notices);
      await router.stop();
    }
    expect(notices).toEqual([[], [], [expect.stringMatching(/^The budget of 10,000 tokens a day .* is 80% used/)], []]);
  });

  test("can be in another currency than the prices", async () => {
    const tenant = newTenant(daily({ money: 1.4 }, { currency: "CNY", exchange_rates: { CNY: 7 } }));
    const router = await tenant.replica();
    expect((await router.spend(CALL)).cost).toMatchObject({ amount: expect.closeTo(1.4), currency: "CNY" });
    await expect(router.spend(CALL)).rejects.toThrow("1.40 CNY a day for user ann");

    await router.budgets.setBudget({ ...annsDay(tenant, "money"), limit: 70 }, OPERATOR);
    const withoutRate = await tenant.replica({ settings: {} });
    await expect(withoutRate.spend(CALL)).rejects.toThrow("Set spend.exchange_rates.CNY");
  });

  test("gets back what a call held but did not use", async () => {
    const tenant = newTenant(daily({ tokens: 1000 }));
    const router = await tenant.replica();
    (await router.admit({ maxOutputTokens: 900 })).settle(undefined);
    await router.spend({ inputTokens: 100, outputTokens: 7, estimated: true }, { maxOutputTokens: 900 });
    expect((await router.spend(CALL, { maxOutputTokens: 900 })).maxOutputTokens).toBe(793);
    const { totals } = await router.insights.getInsights({}, { caller: tenant.as() });
    expect(totals).toMatchObject({ calls: 2n, estimatedCalls: 1n, outputTokens: 107n });
  });

  test("that calls in flight hold makes the next call wait, until one ends, it is cancelled or time is up", async () => {
    const tenant = newTenant(daily({ tokens: 300 }));
    const router = await tenant.replica();
    const first = await router.admit();
    const impatient = await tenant.replica({ settings: daily({ tokens: 300 }, { wait_seconds: 0 }) });
    await expect(impatient.admit()).rejects.toMatchObject(THROTTLED);
    const cancel = new AbortController();
    const [cancelled, second] = [router.admit({}, cancel.signal), router.spend(CALL)];
    cancel.abort();
    await expect(cancelled).rejects.toMatchObject({ name: "AbortError" });
    first.settle(usage({ inputTokens: 100 }));
    expect((await second).maxOutputTokens).toBe(100);
  });
});

test("a model with no price runs past a spent money limit, counts as tokens, warns once, and has no cost", async () => {
  const tenant = newTenant(daily({ money: 0, tokens: 400 }));
  const first = await tenant.replica();
  expect(await first.spend(CALL, { model: "mystery" })).toMatchObject({
    cost: undefined,
    notices: [expect.stringContaining("test/mystery has no known price")],
  });
  await first.stop();
  const next = await tenant.replica();
  expect((await next.spend(CALL, { model: "mystery" })).notices).toEqual([]);
  await expect(next.spend(CALL, { model: "mystery" })).rejects.toThrow("400 tokens a day");
  const { totals } = await next.insights.getInsights({}, { caller: tenant.as() });
  expect([totals.cost, totals.unpricedCalls]).toEqual([undefined, 2n]);
});

describe("a rate limit", () => {
  test("admits exactly its requests across replicas, spares retries, and opens with the next minute", async () => {
    const tenant = newTenant({ budgets: { user: { minute: { requests: 10 } } } });
    const routers = [await tenant.replica(), await tenant.replica()];
    tenant.clock.now += 45_000;
    const results = await Promise.allSettled(Array.from({ length: 30 }, (_, n) => routers[n % 2].spend(CALL)));
    const refusals = results.flatMap(({ reason }) => reason ?? []);
    expect(refusals).toMatchObject(Array(20).fill({ ...THROTTLED, facts: { retryAfterMs: 15_000 } }));
    await routers[0].spend(CALL, { isRetry: true });
    tenant.clock.now += 15_000;
    await routers[1].spend(CALL);
  });

  test("on tokens counts output afterwards, and says when a prompt could never fit", async () => {
    const router = await newTenant({ budgets: { user: { minute: { tokens: 500 } } } }).replica();
    await expect(router.spend(CALL, { inputTokens: 501 })).rejects.toMatchObject(BUDGET);
    const admission = await router.spend({ inputTokens: 100, outputTokens: 350 }, { maxOutputTokens: undefined });
    expect(admission.maxOutputTokens).toBeUndefined();
    await expect(router.spend(CALL)).rejects.toMatchObject(THROTTLED);
  });
});

describe("replicas", () => {
  test.each([true, false])("use a small budget to its end and no further (bus: %s)", async (hearsBus) => {
    const tenant = newTenant(daily({ money: 4 }, { write_interval_seconds: hearsBus ? 1 : 0.2 }));
    const routers = [await tenant.replica({ hearsBus }), await tenant.replica({ hearsBus })];
    const results = await Promise.allSettled(Array.from({ length: 64 }, (_, n) => routers[n % 2].spend(CALL)));
    expect(results.flatMap(({ reason }) => reason ?? [])).toMatchObject(Array(44).fill(BUDGET));
    expect(await standing(tenant, routers[0])).toMatchObject({ used: expect.closeTo(4), estimated: 0 });
  });

  test.each([1, 2, 3])(
    "never pass a limit or wait for each other for ever, whatever the calls (seed %i)",
    async (seed) => {
      const dice = diceOf(seed);
      const limits = { user: { day: { money: 7.77 } }, session: { total: { tokens: 3001 } } };
      const tenant = newTenant({ budgets: limits, spend: { write_interval_seconds: 0.2, wait_seconds: 40 } });
      const routers = [await tenant.replica(), await tenant.replica(), await tenant.replica()];
      const used = { a: 0, b: 0, c: 0 };
      const calls = Array.from({ length: 60 }, async () => {
        const [sessionId, inputTokens, share] = [dice.pick("a", "a", "b", "c"), dice.below(200), dice.below(5) / 4];
        const intent = {
          caller: tenant.as("ann", { sessionId }),
          inputTokens,
          maxOutputTokens: dice.pick(30, 300, 900),
        };
        const admission = await dice.pick(...routers).admit(intent);
        await setImmediate();
        const outputTokens = Math.floor(admission.maxOutputTokens * share);
        admission.settle(usage({ inputTokens, outputTokens }));
        used[sessionId] += inputTokens + outputTokens;
      });
      const refusals = (await Promise.allSettled(calls)).flatMap(({ reason }) => reason?.kind ?? reason ?? []);
      expect(new Set(refusals)).toEqual(new Set([FailureKind.BUDGET]));
      expect(Math.max(...Object.values(used))).toBeLessThanOrEqual(3001);
      expect(used.a + used.b + used.c).toBeLessThanOrEqual(7770);
      expect((await standing(tenant, routers[0])).used).toBeCloseTo((used.a + used.b + used.c) / 1000);
    },
  );

  test("admit from memory once they have a block, and new sessions share a round trip", async () => {
    const tenant = newTenant(daily({ tokens: 1e9 }, { write_interval_seconds: 60 }));
    const router = await tenant.replica();
    const callers = Array.from({ length: 32 }, (_, n) => tenant.as("ann", { sessionId: `s${n}` }));
    const step = (caller) => router.spend({ inputTokens: 10 }, { caller });
    await Promise.all(callers.map(step));
    for (let steps = 0; steps < 4; steps++) await Promise.all(callers.map(step));
    expect(router.link.statements).toBe(1);
  });

  test("are charged for the block of one that went silent, until it comes back with the truth", async () => {
    const tenant = newTenant(daily({ tokens: 1000 }, { write_interval_seconds: 0.01 }));
    const [lost, other] = [await tenant.replica(), await tenant.replica()];
    const admission = await lost.admit({ maxOutputTokens: 900 });
    lost.link.state = "down";
    await expect(other.spend(CALL)).rejects.toMatchObject(BUDGET);
    expect(await standing(tenant, other)).toMatchObject({ used: 1000, estimated: 1000 });

    admission.settle(usage(CALL));
    lost.link.state = "up";
    await vi.waitFor(
      async () => expect(await standing(tenant, other)).toMatchObject({ used: 200, estimated: 0 }),
      20_000,
    );
  });

  test("write a batch once when its answer is lost", async () => {
    const tenant = newTenant();
    const router = await tenant.replica();
    const calls = async () => (await router.insights.getInsights({}, { caller: tenant.as() })).totals.calls;
    await router.spend(CALL);
    router.link.state = "deaf";
    const before = router.link.statements;
    const reading = calls();
    await vi.waitFor(() => expect(router.link.statements).toBeGreaterThan(before + 1), 20_000);
    await router.spend(CALL);
    router.link.state = "up";
    await reading;
    expect(await calls()).toBe(2n);
  });
});

describe("the API", () => {
  test("shows a user only their own use and limits, and the operator everyone's", async () => {
    const tenant = newTenant();
    const [one, two] = [await tenant.replica(), await tenant.replica()];
    const source = tenant.tenantId;
    await one.spend({ ...CALL, cachedTokens: 75 }, { caller: tenant.as("ann", { sessionId: "a", source }) });
    await one.spend(CALL, { caller: tenant.as("bob", { sessionId: "b", source }), model: "odd\0\ud800" });
    tenant.clock.now -= 40 * 86_400_000;
    await one.spend(CALL);
    tenant.clock.now += 40 * 86_400_000;
    const ann = { caller: tenant.as() };

    expect(await two.insights.getInsights({}, ann)).toMatchObject({
      totals: { calls: 1n, cacheHitRate: 0.75, cost: { partial: false } },
      days: [{ name: "2099-06-15" }],
      models: [{ name: "test/dear" }],
      topSessions: [{ name: "a" }],
    });
    expect((await two.insights.getInsights({ days: 41 }, ann)).totals.calls).toBe(2n);
    expect((await two.insights.getSessionUsage({ sessionId: "b" }, ann)).totals.calls).toBe(0n);
    expect(await two.insights.getInsights({ everyone: true, source }, OPERATOR)).toMatchObject({
      totals: { calls: 2n, cost: { partial: true } },
      sessionCount: 2n,
      users: [{ name: `${source}/ann` }, { name: `${source}/bob` }],
    });

    await two.budgets.setBudget({ ...annsDay(tenant, "tokens"), subject: "bob", limit: 5 }, OPERATOR);
    expect((await two.budgets.listBudgets({}, ann)).budgets).toEqual([]);
    expect((await two.budgets.listBudgets({ tenant: source }, OPERATOR)).budgets).toMatchObject([{ subject: "bob" }]);
    const forbidden = await Promise.allSettled([
      two.insights.getInsights({ everyone: true }, ann),
      two.budgets.setBudget({ ...annsDay(tenant, "tokens"), limit: 1e9 }, ann),
      two.budgets.unsetBudget({ ...annsDay(tenant, "tokens"), subject: "bob" }, { caller: tenant.as("bob") }),
      two.budgets.listBudgets({ scope: "user", subject: "bob" }, ann),
      two.budgets.listBudgets({ scope: "session", subject: "b" }, ann),
      two.budgets.listBudgets({ tenant: "default" }, ann),
    ]);
    expect(forbidden.map(({ reason }) => reason?.code)).toEqual(Array(6).fill(Code.PERMISSION_DENIED));
  });

  test("refuses a limit that makes no sense, and says why", async () => {
    const tenant = newTenant();
    const { budgets } = await tenant.replica();
    for (const [change, words] of [
      [{ scope: "team" }, "scope must be one of"],
      [{ subject: "a\0b" }, "Name the user by its id"],
      [{ period: "minute" }, "per day, per month or in total"],
      [{ unit: "requests" }, "only be limited per minute"],
      [{ unit: "tokens", limit: 1.5 }, "whole number"],
      [{ limit: undefined }, "must be a number"],
      [{ limit: -1 }, "must be a number"],
      [{ currency: "eur" }, "spend.exchange_rates.EUR"],
    ]) {
      await expect(budgets.setBudget({ ...annsDay(tenant, "money"), limit: 1, ...change }, OPERATOR)).rejects.toThrow(
        words,
      );
    }
    await expect(budgets.unsetBudget(annsDay(tenant, "money"), OPERATOR)).rejects.toThrow("under budgets.user");
  });
});
