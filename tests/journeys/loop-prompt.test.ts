import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "@nanohermes/platform/testing";
import { ContextReason, TurnStatus } from "@nanohermes/proto/session/v1/events_pb";
import { assertEachExtendsPrevious, startFakeModel } from "@nanohermes/tests/fake-model";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { AS_USER, startAgent } from "../support/agent.ts";
import { byStep, calling } from "../support/replies.ts";
import { shareAgent } from "../support/shared-agent.ts";

const app = shareAgent({ model: { context_length: 20_000 } });
const isSummary = (request) => request.tools.length === 0;
const kinds = async (sessionId, kind) =>
  (await app.agent.events(sessionId)).filter((event) => event.kind.case === kind).map((event) => event.kind.value);

function write(folder, name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
}

test("the first request offers seven tools, names the rest, and stays under 2,000 tokens", async () => {
  const requests = app.play(["Hello."]);
  await app.agent.ask("hi");
  const always = ["read_file", "write_file", "search_files", "patch", "terminal", "search_tools", "call_tool"];
  expect(requests[0].toolNames.toSorted()).toEqual(always.sort());
  for (const name of "process todo clarify memory session_search skills_list skill_view skill_manage".split(" ")) {
    expect(requests[0].system).toContain(name);
  }
  const { messages, tools } = app.model.requests.at(-1).body;
  expect(encode(messages.map(({ content }) => content).join("") + JSON.stringify(tools)).length).toBeLessThan(2000);
});

test.each(["openai", "anthropic"])(
  "on %s each request extends the last, across a restart, midnight and changed files",
  async (provider) => {
    using folder = scratchFolder();
    const workspace = join(folder.path, "workspace");
    write(workspace, "AGENTS.md", "Use tabs.");
    write(workspace, "a.txt", "half an emoji follows");
    const remember = { action: "add", target: "user", content: "Likes tea." };
    const toolCalls = [
      { name: "terminal", arguments: { command: "printf 'a\\0b \\xf0\\x9f'" } },
      { name: "memory", arguments: remember },
    ];
    await using model = await startFakeModel({ provider, script: byStep({ reasoning: "", toolCalls }, "Done.") });
    // These two zones are never on the same day.
    const start = (timezone) => startAgent({ env: model.env, folder: folder.path, settings: { timezone } });

    const before = await start("Pacific/Pago_Pago");
    const { sessionId } = await before.ask("one \ud83d");
    await before.stop();
    write(workspace, "AGENTS.md", "Use spaces.");
    await using after = await start("Pacific/Kiritimati");
    const ended = await after.ask("two", { sessionId });

    expect(model.requests).toHaveLength(4);
    assertEachExtendsPrevious(model.requests);
    expect(ended.stats.usage.cachedTokens).toBeGreaterThan(0);
    const dates = [0, 2].map((n) => /Today is \w+day, ([\d-]{10})/.exec(model.requests[n].view.lastUserText)[1]);
    expect(dates[1] > dates[0]).toBe(true);
    expect(model.requests[3].view.system).not.toMatch(/Likes tea|Use spaces|Today/);

    await after.ask("a new session");
    expect(model.requests[4].view.system).toMatch(/You are NanoHermes.*Use spaces\..*Likes tea\./s);
  },
);

test("SOUL.md is the identity, and a subfolder's file arrives once, when a tool first touches it", async () => {
  const { workspace } = app.agent;
  write(workspace, "SOUL.md", "You are Ada.");
  write(workspace, "api/AGENTS.md", "API rule.");
  write(workspace, "api/v1/a.txt", "a");
  const read = (offset) => calling("read_file", { path: "api/v1/a.txt", offset });
  const requests = app.play(byStep(read(1), read(undefined), "Done."));
  await app.agent.ask("go");
  expect(requests[0].system).toMatch(/^You are Ada\./);
  expect(requests.map((request) => JSON.stringify(request).split("API rule.").length > 1)).toEqual([false, true, true]);
  expect(requests[2].messages.filter(({ text }) => text.includes("API rule."))).toHaveLength(1);
});

test("a caller's instructions join the prompt, and changing them keeps the conversation", async () => {
  const requests = app.play(() => "Oui.");
  const { sessionId } = await app.agent.ask("one", { options: { instructions: "Speak French." } });
  await app.agent.ask("two", { sessionId, options: { instructions: "Speak Dutch." } });
  expect(requests[0].system).toMatch(/NanoHermes.*Speak French\./s);
  expect(requests[1].system).not.toContain("French");
  expect(requests[1].messages).toHaveLength(3);
});

