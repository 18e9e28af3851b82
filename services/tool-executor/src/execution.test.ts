import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { loadConfig } from "@nanohermes/platform/config/load";
import type { Database } from "@nanohermes/platform/database";
import { Code, RpcError } from "@nanohermes/platform/errors";
import type { Platform } from "@nanohermes/platform/service";
import { estimateTools } from "@nanohermes/proto/token-estimate";
import { Recovery, Verdict } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { type DefinedTool, defineTool } from "@nanohermes/proto/tools";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { nameOf } from "./entry.ts";
import { type Bench, type Finished, type Replica, startBench, toolCall } from "./testing.ts";

/** The `label` of every run of a stand-in tool. */
const runs: string[] = [];
/** The first run of a label that is here waits until it is taken out. */
const held = new Set<string>();

const eventually = <T>(check: () => T): Promise<T> => vi.waitFor(check, { timeout: 30_000, interval: 5 });
const hasRun = (...labels: string[]) => eventually(() => expect(runs).toEqual(labels));
const verdicts = (results: Finished[]): string[] => results.map(({ verdict }) => Verdict[verdict]);

const standIn = (name: string, recovery: Recovery): DefinedTool =>
  defineTool({
    name,
    description: `A stand-in for a tool that can ${name}.`,
    parameters: z.object({ label: z.string(), size: z.int().default(0) }),
    recovery,
    deferred: true,
    aliases: [`old_${name}`],
    async run({ label, size }, { signal }) {
      const isFirst = !runs.includes(label);
      runs.push(label);
      if (isFirst) await eventually(() => expect(held.has(label)).toBe(false));
      if (label === "slow") signal?.throwIfAborted();
      if (label === "bug") throw new TypeError("a bug");
      if (label === "dropped") throw new RpcError(Code.UNAVAILABLE, "The connection dropped.");
      return { label, text: "x".repeat(size) };
    },
  });

let bench: Bench;
let executor: Replica;
beforeAll(async () => {
  const tools = [standIn("look", Recovery.READ), standIn("note", Recovery.KEYED), standIn("send", Recovery.UNSAFE)];
  const settings = { lease_seconds: 0.2, patience_seconds: 0.05, drain_seconds: 30, max_tool_concurrency: 3 };
  bench = await startBench(tools, { settings: { tools: settings } });
  executor = await bench.startReplica();
  // The database is ready once this returns.
  await executor.run("note", { label: "first" });
});
afterAll(() => bench.stop());
beforeEach(() => {
  runs.length = 0;
  held.clear();
  bench.away.clear();
});

/**
 * Lets a test fail a statement, or hold back its reply, after it has taken effect. The cached secrets are left out, and
 * so is the timer that looks for watched processes.
 */
const afterEachStatement =
  (hook: () => Promise<void>) =>
  (platform: Platform): Platform => ({
    ...platform,
    database<Tables>(migrations: Parameters<Platform["database"]>[0]): Database<Tables> {
      const database = platform.database<Tables>(migrations);
      const leftOut = new WeakSet<object>();
      const as: Database<Tables>["as"] = (caller) =>
        database.as(caller).withPlugin({
          transformQuery({ node, queryId }) {
            if (/"secrets"|ms_to_next_process_watch/.test(JSON.stringify(node))) leftOut.add(queryId);
            return node;
          },
          transformResult: async ({ result, queryId }) => (leftOut.has(queryId) ? result : hook().then(() => result)),
        });
      return { ...database, as };
    },
  });
const lostReply = (): Promise<never> => Promise.reject(new RpcError(Code.UNAVAILABLE, "The database is away."));
const withLease =
  (lease_seconds: number) =>
  (platform: Platform): Platform => {
    const read: Platform["config"]["read"] = (schema) => schema.parse({ tools: { lease_seconds } });
    return { ...platform, config: { ...platform.config, read } };
  };

