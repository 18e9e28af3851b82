// What the adapters share in talking to a platform.
import type { MediaKind } from "./adapter.ts";
import { OutcomeUnknown, TooLarge } from "./failures.ts";

/** With these, no connection was made. */
const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT|ERR_INVALID_URL|ERR_TLS_.*|.*CERT.*|UNABLE_TO_VERIFY.*)$/;

/** SDKs wrap the socket's error, each under its own name. */
function codesOf(error: unknown, depth = 0): string[] {
  if (typeof error !== "object" || error === null || depth > 5) return [];
  const { code, cause, original, error: inner, errors } = error as Record<string, unknown>;
  const wrapped = [cause, original, inner, ...(Array.isArray(errors) ? errors : [])];
  return [...(typeof code === "string" ? [code] : []), ...wrapped.flatMap((each) => codesOf(each, depth + 1))];
}

/** The error to throw for a request that got no answer. It leaves out the SDK's words, whose URL may hold a token. */
export function unanswered(platform: string, error: unknown): Error {
  const codes = codesOf(error);
  const refusal = codes.find((code) => NEVER_CONNECTED.test(code));
  if (refusal) return new Error(`${platform} cannot be reached (${refusal}). Check the network and its address.`);
  return new OutcomeUnknown(`${platform} did not answer (${codes.at(-1) ?? "the request timed out or was cut off"}).`);
}

/** For a request that shows nobody anything, and so may be made again whatever came of it. */
export function repeatable(error: unknown): never {
  throw error instanceof OutcomeUnknown ? new Error(error.message) : error;
}

/** Reads a stream, and gives up on it as soon as it is too large. */
export async function readWithin(chunks: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Uint8Array> {
  const read: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > maxBytes) throw new TooLarge(`The file is larger than ${maxBytes} bytes.`);
    read.push(chunk);
  }
  return Buffer.concat(read);
}

const DOWNLOAD_TIMEOUT_MS = 120_000;

/** For an address that the platform gave, and never one that a user wrote. */
export async function downloadWithin(
  platform: string,
  url: string | URL,
  maxBytes: number,
  headers: Record<string, string> = {},
  get: (url: string | URL, init: RequestInit) => Promise<Response> = fetch,
): Promise<Uint8Array> {
  const response = await get(url, { headers, signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) }).catch((error) => {
    throw unanswered(platform, error);
  });
  if (response.ok) return response.body ? readWithin(response.body, maxBytes) : new Uint8Array();
  await response.body?.cancel();
  throw new Error(`${platform} answered HTTP ${response.status} when asked for the file.`);
}

/** Resolves when the signal aborts, or at once if it has. */
export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener("abort", () => resolve(), { once: true });
  });
}

/** Runs each job after the one before it, so that events that arrive together are stored in their order. */
export function oneAtATime(): <T>(job: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => {});
    return result;
  };
}

export function kindOfMedia(mediaType: string): MediaKind {
  const [family] = mediaType.split("/");
  return family === "image" || family === "audio" || family === "video" ? family : "file";
}
