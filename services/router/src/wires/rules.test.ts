import { Role } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { syntheticMessage, textMessage, toolMessage } from "@nanohermes/proto/messages";
import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import { expect, test } from "vitest";
import { explainFailure } from "../failure-message.ts";
import { assistant } from "../testing.ts";
import { startWire } from "./testing.ts";

const user = (text) => textMessage(Role.USER, text);
const after = (...rest) => ({ messages: [user("Go"), ...rest] });
const round = (call) => after(assistant({ id: "c", ...call }), toolMessage("c", "ok"));
const unpaired = after(toolMessage("gone", "stray"), assistant({ id: "c" }), user("Stop"));
const blank = after(assistant(""), user(" "), assistant("", { id: "c", name: "" }), toolMessage("c", ""));
const schema = (fields) => ({
  tools: [{ name: "odd", parametersJson: JSON.stringify({ type: "object", ...fields }) }],
});
const bareList = schema({ properties: { ids: { type: "array" } } });
const many = (length) => Array.from({ length }, (_, n) => ({ id: `c${n}`, name: `tool${n}` }));
const marks = (...ttls) => ({
  exact: true,
  messages: [
    { role: Role.USER, parts: ttls.map((ttl) => ({ kind: { case: "text", value: "Go" }, cacheMark: { ttl } })) },
  ],
});
const markCount =
  (count) =>
  ({ rawBody }) =>
    expect(rawBody.match(/cache_control/g)).toHaveLength(count);
const forced = { toolChoice: { required: true }, reasoning: { effort: "high" } };
const none = { reasoning: { effort: "none" } };
const high = { reasoning: { effort: "high" } };

const openai = {};
const responses = { modelName: "gpt-5", target: { apiMode: "responses" } };
const at = (provider, modelName?) => ({ provider, modelName });
const [claude, oldClaude] = [at("anthropic"), at("anthropic", "claude-sonnet-4-5")];
const relayedClaude = at("openrouter", "anthropic/claude-sonnet-5.5");

