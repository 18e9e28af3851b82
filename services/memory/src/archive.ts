import { invalid } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import { forTextColumn, oneLine } from "@nanohermes/platform/text";
import type { ArchiveService, SessionRecord } from "@nanohermes/proto/memory/v1/archive_pb";
import { MAX_LONG_TERM_CHARS, tidy } from "./content.ts";
import type { Deps } from "./deps.ts";
import { OWN } from "./places.ts";
import { syncProvider } from "./providers/sync.ts";
import type { Meaning } from "./recall/by-meaning.ts";
import { deleteRecords, isForgotten, markForgotten, selectRecords } from "./store/archive.ts";
import { insertEntries, lockEntries } from "./store/entries.ts";
import { findThreat } from "./threats.ts";

const MAX_PRIORITY = 5;
const PROTECTED_PRIORITY = 4;

function priorityOf(record: SessionRecord): number {
  const isMethod = [record.taskType, record.category].some((kind) => ["workflow", "troubleshooting"].includes(kind));
  const extras = +(record.importantCommands.length > 0) + +(record.importantFiles.length > 1);
  return Math.min(MAX_PRIORITY, 1 + 2 * +isMethod + 2 * +record.unresolved + extras);
}

/** The summary leads, because recall may have room for no more. */
function textOf(record: SessionRecord): string {
  const details = Object.entries({
    Outcome: [record.outcome, record.unresolved ? "unresolved" : ""],
    Asked: record.userIntents,
    Files: record.importantFiles,
    Commands: record.importantCommands,
    Skills: record.linkedSkills,
    Project: [record.projectTag],
  }).flatMap(([label, values]) => (values.some(Boolean) ? `${label}: ${values.filter(Boolean).join("; ")}.` : []));
  return oneLine(tidy([record.summary, ...details].join(" ")), MAX_LONG_TERM_CHARS);
}

export function archiveHandlers(deps: Deps, meaning: Meaning): Handlers<typeof ArchiveService> {
  const { database, settings } = deps;
  return {
    async archiveSession({ record }, { caller }) {
      if (!record?.sessionId || !record.summary.trim()) {
        throw invalid("A session's record needs its session_id and a summary.");
      }
      const [priority, content, sessionId] = [priorityOf(record), textOf(record), forTextColumn(record.sessionId)];
      const threat = findThreat(content);
      const objection = settings.memory_enabled ? threat : "memory is switched off in the settings";
      if (objection) return { priority, skippedReason: objection };
      const isProtected =
        priority >= PROTECTED_PRIORITY || record.unresolved || record.conflicting || record.linkedSkills.length > 0;
      const entry = { ...OWN, target: "session", position: 0, content, sessionId, replaces: [] } as const;
      return database
        .as(caller)
        .transaction()
        .execute(async (transaction) => {
          await lockEntries(transaction, caller);
          if (await isForgotten(transaction, caller, sessionId)) {
            return { priority, skippedReason: "the user had something from this session forgotten" };
          }
          const replaced = (await deleteRecords(transaction, caller, [sessionId])) > 0;
          const ids = await insertEntries(transaction, caller, [{ ...entry, ...caller, source: "sleep" }], null);
          const rows = ids.map((entry_id) => ({ entry_id, priority, protected: isProtected }));
          await transaction.insertInto("session_records").values(rows).execute();
          return { priority, replaced };
        });
    },

    pruneArchive: ({ dryRun, maxRows, maxAgeDays }, { caller }) =>
      database
        .as(caller)
        .transaction()
        .execute(async (transaction) => {
          await lockEntries(transaction, caller);
          const records = await selectRecords(transaction, caller, maxAgeDays || settings.archive.max_age_days);
          const expired = records.filter((record) => record.old && !record.protected);
          const excess = Math.max(0, records.length - expired.length - (maxRows || settings.archive.max_rows));
          const surplus = records.filter((record) => !record.old && !record.protected).slice(0, excess);
          const doomed = [...expired, ...surplus].map((record) => record.session_id);
          if (!dryRun) await deleteRecords(transaction, caller, doomed);
          return {
            expired: expired.length,
            surplus: surplus.length,
            spared: records.filter((record) => record.old && record.protected).length,
            remaining: records.length - doomed.length,
          };
        }),

    syncProvider: (_request, { caller }) => syncProvider(deps, caller),

    backfillEmbeddings: (_request, call) => meaning.backfill(call),

    // What the agent was asked to remember there is the user's own, and stays.
    forgetSession: (request, { caller }) =>
      database
        .as(caller)
        .transaction()
        .execute(async (transaction) => {
          const sessionIds = [forTextColumn(request.sessionId)];
          await lockEntries(transaction, caller);
          await markForgotten(transaction, caller, sessionIds);
          return { forgotten: await deleteRecords(transaction, caller, sessionIds) };
        }),
  };
}
