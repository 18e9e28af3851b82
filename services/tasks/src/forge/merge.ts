import { refused } from "@nanohermes/platform/errors";
import { pause } from "@nanohermes/platform/retry";
import type { MergePullRequestRequest } from "@nanohermes/proto/tasks/v1/pull_requests_pb";
import { type CiCheck, type CiState, namesOf, readChecks, stateOf } from "./ci.ts";
import { type GitHub, isRefusal, requireToken } from "./client.ts";
import { conflictAdvice, getPull, type Pull, viewOf } from "./pulls.ts";

export const METHODS = ["merge", "squash", "rebase"] as const;
type Method = (typeof METHODS)[number];
const MERGE_WAITS_MS = [500, 2_000, 5_000];

/** CI takes a moment to show up after a push, so its absence proves nothing at first. */
export async function ciOf(github: GitHub, pull: Pull): Promise<{ ci: CiState; checks: CiCheck[] }> {
  const checks = await readChecks(github, pull.head.sha);
  const changedAt = Math.max(Date.parse(pull.created_at), Date.parse(pull.head.repo?.pushed_at ?? "") || 0);
  const isFresh = pull.state === "open" && isInGrace(github, changedAt);
  return { ci: checks.length === 0 && isFresh ? "pending" : stateOf(checks), checks };
}

export function isInGrace({ forge }: GitHub, sinceMs: number): boolean {
  return Math.max(0, Date.now() - sinceMs) < forge.settings.github.ci_grace_seconds * 1000;
}

async function requirePassedCi(github: GitHub, pull: Pull): Promise<void> {
  const { ci, checks } = await ciOf(github, pull);
  if (ci === "failed") {
    throw refused(`The CI of ${pull.html_url} failed: ${namesOf(checks, ci)}. Mend that, or merge with --ignore-ci.`);
  }
  if (ci === "pending") {
    const what = namesOf(checks, ci) || "nothing has started yet";
    throw refused(`The CI of ${pull.html_url} has not finished: ${what}. Merge it later, or with --wait.`);
  }
}

async function usualMethod({ octokit, at }: GitHub): Promise<Method> {
  const { data } = await octokit.rest.repos.get(at);
  return data.allow_merge_commit !== false ? "merge" : data.allow_squash_merge !== false ? "squash" : "rebase";
}

/** Just after its base has moved, GitHub refuses a merge until it has tried the new base. */
async function mergeOnceSettled({ octokit, at }: GitHub, pull: Pull, merge_method: Method) {
  const attempt = () => octokit.rest.pulls.merge({ ...at, pull_number: pull.number, sha: pull.head.sha, merge_method });
  for (const ms of MERGE_WAITS_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (!isRefusal(error, 405) || !/base branch was modified/i.test(error.reason)) throw error;
      await pause(ms);
    }
  }
  return attempt();
}

export async function merge(github: GitHub, number: number, request: MergePullRequestRequest) {
  const pull = await getPull(requireToken(github), number);
  const { html_url: url } = pull;
  const moved = `${url} has a newer commit. Look at that, and merge it then.`;
  const merged = (mergeCommit: string | null, alreadyMerged: boolean) => ({
    pullRequest: { ...viewOf(pull), state: "merged" },
    mergeCommit: mergeCommit ?? "",
    alreadyMerged,
  });
  if (pull.merged) return merged(pull.merge_commit_sha, true);
  if (pull.state !== "open") throw refused(`${url} is closed. Reopen it first.`);
  if (pull.draft) throw refused(`${url} is a draft. Mark it as ready first.`);
  if (!pull.head.sha.startsWith(request.commit)) throw refused(moved);
  if (pull.mergeable === false) throw refused(conflictAdvice(pull));
  if (!request.ignoreCi) await requirePassedCi(github, pull);
  const method = METHODS.find((each) => each === request.method) ?? (await usualMethod(github));
  try {
    const { data } = await mergeOnceSettled(github, pull, method);
    github.forge.meters.pullRequests.add({ action: "merged" });
    return merged(data.sha, false);
  } catch (error) {
    if (!isRefusal(error, 405, 409)) throw error;
    const now = await getPull(github, number);
    if (now.merged) return merged(now.merge_commit_sha, true);
    if (now.head.sha !== pull.head.sha) throw refused(moved);
    if (now.mergeable === false) throw refused(conflictAdvice(now));
    throw refused(`GitHub will not merge ${url}: ${error.reason}. The branch ${pull.head.ref} is kept.`);
  }
}
