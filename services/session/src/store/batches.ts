import type { Database } from "@nanohermes/platform/database";
import { RpcError } from "@nanohermes/platform/errors";
import { gather } from "@nanohermes/platform/gather";
import type { Db, Tables } from "../tables.ts";

/** A larger write goes alone, so that it holds up no others. */
export const MAX_BATCHED_BYTES = 128 * 1024;
const PATIENCE_MS = 50;

/** False if nothing was written, and the write must be made by itself. */
export type TryWrite<Write> = (tenantId: string, write: Write) => Promise<boolean>;

/**
 * A tenant's writes share a statement, and so a flush of the disk. None is answered before that flush. `insert` gives
 * the places, from 1, of those that it made.
 */
export function gatherWrites<Write>(
  database: Database<Tables>,
  maxItems: number,
  insert: (db: Db, writes: readonly Write[]) => Promise<readonly number[]>,
): TryWrite<Write> {
  return gather({ maxItems, patienceMs: PATIENCE_MS }, async (writes: Write[], tenantId) => {
    const made = await insert(database.as({ tenantId, userId: "" }), writes).catch((error: unknown): number[] => {
      // Unless the database is away or full, one of them is at fault, and only that one must fail.
      if (error instanceof RpcError) throw error;
      return [];
    });
    return writes.map((_, index) => made.includes(index + 1));
  });
}
