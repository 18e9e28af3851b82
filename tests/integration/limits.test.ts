// The large limits of docs/limits.md, through the built command, with the input that costs most at each size.
import { once } from "node:events";
import { connect } from "node:http2";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { scratchFolder } from "@nanohermes/platform/testing";
import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { HEAP_CAP, KEY, startCagedServer } from "../fuzz/caged-server.ts";
import { shapesOf, textOf } from "../fuzz/inputs.ts";
import { runCommand } from "../support/command.ts";
import { diceOf } from "../support/dice.ts";
import { paragraph, pdfOf, wordOf, workbookOf } from "../support/documents.ts";
import {
  hermesAgent,
  hermesCode,
  khHermesAgent,
  nanoAgent,
  openClaw,
  pythonNanoHermes,
  writeFiles,
} from "../support/other-homes.ts";
import { scaled } from "../support/scale.ts";

const SEED = Number(process.env.NANOHERMES_FUZZ_SEED || 1);
const MIB = 2 ** 20;
const REQUEST = scaled(32 * MIB);
const VALUES = scaled(500_000);
const CPU_MS = 5000 + scaled(40_000);
const PATIENCE = { timeout: 60_000 + scaled(120_000) };
const scratch = scratchFolder();
let server;

beforeAll(async () => {
  server = await startCagedServer(scratch.path, {
    gateway: { max_request_values: VALUES },
    files: { document_timeout_seconds: scaled(30), search_timeout_seconds: scaled(30) },
    web: { timeout_seconds: scaled(20) },
    checkpoints: { enabled: false },
  });
});
afterAll(async () => {
  await server?.[Symbol.asyncDispose]();
  scratch[Symbol.dispose]();
});

async function send({ url }, path, body) {
  const headers = { authorization: `Bearer ${KEY}` };
  const response = await fetch(url + path, { method: body ? "POST" : "GET", headers, body });
  return `${response.status} ${await response.text()}`;
}
const post = (path, body) => server.attempt(CPU_MS, async (running) => (await send(running, path, body)).slice(0, 500));

const use = (name, input) =>
  server.attempt(CPU_MS, async (running) => {
    const call = JSON.stringify({ name, argumentsJson: JSON.stringify(input) });
    const { sessionId, seq } = JSON.parse((await send(running, "/v1/bridge/calls", call)).slice(4));
    const events = await send(running, `/v1/sessions/${sessionId}/events?untilInputSeq=${seq}`);
    return JSON.parse(/^data: (.*"toolFinished".*)$/m.exec(events)[1]).event.toolFinished.content;
  });

const listOf = (count, item) => Array.from({ length: Math.floor(count) }, (_, index) => item(index));
const user = (content) => ({ role: "user", content });
const DOORS = [
  ["the agent", "/v1/chat/completions", "nanohermes"],
  ["the proxy", "/v1/chat/completions", "m"],
  ["the proxy, translating", "/anthropic/v1/messages", "m"],
];

describe.for(DOORS)("a request to %s", PATIENCE, ([, path, model]) => {
  const ask = (messages, more = {}) => post(path, JSON.stringify({ model, max_tokens: 9, messages, ...more }));
  const most = VALUES - 100;

  test.for([
    ["one text", () => ask([user("界 word".repeat(REQUEST / 8 - 100))])],
    ["messages", () => ask(listOf((most / 3) | 1, (n) => ({ role: n % 2 ? "assistant" : "user", content: "a" })))],
    ["parts", () => ask([user(listOf(most / 3, () => ({ type: "text", text: "a" })))])],
  ])("is answered at its largest, as %s", async ([, request]) => {
    expect(await request()).toMatch(/^200 .*Read\./);
  });

  test("with the most unknown keys is answered, unless they would have to be translated", async () => {
    const answer = await ask([user("a")], Object.fromEntries(listOf(most, (n) => [`k${n}`, 0])));
    expect(answer).toMatch(path.startsWith("/anthropic") ? /^400 .*cannot be translated/ : /^200 .*Read\./);
  });
});

describe("a request", PATIENCE, () => {
  test("with the most tool calls that fit is answered", async () => {
    const ids = listOf(VALUES / 11, (n) => `call_${n}`);
    const tool_calls = ids.map((id) => ({ id, type: "function", function: { name: "f", arguments: "{}" } }));
    const results = ids.toReversed().map((tool_call_id) => ({ role: "tool", tool_call_id, content: "a" }));
    const messages = [user("a"), { role: "assistant", tool_calls }, ...results, user("b")];
    expect(await post("/v1/chat/completions", JSON.stringify({ model: "nanohermes", messages }))).toMatch(/^200 /);
  });

  test("with as many mistakes as fit is told the first", async () => {
    const body = JSON.stringify({ model: "nanohermes", messages: listOf(VALUES - 10, () => 0) });
    expect(await post("/v1/chat/completions", body)).toMatch(/^400 .*messages\[0\]/);
  });

  test.for(["/v1/chat/completions", "/v1/sessions", "/mcp", "/a2a"])(
    "to %s of tiny objects is refused",
    async (path) => {
      const body = textOf(['{"model":"m","images":[', "{},", "{}]}"], REQUEST);
      expect(await post(path, body)).toMatch(/^400 .*holds more than \d+ values.*gateway\.max_request_values/);
    },
  );

  test.for([
    ["with a key", KEY, /holds more than \d+ values/],
    ["without one", "wrong", /key/],
  ])("over gRPC of empty messages is refused, %s", async ([, key, refusal]) => {
    const emptyImage = Buffer.from([(8 << 3) | 2, 0]);
    const frame = Buffer.concat([Buffer.alloc(5), Buffer.alloc(REQUEST & ~1, emptyImage)]);
    frame.writeUInt32BE(frame.length - 5, 1);
    const message = await server.attempt(CPU_MS, async ({ url }) => {
      const session = connect(url).on("error", () => {});
      const path = "/nanohermes.gateway.v1.GatewayService/Submit";
      const headers = { ":method": "POST", ":path": path, "content-type": "application/grpc", te: "trailers" };
      const call = session.request({ ...headers, authorization: `Bearer ${key}` }).end(frame);
      const [answer] = await once(call, "response").finally(() => session.destroy());
      return decodeURIComponent(answer["grpc-message"]);
    });
    expect(message).toMatch(refusal);
  });
});

