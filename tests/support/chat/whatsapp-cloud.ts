// Meta's WhatsApp Cloud API: its messages, media and webhooks, with their documented limits and error codes.
import { createHmac, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { FakeChat, FakeFile, Fault, Posted } from "./fake.ts";
import { type Exchange, formOf, serveLoopback } from "./loopback.ts";

const PHONE_ID = "106540352242922";
const TOKEN = "EAAdummy-access-token";
const APP_SECRET = "dummy-app-secret";
const PERSON = "15550100002";
const UPLOADABLE =
  /^(audio\/(aac|amr|mpeg|mp4|ogg)|video\/(mp4|3gpp)|image\/(jpeg|png)|text\/plain|application\/(pdf|msword|vnd\.(ms-|openxml).+))$/;

const upTo = (length: number) => z.string().min(1).max(length);
const body = z.strictObject({ text: upTo(1_024) });
const Reply = z.strictObject({ type: z.literal("reply"), reply: z.strictObject({ id: upTo(256), title: upTo(20) }) });
const Row = z.strictObject({ id: upTo(200), title: upTo(24), description: upTo(72).optional() });
const Message = z.strictObject({
  messaging_product: z.literal("whatsapp"),
  recipient_type: z.literal("individual"),
  to: z.string(),
  type: z.enum(["text", "interactive", "image", "audio", "video", "document"]),
  text: z.strictObject({ body: upTo(4_096), preview_url: z.boolean() }).optional(),
  interactive: z
    .union([
      z.strictObject({
        type: z.literal("button"),
        body,
        action: z.strictObject({ buttons: z.array(Reply).min(1).max(3) }),
      }),
      z.strictObject({
        type: z.literal("list"),
        body,
        action: z.strictObject({
          button: upTo(20),
          sections: z.tuple([z.strictObject({ rows: z.array(Row).min(1).max(10) })]),
        }),
      }),
    ])
    .optional(),
  image: z.strictObject({ id: z.string() }).optional(),
  video: z.strictObject({ id: z.string() }).optional(),
  audio: z.strictObject({ id: z.string(), voice: z.boolean().optional() }).optional(),
  document: z.strictObject({ id: z.string(), filename: z.string() }).optional(),
});

export interface FakeWhatsAppCloud extends FakeChat {
  /** The ids of the messages under which the typing sign was shown. */
  readonly typedFor: string[];
  /** Posts a signed change to the webhook, and returns the status. */
  notify(value: object): Promise<number>;
  /** The next upload is kept, and gets no answer. */
  cutNextUpload(): void;
  /** Meta's test of the webhook's address. */
  verify(token: string): Promise<Response>;
}

export async function startFakeWhatsAppCloud(webhookUrl: string): Promise<FakeWhatsAppCloud> {
  const media = new Map<string, FakeFile>();
  const posted: Posted[] = [];
  const choices = new Map<string, { id: string; title: string; type: string }[]>();
  const said = new Set<string>();
  const typedFor: string[] = [];
  let fault: Fault | undefined;
  let deliveries = Promise.resolve();
  let closed = false;
  let cutsUpload = false;

  function refuse({ json }: Exchange, code: number, details: string, status = 400, error_subcode?: number): void {
    const error_data = { messaging_product: "whatsapp", details };
    json({ error: { message: `(#${code})`, type: "OAuthException", code, error_subcode, error_data } }, status);
  }

  function send(exchange: Exchange): unknown {
    const given = JSON.parse(exchange.body.toString());
    if (given.status === "read") {
      if (!said.has(given.message_id) || given.typing_indicator?.type !== "text")
        return refuse(exchange, 100, "Invalid parameter");
      typedFor.push(given.message_id);
      return exchange.json({ success: true });
    }
    const { data: message, error } = Message.safeParse(given);
    if (!message?.[message.type]) return refuse(exchange, 100, error?.message ?? "The content is missing");
    const failing = fault;
    fault = undefined;
    if (failing === "rate limit") return refuse(exchange, 131056, "Too many messages to this recipient");
    if (message.to !== PERSON || said.size === 0) return refuse(exchange, 131047, "More than 24 hours have passed");

    const id = `wamid.${randomUUID()}`;
    const { interactive, document } = message;
    const offered =
      interactive?.type === "button"
        ? interactive.action.buttons.map(({ reply }) => reply)
        : interactive?.action.sections[0].rows;
    choices.set(id, offered?.map((choice) => ({ ...choice, type: `${interactive?.type}_reply` })) ?? []);
    const file = media.get((document ?? message.image ?? message.audio ?? message.video)?.id ?? "");
    posted.push({
      id,
      place: { chatId: message.to },
      text: message.text?.body ?? interactive?.body.text ?? "",
      buttons: offered?.map(({ title }) => title),
      file: file && { name: document?.filename ?? message.type, bytes: file.bytes },
    });
    return failing ? exchange.response.destroy() : exchange.json({ messaging_product: "whatsapp", messages: [{ id }] });
  }

  function keep(file: FakeFile): string {
    const id = String(1_000_000 + media.size);
    media.set(id, file);
    return id;
  }

  async function upload(exchange: Exchange): Promise<void> {
    const form = await formOf(exchange);
    const file = form.get("file");
    if (form.get("messaging_product") !== "whatsapp" || !(file instanceof File) || !UPLOADABLE.test(file.type)) {
      return refuse(exchange, 100, "Param file must be a file with one of the supported types");
    }
    const id = keep({ name: file.name, mediaType: file.type, bytes: new Uint8Array(await file.arrayBuffer()) });
    if (cutsUpload) exchange.response.destroy();
    else exchange.json({ id });
    cutsUpload = false;
  }

  const loopback = await serveLoopback((exchange) => {
    const { request, response, url, json } = exchange;
    const { authorization } = request.headers;
    if (authorization !== `Bearer ${TOKEN}`)
      return refuse(exchange, 190, `Malformed access token ${authorization}`, 401);
    if (url.pathname === "/attachments") return response.end(media.get(url.searchParams.get("mid") ?? "")?.bytes);
    const [, node = "", edge = ""] = /^\/v\d+\.0\/(\d+)\/?(\w*)$/.exec(url.pathname) ?? [];
    if (media.has(node)) return json({ id: node, url: `${url.origin}/attachments?mid=${node}` });
    const route = node === PHONE_ID && `${request.method} ${edge}`;
    if (route === "GET ")
      return json({ id: PHONE_ID, verified_name: "Hermes", display_phone_number: "+1 555-010-0001" });
    if (route === "POST messages") return send(exchange);
    if (route === "POST media") return upload(exchange);
    return refuse(exchange, 100, `Object with ID '${node}' does not exist`, 400, 33);
  });

  async function notify(value: object, secret = APP_SECRET): Promise<number> {
    const metadata = { display_phone_number: "15550100001", phone_number_id: PHONE_ID };
    const changes = [{ field: "messages", value: { messaging_product: "whatsapp", metadata, ...value } }];
    const body = JSON.stringify({ object: "whatsapp_business_account", entry: [{ id: "102290129340398", changes }] });
    const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    const headers = { "content-type": "application/json", "x-hub-signature-256": signature };
    return (await fetch(webhookUrl, { method: "POST", headers, body }).catch(() => {}))?.status ?? 0;
  }

  function change(content: object): object {
    const id = `wamid.${randomUUID()}`;
    said.add(id);
    const contacts = [{ wa_id: PERSON, profile: { name: "Ada" } }];
    return { contacts, messages: [{ id, from: PERSON, timestamp: "1760000000", ...content }] };
  }

  /** Meta tries for seven days. */
  function deliver(value: object): Promise<void> {
    deliveries = deliveries.then(async () => {
      while (!closed && (await notify(value)) !== 200) await sleep(20);
    });
    return deliveries;
  }

  return {
    settings: {
      WHATSAPP_CLOUD_BASE_URL: loopback.url,
      WHATSAPP_CLOUD_PHONE_NUMBER_ID: PHONE_ID,
      WHATSAPP_CLOUD_ACCESS_TOKEN: TOKEN,
      WHATSAPP_CLOUD_APP_SECRET: APP_SECRET,
      WHATSAPP_CLOUD_VERIFY_TOKEN: "dummy-verify-token",
    },
    wrongSettings: { WHATSAPP_CLOUD_ACCESS_TOKEN: "EAAwrong-access-token" },
    personId: PERSON,
    direct: { chatId: PERSON },
    typedFor,
    notify,
    cutNextUpload() {
      cutsUpload = true;
    },
    say({ text, file }) {
      const document = file && {
        id: keep(file),
        filename: file.name,
        mime_type: file.mediaType,
        caption: text || undefined,
      };
      const value = change(document ? { type: "document", document } : { type: "text", text: { body: text } });
      let acknowledged = false;
      void deliver(value).then(() => {
        acknowledged = true;
      });
      return { acknowledged: () => acknowledged, repeat: () => deliver(value) };
    },
    press(messageId, label) {
      const { type = "", ...choice } = choices.get(messageId)?.find(({ title }) => title === label) ?? {};
      return deliver(
        change({ type: "interactive", context: { id: messageId }, interactive: { type, [type]: choice } }),
      );
    },
    verify: (token) => fetch(`${webhookUrl}?hub.mode=subscribe&hub.challenge=1158201444&hub.verify_token=${token}`),
    forge: () => notify(change({ type: "text", text: { body: "forged" } }), "another-secret"),
    posted: () => posted,
    failNextSend(next) {
      fault = next;
    },
    connections: () => 0,
    async close() {
      closed = true;
      await Promise.all([deliveries, loopback.close()]);
    },
  };
}
