import { createFalClient } from "@fal-ai/client";
import { messageOf } from "@nanohermes/platform/errors";
import { pause } from "@nanohermes/platform/retry";
import * as z from "zod";
import type { Paint } from "./generate.ts";

const SIZES = { landscape: "landscape_16_9", square: "square_hd", portrait: "portrait_16_9" } as const;
const RATIOS = { landscape: "16:9", square: "1:1", portrait: "9:16" } as const;
/** These models have no `image_size`. */
const TAKES_RATIO = /\/(imagen\d|nano-banana|phota|fibo\/|flux-pro\/(kontext|v1\.1-ultra))/;
const CANCEL_PATIENCE_MS = 5000;

const Output = z.object({
  images: z.array(z.object({ url: z.string() })).catch([]),
  has_nsfw_concepts: z.array(z.boolean()).catch([]),
});

const Refusal = z.object({
  status: z.number(),
  body: z.object({
    detail: z.union([z.string(), z.array(z.object({ msg: z.string() }).transform(({ msg }) => msg))]),
  }),
});

/** The SDK would repeat a submission that may have arrived, and each is paid for. It does not repeat a bare error. */
const submittingOnce =
  (send: typeof fetch): typeof fetch =>
  async (url, init) => {
    if (init?.method?.toUpperCase() !== "POST") return send(url, init);
    const response = await send(url, init).catch((error: unknown) => Promise.reject(new Error(messageOf(error))));
    if (response.status !== 502 && response.status !== 504) return response;
    await response.body?.cancel();
    throw new Error(`It answered HTTP ${response.status}. Try again later.`);
  };

export const paint: Paint = async ({ key, baseUrl, model, pollMs }, { prompt, aspect_ratio }, { fetch, signal }) => {
  const { queue } = createFalClient({
    credentials: key,
    fetch: submittingOnce(fetch),
    requestMiddleware: async (request) => ({ ...request, url: request.url.replace(/^https:\/\/[^/]+/, () => baseUrl) }),
  });
  const shape = TAKES_RATIO.test(model) ? { aspect_ratio: RATIOS[aspect_ratio] } : { image_size: SIZES[aspect_ratio] };
  const input = { prompt, ...shape, num_images: 1 };
  let requestId = "";
  try {
    requestId = (await queue.submit(model, { input, abortSignal: signal })).request_id;
    while ((await queue.status(model, { requestId, abortSignal: signal })).status !== "COMPLETED") {
      await pause(pollMs, signal);
      signal.throwIfAborted();
    }
    // A request that failed is COMPLETED too, and its result is the error.
    const output = Output.parse((await queue.result(model, { requestId, abortSignal: signal })).data);
    // The image is then all black.
    if (output.has_nsfw_concepts[0]) throw new Error("Its safety filter withheld it. Describe something else.");
    return output.images[0]?.url;
  } catch (error) {
    if (requestId && signal.aborted) {
      await queue.cancel(model, { requestId, abortSignal: AbortSignal.timeout(CANCEL_PATIENCE_MS) }).catch(() => {});
    }
    const refusal = Refusal.safeParse(error).data;
    throw refusal
      ? Object.assign(new Error([refusal.body.detail].flat().join(" ")), { status: refusal.status })
      : error;
  }
};
