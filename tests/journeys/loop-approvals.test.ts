import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { Code } from "@nanohermes/platform/errors";
import { ApprovalService } from "@nanohermes/proto/session/v1/approvals_pb";
import { AuditService } from "@nanohermes/proto/session/v1/audit_pb";
import { Decision, TurnStatus } from "@nanohermes/proto/session/v1/events_pb";
import { ToolExecutorService } from "@nanohermes/proto/tool_executor/v1/tool_executor_pb";
import { Verdict } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { startFakeModel } from "../fake-model/index.ts";
import { ALL_SERVICES, AS_USER, startAgent } from "../support/agent.ts";
import { collect, connectApi } from "../support/api-clients.ts";
import { byStep, calling } from "../support/replies.ts";
import { addUser } from "../support/users.ts";

const KEY = "dummy-key-for-the-approval-tests";
const RULES = [
  { tool: "terminal", command: "mkfifo *", verdict: "deny" },
  { tool: "terminal", verdict: "ask" },
  { tool: "write_file", verdict: "ask" },
  { tool: "patch", verdict: "ask" },
];

let model, agent, api, approvals, sessionDatabase, ann, bob, outsider;

beforeAll(async () => {
  // Each message is the call to make, and the answer is its result.
  const callOf = ({ lastUserText }) =>
    calling(...JSON.parse(/^\["(?:terminal|write_file|patch)".*\]$/m.exec(lastUserText)[0]));
  model = await startFakeModel({ script: byStep(callOf, ({ toolResults }) => toolResults.at(-1).text) });
  const session = (platform) =>
    ALL_SERVICES.session({ ...platform, database: (migrations) => (sessionDatabase = platform.database(migrations)) });
  agent = await startAgent({
    env: { ...model.env, NANOHERMES_API_KEY: KEY },
    settings: {
      policy: { rules: RULES },
      terminal: { allow_other_users: true },
      audit: { max_refusals_per_minute: 8 },
    },
    listen: { host: "127.0.0.1", port: 0, internal: false },
    services: { session },
  });
  api = connectApi(agent.port, KEY);
  approvals = agent.client("gateway", ApprovalService);
  [ann, bob] = [await addUser(agent, "ann"), await addUser(agent, "bob")];
  outsider = await addUser(agent, "eve", { tenant: "other", role: "admin" });
});
afterAll(async () => {
  api[Symbol.dispose]();
  await agent.stop();
  await model.close();
});
beforeEach(() => rmSync(file("log"), { force: true }));

const file = (name) => join(agent.workspace, name);
const log = () => (existsSync(file("log")) ? readFileSync(file("log"), "utf8") : "");
const echo = (word) => JSON.stringify(["terminal", { command: `echo ${word} >> log` }]);
const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 20 });
const as = ({ key }) => ({ authorization: `Bearer ${key}` });
const decide = (approvalId, decision, call = AS_USER) => approvals.decideApproval({ approvalId, decision }, call);
const pendingIn = async (sessionId) => (await approvals.listApprovals({ sessionId }, AS_USER)).approvals[0]?.approval;

async function wait(text, options = {}) {
  const input = await agent.send(text, options);
  return { ...input, approval: await until(() => pendingIn(input.sessionId)) };
}

