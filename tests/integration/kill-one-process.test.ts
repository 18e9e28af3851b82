import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@nanohermes/platform/testing";
import { startFakeModel } from "@nanohermes/tests/fake-model";
import { expect, test, vi } from "vitest";
import { runCommand, startCommand, startServe } from "../support/command.ts";
import { stablePort } from "../support/daemon.ts";
import { API_KEY, appendScript, QUICK_RECOVERY, runKillScenario } from "../support/kill-scenario.ts";
import { byStep } from "../support/replies.ts";
import { scaled } from "../support/scale.ts";

function quickHome(folder) {
  const home = join(folder, "home");
  mkdirSync(home);
  writeFileSync(join(home, "config.json"), JSON.stringify(QUICK_RECOVERY));
  return home;
}

test("one process: every acknowledged turn survives SIGKILL", { timeout: scaled(1_800_000) }, async () => {
  using folder = scratchFolder();
  await using model = await startFakeModel({ script: appendScript });
  const options = {
    home: quickHome(folder.path),
    cwd: join(folder.path, "workspace"),
    port: await stablePort(),
    env: { ...model.env, NANOHERMES_API_KEY: API_KEY },
  };
  let server = await startServe(options);
  const victim = {
    name: "serve",
    runsTools: true,
    kill: () => server[Symbol.asyncDispose](),
    async restart() {
      server = await startServe(options);
    },
  };
  try {
    const sizes = { turns: scaled(200), kills: scaled(50), seed: Number(process.env.NANOHERMES_TEST_SEED ?? 1) };
    console.log(await runKillScenario({ url: server.url, workspace: options.cwd, victims: [victim], ...sizes }));
  } finally {
    await victim.kill();
  }
});

test("killed after one of three calls, --resume recovers each by its class", async () => {
  using folder = scratchFolder();
  const cwd = join(folder.path, "workspace");
  const gated = "echo second >> log; until [ -e go ]; do sleep 0.02; done; echo reattached";
  const toolCalls = [
    { name: "terminal", arguments: { command: "echo first >> log; echo stored" } },
    { name: "terminal", arguments: { command: gated } },
    { name: "read_file", arguments: { path: "log" } },
  ];
  await using model = await startFakeModel({ script: byStep({ toolCalls }, "Recovered.") });
  const options = { home: quickHome(folder.path), cwd, env: model.env };
  const log = () => (existsSync(join(cwd, "log")) ? readFileSync(join(cwd, "log"), "utf8") : "");

  await using doomed = startCommand(["-z", "go"], options);
  doomed.stdin.end();
  await vi.waitUntil(() => log().includes("second"), { timeout: 45_000 });
  doomed.kill("SIGKILL");
  await doomed.exited;
  writeFileSync(join(cwd, "go"), "");

  model.setScript((request) => (request.lastUserText.includes("more") ? "Still here." : "Recovered."));
  expect(await runCommand(["--resume", "-z", "one more"], options)).toMatchObject({ code: 0, stdout: "Still here.\n" });
  expect(log()).toBe("first\nsecond\n");
  expect(model.requests[1].view.toolResults.map(({ text }) => text)).toEqual([
    expect.stringContaining("stored"),
    expect.stringContaining("reattached"),
    expect.stringMatching(/first.*second/s),
  ]);
});
