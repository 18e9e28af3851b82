import { createHash } from "node:crypto";
import { type Connection, DatabaseError, type PoolClient, Query, type QueryResult } from "pg";
import { KEEP_PLAN_MARK } from "./kept-plan.ts";

/** The role, search path and tenant that a statement runs under. */
export type Scope = readonly [role: string, schema: string, tenantId: string];

/** For a transaction: Postgres ends it once this process has been silent for so many milliseconds. */
type LimitedScope = readonly [...Scope, stallMs: string];

const SET_SCOPE =
  "select set_config('role', $1, true), set_config('search_path', $2, true), set_config('nanohermes.tenant', $3, true)";
const SET_LIMITED_SCOPE = `${SET_SCOPE}, set_config('idle_in_transaction_session_timeout', $4, true)`;

/** No such prepared statement, and one whose columns a migration has changed. Nothing has run. */
const PLAN_IS_GONE = ["26000", "0A000"];

/** The hooks by which pg's client drives a query. Its typings leave them out. */
interface QueryHooks {
  name: string;
  prepare(connection: Connection): void;
  hasBeenParsed(connection: Connection): boolean;
  handleDataRow(message: unknown): void;
  handleCommandComplete(message: unknown, connection: Connection): void;
}
type Callback = (error: Error | null, result: QueryResult) => void;
const ExtendedQuery = Query as unknown as new (
  text: string,
  values: readonly unknown[],
  callback: Callback,
) => Query & QueryHooks;

const names = new Map<string, string>();
/** The statements that each connection has prepared. Null once it has lost one, as it does behind most poolers. */
const prepared = new WeakMap<PoolClient, Set<string> | null>();

/** A name stands for one text everywhere, because clients of a pooler or of PGlite share their server's statements. */
function nameOf(text: string): string {
  const name = names.get(text) ?? `nanohermes_${createHash("sha256").update(text).digest("hex").slice(0, 24)}`;
  names.set(text, name);
  return name;
}

/**
 * Sends the scope and the statement before one Sync. They share a transaction, so the scope ends with it, as a
 * transaction-mode pooler needs, and the pair costs one round trip where BEGIN, SET and COMMIT would cost four.
 */
class ScopedQuery extends ExtendedQuery {
  readonly queryMode = "extended";
  readonly #scope: Scope | LimitedScope;
  readonly #scopeText: string;
  readonly #known: Set<string> | null;
  readonly #scopeName: string;
  #scoped = false;

  constructor(
    scope: Scope | LimitedScope,
    known: Set<string> | null,
    text: string,
    values: readonly unknown[],
    callback: Callback,
  ) {
    super(text, values, callback);
    this.#scope = scope;
    this.#known = known;
    this.#scopeText = scope.length === 3 ? SET_SCOPE : SET_LIMITED_SCOPE;
    this.#scopeName = known ? nameOf(this.#scopeText) : "";
    this.name = known && text.includes(KEEP_PLAN_MARK) ? nameOf(text) : "";
  }

  override prepare(connection: Connection): void {
    for (const name of [this.#scopeName, this.name]) {
      // Another client may have left it there.
      if (name && !this.#known?.has(name)) connection.close({ type: "S", name }, true);
    }
    const name = this.#scopeName;
    if (!this.#known?.has(name)) connection.parse({ text: this.#scopeText, name, types: [] }, true);
    connection.bind({ statement: name, values: [...this.#scope] }, true);
    connection.execute({}, true);
    super.prepare(connection);
  }

  override hasBeenParsed(): boolean {
    return this.#known?.has(this.name) ?? false;
  }

  override handleDataRow(message: unknown): void {
    if (this.#scoped) super.handleDataRow(message);
  }

  override handleCommandComplete(message: unknown, connection: Connection): void {
    if (this.#scoped) super.handleCommandComplete(message, connection);
    const name = this.#scoped ? this.name : this.#scopeName;
    if (name) this.#known?.add(name);
    this.#scoped = true;
  }
}

export function queryInScope(
  client: PoolClient,
  scope: Scope | LimitedScope,
  text: string,
  values: readonly unknown[],
): Promise<QueryResult> {
  if (!prepared.has(client)) prepared.set(client, new Set());
  const known = prepared.get(client) ?? null;
  return new Promise((resolve, reject) => {
    const settle: Callback = (error, result) => {
      if (!error) return resolve(result);
      if (!known || !(error instanceof DatabaseError) || !PLAN_IS_GONE.includes(error.code ?? "")) return reject(error);
      prepared.set(client, null);
      resolve(queryInScope(client, scope, text, values));
    };
    client.query(new ScopedQuery(scope, known, text, values, settle));
  });
}
