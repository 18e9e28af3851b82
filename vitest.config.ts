import { defineConfig } from "vitest/config";

const slow = { testTimeout: 60_000, hookTimeout: 60_000 };
const built = { ...slow, globalSetup: "tests/support/build-once.ts" };

/** Suites that run on PGlite and the in-process bus, and again on Postgres and NATS. */
const ON_BOTH_BACKINGS = [
  "services/platform/src/{database,bus}.test.ts",
  "services/{session,memory,skills,tasks}/**/*.test.ts",
  "tests/journeys/{loop-*,privacy}.test.ts",
];

/** What another file left in the worker's heap could hide a leak. */
const MEASURING_MEMORY = ["tests/journeys/long-conversation.test.ts"];

/** It cannot be made smaller, and CI has no time for another set of services. */
const LEFT_TO_FULL_SIZE = Number(process.env.NANOHERMES_TEST_SCALE) >= 1 ? [] : ["tests/docker/compose.test.ts"];

export default defineConfig({
  oxc: { target: "node20" },
  test: {
    maxWorkers: 2,
    // A worker keeps its imports and the compiled PGlite from file to file, which saves a third of the CPU. So a test
    // must leave nothing behind in the process.
    isolate: false,
    setupFiles: ["tests/support/each-file.ts"],
    restoreMocks: true,
    unstubEnvs: true,
    projects: [
      {
        extends: true,
        test: {
          ...slow,
          name: "unit",
          include: ["{infra,proto,scripts,services/*,tests/bench,tests/chaos,tests/fake-model}/**/*.test.ts"],
        },
      },
      {
        extends: true,
        test: { ...built, name: "journeys", include: ["tests/journeys/**/*.test.ts"], exclude: MEASURING_MEMORY },
      },
      { extends: true, test: { ...slow, name: "journeys-alone", include: MEASURING_MEMORY, isolate: true } },
      // These need postgres, nats-server and grpcurl on the PATH. Some start a dozen processes, beside a cluster.
      {
        extends: true,
        test: { ...built, testTimeout: 120_000, name: "integration", include: ["tests/integration/**/*.test.ts"] },
      },
      {
        extends: true,
        test: {
          ...slow,
          name: "integration-ports",
          include: ON_BOTH_BACKINGS,
          globalSetup: "tests/support/real-servers.ts",
          setupFiles: ["tests/support/use-real-servers.ts"],
        },
      },
      // These need the built images, and DOCKER_HOST or KUBECONFIG: scripts/with-engine.sh provides them.
      {
        extends: true,
        test: { ...built, name: "docker", include: ["tests/docker/**/*.test.ts"], exclude: LEFT_TO_FULL_SIZE },
      },
      {
        extends: true,
        test: { ...built, name: "cluster", include: ["tests/cluster/**/*.test.ts"], fileParallelism: false },
      },
      { extends: true, test: { ...built, name: "live", include: ["tests/live/**/*.test.ts"] } },
    ],
  },
});
