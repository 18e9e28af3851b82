import { create, type DescMethod, type DescService, type Message } from "@bufbuild/protobuf";
import { Code, RpcError } from "../errors.ts";
import { retryTransient } from "../retry.ts";
import type { Call, Client } from "../rpc.ts";
import { perMethod } from "./per-method.ts";

/** Carries calls to one target. */
export interface Transport {
  unary(method: DescMethod, request: Message, call: Call): Promise<Message>;
  stream(method: DescMethod, request: Message, call: Call): AsyncIterable<Message>;
}

export const DEFAULT_TIMEOUT_MS = 30_000;

export const cancelled = (options?: ErrorOptions): RpcError =>
  new RpcError(Code.CANCELLED, "The call was cancelled.", options);

export function createClient<S extends DescService>(service: S, transport: Transport): Client<S> {
  const bind = (method: DescMethod) => (init: Message, call: Call) => {
    const request = create(method.input, init);
    if (method.methodKind !== "unary") return transport.stream(method, request, call);
    if (!method.idempotency) return transport.unary(method, request, call);
    const patience = { forMs: call.timeoutMs ?? DEFAULT_TIMEOUT_MS, signal: call.signal };
    return retryTransient(() => transport.unary(method, request, call), patience);
  };
  return perMethod(service, bind);
}
