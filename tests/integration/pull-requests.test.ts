import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@nanohermes/platform/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startFakeModel } from "../fake-model/index.ts";
import { type RunningServer, runCommand, startCommand, startServe } from "../support/command.ts";
import { refusal } from "../support/fake-github/api.ts";
import { type FakeRepository, startFakeGitHub } from "../support/fake-github/index.ts";
import { GIT_ENV } from "../support/fake-github/repository.ts";

const KEY = "dummy-key-of-the-pull-request-tests";
const env = { NANOHERMES_API_KEY: KEY };
const CART = Array.from({ length: 40 }, (_, index) => `line ${index + 1}\n`).join("");

/** Stands in for Claude Code. It reviews when it has no tools, and otherwise adds its prompt to a file. */
const CLAUDE = `#!/bin/bash
case " $* " in
  *" --tools= "*) grep -q "line five" && answer='BLOCKER: It rounds down.\\ncart.txt:7';;
  *) cat >> notes.txt; answer=Noted.;;
esac
printf '{"type":"result","result":"%s"}\\n' "$answer"`;

const scratch = scratchFolder();
let github: Awaited<ReturnType<typeof startFakeGitHub>>;
let model: Awaited<ReturnType<typeof startFakeModel>>;
let server: RunningServer;

async function api(route: string, fields: object = {}, key = KEY) {
  const [method, path] = route.split(" ");
  const query = method === "GET" ? `?${new URLSearchParams({ ...fields })}` : "";
  const response = await fetch(`${server.url}${path}${query}`, {
    method,
    headers: { authorization: `Bearer ${key}` },
    body: query ? undefined : JSON.stringify(fields),
  });
  const body = JSON.parse(await response.text());
  return { ...body, code: response.status, problem: body.error?.message };
}

const cli = (args: string[], cwd?: string) => runCommand([...args, "--url", server.url], { env, cwd });
const review = (fields: object) => api("POST /v1/code-reviews", fields);
const merge = (pullRequest: string, fields = {}) => api("POST /v1/pull-requests/merge", { pullRequest, ...fields });
const storeToken = (value: string, key = KEY) =>
  api(`PUT /v1/git-credentials/${encodeURIComponent(github.url)}`, { value }, key);
const git = (cwd: string, ...args: string[]) => execFileSync("git", args, { cwd, env: GIT_ENV, encoding: "utf8" });

let repositories = 0;
const newRepository = () => github.addRepository(`acme/shop${++repositories}`, { "cart.txt": CART });

/** It changes line 5, so its diff shows lines 2 to 8. */
function newPull(author = "bob", files: Record<string, string> = {}) {
  const repo = newRepository();
  repo.commit("fix", { "cart.txt": CART.replace("line 5\n", "line five\n"), ...files });
  return { repo, pull: repo.addPull("fix", author), pullRequest: `${repo.url}/pull/1` };
}

function checkoutOf(repo: FakeRepository, origin = repo.url): string {
  const folder = join(scratch.path, "work", repo.name);
  git(scratch.path, "clone", "--quiet", repo.folder, folder);
  git(folder, "remote", "set-url", "origin", origin);
  return folder;
}

async function runTask(repo: string, fields: object = {}) {
  const submitted = await api("POST /v1/tasks", {
    text: "Add notes",
    agent: "claude-code",
    deliver: "none",
    repo,
    ...fields,
  });
  expect(submitted.problem).toBeUndefined();
  for (let afterSeq = 0; ; ) {
    const {
      task,
      lines = [],
      settled,
    } = await api(`GET /v1/tasks/${submitted.task.id}/log`, { afterSeq, waitMs: 10_000 });
    if (settled) return task;
    afterSeq = lines.at(-1)?.seq ?? afterSeq;
  }
}

beforeAll(async () => {
  [github, model] = await Promise.all([startFakeGitHub(), startFakeModel({ script: [] })]);
  const [home, command] = [join(scratch.path, "home"), join(scratch.path, "claude")];
  mkdirSync(home);
  writeFileSync(command, CLAUDE, { mode: 0o755 });
  const settings = {
    github: { hosts: [github.url], ci_grace_seconds: 0, rate_limit_wait_seconds: 3 },
    coding: {
      ci_poll_seconds: 0.1,
      backoff_seconds: 0.01,
      agents: { "claude-code": { command }, codex: { command: "no-codex" } },
    },
    egress: { allow: [github.logHost] },
    background_tasks: { poll_seconds: 0.2 },
    sleep_mode: { enabled: false },
  };
  writeFileSync(join(home, "config.json"), JSON.stringify(settings));
  server = await startServe({ home, cwd: join(scratch.path, "work"), env: { ...model.env, ...env } });
  expect((await storeToken(github.tokens.alice)).code).toBe(200);
});
afterAll(async () => {
  await server[Symbol.asyncDispose]();
  scratch[Symbol.dispose]();
  await Promise.all([model.close(), github[Symbol.asyncDispose]()]);
});

