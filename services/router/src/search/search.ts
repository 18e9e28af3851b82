import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, RpcError, refused } from "@nanohermes/platform/errors";
import type { Call } from "@nanohermes/platform/rpc";
import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import type { SearchWebRequest, SearchWebResponseSchema } from "@nanohermes/proto/router/v1/web_search_pb";
import { pseudonymsOf } from "../access/hashing.ts";
import type { Core } from "../core.ts";
import type { Dispatch } from "../dispatch/job.ts";
import type { Findings } from "./dialect.ts";
import { searchJob } from "./job.ts";
import { searchersIn } from "./searchers.ts";

const OWN_LIMITS = [FailureKind.BUDGET, FailureKind.THROTTLED];

export async function searchWeb(
  core: Core,
  dispatch: Dispatch,
  asked: SearchWebRequest,
  call: Call,
): Promise<MessageInitShape<typeof SearchWebResponseSchema>> {
  const directory = await core.directory();
  const { redactPii } = await core.access.of(call.caller);
  const query = redactPii ? pseudonymsOf(core.platform.config, call.caller).hide(asked.query) : asked.query;
  const reasons: string[] = [];
  for (const { provider, model } of searchersIn(directory)) {
    let findings: Findings | undefined;
    for await (const progress of dispatch(searchJob(directory, model, { ...asked, query }), call)) {
      if (progress.kind === "item") findings = progress.item;
      if (progress.kind !== "failure") continue;
      const { kind, message } = progress.failure;
      if (OWN_LIMITS.includes(kind)) throw new RpcError(Code.RESOURCE_EXHAUSTED, message);
      reasons.push(`${provider}: ${message}`);
    }
    if (findings) return { provider, hits: [...findings.hits], answer: findings.answer };
  }
  throw refused(reasons.join(" ") || "None of the model providers in use can search.");
}