describe("a tool", PATIENCE, () => {
  const written = (name, content) => writeFiles(server.workspace, { [name]: content }) && name;
  const STOPPED = "takes more than|expands to more than";

  test.for([
    ["paragraphs", ["", "<p>Some words.</p>"]],
    ["nesting", ["Some words.", "<div><b>"]],
    ["cells", ["Some words.<table><tr>", "<td colspan=1000 rowspan=1000>a"]],
  ])("reads the largest web page of %s, or says that it cannot", async ([, shape]) => {
    const urls = [server.publish(textOf(shape, scaled(10_000_000)))];
    expect(await use("web_extract", { urls })).toMatch(
      /Some words|Read\.|too large or too tangled|did not finish within/,
    );
  });

  // The first two are just under the 100 MB that a document may expand to.
  test.for([
    ["a.docx", () => wordOf(paragraph("Some words.").repeat(scaled(2_350_000)))],
    [
      "a.xlsx",
      () =>
        workbookOf(
          "Sheet",
          listOf(scaled(900_000), (n) => ["Some words.", n]),
        ),
    ],
    [
      "a.pdf",
      () =>
        pdfOf([deflateSync(`BT /F1 1 Tf 72 720 Td ${"(Some words.) ' ".repeat(scaled(20_000_000))}`)], {
          filter: "/FlateDecode",
        }),
    ],
  ])("reads the vast %s, or says that it cannot", async ([name, bytes]) => {
    expect(await use("read_file", { path: written(name, bytes()) })).toMatch(new RegExp(`Some words|${STOPPED}`));
  });

  test("reads and searches a file that is one line, longer than the heap", async () => {
    const path = written("line.txt", Buffer.alloc(scaled(600 * MIB), "a"));
    expect(await use("read_file", { path })).toMatch(/a{2000}/);
    expect(await use("search_files", { path, pattern: "(a+)+b" })).toMatch(/"total_count":0|seconds/);
  });

  test("keeps both ends of output that is larger than the heap", async () => {
    const command = `echo first; yes | head -c ${scaled(600 * MIB)}; echo last`;
    expect(await use("terminal", { command })).toMatch(/first.*last/s);
  });
});

describe("an attachment", PATIENCE, () => {
  test("of the most pixels is shrunk", async () => {
    const create = { width: 11_000, height: scaled(10_000), channels: 4, background: "teal" };
    const data = await sharp({ create }).png({ compressionLevel: 1 }).toBuffer();
    const body = JSON.stringify({ images: [{ mediaType: "image/png", data: data.toString("base64") }] });
    expect(await post("/v1/sessions", body)).toMatch(/^200 /);
  });

  test("of the largest size that only begins as a recording is refused", async () => {
    const audio = Buffer.alloc(scaled(20 * MIB), "OggS\0").toString("base64");
    expect(await post("/v1/transcriptions", JSON.stringify({ audio }))).toMatch(/^400 /);
  });
});

describe("an import", PATIENCE, () => {
  const HOMES = { hermesAgent, openClaw, pythonNanoHermes, hermesCode, khHermesAgent, nanoAgent };
  const SOURCES = Object.keys(HOMES);

  function damaged(content, seed) {
    if (typeof content === "string") return textOf(shapesOf({ valid: [content] }, seed, 1, 0)[1], 0);
    const [bytes, dice] = [Buffer.from(content), diceOf(seed)];
    for (let count = 0; count < 4; count++) bytes[dice.below(bytes.length)] = dice.below(256);
    return bytes;
  }

  test.for(listOf(scaled(60), (n) => [SOURCES[n % SOURCES.length], SEED * 1000 + n]))(
    "of %s with every file damaged by seed %i ends in a report",
    async ([source, seed]) => {
      const files = Object.entries(HOMES[source]()).map(([name, content], n) => [
        name,
        damaged(content, seed * 100 + n),
      ]);
      const folder = writeFiles(join(scratch.path, `import-${seed}`), Object.fromEntries(files));
      const { stdout, stderr } = await runCommand(["import", folder, "--json", "--dry-run"], { env: HEAP_CAP });
      expect(stdout, stderr).toMatch(/^\{/);
      expect(stdout).not.toMatch(/Cannot read properties|is not a function|is not iterable|call stack/);
    },
  );
});
