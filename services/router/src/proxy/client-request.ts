import { hash } from "node:crypto";
import { invalid } from "@nanohermes/platform/errors";
import { isObject } from "@nanohermes/platform/json-text";
import { parsedFrom } from "@nanohermes/platform/parsed-bytes";
import type { ForwardRequest } from "@nanohermes/proto/router/v1/proxy_pb";
import { estimateText } from "@nanohermes/proto/token-estimate";
import { asObject, asObjects, asText, type JsonObject, parseJson, wellFormedJson } from "../json.ts";
import type { Target } from "../targets.ts";
import type { HeaderMap } from "../wire.ts";

export interface ClientRequest {
  readonly text: string;
  readonly body: JsonObject;
  readonly headers: HeaderMap;
  /** An estimate. */
  readonly inputTokens: number;
}

/** Part of the answer to a client. */
export interface Output {
  readonly chunk: string;
  readonly streamed: boolean;
  readonly target: Target;
  /** Hints in the request that the target has no word for. */
  readonly ignored?: ReadonlySet<string>;
}

/** An image costs about this much, however long its base64 is. */
const IMAGE_TOKENS = 1600;
const INLINE_IMAGE = /(?:;base64,|"data": ?")(?=[\w+/\\]{1000})/g;
const OPENING_LENGTH = 2000;

export function readRequest({ body: bytes, headers }: Pick<ForwardRequest, "body" | "headers">): ClientRequest {
  // Trimming also drops a byte order mark.
  const given = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString().trimStart();
  const text = wellFormedJson(given);
  const body = (text === given && parsedFrom(bytes)) || parseJson(text);
  if (!isObject(body)) throw invalid("The request body must be a JSON object.");
  return { text, body, headers, inputTokens: estimateInput(text) };
}

function estimateInput(text: string): number {
  let tokens = estimateText(text);
  if (!text.includes("base64")) return tokens;
  for (const match of text.matchAll(INLINE_IMAGE)) {
    const start = match.index + match[0].length;
    tokens += IMAGE_TOKENS - Math.floor((text.indexOf('"', start) - start) / 4);
  }
  return Math.max(tokens, 1);
}

/** The client's name for its conversation, or else what every request of that conversation starts with. */
export function conversationOf({ body }: ClientRequest, header: string): string {
  const name = header || asText(body.prompt_cache_key) || asText(asObject(body.metadata).user_id) || openingOf(body);
  return hash("sha1", name, "base64url");
}

function openingOf({ messages, input, store }: JsonObject): string {
  // A stored response exists on one account only, and what continues it shares no text with it.
  if (!messages && store !== false) return "stored responses";
  const first = asObjects(messages ?? input).find(({ role }) => role === "user")?.content ?? input;
  // Text alone, since cache marks move from one request to the next.
  const texts = typeof first === "string" ? [first] : asObjects(first).map(({ text }) => asText(text));
  return texts.map((text) => text.slice(0, OPENING_LENGTH)).join("");
}
