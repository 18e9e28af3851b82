import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { Recovery, Verdict } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { defineTool } from "@nanohermes/proto/tools";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import * as z from "zod";
import { type Bench, type Replica, startBench } from "../testing.ts";
import { startGitHost } from "./testing.ts";

const VALUE = "mk-7Qz9'Lp4v$Tw8Rn2Yb6Hc";
const PROVIDER_KEY = "dummy-provider-key-4471";
const ME = { caller: FIRST_USER };
const remembered: string[] = [];
const memory = defineTool({
  name: "memory",
  description: "Remembers.",
  parameters: z.object({ content: z.string() }),
  recovery: Recovery.KEYED,
  run: async ({ content }) => ({ count: remembered.push(content) }),
});

let bench: Bench;
let executor: Replica;
beforeAll(async () => {
  bench = await startBench([memory], {
    settings: {
      tools: { max_blob_bytes: 100_000 },
      terminal: { allow_other_users: true },
      secrets: { max_per_user: 3 },
      policy: {
        rules: [
          { verdict: "deny", tool: "terminal", arguments: { command: "*$*PRODUCTION*" } },
          { verdict: "allow", tool: ["terminal", "process"] },
        ],
      },
    },
    env: { OPENAI_API_KEY: PROVIDER_KEY, GIT_TERMINAL_PROMPT: "0", GIT_CONFIG_NOSYSTEM: "1" },
  });
  executor = await bench.startReplica();
  await executor.secrets.setSecret({ name: "TOKEN", value: VALUE }, ME);
});
afterAll(() => bench.stop());

const terminal = async (command: string, more = {}) => (await executor.run("terminal", { command, ...more })).json;
const write = (name: string, text: string) => writeFileSync(join(bench.workspace, name), text);

