import type { JsonObject } from "./json.ts";
import type { ProviderName } from "./providers.ts";
import type { ScriptedError } from "./script.ts";

export type ErrorName =
  | "invalid-request"
  | "auth"
  | "billing"
  | "forbidden"
  | "not-found"
  | "rate-limit"
  | "server"
  | "overloaded"
  | "context-overflow"
  | "content-filter";

export interface ProviderError {
  readonly status: number;
  readonly body: JsonObject;
}

export interface PromptSize {
  readonly tokens: number;
  readonly window: number;
  /** The part of `tokens` that is room for the answer. */
  readonly reserved?: number;
}

interface Wording {
  readonly status: number;
  readonly type: string;
  readonly code: string | null;
  /** `{tokens}` and `{window}` are filled in. */
  readonly message: string;
}

const INVALID = "invalid_request_error";
const MAXIMUM_CONTEXT = "maximum context length is {window} tokens. However, you requested {tokens} tokens.";

const OPENAI_WORDING: Readonly<Record<ErrorName, Wording>> = {
  "invalid-request": { status: 400, type: INVALID, code: null, message: "Invalid request." },
  auth: { status: 401, type: INVALID, code: "invalid_api_key", message: "Incorrect API key provided." },
  billing: {
    status: 429,
    type: "insufficient_quota",
    code: "insufficient_quota",
    message: "You exceeded your current quota, please check your plan and billing details.",
  },
  forbidden: { status: 403, type: INVALID, code: null, message: "You do not have access to this resource." },
  "not-found": { status: 404, type: INVALID, code: "model_not_found", message: "The model does not exist." },
  "rate-limit": { status: 429, type: "requests", code: "rate_limit_exceeded", message: "Rate limit reached." },
  server: { status: 500, type: "server_error", code: null, message: "The server had an error." },
  overloaded: { status: 503, type: "server_error", code: "server_is_overloaded", message: "The server is overloaded." },
  "context-overflow": {
    status: 400,
    type: INVALID,
    code: "context_length_exceeded",
    message: "Your input exceeds the context window of this model. Please adjust your input and try again.",
  },
  "content-filter": { status: 400, type: INVALID, code: "content_filter", message: "The response was filtered." },
};

