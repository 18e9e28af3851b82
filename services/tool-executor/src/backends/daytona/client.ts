import { Daytona, DaytonaConnectionError, DaytonaError, DaytonaTimeoutError } from "@daytona/sdk";
import type { Env } from "@nanohermes/platform/config";
import { messageOf } from "@nanohermes/platform/errors";
import { oneLine } from "@nanohermes/platform/text";
import { SandboxError } from "../../sandbox-error.ts";
import { ANSWER_MS } from "../remote/hosted.ts";

const SET_KEY = "Set DAYTONA_API_KEY to a key that may write and delete sandboxes.";
const UNSTATED_WAIT_MS = 2_000;

export function connectDaytona(env: Env): Daytona {
  if (!env.DAYTONA_API_KEY) throw new SandboxError("access_denied", `The daytona backend has no key. ${SET_KEY}`);
  return new Daytona({
    apiKey: env.DAYTONA_API_KEY,
    apiUrl: env.DAYTONA_API_URL || "https://app.daytona.io/api",
    ...(env.DAYTONA_TARGET && { target: env.DAYTONA_TARGET }),
    requestTimeoutMs: ANSWER_MS,
    // Otherwise it holds a socket open for events, even when no sandbox runs.
    useDeprecatedPolling: true,
  });
}

const statusOf = (error: unknown): number => (error instanceof DaytonaError && error.statusCode) || 0;

export const unlessStatus =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!statuses.includes(statusOf(error))) throw error;
  };

/** Daytona refuses a change of state while another is under way, such as another replica's. */
export function unlessChanging(error: unknown): undefined {
  if (statusOf(error) === 400 && /state|not started|sandbox started/i.test(messageOf(error))) return;
  return unlessStatus(404, 409)(error);
}

/** How long a rate limit lasts. The header's name ends in that of the limit. Undefined for any other error. */
export function rateLimitMs(error: unknown): number | undefined {
  if (!(error instanceof DaytonaError) || error.statusCode !== 429) return undefined;
  const stated = Object.entries(error.headers ?? {}).find(([name]) => /^retry-after/i.test(name))?.[1];
  return Number(stated) * 1000 || UNSTATED_WAIT_MS;
}

export function problemOf(cause: unknown): SandboxError {
  if (cause instanceof SandboxError) return cause;
  const [said, status] = [oneLine(messageOf(cause), 400), statusOf(cause)];
  const named = (problem: SandboxError["problem"], message: string) => new SandboxError(problem, message, { cause });
  const waitMs = rateLimitMs(cause);
  if (waitMs) {
    return named(
      "quota_exceeded",
      `Daytona is limiting requests (${said}). Try again in ${Math.ceil(waitMs / 1000)} s.`,
    );
  }
  if (status >= 400 && status < 500 && /quota|limit|exceed|credit/i.test(said)) {
    const fix = "Lower the terminal.container_* settings, or raise the organisation's limits.";
    return named("quota_exceeded", `Daytona has no room (${said}). ${fix}`);
  }
  if (status === 401 || status === 403) return named("access_denied", `Daytona refuses the key (${said}). ${SET_KEY}`);
  const isSilent = cause instanceof DaytonaTimeoutError || cause instanceof DOMException;
  if (status >= 500 || isSilent || cause instanceof DaytonaConnectionError) {
    return named("backend_unreachable", `Cannot reach Daytona (${said}). Check the network, and DAYTONA_API_URL.`);
  }
  return named("start_failed", `Daytona refused a request: ${said}`);
}
