import { Role } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { syntheticMessage, textMessage, textOf, toolMessage } from "@nanohermes/proto/messages";
import { assertEachExtendsPrevious } from "@nanohermes/tests/fake-model";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { presets } from "./presets.ts";
import { assistant, startChat } from "./testing.ts";
import { startWire } from "./wires/testing.ts";

const user = (text) => textMessage(Role.USER, text);
const READ = { name: "read_file", arguments: { path: "a.txt" } };
const THINKING_CALL = { reasoning: "I should look.", toolCalls: [READ] };
const outline = ({ view }) => view.messages.map(({ role, text }) => `${role}:${text}`);

describe.each(presets.map(({ name }) => name))("%s", (provider) => {
  test("a turn with reasoning and parallel calls extends each request with the next", async () => {
    const script = [{ ...THINKING_CALL, text: "Looking.", toolCalls: [READ, READ] }, THINKING_CALL, "Done"];
    await using chat = await startChat({ provider, script });
    const first = await chat.send("Go");
    expect(first).toMatchObject({ text: "Looking.", reasoning: "I should look.", calls: [{}, {}] });
    expect(first.reply.message.origin).toMatchObject({ provider, model: chat.model.modelName, contextId: "ctx-1" });
    await chat.send();
    chat.history.push(syntheticMessage("Two steps are left."));
    const { usage } = (await chat.send()).reply;
    expect([usage.estimated, usage.cachedTokens > 0]).toEqual([false, true]);
    await chat.expectOneMoreAnswer();
    assertEachExtendsPrevious(chat.model.requests);
    const replayed = chat.model.requests[1].view.messages[1];
    expect(replayed.reasoning).toBe("I should look.");
    expect(replayed.toolCalls.map(({ id }) => id)).toEqual(first.calls.map((call) => call.providerId));
  });

  test("withdrawn tools cannot be called", async () => {
    await using chat = await startWire({ provider, script: [THINKING_CALL] });
    await chat.send("Go");
    await chat.expectOneMoreAnswer({ toolsWithdrawn: true, maxOutputTokens: 100 });
    const { view } = chat.model.requests[1];
    expect([view.canCallTools, view.tools.length, view.maxTokens]).toEqual([
      false,
      ["anthropic", "azure", "openai"].includes(provider) ? 1 : 0,
      100,
    ]);
  });

  test("awkward tool schemas are accepted", async () => {
    const properties = { list: { type: ["array", "null"] }, const: { const: "x" }, map: { propertyNames: {} } };
    const schema = { $schema: "x", properties, anyOf: [{ properties: { other: { type: "array" } } }] };
    await using chat = await startWire({ provider });
    await chat.expectOneMoreAnswer({
      tools: [{ name: "odd", parametersJson: JSON.stringify(schema) }, { name: "bare" }],
    });
    const { parameters } = chat.model.requests[0].view.tools[0];
    expect(Object.keys(parameters.properties).sort()).toEqual(["const", "list", "map", "other"]);
  });

  test("a stray result is left out and a displaced one is moved, in the outgoing copy only", async () => {
    const history = [user("Go"), toolMessage("gone", "stray"), assistant({ id: "c1" }), assistant("Wait.")];
    history.push(toolMessage("c1", "found"));
    const stored = structuredClone(history);
    await using chat = await startWire({ provider, history });
    await chat.expectOneMoreAnswer();
    const expected = ["user:Go", "assistant:", "tool:found", "assistant:Wait.", "user:One more."];
    expect(outline(chat.model.requests[0])).toEqual(expected);
    expect(history.slice(0, stored.length)).toEqual(stored);
  });

  test("nothing empty goes out", async () => {
    const history = [
      user("Go"),
      assistant("", { id: "c1" }),
      toolMessage("c1", ""),
      assistant(),
      user(" "),
      assistant(""),
    ];
    await using chat = await startWire({ provider, history });
    await chat.expectOneMoreAnswer();
    expect(outline(chat.model.requests[0])).toEqual(["user:Go", "assistant:", "tool:(no output)", "user:One more."]);
  });

  test("half a character is neither stored nor sent", async () => {
    const toolCalls = [{ name: "read_file", arguments: '{"path":"\\ud83d","kept":"\\\\ud83d \\ud83d\\udd25"}' }];
    await using chat = await startWire({ provider, script: [{ text: "a\ud83d", toolCalls }] });
    const { reply, calls } = await chat.send("cut \ud83d", { contextId: "" });
    expect(textOf(reply.message)).toBe("a\uFFFD");
    expect(JSON.parse(calls[0].argumentsJson)).toEqual({ path: "\uFFFD", kept: "\\ud83d 🔥" });
    await chat.expectOneMoreAnswer({ systemPrompt: "\udd25" });
    expect(chat.model.requests[1].view).toMatchObject({ system: "\uFFFD", messages: { 0: { text: "cut \uFFFD" } } });
  });

  test("any stored history makes a valid request", async () => {
    const text = fc.constantFrom("", " ", "words", "\ud83d");
    const id = fc.constantFrom("a", "b", "c", "");
    const call = fc.record({
      id,
      providerId: fc.constantFrom("", "a", "functions.read:0", "x".repeat(83)),
      name: fc.constantFrom("read_file", "读 file", ""),
      argumentsJson: fc.constantFrom("{}", '{"a":', "[]"),
    });
    const message = fc.oneof(
      text.map(user),
      fc.array(fc.oneof(text, call), { maxLength: 3 }).map((parts) => assistant(...parts)),
      fc.tuple(id, text).map(([callId, content]) => toolMessage(callId, content)),
    );
    await using chat = await startWire({ provider, script: () => "Fine" });
    const many = [assistant(...Array.from({ length: 130 }, (_, n) => ({ id: `c${n}` })))];
    const property = fc.asyncProperty(fc.array(message), async (messages) => {
      expect((await chat.send(undefined, { messages })).text).toBe("Fine");
    });
    await fc.assert(property, { seed: 7, numRuns: 30, examples: [[many]] });
  });
});

