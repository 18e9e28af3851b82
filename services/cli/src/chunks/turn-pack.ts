// The source and the compiled code of all that a turn loads, in one file, because opening 600 is a tenth of `-z`.
// Its layout: the compiled code, the sources, an index in JSON, and the index's length.
import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { replaceFile } from "./replace-file.ts";

export interface Packed {
  readonly source: string;
  readonly cachedData: Buffer;
}

type Entry = readonly [name: string, dataBytes: number, sourceBytes: number, isAscii: boolean];

const LENGTH_BYTES = 4;

/** Empty if there is no pack, or it cannot be read. */
export function readPack(path: string): Map<string, Packed> {
  try {
    return unpack(readFileSync(path));
  } catch {
    return new Map();
  }
}

function unpack(bytes: Buffer): Map<string, Packed> {
  const indexEnd = bytes.length - LENGTH_BYTES;
  const indexStart = indexEnd - bytes.readUInt32LE(indexEnd);
  const index: Entry[] = JSON.parse(bytes.toString("utf8", indexStart, indexEnd));
  const sources = bytes.subarray(
    index.reduce((sum, [, dataBytes]) => sum + dataBytes, 0),
    indexStart,
  );
  // A string this long lives outside the heap, and so do its slices.
  const ascii = sources.toString("latin1");
  const pack = new Map<string, Packed>();
  let [dataAt, sourceAt] = [0, 0];
  for (const [name, dataBytes, sourceBytes, isAscii] of index) {
    const end = sourceAt + sourceBytes;
    const source = isAscii ? ascii.slice(sourceAt, end) : sources.toString("utf8", sourceAt, end);
    pack.set(name, { source, cachedData: bytes.subarray(dataAt, dataAt + dataBytes) });
    dataAt += dataBytes;
    sourceAt = end;
  }
  return pack;
}

export function writePack(path: string, pack: ReadonlyMap<string, Packed>): void {
  const entries = [...pack].map(([name, { source, cachedData }]) => ({
    name,
    cachedData,
    text: Buffer.from(source),
    units: source.length,
  }));
  const index = entries.map(
    ({ name, cachedData, text, units }): Entry => [name, cachedData.length, text.length, text.length === units],
  );
  const json = Buffer.from(JSON.stringify(index));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32LE(json.length);
  const parts = [...entries.map(({ cachedData }) => cachedData), ...entries.map(({ text }) => text), json, length];
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, Buffer.concat(parts), { flush: true });
}
