import { setMaxListeners } from "node:events";
import { Pool, type PoolClient, type PoolConfig } from "pg";
import type { Log } from "../log.ts";
import { retryTransient } from "../retry.ts";
import { translateDatabaseError } from "./errors.ts";
import { dropSilentConnections } from "./watchdog.ts";

/** Rides out a restart, or another command taking over the embedded database. */
const CONNECT_PATIENCE_MS = 5000;
/** The system's own is two hours, and a NAT or a load balancer forgets an idle connection within minutes. */
const KEEP_ALIVE_MS = 30_000;

export interface ConnectionPool {
  acquire(): Promise<PoolClient>;
  /**
   * Postgres is to end a transaction in which this process stalls for so long, so that its locks do not stall others.
   * Each sets that for itself, since a pooler would refuse it as a parameter of the connection.
   */
  readonly stallMs?: number | undefined;
  close(): Promise<void>;
}

/** Without `stallMs`, each side waits for the other for ever. */
export function createPool(options: PoolConfig, log: Log, stallMs?: number): ConnectionPool {
  const keepAlive = { keepAlive: true, keepAliveInitialDelayMillis: KEEP_ALIVE_MS };
  const pool = new Pool({ idleTimeoutMillis: 0, ...keepAlive, application_name: "nanohermes", ...options });
  if (stallMs) dropSilentConnections(pool, stallMs, log);
  const closing = new AbortController();
  // Every statement that waits out an outage listens.
  setMaxListeners(0, closing.signal);
  // Without both listeners a database restart would end the process. The next query reports it.
  const note = (err: Error): void => log.debug({ err }, "A database connection closed");
  pool.on("error", note).on("connect", (client) => client.on("error", note));

  const connect = (): Promise<PoolClient> =>
    pool.connect().catch((error: unknown) => Promise.reject(translateDatabaseError(error)));
  return {
    acquire: () => retryTransient(connect, { forMs: CONNECT_PATIENCE_MS, signal: closing.signal }),
    stallMs,
    async close() {
      closing.abort();
      await pool.end();
    },
  };
}
