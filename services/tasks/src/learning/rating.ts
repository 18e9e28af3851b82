import { Code, invalid, RpcError } from "@nanohermes/platform/errors";
import type { Call } from "@nanohermes/platform/rpc";
import type { Event } from "@nanohermes/proto/session/v1/events_pb";
import { readLog } from "@nanohermes/proto/session-log";
import { type RateTurnRequest, type RateTurnResponse, Rating } from "@nanohermes/proto/tasks/v1/learning_pb";
import { selectProfiles } from "../sleep/store/sleepers.ts";
import type { LearningDeps } from "./deps.ts";
import { queueReview } from "./jobs.ts";
import { skillsRead, turnsOf } from "./turns.ts";

const MAX_NOTE_CHARS = 2000;

export async function rateTurn(
  deps: LearningDeps,
  request: RateTurnRequest,
  call: Call,
): Promise<Omit<RateTurnResponse, "$typeName">> {
  const { sessionId, rating, note } = request;
  if (rating !== Rating.GOOD && rating !== Rating.BAD) {
    throw invalid("rating must be RATING_GOOD or RATING_BAD.");
  }
  if (note.length > MAX_NOTE_CHARS) {
    throw invalid(`The note has ${note.length} characters, and the limit is ${MAX_NOTE_CHARS}. Shorten it.`);
  }
  const events: Event[] = [];
  for await (const event of readLog(deps.sessions, sessionId, Math.max(0, request.turn - 1), call)) events.push(event);
  const turn = turnsOf(events).findLast(({ id }) => request.turn === 0 || id === request.turn);
  if (!turn) {
    const which = request.turn ? `No turn ${request.turn}` : "No turn";
    throw new RpcError(Code.NOT_FOUND, `${which} has ended in this session. Rate a message once it has been answered.`);
  }
  await deps.candidates.recordRating({ sessionId, turn: turn.id, good: rating === Rating.GOOD }, call);
  const review = { sessionId, turns: [turn.id], throughSeq: turn.endSeq, trigger: "rated_bad", note } as const;
  const profiles = await selectProfiles(deps.database.as(call.caller), [call.caller.userId]);
  const { reviews } = deps.learning.paceOf(profiles.get(call.caller.userId));
  const willBeReviewed = rating === Rating.BAD && reviews && (await queueReview(deps, call.caller, review));
  return { turn: turn.id, skills: skillsRead(turn), willBeReviewed };
}
