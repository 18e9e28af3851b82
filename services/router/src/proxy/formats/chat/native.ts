import { asCount, asObject, asObjects, type JsonObject } from "../../../json.ts";
import { limitFieldOf, UNSIGNED } from "../../../wires/chat/request.ts";
import type { Native, Slot } from "../../format.ts";
import { reopenAll } from "../signatures.ts";

const LIMITS = ["max_completion_tokens", "max_tokens"];
const USAGE_CHUNK = /"choices": ?\[\].*"usage": ?\{|"usage": ?\{.*"choices": ?\[\]/;

export const asksForUsage = (body: JsonObject): boolean => asObject(body.stream_options).include_usage === true;

const reasoningSlots = (message: JsonObject): Slot[] =>
  asObjects(message.reasoning_details).flatMap((detail): Slot[] => [
    [detail, "signature"],
    [detail, "data"],
  ]);

const callSlot = (call: JsonObject): Slot => [asObject(asObject(call.extra_content).google), "thought_signature"];

export const native: Native = {
  changesFor(body, target, limit) {
    const changes: JsonObject = {};
    if (body.stream && target.streamUsage)
      changes.stream_options = { ...asObject(body.stream_options), include_usage: true };
    if (!limit) return changes;
    const each = Math.max(1, Math.floor(limit / (asCount(body.n) || 1)));
    const given = LIMITS.filter((name) => body[name]);
    for (const name of given) if (Number(body[name]) > each) changes[name] = each;
    if (given.length === 0) changes[limitFieldOf(target)] = each;
    return changes;
  },

  reopenSignatures({ messages }, reopen, target) {
    for (const message of asObjects(messages)) {
      if (!reopenAll(reasoningSlots(message), reopen)) {
        message.reasoning_details = undefined;
        message.reasoning = undefined;
        message.reasoning_content = target.quirks.needsReasoningContent ? "" : undefined;
      }
      for (const [index, call] of asObjects(message.tool_calls).entries()) {
        if (!reopenAll([callSlot(call)], reopen)) call.extra_content = undefined;
        if (index === 0 && target.quirks.needsThoughtSignature) call.extra_content ??= UNSIGNED;
      }
    }
    return { messages };
  },

  signatureHint: /"(reasoning_details|thought_signature)"/,
  signaturesIn: ({ choices }) =>
    asObjects(choices).flatMap((choice) => {
      const message = asObject(choice.delta ?? choice.message);
      return [...reasoningSlots(message), ...asObjects(message.tool_calls).map(callSlot)];
    }),

  withoutUnasked: (events, body) => (asksForUsage(body) ? events : withoutUsageChunks(events)),
};

/** An event's data is on one line. Only lines with an empty list are matched, which spares nearly all. */
function withoutUsageChunks(events: string): string {
  let kept = "";
  let from = 0;
  for (let at = events.indexOf("[]"); at >= 0; ) {
    const start = events.lastIndexOf("\n", at) + 1;
    let end = events.indexOf("\n", at) + 1 || events.length;
    if (USAGE_CHUNK.test(events.slice(start, end))) {
      while (events[end] === "\r" || events[end] === "\n") end++;
      kept += events.slice(from, start);
      from = end;
    }
    at = events.indexOf("[]", end);
  }
  return kept + events.slice(from);
}
