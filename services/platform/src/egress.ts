import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import type { Config } from "./config.ts";
import { createGuard, type Guard, type GuardOptions } from "./egress/guard.ts";
import { invalid, type RpcError, refused } from "./errors.ts";

const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];
const WITHOUT_BODY = [204, 205, 304];
/** All that another origin is sent after a redirect, since any other header may hold a key. */
const HARMLESS_HEADER = /^(?:accept|accept-language|content-type|range|user-agent)$/;

export interface EgressInit {
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
  readonly redirect?: "follow" | "manual";
  /** The only time limit. */
  readonly signal?: AbortSignal | undefined;
}

/** The way out for a URL that a model, a user or a tenant chose. What the operator configures uses outbound.ts. */
export interface Egress extends Guard {
  /** Checks each redirect as it does the first URL. The caller limits how much of the body it reads. */
  fetch(url: string | URL, init?: EgressInit): Promise<Response>;
}

export function createEgress(config: Pick<Config, "env" | "read">, options?: GuardOptions): Egress {
  const guard = createGuard(config, options);

  async function send(url: URL, init: EgressInit, redirects: number): Promise<Response> {
    const { method = "GET", body, signal } = init;
    const headers = new Headers(init.headers);
    const { requestBy, responseTo } = await import("./egress/request.ts");
    const route = await guard.routeTo(url);
    const request = await requestBy(route, url, { method, headers: Object.fromEntries(headers), signal });
    const incoming = await responseTo(request.end(body));
    const { statusCode: status = 0, headers: answered } = incoming;
    if (!REDIRECTS.includes(status) || !answered.location || init.redirect === "manual") {
      return toResponse(url, incoming);
    }
    incoming.destroy();
    if (redirects === MAX_REDIRECTS) throw unusable(url, `redirects more than ${MAX_REDIRECTS} times`);
    if (!URL.canParse(answered.location, url.href)) throw unusable(url, "redirects to something that is not a URL");
    const next = new URL(answered.location, url);
    const becomesGet = status === 303 ? method !== "HEAD" : status < 303 && method === "POST";
    const kept = [...headers]
      .filter(([name]) => next.origin === url.origin || HARMLESS_HEADER.test(name))
      .filter(([name]) => !(becomesGet && name.startsWith("content-")));
    const changes = { headers: Object.fromEntries(kept), ...(becomesGet && { method: "GET", body: undefined }) };
    return send(next, { ...init, ...changes }, redirects + 1);
  }

  return {
    ...guard,
    async fetch(url, init = {}) {
      if (!URL.canParse(`${url}`)) throw invalid("That is not a URL. Start it with https://.");
      return send(new URL(url), { ...init, method: init.method?.toUpperCase() }, 0);
    },
  };
}

const unusable = ({ host }: URL, why: string): RpcError => refused(`${host} ${why}.`);

function toResponse(url: URL, incoming: IncomingMessage): Response {
  const { statusCode: status = 0, headersDistinct } = incoming;
  const isValid = status >= 200 && status <= 599;
  const isEmpty = !isValid || WITHOUT_BODY.includes(status);
  if (isEmpty) incoming.destroy();
  if (!isValid) throw unusable(url, `answered with the unknown status ${status}`);
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const body = isEmpty ? null : (Readable.toWeb(incoming) as ReadableStream);
  return Object.defineProperty(new Response(body, { status, headers }), "url", { value: url.href });
}
