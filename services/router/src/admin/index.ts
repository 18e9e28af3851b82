import { isOperator } from "@nanohermes/platform/caller";
import { Code, RpcError, refused, SetupError } from "@nanohermes/platform/errors";
import type { Call, Handlers } from "@nanohermes/platform/rpc";
import { perMethod } from "@nanohermes/platform/rpc/per-method";
import { ProviderService } from "@nanohermes/proto/router/v1/providers_pb";
import type { Core } from "../core.ts";

type Name = keyof typeof ProviderService.method;
type Unary = (request: never, call: Call) => Promise<unknown>;

/** Every RPC passes the one check here. Their code is loaded on first use, because a turn needs none of it. */
export function serveProviders(core: Core): void {
  const guarded =
    (name: Name): Unary =>
    async (request, call) => {
      if (!isOperator(call.caller)) {
        throw new RpcError(
          Code.PERMISSION_DENIED,
          "Only the operator may see or change providers, accounts and routes.",
        );
      }
      const { providerHandlers } = await import("./handlers.ts");
      try {
        return await providerHandlers(core)[name](request, call);
      } catch (error) {
        throw error instanceof SetupError ? refused(error.message) : error;
      }
    };
  const handlers = perMethod<Handlers<typeof ProviderService>>(ProviderService, ({ localName }) =>
    guarded(localName as Name),
  );
  core.platform.rpc.serve(ProviderService, handlers);
}
