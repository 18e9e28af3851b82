import { renameSync, rmSync, type WriteFileOptions, writeFileSync } from "node:fs";

/** Other processes see the whole file or none. A failure leaves no draft, since those would fill a disk that is short. */
export function replaceFile(path: string, bytes: Uint8Array, options?: WriteFileOptions): void {
  const draft = `${path}.${process.pid}-${Math.random()}`;
  try {
    writeFileSync(draft, bytes, options);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
