// infra/compose.yaml as docs/compose.md runs it, less the programs for metrics and traces.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, chmodSync, cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { scratchFolder } from "@nanohermes/platform/testing";
import { startFakeModel } from "@nanohermes/tests/fake-model";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connectApi } from "../support/api-clients.ts";
import { stablePort } from "../support/daemon.ts";
import { hostOnNetwork, testImage } from "../support/engine.ts";
import { requireProgram } from "../support/programs.ts";
import { byStep, calling } from "../support/replies.ts";
import { TARGETS } from "../support/split.ts";

const PATIENCE = 300_000;
const project = `nanohermes-test-${randomUUID().slice(0, 8)}`;
const sandboxNetwork = `${project}-sandboxes`;
const scratch = scratchFolder();
const infra = join(scratch.path, "infra");
const options = {
  cwd: infra,
  env: { PATH: process.env.PATH, HOME: scratch.path, DOCKER_HOST: process.env.DOCKER_HOST },
};

const run = async (program, ...args) =>
  (await promisify(execFile)(program, args, { ...options, encoding: "buffer", maxBuffer: 2 ** 26 })).stdout;
const compose = (...args) => run(requireProgram("docker-compose"), "--project-name", project, ...args);
const docker = async (...args) => `${await run("docker", ...args)}`.split(/\s+/).filter(Boolean);

let model, api;

beforeAll(async () => {
  const image = testImage("NANOHERMES_TEST_IMAGE");
  chmodSync(scratch.path, 0o755);
  cpSync("infra", infra, { recursive: true, filter: (path) => !path.endsWith(".env") });
  // A real deployment on this engine has a network of the usual name.
  for (const file of ["compose.yaml", "compose/sandboxes.json"].map((name) => join(infra, name))) {
    writeFileSync(file, readFileSync(file, "utf8").replace("nanohermes-sandboxes", sandboxNetwork));
  }
  const terminal = { image: testImage("NANOHERMES_TEST_SANDBOX_IMAGE") };
  writeFileSync(join(infra, "compose/config.json"), JSON.stringify({ terminal }));

  const host = await hostOnNetwork(
    await docker("network", "inspect", "bridge", "-f", "{{range .IPAM.Config}}{{.Gateway}} {{end}}"),
  );
  model = await startFakeModel({ host: host.address });
  const socket = new URL(process.env.DOCKER_HOST).pathname;
  const port = await stablePort();
  const variables = {
    ...model.env,
    OPENAI_BASE_URL: model.url.replace(host.address, "host.docker.internal"),
    DOCKER_SOCKET: socket,
    DOCKER_GID: statSync(socket).gid,
    GATEWAY_PORT: port,
    NANOHERMES_IMAGE: image,
    POSTGRES_IMAGE: testImage("NANOHERMES_TEST_POSTGRES_IMAGE"),
    NATS_IMAGE: testImage("NANOHERMES_TEST_NATS_IMAGE"),
  };
  await run("sh", "-c", /^\(umask .*$/m.exec(readFileSync("docs/compose.md", "utf8"))[0]);
  for (const [name, value] of Object.entries(variables)) appendFileSync(join(infra, ".env"), `${name}=${value}\n`);
  await compose("up", "--detach", "--wait", ...TARGETS);
  api = connectApi(port, /^NANOHERMES_API_KEY=(.*)$/m.exec(readFileSync(join(infra, ".env"), "utf8"))[1]);
}, PATIENCE);

afterAll(async () => {
  api?.[Symbol.dispose]();
  await compose("rm", "--stop", "--force");
  for (const sandbox of await docker("ps", "--all", "--quiet", "--filter", `network=${sandboxNetwork}`)) {
    const volumes = await docker("inspect", "--format", "{{range .Mounts}}{{.Name}} {{end}}", sandbox);
    await docker("rm", "--force", sandbox);
    await docker("volume", "rm", ...volumes);
  }
  await compose("down", "--volumes");
  await model?.close();
  scratch[Symbol.dispose]();
}, PATIENCE);

async function outputOf(command) {
  model.setScript(byStep(calling("terminal", { command }), ({ toolResults }) => toolResults.at(-1).text));
  const messages = [{ role: "user", content: "Run it." }];
  const { choices } = await api.openai.chat.completions.create({ model: "nanohermes", messages });
  return choices[0].message.content;
}

test("a command runs in a sandbox, which reaches the gateway and no other service", { timeout: PATIENCE }, async () => {
  const ask = (host) => `curl -sm 5 -o /dev/null -w '${host}=%{http_code} ' http://${host}:8420/healthz`;
  const output = await outputOf(`${ask("gateway")}; ${ask("session")}; echo "kept-$((6 * 7))" > note.txt`);
  expect(output).toContain("gateway=200 session=000");
});

test("with more workers, a turn finds the same workspace", { timeout: PATIENCE }, async () => {
  await compose("up", "--detach", "--wait", "--scale", "agent-loop=2", "agent-loop");
  expect(`${await compose("ps", "--quiet", "agent-loop")}`.trim().split("\n")).toHaveLength(2);
  expect(await outputOf("cat note.txt")).toContain("kept-42");
});

test("the session service makes a backup", async () => {
  const backup = gunzipSync(await compose("exec", "-T", "session", "nanohermes", "backup", "-"));
  expect(`${backup}`).toContain("Run it.");
});
