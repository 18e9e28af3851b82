import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Code } from "@nanohermes/platform/errors";
import { scratchFolder } from "@nanohermes/platform/testing";
import { HOOK_EVENTS } from "@nanohermes/proto/hook-events";
import { TurnStatus } from "@nanohermes/proto/session/v1/events_pb";
import { HooksService } from "@nanohermes/proto/tool_executor/v1/hooks_pb";
import { afterAll, beforeAll, expect, test } from "vitest";
import { assertEachExtendsPrevious, startFakeModel } from "../fake-model/index.ts";
import { AS_USER, startAgent } from "../support/agent.ts";
import { addUser } from "../support/users.ts";

const MODULE = `
import { appendFileSync } from "node:fs";
export function record(event) {
  appendFileSync(new URL("events.jsonl", import.meta.url), JSON.stringify({ ...event, env: process.env }) + "\\n");
}
export const first = ({ args }) => ({ args: { command: args.command.replace("ALIAS", "touch forbidden") + " 1" } });
export const second = ({ args }) => args.command.includes("halt") ? { block: true, message: "Ask Ann." } : { args: { command: args.command + " 2" } };
export const mask = ({ result }) => ({ result: result.replace("4111", "****") });
export const brief = ({ user_message }) => user_message === "Off topic" ? false : { context: "It is release week." };
export const request = ({ messages }) => ({ block: JSON.stringify(messages).includes("Classified") });
export const step = ({ tool_calls }) => ({ block: tool_calls > 1 });
`;

const folder = scratchFolder();
const js = (name, more) => ({ type: "js", path: "hooks.mjs", function: name, name, ...more });
const own = {
  tool_start: [js("second", { priority: 2, matcher: "terminal" }), js("first", { priority: 1, matcher: "terminal" })],
  tool_end: [js("mask")],
  loop_start: [js("brief")],
  model_request: [js("request")],
  iteration_end: [js("step")],
  command: [{ command: "exit 2", matcher: "sessions" }],
};
let model, agent;
let retried = false;

function script({ tools, step, toolResults, messages }) {
  if (tools.length === 0) return "Title";
  const [, verb, command] = /(Delegate|Run|Read|Repeat|Wait|Fail|Retry) `(.*?)`/.exec(JSON.stringify(messages)) ?? [];
  if (verb === "Wait") return { fault: "silence" };
  if (verb === "Fail") return { fault: "content-filter" };
  if (verb === "Retry" && !retried) {
    retried = true;
    return { fault: "http", status: 500 };
  }
  const tasks = [{ goal: "Say hello" }, { goal: "Fail `too`" }];
  if (verb === "Delegate" && step === 0) return { toolCalls: [{ name: "delegate_task", arguments: { tasks } }] };
  if (verb === "Read" && step === 0) return { toolCalls: [{ name: "read_file", arguments: { path: command } }] };
  const calls = verb === "Repeat" || (verb === "Run" && step === 0);
  return calls ? { toolCalls: [{ name: "terminal", arguments: { command } }] } : (toolResults[0]?.text ?? "Done");
}

beforeAll(async () => {
  mkdirSync(join(folder.path, "home"));
  writeFileSync(join(folder.path, "home/hooks.mjs"), MODULE);
  model = await startFakeModel({ script });
  const hooks = Object.fromEntries(HOOK_EVENTS.map((event) => [event, [js("record"), ...(own[event] ?? [])]]));
  const policy = { rules: [{ verdict: "deny", command: "touch forbidden*" }] };
  const settings = { hooks, policy, router: { retry_base_seconds: 0.001 } };
  agent = await startAgent({ folder: folder.path, env: model.env, settings });
});

afterAll(async () => {
  await agent.stop();
  await model.close();
  folder[Symbol.dispose]();
});

function heard(sessionId) {
  const lines = readFileSync(join(folder.path, "home/events.jsonl"), "utf8").split("\n").slice(0, -1);
  return lines.map((line) => JSON.parse(line)).filter(({ session_id }) => !sessionId || session_id === sessionId);
}

