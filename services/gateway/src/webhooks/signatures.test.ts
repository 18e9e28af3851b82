import { expect, test } from "vitest";
import { SCHEMES } from "./signatures.ts";

test("the signature that GitHub publishes as an example is taken, for its body alone", () => {
  const headers = { "x-hub-signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17" };
  const verify = (body: string) =>
    SCHEMES.get("github")?.verify("It's a Secret to Everybody", headers, Buffer.from(body));
  expect(verify("Hello, World!")).toMatchObject({ expires: false });
  expect(verify("Hello, World?")).toBeUndefined();
});
