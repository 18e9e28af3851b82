import type { Database } from "@nanohermes/platform/database";
import { KEEP_PLAN } from "@nanohermes/platform/database/kept-plan";
import { type CommitRequest, Release } from "@nanohermes/proto/session/v1/session_pb";
import { LOG_VERSION } from "@nanohermes/proto/session-log";
import { sql } from "kysely";
import { factsOf, offersOf } from "../facts.ts";
import type { Db, Tables } from "../tables.ts";
import { gatherWrites, MAX_BATCHED_BYTES, type TryWrite } from "./batches.ts";
import { offsetsOf } from "./log.ts";

const MAX_COMMITS = 64;

export interface Append {
  readonly userId: string;
  readonly request: CommitRequest;
  readonly payloads: readonly Uint8Array[];
}

export type TryAppend = TryWrite<Append>;

/** Commits in mid-turn share a statement. */
export function gatherAppends(database: Database<Tables>): TryAppend {
  const send = gatherWrites(database, MAX_COMMITS, insertAppends);
  return async (tenantId, append) => onlyAppends(append) && send(tenantId, append);
}

function onlyAppends({ request: { release, openQuestion, events }, payloads }: Append): boolean {
  if (release !== Release.UNSPECIFIED || openQuestion || events.at(-1)?.kind.case === "waitStarted") return false;
  if (factsOf(events).length > 0 || offersOf(events).length > 0) return false;
  return payloads.reduce((sum, { length }) => sum + length, 0) <= MAX_BATCHED_BYTES;
}

async function insertAppends(db: Db, appends: readonly Append[]): Promise<number[]> {
  const each = <T>(read: (request: CommitRequest) => T): T[] => appends.map(({ request }) => read(request));
  const payloads = appends.flatMap((append) => append.payloads);
  const firsts = offsetsOf(appends.map((append) => append.payloads)).map((offset) => offset + 1);
  const { rows } = await sql<{ appended: number[] }>`
    select append_events(${appends.map(({ userId }) => userId)}, ${each(({ lease }) => lease?.sessionId)},
      ${each(({ lease }) => lease?.epoch)}, ${each(({ commitId }) => commitId)}, ${each(({ afterSeq }) => afterSeq)},
      ${each(({ resumeAfterSeq }) => resumeAfterSeq)}, ${each(({ logVersion }) => logVersion || LOG_VERSION)},
      ${firsts}, ${Buffer.concat(payloads)}, ${offsetsOf(payloads)}) as appended ${KEEP_PLAN}`.execute(db);
  return rows[0]?.appended ?? [];
}
