import { refused } from "@nanohermes/platform/errors";
import type { Call } from "@nanohermes/platform/rpc";
import { ArchiveService } from "@nanohermes/proto/memory/v1/archive_pb";
import { DelegationService } from "@nanohermes/proto/session/v1/delegation_pb";
import { SessionKind, SessionState } from "@nanohermes/proto/session/v1/session_pb";
import { GoalService } from "@nanohermes/proto/tasks/v1/goals_pb";
import type { Deps } from "./deps.ts";
import { byId, submitInput } from "./inputs.ts";
import { getSession } from "./sessions.ts";
import { follow } from "./watch/follow.ts";

/** The session goes last, so that a deletion that was cut short can be asked for again. */
export async function deleteSession(deps: Deps, sessionId: string, call: Call): Promise<void> {
  // First, so that it starts no further turn.
  await deps.rpc.client("tasks", GoalService).clearGoal({ sessionId }, call);
  const { state, profile } = await getSession(deps, sessionId, call);
  if (profile?.kind === SessionKind.CHILD) {
    const message = `A sub-agent's session goes with its conversation. Cancel it, or delete ${profile.rootId}.`;
    throw refused(message);
  }
  const { children } = await deps.rpc.client("session", DelegationService).listChildren({ sessionId }, call);
  const working = children.filter(({ report }) => !report);
  if (state === SessionState.RUNNING || working.length > 0) await cancelWork(deps, sessionId, call);
  await Promise.all(working.map((child) => cancelWork(deps, child.sessionId, call)));
  for (const child of children) await deps.toolExecutor.forgetSession({ sessionId: child.sessionId }, call);
  await deps.toolExecutor.forgetSession({ sessionId }, call);
  await deps.rpc.client("memory", ArchiveService).forgetSession({ sessionId }, call);
  await deps.sessions.deleteSession({ sessionId }, call);
}

/** Gives the worker time to stop, so that it starts no tool after the session's jobs are forgotten. */
async function cancelWork(deps: Deps, sessionId: string, call: Call): Promise<void> {
  const { seq } = await submitInput(deps, { session: byId(sessionId) }, { case: "cancel", value: {} }, call);
  const signal = AbortSignal.timeout(deps.settings.cancel_wait_ms);
  try {
    for await (const _ of follow(deps, { sessionId, afterSeq: seq, untilIdle: true }, { ...call, signal }));
  } catch (error) {
    if (!signal.aborted) throw error;
    deps.log.warn({ sessionId }, "Deleting a session whose turn has not stopped yet");
  }
}
