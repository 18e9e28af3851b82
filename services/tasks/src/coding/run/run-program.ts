import { refused } from "@nanohermes/platform/errors";
import { PROGRAMS } from "../agents/index.ts";
import { RUN_PROGRAM } from "../agents/program.ts";
import { Transcript } from "../agents/transcript.ts";
import type { ProgramName } from "../config.ts";
import { classifyFailure } from "../failures.ts";
import { type AgentOutcome, progressLog, STOPPED, timedOut } from "./agent-run.ts";
import type { Drive } from "./drive.ts";

export const NO_WAY_TO_PROXY = "its sandbox needs coding.proxy_url, the address at which it reaches this server";

/** The port of the proxy on loopback, or zero if the agent needs none. */
export async function openDoor({ deps, task, call }: Drive): Promise<number> {
  if (task.agent === "nanohermes" || task.ownLogin || deps.coding.proxy_url) return 0;
  return (await deps.door.openProxyDoor({ port: task.run?.port ?? 0 }, call)).port;
}

export interface Launch {
  readonly prompt: string;
  readonly key: string;
  readonly port: number;
}

export async function runProgram(
  drive: Drive,
  agent: ProgramName,
  { prompt, key, port }: Launch,
): Promise<AgentOutcome> {
  const { deps, task, call } = drive;
  const [program, settings] = [PROGRAMS[agent], deps.coding.agents[agent]];
  const { isolated, backend } = await deps.jobs.describeSandbox({}, call);
  if (port && backend !== "local") throw refused(`${agent} cannot run: ${NO_WAY_TO_PROXY}.`);
  const url = deps.coding.proxy_url?.replace(/\/+$/, "") ?? `http://127.0.0.1:${port}`;
  const proxy = task.ownLogin ? undefined : { url, key };
  const model = task.model || settings.model || (proxy ? "main" : "");
  const invocation = program.invoke({ model, proxy, isolated, readOnly: task.needsPlan, check: task.check });

  const transcript = new Transcript(program);
  const log = progressLog(drive);
  // A program would go on retrying this for minutes.
  const isHopeless = () => proxy !== undefined && classifyFailure(transcript.error).isFinal;
  const script = {
    script: RUN_PROGRAM,
    arguments: invocation.arguments,
    environment: invocation.environment,
    variables: {
      program: settings.command,
      prompt,
      settings: invocation.settings,
      settings_file: program.settingsFile,
      login: proxy ? "" : program.loginFile,
      direct: proxy ? new URL(url).hostname : "",
    },
    timeoutSeconds: settings.timeout_seconds,
    auditAs: `${agent} for ${task.id}`,
  };
  const { ending, exitCode } = await drive.watch(
    drive.step("agent", script, (output) => log(transcript.add(output.replaceAll(key, "[key]")))),
    () => drive.stopStep("agent"),
    // The door is opened again in case the gateway has restarted.
    () => (isHopeless() ? drive.stopStep("agent") : openDoor(drive)),
  );
  await log(transcript.add("\n"));

  const { answer, usage, error, stderr } = transcript;
  if (ending === "timeout") return { result: "failed", answer, usage, setback: timedOut(drive) };
  if (ending !== "exited" && !isHopeless()) return { result: "stopped", answer, usage, setback: STOPPED };
  if (exitCode === 0 && !error) return { result: "finished", answer, usage };
  const setback = classifyFailure(error || stderr || `${settings.command} exited with ${exitCode}.`);
  return { result: "failed", answer, usage, setback };
}
