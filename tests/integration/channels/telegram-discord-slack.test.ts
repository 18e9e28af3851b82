import { discord } from "@nanohermes/gateway/channels/discord/index";
import {
  CredentialsRefused,
  MarkupRefused,
  OutcomeUnknown,
  Undeliverable,
} from "@nanohermes/gateway/channels/failures";
import { render } from "@nanohermes/gateway/channels/render/index";
import { slack } from "@nanohermes/gateway/channels/slack/index";
import { telegram } from "@nanohermes/gateway/channels/telegram/index";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { adapterContract, messageOf } from "../../support/chat/contract.ts";
import { BOT_ROLE, startFakeDiscord } from "../../support/chat/discord.ts";
import { benchOf, eventually } from "../../support/chat/host.ts";
import { startRelay } from "../../support/chat/relay.ts";
import { startFakeSlack } from "../../support/chat/slack.ts";
import { Refusal, startFakeTelegram } from "../../support/chat/telegram.ts";

const polling = () => startFakeTelegram();
const socketMode = () => startFakeSlack();
const overHttp = (webhookUrl: string) => startFakeSlack({ webhookUrl });

adapterContract("Telegram by polling", { platform: telegram, start: polling, lacks: ["pings", "webhook"] });
adapterContract("Telegram by webhook", {
  platform: telegram,
  start: (webhookUrl) => startFakeTelegram({ webhookUrl }),
  lacks: ["pings"],
});
adapterContract("Discord", { platform: discord, start: startFakeDiscord, lacks: ["acknowledgements", "webhook"] });
adapterContract("Slack in Socket Mode", { platform: slack, start: socketMode, lacks: ["typing", "webhook"] });
adapterContract("Slack over HTTP", { platform: slack, start: overHttp, lacks: ["typing"] });

const COMMANDS = [{ name: "stop-loop", summary: "Stop ".repeat(60), chineseSummary: "停止", argument: "[id]" }];
const VOICE = { name: "voice.ogg", mediaType: "audio/ogg", bytes: Uint8Array.of(1, 2, 3) };

