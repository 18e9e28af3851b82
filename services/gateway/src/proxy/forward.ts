import { setMaxListeners } from "node:events";
import type { Socket } from "node:net";
import { attributed } from "@nanohermes/platform/caller";
import { Endpoint, ProxyService } from "@nanohermes/proto/router/v1/proxy_pb";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { Deps } from "../deps.ts";
import { namedEvent, sendEventStream } from "../http/event-stream.ts";
import { headerOf, traceOf } from "../http/exchange.ts";
import { Answer } from "./answer.ts";
import { errorEventOf } from "./failures.ts";

/** These change what a body means. No other header of the client's reaches a provider. */
const FORMAT_HEADERS = ["anthropic-beta", "anthropic-version", "openai-beta", "x-openai-internal-codex-responses-lite"];
const PING = namedEvent("ping", { type: "ping" });
const hangUps = new WeakMap<Socket, AbortSignal>();

export type Forward = (endpoint: Endpoint, model: string, reply: FastifyReply) => Promise<void>;

/** Hands a request to the router, and takes the answer from it only as fast as the client reads. */
export function createForwarder(deps: Deps): Forward {
  const proxy = deps.rpc.client("router", ProxyService);
  return async (endpoint, model, reply) => {
    const { request } = reply;
    const caller = attributed(request.caller, { source: "proxy" });
    const call = { caller, signal: hangUpOf(request.raw.socket), trace: traceOf(request) };
    const conversation = headerOf(request, "x-session-id");
    const forwarded = { endpoint, model, body: request.body as Buffer, conversation, headers: formatHeaders(request) };
    const answer = new Answer(proxy.forward(forwarded, call), endpoint);
    try {
      const head = await answer.begin();
      reply.headers(head.headers);
      if (head.streamed) {
        await sendEventStream(deps, reply, answer, {
          signal: call.signal,
          keepAlive: endpoint === Endpoint.MESSAGES ? PING : undefined,
          errorEvent: (error) => errorEventOf(error, endpoint, answer.lastChunk),
        });
      } else {
        reply.type("application/json").send(await answer.whole());
      }
    } finally {
      await answer.close();
    }
  };
}

/** A signal is dear to make, and no work outlives a proxied request, so those on one connection share theirs. */
function hangUpOf(socket: Socket): AbortSignal {
  const known = hangUps.get(socket);
  if (known) return known;
  const hangUp = new AbortController();
  if (socket.destroyed) hangUp.abort();
  socket.once("close", () => hangUp.abort());
  // A client may send requests without waiting for their answers.
  setMaxListeners(0, hangUp.signal);
  hangUps.set(socket, hangUp.signal);
  return hangUp.signal;
}

function formatHeaders({ headers }: FastifyRequest): Record<string, string> {
  const passed: Record<string, string> = {};
  for (const name of FORMAT_HEADERS) if (headers[name]) passed[name] = `${headers[name]}`;
  return passed;
}
