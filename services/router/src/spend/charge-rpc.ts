import { invalid } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import type { ChargeService } from "@nanohermes/proto/spend/v1/charges_pb";
import { ModelError } from "../model-error.ts";
import type { Spending } from "./spending.ts";

const NO_TOKENS = { baseUrl: "", inputTokens: 0, maxOutputTokens: undefined };

export function chargeHandlers(admit: Spending["admit"]): Handlers<typeof ChargeService> {
  return {
    async charge({ provider, model, usd, refund }, { caller, signal }) {
      if (!provider || !model || !Number.isFinite(usd) || usd < 0) {
        throw invalid("A charge needs a provider, a model and a price of zero or more.");
      }
      try {
        // Rate limits are for model calls, so it is not counted as a request.
        const intent = { ...NO_TOKENS, caller, provider, model, isRetry: true, flatUsd: refund ? -usd : usd };
        (await admit(intent, signal)).settle(undefined);
        return {};
      } catch (error) {
        if (error instanceof ModelError) return { refusal: error.message };
        throw error;
      }
    },
  };
}
