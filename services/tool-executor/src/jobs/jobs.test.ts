import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { estimateText } from "@nanohermes/proto/token-estimate";
import { Verdict } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { type Bench, type Replica, startBench, toolCall } from "../testing.ts";
import { bash } from "./script.ts";
import { SUPERVISOR } from "./supervisor.ts";

let bench: Bench;
let executor: Replica;
beforeAll(async () => {
  bench = await startBench([], {
    settings: {
      tools: { drain_seconds: 0, max_blob_bytes: 100_000 },
      terminal: { env_passthrough: ["WEATHER_API_KEY"], max_processes: 2, allow_other_users: true },
      providers: { local: { api_key_env: ["LOCAL_SECRET"] } },
    },
    env: { OPENAI_API_KEY: "k", LOCAL_SECRET: "k", NANOHERMES_INTERNAL_KEY: "k", WEATHER_API_KEY: "w", PLAIN: "p" },
  });
  executor = await bench.startReplica();
});
afterAll(() => bench.stop());

const eventually = <T>(check: () => T): Promise<T> => vi.waitFor(check, { timeout: 30_000, interval: 20 });
const written = (name: string) => eventually(() => expect(bench.read(name)).toMatch(/\n$/));
const waitFor = (file: string): string => `until [ -e ${file} ]; do sleep 0.02; done`;
const isAlive = (pid: string): boolean => /^\s*[^Z\s]/.test(`${spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout}`);
const allGone = (name: string) =>
  eventually(() => expect(bench.read(name).trim().split(/\s+/).filter(isAlive)).toEqual([]));

function session(sessionId: string) {
  const terminal = (command: string, more: object = {}) =>
    executor.run("terminal", { command, ...more }, { sessionId });
  return {
    terminal,
    async start(command: string, more: object = {}) {
      const { session_id } = (await terminal(command, { background: true, ...more })).json;
      const act = (action: string, input: object = {}) =>
        executor.run("process", { action, session_id, ...input }, { sessionId });
      return Object.assign(act, { session_id });
    },
    forget: () => executor.client.forgetSession({ sessionId }, { caller: FIRST_USER }),
  };
}

