import { randomUUID } from "node:crypto";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { type Caller, SERVICE_CALLER } from "@nanohermes/platform/caller";
import type { Database } from "@nanohermes/platform/database";
import type { StartService } from "@nanohermes/platform/service";
import { startTestRuntime, type TestRuntime } from "@nanohermes/platform/testing";
import { Role } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { textMessage } from "@nanohermes/proto/messages";
import { ContextReason, type EventSchema } from "@nanohermes/proto/session/v1/events_pb";
import { Release, SessionService } from "@nanohermes/proto/session/v1/session_pb";
import { Recovery, ToolProviderService } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { start } from "../index.ts";
import type { Tables } from "../tables.ts";
import { catchUp, type SearchDeps, startIndexer } from "./indexer.ts";

type Kind = NonNullable<MessageInitShape<typeof EventSchema>["kind"]>;
interface Found {
  mode: string;
  count: number;
  note?: string;
  error?: string;
  results: { session_id: string; match_count: number; matches: { id: number; role: string; content: string }[] }[];
}

let runtime: TestRuntime;
let database: Database<Tables>;
let me: Caller;

beforeAll(async () => {
  const session: StartService = (platform) =>
    start({
      ...platform,
      database<T>(migrations: Parameters<typeof platform.database>[0]) {
        const opened = platform.database<T>(migrations);
        database = opened as unknown as Database<Tables>;
        return opened;
      },
    });
  const settings = {
    session_search: { index_interval_seconds: 3600, catch_up_seconds: 3600, band_passages: 5 },
    todo: { max_items: 9 },
    timezone: "Asia/Shanghai",
  };
  runtime = await startTestRuntime({ services: { session }, settings });
});
afterAll(() => runtime.stop());
beforeEach(() => {
  me = { tenantId: "acme", userId: randomUUID() };
});

const said = (text: string): Kind => ({ case: "modelReplied", value: { message: textMessage(Role.ASSISTANT, text) } });
const result = (tool: string, value: object): Kind => ({
  case: "toolFinished",
  value: { tool, content: JSON.stringify(value) },
});

/** Writes a turn to the log as a worker would, and returns the session's id. */
async function turn(
  text: string,
  kinds: Kind[] = [],
  { id = "", caller = me, history = [""], workspace = "", agent = "" } = {},
): Promise<string> {
  const sessions = runtime.client("session", SessionService);
  const runner = randomUUID();
  const value = { text, history: history.filter(Boolean).map((earlier) => textMessage(Role.USER, earlier)) };
  const { sessionId, seq } = await sessions.submit(
    {
      session: id ? { case: "sessionId", value: id } : undefined,
      input: { kind: { case: "message", value } },
      idempotencyKey: runner,
      runner,
      workspace,
      profile: { agent },
    },
    { caller },
  );
  const claim = { runner, maxSessions: 1, leaseMs: 60_000, logVersion: 1 };
  const lease = (await sessions.claim(claim, { caller: SERVICE_CALLER })).sessions[0]?.lease;
  const events = [{ case: "turnStarted", value: {} } as const, ...kinds].map((kind) => ({ kind, turn: seq }));
  await sessions.commit({ lease, afterSeq: seq, commitId: runner, events, release: Release.IDLE }, { caller });
  return sessionId;
}

async function callTool<T>(name: string, input: object, sessionId: string, callId: string = randomUUID()): Promise<T> {
  const request = { name, argumentsJson: JSON.stringify(input), sessionId, callId };
  return JSON.parse((await runtime.client("session", ToolProviderService).callTool(request, { caller: me })).content);
}
const search = (input: object, from = "elsewhere"): Promise<Found> => callTool("session_search", input, from);
const contents = ({ results }: Found): string[] => results.flatMap(({ matches }) => matches.map((m) => m.content));
const find = async (query: string, from?: string): Promise<string[]> => contents(await search({ query }, from));
const remove = (sessionId: string): Promise<unknown> =>
  runtime.client("session", SessionService).deleteSession({ sessionId }, { caller: me });
