import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { type Caller, isOperator, requireAdmin, requireOperator, roleOf, scopesOf } from "@nanohermes/platform/caller";
import { Code, invalid, RpcError, refused } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import { forTextColumn } from "@nanohermes/platform/text";
import type { TenantSchema, UserSchema, UserService } from "@nanohermes/proto/session/v1/users_pb";
import { announceAccess } from "../announce.ts";
import type { Deps } from "../deps.ts";
import { insertKey } from "../store/keys.ts";
import { disableUser, stopUser } from "./disable.ts";
import { apiKeyHandlers, limitsOfNewKey, toApiKey } from "./key-rpc.ts";
import { checkedName, checkedRole } from "./names.ts";
import { setPreferences } from "./preferences.ts";
import { type Reached, reachTenant, reachUser, requireTenant } from "./reach.ts";
import {
  insertTenant,
  insertUser,
  selectAllTenants,
  selectUsers,
  type TenantRow,
  type UserRow,
  updateUser,
} from "./store.ts";

const DEFAULT_PAGE_SIZE = 100;
const MAX_PAGE_SIZE = 1000;

const toUser = (row: UserRow): MessageInitShape<typeof UserSchema> => ({
  tenant: row.tenant_id,
  name: row.id,
  role: row.role,
  origin: row.origin,
  disabled: row.disabled_at !== null,
  createTime: timestampFromDate(row.created_at),
});

const toPreferences = ({ language, time_zone }: UserRow) => ({ language, timeZone: time_zone });

const toTenant = (row: TenantRow): MessageInitShape<typeof TenantSchema> => ({
  name: row.tenant_id,
  userCount: row.user_count,
  createTime: timestampFromDate(row.created_at),
});

export function userHandlers(deps: Deps): Handlers<typeof UserService> {
  /** Nobody changes their own role or standing, so nobody locks themselves out. */
  async function reachOther(caller: Caller, named: { tenant: string; user: string }, action: string): Promise<Reached> {
    requireAdmin(caller, action);
    if (!named.user) throw invalid("Name the user.");
    const reached = await reachUser(deps, caller, named);
    if (!reached.isSelf) return reached;
    const problem = isOperator(caller) ? "The operator is always an enabled admin." : "Ask another admin.";
    throw refused(`You cannot do that to yourself. ${problem}`);
  }

  function changed(row: UserRow): { user: MessageInitShape<typeof UserSchema> } {
    announceAccess(deps.bus, row.tenant_id);
    return { user: toUser(row) };
  }

  return {
    ...apiKeyHandlers(deps),

    whoAmI: async (_request, { caller }) => ({
      tenant: caller.tenantId,
      user: caller.userId,
      role: roleOf(caller),
      operator: isOperator(caller),
      keyId: caller.attribution?.keyId,
      scopes: [...scopesOf(caller)],
    }),

    getPreferences: async (request, { caller }) => toPreferences((await reachUser(deps, caller, request)).user),
    setPreferences: async (request, { caller }) => toPreferences(await setPreferences(deps, caller, request)),

    async addUser(request, { caller }) {
      requireAdmin(caller, "add a user");
      const [id, role] = [checkedName("user", request.name), checkedRole(request.role || "member")];
      const db = reachTenant(deps, caller, request.tenant);
      const limits = await limitsOfNewKey(deps, caller, { scopes: [] });
      return db.transaction().execute(async (transaction) => {
        await insertTenant(transaction);
        const row = await insertUser(transaction, { id, role, origin: "added" });
        if (!row) {
          const fix = `For another key, run: nanohermes keys add NAME --user ${id}`;
          throw new RpcError(Code.ALREADY_EXISTS, `There is already a user ${id}. ${fix}`);
        }
        const made = await insertKey(transaction, { user_id: id, name: "first", ...limits });
        return { user: toUser(row), key: made?.key, keyDetails: made && toApiKey(made.row) };
      });
    },

    async listUsers({ tenant, pageSize, pageToken }, { caller }) {
      requireAdmin(caller, "list the users");
      const db = reachTenant(deps, caller, tenant);
      const size = Math.min(pageSize || DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE);
      const rows = await selectUsers(db, forTextColumn(pageToken), size + 1);
      if (rows.length === 0) await requireTenant(db, tenant);
      return { users: rows.slice(0, size).map(toUser), nextPageToken: rows[size] && rows[size - 1]?.id };
    },

    async setRole(request, { caller }) {
      const { db, user } = await reachOther(caller, request, "change a role");
      const role = checkedRole(request.role);
      if (user.origin !== "added" && user.origin !== "chat") {
        const source = user.origin === "oidc" ? "their groups at the identity provider" : "the service key's owner";
        throw refused(`The role of ${user.id} follows ${source}. Change it there.`);
      }
      // A turn runs with a member's rights, so one that went on would outlast them.
      if (role === "viewer") return changed((await stopUser(db, deps.bus, user.id, { role })).row);
      return changed(await updateUser(db, user.id, { role }));
    },

    async disableUser(request, { caller }) {
      const { db, user } = await reachOther(caller, request, "disable a user");
      const { row, stoppedSessions } = await disableUser(db, deps.bus, user.id);
      return { ...changed(row), stoppedSessions };
    },

    async enableUser(request, { caller }) {
      const { db, user } = await reachOther(caller, request, "enable a user");
      return changed(await updateUser(db, user.id, { disabled_at: null }));
    },

    async addTenant({ name }, { caller }) {
      requireOperator(caller, "add a tenant");
      const row = await insertTenant(reachTenant(deps, caller, checkedName("tenant", name)));
      if (!row) throw new RpcError(Code.ALREADY_EXISTS, `There is already a tenant ${name}. Choose another name.`);
      return { tenant: toTenant({ ...row, user_count: 0 }) };
    },

    async listTenants(_request, { caller }) {
      requireOperator(caller, "list the tenants");
      return { tenants: (await selectAllTenants(deps.database.as(caller))).map(toTenant) };
    },
  };
}
