import { Code, RpcError, refused } from "@nanohermes/platform/errors";
import type { Call } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import type { Octokit, RequestError } from "octokit";
import { type Host, type Repository, repositoryAt, whyNotGitHub } from "./address.ts";
import type { Forge } from "./deps.ts";
import { Outage } from "./outage.ts";
import { howToStoreToken, tokenFor } from "./token.ts";
import { type Access, createTransport } from "./transport.ts";

/** What GitHub will not do, however often it is asked. */
export class Refusal extends RpcError {
  readonly status: number;
  /** In GitHub's words. */
  readonly reason: string;

  constructor(status: number, reason: string, message: string) {
    super(status === 404 ? Code.NOT_FOUND : Code.FAILED_PRECONDITION, message);
    this.status = status;
    this.reason = reason;
  }
}

export const isRefusal = (error: unknown, ...statuses: number[]): error is Refusal =>
  error instanceof Refusal && statuses.includes(error.status);

/** For `.catch`, where these refusals only mean that there is nothing to be had. */
export const orNothing =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!isRefusal(error, ...statuses)) throw error;
  };

/** One repository, as one user. */
export interface GitHub {
  readonly forge: Forge;
  readonly host: Host;
  readonly octokit: Octokit;
  readonly at: { readonly owner: string; readonly repo: string };
  readonly hasToken: boolean;
}

function reasonOf({ response, message }: RequestError): string {
  const data = response?.data as { message?: string; errors?: (string | Record<string, string>)[] } | undefined;
  const errors = Array.isArray(data?.errors) ? data.errors : [];
  const details = errors.map((each) =>
    typeof each === "string" ? each : (each.message ?? `${each.field} ${each.code}`),
  );
  return oneLine(details.join("; ") || data?.message || message, 400).replace(/\.$/, "");
}

function explain(error: RequestError, { host, token }: Access): Error {
  if (error.cause instanceof RpcError) return error.cause;
  const { status } = error;
  const name = new URL(host.origin).host;
  if (status >= 500) return new Outage(`${name} answered ${status}. Try again later.`);
  const reason = reasonOf(error);
  const store = howToStoreToken(host);
  const what = /\/repos\/([^?]+)/.exec(error.request.url)?.[1] ?? "that";
  const messages: Record<number, string> = token
    ? {
        401: `${name} does not accept your token (${reason}). Store a new one with ${store}.`,
        403: `${name} does not allow your token to do this (${reason}). It needs to write to contents and pull requests.`,
        404: `${name} has no ${what}, or your token cannot see it. Check the name, and the token's repositories.`,
      }
    : {
        401: `${name} needs a token. Store one with ${store}.`,
        404: `${name} has no ${what}, or it is private. Check the name, or store a token with ${store}.`,
      };
  return new Refusal(status, reason, messages[status] ?? `${name} refused it: ${reason}.`);
}

/** Its calls throw only RpcErrors. */
export async function createOctokit(forge: Forge, access: Access): Promise<Octokit> {
  const { Octokit } = await import("./sdk.ts");
  const { log } = forge.platform;
  const octokit = new Octokit({
    baseUrl: access.host.api,
    userAgent: "nanohermes",
    ...(access.token && { auth: access.token }),
    request: { fetch: createTransport(forge, access), log: { warn: (text: string) => log.warn({}, text) } },
    // Its retries would repeat a write whose answer was lost, and its throttle would queue all tenants as one.
    retry: { enabled: false },
    throttle: { enabled: false },
  });
  octokit.hook.error("request", (error) => {
    throw "request" in error ? explain(error as RequestError, access) : error;
  });
  return octokit;
}

export async function connect(
  forge: Forge,
  { host, owner, repo }: Repository,
  call: Call,
  patienceMs = forge.settings.github.rate_limit_wait_seconds * 1000,
): Promise<GitHub> {
  const token = await tokenFor(forge.platform, host, call);
  const octokit = await createOctokit(forge, { host, token, patienceMs, signal: call.signal });
  return { forge, host, octokit, at: { owner, repo }, hasToken: token !== "" };
}

const noToken = ({ host }: GitHub): string =>
  `You have no token for ${new URL(host.origin).host}. Store one with ${howToStoreToken(host)}.`;

export function requireToken(github: GitHub): GitHub {
  if (!github.hasToken) throw refused(noToken(github));
  return github;
}

/** For a branch that has been pushed. Where no pull request can be opened, `note` says why. */
export async function connectToRemote(
  forge: Forge,
  remote: string,
  call: Call,
  patienceMs?: number,
): Promise<GitHub | { note: string }> {
  const repository = repositoryAt(remote, forge.settings.github.hosts);
  const github = repository && (await connect(forge, repository, call, patienceMs));
  if (github?.hasToken) return github;
  const why = github ? noToken(github) : whyNotGitHub(remote);
  return { note: `The branch is pushed, but no pull request was opened, so open one from it. ${why}` };
}
