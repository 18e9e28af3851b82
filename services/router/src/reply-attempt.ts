import { create, toJsonString } from "@bufbuild/protobuf";
import { PartSchema } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { type GenerateRequest, type Reply, ReplySchema } from "@nanohermes/proto/router/v1/router_pb";
import { estimateMessages, estimateText, estimateTools } from "@nanohermes/proto/token-estimate";
import { attempt } from "./attempt.ts";
import { wireName } from "./calls.ts";
import type { Tally } from "./dispatch/job.ts";
import { createDraft, type Draft, isCharged, usageOf } from "./draft.ts";
import { type Exchange, exchangeBy } from "./exchange.ts";
import { redact } from "./failure-message.ts";
import { wellFormedJson } from "./json.ts";
import { ModelError } from "./model-error.ts";
import { buildPrompt } from "./prompt.ts";
import { encodeState } from "./provider-state.ts";
import { type Refused, refusalsIn } from "./refusals.ts";
import { finishReply } from "./reply.ts";
import type { Route } from "./routes.ts";
import type { Reader } from "./wire.ts";

export type ReplyItem =
  /** The same draft each time that it has grown, and once more when it is whole. */
  | { readonly case: "draft"; readonly value: Draft }
  /** Comes only before any draft. */
  | { readonly case: "retry"; readonly value: { readonly reason: string } }
  | { readonly case: "reply"; readonly value: Reply };

interface Outgoing {
  readonly body: string;
  createReader(draft: Draft): Reader;
}

/**
 * Asks one model on one account for a reply, which is the last item. It throws a ModelError to fail. It keeps
 * `tally.usage`, and leaves `tally.committed` to the caller, who knows what has been shown.
 */
export async function* replyAttempt(route: Route, request: GenerateRequest, tally: Tally): AsyncGenerator<ReplyItem> {
  let refused: Refused = { ...route.lacks };
  const write = (without: Refused): Promise<Outgoing> => writeRequest(route, request, tally.maxOutputTokens, without);
  let outgoing = await write(refused);
  for (;;) {
    const draft = createDraft();
    try {
      const reply = yield* ask(route, request, outgoing, draft, tally);
      recordRefusals(reply, refused);
      route.lacks.streamUsage ||= refused.streamUsage;
      route.lacks.streaming ||= refused.streaming;
      yield { case: "reply", value: reply };
      return;
    } catch (error) {
      const { body } = outgoing;
      for (const { what, reason } of draft.progress === 0 ? refusalsIn(error) : []) {
        if ((what === "images" || what === "seenImages") && request.exact) continue;
        outgoing = await write({ ...refused, [what]: true });
        if (outgoing.body === body) continue;
        refused = { ...refused, [what]: true };
        yield { case: "retry", value: { reason } };
        break;
      }
      if (outgoing.body === body) throw error;
    }
  }
}

export function estimateInput({ systemPrompt, tools, messages }: GenerateRequest): number {
  return estimateText(systemPrompt) + estimateTools(tools) + estimateMessages(messages);
}

async function writeRequest(
  route: Route,
  request: GenerateRequest,
  maxTokens: number | undefined,
  refused: Refused,
): Promise<Outgoing> {
  const { target } = route;
  const prompt = buildPrompt(request, route, maxTokens, refused);
  const wire =
    target.toolProtocol === "native"
      ? route.wire
      : (await import("./text-protocols/adapter.ts")).withTextTools(route.wire, target.toolProtocol, prompt);
  const body = wire.buildBody(prompt, target);
  if (refused.streaming) body.stream = false;
  if (refused.streaming || refused.streamUsage) body.stream_options = undefined;
  return { body: wellFormedJson(JSON.stringify(body)), createReader: wire.createReader };
}

async function* ask(
  { send, target, limits, log }: Route,
  request: GenerateRequest,
  { body, createReader }: Outgoing,
  draft: Draft,
  tally: Tally,
): AsyncGenerator<ReplyItem, Reply> {
  const debug = (message: string, json: () => string): void => {
    if (log.isLevelEnabled("debug")) log.debug({ provider: target.provider, body: redact(json(), target) }, message);
  };
  tally.signal?.throwIfAborted();
  debug("Model request", () => body);
  const item = { case: "draft", value: draft } as const;
  try {
    const open = (): Exchange => exchangeBy((signal) => send(body, signal));
    for await (const _ of attempt(open, createReader(draft), draft, limits, tally)) {
      if (draft.progress > 0) yield item;
    }
    restoreToolNames(draft, request);
    yield item;
    const reply = finishReply(draft, request, target);
    reply.usage = usageOf(draft, () => estimateInput(request));
    tally.usage = reply.usage;
    debug("Model reply", () => toJsonString(ReplySchema, reply));
    return reply;
  } catch (error) {
    if (error instanceof ModelError) {
      const { finish, parts } = draft;
      debug("Model attempt failed", () => JSON.stringify({ reason: error.message, finish, parts }));
    }
    throw error;
  } finally {
    if (isCharged(draft, tally.signal)) tally.usage ??= usageOf(draft, () => estimateInput(request));
  }
}

function restoreToolNames({ parts }: Draft, { tools }: GenerateRequest): void {
  for (const part of parts) {
    if (part.kind === "call") part.name = tools.find(({ name }) => wireName(name) === part.name)?.name ?? part.name;
  }
}

/** Kept in the history, so that later requests, from any replica, do not start with the same refusal. */
function recordRefusals({ message }: Reply, { signatures, images, seenImages }: Refused): void {
  if (!signatures && !images && !seenImages) return;
  const state = { voidsEarlier: signatures, refusedImages: images, refusedSeenImages: seenImages };
  const value = { providerState: encodeState(state) };
  message?.parts.push(create(PartSchema, { kind: { case: "reasoning", value } }));
}
