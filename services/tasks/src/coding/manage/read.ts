import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { invalid, refused } from "@nanohermes/platform/errors";
import type { Call } from "@nanohermes/platform/rpc";
import { head, oneLine } from "@nanohermes/platform/text";
import type { ListCodingTasksRequest, ReadCodingLogRequest } from "@nanohermes/proto/tasks/v1/coding_pb";
import type { CodingDeps } from "../deps.ts";
import { variablesOf } from "../run/drive.ts";
import { runScript } from "../sandbox.ts";
import { DIFF } from "../scripts.ts";
import { countByStatus, getTask, pauseUntilChanged, recordOf, tasksOf } from "../store.ts";
import { STATUSES, viewOf } from "../task.ts";

const PAGE = 500;
const USUAL_TASKS = 50;
const MAX_WAIT_MS = 20_000;
const LOOK_MS = 400;
const DIFF_BYTES = 1_000_000;
const DIFF_SECONDS = 60;

export async function listTasks(
  deps: CodingDeps,
  { limit, status }: Pick<ListCodingTasksRequest, "limit" | "status">,
  { caller }: Call,
) {
  if (status && !STATUSES.some((known) => known === status)) {
    throw invalid(`There is no status "${oneLine(status, 40)}". Choose from: ${STATUSES.join(", ")}.`);
  }
  const db = deps.database.as(caller);
  const newest = tasksOf(db, caller).select("record").orderBy("created_at", "desc");
  const rows = await (status ? newest.where("status", "=", status) : newest)
    .limit(Math.min(limit || USUAL_TASKS, PAGE))
    .execute();
  return { tasks: rows.map(recordOf).map(viewOf), counts: await countByStatus(db, caller) };
}

type LogRequest = Pick<ReadCodingLogRequest, "taskId" | "afterSeq" | "waitMs">;

export async function readTaskLog(deps: CodingDeps, request: LogRequest, { caller, signal }: Call) {
  const { taskId, afterSeq } = request;
  if (!Number.isInteger(afterSeq) || afterSeq < 0) throw invalid("after_seq is a whole number, from 0.");
  const db = deps.database.as(caller);
  const giveUpAt = performance.now() + Math.min(request.waitMs, MAX_WAIT_MS);
  let task = await getTask(db, caller, taskId);
  while (task.logSeq <= afterSeq && task.place !== "none") {
    const leftMs = giveUpAt - performance.now();
    if (leftMs <= 0 || signal?.aborted || deps.stopping.aborted) break;
    await pauseUntilChanged(deps, taskId, Math.min(LOOK_MS, leftMs), signal);
    task = await getTask(db, caller, taskId);
  }
  const after = db
    .selectFrom("coding_log")
    .selectAll()
    .where("user_id", "=", caller.userId)
    .where("task_id", "=", task.id);
  const rows =
    task.logSeq > afterSeq ? await after.where("seq", ">", afterSeq).orderBy("seq").limit(PAGE).execute() : [];
  const lines = rows.map(({ seq, source, text, created_at }) => ({
    seq,
    source,
    text,
    time: timestampFromDate(created_at),
  }));
  return {
    lines,
    task: viewOf(task),
    settled: task.place === "none" && (lines.at(-1)?.seq ?? afterSeq) >= task.logSeq,
  };
}

export async function readTaskDiff(deps: CodingDeps, taskId: string, call: Call) {
  const task = await getTask(deps.database.as(call.caller), call.caller, taskId);
  if (!task.commit) return {};
  const variables = { ...variablesOf(task), commit: task.commit, bytes: `${DIFF_BYTES + 1}` };
  const script = { script: DIFF, variables, bareEnvironment: true, timeoutSeconds: DIFF_SECONDS };
  const { ok, output } = await runScript(deps.jobs, script, call);
  if (!ok) throw refused(`The commit ${task.commit} is no longer in ${task.repo}.`);
  return { diff: head(output, DIFF_BYTES), truncated: Buffer.byteLength(output) > DIFF_BYTES };
}
