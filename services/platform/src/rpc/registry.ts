import { create, type DescMethod, type DescService, type Message } from "@bufbuild/protobuf";
import { Code, RpcError } from "../errors.ts";
import type { Log } from "../log.ts";
import type { Call, ServeOptions } from "../rpc.ts";
import { traceHandlers } from "../tracing/transport.ts";
import type { Tracer } from "../tracing.ts";
import { cancelled, type Transport } from "./transport.ts";

type Handler = (request: Message, call: Call) => Promise<Message> & AsyncIterable<Message>;

export interface Served extends ServeOptions {
  readonly target: string;
  readonly service: DescService;
  readonly handlers: unknown;
}

/** Told of each handled call. The code is 0 for success. */
export type CallObserver = (method: DescMethod, code: number, seconds: number) => void;

/** The handlers in this process. A local client and the gRPC server both enter them through `transportTo`. */
export class Registry {
  readonly served: Served[] = [];
  observe: CallObserver | undefined;
  readonly #log: Log;
  readonly #tracerFor: ((target: string) => Tracer) | undefined;

  constructor(log: Log, tracerFor?: (target: string) => Tracer) {
    this.#log = log;
    this.#tracerFor = tracerFor;
  }

  transportTo(target: string): Transport {
    const handlers = this.#handlersOf(target);
    return this.#tracerFor ? traceHandlers(handlers, this.#tracerFor(target)) : handlers;
  }

  #handlersOf(target: string): Transport {
    const registry = this;
    return {
      async unary(method, request, call) {
        const startedAt = performance.now();
        try {
          const response = create(method.output, await registry.#find(target, method)(request, call));
          registry.#succeeded(method, startedAt);
          return response;
        } catch (error) {
          throw registry.#failed(method, startedAt, error, call);
        }
      },
      async *stream(method, request, call) {
        const startedAt = performance.now();
        try {
          for await (const item of registry.#find(target, method)(request, call)) yield create(method.output, item);
          registry.#succeeded(method, startedAt);
        } catch (error) {
          throw registry.#failed(method, startedAt, error, call);
        }
      },
    };
  }

  #find(target: string, method: DescMethod): Handler {
    const served = this.served.find((entry) => entry.target === target && entry.service === method.parent);
    const handler = (served?.handlers as Record<string, Handler> | undefined)?.[method.localName];
    if (!handler) throw new RpcError(Code.UNAVAILABLE, `The ${target} service has not started.`);
    return handler;
  }

  #succeeded(method: DescMethod, startedAt: number): void {
    this.observe?.(method, 0, (performance.now() - startedAt) / 1000);
  }

  #failed(method: DescMethod, startedAt: number, error: unknown, call: Call): RpcError {
    const failure = this.#toRpcError(method, error, call);
    this.observe?.(method, failure.code, (performance.now() - startedAt) / 1000);
    return failure;
  }

  #toRpcError(method: DescMethod, error: unknown, call: Call): RpcError {
    if (call.signal?.aborted) return cancelled({ cause: error });
    if (error instanceof RpcError) return error;
    const name = `${method.parent.name}.${method.name}`;
    this.#log.error({ err: error, method: name }, "A handler failed");
    return new RpcError(Code.INTERNAL, `${name} failed unexpectedly. The log has the cause.`, { cause: error });
  }
}