test("a task's pull request is mended after its CI fails, then reviewed, and merged only when asked", async () => {
  const repo = newRepository();
  repo.ci = (commit) =>
    repo.git("show", `${commit}:notes.txt`).includes("expected 3, got 4")
      ? [{ name: "test", conclusion: "success" }]
      : [
          {
            name: "test",
            conclusion: "failure",
            log: `expected 3, got 4 ${github.tokens.alice}\n##[error]exit 1\nCleaning up`,
          },
        ];
  github.faults.push({ on: /^POST .*pulls$/, loseAnswer: true });
  const task = await runTask(repo.url);
  const url = `${repo.url}/pull/1`;
  expect(task).toMatchObject({ status: "done", attempt: 2, pullRequest: { url, ci: "passed" } });
  expect(repo.pulls).toMatchObject([
    { state: "open", title: "Add notes", head: task.branch, base: "main", user: "alice" },
  ]);
  expect(repo.git("show", `${task.branch}:notes.txt`)).not.toMatch(/Cleaning up|ghp_|2026-01-02T/);

  model.setScript(["INFO: Name it better.\nnotes.txt:1"]);
  const reviewed = await cli(["review", "--task", task.id, "--approve"]);
  expect(reviewed).toMatchObject({ code: 1, stdout: expect.stringMatching(/Not approved.*your own pull request/) });
  expect(repo.pulls[0]?.reviews).toMatchObject([{ state: "COMMENTED", comments: [{ path: "notes.txt", line: 1 }] }]);

  expect(await cli(["pr", "merge", url])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("is merged into main"),
  });
  expect(repo.git("rev-parse", "main^2")).toBe(task.commit);
  expect(await merge(url)).toMatchObject({ alreadyMerged: true, mergeCommit: repo.tip("main") });
  expect(await api("POST /v1/pull-requests", { taskId: task.id })).toMatchObject({
    pullRequest: { number: 1, state: "merged" },
  });
  expect(repo.pulls).toHaveLength(1);
});

test("a task keeps its branch and says why, on another host, in a conflict and when its push is rejected", async () => {
  const [elsewhere, conflicting, guarded] = [newRepository(), newRepository(), newRepository()];
  github.faults.push({ on: /^POST .*pulls$/, before: () => conflicting.commit("main", { "notes.txt": "Theirs\n" }) });
  mkdirSync(join(guarded.folder, "hooks"));
  writeFileSync(join(guarded.folder, "hooks/pre-receive"), "#!/bin/sh\necho The branch is protected; exit 1", {
    mode: 0o755,
  });
  const folder = checkoutOf(guarded);
  const [pushed, conflict, local] = await Promise.all([
    runTask(checkoutOf(elsewhere, elsewhere.folder), { pullRequest: true }),
    runTask(conflicting.url),
    runTask(folder),
  ]);
  expect(pushed).toMatchObject({ status: "done", note: expect.stringContaining("no pull request was opened") });
  expect(elsewhere.tip(pushed.branch)).toBe(pushed.commit);
  expect(conflict).toMatchObject({
    status: "failed",
    problem: expect.stringMatching(/conflicts with main.*is kept.*Merge main/),
  });
  expect(conflicting.tip(conflict.branch)).toBe(conflict.commit);

  model.setScript(["NO FINDINGS"]);
  expect(await review({ taskId: local.id })).toMatchObject({ clean: true, commit: local.commit });
  expect(model.requests.at(-1)?.view.lastUserText).toContain("=== notes.txt (added)");
  expect((await api("POST /v1/pull-requests", { taskId: local.id })).problem).toMatch(
    /is kept in.*The branch is protected/,
  );
  guarded.git("config", "core.hooksPath", "/dev/null");
  expect(await api("POST /v1/pull-requests", { taskId: local.id })).toMatchObject({
    created: true,
    pullRequest: { commit: local.commit },
  });
  const mended = guarded.commit(local.branch, { "notes.txt": "Mended\n" });
  expect(await api("POST /v1/pull-requests", { taskId: local.id })).toMatchObject({ pullRequest: { commit: mended } });
});

