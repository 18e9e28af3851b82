import { OWN, OWN_BOOKKEEPING, type UserTables } from "@nanohermes/platform/database/user-rows";
import type { Rpc } from "@nanohermes/platform/rpc";
import { UserDataService } from "@nanohermes/proto/privacy/v1/user_data_pb";
import { userDataHandlers } from "@nanohermes/proto/user-data";
import type { Deps } from "./deps.ts";

export const USER_TABLES: UserTables = {
  files: OWN,
  chat_accounts: OWN,
  chat_visits: OWN,
  link_codes: OWN_BOOKKEEPING,
  chat_bindings: "They name a chat and an agent, and no user.",
  channel_settings: "They are the deployment's.",
  pairing_requests: "They are from people who are not users yet, and last an hour.",
  wrong_codes: "They only count guesses, for an hour.",
  webhook_receipts: OWN_BOOKKEEPING,
  webhooks: { ...OWN, withheld: ["sealed"] },
  deliveries: { ...OWN, withheld: ["lease", "behind"] },
  channel_inbox: { rows: "session_id = any ($sessions)", exported: false },
  channel_sessions: OWN,
  channel_leases: "It says which gateway holds a bot's connection.",
  channel_state: "It holds a bot's cursors and keys.",
};

export function serveUserData(rpc: Rpc, { database }: Deps): void {
  rpc.serve(UserDataService, userDataHandlers(database, USER_TABLES));
}