describe.concurrent("terminal", () => {
  test("a failing command is a normal result, with both streams and no input", async () => {
    const result = await session("plain").terminal("echo out; echo err >&2; cat; printf '\\033[31mred'; exit 3");
    expect(result.verdict).toBe(Verdict.OK);
    expect(result.json).toEqual({ exit_code: 3, output: "out\nerr\nred" });
  });

  test("a command returns while its child holds the output, and the child ends with the session", async () => {
    const { terminal, forget } = session("t1");
    expect((await terminal("sleep 300 & echo $! > t1; echo done")).json).toEqual({ exit_code: 0, output: "done\n" });
    expect(isAlive(bench.read("t1").trim())).toBe(true);
    await forget();
    await allGone("t1");
  });

  test("a timeout leaves no process, even one that ignores TERM or has a group of its own", async () => {
    const command = "trap '' TERM; sleep 300 & a=$!; set -m; sleep 300 & echo $$ $a $! > t2; echo begun; sleep 300";
    const result = await session("t2").terminal(command, { timeout: 2 });
    expect(result.json).toMatchObject({ timed_out: true, exit_code: -1, output: "begun\n" });
    await allGone("t2");
  });

  test("of 500 MB of output, the two ends are kept with a note of what was cut", async () => {
    const before = process.resourceUsage().maxRSS;
    const result = await session("t3").terminal("echo first; yes 🔥🔥🔥🔥🔥🔥 | head -n 20000000; echo last");
    expect(process.resourceUsage().maxRSS - before).toBeLessThan(250_000);
    expect(estimateText(result.content)).toBeLessThanOrEqual(4000);
    expect(result.json.output).toMatch(/^first\n🔥[^\ufffd]*characters cut[^\ufffd]*🔥\nlast\n$/u);
    const path = /blob:\/\/\w+/.exec(result.content)?.[0] ?? "";
    const kept = Buffer.from(bench.blobs.get(path.slice(7)) ?? "").toString();
    expect(Number(/(\d+) bytes were not kept/.exec(kept)?.[1]) / 1e6).toBeCloseTo(499.9, 0);
    expect(kept).not.toContain("\ufffd");
    expect((await executor.run("read_file", { path, limit: 1 })).json.content).toContain("first");
  });

  test("a NUL in the output is stored and comes back", async () => {
    const calls = [toolCall("terminal", { command: "printf 'a\\0b'" })];
    const [first] = await executor.execute(calls, { sessionId: "k1" });
    expect(first?.json.output).toBe("a\0b");
    expect(await executor.execute(calls, { sessionId: "k1" })).toEqual([first]);
  });

  test("a command sees no key, unless it is passed through", async () => {
    const { output } = (await session("env").terminal("env")).json;
    expect(output).toContain("PLAIN=p\n");
    expect(output).toContain("WEATHER_API_KEY=w\n");
    expect(output).not.toContain("=k\n");
  });

  test("the folder and exported variables carry over, within one session only", async () => {
    const { terminal } = session("state");
    await terminal(`mkdir -p 'a b' other; cd 'a b'; export ONE=$'x "y\\n$z'; TWO=2; unset PLAIN; set -eu; false`);
    const show = 'printf %s "$(basename "$PWD")|$ONE|$TWO|$PLAIN"';
    expect((await terminal(show, { workdir: "other" })).json.output).toBe('other|x "y\n$z||');
    expect((await terminal(show)).json).toMatchObject({ output: 'a b|x "y\n$z||', cwd: join(bench.workspace, "a b") });
    expect((await session("fresh").terminal(show)).json.output).toBe("workspace|||p");
  });

  test("a command is not run in another folder when its own has gone", async () => {
    const { terminal } = session("gone");
    await terminal("mkdir gone; cd gone; rmdir ../gone");
    expect((await terminal("touch stray")).json.error).toMatch(/Nothing was run.*next command starts in the workspace/);
    expect((await terminal("touch stray", { workdir: "nowhere" })).json.error).toContain("Nothing was run");
    expect((await terminal("ls stray")).json.exit_code).not.toBe(0);
  });

  test("a command longer than the limit on arguments runs, and unsupported options are named", async () => {
    const result = await session("long").terminal(`wc -c <<'E'\n${"x".repeat(140_000)}\nE`, { pty: true });
    expect(result.json).toMatchObject({
      output: expect.stringMatching(/^\s*140001/),
      note: expect.stringMatching(/no effect: pty/),
    });
  });

  test("a command that kills its own group has a result, not a doubt", async () => {
    expect((await session("own").terminal("kill -9 0")).json.exit_code).toBe(137);
  });

  test("a command that arrives cut short is never run", () => {
    const [program = "", ...args] = bash(SUPERVISOR, join(bench.workspace, "cut"), bench.workspace, "5", "", "", "999");
    spawnSync(program, args, { input: "\0\0echo half > half" });
    expect(bench.read("half")).toBe("");
    spawnSync(program, args, { input: "\0\0echo whole > half\0" });
    expect(bench.read("half")).toBe("whole\n");
  });
});

describe.concurrent("process", () => {
  test("input reaches a process until it is closed, and its log is paged", async () => {
    const act = await session("input").start("cat; exit 4");
    await act("write", { data: "on" });
    await act("submit", { data: "e" });
    await act("submit", { data: "two\nthree" });
    expect((await act("wait", { timeout: 0 })).json.status).toBe("running");
    await act("close");
    expect((await act("wait")).json).toEqual({ status: "exited", exit_code: 4, latest_output: "one\ntwo\nthree\n" });
    expect((await act("log", { limit: 2 })).json).toMatchObject({ total_lines: 3, output: "two\nthree" });
    expect((await act("log", { offset: 0, limit: 1 })).json.output).toBe("one");
    expect((await act("list")).json.processes).toMatchObject([{ command: "cat; exit 4", status: "exited" }]);
    expect((await act("write", { data: "x" })).json.error).toContain("has ended");
    expect((await act("kill")).json.status).toBe("already_exited");
  });

  test("only its own session and user can reach a process, and kill ends its children", async () => {
    const act = await session("mine").start("sleep 300 & echo $$ $! > mine; wait");
    await written("mine");
    const kill = { action: "kill", session_id: act.session_id };
    const stranger = { sessionId: "mine", caller: { ...FIRST_USER, userId: "eve" } };
    expect((await executor.run("process", kill, stranger)).json.status).toBe("not_found");
    expect((await executor.run("process", kill, { sessionId: "theirs" })).json.status).toBe("not_found");
    expect((await act("poll")).json.status).toBe("running");
    expect((await act("kill")).json.status).toBe("killed");
    await allGone("mine");
  });

  test("a session has a limit on running processes, and forgetting it stops them", async () => {
    const { start, terminal, forget } = session("many");
    await start("echo $$ >> many; sleep 300");
    const act = await start("echo $$ >> many; sleep 300");
    expect((await terminal("true", { background: true })).json.error).toContain("2 processes are running");
    await eventually(() => expect(bench.read("many")).toMatch(/^\d+\n\d+\n$/));
    await forget();
    await allGone("many");
    expect((await act("list")).json.processes).toEqual([]);
  });

  test("a running process's output is trimmed on disk, and keeps both ends", async () => {
    const act = await session("noisy").start("echo first; yes | head -n 500000; echo last; touch noisy; cat");
    const folder = (): string =>
      readdirSync(bench.jobsFolder)
        .map((name) => join(bench.jobsFolder, name, `${act.session_id}`))
        .find(existsSync) ?? "";
    await eventually(() => {
      expect(existsSync(join(bench.workspace, "noisy"))).toBe(true);
      expect(statSync(join(folder(), "output")).size).toBeLessThanOrEqual(200_000);
    });
    await act("kill");
    expect((await act("log", { offset: 0, limit: 1 })).json.output).toBe("first");
    expect((await act("log", { limit: 1 })).json.output).toBe("last");
  });
});

