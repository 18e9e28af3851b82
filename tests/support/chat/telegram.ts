// A Bot API server that refuses what https://core.telegram.org/bots/api says Telegram refuses.
import { setTimeout as sleep } from "node:timers/promises";
import type { Place } from "@nanohermes/gateway/channels/adapter";
import {
  type Delivery,
  type FakeChat,
  type FakeFile,
  type Fault,
  type Posted,
  RETRY_AFTER_SECONDS,
  type Said,
} from "./fake.ts";
import { type Exchange, formOf, serveLoopback } from "./loopback.ts";

const TOKEN = "7000:dummy-telegram-token";
const BOT = { id: 7000, is_bot: true, first_name: "Hermes", username: "hermes_bot" };
const PERSON = 4242;
const UPLOADS = ["sendDocument", "sendPhoto", "sendVoice", "sendAudio", "sendVideo"];

interface Key {
  readonly text: string;
  readonly callback_data: string;
}

export interface Params {
  readonly chat_id?: string | number;
  readonly message_id?: number;
  readonly message_thread_id?: string | number;
  readonly text?: string;
  readonly parse_mode?: string;
  readonly reply_markup?: { inline_keyboard: Key[][] };
  readonly reply_parameters?: { message_id: number };
  readonly offset?: number;
  readonly timeout?: number;
  readonly url?: string;
  readonly secret_token?: string;
  readonly file_id?: string;
  readonly commands?: { command: string; description: string }[];
  readonly language_code?: string;
  readonly file?: Posted["file"];
}

export interface TelegramSaid extends Said {
  /** By default the chat's own id in a private chat, and `personId` in a group, whose id is negative. */
  readonly from?: string;
  /** More fields of the message, as Telegram spells them. */
  readonly fields?: object;
}

interface TelegramPosted extends Posted {
  /** The addresses behind its words. */
  readonly links: string[];
}

export interface FakeTelegram extends FakeChat {
  readonly url: string;
  readonly group: Place;
  readonly thread: Place;
  /** Every call that had the right token. */
  readonly calls: { method: string; params: Params }[];
  /** Runs before each call. Throw a `Refusal` to refuse it, or return a fault for a send. */
  intercept: (method: string, params: Params) => Fault | undefined;
  say(said: TelegramSaid): Required<Delivery>;
  press(messageId: string, label: string, from?: string): void;
  posted(): TelegramPosted[];
  failNextSend(fault: Fault): void;
  connections(): number;
}

export class Refusal extends Error {
  readonly code: number;
  readonly parameters: object | undefined;

  constructor(code: number, description: string, parameters?: object) {
    super(description);
    this.code = code;
    this.parameters = parameters;
  }
}

export const floodWait = (seconds: number) =>
  new Refusal(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds });
const bad = (reason: string) => new Refusal(400, `Bad Request: ${reason}`);

