import { SERVICE_CALLER } from "@nanohermes/platform/caller";
import { isTransient, messageOf } from "@nanohermes/platform/errors";
import { logUnder } from "@nanohermes/platform/tracing";
import { TurnStatus } from "@nanohermes/proto/session/v1/events_pb";
import type { ClaimedSession } from "@nanohermes/proto/session/v1/session_pb";
import { LOG_VERSION } from "@nanohermes/proto/session-log";
import { WAKE_UPS } from "@nanohermes/proto/topics";
import type { Deps } from "./deps.ts";
import { Driver } from "./driver.ts";
import type { Ending } from "./endings.ts";
import { isShortOfMemory } from "./memory-pressure.ts";
import { type Room, Shares } from "./shares.ts";

/** A session claimed this often with no commit may be what is killing workers. It runs alone once. */
const SUSPECT_AFTER_CLAIMS = 5;
const MAX_CLAIM_BATCH = 64;
const DRAIN_MS = 3000;

const KEEPS_CRASHING: Ending = {
  status: TurnStatus.FAILED,
  error: {
    code: "worker_crash",
    message: "This turn was given up, because every worker that ran it died. The workers' logs may say why.",
  },
};

/** Claims runnable sessions, as many as it has room for and fairly across tenants, and keeps their leases alive. */
export class Worker {
  readonly #deps: Deps;
  readonly #runner: string;
  readonly #running = new Map<Driver, Promise<void>>();
  /** By session. An earlier driver of the same one has been abandoned. */
  readonly #latest = new Map<string, Driver>();
  readonly #shares: Shares<Driver>;
  /** While there are any, nothing more is claimed. */
  readonly #suspects = new Set<Driver>();
  #suspectsTurn: Promise<unknown> = Promise.resolve();
  readonly #timers: NodeJS.Timeout[];
  readonly #unsubscribe: () => void;
  #claiming: Promise<void> | undefined;
  #moreToClaim = false;
  /** What is left to claim may include a tenant that is owed a place, even in a full worker. */
  #mayOwePlace = false;
  #renewing = false;
  #warnedAway = false;

