import { createHmac } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { OutboxService } from "@nanohermes/proto/gateway/v1/outbox_pb";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { type FakeModel, startFakeModel } from "../fake-model/index.ts";
import { type Agent, AS_USER, startAgent } from "../support/agent.ts";
import { type ApiClients, connectApi } from "../support/api-clients.ts";
import { byStep, calling } from "../support/replies.ts";
import { addUser } from "../support/users.ts";
import { type Receiver, signedRequest, startReceiver } from "../support/webhooks.ts";

const KEY = "test-admin-key";
let fake: FakeModel;
let agent: Agent;
let api: ApiClients;
let receiver: Receiver;

beforeAll(async () => {
  [fake, receiver] = await Promise.all([startFakeModel(), startReceiver()]);
  agent = await startAgent({
    listen: { host: "127.0.0.1", port: 0, internal: false },
    env: { ...fake.env, NANOHERMES_API_KEY: KEY },
    settings: {
      egress: { allow: [receiver.address] },
      gateway: { outbox: { first_retry_seconds: 0.01 }, webhooks: { max_body_bytes: 2000 } },
      policy: { rules: [{ tool: "write_file", verdict: "ask" }] },
      approvals: { approver: "admin" },
      terminal: { allow_other_users: true },
    },
  });
  api = connectApi(agent.port, KEY);
});
afterAll(async () => {
  api[Symbol.dispose]();
  await agent.stop();
  await Promise.all([fake.close(), receiver[Symbol.asyncDispose]()]);
});

const json = async (route: string, body?: object, as = api) => (await as.http(route, body)).json();
const until = <T>(found: () => T | Promise<T>) => vi.waitUntil(found, { timeout: 30_000, interval: 10 });
const deliveries = async (query: string) => (await json(`GET /v1/deliveries?${query}`)).deliveries;

async function addIncoming(name: string, incoming: object, as = api) {
  const { webhook, secret } = await json("POST /v1/webhooks", { name, incoming }, as);
  async function post(request: RequestInit) {
    const response = await fetch(`http://127.0.0.1:${agent.port}${webhook.path}`, request);
    return { http: response.status, ...(await response.json()) };
  }
  return { secret, post, send: (payload: object) => post(signedRequest(secret, payload)) };
}

async function addOutgoing(name: string, events: string[] = [], as = api) {
  const { secret } = await json(
    "POST /v1/webhooks",
    { name, outgoing: { url: `${receiver.url}/${name}`, events } },
    as,
  );
  return () => receiver.events(`/${name}`, secret);
}

