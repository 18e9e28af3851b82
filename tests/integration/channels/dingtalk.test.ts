import { dingtalk } from "@nanohermes/gateway/channels/dingtalk/index";
import { Undeliverable } from "@nanohermes/gateway/channels/failures";
import { describe, expect, test } from "vitest";
import { adapterContract, messageOf } from "../../support/chat/contract.ts";
import { startFakeDingTalk } from "../../support/chat/dingtalk.ts";
import { benchOf, eventually } from "../../support/chat/host.ts";

adapterContract("DingTalk", {
  platform: dingtalk,
  start: startFakeDingTalk,
  lacks: ["catch-up", "pings", "stated waits", "threads", "typing", "webhook"],
});

async function connected(platform, start, settings?) {
  const bench = await benchOf<Awaited<ReturnType<typeof start>>>(platform, start);
  return { ...bench, ...(await bench.connect(settings)) };
}
const textsOf = (events) => events.map(({ text }) => text);

describe("DingTalk", () => {
  test("reads rich text, voice, a quotation and what it cannot, and believes only its own staff ids", async () => {
    const { fake, received, heard, warnings } = await connected(dingtalk, startFakeDingTalk);
    const richText = [{ text: "look" }, { type: "picture", downloadCode: "a" }];
    fake.write({ msgtype: "richText", content: { richText } });
    fake.write({ msgtype: "audio", content: { downloadCode: "b", recognition: "你好" } });
    fake.write({
      msgtype: "text",
      text: { content: "why?", repliedMsg: { msgType: "text", content: { text: "No." } } },
    });
    fake.write({ msgtype: "location" });
    fake.write({ errorMessage: "The allowance is used up" });
    fake.write({ msgtype: "text", text: { content: "theirs" }, senderCorpId: "dingother" });
    await heard("theirs");
    expect(received).toMatchObject([
      { text: "look", files: [{ kind: "image" }], sender: { id: fake.personId, organisation: "dingourcorp" } },
      { text: "你好", files: [] },
      { text: "why?", quote: { text: "No." } },
      { unsupported: "location" },
      { sender: { id: "$:LWCP_v1:$mei", organisation: "dingother" } },
    ]);
    expect(warnings).toEqual([expect.stringContaining("allowance")]);
  });

  test("answers a ping, and has a new socket before DingTalk closes the old one", async () => {
    const { fake, heard } = await connected(dingtalk, startFakeDingTalk);
    const ping = fake.signal("ping");
    await eventually(() => expect(ping.acknowledged()).toBe(true));
    fake.signal("disconnect");
    await eventually(() => expect(fake.connections()).toBe(2));
    fake.say({ place: fake.direct, text: "still there?" });
    await heard("still there?");
  });

  test("streams into a group's card and finishes it, and without the permission sends the reply whole", async () => {
    const { fake, adapter, warnings } = await connected(dingtalk, startFakeDingTalk);
    async function stream() {
      const messageId = await adapter.send({ ...messageOf(adapter, fake.group, "One"), growing: true });
      await adapter.edit({ ...messageOf(adapter, fake.group, "One two"), messageId, growing: true });
      const midway = [textsOf(fake.posted()), fake.flows()];
      await adapter.edit({ ...messageOf(adapter, fake.group, "One two three"), messageId });
      return midway;
    }
    expect(await stream()).toEqual([["One two"], ["2"]]);
    fake.forbidden.push("card/");
    expect(await stream()).toEqual([["One two three"], ["3"]]);
    expect(textsOf(fake.posted())).toEqual(["One two three", "One two three"]);
    expect(warnings).toEqual([expect.stringContaining("Card.Instance.Write")]);
  });

  test("keeps a list of tools in one message, with cards or without", async () => {
    const { fake, adapter } = await connected(dingtalk, startFakeDingTalk);
    const preview = (text) => ({ ...messageOf(adapter, fake.direct, text), preview: true });
    const list = async () => adapter.edit({ ...preview("one, two"), messageId: await adapter.send(preview("one")) });
    await list();
    fake.forbidden.push("card/");
    await list();
    expect(textsOf(fake.posted())).toEqual(["one, two", "one"]);
  });

  test("does not take a refusal inside a successful answer for a delivery", async () => {
    const { adapter } = await connected(dingtalk, startFakeDingTalk);
    const message = messageOf(adapter, { chatId: "nobody" }, "hi");
    await expect(adapter.send(message)).rejects.toBeInstanceOf(Undeliverable);
    await expect(adapter.send({ ...message, growing: true })).rejects.toBeInstanceOf(Undeliverable);
    await expect(adapter.send({ ...message, place: { chatId: "filtered" } })).rejects.toBeInstanceOf(Undeliverable);
  });
});
