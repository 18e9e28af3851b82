import { refused } from "@nanohermes/platform/errors";
import type { Call } from "@nanohermes/platform/rpc";
import { isHeartbeat } from "@nanohermes/proto/heartbeat";
import type { Input, UserMessage } from "@nanohermes/proto/session/v1/events_pb";
import { readLog } from "@nanohermes/proto/session-log";
import type { Deps } from "../deps.ts";

export interface StandingTurn {
  readonly turn: number;
  /** Undefined for a /clear. */
  readonly message: UserMessage | undefined;
}

/** The latest message or /clear that has not been undone. */
export async function lastStandingTurn(deps: Deps, sessionId: string, call: Call): Promise<StandingTurn> {
  const inputs = new Map<number, Input["kind"]>();
  const standing: StandingTurn[] = [];
  let running = 0;
  for await (const { seq, turn, kind } of readLog(deps.sessions, sessionId, 0, call)) {
    if (kind.case === "input" && !isHeartbeat(kind.value.kind)) inputs.set(seq, kind.value.kind);
    const input = inputs.get(turn);
    if (kind.case === "turnStarted") running = turn;
    // A message that could not start counts, so that it can be retried. One that was dropped behind a turn does not.
    if (kind.case !== "turnEnded" || (running && running !== turn)) continue;
    const undone = input?.case === "undo" && running ? input.value.turn : messageOf(input)?.replacesTurn;
    const at = standing.findIndex((earlier) => earlier.turn === undone);
    if (at >= 0) standing.length = at;
    if (input?.case === "message" || input?.case === "clear") standing.push({ turn, message: messageOf(input) });
    running = 0;
  }
  const last = standing.at(-1);
  if (!last) throw refused("This session has no turn of its own left to take back.");
  return last;
}

const messageOf = (input: Input["kind"] | undefined): UserMessage | undefined =>
  input?.case === "message" ? input.value : undefined;
