// Reads Slack's events, commands and presses, which are the same over the socket and over HTTP.
import type { ButtonPress, IncomingFile, IncomingMessage } from "../adapter.ts";
import { kindOfMedia } from "../transport.ts";

/** The parts that we read of a message, in an event or in history. */
export interface SlackMessage {
  readonly type?: string;
  readonly subtype?: string;
  readonly channel: string;
  readonly user?: string;
  readonly bot_id?: string;
  readonly ts: string;
  readonly thread_ts?: string;
  readonly parent_user_id?: string;
  readonly text?: string;
  readonly files?: readonly SlackFile[];
  readonly attachments?: readonly { is_share?: boolean; author_name?: string; text?: string }[];
}

export interface SlackFile {
  readonly id?: string;
  readonly file_access?: string;
  readonly name?: string;
  readonly mimetype?: string;
  readonly subtype?: string;
  readonly size?: number;
  readonly is_external?: boolean;
  readonly url_private_download?: string;
}

interface Command {
  readonly type?: undefined;
  readonly command?: string;
  readonly text?: string;
  readonly user_id: string;
  readonly channel_id: string;
  readonly trigger_id: string;
}

interface Press {
  readonly type: "block_actions";
  readonly user: { readonly id: string };
  readonly channel?: { readonly id: string };
  readonly message?: Pick<SlackMessage, "ts" | "thread_ts">;
  readonly actions: readonly { readonly value?: string; readonly action_ts: string }[];
}

export type Payload =
  | Command
  | Press
  | { readonly type: "event_callback"; readonly event: SlackMessage }
  | { readonly type: "url_verification"; readonly challenge: string };

/** An event whose sender has yet to be looked up. */
export type Heard = (Omit<IncomingMessage, "sender"> | Omit<ButtonPress, "sender">) & { readonly userId: string };

const SPOKEN = [undefined, "file_share", "thread_broadcast", "me_message"];
/** Slack keeps names such as /status for itself, so one command carries all of ours. */
const CARRIER = /^\/(nano)?hermes/;

const isDirect = (channel: string) => channel.startsWith("D");

/** Nothing for what is not meant for the bot. */
export function heardIn(payload: Payload, botId: string): Heard | undefined {
  if (payload.type === "event_callback") return messageOf(payload.event, botId);
  if (payload.type === "block_actions") return pressOf(payload);
  return payload.type === undefined ? commandOf(payload) : undefined;
}

function messageOf(message: SlackMessage, botId: string): Heard | undefined {
  const { type, channel, user, ts, text = "", files = [] } = message;
  if (type !== "message" && type !== "app_mention") return undefined;
  if (!user || user === botId || message.bot_id || !SPOKEN.includes(message.subtype)) return undefined;
  const direct = isDirect(channel);
  const words = text.replace(new RegExp(`<@${botId}(\\|[^>]*)?>`, "g"), "");
  if (!direct && words === text && message.parent_user_id !== botId) return undefined;
  const shared = message.attachments?.find((attachment) => attachment.is_share);
  const readable = files.flatMap((file) => fileOf(file) ?? []);
  return {
    kind: "message",
    // Not the event's id: a mention comes as two events, and history has none.
    eventId: `${channel}:${ts}`,
    messageId: ts,
    userId: user,
    chatId: channel,
    // In a channel, a mention starts a thread.
    threadId: message.thread_ts ?? (direct ? undefined : ts),
    direct,
    addressed: true,
    text: markdownOf(words),
    files: readable,
    quote: shared?.text ? { author: shared.author_name, text: markdownOf(shared.text) } : undefined,
    unsupported: readable.length < files.length ? "file that Slack does not keep" : undefined,
  };
}

function commandOf({ command, text = "", user_id, channel_id, trigger_id }: Command): Heard | undefined {
  if (!command) return undefined;
  const words = markdownOf(text);
  return {
    kind: "message",
    eventId: trigger_id,
    messageId: trigger_id,
    userId: user_id,
    chatId: channel_id,
    direct: isDirect(channel_id),
    addressed: true,
    text: CARRIER.test(command) ? `/${words.replace(/^\//, "") || "help"}` : `${command} ${words}`.trim(),
  };
}

function pressOf({ user, channel, message, actions: [action] }: Press): Heard | undefined {
  if (!channel || !message || !action?.value) return undefined;
  return {
    kind: "press",
    eventId: `${channel.id}:${user.id}:${action.action_ts}`,
    messageId: message.ts,
    userId: user.id,
    chatId: channel.id,
    threadId: message.thread_ts,
    direct: isDirect(channel.id),
    value: action.value,
  };
}

function fileOf(file: SlackFile): IncomingFile | undefined {
  const { name = "file", mimetype: mediaType = "application/octet-stream", size, url_private_download } = file;
  if (file.is_external || !url_private_download) return undefined;
  const kind = file.subtype === "slack_audio" ? "voice" : kindOfMedia(mediaType);
  return { kind, name, mediaType, size, reference: url_private_download };
}

function markdownOf(text: string): string {
  const unwrap = (_: string, target: string, label?: string) => {
    if (/^[@#!]/.test(target)) return `${target[0] === "#" ? "#" : "@"}${label?.replace(/^@/, "") || target.slice(1)}`;
    // Slack makes a link of whatever looks like an address, such as "main.py".
    if (label && target.replace(/^\w+:(\/\/)?/, "") === label) return label;
    return label && label !== target ? `[${label}](${target})` : target;
  };
  const unwrapped = text.replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, unwrap);
  return unwrapped.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&").trim();
}
