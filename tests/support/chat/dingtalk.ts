// DingTalk's open platform, with the limits and error codes of its pages on robots, cards and Stream mode.
import { randomUUID } from "node:crypto";
import type { Place } from "@nanohermes/gateway/channels/adapter";
import { WebSocketServer } from "ws";
import type { Delivery, FakeChat, FakeFile, Fault, Posted } from "./fake.ts";
import { type Exchange, formOf, serveLoopback } from "./loopback.ts";

const APP = { id: "dingdummyclient", secret: "dummy-dingtalk-secret" };
const CORP = "dingourcorp";
const STAFF_ID = "manager1234";
const GROUP = "cid6KeBBLoveMJOGXoYKF5x7A==";
const TOPICS = { robot: "/v1.0/im/bot/messages/get", card: "/v1.0/card/instances/callback" };
const AI_CARD = "382e4302-551d-4880-bf29-a30acfab2e71.schema";
const MAX_PARAM_BYTES = 15_000;
const MAX_CARD_CHARACTERS = 3000;
const FIELDS: Record<string, string[]> = {
  sampleText: ["content"],
  sampleMarkdown: ["title", "text"],
  sampleImageMsg: ["photoURL"],
  sampleFile: ["mediaId", "fileName", "fileType"],
};

type Strings = Record<string, string>;

interface Sent {
  readonly id: string;
  readonly place: Place;
  readonly fields?: Strings;
  card?: Strings;
  readonly callsBack?: boolean;
  streamIsOpen?: boolean;
}

export interface FakeDingTalk extends FakeChat {
  /** Any kind of message: these fields replace those of a direct one. */
  write(fields: object): Delivery;
  /** Requests whose path starts with one of these lack their permission. */
  readonly forbidden: string[];
  /** The `flowStatus` of each card, which is still being written while its stream is open. */
  flows(): (string | undefined)[];
  /** Sends a SYSTEM frame, such as "ping" or "disconnect". */
  signal(topic: string): Delivery;
  hangUp(): void;
}

class Refusal extends Error {
  readonly status: number;
  constructor(code: string, status: number) {
    super(code);
    this.status = status;
  }
}

function refuse(code: string, status = 400): never {
  throw new Refusal(code, status);
}

const buttonsOf = (card?: Strings): { text: string; id: string; request?: boolean }[] =>
  JSON.parse(card?.sys_full_json_obj ?? "{}").msgButtons ?? [];

/** A card shows the fields that its layout lists. */
function shownIn(card: Strings): string {
  const { order } = JSON.parse(card.sys_full_json_obj ?? "{}") as { order: string[] };
  return order.map((field) => card[field] ?? "").join("");
}

function checked(card: Strings): Strings {
  if (Object.values(card).some((value) => typeof value !== "string")) refuse("MissingStringValue");
  if (shownIn(card).length > MAX_CARD_CHARACTERS) refuse("param.contentTooLong");
  return card;
}

