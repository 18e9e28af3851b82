import { randomUUID } from "node:crypto";
import { start as memory } from "@nanohermes/memory";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { startTestRuntime, type TestRuntime } from "@nanohermes/platform/testing";
import { ToolProviderService } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { start as skills } from "@nanohermes/skills";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { type Postgres, startPostgres } from "../support/servers.ts";

let postgres: Postgres;
let replicas: TestRuntime[] = [];
let caller = FIRST_USER;

beforeAll(async () => {
  postgres = await startPostgres();
  const options = { services: { memory, skills }, env: { DATABASE_URL: await postgres.createDatabase() } };
  replicas = await Promise.all([startTestRuntime(options), startTestRuntime(options)]);
});
afterAll(async () => {
  await Promise.all(replicas.map((replica) => replica.stop()));
  await postgres?.[Symbol.asyncDispose]();
});
beforeEach(() => {
  caller = { ...FIRST_USER, userId: randomUUID() };
});

/** Even and odd numbers reach different replicas. */
async function call(n: number, name: string, input: object, callId = randomUUID()) {
  const tools = (replicas[n % 2] as TestRuntime).client(name === "memory" ? name : "skills", ToolProviderService);
  return JSON.parse((await tools.callTool({ name, callId, argumentsJson: JSON.stringify(input) }, { caller })).content);
}
const note = (n: number, action: string, input: object = {}) =>
  call(n, "memory", { action, target: "memory", ...input });
const sixteen = Array.from({ length: 16 }, (_, n) => n);
const content = `---\ndescription: A list.\n---\n${sixteen.map((n) => `<${n}>`).join("")}`;

test("entries added at once on two replicas all survive, and one removed meanwhile stays removed", async () => {
  await note(0, "add", { content: "stale" });
  await Promise.all([
    ...sixteen.map((n) => note(n, "add", { content: `fact ${n}` })),
    note(1, "remove", { old_text: "stale" }),
  ]);
  expect((await note(0, "view")).entries.sort()).toEqual(sixteen.map((n) => `fact ${n}`).sort());
});

test("writers that race neither pass the limit together nor store a duplicate", async () => {
  await Promise.all(sixteen.map((n) => note(n, "add", { content: "same" })));
  const results = await Promise.all(sixteen.map((n) => note(n, "add", { content: `${n}`.padEnd(500, "x") })));
  expect(results.filter(({ success }) => success)).toHaveLength(4);
  expect(await note(1, "view")).toMatchObject({ entry_count: 5, usage: "91%, 2016/2200 chars" });
});

test("of rival creates one wins, and patches made at once on two replicas all apply", async () => {
  const manage = (n: number, input: object) => call(n, "skill_manage", { name: "list", ...input });
  const created = await Promise.all(sixteen.map((n) => manage(n, { action: "create", content })));
  expect(created.filter(({ success }) => success)).toHaveLength(1);
  await Promise.all(sixteen.map((n) => manage(n, { action: "patch", old_string: `<${n}>`, new_string: `[${n}]` })));
  const patched = content.replaceAll("<", "[").replaceAll(">", "]");
  expect(await call(1, "skill_view", { name: "list" })).toMatchObject({ version: 17, content: patched });
});

test("one call delivered to both replicas at once is applied once", async () => {
  const [input, callId] = [{ action: "create", name: "list", content }, randomUUID()];
  const results = await Promise.all(sixteen.map((n) => call(n, "skill_manage", input, callId)));
  expect(results).toMatchObject(sixteen.map(() => ({ success: true, version: 1 })));
});
