import { randomUUID } from "node:crypto";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { startTestRuntime } from "@nanohermes/platform/testing";
import { SessionService } from "@nanohermes/proto/session/v1/session_pb";
import { ToolProviderService } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { start as session } from "@nanohermes/session";
import { expect, test } from "vitest";
import { query, startPostgres } from "../support/servers.ts";

test("on Postgres, two replicas index each message once and find the same", async () => {
  await using postgres = await startPostgres();
  const env = { DATABASE_URL: await postgres.createDatabase() };
  await using first = await startTestRuntime({ services: { session }, env });
  await using second = await startTestRuntime({ services: { session }, env });
  const call = { caller: FIRST_USER };
  const [memory, server, chat] = ["我们昨晚讨论了记忆断裂问题", "修改nginx服务端", 'chat-send is "open\0 100%'];
  for (const text of [memory, server, chat]) {
    const input = { kind: { case: "message", value: { text } } } as const;
    await first.client("session", SessionService).submit({ input, idempotencyKey: randomUUID() }, call);
  }

  const cases = {
    昨晚: memory,
    记忆断裂: memory,
    晚: memory,
    nginx: server,
    "chat-send": chat,
    '"open': chat,
    "100%": chat,
  };
  for (const [words, text] of Object.entries(cases)) {
    const request = { name: "session_search", argumentsJson: JSON.stringify({ query: words }) };
    const replies = [first, second].map((replica) =>
      replica.client("session", ToolProviderService).callTool(request, call),
    );
    for (const { content } of await Promise.all(replies)) {
      expect(JSON.parse(content).results).toMatchObject([{ matches: [{ content: text.replace("\0", "\uFFFD") }] }]);
    }
  }
  expect(await query(env.DATABASE_URL, "select from session.search_passages")).toHaveLength(3);
});
