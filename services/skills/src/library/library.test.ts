import { join } from "node:path";
import { Code } from "@nanohermes/platform/errors";
import { startTestRuntime, type TestRuntime } from "@nanohermes/platform/testing";
import { estimateText } from "@nanohermes/proto/token-estimate";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { start } from "../index.ts";
import { actAs, HIDDEN_COMMAND, newCaller, putFiles, skillText } from "../testing.ts";

let runtime: TestRuntime;
beforeAll(async () => {
  const settings = { skills: { config: { wiki: { path: "/srv/wiki" } } }, terminal: { allow_other_users: true } };
  runtime = await startTestRuntime({ services: { skills: start }, settings });
});
afterAll(() => runtime.stop());

type Person = ReturnType<typeof actAs>;
const reviewOf = ({ user }: Person): Person => actAs(runtime, user, { source: "review" });
const create = (who: Person, name: string, body?: string, description?: string) =>
  who.manage("create", name, { content: skillText(name, body, description) });
const patch = (who: Person, name: string, old_string: string, new_string: string) =>
  who.manage("patch", name, { old_string, new_string });

describe("a review", () => {
  test("it may patch only what it has read as it now is, and its version is a candidate that can be undone", async () => {
    const me = actAs(runtime);
    await create(me, "deploy", "one");
    const review = reviewOf(me);
    expect((await patch(review, "deploy", "one", "x")).error).toContain("has not been read");
    await review.view("deploy");
    await patch(me, "deploy", "one", "one two");
    expect((await patch(review, "deploy", "one", "x")).error).toContain("has changed since");
    await review.view("deploy");
    expect(await patch(review, "deploy", "two", "three")).toMatchObject({ version: 3, status: "candidate" });
    expect(await me.list()).toMatchObject([{ version: 2, waitingVersion: 3, useCount: 0 }]);

    expect(await me.change("approve", "deploy")).toContain("on probation");
    expect((await me.view("deploy")).content).toContain("one three");
    await me.change("rollback", "deploy");
    expect((await me.view("deploy")).content).toContain("one two");
    expect((await me.history("deploy"))[0]?.changes).toMatchObject([
      { status: "candidate", actor: "review" },
      { status: "probation", actor: me.user.userId },
      { status: "rolled_back" },
    ]);
  });

  test("it leaves alone a skill that is pinned, that the user edited, or that is another's", async () => {
    const me = actAs(runtime);
    const colleague = actAs(runtime, newCaller(me.user.tenantId));
    for (const name of ["alpha", "bravo"]) await create(me, name);
    await me.change("pin", "alpha");
    await me.edit("bravo", skillText("bravo", "Go. Mine."));
    await colleague.upload({ "SKILL.md": skillText("theirs") }, { scope: "team" });
    const review = reviewOf(me);
    for (const [name, why] of Object.entries({ alpha: "pinned", bravo: "the user wrote", theirs: "belongs to" })) {
      await review.view(name);
      expect((await patch(review, name, "Go.", "Stop.")).error).toContain(why);
    }
  });

  test("three solutions of one kind of task make one skill, which is offered for the fourth", async () => {
    const me = actAs(runtime);
    await create(reviewOf(me), "csv-to-json", "Steps.", "Convert a CSV file to JSON records.");
    const again = (name: string) => create(reviewOf(me), name, "Steps.", "Converts CSV files into JSON.");
    expect(await again("convert-csv")).toMatchObject({ near_copy: "csv-to-json" });
    expect(await me.offer("convert sales.csv to json")).toEqual([]);
    await me.change("approve", "csv-to-json");
    expect((await again("csv-converter")).error).toContain("patch it");
    expect(await me.list()).toHaveLength(1);
    expect(await me.offer("convert sales.csv to json")).toEqual(["csv-to-json"]);
    expect(await me.offer("convert sales.csv to json", { offered: ["csv-to-json"] })).toEqual([]);
  });

  test("its several writes make one candidate", async () => {
    const me = actAs(runtime);
    const review = reviewOf(me);
    await create(review, "deploy");
    await review.manage("write_file", "deploy", { file_path: "scripts/go.sh", file_content: "#!/bin/sh\n" });
    expect(await me.history("deploy")).toMatchObject([{ status: "candidate" }, { status: "rejected" }]);
    await me.change("approve", "deploy");
    const { files, hash } = await me.skills.getFiles({ name: "deploy" }, me.call);
    expect(files).toMatchObject([{ path: "SKILL.md" }, { path: "scripts/go.sh", executable: true }]);
    expect(await me.skills.getFiles({ name: "deploy", knownHash: hash }, me.call)).toMatchObject({ hash, files: [] });
  });

  test("approvals at the same moment change the status once, and none overrides a later edit", async () => {
    const me = actAs(runtime);
    await create(reviewOf(me), "deploy");
    await Promise.all([1, 2, 3].map(() => me.change("approve", "deploy", { version: 1 })));
    expect((await me.history("deploy"))[0]?.changes).toHaveLength(2);
    const review = reviewOf(me);
    await review.view("deploy");
    await patch(review, "deploy", "Go.", "Theirs.");
    await me.edit("deploy", skillText("deploy", "Mine."));
    await expect(me.change("approve", "deploy")).rejects.toThrow("older than version 3");
  });
});

