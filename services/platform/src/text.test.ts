import fc from "fast-check";
import { expect, test } from "vitest";
import { head, oneLine, tail } from "./text.ts";

test("no cut lands inside a character", () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "中", "🔥") });
  const property = fc.property(text, fc.integer({ min: 1, max: 20 }), (whole, max) => {
    for (const cut of [head, tail, oneLine].map((shorten) => shorten(whole, max))) {
      expect(cut.isWellFormed()).toBe(true);
      expect(cut.length).toBeLessThanOrEqual(max);
    }
    expect(whole.startsWith(head(whole, max)) && whole.endsWith(tail(whole, max))).toBe(true);
    expect(head(whole, max).length).toBeGreaterThanOrEqual(Math.min(whole.length, max - 1));
  });
  fc.assert(property, { seed: 1 });
});
