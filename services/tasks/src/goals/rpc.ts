import { createHash } from "node:crypto";
import { create, toJson } from "@bufbuild/protobuf";
import { invalid, refused } from "@nanohermes/platform/errors";
import { newId } from "@nanohermes/platform/ids";
import type { Call, Handlers } from "@nanohermes/platform/rpc";
import { readPlan } from "@nanohermes/proto/plans";
import { TurnOptionsSchema } from "@nanohermes/proto/session/v1/events_pb";
import { type GoalService, GoalState, type SetGoalRequest } from "@nanohermes/proto/tasks/v1/goals_pb";
import { getSession } from "../conversation.ts";
import { insertJob } from "../jobs/store.ts";
import { clearGoal } from "./clear.ts";
import type { GoalSettings } from "./config.ts";
import type { GoalDeps } from "./deps.ts";
import { type GoalInput, isSpent } from "./job.ts";
import { nextMessage } from "./messages.ts";
import { GOAL, type Goal, keyOf, putGoal, selectGoal } from "./store.ts";

const shown = ({ text, check, state, turns, maxTurns, tokens, maxTokens, note }: Goal) => ({
  goal: { text, check, state, turns, maxTurns, tokens, maxTokens, note },
});

export function goalHandlers(deps: GoalDeps, wake: () => void): Handlers<typeof GoalService> {
  const { database, sessions } = deps;

  /** Stores a person's change together with the job that acts on it. Returning the same goal changes nothing. */
  async function change(sessionId: string, call: Call, changed: (before: Goal | undefined) => Goal): Promise<Goal> {
    const key = keyOf(sessionId, call);
    const goal = await database
      .as(call.caller)
      .transaction()
      .execute(async (transaction) => {
        const before = (await selectGoal(transaction, key))?.goal;
        const after = changed(before);
        if (after === before) return after;
        const input: GoalInput = { sessionId, run: newId("run") };
        await putGoal(transaction, key, input.run, after);
        if (after.state === GoalState.ACTIVE)
          await insertJob(transaction, key.user_id, { kind: GOAL, key: input.run, input });
        return after;
      });
    wake();
    return goal;
  }

  async function refuseDuringPlan(sessionId: string, call: Call): Promise<void> {
    if (!(await readPlan(sessions, await getSession(deps, sessionId, call), call)).open) return;
    throw refused("A plan is open. Send /plan approve or /plan drop first.");
  }

  return {
    async setGoal(request, call) {
      const goal = newGoal(request, call, deps.goals);
      if (request.sessionId) await refuseDuringPlan(request.sessionId, call);
      const { sessionId, seq, repeated } = await sessions.submit(
        {
          session: request.sessionId ? { case: "sessionId", value: request.sessionId } : undefined,
          input: { kind: nextMessage(goal) },
          idempotencyKey: `${goal.id}/0`,
          workspace: request.workspace,
          runner: deps.runner,
          profile: request.agent ? { agent: request.agent } : undefined,
        },
        call,
      );
      const stored = await change(sessionId, call, (before) =>
        repeated && before && (before.id === goal.id || before.inputSeq > seq) ? before : { ...goal, inputSeq: seq },
      );
      return { ...shown(stored), sessionId, seq };
    },

    async getGoal({ sessionId }, call) {
      await getSession(deps, sessionId, call);
      const row = await selectGoal(database.as(call.caller), keyOf(sessionId, call));
      return row ? shown(row.goal) : {};
    },

    async pauseGoal({ sessionId }, call) {
      await getSession(deps, sessionId, call);
      const pause = (goal: Goal): Goal =>
        goal.state === GoalState.ACTIVE ? { ...goal, state: GoalState.PAUSED, note: "You paused it." } : goal;
      return shown(await change(sessionId, call, (goal) => pause(required(goal))));
    },

    async resumeGoal({ sessionId }, call) {
      await refuseDuringPlan(sessionId, call);
      return shown(await change(sessionId, call, (goal) => resumed(required(goal))));
    },

    clearGoal: ({ sessionId }, call) => clearGoal(deps, sessionId, call),
  };
}

function required(goal: Goal | undefined): Goal {
  if (!goal) throw refused("This session has no goal. Set one with /goal TEXT.");
  return goal;
}

function resumed(goal: Goal): Goal {
  if (goal.state === GoalState.ACTIVE || goal.state === GoalState.MET) return goal;
  return { ...goal, ...(isSpent(goal) && { turns: 0, tokens: 0 }), state: GoalState.ACTIVE, note: "" };
}

function newGoal(request: SetGoalRequest, { caller }: Call, limits: GoalSettings): Goal {
  const [text, check] = [request.text.trim(), request.check.trim()];
  if (!text) throw invalid("The goal is empty. Say what should be true in the end.");
  if (text.length + check.length > limits.max_chars) {
    const advice = `A goal and its check have ${limits.max_chars} characters at most. Put the details in a file.`;
    throw invalid(advice);
  }
  const retried = JSON.stringify([caller.tenantId, caller.userId, request.idempotencyKey]);
  return {
    id: request.idempotencyKey
      ? `goal_${createHash("sha256").update(retried).digest("hex").slice(0, 24)}`
      : newId("goal"),
    text,
    check,
    options: toJson(TurnOptionsSchema, request.options ?? create(TurnOptionsSchema)),
    sender: { keyId: caller.attribution?.keyId, source: caller.attribution?.source },
    maxTurns: Math.min(request.maxTurns || limits.max_turns, limits.max_turns),
    maxTokens: Math.min(request.maxTokens || limits.max_tokens, limits.max_tokens),
    state: GoalState.ACTIVE,
    turns: 0,
    tokens: 0,
    round: 0,
    inputSeq: 0,
    feedback: "",
    note: "",
  };
}
