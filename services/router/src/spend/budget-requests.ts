import { type Caller, requireOperator } from "@nanohermes/platform/caller";
import { invalid, refused } from "@nanohermes/platform/errors";
import { oneLine } from "@nanohermes/platform/text";
import type { SetBudgetRequest } from "@nanohermes/proto/spend/v1/budgets_pb";
import { type Limit, MAX_NAME_LENGTH, type Meter, PERIODS, SCOPES, type Scope, storable, UNITS } from "./limits.ts";
import { CURRENCY, MAX_AMOUNT, missingRate, perDollar, type SpendSettings } from "./settings.ts";

type Named<Names extends keyof SetBudgetRequest> = Pick<SetBudgetRequest, Names>;

function oneOf<Choice extends string>(name: string, value: string, choices: readonly Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw invalid(`The ${name} must be one of ${choices.join(", ")}, not "${oneLine(value, 40)}".`);
}

function idFrom(name: string, id: string): string {
  if (id && storable(id) === id && !/\p{Cc}/u.test(id)) return id;
  throw invalid(`Name the ${name} by its id: one line of at most ${MAX_NAME_LENGTH} characters.`);
}

/** A tenant's own limits are kept in that tenant, so naming it as the subject is enough. */
export function tenantFrom({ tenant, scope, subject }: Named<"tenant" | "scope" | "subject">, caller: Caller): string {
  const named = scope === "tenant" && subject ? subject : tenant;
  if (tenant && tenant !== named) throw invalid("Two different tenants are named. Name only one.");
  if (!named || named === caller.tenantId) return caller.tenantId;
  requireOperator(caller, "name another tenant");
  return idFrom("tenant", named);
}

export function subjectFrom(request: Named<"scope" | "subject">): { scope: Scope; subject: string } {
  const scope = oneOf("scope", request.scope, SCOPES);
  return { scope, subject: idFrom(scope, request.subject) };
}

export function meterFrom(request: Named<"scope" | "subject" | "period" | "unit">): Meter {
  const who = subjectFrom(request);
  const [period, unit] = [oneOf("period", request.period, PERIODS), oneOf("unit", request.unit, UNITS)];
  if (unit === "requests" && period !== "minute") throw invalid("Requests can only be limited per minute.");
  if (unit === "money" && period === "minute") throw invalid("Money can be limited per day, per month or in total.");
  return { ...who, period, unit };
}

export function limitFrom(request: SetBudgetRequest, settings: SpendSettings): Limit {
  const meter = meterFrom(request);
  const amount = request.limit ?? Number.NaN;
  if (!(amount >= 0 && amount <= MAX_AMOUNT)) throw invalid("The limit must be a number from 0 to 10^15.");
  if (meter.unit !== "money") {
    if (!Number.isInteger(amount)) throw invalid(`A limit on ${meter.unit} must be a whole number.`);
    if (request.currency) throw invalid(`A limit on ${meter.unit} has no currency.`);
    return { ...meter, amount, currency: "" };
  }
  const currency = request.currency.toUpperCase() || settings.currency;
  if (!CURRENCY.test(currency)) throw invalid("The currency must be a code of three letters, such as CNY.");
  if (!perDollar(settings, currency)) throw refused(missingRate(currency));
  return { ...meter, amount, currency };
}
