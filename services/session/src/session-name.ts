import { invalid } from "@nanohermes/platform/errors";
import { forTextColumn } from "@nanohermes/platform/text";

/** Well within what an index entry can hold. */
const MAX_NAME_BYTES = 1024;

export function checkedName(name: string): string {
  if (name !== "" && name === forTextColumn(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES) return name;
  throw invalid(`A session's name is 1 to ${MAX_NAME_BYTES} bytes of text, without NUL.`);
}
