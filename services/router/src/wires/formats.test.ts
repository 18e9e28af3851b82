import { create } from "@bufbuild/protobuf";
import { MessageSchema, Role } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { textMessage, toolMessage } from "@nanohermes/proto/messages";
import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import { assertEachExtendsPrevious } from "@nanohermes/tests/fake-model";
import { describe, expect, test } from "vitest";
import { assistant } from "../testing.ts";
import { startWire } from "./testing.ts";

const user = (text) => textMessage(Role.USER, text);
const png = (bytes = 3) => ({ mediaType: "image/png", data: new Uint8Array(bytes) });
const picture = (value = png()) =>
  create(MessageSchema, { role: Role.USER, parts: [{ kind: { case: "image", value } }] });
const READ = { name: "read_file", arguments: { path: "a.txt" } };
const SCHEMA = { type: "object", properties: { a: { type: "string" } }, required: ["a"], additionalProperties: false };
const outputFormat = { schemaJson: JSON.stringify(SCHEMA), strict: true };
const FORMATS = {
  chat: { modelName: "gpt-5" },
  responses: { modelName: "gpt-5", target: { apiMode: "responses" } },
  // The newest that can be made to call a tool.
  messages: { provider: "anthropic", modelName: "claude-sonnet-5" },
};

describe.each(Object.entries(FORMATS))("%s", (format, options) => {
  test("a turn extends each request with the next, and reports the provider's usage", async () => {
    const script = [{ reasoning: "Look.", text: "Looking.", toolCalls: [READ, READ] }, "Done", "Again"];
    await using wire = await startWire({ ...options, script });
    const first = await wire.send("Go");
    expect(first).toMatchObject({
      reasoning: "Look.",
      text: "Looking.",
      calls: [{ argumentsJson: '{"path":"a.txt"}' }, {}],
    });
    expect(first.reply.usage).toMatchObject({ ...wire.model.served, estimated: false });
    expect((await wire.send()).reply.usage.cachedTokens).toBeGreaterThan(0);
    await wire.send("More");
    assertEachExtendsPrevious(wire.model.requests);
    expect(wire.model.requests[0].view.format).toBe(format);
  });

  test("images, effort, format, tool choice and strict tools arrive", async () => {
    await using wire = await startWire(options);
    const toolResult = { case: "toolResult", value: { callId: "c", images: [{ url: "https://example.com/a.png" }] } };
    const messages = [picture(), assistant({ id: "c" }), { role: Role.TOOL, parts: [{ kind: toolResult }] }];
    const tools = [{ name: "read_file", parametersJson: outputFormat.schemaJson, strict: true }];
    await wire.send("", { exact: true, messages, tools, outputFormat, reasoning: { effort: "low" } });
    await wire.send("Go", { exact: true, toolChoice: { name: "read_file", single: true } });
    const [first, second] = wire.model.requests;
    expect(first.view).toMatchObject({ system: "Be brief.", reasoning: "low", outputFormat: { schema: SCHEMA } });
    expect(first.view.messages.flatMap(({ images = [] }) => images)).toEqual([
      "data:image/png;base64,AAAA",
      "https://example.com/a.png",
    ]);
    expect(first.view.messages.map(({ text }) => text).join("")).toBe("");
    expect(JSON.stringify(first.body.tools)).toContain('"strict":true');
    expect(second.view.toolChoice).toEqual({ name: "read_file" });
    expect(second.rawBody).toMatch(/"parallel_tool_calls":false|"disable_parallel_tool_use":true/);
  });

  test.each(["", '{"type":"object","properties":{"n":{"type":"number","minimum":1}}}'])(
    "the agent's format %j is asked for in a way that is accepted",
    async (schemaJson) => {
      await using wire = await startWire(options);
      await wire.send("Go", { outputFormat: { schemaJson, strict: true } });
      expect(wire.model.requests[0].rawBody).toMatch(schemaJson ? /minimum/ : /one JSON object/);
    },
  );

  test.each([
    [{ fault: "cut", text: "Half" }, FailureKind.STREAM_CUT],
    [{ fault: "error-in-200", error: "overloaded" }, FailureKind.OVERLOADED],
    [{ fault: "content-filter", text: "Half" }, FailureKind.CONTENT_FILTER],
    [{ reasoning: "Hmm", finishReason: "length" }, FailureKind.OUTPUT_LIMIT],
  ])("%j fails as what it is", async (reply, kind) => {
    await using wire = await startWire({ ...options, script: [reply] });
    await expect(wire.send("Go")).rejects.toMatchObject({ kind });
  });
});

