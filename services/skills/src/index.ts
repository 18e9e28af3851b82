import type { StoredData } from "@nanohermes/platform/database/snapshot";
import { lazyHandlers } from "@nanohermes/platform/rpc/lazy-handlers";
import type { StartService } from "@nanohermes/platform/service";
import { shareReads } from "@nanohermes/platform/share-reads";
import { SessionService } from "@nanohermes/proto/session/v1/session_pb";
import { connectTraits } from "@nanohermes/proto/session-traits";
import { LibraryService } from "@nanohermes/proto/skills/v1/library_pb";
import { SkillsService } from "@nanohermes/proto/skills/v1/skills_pb";
import { ToolProviderService } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { toolProvider } from "@nanohermes/proto/tools";
import { migrations } from "../migrations/index.ts";
import { readSettings } from "./config.ts";
import { serveCurator } from "./curator/index.ts";
import type { Deps, Hooks } from "./deps.ts";
import { createFolderScanner } from "./folders.ts";
import { serveLearning } from "./learning/index.ts";
import { createMeters } from "./meters.ts";
import { createRanker } from "./relevance.ts";
import { skillsHandlers } from "./rpc.ts";
import type { Tables } from "./store/tables.ts";
import { skillManageTool } from "./tools/skill-manage.ts";
import { skillViewTool } from "./tools/skill-view.ts";
import { skillsHubTool } from "./tools/skills-hub.ts";
import { skillsListTool } from "./tools/skills-list.ts";
import { serveUserData } from "./user-data.ts";

export const storedData: StoredData = { migrations };

export { USER_TABLES } from "./user-data.ts";

export const start: StartService = (platform) => {
  const settings = readSettings(platform.config, !platform.serveHttp);
  const hooks: Hooks = {};
  const deps: Deps = {
    settings,
    database: platform.database<Tables>(migrations),
    scanFolders: createFolderScanner(settings),
    shareSources: shareReads(),
    async agentOf(sessionId, call) {
      const sessions = platform.rpc.client("session", SessionService);
      const { session } = await sessions.getSession({ session: { case: "sessionId", value: sessionId } }, call);
      return session?.profile?.agent ?? "";
    },
    traitsOf: connectTraits(platform.rpc),
    rank: createRanker(),
    hooks,
    meters: createMeters(platform.metrics),
  };
  serveUserData(platform.rpc, deps);
  const tools = [skillsListTool(deps), skillViewTool(deps), skillManageTool(deps), skillsHubTool(deps)];
  platform.rpc.serve(SkillsService, skillsHandlers(deps));
  platform.rpc.serve(
    LibraryService,
    lazyHandlers(LibraryService, async () => (await import("./library/handlers.ts")).libraryHandlers(deps)),
  );
  platform.rpc.serve(ToolProviderService, toolProvider(tools));
  serveLearning(platform, deps);
  serveCurator(platform, deps);
  return {};
};
