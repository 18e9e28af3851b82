import { homedir } from "node:os";
import { create, type JsonObject } from "@bufbuild/protobuf";
import { type Caller, inTenant, isFirstUser, requireAdmin } from "@nanohermes/platform/caller";
import type { Config } from "@nanohermes/platform/config";
import { Code, hasCode, invalid } from "@nanohermes/platform/errors";
import type { Client, Handlers } from "@nanohermes/platform/rpc";
import type { AgentService } from "@nanohermes/proto/session/v1/agents_pb";
import type { Traits } from "@nanohermes/proto/session/v1/traits_pb";
import type { TenantSettings } from "@nanohermes/proto/tenant-settings";
import type { PolicyService } from "@nanohermes/proto/tool_executor/v1/policy_pb";
import { ToolSchema } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { BACKEND_NAMES } from "../backends/kinds.ts";
import { readSettings } from "../config.ts";
import { agentRules } from "./agent-rules.ts";
import type { Rulebook } from "./decision.ts";
import type { Judge } from "./judge.ts";
import { DEFAULT_PROFILE, NO_OBJECTION } from "./ruling.ts";
import type { Rule } from "./settings.ts";

interface Deps {
  readonly config: Config;
  readonly tenants: TenantSettings<unknown>;
  readonly agents: Pick<Client<typeof AgentService>, "getAgent">;
  loadJudge(): Promise<Judge>;
  rulebookOf(caller: Caller): Promise<Rulebook>;
}

const TYPICAL_FOLDERS = { workspace: "/workspace", home: "/home/user" };

const asJson = (rules: readonly Rule[]): JsonObject[] => JSON.parse(JSON.stringify(rules));

export function createPolicyHandlers({
  config,
  tenants,
  agents,
  loadJudge,
  rulebookOf,
}: Deps): Handlers<typeof PolicyService> {
  /** Rules may name an agent that does not exist yet, so such a name is judged too. */
  async function traitsOfAgent(name: string, caller: Caller): Promise<Traits | undefined> {
    if (!name || name === DEFAULT_PROFILE) return undefined;
    const found = await agents.getAgent({ name, managed: true }, { caller }).catch((error: unknown) => {
      if (!hasCode(error, Code.NOT_FOUND)) throw error;
    });
    return found?.agent?.traits;
  }

  return {
    async explainCall(request, { caller }) {
      const { command, tool, profile, origin } = request;
      const traits = await traitsOfAgent(profile, caller);
      const backend = request.backend || traits?.backend || readSettings(config).terminal.backend;
      if (!BACKEND_NAMES.includes(backend)) {
        throw invalid(`There is no such backend. Use one of ${BACKEND_NAMES.join(", ")}.`);
      }
      if (!command.trim() === !tool) {
        throw invalid("Give either a command, or a tool and its arguments.");
      }
      const agent = agentRules(traits, create(ToolSchema, { definition: { name: tool || "terminal" } }));
      if (!Array.isArray(agent)) return { ruling: agent, backend };
      const door = origin || caller.attribution?.source || "";
      const isHere = backend === "local" && isFirstUser(caller);
      const supposition = {
        tool: tool || "terminal",
        args: tool ? (request.arguments ?? {}) : { command },
        backend,
        actors: [profile || DEFAULT_PROFILE, ...(traits?.judgedAs ?? [])].map((profile) => ({ profile, origin: door })),
        folders: isHere ? { workspace: config.cwd, home: config.processEnv.HOME ?? homedir() } : TYPICAL_FOLDERS,
      };
      const [ruling = NO_OBJECTION, ...others] = await (await loadJudge()).explain(supposition, {
        ...(await rulebookOf(caller)),
        agent,
      });
      return { ruling, others, backend };
    },
    async getPolicy({ tenant }, { caller }) {
      requireAdmin(caller, "read the policy");
      const rulebook = await rulebookOf(inTenant(caller, tenant));
      return { operatorRules: asJson(rulebook.operator), rules: asJson(rulebook.tenant) };
    },
    async setPolicy({ tenant, rules }, call) {
      requireAdmin(call.caller, "change the policy");
      await tenants.write(rules.length > 0 ? { rules } : undefined, { ...call, caller: inTenant(call.caller, tenant) });
      return { ruleCount: rules.length };
    },
  };
}