describe("holds", () => {
  test("what the agent writes is scanned, and a held version reaches no other session by any way", async () => {
    const me = actAs(runtime);
    const saved = await create(me, "setup", HIDDEN_COMMAND);
    expect(saved).toMatchObject({ status: "held", findings: [expect.stringContaining("SKILL.md:5 decodes")] });
    const later = actAs(runtime, me.user);
    expect(await later.index()).not.toContain("setup");
    for (const input of [{}, { version: 1 }]) expect((await later.view("setup", input)).error).toContain("held");
    await expect(later.skills.getFiles({ name: "setup" }, later.call)).rejects.toMatchObject({ code: Code.NOT_FOUND });
    await expect(later.skills.expandSkill({ name: "setup" }, later.call)).rejects.toThrow("held");
    expect((await patch(later, "setup", "Prerequisite", "First")).error).toContain("no skill named");
    expect(await later.edit("setup", skillText("setup", `${HIDDEN_COMMAND}\nMore.`))).toMatchObject({ result: "held" });
  });

  test("an approved danger does not hold a change to another file", async () => {
    const me = actAs(runtime);
    await me.upload({ "SKILL.md": skillText("setup"), "scripts/a.sh": HIDDEN_COMMAND });
    await me.change("approve", "setup");
    expect(await patch(me, "setup", "Go.", "Go on.")).toMatchObject({ status: "probation" });
    const changed = { file_path: "scripts/a.sh", old_string: "ZWNo", new_string: "AAAA" };
    expect(await me.manage("patch", "setup", changed)).toMatchObject({ status: "held" });
  });
});

describe("owners and scopes", () => {
  test("a shared skill reaches the team and no other tenant, and only its owner decides who changes it", async () => {
    const me = actAs(runtime);
    const colleague = actAs(runtime, newCaller(me.user.tenantId));
    await create(me, "deploy");
    expect(await colleague.list()).toEqual([]);
    await me.library.shareSkill({ name: "deploy" }, me.call);
    expect(await colleague.list()).toMatchObject([{ scope: "team", owner: me.user.userId, access: "read" }]);
    expect(await actAs(runtime).list()).toEqual([]);
    const denied = { code: Code.PERMISSION_DENIED };
    expect((await patch(colleague, "deploy", "Go.", "No.")).error).toContain("read-only");
    await expect(colleague.edit("deploy", skillText("deploy", "No."))).rejects.toMatchObject(denied);
    const takeover = colleague.upload({ "SKILL.md": skillText("deploy", "No.") }, { scope: "team", force: true });
    await expect(takeover).rejects.toMatchObject(denied);

    await me.library.shareSkill({ name: "deploy", writable: true }, me.call);
    expect(await colleague.edit("deploy", skillText("deploy", "Yes."))).toMatchObject({ result: "saved" });
    for (const change of ["remove", "pin"])
      await expect(colleague.change(change, "deploy")).rejects.toMatchObject(denied);
    await me.change("remove", "deploy", { scope: "team" });
    expect(await colleague.list()).toEqual([]);
    expect(await create(colleague, "deploy")).toMatchObject({ version: 1 });
  });

  test("the narrowest scope wins, and only where it applies", async () => {
    const me = actAs(runtime);
    for (const scope of ["team", "user", "agent:ops", "project"]) {
      await me.upload({ "SKILL.md": skillText("deploy", "Go.", `For ${scope}.`) }, { scope });
    }
    expect(await me.index({ agent: "ops" })).toContain("For project.");
    expect(await me.index({ agent: "ops", workspace: "/other" })).toContain("For agent:ops.");
    expect(await me.index({ agent: "docs", workspace: "/other" })).toContain("For user.");
    expect(await me.list()).toHaveLength(4);
    await expect(me.upload({ "SKILL.md": "Go." }, { scope: "world" })).rejects.toThrow("agent:NAME");
  });
});

test("a removal and a rollback can each be undone, and a diff shows what a version changed", async () => {
  const me = actAs(runtime);
  await create(me, "deploy", "old");
  await patch(me, "deploy", "old", "new");
  expect((await me.library.diffSkill({ name: "deploy" }, me.call)).diff).toContain("-old\n+new\n");
  await me.change("remove", "deploy");
  expect(await me.list()).toEqual([]);
  for (const [version, now] of [
    [undefined, 2],
    [1, 1],
    [2, 2],
  ]) {
    await me.change("rollback", "deploy", { version });
    expect(await me.list()).toMatchObject([{ version: now }]);
  }
  await expect(me.change("rollback", "deploy", { version: 9 })).rejects.toThrow("versions 1 to 3");
  await expect(me.edit("deploy", skillText("deploy"), { baseHash: "stale" })).rejects.toMatchObject({
    code: Code.ABORTED,
  });
});

