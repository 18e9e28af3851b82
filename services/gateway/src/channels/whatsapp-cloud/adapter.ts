import { createHash, createHmac } from "node:crypto";
import { isSameSecret } from "@nanohermes/platform/api-key";
import type { Adapter, Host, Outgoing, WebhookRequest, WebhookResponse } from "../adapter.ts";
import { networkOf } from "../proxied.ts";
import { aborted, downloadWithin, repeatable } from "../transport.ts";
import { failureOf, graphOf } from "./graph.ts";
import { type Change, incomingOf, type Notification } from "./incoming.ts";
import { choices, MAX_TEXT_BESIDE_BUTTONS, uploadTypeOf } from "./outgoing.ts";

const MB = 1024 * 1024;
/** Chats share 256 keys, so that the state does not grow with every stranger who writes. */
const latestKey = (chatId: string) => `latest:${createHash("sha256").update(chatId).digest()[0]}`;

export function openWhatsAppCloud(host: Host): Adapter {
  const { settings } = host;
  const phoneId = encodeURIComponent(settings.WHATSAPP_CLOUD_PHONE_NUMBER_ID ?? "");
  const network = networkOf(settings);
  const graph = graphOf(settings, network);
  /** The keys of long questions whose text has gone, and whose buttons have not. */
  const halfSent = new Set<string>();

  async function check(signal: AbortSignal): Promise<string> {
    const path = `${phoneId}?fields=verified_name,display_phone_number`;
    const number = await graph<{ verified_name: string; display_phone_number: string }>(path, undefined, signal);
    return `${number.verified_name} (${number.display_phone_number})`;
  }

  async function post({ place: { chatId } }: Outgoing, content: object): Promise<string> {
    const address = /^\+?\d+$/.test(chatId) ? { to: chatId } : { recipient: chatId };
    const body = { messaging_product: "whatsapp", recipient_type: "individual", ...address, ...content };
    return (await graph<{ messages: [{ id: string }] }>(`${phoneId}/messages`, body)).messages[0].id;
  }

  async function take(change: Change): Promise<void> {
    for (const message of change.messages ?? []) {
      const event = incomingOf(message, change);
      if (!event) continue;
      // The typing sign needs this id, and another replica may be the one to show it.
      await host.state.set({ [latestKey(event.chatId)]: `${event.chatId} ${message.id}` });
      await host.receive(event);
    }
    for (const error of change.errors ?? []) host.warn(`A request was not carried out. ${failureOf(error).message}`);
    for (const { errors = [] } of change.statuses ?? []) {
      for (const error of errors) host.warn(`A message was accepted but not delivered. ${failureOf(error).message}`);
    }
  }

  async function webhook({ method, query, headers, body }: WebhookRequest): Promise<WebhookResponse> {
    const { WHATSAPP_CLOUD_VERIFY_TOKEN: phrase, WHATSAPP_CLOUD_APP_SECRET: secret } = settings;
    if (method === "GET") {
      const known =
        phrase && query.get("hub.mode") === "subscribe" && isSameSecret(query.get("hub.verify_token") ?? "", phrase);
      if (!known) return { status: 403, body: "The verify token is not WHATSAPP_CLOUD_VERIFY_TOKEN." };
      return { status: 200, contentType: "text/plain", body: query.get("hub.challenge") ?? "" };
    }
    const signature = secret && `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    if (!signature || !isSameSecret(headers["x-hub-signature-256"], signature)) {
      return { status: 401, body: "The signature does not match WHATSAPP_CLOUD_APP_SECRET." };
    }
    const { entry = [] } = JSON.parse(body.toString()) as Notification;
    for (const { value } of entry.flatMap(({ changes = [] }) => changes)) {
      // One app's webhook hears all of its numbers.
      if (value?.metadata?.phone_number_id === phoneId) await take(value);
    }
    return { status: 200 };
  }

  return {
    format: { markup: "whatsapp", maxLength: 4_096, unit: "utf16" },
    maxButtons: 10,
    // The lasting limit is one message in 6 s, but a burst of 45 may borrow ahead.
    paceMs: { direct: 1_000, group: 1_000 },
    deduplicates: false,
    maxDownloadBytes: 100 * MB,
    maxUploadBytes: { image: 5 * MB, voice: 16 * MB, audio: 16 * MB, video: 16 * MB, file: 100 * MB },
    check,
    webhook,

    async run(signal, ready) {
      try {
        await check(signal);
      } catch (error) {
        if (signal.aborted) return;
        throw error;
      }
      ready();
      await aborted(signal);
    },

    async send(message) {
      const { part, buttons, key } = message;
      const sendText = () => post(message, { type: "text", text: { body: part.text, preview_url: false } });
      if (!buttons?.length) return sendText();
      if (part.text.length <= MAX_TEXT_BESIDE_BUTTONS) return post(message, choices(part.text, buttons));
      // What is to be approved is never cut short: it goes whole, and the buttons follow.
      if (!halfSent.has(key)) await sendText();
      halfSent.add(key);
      const id = await post(message, choices("☝️", buttons));
      halfSent.delete(key);
      return id;
    },

    async sendFile(file) {
      const { shownAs, mediaType } = uploadTypeOf(file);
      const form = new FormData();
      form.set("messaging_product", "whatsapp");
      form.set("type", mediaType);
      form.set("file", new Blob([new Uint8Array(file.bytes)], { type: mediaType }), file.name);
      const { id } = await graph<{ id: string }>(`${phoneId}/media`, form).catch(repeatable);
      const voice = (file.kind === "voice" && mediaType === "audio/ogg") || undefined;
      const filename = shownAs === "document" ? file.name : undefined;
      await post(file, { type: shownAs, [shownAs]: { id, filename, voice } });
    },

    async download({ reference }, maxBytes) {
      // The address lasts five minutes, so the id is what is stored.
      const { url } = await graph<{ url: string }>(encodeURIComponent(reference));
      const authorization = `Bearer ${settings.WHATSAPP_CLOUD_ACCESS_TOKEN}`;
      return downloadWithin("WhatsApp", url, maxBytes, { authorization }, network.fetch);
    },

    async typing({ chatId }) {
      const [from, id] = (await host.state.get(latestKey(chatId)))?.split(" ") ?? [];
      if (from !== chatId) return;
      const body = {
        messaging_product: "whatsapp",
        status: "read",
        message_id: id,
        typing_indicator: { type: "text" },
      };
      await graph(`${phoneId}/messages`, body);
    },
  };
}
