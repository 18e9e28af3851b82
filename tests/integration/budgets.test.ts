import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, startTestRuntime } from "@nanohermes/platform/testing";
import { Role } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { textMessage } from "@nanohermes/proto/messages";
import { FailureKind, RouterService } from "@nanohermes/proto/router/v1/router_pb";
import { BudgetService } from "@nanohermes/proto/spend/v1/budgets_pb";
import { InsightsService } from "@nanohermes/proto/spend/v1/insights_pb";
import { startFakeModel } from "@nanohermes/tests/fake-model";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startServe } from "../support/command.ts";
import { startPgBouncer } from "../support/pgbouncer.ts";
import { startNats, startPostgres } from "../support/servers.ts";

const LIMIT = 20_000;
const PATIENCE = { timeout: 45_000 };
const started = [];
let model;
let routers;

function keep(resource) {
  started.unshift(resource);
  return resource;
}

beforeAll(async () => {
  const home = join(keep(scratchFolder()).path, "home");
  mkdirSync(home);
  model = keep(await startFakeModel({ script: [] }));
  const spend = { prices: { [model.env.MODEL_NAME]: { input: 1, output: 1 } }, write_interval_seconds: 0.1 };
  writeFileSync(join(home, "config.json"), JSON.stringify({ spend, budgets: { user: { total: { tokens: LIMIT } } } }));
  const bouncer = keep(await startPgBouncer(await keep(await startPostgres()).createDatabase()));
  const signing = { NANOHERMES_INTERNAL_KEY: "s".repeat(32) };
  const env = { ...model.env, ...signing, DATABASE_URL: bouncer.url, NATS_URL: keep(await startNats()).url };
  routers = await Promise.all(
    [1, 2].map(async () => {
      const server = keep(await startServe({ home, env, target: "router" }));
      const { client } = keep(
        await startTestRuntime({ services: {}, remotes: { router: server.address }, env: signing }),
      );
      const [models, budgets, insights] = [RouterService, BudgetService, InsightsService].map((api) =>
        client("router", api),
      );
      return { server, models, budgets, insights };
    }),
  );
});

afterAll(async () => {
  for (const resource of started) await (resource[Symbol.asyncDispose] ?? resource[Symbol.dispose]).call(resource);
});

const as = (userId, sessionId?) => ({ caller: { tenantId: "acme", userId, attribution: { sessionId } } });

/** Gives the reply or the failure. */
async function generate(router, call, { maxOutputTokens = 100, signal = undefined } = {}) {
  const request = { messages: [textMessage(Role.USER, "word ".repeat(40))], maxOutputTokens };
  let last;
  for await (const { kind } of router.models.generate(request, { ...call, signal })) last = kind;
  return last;
}

/** 64 callers on two replicas call until they are refused. Each reply uses all the output that it is allowed. */
async function exhaust(userId, inputTokens) {
  const before = { ...model.served };
  model.setScript(({ maxTokens }) => ({ text: "Yes.", delayMs: 20, usage: { inputTokens, outputTokens: maxTokens } }));
  const failures = await Promise.all(
    Array.from({ length: 64 }, async (_, n) => {
      while (true) {
        const outcome = await generate(routers[n % 2], as(userId, `${userId}-${n}`));
        if (outcome.case === "failure") return outcome.value.kind;
      }
    }),
  );
  expect(failures).toEqual(Array(64).fill(FailureKind.BUDGET));
  const [input, output] = ["inputTokens", "outputTokens"].map((name) => model.served[name] - before[name]);
  const { totals } = await routers[0].insights.getInsights({}, as(userId));
  expect(totals).toMatchObject({ inputTokens: BigInt(input), outputTokens: BigInt(output), estimatedCalls: 0n });
  expect(totals.cost.amount).toBeCloseTo((input + output) / 1e6, 9);
  return input + output;
}

test("64 concurrent calls on 2 replicas use a budget to its end, never pass it, and are recorded as served", async () => {
  const served = await exhaust("ann", 40);
  expect(served).toBeLessThanOrEqual(LIMIT);
  expect(served).toBeGreaterThan(LIMIT - 140);
});

test("prompts that are larger than their estimate pass it by no more than that excess for each call in flight", async () => {
  // The prompt is 40 words, so its estimate is at least 40 tokens.
  expect(await exhaust("bob", 100)).toBeLessThanOrEqual(LIMIT + 64 * (100 - 40));
});

test("a caller that hangs up pays for what was sent, and frees the rest", async () => {
  model.setScript([{ fault: "silence", text: "Half an answer" }]);
  const hangUp = new AbortController();
  const request = { messages: [textMessage(Role.USER, "Hi")], maxOutputTokens: LIMIT };
  for await (const { kind } of routers[0].models.generate(request, { ...as("cat"), signal: hangUp.signal })) {
    if (kind.case === "text") break;
  }
  hangUp.abort();
  model.setScript(["Fine."]);
  expect((await generate(routers[1], as("cat"), { maxOutputTokens: 8000 })).case).toBe("reply");
  const { totals } = await routers[1].insights.getInsights({}, as("cat"));
  expect(totals).toMatchObject({ calls: 2n, estimatedCalls: 1n });
});

test("a killed router's open block is charged as estimated, and the other router uses only the rest", async () => {
  model.setScript([{ fault: "silence" }]);
  const sent = model.requests.length;
  const lost = generate(routers[1], as("dan"), { maxOutputTokens: 15_000 }).catch((error) => error);
  await vi.waitFor(() => expect(model.requests).toHaveLength(sent + 1), PATIENCE);
  routers[1].server.kill("SIGKILL");
  expect(await lost).toBeInstanceOf(Error);

  const { used, estimated } = await vi.waitFor(async () => {
    const [budget] = (await routers[0].budgets.listBudgets({}, as("dan"))).budgets;
    expect(budget.estimated).toBeGreaterThan(15_000);
    return budget;
  }, PATIENCE);
  expect(used).toBe(estimated);
  model.setScript(["Fine."]);
  expect((await generate(routers[0], as("dan"), { maxOutputTokens: 15_000 })).case).toBe("reply");
  expect(model.requests.at(-1).view.maxTokens).toSatisfy((cap) => cap > 3000 && cap < LIMIT - estimated);
});
