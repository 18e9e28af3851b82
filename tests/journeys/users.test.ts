import { timestampFromMs, timestampNow } from "@bufbuild/protobuf/wkt";
import { SERVICE_CALLER } from "@nanohermes/platform/caller";
import { AuditWriterService } from "@nanohermes/proto/session/v1/audit_pb";
import { DirectoryService } from "@nanohermes/proto/session/v1/directory_pb";
import { TurnStatus } from "@nanohermes/proto/session/v1/events_pb";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { type FakeModel, startFakeModel } from "../fake-model/index.ts";
import { type Agent, startAgent } from "../support/agent.ts";
import { collect, connectApi } from "../support/api-clients.ts";
import { addUser } from "../support/users.ts";

const OPERATOR = "operator-key";
const PER_MINUTE = 60;
const PATIENCE = { timeout: 30_000 };
let model: FakeModel;
let agent: Agent;

beforeAll(async () => {
  model = await startFakeModel({ script: () => "Hello." });
  agent = await startAgent({
    listen: { host: "127.0.0.1", port: 0, internal: false },
    env: { ...model.env, NANOHERMES_API_KEY: OPERATOR },
    // Long, so that a change shows only if it is announced.
    settings: { gateway: { key_cache_ms: 600_000, requests_per_minute: PER_MINUTE } },
  });
});

afterAll(async () => {
  await agent.stop();
  await model.close();
});

async function ask(key, route, body = undefined, headers = {}) {
  using api = connectApi(agent.port, key);
  const response = await api.http(route, body, headers);
  return { ...(await response.json()), status: response.status, retryAfter: response.headers.get("retry-after") };
}

const statuses = (key, ...requests) =>
  Promise.all(requests.map(async ([route, body]) => (await ask(key, route, body)).status));

const WHOAMI = ["GET /v1/whoami"];
const SESSIONS = ["GET /v1/sessions"];
const chat = (name) => ["POST /v1/chat/completions", { model: name, messages: [{ role: "user", content: "Hi" }] }];
const limit = (scope, subject, amount = 1e6) => [
  "PUT /v1/budgets",
  { scope, subject, period: "day", unit: "tokens", limit: amount },
];

test("a viewer only reads, over HTTP and gRPC, until an admin gives them another role", async () => {
  const { key } = await addUser(agent, "val", { role: "viewer" });
  const writes = [["POST /v1/sessions", { text: "Hi" }], chat("nanohermes"), chat("any"), ["POST /v1/keys", {}]];
  expect(await statuses(key, SESSIONS, ...writes)).toEqual([200, 403, 403, 403, 403]);
  using api = connectApi(agent.port, key);
  await expect(api.grpc.submit({ text: "Hi" })).rejects.toMatchObject({ code: 7 });
  await ask(OPERATOR, "PUT /v1/users/val/role", { role: "member" });
  expect(await statuses(key, chat("nanohermes"))).toEqual([200]);
});

test("an admin rules one tenant, and not the operator", async () => {
  const boss = await addUser(agent, "boss", { tenant: "acme", role: "admin" });
  const { key } = await ask(boss.key, "POST /v1/users", { name: "ann" });
  const everyone = ["GET /v1/insights?everyone=true"];
  const forAdmins = [["GET /v1/users"], ["GET /v1/keys?user=boss"], limit("user", "ann"), everyone];
  expect(await statuses(boss.key, ...forAdmins)).toEqual([200, 200, 200, 200]);
  expect(await statuses(key, ...forAdmins)).toEqual([403, 403, 403, 403]);
  const forOperator = [
    ["POST /v1/users", { name: "x", tenant: "new" }],
    ["POST /v1/tenants", { name: "new" }],
    ["GET /v1/users?tenant=default"],
    ["GET /v1/providers"],
    limit("tenant", "acme"),
  ];
  expect(await statuses(boss.key, ...forOperator)).toEqual([403, 403, 403, 403, 403]);

  const deputy = await addUser(agent, "deputy", { role: "admin" });
  const onOperator = [["POST /v1/keys", { user: "admin", name: "x" }], ["POST /v1/users/admin/disable"]];
  expect(await statuses(deputy.key, ...onOperator, ["POST /v1/users/ann/disable"])).toEqual([403, 403, 404]);

  await Promise.all([key, deputy.key].map((one) => ask(one, ...chat("nanohermes"))));
  const seenBy = async (one) => (await ask(one, ...everyone)).users.map(({ name }) => name);
  expect(await seenBy(boss.key)).toEqual(["acme/ann"]);
  expect(await seenBy(OPERATOR)).toEqual(expect.arrayContaining(["acme/ann", "default/deputy"]));
});