describe("an incoming webhook", () => {
  test("starts one run from its template, with only its tools, and delivers the answer", async () => {
    fake.setScript(byStep(calling("terminal", { command: "touch escaped" }), "It is a bug."));
    const received = await addOutgoing("team");
    const incoming = { prompt: "Triage: {issue.title}", tools: ["read_file"], deliver: "webhook:team" };
    const hook = await addIncoming("triage", incoming);
    const request = signedRequest(hook.secret, { issue: { title: "It crashes" } });
    const [first, twin] = await Promise.all([hook.post(request), hook.post(request)]);
    expect(twin.sessionId).toBe(first.sessionId);

    await until(() => received().length);
    const data = { text: "It is a bug.", source: "webhook triage", sessionId: first.sessionId, status: "completed" };
    expect(received()).toMatchObject([{ type: "message", data }]);
    const [asked] = fake.requests.map(({ view }) => view);
    expect(asked.messages[0].text).toContain("Triage: It crashes");
    expect(asked.tools.map(({ name }) => name)).toEqual(["read_file"]);
    expect(existsSync(join(agent.workspace, "escaped"))).toBe(false);

    await api.http(`DELETE /v1/sessions/${first.sessionId}`);
    expect(await hook.post(request)).toMatchObject({ http: 200, status: "duplicate" });
    expect(fake.requests).toHaveLength(2);
  });

  test("starts nothing for a request that is unsigned, altered, old, too large or signed with a former secret", async () => {
    const hook = await addIncoming("guarded", { prompt: "{payload}" });
    const before = await json("GET /v1/sessions");
    const good = signedRequest(hook.secret, { n: 1 });
    const old = signedRequest(hook.secret, {}, new Date(Date.now() - 600_000));
    const renamed = { ...good, headers: { ...good.headers, "webhook-id": "another" } };
    for (const request of [{ ...good, headers: {} }, { ...good, body: '{"n":2}' }, renamed, old]) {
      expect(await hook.post(request)).toMatchObject({ http: 401, error: { code: "invalid_signature" } });
    }
    const large = await hook.send({ text: "x".repeat(2000) });
    expect(large).toMatchObject({ http: 413, error: { message: expect.stringContaining("2000 bytes") } });
    await json("POST /v1/webhooks/guarded/rotate");
    expect((await hook.post(good)).http).toBe(401);
    await json("DELETE /v1/webhooks/guarded");
    expect((await hook.post(good)).http).toBe(404);
    expect(await json("GET /v1/sessions")).toEqual(before);
  });

  test("takes GitHub's signature, picks events, and keeps to its rate", async () => {
    fake.setScript(() => "Seen.");
    const incoming = { prompt: "{action}", scheme: "github", events: ["issues.opened"], runsPerMinute: 1 };
    const hook = await addIncoming("github", incoming);
    function send(event: string, payload: object) {
      // GitHub sends a form unless it is told to send JSON.
      const body = new URLSearchParams({ payload: JSON.stringify(payload) });
      const signature = `sha256=${createHmac("sha256", hook.secret).update(`${body}`).digest("hex")}`;
      return hook.post({
        method: "POST",
        body,
        headers: { "x-github-event": event, "x-hub-signature-256": signature },
      });
    }
    expect((await send("ping", {})).status).toBe("ignored");
    expect((await send("pull_request", { action: "opened" })).status).toBe("ignored");
    expect((await send("issues", { action: "opened" })).status).toBe("duplicate");
    const { http, sessionId } = await send("issues", { action: "opened", n: 1 });
    expect(http).toBe(202);
    expect((await send("issues", { action: "opened", n: 2 })).http).toBe(429);
    await agent.ending({ sessionId, seq: 1 });
    expect(fake.requests.at(-1).view.tools).toEqual([]);
  });

  test("is denied at once what needs approval", async () => {
    fake.setScript(
      byStep(calling("write_file", { path: "a", content: "b" }), ({ toolResults }) => toolResults[0].text),
    );
    const { sessionId } = await (await addIncoming("writer", { prompt: "Write.", tools: ["file"] })).send({});
    expect((await agent.ending({ sessionId, seq: 1 })).answer).toContain("nobody can give it");
  });

  test("is private to its owner, and stops when they may no longer start runs", async () => {
    using ann = connectApi(agent.port, (await addUser(agent, "ann")).key);
    const hook = await addIncoming("anns", { prompt: "Go." }, ann);
    expect((await json("GET /v1/webhooks", undefined, ann)).webhooks).toMatchObject([{ name: "anns" }]);
    expect((await json("GET /v1/deliveries", undefined, ann)).deliveries).toEqual([]);
    expect((await api.http("DELETE /v1/webhooks/anns")).status).toBe(404);
    expect((await api.http("PUT /v1/users/ann/role", { role: "viewer" })).status).toBe(200);
    expect((await hook.send({})).http).toBe(403);
  });
});

