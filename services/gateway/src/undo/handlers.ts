import { invalid, refused } from "@nanohermes/platform/errors";
import type { Call, Handlers } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import type { UndoService } from "@nanohermes/proto/gateway/v1/undo_pb";
import { listPaths } from "@nanohermes/proto/reports/checkpoint";
import { type Session, SessionState, type SubmitResponse } from "@nanohermes/proto/session/v1/session_pb";
import { CheckpointService } from "@nanohermes/proto/tool_executor/v1/checkpoints_pb";
import type { Deps } from "../deps.ts";
import { byId, submitInput, submitMessage } from "../inputs.ts";
import { getSession } from "../sessions.ts";
import { follow } from "../watch/follow.ts";
import { lastStandingTurn } from "./turns.ts";

/** Restoring many files takes longer than the usual deadline. */
const FILES_TIMEOUT_MS = 10 * 60_000;

export function undoHandlers(deps: Deps): Handlers<typeof UndoService> {
  const checkpoints = deps.rpc.client("tool-executor", CheckpointService);
  const unhurried = (call: Call): Call => ({ ...call, timeoutMs: FILES_TIMEOUT_MS });

  async function idleSession(sessionId: string, call: Call): Promise<Session> {
    const session = await getSession(deps, sessionId, call);
    if (session.state === SessionState.IDLE) return session;
    throw refused("This session has an unfinished turn. Let it end, or cancel it, first.");
  }

  /** Waits for an input that calls no model, so that the next request finds the session idle. */
  async function settle({ sessionId, seq }: SubmitResponse, call: Call): Promise<void> {
    for await (const item of follow(deps, { sessionId, afterSeq: seq, untilInputSeq: seq }, call)) {
      const event = item.case === "event" && item.value.turn === seq ? item.value.kind : undefined;
      const error = event?.case === "turnEnded" ? event.value.error : undefined;
      if (error) throw refused(error.message);
    }
  }

  return {
    async listCheckpoints({ sessionId }, call) {
      const { workspace } = await getSession(deps, sessionId, call);
      return { checkpoints: (await checkpoints.listCheckpoints({ sessionId, workspace }, call)).checkpoints };
    },

    async getDiff({ sessionId, checkpoint }, call) {
      const { workspace } = await getSession(deps, sessionId, call);
      const request = { sessionId, workspace, number: checkpoint || 1 };
      const { diff, truncated } = await checkpoints.diffCheckpoint(request, unhurried(call));
      return { diff, truncated };
    },

    async rollBack({ sessionId, checkpoint, onConflict }, call) {
      const { workspace } = await idleSession(sessionId, call);
      if (!checkpoint) throw invalid("Give the number of a checkpoint. 1 is the newest.");
      const request = { sessionId, workspace, number: checkpoint, onConflict };
      const { files } = await checkpoints.restoreCheckpoint(request, unhurried(call));
      const paths = listPaths([...(files?.restored ?? []), ...(files?.removed ?? [])]);
      if (paths) {
        const input = { case: "rolledBack", value: { paths } } as const;
        await settle(await submitInput(deps, { session: byId(sessionId) }, input, call), call);
      }
      return { files };
    },

    async undoTurn({ sessionId }, call) {
      await idleSession(sessionId, call);
      const { turn, message } = await lastStandingTurn(deps, sessionId, call);
      await settle(
        await submitInput(deps, { session: byId(sessionId) }, { case: "undo", value: { turn } }, call),
        call,
      );
      return { turn, text: message?.text ?? "/clear" };
    },

    async retryTurn({ sessionId }, call) {
      await idleSession(sessionId, call);
      const { turn, message } = await lastStandingTurn(deps, sessionId, call);
      if (!message) throw refused("Nothing has been sent since /clear. /undo takes it back.");
      const { text, images, planning } = message;
      // Leave to skip approvals was given for one run, perhaps with another key.
      const options = message.options && { ...message.options, skipApprovals: false };
      const again = { text, images, planning, options, history: message.history, replacesTurn: turn };
      return { seq: (await submitMessage(deps, { session: byId(sessionId) }, again, call)).seq };
    },

    async branchSession({ sessionId, title }, call) {
      const { workspace, profile, headSeq, title: ownTitle } = await idleSession(sessionId, call);
      const opening = { workspace, profile: { agent: profile?.agent, bare: profile?.bare, traits: profile?.traits } };
      const input = { case: "branch", value: { sessionId, throughSeq: headSeq } } as const;
      const branch = await submitInput(deps, { session: { case: undefined }, opening }, input, call);
      const named = { sessionId: branch.sessionId, title: title.trim() || `${oneLine(ownTitle, 60)} (branch)`.trim() };
      await deps.sessions.updateSession(named, call);
      await settle(branch, call);
      return { sessionId: branch.sessionId };
    },
  };
}
