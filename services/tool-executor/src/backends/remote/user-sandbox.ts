import { messageOf } from "@nanohermes/platform/errors";
import { secondsSince } from "@nanohermes/platform/metrics";
import { pause } from "@nanohermes/platform/retry";
import type { JobSandbox } from "../../backend.ts";
import type { Settings } from "../../config.ts";
import { SandboxError, type SandboxProblem } from "../../sandbox-error.ts";
import { Connection, type Lease } from "./connection.ts";
import type { Driver, SandboxSpec } from "./driver.ts";
import type { Environment } from "./environment.ts";
import type { Lend } from "./exec.ts";
import { ensureWithinCap } from "./fleet.ts";
import { greetingFor, type Place } from "./greeting.ts";
import { sandboxOf } from "./sandbox.ts";
import { runSetup } from "./setup.ts";

const MAX_ATTEMPTS = 4;
const RECENT_MS = 5 * 60 * 1000;

export interface UserSandboxDeps {
  readonly driver: Driver;
  readonly settings: Settings;
  readonly environment: Environment;
  readonly sudoPassword: string | undefined;
  /** Fires when the service stops. */
  readonly stopping: AbortSignal;
  recordStart(outcome: SandboxProblem | "ok", seconds: number): void;
}

/** One user's sandbox through all its lives: whatever finds it gone starts the next one. */
export interface UserSandbox {
  open(): Promise<JobSandbox>;
  isConnected(): boolean;
  close(): void;
}

export function userSandbox(deps: UserSandboxDeps, spec: SandboxSpec): UserSandbox {
  const { driver, settings, stopping } = deps;
  const hostFolders = driver.hostFolders?.(spec);
  const greeting = greetingFor(hostFolders ?? spec.mounts, deps.environment, !hostFolders);
  let current: Connection | undefined;
  let connecting: Promise<Connection> | undefined;
  let previous: { readonly connection: Connection; readonly endedAt: number } | undefined;
  let sandbox: JobSandbox | undefined;
  let closed = false;

  function sandboxOn(place: Place, lend: Lend): JobSandbox {
    return sandboxOf({
      name: spec.name,
      place,
      lend,
      sudoPassword: deps.sudoPassword,
      ulimits: settings.terminal.ulimits,
      memoryMb: hostFolders ? undefined : settings.terminal.container_memory,
      recentDeath: () =>
        previous && Date.now() - previous.endedAt < RECENT_MS ? previous.connection.death : undefined,
    });
  }

  async function reach(signal: AbortSignal): Promise<Connection> {
    for (let attempt = 1; ; attempt++) {
      const connection = new Connection(driver, await ensureWithinCap(driver, spec, settings, signal), greeting);
      try {
        (await connection.lease()).release();
        return connection;
      } catch (error) {
        // It may have stopped for idleness just now, or died without the backend having noticed yet.
        if (attempt === MAX_ATTEMPTS || signal.aborted) throw error;
        await pause(250 * attempt ** 2, signal);
      }
    }
  }

  async function connect(): Promise<Connection> {
    const startedAt = performance.now();
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), settings.terminal.start_timeout_seconds * 1000);
    let connection: Connection | undefined;
    try {
      const fresh = await reach(AbortSignal.any([late.signal, stopping])).finally(() => clearTimeout(timer));
      connection = fresh;
      await runSetup(
        sandboxOn(fresh.place, () => fresh.lease()),
        settings,
        stopping,
      );
      stopping.throwIfAborted();
      deps.recordStart("ok", secondsSince(startedAt));
      current = fresh;
      return fresh;
    } catch (error) {
      connection?.close();
      stopping.throwIfAborted();
      const failure = startFailure(error, late.signal.aborted, settings);
      deps.recordStart(failure.problem, secondsSince(startedAt));
      throw failure;
    } finally {
      connecting = undefined;
    }
  }

  async function lend(): Promise<Lease> {
    stopping.throwIfAborted();
    if (closed) throw gone();
    const known = current;
    // Whatever is wrong, connecting again either mends it or names it.
    const lease = await known?.lease().catch(() => undefined);
    if (lease) return lease;
    if (known && current === known) {
      current = undefined;
      previous = { connection: known, endedAt: Date.now() };
    }
    if (current) return current.lease();
    connecting ??= connect();
    return (await connecting).lease();
  }

  async function lendIfRunning(): Promise<Lease> {
    const lease = closed ? undefined : await current?.lease().catch(() => undefined);
    if (!lease) throw gone();
    return lease;
  }

  return {
    async open() {
      const { release, place } = await lend();
      release();
      sandbox ??= { ...sandboxOn(place, lend), ifRunning: sandboxOn(place, lendIfRunning) };
      return sandbox;
    },
    isConnected: () => current !== undefined,
    close() {
      closed = true;
      current?.close();
      previous?.connection.close();
    },
  };
}

const gone = (): SandboxError => new SandboxError("connection_lost", "The sandbox has been removed.");

export function startFailure(cause: unknown, timedOut: boolean, { terminal }: Settings): SandboxError {
  if (cause instanceof SandboxError) return cause;
  if (!timedOut) return new SandboxError("start_failed", `The sandbox did not start: ${messageOf(cause)}`, { cause });
  const message = `The sandbox did not start within ${terminal.start_timeout_seconds} s. Try again, or raise terminal.start_timeout_seconds.`;
  return new SandboxError("start_timed_out", message, { cause });
}
