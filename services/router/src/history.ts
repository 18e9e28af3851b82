import { type Image, type Message, Role } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { addressOfImage } from "@nanohermes/proto/image-ids";
import { toolResultOf } from "@nanohermes/proto/messages";
import { checkedCall, createPairing, type Pairing } from "./calls.ts";
import { describeUnfit } from "./images.ts";
import { decodeState, type ProviderState } from "./provider-state.ts";
import type { Refused } from "./refusals.ts";
import { type AssistantTurn, addUserParts, type Result, type Turn, type TurnPart, type UserPart } from "./turns.ts";
import { cannotExpress } from "./unsupported.ts";

export interface Audience {
  readonly provider: string;
  readonly model: string;
  /** Signatures are valid only within their context, unless the request is exact. */
  readonly contextId: string;
  readonly callIdPattern: RegExp;
  readonly maxImageBytes: number;
  readonly exact: boolean;
  readonly refused: Refused;
  /** The model has vision_analyze. */
  readonly canAskAboutImages?: boolean;
}

interface Source {
  readonly messages: readonly Message[];
  readonly audience: Audience;
  readonly pairing: Pairing;
  /** The provider has refused the signatures, or the images, before these positions. */
  readonly signedFrom: number;
  readonly imagesFrom: number;
}

const CONTINUE: UserPart = { kind: "text", text: "Continue." };
const NO_RESULT = "No result was recorded for this call, so its outcome is unknown.";
const MAX_CALLS_PER_TURN = 128;

/**
 * Builds the outgoing copy of a stored history. What a message becomes depends only on the messages before it and
 * on its own results, which is what makes each request extend the last.
 */
export function repairHistory(messages: readonly Message[], audience: Audience): Turn[] {
  const { exact, refused } = audience;
  const source: Source = {
    messages,
    audience,
    pairing: createPairing(messages, audience.callIdPattern),
    signedFrom: refused.signatures ? messages.length : messages.findLastIndex((one) => lastState(one).voidsEarlier),
    imagesFrom: firstWithImages(messages, audience),
  };
  const turns: Turn[] = [];
  const ensureModelIsNext = (): void => {
    const last = turns.at(-1);
    if (!exact && (!last || isAnswer(last))) addUserParts(turns, CONTINUE);
  };

  for (const [index, message] of messages.entries()) {
    if (message.role === Role.ASSISTANT) {
      const parts = assistantParts(message, index, source);
      if (parts.every(({ kind }) => kind === "reasoning")) continue;
      ensureModelIsNext();
      const last = turns.at(-1);
      if (last && isAnswer(last)) turns.splice(-1, 1, ...assistantTurns([...last.parts, ...parts]));
      else turns.push(...assistantTurns(parts));
    } else if (message.role !== Role.TOOL) {
      addUserParts(turns, ...userParts(message, index, source));
    }
  }
  ensureModelIsNext();
  if (!turns.some(({ role }) => role === "user")) turns.unshift({ role: "user", parts: [CONTINUE] });
  const stray = exact ? source.pairing.findStray() : undefined;
  if (stray !== undefined) cannotExpress(audience, audience, `the tool result ${stray}, which answers no call`);
  return turns;
}

const isAnswer = (turn: Turn): turn is AssistantTurn => turn.role === "assistant" && turn.calls.length === 0;

function isOwn({ origin }: Message, { provider, model }: Audience): boolean {
  return origin?.provider === provider && origin.model === model;
}

function firstWithImages(messages: readonly Message[], audience: Audience): number {
  if (audience.refused.images) return messages.length;
  const replyBefore = (end: number) => messages.findLastIndex(({ role }, at) => at < end && role === Role.ASSISTANT);
  if (audience.refused.seenImages) return replyBefore(messages.length);
  const noted = messages.findLastIndex((one) => {
    const { refusedImages, refusedSeenImages } = lastState(one);
    return (refusedImages || refusedSeenImages) && isOwn(one, audience);
  });
  const reply = messages[noted];
  return !reply || lastState(reply).refusedImages ? noted : replyBefore(noted);
}

