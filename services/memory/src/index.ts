import type { StoredData } from "@nanohermes/platform/database/snapshot";
import { secondsSince } from "@nanohermes/platform/metrics";
import type { StartService } from "@nanohermes/platform/service";
import { shareReads } from "@nanohermes/platform/share-reads";
import { ArchiveService } from "@nanohermes/proto/memory/v1/archive_pb";
import { EntriesService } from "@nanohermes/proto/memory/v1/entries_pb";
import { MemoryService } from "@nanohermes/proto/memory/v1/memory_pb";
import { ProxyService } from "@nanohermes/proto/router/v1/proxy_pb";
import { SessionService } from "@nanohermes/proto/session/v1/session_pb";
import { ToolProviderService } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { toolProvider } from "@nanohermes/proto/tools";
import { migrations } from "../migrations/index.ts";
import { entriesHandlers } from "./api/index.ts";
import { archiveHandlers } from "./archive.ts";
import { readSettings } from "./config.ts";
import type { Deps } from "./deps.ts";
import { memoryTool } from "./memory-tool.ts";
import { createMeters } from "./meters.ts";
import { placesFor } from "./places.ts";
import { createProvider } from "./providers/index.ts";
import { createMeaning } from "./recall/by-meaning.ts";
import { createFind } from "./recall/index.ts";
import { renderRecall } from "./recall/render.ts";
import { renderSnapshot } from "./snapshot.ts";
import { selectShortLists } from "./store/entries.ts";
import type { Tables } from "./store/tables.ts";
import { serveUserData } from "./user-data.ts";

export const storedData: StoredData = { migrations };

export { USER_TABLES } from "./user-data.ts";

export const start: StartService = (platform) => {
  const { config, rpc } = platform;
  const settings = readSettings(config);
  const stopping = new AbortController();
  const deps: Deps = {
    settings,
    log: platform.log,
    meters: createMeters(platform.metrics),
    database: platform.database<Tables>(migrations),
    models: rpc.client("router", ProxyService),
    provider: createProvider(settings, config.env),
    stopping: stopping.signal,
    async agentOf(sessionId, call) {
      if (!sessionId) return "";
      const sessions = rpc.client("session", SessionService);
      const { session } = await sessions.getSession({ session: { case: "sessionId", value: sessionId } }, call);
      return session?.profile?.agent ?? "";
    },
  };
  const meaning = createMeaning(deps);
  const find = createFind(deps, meaning);
  const enabled = settings.limits.size > 0;
  const shareSnapshot = shareReads<string>();

  rpc.serve(MemoryService, {
    async getSnapshot(request, { caller }) {
      if (!enabled) return { text: "" };
      const places = placesFor(request);
      const read = async (): Promise<string> =>
        renderSnapshot(await selectShortLists(deps.database.as(caller), caller, places), settings.limits);
      return { text: await shareSnapshot([caller.tenantId, caller.userId, places], read) };
    },
    async recall(request, call) {
      if (!settings.memory_enabled || settings.recall.max_tokens === 0) return {};
      const startedAt = performance.now();
      const found = await find(request.query, placesFor(request), call);
      deps.meters.recalls.observe({ result: found.length > 0 ? "found" : "nothing" }, secondsSince(startedAt));
      const unknown = found.filter(({ id }) => !request.knownIds.includes(id));
      return renderRecall(unknown, settings.recall.max_tokens);
    },
  });
  serveUserData(rpc, deps);
  rpc.serve(EntriesService, entriesHandlers(deps));
  rpc.serve(ArchiveService, archiveHandlers(deps, meaning));
  rpc.serve(ToolProviderService, toolProvider(enabled ? [memoryTool(deps, find)] : []));
  return { drain: async () => stopping.abort() };
};
