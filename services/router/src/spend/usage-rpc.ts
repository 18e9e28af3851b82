import type { MessageInitShape } from "@bufbuild/protobuf";
import { isOperator, requireAdmin, SERVICE_CALLER } from "@nanohermes/platform/caller";
import { invalid } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import type { InsightsService, ShareSchema, TotalsSchema } from "@nanohermes/proto/spend/v1/insights_pb";
import { NO_SUMS, type Sums } from "./batch.ts";
import type { SpendDeps } from "./deps.ts";
import { storable } from "./limits.ts";
import { perDollar } from "./settings.ts";
import { type Dimension, selectReport, selectSessionSums } from "./store.ts";

const DEFAULT_DAYS = 30;
const MAX_DAYS = 3660;

const dayOf = (ms: number): string => new Date(ms).toISOString().slice(0, 10);

function add(rows: readonly Sums[]): Sums {
  const total = { ...NO_SUMS };
  for (const name of Object.keys(total) as (keyof Sums)[]) for (const row of rows) total[name] += row[name];
  return total;
}

/** The router's part of the insights. The gateway adds tools, skills and titles. */
export function usageHandlers({ ledgers, settings, now }: SpendDeps): Handlers<typeof InsightsService> {
  function totalsOf(sums: Sums): MessageInitShape<typeof TotalsSchema> {
    const { currency } = settings;
    const amount = sums.usd * (perDollar(settings, currency) as number);
    return {
      calls: BigInt(sums.calls),
      inputTokens: BigInt(sums.input_tokens),
      cachedTokens: BigInt(sums.cached_tokens),
      cacheWriteTokens: BigInt(sums.cache_write_tokens),
      outputTokens: BigInt(sums.output_tokens),
      cacheHitRate: sums.input_tokens > 0 ? sums.cached_tokens / sums.input_tokens : 0,
      cost: sums.calls > sums.unpriced_calls ? { amount, currency, partial: sums.unpriced_calls > 0 } : undefined,
      unpricedCalls: BigInt(sums.unpriced_calls),
      estimatedCalls: BigInt(sums.estimated_calls),
    };
  }

  return {
    async getInsights({ days, source, everyone }, { caller }) {
      if (everyone) requireAdmin(caller, "see everyone's usage");
      const everyTenant = everyone && isOperator(caller);
      if (days > MAX_DAYS) throw invalid(`The days must be from 1 to ${MAX_DAYS}.`);
      await ledgers.syncEverywhere(caller.tenantId, everyTenant);
      const firstDay = dayOf(now() - ((days || DEFAULT_DAYS) - 1) * 86_400_000);
      const db = ledgers.dbOf((everyTenant ? SERVICE_CALLER : caller).tenantId);
      const report = await selectReport(db, everyone ? null : caller.userId, firstDay, storable(source));
      const by = (dimension: Dimension): MessageInitShape<typeof ShareSchema>[] =>
        report.shares.flatMap((row) =>
          row[dimension] === null ? [] : { name: row[dimension], totals: totalsOf(row) },
        );
      return {
        firstDay,
        lastDay: dayOf(now()),
        totals: totalsOf(add(report.shares.filter(({ day }) => day !== null))),
        sessionCount: BigInt(report.sessionCount),
        models: by("model"),
        sources: by("source"),
        users: by("person"),
        days: by("day"),
        topSessions: report.sessions.map((row) => ({ name: row.session_id, totals: totalsOf(row) })),
      };
    },
    async getSessionUsage({ sessionId }, { caller }) {
      await ledgers.syncEverywhere(caller.tenantId);
      const rows = await selectSessionSums(ledgers.dbOf(caller.tenantId), storable(sessionId));
      return { totals: totalsOf(add(rows.filter(({ user_id }) => user_id === caller.userId))) };
    },
  };
}
