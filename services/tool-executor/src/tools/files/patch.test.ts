import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { localFiles } from "../../backends/local/files.ts";
import { testWorkspace } from "./testing.ts";

test("replaces text and shows a short diff", async () => {
  const ws = testWorkspace({ "src/a": "1\n2\n3\n4\n5\n" });
  expect(await ws.call("patch", { path: "src/a", old_string: "3", new_string: "$&" })).toEqual({
    files: [{ path: "src/a", action: "updated", replacements: 1, diff: "@@ -2,3 +2,3 @@\n 2\n-3\n+$&\n 4" }],
  });
  expect(ws.read("src/a")).toBe("1\n2\n$&\n4\n5\n");
  expect(ws.touched).toEqual([ws.path("src")]);
});

test("text that only resembles two table rows is refused, with both shown", async () => {
  const table = "# Prices\n\n| plan-a | 10 | monthly |\n| plan-b | 12 | monthly |\n\nThat is all.\n";
  const ws = testWorkspace({ "a.md": table });
  const result = await ws.call("patch", { path: "a.md", old_string: "| plan-c | 10 | monthly |", new_string: "x" });
  expect(result.candidates).toEqual(["3|| plan-a | 10 | monthly |", "4|| plan-b | 12 | monthly |"]);
  expect(ws.read("a.md")).toBe(table);
});

test.each([
  ["UTF-8 with a BOM", (text: string) => Buffer.from(`\uFEFF${text}`)],
  ["Latin-1", (text: string) => Buffer.from(text, "latin1")],
  ["UTF-16LE", (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["UTF-16BE", (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
])("a file in %s stays so", async (_, save) => {
  const ws = testWorkspace({ a: save("one\r\ncafé\r\n") });
  await ws.call("patch", { patch: "*** Update File: a\n-one\n+1\n+2" });
  expect(readFileSync(ws.path("a"))).toEqual(save("1\r\n2\r\ncafé\r\n"));
});

test("warns when an edit mixes encodings", async () => {
  const ws = testWorkspace({ a: Buffer.concat([Buffer.from("汉字 "), Buffer.from("café x", "latin1")]) });
  expect(await ws.call("patch", { path: "a", old_string: "x", new_string: "é" })).toMatchObject({
    files: [{ warning: expect.stringContaining("not all UTF-8") }],
  });
});

test.each([
  [{ path: "a", old_string: "x  y" }, "new_string is required"],
  [{ old_string: "x", new_string: "z" }, "path is required"],
  [{ mode: "patch", path: "a" }, "patch is required"],
  [{ path: "a", old_string: "x", new_string: "z", patch: "*** Delete File: a" }, "not both"],
  [{ path: "a", old_string: "x y", new_string: "z", fuzzy: false }, "not found"],
  [{ path: "binary", old_string: "x", new_string: "z" }, "is binary"],
  [{ path: "large", old_string: "x", new_string: "z" }, "over 10 bytes"],
  [{ patch: "*** Add File: a\n+z" }, "already exists"],
  [{ patch: "*** Move File: binary -> a" }, "already exists"],
  [{ patch: "*** Delete File: a\n*** Update File: a\n+z" }, "earlier in this patch"],
  [{ patch: "*** Delete File: a\n*** Update File: missing\n+z" }, "does not exist"],
])("%j changes nothing", async (input, error) => {
  const files = { a: "x  y\n", binary: "x\0", large: "x".repeat(11) };
  const ws = testWorkspace(files, { settings: { files: { max_patch_bytes: 10 } } });
  expect((await ws.call("patch", input)).error).toContain(error);
  expect(ws.read("a")).toBe("x  y\n");
});

const MANY = `*** Begin Patch
*** Update File: run.sh
*** Move to: bin/run.sh
@@
-old
+new
*** Delete File: gone
*** Update File: bin/run.sh
+more
*** Add File: docs/last.md
+hello
*** End Patch`;

test.each([
  ["patch", { mode: "patch", patch: MANY }],
  ["patch_content", { patch_content: MANY }],
  ["patch beside empty arguments", { mode: "replace", path: "", old_string: "", new_string: "", patch: MANY }],
])("updates, moves, deletes and adds from %s", async (_, input) => {
  const ws = testWorkspace({ "run.sh": "old\n", gone: "\0" });
  chmodSync(ws.path("run.sh"), 0o755);
  expect(await ws.call("patch", input)).toMatchObject({
    files: ["updated", "moved", "deleted", "updated", "created"].map((action) => ({ action })),
  });
  expect(readdirSync(ws.path(".")).sort()).toEqual(["bin", "docs"]);
  expect([ws.read("bin/run.sh"), ws.read("docs/last.md")]).toEqual(["new\nmore\n", "hello\n"]);
  expect(statSync(ws.path("bin/run.sh")).mode & 0o777).toBe(0o755);
});

test("a disk that fills halfway leaves every file as it was", async () => {
  const full = Object.assign(new Error("full"), { code: "ENOSPC" });
  const write: typeof localFiles.write = (path, data) =>
    path.endsWith("last.md") ? Promise.reject(full) : localFiles.write(path, data);
  const ws = testWorkspace({ "run.sh": "old\n", gone: "kept" }, { files: { write } });
  expect((await ws.call("patch", { patch: MANY })).error).toMatch(/disk is full.*No file was changed/);
  expect([ws.read("run.sh"), ws.read("gone"), readdirSync(ws.path("bin"))]).toEqual(["old\n", "kept", []]);
});

test("an edit goes through a link, and a deletion takes only the link", async () => {
  const ws = testWorkspace({ real: "a\nb\n" });
  symlinkSync("real", ws.path("link"));
  await ws.call("patch", { patch: "*** Update File: link\n-a\n+x\n*** Update File: real\n-b\n+y" });
  expect(lstatSync(ws.path("link")).isSymbolicLink()).toBe(true);
  await ws.call("patch", { patch: "*** Delete File: link" });
  expect([readdirSync(ws.path(".")), ws.read("real")]).toEqual([["real"], "x\ny\n"]);
});

test("patches that arrive together all land", async () => {
  const ws = testWorkspace({ a: "a b c" });
  await Promise.all(
    [..."axbc"].map((old) => ws.call("patch", { path: "a", old_string: old, new_string: old.toUpperCase() })),
  );
  expect(ws.read("a")).toBe("A B C");
});
