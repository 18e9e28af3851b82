import type { Config } from "@nanohermes/platform/config";
import { createGuard, type GuardOptions } from "@nanohermes/platform/egress/guard";
import { Code, hasCode, invalid, RpcError } from "@nanohermes/platform/errors";
import { isObject } from "@nanohermes/platform/json-text";
import type { Image, Message, Part } from "@nanohermes/proto/conversation/v1/conversation_pb";
import QuickLRU from "quick-lru";
import type { JsonObject } from "./json.ts";

/** Why a provider may not be asked to fetch this, if it may not. A self-hosted one fetches from inside the network. */
export type UrlJudge = (url: string) => Promise<string | undefined>;

const URL_FIELDS = ["image_url", "video_url", "audio_url", "file_url"];
/** Where the three formats keep parts. A tool call's arguments are not among them. */
const PART_FIELDS = ["content", "output", "source", "file"];
/** Bare base64, a data URL, or a provider's own storage such as gs://. */
const NAMES_NO_HOST = /^[^:.]*$|^(?!https?:|ftp:|file:)[a-z][\w+.-]*:/i;
/** URL parsers disagree about where a host ends if a backslash or a space is in it. */
const PLAIN_HTTP = /^https?:\/\/[^\\\s/?#]+(?:[/?#]|$)/i;

const isMalformed = (text: string): boolean =>
  !NAMES_NO_HOST.test(text) && !(PLAIN_HTTP.test(text) && URL.canParse(text));

export function createUrlJudge(config: Pick<Config, "env" | "read">, options?: GuardOptions): UrlJudge {
  const guard = createGuard(config, options);
  // Every step of a conversation sends its images again.
  const verdicts = new QuickLRU<string, string | undefined>({ maxSize: 1000, maxAge: 60_000 });
  const reasonOf = (error: unknown): string => {
    if (hasCode(error, Code.PERMISSION_DENIED)) return error.message;
    throw error;
  };
  return async (text) => {
    if (NAMES_NO_HOST.test(text)) return undefined;
    if (isMalformed(text)) return "Its address is not a well-formed http(s) URL.";
    const url = new URL(text);
    const key = `${url.protocol}${url.host}`;
    if (!verdicts.has(key)) verdicts.set(key, await guard.check(url).then(() => undefined, reasonOf));
    return verdicts.get(key);
  };
}

/** Throws if a proxied request asks its provider to fetch what it may not. */
export async function checkMediaUrls(body: JsonObject, judge: UrlJudge): Promise<void> {
  for (const [field, url] of mediaUrlsIn(body)) {
    if (isMalformed(url)) throw invalid(`${field} must be an http(s) URL, or a data URL.`);
    const reason = await judge(url);
    if (reason) throw new RpcError(Code.PERMISSION_DENIED, `${field} was refused. ${reason}`);
  }
}

function mediaUrlsIn(body: JsonObject): [field: string, url: string][] {
  const urls: [string, string][] = [];
  const add = (field: string, url: unknown): unknown => typeof url === "string" && urls.push([field, url]);
  const pending = [body.messages, body.input];
  for (const value of pending) {
    if (Array.isArray(value)) for (const item of value) pending.push(item);
    else if (value && typeof value === "object") {
      const part = value as Record<string, unknown>;
      for (const name of URL_FIELDS) {
        if (isObject(part[name])) add(`${name}.url`, part[name].url);
        else add(name, part[name]);
      }
      if (part.type === "url") add("source.url", part.url);
      for (const name of PART_FIELDS) if (typeof part[name] === "object") pending.push(part[name]);
    }
  }
  return urls;
}

const imagesOf = ({ kind }: Part): Image[] =>
  kind.case === "image" ? [kind.value] : kind.case === "toolResult" ? kind.value.images : [];

/** A stored message cannot be taken back, so a note takes the place of a refused image and the session goes on. */
export async function withoutRefusedImages(messages: Message[], judge: UrlJudge): Promise<Message[]> {
  const notes = new Map<Image, string>();
  for (const { parts } of messages) {
    for (const image of parts.flatMap(imagesOf)) {
      const reason = image.url && (await judge(image.url));
      if (reason) notes.set(image, `[An image was left out. ${reason}]`);
    }
  }
  if (notes.size === 0) return messages;
  function screen(part: Part): Part {
    const { kind } = part;
    const text = imagesOf(part)
      .flatMap((image) => notes.get(image) ?? [])
      .join("\n");
    if (!text) return part;
    if (kind.case !== "toolResult") return { ...part, kind: { case: "text", value: text } };
    const images = kind.value.images.filter((image) => !notes.has(image));
    return { ...part, kind: { ...kind, value: { ...kind.value, images, content: `${kind.value.content}\n${text}` } } };
  }
  return messages.map((message) => ({ ...message, parts: message.parts.map(screen) }));
}
