import type { Call } from "@nanohermes/platform/rpc";
import type { Message } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { textOf } from "@nanohermes/proto/messages";
import type { Deps } from "../deps.ts";
import { byId, type Envelope, submitMessage } from "../inputs.ts";
import { findSession } from "../sessions.ts";
import { follow } from "../watch/follow.ts";
import { joinTexts, splitConversation, toHistory } from "./conversation.ts";
import { InputRecord, type Outcome } from "./outcome.ts";
import type { AgentRequest, ClientMessage } from "./request.ts";
import { submitResults } from "./tool-results.ts";
import { Transcript } from "./transcript.ts";
import { findWaitingSession, markWaiting, unmarkWaiting } from "./waiting-sessions.ts";

/** The session to continue, or what a new one starts with before the request's own messages. */
export type Origin = { readonly sessionId: string } | { readonly history: readonly Message[] };

export interface Ask {
  readonly request: AgentRequest;
  /** Empty for the agent that has no name. */
  readonly agent: string;
  /** With neither of these, the request's messages are the history. */
  readonly sessionName: string;
  readonly origin?: Origin | undefined;
  readonly idempotencyKey: string;
  readonly fingerprint: string;
}

export interface Turn {
  readonly sessionId: string;
  readonly seq: number;
  /** This request opened the session. */
  readonly isNew?: boolean;
  readonly request: AgentRequest;
  /** The conversation so far, if nothing else identifies the session. */
  readonly dialogue: readonly ClientMessage[] | undefined;
}

export type ReplyPart = { kind: "text"; text: string } | { kind: "end"; outcome: Outcome };

export async function startTurn(deps: Deps, ask: Ask, call: Call): Promise<Turn> {
  const { request, sessionName, origin, idempotencyKey, fingerprint } = ask;
  const { instructions, earlier, latest } = splitConversation(request);
  const { outputFormat } = request;
  const { tools, max_steps: maxSteps, timeout_ms: timeoutMs, model } = request.options ?? {};
  // A question would not fit the format.
  const unattended = request.options?.unattended || outputFormat !== undefined;
  const options = {
    instructions,
    tools: tools && { names: tools },
    maxSteps,
    timeoutMs,
    unattended,
    // These clients see only the turns that they ask for.
    lastTurn: true,
    skipApprovals: request.options?.skip_approvals,
    incognito: request.options?.incognito,
    model,
    outputFormat,
    clientTools: request.clientTools,
  };
  const said = { text: joinTexts(latest), images: latest.flatMap(({ images = [] }) => images), options };
  const isResent = !sessionName && !origin;
  const dialogue = isResent ? [...earlier, ...latest] : undefined;

  const addition = latest.length > 0 ? said : undefined;
  const results = { earlier, addition, param: request.messagesParam, idempotencyKey, fingerprint };
  const answered = await submitResults(deps, results, call);
  if (answered) return { sessionId: answered.sessionId, seq: answered.seq, request, dialogue };

  const waitingId = isResent ? await findWaitingSession(deps, earlier, call) : undefined;
  const knownId = origin && "sessionId" in origin ? origin.sessionId : waitingId;
  const named: Envelope["session"] = sessionName ? { case: "sessionName", value: sessionName } : { case: undefined };
  const session = knownId ? byId(knownId) : named;
  // A session that exists has its own history, and storing each resent copy would swell its log.
  const known = knownId || (sessionName && earlier.length > 0 && (await findSession(deps, session, call)));
  const inherited = origin && "history" in origin ? origin.history : [];
  const message = { ...said, history: known ? [] : [...inherited, ...toHistory(earlier, request.messagesParam)] };

  const envelope = { session, idempotencyKey, fingerprint, agent: ask.agent };
  const { sessionId, seq, repeated } = await submitMessage(deps, envelope, message, call);
  if (waitingId === sessionId && !repeated) await unmarkWaiting(deps, sessionId, call);
  return { sessionId, seq, isNew: seq === 1 && !repeated, request, dialogue };
}

/** Follows a turn to its end or its question. Only a streamed reply has text parts. */
export async function* replyTo(deps: Deps, turn: Turn, call: Call): AsyncGenerator<ReplyPart> {
  const { sessionId, seq, isNew = false, request, dialogue } = turn;
  const isFormatted = request.outputFormat !== undefined;
  const record = new InputRecord(seq);
  const transcript = request.stream ? new Transcript() : undefined;
  const range = { sessionId, afterSeq: seq, untilInputSeq: seq, isNew };

  for await (const progress of follow(deps, range, call)) {
    if (progress.case === "event") record.add(progress.value);
    // What the model says on the way is no part of a formatted answer.
    if (!transcript || isFormatted || progress.value.turn !== record.turn) continue;
    let text = "";
    if (progress.case === "live" && progress.value.kind.case === "text") {
      text = transcript.live(progress.value.attempt, progress.value.kind.value);
    } else if (progress.value.kind.case === "modelReplied") {
      text = transcript.commit(textOf(progress.value.kind.value.message));
    }
    if (text) yield { kind: "text", text };
  }

  const outcome = record.outcome(isFormatted, sessionId);
  const text = transcript?.close(outcome.content);
  if (outcome.waiting && dialogue) {
    const question = transcript?.text ?? outcome.content;
    await markWaiting(deps, sessionId, [...dialogue, { role: "assistant", text: question }], call);
  }
  if (text) yield { kind: "text", text };
  yield { kind: "end", outcome };
}

export async function outcomeOf(parts: AsyncIterable<ReplyPart>): Promise<Outcome> {
  for await (const part of parts) if (part.kind === "end") return part.outcome;
  throw new Error("A reply ended without an outcome.");
}