describe("an outgoing webhook", () => {
  test("reports a needed approval to its user and to admins, and then the end of each message's turn", async () => {
    const bob = await addUser(agent, "bob");
    using bobs = connectApi(agent.port, bob.key);
    const refused = { name: "x", outgoing: { url: receiver.url, events: ["approval.needs_admin"] } };
    expect((await bobs.http("POST /v1/webhooks", refused)).status).toBe(403);
    const toBob = await addOutgoing("bobs", ["approval.needed", "turn.ended"], bobs);
    const toAdmin = await addOutgoing("admins", ["approval.needs_admin", "turn.ended"]);
    fake.setScript(byStep(calling("write_file", { path: "a", content: "b" }), "Written."));
    const { sessionId } = await agent.send("Write.", { call: bob.call });

    const { data } = await until(() => toAdmin()[0]);
    expect(data).toMatchObject({ sessionId, userId: "bob", tool: "write_file" });
    await json(`POST /v1/approvals/${data.approvalId}`, { decision: "DECISION_ONCE" });
    await agent.gateway.runCommand({ sessionId, line: "/clear" }, bob.call);
    await agent.send("Again.", { sessionId, call: bob.call, options: { unattended: true } });
    await until(() => toBob().length === 3);
    expect(toBob()).toMatchObject([
      { type: "approval.needed", data: { approvalId: data.approvalId } },
      { type: "turn.ended", data: { text: "Written.", status: "completed" } },
      { type: "turn.ended", data: { text: "Written." } },
    ]);
    expect(toAdmin().map(({ type }) => type)).toEqual(["approval.needs_admin"]);
  });

  test.each([
    [400, "not a name", { name: "Two words", incoming: { prompt: "x" } }],
    [400, "either incoming", {}],
    [400, "prompt is empty", { incoming: {} }],
    [400, "read_file", { incoming: { prompt: "x", tools: ["reed_file"] } }],
    [400, "origin, local, webhook:NAME", { incoming: { prompt: "x", deliver: "pigeon:1" } }],
    [400, "16 bytes", { incoming: { prompt: "x" }, secret: "short" }],
    [404, "nobody", { incoming: { prompt: "x", agent: "nobody" } }],
    [409, "already", { name: "team", incoming: { prompt: "x" } }],
    [400, "turn.ended", { outgoing: { url: "", events: ["turn.done"] } }],
    [400, "Give a URL", { outgoing: { url: "receiver" } }],
  ])("adding one is refused with %i and “%s”", async (status, words, request) => {
    const response = await api.http("POST /v1/webhooks", { name: "new", ...request });
    expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(words)]);
  });

  test("cannot be a private address that the operator has not allowed", async () => {
    await using unlisted = await startReceiver();
    expect((await api.http("POST /v1/webhooks", { name: "new", outgoing: { url: unlisted.url } })).status).toBe(403);
  });
});

describe("the outbox", () => {
  const enqueue = (text: string, target: string) =>
    agent.client("gateway", OutboxService).enqueue({ key: text, text, target }, AS_USER);

  test("retries under one id, keeps a target's order, and stores a repeated key once", async () => {
    const received = await addOutgoing("flaky");
    const statuses = [500, 503];
    receiver.respond = () => statuses.shift() ?? 200;
    for (const text of ["one", "two", "one"]) await enqueue(text, "webhook:flaky");
    await until(async () => (await deliveries("state=DELIVERY_STATE_PENDING")).length === 0);
    expect(received().map(({ data }) => data.text)).toEqual(["one", "one", "one", "two"]);
    expect(new Set(received().map(({ id }) => id)).size).toBe(2);
  });

  test("keeps what cannot be sent as a dead letter, which its user can retry", async () => {
    const received = await addOutgoing("gone");
    receiver.respond = () => 410;
    expect((await json("POST /v1/webhooks/gone/test")).error.message).toContain("answered 410");
    await enqueue("lost?", "webhook:gone");
    const dead = await until(async () => (await deliveries("state=DELIVERY_STATE_DEAD"))[0]);
    expect(dead).toMatchObject({ text: "lost?", attempts: 1, error: expect.stringContaining("410") });
    receiver.respond = () => 204;
    await json(`POST /v1/deliveries/${dead.id}/retry`);
    await until(async () => (await deliveries("state=DELIVERY_STATE_DELIVERED&target=webhook:gone"))[0]);
    expect(received().map(({ type }) => type)).toEqual(["test", "message", "message"]);
  });
});