test("only a command that names a secret gets it, and nothing of it stays in the job's files", async () => {
  const used = await terminal('export COPY="$TOKEN"; printf %s "$TOKEN" > used; ps -A -ww -o args > ps; env > env');
  expect(bench.read("used")).toBe(VALUE);
  expect(used.note).toContain("do not carry over");
  expect(bench.read("ps")).not.toContain("Tw8Rn2Yb6Hc");
  expect(bench.read("env")).not.toContain("__nh");
  const files = readdirSync(bench.jobsFolder, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  expect(files.length).toBeGreaterThan(0);
  expect(files.map((file) => readFileSync(join(file.parentPath, file.name))).join()).not.toContain("Tw8Rn2Yb6Hc");
  expect((await terminal("printenv TOKEN COPY")).output).toBe("");
});

test("a rule can keep one secret from every command", async () => {
  await executor.secrets.setSecret({ name: "PRODUCTION", value: "production-value" }, ME);
  const { verdict } = await executor.run("terminal", { command: 'echo "$PRODUCTION" > production' });
  expect([verdict, bench.read("production")]).toEqual([Verdict.REFUSED, ""]);
  await executor.secrets.deleteSecret({ name: "PRODUCTION" }, ME);
});

test("another user neither sees nor gets it", async () => {
  const caller = { ...FIRST_USER, userId: "other" };
  expect((await executor.secrets.listSecrets({}, { caller })).secrets).toEqual([]);
  await expect(executor.secrets.deleteSecret({ name: "TOKEN" }, { caller })).rejects.toThrow("no secret named TOKEN");
  expect((await executor.run("terminal", { command: 'echo "<$TOKEN>"' }, { caller })).json.output).toBe("<>\n");
});

test("a result and its blob are redacted, also where the output was cut", async () => {
  const { output } = await terminal('for i in $(seq 6000); do echo "$TOKEN"; done');
  const kept = `${output}${[...bench.blobs.values()].map((blob) => Buffer.from(blob)).join()}`;
  expect(kept).toContain("bytes were not kept");
  for (let at = 0; at + 4 <= VALUE.length; at++) expect(kept).not.toContain(VALUE.slice(at, at + 4));
});

test("a poll shows no part of a secret that is half written, or that starts before the latest output", async () => {
  const script = `printf %s "\${TOKEN:0:12}"; read; printf '%s%1990s' "\${TOKEN:12}" ''`;
  const { session_id } = await terminal(script, { background: true });
  const act = async (action: string) => (await executor.run("process", { action, session_id })).json;
  await vi.waitFor(async () => expect((await act("poll")).latest_output).toBe("[secret:TOKEN]"), { timeout: 30_000 });
  await act("close");
  expect((await act("wait")).latest_output).toMatch(/^\[secret:TOKEN\] +$/);
});

test("a file is redacted across its chunks, from any column, and in a search that cuts its line", async () => {
  write("long", `${"x".repeat(65_530)}${VALUE}!\n${"y".repeat(490)}${VALUE}\n`);
  const read = await executor.run("read_file", { path: "long", column: 65_535, limit: 1 });
  expect(read.json.content).toBe("1|ret:TOKEN]!");
  const found = await executor.run("search_files", { path: "long", pattern: "yyy" });
  expect(found.content).toContain("y[secret:TOKEN]");
});

test("context files and memory are redacted, and the model is told only names", async () => {
  write("AGENTS.md", `Use ${VALUE}.`);
  expect(await executor.client.readContextFiles({ workspace: bench.workspace }, ME)).toMatchObject({
    secretNames: ["TOKEN"],
    files: [{ content: "Use [secret:TOKEN]." }],
  });
  await executor.run("memory", { content: `It is ${VALUE}` });
  expect(remembered).toEqual(["It is [secret:TOKEN]"]);
});

test("a provider's key is masked, and its mask never reaches the disk", async () => {
  const text = `key=${PROVIDER_KEY}\nport=1\n`;
  write("app.ini", text);
  expect((await terminal("env > env; cat app.ini")).output).toBe("key=[secret:OPENAI_API_KEY]\nport=1\n");
  expect(bench.read("env")).not.toContain(PROVIDER_KEY);
  const content = "key=[secret:OPENAI_API_KEY]\nport=2\n";
  for (const [tool, input] of [
    ["write_file", { path: "app.ini", content }],
    ["patch", { path: "app.ini", old_string: "port=1\n", new_string: content }],
    ["terminal", { command: `echo '${content}' > app.ini` }],
  ] as const) {
    expect((await executor.run(tool, input)).json.error).toContain("only stands for a hidden value");
  }
  await executor.run("patch", { path: "app.ini", old_string: "port=1", new_string: "port=2" });
  expect(bench.read("app.ini")).toBe(text.replace("port=1", "port=2"));
});

test("the file tools refuse the product's own keys and data, through a link too", async () => {
  symlinkSync(join(bench.jobsFolder, "../.."), join(bench.workspace, "link"));
  for (const name of ["data/encryption.key", "config.json", ".env", "logs/session.jsonl"]) {
    const { verdict, json } = await executor.run("read_file", { path: `link/${name}` });
    expect([verdict, json.error]).toEqual([Verdict.REFUSED, expect.stringContaining("own keys or data")]);
  }
});

test("a change reaches another replica, and an old value stays hidden until it is erased", async () => {
  const other = await bench.startReplica();
  const show = async () => (await other.run("terminal", { command: 'echo "<$OLD>"; cat old' })).json.output;
  write("old", "first-value");
  expect(await show()).toBe("<>\nfirst-value");
  await executor.secrets.setSecret({ name: "OLD", value: "first-value" }, ME);
  await executor.secrets.setSecret({ name: "OLD", value: "second-value" }, ME);
  const shows = (text: string) => vi.waitFor(async () => expect(await show()).toBe(text), { timeout: 30_000 });
  await shows("<[secret:OLD]>\n[secret:OLD]");
  await executor.secrets.deleteSecret({ name: "OLD" }, ME);
  await shows("<>\n[secret:OLD]");
  await executor.secrets.deleteSecret({ name: "OLD", erase: true }, ME);
  await shows("<>\nfirst-value");
});

test("Git clones and pushes with a host's credential, stores it nowhere, and gives it to no other host", async () => {
  const home = join(bench.workspace, "..");
  mkdirSync(join(home, "other"));
  using other = await startGitHost(join(home, "other"), "someone:else");
  using host = await startGitHost(home, "ada:git-token-5521", other.origin);
  writeFileSync(join(home, ".gitconfig"), "[credential]\nhelper=store\n[user]\nname=A\nemail=a@example.com\n");
  await executor.secrets.setGitCredential({ host: `${host.origin}/x`, username: "ada", value: "git-token-5521" }, ME);

  const work = "git -C c commit --allow-empty -m hello && git -C c push origin HEAD";
  expect(await terminal(`git clone ${host.origin}/repo.git c && ${work}`)).toMatchObject({ exit_code: 0 });
  expect(host.subjects()).toBe("hello\n");
  expect(existsSync(join(home, ".git-credentials"))).toBe(false);
  for (const url of [`${other.origin}/repo.git`, `${host.origin}/moved.git`]) {
    expect(await terminal(`git clone ${url} d`)).toMatchObject({ exit_code: 128 });
  }
  expect(other.seen).toEqual([undefined, undefined]);
  expect((await terminal("git --version; env")).output).not.toContain("NANOHERMES_GIT");
});

test("bad input is refused with the fix, and without being repeated", async () => {
  const caller = { ...FIRST_USER, userId: "careless" };
  const set = (name: string, value = VALUE) => executor.secrets.setSecret({ name, value }, { caller });
  const setGit = (host: string, value = VALUE) => executor.secrets.setGitCredential({ host, value }, { caller });
  await expect(set(VALUE)).rejects.toThrow(/^A secret's name is .*GITHUB_TOKEN\.$/);
  await expect(set("LD_PRELOAD")).rejects.toThrow("changes how commands run");
  await expect(set("A", "short")).rejects.toThrow("8 characters or more");
  await expect(set("A", "has a \0 in it")).rejects.toThrow("no NUL");
  await expect(setGit("*.example.com")).rejects.toThrow("Name one host");
  await expect(setGit("example.com", "two lines\nhost=b")).rejects.toThrow("one short line");
  for (const name of ["A", "B", "C", "C"]) await set(name);
  await expect(set("D")).rejects.toThrow("secrets.max_per_user");
});
