import type { Log } from "@nanohermes/platform/log";
import type { Usage } from "@nanohermes/proto/conversation/v1/conversation_pb";
import QuickLRU from "quick-lru";
import type { Target } from "../targets.ts";
import type { Job } from "./job.ts";

/** No server's window is smaller. */
const MIN_WINDOW_TOKENS = 2048;
/** Our estimate can be well above a tokenizer's count, above all for Chinese, but not twice as high. */
const MIN_SHARE_READ = 0.5;

/** Gives a warning if the server read far less than it was sent, unless the conversation has just had one. */
export type NoticeCut = (
  job: Pick<Job<never>, "conversation" | "estimate">,
  target: Target,
  usage: Usage | undefined,
) => string | undefined;

/** The only sign of a cut prompt is a low count. That count is not the window, so no limit is learned from it. */
export function watchForCutPrompts(log: Log): NoticeCut {
  const warned = new QuickLRU<string, true>({ maxSize: 1000, maxAge: 600_000 });
  return ({ conversation, estimate: { inputTokens: sent } }, { provider, model, quirks }, usage) => {
    if (!quirks.cutsLongPrompts || !usage || usage.estimated) return undefined;
    const read = usage.inputTokens;
    if (sent <= MIN_WINDOW_TOKENS || read >= sent * MIN_SHARE_READ) return undefined;
    const key = `${provider}/${model} ${conversation()}`;
    if (warned.has(key)) return undefined;
    warned.set(key, true);
    log.warn({ provider, model, sent, read }, "The model server seems to have cut a prompt");
    return (
      `${model} read only ${read} of about ${sent} tokens, so its server seems to have cut the prompt. ` +
      "Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, and set model.context_length to the same."
    );
  };
}
