import { Undeliverable } from "@nanohermes/gateway/channels/failures";
import { signal } from "@nanohermes/gateway/channels/signal/index";
import { describe, expect, it, onTestFinished } from "vitest";
import { adapterContract, messageOf } from "../../support/chat/contract.ts";
import { type Bench, benchOf } from "../../support/chat/host.ts";
import { serveLoopback } from "../../support/chat/loopback.ts";
import { SIGNAL_ACCOUNT, SIGNAL_PERSON, startFakeSignal } from "../../support/chat/signal.ts";

const textsOf = ({ received }: Bench) => received.map((event) => (event.kind === "message" ? event.text : event.value));

// signal-cli and Baileys acknowledge a message before they hand it over.
const ACKNOWLEDGED_EARLY = ["acknowledgements", "buttons", "edits", "pings", "threads", "webhook"] as const;

adapterContract("Signal", { platform: signal, start: () => startFakeSignal(), lacks: ACKNOWLEDGED_EARLY });

describe("Signal", () => {
  it("reads a quote, a voice note, a sticker and a note to self, but not the phone's other chats", async () => {
    const bench = await benchOf(signal, () => startFakeSignal());
    await bench.connect();
    const groupInfo = { groupId: "abc=" };
    const quote = { id: 1, authorNumber: SIGNAL_ACCOUNT, text: "It is noon." };
    const mentions = [{ name: "Bob", number: null, start: 7, length: 1 }];
    const synced = (destinationNumber: string, message: string) => ({
      sourceUuid: "own-uuid",
      sourceNumber: SIGNAL_ACCOUNT,
      syncMessage: { sentMessage: { timestamp: 5, destinationNumber, message } },
    });
    for (const dataMessage of [
      { timestamp: 1, groupInfo, quote, mentions, message: "😀 ask \ufffc" },
      { timestamp: 2, attachments: [{ id: "a.aac", contentType: "audio/aac", filename: null }] },
      { timestamp: 3, sticker: { packId: "1", stickerId: 1 } },
      { timestamp: 4, message: null, reaction: { emoji: "👍" } },
    ]) {
      bench.fake.deliver({ dataMessage });
    }
    bench.fake.deliver(synced(SIGNAL_PERSON.sourceNumber, "private"));
    bench.fake.deliver(synced(SIGNAL_ACCOUNT, "note"));
    await bench.heard("note");
    expect(bench.received).toMatchObject([
      { text: "😀 ask @Bob", addressed: true, quote: { text: "It is noon." }, sender: { aliases: ["+15550100002"] } },
      { files: [{ kind: "voice" }] },
      { unsupported: "sticker" },
      { text: "note", direct: true, sender: { aliases: [SIGNAL_ACCOUNT] } },
    ]);
  });

  it("listens to a daemon that decodes its query twice", async () => {
    const bench = await benchOf(signal, () => startFakeSignal({ decodesTwice: true }));
    await bench.connect();
    bench.fake.say({ place: bench.fake.direct, text: "for us" });
    expect(await bench.heard("for us")).toMatchObject(bench.fake.direct);
  });

  it("sends styles, a quote and an awkward file name to a group", async () => {
    const bench = await benchOf(signal, () => startFakeSignal());
    const { adapter } = await bench.connect();
    const place = bench.fake.group ?? expect.unreachable();
    bench.fake.say({ place, text: "hello", mention: true });
    await adapter.send({
      ...messageOf(adapter, place, "😀 **bold**"),
      replyTo: (await bench.heard("hello")).messageId,
    });
    const name = "报告; 1,2+3%.txt";
    await adapter.sendFile?.({ key: "k", place, kind: "file", name, mediaType: "text/plain", bytes: Buffer.from("x") });
    expect(bench.fake.sends[0]).toMatchObject({ textStyle: ["3:4:BOLD"], quoteAuthor: SIGNAL_PERSON.sourceUuid });
    expect(await bench.fake.posted()).toMatchObject([{ place }, { place, file: { name } }]);
  });

  it("keeps to the listed groups, gives up on a stranger's number, and reports a daemon that has gone", async () => {
    const bench = await benchOf(signal, () => startFakeSignal());
    const { adapter, ended } = await bench.connect({ SIGNAL_GROUP_ALLOWED_USERS: "other=" });
    bench.fake.say({ place: bench.fake.group ?? expect.unreachable(), text: "unlisted", mention: true });
    bench.fake.say({ place: bench.fake.direct, text: "direct" });
    await bench.heard("direct");
    expect(textsOf(bench)).toEqual(["direct"]);
    await expect(adapter.send(messageOf(adapter, { chatId: "+15550107777" }, "hi"))).rejects.toBeInstanceOf(
      Undeliverable,
    );
    bench.fake.hangUp();
    expect(String(await ended)).toContain("signal-cli closed the connection");
  });
});

it("Signal explains a daemon that does not answer to this host name", async () => {
  const bench = await benchOf(signal, () => startFakeSignal());
  const pinned = await serveLoopback(({ response }) => response.writeHead(421).end());
  onTestFinished(pinned.close);
  await expect(bench.connect({ SIGNAL_HTTP_URL: pinned.url })).rejects.toThrow(/refuses this host name/);
});
