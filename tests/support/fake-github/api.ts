import type { FakeCheck, FakePull, FakeRepository, FakeReview } from "./repository.ts";

const MAX_BODY_CHARS = 65_536;

export interface Answer {
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly json?: unknown;
  /** Served a page at a time: bare, or under `listAs` beside a total. */
  readonly list?: unknown[];
  readonly listAs?: string;
}

export interface Asked {
  readonly repository: FakeRepository;
  readonly user: string;
  readonly query: URLSearchParams;
  readonly body: Record<string, unknown>;
  /** Keeps a text at another address, and gives that. */
  storeLog(text: string): string;
}

export const refusal = (status: number, message: string, ...errors: unknown[]): Answer => ({
  status,
  json: { message, ...(errors.length > 0 && { errors }), status: `${status}` },
});
export const NOT_FOUND = refusal(404, "Not Found");

const invalid = (error: object): Answer => refusal(422, "Validation Failed", { resource: "PullRequest", ...error });
const unprocessable = (reason: string): Answer => refusal(422, "Unprocessable Entity", reason);
const commitOf = (repository: FakeRepository, pull: FakePull): string =>
  pull.lastCommit ?? repository.tip(pull.head) ?? "";

function listed(repository: FakeRepository, pull: FakePull, sha = commitOf(repository, pull)) {
  const { number, title, body, state, draft, createdAt, mergeCommit } = pull;
  return {
    ...{ number, title, state, draft, body: body || null, created_at: createdAt, user: { login: pull.user } },
    html_url: `${repository.url}/pull/${number}`,
    merged_at: mergeCommit ? createdAt : null,
    merge_commit_sha: mergeCommit ?? null,
    head: { ref: pull.head, sha, repo: { pushed_at: createdAt } },
    base: { ref: pull.base },
  };
}

function whole(repository: FakeRepository, pull: FakePull) {
  const sha = commitOf(repository, pull);
  const pair = `${repository.tip(pull.base)} ${sha}`;
  const isKnown = pull.state === "open" && pull.asked === pair;
  pull.asked = pair;
  return {
    ...listed(repository, pull, sha),
    merged: pull.mergeCommit !== undefined,
    mergeable: isKnown ? repository.mergedTree(pull.base, sha) !== undefined : null,
    changed_files: repository.filesOf(pull, sha).length,
  };
}

function listPulls({ repository, query }: Asked): Answer {
  const state = query.get("state") ?? "open";
  // A filter without its owner is ignored.
  const [, owner, branch] = /^([^:]+):(.+)$/.exec(query.get("head") ?? "") ?? [];
  const pulls = repository.pulls
    .filter((pull) => state === "all" || pull.state === state)
    .filter(({ head }) => !owner || (repository.name.startsWith(`${owner}/`) && head === branch));
  return { list: pulls.toReversed().map((pull) => listed(repository, pull)) };
}

function createPull({ repository, user, body }: Asked): Answer {
  const { head = "", base = "", title = "", body: text = "" } = body as Record<string, string>;
  const [headSha, baseSha] = [repository.tip(head), repository.tip(base)];
  if (!title) return invalid({ code: "missing_field", field: "title" });
  if (!headSha || !baseSha) return invalid({ code: "invalid", field: headSha ? "base" : "head" });
  if (title.length > 256 || text.length > MAX_BODY_CHARS) return invalid({ code: "custom", message: "is too long" });
  if (repository.pulls.some((pull) => pull.state === "open" && pull.head === head && pull.base === base)) {
    return invalid({
      code: "custom",
      message: `A pull request already exists for ${repository.name.split("/")[0]}:${head}.`,
    });
  }
  if (!repository.git("rev-list", `${baseSha}..${headSha}`)) {
    return invalid({ code: "custom", message: `No commits between ${base} and ${head}` });
  }
  const pull = repository.addPull(head, user, { title, body: text, base, draft: body.draft === true });
  return { status: 201, json: { ...listed(repository, pull), merged: false, mergeable: null } };
}

function mergePull({ repository, body }: Asked, pull: FakePull): Answer {
  const { sha, merge_method: method = "merge" } = body as Record<string, string>;
  const commit = commitOf(repository, pull);
  const tree = pull.state === "open" && repository.mergedTree(pull.base, commit);
  if (sha && sha !== commit) return refusal(409, "Head branch was modified. Review and try the merge again.");
  const [tried, base] = [pull.asked, repository.tip(pull.base)];
  if (tried && !tried.startsWith(`${base} `)) {
    pull.asked = `${base} ${commit}`;
    return refusal(405, "Base branch was modified. Review and try the merge again.");
  }
  if (pull.draft) return refusal(405, "Pull Request is still a draft");
  if (!tree) return refusal(405, "Pull Request is not mergeable");
  if (!repository.mergeMethods.includes(method)) return refusal(405, `${method} is not allowed on this repository.`);
  if (repository.requiresApproval && !pull.reviews.some(({ state }) => state === "APPROVED")) {
    return refusal(405, "At least 1 approving review is required by reviewers with write access.");
  }
  const parents = ["-p", pull.base, ...(method === "merge" ? ["-p", commit] : [])];
  const mergeCommit = repository.git("commit-tree", tree, ...parents, "-m", `${pull.title} (#${pull.number})`);
  repository.git("update-ref", `refs/heads/${pull.base}`, mergeCommit);
  Object.assign(pull, { state: "closed", lastCommit: commit, mergeCommit });
  return { json: { sha: mergeCommit, merged: true } };
}