test("a skill that the agent writes, and what it said, reach the next session", async () => {
  const content = "---\nname: brew-tea\ndescription: Brew oolong properly\n---\nWarm the pot.";
  app.play(
    byStep(
      calling("skill_manage", { action: "create", name: "brew-tea", content, user_asked: true }),
      "乌龙茶要先温壶",
    ),
  );
  await app.agent.ask("learn");
  const requests = app.play(
    byStep(calling("skill_view", { name: "brew-tea" }), calling("session_search", { query: "温壶" }), "Found."),
  );
  await app.agent.ask("recall");
  expect(requests).toHaveLength(3);
  expect(requests[0].system).toContain("Brew oolong properly");
  expect(requests[1].lastMessage.text).toContain("Warm the pot.");
  expect(requests[2].lastMessage.text).toContain("乌龙茶要先温壶");
});

/** Six exchanges, the last of which reports a prompt past the threshold. */
async function fillSession(summary) {
  const requests = app.play((request) => {
    if (isSummary(request)) return summary;
    if (request.lastUserText.includes("task 0") && request.step === 0) return calling("todo");
    const usage = request.lastUserText.includes("task 5") ? { inputTokens: 12_000 } : undefined;
    return { text: `Finished. ${"detail ".repeat(100)}`, usage };
  });
  const { sessionId } = await app.agent.ask("task 0");
  for (let n = 1; n <= 5; n++) await app.agent.ask(`task ${n}`, { sessionId });
  expect(requests.some(isSummary)).toBe(false);
  return { sessionId, requests };
}

test("reported usage triggers compression, the new request stays last, and used tools become native", async () => {
  const { sessionId, requests } = await fillSession({ text: "## Goal\nSUMMARY", usage: { inputTokens: 777 } });
  const ended = await app.agent.ask("question B", { sessionId });
  expect(ended.stats).toMatchObject({ modelCalls: 1, compressionUsage: { inputTokens: 777 } });
  const next = requests.at(-1);
  expect(JSON.stringify(next.messages)).toContain("SUMMARY");
  expect(next.lastMessage.text).toContain("question B");
  expect(next.toolNames).toContain("todo");
  expect((await app.agent.ask("and then", { sessionId })).stats.compressionUsage).toBeUndefined();
  expect(JSON.stringify(requests.at(-1).messages)).toMatch(/SUMMARY.*question B.*and then/);
});

test("when the summary fails the user is told, the turn goes on, and the log keeps everything", async () => {
  const { sessionId } = await fillSession({ fault: "http", status: 400 });
  expect((await app.agent.ask("question B", { sessionId })).status).toBe(TurnStatus.COMPLETED);
  expect(await kinds(sessionId, "notice")).toMatchObject([{ text: expect.stringMatching(/summar/i) }]);
  expect(await kinds(sessionId, "modelReplied")).toHaveLength(8);
});

test("a prompt that the provider finds too long is compressed and sent again", async () => {
  let refuse = false;
  app.play((request) => {
    if (isSummary(request)) return "## Goal\nSUMMARY";
    const tooLong = refuse && !JSON.stringify(request.messages).includes("SUMMARY");
    return tooLong ? { fault: "http", error: "context-overflow" } : `Fine. ${"detail ".repeat(100)}`;
  });
  const { sessionId } = await app.agent.ask("task 0");
  for (let n = 1; n < 6; n++) await app.agent.ask(`task ${n}`, { sessionId });
  refuse = true;
  expect((await app.agent.ask("more", { sessionId })).status).toBe(TurnStatus.COMPLETED);
  expect((await kinds(sessionId, "contextOpened")).at(-1).reason).toBe(ContextReason.COMPRESSED);
});

test("a message too long for any window fails alone", async () => {
  app.play((request) =>
    JSON.stringify(request.messages).length > 100_000 ? { fault: "http", error: "context-overflow" } : "Fine.",
  );
  const failed = await app.agent.ask("word ".repeat(400_000));
  expect(failed).toMatchObject({ status: TurnStatus.FAILED, error: { code: "context_overflow" } });
  expect((await app.agent.ask("short", { sessionId: failed.sessionId })).answer).toBe("Fine.");
});

test("/clear empties the context and keeps the log", async () => {
  const requests = app.play(() => "Fine.");
  const { sessionId } = await app.agent.ask("secret plan");
  const { seq } = await app.agent.gateway.runCommand({ sessionId, line: "/clear" }, AS_USER);
  await app.agent.ending({ sessionId, seq });
  await app.agent.ask("fresh", { sessionId });
  expect(requests[1].messages).toMatchObject([{ text: expect.stringMatching(/^fresh.*Today is/s) }]);
  expect(await kinds(sessionId, "modelReplied")).toHaveLength(2);
});

test("an auxiliary model writes the title", async () => {
  await using model = await startFakeModel({ script: (request) => (request.model === "small" ? '"Tea"' : "Hello.") });
  await using agent = await startAgent({ env: model.env, settings: { auxiliary: { model: "small" } } });
  const { sessionId } = await agent.ask("how do I brew tea?");
  const title = async () => (await agent.gateway.getSession({ sessionId }, AS_USER)).session.title;
  await expect.poll(title, { timeout: 30_000 }).toBe("Tea");
});
