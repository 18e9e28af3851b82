import { once } from "node:events";
import { createServer as createHttpServer, type RequestListener, type ServerResponse } from "node:http";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import { Code, messageOf, RpcError, SetupError, systemCode } from "./errors.ts";
import type { Keys } from "./key-file.ts";
import type { Log } from "./log.ts";
import { createLull } from "./lull.ts";
import type { PrometheusMetrics } from "./metrics/prometheus.ts";
import { pause } from "./retry.ts";
import type { GrpcServer } from "./rpc/grpc-server.ts";
import type { MutualTls } from "./rpc/mutual-tls.ts";
import type { Registry } from "./rpc/registry.ts";

/** Every HTTP/2 connection starts with this, and no HTTP/1 request does. */
const HTTP2_PREFACE = "PRI";
const TLS_HANDSHAKE = "\x16\x03";
const FIRST_BYTES_TIMEOUT_MS = 60_000;
const HEALTH_INTERVAL_MS = 2000;
/** Node accepts one connection in each turn of its loop. Served one by one, a crowd's requests would share no statement. */
const MAX_HELD_CONNECTIONS = 64;

export interface ListenOptions {
  readonly host: string;
  readonly port: number;
  readonly internal: boolean;
  readonly registry: Registry;
  readonly keys: () => Keys;
  /** With it, the services' own RPCs are served only over TLS. Probes, metrics and the public API stay as they are. */
  readonly mutualTls?: MutualTls | undefined;
  readonly checkReady: () => Promise<void>;
  readonly log: Log;
  readonly metrics: PrometheusMetrics;
}

export interface Listener {
  readonly port: number;
  serveHttp(listener: RequestListener): void;
  /** Connections wait until this is called, when every service has registered. */
  open(): void;
  markUnready(): void;
  /** Takes no more connections, and gives the requests under way this long to end. */
  finishRequests(graceMs: number): Promise<void>;
  close(): Promise<void>;
}

/** One port for gRPC, HTTP and the probes. */
export async function listen(options: ListenOptions): Promise<Listener> {
  const { registry, log, metrics } = options;
  let draining = false;
  let application: RequestListener = (_request, response) => reply(response, 404, "No such route.");
  let open: () => void = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const unreadyReason = async (): Promise<string | undefined> =>
    draining ? "Shutting down." : options.checkReady().then(() => undefined, messageOf);

  const openResponses = new Set<ServerResponse>();
  const http = createHttpServer({ keepAliveTimeout: 65_000 }, async (request, response) => {
    switch (request.url?.split("?", 1)[0]) {
      case "/healthz":
        return reply(response, 200, "ok");
      case "/readyz": {
        const reason = await unreadyReason();
        return reply(response, reason ? 503 : 200, reason ?? "ok");
      }
      case "/metrics":
        return void response.setHeader("content-type", metrics.contentType).end(await metrics.render());
      default:
        if (draining) response.setHeader("connection", "close");
        openResponses.add(response.once("close", () => openResponses.delete(response)));
        return application(request, response);
    }
  });
  // It never listens itself, and only this event starts its checks on slow requests.
  http.emit("listening");

  const grpc: { plain?: Promise<GrpcServer>; secure?: Promise<GrpcServer> } = {};
  const healthTimers: NodeJS.Timeout[] = [];
  async function startGrpc(keys: () => Keys): Promise<GrpcServer> {
    const { createGrpcServer } = await import("./rpc/grpc-server.ts");
    const offered = registry.served.filter((served) => options.internal || served.authenticate);
    const server = createGrpcServer(registry, offered, keys);
    const updateHealth = async (): Promise<void> => server.setServing(!(await unreadyReason()));
    server.setServing(false);
    await Promise.race([updateHealth(), new Promise((resolve) => setTimeout(resolve, 250))]);
    healthTimers.push(setInterval(updateHealth, HEALTH_INTERVAL_MS).unref());
    return server;
  }

  async function serveGrpc(socket: Socket, kind: keyof typeof grpc): Promise<void> {
    grpc[kind] ??= startGrpc(options.mutualTls && kind === "plain" ? refusePlainCall : options.keys);
    const server = await grpc[kind];
    if (!socket.destroyed) server.accept(socket);
  }
  const dropOnFailure = (socket: Socket, serving: Promise<void>): void =>
    void serving.catch((err: unknown) => {
      log.error({ err }, "Cannot serve a connection");
      socket.destroy();
    });
  const serveTls =
    options.mutualTls &&
    (await import("./rpc/mutual-tls.ts")).terminateTls(options.mutualTls, log, (socket) =>
      dropOnFailure(socket, serveGrpc(socket, "secure")),
    );

  const lull = createLull(MAX_HELD_CONNECTIONS);
  async function dispatch(socket: Socket): Promise<void> {
    const [first] = await Promise.all([peek(socket, HTTP2_PREFACE.length), lull()]);
    await opened;
    if (socket.destroyed) return;
    if (first === HTTP2_PREFACE) return serveGrpc(socket, "plain");
    if (serveTls && first.startsWith(TLS_HANDSHAKE)) return serveTls(socket);
    http.emit("connection", socket);
    socket.resume();
  }

  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket)).on("error", (err) => log.debug({ err }, "A connection failed"));
    dropOnFailure(socket, dispatch(socket));
  });
  await bind(server, options);
  const closed = new Promise((resolve) => server.once("close", resolve));

  return {
    port: (server.address() as AddressInfo).port,
    serveHttp(listener) {
      application = listener;
    },
    open,
    markUnready() {
      draining = true;
    },
    async finishRequests(graceMs) {
      server.close();
      const overdue = AbortSignal.timeout(graceMs);
      const httpDone = async (): Promise<void> => {
        while (openResponses.size > 0 && !overdue.aborted) await pause(25);
      };
      const done = Promise.all([httpDone(), ...Object.values(grpc).map(async (started) => (await started).drain())]);
      await Promise.race([done, once(overdue, "abort")]);
    },
    async close() {
      for (const started of Object.values(grpc)) (await started).close();
      for (const timer of healthTimers) clearInterval(timer);
      http.close();
      server.close();
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}

/** UNAVAILABLE, so that while mTLS is being switched on, a caller waits and tries again. */
function refusePlainCall(): never {
  throw new RpcError(
    Code.UNAVAILABLE,
    "This service takes calls only over mTLS. Give every service NANOHERMES_MTLS_*.",
  );
}

/** Reads the first bytes and puts them back. Empty if the connection ends first. */
function peek(socket: Socket, length: number): Promise<string> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => socket.destroy(), FIRST_BYTES_TIMEOUT_MS);
    const finish = (text: string): void => {
      clearTimeout(timer);
      socket.off("readable", look).off("close", closed);
      resolve(text);
    };
    const closed = (): void => finish("");
    const look = (): void => {
      const bytes = socket.read(length) as Buffer | null;
      if (!bytes) return;
      if (bytes.length < length) return void socket.destroy();
      socket.unshift(bytes);
      finish(bytes.toString("latin1"));
    };
    socket.on("readable", look).on("close", closed);
  });
}

async function bind(server: Server, { host, port }: ListenOptions): Promise<void> {
  try {
    await once(server.listen({ host, port, backlog: 4096 }), "listening");
  } catch (cause) {
    throw new SetupError(
      systemCode(cause) === "EADDRINUSE"
        ? `Port ${port} on ${host} is already in use. Stop the program that has it, or choose another with --port.`
        : `Cannot listen on ${host}:${port} (${systemCode(cause) ?? messageOf(cause)}). Choose another --host or --port.`,
      { cause },
    );
  }
}

function reply(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}