const rowsOf = (table: "search_passages" | "search_progress" | "todo_lists", id: string): Promise<unknown[]> =>
  database.as(me).selectFrom(table).select("session_id").where("session_id", "=", id).execute();

test("its tools are deferred, and say how they recover", async () => {
  expect((await runtime.client("session", ToolProviderService).listTools({}, { caller: me })).tools).toMatchObject([
    { definition: { name: "todo" }, deferred: true, recovery: Recovery.KEYED, aliases: ["todo_list"] },
    { definition: { name: "scratch" }, deferred: true, recovery: Recovery.KEYED },
    { definition: { name: "session_search" }, deferred: true, recovery: Recovery.READ },
    { definition: { name: "create_agent" }, deferred: true, recovery: Recovery.KEYED },
  ]);
});

describe("session_search", () => {
  test("Chinese, Japanese and Korean are found by one character or several", async () => {
    const [memory, evening] = ["我们昨晚讨论了记忆断裂问题", "今天晚上的记忆，断裂了"];
    await turn(memory, [said(evening), said("データベースの移行"), said("기억을 잃었다")]);
    expect(await find("昨晚")).toEqual([memory]);
    expect(await find("记忆断裂")).toEqual([memory]);
    expect(await find("晚")).toEqual([memory, evening]);
    expect(await find("題 OR 题")).toEqual([memory]);
    expect(await find("ﾃﾞｰﾀ")).toEqual(["データベースの移行"]);
    expect(await find("기억")).toEqual(["기억을 잃었다"]);
  });

  test("punctuation is plain text", async () => {
    const texts = ["chat-send", "send it to the chat", "1000 files", 'it said "open sesame', "100% done"];
    await turn("修改nginx服务端", texts.map(said));
    expect(await find("nginx")).toEqual(["修改nginx服务端"]);
    expect(await find("chat-send")).toEqual(["chat-send"]);
    expect(await find('"open')).toEqual(['it said "open sesame']);
    expect(await find("100%")).toEqual(["100% done"]);
    for (const query of [
      "%",
      "_",
      "*",
      "ng*",
      "'",
      "\\",
      "x' & !(y:* <-> |",
      "\0",
      "\ud83d",
      "OR",
      "NOT OR",
      "ﷺ ⑴ ŉ",
    ]) {
      expect(await search({ query })).toMatchObject({ mode: "discover", count: 0 });
    }
  });

  test("case, accents and endings do not matter, OR and NOT work, and a partial match is labelled", async () => {
    await turn("We DEPLOYED the café app", [said("deploy to staging"), said("我们讨论了记忆断裂")]);
    expect(await find("cafe deploy")).toEqual(["We DEPLOYED the café app"]);
    expect(await find("deploy NOT staging")).toEqual(["We DEPLOYED the café app"]);
    expect(await find("app OR staging")).toHaveLength(2);
    expect((await search({ query: "app OR staging" })).note).toBeUndefined();
    const partial = await search({ query: "上次讨论的记忆问题" });
    expect([contents(partial), partial.note]).toEqual([["我们讨论了记忆断裂"], expect.stringContaining("a part")]);
  });

  test("the exact text ranks first, and one wordy session takes one place", async () => {
    const exact = await turn("I write C++ daily");
    const wordy = await turn("plan c", Array(30).fill(said("c and c")));
    await turn("other", [result("terminal", { output: "c" })]);
    const { results } = await search({ query: "C++", limit: 2 });
    expect(results.map(({ session_id }) => session_id)).toEqual([exact, wordy]);
    expect([results[1]?.match_count, results[1]?.matches.length]).toEqual([31, 3]);
  });

  test("an excerpt is around the match, also deep in a huge message with NULs", async () => {
    const filler = Array.from({ length: 12_000 }, (_, n) => `w${n}\0🔥`).join(" ");
    await turn(`lonely ${filler} the lonely needle 在这里 ${filler.repeat(8)}`, [said("x".repeat(50_000))]);
    for (const query of ["lonely needle", "needle lonely", "这里"]) {
      const [excerpt = "", ...others] = await find(query);
      expect(excerpt).toMatch(/^….{50,}the lonely needle 在这里.{50,}…$/);
      expect([excerpt.length <= 302, excerpt.isWellFormed(), others]).toEqual([true, true, []]);
    }
  });

  test("no excerpt is cut inside an emoji", async () => {
    const texts = ["", "x", " x "].map((pad) => `${"🔥".repeat(1950)}${pad} ember ${pad}${"🔥".repeat(3000)}`);
    const session_id = await turn("start", texts.map(said));
    const excerpts = [...(await find("ember")), ...contents(await search({ session_id, around_message_id: 3 }))];
    expect(excerpts).toHaveLength(7);
    expect(excerpts.filter((text) => !text.isWellFormed() || text.includes("\uFFFD"))).toEqual([]);
  });

  test("the start of a tool result is indexed, a search's own result is not, and roles filter", async () => {
    const output = `line\nECONNRESET ${"pad ".repeat(600)} faraway`;
    await turn("ECONNRESET again", [result("terminal", { output }), result("session_search", { text: "echoed" })]);
    expect(await find("econnreset")).toHaveLength(2);
    expect(await find("faraway OR echoed")).toEqual([]);
    expect(contents(await search({ query: "econnreset", role_filter: "User, assistant" }))).toEqual([
      "ECONNRESET again",
    ]);
    expect((await search({ query: "x", role_filter: "human" })).error).toContain("user, assistant, tool");
  });

  test("the running turn is left out, but not earlier turns or what compression took from it", async () => {
    const id = await turn("kafka now", [said("kafka reply")], { history: ["kafka brought along"] });
    expect(await find("kafka", id)).toEqual(["kafka brought along"]);
    const compressed: Kind = { case: "contextOpened", value: { reason: ContextReason.COMPRESSED } };
    await turn("redis or kafka?", [said("redis before"), compressed, said("redis after")], { id });
    expect(await find("redis", id)).toEqual(["redis before"]);
    expect(await find("kafka", id)).toEqual(["kafka brought along", "kafka now", "kafka reply"]);
    expect(await find("redis")).toHaveLength(3);
  });

  test("a quoted phrase needs its words together, in order and whole", async () => {
    await turn("deploy the blue cluster", [said("the cluster is blue"), said("blue clusters"), said("记忆 断裂")]);
    expect(await find('"blue cluster"')).toEqual(["deploy the blue cluster"]);
    expect(await find('“is blue” OR "记忆 断裂"')).toEqual(["the cluster is blue", "记忆 断裂"]);
    expect(await find('cluster NOT "blue cluster"')).toEqual(["the cluster is blue", "blue clusters"]);
    expect(await find('"cluster blue"')).toEqual([]);
  });

  test("dates filter by the user's own day", async () => {
    const id = await turn("invoice now");
    for (const at of ["2026-03-13T15:59:00Z", "2026-03-13T16:00:00Z", "2026-03-14T15:59:00Z", "2026-03-14T16:00:00Z"]) {
      vi.setSystemTime(at);
      await turn(`invoice ${at}`, [], { id }).finally(vi.useRealTimers);
    }
    expect(contents(await search({ query: "invoice", since: "2026-03-14", until: "2026-03-14" }))).toEqual([
      "invoice 2026-03-13T16:00:00Z",
      "invoice 2026-03-14T15:59:00Z",
    ]);
    expect(contents(await search({ query: "invoice", until: "2026-03-13T16:00Z" }))).toHaveLength(1);
    expect((await search({ until: "2020-01-01" })).count).toBe(0);
    for (const since of ["yesterday", "2026-02-30", "2026-13-01"]) {
      expect((await search({ since })).error).toContain("Write a date such as");
    }
  });

  test("a common word ranks the newer matches and says so, and a rare one is found however old", async () => {
    await turn("pebble from long ago");
    await find("pebble");
    for (let batch = 0; batch < 3; batch++) await turn("more", Array(120).fill(said("pebble")));
    expect((await search({ query: "pebble" })).note).toContain("Only the newer matches");
    const rare = await search({ query: "pebble ago" });
    expect([contents(rare), rare.note]).toEqual([["pebble from long ago"], undefined]);
  });

  test("a history that a client resends is found once", async () => {
    const first = await turn("walrus facts");
    await turn("second", [], { history: ["walrus facts"] });
    await turn("third", [], { history: ["walrus facts", "second"] });
    expect((await search({ query: "walrus" })).results.map(({ session_id }) => session_id)).toEqual([first]);
  });

  test("last time is the same agent's latest session in the same folder, with where it left off", async () => {
    const mine = await turn(
      "Port the parser",
      [said("Lexer done."), result("terminal", { out: "ok" }), said("Next: errors.")],
      { workspace: "/a" },
    );
    const researcher = await turn("Survey parser generators", [], { workspace: "/a", agent: "researcher" });
    const elsewhere = await turn("Other project", [], { workspace: "/b" });
    const asking = await turn("Continue from last time", [], { workspace: "/a" });
    const ids = async (input: object, from = asking) => (await search(input, from)).results.map((r) => r.session_id);

    for (const query of [undefined, "continue from last time", "继续上次的工作"])
      expect(await ids({ query })).toEqual([mine, elsewhere]);
    expect(contents(await search({ limit: 1 }, asking))).toEqual(["Port the parser", "Lexer done.", "Next: errors."]);
    expect(await ids({ agent: "researcher" })).toEqual([researcher]);
    expect(await ids({ agent: "researcher", query: "parser" })).toEqual([researcher]);
    expect(await ids({}, await turn("Go on", [], { workspace: "/a", agent: "researcher" }))).toEqual([researcher]);
  });

  test("only the caller's own sessions can be found, listed or read", async () => {
    const mine = me;
    for (const other of [
      { ...mine, userId: randomUUID() },
      { ...mine, tenantId: "globex" },
    ]) {
      me = other;
      const session_id = await turn("private plans");
      expect(await find("plans")).toEqual(["private plans"]);
      me = mine;
      expect(await find("plans")).toEqual([]);
      expect(await search({})).toEqual({ mode: "browse", results: [], count: 0 });
      expect((await search({ session_id })).error).toContain("There is no session");
      expect(await callTool("todo", {}, session_id)).toHaveProperty("error");
    }
  });

  test("without a query it lists recent sessions, and with an id it scrolls by the window", async () => {
    const lines = Array.from({ length: 60 }, (_, n) => said(`line ${n + 2} ${"z".repeat(600)}`));
    const session_id = await turn("first", lines);
    const asking = await turn("line 30 elsewhere");
    expect(await search({ query: " " }, asking)).toMatchObject({
      mode: "browse",
      results: [
        {
          session_id,
          title: "first",
          started_at: expect.any(String),
          matches: [{ content: "first" }, { id: 60 }, { id: 61 }],
        },
      ],
    });
    const hit = await search({ query: "30", session_id });
    expect(hit.results).toMatchObject([{ matches: [{ id: 30, timestamp: expect.any(String) }] }]);

    const around = await search({ session_id, around_message_id: 30, window: 1 });
    expect(around.mode).toBe("scroll");
    expect(around.results[0]?.matches.map(({ id, content }) => [id, content.length])).toEqual([
      [29, 501],
      [30, 608],
      [31, 501],
    ]);
    expect(contents(await search({ session_id, around_message_id: 30, window: 99 }))).toHaveLength(41);
    expect((await search({ session_id, around_message_id: 999 })).note).toContain("end before id 999");
    expect((await search({ around_message_id: 3 })).error).toContain("needs the session_id");
  });
});

