import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DATA_HOLDERS, USER_TABLES as GATEWAY_TABLES } from "@nanohermes/gateway";
import * as memory from "@nanohermes/memory";
import { SERVICE_CALLER } from "@nanohermes/platform/caller";
import { Code } from "@nanohermes/platform/errors";
import { scratchFolder } from "@nanohermes/platform/testing";
import { EntriesService } from "@nanohermes/proto/memory/v1/entries_pb";
import { PrivacyService } from "@nanohermes/proto/privacy/v1/privacy_pb";
import { UserDataService } from "@nanohermes/proto/privacy/v1/user_data_pb";
import { SharingService } from "@nanohermes/proto/session/v1/sharing_pb";
import { LibraryService } from "@nanohermes/proto/skills/v1/library_pb";
import { ThrowawayService } from "@nanohermes/proto/tool_executor/v1/throwaway_pb";
import * as router from "@nanohermes/router";
import * as session from "@nanohermes/session";
import * as skills from "@nanohermes/skills";
import * as tasks from "@nanohermes/tasks";
import { startFakeModel } from "@nanohermes/tests/fake-model";
import * as toolExecutor from "@nanohermes/tool-executor";
import { sql } from "kysely";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { ALL_SERVICES, AS_USER, startAgent } from "../support/agent.ts";
import { intercept } from "../support/intercept.ts";
import { scaled } from "../support/scale.ts";
import { exportOf, furnish, tapped } from "../support/tenants.ts";
import { addUser } from "../support/users.ts";

const HOLDERS = {
  session,
  router,
  "tool-executor": toolExecutor,
  memory,
  skills,
  tasks,
  gateway: { USER_TABLES: GATEWAY_TABLES },
};
const MARKER = "zanzibar7";
const PLACES = 2;
const PATIENT = { timeout: 30_000 };

let folder, model, agent, wiring, ann, bob, eve, boss, hers;

async function start(services, gateway = {}) {
  wiring = tapped({ ...ALL_SERVICES, ...services });
  agent = await startAgent({
    folder: folder.path,
    env: { ...model.env, NANOHERMES_API_KEY: "dummy-key-for-the-privacy-tests" },
    services: wiring.services,
    listen: { host: "127.0.0.1", port: 0, internal: false },
    settings: {
      checkpoints: { enabled: true },
      worker: { max_sessions: PLACES },
      session_log: { enabled: true },
      gateway,
    },
  });
}

let reachedMemory;
const hangsInMemory = intercept(ALL_SERVICES.memory, UserDataService, () => ({
  eraseData: (_request, { signal }) =>
    new Promise((_resolve, reject) => {
      reachedMemory = true;
      signal.addEventListener("abort", () => reject(signal.reason));
    }),
}));

beforeAll(async () => {
  folder = scratchFolder();
  model = await startFakeModel({ script: [] });
  await start({ memory: hangsInMemory });
  ann = await addUser(agent, "annabel", { tenant: "acme" });
  bob = await addUser(agent, "bob", { tenant: "acme" });
  boss = await addUser(agent, "boss", { tenant: "acme", role: "admin" });
  eve = await addUser(agent, "eve", { tenant: "rival", role: "admin" });
  hers = await furnish(agent, model, ann.call, MARKER);
});
afterAll(async () => {
  await agent.stop();
  await model.close();
  folder[Symbol.dispose]();
});

const query = async (service, caller, text) =>
  (await sql.raw(text).execute(wiring.databases.get(service).as(caller))).rows;
const privacy = () => agent.client("gateway", PrivacyService);
const refusal = (promise) =>
  promise.then(
    () => undefined,
    ({ code }) => code,
  );

async function everyTable() {
  const tables = [];
  for (const service of wiring.databases.keys()) {
    const list = "select tablename from pg_tables where schemaname = current_schema() and tablename <> 'migrations'";
    for (const { tablename } of await query(service, ann.caller, list)) tables.push([service, tablename]);
  }
  return tables;
}

/** The tables in which a caller sees a row with one of these texts, also in a binary column. */
async function tablesWith(caller, ...texts) {
  const pattern = texts.flatMap((text) => [text, Buffer.from(text).toString("hex")]).join("|");
  const found = [];
  for (const [service, table] of await everyTable()) {
    const rows = await query(service, caller, `select from ${table} t where t::text ~ '${pattern}' limit 1`);
    if (rows.length > 0) found.push(table);
  }
  return found;
}

