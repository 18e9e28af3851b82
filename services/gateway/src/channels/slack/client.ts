// Slack's Web API, with its failures in the gateway's terms.
import { type Logger, LogLevel, webApi } from "@slack/bolt";
import type { Dispatcher } from "undici";
import type { Host } from "../adapter.ts";
import { CredentialsRefused, MarkupRefused, OutcomeUnknown, TryLater, Undeliverable } from "../failures.ts";
import { networkOf } from "../proxied.ts";
import { downloadWithin, unanswered } from "../transport.ts";

const WRONG_TOKEN = /^(invalid_auth|not_authed|account_inactive|token_revoked|token_expired|not_allowed_token_type)$/;
/** The last two are given while a workspace moves into an Enterprise organisation. */
const PASSING = /^(service_unavailable|request_timeout|team_added_to_org|org_login_required)$/;
/** Slack says that part of the work may have been done. */
const HALF_DONE = /^(internal_error|fatal_error)$/;
/** Less than a whole send is given by default, after which it would be in doubt. */
const UPLOAD_TIMEOUT_MS = 100_000;

const quiet = () => {};
/** The SDK would print to the console. Each failure reaches us as an error anyway. */
const logger: Logger = {
  ...{ debug: quiet, info: quiet, warn: quiet, error: quiet, setLevel: quiet, setName: quiet },
  getLevel: () => LogLevel.ERROR,
};

export interface Api {
  /** For the SDK's other clients. */
  readonly options: webApi.WebClientOptions;
  readonly proxy: Dispatcher | undefined;
  /** Makes one request, and neither waits nor repeats it. */
  call<T>(request: (web: webApi.WebClient) => Promise<T>, tokenName?: string): Promise<T>;
  /** Returns the file's id. Nobody sees the file until its upload is completed. */
  upload(filename: string, bytes: Uint8Array): Promise<string>;
  download(address: string, maxBytes: number): Promise<Uint8Array>;
}

export async function createApi({ settings }: Host): Promise<Api> {
  const { SLACK_BOT_TOKEN: token, SLACK_PROXY } = settings;
  const slackApiUrl = settings.SLACK_API_ROOT || "https://slack.com/api";
  if (!/^https?:/.test(slackApiUrl) || !URL.canParse(slackApiUrl)) {
    throw new Error("SLACK_API_ROOT is not an address. Write it as https://HOST/api, or unset it.");
  }
  const root = new URL(slackApiUrl);
  const { fetch: send, dispatcherFor } = networkOf(settings, SLACK_PROXY);
  const proxy = await dispatcherFor(root);
  const once = { retryConfig: { retries: 0 }, rejectRateLimitedCalls: true };
  const options = { slackApiUrl, logger, fetch: send, timeout: 60_000, ...once };
  const web = new webApi.WebClient(token, options);
  const call: Api["call"] = (request, tokenName = "SLACK_BOT_TOKEN") =>
    request(web).catch((error) => Promise.reject(failure(error, tokenName)));
  return {
    options,
    proxy,
    call,
    async upload(filename, bytes) {
      const place = await call(({ files }) => files.getUploadURLExternal({ filename, length: bytes.length }));
      const init = { method: "POST", body: new Uint8Array(bytes), signal: AbortSignal.timeout(UPLOAD_TIMEOUT_MS) };
      const response = await send(place.upload_url ?? "", {
        ...init,
        headers: { "content-type": "application/octet-stream" },
      }).catch((error) => Promise.reject(unanswered("Slack", error)));
      await response.body?.cancel();
      if (!response.ok) throw new Error(`Slack answered HTTP ${response.status} when given the file.`);
      return place.file_id ?? "";
    },
    async download(address, maxBytes) {
      // Whoever shares an outside file chooses its address, and the token goes with the request.
      const { origin } = new URL(address);
      if (origin !== root.origin && !/^https:\/\/[\w.-]+\.slack(-gov)?\.com$/.test(origin)) {
        throw new Undeliverable("That file is not kept by Slack. Upload it instead.");
      }
      return downloadWithin("Slack", address, maxBytes, { authorization: `Bearer ${token}` }, send);
    },
  };
}

export function failure(error: unknown, tokenName: string): Error {
  if (error instanceof webApi.WebAPIRateLimitedError) {
    return new TryLater("Slack asked the bot to slow down.", error.retryAfter * 1_000);
  }
  if (error instanceof webApi.WebAPIRequestError) return unanswered("Slack", error);
  if (!(error instanceof webApi.WebAPIPlatformError)) {
    return new Error(`Slack failed: ${error instanceof Error ? error.message : "the connection closed"}.`);
  }
  const { error: code, needed } = error.data as { error: string; needed?: string };
  const said = `Slack refused the request (${code.slice(0, 100)}).`;
  if (WRONG_TOKEN.test(code)) return new CredentialsRefused(`${said} Copy ${tokenName} again from the app's settings.`);
  if (code === "missing_scope") {
    return new CredentialsRefused(`${said} Give ${tokenName} the scope ${needed}, and install the app again.`);
  }
  if (/^rate_?limited$/.test(code)) return new TryLater(said, 5_000);
  if (code === "invalid_blocks") return new MarkupRefused(said);
  if (HALF_DONE.test(code)) return new OutcomeUnknown(said);
  if (PASSING.test(code)) return new Error(said);
  return new Undeliverable(/not_in_channel|channel_not_found/.test(code) ? `${said} Invite the bot there.` : said);
}
