import { type DescMethod, fromBinary, type Message } from "@bufbuild/protobuf";
import { type ServiceError, status } from "@grpc/grpc-js";
import { Code, RpcError } from "../errors.ts";
import { Mailbox } from "../mailbox.ts";
import type { Call } from "../rpc.ts";
import { Exchange, type Receiver } from "./exchange-client.ts";
import type { Channel } from "./grpc-channel.ts";
import { definitionOf } from "./grpc-wire.ts";
import { Unread } from "./resend.ts";
import { cancelled, DEFAULT_TIMEOUT_MS, type Transport } from "./transport.ts";

/** How long calls go one by one to a service that has no exchanges, before it is tried again. */
const OLDER_RELEASE_MS = 30_000;
const MAX_TIMER_MS = 2 ** 31 - 1;
/** A larger request has an exchange to itself. Others would wait behind it, and fail with it if it is too large. */
const MAX_SHARING_BYTES = 1024 * 1024;

/** The service at the other end. */
export interface Peer {
  /** Begins a sentence. */
  readonly title: string;
  readonly channel: Channel;
  /** Gives each call a stream of its own. */
  readonly alone: Transport;
  headersOf(path: string, call: Call): Record<string, string>;
  toRpcError(error: ServiceError, call: Call): RpcError;
}

/** Carries calls on exchanges, unless the service is of a release that has none. */
export function multiplex({ title, channel, alone, headersOf, toRpcError }: Peer): Transport & { close(): void } {
  let shared: Exchange | undefined;
  let aloneUntil = 0;

  function start(path: string, headers: object, request: Uint8Array, receiver: Receiver): () => void {
    if (request.length > MAX_SHARING_BYTES) return new Exchange(channel, 1).start(path, headers, request, receiver);
    if (!shared?.isOpen) shared = new Exchange(channel);
    return shared.start(path, headers, request, receiver);
  }

  /** Its receiver is ended once, with an RpcError if it fails. Returns the way to leave the call. */
  function carry(method: DescMethod, request: Message, call: Call, timeoutMs: number, receiver: Receiver): () => void {
    const { path, requestSerialize } = definitionOf(method);
    const end: Receiver["end"] = (error) => {
      leave();
      if (!error || error instanceof RpcError) return receiver.end(error);
      if (error.code !== status.UNIMPLEMENTED) return receiver.end(toRpcError(error, call));
      aloneUntil = performance.now() + OLDER_RELEASE_MS;
      receiver.end(new Unread(Code.UNAVAILABLE, `${title} is of an older release.`));
    };
    const abort = (): void => end(cancelled());
    const giveUp = (): void =>
      end(new RpcError(Code.DEADLINE_EXCEEDED, `${title} did not answer: Deadline exceeded after ${timeoutMs} ms`));
    function leave(): void {
      cancel();
      clearTimeout(timer);
      call.signal?.removeEventListener("abort", abort);
    }
    const cancel = start(path, headersOf(path, call), requestSerialize(request), { item: receiver.item, end });
    const timer = timeoutMs > 0 && timeoutMs <= MAX_TIMER_MS ? setTimeout(giveUp, timeoutMs) : undefined;
    call.signal?.addEventListener("abort", abort);
    return leave;
  }

  return {
    async unary(method, request, call) {
      if (performance.now() < aloneUntil) return alone.unary(method, request, call);
      const bytes = await new Promise<Uint8Array>((resolve, reject) => {
        const receiver: Receiver = { item: resolve, end: (error) => error && reject(error) };
        carry(method, request, call, call.timeoutMs ?? DEFAULT_TIMEOUT_MS, receiver);
      });
      return fromBinary(method.output, bytes);
    },

    async *stream(method, request, call) {
      if (performance.now() < aloneUntil) return yield* alone.stream(method, request, call);
      const items = new Mailbox<Buffer>();
      const receiver: Receiver = { item: (bytes) => items.push(bytes), end: (error) => items.close(error) };
      const leave = carry(method, request, call, call.timeoutMs ?? 0, receiver);
      try {
        for await (const bytes of items) yield fromBinary(method.output, bytes);
      } finally {
        leave();
      }
    },

    close: () => shared?.retire(),
  };
}
