import { Code, hasCode, refused } from "@nanohermes/platform/errors";
import type { TurnOptions } from "@nanohermes/proto/session/v1/events_pb";
import { selects } from "@nanohermes/proto/traits";
import { traitsOf } from "../agents/traits.ts";
import { submitMessage } from "../inputs.ts";
import { getSession } from "../sessions.ts";
import { envelopeOf, type Invocation, type Outcome } from "./command.ts";

export async function workspaceOf({ deps, call, sessionId }: Invocation): Promise<string> {
  return (sessionId ? await getSession(deps, sessionId, call) : deps.settings).workspace;
}

/** Starts a turn whose message is the typed line, then the skill. Undefined if there is no such skill. */
export async function invokeSkill(
  invocation: Invocation,
  name: string,
  options: TurnOptions | undefined,
): Promise<Outcome | undefined> {
  const { deps, call, sessionId, argument } = invocation;
  const workspace = await workspaceOf(invocation);
  const skill = await deps.skills.expandSkill({ name, workspace, sessionId }, call).catch((error: unknown) => {
    if (!hasCode(error, Code.NOT_FOUND)) throw error;
  });
  if (!skill) return undefined;
  if (!selects((await traitsOf(invocation))?.skills, name)) {
    throw refused(`${name} is not among this agent's skills. Use it with another agent.`);
  }
  const text = `${`/${name} ${argument}`.trimEnd()}\n\n${skill.text}`;
  const stored = await submitMessage(deps, envelopeOf(invocation), { text, options }, call);
  // The turn is already running, so a failure here must not make the user send it again.
  await deps.skills.recordUse({ name, workspace, sessionId: stored.sessionId }, call).catch((error: unknown) => {
    deps.log.warn({ err: error, skill: name }, "A skill's use was not recorded");
  });
  return { sessionId: stored.sessionId, seq: stored.seq };
}
