import { createHash, randomUUID } from "node:crypto";
import { extname } from "node:path";
import { messageOf } from "@nanohermes/platform/errors";
import { oneLine } from "@nanohermes/platform/text";
import type { Adapter, Host, OutgoingText, Place } from "../adapter.ts";
import { CredentialsRefused, TryLater, Undeliverable } from "../failures.ts";
import { repeatable } from "../transport.ts";
import type { Api } from "./api.ts";
import { isGroup } from "./incoming.ts";

/** The AI card that DingTalk publishes for every app. */
const TEMPLATE = "382e4302-551d-4880-bf29-a30acfab2e71.schema";
const Flow = { PROCESSING: "1", TYPING: "2", FINISHED: "3" } as const;
const CARD = "card-";
/** Starts the id of a card that was sent whole. The template has one field for streamed text, and another for this. */
const WHOLE_CARD = `${CARD}whole-`;
/** Stands for a reply that cannot grow, and is sent when it is whole. */
const HELD = "held";

/** Holds the chat of a card that has buttons, which a press does not name in the form that we use. */
export const chatKeyOf = (cardId: string): string => `chat:${cardId}`;

interface Receipt {
  readonly processQueryKey?: string;
  readonly invalidStaffIdList?: string[];
  readonly filteredStaffIdList?: string[];
  readonly flowControlledStaffIdList?: string[];
}

interface Delivered {
  readonly result?: { readonly deliverResults?: { success?: boolean; errorMsg?: string }[] };
}

function cardData(cardId: string, { part, buttons = [] }: OutgoingText, flowStatus: string) {
  const msgButtons = buttons.map(({ label, value }, index) => ({
    text: label,
    id: value,
    color: index === 0 ? "blue" : "gray",
    request: true,
  }));
  const field = cardId.startsWith(WHOLE_CARD) ? "staticMsgContent" : "msgContent";
  const layout = JSON.stringify({ order: [field, "msgButtons"], msgButtons });
  const texts = { msgContent: "", staticMsgContent: "", [field]: part.text };
  return { cardParamMap: { flowStatus, ...texts, sys_full_json_obj: layout } };
}

