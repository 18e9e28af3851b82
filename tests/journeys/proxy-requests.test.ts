import { ProxyService } from "@nanohermes/proto/router/v1/proxy_pb";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { type FakeModel, startFakeModel } from "../fake-model/index.ts";
import { AS_USER } from "../support/agent.ts";
import { FORMATS, type Format, proxyClients, startProxy, type TestProxy } from "../support/proxy.ts";
import { CITY, converse } from "../support/proxy-conversations.ts";

const HI = [{ role: "user" as const, content: "Hi" }];
const ROUTES = {
  chat: "POST /v1/chat/completions",
  messages: "POST /anthropic/v1/messages",
  responses: "POST /v1/responses",
};
const BODIES = { chat: { messages: HI }, messages: { messages: HI, max_tokens: 100 }, responses: { input: "Hi" } };

let proxy: TestProxy;
let azure: FakeModel;
beforeAll(async () => {
  azure = await startFakeModel({ provider: "azure", modelName: "gpt-5.6-sol", script: () => "Fine" });
  proxy = await startProxy({
    env: { AZURE_OPENAI_ENDPOINT: azure.url, AZURE_OPENAI_API_KEY: azure.apiKey },
    settings: { gateway: { keep_alive_ms: 10 } },
    aliases: {
      embedding: { provider: "openai", model: "text-embedding-3-small" },
      chain: { provider: "openrouter", model: "a/first", fallbacks: ["messages"] },
      react: { provider: "openrouter", model: "a/plain", tool_protocol: "react" },
      capped: { provider: "openrouter", model: "a/capped", max_tokens: 50 },
    },
  });
});
afterAll(() => proxy[Symbol.asyncDispose]().finally(() => azure.close()));
afterEach(() => expect(Object.values(proxy.fakes).flatMap((fake) => fake.takeViolations())).toEqual([]));

const post = (client: Format, model: string, more: object = {}, headers?: Record<string, string>) =>
  proxy.http(ROUTES[client], { model, ...BODIES[client], ...more }, headers);
const lastAt = (name: Format) => proxy.fakes[name].requests.at(-1);
const requestCount = () => Object.values(proxy.fakes).reduce((sum, { requests }) => sum + requests.length, 0);

describe("passing through", () => {
  test("a model that is called in Responses by our choice still gets a chat client's request as it is", async () => {
    for (const client of FORMATS) expect((await post(client, "azure/gpt-5.6-sol")).status).toBe(200);
    expect(azure.requests.map(({ view }) => view.format)).toEqual(["chat", "responses", "responses"]);
  });

  test("only the model changes, and unknown fields survive both ways", async () => {
    const reply = '{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}], "novel":1.0}';
    proxy.fakes.chat.setScript([{ fault: "raw", chunks: [reply] }]);
    const rest = `"messages": ${JSON.stringify(HI)},"seed":12345678901234567,"novel":{"a":1.0}}`;
    const response = await proxy.http(ROUTES.chat, `{"model":"chat",${rest}`);
    expect(await response.text()).toBe(reply);
    expect(response.headers.get("x-nanohermes-model")).toBe("openrouter/anthropic/claude-sonnet-5-6");
    expect(lastAt("chat")?.rawBody).toBe(`{"model":"anthropic/claude-sonnet-5-6",${rest}`);
  });

  test("usage is always asked for, and shown only to a client that asked", async () => {
    proxy.fakes.chat.setScript(["Hello."]);
    const text = await (await post("chat", "chat", { stream: true })).text();
    expect(lastAt("chat")?.body.stream_options).toEqual({ include_usage: true });
    expect(text).toMatch(/"stop".*\[DONE\]\n\n$/s);
    expect(text).not.toContain("prompt_tokens");
  });

  test("a configured output limit is sent where the client gave none", async () => {
    proxy.fakes.chat.setScript(["Hello."]);
    await post("chat", "capped");
    expect(lastAt("chat")?.view.maxTokens).toBe(50);
  });

  test("betas go only to the same format, and the client's key goes nowhere", async () => {
    for (const model of ["messages", "chat"] as const) {
      proxy.fakes[model].setScript(["Hello."]);
      await post("messages", model, {}, { "anthropic-beta": "effort-2025-11-24", cookie: "private" });
      expect(lastAt(model)?.headers["anthropic-beta"]).toBe(model === "messages" ? "effort-2025-11-24" : undefined);
      expect(JSON.stringify(lastAt(model)?.headers)).not.toMatch(/proxy-test-key|private/);
    }
  });

  test("a server that will not stream still gives the client a stream", async () => {
    const whole = '{"choices":[{"message":{"content":"All at once."},"finish_reason":"stop"}]}';
    proxy.fakes.chat.setScript([{ fault: "raw", chunks: [whole] }]);
    expect((await converse("chat", proxy)({ model: "chat", stream: true, text: "Hi" })).text).toBe("All at once.");
  });

  test("a signature that the provider refuses is left out, and the request is sent again", async () => {
    proxy.fakes.messages.setScript(["Hello."]);
    const content = [
      { type: "thinking", thinking: "Hm.", signature: "from-elsewhere" },
      { type: "text", text: "Yes?" },
    ];
    const response = await post("messages", "messages", { messages: [...HI, { role: "assistant", content }, ...HI] });
    expect([response.status, proxy.fakes.messages.takeViolations().length]).toEqual([200, 1]);
    expect(lastAt("messages")?.rawBody).not.toContain("from-elsewhere");
  });
});

