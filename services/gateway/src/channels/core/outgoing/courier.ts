import { Code, hasCode } from "@nanohermes/platform/errors";
import { startPolling } from "@nanohermes/platform/polling";
import { backoffMs, retryTransient } from "@nanohermes/platform/retry";
import { DirectoryService } from "@nanohermes/proto/session/v1/directory_pb";
import { sql } from "kysely";
import { newDeliveriesTo } from "../../../outbox/enqueue.ts";
import { type DeliveryRow, type Settlement, settleDelivery } from "../../../outbox/store.ts";
import { CredentialsRefused, TryLater, Undeliverable } from "../../failures.ts";
import { isHeld } from "../holding/lease.ts";
import { NOT_HELD } from "../holding/status.ts";
import { causeOf } from "../host.ts";
import type { Line } from "../line.ts";
import { deliver } from "./delivery.ts";

const MAX_CONCURRENT = 64;
const DISABLED_WAIT_MS = 10 * 60_000;
const SETTLE_MS = 5000;
const IN_DOUBT = "The platform did not answer, so some of it may not have arrived. A retry sends only that again.";

export interface Courier {
  /** The connection is up again. */
  resume(): void;
  stopped(): Promise<void>;
}

/** The first pending message of each target, where it is due. The channel's lease is all the lease that they need. */
async function claim(line: Line, except: readonly string[], limit: number): Promise<DeliveryRow[]> {
  const { rows } = await sql<DeliveryRow>`
    update deliveries set lease = ${line.holder} where state = 'pending' and ${isHeld(line)} and id = any (array(
      select next_deliveries(${line.name}, ${except}::text[], ${limit}, ${NOT_HELD})
    )) returning *`.execute(line.db);
  return rows;
}

/** Sends the outbox's messages for this channel, while it is up. */
export function startCourier(line: Line): Courier {
  const { deps, name, signal } = line;
  const { log } = deps;
  const everyMs = deps.settings.chat.poll_seconds * 1000;
  const sending = new Map<string, Promise<void>>();

  async function send(row: DeliveryRow): Promise<void> {
    const settlement = await attempt(line, row).catch((error: unknown) => afterFailure(line, row, error));
    const { state, error, dueInMs } = settlement;
    await retryTransient(() => settleDelivery(line.db, row, settlement), { forMs: SETTLE_MS });
    const failure = error === IN_DOUBT ? "in_doubt" : "dead";
    line.count(name, state === "delivered" ? "sent" : state === "pending" ? "retried" : failure);
    if (state === "dead") log.warn({ deliveryId: row.id, channel: name, error }, "A message was given up");
    // The poller keeps only its earliest wake-up.
    if (state === "pending" && dueInMs < everyMs) setTimeout(poller.wake, dueInMs + 1).unref();
  }

  const poller = startPolling({ what: "messages for chats", everyMs, log, stopping: signal }, async () => {
    if (!line.isUp() || sending.size >= MAX_CONCURRENT) return;
    for (const row of await claim(line, [...sending.keys()], MAX_CONCURRENT - sending.size)) {
      const sent = send(row)
        .catch((err: unknown) => log.warn({ err, deliveryId: row.id }, "Cannot store how a send ended, so it repeats"))
        .finally(() => {
          sending.delete(row.id);
          poller.wake();
        });
      sending.set(row.id, sent);
    }
  });
  const unsubscribe = deps.bus.subscribe(newDeliveriesTo(name), () => poller.wake());
  return {
    resume: () => poller.wake(),
    async stopped() {
      unsubscribe();
      await poller.stopped();
      await Promise.all(sending.values());
    },
  };
}

async function attempt(line: Line, row: DeliveryRow): Promise<Settlement> {
  const call = { caller: { tenantId: row.tenant_id, userId: row.user_id }, signal: line.signal };
  // What a stranger is told has no user.
  if (row.user_id && (await line.deps.rpc.client("session", DirectoryService).getStanding({}, call)).disabled) {
    return { state: "pending", attempts: row.attempts, error: "Its user is disabled.", dueInMs: DISABLED_WAIT_MS };
  }
  const isCertain = await deliver(line, row, call);
  const attempts = row.attempts + 1;
  return { state: isCertain ? "delivered" : "dead", attempts, error: isCertain ? "" : IN_DOUBT, dueInMs: 0 };
}

async function afterFailure(line: Line, row: DeliveryRow, cause: unknown): Promise<Settlement> {
  const { chat, outbox } = line.deps.settings;
  const asked = cause instanceof TryLater ? cause.afterMs : 0;
  if (line.signal.aborted) return { state: "pending", attempts: row.attempts, error: row.error, dueInMs: asked };
  const [attempts, error] = [row.attempts + 1, causeOf(line.channel, cause)];
  const isFinal =
    cause instanceof Undeliverable ||
    hasCode(cause, Code.INVALID_ARGUMENT, Code.PERMISSION_DENIED, Code.NOT_FOUND, Code.FAILED_PRECONDITION) ||
    (cause instanceof CredentialsRefused && (await stillSignsIn(line)));
  const isTooOld = Date.now() - row.queued_at.getTime() >= outbox.give_up_seconds * 1000;
  if (isFinal || isTooOld) return { state: "dead", attempts, error, dueInMs: 0 };
  const backoff = { baseMs: chat.first_retry_seconds * 1000, maxMs: chat.max_retry_seconds * 1000 };
  return { state: "pending", attempts, error, dueInMs: asked || backoffMs(attempts, backoff) };
}

/** If so, the refusal was about one chat. If not, the channel goes down, and its messages wait for it. */
async function stillSignsIn(line: Line): Promise<boolean> {
  try {
    await line.adapter.check(line.signal);
    return true;
  } catch (error) {
    line.fail(error);
    return false;
  }
}