describe("the index", () => {
  const settings = {
    max_message_chars: 100,
    max_result_chars: 100,
    catch_up_seconds: 0,
    index_interval_seconds: 0.01,
    band_passages: 1000,
  };
  const deps = (): SearchDeps => ({ database, settings });

  test("a commit leaves it alone, it catches up a batch at a time, and it goes with the session", async () => {
    const id = await turn("many", Array(450).fill(said("pebble")));
    expect(await rowsOf("search_progress", id)).toEqual([]);
    expect(await catchUp(deps(), { caller: me })).toBe(false);
    expect(await rowsOf("search_passages", id)).toHaveLength(199);
    const rivals = await Promise.all([1, 2, 3].map(() => search({ query: "pebble" })));
    expect(rivals.map(({ count }) => count)).toEqual([1, 1, 1]);
    expect(await rowsOf("search_passages", id)).toHaveLength(451);
    await remove(id);
    expect([await rowsOf("search_passages", id), await find("pebble")]).toEqual([[], []]);
  });

  test("a session that was long idle is indexed again when it is used", async () => {
    const id = await turn("old words");
    await database
      .as(me)
      .updateTable("sessions")
      .set({ updated_at: new Date(0) })
      .where("id", "=", id)
      .execute();
    for (let searches = 0; searches < 2; searches++) expect(await find("words")).toEqual(["old words"]);
    await turn("new words", [], { id });
    expect(await find("words")).toEqual(["old words", "new words"]);
  });

  test("it catches up in the background, with no search", async () => {
    const id = await turn("idle words");
    const warnings: unknown[] = [];
    const log = { warn: (fields: unknown) => warnings.push(fields) };
    const indexer = startIndexer(deps(), log);
    await expect.poll(() => rowsOf("search_passages", id), { timeout: 30_000 }).toHaveLength(1);
    await indexer.stop();
    expect(warnings).toEqual([]);
  });
});

