import { refused } from "@nanohermes/platform/errors";
import { listPaths } from "@nanohermes/proto/reports/checkpoint";
import { OnConflict, type Restoration } from "@nanohermes/proto/tool_executor/v1/checkpoints_pb";
import { type Change, planRollback } from "./plan.ts";
import type { CheckpointStore, Stored } from "./store.ts";

const namesOf = (changes: readonly Change[]): string[] =>
  changes.map(({ path }) => Buffer.from(path, "latin1").toString()).sort();

/** Takes back the session's changes since the last of `since`, and nobody else's unless told to. */
export async function rollBack(
  store: CheckpointStore,
  since: readonly Stored[],
  onConflict: OnConflict,
): Promise<Omit<Restoration, "$typeName">> {
  const { before } = since.at(-1) as Stored;
  const { sessions, others, both } = await planRollback(since, store.compare);
  const overwrites = onConflict === OnConflict.OVERWRITE;
  if (both.length > 0 && !overwrites && onConflict !== OnConflict.KEEP) {
    throw refused(
      `Nothing was rolled back, because these files may hold edits made outside this session's turns: ${listPaths(namesOf(both))}. Add --keep to leave them as they are, or --force to roll them back too (in the API, set on_conflict).`,
    );
  }
  const wanted = overwrites ? [...sessions, ...both] : sessions;
  const hidden = await hiddenAt(store, before, [...sessions, ...others, ...both]);
  const possible = wanted.filter(({ path, isLeftOut }) => !isLeftOut && !hidden.has(path));
  const blocked = new Set(possible.length > 0 ? await store.restore(before, possible) : []);
  const done = new Set(possible.filter(({ path }) => !blocked.has(path)));
  return {
    restored: namesOf([...done].filter(({ action }) => action !== "D")),
    removed: namesOf([...done].filter(({ action }) => action === "D")),
    kept: namesOf(overwrites ? others : [...others, ...both]),
    skipped: namesOf(wanted.filter((change) => !done.has(change))),
  };
}

/** Files that only look new: the checkpoint's .gitignore hid them, so they may have been there all along. */
async function hiddenAt(store: CheckpointStore, tree: string, changes: readonly Change[]): Promise<Set<string>> {
  const added = changes.filter(({ action }) => action === "D").map(({ path }) => path);
  return new Set(added.length > 0 ? await store.findIgnored(tree, added) : []);
}