/** Where each provider departs from OpenAI's wording. */
const OWN_WORDING: Readonly<Record<ProviderName, Partial<Record<ErrorName, Partial<Wording>>>>> = {
  openai: {},
  azure: {
    auth: { code: "401", message: "Access denied due to invalid subscription key or wrong API endpoint." },
    "not-found": { code: "DeploymentNotFound", message: "The API deployment for this resource does not exist." },
    "rate-limit": { code: "429", message: "Requests have exceeded token rate limit of your current pricing tier." },
    "context-overflow": { message: `This model's ${MAXIMUM_CONTEXT}` },
    "content-filter": {
      message: "The response was filtered due to the prompt triggering Azure OpenAI's content management policy.",
    },
  },
  cliproxyapi: {
    auth: { message: "Invalid API key" },
    "rate-limit": { code: "model_cooldown", message: "All credentials for this model are cooling down" },
  },
  anthropic: {
    auth: { type: "authentication_error", message: "invalid x-api-key" },
    billing: { status: 402, type: "billing_error", message: "Your credit balance is too low to access the API." },
    forbidden: { type: "permission_error" },
    "not-found": { type: "not_found_error" },
    "rate-limit": { type: "rate_limit_error" },
    server: { type: "api_error", message: "Internal server error" },
    overloaded: { status: 529, type: "overloaded_error", message: "Overloaded" },
    "context-overflow": { message: "prompt is too long: {tokens} tokens > {window} maximum" },
    "content-filter": { message: "Output blocked by content filtering policy" },
  },
  kimi: {},
  minimax: {
    "invalid-request": { type: "bad_request_error", message: "invalid params (2013)" },
    auth: { type: "authorized_error", message: "login fail (1004)" },
    billing: { type: "rate_limit_error", message: "usage limit exceeded (2056)" },
    "rate-limit": { type: "rate_limit_error", message: "rate limit (1002)" },
    server: { message: "unknown error (1000)" },
    overloaded: { status: 529, type: "overloaded_error", message: "server cluster under high load (2064)" },
    "context-overflow": { type: "bad_request_error", message: "invalid params, context window exceeds limit (2013)" },
    "content-filter": { status: 422, type: "unprocessable_entity_error", message: "input new_sensitive (1026)" },
  },
  groq: {},
  deepseek: {
    auth: { type: "authentication_error", code: INVALID, message: "Authentication Fails, Your api key is invalid" },
    billing: { status: 402, type: "unknown_error", code: INVALID, message: "Insufficient Balance" },
    "context-overflow": { code: INVALID, message: `This model's ${MAXIMUM_CONTEXT}` },
    "content-filter": { code: INVALID, message: "Content Exists Risk" },
  },
  dashscope: {
    "invalid-request": { code: "invalid_parameter_error" },
    billing: {
      status: 400,
      type: "Arrearage",
      code: "Arrearage",
      message: "Access denied, please make sure your account is in good standing.",
    },
    "rate-limit": { type: "limit_requests", code: "limit_requests" },
    "context-overflow": { code: "invalid_parameter_error", message: "Range of input length should be [1, {window}]" },
    "content-filter": {
      type: "data_inspection_failed",
      code: "data_inspection_failed",
      message: "Input data may contain inappropriate content.",
    },
  },
  zhipu: {
    "invalid-request": { code: "1214" },
    auth: { code: "1000", message: "身份验证失败。" },
    billing: { code: "1113", message: "余额不足或无可用资源包,请充值。" },
    forbidden: { code: "1220" },
    "not-found": { status: 400, code: "1211", message: "模型不存在，请检查模型代码。" },
    "rate-limit": { code: "1302", message: "您的账户已达到速率限制，请您控制请求频率" },
    server: { code: "500" },
    overloaded: { status: 429, code: "1305", message: "该模型当前访问量过大，请您稍后再试" },
    "context-overflow": { code: "1261", message: "Prompt 超长" },
    "content-filter": { code: "1301", message: "系统检测到输入或生成内容可能包含不安全或敏感内容。" },
  },
  gemini: {
    auth: { message: "API key not valid. Please pass a valid API key." },
    "rate-limit": { message: "Resource has been exhausted (e.g. check quota)." },
    "context-overflow": {
      message: "The input token count ({tokens}) exceeds the maximum number of tokens allowed ({window}).",
    },
  },
  openrouter: {
    auth: { message: "User not found." },
    billing: { status: 402, message: "Insufficient credits." },
    server: { status: 502, message: "Provider returned error" },
    overloaded: { message: "No available provider meets your routing requirements." },
    "context-overflow": { message: `This endpoint's ${MAXIMUM_CONTEXT}` },
    "content-filter": { status: 403, message: "This model requires moderation. Your input was flagged." },
  },
  ollama: {},
  vllm: {
    "invalid-request": { type: "BadRequestError" },
    "context-overflow": { type: "BadRequestError", message: `This model's ${MAXIMUM_CONTEXT}` },
  },
};

const NAME_BY_STATUS: Readonly<Record<number, ErrorName>> = {
  401: "auth",
  402: "billing",
  403: "forbidden",
  404: "not-found",
  429: "rate-limit",
  503: "overloaded",
  529: "overloaded",
};

const GOOGLE_STATUS: Readonly<Record<number, string>> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
};

export function providerError(provider: ProviderName, scripted: ScriptedError, size?: PromptSize): ProviderError {
  const name = scripted.error ?? nameForStatus(scripted.status ?? 503);
  const wording = { ...OPENAI_WORDING[name], ...OWN_WORDING[provider][name] };
  const status = scripted.status ?? wording.status;
  const split =
    size?.reserved && `tokens (${size.tokens - size.reserved} in the messages, ${size.reserved} in the completion).`;
  const template = split ? wording.message.replace(/tokens\.$/, split) : wording.message;
  const message =
    scripted.message ?? template.replace("{tokens}", `${size?.tokens}`).replace("{window}", `${size?.window}`);
  return { status, body: errorBody(provider, { ...wording, status, message }) };
}

function nameForStatus(status: number): ErrorName {
  return NAME_BY_STATUS[status] ?? (status >= 500 ? "server" : "invalid-request");
}

function errorBody(provider: ProviderName, { status, type, code, message }: Wording): JsonObject {
  switch (provider) {
    case "anthropic":
      return { type: "error", error: { type, message } };
    case "azure":
    case "zhipu":
      return { error: { code, message } };
    case "gemini":
      return { error: { code: status, message, status: GOOGLE_STATUS[status] ?? "INTERNAL" } };
    case "minimax":
      return { type: "error", error: { type, message, http_code: `${status}` } };
    case "openrouter":
      return { error: { code: status, message } };
    case "vllm":
      return { error: { message, type, param: null, code: status } };
    default:
      return { error: { message, type, param: null, code } };
  }
}
