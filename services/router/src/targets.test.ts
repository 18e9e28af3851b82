import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "@nanohermes/platform/config/load";
import { createSealer } from "@nanohermes/platform/sealing";
import { scratchFolder } from "@nanohermes/platform/testing";
import { expect, test } from "vitest";
import { settingsSchema } from "./config.ts";
import { buildDirectory } from "./names/directory.ts";
import { presetAt, presets } from "./presets.ts";
import { NOTHING_STORED } from "./state/stored.ts";

const HOST = "http://127.0.0.1:9/v1";

function resolveMain(dotenv, usersSettings = {}, trust = false) {
  using folder = scratchFolder();
  mkdirSync(join(folder.path, "home"));
  writeFileSync(join(folder.path, "home/config.json"), JSON.stringify(usersSettings));
  writeFileSync(join(folder.path, ".env"), `MODEL_NAME=m\n${dotenv}`);
  const config = loadConfig({ cwd: folder.path, env: { NANOHERMES_HOME: "home", WORK_KEY: "users" }, trust });
  return buildDirectory(config, config.read(settingsSchema), NOTHING_STORED, createSealer(config)).resolve("");
}

function mainModel(...given) {
  const found = resolveMain(...given);
  const { target, accounts } = found.upstreams?.[0] ?? {};
  return found.fix ?? { url: target.baseUrl, headers: target.headers, keys: accounts.map(({ key }) => key) };
}

test("the host that an untrusted folder names gets none of the user's keys or headers", () => {
  const dotenv = `OPENAI_BASE_URL=${HOST}\nOPENAI_API_KEY=folders`;
  const headers = { "x-team": "private" };
  const pooled = { providers: { openai: { api_key_env: ["WORK_KEY", "OPENAI_API_KEY"], headers } } };
  expect(mainModel(dotenv, pooled)).toEqual({ url: HOST, headers: {}, keys: ["folders"] });
  expect(mainModel(dotenv, pooled, true)).toEqual({ url: HOST, headers, keys: ["users", "folders"] });
  expect(mainModel(dotenv, { model: { api_key: "users" } })).toMatch(/not sent to 127\.0\.0\.1:9.*nanohermes trust/);
});

test.each([
  ["gpt-5.2", {}, "chat_completions", false],
  ["gpt-5.6-sol", {}, "responses", true],
  ["gpt-5.3-codex", {}, "responses", false],
  ["gpt-5.6-sol", { api_mode: "chat_completions" }, "chat_completions", false],
  ["gpt-5.6-sol", { extra_body: { reasoning_effort: "none" } }, "chat_completions", false],
  ["gpt-5.6-sol", { base_url: HOST }, "chat_completions", false],
])("OpenAI's %s with %j is called in %s", (name, openai, apiMode, takesChatToo) => {
  const { target } = resolveMain("OPENAI_API_KEY=own", { model: { name }, providers: { openai } }, true).upstreams[0];
  expect([target.apiMode, Boolean(target.takesChatToo)]).toEqual([apiMode, takesChatToo]);
});

test.each([
  ["KIMI_API_KEY", "https://api.moonshot.ai/v1"],
  ["MINIMAX_API_KEY", "https://api.minimax.io/v1"],
  ["GROQ_API_KEY", "https://api.groq.com/openai/v1"],
])("%s works alone, and displaces no other provider", (variable, url) => {
  expect(mainModel(`${variable}=spare`)).toMatchObject({ url, keys: ["spare"] });
  expect(mainModel(`${variable}=spare\nOLLAMA_BASE_URL=${HOST}`)).toMatchObject({ url: HOST });
  expect(mainModel(`${variable}=spare`, { providers: { lab: { base_url: HOST } } })).toMatchObject({ url: HOST });
});

test("MiniMax is known at its address in China", () => {
  expect(presetAt("https://api.minimax.cn/v1")?.name).toBe("minimax");
});

test.each(presets.filter(({ keyVariable }) => keyVariable))("an untrusted .env can set up $name", (preset) => {
  const address = preset.urlVariables?.[0] ?? `${preset.name.toUpperCase()}_BASE_URL`;
  expect(mainModel(`${address}=${HOST}\n${preset.keyVariable}=own`)).toMatchObject({ url: HOST, keys: ["own"] });
});
