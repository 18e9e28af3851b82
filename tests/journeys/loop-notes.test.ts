import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attributed, FIRST_USER } from "@nanohermes/platform/caller";
import { MemoryService } from "@nanohermes/proto/memory/v1/memory_pb";
import { RouterService } from "@nanohermes/proto/router/v1/router_pb";
import { NoteKind, TurnStatus } from "@nanohermes/proto/session/v1/events_pb";
import { SessionKind, SessionService } from "@nanohermes/proto/session/v1/session_pb";
import { assertEachExtendsPrevious } from "@nanohermes/tests/fake-model";
import { expect, test } from "vitest";
import { ALL_SERVICES } from "../support/agent.ts";
import { intercept } from "../support/intercept.ts";
import { byStep, calling } from "../support/replies.ts";
import { shareAgent } from "../support/shared-agent.ts";

const callers = [];
let recall;
const app = shareAgent(
  {
    egress: { allow: ["example.com"] },
    memory: { nudge_interval: 3 },
    agent: { recall_timeout_seconds: 60 },
    learning: { mode: "ask" },
  },
  {
    // No review is run, since its requests would mingle with the script's. Turns need no tasks service.
    tasks: () => ({}),
    memory: intercept(ALL_SERVICES.memory, MemoryService, (real) => ({
      recall: (...args) => (recall ?? real.recall)(...args),
    })),
    router: intercept(ALL_SERVICES.router, RouterService, (real) => ({
      generate(request, call) {
        callers.push(call.caller);
        return real.generate(request, call);
      },
    })),
  },
);

const valuesOf = async (sessionId, kind) =>
  (await app.agent.events(sessionId)).flatMap((event) => (event.kind.case === kind ? [event.kind.value] : []));
const notesOf = async (sessionId, kind) =>
  (await valuesOf(sessionId, "noteAppended")).filter((note) => note.kind === kind);
const remember = (content) => calling("memory", { action: "add", target: "memory", content });
const recallsTea = async ({ knownIds }) =>
  knownIds.includes("m1") ? {} : { text: "[Recalled: likes tea]", ids: ["m1"] };

async function submit(message, more = {}, caller = FIRST_USER) {
  const input = { kind: { case: "message", value: message } };
  const request = { input, idempotencyKey: randomUUID(), workspace: app.agent.workspace, ...more };
  const stored = await app.agent.client("session", SessionService).submit(request, { caller });
  return { ...(await app.agent.ending(stored)), sessionId: stored.sessionId };
}

test("a turn's calls are counted against its key, its source, its session, that one's root and its job", async () => {
  app.play(() => "Done.");
  const parent = await app.agent.ask("hi");
  const profile = { kind: SessionKind.REVIEW, parentId: parent.sessionId, jobId: "job_1" };
  const sender = { keyId: "admin/ci", source: "review" };
  const { sessionId } = await submit({ text: "look back" }, { profile }, attributed(FIRST_USER, sender));
  expect(callers.at(-1).attribution).toEqual({ ...sender, sessionId, rootSessionId: parent.sessionId, jobId: "job_1" });
});

test("an image goes to the model in the user's message", async () => {
  const requests = app.play(["A dot."]);
  await submit({ text: "What is this?", images: [{ url: "https://example.com/dot.png" }] });
  expect(requests[0].messages[0].images).toHaveLength(1);
});

test("memories and skills are appended once in a context, and a bare session has none", async () => {
  const content = "---\nname: brew-oolong\ndescription: Brew oolong in a gaiwan\n---\nRinse the leaves, then steep.";
  const folder = join(app.agent.workspace, ".agents/skills/brew-oolong");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "SKILL.md"), content);
  app.play([remember("Has a cat."), "Saved."]);
  await app.agent.ask("Save it");
  recall = recallsTea;
  const requests = app.play(() => "Done.");
  const text = "Brew oolong in a gaiwan";
  const { sessionId } = await app.agent.ask(text);
  await app.agent.ask(text, { sessionId });
  assertEachExtendsPrevious(app.model.requests.slice(-2));
  await app.agent.ask(text, { sessionId, options: { instructions: "A new context, with the same messages." } });
  expect(await notesOf(sessionId, NoteKind.RECALL)).toMatchObject([{ ids: ["m1"] }]);
  expect(await notesOf(sessionId, NoteKind.SKILLS)).toMatchObject([{ ids: ["brew-oolong"] }]);
  for (const learned of ["Has a cat", "likes tea", "brew-oolong"])
    expect(JSON.stringify(requests[0])).toContain(learned);

  await submit({ text }, { profile: { bare: true, kind: SessionKind.TRIAL } });
  expect(JSON.stringify(requests.at(-1))).not.toMatch(/Has a cat|likes tea|brew-oolong/);
  recall = () => Promise.reject(new Error("broken"));
  expect((await app.agent.ask(text)).answer).toBe("Done.");
  recall = undefined;
});

