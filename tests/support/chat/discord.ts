// Discord's HTTP API and gateway, version 10, with the limits in https://discord.com/developers/docs.
import type { Place } from "@nanohermes/gateway/channels/adapter";
import { type WebSocket, WebSocketServer } from "ws";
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

const TOKEN = "dummy.discord.token";
const BOT = { id: "100000000000000001", username: "hermes", bot: true };
const PERSON = { id: "100000000000000002", username: "ada", global_name: "Ada" };
const GUILD = "200000000000000000";
const [DIRECT, GROUP, THREAD] = ["300000000000000001", "300000000000000002", "300000000000000003"] as const;
export const BOT_ROLE = "400000000000000001";
const INTENTS = { guildMessages: 1 << 9, directMessages: 1 << 12, messageContent: 1 << 15 };
const EPHEMERAL = 64;
const DEFERRED_MESSAGE = 5;

interface Body {
  readonly type?: number;
  readonly content?: string;
  readonly nonce?: string;
  readonly enforce_nonce?: boolean;
  readonly allowed_mentions?: { parse?: string[] };
  readonly components?: { components: { label: string; custom_id: string }[] }[];
  readonly file?: Posted["file"];
  readonly data?: { content?: string; flags?: number };
}

interface Message extends Body {
  readonly id: string;
  readonly channel_id: string;
  readonly author: { id: string };
}

interface Command {
  readonly name: string;
  readonly description: string;
}

export interface FakeDiscord extends FakeChat {
  readonly group: Place;
  readonly thread: Place;
  commands: Command[];
  /** Whether Message Content Intent is on. */
  mayReadContent: boolean;
  /** How many sessions have been started. */
  readonly sessions: () => number;
  say(said: Said & { fields?: object }): Delivery;
  /** `shown` is what its sender alone sees in answer. */
  command(place: Place, name: string, text?: string): Delivery & { shown(): string | undefined };
  posted(): Posted[];
  /** Closes the sockets. The session cannot be resumed. */
  drop(): void;
}

class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

function check(valid: boolean, field: string): void {
  if (!valid) throw new Refusal(400, `Invalid Form Body: ${field}`);
}

const channelOf = (place: Place) => place.threadId ?? place.chatId;
const placeOf = (id: string): Place => (id === THREAD ? { chatId: GROUP, threadId: id } : { chatId: id });
const buttonsOf = (body: Body | undefined) => body?.components?.flatMap((row) => row.components) ?? [];

