import type { PoolClient } from "pg";
import type { Migration } from "../database.ts";
import { isTransient, messageOf, SetupError, systemCode } from "../errors.ts";
import { translateDatabaseError } from "./errors.ts";
import type { ConnectionPool } from "./pool.ts";

const UNDEFINED_TABLE = "42P01";
/** One lock for all schemas. It lasts a transaction, so it also works behind a pooler. */
const LOCK = "select pg_advisory_xact_lock(hashtext('nanohermes.migrations'))";

interface Applied {
  readonly version: number;
  readonly additive: boolean;
}

export const schemaOf = (service: string): string => service.replaceAll("-", "_");

/** The role that a service's queries run as. It owns nothing and can use no other schema. */
export const roleOf = (schema: string): string => `nanohermes_${schema}`;

/** Brings a schema up to date in one transaction. Anything but a lost connection is a SetupError. */
export async function migrate(pool: ConnectionPool, schema: string, migrations: readonly Migration[]): Promise<void> {
  let client: PoolClient | undefined;
  try {
    client = await pool.acquire();
    if (pendingOf(schema, migrations, await readApplied(client, schema)).length > 0) {
      const limit = pool.stallMs ? `set local idle_in_transaction_session_timeout = ${pool.stallMs}` : "";
      await client.query(`begin; ${limit}`);
      await applyPending(client, schema, migrations);
      await client.query("commit");
    }
    client.release();
  } catch (cause) {
    // Closing the connection rolls back.
    client?.release(true);
    const error = translateDatabaseError(cause);
    if (isTransient(error) || error instanceof SetupError) throw error;
    const advice = client ? "Nothing was changed." : "Check DATABASE_URL.";
    throw new SetupError(`Cannot prepare the database for ${schema}: ${messageOf(error)}. ${advice}`, { cause });
  }
}

/** Runs in the caller's transaction, and leaves the schema as its search path. */
export async function applyPending(
  client: PoolClient,
  schema: string,
  migrations: readonly Migration[],
): Promise<void> {
  await client.query(`${LOCK}; ${bootstrap(schema)}`);
  for (const migration of pendingOf(schema, migrations, await readApplied(client, schema))) {
    await client.query(migration.sql);
    const row = [migrations.indexOf(migration) + 1, migration.name, migration.additive ?? false];
    await client.query("insert into migrations (version, name, additive) values ($1, $2, $3)", row);
  }
  await client.query(secureTables(schema));
}

async function readApplied(client: PoolClient, schema: string): Promise<Applied[]> {
  try {
    return (await client.query<Applied>(`select version, additive from ${schema}.migrations`)).rows;
  } catch (error) {
    if (systemCode(error) === UNDEFINED_TABLE) return [];
    throw error;
  }
}

function pendingOf(schema: string, migrations: readonly Migration[], applied: readonly Applied[]): Migration[] {
  if (applied.some(({ version, additive }) => version > migrations.length && !additive)) {
    throw new SetupError(
      `The ${schema} data was written by a newer release of NanoHermes. Upgrade this one; the data is unchanged.`,
    );
  }
  return migrations.slice(applied.length);
}

const bootstrap = (schema: string): string => `
  do $$ begin
    if not exists (select from pg_roles where rolname = '${roleOf(schema)}') then
      create role ${roleOf(schema)} nologin;
      grant ${roleOf(schema)} to current_user;
    elsif not pg_has_role('${roleOf(schema)}', 'member') then
      grant ${roleOf(schema)} to current_user;
    end if;
  -- Roles belong to the server, so another database's migration may have just made it.
  exception when duplicate_object or unique_violation then null;
  end $$;
  create schema if not exists ${schema};
  grant usage on schema ${schema} to ${roleOf(schema)};
  set local search_path = ${schema};
  create table if not exists migrations (
    version integer primary key,
    name text not null,
    additive boolean not null,
    applied_at timestamptz not null default now()
  );
  create table if not exists applied_keys (
    tenant_id text not null default current_setting('nanohermes.tenant'),
    key text not null,
    user_id text not null default '',
    result bytea,
    applied_at timestamptz not null default now(),
    primary key (tenant_id, key)
  )`;

/** No table can be left open by mistake: one without a tenant column fails the migration here. */
const secureTables = (schema: string): string => `
  do $$ declare name text; begin
    for name in select tablename from pg_tables
      where schemaname = '${schema}' and tablename <> 'migrations' and not rowsecurity
    loop
      execute format('alter table %I enable row level security', name);
      execute format($f$create policy tenant on %I
        using (tenant_id = nullif(current_setting('nanohermes.tenant', true), ''))$f$, name);
      execute format('grant select, insert, update, delete on %I to ${roleOf(schema)}', name);
    end loop;
    grant usage on all sequences in schema ${schema} to ${roleOf(schema)};
  end $$`;
