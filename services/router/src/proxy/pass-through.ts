import { withMembers } from "@nanohermes/platform/json-text";
import type { Tally } from "../dispatch/job.ts";
import { createDraft, usageOf } from "../draft.ts";
import { asObject, asText, type JsonObject, parseJson } from "../json.ts";
import { ModelError } from "../model-error.ts";
import { rawAttempt } from "../raw-attempt.ts";
import { refusalOf } from "../refusals.ts";
import { createResponseParser } from "../response-parser.ts";
import type { Route } from "../routes.ts";
import type { Target } from "../targets.ts";
import type { ClientRequest, Output } from "./client-request.ts";
import type { ClientFormat, Native } from "./format.ts";
import { createRendering } from "./rendering.ts";
import { isSealed, mayHoldSeals, type Seal, sealOf } from "./seal.ts";

const DATA_LINE = /^data: ?(.*)$/gm;

export function speaks({ apiMode, toolProtocol }: Target, format: ClientFormat): boolean {
  return apiMode === format.apiMode && toolProtocol === "native";
}

/** The attempts of one request on targets that speak its format. Unknown fields pass, both ways. */
export class PassThrough {
  readonly #format: ClientFormat;
  readonly #request: ClientRequest;
  #isUnsigned = false;
  /** The servers that have refused to be asked for usage. */
  readonly #refusedUsage: string[] = [];

  constructor(format: ClientFormat, request: ClientRequest) {
    this.#format = format;
    this.#request = request;
  }

  async *attempt(route: Route, tally: Tally): AsyncGenerator<Output> {
    const { target } = route;
    const { native } = this.#format;
    const request = this.#request;
    const { headers, inputTokens } = request;
    const streamed = request.body.stream === true;
    const seal = sealOf(target, "raw");
    const hasRefusedUsage = this.#refusedUsage.includes(target.baseUrl);
    const streamUsage = target.streamUsage && !route.lacks.streamUsage && !hasRefusedUsage;
    const changes = native.changesFor(
      request.body,
      streamUsage ? target : { ...target, streamUsage },
      tally.maxOutputTokens,
    );
    const body = bodyFor(native, request, target, changes, this.#isUnsigned);
    let misshapen = "";
    try {
      for await (const { kind, text } of rawAttempt(route, { endpoint: "chat", body, headers, inputTokens }, tally)) {
        if (streamed !== (kind === "events")) misshapen += text;
        else if (streamed) yield { chunk: editEvents(text, native, seal, request), streamed, target };
        else yield { chunk: sealed(text, native, seal), streamed, target };
      }
    } catch (error) {
      if (!(error instanceof ModelError) || tally.committed) throw error;
      // Options that the client set are its own to mend.
      const ofUsage =
        changes.stream_options && !request.body.stream_options ? refusalOf(error, "streamUsage") : undefined;
      const refusal = ofUsage ?? refusalOf(error, "signatures");
      if (ofUsage) this.#refusedUsage.push(target.baseUrl);
      else if (refusal && bodyFor(native, request, target, changes, true) !== body) this.#isUnsigned = true;
      else throw error;
      throw new ModelError(error.kind, error.message, { ...error.facts, mended: refusal?.reason });
    }
    if (hasRefusedUsage) route.lacks.streamUsage = true;
    if (misshapen) yield { chunk: reshape(misshapen, this.#format, request, route), streamed, target };
  }
}

/** The client's own text, with the target's name for the model and only the target's signatures. */
export function bodyFor(
  native: Native,
  { text }: ClientRequest,
  target: Target,
  changes: JsonObject,
  isUnsigned = false,
): string {
  const members = { model: target.model, ...changes };
  if (!isUnsigned && !mayHoldSeals(text)) return withMembers(text, members);
  const seal = sealOf(target, "raw");
  let isChanged = false;
  function reopen(token: string): string | undefined {
    // One with no seal never came through here, so only the provider can tell whose it is.
    const own = isUnsigned ? undefined : isSealed(token) ? seal.unwrap(token) : token;
    isChanged ||= own !== token;
    return own;
  }
  const reopened = native.reopenSignatures({ ...asObject(parseJson(text)), ...changes }, reopen, target);
  return withMembers(text, isChanged ? { ...members, ...reopened } : members);
}

function sealed(json: string, native: Native, seal: Seal): string {
  if (!native.signatureHint.test(json)) return json;
  const value = asObject(parseJson(json));
  const slots = native.signaturesIn(value).filter(([holder, name]) => asText(holder[name]));
  for (const [holder, name] of slots) holder[name] = seal.wrap(asText(holder[name]));
  return slots.length > 0 ? JSON.stringify(value) : json;
}

function editEvents(text: string, native: Native, seal: Seal, { body }: ClientRequest): string {
  const wanted = native.withoutUnasked?.(text, body) ?? text;
  if (!native.signatureHint.test(wanted)) return wanted;
  return wanted.replace(DATA_LINE, (_line, json: string) => `data: ${sealed(json, native, seal)}`);
}

/** For a server that streams when it is asked not to, or the reverse. */
function reshape(response: string, format: ClientFormat, request: ClientRequest, { wire, target }: Route): string {
  const draft = createDraft();
  const reader = wire.createReader(draft);
  const parser = createResponseParser(reader, draft);
  parser.feed(response);
  parser.end();
  reader.end?.();
  const usage = usageOf(draft, () => request.inputTokens);
  return createRendering(format, request.body, target).finish(draft, usage);
}