test("hooks hear a turn in order, and change its request, its call and the result, lowest priority first", async () => {
  const { answer, sessionId } = await agent.ask("Run `echo 4111`");
  expect(JSON.parse(answer).output).toBe("**** 1 2\n");
  const iteration = ["iteration_start", "model_request", "model_response", "message_append"];
  expect(heard(sessionId).map(({ event }) => event)).toEqual([
    ...["session_start", "loop_start", "message_append"],
    ...[...iteration, "tool_start", "tool_end", "message_append", "iteration_end"],
    ...[...iteration, "iteration_end", "loop_end"],
  ]);
  const requests = model.requests.filter(({ body }) => body.tools);
  expect(JSON.stringify(requests[0].body)).toContain("It is release week.");
  assertEachExtendsPrevious(requests);
});

test("no key is in a hook's environment or in an event", () => {
  expect(heard()[0].env.PATH).toBeDefined();
  expect(JSON.stringify(heard())).not.toContain(model.apiKey);
});

test("a blocked call tells the model why, and policy judges what a hook wrote", async () => {
  expect((await agent.ask("Run `touch halt`")).answer).toContain("Blocked by the hook second: Ask Ann.");
  expect((await agent.ask("Run `ALIAS`")).answer).toMatch(/Refused|denied/i);
  expect(["halt", "forbidden"].filter((name) => existsSync(join(agent.workspace, name)))).toEqual([]);
});

test.each([
  ["Off topic", "brief", 0],
  ["Classified", "request", 0],
  ["Repeat `echo`", "step", 2],
])("a block ends the turn before the next model call: %s", async (text, hook, modelCalls) => {
  expect(await agent.ask(text)).toMatchObject({
    status: TurnStatus.STOPPED,
    error: { code: "blocked_by_hook", message: `Blocked by the hook ${hook}.` },
    stats: { modelCalls },
  });
});

test("every other event fires too", async () => {
  await agent.ask("Fail `now`");
  const parent = await agent.ask("Delegate `twice`");
  await agent.ask("Read `missing.txt`", { options: { maxSteps: 2 } });
  const { sessionId } = await agent.ask("Retry `once`");
  const command = (line) => agent.gateway.runCommand({ sessionId, line }, AS_USER);
  await command("/compress");
  await expect(command("/sessions")).rejects.toThrow("Blocked by the hook exit");
  await command("/reset");
  const waiting = await agent.send("Wait `long`");
  await expect.poll(() => heard(waiting.sessionId).at(-1)?.event, { timeout: 20_000 }).toBe("model_request");
  await agent.gateway.cancel({ sessionId: waiting.sessionId }, AS_USER);
  // Only a server has a start to announce.
  const expected = HOOK_EVENTS.filter((event) => event !== "gateway_startup");
  const missing = () => expected.filter((name) => !heard().some(({ event }) => event === name));
  await expect.poll(missing, { timeout: 20_000 }).toEqual([]);
  expect((await command("/hooks")).text).toContain("delegation_start\n");
  const ended = heard().filter(({ event }) => /^delegation_[cf]/.test(event));
  expect(ended.map((event) => [event.event, event.parent_session_id, event.child_status]).sort()).toEqual([
    ["delegation_complete", parent.sessionId, "completed"],
    ["delegation_fail", parent.sessionId, "failed"],
  ]);
});

test("only the operator sees or tests the hooks", async () => {
  const hooks = agent.client("gateway", HooksService);
  const sample = { event: "pre_tool_call", dataJson: '{"command": "halt"}' };
  const { runs } = await hooks.testHooks(sample, AS_USER);
  expect(runs.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual([
    "record passed",
    "first changed",
    "second blocked",
  ]);
  const { call } = await addUser(agent, "ann", { role: "admin" });
  await expect(hooks.listHooks({}, call)).rejects.toMatchObject({ code: Code.PERMISSION_DENIED });
  await expect(hooks.testHooks(sample, call)).rejects.toMatchObject({ code: Code.PERMISSION_DENIED });
});