describe.concurrent("a job outlives the service", () => {
  async function orphan(name: string, input: object) {
    const calls = [toolCall("terminal", input)];
    const doomed = await bench.startReplica();
    const lost = doomed.execute(calls, { sessionId: name }).catch((error) => error);
    await written(name);
    await doomed.drain();
    await doomed.die();
    expect((await lost).message).toContain("stopping");
    return async () => (await executor.execute(calls, { sessionId: name }))[0];
  }

  test("another replica reattaches to it, and it runs once", async () => {
    const recover = await orphan("once", { command: `echo line >> once; ${waitFor("go-once")}; echo end` });
    const recovered = recover();
    writeFileSync(join(bench.workspace, "go-once"), "");
    expect((await recovered)?.json).toEqual({ exit_code: 0, output: "end\n" });
    expect(bench.read("once")).toBe("line\n");
  });

  test("its timeout holds with nobody attached", async () => {
    const recover = await orphan("late", { command: "echo $$ > late; sleep 300", timeout: 3 });
    await allGone("late");
    expect((await recover())?.json.timed_out).toBe(true);
  });

  test("one that vanished is in doubt, and is not started again", async () => {
    const command = "echo $(ps -o ppid= -p $PPID) -$PPID >> vanished; sleep 300";
    const recover = await orphan("vanished", { command });
    const pids = bench.read("vanished");
    for (const pid of pids.trim().split(" ")) process.kill(Number(pid), "SIGKILL");
    expect((await recover())?.verdict).toBe(Verdict.IN_DOUBT);
    expect(bench.read("vanished")).toBe(pids);
  });
});

test("a cancel on another replica kills the running job, keeps earlier results and stops later calls", async () => {
  const calls = ["echo kept", "sleep 300 & echo $$ $! > cancelled; wait", "echo ran > after"].map((command) =>
    toolCall("terminal", { command }),
  );
  const running = executor.execute(calls);
  await written("cancelled");
  const results = await (await bench.startReplica()).cancel(calls);
  expect(results.map(({ verdict }) => verdict)).toEqual([Verdict.OK, Verdict.CANCELLED, Verdict.CANCELLED]);
  expect((await running).map(({ content }) => content)).toEqual(results.map(({ content }) => content));
  await allGone("cancelled");
  expect(bench.read("after")).toBe("");
});

test("a job's files go once its result is stored, and abandoned ones when they are old", async () => {
  const abandoned = join(bench.jobsFolder, "old", "call_old");
  mkdirSync(abandoned, { recursive: true });
  utimesSync(abandoned, new Date(0), new Date(0));
  const replica = await bench.startReplica();
  const call = toolCall("terminal", { command: 'echo "$__nh_job"' });
  const folder = `${(await replica.execute([call], { sessionId: "tidy" }))[0]?.json.output}`.trim();
  await replica.die();
  expect(folder).toContain(bench.jobsFolder);
  expect([folder, abandoned].filter(existsSync)).toEqual([]);
});
