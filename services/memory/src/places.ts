import { createHash } from "node:crypto";
import type { Caller } from "@nanohermes/platform/caller";
import { invalid } from "@nanohermes/platform/errors";
import { forTextColumn, oneLine } from "@nanohermes/platform/text";

export type Scope = "user" | "project" | "agent" | "team";

/** Where an entry applies. Only the team's is shared between users. */
export interface Place {
  readonly scope: Scope;
  /** The workspace or the agent's name. Empty in the other scopes. */
  readonly scopeKey: string;
}

export const OWN: Place = { scope: "user", scopeKey: "" };
export const TEAM: Place = { scope: "team", scopeKey: "" };

export const hashOf = (text: string): string => createHash("sha256").update(text).digest("base64url").slice(0, 22);

export function keyOf({ tenantId, userId }: Caller, { scope, scopeKey }: Place): string {
  return hashOf(JSON.stringify([tenantId, scope === "team" ? "" : userId, scope, scopeKey]));
}

/** The places that apply to a session, the widest first. */
export function placesFor({ workspace, agent }: { readonly workspace: string; readonly agent: string }): Place[] {
  const narrow: Place[] = [
    { scope: "agent", scopeKey: forTextColumn(agent) },
    { scope: "project", scopeKey: forTextColumn(workspace) },
  ];
  return [TEAM, OWN, ...narrow.filter(({ scopeKey }) => scopeKey)];
}

/** Reads a scope as people write it. */
export function placeOf({ scope, workspace }: { readonly scope: string; readonly workspace: string }): Place {
  if (scope === "" || scope === "user") return OWN;
  if (scope === "team") return TEAM;
  if (scope === "project" && workspace) return { scope, scopeKey: forTextColumn(workspace) };
  const agent = /^agent:(\S{1,100})$/.exec(scope)?.[1];
  if (agent) return { scope: "agent", scopeKey: forTextColumn(agent) };
  const problem = scope === "project" ? "There is no workspace" : `There is no scope "${oneLine(scope, 40)}"`;
  throw invalid(`${problem}. Use user, team, agent:NAME, or project with a workspace.`);
}

export const scopeName = ({ scope, scopeKey }: Place): string => (scope === "agent" ? `agent:${scopeKey}` : scope);
