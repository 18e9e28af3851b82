import { textOf } from "@nanohermes/proto/messages";
import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import { assertEachExtendsPrevious } from "@nanohermes/tests/fake-model";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { chunk, startChat } from "./testing.ts";

const READ = { name: "read_file", arguments: { path: "a.txt" } };
const RUN = { name: "terminal", arguments: { command: "ls" } };
const summary = ({ calls }) => calls.map(({ name, argumentsJson }) => `${name} ${argumentsJson}`);
const BOTH = ['read_file {"path":"a.txt"}', 'terminal {"command":"ls"}'];

describe("chat completions", () => {
  test.each(["index-zero", "no-index"] as const)("two calls stay apart with %s deltas", async (toolCallDeltas) => {
    const toolCalls = [
      { ...READ, id: "a" },
      { ...RUN, id: "b" },
    ];
    await using chat = await startChat({ script: [{ toolCalls, toolCallDeltas }] });
    const outcome = await chat.send("Go");
    expect(summary(outcome)).toEqual(BOTH);
    expect(outcome.calls.map((call) => call.providerId)).toEqual(["a", "b"]);
    await chat.expectOneMoreAnswer();
  });

  test.each(["blank-repeats", "null-repeats", "late-name"] as const)("%s give one call", async (toolCallDeltas) => {
    await using chat = await startChat({ script: [{ toolCalls: [{ ...RUN, id: "a" }], toolCallDeltas }] });
    const { calls } = await chat.send("Go");
    expect(calls).toMatchObject([{ providerId: "a", name: "terminal", argumentsJson: '{"command":"ls"}', defect: "" }]);
    await chat.expectOneMoreAnswer();
  });

  test("a call with no id goes back under ours, every time", async () => {
    await using chat = await startChat({ script: [{ toolCalls: [{ ...RUN, id: null }] }, "Done"] });
    const { calls } = await chat.send("Go");
    await chat.send();
    await chat.expectOneMoreAnswer();
    const ids = chat.model.requests.slice(1).map(({ view }) => view.messages[1].toolCalls[0].id);
    expect(ids).toEqual([calls[0].id, calls[0].id]);
  });

  test("an id and name repeated on every delta, even after the last, give one call", async () => {
    const delta = (text) =>
      chunk({ tool_calls: [{ index: 0, id: "a", function: { name: "terminal", arguments: text } }] });
    const chunks = [delta('{"command"'), delta(':"ls"}'), delta(""), chunk({}, "tool_calls")];
    await using chat = await startChat({ script: [{ fault: "raw", chunks }] });
    expect(summary(await chat.send("Go"))).toEqual([BOTH[1]]);
    await chat.expectOneMoreAnswer();
  });

  test("one id at one index, twice, is two calls", async () => {
    const toolCalls = ["a", "b"].map((path) => ({ name: "read_file", id: "same", arguments: { path } }));
    await using chat = await startChat({ script: [{ toolCalls, toolCallDeltas: "index-zero" }] });
    expect(summary(await chat.send("Go"))).toEqual(['read_file {"path":"a"}', 'read_file {"path":"b"}']);
    await chat.expectOneMoreAnswer();
  });

  test("a character split between two deltas arrives whole", async () => {
    await using chat = await startChat({ script: [{ text: ["Hot \ud83d", "\udd25!"] }] });
    expect((await chat.send("Go")).text).toBe("Hot 🔥!");
    await chat.expectOneMoreAnswer();
  });

  test.each(["reasoning_content", "reasoning", "reasoning_details"] as const)(
    "nothing but %s up to the limit is an output limit",
    async (reasoningField) => {
      await using chat = await startChat({
        script: [{ reasoning: "Let me see", reasoningField, finishReason: "length" }],
      });
      const failure = { kind: FailureKind.OUTPUT_LIMIT, usage: { estimated: false } };
      expect(await chat.send("Go")).toMatchObject({ reasoning: "Let me see", text: "", retries: [], failure });
      await chat.expectOneMoreAnswer();
    },
  );

  test("reasoning counts as progress", async () => {
    const chunks = [...Array(30).fill(chunk({ reasoning_content: "." })), chunk({ content: "Yes" }, "stop")];
    const settings = { router: { idle_timeout_seconds: 1.2 } };
    await using chat = await startChat({ settings, script: [{ fault: "raw", chunks, chunkDelayMs: 50 }] });
    expect(await chat.send("Go")).toMatchObject({ text: "Yes", retries: [] });
    await chat.expectOneMoreAnswer();
  });

  test("thinking left in the content is kept apart, and other tags are text", async () => {
    const script = [{ text: [..."\n<think>Hm, 🔥</think>\n\nYes"] }, { text: ["<", "table>"] }, "<"];
    await using chat = await startChat({ script });
    expect(await chat.send("Go")).toMatchObject({ reasoning: "Hm, 🔥", text: "Yes" });
    expect((await chat.send("Go")).text).toBe("<table>");
    expect((await chat.send("Go")).text).toBe("<");
  });

  test.each([
    ["calls that never come", { toolCalls: [], finishReason: "tool_calls" }],
    ["an empty reply", { text: " \n" }],
    ["raw markup", { text: [...'<｜DSML｜tool_calls><｜DSML｜invoke name="terminal">'] }],
  ])("after %s there are two retries, then a plain error", async (_name, bad) => {
    await using chat = await startChat({ script: [{ toolCalls: [READ] }, bad, bad, bad, bad, "Fine"] });
    await chat.send("Go");
    const outcome = await chat.send();
    expect(outcome).toMatchObject({ text: "", retries: [{}, {}], failure: { kind: FailureKind.EMPTY_REPLY } });
    const { reply } = await chat.send();
    expect(textOf(reply.message)).toBe("Fine");
    expect(reply.retriedUsage.inputTokens).toBe(reply.usage.inputTokens);
    await chat.expectOneMoreAnswer();
  });

  test("CRLF, a byte order mark and no last blank line are read", async () => {
    const event = (value) => `data:${JSON.stringify(value)}`;
    const chunks = [`\uFEFF${event(chunk({ content: "Hi" }))}\r\n\r\n`, event(chunk({}, "stop"))];
    await using chat = await startChat({ script: [{ fault: "raw", chunks }] });
    expect(textOf((await chat.send("Go")).reply.message)).toBe("Hi");
  });
});

