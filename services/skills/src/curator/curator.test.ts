import { timestampDate, timestampFromMs } from "@bufbuild/protobuf/wkt";
import { loadConfig } from "@nanohermes/platform/config/load";
import { startTestRuntime, type TestRuntime } from "@nanohermes/platform/testing";
import { reportCuratorRun } from "@nanohermes/proto/reports/curator";
import { CuratorScheduleService, CuratorService } from "@nanohermes/proto/skills/v1/curator_pb";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { start } from "../index.ts";
import { actAs, newCaller, skillText } from "../testing.ts";
import { readCuratorSettings } from "./config.ts";

let runtime: TestRuntime;
beforeAll(async () => {
  runtime = await startTestRuntime({ services: { skills: start }, settings: { skills: { starters: false } } });
});
afterAll(() => runtime.stop());
afterEach(() => vi.useRealTimers());

const DAY_MS = 86_400_000;
const PURPOSE = "Restore a Postgres database from a nightly dump.";
const STEPS = "Stop the writers, fetch the dump, run pg_restore with clean, count the rows, start the writers.";

/** Moves this process's clock. A Postgres server keeps its own, so no test depends on the two agreeing afterwards. */
function goToDay(day: number): void {
  vi.useRealTimers();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + day * DAY_MS + 60_000 });
}

function person(user = newCaller()) {
  const me = actAs(runtime, user);
  const curator = runtime.client("skills", CuratorService);
  return {
    ...me,
    curator,
    write: (name: string, body?: string, description?: string, more = {}) =>
      me.manage("create", name, { content: skillText(name, body, description), distinct: true, ...more }),
    run: async (request = {}) => (await curator.runCurator(request, me.call)).report,
    restore: async (name: string) => (await curator.restoreSkill({ name }, me.call)).message,
    ifDue: (request = {}) => runtime.client("skills", CuratorScheduleService).runIfDue(request, me.call),
  };
}

test("an unused skill goes stale, is archived, and comes back whole", async () => {
  const me = person();
  await me.write("alpha", "First steps.");
  await me.view("alpha");
  goToDay(29);
  expect(await me.run()).toMatchObject({ examined: 1, changes: [] });
  goToDay(30);
  expect((await me.run())?.changes).toMatchObject([{ change: "stale", reason: "It has not been used for 30 days." }]);
  expect(await me.index()).toContain("alpha");
  // This session has read it before, and its reading still counts.
  await me.view("alpha");
  expect(await me.list()).toMatchObject([{ state: "active", useCount: 1 }]);

  goToDay(121);
  expect((await me.run())?.changes).toMatchObject([{ name: "alpha", change: "archived" }]);
  expect((await me.run())?.changes).toEqual([]);
  expect(await me.index()).toBe("");
  expect((await me.view("alpha")).error).toContain("skills restore alpha");
  const lastActive = async () => (await me.curator.getCuratorStatus({}, me.call)).skills[0]?.lastActiveAt;
  const before = await lastActive();
  expect(await me.restore("alpha")).toBe("Skill alpha is active again.");
  expect(await lastActive()).not.toEqual(before);
  expect((await me.view("alpha")).content).toBe(skillText("alpha", "First steps."));
  expect(await me.restore("alpha")).toContain("already active");
  await expect(person(newCaller(me.user.tenantId)).restore("alpha")).rejects.toThrow("no stored skill named alpha");
});

test("it never ages a skill that is pinned, a person's, installed, the team's or waiting", async () => {
  const me = person();
  for (const name of ["pinned", "edited", "shared", "waiting"]) await me.write(name);
  await me.change("pin", "pinned");
  await me.edit("edited", skillText("edited", "Mine."));
  await me.upload({ "SKILL.md": skillText("installed") });
  await me.library.shareSkill({ name: "shared" }, me.call);
  const review = actAs(runtime, me.user, { source: "review" });
  await review.view("waiting");
  await review.manage("patch", "waiting", { old_string: "Go.", new_string: "Go on." });
  goToDay(400);
  const report = await me.run();
  expect(report?.changes).toMatchObject([{ name: "shared", scope: "user" }]);
  expect(report?.spared.map(({ name }) => name)).toEqual(["pinned", "waiting"]);
  expect((await me.list()).filter(({ state }) => state !== "active")).toMatchObject([{ name: "shared" }]);
});

