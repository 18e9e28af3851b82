import type { ClientDuplexStream, ServiceError } from "@grpc/grpc-js";
import { Code, RpcError } from "../errors.ts";
import { EXCHANGE, FrameWriter, Kind, readFrames } from "./exchange-frames.ts";
import type { Channel } from "./grpc-channel.ts";

/** An exchange takes new calls only this long, so that work spreads over replicas, and one that stops can finish. */
const OPEN_MS = 250;
const MAX_CALLS = 64;

export interface Receiver {
  item(response: Buffer): void;
  /** An RpcError is the handler's own. Any other is the stream's. */
  end(error?: RpcError | ServiceError): void;
}

/** The client's side of one exchange. */
export class Exchange {
  readonly #stream: ClientDuplexStream<Buffer, Buffer>;
  readonly #writer: FrameWriter;
  readonly #receivers = new Map<number, Receiver>();
  readonly #timer: NodeJS.Timeout;
  readonly #maxCalls: number;
  #started = 0;
  #isOpen = true;
  #hasCancelled = false;

  /** Throws if the channel is closed. */
  constructor(channel: Channel, maxCalls = MAX_CALLS) {
    const { path, requestSerialize, responseDeserialize } = EXCHANGE;
    const stream = channel.start((client) => client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize));
    this.#stream = stream;
    this.#maxCalls = maxCalls;
    this.#timer = setTimeout(() => this.retire(), OPEN_MS).unref();
    this.#writer = new FrameWriter((message) => stream.writable && stream.write(message));
    stream.on("data", (message: Buffer) => this.#receive(message));
    stream.on("error", (error: ServiceError) => this.#failAll(error));
    stream.on("end", () => {
      this.#isOpen = false;
      if (this.#receivers.size > 0) this.#failAll(new RpcError(Code.UNAVAILABLE, "The service ended the exchange."));
    });
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Returns the way to cancel the call, after which the receiver hears nothing. */
  start(path: string, headers: object, request: Uint8Array, receiver: Receiver): () => void {
    const id = ++this.#started;
    this.#receivers.set(id, receiver);
    this.#writer.write(id, Kind.START, Buffer.from(`${JSON.stringify([path, headers])}\n`), request);
    if (id === this.#maxCalls) this.retire();
    return () => {
      if (!this.#receivers.has(id)) return;
      this.#hasCancelled = true;
      this.#writer.write(id, Kind.CANCEL);
      this.#forget(id);
    };
  }

  /** Takes no more calls, and ends when its last has. */
  retire(): void {
    this.#isOpen = false;
    clearTimeout(this.#timer);
    if (this.#receivers.size > 0) return;
    // A call that was given up while the connection was being made must not be sent after all.
    if (this.#hasCancelled) this.#stream.cancel();
    this.#stream.end();
  }

  #forget(id: number): void {
    if (this.#receivers.delete(id) && !this.#isOpen) this.retire();
  }

  #receive(message: Buffer): void {
    for (const { id, kind, body } of readFrames(message)) {
      const receiver = this.#receivers.get(id);
      if (kind === Kind.ITEM) {
        receiver?.item(body);
        continue;
      }
      const error = kind === Kind.FAIL ? new RpcError(body[0] as Code, body.toString("utf8", 1)) : undefined;
      // Another replica may do better.
      if (error?.code === Code.UNAVAILABLE) this.#isOpen = false;
      this.#forget(id);
      receiver?.end(error);
    }
  }

  #failAll(error: RpcError | ServiceError): void {
    const receivers = [...this.#receivers.values()];
    this.#receivers.clear();
    this.retire();
    for (const receiver of receivers) receiver.end(error);
  }
}
