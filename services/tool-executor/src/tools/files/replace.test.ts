import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeForEditing, type EditableText } from "./encoding.ts";
import { replaceText } from "./replace.ts";

const replace = (text: string, oldText: string, newText: string, all = false): string =>
  replaceText(text, { oldText, newText, all, fuzzy: true }).text;

const BLOCK = "top \n    if (a) {\r\n      b();\r\n    }\r\nend";

test.each([
  ["only the first line lacks it", "if (a) {\n      b();\n    }", "if (z) {\n      b();\n      c();\n    }"],
  ["the new text has it", "if (a) {\n      b();\n    }", "    if (z) {\n      b();\n      c();\n    }"],
  ["a space trails too", "if (a) { \n      b();\n    }\n", "if (z) {\n      b();\n      c();\n    }\n"],
  ["a space trails and the new text has it", "if (a) { \n      b();", "    if (z) {\n      b();\n      c();"],
  ["every line lacks it", "if (a) {\n  b();\n}", "if (z) {\n  b();\n  c();\n}"],
])("LF text without the indent patches a CRLF file cleanly when %s", (_, oldText, newText) => {
  expect(replace(BLOCK, oldText, newText)).toBe("top \n    if (z) {\r\n      b();\r\n      c();\r\n    }\r\nend");
});

test.each([
  [
    "new text in the file's tabs",
    "\tif a:\n\t\tb\n",
    "    if a:\n        b",
    "    if a:\n        if c:\n            b",
    "\tif a:\n\t\tif c:\n\t\t\tb\n",
  ],
  [
    "repeated lines as the file has them",
    "say “hi”  \nx  =  1\n",
    'say "hi"\nx = 1',
    'say "hi"\nx = 2',
    "say “hi”  \nx = 2\n",
  ],
  ["a line indented on purpose", "  a\n", "a", "  a", "    a\n"],
  ["a block indented on purpose", "  a\n  b\n", "a\n  b", "  a\n    c", "    a\n    c\n"],
  ["a deleted line", "a\n  b  \nc\n", "b\n", "", "a\nc\n"],
  ["no newline at the end", "a\r\nb  c", "b c", "b\nd", "a\r\nb\r\nd"],
  ["dollars and backslashes", "a  b\n", "a b", "$& $1 $$ \\n \\1 \\\\", "$& $1 $$ \\n \\1 \\\\\n"],
  ["old text escaped twice", 'a\n"b"\n', 'a\\n\\"b\\"', "c", "c\n"],
])("leaves %s", (_, text, oldText, newText, expected) => {
  expect(replace(text, oldText, newText)).toBe(expected);
});

test.each([
  ["a block whose middle differs", "start\nx = 1\nend\n", "start\nx = 2\nend", "new", /not found/],
  ["the same lines nested differently", "if a:\n  b\n  c\n", "if a:\n  b\nc", "new", /not found/],
  ["two matches", "a\nb\na\n", "a", "new", /more than one/],
  ["overlapping matches", "aaa", "aa", "new", /more than one/],
  ["two loose matches", "a  b\na   b\n", "a b", "new", /more than one/],
  ["to guess whether new text is escaped", "a\nb\n", "a\\nb", "a\\nc", /unescaped/],
  ["empty old text", "a", "", "new", /empty/],
  ["blank old text that is absent", "a\n\nb", "  ", "new", /not found/],
])("refuses %s", (_, text, oldText, newText, error) => {
  expect(() => replace(text, oldText, newText)).toThrow(error);
});

const runs = { seed: 2, numRuns: 300 };
const word = fc.string({ unit: fc.constantFrom("a", "b", "$&", "\\n", "汉", "😀", "."), minLength: 1, maxLength: 4 });
const indent = fc.constantFrom("", "  ", "    ");
const rows = fc.array(fc.tuple(indent, word), { minLength: 1, maxLength: 6 });
const ending = fc.constantFrom("\n", "\r\n");

test("replacing all is splitting and joining, with either line ending", () => {
  const piece = fc.string({ unit: fc.constantFrom("a", "b", "\n", " ", "$&", "\\"), maxLength: 4 });
  const property = fc.property(fc.array(piece), piece, piece, ending, (pieces, oldText, newText, end) => {
    fc.pre(oldText !== "" && oldText !== newText);
    const text = `${pieces.join(oldText)}${oldText}\n`;
    const saved = (plain: string): string => plain.replaceAll("\n", end);
    expect(replace(saved(text), oldText, newText, true)).toBe(saved(text.split(oldText).join(newText)));
  });
  fc.assert(property, runs);
});

test("a block sent at another depth is replaced at the file's, and no byte around it changes", () => {
  const noise = fc.uint8Array({ min: 1, maxLength: 30 }).map((bytes) => Buffer.from([0x23, ...bytes, 0x0a]));
  const mark = fc.constantFrom("", "\uFEFF");
  const property = fc.property(noise, noise, mark, rows, rows, ending, (above, below, bom, old, fresh, end) => {
    const block = (lines: [string, string][], depth: string, last: string, eol: string): string =>
      ["BEGIN", ...lines.map((line) => line.join("")), last].map((line) => depth + line + eol).join("");
    const saved = (middle: string): Buffer => Buffer.concat([Buffer.from(bom), above, Buffer.from(middle), below]);
    const file = decodeForEditing(saved(block(old, "   ", "END", end))) as EditableText;
    const text = replace(file.text, block(old, "", "END", "\n"), block(fresh, "", "DONE", "\n"));
    expect(file.encode(text)).toEqual(saved(block(fresh, "   ", "DONE", end)));
  });
  fc.assert(property, runs);
});

test("one different character is never forgiven", () => {
  const property = fc.property(rows, fc.nat(), (lines, where) => {
    const text = lines.map((line) => line.join("")).join("\n");
    const at = where % text.length;
    expect(() => replace(text, `${text.slice(0, at)}X${text.slice(at + 1)}`, "new")).toThrow(/not found/);
  });
  fc.assert(property, runs);
});

test("a long passage with a slip, in a file of equal lines, is refused with advice", () => {
  expect(() => replace("0\n".repeat(4000), `${"0\n".repeat(2000)}1`, "x")).toThrow(/repeats these lines too often/);
});

test("each replacement takes the ending of its own line", () => {
  expect(replace("a a\na\r\na", "a", "1\n2", true)).toBe("1\n2 1\n2\n1\r\n2\r\n1\r\n2");
});
