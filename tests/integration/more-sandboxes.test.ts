import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@nanohermes/platform/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runCommand } from "../support/command.ts";
import { prepareApptainer } from "../support/hosted-sandboxes/apptainer.ts";
import { startFakeDaytona } from "../support/hosted-sandboxes/daytona.ts";
import { startFakeModal } from "../support/hosted-sandboxes/modal.ts";
import {
  type Executor,
  eventually,
  type SandboxBench,
  type SandboxSetup,
  startSandboxBench,
  toolCall,
} from "../support/sandbox-contract/bench.ts";
import { sandboxContract } from "../support/sandbox-contract/index.ts";
import { scaled } from "../support/scale.ts";

const BACKENDS = ["singularity", "modal", "daytona"] as const;
type Backend = (typeof BACKENDS)[number];

let apptainer: Awaited<ReturnType<typeof prepareApptainer>>;
let modal: Awaited<ReturnType<typeof startFakeModal>>;
let daytona: Awaited<ReturnType<typeof startFakeDaytona>>;
let bench: SandboxBench;

beforeAll(async () => {
  [apptainer, modal, daytona, bench] = await Promise.all([
    prepareApptainer(),
    startFakeModal(),
    startFakeDaytona(),
    startSandboxBench({ terminal: {} }),
  ]);
});
afterAll(async () => {
  await bench?.stop();
  await Promise.all([apptainer, modal, daytona].map((each) => each?.stop()));
});

const setupOf = (backend: Backend): SandboxSetup => ({
  terminal: { backend, ...(backend === "singularity" && apptainer.terminal) },
  env: { singularity: apptainer, modal, daytona }[backend].env,
});

function replicaOn(backend: Backend, changes: Partial<SandboxSetup> = {}): Promise<Executor> {
  const { terminal, env } = setupOf(backend);
  return bench.replica({ terminal: { ...terminal, ...changes.terminal }, env: { ...env, ...changes.env } });
}

/** What the provider itself has: running sandboxes, and places where users' files are kept. */
async function heldBy(backend: Backend): Promise<{ running: number; kept: number }> {
  if (backend === "modal") {
    return { running: modal.sandboxes.filter(({ running }) => running).length, kept: modal.volumes.size / 2 };
  }
  if (backend === "daytona") {
    const all = [...daytona.sandboxes];
    return { running: all.filter(({ state }) => state !== "stopped").length, kept: all.length };
  }
  const folders = existsSync(apptainer.folder) ? readdirSync(apptainer.folder) : [];
  const kept = folders.filter((name) => name.startsWith("nanohermes-")).length;
  return { running: (await apptainer.instances()).length, kept };
}

test.concurrent.each(BACKENDS)(
  "on %s, a sandbox is capped, outlives its replica, stops when idle, keeps its files, and is erased",
  async (backend) => {
    const terminal = { idle_minutes: 0.01, max_sandboxes_per_tenant: 1 };
    const [doomed, heir] = await Promise.all([replicaOn(backend, { terminal }), replicaOn(backend, { terminal })]);
    const ann = { caller: { tenantId: backend, userId: "ann" }, sessionId: backend };

    const call = toolCall("terminal", { command: "echo ran >> runs; until [ -e go ]; do sleep 0.1; done; cat runs" });
    const lost = doomed.execute([call], ann).catch(() => "lost");
    await heir.output("until [ -e runs ]; do sleep 0.1; done; touch /dev/shm/passing", ann);
    await doomed.die();
    expect(await lost).toBe("lost");
    const bob = await heir.terminal("true", {}, { caller: { tenantId: backend, userId: "bob" } });
    expect(bob.json).toMatchObject({ sandbox_error: "too_many_sandboxes" });
    expect(await heldBy(backend)).toEqual({ running: 1, kept: 1 });

    const content = `${"二\r\n".repeat(120_000)}last`;
    await heir.run("write_file", { path: "go", content }, ann);
    expect((await heir.execute([call], ann))[0]?.json).toEqual({ exit_code: 0, output: "ran\n" });

    await eventually(async () => expect(await heldBy(backend)).toEqual({ running: 0, kept: 1 }));
    expect((await heir.run("read_file", { path: "go", offset: 120_001 }, ann)).json.content).toMatch(/120001\W+last/);
    expect(await heir.output("ls /dev/shm | grep -c passing; rg -c 二 go", ann)).toBe("0\n120000");

    const upload = { path: "uploads/二 'x'.bin", content: randomBytes(300_000) };
    expect(await heir.workspaceFiles.writeWorkspaceFile(upload, ann)).toMatchObject({ path: upload.path });
    expect(upload.content.equals((await heir.workspaceFiles.readWorkspaceFile(upload, ann)).content)).toBe(true);

    await heir.userData.eraseData({}, ann);
    await heir.die();
    await eventually(async () => expect(await heldBy(backend)).toEqual({ running: 0, kept: 0 }));
  },
  120_000,
);

