import type { MessageInitShape } from "@bufbuild/protobuf";
import { invalid } from "@nanohermes/platform/errors";
import type { Call } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import { Endpoint, type ForwardRequest, type ForwardResponseSchema } from "@nanohermes/proto/router/v1/proxy_pb";
import type { Deps } from "../deps.ts";
import type { Job } from "../dispatch/job.ts";
import { checkMediaUrls } from "../media-urls.ts";
import { type ClientRequest, conversationOf, type Output, readRequest } from "./client-request.ts";
import { countTokens } from "./count-tokens.ts";
import { embeddingsJob } from "./embeddings.ts";
import { Field } from "./field.ts";
import type { ClientFormat } from "./format.ts";
import { chat } from "./formats/chat/index.ts";
import { messages } from "./formats/messages/index.ts";
import { responses } from "./formats/responses/index.ts";
import { PassThrough, speaks } from "./pass-through.ts";
import { translate } from "./translate.ts";

type Item = MessageInitShape<typeof ForwardResponseSchema>;

const FORMATS = new Map<Endpoint, ClientFormat>([
  [Endpoint.CHAT_COMPLETIONS, chat],
  [Endpoint.RESPONSES, responses],
  [Endpoint.MESSAGES, messages],
]);
const SPAN_DETAILS = { ofRequest: () => ({ "nanohermes.purpose": "proxy" }) };
const MAX_HEADER_LENGTH = 400;

export async function* forward(
  { dispatch, judgeUrl }: Deps,
  forwarded: ForwardRequest,
  call: Call,
): AsyncGenerator<Item> {
  const request = readRequest(forwarded);
  await checkMediaUrls(request.body, judgeUrl);
  const notices: string[] = [];
  let hasHead = false;
  for await (const progress of dispatch(jobOf(forwarded, request, call), call)) {
    if (progress.kind === "notice") notices.push(progress.text);
    if (progress.kind === "failure") yield { failure: progress.failure };
    if (progress.kind !== "item") continue;
    const { chunk, streamed } = progress.item;
    yield hasHead ? { chunk } : { chunk, head: { streamed, headers: headersOf(progress.item, notices) } };
    hasHead = true;
  }
}

function jobOf(forwarded: ForwardRequest, request: ClientRequest, { caller }: Call): Job<Output> {
  const { endpoint, model } = forwarded;
  if (endpoint === Endpoint.EMBEDDINGS) return embeddingsJob(model, request);
  if (endpoint === Endpoint.COUNT_TOKENS) return countTokens(model, request);
  const format = FORMATS.get(endpoint);
  if (!format) throw invalid(`The router does not serve endpoint ${endpoint}.`);
  const body = new Field(request.body);
  body.at("stream").flag();
  const pass = new PassThrough(format, request);
  return {
    model,
    conversation: () => `${caller.tenantId}/${caller.userId}/${conversationOf(request, forwarded.conversation)}`,
    operation: "chat",
    details: SPAN_DETAILS,
    estimate: { inputTokens: request.inputTokens, maxOutputTokens: format.check(body) },
    // Each attempt chooses for itself, since a fallback may speak another format.
    attempt(route, tally) {
      const own = route.asChat && format === chat ? route.asChat : route;
      return speaks(own.target, format) ? pass.attempt(own, tally) : translate(format, request, route, tally);
    },
  };
}

function headersOf({ target, ignored }: Output, notices: readonly string[]): Record<string, string> {
  const headers: Record<string, string> = { "x-nanohermes-model": headerText(`${target.provider}/${target.model}`) };
  if (ignored?.size) headers["x-nanohermes-ignored"] = headerText([...ignored].join(", "));
  if (notices.length > 0) headers["x-nanohermes-notice"] = headerText(notices.join(" "));
  return headers;
}

function headerText(text: string): string {
  return oneLine(text.toWellFormed(), MAX_HEADER_LENGTH).replace(/[^ -~]+/g, encodeURIComponent);
}
