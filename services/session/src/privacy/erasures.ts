import { isFirstUser, requireAdmin, SERVICE_CALLER } from "@nanohermes/platform/caller";
import { invalid, refused } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import type { ErasureService } from "@nanohermes/proto/session/v1/erasure_pb";
import { sql } from "kysely";
import { announceAccess } from "../announce.ts";
import type { Deps } from "../deps.ts";
import { requireService } from "../errors.ts";
import { disableUser } from "../users/disable.ts";
import { reachUser } from "../users/reach.ts";

const EXPIRED_BATCH = 100;

interface OwnerRow {
  readonly tenant_id: string;
  readonly user_id: string;
}
type ErasureRow = OwnerRow & { readonly last_pass: boolean };

const ownerOf = (row: OwnerRow) => ({ tenantId: row.tenant_id, userId: row.user_id });
const erasureOf = (row: ErasureRow) => ({ owner: ownerOf(row), lastPass: row.last_pass });
const after = (ms: number) => sql`now() + ${ms} * interval '1 ms'`;

export function erasureHandlers(deps: Deps): Handlers<typeof ErasureService> {
  const { database, bus } = deps;
  return {
    async findOwner(request, { caller }) {
      const { user } = await reachUser(deps, caller, request);
      return { owner: { tenantId: request.tenant || caller.tenantId, userId: user.id } };
    },

    async listOwnSessions(_request, { caller }) {
      const { rows } = await sql<{ id: string; held: boolean }>`
        select id, leased and due_at > now() as held from sessions where user_id = ${caller.userId}
      `.execute(database.as(caller));
      return { sessionIds: rows.map(({ id }) => id), leasedIds: rows.filter(({ held }) => held).map(({ id }) => id) };
    },

    async beginErasure(request, { caller }) {
      requireAdmin(caller, "erase a user");
      if (!request.user) throw invalid("Name the user to erase.");
      const { db, user, isSelf } = await reachUser(deps, caller, request);
      const tenantId = request.tenant || caller.tenantId;
      if (isFirstUser({ tenantId, userId: user.id })) {
        const message = "The operator cannot be erased. Delete their sessions and memories instead.";
        throw refused(message);
      }
      if (isSelf) throw refused("You cannot erase yourself. Ask another admin.");
      await disableUser(db, bus, user.id);
      announceAccess(bus, tenantId);
      const { rows } = await sql<ErasureRow>`
        insert into erasures (user_id, due_at)
        select id, ${after(request.dueInMs)} from users where ${user.id} in (id, split_part(id, ':', 1))
        on conflict (tenant_id, user_id) do update set last_pass = false, due_at = excluded.due_at
        returning *`.execute(db);
      return { erasures: rows.toSorted((a, b) => b.user_id.length - a.user_id.length).map(erasureOf) };
    },

    async finishErasure({ erasure, dueInMs }, { caller }) {
      requireService(caller);
      if (!erasure?.owner) throw invalid("Name the erasure to finish.");
      const { tenantId, userId } = erasure.owner;
      const statement = erasure.lastPass
        ? sql`delete from erasures where user_id = ${userId} and last_pass`
        : sql`
          with finished as (
            update erasures set last_pass = true, due_at = ${after(dueInMs)}
            where user_id = ${userId} and not last_pass returning user_id
          ) delete from users where id in (select user_id from finished)`;
      await statement.execute(database.as({ tenantId, userId }));
      announceAccess(bus, tenantId);
      return {};
    },

    async claimErasures({ leaseMs }, { caller }) {
      requireService(caller);
      const { rows } = await sql<ErasureRow>`select * from claim_erasures(${leaseMs})`.execute(database.as(caller));
      return { erasures: rows.map(erasureOf) };
    },

    async applyRetention(_request, { caller }) {
      requireService(caller);
      const db = database.as(SERVICE_CALLER);
      const audits = await sql<{ tenant_id: string; days: number }>`select * from retention_days('audit_days')`.execute(
        db,
      );
      for (const { tenant_id, days } of audits.rows) {
        await sql`select expire_audit(${days})`.execute(database.as({ tenantId: tenant_id, userId: "" }));
      }
      const { rows } = await sql<OwnerRow & { id: string; head_seq: number }>`
        select * from expired_sessions(${EXPIRED_BATCH})`.execute(db);
      return { sessions: rows.map((row) => ({ owner: ownerOf(row), sessionId: row.id, headSeq: row.head_seq })) };
    },
  };
}
