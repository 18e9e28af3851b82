// Slack's Web API, Socket Mode and signed requests, with the limits in https://docs.slack.dev.
import { createHmac } from "node:crypto";
import type { Place } from "@nanohermes/gateway/channels/adapter";
import { WebSocketServer } from "ws";
import { type Delivery, type FakeChat, type Fault, type Posted, RETRY_AFTER_SECONDS, type Said } from "./fake.ts";
import { type Exchange, formOf, serveLoopback } from "./loopback.ts";

const [BOT_TOKEN, APP_TOKEN, SECRET] = ["xoxb-dummy", "xapp-dummy", "dummy-signing-secret"];
const [BOT, PERSON, TEAM] = ["U0BOT", "U0ADA", "T0TEAM"];
const [DIRECT, GROUP] = ["D0ADA", "C0GENERAL"];
const USERS: Record<string, object> = {
  [PERSON]: { team_id: TEAM },
  U0GUEST: { team_id: TEAM, is_restricted: true },
  U0OUTSIDER: { team_id: "T0OTHER" },
};
/** Small, so that paging is tried. Slack may give fewer than were asked for. */
const PAGE = 2;

type Params = Record<string, string | undefined>;

interface Block {
  readonly text?: { text: string };
  readonly elements?: { text: { text: string }; value: string; action_id: string }[];
}

interface Message {
  readonly channel: string;
  readonly ts: string;
  readonly user: string;
  readonly thread_ts?: string;
  text: string;
  blocks?: Block[];
  readonly file?: Posted["file"];
}

export interface FakeSlack extends FakeChat {
  readonly group: Place;
  readonly thread: Place;
  /** `fields.user` may be U0GUEST or U0OUTSIDER, whose files come as through Slack Connect. */
  say(said: Said & { fields?: { user?: string } }): Promise<Required<Delivery>>;
  command(place: Place, command: string, text: string): Promise<Required<Delivery>>;
  posted(): Posted[];
  /** The next call of the method, or "upload" for a file's bytes, answers with this error, or else not at all. */
  failNext(method: string, error?: string): void;
  /** Asks for a new socket, as Slack does every few hours. */
  refresh(): void;
  /** Posts a signed body to the webhook, as if it had been signed `ageSeconds` ago. */
  request(body: string, options?: { ageSeconds?: number; secret?: string }): Promise<{ status: number; text: string }>;
}

class Refusal extends Error {}

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const buttonsOf = (message?: Pick<Message, "blocks">) =>
  message?.blocks?.flatMap((block) => block.elements ?? []) ?? [];

