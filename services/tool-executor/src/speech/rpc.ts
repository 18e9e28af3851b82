import { Code, invalid, RpcError } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import type { SpeechService } from "@nanohermes/proto/tool_executor/v1/speech_pb";
import { Verdict } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { ToolError } from "@nanohermes/proto/tools";
import { isSpokenFormat } from "./audio.ts";
import { chooseSpeaker, chooseTranscriber, problemOf } from "./choice.ts";
import type { SpeechDeps } from "./deps.ts";
import { requireSpeaker, speak } from "./speak.ts";
import { transcribe } from "./transcribe.ts";
import { leadOf, spokenPartOf } from "./words.ts";

/** No failure is given as transient, since each repeat might be paid for. */
async function answering<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (!(cause instanceof ToolError)) throw cause;
    const code = cause.verdict === Verdict.INVALID_ARGUMENTS ? Code.INVALID_ARGUMENT : Code.FAILED_PRECONDITION;
    throw new RpcError(code, cause.message, { cause });
  }
}

export function speechHandlers(deps: SpeechDeps): Handlers<typeof SpeechService> {
  const { config, settings } = deps;
  return {
    getSpeechSupport: async () => ({
      speakProblem: problemOf(chooseSpeaker(config, settings)),
      transcribeProblem: problemOf(chooseTranscriber(config, settings)),
      maxSeconds: settings.stt.max_seconds,
    }),
    speak: (request, call) =>
      answering(async () => {
        const format = request.format || undefined;
        if (!request.text) throw invalid("text is required.");
        if (format !== undefined && !isSpokenFormat(format)) {
          throw invalid("format must be ogg, mp3 or wav.");
        }
        const speaker = requireSpeaker(deps);
        const whole = spokenPartOf(request.text);
        if (!whole) return {};
        const text = leadOf(whole, speaker.maxChars);
        const audio = await speak(deps, speaker, { text, format }, call);
        return { audio: audio.bytes, format: audio.format, isCut: text !== whole };
      }),
    transcribe: ({ audio }, call) => answering(async () => ({ text: await transcribe(deps, audio, call) })),
  };
}
