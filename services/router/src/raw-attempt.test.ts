import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { rawAttempt } from "./raw-attempt.ts";
import { createTally, startWire } from "./wires/testing.ts";

const messages = [{ role: "user", content: "Hi" }];

async function textOf(items) {
  let text = "";
  for await (const item of items) text += item.text;
  return text;
}

describe.each([
  ["chat", { provider: "zhipu" }, { messages }],
  ["responses", { target: { apiMode: "responses" } }, { input: "Hi" }],
  ["messages", { provider: "anthropic" }, { messages, max_tokens: 9 }],
])("%s", (_format, options, fields) => {
  const ask = ({ route }, tally, stream = true) =>
    rawAttempt(
      route,
      { endpoint: "chat", body: JSON.stringify({ model: "m", stream, ...fields }), inputTokens: 7 },
      tally,
    );

  test.each([true, false])("usage is what was served (streamed: %s)", async (stream) => {
    await using wire = await startWire(options);
    const tally = createTally();
    expect(await textOf(ask(wire, tally, stream))).toContain('"usage"');
    expect(tally).toMatchObject({ committed: stream, usage: { ...wire.model.served, estimated: false } });
  });

  test("an error before any output commits nothing", async () => {
    await using wire = await startWire({
      ...options,
      script: [{ fault: "error-in-200", error: "overloaded", chunkDelayMs: 1 }],
    });
    const tally = createTally();
    await expect(ask(wire, tally).next()).rejects.toMatchObject({ kind: FailureKind.OVERLOADED });
    expect(tally.committed).toBe(false);
  });

  test("a caller that hangs up drops the request and is charged an estimate", async () => {
    await using wire = await startWire({ ...options, script: [{ fault: "silence", text: ["twelve bytes"] }] });
    const tally = createTally();
    for await (const { text } of ask(wire, tally)) if (text.includes("twelve")) break;
    expect(tally.usage).toMatchObject({ outputTokens: 3, estimated: true });
    expect(await wire.model.requests[0].outcome).toBe("dropped");
  });
});

test("a refusal is classified and free, and an endpoint that the format lacks is named", async () => {
  await using wire = await startWire({ embeddingError: () => ({ error: "billing" }) });
  const tally = createTally();
  const ask = (endpoint) =>
    rawAttempt(wire.route, { endpoint, body: '{"model":"m","input":"a"}', inputTokens: 7 }, tally).next();
  await expect(ask("embeddings")).rejects.toMatchObject({ kind: FailureKind.BILLING });
  await expect(ask("count_tokens")).rejects.toMatchObject({ kind: FailureKind.UNSUPPORTED });
  expect(tally.usage).toBeUndefined();
});

test("a caller that is slower than the idle limit still gets the whole stream", async () => {
  const script = [{ text: ["a", "b"], chunkDelayMs: 1 }];
  await using wire = await startWire({ script, limits: { idle_timeout_seconds: 3600 } });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const body = JSON.stringify({ model: "m", stream: true, messages });
  const items = rawAttempt(wire.route, { endpoint: "chat", body, inputTokens: 7 }, createTally());
  const first = await items.next();
  vi.advanceTimersByTime(3_600_001);
  expect(first.value.text + (await textOf(items))).toContain("[DONE]");
});
