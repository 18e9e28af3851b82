import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  FailureKind,
  type GenerateRequest,
  type GenerateResponseSchema,
  Purpose,
} from "@nanohermes/proto/router/v1/router_pb";
import type { Tally } from "./dispatch/job.ts";
import { ModelError } from "./model-error.ts";
import { replyAttempt } from "./reply-attempt.ts";
import type { Route } from "./routes.ts";

export type Item = MessageInitShape<typeof GenerateResponseSchema>;

/** One that succeeds ends with a reply. */
export async function* generateAttempt(request: GenerateRequest, route: Route, tally: Tally): AsyncGenerator<Item> {
  try {
    for await (const item of replyAttempt(route, request, tally)) {
      for (const kind of item.case === "draft" ? item.value.deltas.splice(0) : [item]) {
        // A reader cannot take back an answer it has shown. Nobody watches a summary.
        tally.committed ||= kind.case === "text" && kind.value.trim() !== "" && request.purpose !== Purpose.AUXILIARY;
        yield { kind };
      }
    }
  } catch (error) {
    // A promise of calls is no answer.
    if (error instanceof ModelError && error.kind === FailureKind.EMPTY_REPLY) tally.committed = false;
    throw error;
  }
}
