import type { Database } from "@nanohermes/platform/database";
import { KEEP_PLAN } from "@nanohermes/platform/database/kept-plan";
import { sql } from "kysely";
import type { Db, Tables } from "../tables.ts";
import { gatherWrites, MAX_BATCHED_BYTES, type TryWrite } from "./batches.ts";
import { offsetsOf, type Submission } from "./log.ts";

/** Each input takes up to two locks, and Postgres sets aside room for 64 in a transaction. */
const MAX_INPUTS = 30;

export type TryOpen = TryWrite<Submission>;

/** New conversations share a statement. */
export function gatherOpenings(database: Database<Tables>): TryOpen {
  const send = gatherWrites(database, MAX_INPUTS, insertOpenings);
  return async (tenantId, input) => opensPlainSession(input) && send(tenantId, input);
}

function opensPlainSession({ sessionId, name, startsTurn, profile, payload }: Submission): boolean {
  if (sessionId !== null || name !== null || !startsTurn || payload.length > MAX_BATCHED_BYTES) return false;
  return !(profile?.kind || profile?.parentId || profile?.jobId || profile?.agent || profile?.traits);
}

async function insertOpenings(db: Db, inputs: readonly Submission[]): Promise<number[]> {
  const each = <Field extends keyof Submission>(field: Field) => inputs.map((input) => input[field]);
  const payloads = each("payload");
  const { rows } = await sql<{ opened: number[] }>`
    select open_sessions(${each("userId")}, ${each("keyHash")}, ${each("fingerprint")}, ${each("newId")},
      ${each("workspace")}, ${each("runner")}, ${each("title")}, ${inputs.map(({ profile }) => profile?.bare ?? false)},
      ${Buffer.concat(payloads)}, ${offsetsOf(payloads)}) as opened ${KEEP_PLAN}`.execute(db);
  return rows[0]?.opened ?? [];
}
