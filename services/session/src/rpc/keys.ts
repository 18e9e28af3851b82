import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { FIRST_USER, USUAL_SCOPES } from "@nanohermes/platform/caller";
import { Code, invalid, RpcError } from "@nanohermes/platform/errors";
import type { Deps, SessionHandlers } from "../deps.ts";
import { requireService, userDisabled } from "../errors.ts";
import { FIRST_KEY_NAME, selectKeyOwner, upsertKey } from "../store/keys.ts";
import { endUserIdOf } from "../users/names.ts";
import { insertUser, selectUser } from "../users/store.ts";

const refused = (message: string): RpcError => new RpcError(Code.UNAUTHENTICATED, message);

export function keyHandlers({ database }: Deps): SessionHandlers<"authenticate" | "ensureAdminKey"> {
  return {
    async authenticate({ key, endUser }, { caller }) {
      requireService(caller);
      const owner = await selectKeyOwner(database.as(caller), key);
      if (!owner) throw refused("That API key is not known, or has been revoked. Check it for a slip.");
      const { tenantId, userId, keyId, role, expiresAt } = owner;
      if (owner.disabled) throw userDisabled(Code.UNAUTHENTICATED);
      if (expiresAt && expiresAt.getTime() <= Date.now()) {
        throw refused(`That API key expired at ${expiresAt.toISOString()}. Ask an admin for a new one.`);
      }
      const scopes = owner.scopes ?? [...USUAL_SCOPES];
      const ofKey = { tenantId, keyId, expireTime: expiresAt ? timestampFromDate(expiresAt) : undefined };
      if (endUser === undefined) return { ...ofKey, userId, role, scopes };

      if (!scopes.includes("end-users")) {
        const fix = "Leave the header out, or ask an admin for a key with that scope.";
        throw new RpcError(Code.PERMISSION_DENIED, `X-End-User needs a key with the scope end-users. ${fix}`);
      }
      const [db, id] = [database.as({ tenantId, userId }), endUserIdOf(userId, endUser)];
      const user = (await selectUser(db, id)) ?? (await insertUser(db, { id, role: "member", origin: "end-user" }));
      if (user?.disabled_at) throw userDisabled(Code.UNAUTHENTICATED);
      const lent = scopes.filter((scope) => ["read", "write", "proxy"].includes(scope));
      return { ...ofKey, userId: id, role: role === "viewer" ? role : "member", scopes: lent };
    },

    async ensureAdminKey({ key, replace }, { caller }) {
      requireService(caller);
      if (!key) throw invalid("An API key cannot be empty.");
      return { inForce: await upsertKey(database.as(FIRST_USER), FIRST_USER.userId, FIRST_KEY_NAME, key, replace) };
    },
  };
}