const reviewView = ({ url }: FakeRepository, { number }: FakePull, { comments: _comments, ...review }: FakeReview) => ({
  ...review,
  user: { login: review.user },
  html_url: `${url}/pull/${number}#pullrequestreview-${review.id}`,
});

function createReview({ repository, user, body: given }: Asked, pull: FakePull): Answer {
  const {
    event,
    body = "",
    comments = [],
    commit_id = commitOf(repository, pull),
  } = given as Partial<FakeReview> & { event?: string };
  const state =
    { APPROVE: "APPROVED", COMMENT: "COMMENTED", REQUEST_CHANGES: "CHANGES_REQUESTED" }[event ?? ""] ?? "PENDING";
  if (user === pull.user && state === "APPROVED") return unprocessable("Can not approve your own pull request");
  if ([{ body }, ...comments].some((each) => each.body.length > MAX_BODY_CHARS))
    return unprocessable("Body is too long");
  const files = repository.filesOf(pull, commit_id);
  for (const { path, line } of comments) {
    const file = files.find(({ filename }) => filename === path);
    if (!file) return unprocessable("Pull request review thread path is invalid");
    const hunks = [...(file.patch ?? "").matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)];
    if (!hunks.some(([, start, count = 1]) => line >= Number(start) && line < Number(start) + Number(count))) {
      return unprocessable("Pull request review thread line must be part of the diff");
    }
  }
  const review = { id: pull.reviews.length + 1, user, state, body, commit_id, comments };
  pull.reviews.push(review);
  return { json: reviewView(repository, pull, review) };
}

/** A run's id is the start of its commit, then its place in the list. */
function runsOf(repository: FakeRepository, commit: string, kind: FakeCheck["kind"]) {
  return repository.ci(commit).flatMap((check, index) => {
    const id = Number.parseInt(commit.slice(0, 8), 16) * 1000 + index;
    const run = {
      id,
      name: check.name,
      conclusion: check.conclusion ?? null,
      html_url: `${repository.url}/runs/${id}`,
    };
    return check.kind === kind ? { ...run, status: check.conclusion ? "completed" : "in_progress" } : [];
  });
}

function jobLog({ repository, storeLog }: Asked, id: string): Answer {
  const commit = repository.git(
    "rev-parse",
    Math.floor(Number(id) / 1000)
      .toString(16)
      .padStart(8, "0"),
  );
  const log = repository.ci(commit)[Number(id) % 1000]?.log;
  return log
    ? { status: 302, headers: { location: storeLog(log.replace(/^/gm, "2026-01-02T03:04:05.0000000Z ")) } }
    : NOT_FOUND;
}

type Handler = (asked: Asked, part: string) => Answer;

const ofPull =
  (handle: (asked: Asked, pull: FakePull) => Answer): Handler =>
  (asked, number) => {
    const pull = asked.repository.pulls[Number(number) - 1];
    return pull ? handle(asked, pull) : NOT_FOUND;
  };

/** By the method, and a pattern for the path under /repos/OWNER/NAME. */
export const ROUTES: Record<string, Handler> = {
  "GET ": ({ repository: { name, mergeMethods } }) => ({
    json: {
      ...{ name: name.split("/")[1], owner: { login: name.split("/")[0] }, full_name: name, default_branch: "main" },
      allow_merge_commit: mergeMethods.includes("merge"),
      allow_squash_merge: mergeMethods.includes("squash"),
    },
  }),
  "GET /branches/(.+)": ({ repository }, name) => {
    const sha = repository.tip(name);
    if (!sha) return refusal(404, "Branch not found");
    return { json: { name, commit: { sha, commit: { message: repository.git("log", "-1", "--format=%B", sha) } } } };
  },
  "GET /pulls": listPulls,
  "POST /pulls": createPull,
  "GET /pulls/(\\d+)": ofPull(({ repository }, pull) => ({ json: whole(repository, pull) })),
  "GET /pulls/(\\d+)/files": ofPull(({ repository }, pull) => ({
    list: repository.filesOf(pull, commitOf(repository, pull)),
  })),
  "PUT /pulls/(\\d+)/merge": ofPull(mergePull),
  "GET /pulls/(\\d+)/reviews": ofPull(({ repository }, pull) => ({
    list: pull.reviews.map((review) => reviewView(repository, pull, review)),
  })),
  "POST /pulls/(\\d+)/reviews": ofPull(createReview),
  "GET /commits/(\\w+)/check-runs": ({ repository }, commit) => ({
    listAs: "check_runs",
    list: runsOf(repository, commit, undefined).map((run) => ({
      ...run,
      check_suite: { id: 1 },
      app: { slug: "github-actions" },
      output: { title: null, summary: null, text: null, annotations_count: 0 },
    })),
  }),
  "GET /commits/(\\w+)/statuses": ({ repository }, commit) => ({
    // Every state that a status has had stays in the list, the newest first.
    list: runsOf(repository, commit, "status").flatMap(({ name, conclusion, html_url }) =>
      [conclusion ?? "pending", "pending"].map((state) => ({ context: name, state, target_url: html_url })),
    ),
  }),
  "GET /actions/runs": ({ repository, query }) => ({
    listAs: "workflow_runs",
    list: runsOf(repository, query.get("head_sha") ?? "", "workflow").map((run) => ({
      ...run,
      ...{ workflow_id: run.id, event: "pull_request", check_suite_id: 1 },
    })),
  }),
  "GET /actions/jobs/(\\d+)/logs": jobLog,
};