function lastState({ parts }: Message): ProviderState {
  const kind = parts.at(-1)?.kind;
  return kind?.case === "reasoning" ? decodeState(kind.value.providerState) : {};
}

function userParts({ parts }: Message, index: number, source: Source): UserPart[] {
  return parts.flatMap(({ kind, cacheMark: mark }): UserPart[] => {
    if (kind.case === "text") return kind.value.trim() ? [{ kind: "text", text: kind.value, mark }] : [];
    if (kind.case !== "image") return [];
    const note = noteFor(kind.value, index, source);
    return [note ? { kind: "text", text: note, mark } : { kind: "image", image: kind.value, mark }];
  });
}

/** Words to send in place of an image that the model would refuse. */
function noteFor(image: Image, index: number, { audience, imagesFrom }: Source): string | undefined {
  const unfit = index < imagesFrom ? "this image" : describeUnfit(image, audience.maxImageBytes);
  if (unfit) cannotExpress(audience, audience, unfit);
  if (!unfit) return undefined;
  const advice = audience.canAskAboutImages ? ` Call vision_analyze with image_url "${addressOfImage(image)}".` : "";
  return `[A picture was left out here, because you cannot be sent ${unfit}.${advice}]`;
}

function assistantParts(message: Message, index: number, source: Source): TurnPart[] {
  const { audience } = source;
  const own = isOwn(message, audience);
  const isInContext = audience.exact || message.origin?.contextId === (audience.contextId || undefined);
  const isCurrent = own && isInContext && index >= source.signedFrom;
  const parts: TurnPart[] = [];
  for (const { kind, cacheMark: mark } of message.parts) {
    if (kind.case === "text" && kind.value.trim()) {
      parts.push({ kind: "text", text: kind.value, mark });
    } else if (kind.case === "reasoning" && own) {
      const state = decodeState(kind.value.providerState);
      parts.push({
        kind: "reasoning",
        text: kind.value.text,
        state: isCurrent ? state : { ...state, signed: undefined },
      });
    } else if (kind.case === "toolCall") {
      const { id, resultAt } = source.pairing.answer(kind.value);
      if (resultAt === undefined) cannotExpress(audience, audience, `the tool call ${id}, which has no result`);
      const given = own ? decodeState(kind.value.providerState).signed : undefined;
      const signed = isCurrent ? given : undefined;
      const { name, argumentsJson, input } = checkedCall(kind.value);
      const result = resultOf(resultAt ?? -1, source);
      parts.push({
        kind: "call",
        id,
        name,
        argumentsJson,
        input,
        signed,
        lostSignature: given !== signed,
        result,
        mark,
      });
    } else if (kind.case === "image") {
      cannotExpress(audience, audience, "an image in an assistant message");
    }
  }
  return parts;
}

function resultOf(index: number, source: Source): Result {
  const message = source.messages[index];
  const result = message && toolResultOf(message);
  if (!result) return { content: NO_RESULT, isError: true, images: [] };
  let { content } = result;
  const images: Image[] = [];
  for (const image of result.images) {
    const note = noteFor(image, index, source);
    if (note) content += `\n${note}`;
    else images.push(image);
  }
  if (!source.audience.exact && images.length === 0 && !content.trim()) content = "(no output)";
  return { content, isError: result.isError, images, mark: message.parts[0]?.cacheMark };
}

function assistantTurns(parts: readonly TurnPart[]): AssistantTurn[] {
  const calls = parts.filter((part) => part.kind === "call");
  const firstExtra = calls[MAX_CALLS_PER_TURN];
  if (!firstExtra) return [{ role: "assistant", parts, calls }];
  const split = parts.indexOf(firstExtra);
  return [...assistantTurns(parts.slice(0, split)), ...assistantTurns(parts.slice(split))];
}