export async function startFakeDingTalk(): Promise<FakeDingTalk> {
  const sent: Sent[] = [];
  const files = new Map<string, Pick<FakeFile, "name" | "bytes">>();
  const tickets = new Set<string>();
  const acknowledged = new Set<string>();
  const forbidden: string[] = [];
  const token = randomUUID();
  let topics: string[] = [];
  let fault: Fault | undefined;

  function add({ response }: Exchange, message: Sent): void {
    const failure = fault;
    fault = undefined;
    if (failure === "rate limit") refuse("Forbidden.AccessDenied.QpsLimitForAppkeyAndApi", 403);
    sent.push(message);
    if (failure) response.destroy();
  }

  function post(exchange: Exchange, chatId: string) {
    const { robotCode, msgKey, msgParam } = JSON.parse(String(exchange.body));
    if (robotCode !== APP.id) refuse("invalidParameter.robotCode.notExsit");
    if (typeof msgParam !== "string") refuse("invalidParameter.msgParam.invalid");
    if (Buffer.byteLength(msgParam) > MAX_PARAM_BYTES) refuse("invalidParameter.msgParam.tooLong");
    const fields: Strings = JSON.parse(msgParam);
    const needed = FIELDS[msgKey] ?? refuse("invalidParameter.msgKey.invalid");
    if (needed.some((name) => !fields[name])) refuse("invalidParameter.param.invalid");
    const id = randomUUID();
    add(exchange, { id, place: { chatId }, fields });
    return { processQueryKey: id };
  }

  const cardOf = (id: string): Sent => sent.find((one) => one.id === id && one.card) ?? refuse("param.cardNotExist");

  function answer(exchange: Exchange): object {
    const { request, url } = exchange;
    const body = JSON.parse(String(exchange.body));
    const path = url.pathname.replace("/v1.0/", "");
    if (path === "oauth2/accessToken") {
      if (body.appKey !== APP.id || body.appSecret !== APP.secret) refuse("invalidClientIdOrSecret");
      return { accessToken: token, expireIn: 7200 };
    }
    if (path === "gateway/connections/open") {
      if (body.clientId !== APP.id || body.clientSecret !== APP.secret) refuse("authFailed", 401);
      topics = body.subscriptions.flatMap(({ type, topic }: Strings) => (type === "CALLBACK" ? [topic] : []));
      const ticket = randomUUID();
      tickets.add(ticket);
      return { endpoint: `ws://${request.headers.host}/connect`, ticket };
    }
    if (request.headers["x-acs-dingtalk-access-token"] !== token) refuse("InvalidAuthentication");
    if (forbidden.some((start) => path.startsWith(start))) {
      refuse("Forbidden.AccessDenied.AccessTokenPermissionDenied", 403);
    }
    switch (`${request.method} ${path}`) {
      case "POST robot/oToMessages/batchSend":
        if (body.userIds[0] === "filtered") return { processQueryKey: randomUUID(), filteredStaffIdList: body.userIds };
        return body.userIds[0] === STAFF_ID ? post(exchange, STAFF_ID) : { invalidStaffIdList: body.userIds };
      case "POST robot/groupMessages/send":
        return body.openConversationId === GROUP ? post(exchange, GROUP) : refuse("invalid.openConversationId");
      case "POST robot/messageFiles/download":
        if (!files.has(body.downloadCode) || body.robotCode !== APP.id) refuse("invalidParameter.downloadCode");
        return { downloadUrl: `${url.origin}/files/${body.downloadCode}` };
      case "POST card/instances/createAndDeliver": {
        const { outTrackId: id, openSpaceId: space } = body;
        if (body.cardTemplateId !== AI_CARD) refuse("param.templateNotExist");
        if (!id || id.length > 100) refuse("param.invalid");
        const toGroup = space === `dtv1.card//IM_GROUP.${GROUP}` && body.imGroupOpenDeliverModel?.robotCode === APP.id;
        const toPerson = space === `dtv1.card//IM_ROBOT.${STAFF_ID}` && body.imRobotOpenDeliverModel?.spaceType;
        const success = Boolean(toGroup ? body.imGroupOpenSpaceModel : toPerson && body.imRobotOpenSpaceModel);
        const card = checked(body.cardData.cardParamMap);
        const place = { chatId: toGroup ? GROUP : STAFF_ID };
        if (success) add(exchange, { id, place, card, callsBack: body.callbackType === "STREAM" });
        return {
          success: true,
          result: { deliverResults: [{ success, errorMsg: success ? "" : "spaceId is illegal" }] },
        };
      }
      case "PUT card/instances":
        cardOf(body.outTrackId).card = checked(body.cardData.cardParamMap);
        return { success: true };
      case "PUT card/streaming": {
        // A variable that holds Markdown must be sent whole.
        if (!body.guid || body.isFull !== true) refuse("param.stream.invalid");
        const message = cardOf(body.outTrackId);
        message.card = checked({ ...message.card, [body.key]: body.content });
        message.streamIsOpen = !body.isFinalize;
        return { success: true };
      }
      default:
        return refuse("InvalidAction.NotFound", 404);
    }
  }

  const loopback = await serveLoopback(async (exchange) => {
    const { url, response, json } = exchange;
    if (url.pathname.startsWith("/files/")) return response.end(files.get(url.pathname.slice(7))?.bytes);
    // The older API reports a failure in a successful response.
    if (url.pathname === "/media/upload") {
      if (url.searchParams.get("access_token") !== token) return json({ errcode: 40014, errmsg: "invalid token" });
      const media = (await formOf(exchange)).get("media") as File;
      if (media.size > 20 * 2 ** 20) return json({ errcode: 40006, errmsg: "invalid file size" });
      const id = `@${randomUUID()}`;
      files.set(id, { name: media.name, bytes: new Uint8Array(await media.arrayBuffer()) });
      return json({ errcode: 0, errmsg: "ok", media_id: id });
    }
    try {
      const value = answer(exchange);
      return response.destroyed || json(value);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return json({ code: error.message, message: "The request was refused." }, error.status);
    }
  });

  const sockets = new WebSocketServer({
    server: loopback.server,
    verifyClient: ({ req }: { req: { url?: string } }) => tickets.delete(req.url?.split("ticket=")[1] ?? ""),
  });
  sockets.on("connection", (socket) =>
    socket.on("message", (frame) => {
      const { code, headers } = JSON.parse(String(frame));
      if (code === 200) acknowledged.add(headers.messageId);
    }),
  );

  function push(type: string, topic: string, data: object): Delivery {
    let messageId = "";
    const repeat = (): void => {
      messageId = randomUUID();
      if (type === "CALLBACK" && !topics.includes(topic)) return;
      const headers = { topic, messageId, contentType: "application/json", time: String(Date.now()) };
      [...sockets.clients]
        .at(-1)
        ?.send(JSON.stringify({ specVersion: "1.0", type, headers, data: JSON.stringify(data) }));
    };
    repeat();
    return { repeat, acknowledged: () => acknowledged.has(messageId) };
  }

  const write = (fields: object): Delivery =>
    push("CALLBACK", TOPICS.robot, {
      msgId: `msg${randomUUID()}`,
      conversationId: "cidDirectChatOfMeiAndTheRobot==",
      conversationType: "1",
      chatbotCorpId: CORP,
      robotCode: APP.id,
      senderCorpId: CORP,
      senderId: "$:LWCP_v1:$mei",
      senderStaffId: STAFF_ID,
      senderNick: "Mei",
      ...fields,
    });
  const hangUp = (): void => {
    for (const socket of sockets.clients) socket.terminate();
  };

  return {
    settings: {
      DINGTALK_CLIENT_ID: APP.id,
      DINGTALK_CLIENT_SECRET: APP.secret,
      DINGTALK_API_URL: loopback.url,
      DINGTALK_OAPI_URL: loopback.url,
    },
    wrongSettings: { DINGTALK_CLIENT_SECRET: "dummy-wrong-secret" },
    personId: STAFF_ID,
    direct: { chatId: STAFF_ID },
    group: { chatId: GROUP },
    forbidden,
    write,
    hangUp,
    signal: (topic) => push("SYSTEM", topic, { opaque: randomUUID() }),
    flows: () => sent.flatMap(({ card, streamIsOpen }) => (card ? [streamIsOpen ? "2" : card.flowStatus] : [])),
    say({ place, text, mention, file }) {
      const inGroup = place.chatId === GROUP;
      if (inGroup && !mention) return {};
      const where = inGroup && {
        conversationId: GROUP,
        conversationType: "2",
        conversationTitle: "Team",
        isInAtList: true,
      };
      if (!file) return write({ ...where, msgtype: "text", text: { content: inGroup ? ` ${text}` : text } });
      const downloadCode = randomUUID();
      files.set(downloadCode, file);
      return write({ ...where, msgtype: "file", content: { downloadCode, fileName: file.name } });
    },
    press(outTrackId, label) {
      const { card, callsBack } = cardOf(outTrackId);
      const button = buttonsOf(card).find(({ text }) => text === label);
      if (!callsBack || !button?.request) return;
      const content = JSON.stringify({ cardPrivateData: { actionIds: [button.id], params: { id: button.id } } });
      push("CALLBACK", TOPICS.card, { outTrackId, corpId: CORP, userId: STAFF_ID, type: "actionCallback", content });
    },
    posted: () =>
      sent.map(
        ({ id, place, fields = {}, card }): Posted => ({
          id,
          place,
          text: card ? shownIn(card) : (fields.text ?? fields.content ?? ""),
          buttons: buttonsOf(card).map(({ text }) => text),
          file: files.get(fields.mediaId ?? fields.photoURL ?? ""),
        }),
      ),
    failNextSend: (next) => (fault = next),
    connections: () => sockets.clients.size,
    async close() {
      hangUp();
      await loopback.close();
    },
  };
}
