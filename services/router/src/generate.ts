import { create } from "@bufbuild/protobuf";
import type { Call } from "@nanohermes/platform/rpc";
import { type GenerateRequest, Purpose, type Reply, ReplySchema } from "@nanohermes/proto/router/v1/router_pb";
import { chatDetails } from "./chat-span.ts";
import type { Dispatch, Job } from "./dispatch/job.ts";
import { generateAttempt, type Item } from "./generate-attempt.ts";
import { estimateInput } from "./reply-attempt.ts";

function modelOf({ model, purpose }: GenerateRequest): string {
  return model || (purpose === Purpose.AUXILIARY ? "auxiliary" : "");
}

/** Calls models until one gives a usable reply, or none is left to try. */
export async function* generate(dispatch: Dispatch, request: GenerateRequest, call: Call): AsyncGenerator<Item> {
  const job: Job<Item> = {
    model: modelOf(request),
    operation: "chat",
    conversation: () => request.contextId,
    estimate: {
      inputTokens: estimateInput(request),
      maxOutputTokens: request.maxOutputTokens || undefined,
    },
    details: chatDetails(request),
    attempt: (route, tally) => generateAttempt(request, route, tally),
  };
  // Held back until its cost is known.
  let reply: Reply | undefined;
  for await (const progress of dispatch(job, call)) {
    switch (progress.kind) {
      case "item":
        if (progress.item.kind?.case === "reply") reply = create(ReplySchema, progress.item.kind.value);
        else yield progress.item;
        break;
      case "retry":
        yield { kind: { case: "retry", value: { reason: progress.reason, delayMs: progress.delayMs } } };
        break;
      case "notice":
        yield { kind: { case: "notice", value: progress.text } };
        break;
      case "failure":
        yield { kind: { case: "failure", value: progress.failure } };
        break;
      case "done":
        if (!reply) throw new Error("An attempt ended with neither a reply nor an error.");
        yield {
          kind: { case: "reply", value: { ...reply, usage: progress.usage, retriedUsage: progress.retriedUsage } },
        };
    }
  }
}