test("one conversation moves through every format, and reasoning returns only to its maker", async () => {
  const history = [user("Go")];
  const stops = [
    [{ provider: "vllm", modelName: "kimi-k2" }, "functions.read:0"],
    [FORMATS.messages, "x".repeat(83)],
    [FORMATS.responses],
    [{ provider: "deepseek" }],
    [FORMATS.chat],
    [{ ...FORMATS.chat, modelName: "o3", target: { toolProtocol: "react" } }],
    [FORMATS.messages],
    [FORMATS.responses],
  ];
  const thoughts = [];
  for (const [index, [options, id]] of stops.entries()) {
    await using wire = await startWire({
      ...options,
      history,
      script: [{ reasoning: `thought ${index}`, toolCalls: [{ ...READ, id }] }],
    });
    expect(await wire.send()).toMatchObject({ calls: [{}], retries: [] });
    thoughts.push(wire.model.requests[0].rawBody.match(/thought \d/g));
  }
  expect(thoughts).toEqual([null, null, null, null, null, null, ["thought 1"], ["thought 2"]]);
});

test.each([
  ["R25: 6 MB where 5 are allowed", FORMATS.messages, png(6_000_000)],
  ["over the operator's limit", { target: { maxImageBytes: 3 } }, png()],
  ["of a rare type", FORMATS.messages, { ...png(), mediaType: "image/tiff" }],
  ["for a model that reads only text", { provider: "deepseek" }, png()],
])("a picture %s becomes a note, and the conversation goes on", async (_name, options, image) => {
  await using wire = await startWire({ ...options, history: [picture(image)] });
  await wire.send();
  expect(await wire.send("hello")).toMatchObject({ text: "Fine", retries: [] });
  expect(wire.model.requests[1].view.messages[0].text).toContain("A picture was left out");
  assertEachExtendsPrevious(wire.model.requests);
});

test("a picture that the provider refuses costs one retry, and a later one is still sent", async () => {
  await using wire = await startWire({ provider: "anthropic", maxImageBytes: 8, history: [picture(png(30))] });
  expect(await wire.send()).toMatchObject({ text: "Fine", retries: [{}] });
  expect(wire.model.takeViolations()).toMatchObject([{ rule: "R25" }]);
  wire.history.push(picture());
  expect(await wire.send("hello")).toMatchObject({ text: "Fine", retries: [] });
  expect(wire.model.requests[2].view.messages.flatMap(({ images = [] }) => images)).toHaveLength(1);
});

test("a session that passes Anthropic's 100 pictures goes on, and a later one is still sent", async () => {
  const history = Array.from({ length: 101 }, () => picture());
  await using wire = await startWire({ provider: "anthropic", modelName: "claude-haiku-4-5", history });
  expect(await wire.send()).toMatchObject({ text: "Fine", retries: [{}] });
  expect(wire.model.takeViolations()).toMatchObject([{ message: expect.stringContaining("101 images") }]);
  wire.history.push(picture());
  expect(await wire.send("hello")).toMatchObject({ text: "Fine", retries: [] });
  expect(wire.model.requests[2].view.messages.flatMap(({ images = [] }) => images)).toHaveLength(1);
});

test("the picture that passes Anthropic's 100 is sent, and those already seen become notes", async () => {
  const history = Array.from({ length: 100 }, () => picture());
  await using wire = await startWire({ provider: "anthropic", modelName: "claude-haiku-4-5", history });
  await wire.send();
  wire.history.push(picture());
  expect(await wire.send("hello")).toMatchObject({ text: "Fine", retries: [{}] });
  expect(wire.model.takeViolations()).toHaveLength(1);
  expect(await wire.send("hello")).toMatchObject({ text: "Fine", retries: [] });
  const later = wire.model.requests.slice(2);
  expect(later.map(({ view }) => view.messages.flatMap(({ images = [] }) => images).length)).toEqual([1, 1]);
  assertEachExtendsPrevious(later);
});

test("a picture for a model at OpenRouter that cannot see does not end the session", async () => {
  await using wire = await startWire({
    provider: "openrouter",
    modelName: "deepseek/deepseek-r1",
    history: [picture()],
  });
  expect(await wire.send()).toMatchObject({ text: "Fine", retries: [{}] });
  expect(wire.model.takeViolations()).toMatchObject([{ status: 404 }]);
  expect(await wire.send("hello")).toMatchObject({ text: "Fine", retries: [] });
});