test.each<[Backend, Partial<SandboxSetup>, string, string]>([
  ["singularity", { env: { PATH: "/absent" } }, "backend_unreachable", "Install Apptainer"],
  ["singularity", { terminal: { singularity_image: "absent.sif" } }, "image_pull_failed", "terminal.singularity_image"],
  ["singularity", { terminal: { singularity_image: "oci-archive:/absent.tar" } }, "image_pull_failed", "absent.tar"],
  ["modal", { env: { MODAL_TOKEN_SECRET: "" } }, "access_denied", "Set MODAL_TOKEN_ID and MODAL_TOKEN_SECRET"],
  ["modal", { env: { MODAL_TOKEN_SECRET: "as-wrong" } }, "access_denied", "Token not found"],
  ["modal", { env: { TERMINAL_MODAL_IMAGE: "absent:1" } }, "image_pull_failed", "terminal.modal_image"],
  ["daytona", { env: { DAYTONA_API_KEY: "" } }, "access_denied", "Set DAYTONA_API_KEY"],
  ["daytona", { env: { DAYTONA_API_KEY: "dtn_wrong" } }, "access_denied", "Invalid credentials"],
  ["daytona", { terminal: { daytona_image: "absent:1" } }, "image_pull_failed", "terminal.daytona_image"],
  ["daytona", { terminal: { container_cpu: 64 } }, "quota_exceeded", "terminal.container_"],
])("on %s, %j is named with its fix", async (backend, changes, problem, fix) => {
  const { json } = await (await replicaOn(backend, changes)).terminal("true");
  expect(json).toMatchObject({ sandbox_error: problem, error: expect.stringContaining(fix) });
});

test("on daytona, a short rate limit is waited out, and a long one is named with its wait", async () => {
  daytona.creationWaits.push(0.1, 3600);
  const { json } = await (await replicaOn("daytona")).terminal("true");
  expect(json).toMatchObject({ error: expect.stringMatching(/limiting requests .* Try again in 3600 s/) });
});

test("the hosted services are given the limits", () => {
  expect(modal.sandboxes[0]?.asked).toMatchObject({ seconds: 86_400, milliCpu: 1000, memoryMb: 5120, offline: false });
  expect(daytona.created[0]).toMatchObject({
    cpu: 1,
    memory: 5,
    disk: 10,
    autoStopInterval: 6,
    autoDeleteInterval: -1,
  });
});

test("on singularity, a user's sandbox is on the machine's network, and a throwaway is not", async () => {
  const executor = await replicaOn("singularity");
  const caller = { tenantId: "networks", userId: "ann" };
  const { workspace } = await executor.throwaways.createThrowaway({ id: "offline" }, { caller });
  const networkOf = (where: object) => executor.output("readlink /proc/self/ns/net", { caller, ...where });
  const [usual, trial] = await Promise.all([networkOf({ sessionId: "usual" }), networkOf({ workspace })]);
  expect(usual).toBe(readlinkSync("/proc/self/ns/net"));
  expect(trial).not.toBe(usual);
  await executor.userData.eraseData({}, { caller });
});

