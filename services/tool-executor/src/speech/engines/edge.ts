import { once } from "node:events";
import { messageOf } from "@nanohermes/platform/errors";
import { MsEdgeTTS, OUTPUT_FORMAT } from "msedge-tts";
import type { WebSocket } from "ws";
import { isChinese, leadOf } from "../words.ts";
import { between, type Line, type Speak } from "./engine.ts";

/** A request takes about 4,000 bytes, and an escaped character up to five. */
const PIECE_CHARS = 780;
const ESCAPES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** The library has no option for its address, and does not offer its socket. */
const statics = MsEdgeTTS as unknown as { WSS_URL: string };
const socketOf = (client: MsEdgeTTS) => (client as unknown as { _ws?: WebSocket })._ws;
const USUAL_URL = statics.WSS_URL;

export const speak: Speak = async ({ address, voice: named, speed }, { text }, line) => {
  const voice = named || (isChinese(text) ? "zh-CN-XiaoxiaoNeural" : "en-US-AriaNeural");
  const pieces: Buffer[] = [];
  for (let rest = text; rest.trim(); ) {
    const piece = leadOf(rest, PIECE_CHARS);
    rest = rest.slice(piece.length);
    line.signal.throwIfAborted();
    pieces.push(await speakPiece(piece, { url: address || USUAL_URL, voice, rate: between(0.5, speed, 2) }, line));
  }
  return Buffer.concat(pieces);
};

async function speakPiece(
  text: string,
  { url, voice, rate }: { readonly url: string; readonly voice: string; readonly rate: number },
  { outbound, signal }: Line,
): Promise<Buffer> {
  const client = new MsEdgeTTS({ agent: await outbound.agentFor(new URL(url.replace(/^ws/, "http"))) });
  const listening = new AbortController();
  try {
    return await new Promise<Buffer>((resolve, reject) => {
      once(signal, "abort", { signal: listening.signal }).then(() => reject(signal.reason), reject);
      statics.WSS_URL = url;
      client
        .setMetadata(voice, OUTPUT_FORMAT.AUDIO_24KHZ_48KBITRATE_MONO_MP3)
        .then(() => {
          containErrors(socketOf(client), reject);
          const chunks: Buffer[] = [];
          const escaped = text.replace(/[&<>]/g, (mark) => ESCAPES[mark] ?? "");
          const { audioStream } = client.toStream(escaped, { rate });
          audioStream.on("data", (chunk: Uint8Array) => chunks.push(Buffer.from(chunk)));
          audioStream.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
        })
        .catch(reject);
    });
  } catch (error) {
    if (!messageOf(error).includes("server response: 403")) throw error;
    // The token that it asks for is made from the time.
    throw new Error(
      "It refused the connection, as it does if this machine's clock is minutes off, and in some regions.",
    );
  } finally {
    listening.abort();
    socketOf(client)?.terminate();
  }
}

/** The library throws from its listener at a message that it does not expect, which would end this process. */
function containErrors(socket: WebSocket | undefined, fail: (error: Error) => void): void {
  // On a closed socket it would also connect again by itself, and leave a failure unhandled.
  if (!socket?.onmessage || socket.readyState !== socket.OPEN) throw new Error("It closed the connection.");
  const listener = socket.onmessage;
  socket.onmessage = (event) => {
    try {
      listener(event);
    } catch {
      fail(new Error("It sent a message that was not understood."));
    }
  };
}
