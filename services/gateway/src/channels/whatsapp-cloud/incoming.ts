import type { Incoming, IncomingFile } from "../adapter.ts";
import type { GraphError } from "./graph.ts";

interface Media {
  readonly id: string;
  readonly mime_type: string;
  readonly caption?: string;
  readonly filename?: string;
  readonly voice?: boolean;
}

interface Message {
  readonly id: string;
  readonly type: string;
  /** Absent for someone who hides their number behind a username. */
  readonly from?: string;
  readonly from_user_id?: string;
  readonly group_id?: string;
  readonly context?: { id?: string; forwarded?: boolean; frequently_forwarded?: boolean };
  readonly text?: { body: string };
  readonly button?: { text: string };
  readonly interactive?: { button_reply?: { id: string }; list_reply?: { id: string } };
  readonly location?: { latitude: number; longitude: number; name?: string };
  readonly image?: Media;
  readonly audio?: Media;
  readonly video?: Media;
  readonly document?: Media;
}

export interface Change {
  readonly metadata?: { phone_number_id: string };
  readonly contacts?: { wa_id?: string; user_id?: string; profile?: { name?: string } }[];
  readonly messages?: Message[];
  /** Of the app or the account, and of no one message. */
  readonly errors?: GraphError[];
  readonly statuses?: { id: string; status: string; errors?: GraphError[] }[];
}

export interface Notification {
  readonly entry?: { changes?: { value?: Change }[] }[];
}

const NOT_SPEECH = ["reaction", "system", "request_welcome"];

export function incomingOf(message: Message, { contacts }: Change): Incoming | undefined {
  const { from, from_user_id, context, interactive, location } = message;
  const id = from ?? from_user_id;
  if (!id || message.group_id || NOT_SPEECH.includes(message.type)) return undefined;
  const name = contacts?.find((each) => each.wa_id === id || each.user_id === id)?.profile?.name ?? id;
  const aliases = [from && `+${from}`, from_user_id].flatMap((alias) => alias || []);
  const base = { eventId: message.id, chatId: id, direct: true, sender: { id, name, aliases } };

  const pressed = interactive?.button_reply ?? interactive?.list_reply;
  if (pressed) return { ...base, kind: "press", messageId: context?.id ?? message.id, value: pressed.id };
  const media = message.image ?? message.audio ?? message.video ?? message.document;
  const place = location && `${location.name ?? "Location"}: ${location.latitude}, ${location.longitude}`;
  const text = message.text?.body ?? message.button?.text ?? media?.caption ?? place;
  return {
    ...base,
    kind: "message",
    messageId: message.id,
    text: text ?? "",
    addressed: true,
    files: media ? [fileOf(message.type, media)] : [],
    forwardedFrom: context?.forwarded || context?.frequently_forwarded ? "someone" : undefined,
    unsupported: text === undefined && !media ? message.type.replace("unsupported", "message") : undefined,
  };
}

function fileOf(type: string, { id, mime_type, filename, voice }: Media): IncomingFile {
  const mediaType = mime_type.replace(/;.*/, "");
  const kind = voice ? "voice" : ((["image", "audio", "video"] as const).find((each) => each === type) ?? "file");
  return { kind, mediaType, name: filename ?? `${kind}.${mediaType.split("/")[1]}`, reference: id };
}
