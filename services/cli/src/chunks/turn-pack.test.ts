import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@nanohermes/platform/testing";
import { expect, test } from "vitest";
import { readPack, writePack } from "./turn-pack.ts";

test("a pack gives back each script's text and code, and one that is missing or cut short is empty", () => {
  using scratch = scratchFolder();
  const path = join(scratch.path, "cache", "turn.pack");
  expect(readPack(path).size).toBe(0);
  const pack = new Map(
    ["var a = 1;", "/é我🔥/", "", "var b;"].map((source, at) => [
      `${at}.js`,
      { source, cachedData: Buffer.alloc(at, at) },
    ]),
  );
  writePack(path, pack);
  expect(readPack(path)).toEqual(pack);
  writeFileSync(path, readFileSync(path).subarray(0, -9));
  expect(readPack(path).size).toBe(0);
});

test("a pack that cannot be saved leaves no draft", () => {
  using scratch = scratchFolder();
  const path = join(scratch.path, "turn.pack");
  mkdirSync(path);
  expect(() => writePack(path, new Map())).toThrow();
  expect(readdirSync(scratch.path)).toEqual(["turn.pack"]);
});
