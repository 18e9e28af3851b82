import { accessToken } from "../access-token.ts";
import type { Host, OutgoingFile } from "../adapter.ts";
import { CredentialsRefused, OutcomeUnknown, TryLater, Undeliverable } from "../failures.ts";
import type { Network } from "../proxied.ts";
import { repeatable, unanswered } from "../transport.ts";

const TIMEOUT_MS = 30_000;
const UPLOAD_TIMEOUT_MS = 120_000;
const STALE_TOKEN = /^(InvalidAuthentication|invalidParameter\.token\.invalid|token\.notExisted|40014|42001)$/;

interface Answer {
  readonly code?: string;
  readonly message?: string;
  readonly errcode?: number;
  readonly errmsg?: string;
}

export interface Api {
  readonly clientId: string;
  readonly clientSecret: string;
  readonly robotCode: string;
  /** Tries the credentials. */
  signIn(): Promise<unknown>;
  /** The address of one socket, for 90 s. */
  ticket(topics: readonly string[]): Promise<string>;
  call<T>(method: string, path: string, body: object): Promise<T>;
  /** Returns the media id. */
  upload(type: "image" | "file", file: OutgoingFile): Promise<string>;
}

export function connectApi(settings: Host["settings"], { fetch }: Network): Api {
  const { DINGTALK_CLIENT_ID: clientId = "", DINGTALK_CLIENT_SECRET: clientSecret = "" } = settings;
  const base = (settings.DINGTALK_API_URL ?? "https://api.dingtalk.com").replace(/\/+$/, "");
  const oldBase = (settings.DINGTALK_OAPI_URL ?? "https://oapi.dingtalk.com").replace(/\/+$/, "");

  async function exchange<T>(url: string, init: RequestInit): Promise<T> {
    const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS), ...init }).catch((error: unknown) =>
      Promise.reject(unanswered("DingTalk", error)),
    );
    const answer = (await response.json().catch(() => undefined)) as Answer | undefined;
    if (!response.ok || answer?.errcode) throw failureOf(response.status, answer ?? {});
    if (!answer) throw new OutcomeUnknown("DingTalk's answer could not be read.");
    return answer as T;
  }

  function failureOf(status: number, answer: Answer): Error {
    const code = String(answer.code ?? answer.errcode ?? `HTTP ${status}`);
    const said = `DingTalk answered ${code}: ${answer.message ?? answer.errmsg ?? "no reason"}`;
    if (/invalidClientIdOrSecret|authFailed/i.test(code)) {
      return new CredentialsRefused("DingTalk refused the app. Check DINGTALK_CLIENT_ID and DINGTALK_CLIENT_SECRET.");
    }
    if (STALE_TOKEN.test(code)) {
      token.forget();
      return new TryLater(said, 1);
    }
    if (/QpsLimit|^90018$|^90002$/.test(code)) return new TryLater(said, 1000);
    if (status === 429 || /too\.?fast|too\.many/i.test(code)) return new TryLater(said, 60_000);
    if (/ApiCountLimit/.test(code)) return new Undeliverable(`${said}. The month's allowance of calls is used up.`);
    if (status === 401 || status === 403) {
      return new CredentialsRefused(`${said}. Give the app that permission, then publish a new version of it.`);
    }
    if (code === "unknown.send.result" || status === 504) return new OutcomeUnknown(said);
    return status >= 500 || code === "-1" ? new Error(said) : new Undeliverable(said);
  }

  const json = <T>(method: string, path: string, body: object, headers = {}): Promise<T> =>
    exchange<T>(`${base}/v1.0/${path}`, {
      method,
      headers: { "content-type": "application/json", accept: "application/json", ...headers },
      body: JSON.stringify(body),
    });

  const token = accessToken(async () => {
    const credentials = { appKey: clientId, appSecret: clientSecret };
    const answer = await json<{ accessToken: string; expireIn: number }>(
      "POST",
      "oauth2/accessToken",
      credentials,
    ).catch(repeatable);
    return { token: answer.accessToken, seconds: answer.expireIn };
  });

  return {
    clientId,
    clientSecret,
    robotCode: settings.DINGTALK_ROBOT_CODE ?? clientId,
    signIn: token.get,
    async ticket(topics) {
      const subscriptions = topics.map((topic) => ({ type: "CALLBACK", topic }));
      const body = { clientId, clientSecret, subscriptions, ua: "nanohermes" };
      const opened = await json<{ endpoint: string; ticket: string }>("POST", "gateway/connections/open", body);
      return `${opened.endpoint}?ticket=${encodeURIComponent(opened.ticket)}`;
    },
    call: async (method, path, body) => json(method, path, body, { "x-acs-dingtalk-access-token": await token.get() }),
    async upload(type, { name, mediaType, bytes }) {
      const body = new FormData();
      body.set("media", new Blob([new Uint8Array(bytes)], { type: mediaType }), name);
      const url = `${oldBase}/media/upload?${new URLSearchParams({ access_token: await token.get(), type })}`;
      const init = { method: "POST", body, signal: AbortSignal.timeout(UPLOAD_TIMEOUT_MS) };
      return (await exchange<{ media_id: string }>(url, init).catch(repeatable)).media_id;
    },
  };
}
