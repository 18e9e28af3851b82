import { expect, it, vi } from "vitest";
import { paint } from "./fal.ts";

const painter = {
  ...({ provider: "fal", keyName: "FAL_KEY", key: "dummy", baseUrl: "http://fal.invalid" } as const),
  ...{ model: "fal-ai/flux/dev", usd: 0, seconds: 1, pollMs: 1 },
};

it.each<[string, () => Promise<Response>]>([
  ["socket hang up", () => Promise.reject(Object.assign(new Error("socket hang up"), { code: "ECONNRESET" }))],
  ["HTTP 504", async () => new Response("", { status: 504 })],
])("does not pay for a second image after %s", async (cause, answer) => {
  const line = { fetch: vi.fn(answer), signal: new AbortController().signal };
  await expect(paint(painter, { prompt: "a cat", aspect_ratio: "square" }, line)).rejects.toThrow(cause);
  expect(line.fetch).toHaveBeenCalledTimes(1);
});

it.each([
  ["fal-ai/flux/dev", { image_size: "portrait_16_9" }],
  ["fal-ai/nano-banana", { aspect_ratio: "9:16" }],
  ["fal-ai/flux-pro/v1.1-ultra", { aspect_ratio: "9:16" }],
])("asks %s for a shape in the field that it reads", async (model, shape) => {
  const send = vi.fn<typeof fetch>(async () => Response.json({ detail: "No credit." }, { status: 403 }));
  const line = { fetch: send, signal: new AbortController().signal };
  const painting = paint({ ...painter, model }, { prompt: "a cat", aspect_ratio: "portrait" }, line);
  await expect(painting).rejects.toThrow("No credit.");
  expect(JSON.parse(`${send.mock.calls[0]?.[1]?.body}`)).toEqual({ prompt: "a cat", num_images: 1, ...shape });
});