describe("translating", () => {
  test("a fallback in another format takes over unseen", async () => {
    proxy.fakes.chat.setScript(() => ({ fault: "http", status: 503 }));
    proxy.fakes.messages.setScript(["From the fallback."]);
    const response = await post("chat", "chain", { stream: true });
    expect(await response.text()).toMatch(/chat\.completion\.chunk.*fallback/s);
    expect(response.headers.get("x-nanohermes-model")).toBe("anthropic/claude-sonnet-5-6");
  });

  test("a client's four cache marks go upstream, and none of ours", async () => {
    proxy.fakes.messages.setScript(["Hello."]);
    const marked = (text: string) => ({ type: "text", text, cache_control: { type: "ephemeral" } });
    const content = [...["a", "b", "c"].map(marked), { type: "text", text: "d" }];
    await post("chat", "messages", {
      messages: [
        { role: "system", content: [marked("s")] },
        { role: "user", content },
      ],
    });
    expect(lastAt("messages")?.body).toMatchObject({ system: [marked("s")], messages: [{ content }] });
    expect(lastAt("messages")?.rawBody.match(/cache_control/g)).toHaveLength(4);
  });

  test("free-text, namespaced and over-long tools are functions upstream, and themselves again for the client", async () => {
    const long = "mcp.".repeat(20);
    proxy.fakes.chat.setScript(({ toolNames }) => ({
      toolCalls: toolNames.map((name) => ({ name, arguments: { input: "a\nb" } })),
    }));
    const tools = [
      { type: "custom", name: "apply_patch", format: { type: "grammar", syntax: "lark", definition: "start: PATCH" } },
      { type: "namespace", name: "clock", tools: [{ type: "function", name: "sleep", parameters: CITY }] },
      { type: "function", name: long, parameters: CITY },
      { type: "tool_search", execution: "client", parameters: CITY },
    ];
    expect((await (await post("responses", "chat", { tools })).json()).output).toMatchObject([
      { type: "custom_tool_call", name: "apply_patch", input: "a\nb" },
      { type: "function_call", namespace: "clock", name: "sleep" },
      { type: "function_call", name: long },
      { type: "tool_search_call", arguments: { input: "a\nb" } },
    ]);
    expect(lastAt("chat")?.view.tools[0]?.description).toContain("start: PATCH");
  });

  test.each(["messages", "responses"] as const)("a %s client never gets a call that was cut", async (client) => {
    const toolCalls = [
      { name: "weather", arguments: { city: "Oslo" } },
      { name: "weather", arguments: '{"city":"Ro' },
    ];
    proxy.fakes.chat.setScript([{ toolCalls, finishReason: "length" }]);
    const { calls, ending } = await converse(client, proxy)({ model: "chat", stream: true, text: "Hi" });
    expect([calls.map(({ input }) => input), ending]).toEqual([[{ city: "Oslo" }], expect.stringMatching(/^max_/)]);
  });

  test("a model without native tools gives the client real calls", async () => {
    proxy.fakes.chat.setScript([
      'Thought: Look.\nAction: weather\nAction Input: {"city": "Oslo"}',
      "Final Answer: Sunny.",
    ]);
    const say = converse("chat", proxy);
    expect((await say({ model: "react", stream: true, text: "Hi" })).calls).toMatchObject([
      { input: { city: "Oslo" } },
    ]);
    expect(lastAt("chat")?.view.tools).toEqual([]);
    expect((await say({ model: "react", stream: true })).text).toBe("Sunny.");
  });

  test("hints that were not sent on are named in a header", async () => {
    proxy.fakes.messages.setScript(["Hello."]);
    const tools = [{ type: "web_search", external_web_access: false }];
    const { headers } = await post("responses", "messages", { service_tier: "flex", tools });
    expect(headers.get("x-nanohermes-ignored")).toBe("service_tier, tools.web_search");
  });

  const CALL = {
    role: "assistant",
    tool_calls: [{ id: "c", type: "function", function: { name: "f", arguments: "{}" } }],
  };
  const saying = (part: object) => ({ messages: [{ role: "user", content: [part] }] });
  test.each<[Format, string, object]>([
    ["chat", "n cannot be translated", { n: 2 }],
    ["chat", "logprobs cannot", { logprobs: true }],
    ["chat", 'messages[0].content[0] of type "input_audio"', saying({ type: "input_audio" })],
    ["chat", "prefill", { messages: [...HI, { role: "assistant", content: "Well," }] }],
    ["chat", "messages[0].role must be one of", { messages: [{ role: "robot", content: "x" }] }],
    ["chat", "image_url.url must be an http(s) URL", saying({ type: "image_url", image_url: { url: "a.png" } })],
    ["chat", "tool_calls[0].id is a tool call with no result", { messages: [...HI, CALL, ...HI] }],
    ["chat", "tool_call_id names no earlier", { messages: [{ role: "tool", tool_call_id: "x", content: "" }] }],
    ["chat", "messages must be an array", { messages: [] }],
    ["chat", "max_tokens must be a whole number", { max_tokens: -1 }],
    ["chat", "stream must be true or false", { stream: "yes" }],
    ["messages", "max_tokens must be a number", { max_tokens: undefined }],
    ["messages", 'of type "document"', saying({ type: "document" })],
    ["messages", 'tools[0] of type "web_search_20250305"', { tools: [{ type: "web_search_20250305", name: "s" }] }],
    ["messages", "mcp_servers cannot", { mcp_servers: [{}] }],
    ["responses", "previous_response_id cannot", { previous_response_id: "resp_1" }],
    ["responses", 'tools[0] of type "web_search"', { tools: [{ type: "web_search" }] }],
    ["responses", "no message from the user", { input: [] }],
    ["responses", "background is not served", { background: true }],
    ["responses", "input must be a string or an array", { input: 5 }],
  ])("a %s request is refused with nothing sent: %s", async (client, cause, more) => {
    const before = requestCount();
    const response = await post(client, client === "messages" ? "chat" : "messages", more);
    expect((await response.json()).error).toMatchObject({
      type: "invalid_request_error",
      message: expect.stringContaining(cause),
    });
    expect([response.status, requestCount()]).toEqual([400, before]);
  });
});

