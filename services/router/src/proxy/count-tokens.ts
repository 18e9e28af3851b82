import { create } from "@bufbuild/protobuf";
import { GenerateRequestSchema } from "@nanohermes/proto/router/v1/router_pb";
import type { Job } from "../dispatch/job.ts";
import { ModelError } from "../model-error.ts";
import { rawAttempt } from "../raw-attempt.ts";
import { estimateInput } from "../reply-attempt.ts";
import type { Target } from "../targets.ts";
import type { ClientRequest, Output } from "./client-request.ts";
import { Field } from "./field.ts";
import { checkMessages } from "./formats/common.ts";
import { messages } from "./formats/messages/index.ts";
import { bodyFor, speaks } from "./pass-through.ts";
import { Translation } from "./translation.ts";

/** Asks the provider where it can count, and estimates elsewhere. */
export function countTokens(model: string, request: ClientRequest): Job<Output> {
  checkMessages(new Field(request.body));
  return {
    model,
    operation: "count_tokens",
    conversation: () => "",
    estimate: { inputTokens: 0, maxOutputTokens: 0 },
    async *attempt(route, tally) {
      const { target } = route;
      if (!speaks(target, messages)) return yield estimate(request, target);
      const body = bodyFor(messages.native, request, target, {});
      const raw = { endpoint: "count_tokens", body, headers: request.headers, inputTokens: 0 } as const;
      try {
        for await (const { text } of rawAttempt(route, raw, tally)) yield { chunk: text, streamed: false, target };
      } catch (error) {
        // Many servers that imitate the format lack the route. A 404 that is about the model says so.
        const lacksRoute = error instanceof ModelError && error.facts.status === 404 && !/model/i.test(error.message);
        if (!lacksRoute) throw error;
        yield estimate(request, target);
      }
    },
  };
}

function estimate({ body }: ClientRequest, target: Target): Output {
  const translation = new Translation(target);
  messages.translate(new Field(body), translation);
  const tokens = estimateInput(create(GenerateRequestSchema, translation.prompt));
  return { chunk: JSON.stringify({ input_tokens: tokens, estimated: true }), streamed: false, target };
}
