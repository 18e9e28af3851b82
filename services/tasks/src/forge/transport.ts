import { createHash } from "node:crypto";
import { createEgress } from "@nanohermes/platform/egress";
import { messageOf, refused } from "@nanohermes/platform/errors";
import { pause } from "@nanohermes/platform/retry";
import { tail } from "@nanohermes/platform/text";
import type { Host } from "./address.ts";
import type { Forge } from "./deps.ts";
import { Outage } from "./outage.ts";

const REQUEST_MS = 60_000;
const KEPT = { answers: 200, chars: 200_000, logChars: 500_000 };
const MOST_WAITS = 3;

interface Answer {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
}

/** Until when each token must send nothing. GitHub may ban a client that goes on. */
const limitedUntil = new Map<string, number>();
/** A request that is answered 304 costs none of the rate limit, which makes following CI nearly free. */
const lastAnswers = new Map<string, Answer>();

/** How long GitHub asks to be left alone. Undefined if the answer is no rate limit. */
export function rateLimitMs({ status, headers, text }: Answer, nowMs: number): number | undefined {
  // Its limit on new content is worded as a fault in the request.
  if (status === 422 && /submitted too quickly/.test(text)) return 60_000;
  if (status !== 403 && status !== 429) return undefined;
  const after = Number(headers.get("retry-after"));
  if (after > 0) return after * 1000;
  const reset = Number(headers.get("x-ratelimit-reset"));
  if (headers.get("x-ratelimit-remaining") === "0" && reset > 0) {
    // By GitHub's clock, since ours may differ.
    return Math.max(0, reset * 1000 - (Date.parse(headers.get("date") ?? "") || nowMs)) + 1000;
  }
  return status === 429 || /rate limit/i.test(text) ? 60_000 : undefined;
}

/** Anything but JSON is a job's log, which can be huge and says most at its end. */
async function readBody(response: Response): Promise<string> {
  if (!response.body || response.headers.get("content-type")?.includes("json")) return response.text();
  let text = "";
  for await (const piece of response.body.pipeThrough(new TextDecoderStream()))
    text = tail(text + piece, KEPT.logChars);
  return text;
}

function remember(key: string, answer: Answer): void {
  lastAnswers.delete(key);
  if (answer.status !== 200 || !answer.headers.has("etag") || answer.text.length > KEPT.chars) return;
  lastAnswers.set(key, answer);
  if (lastAnswers.size > KEPT.answers) lastAnswers.delete(lastAnswers.keys().next().value as string);
}

export interface Access {
  readonly host: Host;
  readonly token: string;
  /** A rate limit that lasts longer is an outage. */
  readonly patienceMs: number;
  readonly signal: AbortSignal | undefined;
}

/** Octokit's fetch. It passes the egress guard, and drops the token when a redirect leaves the host. */
export function createTransport({ platform, meters }: Forge, { host, token, patienceMs, signal }: Access) {
  const api = new URL(host.api);
  const egress = createEgress(platform.config, { alsoAllow: [api.host] });
  const account = createHash("sha256").update(`${host.api} ${token}`).digest("base64");

  async function waitOutLimit(mayWait: boolean): Promise<void> {
    const until = limitedUntil.get(account) ?? 0;
    const ms = until - Date.now();
    if (ms <= 0) return void limitedUntil.delete(account);
    if (mayWait && ms <= patienceMs) return pause(ms, signal);
    const when = new Date(until).toISOString().slice(11, 19);
    throw new Outage(`The rate limit of ${api.host} is spent. Try again after ${when} UTC.`, true);
  }

  async function send(url: string, init: RequestInit, etag: string | null | undefined): Promise<Answer> {
    try {
      const response = await egress.fetch(url, {
        method: init.method,
        headers: { ...(init.headers as Record<string, string>), ...(etag && { "if-none-match": etag }) },
        body: init.body as string | undefined,
        signal: AbortSignal.any([AbortSignal.timeout(REQUEST_MS), ...(signal ? [signal] : [])]),
      });
      return { status: response.status, headers: response.headers, text: await readBody(response) };
    } catch (cause) {
      meters.requests.add({ result: "unavailable" });
      throw new Outage(`Cannot reach ${api.host} (${messageOf(cause)}). Check the network, and try again.`);
    }
  }

  return async (url: string, init: RequestInit): Promise<Response> => {
    // The address of a next page comes from the server.
    if (new URL(url).origin !== api.origin) {
      throw refused(`${api.host} links to ${new URL(url).host}. List that name in github.hosts.`);
    }
    const key = `${account} ${url}`;
    for (let waits = 0; ; waits++) {
      await waitOutLimit(waits <= MOST_WAITS);
      const known = init.method === "GET" ? lastAnswers.get(key) : undefined;
      const answer = await send(url, init, known?.headers.get("etag"));
      const limitMs = rateLimitMs(answer, Date.now());
      meters.requests.add({ result: limitMs === undefined ? resultOf(answer.status) : "rate_limited" });
      if (limitMs !== undefined) {
        limitedUntil.set(account, Date.now() + limitMs);
        continue;
      }
      const current = answer.status === 304 && known ? known : answer;
      if (init.method === "GET") remember(key, current);
      // Octokit's paging reads the address.
      return Object.defineProperty(new Response(current.text || null, current), "url", { value: url });
    }
  };
}

const resultOf = (status: number) =>
  status >= 500 ? "unavailable" : status >= 400 ? "refused" : status === 304 ? "unchanged" : "ok";
