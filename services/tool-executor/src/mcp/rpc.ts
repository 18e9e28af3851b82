import { type Caller, isOperator, isService } from "@nanohermes/platform/caller";
import { Code, messageOf, RpcError, refused } from "@nanohermes/platform/errors";
import type { Call, Handlers } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import type { McpService } from "@nanohermes/proto/tool_executor/v1/mcp_pb";
import type { Requests } from "./connection.ts";
import type { Definition } from "./definition.ts";
import type { Account, McpDeps } from "./deps.ts";
import { McpFailure } from "./failure.ts";
import type { Links } from "./links.ts";
import { listAll } from "./listing.ts";
import type { McpSource } from "./source.ts";

export interface HandlerDeps extends McpDeps {
  readonly links: Links;
  readonly source: McpSource;
  definitions(): readonly Definition[];
}

const identify: Requests<{ product: string; protocolVersion: string | undefined }> = async (client, options) => {
  // An answer from the cache would not show that it is still there.
  if (client.getProtocolEra() === "modern") await client.discover(options);
  else
    await client
      .ping(options)
      .catch((error: { code?: unknown }) => typeof error.code === "number" || Promise.reject(error));
  const { name = "unnamed", version = "" } = client.getServerVersion() ?? {};
  return { product: oneLine(`${name} ${version}`, 100), protocolVersion: client.getNegotiatedProtocolVersion() };
};

function userOf({ caller }: Call): Caller {
  if (isService(caller)) throw new RpcError(Code.PERMISSION_DENIED, "MCP servers are used by a user. Call as one.");
  return caller;
}

export function createMcpHandlers(deps: HandlerDeps): Handlers<typeof McpService> {
  const { links, logins, source, definitions } = deps;

  function find(name: string): Definition {
    const found = definitions().find((server) => server.name === name);
    if (found) return found;
    const message = `There is no MCP server named "${oneLine(name, 80)}". \`nanohermes mcp list\` shows them.`;
    throw new RpcError(Code.NOT_FOUND, message);
  }
  const whyNot = (server: Definition): string =>
    server.state === "wrong" ? server.problem : `The MCP server ${server.name} is disabled in its settings.`;

  function accountOf(name: string, call: Call): Account {
    const server = find(name);
    if (server.state !== "usable") throw refused(whyNot(server));
    return { caller: userOf(call), server };
  }

  async function describe(server: Definition, caller: Caller) {
    const { name } = server;
    if (server.state === "disabled") return { name, state: "disabled" };
    if (server.state === "wrong") return { name, state: "failed", problem: server.problem };
    const { transport, command, url, prefix } = server;
    const isProgram = transport === "stdio";
    return {
      name,
      transport,
      // Arguments and paths often hold a key.
      target: !isOperator(caller) ? "" : isProgram ? command : new URL(url).origin,
      tools: `${prefix}*`,
      signedIn: !isProgram && (await logins.read({ caller, server })).login !== undefined,
      ...(links.find({ caller, server })?.status ?? { state: "idle" }),
    };
  }

  async function test(account: Account) {
    const link = links.open(account);
    link.forgive();
    const identity = await link.read(identify);
    const [offer, entries] = await Promise.all([link.offer(), source.toolsOf(account)]);
    const warnings = [...offer.warnings];
    async function count(list: "resources" | "prompts", isOffered: boolean): Promise<number> {
      const none = (error: unknown) => ({ items: [], warnings: [messageOf(error)] });
      const listed = isOffered ? await link.read(listAll(list)).catch(none) : undefined;
      warnings.push(...(listed?.warnings ?? []));
      return listed?.items.length ?? 0;
    }
    return {
      ...identity,
      tools: entries.map(({ tool: { definition } }) => ({
        name: definition?.name,
        description: definition?.description,
      })),
      resources: await count("resources", offer.hasResources),
      prompts: await count("prompts", offer.hasPrompts),
      warnings,
    };
  }

  return {
    listMcpServers: async (_request, call) => ({
      servers: await Promise.all(definitions().map((server) => describe(server, userOf(call)))),
    }),
    async testMcpServer({ name }, call) {
      const server = find(name);
      if (server.state !== "usable") return { name, problem: whyNot(server) };
      try {
        return { name, ...(await test({ caller: userOf(call), server })) };
      } catch (error) {
        if (error instanceof McpFailure) return { name, problem: error.message };
        throw error;
      }
    },
    async reloadMcpServers(_request, call) {
      await links.reset(userOf(call));
      return {};
    },
    async startMcpLogin({ name, redirectUri }, call) {
      const account = accountOf(name, call);
      const { startLogin } = await import("./oauth/login.ts");
      return startLogin(deps, account, redirectUri, () => test(account).catch(() => {}));
    },
    async finishMcpLogin({ name, ticket, callbackUrl }, call) {
      const account = accountOf(name, call);
      await (await import("./oauth/login.ts")).finishLogin(deps, account, ticket, callbackUrl);
      await links.reset(account.caller, name);
      return {};
    },
    async deleteMcpLogin({ name }, call) {
      // A login outlives its server's settings, and can still be removed.
      if (!(await logins.remove(userOf(call), name))) find(name);
      await links.reset(call.caller, name);
      return {};
    },
  };
}
