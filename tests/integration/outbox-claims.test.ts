// What a claim of the outbox takes and how many rows it reads, on a real Postgres with writers side by side.
import { storedData } from "@nanohermes/gateway";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { migrate } from "@nanohermes/platform/database/migrate";
import { createPool } from "@nanohermes/platform/database/pool";
import { createJsonLog } from "@nanohermes/platform/json-log";
import pg from "pg";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { messageRows } from "../bench/growth/seed.ts";
import { type Postgres, startPostgres } from "../support/servers.ts";

let postgres: Postgres;
let one: pg.Client;
let other: pg.Client;
let claimedAfterUpgrade: string[][];

const claim = (limit: number) => `select id from claim_deliveries(${limit}, 'lease', 60000)`;
const next = (limit: number, except = "") =>
  `select next_deliveries('chat', '{${except}}', ${limit}, 'No holder.') as id`;
const settle = (id: string, state = "delivered") => `update deliveries set state = '${state}' where id = '${id}'`;
const add = (id: string, target = "webhook:0", tenant = FIRST_USER.tenantId) => `
  insert into deliveries (tenant_id, user_id, id, key, target, type, source, text, details, session_id, state)
  values ('${tenant}', '${FIRST_USER.userId}', '${id}', '${id}', '${target}', '', '', '', '', '', 'pending')`;
const HOLD = "insert into channel_leases (channel, holder, held_until, state) values ('chat', '', now(), 'up')";

const ids = async (statement: string, client = one): Promise<string[]> =>
  (await client.query(statement)).rows.map(({ id }) => id).sort();

beforeAll(async () => {
  postgres = await startPostgres();
  const connectionString = await postgres.createDatabase();
  const options = `-c search_path=gateway -c nanohermes.tenant=${FIRST_USER.tenantId} -c synchronous_commit=off`;
  [one, other] = [new pg.Client({ connectionString, options }), new pg.Client({ connectionString, options })];
  await Promise.all([one.connect(), other.connect()]);
  const pool = createPool(
    { connectionString },
    createJsonLog("silent", () => {}),
  );
  await migrate(pool, "gateway", storedData.migrations.slice(0, 5));
  await one.query(messageRows(6, 2));
  await migrate(pool, "gateway", storedData.migrations);
  await pool.close();
  claimedAfterUpgrade = [await ids(claim(9)), await ids(settle("hook_1")), await ids(claim(9))];
});
afterEach(async () => {
  for (const client of [one, other]) await client.query("rollback");
  await one.query("truncate deliveries, channel_leases");
});
afterAll(async () => {
  await Promise.all([one.end(), other.end()]);
  await postgres[Symbol.asyncDispose]();
});

/** Runs statements and undoes them. */
async function rowsRead(statements: string): Promise<number> {
  const read = `select sum(pg_stat_get_xact_tuples_returned(oid))::integer as rows from pg_class
    where relnamespace = 'gateway'::regnamespace`;
  await one.query("savepoint tried");
  const before = (await one.query(read)).rows[0].rows;
  await one.query(statements);
  const after = (await one.query(read)).rows[0].rows;
  await one.query("rollback to tried");
  return after - before;
}

test("messages that waited during an upgrade go in order", () => {
  expect(claimedAfterUpgrade).toEqual([["hook_1", "hook_2"], [], ["hook_3"]]);
});

test.for([
  ["one chat", () => 1],
  ["4 chats", () => 4],
  ["a chat each", (count: number) => count],
] as const)("ten times the messages in %s cost a claim no more", async ([, chatsFor], { annotate }) => {
  const costs: number[][] = [];
  for (const count of [1000, 10_000]) {
    const rows = messageRows(count / 2, chatsFor(count)) + messageRows(count / 2, chatsFor(count), "chat");
    await one.query(`truncate deliveries, channel_leases; ${HOLD}; ${rows}`);
    const measured: number[] = [];
    // With no statistics, as on a new laptop, and then with them.
    for (const preparation of ["begin", "analyze deliveries"]) {
      await one.query(preparation);
      for (const work of [claim(16), next(16), `${settle("hook_1")}; ${add("new")}`])
        measured.push(await rowsRead(work));
    }
    await one.query("rollback");
    costs.push(measured);
  }
  await annotate(`Rows read: ${costs.join(" → ")}`);
  const [few = [], many = []] = costs;
  expect(Math.max(...few, ...many)).toBeLessThan(300);
  for (const [index, cost] of many.entries()) expect(cost).toBeLessThan((few[index] ?? 0) + 40);
});

test("a tenant with a backlog does not keep another waiting, and a leased message holds up only its own chat", async () => {
  await one.query(`${messageRows(400, 200)}; ${add("quiet", "webhook:0", "quiet")}`);
  expect(await ids(claim(3))).toEqual(["hook_1", "hook_2", "quiet"]);
  expect(await ids(claim(400))).toHaveLength(198);
  await one.query("update deliveries set due_at = now() where id = 'hook_2'");
  expect(await ids(claim(400))).toEqual(["hook_2"]);
});

test("a claim passes over what another is taking", async () => {
  await one.query(messageRows(8, 4));
  await one.query(`begin; ${claim(2)}`);
  expect(await ids(claim(9), other)).toEqual(["hook_3", "hook_4"]);
});

test("a channel's messages are its holder's, which need not wait for those that failed for lack of one", async () => {
  await one.query(`${HOLD}; ${messageRows(8, 4, "chat")}
    update deliveries set due_at = now() + interval '1 hour', error = 'No holder.' where id in ('chat_1', 'chat_5');
    update deliveries set due_at = now() + interval '1 hour', error = 'Too fast.' where id = 'chat_2'`);
  expect(await ids(next(9, "chat_3"))).toEqual(["chat_1", "chat_4"]);
  expect(await ids(claim(9))).toEqual([]);
  await one.query("update channel_leases set held_until = now() - interval '6 minutes'");
  expect(await ids(claim(9))).toEqual(["chat_3", "chat_4"]);
  await one.query("begin; set local nanohermes.tenant = 'another'");
  expect(await ids(next(9))).toEqual([]);
});

test("the next message goes when the first is given up or deleted, and a retried one joins the end", async () => {
  await one.query(`${messageRows(3, 1)}; ${settle("hook_1", "dead")};
    update deliveries set state = 'pending', place = nextval('deliveries_place_seq') where id = 'hook_1'`);
  expect(await ids(claim(9))).toEqual(["hook_2"]);
  await one.query("delete from deliveries where id = 'hook_2'");
  expect(await ids(claim(9))).toEqual(["hook_3"]);
  await one.query(settle("hook_3"));
  expect(await ids(claim(9))).toEqual(["hook_1"]);
});

test("a message that is stored just before the one ahead is settled is not stranded", async () => {
  await one.query(add("first"));
  await one.query(`begin; ${add("second")}`);
  const settling = other.query(settle("first"));
  await expect.poll(() => ids("select pid as id from pg_locks where not granted"), { timeout: 30_000 }).toHaveLength(1);
  await one.query("commit");
  await settling;
  expect(await ids(claim(9))).toEqual(["second"]);
});

test("nor is one that is stored while that is being settled", async () => {
  await one.query(add("first"));
  await one.query(`begin; ${settle("first")}`);
  await other.query(add("second"));
  expect(await ids(claim(9), other)).toEqual([]);
  await one.query("commit");
  expect(await ids(claim(9))).toEqual(["second"]);
});

test("of two messages that are stored at once, the first goes alone", async () => {
  await one.query(`begin; ${add("first")}`);
  await other.query(add("second"));
  await one.query("commit");
  expect(await ids(claim(9))).toEqual(["first"]);
});
