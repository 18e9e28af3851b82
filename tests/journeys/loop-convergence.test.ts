import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TurnStatus } from "@nanohermes/proto/session/v1/events_pb";
import { expect, test } from "vitest";
import { byStep, calling } from "../support/replies.ts";
import { shareAgent } from "../support/shared-agent.ts";

const app = shareAgent();
const file = (name) => join(app.agent.workspace, name);
const obedient = (next) => (request) => (request.canCallTools ? next(request) : "Here is what I have.");
const warnings = (request) => request.messages.filter(({ text }) => text.includes("[Warning:"));

async function expectUsable(sessionId) {
  app.play(["Still here."]);
  expect(await app.agent.ask("hello?", { sessionId })).toMatchObject({ status: TurnStatus.COMPLETED });
}

test("a call repeated for ever gets a warning, then a stop with a reason", async () => {
  writeFileSync(file("a.txt"), "same");
  const requests = app.play(obedient(() => calling("read_file", { path: "a.txt" })));
  const ended = await app.agent.ask("go");
  expect(ended).toMatchObject({
    status: TurnStatus.STOPPED,
    answer: "Here is what I have.",
    error: { code: "repeated_calls" },
  });
  expect(requests.map((request) => warnings(request).length)).toEqual([0, 0, 0, 1, 1, 1, 1]);
  await expectUsable(ended.sessionId);
});

test("a cycle of commands is caught too", async () => {
  const requests = app.play(obedient(({ step }) => calling("terminal", { command: `echo ${step % 2}` })));
  expect((await app.agent.ask("go")).error.code).toBe("repeated_calls");
  expect(requests).toHaveLength(8);
});

test("running the same failing test between different edits is not a repeat", async () => {
  const requests = app.play(({ step }) => {
    if (step === 16) return "Done.";
    return step % 2
      ? calling("terminal", { command: "exit 1" })
      : calling("write_file", { path: "a", content: `${step}` });
  });
  expect((await app.agent.ask("go")).status).toBe(TurnStatus.COMPLETED);
  expect(warnings(requests.at(-1))).toEqual([]);
});

test("calls that keep failing get a warning, then a stop", async () => {
  const requests = app.play(obedient(({ step }) => calling("read_file", { path: `missing-${step}` })));
  expect((await app.agent.ask("go")).error.code).toBe("repeated_errors");
  expect(warnings(requests.at(-1))).toHaveLength(1);
});

test("the step budget is on by default, warns, and withdraws the tools for the last step", async () => {
  const requests = app.play(obedient(({ step }) => calling("search_tools", { query: `select:todo,n${step}` })));
  const ended = await app.agent.ask("go");
  expect(ended).toMatchObject({ status: TurnStatus.STOPPED, error: { code: "step_limit" }, stats: { modelCalls: 90 } });
  expect(requests.findIndex((request) => !request.canCallTools)).toBe(89);
  expect(warnings(requests.at(-1))).toMatchObject([{ text: expect.stringContaining("18 steps are left") }]);
});

test("a model that calls a tool after they were withdrawn is stopped, and the call does not run", async () => {
  app.play(({ step }) => calling("terminal", { command: `echo ${step} >> log` }));
  const ended = await app.agent.ask("go", { options: { maxSteps: 3 } });
  expect(ended).toMatchObject({ status: TurnStatus.STOPPED, error: { code: "step_limit" } });
  expect(readFileSync(file("log"), "utf8")).toBe("0\n1\n");
  await expectUsable(ended.sessionId);
});

test("an unknown tool gets the nearest names, and a second miss forces an answer", async () => {
  const requests = app.play(obedient(({ step }) => calling(step ? "teleport" : "read_fil")));
  expect(await app.agent.ask("go")).toMatchObject({ status: TurnStatus.COMPLETED, answer: "Here is what I have." });
  expect(requests[1].lastMessage.text).toContain("read_file");
  expect(requests.map(({ canCallTools }) => canCallTools)).toEqual([true, true, false]);
});