  constructor(deps: Deps, runner: string) {
    this.#deps = deps;
    this.#runner = runner;
    this.#shares = new Shares(deps.settings.maxSessions, isShortOfMemory);
    this.#unsubscribe = deps.bus.subscribe(WAKE_UPS, (wake) => {
      if (wake.runner !== runner) return;
      this.#latest.get(wake.sessionId)?.notice(wake.headSeq);
      this.#wake();
    });
    this.#timers = [
      setInterval(() => this.#wake(), deps.settings.pollMs),
      setInterval(() => void this.#renew(), deps.settings.leaseMs / 4),
    ];
    // A new terminal command has no sessions yet.
    if (!runner) setImmediate(() => this.#wake());
  }

  /** How many sessions it holds. */
  get size(): number {
    return this.#running.size;
  }

  /** Hands every session back. Call it after `deps.stopping` has fired. */
  async drain(): Promise<void> {
    this.#unsubscribe();
    const giveUp = setTimeout(() => {
      for (const driver of this.#running.keys()) driver.abandon();
    }, DRAIN_MS);
    for (const driver of this.#running.keys()) driver.handBack();
    await Promise.all(this.#running.values());
    clearTimeout(giveUp);
    for (const timer of this.#timers) clearInterval(timer);
  }

  #wake(): void {
    this.#moreToClaim = true;
    this.#mayOwePlace = true;
    this.#claimIfWanted();
  }

  #claimIfWanted(): void {
    const room = this.#shares.room();
    const isFull = room.maxPerTenant > 0;
    const wanted = isFull ? this.#mayOwePlace : this.#moreToClaim;
    const paused = this.#suspects.size > 0 || this.#deps.stopping.aborted;
    if (!wanted || this.#claiming || room.maxSessions <= 0 || paused) return;
    this.#mayOwePlace = false;
    if (!isFull) this.#moreToClaim = false;
    // In one process a wake-up arrives inside the call that sent it, whose trace is not that of every session claimed.
    this.#claiming = logUnder(this.#deps.tracer, undefined, () => this.#claim(room)).finally(() => {
      this.#claiming = undefined;
      this.#claimIfWanted();
    });
  }

  async #claim(room: Room): Promise<void> {
    const { sessions, settings } = this.#deps;
    const maxSessions = Math.min(room.maxSessions, MAX_CLAIM_BATCH);
    const shares = { ...room, maxSessions, held: Object.fromEntries(this.#shares.held()) };
    const request = { ...shares, runner: this.#runner, leaseMs: settings.leaseMs, logVersion: LOG_VERSION };
    try {
      const claimed = (await sessions.claim(request, { caller: SERVICE_CALLER })).sessions;
      this.#warnedAway = false;
      this.#moreToClaim ||= claimed.length === maxSessions;
      this.#mayOwePlace ||= claimed.length === maxSessions;
      // Suspects last, so that each sees every session that it must not run beside.
      for (const claim of claimed.toSorted((a, b) => a.attempts - b.attempts)) this.#start(claim);
    } catch (error) {
      this.#report(error, "Cannot claim sessions");
    }
  }

  #start(claim: ClaimedSession): void {
    if (claim.recovered) this.#deps.metrics.recovered();
    const driver: Driver = new Driver(this.#deps, claim, () => this.#shares.givesWay(driver));
    this.#shares.add(driver, claim.tenantId);
    const { sessionId } = driver.lease;
    // This worker may have stalled, and have claimed again a session that it still works on.
    this.#latest.get(sessionId)?.abandon();
    this.#latest.set(sessionId, driver);
    if (this.#deps.stopping.aborted) driver.handBack();
    const failure = claim.attempts > SUSPECT_AFTER_CLAIMS + 1 ? KEEPS_CRASHING : undefined;
    const run = claim.attempts === SUSPECT_AFTER_CLAIMS + 1 ? this.#runAlone(driver) : driver.run(failure);
    this.#running.set(
      driver,
      run.finally(() => {
        this.#running.delete(driver);
        if (this.#latest.get(sessionId) === driver) this.#latest.delete(sessionId);
        this.#shares.remove(driver);
        this.#claimIfWanted();
      }),
    );
  }

  /** Hands the other sessions back, and claims nothing until the suspect has got as far as a commit. */
  async #runAlone(suspect: Driver): Promise<void> {
    const others = [...this.#running].filter(([driver]) => !this.#suspects.has(driver));
    this.#suspects.add(suspect);
    for (const [driver] of others) driver.handBack();
    const alone = Promise.all([this.#suspectsTurn, ...others.map(([, done]) => done)]);
    let clear: () => void = () => {};
    this.#suspectsTurn = new Promise<void>((resolve) => {
      clear = resolve;
    }).then(() => {
      this.#suspects.delete(suspect);
      this.#wake();
    });
    await alone;
    await suspect.run(undefined, clear).finally(clear);
  }

  async #renew(): Promise<void> {
    const drivers = [...this.#running.keys()];
    if (drivers.length === 0 || this.#renewing) return;
    this.#renewing = true;
    const { sessions, settings } = this.#deps;
    try {
      const request = { leases: drivers.map(({ lease }) => lease), leaseMs: settings.leaseMs };
      const { headSeqs } = await sessions.renew(request, { caller: SERVICE_CALLER, timeoutMs: settings.leaseMs });
      for (const driver of drivers) {
        const headSeq = headSeqs[driver.lease.sessionId];
        if (headSeq === undefined) driver.abandon();
        else driver.notice(headSeq);
      }
    } catch (error) {
      this.#report(error, "Cannot renew leases");
    } finally {
      this.#renewing = false;
    }
  }

  /** The next poll tries again, so an outage is logged once. */
  #report(err: unknown, message: string): void {
    if (this.#deps.stopping.aborted) return;
    if (!isTransient(err)) this.#deps.log.error({ err }, message);
    else if (!this.#warnedAway) this.#deps.log.warn({ cause: messageOf(err) }, message);
    this.#warnedAway = true;
  }
}
