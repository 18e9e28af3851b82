import { FailureKind } from "@nanohermes/proto/router/v1/router_pb";
import { ModelError } from "./model-error.ts";

/** What the provider has refused, and the request can do without. */
export type Refused = { readonly [what in Refusal["what"]]?: boolean };

interface Refusal {
  readonly what: "signatures" | "seenImages" | "images" | "reasoning" | "streamUsage" | "streaming";
  readonly words: RegExp;
  readonly reason: string;
}

const REFUSALS: readonly Refusal[] = [
  {
    what: "signatures",
    words: /signature|thinking.{0,3} block|reasoning_details|encrypted|type 'reasoning'/i,
    reason: "The model refused its earlier reasoning, so it is left out.",
  },
  {
    what: "seenImages",
    words: /too much media|too many images|many-image/i,
    reason: "The model refused so many pictures, so notes take the place of those that it has seen.",
  },
  {
    what: "images",
    words: /image|vision|multi-?modal|图片/i,
    reason: "The model refused a picture, so a note takes its place.",
  },
  {
    what: "reasoning",
    words:
      /reasoning[._ ](effort|summar|value|is mandatory)|think value|thinking[._ ](type|budget|adaptive|level)|support.{0,20}(thinking|reasoning)|thinking is not|only works in thinking|value: '(none|minimal|low|medium|x?high)'/i,
    reason: "The model refused the reasoning effort, so it is left to the model.",
  },
  {
    what: "streamUsage",
    words: /stream_options|include_usage/,
    reason: "The server refused to be asked for usage, so it is not asked.",
  },
  {
    what: "streaming",
    words:
      /\bstream(ing)?\b.{0,40}(not |un)(supported|implemented|allowed)|not support.{0,20}\bstream(ing)?\b|verified to stream/i,
    reason: "The server refused to stream, so its reply will come whole.",
  },
];

export function refusalsIn(error: unknown): Refusal[] {
  if (!(error instanceof ModelError) || error.kind !== FailureKind.BAD_REQUEST) return [];
  return REFUSALS.filter(({ words }) => words.test(error.message));
}

export function refusalOf(error: unknown, wanted: Refusal["what"]): Refusal | undefined {
  return refusalsIn(error).find(({ what }) => what === wanted);
}
