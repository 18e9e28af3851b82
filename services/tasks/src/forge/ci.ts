import { stripVTControlCharacters } from "node:util";
import { refused } from "@nanohermes/platform/errors";
import { head, tail } from "@nanohermes/platform/text";
import { type GitHub, orNothing } from "./client.ts";

const REPORT = { checks: 5, summaryChars: 1500, annotations: 10, logChars: 4000 };

export interface CiCheck {
  readonly name: string;
  readonly state: "pending" | "passed" | "failed";
  readonly url: string;
  readonly summary?: string;
  readonly checkRun?: { readonly id: number; readonly hasLog: boolean; readonly hasAnnotations: boolean };
}

export type CiState = CiCheck["state"] | "none";

function stateOfRun({ status, conclusion }: { status: string | null; conclusion: string | null }): CiCheck["state"] {
  // A run that waits for a person's approval has not failed, and no change to the code would start it.
  if (status !== "completed" || conclusion === "action_required") return "pending";
  return ["success", "neutral", "skipped"].includes(conclusion ?? "") ? "passed" : "failed";
}

export function stateOf(checks: readonly CiCheck[]): CiState {
  return (
    (["failed", "pending", "passed"] as const).find((each) => checks.some(({ state }) => state === each)) ?? "none"
  );
}

export const namesOf = (checks: readonly CiCheck[], wanted: CiCheck["state"]): string =>
  checks.flatMap(({ name, state }) => (state === wanted ? name : [])).join(", ");

/** GitHub reports CI in three ways: check runs, commit statuses and workflow runs. */
export async function readChecks({ octokit, at }: GitHub, commit: string): Promise<CiCheck[]> {
  const { rest, paginate } = octokit;
  const query = { ...at, per_page: 100 };
  // Workflows come first, so that the jobs of one that has ended are all there by the next request.
  // A fine-grained token may not read check runs, and an Enterprise host may have Actions turned off.
  const workflows = await paginate(rest.actions.listWorkflowRunsForRepo, { ...query, head_sha: commit }).catch(
    orNothing(403, 404),
  );
  const runs = await paginate(rest.checks.listForRef, { ...query, ref: commit }).catch(orNothing(403));
  const statuses = await paginate(rest.repos.listCommitStatusesForRef, { ...query, ref: commit }).catch(orNothing(403));
  if (!statuses || !(runs ?? workflows)) {
    const message = `Your token cannot read the CI of ${at.owner}/${at.repo}. Let it read actions and commit statuses.`;
    throw refused(message);
  }
  // Both lists are newest first. A run that a newer one replaced does not count, and neither do its jobs.
  const current = firstOfEach(workflows ?? [], (run) => `${run.workflow_id} ${run.event}`);
  const replaced = (workflows ?? []).filter((run) => !current.includes(run)).map((run) => run.check_suite_id);
  const jobs = (runs ?? []).filter((run) => !run.check_suite || !replaced.includes(run.check_suite.id));
  return [
    ...jobs.map((run) => ({
      name: run.name,
      state: stateOfRun(run),
      url: run.html_url ?? "",
      summary: [run.output.title, run.output.summary, run.output.text].filter(Boolean).join("\n"),
      checkRun: {
        id: run.id,
        hasLog: run.app?.slug === "github-actions",
        hasAnnotations: run.output.annotations_count > 0,
      },
    })),
    // A job that waits for another has no check run yet, so an unfinished workflow counts too.
    ...current
      .filter((run) => stateOfRun(run) === "pending" || !jobs.some((job) => job.check_suite?.id === run.check_suite_id))
      .map((run) => ({ name: run.name ?? run.path, state: stateOfRun(run), url: run.html_url })),
    ...firstOfEach(statuses, ({ context }) => context).map(
      ({ context, state, target_url, description }): CiCheck => ({
        name: context,
        state: state === "success" ? "passed" : state === "pending" ? "pending" : "failed",
        url: target_url ?? "",
        summary: description ?? "",
      }),
    ),
  ];
}

function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

/** What an agent needs in order to mend a failure. */
export async function reportFailures(github: GitHub, checks: readonly CiCheck[]): Promise<string> {
  const sections = [`CI failed: ${namesOf(checks, "failed")}.`];
  for (const check of checks.filter(({ state }) => state === "failed").slice(0, REPORT.checks)) {
    const summary = head(check.summary ?? "", REPORT.summaryChars);
    const lines = [`${check.name} ${check.url}`, summary, ...(await detailsOf(github, check))];
    sections.push(lines.filter(Boolean).join("\n"));
  }
  return sections.join("\n\n");
}

/** Logs expire, and may be kept on a host that is out of reach. The failure is reported without them. */
async function detailsOf({ octokit, at }: GitHub, { checkRun }: CiCheck): Promise<string[]> {
  if (!checkRun) return [];
  const { checks, actions } = octokit.rest;
  const [annotations, log] = await Promise.allSettled([
    checkRun.hasAnnotations &&
      checks.listAnnotations({ ...at, check_run_id: checkRun.id, per_page: REPORT.annotations }),
    checkRun.hasLog && actions.downloadJobLogsForWorkflowRun({ ...at, job_id: checkRun.id }),
  ]);
  const noted = annotations.status === "fulfilled" && annotations.value ? annotations.value.data : [];
  return [
    ...noted.map(({ path, start_line, message }) => `${path}:${start_line}: ${head(message ?? "", 500)}`),
    ...(log.status === "fulfilled" && log.value ? [`The end of its log:\n${endOfLog(String(log.value.data))}`] : []),
  ];
}

/** After the last error a job only cleans up. */
function endOfLog(log: string): string {
  const lines = stripVTControlCharacters(log)
    .replace(/^\uFEFF?\d{4}-\S+Z /gm, "")
    .split(/\r?\n/);
  const last = lines.findLastIndex((line) => line.startsWith("##[error]"));
  return tail((last < 0 ? lines : lines.slice(0, last + 1)).join("\n"), REPORT.logChars);
}