describe("todo", () => {
  const item = (id: string, status = "pending"): object => ({ id, content: `Do ${id}\0 🔥`, status });

  test("a list is replaced, merged by id and read, and belongs to one session", async () => {
    const id = await turn("plan");
    await callTool("todo", { todos: [item("old")] }, id);
    await callTool("todo", { todos: JSON.stringify([item("1"), { ...item("2"), id: 2 }]) }, id);
    const merged = await callTool("todo", { merge: true, todos: [item("3"), { id: "1", status: "completed" }] }, id);
    expect(merged).toEqual({
      todos: [item("1", "completed"), item("2"), item("3")],
      summary: { total: 3, pending: 2, in_progress: 0, completed: 1, cancelled: 0 },
    });
    expect(await callTool("todo", {}, id)).toEqual(merged);
    expect(await callTool("todo", {}, await turn("other"))).toMatchObject({ todos: [] });
    expect(await callTool("todo", { todos: [] }, id)).toMatchObject({ todos: [] });
    await remove(id);
    expect(await rowsOf("todo_lists", id)).toEqual([]);
  });

  test("a repeated call returns its first result and undoes nothing, and concurrent merges all count", async () => {
    const id = await turn("plan");
    const first = await callTool("todo", { todos: [item("1")] }, id, "call-1");
    await Promise.all(["2", "3", "4"].map((n) => callTool("todo", { merge: true, todos: [item(n)] }, id)));
    expect(await callTool("todo", { todos: [item("1")] }, id, "call-1")).toEqual(first);
    expect(await callTool("todo", {}, id)).toMatchObject({ summary: { total: 4 } });
  });

  test.each([
    [[item("2"), item("2")], "used twice"],
    [[{ id: "2", status: "completed" }], "needs content"],
    [[item("2", "done")], "in_progress"],
    [[..."abcdefghi"].map((id) => item(id)), "9 items at most"],
  ])("a bad list is refused with the fix, and changes nothing (%#)", async (todos, fix) => {
    const id = await turn("plan");
    const before = await callTool("todo", { todos: [item("1")] }, id);
    expect(await callTool("todo", { merge: true, todos }, id)).toMatchObject({ error: expect.stringContaining(fix) });
    expect(await callTool("todo", {}, id)).toEqual(before);
  });
});
