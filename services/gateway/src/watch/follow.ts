import { Code, RpcError } from "@nanohermes/platform/errors";
import { retryTransient } from "@nanohermes/platform/retry";
import type { Call } from "@nanohermes/platform/rpc";
import type { Event, LiveUpdate } from "@nanohermes/proto/session/v1/events_pb";
import { SessionState } from "@nanohermes/proto/session/v1/session_pb";
import type { Deps } from "../deps.ts";
import { getSession } from "../sessions.ts";
import { Feed } from "./feed.ts";
import { paceWatch } from "./pace.ts";

export type Progress = { case: "event"; value: Event } | { case: "live"; value: LiveUpdate };

export interface Range {
  readonly sessionId: string;
  readonly afterSeq: number;
  readonly untilInputSeq?: number;
  readonly untilIdle?: boolean;
  /** The caller has only now opened the session, so nothing is read unless the bus shows a gap or stays silent. */
  readonly isNew?: boolean;
}

/**
 * A session's events in order, with no gap or repeat, and live progress between them. The bus is the fast path; the log
 * is read at the start, after a gap and after a silence. The caller must have checked that the session is theirs.
 */
export async function* follow(deps: Deps, range: Range, { caller, signal }: Call): AsyncGenerator<Progress> {
  const { sessionId, afterSeq, untilInputSeq = 0 } = range;
  const endsAtRest = range.untilIdle || untilInputSeq > 0;
  const feed = new Feed(deps.bus, sessionId);
  using pace = paceWatch(deps.settings.poll_ms);
  const ending = new AbortController();
  // Without the trace, or an idle watch would make a span at every poll.
  const call: Call = { caller, signal: ending.signal };
  const end = (): void => {
    ending.abort();
    feed.close();
  };
  const triggers = [signal, deps.stopping];
  for (const trigger of triggers) trigger?.addEventListener("abort", end);
  if (triggers.some((trigger) => trigger?.aborted)) end();

  // The input may have been settled before afterSeq, so look from the input on.
  let seq = Math.min(afterSeq, untilInputSeq || afterSeq);
  let behind = !range.isNew;
  let mayRest = range.untilIdle ?? false;
  try {
    while (true) {
      ending.signal.throwIfAborted();
      let events: readonly Event[] = [];
      if (behind) {
        const page = await retryTransient(() => deps.sessions.read({ sessionId, afterSeq: seq }, call), call);
        events = page.events;
        behind = (events.at(-1)?.seq ?? seq) < page.headSeq;
        // Queued text may belong to a reply that the log has just overtaken.
        if (events.some(({ kind }) => kind.case === "modelReplied")) feed.dropBacklog();
      } else {
        const update = mayRest && endsAtRest ? undefined : await feed.next(pace.silenceMs());
        ending.signal.throwIfAborted();
        if (update) {
          if (update.live) yield { case: "live", value: update.live };
          const fresh = update.events.filter((event) => event.seq > seq);
          if (fresh[0]?.seq === seq + 1) events = fresh;
          behind = (events.at(-1)?.seq ?? seq) < update.headSeq;
        } else {
          // Only the session's row knows whether a question is still open, or more work is queued.
          const { state, headSeq } = await retryTransient(() => getSession(deps, sessionId, call), call);
          behind = seq < headSeq;
          if (endsAtRest && !behind && state !== SessionState.RUNNING) return;
          mayRest &&= behind;
        }
      }

      for (const event of events) {
        seq = event.seq;
        if (seq > afterSeq) yield { case: "event", value: event };
        const { kind } = event;
        if (kind.case === "turnEnded" && kind.value.inputSeqs.includes(untilInputSeq)) return;
        mayRest ||= kind.case === "turnEnded" || kind.case === "waitStarted";
      }
    }
  } catch (cause) {
    if (!deps.stopping.aborted) throw cause;
    throw new RpcError(Code.UNAVAILABLE, "The gateway is stopping. The turn is kept: reconnect to follow it.", {
      cause,
    });
  } finally {
    for (const trigger of triggers) trigger?.removeEventListener("abort", end);
    feed.close();
  }
}
