import { type Caller, isAdmin } from "@nanohermes/platform/caller";
import { Code, RpcError, refused } from "@nanohermes/platform/errors";
import { oneLine } from "@nanohermes/platform/text";
import { type Draft, type Entry, type List, sizeOf } from "../entries.ts";
import { scopeName } from "../places.ts";

export const maySee = (caller: Caller, { userId, scope }: Entry): boolean =>
  userId === caller.userId || scope === "team";

/** Anyone may add to the team's memory. Only its author, or an admin, may take an entry out. */
export const mayRemove = (caller: Caller, entry: Entry): boolean =>
  entry.userId === caller.userId || (entry.scope === "team" && isAdmin(caller));

export function checkRemovable(caller: Caller, entries: readonly Entry[]): void {
  const theirs = entries.find((entry) => !mayRemove(caller, entry));
  if (!theirs) return;
  const problem = `Nothing changed: "${oneLine(theirs.content, 60)}" belongs to ${theirs.userId}.`;
  throw new RpcError(Code.PERMISSION_DENIED, `${problem} Ask them, or an admin.`);
}

type Texts = readonly Pick<Draft, "content">[];

/** A list over a limit that was lowered may still shrink. */
export function checkRoom(list: List, limit: number, before: Texts, after: Texts): void {
  const size = sizeOf(after);
  if (size <= limit || size <= sizeOf(before)) return;
  throw refused(
    `Nothing changed: ${list.target} in scope ${scopeName(list)} would hold ${size} of ${limit} characters, ` +
      `${size - limit} too many. Shorten it, or put some in long_term, which has no limit.`,
  );
}

/** Groups by list, keeping the order. */
export function byList<T extends List>(items: readonly T[]): [List, T[]][] {
  const groups = new Map<string, [List, T[]]>();
  for (const item of items) {
    const { target, scope, scopeKey } = item;
    const key = JSON.stringify([target, scope, scopeKey]);
    const group = groups.get(key) ?? [{ target, scope, scopeKey }, []];
    group[1].push(item);
    groups.set(key, group);
  }
  return [...groups.values()];
}
