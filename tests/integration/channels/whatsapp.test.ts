import type { Duplex } from "node:stream";
import { CredentialsRefused, TryLater, Undeliverable } from "@nanohermes/gateway/channels/failures";
import { whatsapp } from "@nanohermes/gateway/channels/whatsapp/index";
import { whatsappCloud } from "@nanohermes/gateway/channels/whatsapp-cloud/index";
import { describe, expect, it, onTestFinished } from "vitest";
import { adapterContract, messageOf } from "../../support/chat/contract.ts";
import { type Bench, benchOf, eventually } from "../../support/chat/host.ts";
import { serveLoopback } from "../../support/chat/loopback.ts";
import { FRIEND, OWN, startFakeWhatsApp, whatsappOnFakeSocket } from "../../support/chat/whatsapp.ts";
import { startFakeWhatsAppCloud } from "../../support/chat/whatsapp-cloud.ts";

const textsOf = ({ received }: Bench) => received.map((event) => (event.kind === "message" ? event.text : event.value));
const soon = () => AbortSignal.timeout(15_000);

// signal-cli and Baileys acknowledge a message before they hand it over.
const ACKNOWLEDGED_EARLY = ["acknowledgements", "buttons", "edits", "pings", "threads", "webhook"] as const;

adapterContract("WhatsApp by QR code", {
  platform: whatsappOnFakeSocket,
  start: () => startFakeWhatsApp(),
  lacks: [...ACKNOWLEDGED_EARLY, "catch-up", "credentials", "stated waits"],
});
adapterContract("WhatsApp Cloud API", {
  platform: whatsappCloud,
  start: startFakeWhatsAppCloud,
  lacks: ["edits", "groups", "stated waits", "threads"],
});

describe("WhatsApp Cloud API", () => {
  async function greeted() {
    const bench = await benchOf(whatsappCloud, startFakeWhatsAppCloud);
    const { adapter } = await bench.connect();
    bench.fake.say({ place: bench.fake.direct, text: "hello" });
    return { bench, adapter, fake: bench.fake, hello: await bench.heard("hello") };
  }

  it("answers Meta's challenge only for the right token, and hears only its own number", async () => {
    const { bench, fake } = await greeted();
    expect(await (await fake.verify("dummy-verify-token")).text()).toBe("1158201444");
    expect((await fake.verify("wrong")).status).toBe(403);
    const messages = [{ id: "wamid.1", from: "15550100003", type: "text", text: { body: "elsewhere" } }];
    expect(await fake.notify({ metadata: { phone_number_id: "1" }, messages })).toBe(200);
    expect(textsOf(bench)).toEqual(["hello"]);
  });

  it("explains the 24-hour window, whether Meta says so at once or later, and a number given for its ID", async () => {
    const { bench, adapter, fake } = await greeted();
    await expect(adapter.send(messageOf(adapter, { chatId: "15550100003" }, "hi"))).rejects.toThrow(/24 hours/);
    await fake.notify({ statuses: [{ id: "wamid.1", status: "failed", errors: [{ code: 131047 }] }] });
    expect(bench.warnings).toEqual([expect.stringContaining("24 hours")]);
    const mistaken = await bench.open({ WHATSAPP_CLOUD_PHONE_NUMBER_ID: "15550100001" });
    await expect(mistaken.check(soon())).rejects.toThrow(/not the number itself/);
  });

  it("takes no group's talk for a direct chat, and logs an error that names no message", async () => {
    const { bench, fake } = await greeted();
    const message = { id: "wamid.1", from: fake.personId, group_id: "Y2FwaQ", type: "text", text: { body: "all" } };
    expect(await fake.notify({ messages: [message] })).toBe(200);
    expect(textsOf(bench)).toEqual(["hello"]);
    await fake.notify({ errors: [{ code: 130429, message: "Rate limit hit" }] });
    expect(bench.warnings).toEqual([expect.stringContaining("130429")]);
  });

  it("is in no doubt about a file whose upload was cut off, since nobody has seen it", async () => {
    const { adapter, fake } = await greeted();
    const file = { key: "k", place: fake.direct, kind: "file", name: "a.txt", mediaType: "text/plain" } as const;
    const send = () => adapter.sendFile?.({ ...file, bytes: Buffer.from("a") });
    fake.cutNextUpload();
    expect((await send()?.catch((error) => error))?.constructor).toBe(Error);
    await send();
    expect(await fake.posted()).toHaveLength(1);
  });

  it("sends a long question whole and once, and offers its four answers as a list", async () => {
    const { bench, adapter, fake } = await greeted();
    const buttons = ["Once", "For the rest of this whole session", "Always", "Deny"].map((label, index) => ({
      label,
      value: `v${index}`,
    }));
    const question = { ...messageOf(adapter, fake.direct, "x".repeat(2_000)), buttons };
    fake.failNextSend?.("rate limit");
    await expect(adapter.send(question)).rejects.toBeInstanceOf(TryLater);
    await fake.press?.(await adapter.send(question), "Deny");
    expect(await fake.posted()).toMatchObject([{ text: question.part.text }, { buttons: { length: 4 } }]);
    expect(textsOf(bench)).toEqual(["hello", "v3"]);
  });

  it("shows the typing sign from another replica, and sends text of any type but no archive", async () => {
    const { bench, adapter, fake, hello } = await greeted();
    await (await bench.open()).typing?.(fake.direct);
    expect(fake.typedFor).toEqual([hello.messageId]);
    const file = { key: "k", place: fake.direct, kind: "file" } as const;
    await adapter.sendFile?.({ ...file, name: "a.csv", mediaType: "text/csv", bytes: Buffer.from("a,b") });
    const archive = adapter.sendFile?.({
      ...file,
      name: "a.zip",
      mediaType: "application/zip",
      bytes: Buffer.from([255]),
    });
    await expect(archive).rejects.toBeInstanceOf(Undeliverable);
    expect(await fake.posted()).toMatchObject([{ file: { name: "a.csv" } }]);
  });
});