describe("the catalogue", () => {
  const list = async (names?: string[], replica = executor) =>
    (await replica.client.listTools({ allowed: names && { names } }, { caller: FIRST_USER, timeoutMs: 1 })).tools;

  test("the always-loaded tools of this service are cheap", async () => {
    const loaded = (await list(["terminal", "look"])).filter((tool) => !tool.deferred);
    expect(loaded.map(nameOf)).toEqual(["terminal", "search_tools", "call_tool"]);
    expect(estimateTools(loaded.flatMap((tool) => tool.definition ?? []))).toBeLessThanOrEqual(280);
  });

  test("search_tools and call_tool are offered exactly when an allowed tool is deferred", async () => {
    expect((await list(["terminal", "call_tool"])).map(nameOf)).toEqual(["terminal"]);
    expect((await list(["old_look"])).map(nameOf)).toEqual(["search_tools", "call_tool", "look"]);
    expect(await list([])).toEqual([]);
    await expect(list(["termnal"])).rejects.toMatchObject({ code: Code.INVALID_ARGUMENT, message: /terminal/ });
  });

  test("the list is whole or UNAVAILABLE, and a provider that is away holds up no other's tools", async () => {
    const replica = await bench.startReplica();
    bench.away.add("skills");
    await expect(list(undefined, replica)).rejects.toMatchObject({ code: Code.UNAVAILABLE });
    await expect(replica.run("skill_view", {})).rejects.toMatchObject({ code: Code.UNAVAILABLE });
    expect((await replica.run("look", { label: "a" })).verdict).toBe(Verdict.OK);
    bench.away.clear();
    expect(await list(undefined, replica)).toEqual(await list());
  });

  test("a deferred tool is reached by name, alias or call_tool, and reported by its own name", async () => {
    const results = await executor.execute([
      toolCall("old_note", { label: "a" }),
      toolCall("call_tool", { name: "note", arguments: { label: "b" } }),
      toolCall("call_tool", { name: "old_note", arguments: '{"label":"c"}' }),
      toolCall("call_tool", { name: "note", arguments: {} }),
    ]);
    expect(results.map(({ tool }) => tool)).toEqual(["note", "note", "note", "note"]);
    expect(runs).toEqual(["a", "b", "c"]);
    expect(results[3]).toMatchObject({
      verdict: Verdict.INVALID_ARGUMENTS,
      json: { parameters: { required: ["label"] } },
    });
  });

  test("a tool that is not allowed cannot be called or found by any route", async () => {
    const input = { label: "a" };
    const results = await executor.execute(
      [
        toolCall("send", input),
        toolCall("old_send", input),
        toolCall("call_tool", { name: "call_tool", arguments: { name: "send", arguments: input } }),
        toolCall("search_tools", { query: "select:send,look" }),
        toolCall("sendd"),
      ],
      { allowed: { names: ["look"] } },
    );
    expect(verdicts(results)).toEqual(["REFUSED", "REFUSED", "REFUSED", "OK", "UNKNOWN_TOOL"]);
    expect(results[3]?.json).toMatchObject({
      tools: [{ name: "look" }],
      not_found: ["send"],
      deferred_tools: ["look"],
    });
    expect(results[4]?.json.nearest).not.toContain("send");
    expect(runs).toEqual([]);
  });
});

