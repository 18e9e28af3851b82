import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AgentLoopService } from "@nanohermes/proto/agent_loop/v1/agent_loop_pb";
import { FailureKind, RouterService } from "@nanohermes/proto/router/v1/router_pb";
import { ContextReason, TurnStatus } from "@nanohermes/proto/session/v1/events_pb";
import { BudgetService } from "@nanohermes/proto/spend/v1/budgets_pb";
import { startFakeModel } from "@nanohermes/tests/fake-model";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ALL_SERVICES, AS_USER, startAgent } from "../support/agent.ts";
import { intercept } from "../support/intercept.ts";
import { byStep, calling } from "../support/replies.ts";

const PROVIDERS = { openai: "openai", anthropic: "anthropic", deepseek: "deepseek", kimi: "openrouter" };
const fakes = {};
/** What the router answers in place of its next calls. A real rate limit would last up to a minute. */
const failures = [];
let agent;

beforeAll(async () => {
  const [providers, env] = [{}, {}];
  for (const [name, provider] of Object.entries(PROVIDERS)) {
    fakes[name] = await startFakeModel({ provider });
    env[`KEY_${name}`] = fakes[name].apiKey;
    providers[name] = { base_url: fakes[name].url, api_key_env: `KEY_${name}` };
  }
  providers.openai.models = ["gpt-4.1", "tiny", "liar"];
  const model_aliases = { fast: { provider: "openai", model: "tiny", context_length: 8000 } };
  const settings = { providers, model_aliases, model: { provider: "openai", name: "gpt-4.1" } };
  const router = intercept(ALL_SERVICES.router, RouterService, (real) => ({
    async *generate(request, call) {
      yield* failures.length > 0
        ? [{ kind: { case: "failure", value: failures.shift() } }]
        : real.generate(request, call);
    },
  }));
  agent = await startAgent({ env, settings, services: { router } });
});

afterAll(async () => {
  await agent.stop();
  for (const fake of Object.values(fakes)) await fake.close();
});

async function switchTo(model, sessionId) {
  const reply = await agent.gateway.runCommand({ line: `/model ${model}`, sessionId }, AS_USER);
  await agent.ending({ sessionId: reply.sessionId ?? sessionId, seq: reply.seq });
  return reply.sessionId ?? sessionId;
}

const valuesOf = async (sessionId, kind) =>
  (await agent.events(sessionId)).flatMap((event) => (event.kind.case === kind ? [event.kind.value] : []));
const describe = (sessionId) => agent.client("agent-loop", AgentLoopService).describeContext({ sessionId }, AS_USER);
const isSummary = ({ tools }) => tools.length === 0;
const SUMMARY = "## Goal\nSUMMARY";

async function chat(sessionId, turns) {
  for (let n = 0; n < turns; n++) await agent.ask(`task ${n}`, { sessionId });
}

test("/model refuses an unknown name, and names the nearest", async () => {
  await expect(switchTo("fsat")).rejects.toThrow(/fsat.*fast/s);
});

test("one session moves through Kimi, Anthropic, DeepSeek, OpenAI and Anthropic", async () => {
  const hops = [
    ["kimi", "moonshotai/kimi-k2", "functions.read:0"],
    ["anthropic", fakes.anthropic.modelName],
    ["deepseek", fakes.deepseek.modelName, "x".repeat(83)],
    ["openai", "gpt-4.1"],
    ["anthropic", fakes.anthropic.modelName],
  ];
  let sessionId;
  for (const [hop, [name, model, id]] of hops.entries()) {
    const reasoning = name === "openai" ? undefined : `thought of ${name}`;
    fakes[name].setScript(byStep({ reasoning, toolCalls: [{ name: "todo", id }] }, `From ${name}.`));
    sessionId = await switchTo(`@${name}/${model}`, sessionId);
    expect((await agent.ask("go on", { sessionId })).answer).toBe(`From ${name}.`);
    const { view, body } = fakes[name].requests.at(-1);
    expect(view.messages.filter(({ toolName }) => toolName === "todo")).toHaveLength(hop + 1);
    expect(JSON.stringify(body)).not.toMatch(new RegExp(`thought of (?!${name})`));
    expect(fakes[name].violations).toEqual([]);
  }
});

