import { once } from "node:events";
import { createServer } from "node:net";
import { Code, RpcError } from "@nanohermes/platform/errors";
import { startTestRuntime } from "@nanohermes/platform/testing";
import { RouterService } from "@nanohermes/proto/router/v1/router_pb";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";

const KEY = { NANOHERMES_INTERNAL_KEY: "k".repeat(32) };
const call = { caller: { tenantId: "acme", userId: "李" } };
const text = (value) => ({ kind: { case: "text", value } });
let handlers;
const router = ({ rpc }) => {
  rpc.serve(RouterService, {
    generate: (...args) => handlers.generate(...args),
    describeModels: (...args) => handlers.describeModels(...args),
  });
  return {};
};
const startServer = (port = 0, internal = true) =>
  startTestRuntime({
    services: { router },
    env: KEY,
    logLevel: "silent",
    listen: { host: "127.0.0.1", port, internal },
  });
const startClient = (port, env = KEY) =>
  startTestRuntime({ services: {}, env, remotes: { router: `127.0.0.1:${port}` } });

async function collect(stream, into = []) {
  for await (const { kind } of stream) into.push(kind.value);
  return into;
}

describe.each(["in one process", "over gRPC", "multiplexed"])("%s", (side) => {
  let runtimes;
  let client;
  beforeAll(async () => {
    const server = await startServer();
    runtimes = side === "in one process" ? [server] : [await startClient(server.port), server];
    client = runtimes[0].client("router", RouterService, { multiplexed: side === "multiplexed" });
  });
  afterAll(() => Promise.all(runtimes.map((runtime) => runtime.stop())));

  test("the handler knows its caller, and the reply has its defaults", async () => {
    handlers = { describeModels: async (_request, { caller }) => ({ main: { name: Object.values(caller).join() } }) };
    expect((await client.describeModels({}, call)).main).toMatchObject({ name: "acme,李", contextWindow: 0 });
  });

  test("an error keeps its code and words; an unexpected one gives nothing away", async () => {
    handlers = { describeModels: () => Promise.reject(new RpcError(Code.NOT_FOUND, "没有 100%")) };
    await expect(client.describeModels({}, call)).rejects.toMatchObject({ code: Code.NOT_FOUND, message: "没有 100%" });
    handlers = { describeModels: () => Promise.reject(new Error("password=1")) };
    const internal = { code: Code.INTERNAL, message: expect.not.stringContaining("password") };
    await expect(client.describeModels({}, call)).rejects.toMatchObject(internal);
  });

  test("an idempotent call is repeated while the other side is away", async () => {
    const away = new RpcError(Code.UNAVAILABLE, "away");
    handlers = { describeModels: vi.fn().mockRejectedValueOnce(away).mockResolvedValue({}) };
    await client.describeModels({}, call);
    expect(handlers.describeModels).toHaveBeenCalledTimes(2);
  });

  test("a message of 5 MB passes both ways", async () => {
    handlers = {
      async *generate({ systemPrompt }) {
        yield text(systemPrompt);
      },
    };
    const [echo] = await collect(client.generate({ systemPrompt: "x".repeat(5 << 20) }, call));
    expect(echo).toHaveLength(5 << 20);
  });

  test("a stream delivers all that came before its error", async () => {
    handlers = {
      async *generate() {
        yield* ["a", "b", "c"].map(text);
        throw new RpcError(Code.ABORTED, "stop");
      },
    };
    const items = [];
    const slowly = async () => {
      for await (const { kind } of client.generate({}, call)) {
        items.push(kind.value);
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
    };
    await expect(slowly()).rejects.toMatchObject({ code: Code.ABORTED });
    expect(items).toEqual(["a", "b", "c"]);
  });

  test("aborting a stream reaches its handler", async () => {
    let sawAbort = false;
    handlers = {
      async *generate(_request, { signal }) {
        yield text("a");
        if (!signal.aborted) await once(signal, "abort");
        sawAbort = true;
        signal.throwIfAborted();
      },
    };
    const abort = new AbortController();
    const stream = client.generate({}, { ...call, signal: abort.signal });
    await expect(collect(stream, { push: () => abort.abort() })).rejects.toMatchObject({ code: Code.CANCELLED });
    await vi.waitUntil(() => sawAbort, { timeout: 20_000 });
  });
});

test("multiplexed calls keep their own callers, cancels and deadlines, and fail if the server goes", async () => {
  await using server = await startServer();
  await using caller = await startClient(server.port);
  await using stranger = await startClient(server.port, { NANOHERMES_INTERNAL_KEY: "x".repeat(32) });
  const connect = (runtime) => runtime.client("router", RouterService, { multiplexed: true });
  const client = connect(caller);
  const signals = new Map();
  handlers = {
    describeModels: async (_request, { caller }) => ({ main: { name: caller.userId } }),
    async *generate({ model }, { signal }) {
      signals.set(model, signal);
      yield text(model);
      await once(signal, "abort");
    },
  };
  await expect(connect(stranger).describeModels({}, call)).rejects.toMatchObject({ code: Code.UNAUTHENTICATED });

  const abort = new AbortController();
  const codeOf = (model, more) => collect(client.generate({ model }, { ...call, ...more })).catch(({ code }) => code);
  const [kept, cancelled] = [codeOf("kept"), codeOf("cancelled", { signal: abort.signal })];
  const late = codeOf("late", { timeoutMs: 1 });
  const regret = new AbortController();
  const withdrawn = codeOf("withdrawn", { signal: regret.signal });
  regret.abort();
  // More than one stream takes.
  const users = Array.from({ length: 100 }, (_, index) => `user ${index}`);
  const replies = users.map((userId) => client.describeModels({}, { caller: { tenantId: "acme", userId } }));
  expect((await Promise.all(replies)).map(({ main }) => main.name)).toEqual(users);
  abort.abort();
  expect([await cancelled, await withdrawn]).toEqual([Code.CANCELLED, Code.CANCELLED]);
  expect(await late).toBe(Code.DEADLINE_EXCEEDED);
  // The late one is stopped, or was given up before it could start.
  const haveStopped = () => signals.get("cancelled").aborted && signals.get("late")?.aborted !== false;
  await vi.waitUntil(haveStopped, { timeout: 30_000 });
  expect(signals.has("withdrawn")).toBe(false);
  expect(signals.get("kept").aborted).toBe(false);
  await server.stop();
  expect(await kept).toBe(Code.UNAVAILABLE);
});

test("a caller without the services' key is refused", async () => {
  await using server = await startServer();
  await using stranger = await startClient(server.port, { NANOHERMES_INTERNAL_KEY: "x".repeat(32) });
  const refused = stranger.client("router", RouterService).describeModels({}, call);
  await expect(refused).rejects.toMatchObject({ code: Code.UNAUTHENTICATED });
});

test("a process that runs every service offers none of their own RPCs", async () => {
  await using server = await startServer(0, false);
  await using caller = await startClient(server.port);
  const refused = caller.client("router", RouterService).describeModels({}, call);
  await expect(refused).rejects.toMatchObject({ code: Code.UNIMPLEMENTED });
});

test("a server that goes away mid-stream is UNAVAILABLE, and its successor is found", async () => {
  const server = await startServer();
  await using caller = await startClient(server.port);
  const client = caller.client("router", RouterService);
  handlers = {
    async *generate(_request, { signal }) {
      yield text("a");
      await once(signal, "abort");
    },
    describeModels: async () => ({ main: { name: "back" } }),
  };
  const cut = collect(client.generate({}, call), { push: () => void server.stop() });
  await expect(cut).rejects.toMatchObject({ code: Code.UNAVAILABLE });
  await server.stop();
  const pending = client.describeModels({}, call);
  await using _successor = await startServer(server.port);
  expect((await pending).main.name).toBe("back");
});

test("a dial that is never answered is given up, and the next one finds the new server", async () => {
  const silent = createServer();
  await once(silent.listen(0, "127.0.0.1"), "listening");
  const { port } = silent.address();
  await using caller = await startClient(port);
  handlers = { describeModels: async () => ({ main: { name: "new" } }) };
  const pending = caller.client("router", RouterService).describeModels({}, call);
  const [stuck] = await once(silent, "connection");
  silent.close();
  await using _server = await startServer(port);
  expect((await pending).main.name).toBe("new");
  stuck.destroy();
});