describe("one reply's calls", () => {
  test("neighbouring reads run together up to the limit, and the rest wait their turn", async () => {
    for (const label of "abcdw") held.add(label);
    const reads = [..."abcd"].map((label) => toolCall("look", { label }));
    const done = executor.execute([...reads, toolCall("note", { label: "w" }), toolCall("look", { label: "e" })]);
    await hasRun(..."abc");
    held.delete("a");
    await hasRun(..."abcd");
    for (const label of "bcd") held.delete(label);
    await hasRun(..."abcdw");
    held.clear();
    expect((await done).map(({ json }) => json.label)).toEqual([..."abcdwe"]);
  });

  test("reads, and calls that cannot run, touch no database", async () => {
    const hook = vi.fn(async () => {});
    const results = await (await bench.startReplica(afterEachStatement(hook))).execute([
      toolCall("look", { label: "a" }),
      toolCall("process", { action: "list" }),
      toolCall("termnal"),
      toolCall("terminal", { command: " " }),
      toolCall("write_file", { path: "a" }),
      { ...toolCall("send", { label: "b" }), defect: "The call was cut off." },
    ]);
    expect(verdicts(results)).toEqual(["OK", "OK", "UNKNOWN_TOOL", ...Array(3).fill("INVALID_ARGUMENTS")]);
    expect(results[2]?.json.nearest).toContain("terminal");
    expect(results[5]?.json.error).toBe("The call was cut off.");
    expect(runs).toEqual(["a"]);
    expect(hook).not.toHaveBeenCalled();
  });

  test("a bug in a tool fails that call alone", async () => {
    const results = await executor.execute([toolCall("note", { label: "bug" }), toolCall("look", { label: "a" })]);
    expect(verdicts(results)).toEqual(["FAILED", "OK"]);
  });

  test("a question ends the stream, and its answer lets the later calls run", async () => {
    const question = toolCall("clarify", { question: "Which?", choices: ["a", "b"] });
    const calls = [question, toolCall("look", { label: "a" })];
    const asked = { case: "question", value: { callId: question.id, question: "Which?", choices: ["a", "b"] } };
    expect((await executor.stream(calls)).at(-1)).toMatchObject(asked);
    expect(runs).toEqual([]);
    expect((await executor.execute(calls, { answers: { [question.id]: "" } }))[0]?.json.user_response).toBe("");
    expect(runs).toEqual(["a"]);
    expect((await executor.execute([question], { unattended: true }))[0]?.json.note).toContain("Nobody can answer");
  });

  test("a subfolder's context file comes with the first call to touch it, also on a repeat", async () => {
    mkdirSync(join(bench.workspace, "app"));
    writeFileSync(join(bench.workspace, "app/AGENTS.md"), "Use tabs.");
    const calls = [toolCall("write_file", { path: "app/a", content: "a" }), toolCall("read_file", { path: "app/a" })];
    const visitedFolders = [join(bench.workspace, "app")];
    for (const _ of ["first", "repeat"]) {
      expect((await executor.stream(calls)).filter((update) => update.case !== "started")).toMatchObject([
        { value: { path: "app/AGENTS.md", content: "Use tabs." } },
        { value: { visitedFolders } },
        { value: { visitedFolders: [] } },
      ]);
    }
    expect((await executor.stream(calls, { visitedFolders })).map((update) => update.case)).not.toContain(
      "contextFile",
    );
  });
});

