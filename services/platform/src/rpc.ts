import type { DescMessage, DescService, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import type { Caller } from "./caller.ts";
import { invalid, type RpcError } from "./errors.ts";
import type { Traceparent } from "./tracing.ts";

/** What accompanies a request. A handler passes it on to the calls that it makes. */
export interface Call {
  readonly caller: Caller;
  /** Fires when the caller no longer wants the answer. */
  readonly signal?: AbortSignal | undefined;
  /** Between processes a unary call has 30 s unless this says otherwise; a stream has no deadline. */
  readonly timeoutMs?: number;
  /** The parent of the spans that this call causes. A call without one, such as a poll, causes none. */
  readonly trace?: Traceparent | undefined;
}

interface Method<Kind, In, Out> {
  methodKind: Kind;
  input: In;
  output: Out;
}

/**
 * Failures are RpcErrors. A unary method that its proto marks idempotent is retried while the other side is away.
 * In one process messages are shared, not copied, so neither side may change one that it has sent or received.
 */
export type Client<S extends DescService> = {
  readonly [K in keyof S["method"]]: S["method"][K] extends Method<
    infer Kind,
    infer In extends DescMessage,
    infer Out extends DescMessage
  >
    ? (
        request: MessageInitShape<In>,
        call: Call,
      ) => Kind extends "unary" ? Promise<MessageShape<Out>> : AsyncIterable<MessageShape<Out>>
    : never;
};

export type Handlers<S extends DescService> = {
  readonly [K in keyof S["method"]]: S["method"][K] extends Method<
    infer Kind,
    infer In extends DescMessage,
    infer Out extends DescMessage
  >
    ? (
        request: MessageShape<In>,
        call: Call,
      ) => Kind extends "unary" ? Promise<MessageInitShape<Out>> : AsyncIterable<MessageInitShape<Out>>
    : never;
};

/** Names the person whom a service key acts for. */
export const END_USER_HEADER = "x-end-user";

export interface ServeOptions {
  /** Makes the service public: its callers are known by their `authorization` header, not by a signed identity. */
  readonly authenticate?: (authorization: string | undefined, endUser?: string) => Promise<Caller>;
  /** A request from outside with more fields than this is refused before it is decoded. */
  readonly maxValues?: number;
}

export interface ClientOptions {
  /**
   * Between processes its calls share gRPC streams, which costs a fraction of a stream for each. Nothing then slows a
   * server that sends faster than the client reads, so this is for a client that reads at once.
   */
  readonly multiplexed?: boolean;
}

export interface Rpc {
  /** A client of `service` as the named target offers it, in this process or another. */
  client<S extends DescService>(target: string, service: S, options?: ClientOptions): Client<S>;
  serve<S extends DescService>(service: S, handlers: Handlers<S>, options?: ServeOptions): void;
}

/** Enough for a request at the public limit, with its history. */
export const MAX_INTERNAL_MESSAGE_BYTES = 128 * 1024 * 1024;
export const MAX_REQUEST_BYTES = 32 * 1024 * 1024;

export const tooManyValues = (what: string, limit: number): RpcError =>
  invalid(
    `${what} holds more than ${limit} values. Send fewer, or ask the operator to raise gateway.max_request_values.`,
  );
