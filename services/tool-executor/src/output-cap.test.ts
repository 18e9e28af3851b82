import { estimateText } from "@nanohermes/proto/token-estimate";
import fc from "fast-check";
import { expect, test } from "vitest";
import { capContent } from "./output-cap.ts";

async function cap(result: unknown, canKeep = true) {
  let kept: string | undefined;
  async function keep(text: string): Promise<string | undefined> {
    kept = text;
    return canKeep ? "id" : undefined;
  }
  const content = await capContent(JSON.stringify(result), { budgetTokens: 250, maxBlobBytes: 20_000, keep });
  return { content, json: JSON.parse(content), kept };
}

test("a small result is left alone", async () => {
  expect(await cap({ output: "hi" })).toMatchObject({ json: { output: "hi" }, kept: undefined });
});

test("a long text keeps its two ends and the fields around it, and is stored whole", async () => {
  const output = `first\n${"middle\n".repeat(1000)}last`;
  const { json, kept } = await cap({ exit_code: 1, output });
  expect(json).toEqual({
    exit_code: 1,
    output: expect.stringMatching(/^first\n.*characters cut.*last$/s),
    truncated: expect.stringContaining("blob://id"),
  });
  expect(kept).toBe(output);
});

test("a long list is stored in lines, and a text that cannot be stored says so", async () => {
  const result = { items: Array.from({ length: 500 }, (_, id) => ({ id })) };
  const { json, kept = "" } = await cap(result, false);
  expect(JSON.parse(kept)).toEqual(result);
  expect(kept.split("\n").length).toBeGreaterThan(500);
  expect(json.truncated).toContain("could not be kept");
});

test("whatever the text, the result is JSON within the budget and no character is cut", async () => {
  const piece = fc.string({ unit: fc.constantFrom("a", "🔥", "汉", '"', "\\", "\n", "\0"), minLength: 1 });
  const property = fc.asyncProperty(piece, fc.integer({ min: 1, max: 9000 }), async (text, times) => {
    const { content, json, kept = "" } = await cap({ output: text.repeat(times) });
    expect(estimateText(content)).toBeLessThanOrEqual(250);
    expect(json.output.isWellFormed()).toBe(true);
    expect(kept).not.toContain("\ufffd");
    expect(Buffer.byteLength(kept)).toBeLessThan(20_100);
  });
  await fc.assert(property, { seed: 1 });
});
