import type { types } from "@slack/bolt";
import type { Adapter, Host, OutgoingText } from "../adapter.ts";
import { Undeliverable } from "../failures.ts";
import { repeatable } from "../transport.ts";
import { createApi } from "./client.ts";
import { listening } from "./listening.ts";

/** Slack takes 1 GB, but a file passes through memory. */
const TRANSFER = 50 * 1024 * 1024;

export async function openSlack(host: Host): Promise<Adapter> {
  const api = await createApi(host);
  const { call } = api;
  return {
    // The limit of a section, which is where the text goes beside buttons. An edit takes 4,000.
    format: { markup: "slack", maxLength: 3_000, unit: "utf8" },
    maxButtons: 25,
    paceMs: { direct: 1_200, group: 1_200 },
    deduplicates: false,
    maxDownloadBytes: TRANSFER,
    maxUploadBytes: { image: TRANSFER, voice: TRANSFER, audio: TRANSFER, video: TRANSFER, file: TRANSFER },
    ...listening(host, api),

    async send(message) {
      // A preview fetches an address that the model wrote, which could carry private text away.
      const options = { unfurl_links: false, unfurl_media: false, mrkdwn: message.part.markup === "slack" };
      const sent = await call((web) =>
        web.chat.postMessage({ ...contentOf(message), ...options, thread_ts: message.place.threadId }),
      );
      return sent.ts ?? "";
    },
    async edit(edit) {
      await call((web) => web.chat.update({ blocks: [], ...contentOf(edit), ts: edit.messageId }));
    },
    async sendFile({ place, name, bytes }) {
      const id = await api.upload(name, bytes).catch(repeatable);
      const { chatId: channel_id, threadId: thread_ts } = place;
      const where = thread_ts ? { channel_id, thread_ts } : { channel_id };
      await call((web) => web.files.completeUploadExternal({ files: [{ id, title: name }], ...where }));
    },
    async download({ reference, size }, maxBytes) {
      const bytes = await api.download(reference, maxBytes);
      // A refusal is Slack's sign-in page, with the status 200.
      if (bytes.length !== size && /^\s*<(!doctype )?html/i.test(new TextDecoder().decode(bytes.subarray(0, 100)))) {
        throw new Undeliverable("Slack withheld the file. Give the app the scope files:read, and install it again.");
      }
      return bytes;
    },
  };
}

function contentOf({ place, part, buttons = [] }: OutgoingText) {
  const marked = part.markup === "slack";
  // Slack reads <...> in any text.
  const text = marked ? part.text : part.text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const content = { channel: place.chatId, text, parse: "none" as const };
  if (buttons.length === 0) return content;
  const blocks: types.KnownBlock[] = [
    { type: "section", text: marked ? { type: "mrkdwn", text, verbatim: true } : { type: "plain_text", text } },
    {
      type: "actions",
      elements: buttons.map(({ label, value }, index) => ({
        type: "button",
        action_id: `choice-${index}`,
        text: { type: "plain_text", text: [...label].slice(0, 75).join("") },
        value,
      })),
    },
  ];
  return { ...content, blocks };
}
