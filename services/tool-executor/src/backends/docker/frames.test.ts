import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { readFrames } from "./frames.ts";

function frame(stream: number, text: string): Buffer {
  const header = Buffer.from([stream, 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt32BE(Buffer.byteLength(text), 4);
  return Buffer.concat([header, Buffer.from(text)]);
}

test("no header reaches the text, wherever reads cut the frames", async () => {
  const wire = Buffer.concat([frame(1, "out 名\n"), frame(2, "err\n"), frame(1, ""), frame(1, "x".repeat(300))]);
  for (let size = 1; size <= 24; size++) {
    const reads = Array.from({ length: Math.ceil(wire.length / size) }, (_, n) =>
      wire.subarray(n * size, (n + 1) * size),
    );
    const seen = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    for await (const { stream, bytes } of readFrames(Readable.from(reads))) seen[stream].push(bytes);
    expect([`${Buffer.concat(seen.stdout)}`, `${Buffer.concat(seen.stderr)}`]).toEqual([
      `out 名\n${"x".repeat(300)}`,
      "err\n",
    ]);
  }
});
