import { randomUUID } from "node:crypto";
import { newId } from "@nanohermes/platform/ids";
import { forTextColumn } from "@nanohermes/platform/text";
import { type Generated, type Selectable, sql } from "kysely";
import type { Db } from "../tables.ts";

export type State = "pending" | "delivered" | "dead";

export interface DeliveriesTable {
  tenant_id: Generated<string>;
  id: string;
  user_id: string;
  key: string;
  place: Generated<string>;
  target: string;
  type: string;
  source: string;
  text: string;
  details: string;
  session_id: string;
  state: State;
  due_at: Generated<Date>;
  lease: Generated<string | null>;
  attempts: Generated<number>;
  error: Generated<string>;
  queued_at: Generated<Date>;
  created_at: Generated<Date>;
  /** Set if the target is a chat. That channel's holder sends it, and keeps `progress`. */
  channel: string | null;
  progress: string | null;
  /** It waits for an earlier message to its target. Triggers keep this. */
  behind: Generated<boolean>;
}

export type DeliveryRow = Selectable<DeliveriesTable>;
type Filled = "tenant_id" | "id" | "place" | "lease" | "attempts" | "error" | "progress" | "behind" | `${string}_at`;
type NewRow = Omit<DeliveryRow, Filled>;

/** Undefined if its user has used the key before. */
export function insertDelivery(db: Db, row: NewRow): Promise<DeliveryRow | undefined> {
  return db
    .insertInto("deliveries")
    .values({ ...row, id: newId("msg") })
    .onConflict((conflict) => conflict.columns(["tenant_id", "user_id", "key"]).doNothing())
    .returningAll()
    .executeTakeFirst();
}

const ownedBy = (db: Db, userId: string) => db.selectFrom("deliveries").selectAll().where("user_id", "=", userId);

export function selectDelivery(db: Db, userId: string, by: "id" | "key", value: string) {
  return ownedBy(db, userId).where(by, "=", forTextColumn(value)).executeTakeFirst();
}

export interface Filter {
  readonly state: State | undefined;
  readonly target: string;
  readonly beforePlace: string;
  readonly limit: number;
}

export function selectDeliveries(db: Db, userId: string, filter: Filter): Promise<DeliveryRow[]> {
  let query = ownedBy(db, userId).orderBy("place", "desc").limit(filter.limit);
  if (filter.state) query = query.where("state", "=", filter.state);
  if (filter.target) query = query.where("target", "=", forTextColumn(filter.target));
  if (filter.beforePlace) query = query.where("place", "<", filter.beforePlace);
  return query.execute();
}

/** Leaves alone a message that has been delivered, or is being sent. */
export async function requeueDelivery(db: Db, userId: string, id: string): Promise<void> {
  await sql`
    update deliveries set state = 'pending', due_at = now(), queued_at = now(),
      place = case when state = 'dead' then nextval('deliveries_place_seq') else place end
    where id = ${forTextColumn(id)} and user_id = ${userId} and state <> 'delivered' and lease is null`.execute(db);
}

/** Leases the first pending message of each target, where it is due. */
export async function claimDeliveries(db: Db, limit: number, leaseMs: number): Promise<DeliveryRow[]> {
  const claim = sql<DeliveryRow>`select * from claim_deliveries(${limit}, ${randomUUID()}, ${Math.ceil(leaseMs)})`;
  return (await claim.execute(db)).rows;
}

export interface Settlement {
  readonly state: State;
  readonly attempts: number;
  readonly error: string;
  readonly dueInMs: number;
}

/** Does nothing if the lease has passed to another replica. */
export async function settleDelivery(db: Db, { id, lease }: DeliveryRow, settlement: Settlement): Promise<void> {
  const { state, attempts, error, dueInMs } = settlement;
  await sql`
    update deliveries set state = ${state}, attempts = ${attempts}, error = ${forTextColumn(error)}, lease = null,
      due_at = now() + ${dueInMs} * interval '1 ms'
    where id = ${id} and lease = ${lease}`.execute(db);
}

export async function countDeliveries(db: Db): Promise<{ pending: number; dead: number }> {
  const { rows } = await sql<{ pending: number; dead: number }>`select * from count_deliveries()`.execute(db);
  return rows[0] ?? { pending: 0, dead: 0 };
}

export async function pruneDeliveries(db: Db, keepDays: number): Promise<void> {
  await sql`select prune_deliveries(${keepDays})`.execute(db);
}
