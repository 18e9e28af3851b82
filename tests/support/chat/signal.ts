// `signal-cli daemon --http --receive-mode=manual`, after signal-cli-jsonrpc(5) and the daemon's source.
import type { ServerResponse } from "node:http";
import * as z from "zod";
import { type FakeChat, type Fault, type Posted, RETRY_AFTER_SECONDS } from "./fake.ts";
import { serveLoopback } from "./loopback.ts";

export const SIGNAL_ACCOUNT = "+15550100001";
export const SIGNAL_PERSON = { sourceUuid: "5b1c0e7a-8c1f-4c53-9d57-3f0d6e2a9b14", sourceNumber: "+15550100002" };
const GROUP_ID = "Pmpi+EfPWmsx/iomLe9Nx2XF9HOE483p6iKiFj65iMw=";

const Send = z.strictObject({
  account: z.string(),
  recipient: z.tuple([z.string()]).optional(),
  groupId: z.string().optional(),
  message: z.string().default(""),
  textStyle: z.array(z.string().regex(/^\d+:\d+:(BOLD|ITALIC|SPOILER|STRIKETHROUGH|MONOSPACE)$/)).default([]),
  attachments: z.array(z.string()).default([]),
  quoteTimestamp: z.int().optional(),
  quoteAuthor: z.string().optional(),
});

export interface FakeSignal extends FakeChat {
  /** The parameters of each message that was taken. */
  readonly sends: z.infer<typeof Send>[];
  deliver(envelope: object): void;
  hangUp(): void;
}

const refusal = (code: number, message: string, result?: object) => ({
  error: { code, message, data: result ? { response: { results: [result] } } : null },
});

