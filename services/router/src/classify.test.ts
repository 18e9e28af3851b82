import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import { expect, test } from "vitest";
import { classifyBody } from "./classify.ts";

const { BILLING, RATE_LIMIT } = FailureKind;
const QUOTA = "You exceeded your current quota, please check your plan and billing details.";
const LINK = "For details, see: https://help.aliyun.com/zh/model-studio/error-code#token-limit";

const google = (quotaId) => ({
  status: "RESOURCE_EXHAUSTED",
  message: QUOTA,
  details: [{ violations: [{ quotaId }] }, { retryDelay: "37s" }],
});

test.each([
  ["DashScope's limit on tokens a minute", { code: "insufficient_quota", message: `${QUOTA} ${LINK}` }, RATE_LIMIT, {}],
  ["DashScope's spent free quota", { message: `Free allocated quota exceeded. ${LINK}` }, BILLING, {}],
  [
    "Gemini's limit a minute",
    google("GenerateRequestsPerMinutePerProjectPerModel"),
    RATE_LIMIT,
    { retryAfterMs: 37_000 },
  ],
  [
    "Gemini's limit a day",
    google("GenerateRequestsPerDayPerProjectPerModel-FreeTier"),
    RATE_LIMIT,
    { maxRetries: 0, advice: expect.stringContaining("daily") },
  ],
  [
    "a wait in OpenAI's words",
    { message: "Rate limit reached. Please try again in 1.2s." },
    RATE_LIMIT,
    { retryAfterMs: 1200 },
  ],
  ["a short one", { message: "Rate limit reached. Please try again in 28ms." }, RATE_LIMIT, { retryAfterMs: 28 }],
  [
    "a request larger than a minute's allowance",
    { code: "rate_limit_exceeded", message: "Request too large for gpt-4.1 on tokens per min (TPM): Limit 30000" },
    RATE_LIMIT,
    { maxRetries: 0, advice: expect.stringContaining("/compress") },
  ],
  [
    "Anthropic's spend limit, however it is worded",
    { type: "rate_limit_error", message: "No.", details: { error_code: "contract_spend_limit_reached" } },
    BILLING,
    {},
  ],
])("a 429 for %s", (_name, error, kind, facts) => {
  expect(classifyBody({ error }, 429)).toMatchObject({ kind, facts });
});

test.each([422, 500])("MiniMax's content filter is known under a %d", (status) => {
  const error = classifyBody({ type: "error", error: { message: "input new_sensitive (1026)" } }, status);
  expect(error.kind).toBe(FailureKind.CONTENT_FILTER);
});

test("a header's wait beats one in the words", () => {
  const error = classifyBody({ message: "Please retry after 9 seconds." }, 429, new Headers({ "retry-after": "2" }));
  expect(error.facts.retryAfterMs).toBe(2000);
});

test.each([
  [402, "openrouter_in_flight_budget", "Retry after in-flight requests settle.", "5", RATE_LIMIT],
  [402, "openrouter_in_flight_budget", "Retry after in-flight requests settle.", "", BILLING],
  [402, "openrouter_credits", "Add more credits.", "5", BILLING],
  [403, "openrouter_workspace_budget", "Budget limit exceeded (weekly limit).", "", BILLING],
])("OpenRouter's %d for %s: %s Retry-After: %j", (code, limit_source, message, after, kind) => {
  const body = { error: { code, message, metadata: { limit_source } } };
  expect(classifyBody(body, code, new Headers({ "retry-after": after })).kind).toBe(kind);
});
