import { create, type MessageInitShape } from "@bufbuild/protobuf";
import type { Log } from "@nanohermes/platform/log";
import { type Message, Role } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { textMessage, toolCallsOf, toolMessage } from "@nanohermes/proto/messages";
import { GenerateRequestSchema, ReplySchema, RetrySchema } from "@nanohermes/proto/router/v1/router_pb";
import { type FakeModel, type FakeModelOptions, startFakeModel } from "@nanohermes/tests/fake-model";
import { expect } from "vitest";
import { settingsSchema } from "../config.ts";
import type { Tally } from "../dispatch/job.ts";
import { generateAttempt } from "../generate-attempt.ts";
import { presetNamed } from "../presets.ts";
import { createRoutes, type Route } from "../routes.ts";
import type { Target } from "../targets.ts";
import type { Outcome } from "../testing.ts";

export interface WireOptions extends FakeModelOptions {
  readonly target?: Partial<Target>;
  readonly history?: Message[];
  /** The router's settings. */
  readonly limits?: object;
}

export interface TestWire extends AsyncDisposable {
  readonly model: FakeModel;
  readonly route: Route;
  readonly history: Message[];
  /** One attempt, which throws its ModelError. The reply, and a result for each call, join the history. */
  send(text?: string, overrides?: Overrides): Promise<Omit<Outcome, "notices">>;
  /** Proves that the history is still usable. */
  expectOneMoreAnswer(overrides?: Overrides): Promise<void>;
}

type Overrides = Omit<MessageInitShape<typeof GenerateRequestSchema>, "$typeName">;

const parametersJson = '{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}';
const TOOLS = [{ name: "read_file", description: "Reads a file.", parametersJson }];
const NO_LOG = { isLevelEnabled: () => false } as unknown as Log;

export function createTally(maxOutputTokens?: number, signal?: AbortSignal): Tally {
  return { maxOutputTokens, signal, usage: undefined, committed: false, sawOutput() {} };
}

/** A route to the strict fake, treated as the provider's own host, with no service or database around it. */
export async function startWire({ history = [], ...options }: WireOptions = {}): Promise<TestWire> {
  const { provider = "openai" } = options;
  const model = await startFakeModel({ unconfirmedRules: true, script: () => "Fine", ...options });
  const { router, agent } = settingsSchema.parse({ router: options.limits });
  const routes = createRoutes({}, { ...router, ...agent }, NO_LOG);
  const route = await routes.to({
    provider,
    model: model.modelName,
    isListed: true,
    maxTokens: undefined,
    temperature: undefined,
    apiMode: presetNamed(provider)?.apiMode ?? "chat_completions",
    baseUrl: model.url,
    apiVersion: undefined,
    apiKey: model.apiKey,
    isBearer: false,
    keySource: "a test",
    secrets: [],
    headers: {},
    extraBody: {},
    allowMissingFinishReason: false,
    streamUsage: true,
    quirks: presetNamed(provider)?.quirks ?? {},
    toolProtocol: "native",
    maxImageBytes: undefined,
    reasoningEffort: undefined,
    ...options.target,
  });

  const send: TestWire["send"] = async (text, overrides) => {
    if (text) history.push(textMessage(Role.USER, text));
    const fields = { systemPrompt: "Be brief.", tools: TOOLS, contextId: "ctx-1", messages: history, ...overrides };
    const request = create(GenerateRequestSchema, fields);
    const outcome: Omit<Outcome, "notices"> = { text: "", reasoning: "", retries: [], calls: [] };
    for await (const { kind } of generateAttempt(request, route, createTally(request.maxOutputTokens || undefined))) {
      if (kind?.case === "text" || kind?.case === "reasoning") outcome[kind.case] += kind.value;
      if (kind?.case === "retry") outcome.retries.push(create(RetrySchema, kind.value));
      if (kind?.case === "reply") outcome.reply = create(ReplySchema, kind.value);
    }
    if (outcome.reply?.message) history.push(outcome.reply.message);
    outcome.calls = toolCallsOf(outcome.reply?.message);
    for (const call of outcome.calls) history.push(toolMessage(call.id, call.defect || `ran ${call.argumentsJson}`));
    return outcome;
  };

  return {
    model,
    route,
    history,
    send,
    async expectOneMoreAnswer(overrides) {
      model.setScript(["Still here."]);
      expect(await send("One more.", overrides)).toMatchObject({ text: "Still here.", retries: [] });
    },
    async [Symbol.asyncDispose]() {
      routes.close();
      await model.close();
    },
  };
}