describe("approvals", () => {
  test("an answer is tied to its request and to who may give it, and a second click runs nothing", async () => {
    const first = await wait(echo("first"), ann);
    const second = await wait(echo("second"), ann);
    expect(second.approval).toMatchObject({ tool: "terminal", subject: "echo second >> log" });
    for (const { call } of [bob, outsider]) {
      await expect(decide(first.approval.id, Decision.ONCE, call)).rejects.toMatchObject({ code: Code.NOT_FOUND });
      expect((await approvals.listApprovals({}, call)).approvals).toEqual([]);
    }
    const clicks = await Promise.all([1, 2].map(() => decide(second.approval.id, Decision.ONCE)));
    expect(clicks[0].seq).toBe(clicks[1].seq);
    await agent.ending(second, ann.call);
    expect(log()).toBe("second\n");

    const again = await wait(echo("second"), { ...ann, sessionId: second.sessionId });
    await decide(second.approval.id, Decision.ONCE);
    const changedMind = decide(second.approval.id, Decision.ALWAYS);
    await expect(changedMind).rejects.toMatchObject({ code: Code.FAILED_PRECONDITION });
    expect([(await pendingIn(again.sessionId)).id, (await pendingIn(first.sessionId)).id, log()]).toEqual([
      again.approval.id,
      first.approval.id,
      "second\n",
    ]);
  });

  test("a denial reaches the model with its reason, and a cancelled turn cannot be approved", async () => {
    const denied = await wait(echo("denied"));
    await agent.gateway.runCommand({ sessionId: denied.sessionId, line: "/deny use staging" }, AS_USER);
    expect(JSON.parse((await agent.ending(denied)).answer)).toMatchObject({ reason: "use staging" });
    const cancelled = await wait(echo("cancelled"));
    await agent.gateway.cancel({ sessionId: cancelled.sessionId }, AS_USER);
    expect((await agent.ending(cancelled)).status).toBe(TurnStatus.CANCELLED);
    await expect(decide(cancelled.approval.id, Decision.ONCE)).rejects.toMatchObject({
      code: Code.FAILED_PRECONDITION,
    });
    expect(log()).toBe("");
  });

  test("session lasts for that session, and always for that user until it is revoked", async () => {
    const input = await wait(echo("kept"), ann);
    await api.http(`POST /v1/approvals/${input.approval.id}`, { decision: "DECISION_SESSION" }, as(ann));
    await agent.ending(input, ann.call);
    await agent.ask(echo("kept"), { ...ann, sessionId: input.sessionId });
    const elsewhere = await wait(echo("kept"), ann);
    await decide(elsewhere.approval.id, Decision.ALWAYS, ann.call);
    await agent.ending(elsewhere, ann.call);
    await agent.ask(echo("kept"), { ...ann, options: { unattended: true } });
    await agent.ask(echo("kept"), { ...bob, options: { unattended: true } });
    expect(log()).toBe("kept\n".repeat(4));

    const revoke = (user) => api.http(`DELETE /v1/grants/${elsewhere.approval.id}`, undefined, as(user));
    expect([(await revoke(bob)).status, (await revoke(ann)).status]).toEqual([404, 200]);
    await wait(echo("kept"), ann);
  });

  test("a chat completion shows the command, and the next message answers", async () => {
    const complete = async (messages) =>
      (await api.openai.chat.completions.create({ model: "nanohermes", messages })).choices[0].message.content;
    const asked = [{ role: "user", content: echo("chat") }];
    const question = await complete(asked);
    expect(question).toContain("```\necho chat >> log\n```");
    await complete([...asked, { role: "assistant", content: question }, { role: "user", content: "yes" }]);
    expect(log()).toBe("chat\n");
  });

  test("a write shows its diff with nothing hidden, and asks again if the file has changed", async () => {
    writeFileSync(file("notes"), "old\n");
    const input = await wait(JSON.stringify(["write_file", { path: "notes", content: "new\r\u202e\n" }]));
    expect(input.approval.subject).toContain("-old\n+new\\u{d}\\u{202e}");
    writeFileSync(file("notes"), "precious\n");
    await decide(input.approval.id, Decision.ONCE);
    const second = await until(() => pendingIn(input.sessionId));
    expect([second.subject, readFileSync(file("notes"), "utf8")]).toEqual([
      expect.stringContaining("-precious"),
      "precious\n",
    ]);
    await decide(second.id, Decision.ONCE);
    await agent.ending(input);
    expect(readFileSync(file("notes"), "utf8")).toBe("new\r\u202e\n");

    const { approval } = await wait(
      JSON.stringify(["patch", { patch: "*** Delete File: notes\n*** Add File: b\n+b" }]),
    );
    expect(approval.subject).toBe(`Delete ${file("notes")}\n--- /dev/null\n+++ ${file("b")}\n@@ -0,0 +1,1 @@\n+b`);
    expect([existsSync(file("notes")), existsSync(file("b"))]).toEqual([true, false]);
  });

  test("a secret in a file is hidden from the approver, and a secret cannot hide part of a command", async () => {
    await api.http("PUT /v1/secrets/COVER", { value: "; touch hidden-part" }, as(bob));
    writeFileSync(file("keys"), "key=; touch hidden-part\n");
    const write = await wait(JSON.stringify(["write_file", { path: "keys", content: "none" }]), bob);
    expect(write.approval.subject).toMatch(/^-key=.*COVER/m);
    const { approval } = await wait(JSON.stringify(["terminal", { command: "ls; touch hidden-part" }]), bob);
    expect(approval.subject).toBe("ls; touch hidden-part");
  });

  test("turns in one process each have their own mode, and skipping lifts no deny rule", async () => {
    const skipping = { options: { skipApprovals: true } };
    const [unattended, denied] = await Promise.all([
      agent.ask(echo("unattended"), { options: { unattended: true } }),
      agent.ask(JSON.stringify(["terminal", { command: "mkfifo pipe" }]), skipping),
      agent.ask(echo("skipped"), skipping),
      wait(echo("asked")),
    ]);
    expect(unattended.answer).toContain("nobody can give it");
    expect([denied.answer, existsSync(file("pipe")), log()]).toEqual([
      expect.stringContaining("Refused"),
      false,
      "skipped\n",
    ]);
  });

  test("a call that has started is not judged again, and background work cannot skip", async () => {
    const calls = [{ id: "call_1", name: "terminal", argumentsJson: '{"command":"echo once >> log"}' }];
    async function verdictOf(fields) {
      const request = { sessionId: "direct", workspace: agent.workspace, calls, ...fields };
      const updates = await collect(agent.client("tool-executor", ToolExecutorService).execute(request, AS_USER));
      return updates.at(-1).kind.value.verdict;
    }
    expect(await verdictOf({ skipApprovals: true })).toBe(Verdict.OK);
    expect(await verdictOf({ unattended: true })).toBe(Verdict.OK);
    expect(await verdictOf({ sessionId: "review", skipApprovals: true, background: true })).toBe(Verdict.REFUSED);
    expect(log()).toBe("once\n");
  });
});

