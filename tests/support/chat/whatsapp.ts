// WhatsApp Web. Its handshake checks WhatsApp's own certificate, so the socket itself is replaced. What passes through
// it is still built, encoded and encrypted by Baileys, and the order of events is that of Baileys's source.
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { readFile } from "node:fs/promises";
import type { Host, Platform } from "@nanohermes/gateway/channels/adapter";
import { type MakeSocket, openWhatsApp, type Socket } from "@nanohermes/gateway/channels/whatsapp/adapter";
import { whatsapp } from "@nanohermes/gateway/channels/whatsapp/index";
import {
  type AnyMessageContent,
  type AuthenticationState,
  downloadContentFromMessage,
  generateWAMessage,
  proto,
  type UserFacingSocketConfig,
  type WAMessage,
} from "baileys";
import type { FakeChat, Fault, Posted } from "./fake.ts";
import { serveLoopback } from "./loopback.ts";

export const OWN = { number: "15550100001@s.whatsapp.net", lid: "90000000000001@lid" };
export const FRIEND = { number: "15550100002@s.whatsapp.net", lid: "90000000000002@lid" };
const GROUP = "120363000000000001@g.us";

export interface FakeWhatsApp extends FakeChat {
  readonly makeSocket: MakeSocket;
  /** What each socket was made with. */
  readonly configs: UserFacingSocketConfig[];
  /** What the adapter has asked to be shown. */
  readonly shownCodes: (string | undefined)[];
  scan(code: string | undefined): Promise<void>;
  deliver(key: WAMessage["key"], message: proto.IMessage): void;
  /** WhatsApp refuses a message only after the send has ended. */
  refuse(id: string, code: string): void;
  /** With one of WhatsApp's codes. */
  hangUp(statusCode: number): void;
}

const running = new Map<string | undefined, FakeWhatsApp>();

/** The real platform, but for its socket, which is that of the fake that the settings name. */
export const whatsappOnFakeSocket: Platform = {
  ...whatsapp,
  async open(host: Host) {
    const fake = running.get(host.settings.WHATSAPP_MEDIA_URL);
    if (!fake) throw new Error("WHATSAPP_MEDIA_URL is not that of a running fake.");
    const showLinkCode: Host["showLinkCode"] = (code) => {
      fake.shownCodes.push(code);
      return host.showLinkCode(code);
    };
    if (fake.configs.length === 0 && host.settings.WHATSAPP_FAKE_LINKED) await linkBeforehand(host, fake);
    return openWhatsApp({ ...host, showLinkCode }, fake.makeSocket);
  },
};

async function linkBeforehand(host: Host, fake: FakeWhatsApp): Promise<void> {
  const linked = new AbortController();
  const showLinkCode = async (code?: string) => (code ? fake.scan(code) : undefined);
  await openWhatsApp({ ...host, showLinkCode }, fake.makeSocket).run(linked.signal, () => linked.abort());
}

const boom = (statusCode: number, message: string) => Object.assign(new Error(message), { output: { statusCode } });
const overTheWire = (message: proto.IMessage) => proto.Message.decode(proto.Message.encode(message).finish());
const SESSION = Buffer.from([0, 1, 254, 255]);

