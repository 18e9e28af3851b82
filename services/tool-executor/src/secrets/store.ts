import type { Caller } from "@nanohermes/platform/caller";
import type { Database } from "@nanohermes/platform/database";
import { refused } from "@nanohermes/platform/errors";
import { newId } from "@nanohermes/platform/ids";
import { type Generated, type Kysely, sql } from "kysely";

/** A variable is named as commands know it, and a Git credential by its host. */
export interface SecretKey {
  readonly kind: "variable" | "git";
  readonly name: string;
}

interface NewRow extends SecretKey {
  readonly username: string;
  readonly sealed: string;
}

export interface Row extends NewRow {
  readonly created_at: Date;
  /** When it was replaced or removed. From then on it is only redacted, since a job's output may still hold it. */
  readonly retired_at: Date | null;
}

export interface SecretTables {
  secrets: NewRow & { user_id: string; id: string; created_at: Generated<Date>; retired_at: Date | null };
}

export interface StoreLimits {
  readonly maxPerUser: number;
  readonly retentionDays: number;
}

export type SecretStore = ReturnType<typeof createSecretStore>;

const DAY_MS = 24 * 60 * 60 * 1000;

const rowsOf = (db: Kysely<SecretTables>, { userId }: Caller) => db.selectFrom("secrets").where("user_id", "=", userId);

async function retire(db: Kysely<SecretTables>, { userId }: Caller, { kind, name }: SecretKey): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable("secrets")
    .set({ retired_at: sql`now()` })
    .where((where) => where.and({ user_id: userId, kind, name }))
    .where("retired_at", "is", null)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

export function createSecretStore(database: Database<SecretTables>, { maxPerUser, retentionDays }: StoreLimits) {
  return {
    /** It also erases the retired values that are no longer needed. */
    async read(caller: Caller): Promise<Row[]> {
      const db = database.as(caller);
      const rows = await rowsOf(db, caller).selectAll().orderBy("created_at", "desc").execute();
      const oldest = Date.now() - retentionDays * DAY_MS;
      const spent = rows
        .filter(({ retired_at }) => retired_at)
        .filter(({ retired_at }, index) => index >= maxPerUser || Number(retired_at) < oldest);
      const ids = spent.map(({ id }) => id);
      if (ids.length > 0) await db.deleteFrom("secrets").where("id", "in", ids).execute();
      return rows.filter((row) => !spent.includes(row));
    },
    put: (caller: Caller, row: NewRow): Promise<void> =>
      database
        .as(caller)
        .transaction()
        .execute(async (db) => {
          await sql`select pg_advisory_xact_lock(hashtext(${`secrets ${caller.tenantId} ${caller.userId}`}))`.execute(
            db,
          );
          const replaced = await retire(db, caller, row);
          const others = await rowsOf(db, caller).select("id").where("retired_at", "is", null).execute();
          if (!replaced && others.length >= maxPerUser) {
            const message = `You have ${others.length} secrets, which is the limit (secrets.max_per_user). Remove one first.`;
            throw refused(message);
          }
          await db
            .insertInto("secrets")
            .values({ ...row, id: newId("secret"), user_id: caller.userId })
            .execute();
        }),
    retire: (caller: Caller, key: SecretKey): Promise<boolean> => retire(database.as(caller), caller, key),
    async erase(caller: Caller, { kind, name }: SecretKey): Promise<boolean> {
      const { numDeletedRows } = await database
        .as(caller)
        .deleteFrom("secrets")
        .where((where) => where.and({ user_id: caller.userId, kind, name }))
        .executeTakeFirstOrThrow();
      return numDeletedRows > 0n;
    },
  };
}