/** With `webhookUrl`, its settings choose the webhook over polling. */
export async function startFakeTelegram({ webhookUrl }: { webhookUrl?: string } = {}): Promise<FakeTelegram> {
  let pending: { update_id: number }[] = [];
  const messages = new Map<string, TelegramPosted & { keys: Key[]; source: string }>();
  const files = new Map<string, FakeFile>();
  let lastUpdate = 500;
  let lastMessage = 0;
  let fault: Fault | undefined;
  let poll: { wake(): void; terminate(): void } | undefined;
  let webhook: Params | undefined;
  let pushing = false;

  const post = (url: string, secret: string, update: object) =>
    fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", "x-telegram-bot-api-secret-token": secret },
      body: JSON.stringify(update),
    }).then(
      (response) => response.arrayBuffer().then(() => response.status),
      () => 0,
    );

  async function push(): Promise<void> {
    if (pushing) return;
    pushing = true;
    while (webhook?.url && pending[0]) {
      const update = pending[0];
      if ((await post(webhook.url, webhook.secret_token ?? "", update)) !== 200) await sleep(50);
      else pending = pending.filter((each) => each !== update);
    }
    pushing = false;
  }

  function deliver(content: object): Required<Delivery> {
    const update = { update_id: ++lastUpdate, ...content };
    const repeat = () => {
      if (!pending.includes(update)) pending.push(update);
      poll?.wake();
      void push();
    };
    repeat();
    return { acknowledged: () => !pending.includes(update), repeat };
  }

  async function getUpdates({ offset = 0, timeout = 0 }: Params, { response }: Exchange) {
    if (webhook) throw new Refusal(409, "Conflict: can't use getUpdates method while webhook is active");
    poll?.terminate();
    pending = pending.filter((update) => update.update_id >= offset);
    if (pending.length > 0 || timeout === 0) return pending.slice(0, 100);
    const conflict =
      "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running";
    let mine: typeof poll;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((wake, reject) => {
      poll = mine = { wake, terminate: () => reject(new Refusal(409, conflict)) };
      timer = setTimeout(wake, timeout * 1_000);
      response.on("close", wake);
    }).finally(() => {
      clearTimeout(timer);
      if (poll === mine) poll = undefined;
    });
    return pending.slice(0, 100);
  }

  function keep(params: Params, id = String(++lastMessage)) {
    if (!/^-?\d+$/.test(String(params.chat_id))) throw bad("chat not found");
    const threadId = params.message_thread_id?.toString();
    const place = messages.get(id)?.place ?? { chatId: String(params.chat_id), ...(threadId && { threadId }) };
    const text = params.file ? "" : textOf(params);
    const keys = params.reply_markup?.inline_keyboard.flat() ?? [];
    if (keys.some((key) => !key.callback_data || Buffer.byteLength(key.callback_data) > 64)) {
      throw bad("BUTTON_DATA_INVALID");
    }
    const source = JSON.stringify([params.text, keys]);
    if (messages.get(id)?.source === source) throw bad("message is not modified");
    const buttons = keys.map((key) => key.text);
    messages.set(id, { id, place, text, keys, source, buttons, links: linksOf(params), file: params.file });
    return { ...envelope(place, id), from: BOT, text };
  }

  function answer(method: string, params: Params, exchange: Exchange): unknown {
    if (method === "sendMessage" || UPLOADS.includes(method)) {
      if (method === "sendPhoto" && (params.file?.bytes.length ?? 0) > 10 * 2 ** 20)
        throw bad("file is too big for a photo");
      return keep(params);
    }
    switch (method) {
      case "getMe":
        return BOT;
      case "getUpdates":
        return getUpdates(params, exchange);
      case "editMessageText":
        if (messages.get(String(params.message_id))?.place.chatId !== String(params.chat_id)) {
          throw bad("message to edit not found");
        }
        return keep(params, String(params.message_id));
      case "getFile":
        if (!files.has(params.file_id ?? "")) throw bad("invalid file_id");
        if ((files.get(params.file_id ?? "")?.bytes.length ?? 0) > 20 * 2 ** 20) throw bad("file is too big");
        return { file_id: params.file_id, file_path: `documents/${params.file_id}` };
      case "setWebhook":
        if (!/^[\w-]{1,256}$/.test(params.secret_token ?? "-")) throw bad("secret token contains unallowed characters");
        webhook = params;
        void push();
        return true;
      case "deleteWebhook":
        webhook = undefined;
        return true;
      case "getWebhookInfo":
        return { url: webhook?.url ?? "", pending_update_count: pending.length };
      case "setMyCommands":
        if ((params.commands?.length ?? 0) > 100) throw bad("BOT_COMMANDS_TOO_MUCH");
        // This limit is not documented. Other bots have met it.
        if (Buffer.byteLength(params.commands?.map((each) => each.description).join("") ?? "") > 5_000) {
          throw bad("BOT_COMMANDS_TOO_MUCH");
        }
        for (const { command, description } of params.commands ?? []) {
          if (!/^[a-z\d_]{1,32}$/.test(command) || !/^.{1,256}$/s.test(description)) throw bad("BOT_COMMAND_INVALID");
        }
        return true;
      case "sendChatAction":
      case "answerCallbackQuery":
        return true;
      default:
        throw new Refusal(404, "Not Found");
    }
  }

  const server = await serveLoopback(async (exchange) => {
    const { url, response, json } = exchange;
    const [, download, token, method = ""] = /^(\/file)?\/bot([^/]*)\/(.*)$/.exec(url.pathname) ?? [];
    try {
      if (token !== TOKEN) throw new Refusal(401, "Unauthorized");
      if (download) return response.end(files.get(method.replace("documents/", ""))?.bytes);
      const params = await paramsOf(exchange);
      fake.calls.push({ method, params });
      let failure = fake.intercept(method, params);
      if (fault && (method === "sendMessage" || UPLOADS.includes(method))) [failure, fault] = [fault, undefined];
      if (failure === "rate limit") throw floodWait(RETRY_AFTER_SECONDS);
      const result = await answer(method, params, exchange);
      return failure === "lost answer" ? response.destroy() : json({ ok: true, result });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      json({ ok: false, error_code: error.code, description: error.message, parameters: error.parameters }, error.code);
    }
  });

  function messageOf({ place, text: words, mention, file, from, fields }: TelegramSaid) {
    const text = mention ? `@${BOT.username} ${words}` : words;
    const entities = Array.from(text.matchAll(/^\/\w+(@\w+)?|(?<!\w)@\w+/g), ({ 0: found, index }) => ({
      type: found[0] === "/" ? "bot_command" : "mention",
      offset: index,
      length: found.length,
    }));
    const base = { ...envelope(place, String(++lastMessage)), from: userOf(place, from) };
    if (!file) return { ...base, ...(text && { text, entities }), ...fields };
    const stored = { file_id: `file${lastMessage}`, file_size: file.bytes.length };
    files.set(stored.file_id, file);
    const media =
      file.mediaType === "audio/ogg"
        ? { voice: { ...stored, mime_type: file.mediaType, duration: 1 } }
        : file.mediaType === "image/jpeg"
          ? { photo: [{ file_id: "thumbnail" }, stored] }
          : { document: { ...stored, file_name: file.name, mime_type: file.mediaType } };
    return { ...base, ...media, ...(text && { caption: text, caption_entities: entities }), ...fields };
  }

  const fake: FakeTelegram = {
    url: server.url,
    settings: {
      TELEGRAM_BOT_TOKEN: TOKEN,
      TELEGRAM_API_ROOT: server.url,
      ...(webhookUrl && { TELEGRAM_WEBHOOK_URL: webhookUrl }),
    },
    wrongSettings: { TELEGRAM_BOT_TOKEN: "7000:revoked" },
    personId: String(PERSON),
    direct: { chatId: String(PERSON) },
    group: { chatId: "-1001" },
    thread: { chatId: "-1002", threadId: "77" },
    calls: [],
    intercept: () => undefined,
    say: (said) => deliver({ message: messageOf(said) }),
    press(messageId, label, from) {
      const { place, keys = [] } = messages.get(messageId) ?? {};
      const data = keys.find((key) => key.text === label)?.callback_data;
      if (!place || !data) throw new Error(`Message ${messageId} has no button "${label}".`);
      const message = { ...envelope(place, messageId), from: BOT };
      deliver({ callback_query: { id: `press${lastUpdate}`, from: userOf(place, from), message, data } });
    },
    posted: () => [...messages.values()],
    failNextSend(next) {
      fault = next;
    },
    forge: () =>
      post(webhookUrl ?? "", "guess", { update_id: 1, message: messageOf({ place: fake.direct, text: "hi" }) }),
    connections: () => (poll ? 1 : 0),
    close() {
      webhook = undefined;
      return server.close();
    },
  };
  return fake;
}

