import { invalid } from "@nanohermes/platform/errors";
import type { StartService } from "@nanohermes/platform/service";
import { CompressionService, type CompressRequest } from "@nanohermes/proto/compression/v1/compression_pb";
import { Role } from "@nanohermes/proto/conversation/v1/conversation_pb";
import { RouterService } from "@nanohermes/proto/router/v1/router_pb";
import { compress, type Summarise } from "./compression.ts";
import { Settings } from "./config.ts";
import { createBreaker } from "./summary-breaker.ts";
import { writeSummary } from "./summary-call.ts";

export const start: StartService = ({ config, rpc, log, metrics }) => {
  const { compression: settings, auxiliary } = config.read(Settings);
  const router = rpc.client("router", RouterService);
  const timeoutMs = Math.ceil(auxiliary.compression.timeout * 1000);
  const breaker = createBreaker({
    failures: settings.breaker_failures,
    pauseMs: settings.breaker_pause_seconds * 1000,
  });
  const compressions = metrics.counter({
    name: "compressions_total",
    help: "Attempts to shorten a history. no_summary means that the model wrote none; skipped, that nothing was freed.",
    labels: { outcome: ["compressed", "no_summary", "skipped"] },
  });
  rpc.serve(CompressionService, {
    async compress(request, call) {
      check(request);
      const summarise: Summarise = (job) => writeSummary({ router, log, timeoutMs }, job, call);
      // By user, because a spent budget fails only its owner's summaries.
      const key = JSON.stringify([call.caller.tenantId, call.caller.userId]);
      const guarded: Summarise = (job) => breaker(key, () => summarise(job));
      const result = await compress(request, settings, request.force ? summarise : guarded);
      compressions.add({ outcome: result.notice ? "no_summary" : result.compressed ? "compressed" : "skipped" });
      return result;
    },
  });
  return {};
};

function check({ contextWindow, liveIndexes, messages }: CompressRequest): void {
  if (contextWindow === 0) {
    throw invalid("Cannot compress: set context_window to the model's window in tokens.");
  }
  const wrong = liveIndexes.find((index) => messages[index]?.role !== Role.USER);
  if (wrong !== undefined) {
    throw invalid(`Cannot compress: live index ${wrong} does not point at a user message.`);
  }
}
