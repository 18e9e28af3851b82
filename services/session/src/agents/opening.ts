import { create } from "@bufbuild/protobuf";
import type { Caller } from "@nanohermes/platform/caller";
import { RpcError, refused } from "@nanohermes/platform/errors";
import { type Profile, ProfileSchema, type SubmitRequest } from "@nanohermes/proto/session/v1/session_pb";
import { MemoryUse, SelectionSchema, type Traits, TraitsSchema } from "@nanohermes/proto/session/v1/traits_pb";
import { expandToolsets } from "@nanohermes/proto/toolsets";
import { DEFAULT_AGENT, narrow } from "@nanohermes/proto/traits";
import { sql } from "kysely";
import { noSuchSession } from "../errors.ts";
import { selectSession } from "../store/sessions.ts";
import type { Db } from "../tables.ts";
import type { Roster } from "./roster.ts";

const FORGETFUL = create(TraitsSchema, { tools: { except: ["memory", "session_search", "skill_manage"] } });

export interface Opening {
  readonly session: SubmitRequest["session"];
  readonly profile: Profile | undefined;
  readonly newId: string;
  readonly keyHash: Buffer;
}

/** The profile that a submission's session gets if it is new. A plain submission costs no query. */
export async function resolveProfile(
  db: Db,
  roster: Roster,
  caller: Caller,
  opening: Opening,
): Promise<Profile | undefined> {
  const { profile } = opening;
  if (!profile?.agent && !profile?.parentId && !profile?.traits && !caller.attribution?.hasTraits) return profile;
  try {
    return await resolve(db, roster, caller, opening);
  } catch (error) {
    // What was acknowledged stays so, even if its agent has gone since.
    if (error instanceof RpcError && (await wasSubmitted(db, caller.userId, opening.keyHash))) return profile;
    throw error;
  }
}

async function resolve(db: Db, roster: Roster, caller: Caller, opening: Opening): Promise<Profile> {
  const { session, newId, profile = create(ProfileSchema) } = opening;
  const { userId, attribution } = caller;
  const name = profile.agent === DEFAULT_AGENT ? "" : profile.agent;
  if (session.case) {
    const open = await selectSession(db, userId, session.case === "sessionId" ? "id" : "name", session.value);
    if (open && name && open.profile?.agent !== name) {
      const owner = open.profile?.agent ? `the agent ${open.profile.agent}` : "the default agent";
      throw refused(`This session belongs to ${owner}. Start a new one for another.`);
    }
    if (open || session.case === "sessionId") return profile;
  }

  // A session that a restricted turn opens is held within that turn's, whether or not it calls itself a child.
  const parentId = profile.parentId || (attribution?.hasTraits ? attribution.sessionId : undefined);
  const parent = parentId ? (await selectSession(db, userId, "id", parentId))?.profile : undefined;
  if (parentId && !parent) throw noSuchSession(parentId);
  const agent = name && name !== parent?.agent ? await roster.find(caller, name) : undefined;
  let own = narrow(agent?.traits, profile.traits && expanded(profile.traits));
  if (own && agent?.traits?.model) own = { ...own, model: agent.traits.model };
  // Policy finds the rules for an ancestor through parent_id, which such a session lacks.
  if (agent && parent && !profile.parentId) {
    own = narrow(own, create(TraitsSchema, { judgedAs: [parent.agent || DEFAULT_AGENT] }));
  }
  let traits = narrow(parent?.traits, own);
  const hasNoMemory = traits?.memory === MemoryUse.NONE || Boolean(parent?.bare);
  if (hasNoMemory) traits = narrow(traits, FORGETFUL);
  const budgets = traits?.budgets.map((budget) => ({ ...budget, sessionId: budget.sessionId || newId })) ?? [];
  return {
    ...profile,
    agent: name || (parent?.agent ?? ""),
    bare: profile.bare || hasNoMemory,
    traits: traits && { ...traits, budgets: budgets.filter(({ usd, tokens }) => usd > 0 || tokens > 0) },
  };
}

function expanded(traits: Traits): Traits {
  if (!traits.tools) return traits;
  const { only, except } = traits.tools;
  const tools = { only: only && { names: expandToolsets(only.names) }, except: expandToolsets(except) };
  return { ...traits, tools: create(SelectionSchema, tools) };
}

async function wasSubmitted(db: Db, userId: string, keyHash: Buffer): Promise<boolean> {
  const { rows } = await sql`select from submissions where user_id = ${userId} and key_hash = ${keyHash}`.execute(db);
  return rows.length > 0;
}