describe("Telegram", () => {
  it("says so when another program polls with the same token", async () => {
    const bench = await benchOf(telegram, polling);
    const first = await bench.connect();
    await eventually(() => expect(bench.fake.connections()).toBe(1));
    await bench.connect();
    expect(String(await first.ended)).toContain("Another program is using this Telegram bot");
  });

  it("works with a server that lacks the optional methods", async () => {
    const bench = await benchOf(telegram, polling);
    bench.fake.intercept = (method) => {
      if (!["getMe", "getUpdates"].includes(method)) throw new Refusal(404, "Not Found");
    };
    await bench.connect();
    bench.fake.say({ place: bench.fake.direct, text: "hi" });
    expect(await bench.heard("hi")).toMatchObject({ direct: true });
  });

  it("takes its own commands in a group, and leaves another bot's", async () => {
    const { fake, connect, heard } = await benchOf(telegram, polling);
    await (await connect()).adapter.registerCommands?.(COMMANDS);
    expect(fake.calls.find(({ params }) => params.language_code === "zh")?.params.commands).toEqual([
      { command: "stop_loop", description: "停止" },
    ]);
    for (const text of ["/new@other_bot", "/model@Hermes_bot fast"]) fake.say({ place: fake.group, text });
    fake.say({ place: fake.thread, text: "talk in a topic that the bot made" });
    expect(await heard("/model fast")).toMatchObject({ addressed: true });
    expect(await heard("/new@other_bot")).toMatchObject({ addressed: false });
    expect(await heard("talk in a topic that the bot made")).toMatchObject({ addressed: false });
  });

  it("shortens the descriptions of a menu that would be too large, and keeps every command", async () => {
    const { fake, open } = await benchOf(telegram, polling);
    const texts = { summary: "Do it ".repeat(40), chineseSummary: "停止".repeat(40) };
    await (await open()).registerCommands?.(Array.from({ length: 100 }, (_, at) => ({ name: `c${at}`, ...texts })));
    expect(fake.calls.map(({ params }) => params.commands?.length)).toEqual([100, 100]);
  });

  it("reads a rich message, which has blocks in place of text", async () => {
    const { fake, connect, heard } = await benchOf(telegram, polling);
    await connect();
    const link = { type: "url", text: "this", url: "https://x.test" };
    const blocks = [
      { type: "paragraph", text: [{ type: "mention", text: "@hermes_bot" }, " see ", link] },
      { type: "list", items: [{ label: "1.", blocks: [{ type: "paragraph", text: "one" }] }] },
      { type: "table", cells: [[{ text: "a" }, { text: "b" }]] },
    ];
    fake.say({ place: fake.group, text: "", fields: { rich_message: { blocks } } });
    expect(await heard("see [this](https://x.test)\n1. one\na | b")).toMatchObject({ addressed: true });
  });

  it("reads voice, quotes, forwards, hidden links and stickers", async () => {
    const { fake, connect, heard } = await benchOf(telegram, polling);
    await connect();
    const place = fake.direct;
    fake.say({
      place,
      text: "listen",
      file: VOICE,
      fields: { forward_origin: { type: "hidden_user", sender_user_name: "Bo" } },
    });
    const entities = [{ type: "text_link", offset: 3, length: 4, url: "https://x.test" }];
    fake.say({ place, text: "😀 this", fields: { entities, reply_to_message: { text: "earlier" } } });
    fake.say({ place, text: "", fields: { sticker: {} } });
    expect(await heard("listen")).toMatchObject({ files: [{ kind: "voice" }], forwardedFrom: "Bo" });
    expect(await heard("😀 [this](https://x.test)")).toMatchObject({ quote: { text: "earlier" } });
    expect(await heard("")).toMatchObject({ unsupported: "sticker" });
  });

  it("hears someone who writes in a group's name as that group, and still no bot", async () => {
    const { fake, connect, heard, received } = await benchOf(telegram, polling);
    await connect();
    const from = { id: 1087968824, is_bot: true, first_name: "Group", username: "GroupAnonymousBot" };
    const sender_chat = { id: -1001, type: "supergroup", title: "Team" };
    fake.say({ place: fake.group, text: "a bot", fields: { from } });
    fake.say({ place: fake.group, text: "a post", fields: { from, sender_chat, is_automatic_forward: true } });
    fake.say({ place: fake.group, text: "an admin", mention: true, fields: { from, sender_chat } });
    expect(await heard("an admin")).toMatchObject({ sender: { id: "-1001", name: "Team" }, addressed: true });
    expect(received).toHaveLength(1);
  });

  it("keeps a link that follows a hundred pieces of formatting", async () => {
    const { fake, open } = await benchOf(telegram, polling);
    const adapter = await open();
    for (const part of render(`${"- **a** `b`\n".repeat(50)}\n[source](https://x.test)`, adapter.format)) {
      await adapter.send({ key: "k", place: fake.direct, part });
    }
    expect(fake.posted().map(({ links }) => links)).toEqual([[], ["https://x.test"]]);
  });

  it("sends a voice message, or a file to someone who forbids those", async () => {
    const { fake, open } = await benchOf(telegram, polling);
    const adapter = await open();
    const voice = { ...VOICE, kind: "voice", key: "k", place: fake.thread } as const;
    await adapter.sendFile?.(voice);
    fake.intercept = (method) => {
      if (method === "sendVoice") throw new Refusal(400, "Bad Request: VOICE_MESSAGES_FORBIDDEN");
    };
    await adapter.sendFile?.(voice);
    expect(fake.calls.map(({ method }) => method)).toEqual(["sendVoice", "sendVoice", "sendDocument"]);
    expect(fake.posted()).toMatchObject([{ place: fake.thread }, { place: fake.thread }]);
  });

  it("tells refused markup, an unknown chat and an outage apart", async () => {
    const { fake, open } = await benchOf(telegram, polling);
    const adapter = await open();
    const message = messageOf(adapter, fake.direct, "hi");
    await expect(adapter.send({ ...message, part: { ...message.part, text: "<b>" } })).rejects.toThrow(MarkupRefused);
    await expect(adapter.send({ ...message, place: { chatId: "nobody" } })).rejects.toThrow(Undeliverable);
    await fake.close();
    const outage = await (await open()).send(message).catch((error) => error);
    expect(outage).not.toBeInstanceOf(OutcomeUnknown);
    expect(outage.message).toContain("Telegram cannot be reached (ECONNREFUSED)");
  });
});

