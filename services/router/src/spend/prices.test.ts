import { create } from "@bufbuild/protobuf";
import { loadConfig } from "@nanohermes/platform/config/load";
import { scratchFolder } from "@nanohermes/platform/testing";
import { formatCost } from "@nanohermes/proto/amounts";
import { UsageSchema } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { addUsage } from "@nanohermes/proto/messages";
import { calcPrice } from "@pydantic/genai-prices";
import { expect, test } from "vitest";
import { presets } from "../presets.ts";
import { createPrices } from "./prices.ts";
import { dollarsFor } from "./rates.ts";
import { readSpendSettings } from "./settings.ts";

function settingsFrom(flags) {
  using folder = scratchFolder();
  return readSpendSettings(loadConfig({ cwd: folder.path, flags, env: { NANOHERMES_HOME: folder.path } }));
}

async function costOf([provider, model, baseUrl = "http://127.0.0.1:9/v1"], usage, spend = {}) {
  const prices = createPrices(settingsFrom({ spend }));
  await prices.load();
  const price = prices.priceOf({ provider, model, baseUrl });
  return price && dollarsFor(create(UsageSchema, usage), price);
}

const MILLION_IN = { inputTokens: 1e6 };

test("each token is priced once, at its own rate", async () => {
  const sonnet = ["anthropic", "claude-sonnet-4-5"];
  const written = { inputTokens: 12_003, cacheWriteTokens: 12_000 };
  expect(await costOf(sonnet, written)).toBeCloseTo((3 * 3 + 12_000 * 3.75) / 1e6, 12);
  expect(await costOf(sonnet, { ...written, longCacheWriteTokens: 2000 })).toBeCloseTo(
    (3 * 3 + 10_000 * 3.75 + 2000 * 6) / 1e6,
    12,
  );
  const cached = { inputTokens: 2459, cachedTokens: 2455, outputTokens: 10, reasoningTokens: 6 };
  expect(await costOf(["openai", "gpt-4o"], cached)).toBeCloseTo((4 * 2.5 + 2455 * 1.25 + 10 * 10) / 1e6, 12);
});

test.each([1000, 200_000, 200_001])(
  "a prompt of %i tokens costs what the table's own calculator says",
  async (size) => {
    const expected = calcPrice({ input_tokens: size, cache_read_tokens: 500, output_tokens: 70 }, "gemini-2.5-pro");
    const usage = { inputTokens: size, cachedTokens: 500, outputTokens: 70 };
    expect(await costOf(["gemini", "gemini-2.5-pro"], usage)).toBeCloseTo(expected.total_price, 12);
  },
);

test.each(presets.filter(({ baseUrl }) => baseUrl?.startsWith("https:")))(
  "money limits hold the default model of $name",
  async ({ name, defaultModel, baseUrl }) => {
    expect(await costOf([name, defaultModel, baseUrl], MILLION_IN)).toBeGreaterThan(0);
  },
);

test("the address decides who bills, a relay has list prices, and a self-hosted model has none", async () => {
  const routed = calcPrice({ input_tokens: 1e6 }, "openai/gpt-4.1", { providerId: "openrouter" }).total_price;
  expect(await costOf(["OpenAI", "openai/gpt-4.1", "https://openrouter.ai/api/v1"], MILLION_IN)).toBeCloseTo(routed);
  expect(await costOf(["cliproxyapi", "GPT-5"], MILLION_IN)).toBeCloseTo(1.25);
  expect(await costOf(["ollama", "deepseek-r1"], MILLION_IN)).toBeUndefined();
  expect(await costOf(["openai", "my-own-model"], MILLION_IN)).toBeUndefined();
});

test("the operator's price comes first, the most exact one winning, in any currency that has a rate", async () => {
  const prices = {
    "gpt-4.1": { input: 14, output: 0 },
    "azure/gpt-4.1": { input: 5, output: 0, currency: "USD" },
    "ollama/*": { input: 0, output: 0 },
  };
  const spend = { currency: "CNY", exchange_rates: { CNY: 7 }, prices };
  expect(await costOf(["openai", "gpt-4.1"], { ...MILLION_IN, cachedTokens: 5e5 }, spend)).toBeCloseTo(2);
  expect(await costOf(["azure", "gpt-4.1"], MILLION_IN, spend)).toBeCloseTo(5);
  expect(await costOf(["ollama", "llama3"], MILLION_IN, spend)).toBe(0);
});

test.each([
  [{ spend: { currency: "CNY" } }, "spend.exchange_rates.CNY"],
  [{ spend: { prices: { m: { input: 1, output: 1, currency: "EUR" } } } }, "spend.exchange_rates.EUR"],
  [{ budgets: { user: { day: { money: 5, currency: "JPY" } } } }, "spend.exchange_rates.JPY"],
  [{ spend: { prices: { m: { input: -1, output: 1 } } } }, "spend.prices.m.input"],
  [{ budgets: { user: { week: { money: 5 } } } }, "week"],
  [{ budgets: { users: { day: { money: 5 } } } }, "users"],
  [{ budgets: { user: { day: { money: "$5" } } } }, "budgets.user.day.money"],
])("%j stops the start and names the setting", (flags, named) => {
  expect(() => settingsFrom(flags)).toThrow(named);
});

test("sessions and jobs have a money limit by default, and tenants, users and keys have none", () => {
  const daily = [{ period: "day", unit: "money", amount: 100, currency: "USD" }];
  expect(settingsFrom({}).defaults).toMatchObject({ tenant: [], user: [], key: [], session: daily, job: daily });
  expect(settingsFrom({ budgets: { job: { day: { money: "off" } } } }).defaults.job).toEqual([]);
});

test("a sum with unpriced tokens says so, and no cost ever reads as zero", () => {
  const priced = create(UsageSchema, { inputTokens: 5, cost: { amount: 0.000_001_5, currency: "USD" } });
  const unpriced = create(UsageSchema, { inputTokens: 5 });
  const sums = [addUsage(priced, priced), addUsage(create(UsageSchema), priced), addUsage(unpriced, priced)];
  expect([...sums, addUsage(unpriced, undefined)].map(({ cost }) => formatCost(cost))).toEqual([
    "$0.000003",
    "$0.0000015",
    "$0.0000015 + unknown",
    "unknown",
  ]);
  expect(formatCost({ amount: 1234.5, currency: "CNY", partial: false })).toBe("1,234.50 CNY");
});

test("DashScope's models cost what their region and their prompt's length say", async () => {
  const at = (host, provider = "openai") => [provider, "qwen3.6-plus", `https://${host}/compatible-mode/v1`];
  const usage = { inputTokens: 100_000, cachedTokens: 50_000, outputTokens: 10_000 };
  expect(await costOf(at("dashscope-intl.aliyuncs.com"), usage)).toBeCloseTo(0.025 + 0.0025 + 0.03, 9);
  expect(await costOf(at("dashscope.aliyuncs.com"), MILLION_IN)).toBeCloseTo(1.101, 9);
  expect(await costOf(["dashscope", "qwen3.6-plus-2026-04-02"], { outputTokens: 1e6 })).toBeCloseTo(1.651, 9);
  expect(await costOf(at("dashscope-us.aliyuncs.com", "dashscope"), usage)).toBeUndefined();
  expect(await costOf(["ollama", "qwen3.6-plus"], usage)).toBeUndefined();
});
