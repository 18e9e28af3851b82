import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, RpcError } from "@nanohermes/platform/errors";
import { withMembers } from "@nanohermes/platform/json-text";
import type { Call } from "@nanohermes/platform/rpc";
import type { EmbedRequest, EmbedResponseSchema } from "@nanohermes/proto/router/v1/proxy_pb";
import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import type { Deps } from "../deps.ts";
import type { Job } from "../dispatch/job.ts";
import { asCount, asObject, asObjects, parseJson } from "../json.ts";
import { ModelError } from "../model-error.ts";
import { rawAttempt } from "../raw-attempt.ts";
import { type ClientRequest, type Output, readRequest } from "./client-request.ts";
import { Field } from "./field.ts";

type Embedded = MessageInitShape<typeof EmbedResponseSchema>;

const DEFAULT_MODEL = "embedding";
const CODES = new Map<FailureKind, Code>([
  [FailureKind.NOT_CONFIGURED, Code.FAILED_PRECONDITION],
  [FailureKind.NOT_ALLOWED, Code.FAILED_PRECONDITION],
  [FailureKind.BUDGET, Code.RESOURCE_EXHAUSTED],
  [FailureKind.THROTTLED, Code.RESOURCE_EXHAUSTED],
  [FailureKind.RATE_LIMIT, Code.RESOURCE_EXHAUSTED],
  [FailureKind.BAD_REQUEST, Code.INVALID_ARGUMENT],
  [FailureKind.CONTEXT_OVERFLOW, Code.INVALID_ARGUMENT],
  [FailureKind.CONTENT_FILTER, Code.INVALID_ARGUMENT],
  [FailureKind.UNSUPPORTED, Code.INVALID_ARGUMENT],
]);

export function embeddingsJob(model: string, { text, body, inputTokens }: ClientRequest): Job<Output> {
  const { input } = body;
  if (!(typeof input === "string" || Array.isArray(input)) || input.length === 0) {
    new Field(input, "input").refuse("must be a string or an array, and not empty");
  }
  return {
    model,
    operation: "embeddings",
    conversation: () => "",
    estimate: { inputTokens, maxOutputTokens: 0 },
    async *attempt(route, tally) {
      const { target } = route;
      const raw = { endpoint: "embeddings", body: withMembers(text, { model: target.model }), inputTokens } as const;
      for await (const item of rawAttempt(route, raw, tally)) {
        if (item.kind !== "body" || !Array.isArray(item.json.data)) {
          throw new ModelError(FailureKind.SERVER_ERROR, "Its reply holds no embeddings.");
        }
        yield { chunk: item.text, streamed: false, target };
      }
    },
  };
}

export async function embed({ dispatch }: Deps, { texts, model }: EmbedRequest, call: Call): Promise<Embedded> {
  const request = readRequest({ body: Buffer.from(JSON.stringify({ input: texts })), headers: {} });
  let embedded: Embedded = {};
  for await (const progress of dispatch(embeddingsJob(model || DEFAULT_MODEL, request), call)) {
    if (progress.kind === "item") embedded = vectorsOf(progress.item, texts.length);
    if (progress.kind !== "failure") continue;
    throw new RpcError(CODES.get(progress.failure.kind) ?? Code.UNAVAILABLE, progress.failure.message);
  }
  return embedded;
}

function vectorsOf({ chunk, target }: Output, count: number): Embedded {
  const model = `${target.provider}/${target.model}`;
  const entries = asObjects(asObject(parseJson(chunk)).data).toSorted((a, b) => asCount(a.index) - asCount(b.index));
  const vectors = entries.map(({ embedding }) => embedding).filter(isVector);
  if (vectors.length === count) return { model, vectors: vectors.map((values) => ({ values })) };
  throw new RpcError(Code.UNAVAILABLE, `${model} gave ${vectors.length} vectors for ${count} texts.`);
}

const isVector = (value: unknown): value is number[] =>
  Array.isArray(value) && value.length > 0 && value.every(Number.isFinite);
