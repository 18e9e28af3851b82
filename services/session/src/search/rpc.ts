import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { invalid } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import { forTextColumn } from "@nanohermes/platform/text";
import type { SearchService } from "@nanohermes/proto/session/v1/search_pb";
import { catchUp, type SearchDeps } from "./indexer.ts";
import { discover } from "./modes.ts";
import { SPEAKERS } from "./tables.ts";

const MAX_QUERY_CHARS = 500;
const DEFAULT_SESSIONS = 20;
const MAX_SESSIONS = 50;

export function searchHandlers(deps: SearchDeps): Handlers<typeof SearchService> {
  return {
    async searchSessions({ query, limit }, call) {
      if (!query.trim() || query.length > MAX_QUERY_CHARS) {
        throw invalid(`The query must have 1 to ${MAX_QUERY_CHARS} characters.`);
      }
      const complete = await catchUp(deps, call);
      const [db, { userId }] = [deps.database.as(call.caller), call.caller];
      const scope = { db, userId, askingSession: "", roles: SPEAKERS, agent: undefined };
      const most = Math.min(limit || DEFAULT_SESSIONS, MAX_SESSIONS);
      const { results } = await discover(scope, forTextColumn(query.trim()), most);
      const sessions = results.map((found) => ({
        sessionId: found.session_id,
        title: found.title,
        updateTime: timestampFromDate(found.last_used_at),
        matchCount: Number(found.match_count),
        excerpts: found.matches.map(({ role, content }) => ({ role, text: content })),
      }));
      return { sessions, incomplete: !complete };
    },
  };
}
