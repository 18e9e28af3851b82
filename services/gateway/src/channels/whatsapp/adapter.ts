import type { IncomingMessage } from "node:http";
import { messageOf } from "@nanohermes/platform/errors";
import {
  type AnyMessageContent,
  DisconnectReason,
  jidNormalizedUser,
  proto,
  type UserFacingSocketConfig,
  type WAMessage,
  type WASocket,
} from "baileys";
import type { Adapter, Host, Outgoing } from "../adapter.ts";
import { CredentialsRefused } from "../failures.ts";
import { storePatiently } from "../store-patiently.ts";
import { oneAtATime } from "../transport.ts";
import { closeFailure, lateRefusal, sendFailure, statusOf } from "./failures.ts";
import { incomingOf } from "./incoming.ts";
import { hideKeyDumps } from "./key-dumps.ts";
import { type Login, loadLogin, storedCredentials } from "./login.ts";
import { downloadMedia } from "./media.ts";
import { isOurs, messageIdFor } from "./message-ids.ts";
import { contentOf, jidOf } from "./outgoing.ts";
import { isSelfChatMode, proxyAgentOf, webVersionOf } from "./settings.ts";

export type Socket = Pick<WASocket, "ev" | "end" | "sendMessage" | "sendPresenceUpdate"> & {
  readonly ws: {
    on(event: "unexpected-response", listener: (request: unknown, response: IncomingMessage) => void): unknown;
  };
  readonly signalRepository: { readonly lidMapping: { getPNForLID(lid: string): Promise<string | null> } };
};
export type MakeSocket = (config: UserFacingSocketConfig) => Socket;

const MB = 1024 * 1024;
const KEPT_FOR_RESENDING = 256;
const { FULL, RECENT } = proto.HistorySync.HistorySyncType;

const quiet = () => {};
/** Baileys logs keys and messages, to standard output. */
const logger = {
  level: "silent",
  child: () => logger,
  trace: quiet,
  debug: quiet,
  info: quiet,
  warn: quiet,
  error: quiet,
};