export async function startFakeDiscord(): Promise<FakeDiscord> {
  const messages: Message[] = [];
  const files = new Map<string, FakeFile>();
  const answered = new Map<string, Body>();
  const sessions = new Map<WebSocket, { intents: number; sequence: number }>();
  let started = 0;
  let fault: Fault | undefined;
  let lastId = 0n;

  function nextId(): string {
    const now = BigInt(Date.now() - 1_420_070_400_000) << 22n;
    lastId = now > lastId ? now : lastId + 1n;
    return String(lastId);
  }

  function dispatch(t: string, d: object, intent = 0): void {
    for (const [socket, session] of sessions) {
      if ((session.intents & intent) === intent) socket.send(JSON.stringify({ op: 0, t, d, s: ++session.sequence }));
    }
  }

  function announce(message: Message): void {
    if (message.channel_id === DIRECT) dispatch("MESSAGE_CREATE", message, INTENTS.directMessages);
    else dispatch("MESSAGE_CREATE", { ...message, guild_id: GUILD }, INTENTS.guildMessages);
  }

  function create(channel_id: string, author: Message["author"], fields: object): Message {
    const blank = { type: 0, content: "", mentions: [], attachments: [], embeds: [] };
    const message = { ...blank, id: nextId(), channel_id, author, ...fields };
    messages.push(message);
    announce(message);
    return message;
  }

  function guild() {
    const channel = (id: string) => ({ id, last_message_id: messages.findLast((each) => each.channel_id === id)?.id });
    return {
      id: GUILD,
      name: "Team",
      roles: [{ id: BOT_ROLE, name: "hermes", permissions: "0", tags: { bot_id: BOT.id } }],
      channels: [{ ...channel(GROUP), type: 0, name: "general" }],
      threads: [{ ...channel(THREAD), type: 11, name: "plans", parent_id: GROUP }],
    };
  }

  function validate(body: Body): void {
    if (!body.content?.trim() && !body.file) throw new Refusal(400, "Cannot send an empty message");
    if ((body.file?.bytes.length ?? 0) > 20 * 2 ** 20) throw new Refusal(413, "Request entity too large");
    check((body.content ?? "").length <= 2_000, "content");
    check((body.nonce ?? "").length <= 25, "nonce");
    const rows = body.components ?? [];
    check(rows.length <= 5 && rows.every(({ components: { length } }) => length >= 1 && length <= 5), "components");
    for (const { label, custom_id } of buttonsOf(body)) check(label.length <= 80 && custom_id.length <= 100, "button");
  }

  function inChannel(method: string, channelId: string, path: string, body: Body, query: URLSearchParams): unknown {
    if (![DIRECT, GROUP, THREAD].some((id) => id === channelId)) throw new Refusal(404, "Unknown Channel");
    const here = messages.filter((message) => message.channel_id === channelId);
    if (path === "typing") return undefined;
    if (method === "GET") {
      const limit = Number(query.get("limit") ?? 50);
      check(limit <= 100, "limit");
      return here
        .filter(({ id }) => BigInt(id) > BigInt(query.get("after") ?? 0))
        .slice(0, limit)
        .reverse();
    }
    validate(body);
    if (method === "POST") {
      const earlier = body.enforce_nonce && here.find((message) => message.nonce === body.nonce);
      return earlier || create(channelId, BOT, body);
    }
    const edited = here.find(({ id, author }) => path === `messages/${id}` && author === BOT);
    if (!edited) throw new Refusal(404, "Unknown Message");
    return Object.assign(edited, { allowed_mentions: undefined }, body);
  }

  function answer({ request: { method = "", headers }, url }: Exchange, body: Body): unknown {
    const path = decodeURIComponent(url.pathname).replace("/api/v10/", "");
    const [, interaction] = /^interactions\/(\d+)\/secret\1\/callback$/.exec(path) ?? [];
    if (interaction) {
      if (answered.has(interaction)) throw new Refusal(400, "Interaction has already been acknowledged");
      return void answered.set(interaction, body);
    }
    const [, edited] = new RegExp(`^webhooks/${BOT.id}/secret(\\d+)/messages/@original$`).exec(path) ?? [];
    if (edited && method === "PATCH") {
      const response = answered.get(edited);
      if (!response) throw new Refusal(404, "Unknown Webhook");
      validate(body);
      answered.set(edited, { data: { ...response.data, content: body.content } });
      return body;
    }
    if (headers.authorization !== `Bot ${TOKEN}`) throw new Refusal(401, "401: Unauthorized");
    const [, channelId, rest] = /^channels\/(\d+)\/(.+)$/.exec(path) ?? [];
    if (channelId && rest) return inChannel(method, channelId, rest, body, url.searchParams);
    if (path === "users/@me" || path === "applications/@me") return BOT;
    const session_start_limit = { total: 1_000, remaining: 1_000 - started, reset_after: 1_000, max_concurrency: 1 };
    if (path === "gateway/bot") return { url: `ws://${headers.host}/gateway`, shards: 1, session_start_limit };
    if (path !== `applications/${BOT.id}/commands`) throw new Refusal(404, "404: Not Found");
    const commands = body as Command[];
    check(commands.length <= 100, "commands");
    for (const { name, description } of commands)
      check(/^[a-z\d_-]{1,32}$/.test(name) && /^.{1,100}$/.test(description), name);
    fake.commands = commands;
    return commands;
  }

  const server = await serveLoopback(async (exchange) => {
    const { request, response, url, json } = exchange;
    if (files.has(url.pathname)) return response.end(files.get(url.pathname)?.bytes);
    const failure = request.method === "POST" && url.pathname.endsWith("/messages") ? fault : undefined;
    if (failure) fault = undefined;
    if (failure === "rate limit") {
      const wait = String(RETRY_AFTER_SECONDS);
      const headers = { "retry-after": wait, "x-ratelimit-remaining": "0", "x-ratelimit-reset-after": wait };
      return json({ message: "You are being rate limited.", retry_after: Number(wait), global: false }, 429, headers);
    }
    try {
      const result = answer(exchange, await bodyOf(exchange));
      if (failure) return response.destroy();
      return result === undefined ? response.writeHead(204).end() : json(result);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      json({ message: error.message, code: 0 }, error.status);
    }
  });
  const gateway = new WebSocketServer({ server: server.server });
  gateway.on("connection", (socket, { headers }) => {
    socket.on("close", () => sessions.delete(socket));
    socket.on("message", (data) => {
      const { op, d } = JSON.parse(String(data));
      if (op === 1) socket.send(JSON.stringify({ op: 11 }));
      if (op === 6) socket.send(JSON.stringify({ op: 9, d: false }));
      if (op !== 2) return;
      if (d.token !== TOKEN) return socket.close(4004);
      if (d.intents & INTENTS.messageContent && !fake.mayReadContent) return socket.close(4014);
      sessions.set(socket, { intents: d.intents, sequence: 2 });
      const session = { session_id: `session${++started}`, resume_gateway_url: `ws://${headers.host}/resume` };
      const ready = { ...session, user: BOT, application: { id: BOT.id }, guilds: [{ id: GUILD, unavailable: true }] };
      socket.send(JSON.stringify({ op: 0, s: 1, t: "READY", d: ready }));
      socket.send(JSON.stringify({ op: 0, s: 2, t: "GUILD_CREATE", d: guild() }));
    });
    socket.send(JSON.stringify({ op: 10, d: { heartbeat_interval: 41_250 } }));
  });

  function interact(channelId: string, fields: object) {
    const id = nextId();
    const who = channelId === DIRECT ? { user: PERSON } : { guild_id: GUILD, member: { user: PERSON, roles: [] } };
    const channel = { id: channelId, type: { [DIRECT]: 1, [THREAD]: 11 }[channelId] ?? 0 };
    const base = {
      id,
      application_id: BOT.id,
      token: `secret${id}`,
      locale: "zh-CN",
      entitlements: [],
      authorizing_integration_owners: {},
    };
    dispatch("INTERACTION_CREATE", { ...base, channel, ...who, ...fields });
    function shown(): string | undefined {
      const { type, data } = answered.get(id) ?? {};
      if (data?.flags !== EPHEMERAL) return undefined;
      return type === DEFERRED_MESSAGE ? "thinking" : data.content;
    }
    return { acknowledged: () => answered.has(id), shown };
  }

  const fake: FakeDiscord = {
    settings: { DISCORD_BOT_TOKEN: TOKEN, DISCORD_API_ROOT: `${server.url}/api` },
    wrongSettings: { DISCORD_BOT_TOKEN: "revoked.discord.token" },
    personId: PERSON.id,
    direct: placeOf(DIRECT),
    group: placeOf(GROUP),
    thread: placeOf(THREAD),
    commands: [],
    mayReadContent: true,
    sessions: () => started,
    say({ place, text, mention, file, fields }) {
      const path = `/attachments/${nextId()}`;
      if (file) files.set(path, file);
      const attached = file && {
        id: nextId(),
        filename: file.name,
        content_type: file.mediaType,
        size: file.bytes.length,
      };
      const message = create(channelOf(place), PERSON, {
        content: mention ? `<@${BOT.id}> ${text}` : text,
        mentions: mention ? [BOT] : [],
        attachments: attached ? [{ ...attached, url: server.url + path }] : [],
        ...fields,
      });
      return { repeat: () => announce(message) };
    },
    command: (place, name, value) =>
      interact(channelOf(place), {
        type: 2,
        data: { type: 1, name, options: value ? [{ type: 3, name: "text", value }] : [] },
      }),
    press(messageId, label) {
      const message = messages.find(({ id }) => id === messageId);
      const custom_id = buttonsOf(message).find((button) => button.label === label)?.custom_id;
      return interact(message?.channel_id ?? "", { type: 3, message, data: { component_type: 2, custom_id } });
    },
    posted: () =>
      messages
        .filter(({ author }) => author === BOT)
        .map(({ id, channel_id, content: text = "", allowed_mentions, ...rest }) => ({
          id,
          place: placeOf(channel_id),
          text,
          file: rest.file,
          buttons: buttonsOf(rest).map(({ label }) => label),
          pingsEveryone: /@(everyone|here)/.test(text) && (allowed_mentions?.parse?.includes("everyone") ?? true),
        })),
    failNextSend(next) {
      fault = next;
    },
    drop() {
      sessions.clear();
      for (const socket of gateway.clients) socket.close(4009);
    },
    connections: () => gateway.clients.size,
    close() {
      for (const socket of gateway.clients) socket.terminate();
      return server.close();
    },
  };
  return fake;
}

async function bodyOf(exchange: Exchange): Promise<Body> {
  if (!exchange.request.headers["content-type"]?.startsWith("multipart/"))
    return JSON.parse(String(exchange.body) || "{}");
  const form = await formOf(exchange);
  const upload = form.get("files[0]") as File;
  const file = { name: upload.name, bytes: new Uint8Array(await upload.arrayBuffer()) };
  // Discord does not echo a file's bytes.
  Object.defineProperty(file, "toJSON", { value: () => undefined });
  return { ...JSON.parse(String(form.get("payload_json"))), file };
}