const isGroup = ({ chatId }: Place) => chatId.startsWith("-");

function userOf(place: Place, from?: string) {
  const id = Number(from ?? (isGroup(place) ? PERSON : place.chatId));
  return { id, is_bot: false, first_name: "Ada", username: `ada${id}`, language_code: "en" };
}

function envelope(place: Place, messageId: string) {
  const kind = isGroup(place) ? { type: "supergroup", title: "Team" } : { type: "private", first_name: "Ada" };
  const topic = Number(place.threadId);
  return {
    message_id: Number(messageId),
    date: Math.floor(Date.now() / 1_000),
    chat: { id: Number(place.chatId), ...kind },
    ...(place.threadId && {
      message_thread_id: topic,
      is_topic_message: true,
      reply_to_message: { message_id: topic, from: BOT, forum_topic_created: { name: "Plans" } },
    }),
  };
}

async function paramsOf(exchange: Exchange): Promise<Params> {
  const { request, body } = exchange;
  if (!request.headers["content-type"]?.startsWith("multipart/")) return JSON.parse(body.toString() || "{}");
  // grammY's headers are looser than Node's parser allows, and Telegram takes them.
  const strict = body
    .toString("latin1")
    .replace(
      /^content-disposition:form-data;name="(.*?)"(?:;filename=(.*))?\r$/gm,
      (_, name, file) => `Content-Disposition: form-data; name="${name}"${file ? `; filename="${file}"` : ""}\r`,
    );
  const params: Record<string, unknown> = {};
  for (const [name, value] of await formOf({ ...exchange, body: Buffer.from(strict, "latin1") })) {
    if (typeof value === "string") params[name] = value.startsWith("{") ? JSON.parse(value) : value;
    else params.file = { name: value.name, bytes: new Uint8Array(await value.arrayBuffer()) };
  }
  return params;
}

function textOf({ text = "", parse_mode }: Params): string {
  const shown = parse_mode === "HTML" ? withoutTags(text) : text;
  if (/\p{Cs}/u.test(shown)) throw bad("text must be encoded in UTF-8");
  if (!shown.trim()) throw bad("message text is empty");
  if (shown.length > 4_096) throw bad("message is too long");
  return shown;
}

/** Telegram keeps the first 100 pieces of formatting, and drops the rest without a word. */
function linksOf({ text = "", parse_mode }: Params): string[] {
  const tags = parse_mode === "HTML" ? (text.replaceAll("<pre>", "").match(/<[a-z][^>]*>/g) ?? []) : [];
  return tags.slice(0, 100).flatMap((tag) => /href="(.*)"/.exec(tag)?.[1] ?? []);
}

const TAG = /^<(\/?)(b|strong|i|em|u|ins|s|strike|del|a|code|pre|blockquote|tg-spoiler)(?: [a-z]+="[^"]*")?>$/;
const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"' };

function withoutTags(html: string): string {
  const open: string[] = [];
  const text = html.replace(/<[^>]*>?|&(?:lt|gt|amp|quot);/g, (found) => {
    if (found[0] === "&") return ENTITIES[found] ?? found;
    const [, closing, name] = TAG.exec(found) ?? [];
    if (!name) throw bad(`can't parse entities: Unsupported start tag ${found}`);
    if (!closing) open.push(name);
    else if (open.pop() !== name) throw bad("can't parse entities: Unmatched end tag");
    return "";
  });
  if (open.length > 0) throw bad("can't parse entities: Can't find end tag corresponding to start tag");
  return text;
}