export function openWhatsApp(host: Host, makeSocket: MakeSocket): Adapter {
  hideKeyDumps();
  const { settings } = host;
  const selfChat = isSelfChatMode(settings);
  const agent = proxyAgentOf(settings);
  const version = webVersionOf(settings);
  /** A phone that could not decrypt a message asks for it again. */
  const sent = new Map<string, proto.IMessage>();
  let open: Socket | undefined;

  async function receive(message: WAMessage, socket: Socket, { creds }: Login, signal: AbortSignal): Promise<void> {
    const ids = [creds.me?.id, creds.me?.lid].flatMap((id) => (id ? jidNormalizedUser(id) : []));
    const numberOf = (lid: string) => socket.signalRepository.lidMapping.getPNForLID(lid);
    const event = await incomingOf(message, { ids, selfChat, numberOf });
    if (event) await storePatiently(host, event, signal);
  }

  /** One socket's life. It gives the reason why it closed. */
  async function connect(login: Login, signal: AbortSignal, ready: () => void): Promise<unknown> {
    const socket = makeSocket({
      auth: { creds: login.creds, keys: login.keys },
      logger,
      agent,
      fetchAgent: agent,
      ...(version && { version }),
      ...(settings.WHATSAPP_SOCKET_URL && { waWebSocketUrl: settings.WHATSAPP_SOCKET_URL }),
      // Otherwise the phone stops showing notifications.
      markOnlineOnConnect: false,
      syncFullHistory: false,
      // Old chats are of no use, and waiting for them holds new messages back for up to 20 s.
      shouldSyncHistoryMessage: ({ syncType }) => ![FULL, RECENT].includes(Number(syncType)),
      getMessage: async ({ id }) => sent.get(id ?? ""),
    });
    const inOrder = oneAtATime();
    const stop = () => void socket.end(undefined);
    const vital = (work: Promise<void>) => void work.catch((error: Error) => socket.end(error));
    signal.addEventListener("abort", stop);
    if (signal.aborted) queueMicrotask(stop);

    // Baileys takes this event and does nothing, so a proxy's refusal would leave it waiting for ever.
    socket.ws.on("unexpected-response", (_, { statusCode }) => void socket.end(new Error(`HTTP ${statusCode}`)));
    socket.ev.on("creds.update", () => vital(login.saveCredentials()));
    // Both kinds of upsert count: what came while the device was away arrives as "append".
    socket.ev.on("messages.upsert", ({ messages }) => {
      for (const message of messages) {
        inOrder(() => receive(message, socket, login, signal)).catch((error) =>
          host.warn(`Message ${message.key.id} could not be read: ${messageOf(error)}`),
        );
      }
    });
    socket.ev.on("messages.update", (updates) => {
      for (const { key, update } of updates) {
        const isRefused = update.status === proto.WebMessageInfo.Status.ERROR && isOurs(key.id ?? "");
        if (isRefused) host.warn(lateRefusal(update.messageStubParameters?.[0]));
      }
    });
    const reason = await new Promise<unknown>((closed) => {
      socket.ev.on("connection.update", ({ qr, connection, lastDisconnect }) => {
        if (qr) vital(inOrder(() => host.showLinkCode(qr)));
        if (connection === "close") closed(lastDisconnect?.error);
        if (connection !== "open") return;
        open = socket;
        vital(inOrder(() => host.showLinkCode(undefined)));
        ready();
      });
    });
    open = undefined;
    signal.removeEventListener("abort", stop);
    await inOrder(() => host.showLinkCode(undefined));
    await login.saveCredentials();
    return reason;
  }

  function connected(): Socket {
    if (!open) throw new Error("WhatsApp is not connected.");
    return open;
  }

  async function post({ place, key }: Outgoing, content: AnyMessageContent): Promise<string> {
    const messageId = messageIdFor(key);
    const result = await connected()
      .sendMessage(jidOf(place), content, { messageId })
      .catch((error) => Promise.reject(sendFailure(error)));
    if (result?.message) sent.set(messageId, result.message);
    for (const old of [...sent.keys()].slice(0, -KEPT_FOR_RESENDING)) sent.delete(old);
    return messageId;
  }

  // No `edit`: a stream of edits is not what a person does, and WhatsApp bans numbers that look automated.
  return {
    format: { markup: "whatsapp", maxLength: 4_096, unit: "utf16" },
    paceMs: { direct: 1_000, group: 2_000 },
    deduplicates: false,
    maxDownloadBytes: 100 * MB,
    maxUploadBytes: { image: 16 * MB, voice: 16 * MB, audio: 16 * MB, video: 16 * MB, file: 100 * MB },

    // A second connection would push the first one out, so this reads only what is stored.
    async check() {
      const me = (await storedCredentials(host.state))?.me;
      if (me) return `+${jidNormalizedUser(me.id).replace(/@.*/, "")}`;
      throw new CredentialsRefused("No phone is linked to WhatsApp yet. Scan the QR code under Linked devices.");
    },

    async run(signal, ready) {
      const login = await loadLogin(host.state);
      let reason = await connect(login, signal, ready);
      // Linking always ends with this request.
      if (statusOf(reason) === DisconnectReason.restartRequired) reason = await connect(login, signal, ready);
      if (signal.aborted) return;
      if (statusOf(reason) === DisconnectReason.loggedOut) await login.forget();
      throw closeFailure(reason, login.creds.me !== undefined);
    },

    // A preview would make this machine fetch an address that the model wrote.
    send: (message) => post(message, { text: message.part.text, linkPreview: null }),

    async sendFile(file) {
      await post(file, contentOf(file));
    },

    download({ reference }, maxBytes) {
      const origin = new URL(settings.WHATSAPP_MEDIA_URL || "https://mmg.whatsapp.net").origin;
      return downloadMedia(JSON.parse(reference), { origin, agent }, maxBytes);
    },

    typing: async (place) => connected().sendPresenceUpdate("composing", jidOf(place)),
  };
}