describe.each(FORMATS)("errors for a %s client", (client) => {
  const shaped = (type: string, code: string) =>
    client === "messages" ? { type: "error", error: { type } } : { error: { code } };

  test("a wrong key, a wrong route and too large a body", async () => {
    const stranger = converse(client, proxyClients(proxy.url, "wrong"));
    await expect(stranger({ model: "chat", stream: false, text: "Hi" })).rejects.toMatchObject({ status: 401 });
    const responses = await Promise.all([
      post(client, "chat", {}, { authorization: "Bearer wrong" }),
      proxy.http(`${ROUTES[client]}/nowhere`, {}),
      proxy.http(ROUTES[client], Buffer.alloc(33 << 20)),
    ]);
    expect(responses.map(({ status }) => status)).toEqual([401, 404, 413]);
    expect(await Promise.all(responses.map((response) => response.json()))).toMatchObject([
      shaped("authentication_error", "invalid_api_key"),
      shaped("not_found_error", "not_found"),
      shaped("request_too_large", "request_too_large"),
    ]);
  });

  test("an unknown model is a 404, and a rate limit says when to retry", async () => {
    proxy.fakes.chat.setScript([
      { fault: "http", status: 404 },
      { fault: "http", status: 429, retryAfterSeconds: 600 },
    ]);
    const unknown = await post(client, `no-such-${client}`);
    expect([unknown.status, await unknown.json()]).toMatchObject([404, shaped("not_found_error", "model_not_found")]);
    const limited = await post(client, `busy-${client}`, { stream: true });
    expect([limited.status, await limited.json()]).toMatchObject([
      429,
      shaped("rate_limit_error", "rate_limit_exceeded"),
    ]);
    expect(Number(limited.headers.get("retry-after"))).toBeGreaterThan(500);
  });

  test("the provider's 400 is passed on without its key, sent once, and harms nobody else", async () => {
    const { messages: fake } = proxy.fakes;
    fake.setScript([{ fault: "http", status: 400, message: `Odd shape for ${fake.apiKey}` }, "Fine."]);
    const refused = await post(client, "messages");
    const text = await refused.text();
    expect([refused.status, text.includes("Odd shape"), text.includes(fake.apiKey)]).toEqual([400, true, false]);
    expect((await post(client, "messages")).status).toBe(200);
  });

  test("a stream that stalls sends keep-alives", async () => {
    proxy.fakes.chat.setScript([{ fault: "silence", text: "So" }]);
    let text = "";
    for await (const bytes of (await post(client, "chat", { stream: true })).body ?? []) {
      text += Buffer.from(bytes);
      if (/keep-alive|ping/.test(text)) break;
    }
    expect(text).toContain(client === "messages" ? "event: ping\n" : ": keep-alive\n");
  });
});

