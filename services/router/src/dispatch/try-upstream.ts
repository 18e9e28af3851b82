import { pause } from "@nanohermes/platform/retry";
import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import type { Account } from "../accounts/account.ts";
import { type Health, isAccountFault, type Rest } from "../accounts/health.ts";
import type { Limits } from "../config.ts";
import { describeError } from "../failure-message.ts";
import { ModelError } from "../model-error.ts";
import { retryDelayMs } from "../retry-policy.ts";
import type { Upstream } from "../targets.ts";
import type { Progress } from "./job.ts";
import type { Run, Setback } from "./run.ts";
import { tryAccount } from "./try-account.ts";

/** What else could serve the job: nothing at all, only models that are resting or have failed, or a healthy one. */
export type Alternatives = "none" | "spent" | "healthy";

export function isAvailable(health: Health, upstream: Upstream): boolean {
  const isOpen = (health.breakerOf(upstream)?.untilMs ?? 0) > Date.now();
  return !isOpen && upstream.accounts.some((account) => !health.cooldownOf(upstream, account));
}

/** Calls one model, on whichever accounts and as often as is worth it. Gives the last setback, unless it succeeds. */
export async function* tryUpstream<Item>(
  run: Run<Item>,
  upstream: Upstream,
  alternatives: Alternatives,
): AsyncGenerator<Progress<Item>, Setback | undefined> {
  const { parts, job, call } = run;
  const { health } = parts;
  const breaker = alternatives === "healthy" ? health.breakerOf(upstream) : undefined;
  if (breaker && !(await health.claimProbe(upstream))) return skip(run, upstream, breaker);
  const limits = alternatives === "healthy" ? hurried(parts.limits, breaker ? 0 : 1) : parts.limits;
  const failed = new Map<Account, ModelError>();
  const retried: ModelError[] = [];

  function pickAwake(): Promise<Account | undefined> {
    const awake = upstream.accounts.filter((one) => !failed.has(one) && !health.cooldownOf(upstream, one));
    return parts.picker.pick(upstream, awake, call.caller, job.conversation());
  }

  // A lone account is always tried: there is nothing to choose, and its own answer is the best that the caller can get.
  let account = alternatives === "none" && upstream.accounts.length === 1 ? upstream.accounts[0] : await pickAwake();
  account ??= yield* wakeOne(run, upstream, alternatives, limits);
  while (account) {
    const setback: Setback | undefined = yield* tryAccount(run, upstream, account);
    if (!setback) return undefined;
    const { error, target } = setback;
    failed.set(account, error);
    const other = isAccountFault(error) && !run.committed ? await pickAwake() : undefined;
    const [next, cause]: [Account, ModelError] = other ? [other, error] : soonestAfter(failed, account, error);
    const isHopeless = run.committed || (alternatives === "healthy" && cause.kind === FailureKind.TIMEOUT);
    const delayMs = other ? 0 : isHopeless ? undefined : retryDelayMs(cause, retried, limits);
    if (delayMs === undefined) {
      health.callFailed(upstream, error);
      return setback;
    }
    const reason = describeError(error, target);
    parts.log.info({ provider: target.provider, reason, delayMs }, "Retrying a model call");
    yield { kind: "retry", reason, delayMs };
    if (!other) {
      retried.push(cause);
      await pause(delayMs, call.signal);
    }
    account = next;
  }
  return run.setbacks.at(-1);
}

/** With a healthy fallback at hand, a long wait is worse than a cold cache. */
function hurried(limits: Limits, retries: number): Limits {
  return {
    ...limits,
    api_max_retries: Math.min(limits.api_max_retries, retries),
    retry_max_wait_seconds: Math.min(limits.retry_max_wait_seconds, limits.failover_wait_seconds),
  };
}

/** When every account has refused, the one to wait for is that whose rate limit ends first. */
function soonestAfter(
  failed: ReadonlyMap<Account, ModelError>,
  last: Account,
  error: ModelError,
): [Account, ModelError] {
  const limited = isAccountFault(error) ? [...failed].filter(([, { kind }]) => kind === FailureKind.RATE_LIMIT) : [];
  return limited.sort(([, a], [, b]) => (a.facts.retryAfterMs ?? 0) - (b.facts.retryAfterMs ?? 0))[0] ?? [last, error];
}

/** Every account is resting. A short stated wait is sat out, and our own guess is ignored if there is no other way. */
async function* wakeOne<Item>(
  run: Run<Item>,
  upstream: Upstream,
  alternatives: Alternatives,
  limits: Limits,
): AsyncGenerator<Progress<Item>, Account | undefined> {
  const resting = upstream.accounts.map((account) => ({
    account,
    rest: run.parts.health.cooldownOf(upstream, account),
  }));
  const waitMs = (rest: Rest | undefined): number => Math.max(0, Math.ceil((rest?.untilMs ?? 0) - Date.now()));
  const [first] = resting
    .filter(({ rest }) =>
      !rest || rest.isStated ? waitMs(rest) <= limits.retry_max_wait_seconds * 1000 : alternatives !== "healthy",
    )
    .sort((a, b) => waitMs(a.rest) - waitMs(b.rest));
  if (first?.rest?.isStated) {
    const delayMs = waitMs(first.rest);
    yield { kind: "retry", reason: describeError(new ModelError(first.rest.kind), upstream.target), delayMs };
    await pause(delayMs, run.call.signal);
  }
  if (!first) for (const { rest } of resting) if (rest) skip(run, upstream, rest);
  return first?.account;
}

function skip<Item>({ setbacks }: Run<Item>, upstream: Upstream, rest: Rest): Setback {
  const retryAfterMs = rest.isStated || !rest.account ? Math.max(1, Math.ceil(rest.untilMs - Date.now())) : undefined;
  const error = new ModelError(rest.kind, "", { retryAfterMs });
  const account = rest.account?.name ?? "";
  const setback = { upstream, target: { ...upstream.target, keySource: account }, account, error, wasSkipped: true };
  setbacks.push(setback);
  return setback;
}