// The fake fails the test if the request breaks a rule. The last column is what else must be true of the request.
test.each([
  ["R1: unpaired calls and results", openai, unpaired, { view: { toolResults: [{ toolCallId: "c" }] } }],
  ["R2: blank turns and a nameless call", openai, blank, { view: { step: 1 } }],
  [
    "R3: a long call id",
    openai,
    round({ providerId: "x".repeat(41) }),
    { view: { toolResults: [{ toolCallId: "c" }] } },
  ],
  ["R4: a dot in a replayed name", openai, round({ name: "fs.read" }), { view: { step: 1 } }],
  [
    "R5: 129 tools and 129 calls",
    openai,
    { ...after(assistant(...many(129))), tools: many(129) },
    { view: { step: 2 } },
  ],
  ["R6: an array without items", openai, bareList, { view: { toolNames: ["odd"] } }],
  ["R6: the same in Responses", responses, bareList, { view: { toolNames: ["odd"] } }],
  ["R7: usage is asked for with the stream", openai, {}, { body: { stream_options: { include_usage: true } } }],
  [
    "R8: a limit for o3",
    at("openai", "o3"),
    { maxOutputTokens: 9, sampling: { temperature: 0 } },
    { view: { maxTokens: 9 } },
  ],
  ["R8: five stop strings", openai, { sampling: { stop: [..."abcde"] } }, { body: { stop: [..."abcd"] } }],
  ["R9: flat tools", responses, {}, { body: { tools: [{ name: "read_file", strict: false }] } }],
  ["R10: unpaired calls and outputs", responses, unpaired, { view: { toolResults: [{ toolCallId: "c" }] } }],
  ["R13: a long call id", responses, round({ providerId: "x".repeat(65) }), { view: { step: 1 } }],
  ["R14: no output limit", claude, {}, { view: { maxTokens: 32_000, system: "Be brief." } }],
  ["R15: unpaired calls and results", claude, unpaired, { view: { toolResults: [{ isError: true }] } }],
  [
    "R16: odd and repeated ids",
    claude,
    after(assistant({ providerId: "f.r:0" }, { providerId: "a" }, { providerId: "a" })),
    { view: { toolResults: [{}, {}, {}] } },
  ],
  ["R17: blank text", claude, { ...blank, systemPrompt: " " }, { view: { system: "" } }],
  [
    "R18: alternatives at a schema's root",
    claude,
    schema({ oneOf: [{ properties: { a: {} } }] }),
    { view: { tools: [{ parameters: { properties: { a: {} } } }] } },
  ],
  ["R19: six marks", claude, marks("", "", "", "", "", ""), markCount(4)],
  ["four marks of the client's, and none of ours", claude, marks("", "", "", ""), markCount(4)],
  ["R20: a tiny budget", oldClaude, { reasoning: { budgetTokens: 10 } }, { view: { reasoning: 1024 } }],
  [
    "R20: a budget above the limit",
    oldClaude,
    { ...high, maxOutputTokens: 4000 },
    { view: { reasoning: 3000, maxTokens: 4000 } },
  ],
  [
    "R20: no room to think",
    oldClaude,
    { ...high, maxOutputTokens: 100 },
    { view: { reasoning: undefined, maxTokens: 100 } },
  ],
  [
    "R20: a budget for a new model",
    claude,
    { reasoning: { budgetTokens: 9000 } },
    { body: { thinking: { type: "adaptive" } }, view: { reasoning: "medium" } },
  ],
  ["R21: a forced call", oldClaude, forced, { view: { toolChoice: "required", reasoning: undefined } }],
  [
    "R21: a round that began without thinking",
    oldClaude,
    { ...high, ...round({}) },
    { view: { reasoning: undefined } },
  ],
  [
    "R24: a history that ends with an answer",
    claude,
    after(assistant("Half")),
    { view: { lastUserText: "Continue." } },
  ],
  [
    "R24: sampling for a new model",
    claude,
    { sampling: { temperature: 0, topP: 0.5, topK: 3, stop: ["x"] } },
    { body: { stop_sequences: ["x"] } },
  ],
  [
    "R24: sampling for an old one",
    oldClaude,
    { sampling: { temperature: 1.5, topK: 3 } },
    { body: { temperature: 1, top_k: 3 } },
  ],
  ["R25: half a character", claude, after(user("\ud83d")), { view: { lastUserText: "\uFFFD" } }],
  ["R26: another model's call", at("deepseek"), round({}), { view: { messages: [{}, { reasoning: "" }, {}] } }],
  ["R27: a forced call", at("deepseek"), forced, { view: { toolChoice: "required", reasoning: "none" } }],
  ["R27: no tools", at("deepseek"), { tools: [] }, { view: { tools: [] } }],
  [
    "R28: a huge budget",
    at("dashscope", "qwen3-32b"),
    { reasoning: { budgetTokens: 100_000 } },
    { view: { reasoning: 81_920, stream: true } },
  ],
  ["R28: no thinking", at("dashscope"), { reasoning: { effort: "none" } }, { view: { reasoning: "none" } }],
  [
    "R29: a named call",
    at("dashscope"),
    { toolChoice: { name: "read_file" } },
    { view: { toolChoice: { name: "read_file" }, system: "Be brief." } },
  ],
  ["R30: cut arguments", at("dashscope"), round({ argumentsJson: '{"a":' }), { view: { step: 1 } }],
  [
    "R31: no user message and no content",
    at("zhipu"),
    { messages: [assistant("", { id: "c" })] },
    { view: { step: 1 } },
  ],
  [
    "R32: a forced call",
    at("zhipu"),
    forced,
    { view: { toolChoice: "auto", system: expect.stringContaining("must call") } },
  ],
  ["R34: another model's call", at("gemini"), round({}), { rawBody: expect.stringContaining("skip_thought") }],
  [
    "R35: fields that it lacks",
    at("gemini"),
    { ...high, sampling: { seed: 1n, topK: 2, frequencyPenalty: 1 } },
    { view: { reasoning: "high" } },
  ],
  [
    "R36: const and a list of types",
    at("gemini"),
    schema({ $schema: "x", properties: { a: { const: 1, type: ["number", "null"] } } }),
    { rawBody: expect.stringContaining('"enum":[1]') },
  ],
  [
    "R38: a reminder for Gemma",
    at("vllm", "gemma-3-27b"),
    after(syntheticMessage("Hurry."), assistant("A"), assistant("B")),
    { view: { messages: { length: 5 } } },
  ],
  ["R39: a tool choice without tools", at("vllm"), { ...forced, tools: [] }, { view: { toolChoice: "auto" } }],
  [
    "R39: a server without a tool parser",
    { provider: "vllm", supportsTools: false, target: { toolProtocol: "react" } },
    round({}),
    { view: { tools: [] } },
  ],
  ["R42: a long mark after a short one", claude, marks("1h", "5m", "1h"), markCount(3)],
  [
    "R42: text after a call's result",
    claude,
    after(assistant({ id: "c" }), user("Also"), toolMessage("c", "ok")),
    { view: { lastMessage: { text: "Also" } } },
  ],
  ["R43: a high temperature", at("zhipu"), { sampling: { temperature: 1.5 } }, { body: { temperature: 1 } }],
  [
    "R43: a model without tools",
    { provider: "ollama", supportsTools: false, target: { toolProtocol: "json" } },
    round({}),
    { view: { tools: [] } },
  ],
  ["no thinking, for a Claude that always thinks", claude, none, { view: { reasoning: "low" } }],
  ["no thinking, for one that can stop", at("anthropic", "claude-haiku-5-5"), none, { view: { reasoning: "none" } }],
  ["a Claude that thinks unasked shows it", claude, {}, { body: { thinking: { display: "summarized" } } }],
  [
    "a forced call, for a Claude that refuses one",
    claude,
    forced,
    { view: { toolChoice: "auto", system: expect.stringContaining("must call") } },
  ],
  [
    "the same through OpenRouter",
    relayedClaude,
    forced,
    { view: { toolChoice: "auto", system: expect.stringContaining("must call") } },
  ],
  ["no thinking, for that Claude through OpenRouter", relayedClaude, none, { body: { reasoning: { effort: "low" } } }],
  ["DeepSeek's efforts", at("deepseek"), { reasoning: { effort: "minimal" } }, { body: { reasoning_effort: "low" } }],
  ["no thinking, for a GLM that always thinks", at("zhipu", "glm-5.3"), none, { body: { reasoning_effort: "low" } }],
  [
    "a picture for the DeepSeek that sees",
    at("deepseek", "deepseek-flash"),
    after({ role: Role.USER, parts: [{ kind: { case: "image", value: { url: "https://example.com/a.png" } } }] }),
    { rawBody: expect.stringContaining('"image_url"') },
  ],
  [
    "earlier words keep their phase",
    { ...responses, modelName: "gpt-5.6-sol" },
    after(assistant("Looking.", { id: "c" }), toolMessage("c", "ok"), assistant("Done."), user("More")),
    { body: { input: [{}, { phase: "commentary" }, {}, {}, { phase: "final_answer" }, {}] } },
  ],
])("%s", async (_name, options, request, expected) => {
  await using wire = await startWire(options);
  expect(await wire.send("Go", request)).toMatchObject({ text: "Fine", retries: [] });
  if (typeof expected === "function") expected(wire.model.requests[0]);
  else expect(wire.model.requests[0]).toMatchObject(expected);
});

