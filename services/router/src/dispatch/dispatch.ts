import { create } from "@bufbuild/protobuf";
import type { Call } from "@nanohermes/platform/rpc";
import { FailureKind, FailureSchema } from "@nanohermes/proto/router/v1/router_pb";
import QuickLRU from "quick-lru";
import { describeRefusal, permitted } from "../access/rules.ts";
import { describeError } from "../failure-message.ts";
import type { Dispatch, Job, Progress } from "./job.ts";
import { reportFailure } from "./report.ts";
import type { DispatchParts, Run, Setback } from "./run.ts";
import { isAvailable, tryUpstream } from "./try-upstream.ts";

/** Another model is not the cure for these: the caller must shorten, rephrase or wait for its own limit. */
const FINAL = [
  FailureKind.CONTEXT_OVERFLOW,
  FailureKind.CONTENT_FILTER,
  FailureKind.OUTPUT_LIMIT,
  FailureKind.BUDGET,
  FailureKind.THROTTLED,
];

export function createDispatch(parts: DispatchParts): Dispatch {
  /** The fallback that each conversation has been told of, so that every step of a turn does not say it again. */
  const told = new QuickLRU<string, string>({ maxSize: 1000, maxAge: 600_000 });

  return async function* <Item>(job: Job<Item>, call: Call): AsyncGenerator<Progress<Item>> {
    const directory = await parts.directory();
    const chain = directory.resolve(job.model);
    if ("fix" in chain) {
      const kind = chain.isUnknown ? FailureKind.MODEL_NOT_FOUND : FailureKind.NOT_CONFIGURED;
      yield { kind: "failure", failure: create(FailureSchema, { kind, message: chain.fix }) };
      return;
    }
    const [first] = chain.upstreams;
    // Another model's vectors or token counts would be wrong without looking it.
    const able = chain.upstreams.filter(({ pricedAs }) => job.operation === "chat" || pricedAs === first.pricedAs);
    const upstreams = permitted(await parts.access.of(call.caller), able);
    if (upstreams.length === 0) {
      const failure = create(FailureSchema, { kind: FailureKind.NOT_ALLOWED, message: describeRefusal(able) });
      yield { kind: "failure", failure };
      return;
    }
    const run: Run<Item> = {
      parts,
      job,
      call,
      setbacks: [],
      wasAdmitted: false,
      committed: false,
      retriedUsage: undefined,
    };
    let last: Setback | undefined;

    for (const [index, upstream] of upstreams.entries()) {
      if (last) {
        const reason = describeError(last.error, last.target);
        const { provider, model } = upstream.target;
        const conversation = job.conversation();
        const listener = conversation && `${call.caller.tenantId} ${call.caller.userId} ${conversation}`;
        parts.failover.fellBack(last.target.provider, last.error.kind);
        if (!last.wasSkipped) yield { kind: "retry", reason: `${last.target.model} failed.`, delayMs: 0 };
        if (!last.wasSkipped || told.get(listener) !== upstream.id) {
          yield { kind: "notice", text: `${reason} Using ${provider}/${model} in place of ${last.target.model}.` };
        }
        if (listener) told.set(listener, upstream.id);
      }
      const isHealthyLeft = upstreams.slice(index + 1).some((later) => isAvailable(parts.health, later));
      last = yield* tryUpstream(run, upstream, upstreams.length === 1 ? "none" : isHealthyLeft ? "healthy" : "spent");
      if (!last) return;
      const { kind } = last.error;
      if (run.committed || FINAL.includes(kind) || (kind === FailureKind.UNSUPPORTED && index === 0)) {
        yield { kind: "failure", failure: reportFailure(run, directory, last) };
        return;
      }
    }
    yield { kind: "failure", failure: reportFailure(run, directory, undefined) };
  };
}
