import { isObject } from "@nanohermes/platform/json-text";
import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import { createParser } from "eventsource-parser";
import { classifyBody, failureInSuccess } from "./classify.ts";
import type { Draft } from "./draft.ts";
import { asObject, parseJson } from "./json.ts";
import { ModelError } from "./model-error.ts";
import type { Reader } from "./wire.ts";

export interface ResponseParser {
  feed(text: string): void;
  /** Call when the body has ended in good order. */
  end(): void;
}

const QUOTED_LENGTH = 400;
const EVENT_FIELDS = [":", "data:", "event:", "id:", "retry:"];

/** Takes server-sent events or one JSON value. The first character decides, since content types are often wrong. */
export function createResponseParser(reader: Reader, draft: Draft): ResponseParser {
  let isStream: boolean | undefined;
  let whole = "";
  let isEnding = false;
  let hasEvent = false;
  let opening = "";
  const events = createParser({
    onEvent({ event, data }) {
      hasEvent = true;
      if (draft.closed || !data.trim()) return;
      if (data.startsWith("[DONE]")) {
        draft.closed = true;
        return;
      }
      if (event !== "error" && reader.plainEvent?.(data)) return;
      const value = parseJson(data);
      if (event === "error" || isErrorBody(value)) throw classifyBody(value ?? data);
      if (isObject(value)) reader.event(value);
      else if (isEnding) throw new ModelError(FailureKind.STREAM_CUT);
      // Skipping an unreadable event could drop words from a call's arguments.
      else if (event !== "ping") throw new ModelError(FailureKind.SERVER_ERROR, `It sent an unreadable event: ${data}`);
    },
  });

  function endWhole(): void {
    const value = parseJson(whole);
    if (isErrorBody(value)) throw classifyBody(value);
    if (value === undefined && !whole.startsWith("<")) throw new ModelError(FailureKind.STREAM_CUT);
    if (!isObject(value)) throw notAReply(whole);
    reader.whole(value);
    draft.closed = true;
  }

  return {
    feed(chunk) {
      // This also drops a byte order mark.
      const text = isStream === undefined ? chunk.trimStart() : chunk;
      if (!text) return;
      isStream ??= !/^[{[<]/.test(text);
      if (opening.length < QUOTED_LENGTH) opening += text.slice(0, QUOTED_LENGTH);
      if (isStream) events.feed(text);
      else whole += text;
    },
    end() {
      isEnding = true;
      // Some servers leave out the blank line after their last event.
      if (isStream === false) endWhole();
      else events.feed("\n\n");
      if (isStream && !hasEvent && !mayOpenStream(opening)) throw notAReply(opening);
    },
  };
}

const mayOpenStream = (text: string): boolean =>
  EVENT_FIELDS.some((field) => text.startsWith(field) || field.startsWith(text));

const notAReply = (text: string): ModelError =>
  new ModelError(FailureKind.BAD_REQUEST, `This is not a model's reply: ${text}`);

function isErrorBody(value: unknown): boolean {
  const body = asObject(Array.isArray(value) ? value[0] : value);
  return Boolean(body.error || failureInSuccess(body)) || body.object === "error";
}
