import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { Caller } from "@nanohermes/platform/caller";
import { Code, invalid, RpcError, systemCode } from "@nanohermes/platform/errors";
import { forTextColumn, oneLine } from "@nanohermes/platform/text";
import { type Session, SessionState } from "@nanohermes/proto/session/v1/session_pb";
import { announceFacts, wakeWorkers } from "../announce.ts";
import type { Deps, SessionHandlers } from "../deps.ts";
import { noSuchSession, sessionInUse } from "../errors.ts";
import { checkedName } from "../session-name.ts";
import { insertLeft } from "../store/facts.ts";
import { selectEvents } from "../store/log.ts";
import * as store from "../store/sessions.ts";
import type { Db } from "../tables.ts";

const DEFAULT_PAGE_SIZE = 50;
const MAX_PAGE_SIZE = 500;
const MAX_TITLE_LENGTH = 200;
const UNIQUE_VIOLATION = "23505";

type Names = "attach" | "leave" | "getSession" | "listSessions" | "updateSession" | "deleteSession";

/** A closed terminal chat keeps an announcement, such as a job's answer, until it is resumed. That is no open turn. */
async function holdsOnlyNews(db: Db, userId: string, { id, state, runner, headSeq }: Session): Promise<boolean> {
  if (state !== SessionState.RUNNING || !runner || headSeq < 2) return false;
  const [before, last] = (await selectEvents(db, userId, id, headSeq - 2))?.events ?? [];
  const isNews = last?.kind.case === "input" && last.kind.value.kind.case === "announcement";
  return isNews && before?.kind.case === "turnEnded";
}

export function sessionHandlers({ database, bus }: Deps): SessionHandlers<Names> {
  async function find(caller: Caller, by: "id" | "name", value: string): Promise<Session> {
    const session = await store.selectSession(database.as(caller), caller.userId, by, value);
    if (!session) throw noSuchSession(value);
    return session;
  }

  return {
    async attach(request, { caller }) {
      await store.updateRunner(database.as(caller), caller.userId, request);
      const session = await find(caller, "id", request.sessionId);
      if (session.runner !== request.runner) throw sessionInUse();
      if (session.state === SessionState.RUNNING) wakeWorkers(bus, session.id, session.runner, 0);
      return { session };
    },

    async leave({ sessionId }, { caller }) {
      if (await insertLeft(database.as(caller), caller.userId, forTextColumn(sessionId))) announceFacts(bus);
      return {};
    },

    getSession: async ({ session }, { caller }) => ({
      session: await find(caller, session.case === "sessionName" ? "name" : "id", session.value ?? ""),
    }),

    async listSessions({ pageSize, pageToken, namePrefix, workspace, title }, { caller }) {
      const size = Math.min(pageSize || DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE);
      const filter = { namePrefix, workspace, title, before: readPageToken(pageToken), limit: size + 1 };
      const found = await store.selectSessions(database.as(caller), caller.userId, filter);
      const last = found.length > size ? found[size - 1] : undefined;
      const nextPageToken = last?.updateTime ? `${timestampMs(last.updateTime)}.${last.id}` : "";
      const sessions = found.slice(0, size);
      for (const session of sessions) {
        if (await holdsOnlyNews(database.as(caller), caller.userId, session)) session.state = SessionState.IDLE;
      }
      return { sessions, nextPageToken };
    },

    async updateSession({ sessionId, title, name, generated }, { caller }) {
      const db = database.as(caller);
      if (title !== undefined) {
        const line = forTextColumn(oneLine(title, MAX_TITLE_LENGTH));
        await store.updateTitle(db, caller.userId, sessionId, line, !generated);
      }
      try {
        if (name !== undefined) await store.updateName(db, caller.userId, sessionId, name ? checkedName(name) : null);
      } catch (cause) {
        if (systemCode(cause) !== UNIQUE_VIOLATION) throw cause;
        throw new RpcError(Code.ALREADY_EXISTS, "Another session has that name. Choose another.", { cause });
      }
      return { session: await find(caller, "id", sessionId) };
    },

    async deleteSession({ sessionId }, { caller }) {
      if (!(await store.deleteSession(database.as(caller), caller.userId, sessionId))) throw noSuchSession(sessionId);
      return {};
    },
  };
}

function readPageToken(token: string): store.SessionFilter["before"] {
  if (!token) return undefined;
  const [, time, id] = /^(\d{1,14})\.(\w+)$/.exec(token) ?? [];
  if (time && id) return { updatedAt: new Date(Number(time)), id };
  throw invalid("That is not a page token. Use the one from the previous page.");
}
