import { inTenant, requireAdmin } from "@nanohermes/platform/caller";
import { invalid } from "@nanohermes/platform/errors";
import { nearestNames } from "@nanohermes/platform/nearest";
import { oneLine } from "@nanohermes/platform/text";
import { ModelAccessService } from "@nanohermes/proto/router/v1/model_access_pb";
import type { Core } from "../core.ts";

export function serveAccess({ platform, access, directory }: Core): void {
  platform.rpc.serve(ModelAccessService, {
    getModelAccess: async ({ tenant }, { caller }) => ({ access: await access.of(inTenant(caller, tenant)) }),
    async setModelAccess({ tenant, allow, deny, redactPii }, call) {
      const caller = inTenant(call.caller, tenant);
      requireAdmin(caller, "change which providers may be used");
      const known = (await directory()).providers.map(({ name }) => name);
      // A misspelt name in `deny` would let the text through.
      const unknown = [...allow, ...deny].find((name) => !known.includes(name));
      if (unknown !== undefined) {
        const [nearest] = nearestNames(unknown, known, 1);
        const hint = nearest ? `Did you mean ${nearest}?` : "`nanohermes providers` lists them.";
        throw invalid(`There is no provider "${oneLine(unknown, 60)}". ${hint}`);
      }
      await access.set(caller, { allow: [...new Set(allow)], deny: [...new Set(deny)], redactPii });
      return { access: await access.of(caller) };
    },
  });
}
