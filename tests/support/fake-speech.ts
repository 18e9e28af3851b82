import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { type WebSocket, WebSocketServer } from "ws";
import * as z from "zod";

export const SPEECH_KEY = "dummy-key-for-speech";

const OpenAiSpeech = z.strictObject({
  model: z.enum(["tts-1", "tts-1-hd", "gpt-4o-mini-tts"]),
  input: z.string().min(1).max(4096),
  voice: z.enum(["alloy", "ash", "coral", "echo", "fable", "onyx", "nova", "sage", "shimmer"]),
  speed: z.number().min(0.25).max(4).optional(),
  response_format: z.enum(["mp3", "opus", "aac", "flac", "wav", "pcm"]).optional(),
});
const MistralSpeech = z.strictObject({
  model: z.string().startsWith("voxtral-"),
  input: z.string().min(1),
  voice_id: z.string().min(1),
  stream: z.literal(false),
  response_format: z.enum(["pcm", "wav", "mp3", "flac", "opus"]),
});
const ElevenLabsSpeech = z.strictObject({
  text: z.string().min(1).max(10_000),
  model_id: z.string().startsWith("eleven_"),
  voice_settings: z.strictObject({ speed: z.number().min(0.7).max(1.2) }).optional(),
});
const MiniMaxSpeech = z.strictObject({
  model: z.string().startsWith("speech-"),
  text: z.string().min(1).max(9999),
  stream: z.literal(false),
  language_boost: z.literal("auto").optional(),
  voice_setting: z.strictObject({ voice_id: z.string().min(1), speed: z.number().min(0.5).max(2) }),
  audio_setting: z.strictObject({ format: z.enum(["mp3", "pcm", "flac", "wav"]), channel: z.literal([1, 2]) }),
});

/** Some of ElevenLabs' old default voices. */
const EXPIRED_VOICES = ["pNInz6obpgDQGcFmaJgB", "JBFqnCBsd6RMkjVDRZzb", "EXAVITQu4vr4xnSDxMaL"];
const TRANSCRIBERS = {
  openai: /^(whisper-1|gpt(-4o(-mini)?)?-transcribe)$/,
  groq: /^whisper-large-v3(-turbo)?$/,
  mistral: /^voxtral-mini-/,
};
/** What a file of each ending has near its start. */
const CONTENT = { ogg: "OggS", wav: "WAVE", flac: "fLaC", mp3: "ID3", m4a: "ftyp", webm: "\x1aE\xdf\xa3" };
const SSML = /^<speak [^>]+>\s*<voice name="([^"]+)">\s*<prosody [^>]+>((?:[^<&]|&(?:amp|lt|gt);)*)<\/prosody>/;

type Answer = [status: number, body: object];

export interface Order {
  readonly service: string;
  readonly text?: string;
  readonly voice?: string;
  readonly language?: string;
  readonly file?: { readonly name: string; readonly bytes: Buffer };
}

/** A hash of the client's name and of the time, in Windows' units and to five minutes. The one before is still good. */
function hasEdgeToken({ url = "" }: IncomingMessage, nowMs: number): boolean {
  const query = new URLSearchParams(url.split("?")[1]);
  const period = Math.floor((nowMs / 1000 + 11_644_473_600) / 300);
  return [period, period - 1].some((each) => {
    const hash = createHash("sha256").update(`${each * 300}0000000${query.get("TrustedClientToken")}`);
    return hash.digest("hex").toUpperCase() === query.get("Sec-MS-GEC");
  });
}

export interface FakeSpeech {
  clockAheadMs: number;
  /** Each service is under its name: `${url}/mistral`. */
  readonly url: string;
  readonly orders: Order[];
  /** What the next recordings are heard to say. */
  transcript: string;
  close(): void;
}

