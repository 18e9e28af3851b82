import { create } from "@bufbuild/protobuf";
import { OWN, OWN_BOOKKEEPING, type UserTables } from "@nanohermes/platform/database/user-rows";
import { refused } from "@nanohermes/platform/errors";
import type { Rpc } from "@nanohermes/platform/rpc";
import { ForgetRequestSchema } from "@nanohermes/proto/memory/v1/entries_pb";
import { UserDataService } from "@nanohermes/proto/privacy/v1/user_data_pb";
import { userDataHandlers } from "@nanohermes/proto/user-data";
import { forget } from "./api/forget.ts";
import type { Deps } from "./deps.ts";

const OF_OWN_ENTRIES = { rows: "entry_id in (select id from entries where user_id = $user)", exported: false };

export const USER_TABLES: UserTables = {
  embeddings: OF_OWN_ENTRIES,
  session_records: OF_OWN_ENTRIES,
  entries: { ...OWN, withheld: ["terms", "place", "digest"] },
  changes: {
    ...OWN,
    unsign: { column: "user_id", where: "exists (select from entries where changes.id in (added_by, removed_by))" },
  },
  forgotten_sessions: OWN_BOOKKEEPING,
  provider_copies: OWN_BOOKKEEPING,
};

export function serveUserData(rpc: Rpc, deps: Deps): void {
  const handlers = userDataHandlers(deps.database, USER_TABLES, {
    async erase(caller) {
      const { providerPending } = await forget(deps, create(ForgetRequestSchema, { all: true }), caller);
      if (providerPending === 0) return;
      const message = `The memory provider still holds ${providerPending} entries. Check its key and address.`;
      throw refused(message);
    },
  });
  rpc.serve(UserDataService, handlers);
}