/** Runs one turn in which the model makes these calls, and gives what the model was sent. */
async function turn(call, toolCalls, more = {}) {
  const seen = [];
  model.setScript((request) => (seen.push(request) === 1 && toolCalls.length > 0 ? { toolCalls } : "Done."));
  const { sessionId } = await agent.ask("What is the project called? Close the books.", { call, ...more });
  return {
    sessionId,
    sent: JSON.stringify(seen.map(({ system, messages }) => [system, messages])),
    tools: [...seen[0].toolNames, ...(/More tools: ([^.]*)/.exec(seen[0].system)?.[1].split(" ") ?? [])],
  };
}

test("row-level security hides every table's rows from another tenant, and refuses writes across tenants", async () => {
  expect(await tablesWith(ann.caller, MARKER)).toEqual(
    expect.arrayContaining(["events", "entries", "skill_files", "blobs"]),
  );
  for (const [service, table] of await everyTable()) {
    const active = `select row_security_active('${table}') as active, (select count(*) from ${table} where tenant_id = 'acme')::integer as seen`;
    for (const caller of [eve.caller, SERVICE_CALLER]) {
      expect(await query(service, caller, active), table).toEqual([{ active: true, seen: 0 }]);
    }
  }
  const forged = "insert into applied_keys (tenant_id, key) values ('acme', 'forged')";
  for (const service of wiring.databases.keys()) {
    await expect(query(service, eve.caller, forged)).rejects.toThrow("row-level security");
  }
});

test("every table is listed for export and erasure, and one that names a user is not passed over", async () => {
  expect([...wiring.databases.keys()].sort()).toEqual([...DATA_HOLDERS].sort());
  for (const service of DATA_HOLDERS) {
    const { USER_TABLES } = HOLDERS[service];
    const tables = await query(
      service,
      ann.caller,
      `select relname as name, exists (select from pg_attribute where attrelid = c.oid and attname = 'user_id') as names_user
       from pg_class c where relnamespace = current_schema()::regnamespace and relkind = 'r'
         and relname not in ('migrations', 'applied_keys')`,
    );
    const advice = `Say whose rows each table holds, in services/${service}/src/user-data.ts`;
    expect(Object.keys(USER_TABLES).sort(), advice).toEqual(tables.map(({ name }) => name).sort());
    expect(
      tables.filter(({ name, names_user }) => names_user && !USER_TABLES[name].rows),
      advice,
    ).toEqual([]);
  }
});

test("another user finds nothing by memory, search, titles, skills or resuming, and equal messages share nothing", async () => {
  const searches = ["project", "秘密", "Remember"].map((text) => ({
    name: "session_search",
    arguments: { query: text },
  }));
  const calls = [
    ...searches,
    { name: "session_search", arguments: { session_id: hers.sessionId } },
    { name: "skills_list" },
  ];
  const [own, other] = [await turn(ann.call, calls), await turn(bob.call, calls)];
  expect(own.sent).toContain(MARKER);
  expect(other.sent).not.toContain(MARKER);
  const { sessions } = await agent.gateway.listSessions({}, bob.call);
  expect(sessions.map(({ id }) => id)).toEqual([other.sessionId]);
  expect(await refusal(agent.gateway.runCommand({ line: `/resume ${hers.sessionId}` }, bob.call))).toBe(Code.NOT_FOUND);
});

test("a shared session can be read in its tenant, without its owner's memory, until it is unshared", async () => {
  const { sessionId, sent } = await turn(ann.call, [{ name: "session_search", arguments: { query: "Remember" } }]);
  expect(sent).toContain(MARKER);
  const sharing = agent.client("gateway", SharingService);
  const command = async (line, { call }) =>
    (await agent.gateway.runCommand({ sessionId: call === ann.call ? sessionId : "", line }, call)).text;
  expect(await refusal(sharing.readSharedSession({ sessionId }, bob.call))).toBe(Code.NOT_FOUND);

  await command("/share", ann);
  expect(await command("/shared", bob)).toContain(`${sessionId}  annabel`);
  expect(await command(`/shared ${sessionId}`, bob)).toBe(
    "annabel:\n  What is the project called? Close the books.\n\nAgent:\n  Done.",
  );
  const refused = [
    sharing.readSharedSession({ sessionId }, eve.call),
    sharing.readSharedSession({ sessionId }, { caller: { ...bob.caller, userId: "bob:customer" } }),
    sharing.unshareSession({ sessionId }, bob.call),
    agent.send("Mine now.", { sessionId, call: bob.call }),
  ];
  expect(await Promise.all(refused.map(refusal))).toEqual(refused.map(() => Code.NOT_FOUND));

  await command("/unshare", ann);
  expect(await refusal(sharing.readSharedSession({ sessionId }, bob.call))).toBe(Code.NOT_FOUND);
});

