import { type Daytona, Image, type Sandbox } from "@daytona/sdk";
import { pause, unlessAborted } from "@nanohermes/platform/retry";
import { SandboxError } from "../../sandbox-error.ts";
import type { CreateDriver, Instance, Listed, SandboxSpec } from "../remote/driver.ts";
import { ANSWER_MS, IMAGE_ADDITIONS, stepUntilDone } from "../remote/hosted.ts";
import { openChannel } from "./channel.ts";
import { connectDaytona, problemOf, rateLimitMs, unlessChanging, unlessStatus } from "./client.ts";
import { beginLife, type Life, readLife } from "./life.ts";

const DEPLOYMENT_LABEL = "nanohermes.deployment";
const TENANT_LABEL = "nanohermes.tenant";
/** Daytona's own timer is for when NanoHermes is not running, so it must outlast a restart and a missed sweep. */
const GRACE_MINUTES = 5;
const STOP_SECONDS = 60;
const NOT_BEGUN: Life = { id: "", state: "starting" };

const instanceOf = ({ name, id }: Sandbox, life: Life): Instance => ({ name, id: `${id}/${life.id}` });
const gigabytes = (megabytes: number): number => Math.ceil(megabytes / 1024);

export const createDriver: CreateDriver = ({ config, settings }) => {
  const { terminal, throwaways } = settings;
  let client: Daytona | undefined;

  async function ask<T>(work: (daytona: Daytona) => Promise<T>, ms = ANSWER_MS): Promise<T> {
    const late = AbortSignal.timeout(ms);
    // A rate limit is waited out only if that leaves time for the work.
    const lastTryAt = performance.now() + ms / 2;
    for (;;) {
      try {
        client ??= connectDaytona(config.env);
        return await unlessAborted(work(client), late);
      } catch (error) {
        const waitMs = rateLimitMs(error);
        if (!waitMs || performance.now() + waitMs > lastTryAt) throw problemOf(error);
        await pause(waitMs);
      }
    }
  }

  const find = (daytona: Daytona, idOrName: string): Promise<Sandbox | undefined> =>
    daytona.get(idOrName).catch(unlessStatus(404));

  function create(daytona: Daytona, { name, deployment, tenant, throwaway = false }: SandboxSpec): Promise<Sandbox> {
    const params = {
      name,
      labels: { [DEPLOYMENT_LABEL]: deployment, [TENANT_LABEL]: tenant },
      image: Image.base(terminal.daytona_image).dockerfileCommands(IMAGE_ADDITIONS),
      resources: {
        cpu: Math.ceil(terminal.container_cpu),
        memory: gigabytes(terminal.container_memory),
        disk: Math.min(gigabytes(terminal.container_disk), terminal.daytona.max_disk_gb),
      },
      autoStopInterval: Math.ceil(terminal.idle_minutes) + GRACE_MINUTES,
      // At once when it stops, or never.
      autoDeleteInterval: throwaway || !terminal.container_persistent ? 0 : -1,
      ...(throwaway && { networkBlockAll: true, ttlMinutes: Math.ceil(throwaways.max_minutes) + GRACE_MINUTES }),
    };
    return daytona.create(params, { timeout: terminal.start_timeout_seconds });
  }

  /** One that was never built holds no files, and would keep the image that it failed with. */
  async function refuseIfUnbuilt(sandbox: Sandbox | undefined): Promise<void> {
    if (sandbox?.state !== "build_failed") return;
    const message = `Daytona cannot build ${terminal.daytona_image}: ${sandbox.errorReason}. Correct terminal.daytona_image.`;
    await sandbox.delete().catch(unlessChanging);
    throw new SandboxError("image_pull_failed", message);
  }

  async function advance(daytona: Daytona, spec: SandboxSpec): Promise<Instance | undefined> {
    const sandbox =
      (await find(daytona, spec.name)) ??
      (await create(daytona, spec).catch(async (error: unknown) => {
        await refuseIfUnbuilt(await find(daytona, spec.name));
        return unlessStatus(409)(error);
      }));
    await refuseIfUnbuilt(sandbox);
    if (sandbox?.state === "error") {
      const message = `Daytona reports an error in ${spec.name}: ${sandbox.errorReason}. Recover it in Daytona's dashboard. Deleting it deletes the user's files.`;
      throw new SandboxError("start_failed", message);
    }
    if (sandbox && ["stopped", "archived", "paused"].includes(sandbox.state ?? "")) {
      await sandbox.start(terminal.start_timeout_seconds).catch(unlessChanging);
    }
    if (sandbox?.state !== "started") return undefined;
    const life = await beginLife(sandbox, spec.command).catch(unlessChanging);
    if (life?.state === "ended") await stop(daytona, instanceOf(sandbox, life));
    return life?.state === "running" ? instanceOf(sandbox, life) : undefined;
  }

  async function stop(daytona: Daytona, { id }: Instance): Promise<void> {
    const [sandboxId = "", lifeId] = id.split("/");
    const sandbox = await find(daytona, sandboxId);
    if (sandbox?.state !== "started") return;
    const life = await readLife(sandbox).catch(() => NOT_BEGUN);
    if (life.id === "" || life.id === lifeId) await sandbox.stop(STOP_SECONDS).catch(unlessChanging);
  }

  async function describe(sandbox: Sandbox): Promise<Listed> {
    // One sandbox that does not answer must not keep the others from being counted.
    const life = sandbox.state === "started" ? await readLife(sandbox).catch(() => undefined) : NOT_BEGUN;
    return {
      ...instanceOf(sandbox, life ?? NOT_BEGUN),
      tenant: sandbox.labels[TENANT_LABEL] ?? "",
      state: life?.state ?? "running",
      createdAt: new Date(Number.parseInt(life?.id ?? "", 10) || (sandbox.updatedAt ?? Date.now())),
    };
  }

  /** A stopped sandbox is only the user's disk, and is left out. */
  async function list(daytona: Daytona, deployment: string): Promise<Listed[]> {
    const found: Sandbox[] = [];
    const states = ["creating", "pending_build", "building_snapshot", "restoring", "starting", "started"] as const;
    for await (const sandbox of daytona.list({ labels: { [DEPLOYMENT_LABEL]: deployment }, states: [...states] })) {
      found.push(sandbox);
    }
    return Promise.all(found.map(describe));
  }

  return {
    ensure: (spec, signal) =>
      unlessAborted(
        ask((daytona) => stepUntilDone(() => advance(daytona, spec), signal), terminal.start_timeout_seconds * 2000),
        signal,
      ),
    exec: ({ id }, argv, signal) =>
      ask(async (daytona) => openChannel(await daytona.get(id.replace(/\/.*/, "")), argv, signal)),
    destroy: (instance) => ask((daytona) => stop(daytona, instance), STOP_SECONDS * 1000 + ANSWER_MS),
    list: (deployment) => ask((daytona) => list(daytona, deployment), 2 * ANSWER_MS),
    hasWorkspace: async ({ name }) => Boolean(await ask((daytona) => find(daytona, name))),
    removeVolumes: ({ name }) => ask(async (daytona) => (await find(daytona, name))?.delete().catch(unlessStatus(404))),
    diagnose: async () => undefined,
    close: async () => client?.[Symbol.asyncDispose](),
  };
};