export async function startFakeWhatsApp({ linked = true } = {}): Promise<FakeWhatsApp> {
  const media = new Map<string, Buffer>();
  const posted: Posted[] = [];
  const waiting: WAMessage[] = [];
  const configs: UserFacingSocketConfig[] = [];
  let device: string | undefined;
  let fault: Fault | undefined;
  let current: { events: EventEmitter; auth: AuthenticationState; open: boolean; code: string } | undefined;

  const loopback = await serveLoopback(({ url, response }) => {
    const bytes = media.get(url.pathname);
    response.writeHead(bytes ? 200 : 404).end(bytes);
  });

  function build(jid: string, content: AnyMessageContent, messageId?: string): Promise<WAMessage> {
    return generateWAMessage(jid, content, {
      userJid: OWN.number,
      messageId,
      getUrlInfo: async (url) => ({ "canonical-url": url, "matched-text": url, title: "A preview was fetched" }),
      async upload(file) {
        const directPath = `/v/t62/${randomUUID()}.enc`;
        media.set(directPath, await readFile(file));
        return { directPath, mediaUrl: loopback.url + directPath };
      },
    });
  }

  function close(error?: Error, socket = current): void {
    if (!socket || socket !== current) return;
    current = undefined;
    socket.events.emit("connection.update", { connection: "close", lastDisconnect: { error, date: new Date() } });
    socket.events.removeAllListeners();
  }

  const deviceOf = ({ creds }: AuthenticationState) => Buffer.from(creds.noiseKey.private).toString("hex");

  async function greet(socket: NonNullable<typeof current>): Promise<void> {
    const { auth, events } = socket;
    if (!auth.creds.me) return void events.emit("connection.update", { qr: socket.code });
    const session = (await auth.keys.get("session", ["phone"])).phone;
    if (deviceOf(auth) !== device || !session || !SESSION.equals(session))
      return close(boom(401, "Connection Failure"), socket);
    socket.open = true;
    events.emit("connection.update", { connection: "open" });
    if (waiting.length > 0) events.emit("messages.upsert", { type: "append", messages: waiting.splice(0) });
  }

  const makeSocket: MakeSocket = (config) => {
    configs.push(config);
    close(boom(440, "Stream Errored (conflict)"));
    const socket = { events: new EventEmitter(), auth: config.auth, open: false, code: `2@${randomUUID()}` };
    current = socket;
    setImmediate(() => void greet(socket));
    return {
      ev: socket.events as unknown as Socket["ev"],
      ws: new EventEmitter(),
      signalRepository: { lidMapping: { getPNForLID: async (lid) => (lid === FRIEND.lid ? FRIEND.number : null) } },
      end: async (error) => close(error, socket),
      sendPresenceUpdate: async () => {},
      async sendMessage(jid, content, options) {
        const failing = fault;
        fault = undefined;
        if (current !== socket) throw boom(428, "Connection Closed");
        if (failing === "rate limit") throw Object.assign(boom(500, "rate-overlimit"), { data: 429 });
        const sent = await build(jid, content, options?.messageId);
        const { extendedTextMessage: written, documentMessage: document } = overTheWire(sent.message ?? {});
        if (written?.title) throw new Error(written.title);
        const sealed = document && { mediaKey: document.mediaKey, url: document.url };
        const bytes = sealed && Buffer.concat(await (await downloadContentFromMessage(sealed, "document")).toArray());
        const file = bytes ? { name: document?.fileName ?? "", bytes } : undefined;
        posted.push({ id: sent.key.id ?? "", place: { chatId: jid }, text: written?.text ?? "", file });
        socket.events.emit("messages.upsert", { type: "append", messages: [sent] });
        if (failing) throw Object.assign(new Error("write EPIPE"), { code: "EPIPE" });
        return sent;
      },
    };
  };

  const fake: FakeWhatsApp = {
    settings: {
      WHATSAPP_ENABLED: "true",
      WA_SELF_CHAT_MODE: "false",
      WHATSAPP_MEDIA_URL: loopback.url,
      ...(linked && { WHATSAPP_FAKE_LINKED: "true" }),
    },
    personId: "15550100002",
    direct: { chatId: FRIEND.number },
    group: { chatId: GROUP },
    makeSocket,
    configs,
    shownCodes: [],
    async scan(code) {
      if (!current || code !== current.code) throw new Error("That is not the code on offer.");
      const { auth, events } = current;
      device = deviceOf(auth);
      await auth.keys.set({ session: { phone: SESSION } });
      const update = { me: { id: OWN.number.replace("@", ":7@"), lid: OWN.lid.replace("@", ":7@") } };
      Object.assign(auth.creds, update);
      events.emit("creds.update", update);
      close(boom(515, "Stream Errored (restart required)"));
    },
    deliver(key, message) {
      const whole = {
        key: { id: randomUUID(), fromMe: false, ...key },
        pushName: "Ada",
        message: overTheWire(message),
      };
      if (current?.open) current.events.emit("messages.upsert", { type: "notify", messages: [whole] });
      else waiting.push(whole);
    },
    async say({ place, text, mention, file }) {
      const content: AnyMessageContent = file
        ? { document: Buffer.from(file.bytes), mimetype: file.mediaType, fileName: file.name }
        : { text: mention ? `@90000000000001 ${text}` : text, mentions: mention ? [OWN.lid] : [], linkPreview: null };
      const {
        key: { id },
        message,
      } = await build(place.chatId, content);
      const from =
        place.chatId === GROUP
          ? { remoteJid: GROUP, participant: FRIEND.lid, participantAlt: FRIEND.number }
          : { remoteJid: FRIEND.lid };
      const deliver = () => fake.deliver({ id, ...from }, message ?? {});
      deliver();
      return { repeat: deliver };
    },
    posted: () => posted,
    failNextSend(next) {
      fault = next;
    },
    refuse(id, code) {
      const update = { status: proto.WebMessageInfo.Status.ERROR, messageStubParameters: [code] };
      current?.events.emit("messages.update", [{ key: { id, remoteJid: FRIEND.number, fromMe: true }, update }]);
    },
    hangUp: (statusCode) => close(boom(statusCode, "Stream Errored")),
    connections: () => (current ? 1 : 0),
    async close() {
      running.delete(loopback.url);
      await loopback.close();
    },
  };
  running.set(loopback.url, fake);
  return fake;
}
