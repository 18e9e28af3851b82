// What each port does about silence. The tests mostly wait, so they run side by side.
import { setTimeout as sleep } from "node:timers/promises";
import { create } from "@bufbuild/protobuf";
import { EmptySchema } from "@bufbuild/protobuf/wkt";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { Code } from "@nanohermes/platform/errors";
import { startTestRuntime } from "@nanohermes/platform/testing";
import { RouterService } from "@nanohermes/proto/router/v1/router_pb";
import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { startCuttableLink } from "../support/cuttable-link.ts";
import { type Postgres, query, startNats, startPostgres } from "../support/servers.ts";

const PATIENCE = { timeout: 50_000, interval: 200 };
const through = (url: string, port: number): string => Object.assign(new URL(url), { port }).href;

let postgres: Postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres[Symbol.asyncDispose]());

async function openDatabase(url: string) {
  let database;
  const service = (platform) => {
    database = platform.database([{ name: "nothing", sql: "select 1" }]).as(FIRST_USER);
    return {};
  };
  const settings = { database: { stall_seconds: 1 } };
  const runtime = await startTestRuntime({ services: { service }, env: { DATABASE_URL: url }, settings });
  await vi.waitFor(runtime.checkReady, PATIENCE);
  return { database, [Symbol.asyncDispose]: runtime.stop };
}

describe.concurrent("silence", () => {
  test("a statement that is only slow is left to finish", async () => {
    await using app = await openDatabase(await postgres.createDatabase());
    expect((await sql`select 1 as done from pg_sleep(4)`.execute(app.database)).rows).toEqual([{ done: 1 }]);
  });

  test("connections to Postgres that fall silent cost one statement between them", async () => {
    using link = await startCuttableLink(postgres.port);
    await using app = await openDatabase(through(await postgres.createDatabase(), link.port));
    const select = () => sql`select pg_sleep(0.1)`.execute(app.database);
    await Promise.all([select(), select(), select()]);
    link.blackHole();
    link.mend();
    await expect(select()).rejects.toMatchObject({
      code: Code.UNAVAILABLE,
      message: expect.stringContaining("stopped answering"),
    });
    expect(await Promise.all([select(), select(), select()])).toHaveLength(3);
  });

  test("a transaction that stalls loses its locks, and can be tried again", async () => {
    const url = await postgres.createDatabase();
    await using app = await openDatabase(url);
    const stalled = app.database.transaction().execute(async (transaction) => {
      await sql`select pg_advisory_xact_lock(1)`.execute(transaction);
      await query(url, "select pg_advisory_xact_lock(1)");
    });
    await expect(stalled).rejects.toMatchObject({ code: Code.UNAVAILABLE });
  });

  test("a transaction whose process falls silent just as it begins is ended too", async () => {
    const url = await postgres.createDatabase();
    using link = await startCuttableLink(postgres.port);
    await using app = await openDatabase(through(url, link.port));
    link.onReply = (bytes) => bytes.includes("BEGIN\0") && link.blackHole();
    const lost = app.database.transaction().execute((transaction) => sql`select 1`.execute(transaction));
    await expect(lost).rejects.toMatchObject({ code: Code.UNAVAILABLE });
    const open = "select pid from pg_stat_activity where datname = current_database() and state like 'idle in%'";
    await vi.waitFor(async () => expect(await query(url, open)).toEqual([]), { ...PATIENCE, timeout: 30_000 });
  });

  test("a connection to NATS that falls silent is replaced, with its subscriptions", async () => {
    await using nats = await startNats();
    using link = await startCuttableLink(nats.port);
    await using runtime = await startTestRuntime({ services: {}, env: { NATS_URL: through(nats.url, link.port) } });
    const topic = { subject: "nanohermes.test", schema: EmptySchema };
    async function echo(): Promise<void> {
      let isHeard = false;
      hear = () => {
        isHeard = true;
      };
      await vi.waitFor(() => {
        runtime.bus.publish(topic, create(EmptySchema));
        expect(isHeard).toBe(true);
      }, PATIENCE);
    }
    let hear = (): void => {};
    runtime.bus.subscribe(topic, () => hear());
    await echo();
    link.blackHole();
    link.mend();
    await echo();
  });

  test("a long call between services outlives its connection's turn, and later calls find a new replica", async () => {
    const env = { NANOHERMES_INTERNAL_KEY: "k".repeat(32) };
    const startReplica = (name: string) => {
      const router = ({ rpc }) => {
        rpc.serve(RouterService, {
          describeModels: async () => ({ main: { name } }),
          async *generate() {
            // Past the renewal at 15 s, and the ping that follows it.
            await sleep(27_000);
            yield { kind: { case: "text", value: name } };
          },
        });
        return {};
      };
      return startTestRuntime({ services: { router }, env, listen: { host: "127.0.0.1", port: 0, internal: true } });
    };
    await using first = await startReplica("first");
    await using second = await startReplica("second");
    using link = await startCuttableLink(first.port, second.port);
    await using caller = await startTestRuntime({ services: {}, env, remotes: { router: `127.0.0.1:${link.port}` } });
    const [router, call] = [caller.client("router", RouterService), { caller: FIRST_USER }];
    const whoAnswers = async () => (await router.describeModels({}, call)).main?.name;

    const before = await whoAnswers();
    const long = router.generate({}, call)[Symbol.asyncIterator]().next();
    await vi.waitUntil(async () => (await whoAnswers()) !== before, PATIENCE);
    expect((await long).value.kind.value).toBe(before);
  });
});
