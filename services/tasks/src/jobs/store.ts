import { randomUUID } from "node:crypto";
import { newId } from "@nanohermes/platform/ids";
import { forTextColumn } from "@nanohermes/platform/text";
import { type Generated, type Selectable, sql, type UpdateObject } from "kysely";
import type { Db, Tables } from "../tables.ts";
import type { NewJob } from "./job.ts";

/** A finished job's key keeps a twin from being added for this long. */
const KEPT_DAYS = 30;

export interface JobsTable {
  tenant_id: Generated<string>;
  id: string;
  user_id: string;
  kind: string;
  key: string;
  input: string;
  steps: Generated<string>;
  due_at: Date | null;
  lease: string | null;
  attempts: Generated<number>;
  failed: Generated<boolean>;
  outcome: string | null;
  created_at: Generated<Date>;
}

export type JobRow = Selectable<JobsTable>;

/** Pass a transaction to add the job together with its cause. Wake the runner after that has committed. */
export async function insertJob(db: Db, userId: string, { kind, key, input, dueAt }: NewJob): Promise<void> {
  await db
    .insertInto("jobs")
    .values({ id: newId("job"), user_id: userId, kind, key, input: JSON.stringify(input), due_at: dueAt ?? sql`now()` })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Claims for several groups of kinds, each with its own limit, in one statement. */
export async function claimForLanes(
  db: Db,
  lanes: readonly { readonly kinds: readonly string[]; readonly room: number }[],
  leaseMs: number,
): Promise<JobRow[]> {
  const claims = lanes.map(
    ({ kinds, room }) => sql`select * from claim_jobs(${kinds}, ${room}, ${randomUUID()}, ${leaseMs})`,
  );
  return (await sql<JobRow>`${sql.join(claims, sql` union all `)}`.execute(db)).rows;
}

export function claimJob(
  db: Db,
  userId: string,
  job: Pick<NewJob, "kind" | "key">,
  leaseMs: number,
): Promise<JobRow | undefined> {
  return db
    .updateTable("jobs")
    .set({ lease: randomUUID(), attempts: sql`attempts + 1`, due_at: after(leaseMs) })
    .where((where) => where.and({ user_id: userId, ...job }))
    .where("due_at", "<=", after(0))
    .returningAll()
    .executeTakeFirst();
}

const after = (ms: number) => sql<Date>`now() + ${ms} * interval '1 ms'`;

/** A stalled process may wake after its job was taken over. Its write then misses, and this is false. */
async function updateLeased(db: Db, { id, lease }: JobRow, change: UpdateObject<Tables, "jobs">): Promise<boolean> {
  const query = db.updateTable("jobs").set(change).where("id", "=", id).where("lease", "=", lease);
  return (await query.executeTakeFirstOrThrow()).numUpdatedRows > 0n;
}

export const renewJob = (db: Db, job: JobRow, leaseMs: number): Promise<boolean> =>
  updateLeased(db, job, { due_at: after(leaseMs) });

export const saveSteps = (db: Db, job: JobRow, steps: object): Promise<boolean> =>
  updateLeased(db, job, { steps: JSON.stringify(steps), attempts: 1 });

export const retryJob = (db: Db, job: JobRow, delayMs: number): Promise<boolean> =>
  updateLeased(db, job, { lease: null, due_at: after(delayMs) });

/** The attempt does not count, because nothing went wrong with the job. */
export const handBackJob = (db: Db, job: JobRow): Promise<boolean> =>
  updateLeased(db, job, { lease: null, due_at: after(0), attempts: sql`attempts - 1` });

export const postponeJob = (db: Db, job: JobRow, delayMs: number): Promise<boolean> =>
  updateLeased(db, job, { lease: null, due_at: after(delayMs), attempts: 0 });

/** Makes a job that waits due within this time. */
export async function hastenJob(
  db: Db,
  userId: string,
  job: Pick<NewJob, "kind" | "key">,
  withinMs: number,
): Promise<void> {
  await db
    .updateTable("jobs")
    .set({ due_at: after(withinMs) })
    .where((where) => where.and({ user_id: userId, ...job }))
    .where("lease", "is", null)
    .where("due_at", ">", after(withinMs))
    .execute();
}

export async function endJob(db: Db, job: JobRow, outcome: string, failed: boolean): Promise<void> {
  await updateLeased(db, job, { lease: null, due_at: null, steps: "{}", outcome: forTextColumn(outcome), failed });
  const ended = db.deleteFrom("jobs").where("user_id", "=", job.user_id).where("due_at", "is", null);
  await ended.where("created_at", "<", after(-KEPT_DAYS * 86_400_000)).execute();
}

export async function countDueJobs(db: Db): Promise<number> {
  return (await sql<{ due: number }>`select count_due_jobs() as due`.execute(db)).rows[0]?.due ?? 0;
}

/** The newest first. */
export function selectJobs(db: Db, userId: string, kinds: readonly string[], limit: number): Promise<JobRow[]> {
  const query = db.selectFrom("jobs").selectAll().where("user_id", "=", userId).where("kind", "in", kinds);
  return query.orderBy("created_at", "desc").limit(limit).execute();
}

export async function countJobs(
  db: Db,
  userId: string,
  kinds: readonly string[],
  which: "unfinished" | "last day",
): Promise<number> {
  const { count } = await db
    .selectFrom("jobs")
    .select(sql<number>`count(*)::integer`.as("count"))
    .where("user_id", "=", userId)
    .where("kind", "in", kinds)
    .where(
      which === "unfinished" ? sql<boolean>`due_at is not null` : sql<boolean>`created_at > now() - interval '1 day'`,
    )
    .executeTakeFirstOrThrow();
  return count;
}