/** Older daemons give their events no ids, and repeat none. Some decode a query twice. */
export async function startFakeSignal({ replays = true, decodesTwice = false } = {}): Promise<FakeSignal> {
  const listeners = new Set<ServerResponse>();
  const waiting: object[] = [];
  const written: string[] = [];
  const attachments = new Map<string, Uint8Array>();
  const posted: Posted[] = [];
  const sends: FakeSignal["sends"] = [];
  let timestamp = 1_760_000_000_000;
  let fault: Fault | undefined;

  function flush(): void {
    for (const envelope of listeners.size > 0 ? waiting.splice(0) : []) {
      const id = replays ? `id:1760000000000-${written.length + 1}\n` : "";
      const event = `${id}event:receive\ndata:${JSON.stringify({ envelope, account: SIGNAL_ACCOUNT })}\n\n`;
      written.push(event);
      for (const listener of listeners) listener.write(event);
    }
  }

  function send(params: unknown): object {
    const sent = Send.parse(params);
    const { recipient: [to] = [], groupId, message, textStyle } = sent;
    if (fault === "rate limit") {
      const result = { type: "RATE_LIMIT_FAILURE", retryAfterSeconds: RETRY_AFTER_SECONDS };
      return refusal(-5, "Failed to send message due to rate limiting", result);
    }
    if (groupId !== undefined && groupId !== GROUP_ID) return refusal(-1, `Group not found: ${groupId}`);
    if (!groupId && ![...Object.values(SIGNAL_PERSON), SIGNAL_ACCOUNT].includes(to ?? "")) {
      return refusal(-1, "Failed to send message", { type: "UNREGISTERED_FAILURE" });
    }
    if (!message && sent.attachments.length === 0) return refusal(-1, "Sending empty message is not allowed");
    // The real one would send these, and they would look wrong.
    if (Buffer.byteLength(message) > 2_000) return refusal(-1, "The text would become an attachment");
    const ends = textStyle.map((style) => style.split(":", 2).reduce((sum, number) => sum + Number(number), 0));
    if (ends.some((end) => end > message.length)) return refusal(-1, "A style runs past the text");
    const [, name, data] = /^data:[^;,]+;filename=([^;,]+);base64,(.+)$/.exec(sent.attachments[0] ?? "") ?? [];
    if (sent.attachments.length > 0 && !data)
      return refusal(-32603, "Failed to send message: AttachmentInvalidException");
    const file = name && data ? { name: decodeURIComponent(name), bytes: Buffer.from(data, "base64") } : undefined;
    sends.push(sent);
    posted.push({ id: String(++timestamp), place: { chatId: to ?? `group:${groupId}` }, text: message, file });
    return { result: { timestamp, results: [{ type: "SUCCESS" }] } };
  }

  function answer(method: string, params: Record<string, string>): object {
    if (params.account !== SIGNAL_ACCOUNT) return refusal(-32602, "Specified account does not exist");
    if (method === "send") return send(params);
    if (method === "listDevices") return { result: [{ id: 1, name: null }] };
    if (method === "sendTyping")
      return params.recipient || params.groupId ? { result: {} } : refusal(-1, "No recipients given");
    if (method !== "getAttachment") return refusal(-32601, "Method not implemented");
    const bytes = attachments.get(params.id ?? "");
    return bytes
      ? { result: { data: Buffer.from(bytes).toString("base64") } }
      : refusal(-1, "Could not find attachment");
  }

  const loopback = await serveLoopback(({ request, response, url, body, json }) => {
    const route = `${request.method} ${url.pathname}`;
    if (route === "GET /api/v1/events") {
      const query = new URLSearchParams(decodesTwice ? decodeURIComponent(url.search) : url.search);
      if (query.get("account") !== SIGNAL_ACCOUNT) return response.writeHead(400).end();
      response.writeHead(200, { "content-type": "text/event-stream" }).write(":\n");
      const after = request.headers["last-event-id"];
      if (replays && after) response.write(written.slice(Number(String(after).split("-")[1])).join(""));
      listeners.add(response.on("close", () => listeners.delete(response)));
      return flush();
    }
    if (route !== "POST /api/v1/rpc") return response.writeHead(404).end();
    if (request.headers["content-type"] !== "application/json") return response.writeHead(415).end();
    const { id, method, params } = JSON.parse(body.toString());
    const outcome = answer(method, params);
    const lost = method === "send" && fault === "lost answer";
    if (method === "send") fault = undefined;
    return lost ? response.destroy() : json({ jsonrpc: "2.0", id, ...outcome });
  });

  function deliver(envelope: object): void {
    waiting.push({ ...SIGNAL_PERSON, sourceName: "Ada", sourceDevice: 1, ...envelope });
    flush();
  }

  return {
    settings: { SIGNAL_HTTP_URL: loopback.url, SIGNAL_ACCOUNT },
    wrongSettings: { SIGNAL_ACCOUNT: "+15550109999" },
    personId: SIGNAL_PERSON.sourceUuid,
    direct: { chatId: SIGNAL_PERSON.sourceUuid },
    group: { chatId: `group:${GROUP_ID}` },
    sends,
    deliver,
    say({ place, text, mention, file }) {
      const id = `attachment-${++timestamp}`;
      if (file) attachments.set(id, file.bytes);
      const dataMessage = {
        timestamp,
        message: (mention ? `\ufffc ${text}` : text) || null,
        mentions: mention ? [{ name: SIGNAL_ACCOUNT, number: SIGNAL_ACCOUNT, start: 0, length: 1 }] : undefined,
        attachments: file && [{ id, contentType: file.mediaType, filename: file.name, size: file.bytes.length }],
        groupInfo: place.chatId.startsWith("group:")
          ? { groupId: GROUP_ID, groupName: "Family", type: "DELIVER" }
          : undefined,
      };
      deliver({ timestamp, typingMessage: { action: "STOPPED", timestamp } });
      deliver({ timestamp, dataMessage });
      return { repeat: () => deliver({ timestamp: dataMessage.timestamp, dataMessage }) };
    },
    posted: () => posted,
    failNextSend(next) {
      fault = next;
    },
    hangUp() {
      for (const listener of listeners) listener.end();
    },
    connections: () => listeners.size,
    close: loopback.close,
  };
}
