import * as z from "zod";
import { type ApiMode, wires } from "./wires.ts";

/** Text that an HTTP header can carry. */
const HEADER_VALUE = /^[\x20-\x7e]*$/;

export const STRATEGIES = ["fill_first", "round_robin", "random", "least_used"] as const;

export const baseUrlSchema = z.url({
  protocol: /^https?$/,
  error: "expected a URL that starts with http:// or https://",
});

export const keySchema = z.string().trim().regex(HEADER_VALUE, "a key is one line of ASCII text, so copy it again");

// Example files leave a setting blank to mean "unset".
const unlessBlank = <T>(schema: z.ZodType<T>): z.ZodOptional<z.ZodType<T | undefined>> =>
  z.preprocess((value) => (value === "" ? undefined : value), schema.optional()).optional();
const oneOrMore = <T>(schema: z.ZodType<T>): z.ZodType<T[]> =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(schema));
const name = z.string().trim().min(1);
const text = unlessBlank(name);
const tokens = z.int().positive().max(1_000_000_000).optional();
const seconds = z.number().positive().max(86_400);
const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, "expected the name of a variable, such as MY_API_KEY, and not the key itself");
const toolProtocol = unlessBlank(z.enum(["native", "react", "json"]));
const effort = unlessBlank(z.enum(["none", "minimal", "low", "medium", "high", "xhigh"]));

const secureUrl = baseUrlSchema.regex(
  /^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/,
  "expected an https:// URL, because tokens travel over it",
);
const oauthClient = {
  client_id: name,
  client_secret_env: unlessBlank(variableName),
  /** How a client with a secret presents it. */
  client_auth: z.enum(["post", "basic"]).optional(),
  token_url: secureUrl,
  scope: text,
};
const oauthSchema = z.discriminatedUnion("flow", [
  z.object({ ...oauthClient, flow: z.literal("client_credentials") }),
  z.object({ ...oauthClient, flow: z.literal("device_code"), device_authorization_url: secureUrl }),
  z.object({ ...oauthClient, flow: z.literal("authorization_code"), authorization_url: secureUrl }),
]);

export const providerSchema = z.object({
  base_url: unlessBlank(baseUrlSchema),
  api_key_env: unlessBlank(oneOrMore(variableName).refine(({ length }) => length > 0, "expected a variable's name")),
  api_mode: unlessBlank(
    z.preprocess((mode) => (mode === "codex_responses" ? "responses" : mode), z.enum(Object.keys(wires) as ApiMode[])),
  ),
  api_version: text,
  models: unlessBlank(oneOrMore(name)),
  oauth: oauthSchema.optional(),
  headers: z
    .record(z.string().regex(/^[\w-]+$/), z.string().regex(HEADER_VALUE, "expected one line of ASCII text"))
    .optional(),
  extra_body: z.record(z.string(), z.unknown()).optional(),
  allow_missing_finish_reason: z.boolean().optional(),
  stream_usage: z.boolean().optional(),
  web_search: z.enum(["zhipu", "dashscope", "anthropic", "openai", "none"]).optional(),
  tool_protocol: toolProtocol,
  max_image_bytes: z.int().positive().optional(),
});

export const choiceSchema = z.object({
  provider: text,
  model: text,
  base_url: unlessBlank(baseUrlSchema),
  api_key: unlessBlank(keySchema),
  context_length: tokens,
  max_tokens: tokens,
  temperature: z.number().min(0).max(2).optional(),
  tool_protocol: toolProtocol,
  reasoning_effort: effort,
});

/** A name alone stands for `{ model: NAME }`. */
const orName = <T>(schema: z.ZodType<T>): z.ZodType<T> =>
  z.preprocess((value) => (typeof value === "string" ? { model: value } : value), schema);
const fallbacks = unlessBlank(
  oneOrMore(orName(choiceSchema).refine((one) => one.model ?? one.provider, "expected a model or a provider")),
);
export const routeSchema = orName(choiceSchema.extend({ fallbacks }));
// Beside its tasks, `auxiliary` may hold numbers and switches that are meant for other programs.
const taskSchema = z.preprocess((value) => (["number", "boolean"].includes(typeof value) ? {} : value), routeSchema);

export const settingsSchema = z.object({
  model: z
    .preprocess(
      (value) => (typeof value === "string" ? { name: value } : value),
      choiceSchema.extend({ name: text, default: text }),
    )
    .prefault({}),
  providers: z.record(z.string(), providerSchema).prefault({}),
  model_aliases: z
    .record(
      z.string(),
      routeSchema.refine((route) => route.model ?? route.provider, "expected a model or a provider"),
    )
    .prefault({}),
  fallback_providers: fallbacks,
  credential_pool_strategies: z.record(z.string(), z.enum(STRATEGIES)).prefault({}),
  auxiliary: orName(choiceSchema.extend({ fallbacks }).catchall(taskSchema)).prefault({}),
  compression: z.object({ summary_model: text }).prefault({}),
  agent: z.object({ api_max_retries: z.int().min(0).max(100).default(3), reasoning_effort: effort }).prefault({}),
  router: z
    .object({
      retry_base_seconds: seconds.default(0.5),
      retry_max_wait_seconds: seconds.default(60),
      failover_wait_seconds: seconds.default(5),
      cooldown_seconds: seconds.default(3600),
      rate_limit_cooldown_seconds: seconds.default(60),
      breaker_failures: z.int().positive().default(3),
      breaker_open_seconds: seconds.default(60),
      sync_seconds: seconds.default(2),
      connect_timeout_seconds: seconds.default(10),
      idle_timeout_seconds: seconds.default(180),
      max_response_bytes: z
        .int()
        .positive()
        .default(128 * 1024 * 1024),
    })
    .prefault({}),
});

export type Settings = z.infer<typeof settingsSchema>;
export type ProviderSettings = z.infer<typeof providerSchema>;
export type OAuthSettings = z.infer<typeof oauthSchema>;
/** A model, and how to call it. */
export type Choice = z.infer<typeof choiceSchema>;
export type RouteSettings = z.infer<typeof routeSchema>;
export type Strategy = (typeof STRATEGIES)[number];
export type Limits = Settings["router"] & Settings["agent"];
