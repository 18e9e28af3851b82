import { once } from "node:events";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { Code, RpcError } from "@nanohermes/platform/errors";
import type { Call } from "@nanohermes/platform/rpc";
import type { StartService } from "@nanohermes/platform/service";
import { startTestRuntime } from "@nanohermes/platform/testing";
import {
  CompressionService,
  type CompressRequestSchema,
  type CompressResponse,
} from "@nanohermes/proto/compression/v1/compression_pb";
import { type Message, Role } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { syntheticMessage, textOf, toolCallsOf, toolResultOf } from "@nanohermes/proto/messages";
import {
  FailureKind,
  type GenerateRequest,
  type GenerateResponseSchema,
  Purpose,
  RouterService,
} from "@nanohermes/proto/router/v1/router_pb";
import { estimateMessages, estimateText } from "@nanohermes/proto/token-estimate";
import { assistant, chat, expectValid, round, user, words } from "@nanohermes/tests/support/histories";
import { expect, test } from "vitest";
import { start } from "./index.ts";
import { isSummary, SUMMARY_PREFIX } from "./summary-message.ts";

type Item = MessageInitShape<typeof GenerateResponseSchema>;
type Answer = (request: GenerateRequest, call: Call) => Item | Promise<Item>;
interface Setup
  extends Omit<Extract<MessageInitShape<typeof CompressRequestSchema>, { $typeName?: never }>, "messages"> {
  readonly answer?: Answer;
  readonly auxiliaryWindow?: number;
  readonly settings?: Record<string, unknown>;
  readonly signal?: AbortSignal;
}

const SUMMARY = "## Completed Actions\n- Task A: done";
const reply = (text: string): Item => ({
  kind: { case: "reply", value: { message: assistant(text), usage: { inputTokens: 70, outputTokens: 7 } } },
});
const failure = (kind: FailureKind, message: string): Item => ({
  kind: { case: "failure", value: { kind, message, usage: { inputTokens: 5 } } },
});
const silence: Answer = async (_, { signal }) => {
  if (signal && !signal.aborted) await once(signal, "abort");
  throw signal?.reason;
};

/** Compresses through the service, with the last real user message live and a handler in the router's place. */
async function run(messages: Message[], setup: Setup = {}): Promise<CompressResponse & { asked: GenerateRequest[] }> {
  const { answer = () => reply(SUMMARY), auxiliaryWindow, settings, signal, ...fields } = setup;
  const contextWindow = fields.contextWindow ?? 32_000;
  const asked: GenerateRequest[] = [];
  const router: StartService = ({ rpc }) => {
    rpc.serve(RouterService, {
      describeModels: async ({ model }) => ({
        main: { contextWindow: (model === "compression" && auxiliaryWindow) || contextWindow },
      }),
      async *generate(request, call) {
        asked.push(request);
        yield await answer(request, call);
      },
    });
    return {};
  };
  await using runtime = await startTestRuntime({ services: { compression: start, router }, settings });
  const liveIndexes = [messages.findLastIndex(({ role, synthetic }) => role === Role.USER && !synthetic)];
  const request = { messages, contextWindow, thresholdTokens: contextWindow / 2, liveIndexes, ...fields };
  const response = await runtime
    .client("compression", CompressionService)
    .compress(request, { caller: FIRST_USER, signal });
  if (response.compressed) expectValid(response.messages);
  return { ...response, asked };
}

const promptOf = (request: GenerateRequest | undefined): string => textOf(request?.messages[0]);
const summariesOf = (messages: Message[]): string[] => messages.filter(isSummary).map(textOf);
const resultsOf = (messages: Message[]): string[] => messages.flatMap((m) => toolResultOf(m)?.content ?? []);
const reads = (count: number, tokens: number): Message[] =>
  Array.from({ length: count }, (_, n) => round(["read_file", { path: `f${n}.ts` }, words(tokens)])).flat();
const longChat = (): Message[] => [...chat(40, 250), user("What next?")];

