import { invalid, refused } from "@nanohermes/platform/errors";
import type { Call } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import type { SubmitCodingTaskRequest } from "@nanohermes/proto/tasks/v1/coding_pb";
import { PROGRAM_NAMES, PROGRAMS } from "../agents/index.ts";
import type { ProgramName } from "../config.ts";
import type { CodingDeps } from "../deps.ts";
import { NO_WAY_TO_PROXY } from "../run/run-program.ts";
import { requireAllowed, runScript } from "../sandbox.ts";
import { type Answers, PROBE_FOLDER, PROBE_PROGRAMS, PROBE_URL, readAnswers } from "../scripts.ts";
import { asBadInput, checkRequest, isUrl } from "./request.ts";

const PROBE_SECONDS = 60;
/** A sandbox may have to start. */
const SANDBOX_MS = 180_000;

export type Inspector = Pick<CodingDeps, "coding" | "jobs" | "policy" | "router">;

interface Circumstances {
  readonly author: "person" | "model";
  /** A workflow's earlier step may yet make or name the repository. */
  readonly skipsRepo?: boolean;
}

export const programsOf = ({ coding }: Inspector): string[] => PROGRAM_NAMES.map((name) => coding.agents[name].command);

/** Why a program cannot work in this sandbox, if it cannot. */
export function obstacleOf(
  { coding }: Inspector,
  agent: ProgramName,
  answers: Answers,
  backend: string,
  ownLogin: boolean,
) {
  const [{ command }, { loginFile }] = [coding.agents[agent], PROGRAMS[agent]];
  if (!answers.all("program").includes(command)) {
    return `the program ${command} is not installed${backend === "local" ? "" : ` in the ${backend} sandbox`}`;
  }
  if (ownLogin) return answers.all("login").includes(loginFile) ? undefined : `there is no login in ~/${loginFile}`;
  return backend === "local" || coding.proxy_url ? undefined : NO_WAY_TO_PROXY;
}

async function probe(
  deps: Inspector,
  request: SubmitCodingTaskRequest,
  workspace: string,
  call: Call,
): Promise<Answers> {
  const { repo, base } = request;
  const variables = { repo, base, workspace, push: request.push || request.pullRequest ? "yes" : "" };
  const script = isUrl(repo)
    ? { script: PROBE_URL, gitCredentials: true }
    : { script: PROBE_FOLDER, bareEnvironment: true };
  const job = { ...script, arguments: programsOf(deps), variables, timeoutSeconds: PROBE_SECONDS };
  const { ok, output } = await runScript(deps.jobs, job, call);
  const answers = readAnswers(output);
  if (ok) return answers;
  const [name, said] = [answers.one("path") || repo, oneLine(answers.rest, 400)];
  const problems: Readonly<Record<string, string>> = {
    git: "Git is not installed where commands run. Install it.",
    folder: `There is no folder ${name}. Name a Git repository's folder or URL.`,
    repository: `${name} is not a Git repository. Name one, or run \`git init\` and commit there. Git says: ${said}`,
    base: base ? `${name} has no branch or tag "${base}".` : `${name} has no commit yet. Make one first.`,
    origin: `${name} has no remote "origin" to push to. Add one, or leave the push out.`,
    url: `${name} is not a Git repository that can be read. Check the URL, and \`nanohermes secrets set-git HOST\`. Git says: ${said}`,
  };
  throw invalid(problems[answers.one("problem")] ?? `${name} did not answer within ${PROBE_SECONDS} s. ${said}`.trim());
}

async function findPrograms(deps: Inspector, call: Call): Promise<Answers> {
  const job = { script: PROBE_PROGRAMS, arguments: programsOf(deps), timeoutSeconds: PROBE_SECONDS };
  return readAnswers((await runScript(deps.jobs, { ...job, bareEnvironment: true }, call)).output);
}

/** Refuses a request that policy, the models or the sandbox could not serve. It changes nothing. */
export async function inspect(
  deps: Inspector,
  request: SubmitCodingTaskRequest,
  { author, skipsRepo }: Circumstances,
  call: Call,
) {
  const { repo, model, ownLogin } = request;
  const [named, check] = [checkRequest(request), request.check.trim()];
  const allow = (command: string) => requireAllowed(deps.policy, command, author, call);
  if (isUrl(repo) || request.push || request.pullRequest) await allow("git push");
  if (check) await allow(check);
  if (model && !ownLogin) await deps.router.describeModels({ model }, call).catch(asBadInput);
  const { workspace, workFolder, backend } = await deps.jobs.describeSandbox(
    { workspace: request.workspace },
    { ...call, timeoutMs: SANDBOX_MS },
  );
  const found = await (skipsRepo ? findPrograms(deps, call) : probe(deps, request, workspace, call));
  const obstacle = (agent: ProgramName) => obstacleOf(deps, agent, found, backend, ownLogin);
  if (named && named !== "nanohermes") {
    const why = obstacle(named);
    const refusal = `The agent ${named} cannot run: ${why}. Mend that, or choose the agent nanohermes.`;
    if (why) throw refused(refusal);
    await allow(PROGRAMS[named].judgedAs);
  }
  return { named, check, found, workFolder, obstacle };
}
