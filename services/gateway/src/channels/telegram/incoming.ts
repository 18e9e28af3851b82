// Reads Telegram's updates.
import type { Message, MessageEntity, MessageOrigin, Update, User } from "grammy/types";
import type { Incoming, IncomingFile, MediaKind, Person } from "../adapter.ts";
import { richTextOf } from "./rich-text.ts";

const UNREADABLE = ["sticker", "poll", "dice", "story", "game", "paid_media", "checklist"];

/** Nothing for what needs no answer: other bots' words, edits, and notices such as "joined". */
export function eventOf({ update_id, message, callback_query: press }: Update, bot: User): Incoming | undefined {
  const eventId = `${bot.id}:${update_id}`;
  if (press?.message && press.data) {
    return { kind: "press", eventId, ...whereabouts(press.message as Message, press.from), value: press.data };
  }
  const author = message && authorOf(message);
  if (!message || !author || author.is_bot || message.is_automatic_forward) return undefined;
  const { text, mentioned } = wordsOf(message, bot);
  // In a topic, a message that replies to nothing replies to the topic's first message.
  const replied = message.reply_to_message?.forum_topic_created ? undefined : message.reply_to_message;
  const quoted = message.quote?.text ?? replied?.text ?? replied?.caption ?? (replied && describe(replied));
  const files = [message, replied].flatMap((each) => (each && fileOf(each)) ?? []);
  const unsupported =
    UNREADABLE.find((field) => field in message) ??
    (message.rich_message && !text && !mentioned ? "rich message" : undefined);
  if (!text && !mentioned && !unsupported && !fileOf(message)) return undefined;
  return {
    kind: "message",
    eventId,
    ...whereabouts(message, author),
    text,
    addressed: mentioned || message.chat.type === "private" || replied?.from?.id === bot.id,
    files,
    quote: quoted ? { author: replied?.from && nameOf(replied.from), text: quoted } : undefined,
    forwardedFrom: message.forward_origin && originOf(message.forward_origin),
    unsupported,
  };
}

/** For someone who writes as a group or a channel, `from` is one stand-in bot that all such people share. */
function authorOf({ from, sender_chat: chat }: Message): User | undefined {
  return chat ? { id: chat.id, is_bot: false, first_name: chat.title ?? "", username: chat.username } : from;
}

function whereabouts({ chat, message_id, message_thread_id, is_topic_message }: Message, from: User) {
  const sender: Person = {
    id: String(from.id),
    name: nameOf(from),
    aliases: from.username ? [`@${from.username}`] : [],
    language: from.language_code,
  };
  return {
    sender,
    chatId: String(chat.id),
    // Outside topics, the same field names a chain of replies, to which nothing can be sent.
    threadId: is_topic_message ? String(message_thread_id) : undefined,
    chatName: chat.title,
    direct: chat.type === "private",
    messageId: String(message_id),
  };
}

const nameOf = (user: { first_name: string; last_name?: string }) =>
  `${user.first_name} ${user.last_name ?? ""}`.trim();

function originOf(origin: MessageOrigin): string | undefined {
  if (origin.type === "user") return nameOf(origin.sender_user);
  if (origin.type === "hidden_user") return origin.sender_user_name;
  return origin.type === "chat" ? origin.sender_chat.title : origin.chat.title;
}

function wordsOf(message: Message, bot: User): { text: string; mentioned: boolean } {
  const source = message.text ?? message.caption ?? describe(message);
  const handle = `@${bot.username}`.toLowerCase();
  if (message.rich_message) {
    const rest = source.replace(new RegExp(`(?<!\\w)${handle}\\b`, "gi"), "");
    return { text: rest.trim(), mentioned: rest !== source };
  }
  let mentioned = false;

  /** Formatting that changes the meaning becomes Markdown. The rest is left out. */
  const rewrite = (entity: MessageEntity, words: string): string | undefined => {
    if (entity.type === "code") return `\`${words}\``;
    if (entity.type === "pre") return `\`\`\`${entity.language ?? ""}\n${words}\n\`\`\``;
    if (entity.type === "text_link") return `[${words}](${entity.url})`;
    if (entity.type === "bot_command" && entity.offset === 0) {
      const [command, addressee = bot.username] = words.split("@");
      if (`@${addressee}`.toLowerCase() !== handle) return undefined;
      mentioned = true;
      return command;
    }
    const byHandle = entity.type === "mention" && words.toLowerCase() === handle;
    if (!byHandle && !(entity.type === "text_mention" && entity.user.id === bot.id)) return undefined;
    mentioned = true;
    return "";
  };

  let text = "";
  let end = 0;
  for (const entity of message.entities ?? message.caption_entities ?? []) {
    const { offset, length } = entity;
    const rewritten = offset < end ? undefined : rewrite(entity, source.slice(offset, offset + length));
    if (rewritten === undefined) continue;
    text += source.slice(end, offset) + rewritten;
    end = offset + length;
  }
  return { text: (text + source.slice(end)).trim(), mentioned };
}

function describe({ location, venue, contact, rich_message }: Omit<Message, "reply_to_message">): string {
  if (rich_message) return richTextOf(rich_message);
  const name = venue ? `${venue.title}, ${venue.address}: ` : "";
  if (location) return `[Location: ${name}${location.latitude}, ${location.longitude}]`;
  return contact ? `[Contact: ${nameOf(contact)}, ${contact.phone_number}]` : "";
}

interface Attached {
  readonly file_id: string;
  readonly file_name?: string;
  readonly mime_type?: string;
  readonly file_size?: number;
}

function fileOf({ photo, voice, audio, video, video_note, document }: Message): IncomingFile | undefined {
  const read = (file: Attached | undefined, kind: MediaKind, name: string, mediaType: string) =>
    file && {
      kind,
      name: file.file_name ?? name,
      mediaType: file.mime_type ?? mediaType,
      size: file.file_size,
      reference: file.file_id,
    };
  return (
    // A photo comes in several sizes, the largest last.
    read(photo?.at(-1), "image", "photo.jpg", "image/jpeg") ??
    read(voice, "voice", "voice.ogg", "audio/ogg") ??
    read(audio, "audio", "audio.mp3", "audio/mpeg") ??
    read(video ?? video_note, "video", "video.mp4", "video/mp4") ??
    read(document, document?.mime_type?.startsWith("image/") ? "image" : "file", "file", "application/octet-stream")
  );
}
