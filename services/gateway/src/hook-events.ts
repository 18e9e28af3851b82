import { SERVICE_CALLER } from "@nanohermes/platform/caller";
import { refused } from "@nanohermes/platform/errors";
import { retryTransient } from "@nanohermes/platform/retry";
import type { Invocation, Outcome } from "./commands/command.ts";
import type { Deps } from "./deps.ts";

/** Runs a slash command, by its main name, unless a hook blocks it. */
export async function runWithHooks(
  command: string,
  invocation: Invocation,
  run: () => Outcome | Promise<Outcome>,
): Promise<Outcome> {
  const { deps, call, sessionId, argument } = invocation;
  const occasion = { call, sessionId, workspace: deps.settings.workspace };
  const { blocked } = await deps.hooks.ask("command", occasion, () => ({ command, argument }));
  if (blocked) throw refused(blocked);
  const outcome = await run();
  if (!sessionId) return outcome;
  if (command === "new" || command === "quit") await deps.hooks.tell("session_end", occasion, () => ({ command }));
  if (command === "new" || command === "clear") await deps.hooks.tell("session_reset", occasion, () => ({ command }));
  return outcome;
}

/** Does not hold up the start: the tool-executor may come later. */
export function announceStartup({ hooks, log, stopping: signal }: Deps): void {
  const occasion = { call: { caller: SERVICE_CALLER, signal } };
  retryTransient(() => hooks.ask("gateway_startup", occasion, () => ({})), { signal }).catch((err: unknown) => {
    log[signal.aborted ? "debug" : "warn"]({ err }, "The start did not reach its hooks");
  });
}