test("pruning alone is enough for a history of old tool results, and no model is paid", async () => {
  const history = [user("Read everything"), ...reads(20, 1000)];
  const { messages, asked, tokensAfter } = await run(history);
  expect(asked).toEqual([]);
  expect(messages).toHaveLength(history.length);
  expect(resultsOf(messages)[0]).toMatch(/^\[Old result of 4000 characters removed\. It began: abc/);
  expect(messages.slice(-4)).toEqual(history.slice(-4));
  expect(tokensAfter).toBeLessThan(16_000 * 0.6);
});

test("force summarises the middle even of a history that fits, from the unpruned results and with the focus", async () => {
  const history = [user("Read"), ...reads(4, 50), ...round(["terminal", {}, `${words(200)}exit 3`]), ...reads(9, 50)];
  expect(await run(history)).toMatchObject({ compressed: false, messages: [], asked: [] });
  const { messages, asked, usage } = await run(history, { force: true, focus: "the failing build" });
  expect(asked).toMatchObject([{ purpose: Purpose.AUXILIARY, tools: [], contextId: "" }]);
  expect(promptOf(asked[0])).toContain("exit 3");
  expect(promptOf(asked[0])).toContain("<focus>\nthe failing build");
  expect(messages.filter(isSummary)).toMatchObject([{ role: Role.USER, synthetic: true }]);
  expect(usage).toMatchObject({ inputTokens: 70, outputTokens: 7 });
});

test.each([4096, 32_000, 200_000])("a %i-token window comes out well under its threshold", async (contextWindow) => {
  const history = [...chat(Math.ceil(contextWindow / 400), 80), user("What next?")];
  const fixedTokens = 1200;
  const { messages, tokensAfter } = await run(history, { contextWindow, fixedTokens });
  expect(tokensAfter).toBe(fixedTokens + estimateMessages(messages));
  expect(tokensAfter - fixedTokens).toBeLessThan((contextWindow / 2 - fixedTokens) * 0.6);
  expect(messages.slice(-2)).toEqual(history.slice(-2));
});

test("the first three messages stay, and the tail stretches to protect_last_n", async () => {
  const history = longChat();
  const layout = async (protect_last_n: number): Promise<number[]> => {
    const { messages } = await run(history, { settings: { compression: { protect_last_n } } });
    return [messages.findIndex(isSummary), messages.length - messages.findIndex(isSummary) - 1];
  };
  expect(await layout(0)).toEqual([3, 13]);
  expect(await layout(16)).toEqual([3, 16]);
});

test("wherever the cut falls, three parallel calls and their results stay or go together", async () => {
  const parallel = round(["a", {}, words(40)], ["b", {}, words(40)], ["c", {}, words(40)]);
  const filler = chat(12, 60);
  const kept = new Set<number>();
  for (let position = 1; position <= filler.length; position++) {
    const history = [...filler.slice(0, position), ...parallel, ...filler.slice(position), user("Go on")];
    const { messages } = await run(history, { force: true, settings: { compression: { protect_first_n: position } } });
    expect(messages.at(-1)).toEqual(user("Go on"));
    kept.add(resultsOf(messages).length);
  }
  expect(kept).toEqual(new Set([0, 3]));
});

test.each<[string, Answer, string]>([
  ["is overloaded", () => failure(FailureKind.OVERLOADED, "The provider is overloaded."), "is overloaded"],
  ["times out", silence, "did not finish within 0.05 s"],
  ["says nothing", () => reply(" \n"), "reply was empty"],
  ["is not configured", () => Promise.reject(new RpcError(Code.FAILED_PRECONDITION, "Set a key.")), "Set a key."],
])("if the summary model %s, a digest stands in and the user is told", async (_, answer, reason) => {
  const history = [...chat(10, 250), user("Always use port 8123"), assistant("Noted"), ...longChat().slice(20)];
  const settings = { auxiliary: { compression: { timeout: answer === silence ? 0.05 : 60 } } };
  const { messages, notice, tokensAfter } = await run(history, { answer, settings });
  expect(summariesOf(messages)).toEqual([expect.stringContaining("User: Always use port 8123")]);
  expect(notice).toContain(reason);
  expect(notice).toContain("log has them in full");
  expect(tokensAfter).toBeLessThan(16_000 * 0.6);
});

test("a digest keeps the earlier summary whole", async () => {
  const earlier = `## Goal\n${words(400)}ship it${words(400)}`.trim();
  const answer: Answer = () => failure(FailureKind.OVERLOADED, "Overloaded.");
  const { messages } = await run([user(`[CONTEXT SUMMARY]: ${earlier}`), ...longChat()], { answer });
  expect(summariesOf(messages)).toEqual([expect.stringContaining(earlier)]);
});

test("a router that is away is an error to retry, and a cancel is not a failed summary", async () => {
  const away: Answer = () => Promise.reject(new RpcError(Code.UNAVAILABLE, "The router is away."));
  await expect(run(longChat(), { answer: away })).rejects.toMatchObject({ code: Code.UNAVAILABLE });
  const cancel = new AbortController();
  const answer: Answer = (request, call) => {
    cancel.abort();
    return silence(request, call);
  };
  await expect(run(longChat(), { answer, signal: cancel.signal })).rejects.toMatchObject({ code: Code.CANCELLED });
});

test("a job's only prompt survives word for word, however long", async () => {
  const prompt = user(`Check the backups. ${words(3000)} Then report.`);
  const { messages } = await run([prompt, ...reads(300, 40)]);
  expect(summariesOf(messages)).toHaveLength(1);
  expect(messages.filter(({ role, synthetic }) => role === Role.USER && !synthetic)).toEqual([prompt]);
});

test("the new question stays the last user message, and the finished task is marked done", async () => {
  const [a, b] = [user("Task A: rename the module"), user("Question B: why is CI slow?")];
  const { messages, asked } = await run([a, ...reads(150, 40), assistant("Renamed."), b, ...reads(150, 40)]);
  expect(messages.findLast(({ role }) => role === Role.USER)).toEqual(b);
  expect(asked[0]?.systemPrompt).toContain("Mark every finished request and action as done");
  expect(promptOf(asked[0])).toContain("Assistant: Renamed.");
  expect(promptOf(asked[0])).toContain(`<request-in-progress>\n${textOf(b)}`);
  expect(summariesOf(messages)[0]).toMatch(/Do not repeat work that is done.*Task A: done/s);
});

test("an old call's long arguments are shortened inside JSON that still parses", async () => {
  const input = { path: "src/a.ts", old_string: 'say("x\\n");\n'.repeat(300), new_string: "y".repeat(3400), all: true };
  const { messages } = await run([user("Fix it"), ...round(["patch", input, "{}"]), ...reads(20, 1000)]);
  const json = toolCallsOf(messages[1])[0]?.argumentsJson ?? "";
  expect(json.length).toBeLessThan(500);
  expect(JSON.parse(json)).toEqual({
    path: "src/a.ts",
    old_string: expect.stringMatching(/^say.*characters cut/s),
    new_string: expect.stringMatching(/^y+\[…\d+ characters cut…]y+$/),
    all: true,
  });
});

test("the cut follows the reported size when our estimate says that the history is tiny", async () => {
  const history = [...chat(8, 5), user("What next?")];
  const { messages, tokensAfter } = await run(history, { promptTokens: 30_000, fixedTokens: 1500 });
  expect(summariesOf(messages)).toHaveLength(1);
  expect(messages.length).toBeLessThan(history.length / 2);
  expect(tokensAfter).toBeLessThan(16_000);
});

test("freeing nothing is not success, and what the attempt cost is still reported", async () => {
  expect(await run([user(words(20_000))], { force: true })).toMatchObject({ compressed: false, messages: [] });
  const short = await run([user("hi"), assistant("hello"), user("bye")], { force: true });
  expect(short).toMatchObject({ compressed: false, messages: [], usage: { inputTokens: 70 } });
});

test.each([false, true])("one huge recent result is shortened inside its JSON (forced: %s)", async (force) => {
  const result = JSON.stringify({ output: `START${words(force ? 8000 : 60_000)}END`, exit_code: 1 });
  const note = syntheticMessage("Answer now.");
  const { messages, asked, tokensAfter } = await run([user("Build"), ...round(["terminal", {}, result]), note], {
    force,
  });
  expect(asked).toEqual([]);
  expect(JSON.parse(resultsOf(messages)[0] ?? "")).toEqual({
    output: expect.stringMatching(/^START.*characters cut.*END$/),
    exit_code: 1,
  });
  expect(messages.at(-1)).toEqual(note);
  expect(tokensAfter).toBeGreaterThan(3000);
  expect(tokensAfter).toBeLessThan(force ? 5000 : 10_000);
});

test("a note after a shortened result stays whole, and the JSON before it still parses", async () => {
  const content = `${JSON.stringify({ output: words(30_000), log: words(30_000), exit_code: 1 })}\n\nYou must answer now.`;
  const { messages } = await run([user("Build"), ...round(["terminal", {}, content])]);
  const [json = "", note] = resultsOf(messages)[0]?.split("\n\n") ?? [];
  expect([Object.keys(JSON.parse(json)), note]).toEqual([["output", "log", "exit_code"], "You must answer now."]);
});

test("a second compression updates the first summary, and the latest todo list survives both", async () => {
  const list = (status: string): string => JSON.stringify({ todos: [{ id: "1", content: words(100), status }] });
  const first = await run([
    ...chat(3, 250),
    ...round(["todo", {}, list("pending")]),
    ...round(["read_file", {}, words(500)], ["call_tool", { name: "todo", arguments: {} }, list("in_progress")]),
    ...longChat(),
  ]);
  const second = await run([...first.messages, assistant("This."), ...longChat()], { answer: () => reply("Newer") });
  expect(promptOf(second.asked[0])).toContain(`<earlier-summary>\n${SUMMARY}\n</earlier-summary>`);
  expect(promptOf(second.asked[0])).not.toContain(SUMMARY_PREFIX);
  expect(summariesOf(second.messages)).toEqual([expect.stringMatching(/\n\nNewer$/)]);
  expect(resultsOf(second.messages)).toEqual([list("in_progress")]);
});

test("the summary request fits a small auxiliary model, and is halved once if that is still too much", async () => {
  const answers = [failure(FailureKind.CONTEXT_OVERFLOW, "Too long."), reply(SUMMARY)];
  const answer: Answer = () => answers.shift() as Item;
  const { asked, notice, usage } = await run(longChat(), { auxiliaryWindow: 4096, answer });
  const sizes = asked.map((r) => estimateText(r.systemPrompt) + estimateMessages(r.messages) + r.maxOutputTokens);
  expect(sizes[0]).toBeGreaterThan(3000);
  expect(sizes[0]).toBeLessThan(4096);
  expect(sizes[1]).toBeLessThan(2048);
  expect({ notice, inputTokens: usage?.inputTokens }).toEqual({ notice: "", inputTokens: 75 });
});

test("no cut lands inside an emoji", async () => {
  for (const lead of ["", "x", "xx"]) {
    const fire = lead + "🔥".repeat(9000);
    const history = [user("Go"), ...round(["patch", { fire }, fire]), user(fire), assistant(fire), ...chat(2, 9)];
    history.push(...round(["terminal", {}, fire]));
    for (const answer of [() => reply(fire), () => reply("")]) {
      const { compressed, asked, messages } = await run(history, { answer, contextWindow: 8000 });
      expect(compressed).toBe(true);
      // A half that had been replaced afterwards would show as U+FFFD.
      expect(JSON.stringify([asked, messages])).not.toMatch(/\uFFFD|\\ud[89a-f]/);
    }
  }
});

test("a wrong request or setting is refused by name", async () => {
  await expect(run(longChat(), { liveIndexes: [1] })).rejects.toThrow("live index 1");
  await expect(run(longChat(), { contextWindow: 0 })).rejects.toThrow("context_window");
  await expect(run([], { settings: { compression: { target_ratio: 20 } } })).rejects.toThrow(
    /compression.target_ratio/,
  );
});
