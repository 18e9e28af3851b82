import { start as compression } from "@nanohermes/compression";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { startTestRuntime, type TestRuntime } from "@nanohermes/platform/testing";
import { CompressionService, type CompressResponse } from "@nanohermes/proto/compression/v1/compression_pb";
import { type Message, Role } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { textMessage, textOf, toolCallsOf, toolMessage } from "@nanohermes/proto/messages";
import { RouterService } from "@nanohermes/proto/router/v1/router_pb";
import { start as router } from "@nanohermes/router";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type FakeModel, type Reply, type RequestView, startFakeModel } from "../fake-model/index.ts";
import { PROVIDERS, type ProviderName } from "../fake-model/providers.ts";
import { historyFrom } from "../support/any-history.ts";
import { diceOf } from "../support/dice.ts";
import { scaled } from "../support/scale.ts";

const call = { caller: FIRST_USER };
const WINDOW = 8000;
const SUMMARY = "## Completed Actions\n- Read the files: done";
const tools = ["read_file", "patch", "todo"].map((name) => ({
  name,
  description: name,
  parametersJson: '{"type":"object","properties":{}}',
}));

const PROVIDER_NAMES = Object.keys(PROVIDERS) as ProviderName[];
const models = {} as Record<ProviderName, FakeModel>;
let runtime: TestRuntime;

/** One router for every provider. Anthropic writes the summaries. */
beforeAll(async () => {
  for (const provider of PROVIDER_NAMES) {
    models[provider] = await startFakeModel({ provider, contextWindow: 200_000, unconfirmedRules: true });
  }
  const entries = PROVIDER_NAMES.map((name) => [name, { base_url: models[name].url, api_key_env: `KEY_${name}` }]);
  const settings = {
    model: { provider: "anthropic", name: PROVIDERS.anthropic.defaultModel, context_length: WINDOW },
    providers: { ...Object.fromEntries(entries), responses: { ...entries[0]?.[1], api_mode: "responses" } },
    router: { retry_base_seconds: 0.001 },
    auxiliary: { compression: { timeout: 2 } },
  };
  runtime = await startTestRuntime({
    services: { compression, router },
    env: Object.fromEntries(PROVIDER_NAMES.map((name) => [`KEY_${name}`, models[name].apiKey])),
    settings,
  });
});
afterAll(async () => {
  await runtime.stop();
  await Promise.all(Object.values(models).map((model) => model.close()));
});

const nameAt = (provider: ProviderName): string => `${provider}/${PROVIDERS[provider].defaultModel}`;

async function ask(model: string, messages: Message[], contextId: string): Promise<Message> {
  const request = { model, systemPrompt: "You are an agent.", messages, tools, contextId };
  for await (const { kind } of runtime.client("router", RouterService).generate(request, call)) {
    if (kind.case === "failure") throw new Error(kind.value.message);
    if (kind.case === "reply" && kind.value.message) return kind.value.message;
  }
  throw new Error("The router sent no reply.");
}

function compress(messages: Message[], contextWindow = WINDOW, force = true): Promise<CompressResponse> {
  const live = messages.findLastIndex(({ role, synthetic }) => role === Role.USER && !synthetic);
  const request = { messages, liveIndexes: live < 0 ? [] : [live], contextWindow, force };
  return runtime.client("compression", CompressionService).compress(request, call);
}

test("any history, after any compression, is valid for every provider", async () => {
  for (const model of Object.values(models)) model.setScript(() => "Fine.");
  const targets = [...PROVIDER_NAMES.map(nameAt), "responses/gpt-5"];
  let compressed = 0;
  for (let seed = 1; seed <= scaled(300); seed++) {
    const dice = diceOf(seed);
    const response = await compress(historyFrom(dice), dice.pick(2048, 4096, 32_000), dice.pick(true, false));
    if (!response.compressed) continue;
    compressed++;
    for (const target of targets) {
      const reply = await ask(target, response.messages, `seed-${seed}`).catch((cause) => {
        throw new Error(`Seed ${seed} breaks ${target}.`, { cause });
      });
      expect(textOf(reply)).toBe("Fine.");
    }
  }
  expect(compressed).toBeGreaterThan(scaled(300) / 2);
  expect(Object.values(models).flatMap(({ violations }) => violations)).toEqual([]);
});

test.each(["openai", "anthropic", "deepseek", "zhipu"] as const)(
  "%s accepts a history that is compressed again and again in the middle of a turn",
  async (provider) => {
    let steps = 0;
    const script = ({ canCallTools }: RequestView): Reply => {
      if (!canCallTools) return SUMMARY;
      const toolCalls = [
        { name: "read_file", arguments: { path: `${steps}.ts` } },
        { name: "patch", arguments: { new_string: '说"🔥"\n'.repeat(60) } },
        { name: steps++ === 1 ? "todo" : "read_file" },
      ];
      return { reasoning: `Step ${steps}`, toolCalls };
    };
    const model = models[provider];
    for (const scripted of [model, models.anthropic]) scripted.setScript(script);

    let history = [textMessage(Role.USER, "Read every file, then patch them.")];
    for (const rounds of [4, 1, 3, 2]) {
      const contextId = `context-${steps}`;
      for (let round = 0; round < rounds; round++) {
        const reply = await ask(nameAt(provider), history, contextId);
        const results = toolCallsOf(reply).map(({ id, name }) =>
          toolMessage(id, JSON.stringify(name === "todo" ? { todos: ["Ship it"] } : { text: "line 🔥\n".repeat(80) })),
        );
        history = [...history, reply, ...results];
      }
      const response = await compress(history);
      expect(response).toMatchObject({ compressed: true, notice: "", usage: { estimated: false } });
      history = response.messages;
    }
    await ask(nameAt(provider), history, "last");

    const sent = model.requests.at(-1)?.view.messages.map(({ text }) => text) ?? [];
    for (const kept of ["Read every file, then patch them.", SUMMARY, "Ship it"]) {
      expect(sent.filter((text) => text.includes(kept))).toHaveLength(1);
    }
    expect(model.violations).toEqual([]);
  },
);

test.each<[string, Reply, RegExp]>([
  ["answers 529", { fault: "http", status: 529 }, /overloaded/i],
  ["never answers", { fault: "silence" }, /did not finish within 2 s/],
  ["returns an empty string", "", /no usable reply/],
])("if the summary model %s, the user is told and the turn goes on", async (_, fault, reason) => {
  const script = ({ canCallTools }: RequestView): Reply => (canCallTools ? "Port 8123." : fault);
  const model = models.anthropic;
  model.setScript(script);
  const history = Array.from({ length: 41 }, (_, n) =>
    textMessage(n % 2 ? Role.ASSISTANT : Role.USER, n === 20 ? "Use port 8123" : `${n} ${"talk ".repeat(200)}`),
  );
  const originals = history.map(textOf);

  const { messages, notice } = await compress(history);
  expect(notice).toMatch(reason);
  expect(history.map(textOf)).toEqual(originals);
  expect(textOf(await ask("", messages, "next"))).toBe("Port 8123.");
  const sent = model.requests.findLast(({ view }) => view.canCallTools);
  expect(sent?.rawBody).toContain("User: Use port 8123");
  expect(sent?.view.lastUserText).toContain(originals.at(-1));
});