test("neighbouring user messages become one string", async () => {
  await using chat = await startChat({ history: [user("Failed turn"), syntheticMessage("Reminder")] });
  await chat.expectOneMoreAnswer();
  expect(chat.model.requests[0].body.messages[1]).toEqual({
    role: "user",
    content: "Failed turn\n\nReminder\n\nOne more.",
  });
});

test("signed thinking without text goes back in order after a restart", async () => {
  const script = [{ reasoning: "", redactedReasoning: true, toolCalls: [READ] }];
  await using before = await startChat({ provider: "anthropic", script });
  await before.send("Go");
  await using after = await startChat({ provider: "anthropic", history: before.history });
  await after.expectOneMoreAnswer();
  const blocks = [{ type: "thinking", thinking: "" }, { type: "redacted_thinking" }, { type: "tool_use" }];
  expect(after.model.requests[0].body.messages[1].content).toMatchObject(blocks);
});

test("a refused signature costs one retry, and later requests leave it out", async () => {
  await using chat = await startChat({ provider: "anthropic", script: () => THINKING_CALL });
  await chat.send("Go");
  const changed = { systemPrompt: "Changed within the context." };
  expect(await chat.send(undefined, changed)).toMatchObject({ retries: [{}], calls: [{}] });
  expect(chat.model.takeViolations()).toMatchObject([{ rule: "R23" }]);
  await chat.expectOneMoreAnswer(changed);
  const answers = chat.model.requests[3].view.messages.filter(({ role }) => role === "assistant");
  expect(answers.map(({ reasoning }) => Boolean(reasoning))).toEqual([false, true]);
  assertEachExtendsPrevious(chat.model.requests.slice(2));
});

test("one conversation moves between providers, and reasoning returns only to its maker", async () => {
  const history = [];
  const stops = [
    { provider: "vllm", modelName: "kimi-k2", id: "functions.read:0" },
    { provider: "anthropic", id: "x".repeat(83) },
    { provider: "deepseek" },
    { provider: "openai" },
    { provider: "gemini" },
    { provider: "anthropic" },
  ] as const;
  for (const [index, { id, ...options }] of stops.entries()) {
    const script = [{ reasoning: `thought of ${options.provider}`, toolCalls: [{ ...READ, id }] }];
    await using chat = await startWire({ ...options, history, script });
    expect((await chat.send(index === 0 ? "Go" : undefined)).calls).toHaveLength(1);
    const thoughts = chat.model.requests[0].rawBody.match(/thought of \w+/g);
    expect(thoughts).toEqual(index === 5 ? ["thought of anthropic"] : null);
    if (index === 5) await chat.expectOneMoreAnswer();
  }
});

test.each(["anthropic", "gemini", "openrouter"] as const)(
  "%s gets no signature from an old context",
  async (provider) => {
    const thinking = { thinking: { type: "enabled", budget_tokens: 2000 } };
    const settings = { providers: { anthropic: { extra_body: thinking } }, model: { provider } };
    const modelName = provider === "anthropic" ? "claude-sonnet-4-5" : undefined;
    await using chat = await startChat({ provider, modelName, settings, script: [THINKING_CALL, "Done"] });
    await chat.send("Go", { maxOutputTokens: 50 });
    const compressed = { contextId: "ctx-2", systemPrompt: "New memory." };
    expect(await chat.send(undefined, compressed)).toMatchObject({ text: "Done", retries: [] });
    expect(chat.model.requests[1].rawBody).not.toMatch(/signature":"(?!skip_)/);
    await chat.expectOneMoreAnswer(compressed);
  },
);

test("an unknown server gets only standard fields, and the reasoning field that it sent", async () => {
  await using chat = await startChat({
    provider: "vllm",
    script: [{ ...THINKING_CALL, reasoningField: "reasoning_content" }],
  });
  await chat.send("Go");
  await chat.expectOneMoreAnswer();
  expect(chat.model.requests[1].body.messages[2].reasoning_content).toBe("I should look.");
  expect(Object.keys(chat.model.requests[1].body)).toEqual(["model", "messages", "stream", "stream_options", "tools"]);
});

test("R39: an output limit that does not fit vLLM's window is lowered, and the history is left alone", async () => {
  await using chat = await startChat({ provider: "vllm", contextWindow: 4000, script: ["Fine"] });
  expect(await chat.send("Go", { maxOutputTokens: 4000 })).toMatchObject({ text: "Fine", retries: [{}] });
  expect(chat.model.takeViolations()).toMatchObject([{ rule: "R39" }]);
  expect(chat.model.requests[1].body.messages).toEqual(chat.model.requests[0].body.messages);
});