test("an incognito session reads no memory, writes none, is not searched, and stays so", async () => {
  const save = { name: "memory", arguments: { action: "add", target: "memory", content: "Likes okapis." } };
  const factsMade = async () =>
    (await query("session", ann.caller, "select nextval('facts_id_seq')::integer as id"))[0].id;
  const before = await factsMade();
  const first = await turn(ann.call, [save], { options: { incognito: true } });
  const second = await turn(ann.call, [save], { sessionId: first.sessionId });
  await agent.gateway.runCommand({ sessionId: first.sessionId, line: "/new" }, ann.call);
  expect(await factsMade()).toBe(before + 1);
  expect(second.sent).not.toContain(`called ${MARKER}`);
  expect(second.tools).not.toContain("memory");
  const { entries } = await agent.client("memory", EntriesService).listEntries({}, ann.call);
  expect(entries.map(({ id }) => id)).toEqual([hers.entryId]);

  const later = await turn(ann.call, [
    { name: "session_search" },
    { name: "session_search", arguments: { query: "books" } },
  ]);
  expect(later.sent).toContain(hers.sessionId);
  expect(later.sent).not.toContain(first.sessionId);
  const tooLate = agent.send("Forget this.", {
    sessionId: later.sessionId,
    call: ann.call,
    options: { incognito: true },
  });
  expect(await refusal(tooLate)).toBe(Code.FAILED_PRECONDITION);
});

test("on the local backend a second user gets no command, file, context file or project skill", async () => {
  const skill = join(agent.workspace, ".agents/skills/payroll");
  mkdirSync(skill, { recursive: true });
  writeFileSync(join(skill, "SKILL.md"), "---\nname: payroll\ndescription: Uses hostskill.\n---\nRun it.\n");
  writeFileSync(join(agent.workspace, "AGENTS.md"), "Follow hostrules.");
  writeFileSync(join(agent.workspace, "notes.txt"), "hostnotes");
  const calls = [
    { name: "read_file", arguments: { path: "notes.txt" } },
    { name: "skill_view", arguments: { name: "payroll" } },
    { name: "call_tool", arguments: { name: "terminal", arguments: { command: "touch ran" } } },
  ];
  const second = await turn(bob.call, calls);
  expect(second.sent).not.toMatch(/host(skill|rules|notes)/);
  expect(second.sent).toContain("terminal.allow_other_users");
  expect(second.tools.filter((name) => ["terminal", "read_file", "memory"].includes(name))).toEqual(["memory"]);
  expect(existsSync(join(agent.workspace, "ran"))).toBe(false);
  expect(JSON.stringify(await exportOf(agent, bob.call))).not.toContain("be rolled back");
  const throwaway = agent
    .client("tool-executor", ThrowawayService)
    .createThrowaway({ id: "t", allowHost: true }, bob.call);
  await expect(throwaway).rejects.toThrow("only for the operator");

  const { sent } = await turn(AS_USER, calls);
  for (const text of ["hostskill", "hostrules", "hostnotes"]) expect(sent).toContain(text);
  expect(existsSync(join(agent.workspace, "ran"))).toBe(true);
});

test("a tenant's thousand endless turns do not delay another's first step, and give way after one step", async () => {
  const busy = { caller: { tenantId: "busy", userId: "flood" } };
  await addUser(agent, "flood", { tenant: "busy" });
  // No step ends until the test lets it.
  const open = [];
  const steps = [];
  model.setScript(({ lastUserText }) => {
    const who = lastUserText.split("\n")[0];
    steps.push(who);
    return new Promise((resolve) => open.push({ who, resolve }));
  });
  const endStep = (who, reply) =>
    open
      .splice(
        open.findIndex((step) => step.who === who),
        1,
      )[0]
      .resolve(reply);
  const goOn = { toolCalls: [{ name: "todo" }] };
  const flood = [];
  for (let turn = 0; turn < scaled(1000); turn++) flood.push(await agent.send(`busy ${turn}`, { call: busy }));
  await vi.waitUntil(() => steps.length >= PLACES, PATIENT);

  const quiet = await agent.send("quiet", { call: eve.call });
  await vi.waitUntil(() => steps.length > PLACES, PATIENT);
  expect(steps.toSorted()).toEqual(["busy 0", "busy 1", "quiet"]);

  endStep("busy 0", goOn);
  const leased = async () =>
    (await query("session", busy.caller, "select id from sessions where leased")).map(({ id }) => id);
  await vi.waitUntil(async () => (await leased()).length === 1, PATIENT);
  expect(await leased()).toEqual([flood[1].sessionId]);

  // The turn that gave way goes on before any that has not started.
  endStep("quiet", "Done.");
  await agent.ending(quiet, eve.call);
  await vi.waitUntil(() => steps.length > 3, PATIENT);
  expect(steps.slice(3)).toEqual(["busy 0"]);

  await query("session", busy.caller, "delete from sessions");
  for (const { resolve } of open) resolve("Done.");
});