describe("Discord", () => {
  it("says which switch to turn on when it may not read messages", async () => {
    const { fake, connect } = await benchOf(discord, startFakeDiscord);
    fake.mayReadContent = false;
    await expect(connect()).rejects.toThrow("Turn on Message Content Intent");
  });

  it("offers to send a file of 20 MiB, which is the most that Discord takes", async () => {
    const { fake, open } = await benchOf(discord, startFakeDiscord);
    const adapter = await open();
    const file = { ...VOICE, kind: "file", place: fake.direct } as const;
    const send = (size) => adapter.sendFile?.({ ...file, key: `${size}`, bytes: new Uint8Array(size) });
    const most = adapter.maxUploadBytes.file ?? 0;
    await send(most);
    await expect(send(most + 1)).rejects.toThrow(Undeliverable);
  });

  it("holds its socket through a proxy, and lets it go", async () => {
    const { fake, connect, heard } = await benchOf(discord, startFakeDiscord);
    const root = fake.settings.DISCORD_API_ROOT ?? "";
    const relay = await startRelay([root]);
    onTestFinished(relay.close);
    const { stop } = await connect({ DISCORD_API_ROOT: relay.through(root), HTTP_PROXY: relay.url });
    fake.say({ place: fake.direct, text: "hi" });
    await heard("hi");
    expect(relay.traffic()).toMatch(/GET \S*\/gateway\?v=10/);
    await stop();
    await eventually(() => expect(fake.connections()).toBe(0));
  });

  it("registers slash commands, and answers one once it is stored", async () => {
    const { fake, connect, heard } = await benchOf(discord, startFakeDiscord);
    await (await connect()).adapter.registerCommands?.(COMMANDS);
    expect(fake.commands).toMatchObject([{ name: "stop-loop", description_localizations: { "zh-CN": "停止" } }]);
    const delivery = fake.command(fake.thread, "stop-loop", "3");
    expect(await heard("/stop-loop 3")).toMatchObject({ ...fake.thread, addressed: true, direct: false });
    await eventually(() => expect(delivery.shown()).toBe("/stop-loop 3"));
  });

  it("does not wait for a slow store to answer a command, and then says how that ended", async () => {
    const bench = await benchOf(discord, startFakeDiscord);
    await bench.connect();
    const commands = ["kept", "lost"].map((name) => bench.fake.command(bench.fake.direct, name));
    const shown = () => commands.map((each) => each.shown());
    const bothDeferred = eventually(() => expect(shown()).toEqual(["thinking", "thinking"]));
    bench.beforeStoring = async (event) => {
      await bothDeferred;
      if (event.kind === "message" && event.text === "/lost") throw new Error("The database is away.");
    };
    await bothDeferred;
    await eventually(() => expect(shown()).toEqual(["/kept", "未能保存，请重试。"]));
  });

  it("finds mentions, also of its role, in more than a page of missed talk", async () => {
    const { fake, connect, heard, received } = await benchOf(discord, startFakeDiscord);
    await (await connect()).stop();
    for (let count = 0; count < 120; count++) fake.say({ place: fake.group, text: "chatter" });
    fake.say({ place: fake.group, text: `<@&${BOT_ROLE}> by role` });
    fake.say({ place: fake.thread, text: "in a thread", mention: true });
    await connect();
    expect(await heard("by role")).toMatchObject({ ...fake.group, direct: false });
    expect(await heard("in a thread")).toMatchObject(fake.thread);
    expect(received).toHaveLength(2);
  });

  it("fetches what it missed when a session cannot be resumed", async () => {
    const { fake, connect, heard } = await benchOf(discord, startFakeDiscord);
    await connect();
    // The SDK leaves 5 s between two sessions.
    const now = Date.now;
    vi.spyOn(Date, "now").mockImplementation(() => now() + 5_000);
    fake.drop();
    fake.say({ place: fake.group, text: "in the gap", mention: true });
    await heard("in the gap");
    expect(fake.sessions()).toBe(2);
  });
});

