import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { MessageSchema, ToolDefinitionSchema } from "../gen/nanohermes/conversation/v1/conversation_pb.ts";
import { estimateMessages, estimateText, estimateTools } from "./token-estimate.ts";

test("Chinese text with no spaces costs about a token a character", () => {
  expect(estimateText("记忆断裂问题了".repeat(2000))).toBe(14_000);
});

test("an image has a flat cost, in a message and in a tool result", () => {
  const cost = (bytes: number, inResult: boolean): number => {
    const image = { data: Buffer.alloc(bytes) };
    const kind = inResult ? { case: "toolResult", value: { images: [image] } } : { case: "image", value: image };
    return estimateMessages([create(MessageSchema, { parts: [{ kind }] })]);
  };
  expect([cost(1 << 20, false), cost(100, false), cost(1 << 20, true)]).toEqual([1604, 1604, 1604]);
});

test("tool schemas are counted", () => {
  const tool = create(ToolDefinitionSchema, {
    name: "tool",
    parametersJson: JSON.stringify({ description: "x".repeat(400) }),
  });
  expect(estimateTools(Array(50).fill(tool))).toBeGreaterThan(5000);
});