test.each(["chat", "messages"].flatMap((model) => [false, true].map((stream) => ({ model: model as Format, stream }))))(
  "hanging up on $model (stream $stream) drops the upstream call, and what it used is recorded",
  async ({ model, stream }) => {
    const fake = proxy.fakes[model];
    const before = await recordedInput();
    fake.setScript([{ fault: "silence", text: "So far" }]);
    const arrived = fake.waitForRequests(fake.requests.length + 1);
    const hangUp = new AbortController();
    const answer = proxy.openai.chat.completions.create({ model, messages: HI, stream }, { signal: hangUp.signal });
    await (stream ? answer : arrived);
    hangUp.abort();
    if (!stream) await expect(answer).rejects.toThrow("aborted");
    expect(await fake.requests.at(-1)?.outcome).toBe("dropped");
    await vi.waitFor(async () => expect(await recordedInput()).toBeGreaterThan(before), 20_000);
  },
);

async function recordedInput(): Promise<number> {
  const { totals } = await (await proxy.http("GET /v1/insights?source=proxy")).json();
  return Number(totals?.inputTokens ?? 0);
}

test("models are listed in each format, under the names to ask for", async () => {
  const { data } = await proxy.openai.models.list();
  expect(data.map(({ id }) => id)).toEqual(expect.arrayContaining(["nanohermes", "messages"]));
  for (const { id } of data) expect((await proxy.openai.models.retrieve(id)).id).toBe(id);
  await expect(proxy.openai.models.retrieve("nothing")).rejects.toMatchObject({ status: 404 });
  expect((await proxy.anthropic.models.list()).data.map(({ id }) => id)).toEqual(data.slice(1).map(({ id }) => id));
  expect(await (await post("messages", "nanohermes")).text()).toContain("only on /v1/chat/completions");
});

test("tokens are counted by the provider if it can, and otherwise estimated", async () => {
  const count = (model: string) =>
    proxy.anthropic.messages.countTokens({ model, messages: [{ role: "user", content: "word ".repeat(400) }] });
  const before = requestCount();
  const about500 = expect.toSatisfy((tokens: number) => tokens > 450 && tokens < 600);
  expect(await count("messages")).toEqual({ input_tokens: about500 });
  expect(await count("chat")).toEqual({ input_tokens: about500, estimated: true });
  expect(requestCount()).toBe(before + 1);
});

test("embeddings are the same over HTTP and for other services", async () => {
  const texts = ["a car", "a tree"];
  const { data } = await proxy.openai.embeddings.create({ model: "embedding", input: texts });
  const { vectors, model } = await proxy.agent.client("router", ProxyService).embed({ texts }, AS_USER);
  expect(model).toBe("openai/text-embedding-3-small");
  expect(vectors.map(({ values }) => values.map(Math.fround))).toEqual(data.map(({ embedding }) => embedding));
  expect(data[0]?.embedding).not.toEqual(data[1]?.embedding);
  await expect(proxy.openai.embeddings.create({ model: "messages", input: "a" })).rejects.toThrow(/400 .*embeddings/);
  await expect(proxy.openai.embeddings.create({ model: "embedding", input: [] })).rejects.toThrow("400 input must be");
});

test("a spent budget is a 402 in the caller's shape, which the SDKs do not retry", async () => {
  const budget = { scope: "user", subject: "admin", period: "day", unit: "tokens" };
  expect((await proxy.http("PUT /v1/budgets", { ...budget, limit: 0 })).status).toBe(200);
  onTestFinished(async () => void (await proxy.http("DELETE /v1/budgets", budget)));
  const before = requestCount();
  const responses = [
    await post("chat", "chat", { stream: true }),
    await post("messages", "chat"),
    await post("chat", "nanohermes"),
  ];
  for (const { status, headers } of responses) expect([status, headers.get("x-should-retry")]).toEqual([402, "false"]);
  expect(await Promise.all(responses.map((response) => response.json()))).toMatchObject([
    { error: { code: "budget_exceeded" } },
    { error: { type: "billing_error" } },
    { error: { code: "budget_exceeded", message: expect.stringMatching(/work so far is kept.*--per day$/) } },
  ]);
  expect(requestCount()).toBe(before);
});
