import { spawn } from "node:child_process";
import { mkdir, readdir, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Code, messageOf, RpcError, refused, systemCode } from "@nanohermes/platform/errors";
import { oneLine, tail } from "@nanohermes/platform/text";
import type { Settings } from "../config.ts";
import { isAbsent } from "../folder-files.ts";
import { accessVariables, bundleAuthorities } from "./git-access.ts";
import { guardGit, proxyVariables } from "./git-egress.ts";
import { type Source, withoutPasswords } from "./source.ts";

type Repository = Extract<Source, { kind: "git" }>;

const UNATTENDED = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  GCM_INTERACTIVE: "never",
  GIT_ALLOW_PROTOCOL: "https:http:ssh:git:file",
  LC_ALL: "C",
};
const INERT = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "fetch.unpackLimit=1",
];
/** Outranks the repository's own attributes, so that no filter runs and no byte is converted. */
const AS_COMMITTED = "* -text -filter -ident -working-tree-encoding\n";
const SIZE_CHECK_MS = 250;

/** Puts one commit's files in an empty folder, and returns the commit. Nothing in the repository is run. */
export async function checkOut(
  source: Repository,
  folder: string,
  settings: Settings,
  signal?: AbortSignal,
): Promise<string> {
  const { timeout_seconds: seconds, max_download_bytes: maxBytes } = settings.hub;
  const failure = (why: string): RpcError => refused(`Cannot fetch ${source.label}: ${withoutPasswords(why)}`);
  const tooLarge = failure(`it has over ${maxBytes} bytes (skills.hub.max_download_bytes).`);
  using relay = await guardGit(source.url, settings);
  const limits = new AbortController();
  const stop = signal ? AbortSignal.any([signal, limits.signal]) : limits.signal;
  const tooSlow = failure(`it took over ${seconds} s (skills.hub.timeout_seconds).`);
  const timer = setTimeout(() => limits.abort(tooSlow), seconds * 1000);
  const checkSize = async (): Promise<void> => {
    if ((await sizeOf(join(folder, ".git/objects/pack"))) > maxBytes) limits.abort(tooLarge);
  };
  const watch = setInterval(() => checkSize().catch((error: unknown) => limits.abort(error)), SIZE_CHECK_MS);
  const env: NodeJS.ProcessEnv = { ...accessVariables(settings), ...(relay && proxyVariables(relay)), ...UNATTENDED };
  const git = (...args: string[]): Promise<string> => runGit(args, { cwd: folder, env }, stop, failure);
  const fetch = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];
  try {
    await git("init", "--quiet", "--template=");
    await mkdir(join(folder, ".git/info"), { recursive: true });
    await writeFile(join(folder, ".git/info/attributes"), AS_COMMITTED);
    env.GIT_SSL_CAINFO ??= await bundleAuthorities(settings, join(folder, ".git/authorities.pem"));
    let revision = "FETCH_HEAD";
    await git(...fetch, "--depth=1", "--", source.url, source.ref).catch((error: Error) => {
      // A plain web server cannot send part of a history, and no server knows a commit by its short form.
      const isCommit = /^[0-9a-f]{7,64}$/.test(source.ref);
      if (stop.aborted || !(isCommit || error.message.includes("support shallow"))) throw error;
      if (isCommit) revision = source.ref;
      return git(...fetch, "--", source.url, isCommit ? "+refs/heads/*:refs/remotes/origin/*" : source.ref);
    });
    const commit = (await git("rev-parse", "--verify", `${revision}^{commit}`)).trim();
    const sizes = [...(await git("ls-tree", "-r", "-l", commit)).matchAll(/^\d+ blob \w+ +(\d+)\t/gm)];
    if (sizes.reduce((sum, [, size]) => sum + Number(size), 0) > maxBytes) throw tooLarge;
    await git("checkout", "--quiet", "--no-recurse-submodules", "--detach", commit);
    return commit;
  } catch (error) {
    if (!relay?.failure || stop.aborted) throw error;
    const { message } = failure(messageOf(relay.failure));
    throw new RpcError(relay.failure instanceof RpcError ? relay.failure.code : Code.FAILED_PRECONDITION, message);
  } finally {
    clearTimeout(timer);
    clearInterval(watch);
  }
}

const MAX_OUTPUT_CHARS = 32 * 1024 * 1024;

function runGit(
  args: readonly string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
  signal: AbortSignal,
  failure: (why: string) => Error,
): Promise<string> {
  signal.throwIfAborted();
  const all = [...INERT.flatMap((setting) => ["-c", setting]), ...args];
  // In a session of its own it has no terminal to ask on, and its helpers can be ended with it.
  const child = spawn("git", all, { ...options, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  let [output, errors] = ["", ""];
  function end(): void {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch (error) {
      if (systemCode(error) !== "ESRCH") throw error;
    }
  }
  signal.addEventListener("abort", end);
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    if (output.length > MAX_OUTPUT_CHARS) end();
    else output += text;
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    errors = tail(errors + text, 2000);
  });
  return new Promise<string>((resolve, reject) => {
    child.on("error", (error) => reject(isAbsent(error) ? failure("git is not installed. Install it.") : error));
    child.on("close", (code) => {
      if (signal.aborted) reject(signal.reason);
      else if (output.length > MAX_OUTPUT_CHARS) reject(failure("it has too many files to list."));
      else if (code === 0) resolve(output);
      else reject(failure(`${oneLine(errors, 400)} (Check the address, the ref and your access to it.)`));
    });
  }).finally(() => signal.removeEventListener("abort", end));
}

/** Git renames its files as it goes, so one may be gone before it is measured. */
async function sizeOf(folder: string): Promise<number> {
  const unlessGone = (error: unknown): undefined => {
    if (!isAbsent(error)) throw error;
  };
  const names = (await readdir(folder).catch(unlessGone)) ?? [];
  const stats = await Promise.all(names.map((name) => stat(join(folder, name)).catch(unlessGone)));
  return stats.reduce((sum, each) => sum + (each?.size ?? 0), 0);
}
