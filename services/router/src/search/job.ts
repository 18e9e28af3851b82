import { create } from "@bufbuild/protobuf";
import { UsageSchema } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import type { SearchWebRequest } from "@nanohermes/proto/router/v1/web_search_pb";
import { classifySendError } from "../classify.ts";
import type { Job } from "../dispatch/job.ts";
import { bodyOf } from "../http-fetch.ts";
import { asCount, asObject, type JsonObject, parseJson } from "../json.ts";
import { ModelError } from "../model-error.ts";
import type { Directory } from "../names/directory.ts";
import type { Route } from "../routes.ts";
import type { Dialect, Findings } from "./dialect.ts";
import { type DialectName, dialectOf } from "./searchers.ts";

const TIME_LIMIT_MS = 60_000;
/** The pages that a search finds are charged as input. */
const ESTIMATE = { inputTokens: 8000, maxOutputTokens: 4000 };
const ADVICE = "Check that the account and the model may search, or set auxiliary.web_search.";

const LOADERS: Readonly<Record<DialectName, () => Promise<Dialect>>> = {
  zhipu: async () => (await import("./zhipu.ts")).zhipu,
  anthropic: async () => (await import("./anthropic.ts")).anthropic,
  openai: async () => (await import("./responses.ts")).openai,
  dashscope: async () => (await import("./responses.ts")).dashscope,
};

export function searchJob(directory: Directory, model: string, request: SearchWebRequest): Job<Findings> {
  return {
    model,
    operation: "search",
    conversation: () => "",
    estimate: ESTIMATE,
    async *attempt(route, tally) {
      const name = dialectOf(directory, route.target);
      if (!name) throw new ModelError(FailureKind.UNSUPPORTED, "It has no web search.");
      const dialect = await LOADERS[name]();
      const deadline = AbortSignal.timeout(TIME_LIMIT_MS);
      const signal = tally.signal ? AbortSignal.any([tally.signal, deadline]) : deadline;
      try {
        const body = await exchange(
          dialect,
          route,
          dialect.buildBody(request, route.target, tally.maxOutputTokens),
          signal,
        );
        const { input_tokens, output_tokens } = asObject(body.usage);
        tally.usage = create(UsageSchema, { inputTokens: asCount(input_tokens), outputTokens: asCount(output_tokens) });
        yield dialect.read(body);
      } catch (cause) {
        tally.signal?.throwIfAborted();
        if (deadline.aborted) throw harmless(`No answer within ${TIME_LIMIT_MS / 1000} s`);
        const error = cause instanceof ModelError ? cause : classifySendError(cause);
        throw error.facts.status === 401 ? error : harmless(error.message);
      }
    },
  };
}

/** Search has permissions, quotas and outages of its own, which must not rest an account that conversations use. */
const harmless = (detail: string): ModelError =>
  new ModelError(FailureKind.BAD_REQUEST, detail, { advice: ADVICE, maxRetries: 0 });

async function exchange(dialect: Dialect, route: Route, body: JsonObject, signal: AbortSignal): Promise<JsonObject> {
  const { target, fetch, limits } = route;
  const send = await dialect.connect(target, { fetch, timeout: 2 * TIME_LIMIT_MS, maxRetries: 0, logLevel: "off" });
  let text = "";
  for await (const piece of bodyOf(await send(JSON.stringify(body), signal)).setEncoding("utf8")) {
    text += piece;
    if (text.length > limits.max_response_bytes) throw harmless("The reply passed router.max_response_bytes");
  }
  return asObject(parseJson(text));
}
