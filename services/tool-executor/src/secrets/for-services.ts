import { refused } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import type { ServiceSecretsService } from "@nanohermes/proto/tool_executor/v1/service_secrets_pb";
import type { Vault } from "./vault.ts";

export function serviceSecretHandlers(vault: Vault): Handlers<typeof ServiceSecretsService> {
  return {
    async readGitToken({ origin }, { caller }) {
      const held = (await vault.recent(caller)).secrets.find(({ kind, name }) => kind === "git" && name === origin);
      if (held?.problem) throw refused(held.problem);
      return { token: held?.value ?? "" };
    },
    async redactTexts({ texts }, { caller }) {
      const { redactor } = await vault.recent(caller);
      return { texts: texts.map((text) => redactor.text(text)) };
    },
  };
}
