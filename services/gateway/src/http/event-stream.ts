import { once } from "node:events";
import type { OutgoingHttpHeaders } from "node:http";
import type { FastifyReply } from "fastify";
import type { Deps } from "../deps.ts";
import { type HttpError, toHttpError } from "./errors.ts";

export interface EventStreamOptions {
  /** The 200 waits for the first event, at most this long, so that an early failure can have a status of its own. */
  readonly holdMs?: number;
  /** Fires when the client hangs up. */
  readonly signal: AbortSignal | undefined;
  /** The status if the events end within `holdMs` and there were none. */
  readonly emptyStatus?: number;
  /** In place of a comment. */
  readonly keepAlive?: string;
  /** In place of an `error` event in OpenAI's shape. */
  readonly errorEvent?: (error: HttpError) => string;
}

export const sseEvent = (data: string, id?: number): string => `${id ? `id: ${id}\n` : ""}data: ${data}\n\n`;
export const namedEvent = (name: string, data: object): string => `event: ${name}\n${sseEvent(JSON.stringify(data))}`;

/** Sends server-sent events as fast as the client reads them. A failure after the 200 becomes the last event. */
export async function sendEventStream(
  { settings, log }: Deps,
  reply: FastifyReply,
  events: AsyncIterable<string>,
  options: EventStreamOptions,
): Promise<void> {
  const { holdMs, signal, emptyStatus = 200, keepAlive = ": keep-alive\n\n" } = options;
  const { errorEvent = (error) => namedEvent("error", error.body) } = options;
  const { raw } = reply;
  function open(status = 200): void {
    if (raw.headersSent) return;
    reply.headers({ "content-type": "text/event-stream; charset=utf-8", "cache-control": "no-cache, no-transform" });
    // Keeps nginx from holding events back.
    reply.header("x-accel-buffering", "no").hijack();
    raw.writeHead(status, reply.getHeaders() as OutgoingHttpHeaders);
  }
  function openEmpty(): void {
    if (raw.headersSent) return;
    open();
    raw.flushHeaders();
  }
  const hold = holdMs === undefined ? undefined : setTimeout(openEmpty, holdMs);
  // Node drops its list of timers with the last one that holds the process, and the socket holds it anyway.
  const heartbeat = setInterval(() => {
    if (raw.headersSent && !raw.writableNeedDrain) raw.write(keepAlive);
  }, settings.keep_alive_ms).unref();

  try {
    for await (const event of events) {
      open();
      if (!raw.write(event)) await once(raw, "drain", { signal });
    }
    open(emptyStatus);
  } catch (error) {
    if (!raw.headersSent) throw error;
    if (!signal?.aborted) raw.write(errorEvent(toHttpError(error, log)));
  } finally {
    clearTimeout(hold);
    clearInterval(heartbeat);
  }
  raw.end();
}