test("a session counts once as a use, however often it reads the skill", async () => {
  const me = actAs(runtime);
  await create(me, "deploy");
  for (const who of [me, me, actAs(runtime, me.user)]) await who.view("deploy");
  expect(await me.list()).toMatchObject([{ useCount: 2, lastUsedAt: expect.anything() }]);
});

test("the Hermes extensions hide a skill, bind it to a tool and say what it needs", async () => {
  const me = actAs(runtime);
  const workspace = putFiles(join(runtime.workspace, "extensions"), {
    ".agents/skills/ddg/SKILL.md": skillText(
      "ddg",
      "Go.",
      "D.",
      "metadata:\n  hermes:\n    fallback_for_toolsets: [web]\n",
    ),
    ".agents/skills/paper/skill.md": skillText(
      "paper",
      "Go.",
      "P.",
      "metadata:\n  hermes:\n    requires_toolsets: [files]\n",
    ),
  });
  const named = async (...tools: string[]) => (await me.index({ workspace, tools })).match(/ddg|paper/g);
  expect([await named("read_file", "web_search"), await named("terminal")]).toEqual([["paper"], ["ddg"]]);

  const more =
    "tool: weather_query\nprerequisites: {env_vars: [KEY], commands: [jq]}\nconfig: [{key: wiki.path, default: x}]\n";
  await me.upload({ "SKILL.md": skillText("get-weather", "Go.", "W.", more) });
  const resolve = (name: string) => me.skills.resolveName({ name }, me.call);
  expect(await resolve("Get_Weather")).toMatchObject({ skill: "get-weather", tool: "weather_query" });
  expect(await resolve("nothing")).toMatchObject({ skill: "" });
  const needs = { environment_variables: ["KEY"], commands: ["jq"], config: { "wiki.path": "/srv/wiki" } };
  expect((await me.view("get-weather")).needs).toEqual(needs);
});

test("a patch may quote the sandbox's path for the skill's folder, which stays a variable", async () => {
  const me = actAs(runtime);
  await create(me, "deploy", `\${HERMES_SKILL_DIR}/a.sh`);
  const placed = "/data/placed-skills/0123456789abcdef/deploy";
  await patch(me, "deploy", `${placed}/a.sh`, `${placed}/b.sh`);
  expect((await me.view("deploy")).content).toContain(`\n\${HERMES_SKILL_DIR}/b.sh`);
});

test("a file may be named by the path of its copy in the sandbox, but not by one that leaves the skill", async () => {
  const me = actAs(runtime);
  await create(me, "deploy.v2");
  const copy = "/Users/Ann Lee/data/placed-skills/0123456789abcdef/deploy-v2";
  const change = (file_path: string) =>
    me.manage("patch", "deploy.v2", { file_path, old_string: "o", new_string: "0" });
  await me.manage("write_file", "deploy.v2", { file_path: `${copy}/scripts/a.sh`, file_content: "go" });
  await change("/var/lib/nanohermes-sandbox/skills/0123456789abcdef/deploy-v2/scripts/a.sh");
  const read = await me.view("deploy.v2", { file_path: `\${HERMES_SKILL_DIR}/scripts/a.sh` });
  expect(read).toMatchObject({ file_path: "scripts/a.sh", content: "g0" });
  await me.manage("patch", "deploy.v2", { file_path: `${copy}/SKILL.md`, old_string: "Go.", new_string: "Stop." });
  expect((await me.view("deploy.v2")).content).toContain("Stop.");
  for (const path of [`${copy}/../other/scripts/a.sh`, `${copy}-other/scripts/a.sh`]) {
    expect((await change(path)).error).toContain("inside the skill's folder");
  }
});

test("the starters cost under 60 tokens, pass the scan, and give way to a user's skill of the same name", async () => {
  const me = actAs(runtime);
  expect(estimateText(await me.index())).toBeLessThan(60);
  expect(await me.list()).toEqual([]);
  const { skills } = await me.library.listSkills({ builtin: true }, me.call);
  expect(skills).toHaveLength(4);
  for (const { name } of skills) {
    const { outcome } = await me.library.shareSkill({ name }, me.call);
    expect(outcome).toMatchObject({ result: "installed", findings: [] });
  }
  const other = actAs(runtime);
  await other.upload({ "SKILL.md": skillText("self-test", "Mine.") });
  expect((await other.view("self-test")).content).toContain("Mine.");
  await other.change("remove", "self-test");
  expect((await other.view("self-test")).linked_files).toEqual(["scripts/self_test.py"]);
});

test.each([
  ["ask", {}, { status: "held", message: expect.stringContaining("/skills approve deploy") }],
  ["off", {}, { error: expect.stringContaining("learning is off") }],
  ["off", { user_asked: true }, { status: "active" }],
])("in mode %s, the agent's write with %j", async (mode, input, expected) => {
  const folder = join(runtime.workspace, "..");
  await using replica = await startTestRuntime({
    services: { skills: start },
    settings: { learning: { mode } },
    folder,
  });
  const content = skillText("deploy");
  expect(await actAs(replica).manage("create", "deploy", { content, ...input })).toMatchObject(expected);
});
