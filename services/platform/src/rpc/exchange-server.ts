import type { ServerDuplexStream, StatusObject } from "@grpc/grpc-js";
import { Code, invalid, RpcError } from "../errors.ts";
import { type Frame, FrameWriter, Kind, MAX_BODY_BYTES, readFrames } from "./exchange-frames.ts";

export interface CarriedCall {
  readonly path: string;
  header(name: string): string | undefined;
  readonly request: Buffer;
  readonly signal: AbortSignal;
  respond(response: Uint8Array): void;
}

/** Runs the calls of one exchange side by side. Each is admitted by its own headers, as if it had come alone. */
export function serveExchange(
  stream: ServerDuplexStream<Buffer, Buffer>,
  handle: (call: CarriedCall) => Promise<void>,
  statusOf: (error: unknown) => Partial<StatusObject>,
): void {
  const running = new Map<number, AbortController>();
  const writer = new FrameWriter((message) => stream.writable && stream.write(message));

  async function run({ id, body }: Frame): Promise<void> {
    const hangUp = new AbortController();
    running.set(id, hangUp);
    try {
      const lineEnd = body.indexOf("\n");
      const [path, headers] = JSON.parse(body.toString("utf8", 0, lineEnd)) as [string, Record<string, unknown>];
      await handle({
        path,
        header: (name) => headers[name]?.toString(),
        request: body.subarray(lineEnd + 1),
        signal: hangUp.signal,
        respond(response) {
          // A handler that ignores its signal is stopped at its next item.
          hangUp.signal.throwIfAborted();
          if (response.length > MAX_BODY_BYTES) {
            throw new RpcError(Code.RESOURCE_EXHAUSTED, `The response to ${path} is over ${MAX_BODY_BYTES} bytes.`);
          }
          writer.write(id, Kind.ITEM, response);
        },
      });
      writer.write(id, Kind.END);
    } catch (error) {
      const { code = Code.INTERNAL, details = "" } = statusOf(error);
      writer.write(id, Kind.FAIL, Uint8Array.of(code), Buffer.from(details));
    } finally {
      running.delete(id);
    }
  }

  function receive(message: Buffer): void {
    try {
      for (const frame of readFrames(message)) {
        if (frame.kind === Kind.START) void run(frame);
        else if (frame.kind === Kind.CANCEL) running.get(frame.id)?.abort();
      }
    } catch {
      stream.emit("error", statusOf(invalid("That is not a message of an exchange.")));
    }
  }

  // The client ends its side only when it waits for nothing more.
  stream.on("data", receive).on("end", () => stream.end());
  stream.on("cancelled", () => {
    for (const hangUp of running.values()) hangUp.abort();
  });
}