test("a missing argument takes its default or goes back as an error, and is never invented", async () => {
  writeFileSync(file("a.txt"), "needle");
  const requests = app.play(
    byStep(calling("write_file", { path: "a.txt" }), calling("search_files", { pattern: "needle" }), "Done."),
  );
  await app.agent.ask("go");
  expect(requests[1].lastMessage.text).toContain("content is required");
  expect(requests[2].lastMessage.text).toContain("a.txt");
});

test("a call that was cut off is never run, and the model is told", async () => {
  const cut = { name: "write_file", arguments: '{"path":"a.txt","content":"hel' };
  const requests = app.play(byStep({ toolCalls: [cut], finishReason: "length" }, "Sorry."));
  const { sessionId } = await app.agent.ask("go");
  expect(requests[1].lastMessage.text).toMatch(/cut|limit/i);
  expect(() => readFileSync(file("a.txt"))).toThrow(/ENOENT/);
  await expectUsable(sessionId);
});

test("calls that share a provider's id all run, each with its own result", async () => {
  const echo = (n) => ({ id: "terminal:0", name: "terminal", arguments: { command: `echo out-${n}` } });
  const requests = app.play(byStep({ toolCalls: [echo(1), echo(2)] }, { toolCalls: [echo(3)] }, "Done."));
  const { sessionId } = await app.agent.ask("go");
  expect(requests[2].toolResults.map(({ text }) => /out-\d/.exec(text)[0])).toEqual(["out-1", "out-2", "out-3"]);
  await expectUsable(sessionId);
});

test("a request's time limit stops a model call", async () => {
  app.play(() => ({ fault: "silence" }));
  const ended = await app.agent.ask("go", { options: { timeoutMs: 300 } });
  expect(ended).toMatchObject({ status: TurnStatus.STOPPED, error: { code: "time_limit" } });
  await expectUsable(ended.sessionId);
});

test("a request can narrow its tools, also behind call_tool", async () => {
  const write = { path: "a", content: "x" };
  const requests = app.play(byStep(calling("call_tool", { name: "write_file", arguments: write }), "No."));
  await app.agent.ask("go", { options: { tools: { names: ["read_file", "todo"] } } });
  expect(requests[0].toolNames).toEqual(["read_file", "search_tools", "call_tool"]);
  expect(() => readFileSync(file("a"))).toThrow(/ENOENT/);
});

test("a content filter's refusal is its own error, and the refused text is not sent again", async () => {
  const requests = app.play((request) =>
    request.messages.some(({ text }) => text.includes("forbidden")) ? { fault: "content-filter" } : "Fine.",
  );
  const { sessionId } = await app.agent.ask("first");
  const refused = await app.agent.ask("forbidden", { sessionId });
  expect(refused).toMatchObject({ status: TurnStatus.FAILED, error: { code: "content_filter" } });
  expect((await app.agent.ask("third", { sessionId })).answer).toBe("Fine.");
  expect(requests.at(-1).messages[0].text).toContain("first");
});

test("after a model error the message is kept for the next turn", async () => {
  const requests = app.play([{ fault: "http", status: 402 }, "Both noted."]);
  const failed = await app.agent.ask("one");
  expect(failed).toMatchObject({ status: TurnStatus.FAILED, error: { code: "billing" } });
  await app.agent.ask("two", { sessionId: failed.sessionId });
  expect(requests[1].messages.map(({ text }) => text).join()).toMatch(/one.*two/s);
});

test("a stored message that makes every request a bad one does not kill the session", async () => {
  app.play(({ messages }) => (JSON.stringify(messages).includes("cursed") ? { fault: "http", status: 400 } : "Fine."));
  const { sessionId } = await app.agent.ask("cursed");
  expect((await app.agent.ask("again", { sessionId })).error.message).toContain("left out of later requests");
  expect((await app.agent.ask("and again", { sessionId })).answer).toBe("Fine.");
});