describe("recovery", () => {
  test("after a crash a result is kept, reads and keyed calls run again, and an unsafe one is in doubt", async () => {
    const calls = ["send", "look", "note", "send"].map((name, at) => toolCall(name, { label: `${at}` }));
    const doomed = await bench.startReplica();
    await doomed.execute(calls.slice(0, 1));
    for (const label of "123") held.add(label);
    const lost = Promise.allSettled(calls.slice(1).map((call) => doomed.execute([call])));
    await eventually(() => expect(runs).toHaveLength(4));
    await doomed.die();
    expect(verdicts(await executor.execute(calls))).toEqual(["OK", "OK", "OK", "IN_DOUBT"]);
    expect(runs.slice(4)).toEqual(["1", "2"]);
    held.clear();
    await lost;
  });

  test("a job that never started is in doubt, and its stalled inserter cannot start it afterwards", async () => {
    let stalled = false;
    held.add("stall");
    const stall = (): Promise<void> => {
      stalled = true;
      return eventually(() => expect(held.size).toBe(0));
    };
    const calls = [toolCall("terminal", { command: "echo line >> stalled" })];
    const late = (await bench.startReplica(afterEachStatement(stall))).execute(calls);
    await eventually(() => expect(stalled).toBe(true));
    expect(verdicts(await executor.execute(calls))).toEqual(["IN_DOUBT"]);
    held.clear();
    expect(verdicts(await late)).toEqual(["IN_DOUBT"]);
    expect(bench.read("stalled")).toBe("");
  });

  test("while the inserter lives recovery waits for it, past its first lease", async () => {
    let renewals = 0;
    const counting = afterEachStatement(async () => void renewals++);
    const inserter = await bench.startReplica((platform) => withLease(2)(counting(platform)));
    const calls = [toolCall("send", { label: "slow" })];
    held.add("slow");
    const first = inserter.execute(calls);
    await hasRun("slow");
    const second = (await bench.startReplica(withLease(2))).execute(calls);
    await eventually(() => expect(renewals).toBeGreaterThan(6));
    held.clear();
    expect(await second).toEqual(await first);
    expect(verdicts(await second)).toEqual(["OK"]);
    expect(runs).toEqual(["slow"]);
  });

  test("replicas that race for the same commands run each once", async () => {
    const calls = [1, 2, 3].map((line) => toolCall("terminal", { command: `echo ${line} >> raced` }));
    const replicas = await Promise.all([1, 2, 3].map(() => bench.startReplica(withLease(30))));
    const results = await Promise.all(replicas.map((replica) => replica.execute(calls)));
    expect(verdicts(results.flat())).toEqual(Array(9).fill("OK"));
    expect(bench.read("raced")).toBe("1\n2\n3\n");
  });

  test("a database that loses its replies is UNAVAILABLE, and causes neither doubt nor a second run", async () => {
    let failing = true;
    const replica = await bench.startReplica(afterEachStatement(async () => (failing ? lostReply() : undefined)));
    const calls = [toolCall("send", { label: "a" })];
    held.add("a");
    await expect(replica.execute(calls)).rejects.toMatchObject({ code: Code.UNAVAILABLE });
    failing = false;
    await hasRun("a");
    failing = true;
    held.clear();
    await expect(replica.execute(calls)).rejects.toMatchObject({ code: Code.UNAVAILABLE });
    failing = false;
    expect(verdicts(await replica.execute(calls))).toEqual(["OK"]);
    expect(runs).toEqual(["a"]);
  });

  test("a neighbour that is away is UNAVAILABLE; only an unsafe call that it dropped is in doubt", async () => {
    const calls = ["look", "note", "send"].map((name) => toolCall(name, { label: name, size: 99_000 }));
    bench.away.add("memory");
    for (const call of calls) await expect(executor.execute([call])).rejects.toMatchObject({ code: Code.UNAVAILABLE });
    bench.away.clear();
    bench.away.add("session");
    await expect(executor.execute(calls.slice(2))).rejects.toMatchObject({ code: Code.UNAVAILABLE });
    bench.away.clear();
    for (const { content } of await executor.execute(calls)) expect(content).toContain("blob://");
    expect(runs).toEqual(["send", "look", "note"]);
    expect((await executor.run("send", { label: "dropped" })).verdict).toBe(Verdict.IN_DOUBT);
  });

  test("hanging up stops no started call and starts no other, and a drain lets it finish", async () => {
    const replica = await bench.startReplica();
    const calls = [toolCall("send", { label: "a" }), toolCall("send", { label: "b" })];
    const hangUp = new AbortController();
    held.add("a");
    const stream = replica.execute(calls, { signal: hangUp.signal });
    await hasRun("a");
    hangUp.abort();
    await expect(stream).rejects.toMatchObject({ code: Code.CANCELLED });
    const drained = replica.drain();
    await expect(replica.execute(calls)).rejects.toMatchObject({ code: Code.UNAVAILABLE });
    held.clear();
    await drained;
    await replica.die();
    expect(verdicts(await executor.cancel(calls))).toEqual(["OK", "CANCELLED"]);
    expect(verdicts(await executor.execute(calls))).toEqual(["OK", "CANCELLED"]);
    expect(runs).toEqual(["a"]);
  });

  test("an unsafe call that outlasts the drain, and whose caller has gone, is still seen through", async () => {
    const flags = { tools: { drain_seconds: 0, finish_seconds: 30 } };
    const replica = await bench.startReplica((platform) => ({
      ...platform,
      config: loadConfig({ env: platform.config.processEnv, cwd: platform.config.cwd, flags }),
    }));
    const calls = [toolCall("send", { label: "slow" })];
    const hangUp = new AbortController();
    held.add("slow");
    const stream = replica.execute(calls, { signal: hangUp.signal });
    await hasRun("slow");
    hangUp.abort();
    await expect(stream).rejects.toMatchObject({ code: Code.CANCELLED });
    await replica.drain();
    const stopped = replica.die();
    await new Promise(setImmediate);
    held.clear();
    await stopped;
    expect(verdicts(await executor.execute(calls))).toEqual(["OK"]);
  });

  test("a cancel between the insert and the start is no doubt: the job never runs", async () => {
    let statements = 0;
    const calls = [toolCall("terminal", { command: "echo line >> between" })];
    const watching = afterEachStatement(async () => void (++statements === 4 && held.clear()));
    const canceller = await bench.startReplica((platform) => withLease(30)(watching(platform)));
    let cancelled: Promise<Finished[]> | undefined;
    held.add("stall");
    const stall = afterEachStatement(() => {
      cancelled ??= canceller.cancel(calls);
      return eventually(() => expect(held.size).toBe(0));
    });
    const inserter = await bench.startReplica((platform) => withLease(30)(stall(platform)));
    expect(verdicts(await inserter.execute(calls))).toEqual(["CANCELLED"]);
    expect(verdicts((await cancelled) ?? [])).toEqual(["CANCELLED"]);
    expect(bench.read("between")).toBe("");
  });
});
