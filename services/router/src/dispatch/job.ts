import type { Call } from "@nanohermes/platform/rpc";
import type { Attributes, Span } from "@nanohermes/platform/tracing";
import type { Usage } from "@nanohermes/proto/conversation/v1/conversation_pb";
import type { Failure } from "@nanohermes/proto/router/v1/router_pb";
import type { Route } from "../routes.ts";
import type { Target } from "../targets.ts";

/** One call to a model, whatever its format. The dispatcher chooses who serves it, has it paid for, and retries it. */
export interface Job<Item> {
  /** An alias, "provider/model" or a model's name. Empty means the main model. */
  readonly model: string;
  readonly operation: "chat" | "embeddings" | "count_tokens" | "search";
  /** Jobs that give the same stay on one account, so that its cache stays warm. Empty for a job that stands alone. */
  conversation(): string;
  /** What to reserve from budgets. */
  readonly estimate: { readonly inputTokens: number; readonly maxOutputTokens: number | undefined };
  readonly details?: SpanDetails<Item>;
  /** Tries one model on one account. It throws a ModelError to fail, and may then be called again. */
  attempt(route: Route, tally: Tally): AsyncIterable<Item>;
}

/** Readies text for a span. There is none unless the operator wants text in traces. */
export type Quote = (text: string) => string;

/** What only the job can tell its span. */
export interface SpanDetails<Item> {
  ofRequest(target: Target, quote: Quote | undefined): Attributes;
  onItem?(item: Item, span: Span, quote: Quote | undefined): void;
}

/** What one attempt has done so far. It is read when the attempt ends, however it ends. */
export interface Tally {
  /** The output limit to send: the job's, unless a budget or the provider has lowered it. */
  readonly maxOutputTokens: number | undefined;
  readonly signal: AbortSignal | undefined;
  /** What the provider will charge. The attempt keeps it current, with a marked estimate if it is cut short. */
  usage: Usage | undefined;
  /** Output has gone to the caller and cannot be taken back, so no other attempt may follow. */
  committed: boolean;
  sawOutput(): void;
}

/** A job ends with `done` or a failure. */
export type Progress<Item> =
  | { readonly kind: "item"; readonly item: Item }
  | { readonly kind: "retry"; readonly reason: string; readonly delayMs: number }
  | { readonly kind: "notice"; readonly text: string }
  /** Follows the last item. `usage` is the attempt's that succeeded, with its cost. */
  | { readonly kind: "done"; readonly usage: Usage | undefined; readonly retriedUsage: Usage | undefined }
  | { readonly kind: "failure"; readonly failure: Failure };

export type Dispatch = <Item>(job: Job<Item>, call: Call) => AsyncGenerator<Progress<Item>>;