test.each([
  ["top_k", {}, { sampling: { topK: 3 } }],
  ["more than 4 stop sequences", {}, { sampling: { stop: [..."abcde"] } }],
  ["more than 128 tools", {}, { tools: Array.from({ length: 129 }, (_, n) => ({ name: `t${n}` })) }],
  ["temperature", FORMATS.chat, { sampling: { temperature: 0 } }],
  ["stop", FORMATS.responses, { sampling: { stop: ["x"] } }],
  ["seed", FORMATS.messages, { sampling: { seed: 1n } }],
  ["without a schema", FORMATS.messages, { outputFormat: {} }],
  ["ends with an assistant message", FORMATS.messages, { messages: [user("Go"), assistant("{")] }],
  ["max_image_bytes", FORMATS.messages, { messages: [picture(png(4_000_000))] }],
  ["an image", { provider: "deepseek" }, { messages: [picture()] }],
  ["JSON Schema", { provider: "deepseek" }, { outputFormat }],
  ["tool_choice", { provider: "anthropic" }, { toolChoice: { required: true } }],
  ["tool_choice", { provider: "zhipu" }, { toolChoice: { required: true } }],
  ["tool_choice", { target: { toolProtocol: "react" } }, { toolChoice: { required: true } }],
  ["c9, which has no result", {}, { messages: [user("Go"), assistant({ id: "c9" })] }],
  ["c9, which answers no call", {}, { messages: [user("Go"), toolMessage("c9", "ok")] }],
])("an exact request is refused for %s, and any other is adapted", async (named, options, request) => {
  await using wire = await startWire(options);
  const refusal = { kind: FailureKind.UNSUPPORTED, message: expect.stringContaining(named) };
  await expect(wire.send("Go", { ...request, exact: true })).rejects.toMatchObject(refusal);
  expect(wire.model.requests).toEqual([]);
  expect((await wire.send("", request)).text).toBe("Fine");
});

test("an exact request keeps its prefill and its long cache mark, and learns the stop sequence", async () => {
  const script = [{ text: "1}", stopSequence: "END" }];
  await using wire = await startWire({ provider: "anthropic", modelName: "claude-haiku-4-5", script });
  const messages = [user("Go"), assistant("{"), assistant('"a":')];
  const { reply } = await wire.send("", { exact: true, messages, systemCacheMark: { ttl: "1h" } });
  expect(wire.model.requests[0].view.messages.map(({ role }) => role)).toEqual(["user", "assistant"]);
  expect(reply).toMatchObject({
    stopSequence: "END",
    usage: { longCacheWriteTokens: wire.model.served.cacheWriteTokens },
  });
  expect(reply.usage.longCacheWriteTokens).toBeGreaterThan(0);
});

test.each([
  ["gpt-4.1", "high", undefined],
  ["gpt-5", "none", "minimal"],
  ["gpt-5.5", "max", "xhigh"],
  ["o3", "xhigh", "high"],
])("effort is a hint: %s gets %s as %s", async (modelName, effort, sent) => {
  await using wire = await startWire({ modelName });
  await wire.send("Go", { exact: true, tools: [], reasoning: { effort } });
  expect(wire.model.requests[0].view.reasoning).toBe(sent);
});

test("an effort that the server refuses is left out", async () => {
  const refusal = { fault: "http", status: 400, message: '"llama3" does not support thinking' };
  const script = ({ reasoning }) => (reasoning ? refusal : "Fine");
  await using wire = await startWire({ provider: "ollama", script, target: { reasoningEffort: "high" } });
  expect(await wire.send("Go")).toMatchObject({ text: "Fine", retries: [{}] });
});

test("CLIProxyAPI gets a model's suffix, unless the user chose an effort", async () => {
  await using wire = await startWire({ provider: "cliproxyapi", modelName: "gpt-5(8192)" });
  await wire.send("Go");
  await wire.send("More", { reasoning: { effort: "high" } });
  expect(wire.model.requests).toMatchObject([
    { view: { model: "gpt-5(8192)" } },
    { view: { model: "gpt-5", reasoning: "high" } },
  ]);
});

test.each([
  [{}, "/openai/v1/chat/completions"],
  [{ apiMode: "responses" }, "/openai/v1/responses"],
  [{ apiVersion: "2024-10-21", model: "a/b" }, "/openai/deployments/a%2Fb/chat/completions?api-version=2024-10-21"],
  [{ apiVersion: "2025-04-01-preview", apiMode: "responses" }, "/openai/responses?api-version=2025-04-01-preview"],
])("Azure with %j is called at %s", async (target, path) => {
  await using wire = await startWire({ provider: "azure", target });
  await wire.send("Go");
  const [{ headers, path: called }] = wire.model.requests;
  expect([called, headers["api-key"], headers.authorization]).toEqual([path, wire.model.apiKey, undefined]);
});
