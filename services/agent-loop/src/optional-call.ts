import { isTransient } from "@nanohermes/platform/errors";
import type { Log } from "@nanohermes/platform/log";
import type { Call } from "@nanohermes/platform/rpc";

/** A service that has failed a user is not asked for them again for this long, so that it holds up few turns. */
const REST_MS = 15_000;
/** Once it has failed so many users one after another, it is away, and is asked for nobody. */
const USERS_IN_A_ROW = 3;

/** How a service has failed since it last answered anyone. */
class Silence {
  readonly #failedAt = new Map<string, number>();
  #inARow = 0;
  #countedAt = Number.NEGATIVE_INFINITY;

  restsFor(user: string): boolean {
    const since = this.#inARow >= USERS_IN_A_ROW ? this.#countedAt : this.#failedAt.get(user);
    return since !== undefined && performance.now() < since + REST_MS;
  }

  add(user: string, askedAt: number): void {
    const now = performance.now();
    // Calls that overlap count as one, and so do all of one user's.
    if (this.#inARow >= USERS_IN_A_ROW || (askedAt >= this.#countedAt && !this.#failedAt.has(user))) {
      this.#inARow++;
      this.#countedAt = now;
    }
    if (this.#inARow < USERS_IN_A_ROW) this.#failedAt.set(user, now);
  }
}

/** Makes a call that a turn can do without. It never throws, and gives undefined if there is no answer in time. */
export type Optional = <T>(service: string, call: Call, ask: (call: Call) => Promise<T>) => Promise<T | undefined>;

export function createOptional(timeoutMs: number, log: Log): Optional {
  const silences = new Map<string, Silence>();
  return async (service, call, ask) => {
    const [user, askedAt] = [`${call.caller.tenantId} ${call.caller.userId}`, performance.now()];
    if (silences.get(service)?.restsFor(user)) return undefined;
    const over = new AbortController();
    let stop = (): void => {};
    const stopped = new Promise<undefined>((resolve) => {
      stop = () => {
        resolve(undefined);
        over.abort();
      };
    });
    const timer = setTimeout(stop, timeoutMs);
    call.signal?.addEventListener("abort", stop);
    let isAway = true;
    let err: unknown;
    try {
      // In one process a handler that ignores its signal would otherwise be waited for.
      const answer = await Promise.race([ask({ ...call, signal: over.signal }), stopped]);
      if (answer) {
        silences.delete(service);
        return answer;
      }
    } catch (error) {
      [isAway, err] = [isTransient(error), error];
    } finally {
      call.signal?.removeEventListener("abort", stop);
      clearTimeout(timer);
    }
    if (call.signal?.aborted) return undefined;
    if (isAway) {
      const silence = silences.get(service) ?? new Silence();
      silence.add(user, askedAt);
      silences.set(service, silence);
    }
    err ??= new Error(`No answer within ${timeoutMs} ms.`);
    log.warn({ err }, `A turn goes on without the ${service} service's notes`);
    return undefined;
  };
}