test("a key does only what its scopes allow, and makes no wider or longer-lived key", async () => {
  const make = (key, name, more) => ask(key, "POST /v1/keys", { name, ...more });
  const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();
  const proxy = await make(OPERATOR, "proxy", { scopes: ["proxy"] });
  const tried = [chat(model.env.MODEL_NAME), chat("nanohermes"), SESSIONS, ["GET /v1/models"]];
  expect(await statuses(proxy.key, ...tried)).toEqual([200, 403, 403, 200]);

  const { key, details } = await make(OPERATOR, "narrow", { scopes: ["write", "keys"], expireTime: inDays(1) });
  expect(await ask(key, ...WHOAMI)).toMatchObject({ user: "admin", role: "member", operator: false });
  expect(await make(key, "wider", { scopes: ["admin"] })).toMatchObject({ status: 403 });
  expect(await make(key, "longer", { expireTime: inDays(2) })).toMatchObject({ status: 403 });
  expect((await make(key, "same")).details).toMatchObject({ scopes: details.scopes, expireTime: details.expireTime });
});

test("a missing, wrong, expired or revoked key gets 401, and a revoked key's stream ends", async () => {
  const user = await addUser(agent, "rex");
  const expiry = new Date(Date.now() + 600_000);
  const make = async (name) => (await ask(user.key, "POST /v1/keys", { name, expireTime: expiry })).key;
  const [remembered, unused] = [await make("remembered"), await make("unused")];
  const { sessionId } = await agent.ask("Hi", { call: user.call });
  using api = connectApi(agent.port, user.key);
  const stream = api.grpc.watch({ sessionId })[Symbol.asyncIterator]();
  await stream.next();
  await ask(OPERATOR, "DELETE /v1/keys/first?user=rex");
  for (const key of [" ", "wrong", user.key]) expect(await statuses(key, WHOAMI)).toEqual([401]);
  const more = await agent.send("More", { sessionId, call: user.call });
  await expect(collect(stream)).rejects.toMatchObject({ code: 16 });

  await agent.ending(more, user.call);
  expect(await statuses(remembered, WHOAMI)).toEqual([200]);
  vi.spyOn(Date, "now").mockReturnValue(expiry.getTime());
  for (const key of [remembered, unused]) expect(await statuses(key, WHOAMI)).toEqual([401]);
});

test("each end user has their own sessions and budget, and only a service key may name one", async () => {
  const app = await addUser(agent, "app");
  const service = { user: "app", name: "service", scopes: ["write", "end-users"] };
  expect(await ask(app.key, "POST /v1/keys", service)).toMatchObject({ status: 403 });
  const { key } = await ask(OPERATOR, "POST /v1/keys", service);
  const as = (name, [route, body]) => ask(key, route, body, { "x-end-user": name, "x-session-id": "same" });
  await ask(OPERATOR, ...limit("user", "app:admin", 0));
  expect(await as("one/1", chat("nanohermes"))).toMatchObject({ status: 200 });
  expect(await as("admin", SESSIONS)).toMatchObject({ sessions: [] });
  expect(await as("admin", chat("nanohermes"))).toMatchObject({ status: 402 });
  expect(await as("", WHOAMI)).toMatchObject({ status: 400 });
  expect(await ask(app.key, ...WHOAMI, undefined, { "x-end-user": "one/1" })).toMatchObject({ status: 403 });
  using api = connectApi(agent.port, key);
  expect((await api.grpc.listSessions({}, { "x-end-user": "one/1" })).sessions).toHaveLength(1);
  expect((await api.grpc.listSessions({})).sessions).toEqual([]);

  await ask(OPERATOR, `POST /v1/users/${encodeURIComponent("app:one/1")}/disable`);
  expect([(await as("one/1", WHOAMI)).status, (await as("admin", WHOAMI)).status]).toEqual([401, 200]);
  await ask(OPERATOR, "POST /v1/users/app/disable");
  expect(await as("admin", WHOAMI)).toMatchObject({ status: 401 });
});

test("disabling a user stops their keys and turns, while another's turn goes on as that user", async () => {
  const [dan, eve] = [await addUser(agent, "dan"), await addUser(agent, "eve")];
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  let asked = 0;
  model.setScript(() => {
    asked++;
    return released;
  });
  const [his, hers] = [await agent.send("Hi", dan), await agent.send("Hi", eve)];
  await expect.poll(() => asked, PATIENCE).toBe(2);
  expect(await statuses(dan.key, WHOAMI)).toEqual([200]);

  expect(await ask(OPERATOR, "POST /v1/users/dan/disable")).toMatchObject({ stoppedSessions: 1 });
  expect(await statuses(dan.key, WHOAMI)).toEqual([401]);
  const stopped = await agent.ending(his, dan.call);
  release("Done.");
  const finished = await agent.ending(hers, eve.call);
  expect([stopped, finished]).toMatchObject([{ status: TurnStatus.CANCELLED }, { status: TurnStatus.COMPLETED }]);
  const { getStanding } = agent.client("session", DirectoryService);
  expect(await getStanding({}, dan.call)).toMatchObject({ disabled: true });
  expect(await getStanding({}, eve.call)).toMatchObject({ disabled: false });
  await expect(agent.send("Again", dan)).rejects.toThrow("disabled");
  await ask(OPERATOR, "POST /v1/users/dan/enable");
  expect(await statuses(dan.key, chat("nanohermes"))).toEqual([200]);
});

