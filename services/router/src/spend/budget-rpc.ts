import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { type Caller, isAdmin, requireAdmin, requireOperator } from "@nanohermes/platform/caller";
import { Code, RpcError, refused } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import { formatPeriod } from "@nanohermes/proto/amounts";
import type { BudgetSchema, BudgetService } from "@nanohermes/proto/spend/v1/budgets_pb";
import { limitFrom, meterFrom, subjectFrom, tenantFrom } from "./budget-requests.ts";
import type { SpendDeps } from "./deps.ts";
import { indexLimits, type Limit, type Meter, SCOPES, subjectsOf, windowsAt } from "./limits.ts";
import { missingRate, perDollar } from "./settings.ts";
import {
  type Db,
  deleteLimit,
  type Standing,
  selectLimits,
  selectSessionSums,
  selectStandings,
  upsertLimit,
} from "./store.ts";

type Budget = MessageInitShape<typeof BudgetSchema>;
type Subject = Pick<Meter, "scope" | "subject">;

/** A tenant's own limit is what holds its admins back. */
function requireRightToChange(caller: Caller, scope: string): void {
  if (scope === "tenant") requireOperator(caller, "change a tenant's limit");
  else requireAdmin(caller, "change a limit");
}

function budgetOf({ scope, subject, period, unit, amount, currency }: Limit): Omit<Budget, "$typeName"> {
  return { scope, subject, period, unit, limit: amount, currency, isDefault: subject === "" };
}

async function maySee(db: Db, caller: Caller, { scope, subject }: Subject): Promise<boolean> {
  if (isAdmin(caller) || subjectsOf(caller)[scope] === subject) return true;
  return (
    scope === "session" && (await selectSessionSums(db, subject)).every(({ user_id }) => user_id === caller.userId)
  );
}

export function budgetHandlers({ ledgers, settings, now }: SpendDeps): Handlers<typeof BudgetService> {
  async function withUse(db: Db, entries: readonly { limit: Limit; subject: string }[]): Promise<Budget[]> {
    const windows = windowsAt(now());
    const meters = entries.map(({ limit, subject }) => ({ ...limit, subject }));
    const standings = await selectStandings(db, meters, windows);
    return entries.map(({ limit, subject }, place) => {
      const { spent, estimated } = standings[place] as Standing;
      const rate = perDollar(settings, limit.currency);
      if (!rate) throw refused(missingRate(limit.currency));
      const { endsAt } = windows[limit.period];
      const use = { used: (spent + estimated) * rate, estimated: estimated * rate };
      return { ...budgetOf(limit), subject, ...use, resetTime: endsAt && timestampFromDate(endsAt) };
    });
  }

  return {
    async listBudgets(request, { caller }) {
      const tenantId = tenantFrom(request, caller);
      const only = request.scope || request.subject ? subjectFrom(request) : undefined;
      const db = ledgers.dbOf(tenantId);
      await ledgers.syncEverywhere(tenantId);
      if (only && !(await maySee(db, caller, only))) {
        throw new RpcError(Code.PERMISSION_DENIED, `Only an admin may see the limits of that ${only.scope}.`);
      }
      const stored = await selectLimits(db);
      const limitsOf = indexLimits(settings.defaults, stored);
      const own = subjectsOf(tenantId === caller.tenantId ? caller : { tenantId, userId: "" });
      const subjects = SCOPES.flatMap((scope) => {
        const others = isAdmin(caller) && !request.onlyOwn ? stored.filter((limit) => limit.scope === scope) : [];
        const ids = new Set([own[scope], ...others.map(({ subject }) => subject)]);
        return [...ids].flatMap((subject) => (subject ? { scope, subject } : []));
      });
      const entries = (only ? [only] : subjects).flatMap(({ scope, subject }) =>
        limitsOf(scope, subject).map((limit) => ({ limit, subject })),
      );
      return { budgets: await withUse(db, entries), defaults: Object.values(settings.defaults).flat().map(budgetOf) };
    },
    async setBudget(request, { caller }) {
      requireRightToChange(caller, request.scope);
      const limit = limitFrom(request, settings);
      const tenantId = tenantFrom(request, caller);
      await upsertLimit(ledgers.dbOf(tenantId), limit);
      await ledgers.syncEverywhere(tenantId);
      const [budget] = await withUse(ledgers.dbOf(tenantId), [{ limit, subject: limit.subject }]);
      return { budget };
    },
    async unsetBudget(request, { caller }) {
      requireRightToChange(caller, request.scope);
      const meter = meterFrom(request);
      const tenantId = tenantFrom(request, caller);
      if (!(await deleteLimit(ledgers.dbOf(tenantId), meter))) {
        const name = `limit of its own on ${meter.unit} ${formatPeriod(meter.period)}`;
        const fix = `Defaults are changed in the configuration, under budgets.${meter.scope}.`;
        throw new RpcError(Code.NOT_FOUND, `The ${meter.scope} ${meter.subject} has no ${name}. ${fix}`);
      }
      await ledgers.syncEverywhere(tenantId);
      return {};
    },
  };
}
