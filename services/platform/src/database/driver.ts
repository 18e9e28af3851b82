import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from "kysely";
import type { PoolClient } from "pg";
import { isTransient } from "../errors.ts";
import { translateDatabaseError } from "./errors.ts";
import type { ConnectionPool } from "./pool.ts";
import { queryInScope, type Scope } from "./scoped-query.ts";

class ScopedConnection implements DatabaseConnection {
  readonly #client: PoolClient;
  readonly #scope: Scope;
  #inTransaction = false;
  #broken = false;

  constructor(client: PoolClient, scope: Scope) {
    this.#client = client;
    this.#scope = scope;
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const { rows, rowCount } = await this.#guard(
      this.#inTransaction
        ? this.#client.query(sql, [...parameters])
        : queryInScope(this.#client, this.#scope, sql, parameters),
    );
    return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
  }

  streamQuery(): never {
    throw new Error("Page with a cursor instead of streaming: a stream would hold the only connection on a laptop.");
  }

  async begin(stallMs: number | undefined): Promise<void> {
    // BEGIN adopts the transaction that the scope was set in, so that is never open without its limit.
    await this.#guard(queryInScope(this.#client, stallMs ? [...this.#scope, `${stallMs}`] : this.#scope, "begin", []));
    this.#inTransaction = true;
  }

  async end(command: "commit" | "rollback"): Promise<void> {
    this.#inTransaction = false;
    if (command === "commit" || !this.#broken) await this.#guard(this.#client.query(command));
  }

  release(): void {
    this.#client.release(this.#broken);
  }

  async #guard<T>(pending: Promise<T>): Promise<T> {
    try {
      return await pending;
    } catch (cause) {
      const error = translateDatabaseError(cause);
      this.#broken ||= isTransient(error);
      throw error;
    }
  }
}

/** A kysely driver whose every statement runs in one scope, once `ready` has settled. */
export function createDriver(pool: ConnectionPool, scope: Scope, ready: () => Promise<void>): Driver {
  return {
    init: ready,
    acquireConnection: async () => new ScopedConnection(await pool.acquire(), scope),
    beginTransaction: (connection: ScopedConnection) => connection.begin(pool.stallMs),
    commitTransaction: (connection: ScopedConnection) => connection.end("commit"),
    rollbackTransaction: (connection: ScopedConnection) => connection.end("rollback"),
    releaseConnection: async (connection: ScopedConnection) => connection.release(),
    destroy: async () => {},
  };
}