describe("WhatsApp by QR code", () => {
  it("links by a code, resumes on another replica without one, and forgets all when unlinked", async () => {
    const bench = await benchOf(whatsappOnFakeSocket, () => startFakeWhatsApp({ linked: false }));
    const { fake } = bench;
    await expect((await bench.open()).check(soon())).rejects.toThrow(/Scan the QR code/);
    const connecting = bench.connect();
    await eventually(() => fake.scan(fake.shownCodes[0]));
    await (await connecting).stop();

    const { adapter, ended } = await bench.connect();
    expect(await adapter.check(soon())).toBe("+15550100001");
    expect(fake.shownCodes.filter(Boolean)).toHaveLength(1);
    expect(fake.shownCodes.at(-1)).toBeUndefined();
    fake.hangUp(401);
    expect(await ended).toBeInstanceOf(CredentialsRefused);
    expect(bench.state.size).toBe(0);
  });

  it("answers only the chat with oneself in that mode, and never its own replies, even after a restart", async () => {
    const bench = await benchOf(whatsappOnFakeSocket, () => startFakeWhatsApp());
    const { fake } = bench;
    const { adapter, stop } = await bench.connect({ WA_SELF_CHAT_MODE: "true" });
    const id = await adapter.send(messageOf(adapter, { chatId: OWN.number }, "A reply"));
    expect(await fake.configs.at(-1)?.getMessage?.({ id })).toMatchObject({ extendedTextMessage: { text: "A reply" } });
    await stop();
    fake.deliver({ id, remoteJid: OWN.lid, fromMe: true }, { conversation: "A reply" });
    fake.deliver({ remoteJid: FRIEND.number }, { conversation: "from a friend" });
    fake.deliver({ remoteJid: FRIEND.number, fromMe: true }, { conversation: "to a friend" });
    fake.deliver({ remoteJid: OWN.lid, fromMe: true }, { conversation: "to myself" });
    await bench.connect({ WA_SELF_CHAT_MODE: "" });
    await bench.heard("to myself");
    expect(bench.received).toMatchObject([{ chatId: OWN.number, sender: { id: "15550100001", owner: true } }]);
  });

  it("reads disappearing, quoted and forwarded messages, and leaves statuses and the owner's own alone", async () => {
    const bench = await benchOf(whatsappOnFakeSocket, () => startFakeWhatsApp());
    await bench.connect();
    const contextInfo = { isForwarded: true, quotedMessage: { conversation: "earlier" } };
    bench.fake.deliver({ remoteJid: "status@broadcast", participant: FRIEND.number }, { conversation: "a status" });
    bench.fake.deliver({ remoteJid: OWN.number, fromMe: true }, { conversation: "to myself" });
    bench.fake.deliver({ remoteJid: "77@lid" }, { stickerMessage: { mimetype: "image/webp" } });
    const message = { extendedTextMessage: { text: "look", contextInfo } };
    bench.fake.deliver({ remoteJid: FRIEND.lid }, { ephemeralMessage: { message } });
    await bench.heard("look");
    expect(bench.received).toMatchObject([
      { unsupported: "sticker", sender: { id: "77@lid" } },
      {
        quote: { text: "earlier" },
        forwardedFrom: "someone",
        sender: { aliases: ["+15550100002", FRIEND.number, FRIEND.lid] },
      },
    ]);
    expect(bench.received.map(({ sender }) => sender.owner)).toEqual([undefined, undefined]);
  });

  it("logs a message that WhatsApp refuses after it was sent", async () => {
    const { fake, connect, warnings } = await benchOf(whatsappOnFakeSocket, () => startFakeWhatsApp());
    const { adapter } = await connect();
    const id = await adapter.send(messageOf(adapter, fake.direct, "hi"));
    for (const code of ["463", "479"]) fake.refuse(id, code);
    expect(warnings).toEqual([expect.stringMatching(/463.*write first/), expect.stringContaining("479")]);
  });

  it("takes Baileys's real socket and its downloads through WA_PROXY", async () => {
    const tunnels: (string | undefined)[] = [];
    const proxy = await serveLoopback(() => {});
    onTestFinished(proxy.close);
    proxy.server.on("connect", ({ url }, socket: Duplex) => {
      tunnels.push(url);
      socket.end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
    });
    const bench = await benchOf(whatsapp, () => startFakeWhatsApp({ linked: false }));
    const { host } = new URL(bench.fake.settings.WHATSAPP_MEDIA_URL ?? "");
    const settings = { WA_PROXY: proxy.url, WHATSAPP_SOCKET_URL: `ws://${host}/ws/chat` };
    await expect(bench.connect(settings)).rejects.toThrow(/connection to WhatsApp failed.*502/);
    const reference = JSON.stringify({ type: "image", path: "/v/a.enc", key: "AA==" });
    const file = { kind: "image", name: "a.png", mediaType: "image/png", reference } as const;
    await expect((await bench.open(settings)).download?.(file, 10)).rejects.toThrow(/502/);
    expect(tunnels).toEqual([host, host]);
    await expect(bench.open({ WA_PROXY: "ftp://user:secret@proxy" })).rejects.toThrow(/^WA_PROXY is not a proxy's/);
  });
});
