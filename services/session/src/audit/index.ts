import { timestampMs } from "@bufbuild/protobuf/wkt";
import { isAdmin } from "@nanohermes/platform/caller";
import { invalid } from "@nanohermes/platform/errors";
import type { Platform } from "@nanohermes/platform/service";
import { type AuditRecord, AuditService, AuditWriterService } from "@nanohermes/proto/session/v1/audit_pb";
import type { Deps } from "../deps.ts";
import { requireService } from "../errors.ts";
import { reachTenant, requireTenant } from "../users/reach.ts";
import { insertRecords, type Position, selectRecords } from "./store.ts";

const DEFAULT_PAGE = 100;
const MAX_PAGE = 1000;

export function serveAudit({ rpc, metrics }: Pick<Platform, "rpc" | "metrics">, deps: Deps): void {
  const stored = metrics.counter({ name: "audit_records_total", help: "Audit records stored from batches." });

  rpc.serve(AuditWriterService, {
    async appendAuditRecords({ records }, { caller }) {
      requireService(caller);
      for (const tenantId of new Set(records.map((record) => record.tenantId))) {
        const own = records.filter((record) => record.tenantId === tenantId);
        stored.add({}, await insertRecords(deps.database.as({ tenantId, userId: "" }), own));
      }
      return {};
    },
  });

  rpc.serve(AuditService, {
    async listAuditRecords(request, { caller }) {
      const db = reachTenant(deps, caller, request.tenant);
      if (request.tenant) await requireTenant(db, request.tenant);
      const after = positionOf(request.pageToken);
      const userId = isAdmin(caller) ? request.userId : caller.userId;
      if (request.userId && request.userId !== userId) return {};
      const size = Math.min(request.pageSize || DEFAULT_PAGE, MAX_PAGE);
      const found = await selectRecords(db, { ...request, userId }, after, size + 1);
      const records = found.slice(0, size);
      const last = records.at(-1);
      return { records, nextPageToken: last && found.length > size ? tokenOf(last) : "" };
    },
  });
}

const tokenOf = ({ time, id }: AuditRecord): string =>
  Buffer.from(`${time ? timestampMs(time) : 0} ${id}`).toString("base64url");

function positionOf(token: string): Position | undefined {
  if (!token) return undefined;
  const [, ms, id] = /^(\d{1,14}) ([^\0]+)$/.exec(Buffer.from(token, "base64url").toString()) ?? [];
  if (!id) throw invalid("That page token is not valid. Start again without one.");
  return { time: new Date(Number(ms)), id };
}