export function sending(host: Host, api: Api): Pick<Adapter, "send" | "edit" | "sendFile"> {
  const { robotCode } = api;
  let hasCards = true;
  let canStream = true;

  async function post({ chatId }: Place, msgKey: string, parameters: object): Promise<string> {
    const body = { robotCode, msgKey, msgParam: JSON.stringify(parameters) };
    const receipt = isGroup(chatId)
      ? await api.call<Receipt>("POST", "robot/groupMessages/send", { ...body, openConversationId: chatId })
      : await api.call<Receipt>("POST", "robot/oToMessages/batchSend", { ...body, userIds: [chatId] });
    if (receipt.flowControlledStaffIdList?.length)
      throw new TryLater(`DingTalk is slowing messages to ${chatId}.`, 60_000);
    if (receipt.invalidStaffIdList?.length) {
      throw new Undeliverable(`DingTalk knows no member ${chatId}. The app must be published, and visible to them.`);
    }
    if (receipt.filteredStaffIdList?.length) throw new Undeliverable(`DingTalk withheld the message from ${chatId}.`);
    return receipt.processQueryKey ?? "";
  }

  const postText = ({ place, part }: OutgoingText): Promise<string> =>
    part.markup === "plain"
      ? post(place, "sampleText", { content: part.text })
      : post(place, "sampleMarkdown", { title: oneLine(part.plain, 40) || "…", text: part.text });

  const update = (outTrackId: string, message: OutgoingText, flow: string) =>
    api.call("PUT", "card/instances", { outTrackId, cardData: cardData(outTrackId, message, flow) }).catch(repeatable);

  async function postCard(message: OutgoingText): Promise<string> {
    const { key, place, buttons, growing, part } = message;
    const outTrackId = (growing ? CARD : WHOLE_CARD) + createHash("sha256").update(key).digest("hex").slice(0, 32);
    if (buttons?.length) await host.state.set({ [chatKeyOf(outTrackId)]: place.chatId });
    const space = { supportForward: !buttons?.length, lastMessageI18n: { ZH_CN: oneLine(part.plain, 40) } };
    const destination = isGroup(place.chatId)
      ? {
          openSpaceId: `dtv1.card//IM_GROUP.${place.chatId}`,
          imGroupOpenSpaceModel: space,
          imGroupOpenDeliverModel: { robotCode },
        }
      : {
          openSpaceId: `dtv1.card//IM_ROBOT.${place.chatId}`,
          imRobotOpenSpaceModel: space,
          imRobotOpenDeliverModel: { spaceType: "IM_ROBOT", robotCode },
        };
    const { result } = await api.call<Delivered>("POST", "card/instances/createAndDeliver", {
      cardTemplateId: TEMPLATE,
      outTrackId,
      callbackType: "STREAM",
      userIdType: 1,
      cardData: cardData(outTrackId, message, growing ? Flow.PROCESSING : Flow.FINISHED),
      ...destination,
    });
    const failed = result?.deliverResults?.find(({ success }) => success === false);
    if (failed) throw new Undeliverable(`DingTalk did not deliver the card: ${failed.errorMsg}`);
    // The card is out, so this must not fail the send. The last edit writes all of it again.
    if (growing) await update(outTrackId, message, Flow.TYPING).catch((error) => host.warn(messageOf(error)));
    return outTrackId;
  }

  /** Undefined if the app lacks the permission. */
  const ifPermitted = <T>(request: Promise<T>): Promise<T | undefined> =>
    request.catch(async (error: unknown) => {
      if (!(error instanceof CredentialsRefused)) throw error;
      await api.signIn();
      host.warn(`Streaming and buttons need Card.Instance.Write and Card.Streaming.Write. ${error.message}`);
      return undefined;
    });

  async function stream(outTrackId: string, { part }: OutgoingText, isFinalize: boolean): Promise<void> {
    if (!canStream) return;
    const frame = { outTrackId, guid: randomUUID(), key: "msgContent", content: part.text, isFull: true, isFinalize };
    canStream = (await ifPermitted(api.call("PUT", "card/streaming", frame).catch(repeatable))) !== undefined;
  }

  return {
    async send(message) {
      if (hasCards && (message.growing || message.preview || message.buttons?.length)) {
        const id = await ifPermitted(postCard(message));
        if (id) return id;
        hasCards = false;
      }
      return message.growing ? HELD : postText(message);
    },
    async edit(edit) {
      const { messageId: outTrackId, growing, preview, buttons, place } = edit;
      // Only a card can be changed, so anything else gets its last wording as a new message.
      if (!outTrackId.startsWith(CARD)) return void (growing || preview || (await postText(edit)));
      if (!outTrackId.startsWith(WHOLE_CARD)) {
        if (growing && !buttons?.length) return stream(outTrackId, edit, false);
        // An earlier attempt may have ended the stream, and the update below writes all of the text again.
        await stream(outTrackId, edit, true).catch((error) => host.warn(messageOf(error)));
      }
      await host.state.set({ [chatKeyOf(outTrackId)]: buttons?.length ? place.chatId : undefined });
      await update(outTrackId, edit, Flow.FINISHED);
    },
    async sendFile(file) {
      const isImage = file.kind === "image" && /png|jpeg|gif|bmp/.test(file.mediaType);
      const mediaId = await api.upload(isImage ? "image" : "file", file);
      const fileType = extname(file.name).slice(1).toLowerCase() || "bin";
      if (isImage) await post(file.place, "sampleImageMsg", { photoURL: mediaId });
      else await post(file.place, "sampleFile", { mediaId, fileName: file.name, fileType });
    },
  };
}
