import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SecretsService } from "@nanohermes/proto/tool_executor/v1/secrets_pb";
import { expect, test } from "vitest";
import { AS_USER } from "../support/agent.ts";
import { byStep, calling } from "../support/replies.ts";
import { shareAgent } from "../support/shared-agent.ts";

const app = shareAgent({ checkpoints: { enabled: true, wait_seconds: 60, max_files: 2 } });
const run = (line: string, sessionId: string) => app.agent.gateway.runCommand({ line, sessionId }, AS_USER);
const pathOf = (name: string) => join(app.agent.workspace, name);

/** What the model is sent with the next message. */
async function nextRequest(sessionId: string): Promise<string> {
  const requests = app.play(() => "Fine.");
  await app.agent.ask("Go on", { sessionId });
  return JSON.stringify(requests[0].messages);
}

test("a turn that writes can be seen with /diff and taken back with /rollback, and the model is told", async () => {
  writeFileSync(pathOf("a.txt"), "old\n");
  app.play(byStep(calling("read_file", { path: "a.txt" }), "Read."));
  const { sessionId } = await app.agent.ask("Read it");
  expect(existsSync(join(app.agent.config.dataDir, "checkpoints"))).toBe(false);
  const write = (path: string) => calling("write_file", { path, content: "new\n" });
  app.play(byStep(write("a.txt"), write("b.txt"), "Written."));
  await app.agent.ask("Write them", { sessionId });

  expect((await run("/rollback", sessionId)).text).toMatch(/^1 .* before "Write them"\n\/diff/);
  expect((await run("/diff", sessionId)).text).toContain("-old\n+new\n");
  await app.agent.client("gateway", SecretsService).setSecret({ name: "TOKEN", value: "marker-81xVb47Kd0" }, AS_USER);
  writeFileSync(pathOf("mine.txt"), "marker-81xVb47Kd0\n");
  expect((await run("/diff", sessionId)).text).toContain("+[secret:TOKEN]");
  await expect(run("/rollback 2", sessionId)).rejects.toThrow("There is no checkpoint 2");
  await expect(run("/rollback last", sessionId)).rejects.toThrow("Send it as");
  expect((await run("/rollback 1", sessionId)).text).toMatch(/^Restored: a.txt\nRemoved: b.txt\nKept.*: mine.txt\n/);
  expect(readFileSync(pathOf("a.txt"), "utf8")).toBe("old\n");
  expect(await nextRequest(sessionId)).toMatch(/rolled these files back.*a\.txt, b\.txt/);
});

test("a workspace that is too large is still written to, and the user is told once", async () => {
  for (const name of ["x", "y", "z"]) writeFileSync(pathOf(name), "");
  app.play(byStep(calling("write_file", { path: "x", content: "new" }), "Written."));
  const { sessionId } = await app.agent.ask("Write it");
  await app.agent.ask("Write it again", { sessionId });
  expect(readFileSync(pathOf("x"), "utf8")).toBe("new");
  const notices = (await app.agent.events(sessionId)).filter(({ kind }) => kind.case === "notice");
  expect(notices).toMatchObject([{ kind: { value: { text: expect.stringContaining("too large for checkpoints") } } }]);
});

test("/undo and /retry drop whole turns, also behind a /clear, and the log only grows", async () => {
  app.play(byStep(calling("read_file", { path: "kept.txt" }), "Answer one."));
  const { sessionId } = await app.agent.ask("Question one");
  app.play(byStep(calling("read_file", { path: "dropped.txt" }), "Answer two."));
  await app.agent.ask("Question two", { sessionId });
  const log = await app.agent.events(sessionId);

  const requests = app.play(() => "Another answer.");
  const { seq } = await run("/retry", sessionId);
  expect(await app.agent.ending({ sessionId, seq })).toMatchObject({ answer: "Another answer." });
  const retried = JSON.stringify(requests[0].messages);
  expect(retried.match(/Question \w+|Answer \w+|dropped/g)).toEqual(["Question one", "Answer one", "Question two"]);

  await app.agent.ending({ sessionId, seq: (await run("/clear", sessionId)).seq });
  expect((await run("/undo", sessionId)).text).toContain('"/clear"');
  expect((await run("/undo", sessionId)).text).toContain('"Question two"');
  const undone = await nextRequest(sessionId);
  expect(undone).toMatch(/Question one.*kept\.txt.*Answer one/);
  expect(undone).not.toMatch(/Question two|Another answer/);

  await run("/undo", sessionId);
  await run("/undo", sessionId);
  await expect(run("/undo", sessionId)).rejects.toThrow("no turn of its own left");
  expect(await nextRequest(sessionId)).not.toContain("Question");
  expect((await app.agent.events(sessionId)).slice(0, log.length)).toEqual(log);
});

test("a branch has the conversation so far, stays incognito, and outlives its source", async () => {
  app.play(() => "Answer one.");
  const source = await app.agent.ask("Question one", { options: { incognito: true } });
  const { sessionId = "" } = await run("/fork Other way", source.sessionId);
  await app.agent.ask("Only in the source", { sessionId: source.sessionId });
  await app.agent.gateway.deleteSession({ sessionId: source.sessionId }, AS_USER);

  expect((await nextRequest(sessionId)).match(/Question one|Answer one|Only in/g)).toEqual([
    "Question one",
    "Answer one",
  ]);
  const { session } = await app.agent.gateway.getSession({ sessionId }, AS_USER);
  expect(session).toMatchObject({ title: "Other way", profile: { bare: true } });
});

test("nothing is taken back while a turn is unfinished", async () => {
  app.play(() => calling("clarify", { question: "Which?" }));
  const { sessionId, seq } = await app.agent.send("Ask me");
  for await (const _ of app.agent.gateway.watch({ sessionId, untilInputSeq: seq }, AS_USER));
  for (const line of ["/undo", "/retry", "/branch", "/rollback 1"]) {
    await expect(run(line, sessionId)).rejects.toThrow("unfinished turn");
  }
});