describe("the audit record", () => {
  const list = async (filter, call = AS_USER) =>
    (await agent.client("gateway", AuditService).listAuditRecords(filter, call)).records;

  test("names who ran, approved, changed and was refused what, to those who may know", async () => {
    const { sessionId, approval } = await wait(echo("audited"), ann);
    await decide(approval.id, Decision.ONCE);
    await api.http("POST /v1/users", { name: "=cmd()", role: "viewer" }, as(bob));
    await api.http("PUT /v1/secrets/TOKEN", { value: "marker-of-a-secret" });
    for (let tries = 0; tries < 12; tries++) await api.http("GET /v1/sessions", undefined, as({ key: "wrong-key" }));
    await until(async () => (await list({ sessionId, action: "tool" })).length > 0);
    await until(async () => (await list({ target: "GET /v1/sessions" })).length >= 8);

    expect(await list({ sessionId, oldestFirst: true })).toMatchObject([
      { action: "approval.need", userId: "ann", outcome: "asked" },
      { action: "approval.decide", userId: "admin", outcome: "once", details: { for_user: "ann" } },
      { action: "tool.call", userId: "ann", outcome: "ok", details: { command: "echo audited >> log" } },
    ]);
    expect(await list({ action: "api", target: "TOKEN" })).toMatchObject([
      { userId: "admin", details: { value: "(set)" } },
    ]);
    expect(await list({ action: "request" }, bob.call)).toMatchObject([{ userId: "bob", details: { role: "viewer" } }]);
    expect([await list({ sessionId }, bob.call), await list({ sessionId }, outsider.call)]).toEqual([[], []]);

    const exported = await (await api.http("GET /v1/audit/export")).text();
    expect(exported).not.toMatch(/marker-of-a-secret|wrong-key/);
    const records = exported.trim().split("\n").map(JSON.parse);
    expect(records.filter(({ target }) => target === "GET /v1/sessions")).toHaveLength(8);
  });

  test("pages miss nothing, and a spreadsheet gets text", async () => {
    const row = (id, target) => ({ id, target, occurred_at: new Date(0), user_id: "old", action: "x", outcome: "ok" });
    const rows = Array.from({ length: 501 }, (_, index) => row(`old${index}`, '=1+"1"'));
    await sessionDatabase.as(FIRST_USER).insertInto("audit_records").values(rows).execute();
    const response = await api.http("GET /v1/audit/export?format=csv&userId=old");
    const lines = (await response.text()).trim().split("\n");
    expect([response.headers.get("content-type"), new Set(lines).size]).toEqual(["text/csv; charset=utf-8", 502]);
    expect(lines[1]).toBe(`1970-01-01T00:00:00.000Z,"default","old","","","","x","'=1+""1""","ok","{}","old0"`);
    for (const bad of ["/export?format=xml", "?pageToken=x"]) {
      const refused = await api.http(`GET /v1/audit${bad}`);
      expect([refused.status, (await refused.json()).error.message]).toEqual([
        400,
        expect.stringMatching(/format|token/),
      ]);
    }
  });

  test("the service's own role can neither change nor delete a record", async () => {
    const db = sessionDatabase.as(FIRST_USER);
    await expect(db.updateTable("audit_records").set({ outcome: "x" }).execute()).rejects.toThrow("permission denied");
    await expect(db.deleteFrom("audit_records").execute()).rejects.toThrow("permission denied");
  });

  test("erasure and retention leave a record, and retention spares the last 30 days", async () => {
    const db = sessionDatabase.as(outsider.caller);
    const row = (id, days) => ({
      id,
      occurred_at: new Date(Date.now() - days * 86_400_000),
      user_id: "gone",
      action: "tool.call",
      outcome: "ok",
      details: { command: "private" },
    });
    await db
      .insertInto("audit_records")
      .values([row("young", 29), row("old", 31)])
      .execute();
    for (const [name, value] of [
      ["expire_audit", 0],
      ["erase_audit", "gone"],
    ]) {
      await db.selectNoFrom(({ fn, val }) => fn(name, [val(value)]).as("count")).execute();
    }
    const left = await list({ action: "tool" }, outsider.call);
    expect(left.map(({ id, userId, details }) => [id, userId, details])).toEqual([
      ["young", expect.stringMatching(/^erased-/), {}],
    ]);
    expect(await list({ action: "audit" }, outsider.call)).toHaveLength(2);
    expect(await list({ userId: "old", pageSize: 1 })).toHaveLength(1);
  });
});