test("on modal, a user's sandbox gets the GPU, and a throwaway does not", async () => {
  const executor = await replicaOn("modal", { terminal: { modal: { gpu: "a100-80gb:2" } } });
  const caller = { tenantId: "gpus", userId: "ann" };
  await executor.output("touch model", { caller });
  expect(await (await replicaOn("modal")).output("ls", { caller })).toBe("model");
  await executor.throwaways.createThrowaway({ id: "plain" }, { caller });
  const made = modal.sandboxes.slice(-2);
  expect(made.map(({ asked }) => asked.gpu)).toEqual(["A100-80GB:2", ":0"]);
  await executor.userData.eraseData({}, { caller });
  expect(made[0]?.running).toBe(false);
});

test("a replica that tidies up after a command does not give an erased user a new sandbox", async () => {
  const [worked, erasing] = await Promise.all([replicaOn("modal"), replicaOn("modal")]);
  const user = { caller: { tenantId: "leavers", userId: "ann" } };
  const { kept } = await heldBy("modal");
  await erasing.output("true", user);
  const made = modal.sandboxes.length;
  await worked.output("true", user);
  await erasing.userData.eraseData({}, user);
  // Stopping finishes the tidying.
  await worked.die();
  expect(modal.sandboxes).toHaveLength(made);
  expect(await heldBy("modal")).toMatchObject({ kept });
});

test("on singularity, sudo changes the system only where that is allowed, and never the image", async () => {
  const singularity = { ...apptainer.terminal.singularity, allow_sudo: true };
  const executor = await replicaOn("singularity", { terminal: { singularity } });
  const caller = { tenantId: "sudoers", userId: "ann" };
  const install = "sudo -E WHO=root bash -c 'echo $WHO > /etc/installed' 2>/dev/null && cat /etc/installed || echo no";
  expect(await executor.output(install, { caller })).toBe("root");
  expect(existsSync(join(apptainer.terminal.singularity_image, "etc/installed"))).toBe(false);
  const { workspace } = await executor.throwaways.createThrowaway({ id: "plain" }, { caller });
  expect(await executor.output(install, { caller, workspace, sessionId: "trial" })).toBe("no");
  await executor.userData.eraseData({}, { caller });
});

// These take a minute for each backend.
if (scaled(10) >= 10) {
  describe.each(BACKENDS)("at full size, on %s", (backend) => {
    test("a workspace that is not persistent ends with its sandbox", async () => {
      const executor = await replicaOn(backend, { terminal: { container_persistent: false, idle_minutes: 0.01 } });
      const user = { caller: { tenantId: backend, userId: "passing" }, sessionId: `passing-${backend}` };
      const { kept } = await heldBy(backend);
      await executor.output("touch file", user);
      await eventually(async () => expect(await heldBy(backend)).toEqual({ running: 0, kept }));
      expect(await executor.output("ls", user)).toBe("");
      await executor.die();
    });

    test("the built command's doctor runs a command", async () => {
      using home = scratchFolder();
      const { terminal, env = {} } = setupOf(backend);
      writeFileSync(join(home.path, "config.json"), JSON.stringify({ terminal }));
      const { stdout } = await runCommand(["doctor"], { home: home.path, env });
      expect(stdout).toMatch(new RegExp(`${backend} sandbox.*It ran a command with bash .* in /workspace`));
    });

    sandboxContract(backend, () => setupOf(backend));
  });

  test("a hosted throwaway has no network, and keeps nothing", () => {
    const isThrowaway = ({ name }: { name: string }): boolean => name.startsWith("throwaway");
    expect(modal.sandboxes.find(isThrowaway)?.asked).toMatchObject({ offline: true, volumes: 0 });
    expect(daytona.created.find(isThrowaway)).toMatchObject({ networkBlockAll: true, autoDeleteInterval: 0 });
  });
}
