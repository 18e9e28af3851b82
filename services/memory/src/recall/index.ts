import { pause } from "@nanohermes/platform/retry";
import type { Call } from "@nanohermes/platform/rpc";
import { shareReads } from "@nanohermes/platform/share-reads";
import { head } from "@nanohermes/platform/text";
import type { Deps } from "../deps.ts";
import type { Entry } from "../entries.ts";
import { keyOf, type Place } from "../places.ts";
import { selectByIds } from "../store/entries.ts";
import { hasLongTerm } from "../store/search.ts";
import type { Meaning } from "./by-meaning.ts";
import { findByProvider, type Hit } from "./by-provider.ts";
import { findByWords } from "./by-words.ts";
import type { Recalled } from "./render.ts";

export const MAX_FOUND = 10;
const MAX_QUERY_CHARS = 4000;
/** Reciprocal rank fusion's usual constant. */
const RANK_OFFSET = 60;

/** Finds long-term memories that bear on a text, the best first. */
export type Find = (query: string, places: readonly Place[], call: Call) => Promise<Recalled[]>;

export function recalledOf({ id, content, target, scope, sessionId, createdAt }: Entry): Recalled {
  const origin = target === "session" ? `, session ${sessionId}` : scope === "user" ? "" : `, scope ${scope}`;
  return { id, text: content, label: createdAt.toISOString().slice(0, 10) + origin };
}

export function createFind(deps: Deps, meaning: Meaning): Find {
  const { database, settings, meters, log, provider, stopping } = deps;
  const shareCheck = shareReads<boolean>();

  /** Slow work is left to finish, so that the vectors that it makes are there for the next turn. */
  async function orNothing<T>(without: "embedding" | "provider", work: Promise<T[]>): Promise<T[]> {
    const over = new AbortController();
    const found = await Promise.race([
      work.catch((err: unknown) => {
        if (!stopping.aborted) log.warn({ err }, `Recall goes on without the ${without}'s answer`);
        return "failed" as const;
      }),
      pause(settings.recall.wait_ms, over.signal).then(() => "slow" as const),
    ]);
    over.abort();
    if (Array.isArray(found)) return found;
    meters.fallbacks.add({ without, reason: found });
    return [];
  }

  return async (text, places, call) => {
    const { caller } = call;
    const query = head(text.trim(), MAX_QUERY_CHARS);
    if (!query) return [];
    const db = database.as(caller);
    const keys = places.map((place) => keyOf(caller, place));
    const hasAny = await shareCheck(keys, () => hasLongTerm(db, keys));
    const [byWords, byMeaning, byProvider] = await Promise.all([
      hasAny ? findByWords(db, keys, query) : [],
      hasAny ? orNothing("embedding", meaning.find(keys, query, MAX_FOUND, { ...call, signal: stopping })) : [],
      provider ? orNothing("provider", findByProvider(deps, caller, query, MAX_FOUND)) : [],
    ]);
    const hits = fuse([
      ...[byWords, byMeaning].map((ids) => ids.slice(0, MAX_FOUND).map((id) => ({ id }))),
      byProvider,
    ]);
    const ownIds = hits.filter((hit) => hit.text === undefined).map(({ id }) => id);
    const entries = ownIds.length > 0 ? await selectByIds(db, ownIds) : [];
    const found = hits.flatMap(({ id, text }) => {
      if (text !== undefined) return [{ id, text, label: `concluded by ${provider?.name}` }];
      const entry = entries.find((each) => each.id === id);
      return entry && isRecallable(entry, call) ? [recalledOf(entry)] : [];
    });
    return found.slice(0, MAX_FOUND);
  };
}

/** The short lists are in the prompt already, and a session needs no record of itself. */
function isRecallable({ target, sessionId, removedBy }: Entry, { caller }: Call): boolean {
  if (removedBy) return false;
  return target === "long_term" || (target === "session" && sessionId !== caller.attribution?.sessionId);
}

/** Ranks by position alone, because the scores of different searches cannot be compared. */
function fuse(rankings: readonly (readonly Hit[])[]): Hit[] {
  const scored = new Map<string, { hit: Hit; score: number }>();
  for (const ranking of rankings) {
    for (const [rank, hit] of ranking.entries()) {
      scored.set(hit.id, { hit, score: (scored.get(hit.id)?.score ?? 0) + 1 / (RANK_OFFSET + rank) });
    }
  }
  return [...scored.values()].sort((a, b) => b.score - a.score).map(({ hit }) => hit);
}