test("a turn that runs out of budget stops with its work kept, and goes on once the limit is raised", async () => {
  const sessionId = await switchTo("auto");
  const limit = { scope: "session", subject: sessionId, period: "total", unit: "tokens" };
  const allow = (tokens) => agent.client("router", BudgetService).setBudget({ ...limit, limit: tokens }, AS_USER);
  const work = {
    ...calling("terminal", { command: "echo once >> work.txt; echo done" }),
    usage: { inputTokens: 49_900 },
  };
  fakes.openai.setScript(({ toolResults }) => (toolResults.length === 0 ? work : `It said ${toolResults[0].text}`));
  await allow(50_000);
  const stopped = await agent.ask("Do the work", { sessionId });
  expect(stopped).toMatchObject({ status: TurnStatus.STOPPED, error: { code: "budget" }, stats: { toolCalls: 1 } });

  await allow(1_000_000);
  expect((await agent.ask("Go on", { sessionId })).answer).toMatch(/It said .*done/s);
  expect(readFileSync(join(agent.workspace, "work.txt"), "utf8")).toBe("once\n");
});

test("what the router has to tell the user is a notice in the log", async () => {
  fakes.openai.setScript(["Hello."]);
  const sessionId = await switchTo("@openai/tiny");
  await agent.ask("hi", { sessionId });
  expect(await valuesOf(sessionId, "notice")).toMatchObject([{ text: expect.stringContaining("no known price") }]);
});

test("a turn waits out a rate limit, unless that would pass its time limit", async () => {
  const throttled = (retryAfterMs) => ({ kind: FailureKind.THROTTLED, message: "Slow down.", retryAfterMs });
  fakes.openai.setScript(["Hello."]);
  failures.push(throttled(5), throttled(5));
  expect((await agent.ask("hi")).answer).toBe("Hello.");
  failures.push(throttled(600_000));
  const ended = await agent.ask("hi", { options: { timeoutMs: 300_000 } });
  expect(ended).toMatchObject({ status: TurnStatus.STOPPED, error: { code: "throttled" } });
});

test("a model with a smaller window gets a compressed history from its first request", async () => {
  fakes.openai.setScript((request) => (isSummary(request) ? SUMMARY : "detail ".repeat(900)));
  const sessionId = await switchTo("auto");
  await chat(sessionId, 6);
  await switchTo("fast", sessionId);
  await agent.ask("more", { sessionId });
  const toTiny = fakes.openai.requests.filter(
    ({ view }) => view.model === "tiny" && view.lastUserText.includes("more"),
  );
  expect(toTiny).toHaveLength(1);
  expect(JSON.stringify(toTiny[0].body)).toContain("SUMMARY");
  expect((await describe(sessionId)).parts.map(({ name }) => name)).toContain("Summary");
});

test("an overflow that names the real window makes that the session's, before it is compressed", async () => {
  fakes.openai.setScript((request) => (isSummary(request) ? SUMMARY : "detail ".repeat(600)));
  const sessionId = await switchTo("liar");
  await chat(sessionId, 6);
  failures.push({ kind: FailureKind.CONTEXT_OVERFLOW, message: "Too long.", contextWindow: 9000 });
  expect((await agent.ask("more", { sessionId })).status).toBe(TurnStatus.COMPLETED);
  const opened = (await valuesOf(sessionId, "contextOpened")).at(-1);
  expect(opened).toMatchObject({ reason: ContextReason.COMPRESSED, contextWindow: 9000 });
  expect(opened.tokensAfter).toBeLessThan(4500);
  await agent.ask("again", { sessionId, options: { instructions: "A new context." } });
  expect(await describe(sessionId)).toMatchObject({ contextWindow: 9000, thresholdTokens: 4500 });
});

test("the size is the last call's, and a compression that does not lower it is not repeated at each step", async () => {
  const usage = { inputTokens: 6000, cachedTokens: 5900, outputTokens: 10 };
  let steps = 0;
  fakes.openai.setScript((request) => {
    if (isSummary(request)) return SUMMARY;
    const reply = ++steps < 12 ? calling("search_tools", { query: `file ${steps}` }) : { text: "Done." };
    return { ...reply, usage };
  });
  const sessionId = await switchTo("fast");
  expect((await agent.ask("look", { sessionId })).stats.usage.inputTokens).toBe(12 * 6000);
  expect((await describe(sessionId)).promptTokens).toBe(6010);
  const tries = [
    ...(await valuesOf(sessionId, "compressionSkipped")),
    ...(await valuesOf(sessionId, "contextOpened")).slice(1),
  ];
  expect(tries.length).toBeGreaterThan(0);
  expect(tries.length).toBeLessThanOrEqual(2);
});
