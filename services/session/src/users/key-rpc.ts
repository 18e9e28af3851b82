import type { MessageInitShape } from "@bufbuild/protobuf";
import { type Timestamp, timestampDate, timestampFromDate } from "@bufbuild/protobuf/wkt";
import {
  type Caller,
  isFirstUser,
  requireAdmin,
  SCOPES,
  type Scope,
  scopesOf,
  USUAL_SCOPES,
} from "@nanohermes/platform/caller";
import { Code, invalid, RpcError, refused } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import { forTextColumn, oneLine } from "@nanohermes/platform/text";
import type { ApiKeySchema, UserService } from "@nanohermes/proto/session/v1/users_pb";
import { announceAccess } from "../announce.ts";
import type { Deps } from "../deps.ts";
import { deleteKey, FIRST_KEY_NAME, insertKey, type KeyRow, selectKeys } from "../store/keys.ts";
import { checkedName } from "./names.ts";
import { reachUser } from "./reach.ts";
import type { UserRow } from "./store.ts";

export const toApiKey = (row: KeyRow): MessageInitShape<typeof ApiKeySchema> => ({
  user: row.user_id,
  name: row.name,
  scopes: row.scopes ?? [...USUAL_SCOPES],
  createTime: timestampFromDate(row.created_at),
  expireTime: row.expires_at ? timestampFromDate(row.expires_at) : undefined,
  lastUseTime: row.used_at ? timestampFromDate(row.used_at) : undefined,
});

/** An admin can make themselves any key, so it would be a pretence to hold anything back from one. */
const INCLUDED: Readonly<Record<string, readonly Scope[]>> = { admin: USUAL_SCOPES, write: ["read", "write"] };

function checkGrantable(caller: Caller, scope: string): void {
  if (!SCOPES.includes(scope as Scope)) {
    throw invalid(`There is no scope "${oneLine(scope, 40)}". The scopes are ${SCOPES.join(", ")}.`);
  }
  // Each end user brings a budget of their own.
  if (scope === "end-users") requireAdmin(caller, "make a key that acts for end users");
  else if (!scopesOf(caller).includes(scope as Scope)) {
    throw new RpcError(Code.PERMISSION_DENIED, `Your key lacks the scope ${scope}, so it cannot give it to another.`);
  }
}

/** A key cannot be traded for a wider or longer-lived one. */
export async function limitsOfNewKey(
  { database }: Deps,
  caller: Caller,
  wanted: { scopes: readonly string[]; expireTime?: Timestamp | undefined },
): Promise<Pick<KeyRow, "scopes" | "expires_at">> {
  for (const scope of wanted.scopes) checkGrantable(caller, scope);
  const inherited = scopesOf(caller).filter((scope) => scope !== "end-users");
  const granted = wanted.scopes.flatMap((scope) => INCLUDED[scope] ?? scope);
  const scopes = granted.length > 0 ? SCOPES.filter((scope) => granted.includes(scope)) : inherited;

  const keyId = caller.attribution?.keyId;
  const own = keyId ? await selectKeys(database.as(caller), caller.userId) : [];
  const asking = own.find(({ user_id, name }) => `${user_id}/${name}` === keyId);
  if (keyId && !asking) throw new RpcError(Code.UNAUTHENTICATED, "That API key has been revoked.");
  const latest = asking?.expires_at ?? null;
  if (scopes.join() === "end-users") throw invalid("Say what end users may do, too: add read, write or proxy.");
  if (!wanted.expireTime) return { scopes, expires_at: latest };
  const expiry = timestampDate(wanted.expireTime);
  if (!(expiry.getTime() > Date.now())) throw invalid("The key would have expired already. Give a time in the future.");
  if (latest && expiry > latest) {
    const problem = `Your key expires at ${latest.toISOString()}, so it cannot make one that lasts longer.`;
    throw new RpcError(Code.PERMISSION_DENIED, `${problem} Ask an admin.`);
  }
  return { scopes, expires_at: expiry };
}

/** The gateway stores this key each time that it starts. */
function checkNotConfigured({ tenant_id, id }: UserRow, name: string): void {
  if (name !== FIRST_KEY_NAME || !isFirstUser({ tenantId: tenant_id, userId: id })) return;
  const fix = "To replace it, set NANOHERMES_API_KEY to a new key and restart.";
  throw refused(`The operator's key "${name}" belongs to the server. ${fix}`);
}

export function apiKeyHandlers(deps: Deps): Pick<Handlers<typeof UserService>, "addKey" | "listKeys" | "revokeKey"> {
  return {
    async addKey(request, { caller }) {
      const { db, user } = await reachUser(deps, caller, request);
      const name = checkedName("key", request.name);
      checkNotConfigured(user, name);
      if (user.origin === "end-user") {
        throw refused("An end user has no keys. Use the service key, with X-End-User.");
      }
      const made = await insertKey(db, { user_id: user.id, name, ...(await limitsOfNewKey(deps, caller, request)) });
      if (made) return { details: toApiKey(made.row), key: made.key };
      throw new RpcError(Code.ALREADY_EXISTS, `${user.id} already has a key ${name}. Revoke it, or use another name.`);
    },

    async listKeys(request, { caller }) {
      const { db, user } = await reachUser(deps, caller, request);
      return { keys: (await selectKeys(db, user.id)).map(toApiKey) };
    },

    async revokeKey(request, { caller }) {
      const { db, user } = await reachUser(deps, caller, request);
      checkNotConfigured(user, request.name);
      if (!(await deleteKey(db, user.id, forTextColumn(request.name)))) {
        const problem = `${user.id} has no key "${oneLine(request.name, 80)}".`;
        throw new RpcError(Code.NOT_FOUND, `${problem} List the keys to find it.`);
      }
      announceAccess(deps.bus, user.tenant_id);
      return {};
    },
  };
}