test("a reminder comes with every third message in which memory was not used, across contexts", async () => {
  app.play((request) =>
    request.step === 0 && request.lastUserText.includes("save") && !request.lastUserText.includes("memory tool")
      ? remember("Owns a kettle.")
      : "Done.",
  );
  const { sessionId } = await app.agent.ask("one");
  const counts = [];
  for (const text of ["two", "three", "save", "five", "six", "seven"]) {
    await app.agent.ask(text, { sessionId, options: { instructions: text } });
    counts.push((await notesOf(sessionId, NoteKind.REMINDER)).length);
  }
  expect(counts).toEqual([0, 1, 1, 1, 1, 2]);
});

test("failing writes to memory are bounded, and the user gets an answer and is told", async () => {
  const miss = (n) => calling("memory", { action: "replace", target: "memory", old_text: `absent ${n}`, content: "x" });
  const requests = app.play(({ step, canCallTools }) => {
    if (!canCallTools) return "I could not save it.";
    if (step === 0) return remember("long ".repeat(450));
    // Calls that work in between do not buy more tries.
    return step % 2 ? calling("search_tools", { query: `memory ${step}` }) : miss(step);
  });
  const { status, answer, sessionId } = await app.agent.ask("Remember this");
  expect({ status, answer }).toEqual({ status: TurnStatus.COMPLETED, answer: "I could not save it." });
  expect(requests.at(-1).toolResults.filter(({ toolName }) => toolName === "memory")).toHaveLength(5);
  expect(requests[1].toolResults[0].text).toMatch(/2,?200/);
  expect((await valuesOf(sessionId, "notice")).at(-1).text).toContain("was not saved");
});

test("a reply that lacks an ability is sent to look for a skill, once", async () => {
  const lacking = "我没有查询天气的能力。";
  const requests = app.play(() => lacking);
  expect((await app.agent.ask("明天下雨吗")).answer).toBe(lacking);
  expect(requests).toHaveLength(2);
  expect(requests[1].lastUserText).toMatch(/skills_hub.*skill_manage.*once more/);

  app.play([lacking, calling("skills_list"), "Rain."]);
  expect((await app.agent.ask("明天下雨吗")).answer).toBe("Rain.");

  const withoutSkills = app.play(() => lacking);
  await app.agent.ask("明天下雨吗", { options: { tools: { names: ["read_file"] } } });
  expect(withoutSkills).toHaveLength(1);
});

const schema = { type: "object", properties: { age: { type: "integer" } }, required: ["age"] };
const asJson = (schemaJson = JSON.stringify(schema)) => ({ options: { outputFormat: { schemaJson } } });

test("an answer that breaks the output format is corrected, and is never shown", async () => {
  const requests = app.play([calling("todo"), '{"age": "WRONG"}', '```json\n{"age": 3}\n```']);
  const { sessionId, seq } = await app.agent.send("How old?", asJson());
  const shown = [];
  for await (const { kind } of app.agent.gateway.watch({ sessionId, untilInputSeq: seq }, { caller: FIRST_USER })) {
    if (kind.case === "live" || kind.value.kind?.case === "modelReplied") shown.push(kind.value.kind);
  }
  expect(await app.agent.ending({ sessionId, seq })).toMatchObject({ answer: '{"age": 3}', stats: { modelCalls: 3 } });
  expect(shown.map((kind) => kind.case)).not.toContain("text");
  expect(JSON.stringify(shown)).not.toContain("WRONG");
  expect(requests[0].lastUserText).toContain(JSON.stringify(schema));
  expect(requests[2].lastUserText).toContain("/age must be integer");
});

test("an output format that is never met, or cannot be used, fails with the cause", async () => {
  const requests = app.play(byStep("{}"));
  const { error, stats } = await app.agent.ask("How old?", asJson());
  expect(error).toMatchObject({ code: "invalid_output", message: expect.stringContaining("required property 'age'") });
  expect(stats.modelCalls).toBe(3);
  expect((await submit({ text: "How old?", ...asJson('{"type":"nmber"}') })).error.code).toBe("invalid_schema");
  expect(requests).toHaveLength(3);
});