describe.each(["openai", "anthropic"] as const)("%s", (provider) => {
  test("a reused id keeps each result with its own call, the same on every replay", async () => {
    const call = (command) => ({ name: "terminal", id: "terminal:0", arguments: { command } });
    await using chat = await startChat({
      provider,
      script: [{ toolCalls: [call("a"), call("b")] }, { toolCalls: [call("c")] }, "Done"],
    });
    await chat.send("Go");
    await chat.send();
    await chat.send();
    await chat.expectOneMoreAnswer();
    const { messages } = chat.model.requests.at(-1).view;
    const calls = messages.flatMap((message) => message.toolCalls);
    expect(new Set(calls.map(({ id }) => id)).size).toBe(3);
    expect(calls[0].id === "terminal:0").toBe(provider === "openai");
    const results = calls.map(({ id }) => messages.find((message) => message.toolCallId === id).text);
    expect(results).toEqual(["a", "b", "c"].map((command) => `ran {"command":"${command}"}`));
    assertEachExtendsPrevious(chat.model.requests);
  });

  test.each([
    ["cut", { arguments: '{"path":"a.txt","content":"hel' }, "length", /cut off/],
    ["cut before its arguments", { arguments: "" }, "length", /cut off/],
    ["given a list", { arguments: "[1]" }, undefined, /JSON object.*\[1\]/],
    ["nested too deep", { arguments: `{"a":${"[".repeat(99)}${"]".repeat(99)}}` }, undefined, /nested/],
    ["nameless", { name: "" }, undefined, /no tool name/],
    ["without arguments", { arguments: "" }, undefined, /^$/],
  ])("a call that is %s is valid history", async (_name, call, finishReason, defect) => {
    await using chat = await startChat({
      provider,
      script: [{ toolCalls: [READ, { ...RUN, ...call }], finishReason }],
    });
    const { calls, reply } = await chat.send("Go");
    expect(calls).toMatchObject([
      { argumentsJson: '{"path":"a.txt"}', defect: "" },
      { name: expect.stringMatching(/./), argumentsJson: "{}", defect: expect.stringMatching(defect) },
    ]);
    expect(reply.truncated).toBe(finishReason === "length");
    await chat.expectOneMoreAnswer();
  });

  test("text survives one byte at a time", async () => {
    await using chat = await startChat({ provider, script: [{ text: "你好🌍", byteAtATime: true }] });
    const { text, reply } = await chat.send("Go");
    expect([text, textOf(reply.message)]).toEqual(["你好🌍", "你好🌍"]);
    await chat.expectOneMoreAnswer();
  });

  test("usage is read after the finish, and is a marked estimate when missing or zero", async () => {
    const usage = { inputTokens: 2459, cachedTokens: 2455, outputTokens: 7 };
    const script = [usage, "none" as const, "zero" as const].map((figures) => ({ text: "Hi", usage: figures }));
    await using chat = await startChat({ provider, script });
    expect((await chat.send("Go")).reply.usage).toMatchObject({ ...usage, estimated: false });
    for (const text of ["word ".repeat(1000), "Again"]) {
      const estimate = (await chat.send(text)).reply.usage;
      expect([estimate.estimated, estimate.inputTokens > 1000, estimate.outputTokens > 0]).toEqual([true, true, true]);
    }
    await chat.expectOneMoreAnswer();
  });

  test("keep-alives are not progress", async () => {
    const settings = { router: { idle_timeout_seconds: 0.1 } };
    await using chat = await startChat({ provider, settings, script: () => ({ fault: "keep-alives" }) });
    expect(await chat.send("Go")).toMatchObject({ retries: [{}], failure: { kind: FailureKind.TIMEOUT } });
    for (const request of chat.model.requests) expect(await request.outcome).toBe("dropped");
    await using patient = await startChat({ provider, history: chat.history });
    await patient.expectOneMoreAnswer();
  });

  test("150 s of silence is within the default idle limit", async () => {
    const late = { resolve: (_text: string) => {} };
    await using chat = await startChat({ provider, script: () => new Promise((resolve) => (late.resolve = resolve)) });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const outcome = chat.send("Go");
    await chat.model.waitForRequests(1);
    await vi.advanceTimersByTimeAsync(150_000);
    late.resolve("At last");
    expect(await outcome).toMatchObject({ text: "At last", retries: [] });
    await chat.expectOneMoreAnswer();
  });

  test("an error inside a 200 is retried before output, and ends the call after it", async () => {
    const overloaded = { fault: "error-in-200", error: "overloaded" } as const;
    await using chat = await startChat({ provider, script: [overloaded, "Hi", { ...overloaded, text: "Half" }] });
    expect(await chat.send("Go")).toMatchObject({
      text: "Hi",
      retries: [{ reason: expect.stringMatching(/overloaded/) }],
    });
    expect(await chat.send("Go")).toMatchObject({
      text: "Half",
      retries: [],
      failure: { kind: FailureKind.OVERLOADED },
    });
    await chat.expectOneMoreAnswer();
  });

  test("a stream that just closes is reported as cut, and its calls are not kept", async () => {
    await using chat = await startChat({ provider, script: [{ fault: "cut", text: "Half a" }] });
    const failure = { kind: FailureKind.STREAM_CUT, message: expect.stringContaining("allow_missing_finish_reason") };
    expect(await chat.send("Go")).toMatchObject({ text: "Half a", retries: [], failure });
    chat.model.setScript(() => ({ fault: "cut", toolCalls: [RUN] }));
    expect(await chat.send("Go")).toMatchObject({ calls: [], retries: [{}, {}, {}], failure });
    await chat.expectOneMoreAnswer();
  });

  test("a switch allows a server that never sends a finish reason", async () => {
    const settings = { providers: { [provider]: { allow_missing_finish_reason: true } } };
    await using chat = await startChat({ provider, settings, script: [{ fault: "cut", text: "All of it" }] });
    expect(textOf((await chat.send("Go")).reply.message)).toBe("All of it");
    await chat.expectOneMoreAnswer();
  });

  test("plain JSON is taken in answer to a streamed request", async () => {
    const toolCalls = [READ, RUN].map(({ name, arguments: input }) => ({ function: { name, arguments: input } }));
    const blocks = [READ, RUN].map(({ name, arguments: input }) => ({ type: "tool_use", name, input }));
    const body = {
      openai: { choices: [{ message: { content: "Hi", tool_calls: toolCalls } }] },
      anthropic: { content: [{ type: "text", text: "Hi" }, ...blocks], stop_reason: "tool_use" },
    }[provider];
    await using chat = await startChat({ provider, script: [{ fault: "raw", chunks: [JSON.stringify(body)] }] });
    const outcome = await chat.send("Go");
    expect([outcome.text, ...summary(outcome)]).toEqual(["Hi", ...BOTH]);
    await chat.expectOneMoreAnswer();
  });

  test("a cancel drops the upstream request, before or during the reply", async () => {
    await using chat = await startChat({
      provider,
      script: [{ fault: "silence" }, { fault: "silence", text: "Half" }],
    });
    const controller = new AbortController();
    const outcome = chat.send("Go", {}, controller.signal);
    await chat.model.waitForRequests(1);
    controller.abort();
    await expect(outcome).rejects.toThrow(/cancelled/);
    const during = new AbortController();
    const call = { caller: { tenantId: "t", userId: "u" }, signal: during.signal };
    const read = async () => {
      for await (const { kind } of chat.client.generate({ messages: chat.history }, call)) {
        if (kind.case === "text") during.abort();
      }
    };
    await expect(read()).rejects.toThrow(/cancelled/);
    expect(await Promise.all(chat.model.requests.map((request) => request.outcome))).toEqual(["dropped", "dropped"]);
    await chat.expectOneMoreAnswer();
  });
});
