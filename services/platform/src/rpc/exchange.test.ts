import { create, type DescMethod } from "@bufbuild/protobuf";
import { type BytesValue, BytesValueSchema } from "@bufbuild/protobuf/wkt";
import { Server, ServerCredentials, type ServerDuplexStream } from "@grpc/grpc-js";
import { expect, onTestFinished, test, vi } from "vitest";
import { FIRST_USER } from "../caller.ts";
import { Code, type RpcError } from "../errors.ts";
import { MAX_INTERNAL_MESSAGE_BYTES } from "../rpc.ts";
import { EXCHANGE } from "./exchange-frames.ts";
import { type CarriedCall, serveExchange } from "./exchange-server.ts";
import { connectGrpc } from "./grpc-client.ts";

const SERVER_LIMIT = 2 * 1024 * 1024;
const ECHO = {
  name: "Echo",
  parent: { typeName: "Test" },
  methodKind: "unary",
  input: BytesValueSchema,
  output: BytesValueSchema,
} as unknown as DescMethod;

async function connect(handle: (call: CarriedCall) => Promise<void>) {
  const server = new Server({ "grpc.max_receive_message_length": SERVER_LIMIT });
  const exchange = (stream: ServerDuplexStream<Buffer, Buffer>): void =>
    serveExchange(stream, handle, (error) => ({ code: (error as RpcError).code as number }));
  server.addService({ exchange: EXCHANGE }, { exchange });
  const port = await new Promise((resolve) =>
    server.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (_error, bound) => resolve(bound)),
  );
  const grpc = connectGrpc("tasks", `127.0.0.1:${port}`, { apiKey: "", tls: false });
  onTestFinished(() => {
    grpc.close();
    server.forceShutdown();
  });
  /** Gives the length of the reply, or the code of the failure. */
  const echo = (bytes: number) =>
    grpc.multiplexed
      .unary(ECHO, create(BytesValueSchema, { value: new Uint8Array(bytes) }), { caller: FIRST_USER })
      .then(
        (reply) => (reply as BytesValue).value.length,
        ({ code }: RpcError) => ({ code }),
      );
  return { echo, close: grpc.close };
}

test("a request that is too large fails alone", async () => {
  const { echo } = await connect(async ({ request, respond }) => respond(request));
  const replies = await Promise.all([1, SERVER_LIMIT, 2, SERVER_LIMIT - 1000].map(echo));
  expect(replies).toEqual([1, { code: Code.RESOURCE_EXHAUSTED }, 2, SERVER_LIMIT - 1000]);
});

test("a response that is too large fails alone", async () => {
  const { echo } = await connect(async ({ request, respond }) =>
    respond(request.length === 0 ? Buffer.allocUnsafe(MAX_INTERNAL_MESSAGE_BYTES) : request),
  );
  expect(await Promise.all([1, 0, 2].map(echo))).toEqual([1, { code: Code.RESOURCE_EXHAUSTED }, 2]);
});

test("a call that comes after the client has closed fails, and leaves no timer to throw later", async () => {
  const { echo, close } = await connect(async () => {});
  close();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  expect(await echo(1)).toBeTypeOf("object");
  expect(() => vi.runOnlyPendingTimers()).not.toThrow();
});
