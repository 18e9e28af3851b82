import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@nanohermes/platform/testing";
import { type RequestView, startFakeModel } from "@nanohermes/tests/fake-model";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Agent, AS_USER, startAgent } from "../support/agent.ts";
import { runCommand, startCommand, startServe } from "../support/command.ts";
import { calling } from "../support/replies.ts";
import { scaled } from "../support/scale.ts";
import { OPENROUTER_KEY, TINKER_KEY, writeCheckout } from "../support/tinker-atropos.ts";
import { addUser } from "../support/users.ts";

const PATIENT = { timeout: 40_000, interval: 50 };
const scratch = scratchFolder();
const at = (...names: string[]): string => join(scratch.path, ...names);
const linesOf = (...names: string[]) =>
  readFileSync(at(...names), "utf8")
    .split("\n")
    .flatMap((line) => (line ? JSON.parse(line) : []));
const jsonl = (rows: readonly unknown[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

let model: Awaited<ReturnType<typeof startFakeModel>>;
beforeAll(async () => {
  model = await startFakeModel({ script: [] });
});
afterAll(async () => {
  await model.close();
  scratch[Symbol.dispose]();
});

describe("a batch", () => {
  const KEY = "dummy-key-of-the-agent";
  const HIDDEN = "correct horse battery";
  const PASTED = `ghp_${"aB3".repeat(12)}`;
  const options = () => ({
    home: at("home"),
    cwd: scratch.path,
    env: { ...model.env, NANOHERMES_API_KEY: KEY, NANOHERMES_LEARNING_MODE: "off" },
  });

  test("killed halfway and resumed, has each result once and asks no finished prompt again", async () => {
    const [size, parallel] = [scaled(1000), 8];
    const prompts = Array.from({ length: size }, (_, n) => ({ prompt: `Question ${n}.`, n }));
    writeFileSync(at("big.jsonl"), `{"prompt": "cut sh\n${jsonl(prompts)}`);
    const asked: number[] = [];
    let isHeld = true;
    model.setScript(({ lastUserText }) => {
      const n = Number(/Question (\d+)/.exec(lastUserText)?.[1]);
      asked.push(n);
      return isHeld && n >= size / 2 ? { fault: "silence" } : `Answer ${n}.`;
    });
    const args = ["batch", "big.jsonl", "--parallel", `${parallel}`, "--json"];
    const half = Math.ceil(size / 2);
    {
      await using first = startCommand(args, options());
      await expect.poll(() => asked.length, { ...PATIENT, timeout: 200_000 }).toBe(half + parallel);
      expect(first.stderr).toContain("Line 1 is left out: it is not JSON");
      expect((await runCommand(args, options())).stderr).toContain("Another command is running the batch");
    }
    // As if the kill had also come between the end of a turn and the end of its line.
    const written = linesOf("big.batch", "results.jsonl");
    expect(written).toHaveLength(half);
    writeFileSync(at("big.batch", "results.jsonl"), jsonl(written).slice(0, -40));

    isHeld = false;
    asked.length = 0;
    await using second = startCommand(args, options());
    const { code, stdout } = await second.exited;
    expect(JSON.parse(stdout)).toMatchObject({ completed: size, failed: 0, remaining: 0, bad_lines: [{ line: 1 }] });
    expect(code).toBe(1);
    expect(asked.toSorted((a, b) => a - b)).toEqual(prompts.slice(half).map(({ n }) => n));
    const results = linesOf("big.batch", "results.jsonl");
    expect(results.map(({ answer, metadata }) => [answer, metadata.n])).toEqual(
      prompts.map(({ n }) => [`Answer ${n}.`, n]),
    );
  }, 400_000);

  test("on a server, retries only what failed, stops in an outage, and exports without secrets", async () => {
    await using server = await startServe(options());
    const run = (...args: string[]) => runCommand([...args, "--url", server.url], options());
    await fetch(`${server.url}/v1/secrets/DEPLOY_WORD`, {
      method: "PUT",
      headers: { authorization: `Bearer ${KEY}`, "content-type": "application/json" },
      body: JSON.stringify({ value: HIDDEN }),
    });
    writeFileSync(at("long.txt"), "Plenty of words on this line.\n".repeat(400));
    const prompt = `Read it. My keys are ${HIDDEN}, ${PASTED} and ${KEY}.`;
    writeFileSync(
      at("small.jsonl"),
      jsonl([
        { id: "read", prompt, split: "train" },
        { id: 2, prompt: "Refuse." },
      ]),
    );
    const reading = ({ step }: RequestView) =>
      step === 0 ? calling("read_file", { path: "long.txt" }) : `It is long, and ${HIDDEN} is not in it.`;
    model.setScript((request) =>
      request.lastUserText.includes("Refuse.") ? { fault: "content-filter" } : reading(request),
    );
    const first = await run("batch", "small.jsonl", "-t", "file");
    expect(first.stdout).toMatch(/1 of 2 prompts completed.*\n1 did not, and --retry-failed asks again. Line 2: /);

    const exported = await run("export", "gpt", "--trajectories", "sharegpt", "--batch", "small.batch");
    expect(exported.stdout).toContain("Prompt 2 is left out: its status is failed");
    const [{ conversations }] = linesOf("gpt", "trajectories.jsonl");
    expect(conversations.map(({ from }: { from: string }) => from)).toEqual(["system", "human", "gpt", "tool", "gpt"]);
    expect(conversations[1].value).toBe(
      "Read it. My keys are [secret:DEPLOY_WORD], [secret] and [secret:NANOHERMES_API_KEY].",
    );
    expect(conversations[4].value).toBe("It is long, and [secret:DEPLOY_WORD] is not in it.");
    const [entry] = linesOf("gpt", "index.jsonl");
    expect(entry).toMatchObject({ id: "read", metadata: { split: "train" }, compressed: false });

    const budget = entry.tokens - 2000;
    await run("export", "chat", "--trajectories", "openai", "--batch", "small.batch", "--max-tokens", `${budget}`);
    const [example] = linesOf("chat", "trajectories.jsonl");
    expect(JSON.stringify(example).length / 4).toBeLessThanOrEqual(budget);
    expect(example.messages[3].content).toMatch(/\[\d+ characters left out\]/);
    // The fake holds the example to OpenAI's rules for a request.
    model.setScript(() => "Fine.");
    const replayed = await fetch(`${model.env.OPENAI_BASE_URL}/chat/completions`, {
      method: "POST",
      headers: { authorization: `Bearer ${model.env.OPENAI_API_KEY}`, "content-type": "application/json" },
      body: JSON.stringify({ model: entry.model, ...example }),
    });
    expect(replayed.status).toBe(200);

    const before = model.requests.length;
    appendFileSync(at("small.jsonl"), jsonl(["A new one."]));
    expect((await run("batch", "small.jsonl", "--retry-failed")).code).toBe(0);
    expect(model.requests.length - before).toBe(2);
    expect(linesOf("small.batch", "results.jsonl").map(({ attempt }) => attempt)).toEqual([1, 2, 1]);

    model.setScript(() => ({ fault: "content-filter" }));
    writeFileSync(at("outage.jsonl"), jsonl(Array(40).fill("Again.")));
    const outage = await run("batch", "outage.jsonl", "--json");
    expect(outage.stderr).toContain("prompts in a row failed");
    expect(JSON.parse(outage.stdout).remaining).toBeGreaterThanOrEqual(17);
  }, 120_000);
});

describe("the training tools", () => {
  const checkout = at("tinker's atropos");
  const start = () =>
    startAgent({
      folder: at("trainer-home"),
      env: { ...model.env, TINKER_API_KEY: TINKER_KEY, OPENROUTER_API_KEY: OPENROUTER_KEY, FAL_KEY: "dummy" },
      settings: {
        // These are only ever listed.
        web: { searxng: { base_url: model.url } },
        browser: { cdp_url: model.url },
        image_gen: { base_url: model.url },
        rl: { directory: checkout, api_port: 18_765, test_base_url: model.url },
        terminal: { allow_other_users: true, notice_window_seconds: 0.1 },
        tools: { lease_seconds: 2 },
      },
    });
  let agent: Agent;
  let sessionId: string | undefined;

  async function use(name: string, args: object = {}, more: Parameters<Agent["ask"]>[1] = {}) {
    model.setScript(({ step, lastUserText, toolResults }) => {
      if (!lastUserText.includes("Use the tool.")) return "Noted.";
      return step === 0 ? calling("call_tool", { name, arguments: args }) : `${toolResults[0]?.text}`;
    });
    const ended = await agent.ask("Use the tool.", { sessionId, options: { skipApprovals: true }, ...more });
    if (!more.call) sessionId = ended.sessionId;
    return JSON.parse(ended.answer.split("\n")[0] as string);
  }
  const untilRun = (run_id: string, wanted: object) =>
    expect.poll(() => use("rl_check_status", { run_id }), { ...PATIENT, interval: 300 }).toMatchObject(wanted);
  const living = (): string[] =>
    readFileSync(join(checkout, "pids"), "utf8")
      .trim()
      .split("\n")
      .filter((pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout.toString()));

  beforeAll(async () => {
    mkdirSync(at("trainer-home"));
    agent = await start();
  });
  afterAll(async () => {
    if (sessionId) await agent.gateway.deleteSession({ sessionId }, AS_USER);
    await agent.stop();
  });

  test("appear only with a checkout and a key, and the operator's key is nobody else's", async () => {
    expect((await use("rl_list_environments")).error).toContain("There is no tool named");
    writeCheckout(checkout);
    sessionId = undefined;
    expect((await use("rl_list_environments")).environments).toMatchObject([
      { name: "sums", description: "Adds two numbers." },
    ]);
    const { call } = await addUser(agent, "bob");
    expect((await use("rl_list_environments", {}, { call, sessionId: undefined })).error).toContain(
      "There is no tool named",
    );
  });

  test("with the web, browser and media tools on as well, the first request stays within 2,000 tokens", async () => {
    model.setScript(() => "Hello.");
    await agent.ask("hi");
    const { body, view } = model.requests.at(-1);
    const media = "vision_analyze image_generate text_to_speech";
    for (const name of `web_search web_extract weather_query browser_* ${media} rl_*`.split(" ")) {
      expect(view.system).toContain(name);
    }
    const text = body.messages.map(({ content }) => content).join("") + JSON.stringify(body.tools);
    expect(countTokens(text)).toBeLessThanOrEqual(2000);
  });

  test("refuse a bad config, and ask before they spend", async () => {
    expect((await use("rl_start_training")).error).toContain("rl_select_environment");
    expect(await use("rl_select_environment", { name: "../x" })).toMatchObject({ environments: ["sums"] });
    await use("rl_select_environment", { name: "sums" });
    const edit = (field: string, value: unknown) => use("rl_edit_config", { field, value });
    expect((await edit("total_step", 3)).nearest).toContain("total_steps");
    expect((await edit("total_steps", "many")).error).toContain("a whole number");
    expect((await edit("rollout_server_url", "http://x.example")).error).toContain("locked");
    await edit("group_size", 12);
    expect((await use("rl_start_training")).error).toContain("env.batch_size (128) must be a multiple");
    await edit("batch_size", 48);
    await edit("total_steps", "3");
    await edit("tokenizer_name", "Qwen/Qwen3-4B");
    expect((await use("rl_get_current_config")).fields).toMatchObject({
      "env.total_steps": 3,
      "tinker.learning_rate": 4e-5,
    });
    expect(JSON.stringify(await use("rl_start_training", {}, { options: { unattended: true } }))).toContain(
      "spends money",
    );
    expect((await use("rl_list_runs")).count).toBe(0);
  });

  test("test an environment on each model, and keep the key off the disk", async () => {
    const { models_tested, folder } = await use("rl_test_inference", {
      num_steps: 2,
      group_size: 4,
      models: ["no/such", "a/b"],
    });
    expect(models_tested).toMatchObject([
      { model: "no/such", log: expect.stringContaining("not a valid model ID") },
      { model: "a/b", steps_tested: 2, completions: 8, accuracy: 0.25, mean_score: -0.5 },
    ]);
    const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
    expect(JSON.stringify([models_tested, files])).not.toContain(OPENROUTER_KEY);
  });

  test("see a run through a restart to its results", async () => {
    const { run_id } = await use("rl_start_training");
    await untilRun(run_id, { status: "running", steps_done: 2, total_steps: 3, model: "Qwen/Qwen3-4B" });
    await agent.stop();
    agent = await start();
    expect(living()).toHaveLength(3);
    expect((await use("rl_start_training")).error).toContain(`${run_id} is running`);
    writeFileSync(join(checkout, "go"), "");
    const isTold = () =>
      model.requests.slice(-3).some((request) => JSON.stringify(request).includes(`${run_id} completed`));
    await expect.poll(isTold, { ...PATIENT, interval: 200 }).toBe(true);
    expect(await use("rl_get_results", { run_id })).toMatchObject({
      status: "completed",
      history: [{ step: 1, loss: 8.5, reward: 0 }, { step: 2 }, { step: 3, loss: 6.5, reward: 0.5 }],
      weights: "tinker://abc/sampler_weights/step_3",
    });
    expect(living()).toEqual([]);
  }, 90_000);

  test("stop a run, and tell of a failed step and a port that is taken", async () => {
    rmSync(join(checkout, "go"));
    const { run_id } = await use("rl_start_training");
    await untilRun(run_id, { steps_done: 2 });
    expect((await use("rl_stop_training", { run_id })).status).toBe("stopped");
    expect(living()).toEqual([]);

    writeFileSync(join(checkout, "go"), "fail");
    const logs = { trainer: expect.stringContaining("no credit for [secret:TINKER_API_KEY]") };
    await untilRun((await use("rl_start_training")).run_id, { status: "failed", logs });
    writeFileSync(join(checkout, "port-taken"), "");
    await untilRun((await use("rl_start_training")).run_id, { error: expect.stringContaining("port 18765 is taken") });
    const { runs } = await use("rl_list_runs");
    expect(runs.map(({ status }: { status: string }) => status)).toEqual(["failed", "failed", "stopped", "completed"]);
  }, 90_000);
});
