import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, startTestRuntime } from "@nanohermes/platform/testing";
import { TurnStatus } from "@nanohermes/proto/session/v1/events_pb";
import { SessionService } from "@nanohermes/proto/session/v1/session_pb";
import { startFakeModel } from "@nanohermes/tests/fake-model";
import { sql } from "kysely";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startAgent } from "../support/agent.ts";
import { connectApi } from "../support/api-clients.ts";
import { makeCertificate } from "../support/certificates.ts";
import { runCommand, startCommand } from "../support/command.ts";
import { stablePort } from "../support/daemon.ts";
import { startPgBouncer } from "../support/pgbouncer.ts";
import { byStep, calling } from "../support/replies.ts";
import { query, startNats, startPostgres } from "../support/servers.ts";
import { startSplit } from "../support/split.ts";

const KEY = "k".repeat(32);
const PATIENCE = { timeout: 45_000 };
let folder;
let certificate;
let postgres;
beforeAll(async () => {
  folder = scratchFolder();
  certificate = makeCertificate(folder.path);
  postgres = await startPostgres({ certificate });
});
afterAll(async () => {
  await postgres[Symbol.asyncDispose]();
  folder[Symbol.dispose]();
});

test("behind PgBouncer with no superuser, replicas migrate together, run turns, and keep tenants apart", async () => {
  await using bouncer = await startPgBouncer(await postgres.createDatabase());
  await using model = await startFakeModel({
    script: byStep(
      calling("terminal", { command: "true" }),
      calling("memory", { action: "add", target: "user", content: "Tea." }),
      "Done.",
    ),
  });
  const options = { env: { ...model.env, DATABASE_URL: bouncer.url } };
  const [one, two, three] = await Promise.all([1, 2, 3].map(() => startAgent(options)));
  try {
    const endings = await Promise.all(
      [one, two, three].flatMap((agent) => [1, 2, 3, 4].map((n) => agent.ask(`task ${n}`))),
    );
    expect(new Set(endings.map(({ status }) => status))).toEqual(new Set([TurnStatus.COMPLETED]));

    const sessions = one.client("session", SessionService);
    const tenants = Array.from({ length: 60 }, (_, n) => (n % 2 ? "default" : "other"));
    const lists = await Promise.all(
      tenants.map((tenantId) => sessions.listSessions({}, { caller: { tenantId, userId: "admin" } })),
    );
    expect(lists.map((list) => list.sessions.length)).toEqual(tenants.map((id) => (id === "default" ? 12 : 0)));
  } finally {
    await Promise.all([one, two, three].map((agent) => agent.stop()));
  }
  const leftovers = `select current_user::text as who, coalesce(current_setting('nanohermes.tenant', true), '') as tenant,
    (select count(*)::int from pg_locks where locktype = 'advisory') as locks,
    (select rolsuper from pg_roles where rolname = current_user) as super`;
  expect(await query(bouncer.url, leftovers)).toEqual([{ who: "nanohermes", tenant: "", locks: 0, super: false }]);
});

test("Postgres and NATS are reached over TLS, and a server that cannot be verified is refused", async () => {
  await using nats = await startNats({ certificate, flags: ["--user", "ada", "--pass", "p@ss", "--trace"] });
  await using model = await startFakeModel({ script: () => ({ text: "Hello.", delayMs: 1000 }) });
  const env = {
    ...model.env,
    DATABASE_URL: `${(await postgres.createDatabase()).replace("127.0.0.1", "localhost")}?sslmode=verify-full`,
    NATS_URL: `tls://ada:p%40ss@localhost:${nats.port}`,
  };
  const trusted = await runCommand(["-z", "hi"], {
    env: { ...env, NODE_EXTRA_CA_CERTS: certificate.certFile },
  });
  expect(trusted).toMatchObject({ code: 0, stdout: "Hello.\n" });
  expect(nats.logs()).toContain("PUB nanohermes.session.");
  expect(await runCommand(["-z", "hi"], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/certificate/),
  });
});

test("a restart of Postgres, with one connection idle and one in a transaction, costs that transaction alone", async () => {
  let database;
  const service = (platform) => {
    database = platform.database([{ name: "nothing", sql: "select 1" }]).as({ tenantId: "t", userId: "u" });
    return {};
  };
  await using _runtime = await startTestRuntime({
    services: { service },
    env: { DATABASE_URL: await postgres.createDatabase() },
  });
  const interrupted = database.transaction().execute(async (transaction) => {
    await sql`select 1`.execute(database);
    await postgres.stop();
    await postgres.start();
    await sql`select 1`.execute(transaction);
  });
  await expect(interrupted).rejects.toThrow(/database is not available/);
  expect((await sql`select 1 as n`.execute(database)).rows).toEqual([{ n: 1 }]);
});

