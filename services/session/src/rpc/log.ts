import { SERVICE_CALLER } from "@nanohermes/platform/caller";
import { Code, invalid, RpcError } from "@nanohermes/platform/errors";
import { forTextColumn } from "@nanohermes/platform/text";
import { announceEvents, announceFacts, announceWatchedFacts, wakeWorkers } from "../announce.ts";
import { createExpirySweep, noteWait } from "../approvals/store.ts";
import type { Deps, SessionHandlers } from "../deps.ts";
import { noSuchSession, requireService } from "../errors.ts";
import type { TryAppend } from "../store/appends.ts";
import { claimSessions, renewLeases } from "../store/leases.ts";
import { type Committed, encodeEvent, insertEvents, selectEvents } from "../store/log.ts";

/** An approval can be found from the moment that its wait is in the log. */
const commitEvents: typeof insertEvents = (db, userId, request, payloads) => {
  const last = request.events.at(-1)?.kind;
  if (last?.case !== "waitStarted") return insertEvents(db, userId, request, payloads);
  const write = async (transaction: typeof db): ReturnType<typeof insertEvents> => {
    const row = await insertEvents(transaction, userId, request, payloads);
    if (row.first_seq === null) return row;
    const seq = row.first_seq + payloads.length - 1;
    await noteWait(transaction, { userId, sessionId: request.lease?.sessionId ?? "", seq, asked: last.value });
    return row;
  };
  return db.isTransaction ? write(db) : db.transaction().execute(write);
};

const appendedAfter = (seq: number): Committed => ({ first_seq: seq + 1, runnable_by: null, made_facts: false });

/** Within a transaction there is no `tryAppend`, because it writes in one of its own. */
export function logHandlers(
  { database, bus }: Deps,
  tryAppend?: TryAppend,
): SessionHandlers<"claim" | "commit" | "renew" | "read"> {
  const sweepExpired = createExpirySweep();
  return {
    async claim(request, { caller }) {
      requireService(caller);
      await sweepExpired(database.as(SERVICE_CALLER));
      return { sessions: await claimSessions(database.as(SERVICE_CALLER), request) };
    },

    async commit(request, { caller }) {
      const { lease, events } = request;
      if (!lease || !request.commitId) throw invalid("A commit needs a lease and an id.");
      const payloads = events.map(encodeEvent);
      const row = (await tryAppend?.(caller.tenantId, { userId: caller.userId, request, payloads }))
        ? appendedAfter(request.afterSeq)
        : await commitEvents(database.as(caller), caller.userId, request, payloads);
      if (row.first_seq === null) {
        throw new RpcError(Code.ABORTED, `The lease on ${lease.sessionId} has been lost. Nothing was written.`);
      }
      const bytes = payloads.reduce((sum, { length }) => sum + length, 0);
      announceEvents(bus, lease.sessionId, row.first_seq, events, bytes);
      if (row.runnable_by !== null) wakeWorkers(bus, lease.sessionId, row.runnable_by, 0);
      if (row.made_facts) announceFacts(bus);
      if (row.offered_facts) announceWatchedFacts(bus);
      return { firstSeq: row.first_seq };
    },

    async renew(request, { caller }) {
      requireService(caller);
      return { headSeqs: await renewLeases(database.as(SERVICE_CALLER), request) };
    },

    async read({ sessionId, afterSeq }, { caller }) {
      const page = await selectEvents(database.as(caller), caller.userId, forTextColumn(sessionId), afterSeq);
      if (!page) throw noSuchSession(sessionId);
      return page;
    },
  };
}
