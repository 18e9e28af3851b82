import type { ToolDefinition } from "@nanohermes/proto/conversation/v1/conversation_pb";
import type { Tool } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";

/** Every other tool can be reached through these, so they are always sent. */
const DOORS = ["search_tools", "call_tool"];
/** Providers refuse more than 128 tools, and models choose badly well before that. */
const MAX_ALL = 64;

export interface ToolLoad {
  readonly tools: ToolDefinition[];
  readonly deferredTools: string[];
  /** Sent only because they have been used. */
  readonly promotedTools: string[];
}

/** Splits the allowed tools into those whose schemas are sent, and the rest. `wanted` is as in Route.tools. */
export function loadTools(allowed: readonly Tool[], wanted: readonly string[], used?: ReadonlySet<string>): ToolLoad {
  const hasDoors = allowed.some(({ definition }) => definition?.name === DOORS[0]);
  const sendsAll = !hasDoors || (wanted.includes("all") && allowed.length <= MAX_ALL);
  const sendsDefault = wanted.includes("all") || wanted.includes("default");
  const load: ToolLoad = { tools: [], deferredTools: [], promotedTools: [] };
  for (const { definition, deferred, summary } of allowed) {
    if (!definition) continue;
    const { name } = definition;
    if (summary) {
      load.deferredTools.push(name);
      continue;
    }
    const isWanted = sendsAll || DOORS.includes(name) || wanted.includes(name) || (sendsDefault && !deferred);
    if (!isWanted && used?.has(name)) load.promotedTools.push(name);
    if (isWanted || used?.has(name)) load.tools.push(definition);
    else load.deferredTools.push(name);
  }
  return load;
}

export const namesOf = (tools: readonly Tool[]): string[] =>
  tools.map(({ definition }) => definition?.name).filter((name) => name !== undefined);
