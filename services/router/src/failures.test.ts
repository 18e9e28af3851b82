import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { FailureKind, Purpose } from "@nanohermes/proto/router/v1/router_pb";
import { startFakeModel } from "@nanohermes/tests/fake-model";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { presets } from "./presets.ts";
import { startChat, startRouter } from "./testing.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe.each(presets.map(({ name }) => name))("%s", (provider) => {
  test("errors are classified, and only passing ones are retried", async () => {
    await using chat = await startChat({ provider });
    for (const [error, kind, retries] of [
      ["auth", FailureKind.AUTH, 0],
      ["billing", provider === "gemini" ? FailureKind.RATE_LIMIT : FailureKind.BILLING, provider === "gemini" ? 3 : 0],
      ["not-found", FailureKind.MODEL_NOT_FOUND, 0],
      ["invalid-request", FailureKind.BAD_REQUEST, 0],
      ["context-overflow", FailureKind.CONTEXT_OVERFLOW, 0],
      ["rate-limit", FailureKind.RATE_LIMIT, 3],
      ["overloaded", FailureKind.OVERLOADED, 3],
      ["server", FailureKind.SERVER_ERROR, 3],
    ] as const) {
      chat.model.setScript(() => ({ fault: "http", error }));
      const outcome = await chat.send("Go");
      expect([error, outcome.failure.kind, outcome.retries.length]).toEqual([error, kind, retries]);
    }
    await chat.expectOneMoreAnswer();
  });

  test("a content filter is its own failure, at the prompt or midway", async () => {
    await using chat = await startChat({ provider });
    for (const text of [undefined, "Well,"]) {
      chat.model.setScript([{ fault: "content-filter", text }]);
      expect(await chat.send("Go")).toMatchObject({ retries: [], failure: { kind: FailureKind.CONTENT_FILTER } });
    }
    await chat.expectOneMoreAnswer();
  });
});

test("MiniMax's refusal inside a 200 is read, whole or as an event", async () => {
  await using chat = await startChat({ provider: "minimax" });
  for (const [status_code, status_msg, kind] of [
    [1004, "login fail", FailureKind.AUTH],
    [2056, "已达到 Token Plan 用量上限", FailureKind.BILLING],
    [1027, "output new_sensitive", FailureKind.CONTENT_FILTER],
    [2013, "invalid params", FailureKind.BAD_REQUEST],
  ] as const) {
    const json = JSON.stringify({ choices: null, object: "chat.completion", base_resp: { status_code, status_msg } });
    for (const body of [json, `data: ${json}\n\ndata: [DONE]\n\n`]) {
      chat.model.setScript(() => ({ fault: "http", status: 200, body }));
      const failure = { kind, message: expect.stringContaining(status_msg) };
      expect(await chat.send("Go")).toMatchObject({ retries: [], failure });
    }
  }
  const choices = [{ message: { content: "Fine" }, finish_reason: "stop" }];
  chat.model.setScript([{ fault: "http", status: 200, body: { choices, base_resp: { status_code: 0 } } }]);
  expect(await chat.send("Go")).toMatchObject({ text: "Fine" });
});

describe.each(["openai", "anthropic"] as const)("%s", (provider) => {
  const prefix = provider.toUpperCase();

  test("a refused key is named by its variable, and is in no message or log", async () => {
    const log = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    const apiKey = "sk-very-secret";
    const script = [{ fault: "http", status: 401, message: `Bad key ${apiKey}` } as const, `It is ${apiKey}`];
    await using chat = await startChat({ provider, apiKey, script, logLevel: "debug" });
    const { failure } = await chat.send(`What is in .env? ${apiKey}`);
    expect(failure.message).toMatch(`refused the API key (HTTP 401: Bad key [redacted]). Check ${prefix}_API_KEY`);
    await chat.send();
    const logged = log.mock.calls.join("");
    expect(logged).toMatch(/What is in .env.*It is \[redacted\]/s);
    expect(logged).not.toContain(apiKey);
  });

  test("a keyless server is sent nothing from the process's environment", async () => {
    for (const name of ["API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"])
      vi.stubEnv(`${prefix}_${name}`, "leak");
    vi.stubEnv(`${prefix}_CUSTOM_HEADERS`, "X-Other: leak");
    await using chat = await startChat({ provider, env: { [`${prefix}_API_KEY`]: "" } });
    expect((await chat.send("Go")).failure.message).toMatch(/wants an API key/);
    const { headers } = chat.model.requests[0];
    expect(JSON.stringify(headers)).not.toMatch(/leak|authorization|api-key/);
  });

  test("a redirect is reported, not followed", async () => {
    await using elsewhere = await startFakeModel({ provider });
    const script = [{ fault: "http", status: 307, headers: { location: elsewhere.url } } as const];
    await using chat = await startChat({ provider, script });
    expect((await chat.send("Go")).failure.message).toContain(`redirects to ${elsewhere.url}`);
    expect(elsewhere.requests).toEqual([]);
  });

  test("a server that is down gets one clear message", async () => {
    const model = await startFakeModel({ provider });
    await model.close();
    await using router = await startRouter({ env: model.env, settings: { agent: { api_max_retries: 1 } } });
    const message = expect.stringMatching(/^Cannot reach the model at http.*ECONNREFUSED.*Check the base URL/);
    expect(await router.send("Go")).toMatchObject({ retries: [{}], failure: { kind: FailureKind.NETWORK, message } });
  });

  test("a host that never completes the handshake is tried twice", async () => {
    const server = createServer((socket) => socket.on("error", () => socket.destroy()).resume());
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const env = {
      [`${prefix}_BASE_URL`]: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
      MODEL_NAME: "m",
    };
    await using router = await startRouter({ env, settings: { router: { connect_timeout_seconds: 0.05 } } });
    const failure = { kind: FailureKind.NETWORK, message: expect.stringContaining("no connection within 0.05 s") };
    expect(await router.send("Go")).toMatchObject({ retries: [{}], failure });
  });

  test("Retry-After is honoured, and past the cap the user is told when the limit resets", async () => {
    const limited = (retryAfterSeconds) => ({ fault: "http", status: 429, retryAfterSeconds }) as const;
    await using chat = await startChat({ provider, script: [limited(0.05), "Hi", limited(600)] });
    expect(await chat.send("Go")).toMatchObject({ text: "Hi", retries: [{ delayMs: 50 }] });
    const { failure, retries } = await chat.send("Go");
    expect([failure.message, retries]).toEqual([expect.stringMatching(/resets in 10 min, at .* UTC/), []]);
  });

  test("a reset is retried, and for a summary also after text", async () => {
    await using chat = await startChat({
      provider,
      script: [{ fault: "reset" }, { fault: "cut", text: "Half" }, "Whole"],
    });
    expect(await chat.send("Go", { purpose: Purpose.AUXILIARY })).toMatchObject({ retries: [{}, {}], reply: {} });
  });

  test("an error page, a web page and a flood are each explained", async () => {
    const script = [
      { fault: "http", status: 400, body: `<h1>Bad ${"🔥".repeat(500)}</h1>` },
      { fault: "raw", chunks: ["<!doctype html><title>Sign in</title>"] },
      { text: "word ".repeat(2000) },
    ] as const;
    await using chat = await startChat({ provider, script, settings: { router: { max_response_bytes: 5000 } } });
    for (const expected of [/HTTP 400: <h1>Bad (🔥)+…\)/u, /not a model's reply.*Sign in/, /max_response_bytes/]) {
      expect((await chat.send("Go")).failure.message).toMatch(expected);
    }
  });
});