test("opening twice, against a rival or under a former name gives one pull request", async () => {
  const repo = github.addRepository("acme/store", { "a.txt": "a\n" }, "former/store");
  const branch = "fix/$(id)&é#1";
  repo.commit(branch, { "a.txt": "b\n" }, "Mend the total\n\nAt length.");
  const cwd = checkoutOf(repo, `${github.url}/former/store.git`);
  git(cwd, "switch", "--quiet", branch);
  expect((await cli(["pr", "open"], cwd)).stdout).toContain("Opened a pull request.\n#1 Mend the total\n");
  const open = (fields: object) => api("POST /v1/pull-requests", { repo: `${github.url}/former/store`, ...fields });
  expect((await open({ branch })).pullRequest.number).toBe(1);

  repo.commit("raced", { "a.txt": "c\n" });
  github.faults.push({ on: /^POST .*pulls$/, before: () => repo.addPull("raced", "bob") });
  expect((await open({ branch: "raced" })).pullRequest).toMatchObject({ number: 2, author: "bob" });
  expect(github.requests).toContain("422 POST /repos/acme/store/pulls");

  repo.git("branch", "empty", "main");
  expect((await open({ branch: "empty" })).problem).toContain("No commits between main and empty");
  expect((await open({ branch: "empty", base: "nope" })).problem).toContain("has no branch nope");
  expect((await open({ branch: "unpushed" })).problem).toContain("Push it first");
  expect((await open({ branch: "../../user" })).code).toBe(400);
  expect(repo.pulls).toHaveLength(2);
});

test("a list goes through pages, and waits out a short rate limit", async () => {
  const repo = newRepository();
  for (let count = 0; count < 130; count++)
    repo.addPull(`b${count}`, "bob", { state: "closed", lastCommit: "0".repeat(40) });
  github.faults.push({ on: /^GET .*pulls$/, limit: { kind: "secondary", seconds: 1 } });
  const lines = (await cli(["pr", "list", "--repo", repo.url, "--state", "all", "--limit", "120"])).stdout
    .trim()
    .split("\n");
  expect([lines.length, lines[0], lines[119], lines[120]]).toEqual([
    121,
    "#130   closed  Merge b129 (b129, by bob)",
    "#11    closed  Merge b10 (b10, by bob)",
    "There are more. Raise --limit to see them.",
  ]);
});

test("each user acts with their own token, and a long rate limit stops only that token", async () => {
  const { repo, pullRequest } = newPull();
  const { key } = await api("POST /v1/users", { name: "carol" });
  const list = (as: string) => api("GET /v1/pull-requests", { repo: repo.url }, as);
  expect((await list(key)).problem).toMatch(/is private.*secrets set-git/);
  expect((await api("POST /v1/pull-requests/merge", { pullRequest }, key)).problem).toContain("You have no token");
  await storeToken("ghp_expired0123456789", key);
  expect((await list(key)).problem).toContain("does not accept your token");
  await storeToken(github.tokens.carol, key);
  github.faults.push({ on: /^GET .*pulls$/, limit: { kind: "primary", seconds: 3000 } });
  for (const _again of [1, 2])
    expect(await list(key)).toMatchObject({ code: 429, problem: expect.stringContaining("Try again after") });
  expect((await list(KEY)).pullRequests).toHaveLength(1);
  github.faults.push({ on: /^GET .*pulls$/, answer: refusal(503, "Unavailable") });
  expect((await list(KEY)).problem).toContain("answered 503");
});

