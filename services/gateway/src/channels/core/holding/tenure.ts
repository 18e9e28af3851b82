import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { pause } from "@nanohermes/platform/retry";
import type { Channel } from "../../setup/settings.ts";
import { dbOf, type Surroundings } from "../line.ts";
import { closesInTime } from "./closing.ts";
import { runConnection } from "./connection.ts";
import { extendLease, type Lease, takeLease } from "./lease.ts";

/** A holder that cannot renew stops after this share of its lease, so it is gone before another starts. */
const SAFE_SHARE = 0.85;
const LOOKS_PER_LEASE = 5;
/** An SDK that never finishes closing must not keep the lease for ever. */
const CLOSING_MS = 30_000;

export interface Contender {
  isUp(): boolean;
  /** Closes the connection, and then gives the lease up. */
  stop(): Promise<void>;
}

/** Runs the channel whenever this gateway can get its lease. */
export function contendFor(surroundings: Surroundings, channel: Channel): Contender {
  const { deps } = surroundings;
  const { name } = channel.platform;
  const leaseMs = deps.settings.chat.lease_seconds * 1000;
  const stopping = new AbortController();
  const health = { isUp: false };
  const warn = (err: unknown): void => deps.log.warn({ err, channel: name }, "Cannot reach a channel's lease");

  async function hold(lease: Lease, takenAt: number): Promise<void> {
    const [ending, closed] = [new AbortController(), new AbortController()];
    // Every chat at work listens.
    setMaxListeners(0, ending.signal);
    const end = (): void => ending.abort();
    stopping.signal.addEventListener("abort", end);
    if (stopping.signal.aborted) end();
    function lose(): void {
      if (!ending.signal.aborted)
        deps.log.warn({ channel: name }, "A channel's lease was not renewed, so it is closed");
      end();
    }
    const endUnlessRenewed = (from: number) => setTimeout(lose, from + leaseMs * SAFE_SHARE - performance.now());
    let deadline = endUnlessRenewed(takenAt);

    // It goes on while the connection closes, which may take a while.
    async function renew(): Promise<void> {
      while (true) {
        await pause(leaseMs / LOOKS_PER_LEASE, closed.signal);
        if (closed.signal.aborted) return;
        const askedAt = performance.now();
        const isKept = await extendLease(lease, leaseMs).catch(warn);
        if (isKept === false) return lose();
        if (!isKept) continue;
        clearTimeout(deadline);
        deadline = endUnlessRenewed(askedAt);
      }
    }

    const renewing = renew();
    try {
      const running = runConnection(surroundings, channel, lease, health, ending.signal);
      if (!(await closesInTime(running, ending.signal, CLOSING_MS))) {
        deps.log.warn({ channel: name }, "A channel did not close in time, so its lease is given up");
      }
    } finally {
      end();
      closed.abort();
      await renewing;
      clearTimeout(deadline);
      stopping.signal.removeEventListener("abort", end);
      await extendLease(lease, 0);
    }
  }

  async function contend(): Promise<void> {
    while (!stopping.signal.aborted) {
      const [lease, askedAt] = [{ db: dbOf(deps, channel), name, holder: randomUUID() }, performance.now()];
      if (await takeLease(lease, leaseMs).catch(warn)) await hold(lease, askedAt).catch(warn);
      await pause(leaseMs / LOOKS_PER_LEASE, stopping.signal);
    }
  }

  const contending = contend();
  return {
    isUp: () => health.isUp,
    stop() {
      stopping.abort();
      return contending;
    },
  };
}
