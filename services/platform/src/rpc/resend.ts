import type { ServiceError } from "@grpc/grpc-js";
import { RpcError } from "../errors.ts";
import type { Transport } from "./transport.ts";

const MAX_SENDS = 3;

/** The service did nothing with the call. */
export class Unread extends RpcError {}

/** The second is a call that crosses the server's goodbye. HTTP/2 promises that nothing was done with it. */
const wasNeverRead = (error: unknown): boolean =>
  error instanceof Unread ||
  (error instanceof RpcError && (error.cause as ServiceError | undefined)?.details === "Stream refused by server");

/** Sends a call again, idempotent or not, if the service never read it. */
export function resending(once: Transport): Transport {
  return {
    async unary(method, request, call) {
      for (let attempt = 1; ; attempt++) {
        try {
          return await once.unary(method, request, call);
        } catch (error) {
          if (!wasNeverRead(error) || attempt === MAX_SENDS) throw error;
        }
      }
    },

    async *stream(method, request, call) {
      for (let attempt = 1; ; attempt++) {
        try {
          return yield* once.stream(method, request, call);
        } catch (error) {
          if (!wasNeverRead(error) || attempt === MAX_SENDS) throw error;
        }
      }
    },
  };
}