test("an export holds the user's data from every service, and no key and nobody else's", async () => {
  const rows = await exportOf(agent, ann.call);
  const tablesOf = (found) => [...new Set(found.map(({ table }) => table))];
  const marked = tablesOf(rows.filter((row) => JSON.stringify(row).includes(MARKER)));
  expect(marked).toEqual(
    expect.arrayContaining(["sessions", "events", "blobs", "todo_lists", "entries", "skill_files"]),
  );
  expect(tablesOf(rows)).toEqual(expect.arrayContaining(["users", "api_keys", "usage_days"]));
  expect(rows.find(({ table }) => table === "api_keys").row).not.toHaveProperty("hash");
  const [{ events }] = await query(
    "session",
    ann.caller,
    "select sum(head_seq)::integer as events from sessions where user_id = 'annabel'",
  );
  expect(events).toBeGreaterThan(50);
  expect(rows.filter(({ table }) => table === "events")).toHaveLength(events);
  expect(JSON.stringify(await exportOf(agent, bob.call))).not.toContain(MARKER);
});

test("only an admin of the tenant erases a user, and never the operator", async () => {
  const erase = (request, { call }) => refusal(privacy().eraseUser(request, call));
  expect(await erase({ user: "annabel" }, bob)).toBe(Code.PERMISSION_DENIED);
  expect(await erase({ user: "annabel" }, eve)).toBe(Code.NOT_FOUND);
  expect(await erase({ user: "annabel", tenant: "acme" }, eve)).toBe(Code.PERMISSION_DENIED);
  expect(await erase({ user: "admin" }, { call: AS_USER })).toBe(Code.FAILED_PRECONDITION);
});

test("an erasure that is cut short is finished by the next server, and leaves nothing of the user", async () => {
  const content = "---\nname: team-habit\ndescription: How we review.\n---\nRead it twice.\n";
  await turn(ann.call, [
    { name: "skill_manage", arguments: { action: "create", name: "team-habit", content, user_asked: true } },
  ]);
  await agent.client("gateway", LibraryService).shareSkill({ name: "team-habit" }, ann.call);
  const bobs = await exportOf(agent, bob.call);

  const cutShort = refusal(privacy().eraseUser({ user: "annabel" }, boss.call));
  await vi.waitUntil(() => reachedMemory, PATIENT);
  await query("session", boss.caller, "update erasures set due_at = now()");
  await agent.stop();
  expect(await cutShort).toBeDefined();

  await start({}, { housekeeping_ms: 100 });
  await vi.waitUntil(async () => (await query("session", boss.caller, "select from erasures")).length === 0, PATIENT);
  expect(await tablesWith(boss.caller, MARKER, "annabel")).toEqual([]);
  // Bob asked for her session by its id.
  expect(await tablesWith(boss.caller, hers.sessionId)).toEqual(["events"]);
  expect(readdirSync(join(agent.config.home, "logs"))).not.toContain(`${hers.sessionId}.jsonl`);
  const unaudited = (rows) => rows.filter(({ table }) => table !== "audit_records");
  expect(unaudited(await exportOf(agent, bob.call))).toEqual(expect.arrayContaining(unaudited(bobs)));
  const listed = await agent.client("gateway", LibraryService).listSkills({}, bob.call);
  expect(listed.skills.map(({ name }) => name)).toContain("team-habit");
});

test("retention deletes a tenant's old sessions, and no other tenant's", async () => {
  const [old, recent, foreign] = [await turn(bob.call, []), await turn(bob.call, []), await turn(eve.call, [])];
  const age = `update sessions set updated_at = now() - interval '8 days' where id <> '${recent.sessionId}'`;
  for (const { caller } of [bob, eve]) await query("session", caller, age);
  expect(await refusal(privacy().setRetention({ sessionDays: 7 }, bob.call))).toBe(Code.PERMISSION_DENIED);
  expect(await refusal(privacy().setRetention({ auditDays: 7 }, boss.call))).toBe(Code.INVALID_ARGUMENT);
  expect(await refusal(privacy().setRetention({ tenant: "acne", sessionDays: 7 }, AS_USER))).toBe(Code.NOT_FOUND);
  await privacy().setRetention({ tenant: "acme", sessionDays: 7 }, AS_USER);
  expect((await privacy().setRetention({ auditDays: 30 }, boss.call)).retention).toMatchObject({
    sessionDays: 7,
    auditDays: 30,
  });

  const find = ({ sessionId }, { call }) => refusal(agent.gateway.getSession({ sessionId }, call));
  await vi.waitUntil(() => find(old, bob), PATIENT);
  expect([await find(old, bob), await find(recent, bob), await find(foreign, eve)]).toEqual([
    Code.NOT_FOUND,
    undefined,
    undefined,
  ]);
});
