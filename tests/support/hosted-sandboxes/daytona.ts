import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { spawn } from "@lydell/node-pty";
import { scratchFolder } from "@nanohermes/platform/testing";
import { type WebSocket, WebSocketServer } from "ws";
import * as z from "zod";
import { MACHINE_ENV, type Machine, startMachine } from "./machine.ts";

const KEY = "dtn_dummy";
const ENVS = "X-Daytona-Pty-Envs~";
/** The real one queues 256 reads of a terminal, each of 4 KB at most, and then drops the client. */
const MAX_QUEUED_BYTES = 256 * 4096;

const Creation = z.strictObject({
  name: z.string(),
  labels: z.record(z.string(), z.string()),
  env: z.strictObject({}),
  buildInfo: z.object({ dockerfileContent: z.string().regex(/^FROM \S+:(?!latest)/, "the image needs a fixed tag") }),
  cpu: z.int().min(1).max(4, "CPU request exceeds maximum allowed per sandbox"),
  memory: z.int().min(1).max(8, "Memory request exceeds maximum allowed per sandbox"),
  disk: z.int().min(1).max(10, "Disk request exceeds maximum allowed per sandbox"),
  autoStopInterval: z.int().min(0),
  autoDeleteInterval: z.int().min(-1),
  ttlMinutes: z.int().min(0).optional(),
  networkBlockAll: z.boolean().optional(),
});

export interface DaytonaSandbox extends z.output<typeof Creation> {
  readonly id: string;
  state: string;
  updatedAt: string;
  machine?: Machine;
}

function refuse(statusCode: number, message: string, headers = {}): never {
  throw Object.assign(new Error(message), { statusCode, headers });
}

