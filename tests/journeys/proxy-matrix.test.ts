import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { FORMATS, startProxy, type TestProxy } from "../support/proxy.ts";
import { CITY, converse, PIXEL, SYSTEM } from "../support/proxy-conversations.ts";

const ENDINGS = {
  chat: { stop: "stop", calls: "tool_calls", length: "length" },
  messages: { stop: "end_turn", calls: "tool_use", length: "max_tokens" },
  responses: { stop: "completed", calls: "completed", length: "max_output_tokens" },
};
const CALLS = ["北京", "Oslo"].map((city) => ({ name: "weather", arguments: { city } }));
const SIGNATURE = /"(?:signature|encrypted_content|thought_signature|data)":"[^"]/;
const MATRIX = FORMATS.flatMap((client) =>
  [...FORMATS, "gemini" as const].flatMap((model) => [false, true].map((stream) => ({ client, model, stream }))),
);

let proxy: TestProxy;
beforeAll(async () => {
  proxy = await startProxy();
});
afterAll(() => proxy[Symbol.asyncDispose]());
afterEach(() => expect(Object.values(proxy.fakes).flatMap((fake) => fake.takeViolations())).toEqual([]));

describe.each(MATRIX)("$client client, $model upstream, stream $stream", ({ client, model, stream }) => {
  const fake = () => proxy.fakes[model];
  const sent = () => fake().requests.at(-1);
  const route = { model, stream };
  // Gemini signs its calls and shows no reasoning.
  const reasoning = model === "gemini" ? undefined : "Two cities, so two calls.";

  test("a round of tools keeps its image, its reasoning and its signatures", async () => {
    fake().setScript([{ reasoning, text: "Looking.", toolCalls: CALLS }, "Both are sunny."]);
    const say = converse(client, proxy);
    const first = await say({ ...route, think: true, text: "Weather?", image: true });
    expect(first).toMatchObject({
      text: "Looking.",
      reasoning: reasoning ?? "",
      calls: CALLS.map(({ name, arguments: input }) => ({ name, input })),
      ending: ENDINGS[client].calls,
    });
    expect(sent()?.view).toMatchObject({
      model: fake().modelName,
      system: SYSTEM,
      reasoning: "low",
      tools: [{ name: "weather", parameters: { properties: CITY.properties } }],
    });
    expect(sent()?.view.messages.flatMap(({ text, images = [] }) => [text, ...images].filter(Boolean))).toEqual([
      "Weather?",
      `data:image/png;base64,${PIXEL}`,
    ]);

    const before = fake().requests.length;
    expect(await say({ ...route, think: true })).toMatchObject({
      text: "Both are sunny.",
      ending: ENDINGS[client].stop,
    });
    // The fake checks each signature, and a refused one would have cost a second request.
    expect(fake().requests.length).toBe(before + 1);
    expect(sent()?.rawBody.replace(PIXEL, "")).toMatch(SIGNATURE);
    expect(sent()?.rawBody).not.toMatch(/nh1\.|skip_thought/);
    expect(sent()?.view.toolResults).toMatchObject(first.calls.map(({ id }) => ({ toolCallId: id, text: "Sunny" })));
  });

  test("structured output is asked for", async () => {
    fake().setScript(['{"city":"Oslo"}']);
    expect((await converse(client, proxy)({ ...route, text: "Where?", json: true })).text).toBe('{"city":"Oslo"}');
    expect(sent()?.view.outputFormat?.schema).toMatchObject({ properties: CITY.properties });
  });

  test("text that comes a byte at a time is whole, and each token is counted once", async () => {
    const usage = { inputTokens: 2459, cachedTokens: 2455, cacheWriteTokens: 0, outputTokens: 7 };
    fake().setScript([{ text: ["你好🌍"], byteAtATime: true, usage }]);
    expect(await converse(client, proxy)({ ...route, text: "Hi" })).toMatchObject({
      text: "你好🌍",
      usage: { input: 2459, cached: 2455, output: 7 },
    });
  });

  test("the output limit is a stop reason, even before any answer", async () => {
    fake().setScript([
      { text: "Once upon", finishReason: "length" },
      { reasoning, finishReason: "length" },
    ]);
    for (const text of ["Once upon", ""]) {
      expect(await converse(client, proxy)({ ...route, text: "Go" })).toMatchObject({
        text,
        ending: ENDINGS[client].length,
      });
    }
  });

  test("a filter that stops a reply midway is a stop reason", async () => {
    fake().setScript([{ text: "Well", finishReason: "content_filter" }]);
    const said = converse(client, proxy)({ ...route, text: "Go" });
    expect(await said).toMatchObject({ text: "Well", ending: client === "messages" ? "refusal" : "content_filter" });
  });

  test("an error inside a 200, before any output, is retried unseen and then has a status", async () => {
    const overloaded = { fault: "error-in-200", error: "overloaded" } as const;
    fake().setScript([overloaded, "Recovered.", overloaded, overloaded]);
    expect((await converse(client, proxy)({ ...route, text: "Hi" })).text).toBe("Recovered.");
    const status = client === "messages" ? 529 : 503;
    await expect(converse(client, proxy)({ ...route, text: "Hi" })).rejects.toMatchObject({ status });
  });

  test("a reply that is cut is an error, and is not begun again once it has been seen", async () => {
    const before = fake().requests.length;
    fake().setScript(() => ({ fault: "cut", text: "Half a" }));
    await expect(converse(client, proxy)({ ...route, text: "Hi" })).rejects.toThrow(/cut|ended|closed/i);
    expect(fake().requests.length - before).toBe(stream ? 1 : 2);
  });
});

test.each(FORMATS.flatMap((client) => [false, true].map((stream) => ({ client, stream }))))(
  "a $client conversation (stream $stream) moves between providers, and no signature follows it",
  async ({ client, stream }) => {
    const say = converse(client, proxy);
    const models = [client, ...FORMATS.filter((other) => other !== client), "gemini" as const];
    for (const [step, model] of [...models, "sibling" as const].entries()) {
      const fake = proxy.fakes[model === "sibling" ? client : model];
      const provider = { chat: "openrouter", messages: "anthropic", responses: "openai" }[client];
      const reasoning = model === "gemini" ? undefined : `Secret of ${model}.`;
      const id = model === "chat" && client !== "chat" ? "functions.weather:0" : undefined;
      fake.setScript([{ reasoning, toolCalls: [{ ...CALLS[0], name: "weather", id }] }]);
      const name = model === "sibling" ? `${provider}/${fake.modelName}-1` : model;
      await say({ model: name, stream, think: true, text: step === 0 ? "Weather?" : undefined });
      const sent = fake.requests.at(-1);
      expect(sent?.view.toolResults).toHaveLength(step);
      expect(sent?.rawBody.replace(/"thought_signature":"skip\w+"/g, "")).not.toMatch(SIGNATURE);
      expect(sent?.rawBody).not.toMatch(/Secret of|nh1\./);
    }
  },
);
