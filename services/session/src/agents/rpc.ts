import { create } from "@bufbuild/protobuf";
import { type Caller, isAdmin, requireAdmin } from "@nanohermes/platform/caller";
import type { Database } from "@nanohermes/platform/database";
import { Code, invalid, RpcError, refused } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import { forTextColumn, oneLine } from "@nanohermes/platform/text";
import { type Agent, type AgentService, AgentSource } from "@nanohermes/proto/session/v1/agents_pb";
import { type Traits, TraitsSchema } from "@nanohermes/proto/session/v1/traits_pb";
import { DEFAULT_AGENT, narrow } from "@nanohermes/proto/traits";
import { noSuchSession } from "../errors.ts";
import { selectSession } from "../store/sessions.ts";
import type { Tables } from "../tables.ts";
import { backendProblem, type Configured, judgedAsDefault } from "./configured.ts";
import { AgentName, agentFrom, Definition, problemsIn } from "./definition.ts";
import type { Roster } from "./roster.ts";
import { deleteAgent, saveAgent, selectAgents, TENANTS } from "./store.ts";

export interface AgentDeps {
  readonly database: Database<Tables>;
  readonly configured: Configured;
  readonly roster: Roster;
}

export interface Wish {
  readonly name: string;
  readonly definition?: unknown;
  readonly replace: boolean;
  readonly withinSessionId: string;
}

const taken = (message: string): RpcError => new RpcError(Code.ALREADY_EXISTS, message);

/** What an agent that a session creates must stay within. Its budgets start afresh in each of the agent's sessions. */
async function boundsOf(database: Database<Tables>, caller: Caller, sessionId: string): Promise<Traits> {
  const profile = (await selectSession(database.as(caller), caller.userId, "id", sessionId))?.profile;
  if (!profile) throw noSuchSession(sessionId);
  const { traits = create(TraitsSchema), agent, parentId } = profile;
  const budgets = traits.budgets.map((budget) => ({ ...budget, sessionId: "" }));
  const above = parentId ? await boundsOf(database, caller, parentId) : undefined;
  const judgedAs = [...new Set([...traits.judgedAs, agent || DEFAULT_AGENT, ...(above?.judgedAs ?? [])])];
  return { ...traits, identity: "", budgets, judgedAs };
}

export async function putAgent(deps: AgentDeps, caller: Caller, wish: Wish): Promise<Agent> {
  const { configured, roster } = deps;
  const { name, replace, withinSessionId } = wish;
  const db = deps.database.as(caller);
  const named = AgentName.safeParse(name);
  if (named.error) throw invalid(`"${oneLine(name, 80)}" cannot name an agent: ${problemsIn(named.error)}.`);
  const { data: definition, error } = Definition.safeParse(wish.definition ?? {});
  if (error) throw invalid(`The agent was not saved. Correct ${problemsIn(error)}.`);
  const isShared = definition.users !== undefined;
  if (isShared) requireAdmin(caller, "share an agent. Without users, it is your own");
  if (definition.users?.some((user) => user.includes("/"))) {
    throw invalid("The agent was not saved. It can be shared only within your tenant, so write users without TENANT/.");
  }
  if (configured.agents.get(name)?.source === AgentSource.CONFIG) {
    throw taken(`The operator's configuration defines an agent named ${name}. Choose another name.`);
  }
  if (!isShared && (await selectAgents(db, TENANTS, name)).length > 0) {
    const remedy = isAdmin(caller) ? "Give users to replace it, or choose another name." : "Choose another name.";
    throw taken(`Your tenant has an agent named ${name}. ${remedy}`);
  }

  const template = definition.template ? await roster.find(caller, definition.template, true) : undefined;
  const agent = agentFrom(name, isShared ? AgentSource.TENANT : AgentSource.USER, definition, template);
  if (withinSessionId) agent.traits = narrow(await boundsOf(deps.database, caller, withinSessionId), agent.traits);
  const problem = backendProblem(agent, configured.backends);
  if (problem) throw invalid(`The agent was not saved. ${problem}`);

  const most = configured.maxStored;
  const outcome = await saveAgent(db, isShared ? TENANTS : caller.userId, judgedAsDefault(agent), { replace, most });
  if (outcome === "taken") throw taken(`There is already an agent named ${name}. Choose another name, or replace it.`);
  if (outcome === "full") {
    throw refused(`At most ${most} agents can be kept. Remove one first.`);
  }
  return agent;
}

export function agentHandlers(deps: AgentDeps): Handlers<typeof AgentService> {
  const { database, roster } = deps;
  return {
    listAgents: async ({ managed }, { caller }) => ({ agents: await roster.list(caller, managed) }),
    getAgent: async ({ name, managed }, { caller }) => ({ agent: await roster.find(caller, name, managed) }),
    putAgent: async (request, { caller }) => ({ agent: await putAgent(deps, caller, request) }),
    async deleteAgent({ name }, { caller }) {
      const db = database.as(caller);
      const stored = await selectAgents(db, caller.userId, forTextColumn(name));
      const agent = stored.find(({ source }) => source === AgentSource.USER || isAdmin(caller));
      if (agent) {
        await deleteAgent(db, agent.source === AgentSource.USER ? caller.userId : TENANTS, name);
        return {};
      }
      const { source } = await roster.find(caller, name, true);
      if (source === AgentSource.TENANT) requireAdmin(caller, "remove the tenant's agent");
      const place = source === AgentSource.PRESET ? "is a preset" : "is defined in the operator's configuration";
      throw refused(`The agent ${name} ${place}, so it cannot be removed here.`);
    },
  };
}
