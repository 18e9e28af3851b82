import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@nanohermes/platform/testing";
import { presets } from "@nanohermes/router";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import { render as renderChart, SWITCHED_ON } from "../support/chart-render.ts";
import { requireProgram } from "../support/programs.ts";
import { PROMETHEUS_FILE } from "../support/prometheus.ts";
import { TARGETS } from "../support/split.ts";

const folder = scratchFolder();
afterAll(() => folder[Symbol.dispose]());
const cleanEnv = { PATH: process.env.PATH, HOME: folder.path };
const envFile = join(folder.path, "infra/.env");

// The secrets are those that the manual's own line generates.
const generateLine = /^\(umask .*$/m.exec(readFileSync("docs/compose.md", "utf8"))[0];
const generate = () => spawnSync("sh", ["-c", generateLine], { cwd: join(folder.path, "infra"), env: cleanEnv });
mkdirSync(join(folder.path, "infra"));
generate();
const generated = readFileSync(envFile, "utf8");
const secrets = Object.fromEntries(
  generated
    .trim()
    .split("\n")
    .map((line) => line.split("=")),
);

/** It reads the file only, and needs no Docker engine. */
function render(env = {}) {
  const args = ["--file", "infra/compose.yaml", "--env-file", envFile, "config", "--format", "json"];
  return spawnSync(requireProgram("docker-compose"), args, {
    encoding: "utf8",
    env: { ...cleanEnv, DOCKER_GID: "999", ...env },
  });
}

function servicesWith(env = {}) {
  const { stdout, stderr } = render(env);
  expect(stderr).toBe("");
  return JSON.parse(stdout).services;
}

const holdersOf = (services, text) =>
  Object.keys(services).filter((name) => JSON.stringify(services[name]).includes(text));

test("the generated secrets are private, and generating again does not replace them", () => {
  expect(statSync(envFile).mode & 0o777).toBe(0o600);
  expect(generate().status).not.toBe(0);
  expect(readFileSync(envFile, "utf8")).toBe(generated);
});

test.each([...Object.keys(secrets), "DOCKER_GID"])("%s has no default, and the error says where to look", (name) => {
  const { status, stderr } = render({ [name]: "" });
  expect(status).not.toBe(0);
  expect(stderr).toMatch(new RegExp(`${name}.*docs/compose.md`));
});

test("each service runs this version, and is known to its peers and to Prometheus", () => {
  const services = servicesWith();
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  for (const name of TARGETS) {
    expect(services[name].image).toBe(`nanohermes:${version}`);
    // Without it, they would ignore the nanohermes.json that describes the sandboxes.
    const trust = name === "tool-executor" || name === "tasks" ? " --trust" : "";
    expect(services[name].command.join(" ")).toBe(`serve --target ${name} --host 0.0.0.0 --port 8420${trust}`);
    expect(holdersOf(services, `_ADDRESS":"${name}:8420"`)).toEqual(TARGETS.toSorted());
  }
  expect(parse(readFileSync(PROMETHEUS_FILE, "utf8")).scrape_configs[0].dns_sd_configs[0].names).toEqual(TARGETS);
});

test("each secret reaches only the containers that need it, and no command line", () => {
  const keys = Object.fromEntries(
    presets.flatMap(({ keyVariable }) => (keyVariable ? [[keyVariable, `dummy-${keyVariable}`]] : [])),
  );
  const services = servicesWith(keys);
  expect(
    Object.fromEntries(Object.entries(secrets).map(([name, value]) => [name, holdersOf(services, value)])),
  ).toEqual({
    NANOHERMES_API_KEY: ["gateway"],
    NANOHERMES_INTERNAL_KEY: TARGETS.toSorted(),
    NANOHERMES_ENCRYPTION_KEY: ["gateway", "router", "tool-executor"],
    DATABASE_PASSWORD: ["gateway", "memory", "postgres", "router", "session", "skills", "tasks", "tool-executor"],
    POSTGRES_PASSWORD: ["postgres"],
    NATS_TOKEN: ["agent-loop", "gateway", "nats", "router", "session", "tasks", "tool-executor"],
    GRAFANA_PASSWORD: ["grafana"],
  });
  for (const key of Object.values(keys)) {
    const isForSpeechToo = /GROQ|MINIMAX/.test(key);
    expect(holdersOf(services, key), key).toEqual(isForSpeechToo ? ["router", "tool-executor"] : ["router"]);
  }
  expect(holdersOf(services, "docker.sock")).toEqual(["tool-executor"]);
  const commands = JSON.stringify(Object.values(services).map(({ command }) => command));
  for (const secret of Object.values(secrets)) expect(commands).not.toContain(secret);
});

test("an outside service's variables reach only its clients, and the learning mode every service", () => {
  const readers = {
    AZURE_OPENAI_ENDPOINT: "router",
    CLIPROXY_BASE_URL: "router",
    GLM_API_KEY: "router",
    GITHUB_TOKEN: "skills tasks",
    GH_TOKEN: "tasks",
    HONCHO_API_KEY: "memory",
    HONCHO_URL: "memory",
  };
  const values = Object.fromEntries(Object.keys(readers).map((name) => [name, `dummy-${name}`]));
  const services = servicesWith({ ...values, NANOHERMES_LEARNING_MODE: "ask" });
  for (const [name, reader] of Object.entries(readers))
    expect(holdersOf(services, values[name])).toEqual(reader.split(" "));
  expect(holdersOf(services, '"NANOHERMES_LEARNING_MODE":"ask"')).toEqual(TARGETS.toSorted());
});

test("each service gets every variable that the chart gives it", async () => {
  const { model, proxy, extraCa, mirrors, otel } = SWITCHED_ON;
  const chart = await renderChart({ model, proxy, extraCa, mirrors, otel: { endpoint: otel.endpoint } });
  const services = servicesWith();
  for (const name of TARGETS) {
    const given = Object.keys({ ...chart.env(name), ...chart.secrets(name) });
    // The image sets the home, and Compose mounts no secrets.
    const missing = given.filter((variable) => !(variable in services[name].environment));
    expect(missing, name).toEqual(["NANOHERMES_HOME", "NANOHERMES_SECRETS_DIR"]);
  }
});

test("the chat platforms' variables reach only the gateway", () => {
  const file = `${envFile}.channels`;
  writeFileSync(file, "TELEGRAM_BOT_TOKEN=7000:dummy\n");
  expect(holdersOf(servicesWith({ CHANNELS_ENV_FILE: file }), "7000:dummy")).toEqual(["gateway"]);
});

test("every container is pinned, read-only and without capabilities, and its mounted files exist", () => {
  for (const [name, service] of Object.entries(servicesWith())) {
    expect(service, name).toMatchObject({
      image: expect.stringMatching(/:v?\d+\.\d+/),
      read_only: true,
      cap_drop: ["ALL"],
    });
    for (const { type, source, read_only } of service.volumes) {
      if (type !== "bind" || source.endsWith("docker.sock")) continue;
      expect({ source, read_only, exists: existsSync(source) }).toEqual({ source, read_only: true, exists: true });
    }
  }
});

test("three ports are published, on loopback only", () => {
  const published = Object.entries(servicesWith({ GRAFANA_PORT: "3300" })).flatMap(([name, { ports = [] }]) =>
    ports.map(({ host_ip, published }) => `${name} ${host_ip}:${published}`),
  );
  expect(published).toEqual(["gateway 127.0.0.1:8420", "grafana 127.0.0.1:3300", "prometheus 127.0.0.1:9090"]);
});

test("every image can come from a private registry", () => {
  const names = ["NANOHERMES", "POSTGRES", "NATS", "OTEL_COLLECTOR", "TEMPO", "PROMETHEUS", "GRAFANA"];
  const services = servicesWith(Object.fromEntries(names.map((name) => [`${name}_IMAGE`, "registry.example/x:1"])));
  expect(holdersOf(services, "registry.example/x:1")).toEqual(Object.keys(services));
});

test("the proxy and the extra CA reach the services, and traces go around the proxy", () => {
  const ca = join(folder.path, "ca.pem");
  const services = servicesWith({ https_proxy: "http://proxy.example:3128", NO_PROXY: ".corp", EXTRA_CA_FILE: ca });
  for (const name of TARGETS) {
    const { environment, volumes } = services[name];
    expect(environment.HTTPS_PROXY).toBe("http://proxy.example:3128");
    expect(environment.NO_PROXY.split(",")).toEqual(expect.arrayContaining([".corp", "otel-collector"]));
    expect(volumes.find(({ source }) => source === ca).target).toBe(environment.NODE_EXTRA_CA_CERTS);
  }
  expect(servicesWith().router.environment.NODE_EXTRA_CA_CERTS).toBe("");
});

test("tools run in Docker, by the settings file that outranks the operator's", () => {
  const { working_dir, volumes } = servicesWith()["tool-executor"];
  const { source } = volumes.find(({ target }) => target === `${working_dir}/nanohermes.json`);
  expect(JSON.parse(readFileSync(source, "utf8")).terminal.backend).toBe("docker");
});

test("a coding agent's sandbox shares a network with the gateway alone, and goes to it around the proxy", () => {
  const { services, networks } = JSON.parse(render().stdout);
  const { working_dir, volumes } = services.tasks;
  const { source } = volumes.find(({ target }) => target === `${working_dir}/nanohermes.json`);
  const { terminal, coding } = JSON.parse(readFileSync(source, "utf8"));
  expect(networks.sandboxes.name).toBe(terminal.docker_network);
  expect(Object.keys(services).filter((name) => "sandboxes" in services[name].networks)).toEqual(["gateway"]);
  expect(services.gateway.networks).toHaveProperty("default");
  expect(coding.proxy_url).toBe("http://gateway:8420");
  expect(services["tool-executor"].environment.NO_PROXY.split(",")).toContain("gateway");
});