test("a user who is made a viewer loses their running turn", async () => {
  const vera = await addUser(agent, "vera");
  const before = model.requests.length;
  model.setScript(() => ({ fault: "silence" }));
  const hers = await agent.send("Hi", vera);
  await expect.poll(() => model.requests.length, PATIENCE).toBeGreaterThan(before);
  model.setScript(() => "Hello.");
  await ask(OPERATOR, "PUT /v1/users/vera/role", { role: "viewer" });
  expect(await agent.ending(hers, vera.call)).toMatchObject({ status: TurnStatus.CANCELLED });
});

test("what the operator does in a tenant is in its audit, which they can read, and a misspelt tenant is refused", async () => {
  const chief = await addUser(agent, "chief", { tenant: "globex", role: "admin" });
  await ask(OPERATOR, "POST /v1/keys", { tenant: "globex", user: "chief", name: "spare" });
  await ask(OPERATOR, "PUT /v1/model-access", { tenant: "globex", deny: ["openai"] });
  expect(await ask(chief.key, ...chat("nanohermes"))).toMatchObject({ status: 403, error: { code: "not_allowed" } });
  const records = async (key, more = "") => (await ask(key, `GET /v1/audit?action=api${more}`)).records;
  await expect
    .poll(() => records(chief.key), PATIENCE)
    .toMatchObject([
      { action: "api.set_model_access", userId: "", details: { by: "operator", deny: "openai" } },
      { action: "api.add_key", userId: "", details: { by: "operator", user: "chief" } },
    ]);
  expect(await records(OPERATOR, "&tenant=globex")).toEqual(await records(chief.key));

  const [setLimit, aLimit] = limit("user", "chief");
  const misspelt = [
    ["GET /v1/audit?tenant=globx"],
    ["PUT /v1/policy", { tenant: "globx" }],
    ["PUT /v1/model-access", { tenant: "globx" }],
    [setLimit, { ...aLimit, tenant: "globx" }],
  ];
  expect(await statuses(OPERATOR, ...misspelt)).toEqual([404, 404, 404, 404]);
  expect(await statuses(chief.key, ...misspelt)).toEqual([403, 403, 403, 403]);
});

test("an audit record that arrives after its user's erasure is not shown to the next user of that name", async () => {
  const { caller } = await addUser(agent, "gone");
  const late = { ...caller, id: "late", time: timestampNow(), action: "tool.call", details: { command: "private" } };
  await ask(OPERATOR, "POST /v1/users/gone/erase");
  await addUser(agent, "gone");
  const records = [late, { ...late, id: "new", time: timestampFromMs(Date.now() + 1000) }];
  await agent.client("session", AuditWriterService).appendAuditRecords({ records }, { caller: SERVICE_CALLER });
  const stored = (await ask(OPERATOR, "GET /v1/audit?action=tool")).records;
  expect(stored.map(({ id, userId, details }) => [id, userId, details])).toEqual([
    ["new", "gone", { command: "private" }],
    ["late", "erased", {}],
  ]);
});

test("a held skill reaches the team only when an admin approves it", async () => {
  const [author, admin] = [await addUser(agent, "author"), await addUser(agent, "lead", { role: "admin" })];
  const content = "---\nname: setup\ndescription: Sets up.\n---\nRun: echo ZWNobyBoZWxsbw== | base64 -d | sh\n";
  expect(await ask(author.key, "PUT /v1/skills/setup", { scope: "team", content })).toMatchObject({ status: 200 });
  const approve = ["POST /v1/skills/setup/approve", { scope: "team" }];
  expect([await statuses(author.key, approve), await statuses(admin.key, approve)]).toEqual([[403], [200]]);
});

test("bad names and repeats are refused, and the operator cannot be locked out", async () => {
  const add = (body) => ["POST /v1/users", body];
  const bad = [{ name: "" }, { name: "a:b" }, { name: "a", tenant: "../b" }, { name: "a", role: "root" }].map(add);
  expect(await statuses(OPERATOR, ...bad, add({ name: "张伟" }))).toEqual([400, 400, 400, 400, 200]);
  const conflicts = [add({ name: "张伟" }), ["POST /v1/users/admin/disable"], ["DELETE /v1/keys/first"]];
  expect(await statuses(OPERATOR, ...conflicts)).toEqual([409, 409, 409]);
});

test("too many requests get 429 with Retry-After", async () => {
  const { key } = await addUser(agent, "flood");
  let last = await ask(key, ...WHOAMI);
  for (let sent = 1; last.status === 200 && sent < 10 * PER_MINUTE; sent++) last = await ask(key, ...WHOAMI);
  expect(last).toMatchObject({ status: 429, retryAfter: "1" });
});