/** With `webhookUrl`, its settings choose HTTP over Socket Mode. It never retries an event, as after a long gap. */
export async function startFakeSlack({ webhookUrl }: { webhookUrl?: string } = {}): Promise<FakeSlack> {
  const messages: Message[] = [];
  const files = new Map<string, { name: string; bytes: Uint8Array }>();
  const acknowledged = new Set<string>();
  const details = new Map<string, object>();
  const failing = new Map<string, string | undefined>();
  let fault: Fault | undefined;
  let serial = 0;
  let requests: Promise<unknown> = Promise.resolve();
  const nextTs = () => `${Math.floor(Date.now() / 1_000)}.${String(++serial).padStart(6, "0")}`;

  async function deliver(type: string, payload: object, body: string): Promise<Required<Delivery>> {
    const envelope_id = `envelope${++serial}`;
    const repeat = () => {
      if (!webhookUrl) return [...sockets.clients].at(-1)?.send(JSON.stringify({ type, envelope_id, payload }));
      const send = () => fake.request(body).then(({ status }) => status === 200 && acknowledged.add(envelope_id));
      requests = requests.then(send).catch(() => {});
    };
    repeat();
    return { acknowledged: () => acknowledged.has(envelope_id), repeat };
  }

  function publish(fields: Omit<Message, "ts">): Promise<Required<Delivery>> {
    const message = { type: "message", ts: nextTs(), ...(fields.user === BOT && { bot_id: "B0BOT" }), ...fields };
    messages.push(message);
    const payload = { type: "event_callback", team_id: TEAM, event_id: `Ev${serial}`, event: message };
    return deliver("events_api", payload, JSON.stringify(payload));
  }

  function contentOf({ channel, text = "", blocks: written }: Params): Pick<Message, "text" | "blocks"> {
    if (channel !== DIRECT && channel !== GROUP) throw new Refusal("channel_not_found");
    if (!text && !written) throw new Refusal("no_text");
    if (!written) return { text };
    const blocks: Block[] = JSON.parse(written);
    const buttons = buttonsOf({ blocks });
    const fits = blocks.every(
      (block) => (block.text?.text.length ?? 0) <= 3_000 && (block.elements?.length ?? 0) <= 25,
    );
    const distinct = new Set(buttons.map((button) => button.action_id)).size === buttons.length;
    if (!fits || !distinct || buttons.some((button) => button.text.text.length > 75))
      throw new Refusal("invalid_blocks");
    return { text, blocks };
  }

  function pageOf(found: Message[], { cursor }: Params) {
    const end = Number(cursor ?? 0) + PAGE;
    const page = found.slice(end - PAGE, end).map((message) => ({ ...message, channel: undefined }));
    return { messages: page, response_metadata: { next_cursor: end < found.length ? String(end) : "" } };
  }

  function answer(method: string, params: Params, host?: string): object {
    const { channel = "", ts, thread_ts, oldest = "0" } = params;
    const here = messages.filter((message) => message.channel === channel);
    switch (method) {
      case "auth.test":
        return { user_id: BOT, user: "hermes", team: "Team", team_id: TEAM, bot_id: "B0BOT" };
      case "apps.connections.open":
        return { url: `ws://${host}/link` };
      case "users.info":
        return { user: { id: params.user, real_name: "Ada", locale: "en-GB", ...USERS[params.user ?? ""] } };
      case "chat.postMessage":
        void publish({
          channel,
          thread_ts,
          user: BOT,
          ...contentOf(params),
          text: params.text?.slice(0, 40_000) ?? "",
        });
        return { channel, ts: messages.at(-1)?.ts };
      case "chat.update": {
        const message = here.find((each) => each.ts === ts && each.user === BOT);
        if (!message) throw new Refusal("message_not_found");
        if (Buffer.byteLength(params.text ?? "") > 4_000) throw new Refusal("msg_too_long");
        return Object.assign(message, contentOf(params));
      }
      case "conversations.history":
        return pageOf(here.filter((each) => !each.thread_ts && each.ts > oldest).reverse(), params);
      case "conversations.replies":
        return pageOf(
          here.filter((each) => each.ts === ts || (each.thread_ts === ts && each.ts > oldest)),
          params,
        );
      case "files.info":
        if (!details.has(params.file ?? "")) throw new Refusal("file_not_found");
        return { file: details.get(params.file ?? "") };
      case "files.getUploadURLExternal":
        if (!params.filename || !Number(params.length)) throw new Refusal("invalid_arguments");
        files.set(`F${++serial}`, { name: params.filename, bytes: new Uint8Array() });
        return { file_id: `F${serial}`, upload_url: `${server.url}/upload/F${serial}` };
      case "files.completeUploadExternal": {
        const [{ id }] = JSON.parse(params.files ?? "");
        void publish({ channel: params.channel_id ?? "", thread_ts, user: BOT, text: "", file: files.get(id) });
        return { files: [{ id }] };
      }
      default:
        throw new Refusal("unknown_method");
    }
  }

  async function transfer(exchange: Exchange, direction: string, id: string): Promise<unknown> {
    const { request, response, body } = exchange;
    const file = files.get(id);
    if (!file) return response.writeHead(404).end();
    // Without the token, Slack answers with its sign-in page.
    if (direction === "files")
      return response.end(request.headers.authorization === `Bearer ${BOT_TOKEN}` ? file.bytes : "<html>");
    const [part] = request.headers["content-type"]?.startsWith("multipart/") ? (await formOf(exchange)).values() : [];
    file.bytes = part instanceof Blob ? new Uint8Array(await part.arrayBuffer()) : body;
    return response.end(`OK - ${file.bytes.length}`);
  }

  const server = await serveLoopback(async (exchange) => {
    const { request, response, url, body, json } = exchange;
    const [, area = "", method = ""] = url.pathname.split("/");
    const step = area === "api" ? method : area;
    const error = failing.get(step);
    if (failing.delete(step)) return error ? json({ ok: false, error }) : response.destroy();
    if (area !== "api") return transfer(exchange, area, method);
    const token = method === "apps.connections.open" ? APP_TOKEN : BOT_TOKEN;
    const failure = method === "chat.postMessage" ? fault : undefined;
    if (failure) fault = undefined;
    if (failure === "rate limit")
      return json({ ok: false, error: "ratelimited" }, 429, { "retry-after": `${RETRY_AFTER_SECONDS}` });
    try {
      if (request.headers.authorization !== `Bearer ${token}`) throw new Refusal("invalid_auth");
      const result = answer(method, Object.fromEntries(new URLSearchParams(String(body))), request.headers.host);
      return failure ? response.destroy() : json({ ok: true, ...result });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      json({ ok: false, error: error.message });
    }
  });
  const sockets = new WebSocketServer({ server: server.server });
  sockets.on("connection", (socket) => {
    socket.on("message", (data) => acknowledged.add(JSON.parse(String(data)).envelope_id));
    socket.send(JSON.stringify({ type: "hello", num_connections: sockets.clients.size }));
  });

  const fake: FakeSlack = {
    settings: {
      SLACK_BOT_TOKEN: BOT_TOKEN,
      SLACK_API_ROOT: `${server.url}/api`,
      ...(webhookUrl ? { SLACK_SIGNING_SECRET: SECRET } : { SLACK_APP_TOKEN: APP_TOKEN }),
    },
    wrongSettings: { SLACK_BOT_TOKEN: "xoxb-revoked" },
    personId: PERSON,
    direct: { chatId: DIRECT },
    group: { chatId: GROUP },
    thread: { chatId: GROUP, threadId: nextTs() },
    say({ place, text, mention, file, fields }) {
      const id = `F${++serial}`;
      if (file) files.set(id, file);
      const url_private_download = `${server.url}/files/${id}`;
      const shared = file && {
        id,
        name: file.name,
        mimetype: file.mediaType,
        size: file.bytes.length,
        url_private_download,
      };
      if (shared) details.set(id, shared);
      const stub = fields?.user === "U0OUTSIDER" && { id, mode: "file_access", file_access: "check_file_info" };
      return publish({
        channel: place.chatId,
        thread_ts: place.threadId,
        user: PERSON,
        text: (mention ? `<@${BOT}> ` : "") + escaped(text),
        ...(shared && { subtype: "file_share", files: [stub || shared] }),
        ...fields,
      });
    },
    command({ chatId }, command, text) {
      const payload = { command, text, channel_id: chatId, user_id: PERSON, team_id: TEAM, trigger_id: nextTs() };
      return deliver("slash_commands", payload, String(new URLSearchParams(payload)));
    },
    press(messageId, label) {
      const message = messages.find(({ ts }) => ts === messageId);
      const actions = [{ ...buttonsOf(message).find((button) => button.text.text === label), action_ts: nextTs() }];
      const payload = {
        type: "block_actions",
        user: { id: PERSON },
        channel: { id: message?.channel },
        message,
        actions,
      };
      return deliver("interactive", payload, String(new URLSearchParams({ payload: JSON.stringify(payload) })));
    },
    posted: () =>
      messages
        .filter(({ user }) => user === BOT)
        .map((message) => ({
          id: message.ts,
          place: { chatId: message.channel, threadId: message.thread_ts },
          text: message.text,
          file: message.file,
          buttons: buttonsOf(message).map((button) => button.text.text),
          pingsEveryone: /<!(channel|here|everyone)/.test(message.text),
        })),
    failNextSend(next) {
      fault = next;
    },
    failNext: (method, error) => void failing.set(method, error),
    refresh() {
      for (const socket of sockets.clients)
        socket.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
    },
    async request(body, { ageSeconds = 0, secret = SECRET } = {}) {
      const time = String(Math.floor(Date.now() / 1_000) - ageSeconds);
      const headers = {
        "content-type": body.startsWith("{") ? "application/json" : "application/x-www-form-urlencoded",
        "x-slack-request-timestamp": time,
        "x-slack-signature": `v0=${createHmac("sha256", secret).update(`v0:${time}:${body}`).digest("hex")}`,
      };
      const response = await fetch(webhookUrl ?? "", { method: "POST", headers, body });
      return { status: response.status, text: await response.text() };
    },
    async forge() {
      const event = { type: "message", channel: DIRECT, user: PERSON, ts: nextTs(), text: "hi" };
      return (await fake.request(JSON.stringify({ type: "event_callback", event }), { secret: "guess" })).status;
    },
    connections: () => sockets.clients.size,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      return server.close();
    },
  };
  return fake;
}
