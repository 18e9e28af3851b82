import { create } from "@bufbuild/protobuf";
import { StringValueSchema } from "@bufbuild/protobuf/wkt";
import { expect, test, vi } from "vitest";
import { newId } from "./ids.ts";
import { startTestRuntime } from "./testing.ts";

const newTopic = () => ({ subject: `test.${newId("t")}`, schema: StringValueSchema });

async function startBus() {
  const runtime = await startTestRuntime({ services: {} });
  const say = (topic, value) => runtime.bus.publish(topic, create(StringValueSchema, { value }));
  function listen(topic) {
    const heard = [];
    return { heard, stop: runtime.bus.subscribe(topic, ({ value }) => heard.push(value)) };
  }
  // Messages are dropped until the bus is connected.
  const probe = newTopic();
  const { heard } = listen(probe);
  await vi.waitUntil(() => say(probe, "") ?? heard.length > 0, { timeout: 20_000 });
  return { ...runtime, say, listen };
}

test("each listener hears its own topic, in order, until it unsubscribes", async () => {
  await using bus = await startBus();
  const topic = newTopic();
  const [stays, leaves, other] = [bus.listen(topic), bus.listen(topic), bus.listen(newTopic())];
  for (const text of ["一", "a\0b"]) bus.say(topic, text);
  await vi.waitUntil(() => leaves.heard.length === 2, { timeout: 20_000 });
  leaves.stop();
  bus.say(topic, "last");
  await vi.waitUntil(() => stays.heard.length === 3, { timeout: 20_000 });
  expect([stays.heard, leaves.heard, other.heard]).toEqual([["一", "a\0b", "last"], ["一", "a\0b"], []]);
});

test("the bus survives a message of 2 MB", async () => {
  await using bus = await startBus();
  const topic = newTopic();
  const { heard } = bus.listen(topic);
  bus.say(topic, "x".repeat(2 << 20));
  bus.say(topic, "after");
  await vi.waitFor(() => expect(heard.at(-1)).toBe("after"), { timeout: 20_000 });
});
