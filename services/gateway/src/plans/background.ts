import { randomUUID } from "node:crypto";
import { refused } from "@nanohermes/platform/errors";
import type { Call, Handlers } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import type { BackgroundService, RunInBackgroundRequest } from "@nanohermes/proto/gateway/v1/plans_pb";
import { readPlan } from "@nanohermes/proto/plans";
import { DelegationService } from "@nanohermes/proto/session/v1/delegation_pb";
import type { Deps } from "../deps.ts";
import { checkText, submitInput } from "../inputs.ts";
import { getSession, resumeSession } from "../sessions.ts";

export function backgroundHandlers(deps: Deps): Handlers<typeof BackgroundService> {
  /** The result needs a conversation to arrive in. An empty choice opens one, and calls no model. */
  async function openSession({ text, agent, options }: RunInBackgroundRequest, key: string, call: Call) {
    const opening = { workspace: deps.settings.workspace, profile: { agent, bare: options?.incognito } };
    const envelope = { session: { case: undefined }, idempotencyKey: key, opening };
    const { sessionId } = await submitInput(deps, envelope, { case: "choose", value: {} }, call);
    await deps.sessions.updateSession({ sessionId, title: oneLine(text, 60) }, call);
    return sessionId;
  }

  async function checkSession(sessionId: string, call: Call): Promise<string> {
    const session = await getSession(deps, sessionId, call);
    if ((await readPlan(deps.sessions, session, call)).open) {
      throw refused("A plan is open. Send /plan approve or /plan drop first.");
    }
    // As a message would, so that the child does not wait for a chat that has been closed.
    if (session.runner !== deps.runner) await resumeSession(deps, sessionId, call);
    return session.id;
  }

  return {
    async runInBackground(request, call) {
      const { text, options } = request;
      checkText(text);
      const key = `background ${request.idempotencyKey || randomUUID()}`;
      const parentId = await (request.sessionId
        ? checkSession(request.sessionId, call)
        : openSession(request, key, call));
      const delegation = { parentId, key, tasks: [{ goal: text }], background: true, options };
      const { children } = await deps.rpc.client("session", DelegationService).delegate(delegation, call);
      return { sessionId: parentId, childId: children[0]?.sessionId };
    },
  };
}