test("replicas that start before the database wait unready, and a failed migration exits non-zero", async () => {
  const env = { DATABASE_URL: await postgres.createDatabase(), NANOHERMES_INTERNAL_KEY: KEY };
  const blocked = await postgres.createDatabase();
  await query(blocked, "create schema session; create table session.events (mine int)");
  await postgres.stop();
  const ports = await Promise.all([1, 2, 3].map(() => stablePort()));
  const replicas = ports.map((port) => startCommand(["serve", "--target", "session", "--port", `${port}`], { env }));
  const statuses = (path) =>
    Promise.all(ports.map(async (port) => (await fetch(`http://127.0.0.1:${port}${path}`)).status));
  try {
    await Promise.all(replicas.map((replica) => replica.waitFor("listening")));
    expect([await statuses("/healthz"), await statuses("/readyz")]).toEqual([
      [200, 200, 200],
      [503, 503, 503],
    ]);
    await postgres.start();
    await expect.poll(() => statuses("/readyz"), PATIENCE).toEqual([200, 200, 200]);
  } finally {
    await postgres.start();
    await Promise.all(replicas.map((replica) => replica[Symbol.asyncDispose]()));
  }
  const failed = await runCommand(["serve", "--target", "session", "--port", "0"], {
    env: { ...env, DATABASE_URL: blocked },
  });
  expect(failed).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Cannot prepare the database.*Nothing was changed/),
  });
});

test("on SIGTERM a service takes no new work, finishes what it can, and cuts what is stuck", {
  timeout: 180_000,
}, async () => {
  const [home, cwd] = ["home", "workspace"].map((name) => join(folder.path, name));
  for (const path of [home, cwd]) mkdirSync(path);
  writeFileSync(
    join(home, "config.json"),
    JSON.stringify({ shutdown: { grace_seconds: 4 }, worker: { lease_seconds: 3600 } }),
  );
  const asked = [];
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const gated = calling("terminal", { command: "echo ran >> log; until [ -e go ]; do sleep 0.05; done" });
  await using model = await startFakeModel({
    async script({ lastUserText, step }) {
      const text = lastUserText.split("\n")[0];
      if (text === "command") return step === 0 ? gated : "Done.";
      asked.push(text);
      if (text === "stuck" && asked.filter((earlier) => earlier === text).length === 1) return { fault: "silence" };
      await released;
      return "Done.";
    },
  });
  await using nats = await startNats();
  const env = { ...model.env, NANOHERMES_API_KEY: KEY };
  await using split = await startSplit({
    home,
    cwd,
    env,
    databaseUrl: await postgres.createDatabase(),
    natsUrl: nats.url,
  });
  using api = connectApi(split.targets.gateway.port, KEY);
  const ask = async (content) =>
    (await api.openai.chat.completions.create({ model: "nanohermes", messages: [{ role: "user", content }] }))
      .choices[0].message.content;

  const answers = [ask("slow"), ask("stuck")];
  await vi.waitUntil(() => asked.length === 2, PATIENCE);
  const stopped = split.targets.router.stop();
  const isReady = () =>
    fetch(`http://127.0.0.1:${split.targets.router.port}/readyz`).then(
      ({ ok }) => ok,
      () => false,
    );
  await expect.poll(isReady, PATIENCE).toBe(false);
  answers.push(ask("late"));
  release();
  await stopped;
  expect(asked.toSorted()).toEqual(["slow", "stuck"]);
  expect(split.targets.router.logs()).not.toContain("did not stop");
  await split.restart("router");
  expect(await Promise.all(answers)).toEqual(["Done.", "Done.", "Done."]);
  expect(asked.toSorted()).toEqual(["late", "slow", "stuck", "stuck"]);

  const command = ask("command");
  await vi.waitUntil(() => existsSync(join(cwd, "log")), PATIENCE);
  await Promise.all([split.restart("agent-loop"), split.restart("tool-executor")]);
  writeFileSync(join(cwd, "go"), "");
  expect([await command, readFileSync(join(cwd, "log"), "utf8")]).toEqual(["Done.", "ran\n"]);
});