const THINKING_CALL = { reasoning: "Look.", toolCalls: [{ name: "read_file" }] };

test.each([
  ["R12: encrypted reasoning", responses, /"encrypted_content":"/],
  ["R22: a thinking block", claude, /"signature":"/],
  ["R34: a thought signature", at("gemini"), /"thought_signature":"(?!skip)/],
  ["R43: reasoning details", at("openrouter"), /"signature":"/],
])("%s goes back as it came, and R23: not into another context", async (_name, options, state) => {
  await using wire = await startWire({ ...options, script: () => THINKING_CALL });
  await wire.send("Go");
  expect((await wire.send()).retries).toEqual([]);
  expect((await wire.send(undefined, { contextId: "ctx-2", systemPrompt: "New." })).retries).toEqual([]);
  expect(wire.model.requests.map(({ rawBody }) => state.test(rawBody))).toEqual([false, true, false]);
});

test("Gemini's thinking is counted as output", async () => {
  const script = [{ reasoning: "x".repeat(400), text: "Fine", usage: { outputTokens: 101 } }];
  await using wire = await startWire({ provider: "gemini", script });
  expect((await wire.send("Go")).reply.usage).toMatchObject({ outputTokens: 101, reasoningTokens: 100 });
});

test.each([
  ["openai", "gpt-6-astra", "Unsupported value: 'none' is not supported with the 'gpt-6-astra' model."],
  ["gemini", "gemini-2.5-pro", "Budget 0 is invalid. This model only works in thinking mode."],
  ["openrouter", "openai/gpt-5", "Reasoning is mandatory for this endpoint and cannot be disabled."],
  ["ollama", "qwen3:4b", 'think value "none" is not supported for this model'],
  ["ollama", "gemma4", "invalid reasoning value: 'none'"],
])("%s's %s, which refuses the effort, is asked again with no effort", async (provider, modelName, message) => {
  const script = ({ reasoning }) => (reasoning ? { fault: "http", status: 400, message } : "Fine");
  await using wire = await startWire({ provider, modelName, script });
  expect(await wire.send("Go", { ...none, tools: [] })).toMatchObject({ text: "Fine", retries: [{}] });
});

test("a model that takes tools only in Responses says which setting to change", async () => {
  await using wire = await startWire({ modelName: "gpt-5.6-sol" });
  const error = await wire.send("Go").catch((thrown) => thrown);
  expect(explainFailure(error, wire.route.target)).toMatch('Set providers.openai.api_mode to "responses".');
  expect(wire.model.takeViolations()).toHaveLength(1);
});

test("a model at OpenRouter that has no tools says which setting to change", async () => {
  const script = [{ fault: "http", status: 404, message: "No endpoints found that support tool use." }];
  await using wire = await startWire({ provider: "openrouter", script });
  const error = await wire.send("Go").catch((thrown) => thrown);
  expect(explainFailure(error, wire.route.target)).toMatch('providers.openrouter.tool_protocol to "react"');
});

test("R11: reasoning that led to nothing is not sent back", async () => {
  await using wire = await startWire({ ...responses, script: () => ({ reasoning: "Look.", text: "Fine" }) });
  (await wire.send("Go")).reply.message.parts.reverse();
  await wire.send("More");
  expect(wire.model.requests[1].body.input.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
});

test("R4: a name that the provider would refuse is mapped, and mapped back", async () => {
  const names = ["fs.read", "fs:read", "x".repeat(100)];
  await using wire = await startWire({
    script: ({ toolNames }) => ({ toolCalls: toolNames.map((name) => ({ name })) }),
  });
  const { calls } = await wire.send("Go", { tools: names.map((name) => ({ name })) });
  expect(calls.map(({ name }) => name)).toEqual(names);
});

test("R40: calls that all have index 0 stay apart", async () => {
  await using wire = await startWire({ provider: "ollama", script: [{ toolCalls: [{ name: "a" }, { name: "b" }] }] });
  expect((await wire.send("Go")).calls).toMatchObject([{ name: "a" }, { name: "b" }]);
});

test.each([
  ["R33: an empty balance", "zhipu", { fault: "http", error: "billing" }, FailureKind.BILLING],
  ["R33: overload", "zhipu", { fault: "http", error: "overloaded" }, FailureKind.OVERLOADED],
  ["R34: an error in a list", "gemini", { fault: "http", error: "rate-limit" }, FailureKind.RATE_LIMIT],
  ["R37: an error inside a 200", "openrouter", { fault: "error-in-200", error: "server" }, FailureKind.SERVER_ERROR],
  ["R37: no credit", "openrouter", { fault: "http", status: 402 }, FailureKind.BILLING],
  ["R37: moderation", "openrouter", { fault: "content-filter" }, FailureKind.CONTENT_FILTER],
  ["R37: no provider", "openrouter", { fault: "http", status: 503 }, FailureKind.OVERLOADED],
  [
    "a call that broke its schema",
    "anthropic",
    { toolCalls: [{ name: "read_file" }], finishReason: "schema_enforcement_failed" },
    FailureKind.SERVER_ERROR,
  ],
  [
    "a call that Gemini could not parse",
    "gemini",
    { text: "I will read it.", finishReason: "function_call_filter: MALFORMED_FUNCTION_CALL" },
    FailureKind.EMPTY_REPLY,
  ],
  ["Azure's filter", "azure", { fault: "content-filter" }, FailureKind.CONTENT_FILTER],
  ["Azure's missing deployment", "azure", { fault: "http", status: 404 }, FailureKind.MODEL_NOT_FOUND],
])("%s is understood", async (_name, provider, fault, kind) => {
  await using wire = await startWire({ provider, script: [fault] });
  await expect(wire.send("Go")).rejects.toMatchObject({ kind });
});

test.each(["openai", "azure", "anthropic", "deepseek", "dashscope", "zhipu", "gemini", "openrouter", "vllm"])(
  "R41: %s's words for a prompt that is too long are understood",
  async (provider) => {
    await using wire = await startWire({ provider, contextWindow: 10 });
    await expect(wire.send("Go")).rejects.toMatchObject({ kind: FailureKind.CONTEXT_OVERFLOW });
    expect(wire.model.takeViolations()).toMatchObject([{ rule: "R41" }]);
  },
);
