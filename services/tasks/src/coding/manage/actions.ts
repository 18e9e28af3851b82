import type { Caller } from "@nanohermes/platform/caller";
import { type RpcError, refused } from "@nanohermes/platform/errors";
import type { Call } from "@nanohermes/platform/rpc";
import type { SteerCodingTaskRequest } from "@nanohermes/proto/tasks/v1/coding_pb";
import { hastenJob } from "../../jobs/store.ts";
import { PROGRAMS } from "../agents/index.ts";
import { makeProbe, trippedBreakers } from "../breaker.ts";
import type { CodingDeps } from "../deps.ts";
import { CANCELLED, toFinish } from "../run/moves.ts";
import { requireAllowed } from "../sandbox.ts";
import { changeTask, type Edit, getTask, giveJob } from "../store.ts";
import { CODING } from "../tables.ts";
import { hasEnded, type Task } from "../task.ts";
import { checkedPriority, checkedText } from "./request.ts";

const MAX_MESSAGES = 50;

const refusal = ({ id }: Task, why: string): RpcError => refused(`The task ${id} ${why}`);

/** Its job is woken, in case that is waiting. */
async function act(deps: CodingDeps, caller: Caller, id: string, edit: Edit): Promise<Task> {
  const task = await changeTask(deps, caller, id, async (task, editing) => {
    await edit(task, editing);
    if (task.job) await hastenJob(editing.tx, caller.userId, { kind: CODING, key: task.job }, 0);
  });
  deps.worker?.wake();
  return task;
}

/** The rules may have changed since it was submitted, and a model may not do all that a person may. */
async function judgeAgain(deps: CodingDeps, call: Call, id: string, author: "person" | "model"): Promise<void> {
  const { agent, check, remote } = await getTask(deps.database.as(call.caller), call.caller, id);
  for (const command of [remote && "git push", check, agent !== "nanohermes" && PROGRAMS[agent].judgedAs]) {
    if (command) await requireAllowed(deps.policy, command, author, call);
  }
}

function reopen(task: Task): void {
  const counts = { round: task.round + 1, runs: task.runs + 1, attempt: 0 };
  const fresh = { isCancelled: false, note: "", ending: undefined, endedAtMs: undefined };
  Object.assign(task, {
    status: "pending",
    place: "queued",
    phase: "work",
    ...counts,
    ...fresh,
  } satisfies Partial<Task>);
}

export const cancelTask = (deps: CodingDeps, caller: Caller, id: string): Promise<Task> =>
  act(deps, caller, id, async (task, { tx, say }) => {
    if (task.isCancelled) return;
    if (hasEnded(task) || (task.phase === "finish" && task.job))
      throw refusal(task, "has already ended, or is about to.");
    task.isCancelled = true;
    say("It is being cancelled.");
    if (task.job) return;
    // Its end is a round of its own, so that it is not taken for a repeat of the news of its plan.
    if (task.status === "awaiting_confirmation") task.round++;
    toFinish(task, "failed", CANCELLED);
    task.place = "waiting";
    await giveJob(tx, caller, task);
  });

export async function retryTask(deps: CodingDeps, call: Call, id: string, author: "person" | "model"): Promise<Task> {
  const { caller } = call;
  await judgeAgain(deps, call, id, author);
  return act(deps, caller, id, async (task, { tx, say }) => {
    if (task.imported) throw refusal(task, "was imported, and is only history. Submit its text as a new task.");
    if (task.status !== "failed") throw refusal(task, `is ${task.status}, and only a failed one can be retried.`);
    reopen(task);
    if (task.pushed) task.pushed = { ...task.pushed, atMs: Date.now() };
    // The user may have mended the cause, so this one need not wait for the breaker.
    const tripped = await trippedBreakers(tx, caller, deps.coding);
    if (tripped.some(({ agent }) => agent === task.agent)) await makeProbe(tx, caller, task.agent, id);
    say("It is being retried.");
  });
}

export async function confirmTask(deps: CodingDeps, call: Call, id: string): Promise<Task> {
  await judgeAgain(deps, call, id, "person");
  return act(deps, call.caller, id, (task, { say }) => {
    if (task.status !== "awaiting_confirmation" || task.isCancelled)
      throw refusal(task, "has no plan that waits for confirmation.");
    reopen(task);
    task.needsPlan = false;
    say("The plan is confirmed.");
  });
}

type Steering = Pick<SteerCodingTaskRequest, "taskId" | "message" | "priority" | "idempotencyKey">;

export function steerTask(deps: CodingDeps, caller: Caller, request: Steering): Promise<Task> {
  const { taskId, priority, idempotencyKey: key } = request;
  const message = priority !== undefined && !request.message ? "" : checkedText("The message", request.message);
  return act(deps, caller, taskId, (task, { say }) => {
    if (key && task.messageKeys.includes(key)) return;
    const isEnding = task.isCancelled || (task.phase === "finish" && task.ending !== "awaiting_confirmation");
    if (task.imported || (task.status !== "failed" && (hasEnded(task) || isEnding))) {
      throw refusal(task, `has ended. For more work, submit a task with ${task.branch} as its base.`);
    }
    if (priority !== undefined) task.priority = checkedPriority(priority);
    if (!message) return;
    if (task.messages.length >= MAX_MESSAGES)
      throw refusal(task, `has had ${MAX_MESSAGES} messages, which is the limit.`);
    task.messages.push(message);
    task.skipsAgent = false;
    if (key) task.messageKeys.push(key.slice(0, 200));
    say(`Message: ${message}`);
  });
}