/** The hosted speech services. A text of "slow" is never answered, and Edge answers one of "garbled" with nonsense. */
export async function startFakeSpeech(sounds: { mp3: Buffer; opus: Buffer }): Promise<FakeSpeech> {
  const refuse = (status: number, message: string): Answer => [status, { error: { message } }];
  const soundIn = (format?: string | null): Buffer => (format?.startsWith("opus") ? sounds.opus : sounds.mp3);

  async function transcribe(service: keyof typeof TRANSCRIBERS, form: FormData): Promise<Answer> {
    const [model, file] = [String(form.get("model")), form.get("file")];
    const language = form.get(model === "gpt-transcribe" ? "languages[]" : "language") ?? undefined;
    if (!TRANSCRIBERS[service].test(model)) return refuse(404, `The model ${model} does not exist`);
    if (language !== undefined && !/^[a-z]{2}$/.test(String(language))) return refuse(400, "Invalid language.");
    if (!(file instanceof File) || file.size > 25 * 2 ** 20) return refuse(413, "Maximum content size exceeded.");
    const bytes = Buffer.from(await file.arrayBuffer());
    const mark = CONTENT[file.name.split(".").at(-1) as keyof typeof CONTENT];
    if (!mark || !bytes.toString("latin1", 0, 12).includes(mark)) return refuse(400, "Invalid file format.");
    fake.orders.push({ service, language: language?.toString(), file: { name: file.name, bytes } });
    return [200, { text: ` ${fake.transcript}`, ...(service === "mistral" && { model, language: null, usage: {} }) }];
  }

  async function answer(request: IncomingMessage): Promise<Answer> {
    const { pathname, searchParams } = new URL(request.url ?? "", fake.url);
    const [, service = "", path = ""] = /^\/(\w+)(.*)$/.exec(pathname) ?? [];
    const body = new Response(await buffer(request), {
      headers: { "content-type": request.headers["content-type"] ?? "" },
    });
    const isKeyed = request.headers.authorization === `Bearer ${SPEECH_KEY}`;
    if (service === "elevenlabs") {
      const voice = /^\/v1\/text-to-speech\/(\w{20})$/.exec(path)?.[1];
      if (request.headers["xi-api-key"] !== SPEECH_KEY) return [401, { detail: { status: "invalid_api_key" } }];
      if (!voice || EXPIRED_VOICES.includes(voice))
        return [404, { detail: { status: "voice_not_found", message: "That voice was not found." } }];
      fake.orders.push({ service, voice, text: ElevenLabsSpeech.parse(await body.json()).text });
      return [200, soundIn(searchParams.get("output_format"))];
    }
    if (service === "minimax" && path === "/v1/t2a_v2") {
      if (!isKeyed) return [200, { base_resp: { status_code: 1004, status_msg: "login fail" } }];
      const { text, voice_setting } = MiniMaxSpeech.parse(await body.json());
      fake.orders.push({ service, text, voice: voice_setting.voice_id });
      return [
        200,
        { data: { audio: sounds.mp3.toString("hex") }, base_resp: { status_code: 0, status_msg: "success" } },
      ];
    }
    if (!isKeyed) return refuse(401, "Incorrect API key provided.");
    if (path === "/v1/audio/transcriptions" && service in TRANSCRIBERS) {
      return transcribe(service as keyof typeof TRANSCRIBERS, await body.formData());
    }
    if (path !== "/v1/audio/speech") return refuse(404, "Not found.");
    if (service === "mistral") {
      const { input: text, voice_id: voice, response_format } = MistralSpeech.parse(await body.json());
      fake.orders.push({ service, text, voice });
      return [200, { audio_data: soundIn(response_format).toString("base64") }];
    }
    const { input: text, voice, response_format } = OpenAiSpeech.parse(await body.json());
    fake.orders.push({ service, text, voice });
    return text === "slow" ? new Promise(() => {}) : [200, soundIn(response_format)];
  }

  function edge(socket: WebSocket): void {
    let isConfigured = false;
    socket.on("message", (data) => {
      const [head = "", content = ""] = data.toString().split("\r\n\r\n");
      if (head.includes("Path:speech.config")) {
        isConfigured = content.includes("mono-mp3");
        return;
      }
      const [, voice = "", padded] = SSML.exec(content) ?? [];
      const text = padded?.trim();
      if (!isConfigured || !text || Buffer.byteLength(text) > 4096) return socket.close(1007, "SSML is invalid");
      fake.orders.push({ service: "edge", text, voice });
      if (text === "slow") return;
      if (text === "garbled") return socket.send("Nothing that it expects");
      const id = /X-RequestId:\w+\r\n/.exec(head)?.[0];
      const header = Buffer.from(`${id}Content-Type:audio/mpeg\r\nPath:audio\r\n`);
      socket.send(`${id}Path:turn.start\r\n\r\n{}`);
      if (voice.startsWith("zh-") || /[a-z]/i.test(text)) {
        socket.send(Buffer.concat([Buffer.of(0, header.length), header, sounds.mp3]));
      }
      socket.send(`${id}Path:turn.end\r\n\r\n{}`);
    });
  }

  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request).catch((error: unknown) => refuse(400, String(error)));
    if (body instanceof Buffer) response.writeHead(status, { "content-type": "audio/mpeg" }).end(body);
    else response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  const verifyClient = ({ req }: { req: IncomingMessage }, done: (isTaken: boolean, status: number) => void) =>
    done(hasEdgeToken(req, Date.now() + fake.clockAheadMs), 403);
  new WebSocketServer({ server, path: "/edge", verifyClient }).on("connection", edge);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const fake: FakeSpeech = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    orders: [],
    transcript: "",
    clockAheadMs: 0,
    close: () => server.close().closeAllConnections(),
  };
  return fake;
}
