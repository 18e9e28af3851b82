import { expect, test } from "vitest";
import { native } from "./native.ts";

const WORDS = 'data: {"choices":[{"delta":{"content":"let a = []","tool_calls":[]}}],"usage":{"total_tokens":1}}';
const FILTER_RESULTS = 'data: {"choices":[],"prompt_filter_results":[]}';
const USAGE = 'data: {"choices":[],"usage":{"total_tokens":3}}';
const USAGE_FIRST = 'data: {"usage": {"total_tokens": 3}, "choices": []}';
const DONE = "data: [DONE]";

test.each(["\n\n", "\r\n\r\n"])("a client gets chunks of usage alone only if it asked (events end in %j)", (end) => {
  const streamOf = (...events: string[]) => events.map((event) => event + end).join("");
  const events = streamOf(USAGE, FILTER_RESULTS, WORDS, USAGE, USAGE_FIRST, DONE);
  expect(native.withoutUnasked?.(events, {})).toBe(streamOf(FILTER_RESULTS, WORDS, DONE));
  expect(native.withoutUnasked?.(events, { stream_options: { include_usage: true } })).toBe(events);
});