test("a merge waits for every kind of CI, and takes only the commit that passed", async () => {
  const { repo, pull, pullRequest } = newPull();
  const passed = Array.from({ length: 104 }, (_, index) => ({
    name: `job ${index}`,
    conclusion: index ? "success" : "skipped",
  }));
  repo.ci = () => [...passed, { name: "last", conclusion: "cancelled" }];
  expect((await merge(pullRequest)).problem).toContain("failed: last.");
  repo.ci = () => [...passed, { name: "jenkins", kind: "status", conclusion: "error" }];
  expect((await merge(pullRequest)).problem).toContain("failed: jenkins.");
  repo.ci = () => [{ name: "build", kind: "workflow", conclusion: "failure" }];
  github.faults.push({ on: /check-runs/, answer: refusal(403, "Resource not accessible by personal access token") });
  expect((await merge(pullRequest)).problem).toContain("failed: build.");
  repo.ci = () => [...passed, { name: "build", kind: "workflow" }];
  expect((await merge(pullRequest)).problem).toContain("has not finished: build.");
  github.faults.push({ on: /^PUT .*merge$/, before: () => repo.commit("fix", { "late.txt": "late\n" }) });
  expect((await merge(pullRequest, { ignoreCi: true })).problem).toContain("has a newer commit");
  repo.requiresApproval = true;
  expect((await merge(pullRequest, { ignoreCi: true })).problem).toContain("1 approving review is required");
  expect(pull.state).toBe("open");

  Object.assign(repo, { requiresApproval: false, mergeMethods: ["squash"] });
  await using waiting = startCommand(["pr", "merge", "1", "--wait", "--url", server.url], {
    env,
    cwd: checkoutOf(repo),
  });
  await waiting.waitFor("Waiting for CI");
  repo.ci = () => [...passed, { name: "jenkins", kind: "status", conclusion: "success" }];
  expect((await waiting.exited).code).toBe(0);
  expect(repo.git("log", "--format=%s", "main")).toBe("Merge fix (#1)\nStart");
  expect(github.requests).toContain(`304 GET /repos/${repo.name}/commits/${pull.lastCommit}/check-runs`);

  const other = newPull();
  other.repo.commit("main", { "cart.txt": "Theirs\n" });
  expect((await merge(other.pullRequest)).problem).toMatch(/conflicts with main\. The branch fix is kept/);
});

test("a merge goes through although another has just moved its base", async () => {
  const { repo, pullRequest } = newPull();
  github.faults.push({ on: /^PUT .*merge$/, before: () => repo.commit("main", { "other.txt": "Theirs\n" }) });
  expect(await merge(pullRequest, { ignoreCi: true })).toMatchObject({ pullRequest: { state: "merged" } });
  expect(github.requests).toContain(`405 PUT /repos/${repo.name}/pulls/1/merge`);
});

