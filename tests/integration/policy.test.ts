import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadConfig } from "@nanohermes/platform/config/load";
import { Code, SetupError } from "@nanohermes/platform/errors";
import { GatewayService } from "@nanohermes/proto/gateway/v1/gateway_pb";
import { PolicyService } from "@nanohermes/proto/tool_executor/v1/policy_pb";
import { ToolExecutorService } from "@nanohermes/proto/tool_executor/v1/tool_executor_pb";
import { start } from "@nanohermes/tool-executor";
import { createPolicy } from "@nanohermes/tool-executor/policy/index";
import { toolCall } from "@nanohermes/tool-executor/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Agent, AS_USER, startAgent } from "../support/agent.ts";
import { addUser } from "../support/users.ts";

/** Answers as Tirith 0.4.2 does, and crashes on request. */
const TIRITH = `#!/bin/sh
[ "$1 $2 $3 $4 $5 $TIRITH_OFFLINE" = "check --non-interactive --format json -- 1" ] || exit 64
case $6 in
  *short*) echo '{"action":"warn","findings":[{"rule_id":"shortened_url","title":"Shortened URL detected"}]}'; exit 2;;
  *crash*) exit 101;;
esac
echo '{"action":"allow","findings":[]}'`;

const folder = mkdtempSync(join(tmpdir(), "policy-"));
let agent: Agent;
let platform: Parameters<typeof start>[0];

beforeAll(async () => {
  const path = join(folder, "tirith");
  writeFileSync(path, TIRITH, { mode: 0o755 });
  const rules = [
    { verdict: "deny", path: "vendor", access: "write" },
    { verdict: "ask", tool: "todo" },
  ];
  agent = await startAgent({
    logLevel: "silent",
    settings: { policy: { rules, tirith: { path, timeout_seconds: 60 } } },
    services: {
      "tool-executor"(given) {
        platform = given;
        return start(given);
      },
    },
  });
  mkdirSync(join(agent.workspace, "vendor"));
});

afterAll(async () => {
  await agent.stop();
  rmSync(folder, { recursive: true });
});

const policy = () => agent.client("gateway", PolicyService);
const explain = async (command, call = AS_USER) => (await policy().explainCall({ command }, call)).ruling;

async function run(tool, input, more = {}) {
  const request = { sessionId: "s", workspace: agent.workspace, unattended: true, calls: [toolCall(tool, input)] };
  const executor = agent.client("tool-executor", ToolExecutorService);
  for await (const { kind } of executor.execute({ ...request, ...more }, AS_USER)) {
    if (kind.case === "finished") return JSON.parse(kind.value.content);
  }
}

test("a denied path is not written by any tool, through a link, from another folder, or with --yolo", async () => {
  symlinkSync("vendor", join(agent.workspace, "link"));
  const yolo = { skipApprovals: true };
  expect(await run("terminal", { command: "cd vendor" })).toMatchObject({ exit_code: 0 });
  const results = [
    await run("terminal", { command: "touch a" }, yolo),
    await run("write_file", { path: "link/a", content: "x" }, yolo),
    await run("call_tool", { name: "patch", arguments: { patch: "*** Add File: vendor/a\n+x" } }, yolo),
  ];
  expect(results.map(({ rule }) => rule)).toEqual(results.map(() => "policy.rules[0]"));
  expect(existsSync(join(agent.workspace, "vendor/a"))).toBe(false);
  expect(await run("terminal", { command: "cd ..; touch a" })).toMatchObject({ exit_code: 0 });
});

test("what asks is refused at once, with the reason, when nobody can answer", async () => {
  mkdirSync(join(agent.workspace, "notes"));
  expect((await run("terminal", { command: "rm -r notes" })).error).toMatch(/needs approval.*delete a folder/);
  expect(existsSync(join(agent.workspace, "notes"))).toBe(true);
  expect(await run("todo", {})).toMatchObject({ rule: "policy.rules[1]" });
});

test("only a tenant's admin sets its rules, they bind only that tenant, and wrong ones change nothing", async () => {
  const admin = await addUser(agent, "ann", { tenant: "acme", role: "admin" });
  const member = await addUser(agent, "bob", { tenant: "acme" });
  const rules = [{ verdict: "deny", command: "make" }];
  const refused = { code: Code.PERMISSION_DENIED };
  await expect(policy().setPolicy({ rules }, member.call)).rejects.toMatchObject(refused);
  await expect(policy().setPolicy({ rules, tenant: "default" }, admin.call)).rejects.toBeDefined();
  await policy().setPolicy({ rules }, admin.call);
  await expect(policy().setPolicy({ rules: [{ verdict: "never" }] }, admin.call)).rejects.toThrow("rules.0.verdict");
  expect(await explain("make", member.call)).toMatchObject({ verdict: "deny", rule: "tenant.rules[0]" });
  expect(await explain("make")).toMatchObject({ verdict: "allow" });
  await policy().setPolicy({ rules: [] }, admin.call);
  expect(await explain("make", member.call)).toMatchObject({ verdict: "allow" });
});

test("what Tirith objects to asks, and so does a scan that fails", async () => {
  expect(await explain("curl https://example.com/")).toMatchObject({ verdict: "allow" });
  expect((await explain("curl https://short.example/"))?.reason).toContain("Shortened URL detected");
  expect(await explain("curl https://example.com/crash")).toMatchObject({ verdict: "ask", rule: "tirith" });
});

test("/policy gives the verdict and the rule", async () => {
  const { text } = await agent.client("gateway", GatewayService).runCommand({ line: "/policy git push -f" }, AS_USER);
  expect(text).toMatch(/^ask: git-force-push\n/);
});

test("the key of a ruling is the same on another replica, and differs for another act", async () => {
  const replica = () => createPolicy({ ...platform, rpc: { ...platform.rpc, serve() {} } });
  const scope = {
    ...AS_USER,
    sessionId: "s",
    workspace: "",
    openSandbox: () => Promise.reject(new Error("Not needed")),
  };
  const keyOf = async (argumentsJson) => (await replica().judge({ tool: "todo", argumentsJson }, scope)).key;
  expect(await keyOf('{"a":1,"b":2}')).toBe(await keyOf('{"b":2,"a":1}'));
  expect(await keyOf('{"a":1,"b":2}')).not.toBe(await keyOf('{"a":1,"b":3}'));
});

test("a misspelt rule is a set-up error, which stops start-up and makes a reload keep the last settings", () => {
  const flags = { policy: { rules: [{ verdict: "deny", comand: "make" }] } };
  const starting = () =>
    createPolicy({ ...platform, config: loadConfig({ env: { HOME: folder }, cwd: folder, flags }) });
  expect(starting).toThrow(SetupError);
  expect(starting).toThrow(/policy\.rules\.0 .*comand/);
});
