import { randomUUID } from "node:crypto";
import { Code } from "@nanohermes/platform/errors";
import { startTestRuntime } from "@nanohermes/platform/testing";
import { CandidateService } from "@nanohermes/proto/skills/v1/candidates_pb";
import { EvidenceService } from "@nanohermes/proto/skills/v1/evidence_pb";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { start } from "../index.ts";
import { actAs, HIDDEN_COMMAND, newCaller, skillText } from "../testing.ts";

let runtime;
let candidates;
let me;
beforeAll(async () => {
  runtime = await startTestRuntime({ services: { skills: start } });
  candidates = runtime.client("skills", CandidateService);
});
afterAll(() => runtime.stop());
beforeEach(() => {
  me = actAs(runtime);
});

const name = "deploy";
const threeRuns = (passed, steps) => Array.from({ length: 3 }, () => ({ passed, steps, tokens: 100 }));
const GAIN = { before: threeRuns(true, 8), after: threeRuns(true, 3) };
const LOSS = { before: threeRuns(true, 8), after: threeRuns(false, 3) };
const record = (trial, result) => candidates.recordTrial({ trial, result }, me.call);
const statuses = async () => (await me.history(name)).map(({ status }) => status);

async function propose(change, more = {}) {
  const [sessionId, reviewSessionId] = [randomUUID(), randomUUID()];
  await actAs(runtime, me.user, { sessionId: reviewSessionId, source: "review" }).view(name);
  const origin = { case: "task", value: { sessionId, text: `Task\0 of ${sessionId}`, checks: ["make test"] } };
  const request = { key: randomUUID(), sessionId, reviewSessionId, workspace: runtime.workspace, name, change, origin };
  return (await candidates.propose({ ...request, ...more }, me.call)).due;
}
const create = (more, body = "Push.") => propose({ case: "content", value: skillText(name, body) }, more);
const patch = () => propose({ case: "patch", value: { oldText: "Push.", newText: "Force it." } });

test("a patch is tried against the version before it, and undone if it loses on that version's task", async () => {
  const [first] = await create();
  await record(first, GAIN);
  const [own] = await patch();
  expect(await candidates.getTrial({ trial: own }, me.call)).toMatchObject({
    textBefore: skillText(name, "Push."),
    textAfter: skillText(name, "Force it."),
  });
  const { due } = await record(own, GAIN);
  expect(due).toMatchObject([{ version: { version: 2 }, taskId: first.taskId }]);
  expect((await record(due[0], LOSS)).verdict).toBe(
    "deploy v2, rolled back. It did worse in a trial on an earlier task.",
  );
  expect((await me.view(name)).content).toContain("Push.");
  await expect(patch()).rejects.toThrow("version 2 said the same, and was rolled back");
});

test("what the agent writes in a conversation is on probation, and undone if it loses on an earlier task", async () => {
  const [first] = await create();
  await record(first, GAIN);
  const sessionId = randomUUID();
  const chat = actAs(runtime, me.user, { sessionId });
  const written = await chat.manage("patch", name, { old_string: "Push.", new_string: "Force it." });
  expect(written).toMatchObject({ status: "probation" });
  expect((await chat.view(name)).content).toContain("Force it.");
  const run = { sessionId, passed: true, steps: 2, tokens: 100 };
  const { due } = await candidates.recordTurn({ turn: 1, names: [name], run }, me.call);
  expect(due).toMatchObject([{ version: { version: 2 }, taskId: first.taskId }]);
  await record(due[0], LOSS);
  expect((await me.view(name)).content).toContain("Push.");
});

test("a candidate does not replace what the user wrote while it was being tried", async () => {
  await record((await create())[0], GAIN);
  const [own] = await patch();
  await me.edit(name, skillText(name, "Ask first."));
  await record(own, GAIN);
  expect(await statuses()).toEqual(["active", "rejected", "probation"]);
  expect((await me.view(name)).content).toContain("Ask first.");
});

test("a result that comes twice at once promotes once, and a later one cannot replace it", async () => {
  const [own] = await create();
  await record(own, GAIN);
  const { due } = await candidates.addTask(
    { version: own.version, task: { sessionId: "other", text: "Again" } },
    me.call,
  );
  await Promise.all([record(due[0], GAIN), record(due[0], GAIN)]);
  await record(due[0], LOSS);
  expect((await me.history(name))[0].changes.map(({ status }) => status)).toEqual(["candidate", "probation", "active"]);
});

test("where approval is needed, a candidate that passes is offered only after it", async () => {
  await record((await create({ needsApproval: true }))[0], GAIN);
  expect([await statuses(), await me.index()]).toEqual([["candidate"], expect.not.stringContaining(name)]);
  await me.change("approve", name);
  expect([await statuses(), await me.index()]).toEqual([["probation"], expect.stringContaining(name)]);
});

test("a suspect proposal is held, and is not run", async () => {
  expect([await create({}, HIDDEN_COMMAND), await statuses()]).toEqual([[], ["held"]]);
});

test("a colleague sees neither the evidence nor the saved task", async () => {
  const [trial] = await create();
  const { call } = actAs(runtime, newCaller(me.user.tenantId));
  const notFound = { code: Code.NOT_FOUND };
  await expect(candidates.getTrial({ trial }, call)).rejects.toMatchObject(notFound);
  await expect(runtime.client("skills", EvidenceService).explainSkill({ name }, call)).rejects.toMatchObject(notFound);
});

test("the evidence says who took a version out by hand", async () => {
  await record((await create())[0], GAIN);
  await me.change("rollback", name);
  const { versions } = await runtime.client("skills", EvidenceService).explainSkill({ name }, me.call);
  expect(versions[0].verdict).toBe(`${me.user.userId} ran "skills rollback".`);
});
