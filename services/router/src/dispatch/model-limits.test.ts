import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import { afterEach, expect, test, vi } from "vitest";
import { classifyBody } from "../classify.ts";
import { AS_OPERATOR, startChat, startRouter } from "../testing.ts";
import { forgetProviders } from "../testing-database.ts";
import { lowerOutput, statedWindow } from "./stated-limits.ts";

afterEach(forgetProviders);

const refusal = (message, more = {}) => classifyBody({ error: { message, ...more } }, 400);
const windowOn = async ({ client }) => (await client.describeModels({}, AS_OPERATOR)).main.contextWindow;
const LONG = "word ".repeat(4000);

test.each([
  ["openai", 0],
  ["zhipu", 0],
  ["anthropic", 2000],
  ["deepseek", 2000],
  ["dashscope", 2000],
  ["gemini", 2000],
  ["openrouter", 2000],
  ["vllm", 2000],
])("an overflow at %s is not retried, and teaches the window %i", async (provider, contextWindow) => {
  await using chat = await startChat({ provider, contextWindow: 2000 });
  const before = await windowOn(chat);
  expect(await chat.send(LONG)).toMatchObject({
    retries: [],
    failure: { kind: FailureKind.CONTEXT_OVERFLOW, contextWindow },
  });
  expect(chat.model.takeViolations()).toHaveLength(1);
  expect(await windowOn(chat)).toBe(contextWindow || before);
});

test("other replicas learn the window, and a configured one wins unless it is larger", async () => {
  await using chat = await startChat({ provider: "anthropic", contextWindow: 2000 });
  const replica = (length) =>
    startRouter({
      env: chat.model.env,
      settings: { model: { context_length: length }, router: { sync_seconds: 0.05 } },
    });
  await using larger = await replica(50_000);
  await using smaller = await replica(1500);
  expect(await windowOn(larger)).toBe(50_000);
  await chat.send(LONG);
  chat.model.takeViolations();
  await vi.waitFor(async () => expect(await windowOn(larger)).toBe(2000), 20_000);
  await smaller.admin.listProviders({}, AS_OPERATOR);
  expect(await windowOn(smaller)).toBe(1500);
});

test("too high an output limit is lowered and remembered, and the history is sent unchanged", async () => {
  const message = "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for this model";
  const script = ({ maxTokens }) => (maxTokens > 8192 ? ({ fault: "http", status: 400, message } as const) : "Fine");
  await using chat = await startChat({ provider: "anthropic", script });
  expect((await chat.send("Go")).text).toBe("Fine");
  await chat.send("More");
  await chat.send("Short", { maxOutputTokens: 100 });
  const bodies = chat.model.requests.map(({ body }) => body);
  expect(bodies.map((body) => body.max_tokens)).toEqual([32_000, 8192, 8192, 100]);
  expect(bodies[1].messages).toEqual(bodies[0].messages);
});

test("R41: llama.cpp gives its window in a field", () => {
  const error = refusal("the request exceeds the available context size", {
    type: "exceed_context_size_error",
    n_ctx: 4096,
  });
  expect(statedWindow(error)).toBe(4096);
});

const VLLM = "This model's maximum context length is 8192 tokens. However, you requested";

test.each([
  [
    "max_tokens is too large: 9000. This model supports at most 4096 completion tokens, whereas you provided 9000.",
    4096,
    true,
  ],
  ["Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", 8192, true],
  ["InternalError.Algo.InvalidParameter: Range of max_tokens should be [1, 2000]", 2000, true],
  ["max_tokens is too large", 4500, true],
  ["input length and `max_tokens` exceed context limit: 195000 + 9000 > 200000", 5000, false],
  [`${VLLM} 12000 tokens (3000 in the messages, 9000 in the completion).`, 5192, false],
  [`${VLLM} 17000 tokens (8000 in the messages, 9000 in the completion).`, undefined, undefined],
  ["`max_tokens` must be greater than `thinking.budget_tokens`.", undefined, undefined],
  ["Range of top_k should be [1, 100]", undefined, undefined],
])("%j lowers a limit of 9000 to %s", (message, tokens, isCap) => {
  expect(lowerOutput(refusal(message), 9000)).toEqual(tokens && { tokens, isCap });
});

test("R40: a prompt that Ollama has silently cut brings one warning, with the fix", async () => {
  await using chat = await startChat({ provider: "ollama", contextWindow: 4096, script: () => "Fine" });
  const warningsAfter = async (text) => (await chat.send(text)).notices.filter((notice) => notice.includes("cut"));
  expect(await warningsAfter("word ".repeat(2500))).toEqual([]);
  expect(await warningsAfter(LONG + LONG)).toEqual([expect.stringMatching(/only 4096 of .*OLLAMA_CONTEXT_LENGTH/)]);
  expect(await warningsAfter("More")).toEqual([]);
});

test("a low count from any other server is not taken for a cut", async () => {
  await using chat = await startChat({ script: [{ text: "Fine", usage: { inputTokens: 10 } }] });
  expect((await chat.send(LONG)).notices.join()).not.toContain("cut");
});
