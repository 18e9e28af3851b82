// The HTTP interface of `signal-cli daemon --http`.
import { randomUUID } from "node:crypto";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { CredentialsRefused, TryLater, Undeliverable } from "../failures.ts";
import { unanswered } from "../transport.ts";

const CALL_TIMEOUT_MS = 120_000;
/** The daemon writes a comment every 15 s. */
const SILENCE_MS = 50_000;
const UNSTATED_WAIT_MS = 60_000;

interface RpcFailure {
  readonly code: number;
  readonly message?: string;
  readonly data?: { response?: { results?: { type: string; retryAfterSeconds?: number }[] } } | null;
}

export interface Daemon {
  call<T>(method: string, params?: object, signal?: AbortSignal): Promise<T>;
  /** It ends by throwing. A daemon that gives its events ids first repeats those that followed `after`. */
  listen(after: string | undefined, signal: AbortSignal, connected: () => void): AsyncGenerator<EventSourceMessage>;
}

export function daemonAt(address: string, account: string): Daemon {
  const base = `${address.replace(/\/+$/, "")}/api/v1`;

  /** `otherPath` is tried if the daemon calls the first a bad request. */
  async function request(path: string, init: RequestInit, otherPath?: string): Promise<Response> {
    const response = await fetch(base + path, init).catch((error) => {
      throw unanswered("signal-cli", error);
    });
    if (response.ok) return response;
    await response.body?.cancel();
    if (response.status === 400 && otherPath) return request(otherPath, init);
    if (response.status === 421) {
      throw new Error(
        "signal-cli refuses this host name. Give SIGNAL_HTTP_URL the host and port that follow its --http.",
      );
    }
    throw new Error(
      `signal-cli answered HTTP ${response.status}. SIGNAL_HTTP_URL must be the address of \`signal-cli daemon --http\`.`,
    );
  }

  return {
    async call<T>(method: string, params = {}, signal = AbortSignal.timeout(CALL_TIMEOUT_MS)) {
      const body = JSON.stringify({ jsonrpc: "2.0", id: randomUUID(), method, params: { account, ...params } });
      const headers = { "content-type": "application/json" };
      const response = await request("/rpc", { method: "POST", headers, body, signal });
      const answer = (await response.json().catch((error) => {
        throw unanswered("signal-cli", error);
      })) as { result: T; error?: RpcFailure };
      if (answer.error) throw failureOf(answer.error);
      return answer.result;
    },

    async *listen(after, signal, connected) {
      const closing = new AbortController();
      const silence = setTimeout(() => closing.abort(), SILENCE_MS);
      const pending: EventSourceMessage[] = [];
      const parser = createParser({ onEvent: (event) => pending.push(event) });
      try {
        const headers: Record<string, string> = after ? { "last-event-id": after } : {};
        const init = { headers, signal: AbortSignal.any([signal, closing.signal]) };
        const eventsOf = (name: string) => `/events?account=${encodeURIComponent(name)}`;
        // Some versions decode the query twice, which turns the number's plus into a space.
        const { body } = await request(eventsOf(account), init, eventsOf(encodeURIComponent(account)));
        connected();
        try {
          for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
            silence.refresh();
            parser.feed(text);
            yield* pending.splice(0);
          }
        } catch (cause) {
          throw new Error("The connection to signal-cli broke. Check that its daemon is running.", { cause });
        }
        throw new Error("signal-cli closed the connection. Check that its daemon is running.");
      } finally {
        clearTimeout(silence);
        closing.abort();
      }
    },
  };
}

function failureOf({ code, message = "", data }: RpcFailure): Error {
  const results = data?.response?.results ?? [];
  const has = (type: string) => results.some((result) => result.type === type);
  if (code === -32602 && /account/i.test(message)) {
    return new CredentialsRefused("signal-cli does not have SIGNAL_ACCOUNT. Register or link that number with it.");
  }
  if (/authorization failed/i.test(message)) {
    return new CredentialsRefused("Signal no longer accepts this device. Register or link signal-cli again.");
  }
  if (code === -5 || code === -6 || has("RATE_LIMIT_FAILURE") || has("PROOF_REQUIRED_FAILURE")) {
    const waitMs = Math.max(0, ...results.map((result) => (result.retryAfterSeconds ?? 0) * 1_000));
    const advice = "If it lasts, solve its challenge with `signal-cli submitRateLimitChallenge`.";
    return new TryLater(`Signal is limiting this account. ${advice}`, waitMs || UNSTATED_WAIT_MS);
  }
  if (code === -4 || has("IDENTITY_FAILURE")) {
    return new Undeliverable("The recipient's safety number has changed. Verify it, then run `signal-cli trust`.");
  }
  if (has("UNREGISTERED_FAILURE")) return new Undeliverable("The recipient is not on Signal.");
  // The daemon calls a send that reached nobody a user's error, even when the network was at fault.
  if (code === -1 && !has("NETWORK_FAILURE")) return new Undeliverable(`signal-cli refused: ${message}`);
  return new Error(`signal-cli failed: ${message}`);
}