/** Daytona's API, and the toolbox in each sandbox. A sandbox's disk outlives a stop, and its processes do not. */
export async function startFakeDaytona() {
  const folder = scratchFolder();
  const sandboxes = new Set<DaytonaSandbox>();
  const created: DaytonaSandbox[] = [];
  const changes: Promise<unknown>[] = [];
  const creationWaits: number[] = [];
  const find = (key = ""): DaytonaSandbox | undefined =>
    [...sandboxes].find(({ id, name }) => [id, name].includes(key));
  const shown = ({ machine: _machine, ...rest }: DaytonaSandbox) => ({ ...rest, toolboxProxyUrl: `${url}/toolbox` });
  const machineOf = ({ state, machine }: DaytonaSandbox): Machine =>
    (state === "started" && machine) || refuse(400, "No IP address found. Is the Sandbox started?");

  function change(sandbox: DaytonaSandbox, during: string, after: string, work: () => Promise<unknown>): object {
    Object.assign(sandbox, { state: during, updatedAt: new Date().toISOString() });
    changes.push(work().then(() => (sandbox.state = after)));
    return shown(sandbox);
  }
  const start = (sandbox: DaytonaSandbox): object =>
    change(sandbox, "starting", "started", async () => {
      const disk = join(folder.path, sandbox.id);
      mkdirSync(disk, { recursive: true });
      for (const link of ["bin", "sbin", "lib", "lib64"]) rmSync(join(disk, link), { recursive: true, force: true });
      sandbox.machine = await startMachine(disk, [], ["sleep", "infinity"]);
    });
  const stop = (sandbox: DaytonaSandbox, remove: boolean): object =>
    change(sandbox, "stopping", "stopped", async () => {
      if (remove) sandboxes.delete(sandbox);
      await sandbox.machine?.stop();
    });

  function create(body: unknown): object {
    const wait = creationWaits.shift();
    if (wait) refuse(429, "ThrottlerException: Too Many Requests", { "Retry-After-sandbox-create": `${wait}` });
    const { data, error } = Creation.safeParse(body);
    if (!data) refuse(400, z.prettifyError(error));
    if (find(data.name)) refuse(409, `Sandbox with name ${data.name} already exists`);
    const sandbox = { ...data, id: randomUUID(), state: "creating", updatedAt: "" };
    sandboxes.add(sandbox);
    created.push(sandbox);
    if (!data.buildInfo.dockerfileContent.includes("absent")) return start(sandbox);
    return change(sandbox, "pending_build", "build_failed", async () =>
      Object.assign(sandbox, { errorReason: "manifest unknown" }),
    );
  }

  function list(query: URLSearchParams): object {
    const labels = Object.entries(JSON.parse(query.get("labels") ?? "{}"));
    const states = query.getAll("states").flatMap((each) => each.split(","));
    const items = [...sandboxes].filter(
      (each) => states.includes(each.state) && labels.every(([name, value]) => each.labels[name] === value),
    );
    return { items: items.map(shown), nextCursor: null };
  }

  function routeOf(request: IncomingMessage) {
    if (request.headers.authorization !== `Bearer ${KEY}`) refuse(401, "Invalid credentials");
    const { pathname, searchParams } = new URL(request.url ?? "", url);
    const [, key, action = ""] =
      /^\/(?:api\/sandbox|toolbox)(?:\/([^/]+)(.*))?$/.exec(pathname) ?? refuse(404, pathname);
    const sandbox = key === undefined ? undefined : (find(key) ?? refuse(404, `Sandbox ${key} not found`));
    return { sandbox, route: `${request.method} ${action}`.trim(), query: searchParams };
  }

  async function answer(request: IncomingMessage): Promise<object> {
    const body = JSON.parse((await text(request)) || "{}");
    const { sandbox, route, query } = routeOf(request);
    if (!sandbox) return route === "POST" ? create(body) : list(query);
    if (route === "GET") return shown(sandbox);
    if (route === "POST /process/execute") {
      const child = machineOf(sandbox).run(["sh", "-c", `exec 2>&1; ${body.command}`]);
      child.stdin.end();
      const [result, [exitCode]] = await Promise.all([text(child.stdout), once(child, "exit")]);
      return { result, exitCode };
    }
    if (sandbox.state.endsWith("ing")) refuse(409, "Sandbox state change in progress");
    if (route === "DELETE") return stop(sandbox, true);
    if (route === "POST /start" && sandbox.state === "stopped") return start(sandbox);
    if (route === "POST /stop" && sandbox.state === "started") return stop(sandbox, sandbox.autoDeleteInterval === 0);
    return refuse(400, "Sandbox is not in valid state");
  }

  /** An interactive login shell, which outlives the connection. */
  function attach(socket: WebSocket, machine: Machine, protocols: string): void {
    const encoded = protocols.split(/, */).find((each) => each.startsWith(ENVS));
    const envs = JSON.parse(Buffer.from(encoded?.slice(ENVS.length) ?? "e30", "base64url").toString());
    const options = { env: { ...MACHINE_ENV, ...envs }, encoding: null };
    const terminal = spawn("nsenter", machine.entering(["bash", "-i", "-l"]), options);
    socket.send(JSON.stringify({ type: "control", status: "connected" }));
    terminal.onData((data) =>
      socket.bufferedAmount > MAX_QUEUED_BYTES ? socket.close(1008, "slow consumer") : socket.send(data),
    );
    terminal.onExit(({ exitCode }) => socket.close(exitCode ? 1011 : 1000, JSON.stringify({ exitCode })));
    socket.on("message", (data) => terminal.write(data as unknown as string)).on("error", () => {});
  }

  const sockets = new WebSocketServer({ noServer: true, maxPayload: 64 * 1024 });
  const server = createServer(async (request, response) => {
    const [code, body, headers] = await answer(request).then(
      (body) => [200, body, {}] as const,
      ({ statusCode = 500, message, headers }) => [statusCode, { statusCode, message }, headers] as const,
    );
    response.writeHead(code, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  });
  server.on("upgrade", (request, socket, head) => {
    try {
      const { sandbox, route } = routeOf(request);
      const machine = sandbox && route === "GET /process/pty/create-connect" ? machineOf(sandbox) : refuse(404, route);
      const protocols = request.headers["sec-websocket-protocol"] ?? "";
      sockets.handleUpgrade(request, socket, head, (opened) => attach(opened, machine, protocols));
    } catch {
      socket.end("HTTP/1.1 400 Bad Request\r\n\r\n");
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    env: { DAYTONA_API_KEY: KEY, DAYTONA_API_URL: `${url}/api` },
    sandboxes,
    created,
    /** The next creations meet a rate limit of so many seconds each. */
    creationWaits,
    async stop() {
      server.close().closeAllConnections();
      await Promise.all(changes);
      await Promise.all([...sandboxes].map(({ machine }) => machine?.stop()));
      for (const socket of sockets.clients) socket.terminate();
      folder[Symbol.dispose]();
    },
  };
}
