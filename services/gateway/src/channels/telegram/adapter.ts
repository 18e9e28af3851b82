import { oneLine } from "@nanohermes/platform/text";
import { InputFile } from "grammy";
import type { Adapter, Button, Host, NativeCommand, Outgoing, OutgoingFile, OutgoingText } from "../adapter.ts";
import { Undeliverable } from "../failures.ts";
import { type Client, createClient, TRANSFER_WITHIN_MS } from "./client.ts";
import { listening } from "./listening.ts";

const MEGABYTE = 1024 * 1024;
const UPLOAD = 50 * MEGABYTE;
/** Telegram does not document it, but refuses a whole menu whose descriptions come to about 5,000 bytes. */
const MENU_BYTES = 4_000;

export async function openTelegram(host: Host): Promise<Adapter> {
  const client = await createClient(host);
  const { call } = client;
  return {
    // Telegram drops any further formatting, and a link's address with it.
    format: { markup: "telegram", maxLength: 4_096, unit: "utf16", maxMarks: 100 },
    maxButtons: 100,
    paceMs: { direct: 1_000, group: 3_000 },
    deduplicates: false,
    maxDownloadBytes: 20 * MEGABYTE,
    maxUploadBytes: { image: UPLOAD, voice: UPLOAD, audio: UPLOAD, video: UPLOAD, file: UPLOAD },
    ...listening(host, client),

    async send(message) {
      const options = { ...addressing(message), ...formatting(message) };
      const sent = await call((api, signal) =>
        api.sendMessage(message.place.chatId, message.part.text, options, signal),
      );
      return String(sent.message_id);
    },
    async edit(edit) {
      const { place, messageId, part } = edit;
      await call((api, signal) =>
        api.editMessageText(place.chatId, Number(messageId), part.text, formatting(edit), signal),
      ).catch((error: Error) => {
        if (!error.message.includes("message is not modified")) throw error;
      });
    },
    sendFile: (file) => sendFile(client, file),
    async download({ reference }, maxBytes) {
      const { file_path } = await call((api, signal) => api.getFile(reference, signal));
      return client.download(file_path ?? "", maxBytes);
    },
    async typing(place) {
      await call((api, signal) => api.sendChatAction(place.chatId, "typing", addressing({ place }), signal));
    },
    async registerCommands(commands) {
      await call((api, signal) => api.setMyCommands(menuOf(commands, "summary"), {}, signal));
      await call((api, signal) =>
        api.setMyCommands(menuOf(commands, "chineseSummary"), { language_code: "zh" }, signal),
      );
    },
  };
}

function addressing({ place, replyTo }: Omit<Outgoing, "key">) {
  return {
    message_thread_id: place.threadId ? Number(place.threadId) : undefined,
    reply_parameters: replyTo ? { message_id: Number(replyTo), allow_sending_without_reply: true } : undefined,
  };
}

function formatting({ part, buttons }: OutgoingText) {
  return {
    parse_mode: part.markup === "telegram" ? ("HTML" as const) : undefined,
    // A preview fetches an address that the model wrote, which could carry private text away.
    link_preview_options: { is_disabled: true },
    reply_markup: buttons?.length ? { inline_keyboard: rowsOf(buttons) } : undefined,
  };
}

/** Telegram cuts a label that does not fit its share of the row. */
function rowsOf(buttons: readonly Button[]) {
  const keys = buttons.map(({ label, value }) => ({ text: label, callback_data: value }));
  const perRow = buttons.every(({ label }) => label.length <= 16) ? 2 : 1;
  return keys.flatMap((_, index) => (index % perRow === 0 ? [keys.slice(index, index + perRow)] : []));
}

function menuOf(commands: readonly NativeCommand[], field: "summary" | "chineseSummary") {
  for (let longest = 256; ; longest--) {
    const menu = entriesOf(commands, field, longest);
    if (Buffer.byteLength(menu.map((entry) => entry.description).join("")) <= MENU_BYTES) return menu;
  }
}

function entriesOf(commands: readonly NativeCommand[], field: "summary" | "chineseSummary", longest: number) {
  return commands
    .map((each) => ({
      command: each.name.replaceAll("-", "_"),
      description: oneLine(each[field] || each.name, longest),
    }))
    .filter(({ command }) => /^[a-z\d_]{1,32}$/.test(command))
    .slice(0, 100);
}

function methodFor({ kind, mediaType, bytes }: OutgoingFile) {
  if (kind === "image" && /jpeg|png|webp/.test(mediaType) && bytes.length <= 10 * MEGABYTE) return "sendPhoto";
  if (kind === "voice" && /ogg|opus|mpeg|mp4|m4a/.test(mediaType)) return "sendVoice";
  if (kind === "audio" && /mpeg|mp4|m4a/.test(mediaType)) return "sendAudio";
  return kind === "video" && mediaType === "video/mp4" ? "sendVideo" : "sendDocument";
}

async function sendFile({ call }: Client, file: OutgoingFile): Promise<void> {
  const upload = (method: ReturnType<typeof methodFor>) => {
    // grammY writes the name into a header without quoting it.
    const input = new InputFile(file.bytes, file.name.replace(/[\r\n";]/g, "_"));
    return call<unknown>(
      (api, signal) => api[method](file.place.chatId, input, addressing(file), signal),
      undefined,
      TRANSFER_WITHIN_MS,
    );
  };
  const method = methodFor(file);
  await upload(method).catch((error) => {
    // A very tall picture is refused as a photo, and a person can forbid voice messages.
    if (method === "sendDocument" || !(error instanceof Undeliverable)) throw error;
    return upload("sendDocument");
  });
}
