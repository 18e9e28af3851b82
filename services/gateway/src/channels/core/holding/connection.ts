import { backoffMs, pause, retryTransient } from "@nanohermes/platform/retry";
import type { Adapter } from "../../adapter.ts";
import { TryLater } from "../../failures.ts";
import type { Channel } from "../../setup/settings.ts";
import { causeOf, openAdapter } from "../host.ts";
import { nativeCommands } from "../incoming/command-list.ts";
import { startIntake } from "../incoming/intake.ts";
import type { Line, Surroundings } from "../line.ts";
import { type Courier, startCourier } from "../outgoing/courier.ts";
import { Pacer } from "../outgoing/pacer.ts";
import { startRelay } from "../outgoing/relay.ts";
import { startResets } from "../resets.ts";
import { type Health, type Lease, storeHealth } from "./lease.ts";

/** A connection that fails sooner than this after it was made does not start the backoff afresh. */
const STEADY_MS = 30_000;

/** Keeps a channel connected, and its messages moving, until `signal` fires. By then all is closed. */
export async function runConnection(
  surroundings: Surroundings,
  channel: Channel,
  lease: Lease,
  health: { isUp: boolean },
  signal: AbortSignal,
): Promise<void> {
  const { deps } = surroundings;
  const { log } = deps;
  const { name } = lease;
  const settings = deps.settings.chat;
  const backoff = { baseMs: settings.first_retry_seconds * 1000, maxMs: settings.max_retry_seconds * 1000 };
  let attempt = new AbortController();
  let opened: Adapter | undefined;
  let work: { courier: Courier; stopped(): Promise<unknown> } | undefined;
  let telling = Promise.resolve();
  let hasCommands = false;
  let upAt = Number.POSITIVE_INFINITY;
  signal.addEventListener("abort", () => {
    // At once, because by the time that this has closed, `health` may be the next connection's.
    health.isUp = false;
    attempt.abort();
  });

  function tell(news: Health): void {
    health.isUp = news.state === "up";
    telling = telling
      .then(() => retryTransient(() => storeHealth(lease, news), { signal }))
      .catch((err: unknown) => log.warn({ err, channel: name }, "Cannot store a channel's status"));
  }

  /** Not before the first connection is made, which a backlog of messages would slow. */
  function startWork(adapter: Adapter) {
    const line: Line = {
      ...surroundings,
      ...lease,
      ...{ channel, adapter, signal, pacer: new Pacer(adapter.paceMs, signal) },
      isUp: () => health.isUp,
      fail: (cause) => attempt.abort(cause),
    };
    const [courier, relay] = [startCourier(line), startRelay(line)];
    const workers = [courier, relay, startIntake(line, relay), startResets(line)];
    return { courier, stopped: () => Promise.all(workers.map((worker) => worker.stopped())) };
  }

  function ready(adapter: Adapter): void {
    if (health.isUp || attempt.signal.aborted) return;
    upAt = performance.now();
    log.info({ channel: name }, "A channel is up");
    tell({ state: "up" });
    work ??= startWork(adapter);
    work.courier.resume();
    if (hasCommands) return;
    hasCommands = true;
    adapter.registerCommands?.(nativeCommands(deps)).catch((error: unknown) => {
      hasCommands = false;
      log.warn({ channel: name, cause: causeOf(channel, error) }, "The commands were not registered; typed ones work");
    });
  }

  /** Returns why it ended. */
  async function connect(): Promise<unknown> {
    opened ??= await openAdapter(deps, channel, lease);
    const adapter = opened;
    if (!attempt.signal.aborted) await adapter.run(attempt.signal, () => ready(adapter));
    return "The connection was closed.";
  }

  for (let failures = 0; !signal.aborted; ) {
    attempt = new AbortController();
    const ending = await connect().catch((error: unknown) => error);
    if (signal.aborted) break;
    const cause = causeOf(channel, attempt.signal.aborted ? attempt.signal.reason : ending);
    attempt.abort();
    failures = performance.now() - upAt > STEADY_MS ? 1 : failures + 1;
    upAt = Number.POSITIVE_INFINITY;
    const asked = ending instanceof TryLater ? ending.afterMs : 0;
    const retryInMs = Math.max(asked, backoffMs(failures, backoff));
    log.warn({ channel: name, cause, retryInMs }, "A channel is down");
    tell({ state: "down", cause, retryInMs });
    await pause(retryInMs, signal);
  }
  await Promise.all([work?.stopped(), telling]);
}