test("two reviewers work at once, agree on nearby lines, and comment only where the diff allows", async () => {
  const many = Object.fromEntries(Array.from({ length: 101 }, (_, index) => [`a/${index}.txt`, "new\n"]));
  const { pull, pullRequest } = newPull("bob", many);
  let bothAsked = (): void => {};
  const finishAfter = new Promise<void>((resolve) => (bothAsked = resolve));
  let asked = 0;
  model.setScript(({ system }) => {
    if (++asked === 2) bothAsked();
    const text = system.includes("how it could fail")
      ? "BLOCKER: It loses cents.\ncart.txt:7\nSuggestion: Ask @finance."
      : "INFO: Odd rounding.\ncart.txt:5\nWARNING: The caller breaks.\ncart.txt:30";
    return { text, finishAfter };
  });
  const { code, stdout } = await cli(["review", pullRequest, "--dual", "--approve"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /^BLOCKER cart.txt:7 \(both reviewers\).*Odd rounding.*WARNING cart.txt:30.*Not approved. There is a blocker/s,
  );
  expect(pull.reviews).toMatchObject([
    {
      state: "COMMENTED",
      body: expect.stringMatching(/1 blocker, 1 warning.*cart.txt:30: The caller breaks/s),
      comments: [
        { path: "cart.txt", line: 7, body: expect.stringMatching(/loses cents.*Odd rounding.*@&#8203;finance/s) },
      ],
    },
  ]);
  expect((await review({ pullRequest, dual: true, approve: true })).url).toMatch(/pullrequestreview-1$/);
  expect(pull.reviews).toHaveLength(1);
});

test("approval is opt-in, and withheld over a lone blocker, a failed reviewer, an unread file or a new commit", async () => {
  const { repo, pull, pullRequest } = newPull();
  const approve = (fields: object = {}) => review({ pullRequest, approve: true, ...fields });
  model.setScript(() => "NO FINDINGS");
  expect(await review({ pullRequest })).toMatchObject({ clean: true });
  expect(await approve({ reviewers: ["nanohermes", "claude-code"] })).toMatchObject({
    findings: [{ severity: "blocker", line: 7, reviewers: ["claude-code"] }],
    notApproved: "There is a blocker.",
  });
  expect(await approve({ reviewers: ["nanohermes", "codex"] })).toMatchObject({
    status: "partial",
    reviewers: [{}, { problem: expect.stringContaining("no-codex is not installed") }],
    notApproved: "A reviewer failed.",
  });
  await api("PUT /v1/policy", { rules: [{ verdict: "deny", command: "claude *" }] });
  const denied = await approve({ reviewers: ["claude-code"] }).finally(() => api("PUT /v1/policy", { rules: [] }));
  expect(denied.reviewers).toMatchObject([{ problem: expect.stringContaining("is denied by policy") }]);
  expect(
    (await review({ pullRequest: newPull("bob", { "big.txt": "x\n".repeat(3001) }).pullRequest, approve: true }))
      .notApproved,
  ).toContain("not reviewed");
  expect(
    (await review({ pullRequest: newPull("bob", { "a.bin": "\0" }).pullRequest, approve: true })).notApproved,
  ).toContain("a.bin");
  model.setScript(["I would rather not.", { text: "NO FINDINGS", finishReason: "length" }]);
  expect(await approve({ dual: true })).toMatchObject({ status: "error", notApproved: "A reviewer failed." });
  model.setScript(() => repo.commit("fix", { "late.txt": "late\n" }) && "NO FINDINGS");
  expect((await approve()).notApproved).toContain("new commit");
  expect(pull.reviews.map(({ state }) => state)).toEqual(Array(4).fill("COMMENTED"));

  model.setScript(() => "WARNING: A nit.\ncart.txt:5");
  github.faults.push({ on: /^POST .*reviews$/, loseAnswer: true });
  expect(await approve()).toMatchObject({ approved: true });
  expect(pull.reviews.slice(4)).toMatchObject([{ state: "APPROVED", commit_id: repo.tip("fix") }]);
});

test("findings are kept when GitHub refuses their lines, or the whole review", async () => {
  const { pull, pullRequest } = newPull();
  model.setScript(() => "WARNING: A nit.\ncart.txt:5");
  github.faults.push({
    on: /^POST .*reviews$/,
    answer: refusal(403, "Resource not accessible by personal access token"),
  });
  expect(await review({ pullRequest })).toMatchObject({
    findings: [{ line: 5 }],
    postProblem: expect.stringContaining("your token"),
  });
  expect(await review({ pullRequest, noComment: true })).toMatchObject({ findings: [{ line: 5 }] });
  expect(pull.reviews).toEqual([]);
  github.faults.push({
    on: /^POST .*reviews$/,
    answer: refusal(422, "Unprocessable Entity", "Line could not be resolved"),
  });
  await review({ pullRequest });
  expect(pull.reviews).toMatchObject([{ comments: [], body: expect.stringContaining("cart.txt:5: A nit.") }]);
});

test("a local review sees new files, hides secrets, and leaves the checkout as it was", async () => {
  const cwd = checkoutOf(newRepository());
  writeFileSync(join(cwd, "cart.txt"), CART.replace("line 30\n", ""));
  writeFileSync(join(cwd, "新 file.txt"), `token = ${github.tokens.alice}\n`);
  git(cwd, "init", "--quiet", "nested");
  const before = git(cwd, "status", "--porcelain");
  model.setScript(["WARNING: A token is checked in.\n新 file.txt:1"]);
  expect(await cli(["review"], cwd)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("WARNING 新 file.txt:1"),
  });
  const { lastUserText, toolNames } = model.requests.at(-1)?.view ?? {};
  expect(lastUserText).toMatch(/\t-line 30\n30\t line 31.*=== 新 file.txt \(added\)/s);
  expect(lastUserText).not.toContain(github.tokens.alice);
  expect(toolNames).toEqual([]);
  expect(git(cwd, "status", "--porcelain")).toBe(before);
  expect((await cli(["review", "--base=--output=x"], cwd)).stderr).toContain("is no branch or commit");
});

test("doctor names the token's user, and the metrics count what happened", async () => {
  const { checks } = await api("GET /v1/doctor");
  expect(checks).toContainEqual(expect.objectContaining({ name: "pull requests on github.com", status: "off" }));
  model.setScript(() => "OK");
  expect(JSON.stringify(await api("POST /v1/doctor"))).toContain("Signed in as alice");
  await merge(newPull().pullRequest);
  const metrics = await (await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${KEY}` } })).text();
  expect(metrics).toMatch(/pull_requests_total\{[^}]*action="merged"[^}]*\} [1-9]/);
});
