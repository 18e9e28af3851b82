import type { DescMethod, Message } from "@bufbuild/protobuf";
import { credentials, Metadata, type ServiceError } from "@grpc/grpc-js";
import { Code, RpcError } from "../errors.ts";
import type { Call } from "../rpc.ts";
import { TRACE_HEADER } from "../tracing.ts";
import { type Channel, openChannel } from "./grpc-channel.ts";
import { definitionOf, HANDLED_TRAILER, TARGET_HEADER } from "./grpc-wire.ts";
import { IDENTITY_HEADER, signIdentity } from "./identity.ts";
import { multiplex } from "./multiplex.ts";
import { type MutualTls, SERVICE_NAME } from "./mutual-tls.ts";
import { resending } from "./resend.ts";
import { cancelled, DEFAULT_TIMEOUT_MS, type Transport } from "./transport.ts";

export interface GrpcTransport extends Transport {
  /** The same calls, sharing streams. See `ClientOptions`. */
  readonly multiplexed: Transport;
  close(): void;
}

/** How an outsider reaches a public service. */
export interface PublicAccess {
  readonly apiKey: string;
  readonly tls: boolean;
}

/** How one service reaches another. */
export interface ServiceAccess {
  readonly signingKey: string;
  readonly mutualTls: MutualTls | undefined;
}

function channelTo(address: string, access: ServiceAccess | PublicAccess): Channel {
  if ("apiKey" in access && access.tls) return openChannel(address, credentials.createSsl(), {});
  // Calls between services never use the company's proxy.
  const direct = { "grpc.enable_http_proxy": 0 };
  if ("apiKey" in access || !access.mutualTls) return openChannel(address, credentials.createInsecure(), direct);
  const { ca, key, cert } = access.mutualTls;
  const mutual = credentials.createSsl(Buffer.from(ca), Buffer.from(key), Buffer.from(cert));
  return openChannel(address, mutual, { ...direct, "grpc.ssl_target_name_override": SERVICE_NAME });
}

export function connectGrpc(target: string, address: string, access: ServiceAccess | PublicAccess): GrpcTransport {
  const channel = channelTo(address, access);
  const title = `The ${target} service at ${address}`;

  function headersOf(path: string, call: Call): Record<string, string> {
    if (call.signal?.aborted) throw cancelled();
    const headers: Record<string, string> = { [TARGET_HEADER]: target };
    if (!("apiKey" in access)) headers[IDENTITY_HEADER] = signIdentity(access.signingKey, path, call.caller);
    else if (access.apiKey) headers.authorization = `Bearer ${access.apiKey}`;
    if (call.trace) headers[TRACE_HEADER] = call.trace;
    return headers;
  }

  function prepare(method: DescMethod, call: Call) {
    const definition = definitionOf(method);
    const metadata = new Metadata();
    for (const [name, value] of Object.entries(headersOf(definition.path, call))) metadata.set(name, value);
    return { ...definition, metadata };
  }

  function toRpcError(error: ServiceError, call: Call): RpcError {
    if (call.signal?.aborted) return cancelled();
    const code = error.code as Code;
    if (error.metadata?.get(HANDLED_TRAILER).length) return new RpcError(code, error.details);
    // A process that dies mid-call shows up under any of these.
    const gone = code === Code.CANCELLED || code === Code.INTERNAL || code === Code.UNAVAILABLE;
    // grpc-js wraps a system error in a page of its own state.
    const cause = /\bE[A-Z]{6,}\b/.exec(error.details)?.[0] ?? error.details;
    const message = `${title} did not answer: ${cause}`;
    return new RpcError(gone ? Code.UNAVAILABLE : code, message, { cause: error });
  }

  const alone: Transport = {
    unary: (method, request, call) =>
      new Promise((resolve, reject) => {
        const { path, requestSerialize, responseDeserialize, metadata } = prepare(method, call);
        const options = { deadline: Date.now() + (call.timeoutMs ?? DEFAULT_TIMEOUT_MS) };
        const cancel = (): void => pending.cancel();
        const pending = channel.start((client) =>
          client.makeUnaryRequest(
            path,
            requestSerialize,
            responseDeserialize,
            request,
            metadata,
            options,
            (error, response) => {
              call.signal?.removeEventListener("abort", cancel);
              if (error) reject(toRpcError(error, call));
              else resolve(response as Message);
            },
          ),
        );
        call.signal?.addEventListener("abort", cancel);
      }),

    async *stream(method, request, call) {
      const { path, requestSerialize, responseDeserialize, metadata } = prepare(method, call);
      const options = call.timeoutMs ? { deadline: Date.now() + call.timeoutMs } : {};
      const stream = channel.start((client) =>
        client.makeServerStreamRequest(path, requestSerialize, responseDeserialize, request, metadata, options),
      );
      const cancel = (): void => stream.cancel();
      // Cancelling raises an error after the loop below has stopped listening.
      stream.on("error", () => {});
      call.signal?.addEventListener("abort", cancel);
      try {
        yield* stream as AsyncIterable<Message>;
      } catch (error) {
        throw toRpcError(error as ServiceError, call);
      } finally {
        call.signal?.removeEventListener("abort", cancel);
        cancel();
      }
    },
  };

  const multiplexed = multiplex({ title, channel, alone, headersOf, toRpcError });
  return {
    ...resending(alone),
    multiplexed: resending(multiplexed),
    close() {
      multiplexed.close();
      channel.close();
    },
  };
}
