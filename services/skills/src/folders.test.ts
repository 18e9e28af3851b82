import { mkdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadConfig } from "@nanohermes/platform/config/load";
import { type Scratch, scratchFolder } from "@nanohermes/platform/testing";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { readSettings } from "./config.ts";
import { createFolderScanner, type Folders } from "./folders.ts";

const PLAIN = "---\nname: export\ndescription: Use when exporting 表格\n---\nSteps.\n";
const FILE = "home/skills/export/SKILL.md";

let scratch: Scratch;
beforeEach(() => {
  scratch = scratchFolder();
});
afterEach(() => {
  vi.useRealTimers();
  scratch[Symbol.dispose]();
});

const at = (path: string): string => join(scratch.path, path);

function put(path: string, content: string | Buffer): void {
  mkdirSync(dirname(at(path)), { recursive: true });
  writeFileSync(at(path), content);
}

function scanner(skills: object = {}): (recent?: boolean) => Promise<Folders> {
  const env = { HOME: at("user"), NANOHERMES_HOME: at("home") };
  const scan = createFolderScanner(readSettings(loadConfig({ cwd: scratch.path, env, flags: { skills } })));
  return (recent) => scan(at("workspace"), recent);
}

test.each([
  ["a BOM", `\uFEFF${PLAIN}`],
  ["CRLF", PLAIN.replaceAll("\n", "\r\n")],
  ["UTF-16", Buffer.from(`\uFEFF${PLAIN}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${PLAIN}`, "utf16le").swap16()],
  ["blank lines first and spaces after the fences", `\n\n${PLAIN.replaceAll("---", "--- ")}`],
  ["a stray NUL", `${PLAIN}\0`],
  ["capitalised keys", PLAIN.replace("description", "Description")],
  ["a folded description", PLAIN.replace("Use when ", ">-\n  Use when\n  ")],
])("a file with %s reads the same", async (_, content) => {
  put(FILE, content);
  const { skills } = await scanner()();
  expect(skills.get("export")).toMatchObject({ description: "Use when exporting 表格", warnings: [] });
});

test.each([
  ["---\ndescription: Use when: exporting\n---\nSteps.", "Use when: exporting", "not valid YAML"],
  ["---\ndescription: [beta] Exports\n  tables\n---\nSteps.", "[beta] Exports tables", "not valid YAML"],
  ["---\ndescription: *Fast* export\n---\nSteps.", "*Fast* export", "not valid YAML"],
  ['---\ndescription: "Say "export" to start"\n---\nSteps.', 'Say "export" to start', "not valid YAML"],
  ["---\ndescription：导出表格\n---\nSteps.", "导出表格", "not valid YAML"],
  ["---\ndescription: Exports\n\nSteps.", "Exports", "no closing"],
  ["description: Exports\n---\nSteps.", "Exports", "no opening"],
  ["# Export\n\nExports\ntables.\n\nSteps.", "Exports tables.", "no front matter"],
])("%j loads with a warning and its folder's name", async (content, description, warning) => {
  put(FILE, content);
  const skill = (await scanner()()).skills.get("export");
  expect(skill?.description).toBe(description);
  expect(skill?.warnings[0]).toContain(warning);
});

test("one loose value costs no other key", async () => {
  put(
    FILE,
    "---\nname: 007\ndescription: a: b\nplatforms:\n\t- Linux\nmetadata:\n  hermes:\n    category: data\n---\nGo.",
  );
  expect((await scanner()()).skills.get("007")).toMatchObject({
    conditions: { platforms: ["linux"] },
    category: "data",
  });
});

test("a skill that cannot be read is listed with its error and stops no other", async () => {
  put(FILE, PLAIN);
  put("home/skills/binary/SKILL.md", Buffer.from([1, 0, 0, 2]));
  put("home/skills/folder/SKILL.md/inner", "");
  put("home/skills/huge/SKILL.md", "x".repeat(101));
  put("home/skills/linked/notes.md", "");
  symlinkSync(at(FILE), at("home/skills/linked/SKILL.md"));
  symlinkSync(at("nowhere"), at("home/skills/dangling"));
  const { skills, unreadable } = await scanner({ max_file_bytes: 100, external_dirs: "mistyped" })();
  expect([...skills.keys()]).toEqual(["export"]);
  expect(Object.fromEntries(unreadable.map(({ name, error }) => [name, error]))).toEqual({
    binary: expect.stringContaining("not text"),
    dangling: expect.stringContaining("no such file"),
    folder: expect.stringContaining("not a regular file"),
    huge: expect.stringContaining("skills.max_file_bytes is 100"),
    linked: expect.stringContaining("leaves the skill's folder"),
    mistyped: expect.stringContaining("skills.external_dirs"),
  });
});

test("skills load from every root in order, and the loser of a name is reported", async () => {
  put("workspace/.agents/skills/a/SKILL.md", "Workspace");
  put("home/skills/a/SKILL.md", "Home");
  put("home/skills/ml/training/b/skill.md", "Home");
  put("home/skills/.archive/old/SKILL.md", "Archived");
  put("user/team/c/SKILL.md", "External");
  put("user/.agents/skills/d/SKILL.md", "Personal");
  const { skills, unreadable } = await scanner({ external_dirs: ["~/team"] })();
  expect([...skills.values()].map(({ name, description, category }) => [name, description, category])).toEqual([
    ["a", "Workspace", ""],
    ["b", "Home", "ml/training"],
    ["c", "External", ""],
    ["d", "Personal", ""],
  ]);
  expect(unreadable).toMatchObject([{ source: at("home/skills/a"), error: expect.stringContaining("same name") }]);
});

test("a linked folder loads once, and a loop of links ends", async () => {
  put("user/.agents/skills/export/SKILL.md", PLAIN);
  mkdirSync(at("home/skills"), { recursive: true });
  symlinkSync(at("user/.agents/skills/export"), at("home/skills/export"));
  symlinkSync(at("home/skills"), at("home/skills/loop"));
  const { skills, unreadable } = await scanner()();
  expect([[...skills.keys()], unreadable]).toEqual([["export"], []]);
});

test("an unchanged file is not read again, and an edit of the same size is seen", async () => {
  put(FILE, PLAIN);
  utimesSync(at(FILE), 1, 1);
  vi.setSystemTime(Date.now() + 60_000);
  const scan = scanner();
  const first = (await scan()).skills.get("export");
  expect((await scan()).skills.get("export")).toBe(first);
  put(FILE, PLAIN.replace("exporting", "importing"));
  expect((await scan()).skills.get("export")?.description).toContain("importing");
});

test("only a caller who accepts a recent scan gets one, and only of many skills, for a minute", async () => {
  const scan = scanner();
  const count = async (recent: boolean) => (await scan(recent)).skills.size;
  const add = (n: number) => put(`home/skills/s${n}/SKILL.md`, "Go.");
  expect(await count(true)).toBe(0);
  for (let n = 0; n < 50; n++) add(n);
  expect(await count(true)).toBe(50);
  add(50);
  expect([await count(true), await count(false)]).toEqual([50, 51]);
  add(51);
  vi.setSystemTime(Date.now() + 60_000);
  expect(await count(true)).toBe(52);
});

test("of front matter that is too long, the start is read, with a warning", async () => {
  put(FILE, `---\ndescription: Exports\nnote: ${"a".repeat(16_384)}\n---\nSteps.`);
  const skill = (await scanner()()).skills.get("export");
  expect(skill?.description).toBe("Exports");
  expect(skill?.warnings[0]).toContain("Only the first 16384 characters");
});
