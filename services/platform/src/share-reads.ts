import { gather } from "./gather.ts";

/** `key` must hold all that the answer depends on, and who may see it. The answer is shared, so nobody may change it. */
export type ShareRead<Result> = (key: readonly unknown[], read: () => Promise<Result>) => Promise<Result>;

/**
 * Makes one read for all who ask the same thing together. Nobody joins a read that has begun, so unlike a cache it
 * never gives an answer that is older than the question.
 */
export function shareReads<Result>(): ShareRead<Result> {
  const send = gather(
    { maxItems: Number.POSITIVE_INFINITY, patienceMs: 50 },
    async (reads: (() => Promise<Result>)[]) => {
      const result = (await reads[0]?.()) as Result;
      return reads.map(() => result);
    },
  );
  return (key, read) => send(JSON.stringify(key), read);
}
