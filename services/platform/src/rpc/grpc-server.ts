import { once } from "node:events";
import type { Duplex } from "node:stream";
import { type DescFile, type DescMethod, fromBinary, type Message, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import {
  Metadata,
  Server,
  ServerCredentials,
  type ServerDuplexStream,
  type ServerUnaryCall,
  type ServerWritableStream,
  type StatusObject,
  type sendUnaryData,
} from "@grpc/grpc-js";
import { ReflectionService } from "@grpc/reflection";
import { HealthImplementation } from "grpc-health-check";
import { Code, invalid, messageOf, RpcError } from "../errors.ts";
import type { Keys } from "../key-file.ts";
import { type Call, END_USER_HEADER, MAX_INTERNAL_MESSAGE_BYTES, MAX_REQUEST_BYTES, tooManyValues } from "../rpc.ts";
import { head } from "../text.ts";
import { readTraceparent, TRACE_HEADER } from "../tracing.ts";
import { EXCHANGE } from "./exchange-frames.ts";
import { type CarriedCall, serveExchange } from "./exchange-server.ts";
import { definitionOf, HANDLED_TRAILER, TARGET_HEADER } from "./grpc-wire.ts";
import { HEALTH_FILE } from "./health-descriptor.ts";
import { IDENTITY_HEADER, verifyIdentity } from "./identity.ts";
import type { Registry, Served } from "./registry.ts";
import { holdsMoreThan } from "./request-size.ts";

/** Without pings, the calls of a client that vanished would run on for ever. */
const PING_MS = 30_000;

export interface GrpcServer {
  accept(connection: Duplex): void;
  setServing(serving: boolean): void;
  /** Sends clients elsewhere, and resolves when their calls have ended. */
  drain(): Promise<void>;
  close(): void;
}

/** A request stays encoded until its caller is known. */
type Incoming = ServerUnaryCall<Buffer, Message> | ServerWritableStream<Buffer, Message>;

type Arrival = Omit<CarriedCall, "respond">;

function arrivalOf(path: string, { metadata, request }: Incoming, signal: AbortSignal): Arrival {
  return { path, header: (name) => metadata.get(name)[0]?.toString(), request, signal };
}

/** Serves `offered` over connections handed to it, with health and reflection. */
export function createGrpcServer(registry: Registry, offered: readonly Served[], keys: () => Keys): GrpcServer {
  // A public door keeps its limit, even though other services call it too.
  const doors = new Set(offered.filter((served) => served.authenticate).map((served) => served.target));
  const onlyPublic = offered.every((served) => doors.has(served.target));
  const server = new Server({
    "grpc.max_receive_message_length": onlyPublic ? MAX_REQUEST_BYTES : MAX_INTERNAL_MESSAGE_BYTES,
    "grpc.enable_channelz": 0,
    "grpc.keepalive_time_ms": PING_MS,
  });

  async function admit(method: DescMethod, { path, header, request, signal }: Arrival) {
    const candidates = offered.filter((served) => served.service === method.parent);
    // An outside client names no target, and means the public door to a service that is also served inside.
    const served =
      candidates.find(({ target }) => target === header(TARGET_HEADER)) ??
      candidates.find(({ authenticate }) => authenticate) ??
      (candidates[0] as Served);
    const caller = served.authenticate
      ? await served.authenticate(header("authorization"), header(END_USER_HEADER))
      : verifyIdentity(keys(), path, header(IDENTITY_HEADER));
    const call: Call = { caller, signal, trace: readTraceparent(header(TRACE_HEADER)) };
    return { transport: registry.transportTo(served.target), request: decode(method, request, served), call };
  }

  const unary =
    (method: DescMethod, path: string) =>
    (incoming: ServerUnaryCall<Buffer, Message>, respond: sendUnaryData<Message>): void => {
      whileConnected(incoming, async (signal) => {
        const { transport, request, call } = await admit(method, arrivalOf(path, incoming, signal));
        return transport.unary(method, request, call);
      }).then(
        (response) => respond(null, response),
        (error: unknown) => respond(statusOf(error)),
      );
    };

  const stream =
    (method: DescMethod, path: string) =>
    (incoming: ServerWritableStream<Buffer, Message>): void => {
      whileConnected(incoming, async (signal) => {
        const { transport, request, call } = await admit(method, arrivalOf(path, incoming, signal));
        for await (const item of transport.stream(method, request, call)) {
          if (!incoming.write(item)) await once(incoming, "drain", { signal });
        }
      }).then(
        () => incoming.end(),
        (error: unknown) => incoming.emit("error", statusOf(error)),
      );
    };

  const methods = new Map<string, DescMethod>();
  let isDraining = false;
  async function handleCarried(carried: CarriedCall): Promise<void> {
    // Draining stops new streams, but not new calls on an exchange that is open.
    if (isDraining) throw new RpcError(Code.UNAVAILABLE, "The service is stopping.");
    const method = methods.get(carried.path);
    if (!method) throw new RpcError(Code.UNIMPLEMENTED, `The server does not implement ${carried.path}.`);
    const { transport, request, call } = await admit(method, carried);
    // A call that was given up before it could be sent arrives together with its cancel.
    carried.signal.throwIfAborted();
    const respond = (response: Message): void => carried.respond(toBinary(method.output, response));
    if (method.methodKind === "unary") return respond(await transport.unary(method, request, call));
    for await (const item of transport.stream(method, request, call)) respond(item);
  }

  const services = [...new Set(offered.map((served) => served.service))];
  for (const method of services.flatMap((service) => service.methods)) {
    const definition = { ...definitionOf(method), requestDeserialize: (bytes: Buffer): Buffer => bytes };
    const handler = definition.responseStream ? stream(method, definition.path) : unary(method, definition.path);
    server.addService({ [method.localName]: definition }, { [method.localName]: handler });
    methods.set(definition.path, method);
  }
  if (!onlyPublic) {
    const exchange = (calls: ServerDuplexStream<Buffer, Buffer>): void => serveExchange(calls, handleCarried, statusOf);
    server.addService({ exchange: EXCHANGE }, { exchange });
  }

  const names = services.map((service) => service.typeName);
  const health = new HealthImplementation();
  health.addToServer(server);
  const files = [...withImports(services.map((service) => service.file))].map((file) => file.proto);
  const fileDescriptorProtos = [...files, HEALTH_FILE].map((file) => toBinary(FileDescriptorProtoSchema, file));
  new ReflectionService({ all: { fileDescriptorProtos } } as never).addToServer(server);

  const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
  return {
    accept: (connection) => injector.injectConnection(connection),
    setServing(serving) {
      for (const name of ["", ...names]) health.setStatus(name, serving ? "SERVING" : "NOT_SERVING");
    },
    drain() {
      isDraining = true;
      return new Promise((resolve) => server.tryShutdown(() => resolve()));
    },
    close: () => server.forceShutdown(),
  };
}

function decode({ input }: DescMethod, bytes: Buffer, { maxValues }: Served): Message {
  try {
    if (!maxValues || !holdsMoreThan(maxValues, input, bytes)) return fromBinary(input, bytes);
  } catch (error) {
    throw invalid(`The request is not a ${input.typeName}: ${messageOf(error)}`);
  }
  throw tooManyValues("The request", maxValues);
}

async function whileConnected<T>(incoming: Incoming, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const hangUp = new AbortController();
  const abort = (): void => hangUp.abort();
  incoming.once("cancelled", abort);
  try {
    return await work(hangUp.signal);
  } finally {
    // The event also fires after a call that ended well.
    incoming.off("cancelled", abort);
  }
}

function statusOf(error: unknown): Partial<StatusObject> {
  const metadata = new Metadata();
  metadata.set(HANDLED_TRAILER, "1");
  const code = error instanceof RpcError ? error.code : Code.INTERNAL;
  // The message travels in a header, percent-encoded.
  return { code: code as number, details: head(messageOf(error), 1000).toWellFormed(), metadata };
}

function withImports(files: readonly DescFile[], found = new Set<DescFile>()): Set<DescFile> {
  for (const file of files) if (!found.has(file)) withImports(file.dependencies, found.add(file));
  return found;
}
