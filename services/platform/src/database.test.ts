import { sql } from "kysely";
import { afterAll, beforeAll, expect, test } from "vitest";
import { SERVICE_CALLER } from "./caller.ts";
import { KEEP_PLAN } from "./database/kept-plan.ts";
import { SetupError } from "./errors.ts";
import { scratchFolder, startTestRuntime } from "./testing.ts";

const TENANT = "tenant_id text not null default current_setting('nanohermes.tenant')";
const first = { name: "notes", sql: `create table notes (${TENANT}, id text primary key, body bytea)` };
const [acme, rival] = ["acme", "rival"].map((tenantId) => ({ tenantId, userId: "u" }));

async function open(schemas, folder) {
  const databases = {};
  const serviceFor = (name) => (platform) => {
    databases[name] = platform.database(schemas[name]);
    return {};
  };
  const services = Object.fromEntries(Object.keys(schemas).map((name) => [name, serviceFor(name)]));
  return { ...(await startTestRuntime({ services, folder })), ...databases };
}

let app;
beforeAll(async () => {
  app = await open({ mine: [first], theirs: [first] });
});
afterAll(() => app.stop());

const add = (db, id, more) =>
  db
    .insertInto("notes")
    .values({ id, ...more })
    .execute();
const find = (db, id) => db.selectFrom("notes").selectAll().where("id", "=", id).executeTakeFirst();

test("a tenant can neither read, change nor forge another's rows", async () => {
  await add(app.mine.as(acme), "private");
  expect(await find(app.mine.as(acme), "private")).toMatchObject({ tenant_id: "acme" });
  for (const stranger of [rival, SERVICE_CALLER]) {
    expect(await find(app.mine.as(stranger), "private")).toBeUndefined();
    expect((await app.mine.as(stranger).deleteFrom("notes").executeTakeFirst()).numDeletedRows).toBe(0n);
  }
  await expect(add(app.mine.as(rival), "forged", { tenant_id: "acme" })).rejects.toThrow(/row-level security/);
});

test("a service cannot read another's schema, and owns no table", async () => {
  await app.checkReady();
  await expect(sql`select * from theirs.notes`.execute(app.mine.as(acme))).rejects.toThrow(/permission denied/);
  await expect(sql`drop table notes`.execute(app.mine.as(acme))).rejects.toThrow(/must be owner/);
});

test("concurrent transactions each keep their own tenant, and a failed one leaves nothing", async () => {
  const work = (caller, i) =>
    app.mine
      .as(caller)
      .transaction()
      .execute(async (db) => {
        await add(db, `t${i}`);
        if (i % 3 === 0) throw new Error("undo");
      });
  await Promise.allSettled(Array.from({ length: 12 }, (_, i) => work(i % 2 ? acme : rival, i)));
  const rows = await app.mine.as(acme).selectFrom("notes").select("id").where("id", "like", "t%").execute();
  expect(rows.map(({ id }) => id).sort()).toEqual(["t1", "t11", "t5", "t7"]);
});

test("once runs racing work one time, and again only if it failed", async () => {
  await expect(app.mine.once(acme, "k", () => Promise.reject(new Error("first try")))).rejects.toThrow("first try");
  let runs = 0;
  const results = await Promise.all([1, 2, 3].map(() => app.mine.once(acme, "k", async () => `run\0${++runs}`)));
  expect(results).toEqual(["run\x001", "run\x001", "run\x001"]);
  expect(await app.mine.once(rival, "k", async () => "")).toBe("");
  expect(await app.mine.once(rival, "k", async () => "again")).toBe("");
});

test("five megabytes of every byte come back the same", async () => {
  const body = Buffer.alloc(5 << 20, Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)));
  await add(app.mine.as(acme), "big", { body });
  expect((await find(app.mine.as(acme), "big")).body.equals(body)).toBe(true);
});

test("a kept plan serves each tenant its own rows, and a server that has lost it still answers", async () => {
  await add(app.mine.as(acme), "kept");
  const count = async (caller) =>
    (await sql`select from notes where id = ${"kept"} ${KEEP_PLAN}`.execute(app.mine.as(caller))).rows.length;
  // Postgres settles on one plan after five runs.
  for (let run = 0; run < 4; run++) expect([await count(acme), await count(rival)]).toEqual([1, 0]);
  const kept = sql`select from pg_prepared_statements where statement like '%from notes%'`;
  expect((await kept.execute(app.mine.as(acme))).rows).toHaveLength(1);
  await sql`deallocate all`.execute(app.mine.as(acme));
  expect([await count(acme), await count(rival)]).toEqual([1, 0]);
});

test("commits are flushed to disk", async () => {
  const { rows } = await sql`select current_setting('fsync') a, current_setting('synchronous_commit') b`.execute(
    app.mine.as(acme),
  );
  expect(rows).toEqual([{ a: "on", b: "on" }]);
});

test("of three that start at once one migrates; a bad migration changes nothing; newer data is refused", async () => {
  using folder = scratchFolder();
  const start = (migrations) => open({ mine: migrations }, folder.path);
  await using old = await start([first]);
  await add(old.mine.as(acme), "kept");

  const addColumn = { name: "title", sql: "alter table notes add title text", additive: true };
  const replicas = await Promise.all([1, 2, 3].map(() => start([first, addColumn])));
  await Promise.all(replicas.map((replica) => replica.checkReady()));
  await Promise.all(replicas.map((replica) => replica.stop()));
  await using restartedOld = await start([first]);
  expect(await find(restartedOld.mine.as(acme), "kept")).toMatchObject({ title: null });

  const noTenant = { name: "open", sql: "delete from notes; create table open (id text)" };
  await using broken = await start([first, addColumn, noTenant]);
  expect(await broken.failure).toBeInstanceOf(SetupError);
  expect(await find(old.mine.as(acme), "kept")).toBeDefined();

  await using newer = await start([first, addColumn, { name: "drop", sql: "alter table notes drop body" }]);
  await newer.checkReady();
  await using tooOld = await start([first, addColumn]);
  expect((await tooOld.failure).message).toMatch(/written by a newer release/);
});