describe("Slack", () => {
  it("names the token that is missing or wrong", async () => {
    const { open, connect } = await benchOf(slack, socketMode);
    const wrong = { SLACK_APP_TOKEN: "xapp-revoked" };
    await expect(connect({ SLACK_APP_TOKEN: "" })).rejects.toThrow(CredentialsRefused);
    await expect(connect(wrong)).rejects.toThrow("Copy SLACK_APP_TOKEN again");
    await expect((await open(wrong)).check(AbortSignal.timeout(15_000))).rejects.toThrow("Copy SLACK_APP_TOKEN again");
  });

  it("does not take the sign-in page for a file", async () => {
    const { fake, connect, open, heard } = await benchOf(slack, socketMode);
    await connect();
    await fake.say({ place: fake.direct, text: "listen", file: VOICE });
    const file = (await heard("listen")).files?.[0] ?? expect.unreachable();
    const unentitled = await open({ SLACK_BOT_TOKEN: "xoxb-without-the-scope" });
    await expect(unentitled.download?.(file, 1_000)).rejects.toThrow("files:read");
  });

  it.each([socketMode, overHttp])("takes /hermes as any of the commands (%#)", async (start) => {
    const { fake, connect, heard } = await benchOf(slack, start);
    await connect();
    const delivery = await fake.command(fake.direct, "/hermes", "model fast");
    expect(await heard("/model fast")).toMatchObject({ direct: true });
    await eventually(() => expect(delivery.acknowledged()).toBe(true));
  });

  it("answers a mention in a thread, and misses nothing there while its socket is renewed", async () => {
    const { fake, connect, heard } = await benchOf(slack, socketMode);
    await connect();
    await fake.say({ place: fake.group, text: "first", mention: true });
    const { chatId, threadId, messageId } = await heard("first");
    expect(threadId).toBe(messageId);
    fake.refresh();
    await fake.say({ place: { chatId, threadId }, text: "second", mention: true });
    expect(await heard("second")).toMatchObject({ threadId });
  });

  it("counts neither a guest nor an outsider as of the workspace", async () => {
    const { fake, connect, heard, received } = await benchOf(slack, socketMode);
    await connect();
    for (const user of [fake.personId, "U0GUEST", "U0OUTSIDER"]) {
      await fake.say({ place: fake.group, text: user, mention: true, fields: { user } });
    }
    await heard("U0OUTSIDER");
    expect(received.map(({ sender }) => sender.organisation)).toEqual(["T0TEAM", undefined, "T0OTHER"]);
  });

  it("reads a file from another organisation, whose event holds only its id", async () => {
    const { fake, connect, heard } = await benchOf(slack, socketMode);
    const { adapter } = await connect();
    const said = { place: fake.group, mention: true, file: VOICE, fields: { user: "U0OUTSIDER" } };
    await fake.say({ ...said, text: "listen" });
    const file = (await heard("listen")).files?.[0] ?? expect.unreachable();
    expect([file.name, ...((await adapter.download?.(file, 100)) ?? [])]).toEqual([VOICE.name, ...VOICE.bytes]);
    fake.failNext("files.info", "file_deleted");
    await fake.say({ ...said, text: "gone" });
    expect(await heard("gone")).toMatchObject({ files: [], unsupported: expect.any(String) });
  });

  it.each([
    ["internal_error", OutcomeUnknown],
    ["fatal_error", OutcomeUnknown],
    ["team_added_to_org", Error],
    ["org_login_required", Error],
  ])("repeats a send after %s only if Slack says that nothing was posted", async (code, kind) => {
    const { fake, open } = await benchOf(slack, socketMode);
    const adapter = await open();
    fake.failNext("chat.postMessage", code);
    expect((await adapter.send(messageOf(adapter, fake.direct, "hi")).catch((error) => error)).constructor).toBe(kind);
  });

  it.each([
    ["files.getUploadURLExternal", Error],
    ["upload", Error],
    ["files.completeUploadExternal", OutcomeUnknown],
  ])("is in doubt about a file only if the step that shows it was cut off (%s)", async (step, kind) => {
    const { fake, open } = await benchOf(slack, socketMode);
    fake.failNext(step);
    const sending = (await open()).sendFile?.({ ...VOICE, kind: "file", key: "k", place: fake.direct });
    expect((await sending?.catch((error) => error))?.constructor).toBe(kind);
  });

  it("sends its token to no other host than Slack", async () => {
    const [{ open }, other] = [await benchOf(slack, socketMode), await benchOf(telegram, polling)];
    const file = { kind: "file", name: "a", mediaType: "text/plain", reference: other.fake.url } as const;
    await expect((await open()).download?.(file, 100)).rejects.toThrow("not kept by Slack");
  });

  it("answers the challenge for its address, and refuses an old request", async () => {
    const { fake, connect } = await benchOf(slack, overHttp);
    await connect();
    const challenge = JSON.stringify({ type: "url_verification", challenge: "abc" });
    expect(await fake.request(challenge)).toEqual({ status: 200, text: "abc" });
    expect(await fake.request(challenge, { ageSeconds: 400 })).toMatchObject({ status: 401 });
  });
});
