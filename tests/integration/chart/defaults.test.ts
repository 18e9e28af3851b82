import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import {
  CHART,
  componentOf,
  type Rendered,
  render,
  runTool,
  SERVICES,
  SWITCHED_ON,
} from "../../support/chart-render.ts";

const SANDBOXES = "team-nanohermes-sandboxes";
const KEPT = { annotations: { "helm.sh/resource-policy": "keep" } };

let chart: Rendered;
beforeAll(async () => {
  chart = await render();
});

test("the chart passes helm's strict lint", async () => {
  expect(await runTool("helm", ["lint", "--strict", CHART])).toContain("0 chart(s) failed");
});

test("each service is one Deployment of this release's image", () => {
  const { version } = JSON.parse(readFileSync(join(CHART, "../../package.json"), "utf8"));
  expect(chart.having("Deployment").sort()).toEqual(SERVICES.toSorted());
  for (const name of SERVICES) {
    expect(chart.find("Deployment", name)).toMatchObject({
      metadata: { name: `nanohermes-${name}` },
      spec: { replicas: 1 },
    });
    expect(chart.pod(name).spec.containers[0]).toMatchObject({
      image: `nanohermes:${version}`,
      args: ["serve", "--target", name, "--host", "0.0.0.0", "--port", "8420"],
      livenessProbe: { httpGet: { path: "/healthz" } },
      readinessProbe: { httpGet: { path: "/readyz" } },
    });
  }
  expect(chart.config).toMatchObject({
    reload: { enabled: true },
    terminal: {
      backend: "k8s",
      cwd: "/workspace",
      image: `nanohermes-sandbox:${version}`,
      k8s: { namespace: SANDBOXES },
    },
  });
});

test("services find each other's pods by headless names, and the gateway has an address", () => {
  for (const name of SERVICES) {
    const variable = `NANOHERMES_${name.toUpperCase().replace("-", "_")}_ADDRESS`;
    expect(chart.env("agent-loop")[variable]).toBe(`nanohermes-${name}:8420`);
    expect(chart.find("Service", name)?.spec).toMatchObject({
      ports: [{ port: 8420 }],
      ...(name === "gateway" ? { type: "ClusterIP" } : { clusterIP: "None", publishNotReadyAddresses: true }),
    });
  }
});

test("a pod's grace period outlasts its shutdown, and only the gateway delays stopping", async () => {
  expect(SERVICES.filter((name) => chart.pod(name).spec.containers[0].lifecycle)).toEqual(["gateway"]);
  expect(chart.pod("agent-loop").spec.terminationGracePeriodSeconds).toBe(30);
  const patient = await render({ config: { shutdown: { timeout_seconds: 120 } } });
  expect(patient.pod("agent-loop").spec.terminationGracePeriodSeconds).toBe(130);
  expect(patient.pod("gateway").spec.terminationGracePeriodSeconds).toBe(133);
});

test("no container can write its root, and only the executor and the generator hold a token", () => {
  for (const { spec } of chart.pods) {
    expect(spec).toMatchObject({ containers: [{ securityContext: { readOnlyRootFilesystem: true } }] });
  }
  const holders = chart.pods.filter(({ spec }) => spec.automountServiceAccountToken !== false);
  expect(holders.map(({ metadata }) => componentOf(metadata)).sort()).toEqual(["generator", "tool-executor"]);
});

test("RBAC reaches only the sandboxes and the generated Secret", () => {
  expect([...chart.having("ClusterRole"), ...chart.having("Role")].sort()).toEqual(["generator", "sandbox"]);
  expect(chart.find("Role", "generator")?.rules).toMatchObject([
    { resources: ["secrets"], verbs: ["create"] },
    { resources: ["secrets"], verbs: ["get", "update"], resourceNames: ["nanohermes-generated"] },
  ]);
  expect(chart.find("Role", "sandbox")).toMatchObject({
    metadata: { namespace: SANDBOXES },
    rules: [{ resources: ["pods"] }, { resources: ["pods/exec"] }, { resources: ["persistentvolumeclaims"] }],
  });
  expect(chart.find("RoleBinding", "sandbox")?.subjects).toEqual([
    { kind: "ServiceAccount", name: "nanohermes-tool-executor", namespace: "team" },
  ]);
});

test("sandboxes are restricted, kept from the cluster's ranges, and stay so after an uninstall", () => {
  expect(chart.find("Namespace", "sandboxes")?.metadata).toMatchObject({
    ...KEPT,
    name: SANDBOXES,
    labels: { "pod-security.kubernetes.io/enforce": "restricted" },
  });
  const policy = chart.find("NetworkPolicy", "sandbox");
  expect(policy?.spec?.ingress).toBeUndefined();
  expect(policy).toMatchObject({
    metadata: KEPT,
    spec: {
      podSelector: { matchLabels: { "app.kubernetes.io/name": "nanohermes-sandbox" } },
      policyTypes: ["Ingress", "Egress"],
      egress: [
        { ports: [{ port: 53 }, { port: 53 }] },
        {
          ports: [{ port: 8420 }],
          to: [{ podSelector: { matchLabels: { "app.kubernetes.io/component": "gateway" } } }],
        },
        {
          to: [
            { ipBlock: { cidr: "0.0.0.0/0", except: expect.arrayContaining(["10.0.0.0/8", "169.254.0.0/16"]) } },
            { ipBlock: { cidr: "::/0", except: ["fc00::/7", "fe80::/10"] } },
          ],
        },
      ],
    },
  });
});

test("Postgres and NATS admit only the services that hold their URL", () => {
  for (const [server, variable] of Object.entries({ postgres: "DATABASE_URL", nats: "NATS_URL" })) {
    const values = SERVICES.filter((name) => chart.secrets(name)[variable]).sort();
    expect(chart.find("NetworkPolicy", server)?.spec?.ingress).toMatchObject([
      { from: [{ podSelector: { matchExpressions: [{ values }] } }] },
    ]);
  }
});

test("two renders are the same byte for byte, and hold no generated secret", async () => {
  const [first, second] = await Promise.all([render(SWITCHED_ON), render(SWITCHED_ON)]);
  expect(first.text).toBe(second.text);
  expect(chart.having("Secret")).toEqual([]);
});

test("the longest release and namespace names still give valid names", async () => {
  const { manifests } = await render(SWITCHED_ON, { release: "r".repeat(53), namespace: "n".repeat(63) });
  for (const { kind, metadata } of manifests.filter(({ kind }) => kind !== "ConfigMap")) {
    expect(metadata.name.length).toBeLessThanOrEqual(kind === "StatefulSet" ? 52 : 63);
  }
});
