import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { Verdict } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  type Executor,
  eventually,
  type SandboxBench,
  type SandboxSetup,
  startSandboxBench,
  toolCall,
} from "./bench.ts";
import { checkpointContract } from "./checkpoints.ts";
import { codeContract } from "./code.ts";
import { learningContract } from "./learning.ts";

const ODD_NAME = `-it's a "$(name)" 名\n.txt`;
const countOf = (command: string): string => `ps -A -o args= | grep -c '^${command}' || true`;
const waitFor = (file: string): string => `until [ -e ${file} ]; do sleep 0.05; done`;

/** What every backend does. `setup` is called after the file's own `beforeAll`, and the file removes the sandboxes. */
export function sandboxContract(backend: string, setup: () => SandboxSetup): void {
  describe(`the ${backend} backend`, () => {
    let bench: SandboxBench;
    let one: Executor;
    let two: Executor;
    const tool = async (name: string, input: object): Promise<Record<string, unknown>> =>
      (await one.run(name, input)).json;

    beforeAll(async () => {
      const { terminal, env } = setup();
      bench = await startSandboxBench({
        terminal: { ...terminal, backend, env: { MIRROR: "it's $HOME" }, env_passthrough: ["SHARED"] },
        env: { ...env, OPENAI_API_KEY: "sk-dummy", SHARED: "shared", UNSHARED: "unshared" },
      });
      [one, two] = await Promise.all([bench.replica(), bench.replica()]);
      await Promise.all([one.output("true"), two.output("true")]);
    }, 120_000);
    afterAll(() => bench?.stop());

    learningContract(backend, () => ({ bench, one, two }));
    checkpointContract(() => ({ bench, one, two }));
    codeContract(() => ({ bench, one, two }));

    test("the file tools act where the terminal does, whatever a file is called", async () => {
      const path = `new/deep/${ODD_NAME}`;
      expect(await tool("write_file", { path, content: "one\r\n二\r\n" })).toMatchObject({ created: true });
      expect(await tool("patch", { path, old_string: "one", new_string: "1" })).not.toHaveProperty("error");
      expect(await one.output("cat new/deep/* | od -An -tx1 | tr -d ' '")).toBe("310d0ae4ba8c0d0a");
      expect((await tool("read_file", { path })).content).toMatch(/1.*\n.*二/);
      expect(await tool("search_files", { pattern: "二", path: "new" })).toMatchObject({ matches: [{ path }] });
      expect(await tool("search_files", { pattern: "*.txt", target: "files", path: "new" })).toMatchObject({
        total_count: 1,
      });
    });

    test("a V4A patch adds, moves and deletes, and a write keeps modes and links", async () => {
      await one.output("mkdir v4a; cd v4a; echo a > a; echo b > b; echo x > run; chmod 750 run; ln -s run link; cd ..");
      const patch =
        "*** Add File: v4a/c\n+c\n*** Delete File: v4a/b\n*** Update File: v4a/a\n*** Move to: v4a/to/a\n-a\n+A";
      expect(await tool("patch", { patch })).not.toHaveProperty("error");
      await tool("write_file", { path: "v4a/link", content: "y\n" });
      expect(
        await one.output("(cd v4a; echo $(ls -A) $(cat c to/a run) $(readlink link) $(ls -l run | cut -c-10))"),
      ).toBe("c link run to c A y run -rwxr-x---");
    });

    test("large and binary content arrives whole, and a search that has enough leaves no process", async () => {
      const content = `${"line with some text in it\n".repeat(200_000)}last\n`;
      expect(await tool("write_file", { path: "big/a.txt", content })).toMatchObject({ bytes_written: content.length });
      expect((await tool("read_file", { path: "big/a.txt", offset: 200_001 })).content).toMatch(/^\D*200001\W+last/);
      expect(await tool("search_files", { pattern: "line", path: "big", limit: 2 })).toMatchObject({ next_offset: 2 });
      await eventually(async () => expect(await one.output(countOf("[^ ]*rg .*--regexp line "))).toBe("0"));

      await one.output(String.raw`printf '\377\376a\0\n\0' > wide.txt`);
      await tool("patch", { path: "wide.txt", old_string: "a", new_string: "b" });
      expect(await one.output("od -An -tx1 wide.txt | tr -d ' '")).toBe("fffe62000a00");
    });

    test("a file tool says what is wrong with a path", async () => {
      await one.output("mkdir bad; (cd bad; echo > notes.md; mkfifo pipe; ln -s loop loop; ln -s ~/.ssh/id_rsa key)");
      const errorOf = async (name: string, path: string): Promise<unknown> =>
        (await tool(name, name === "write_file" ? { path, content: "" } : { path })).error;
      expect(await tool("read_file", { path: "bad/note.md" })).toMatchObject({ similar_files: ["bad/notes.md"] });
      expect(await errorOf("read_file", "bad")).toContain("it is a folder");
      expect(await errorOf("read_file", "bad/pipe")).toContain("device, pipe or socket");
      expect(await errorOf("read_file", "bad/loop")).toContain("links form a loop");
      expect(await errorOf("read_file", "bad/key")).toContain("it holds credentials");
      expect(await errorOf("write_file", "bad/notes.md/inside")).toContain("a file stands where");
      expect(await errorOf("write_file", `bad/${"n".repeat(300)}`)).toContain("the name is too long");
    });

    test("both streams come back as plain text, with the exit code", async () => {
      const { json } = await one.terminal(String.raw`printf 'out\0'; echo 'err' >&2; seq 3; exit 3`);
      expect(json).toEqual({ exit_code: 3, output: "out\0err\n1\n2\n3\n" });
    });

    test("a command returns while its child holds the output, and the child ends with the session", async () => {
      expect(await one.output("sleep 3001 & echo done", { sessionId: "t1" })).toBe("done");
      expect(await one.output(countOf("sleep 3001"))).toBe("1");
      await two.client.forgetSession({ sessionId: "t1" }, { caller: FIRST_USER });
      await eventually(async () => expect(await one.output(countOf("sleep 3001"))).toBe("0"));
    });

    test("a timeout leaves neither process", async () => {
      expect((await one.terminal("sleep 3002 & sleep 3002", { timeout: 1 })).json).toMatchObject({ timed_out: true });
      expect(await one.output(countOf("sleep 3002"))).toBe("0");
    });

    test("the folder and variables carry over, to another replica and not to another session", async () => {
      await one.output("mkdir kept && cd kept && export KEPT='a b'", { sessionId: "state" });
      expect(await two.output('echo "$(basename "$PWD") $KEPT"', { sessionId: "state" })).toBe("kept a b");
      expect(await two.output('ls -d kept; echo "[$KEPT]"', { sessionId: "other" })).toBe("kept\n[]");
    });

    test("a command sees the configured variables, and no provider key", async () => {
      expect(await one.output('echo "$MIRROR|$SHARED|$OPENAI_API_KEY"')).toBe("it's $HOME|shared|");
    });

    test("a command gets the secret that it names, which no result shows and no later command has", async () => {
      await one.secrets.setSecret({ name: "DEPLOY", value: "it's 2\nlines" }, { caller: FIRST_USER });
      expect(await one.output('printf %s "$DEPLOY" | tr a-z A-Z; echo "<$DEPLOY"')).toBe(
        "IT'S 2\nLINES<[secret:DEPLOY]",
      );
      expect(await one.output("env | grep -c DEPLOY; true")).toBe("0");
    });

    test("sudo is sent to a helper that has the password, which no variable holds and no result shows", async () => {
      const admin = await bench.replica({ env: { SUDO_PASSWORD: "open sesame" } });
      await tool("write_file", {
        path: "stand-in/sudo",
        content: '#!/bin/sh\necho "$@"; "$SUDO_ASKPASS" | tr a-z A-Z\n',
      });
      const standIn = 'chmod +x stand-in/sudo; PATH="$(dirname "$SUDO_ASKPASS"):$PWD/stand-in:$PATH" sudo id';
      expect(await admin.output(standIn)).toBe("-A id\nOPEN SESAME");
      expect(await admin.output('env | grep -c sesame; "$SUDO_ASKPASS"')).toBe("0\n[sudo password]");
    });

    test("terminal.ulimits stop a command that outgrows them", async () => {
      const ulimits = { memory_mb: 64, file_mb: 1, cpu_seconds: 500 };
      const limited = await bench.replica({ terminal: { ulimits } });
      expect(await limited.output("ulimit -Ht; ulimit -Hd; ulimit -Hf")).toBe("500\n65536\n1024");
      const big = "(head -c 2000000 /dev/zero > capped) 2>/dev/null; wc -c < capped; rm capped";
      expect(await limited.output(big)).toMatch(/1048576$/);
      expect(await limited.output("dd if=/dev/zero of=/dev/null bs=100M count=1; true")).toMatch(/memory/);
      expect(await one.output("ulimit -Hf")).toBe("unlimited");
    });

    test("a process is fed, read, listed, awaited and killed from either replica", async () => {
      const start = async (command: string): Promise<unknown> =>
        (await one.terminal(command, { background: true })).json.session_id;
      const act = async (action: string, session_id?: unknown, more?: object): Promise<Record<string, unknown>> =>
        (await two.run("process", { action, session_id, ...more })).json;
      const [cat, sleeper] = [await start("cat"), await start("sleep 3003")];
      await act("write", cat, { data: "it's " });
      await act("submit", cat, { data: "100%" });
      await eventually(async () =>
        expect(await act("poll", cat)).toEqual({ status: "running", latest_output: "it's 100%\n" }),
      );
      await act("close", cat);
      expect(await act("wait", cat)).toMatchObject({ status: "exited", exit_code: 0 });
      expect(await act("log", cat)).toMatchObject({ total_lines: 1, output: "it's 100%" });
      expect(await act("wait", sleeper, { timeout: 1 })).toMatchObject({ status: "running" });
      expect((await act("list")).processes).toHaveLength(2);
      // A wait that was given up has ended inside the sandbox too.
      await eventually(async () => expect(await one.output(countOf(`bash .*echo waiting.*${sleeper}`))).toBe("0"));
      expect(await act("kill", sleeper)).toMatchObject({ status: "killed" });
      expect(await one.output(countOf("sleep 3003"))).toBe("0");
    });

    test("another replica reattaches to a command whose replica has died, and it runs once", async () => {
      const doomed = await bench.replica();
      const call = toolCall("terminal", { command: `echo ran >> runs; ${waitFor("go")}; cat runs` });
      const first = expect(doomed.execute([call])).rejects.toThrow("stopping");
      await one.output(waitFor("runs"));
      await doomed.die();
      await first;
      const second = two.execute([call]);
      await one.output("touch go");
      expect((await second)[0]?.json).toEqual({ exit_code: 0, output: "ran\n" });
    });

    test("a cancel from another replica kills the command", async () => {
      const call = toolCall("terminal", { command: "touch begun; sleep 3004" });
      const running = one.execute([call]);
      await two.output(waitFor("begun"));
      expect(await two.cancel([call])).toMatchObject([{ verdict: Verdict.CANCELLED }]);
      expect(await running).toMatchObject([{ verdict: Verdict.CANCELLED }]);
      expect(await one.output(countOf("sleep 3004"))).toBe("0");
    });

    test("the prompt gets the sandbox's workspace and its context file", async () => {
      const workspace = await one.output("echo 'Use tabs.' > AGENTS.md; pwd");
      expect(await two.client.readContextFiles({ workspace: bench.workspace }, { caller: FIRST_USER })).toMatchObject({
        workspace,
        files: [{ path: "AGENTS.md", content: "Use tabs." }],
        warnings: [],
      });
    });

    if (backend === "local") return;

    test("nothing of the service's disk or environment is within reach", async () => {
      const path = join(bench.workspace, "on-the-service.txt");
      writeFileSync(path, "private");
      expect((await tool("read_file", { path })).error).toContain("does not exist");
      expect(existsSync(join(bench.workspace, "AGENTS.md"))).toBe(false);
      expect(await one.output("env")).not.toMatch(/UNSHARED|NANOHERMES_HOME|sk-dummy/);
    });

    test("a sandbox gets the service's proxy, unless it has its own, and trusts the extra CA", async () => {
      const extra_ca_file = join(bench.workspace, "ca.pem");
      writeFileSync(extra_ca_file, `${rootCertificates[0]}`);
      const company = await bench.replica({
        terminal: { extra_ca_file, env: { NO_PROXY: "own.test" } },
        env: { HTTPS_PROXY: "http://proxy.test:3128", NO_PROXY: "service.test" },
      });
      expect(await company.output("echo $HTTPS_PROXY $https_proxy $no_proxy")).toBe(
        "http://proxy.test:3128 http://proxy.test:3128 own.test",
      );
      const lines = `${rootCertificates[0]}`.split("\n").length;
      expect(await company.output(`tail -n ${lines} "$SSL_CERT_FILE"`)).toBe(rootCertificates[0]);
    });

    test("each user has a workspace, set up once by replicas that race", async () => {
      const caller = { tenantId: "Ünï/../$(id)", userId: `o'Brien ${"x".repeat(200)}` };
      const terminal = { setup_command: "echo once >> setups; sleep 0.5; echo done >> setups" };
      const replicas = await Promise.all([bench.replica({ terminal }), bench.replica({ terminal })]);
      const seen = await Promise.all(replicas.map((each) => each.output("ls; cat setups", { caller })));
      expect(seen).toEqual(["setups\nonce\ndone", "setups\nonce\ndone"]);
    });

    test("a set-up command that fails is named to the model and the user, and nothing is run", async () => {
      const broken = await bench.replica({ terminal: { setup_command: "echo no such package >&2; exit 4" } });
      const updates = await broken.stream([toolCall("terminal", { command: "touch after-setup" })]);
      expect(updates).toMatchObject([
        { case: "started" },
        { case: "notice", value: expect.stringMatching(/setup_failed.*code 4.*no such package/s) },
        { case: "finished", value: { verdict: Verdict.FAILED, content: expect.stringContaining("Nothing was run") } },
      ]);
      expect(await one.output("ls after-setup 2>/dev/null || echo absent")).toBe("absent");
    });
  });
}
