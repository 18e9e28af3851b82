import { messageOf, systemCode } from "@nanohermes/platform/errors";
import { isObject } from "@nanohermes/platform/json-text";
import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import { asObject, asObjects, asText, type JsonObject } from "./json.ts";
import { ModelError } from "./model-error.ts";

type ResponseHeaders = Pick<Headers, "get">;

/** Providers share statuses between causes, so their words and codes decide first. The first match wins. */
const KIND_BY_WORDS: readonly (readonly [FailureKind, RegExp])[] = [
  // Gemini words a per-minute limit like an empty account, and gives only its status to tell them apart.
  [FailureKind.RATE_LIMIT, /RESOURCE_EXHAUSTED/],
  [FailureKind.BILLING, /free allocated quota|FreeTierOnly/i],
  // So does DashScope, which gives only a link.
  [FailureKind.RATE_LIMIT, /error-code#token-limit/],
  [
    FailureKind.BILLING,
    /insufficient.(quota|balance|credits)|billing_|arrearage|credit balance|(spend(ing)?|budget).limit|usage limits|key limit|exceeded your current quota|\[1113\]/i,
  ],
  [FailureKind.RATE_LIMIT, /rate.?limit|limit_requests|throttl|\[130[23]\]/i],
  [
    FailureKind.CONTEXT_OVERFLOW,
    /context.(length|window|size|limit)|(prompt|input) is too long|input token count|range of input length|maximum (prompt|model) length|token limit|request_too_large|\[1261\]/i,
  ],
  [
    FailureKind.CONTENT_FILTER,
    /content.(filter|policy|management)|data_inspection_failed|content exists risk|moderation|inappropriate content|usage policy|\[1301\]/i,
  ],
  // OpenRouter answers 404 when the model is there, but cannot take the request's pictures or tools.
  [FailureKind.BAD_REQUEST, /no endpoints found that support/i],
  [FailureKind.OVERLOADED, /overloaded|\[1305\]/i],
  [FailureKind.AUTH, /authentication_error|permission_error|invalid.api.key|api key not valid|valid api key/i],
  [
    FailureKind.MODEL_NOT_FOUND,
    /model_not_found|DeploymentNotFound|not_found_error|model not exist|not a valid model|\[1211\]/i,
  ],
];

/** MiniMax ends a message with its code, which says more than its status does: a spent plan is a 429, a filter a 500. */
const KIND_BY_LAST_CODE: readonly (readonly [FailureKind, RegExp])[] = [
  [FailureKind.BILLING, /\((1008|2053|2056|2067)\)$/],
  [FailureKind.RATE_LIMIT, /\((1002|1041|2045|2062)\)$/],
  [FailureKind.CONTENT_FILTER, /\((1026|1027)\)$/],
  [FailureKind.AUTH, /\((1004|2049|2061)\)$/],
];

const KIND_BY_TEXT = [...KIND_BY_LAST_CODE, ...KIND_BY_WORDS];

const WAIT = /(?:retry|try again) (?:in|after) (\d{1,6}(?:\.\d+)?) ?(ms|s|seconds?)\b/i;

const KIND_BY_STATUS: Readonly<Record<number, FailureKind>> = {
  401: FailureKind.AUTH,
  402: FailureKind.BILLING,
  403: FailureKind.AUTH,
  404: FailureKind.MODEL_NOT_FOUND,
  408: FailureKind.TIMEOUT,
  409: FailureKind.SERVER_ERROR,
  413: FailureKind.CONTEXT_OVERFLOW,
  429: FailureKind.RATE_LIMIT,
  503: FailureKind.OVERLOADED,
  529: FailureKind.OVERLOADED,
};

/** Reads an error body. There is no status when the error came inside a successful response. */
export function classifyBody(body: unknown, httpStatus?: number, headers?: ResponseHeaders): ModelError {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  const error = asObject(isObject(outer) && isObject(outer.error) ? outer.error : outer);
  // OpenRouter keeps the words of the provider behind it under `metadata.raw`.
  const { raw, limit_source: limit } = asObject(error.metadata);
  // llama.cpp gives its window in a field of its own.
  const window = typeof error.n_ctx === "number" ? `(n_ctx ${error.n_ctx})` : "";
  const inSuccess = failureInSuccess(error);
  const texts = [outer, error.error, error.message, error.msg, error.detail, raw, window, inSuccess].map(asText);
  // FastAPI lists what is wrong. Each entry also quotes the request, whose words must not decide the kind.
  const problems = asObjects(error.detail).map(({ loc, msg }) => `${[loc].flat().join(".")}: ${asText(msg)}`);
  const detail = [...texts, problems.join("; ")].filter(Boolean).join(" ");
  const code = Number(error.code);
  const status = httpStatus ?? (code >= 400 && code < 600 ? code : undefined);
  const labels = [error.type, error.status, asObject(error.details).error_code].map(asText).join(" ");
  const stated = headers && retryAfterMs(headers);
  // OpenRouter holds credit back for requests under way. If it names a wait, its 402 passes as they end.
  const isHeld = limit === "openrouter_in_flight_budget" && stated !== undefined;
  const kind = isHeld ? FailureKind.RATE_LIMIT : kindOf(`${labels} [${asText(error.code) || code}] ${detail}`, status);
  const facts = kind === FailureKind.RATE_LIMIT ? limitFacts(error, detail, stated) : { retryAfterMs: stated };
  return new ModelError(kind, detail, { status, ...facts });
}

/** MiniMax also refuses with a 200, in a field that its replies have too. */
export function failureInSuccess({ base_resp: outcome }: JsonObject): string | undefined {
  if (!isObject(outcome) || !outcome.status_code) return undefined;
  return `${asText(outcome.status_msg)} (${outcome.status_code})`;
}

/** Whether waiting lifts a rate limit, and for how long. Gemini, and an error inside a stream, have no header for it. */
function limitFacts({ details }: JsonObject, detail: string, stated: number | undefined): ModelError["facts"] {
  if (/request too large/i.test(detail)) {
    const advice =
      "This request alone is more than the account may send in a minute. Use /compress, or raise the limit.";
    return { maxRetries: 0, advice };
  }
  const entries = asObjects(details);
  // Google suggests a wait of seconds for this one too.
  if (
    entries.flatMap(({ violations }) => asObjects(violations)).some(({ quotaId }) => /PerDay/.test(asText(quotaId)))
  ) {
    return {
      maxRetries: 0,
      advice: "The model's daily quota is used up until midnight, Pacific time. Use another model.",
    };
  }
  const delay = entries.map(({ retryDelay }) => asText(retryDelay)).find(Boolean);
  const [, amount, unit] = WAIT.exec(delay ? `retry in ${delay}` : detail) ?? [];
  return { retryAfterMs: stated ?? (amount ? Math.ceil(Number(amount) * (unit === "ms" ? 1 : 1000)) : undefined) };
}

/** For a successful response that is not in the format. Some servers report an error so, in a shape of their own. */
export function classifyStray(body: JsonObject, missing: string): ModelError {
  const error = classifyBody(body);
  if (error.message) return error;
  return new ModelError(FailureKind.SERVER_ERROR, `Its reply has no "${missing}": ${JSON.stringify(body)}`, {
    maxRetries: 1,
  });
}

function kindOf(words: string, status: number | undefined): FailureKind {
  if (status === 401) return FailureKind.AUTH;
  if (status === 402) return FailureKind.BILLING;
  // A per-minute limit is often worded as a limit on tokens, and a shorter prompt does not lift it.
  const fits = (kind: FailureKind): boolean => status !== 429 || kind !== FailureKind.CONTEXT_OVERFLOW;
  const worded = KIND_BY_TEXT.find(([kind, pattern]) => fits(kind) && pattern.test(words))?.[0];
  const isClientError = status ? status < 500 : /invalid_(request|parameter)|invalid params/.test(words);
  return worded ?? KIND_BY_STATUS[status ?? 0] ?? (isClientError ? FailureKind.BAD_REQUEST : FailureKind.SERVER_ERROR);
}

function retryAfterMs(headers: ResponseHeaders): number | undefined {
  const after = headers.get("retry-after") || undefined;
  const candidates = [
    Number(headers.get("retry-after-ms") || undefined),
    Number(after) * 1000,
    Date.parse(after ?? "") - Date.now(),
  ];
  const ms = candidates.find(Number.isFinite);
  return ms === undefined ? undefined : Math.ceil(Math.max(0, ms));
}

/** Reads what an SDK throws when no successful response begins. */
export function classifySendError(error: unknown): ModelError {
  const { status, headers, error: body, cause } = asObject(error);
  if (typeof status !== "number") return classifyNetworkError(cause ?? error);
  if (status === 407) {
    const advice = "Check the user and password in HTTPS_PROXY.";
    return new ModelError(FailureKind.NETWORK, "the proxy refused the login", { status, advice, maxRetries: 0 });
  }
  const responseHeaders = headers as ResponseHeaders;
  if (status >= 400) return classifyBody(body ?? messageOf(error).replace(/^\d+ /, ""), status, responseHeaders);
  const location = responseHeaders.get("location")?.split("?")[0] ?? "another address";
  const detail = `It redirects to ${location}. A key never follows a redirect, so set the base URL to the final address.`;
  return new ModelError(FailureKind.BAD_REQUEST, detail, { status });
}

function classifyNetworkError(cause: unknown): ModelError {
  const code = systemCode(cause) ?? "";
  // A certificate does not mend itself, and each wait for a silent host is long.
  const maxRetries = /CERT|SSL|TLS|SIGNATURE|EPROTO/.test(code) ? 0 : code === "ETIMEDOUT" ? 1 : undefined;
  const advice = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET)/.test(code)
    ? "If your company signs its own certificates, name its authority's file in NODE_EXTRA_CA_CERTS."
    : undefined;
  return new ModelError(FailureKind.NETWORK, messageOf(cause), { cause, maxRetries, advice });
}
