import { Code, RpcError, refused } from "@nanohermes/platform/errors";
import type { Call, Client, Handlers, Rpc } from "@nanohermes/platform/rpc";
import type { Event } from "@nanohermes/proto/session/v1/events_pb";
import { SessionService } from "@nanohermes/proto/session/v1/session_pb";
import { readLog } from "@nanohermes/proto/session-log";
import type { TaskExportService } from "@nanohermes/proto/tasks/v1/task_export_pb";
import { ThrowawayService } from "@nanohermes/proto/tool_executor/v1/throwaway_pb";
import { likelyChecks } from "./learning/checks.ts";
import { taskOf } from "./learning/task.ts";
import { testFiles } from "./learning/trial/run.ts";
import { type Turn, turnsOf } from "./learning/turns.ts";

const MAX_REASONS = 5;

export function taskExportHandlers(rpc: Rpc): Handlers<typeof TaskExportService> {
  const sessions = rpc.client("session", SessionService);
  const throwaways = rpc.client("tool-executor", ThrowawayService);
  return {
    async exportTask({ sessionId, turn: wanted, check }, call) {
      const reasons: string[] = [];
      for (const turn of await findTurns(sessions, sessionId, wanted, call)) {
        const checks = check.trim() ? [check] : likelyChecks([turn]);
        const origin = await taskOf({ throwaways }, sessionId, [turn], checks, call);
        if (origin.case === "task") {
          return { task: origin.value, turn: turn.id, testPaths: testFiles(origin.value).map(({ path }) => path) };
        }
        reasons.push(`Turn ${turn.id}: ${origin.value}${checks.length === 0 ? " Give a check of your own." : ""}`);
      }
      const lines = [`Session ${sessionId} makes no task.`, ...reasons.slice(0, MAX_REASONS)];
      throw refused(lines.join("\n"));
    },
  };
}

/** Every turn that has ended, unless one is wanted. */
async function findTurns(
  sessions: Client<typeof SessionService>,
  sessionId: string,
  wanted: number,
  call: Call,
): Promise<Turn[]> {
  const events: Event[] = [];
  for await (const event of readLog(sessions, sessionId, 0, call)) events.push(event);
  const turns = turnsOf(events);
  const found = turns.filter(({ id }) => !wanted || id === wanted);
  if (found.length > 0) return found;
  const problem =
    turns.length === 0
      ? `No turn of session ${sessionId} has ended. Wait for one.`
      : `Session ${sessionId} has no turn ${wanted}. Choose from: ${turns.map(({ id }) => id).join(", ")}.`;
  throw new RpcError(Code.NOT_FOUND, problem);
}