test("of four near-copies, the hand-written one and the one that a job names are untouched", async () => {
  const me = person();
  for (const name of ["restore-db", "db-restore", "nightly-restore"]) await me.write(name, STEPS, PURPOSE);
  await me.library.editSkill({ name: "my-restore", content: skillText("my-restore", STEPS, PURPOSE) }, me.call);
  const [before, spare] = [await me.list(), ["nightly-restore"]];

  const dry = await me.run({ dryRun: true, spare });
  expect(reportCuratorRun(dry).split("\n")).toEqual([
    "Dry run: the curator would change 1 of 2 skills.",
    "  db-restore       merged into restore-db. Their instructions share 100% of their words.",
    "  my-restore       not merged into restore-db. You wrote or edited it.",
    "  nightly-restore  not merged into restore-db. A job or this run's caller needs it.",
    "To do it: nanohermes curator run",
  ]);
  expect(await me.list()).toEqual(before);
  await expect(me.curator.getCuratorReport({}, me.call)).rejects.toThrow("has not run yet");

  const report = await me.run({ spare });
  expect(report).toMatchObject({ changes: dry?.changes, spared: dry?.spared });
  expect((await me.curator.getCuratorReport({}, me.call)).report).toEqual(report);
  const merged = (skill: { name: string }) => (skill.name === "db-restore" ? { mergedInto: "restore-db" } : {});
  expect(await me.list()).toEqual(before.map((skill) => ({ ...skill, ...merged(skill) })));
});

test("a merge offers one skill for both, loses nothing, and stays undone", async () => {
  const me = person();
  await me.write("db-restore", `${STEPS} Vacuum.`, `${PURPOSE} Handles timescale hypertables.`);
  await me.manage("write_file", "db-restore", { file_path: "scripts/go.sh", file_content: "echo go" });
  await me.write("restore-db", STEPS, PURPOSE);
  await me.view("restore-db");
  await me.write("restore-other-way", "Ask the platform team by opening a ticket.", PURPOSE);
  await me.write("restore-here", STEPS, PURPOSE, { scope: "project" });
  expect((await me.run())?.changes).toMatchObject([{ name: "db-restore", change: "merged", into: "restore-db" }]);
  expect((await me.run())?.changes).toEqual([]);

  expect(await me.index()).not.toContain("db-restore");
  expect(await me.offer("Fix the timescale hypertables")).toEqual(["restore-db"]);
  expect((await me.view("restore-db")).merged_skills).toContain("db-restore");
  expect(await me.view("db-restore")).toMatchObject({
    content: expect.stringContaining("Vacuum."),
    linked_files: ["scripts/go.sh"],
  });
  await me.change("remove", "restore-db");
  expect(await me.index()).toContain("db-restore");
  await me.change("rollback", "restore-db");
  expect(await me.index()).not.toContain("db-restore");

  expect(await me.change("restore", "db-restore")).toContain("will not be merged any more");
  expect((await me.run())?.changes).toEqual([]);
  expect(await me.index()).toContain("db-restore");
});

test("an archived skill does not keep the agent from learning its job again", async () => {
  const me = person();
  await me.write("restore-db", STEPS, PURPOSE);
  await me.write("alpha");
  goToDay(90);
  await me.run();
  expect(await me.write("db-restore", STEPS, PURPOSE, { distinct: false })).toMatchObject({ success: true });
  expect(await me.write("alpha", "Anew.")).toMatchObject({ version: 2 });
  expect((await me.view("alpha")).content).toContain("Anew.");
});

test("a scheduled run waits for its interval and for idleness, and happens once", async () => {
  const me = person();
  expect((await me.ifDue()).skipped).toBe("The agent has written no skill.");
  await me.write("alpha");
  goToDay(6);
  expect((await me.ifDue()).skipped).toContain("not due");
  goToDay(31);
  const busy = await me.ifDue({ idleSince: timestampFromMs(Date.now()) });
  expect(busy.skipped).toContain("idle");
  expect(busy.dueAt && +timestampDate(busy.dueAt)).toBe(Date.now() + 2 * 3_600_000);

  const answers = await Promise.all(["a", "b", "c"].map((runId) => me.ifDue({ runId })));
  const reports = answers.flatMap(({ report }) => report ?? []);
  expect(reports).toMatchObject([{ changes: [{ change: "stale" }] }]);
  goToDay(100);
  expect((await me.ifDue({ runId: reports[0]?.runId })).report).toEqual(reports[0]);
  expect(await me.list()).toMatchObject([{ state: "stale" }]);
  await expect(me.run({ runId: "a\0b" })).rejects.toThrow("one line of up to 200");
});

test("the schedule follows the learning mode, and impossible ages are refused", () => {
  const read = (flags: object, mode: "auto" | "ask" | "off" = "auto") =>
    readCuratorSettings(loadConfig({ cwd: runtime.workspace, env: runtime.config.env, flags: { ...flags } }), mode);
  expect(read({}, "ask")).toMatchObject({ enabled: true, asksFirst: true });
  expect(read({}, "off").enabled).toBe(false);
  expect(read({ background_tasks: { skill_review: { curator_enabled: false } } }).enabled).toBe(false);
  expect(() => read({ curator: { archive_after_days: 7 } })).toThrow("at least curator.stale_after_days");
});
