// Real espeak-ng and ffmpeg, in one `nanohermes serve`. The hosted services are fakes.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { scratchFolder } from "@nanohermes/platform/testing";
import { PCM_BYTES_PER_SECOND, wavOf } from "@nanohermes/proto/wav";
import { checkSpeech } from "@nanohermes/tool-executor/speech/checks";
import { speechHandlers } from "@nanohermes/tool-executor/speech/rpc";
import { readSpeechSettings } from "@nanohermes/tool-executor/speech/settings";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startFakeModel } from "../fake-model/index.ts";
import { openConsole, startBrowser } from "../support/browser.ts";
import { person, scriptByMessage, until } from "../support/chat/talk.ts";
import { startFakeTelegram } from "../support/chat/telegram.ts";
import { startServe } from "../support/command.ts";
import { SPEECH_KEY, startFakeSpeech } from "../support/fake-speech.ts";
import { requireProgram } from "../support/programs.ts";
import { calling } from "../support/replies.ts";
import { ctrl, KEY, startTui } from "../support/tui.ts";

const API_KEY = "dummy-key-for-the-speech-tests-00";
const OWNER = "4242";
const scratch = scratchFolder();
const at = (...names) => join(scratch.path, ...names);
const script = scriptByMessage();
const run = (program, ...args) => execFileSync(requireProgram(program), args, { cwd: scratch.path });

let model, telegram, hosted, server, sounds;

function writeProgram(path, lines) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${lines}\n`, { mode: 0o755 });
}

beforeAll(async () => {
  run("espeak-ng", "-w", "said.wav", "What is the capital of France?");
  const copies = "said.mp3 -c:a libopus said.ogg said.aac -ar 16000 -f s16le said.raw";
  run("ffmpeg", "-loglevel", "error", "-i", "said.wav", ...copies.split(" "));
  sounds = Object.fromEntries(["mp3", "ogg", "aac", "raw"].map((end) => [end, readFileSync(at(`said.${end}`))]));
  [model, telegram, hosted] = await Promise.all([
    startFakeModel({ script: script.play }),
    startFakeTelegram(),
    startFakeSpeech({ mp3: sounds.mp3, opus: sounds.ogg }),
  ]);
  mkdirSync(at("home"));
  const settings = {
    learning: { mode: "off" },
    checkpoints: { enabled: false },
    policy: { rules: [{ path: "private.mp3", verdict: "deny" }] },
    tts: { edge: { base_url: `${hosted.url}/edge` } },
    stt: { max_seconds: 30, price_usd: 1, groq: { base_url: `${hosted.url}/groq/v1` } },
  };
  writeFileSync(at("home/config.json"), JSON.stringify(settings));
  const access = { GATEWAY_ALLOW_ALL_USERS: "true", TELEGRAM_OWNER: OWNER, NANOHERMES_API_KEY: API_KEY };
  const env = { ...model.env, ...telegram.settings, ...access, GROQ_API_KEY: SPEECH_KEY };
  server = await startServe({ home: at("home"), cwd: at("work"), env });
});
afterAll(async () => {
  await server?.[Symbol.asyncDispose]();
  hosted.close();
  await Promise.all([telegram.close(), model.close()]);
  scratch[Symbol.dispose]();
});

/** The codec and the length in seconds. */
function probe(bytes) {
  writeFileSync(at("probed"), bytes);
  const { streams } = JSON.parse(run("ffprobe", "-v", "error", "-of", "json", "-show_streams", "probed").toString());
  return [streams[0].codec_name, Number(streams[0].duration)];
}

describe("in a chat", () => {
  const voiceNote = (bytes = sounds.ogg) => ({ file: { name: "voice.ogg", mediaType: "audio/ogg", bytes } });
  const voicesTo = (who) => who.posted().filter(({ file }) => file);

  test.concurrent("a voice note is transcribed, and after /voice on is answered by a real one", async () => {
    const ann = person(telegram);
    hosted.transcript = "Yes.";
    script.on("[Voice message, transcribed] Yes.", "It is **Paris**, on the river Seine.\n```\nnot read\n```");
    await ann.ask("/voice on", "answered by voice");
    await ann.ask("", "It is Paris", voiceNote());
    await until(() => expect(ann.calls("sendVoice")).toHaveLength(1));
    const [codec, seconds] = probe(voicesTo(ann)[0].file.bytes);
    expect(codec).toBe("opus");
    expect(seconds).toBeGreaterThan(1.5);
    expect(hosted.orders.at(-1)).toMatchObject({ service: "groq", file: { name: "speech.ogg", bytes: sounds.ogg } });
    await ann.ask("typed");
    await ann.ask("/voice", "answered by voice");
    expect(voicesTo(ann)).toHaveLength(1);
  });

  test.concurrent("a question waits through a broken voice note, and takes the next one's bare words", async () => {
    const bob = person(telegram);
    await bob.ask(script.on("ask me", calling("clarify", { question: "Shall I?" })), "Shall I?");
    await bob.ask("", "cannot be read", voiceNote(Buffer.from("OggS and then nothing")));
    await bob.ask("", /Re: .*"Yes"/, voiceNote());
    expect(voicesTo(bob)).toEqual([]);
  });

  test.concurrent("text_to_speech saves what the chat is sent, and only where it may write", async () => {
    const owner = person(telegram, { id: OWNER });
    const speaking = (output_path, text = "--help 你好") => calling("text_to_speech", { text, output_path });
    const refused = [
      speaking("private.mp3"),
      speaking("../out.mp3"),
      speaking("a.txt"),
      speaking("", "a".repeat(5001)),
    ];
    owner.say(script.on("say it", ...refused, speaking(undefined), "MEDIA:audio/help-你好.ogg"));
    await until(() => expect(owner.calls("sendVoice")).toHaveLength(1));
    expect(Buffer.from(voicesTo(owner)[0].file.bytes)).toEqual(readFileSync(at("work/audio/help-你好.ogg")));
    expect(script.about("say it").map(({ toolResults }) => toolResults.at(-1)?.text)).toEqual([
      undefined,
      ...[/policy|denied/i, /inside the workspace/, /must end in/, /limit is 5000/, /MEDIA:audio/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    ]);
    expect([at("work/private.mp3"), at("out.mp3")].filter(existsSync)).toEqual([]);
  });
});

test("the terminal records until Enter, sends the words and plays the answer", async () => {
  // No sound card is needed: these stand in for the microphone and the speakers.
  writeProgram(at("devices/rec"), `cat ${at("said.raw")}; touch ${at("recorded")}; exec sleep 60`);
  writeProgram(at("devices/afplay"), `cp "$1" ${at("copy")}; mv ${at("copy")} ${at("played")}; exec sleep 60`);
  const env = { NANOHERMES_API_KEY: API_KEY, PATH: `${at("devices")}:${process.env.PATH}` };
  await using tui = await startTui(["--url", server.url], { env });
  hosted.transcript = "Hello from the terminal.";
  await tui.waitFor("/help lists");
  tui.type(`/voice on${KEY.enter}`);
  await tui.waitFor("starts recording");
  tui.type(ctrl("b"));
  await until(() => expect(existsSync(at("recorded"))).toBe(true));
  tui.type(KEY.enter);
  await tui.waitFor("Re: Hello from the terminal.");
  expect(hosted.orders.at(-1).file.bytes).toEqual(wavOf(sounds.raw));
  expect(probe(await until(() => readFileSync(at("played"))))[1]).toBeGreaterThan(1);
  tui.type(KEY.escape);
  await tui.waitFor("starts recording");
});

test("the console records from the microphone, sends the words and reads the answer aloud", async () => {
  const microphone = ["--use-fake-device-for-media-stream", `--use-file-for-fake-audio-capture=${at("said.wav")}`];
  await using browser = await startBrowser(microphone);
  await using tab = await openConsole(browser, { url: server.url, key: API_KEY, permissions: ["microphone"] });
  const button = (name) => tab.page.getByRole("button", { name, exact: true });
  hosted.transcript = "Hello from the console.";
  // Sliced, a recorder shows how much it has heard.
  await tab.page.evaluate(() => {
    const { start } = MediaRecorder.prototype;
    window.heard = 0;
    MediaRecorder.prototype.start = function () {
      this.addEventListener("dataavailable", ({ data }) => (window.heard += data.size));
      start.call(this, 100);
    };
  });
  await button("Talk").click();
  await until(async () => expect(await tab.page.evaluate("heard")).toBeGreaterThan(3000));
  await tab.checkAccessibility();
  const spoken = tab.page.waitForResponse((response) => response.request().postData()?.includes('"Re: Hello from'));
  await button("Done talking").click();
  expect((await (await spoken).json()).format).toBe("wav");
  expect(hosted.orders.at(-1).file.name).toBe("speech.webm");
  await button("Read aloud").waitFor();
});

test("a transcription counts against the budget by its length, and a spent budget sends nothing", async () => {
  async function api(method, path, body) {
    const headers = { authorization: `Bearer ${API_KEY}`, "content-type": "application/json" };
    return (await fetch(server.url + path, { method, headers, body: body && JSON.stringify(body) })).json();
  }
  const { key } = await api("POST", "/v1/users", { name: "thrifty" });
  // Groq bills ten seconds at least.
  const seconds = Math.max(10, sounds.raw.length / PCM_BYTES_PER_SECOND);
  const limit = (seconds / 60) * 1.5;
  await api("PUT", "/v1/budgets", { scope: "user", subject: "thrifty", period: "day", unit: "money", limit });
  const send = () =>
    fetch(`${server.url}/v1/transcriptions`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: JSON.stringify({ audio: sounds.ogg.toString("base64") }),
    }).then((response) => response.json());
  expect(await send()).toEqual({ text: hosted.transcript });
  const sent = hosted.orders.length;
  expect((await send()).error.message).toMatch(/budget .* has too little left/);
  expect(hosted.orders).toHaveLength(sent);
});

describe("engines", () => {
  const CALL = { caller: FIRST_USER };
  const KEY_NAMES = {
    elevenlabs: "ELEVENLABS_API_KEY",
    openai: "VOICE_TOOLS_OPENAI_KEY",
    minimax: "MINIMAX_API_KEY",
    mistral: "MISTRAL_API_KEY",
    groq: "GROQ_API_KEY",
  };

  function speechWith(given, env = {}) {
    const config = { env, home: at("home"), read: (schema) => schema.parse(given) };
    const charges = [];
    async function charge(request) {
      charges.push(request);
      return {};
    }
    const rpc = { client: () => ({ charge }) };
    const settings = readSpeechSettings(config);
    const { speak, transcribe } = speechHandlers({ config, rpc, settings, count() {} });
    return {
      charges,
      findings: checkSpeech(config, settings),
      speak: (text, format) => speak({ text, format }, CALL),
      transcribe: (audio) => transcribe({ audio }, CALL),
    };
  }

  function using(kind, provider, { key = SPEECH_KEY, PATH = "", own = {}, ...more } = {}) {
    const base_url = `${hosted.url}/${provider}${/openai|groq/.test(provider) ? "/v1" : ""}`;
    const settings = { [kind]: { provider, ...more, [provider]: { base_url, ...own } } };
    return speechWith(settings, { PATH, [KEY_NAMES[provider]]: key });
  }

  test.for(["elevenlabs", "openai", "minimax", "mistral"])("%s speaks, and a bad key is named", async (provider) => {
    const speech = using("tts", provider, { speed: 3 });
    const format = provider === "minimax" ? "mp3" : "ogg";
    const spoken = await speech.speak("Fish & <chips>", "ogg");
    expect([spoken.format, Buffer.from(spoken.audio)]).toEqual([format, sounds[format]]);
    expect(hosted.orders.at(-1)).toMatchObject({ service: provider, text: "Fish & <chips>" });
    expect(speech.charges[0].usd).toBeGreaterThan(0);
    expect(await using("tts", provider).speak("Hi")).toMatchObject({ format: "mp3" });

    const refused = using("tts", provider, { key: "wrong" });
    await expect(refused.speak("Hi")).rejects.toThrow(`It refused the key. Check ${KEY_NAMES[provider]}.`);
    expect(refused.charges.map(({ refund }) => refund)).toEqual([undefined, true]);
    await expect(using("tts", provider, { key: "" }).speak("Hi")).rejects.toThrow(`Set ${KEY_NAMES[provider]}.`);
  });

  test("a long reply is cut after a sentence, and a silent service is given up on", async () => {
    expect(await using("tts", "openai").speak("One more sentence. ".repeat(300))).toMatchObject({ isCut: true });
    expect(hosted.orders.at(-1).text).toMatch(/^.{4000,}sentence\.$/);
    for (const provider of ["openai", "edge"]) {
      const impatient = using("tts", provider, { timeout_seconds: 0.1 });
      await expect(impatient.speak("slow")).rejects.toThrow("raise tts.timeout_seconds");
    }
  });

  test("without espeak-ng, Edge speaks: escaped, in pieces, and in a voice that knows the language", async () => {
    const edge = speechWith({ tts: { edge: { base_url: `${hosted.url}/edge` } } });
    expect((await edge.speak("</voice> & so on")).audio).toEqual(sounds.mp3);
    expect(hosted.orders.at(-1)).toMatchObject({ text: "&lt;/voice&gt; &amp; so on", voice: "en-US-AriaNeural" });
    expect((await edge.speak("今天天气很好。".repeat(300))).audio).toHaveLength(sounds.mp3.length * 3);
    await expect(edge.speak("garbled")).rejects.toThrow("not understood");
    await expect(edge.speak("Привет")).rejects.toThrow("may not know the text's language");
    hosted.clockAheadMs = 3_600_000;
    const refused = edge.speak("Hello").finally(() => (hosted.clockAheadMs = 0));
    await expect(refused).rejects.toThrow("this machine's clock");
    expect(edge.charges).toEqual([]);
  });

  test.for(["openai", "groq", "mistral"])("%s transcribes, and a bad key is named", async (provider) => {
    const heard = await using("stt", provider, { own: { language: "fr" } }).transcribe(sounds.mp3);
    expect(heard).toEqual({ text: hosted.transcript });
    expect(hosted.orders.at(-1)).toMatchObject({ service: provider, language: "fr", file: { bytes: sounds.mp3 } });
    const refused = using("stt", provider, { key: "wrong" }).transcribe(sounds.mp3);
    await expect(refused).rejects.toThrow(`Check ${KEY_NAMES[provider]}.`);
  });

  test("a short recording is charged as ten seconds at Groq alone", async () => {
    const [groq, openai] = ["groq", "openai"].map((provider) => using("stt", provider, { price_usd: 60 }));
    await Promise.all([groq.transcribe(sounds.mp3), openai.transcribe(sounds.mp3)]);
    expect(groq.charges[0].usd).toBeCloseTo(10);
    expect(openai.charges[0].usd).toBeLessThan(9);
  });

  test("OpenAI's own host gets its present model, which takes a list of languages", async () => {
    const { findings } = speechWith({}, { PATH: "", VOICE_TOOLS_OPENAI_KEY: SPEECH_KEY });
    expect(JSON.stringify(findings)).toContain("gpt-transcribe");
    await using("stt", "openai", { own: { model: "gpt-transcribe", language: "de" } }).transcribe(sounds.mp3);
    expect(hosted.orders.at(-1).language).toBe("de");
  });

  test("other formats are converted, and what is too big, too long, silent or not audio is never sent", async () => {
    const { PATH } = process.env;
    await using("stt", "groq", { PATH }).transcribe(sounds.aac);
    expect(hosted.orders.at(-1).file.name).toBe("speech.wav");
    const sent = hosted.orders.length;
    const speech = using("stt", "groq", { PATH, max_seconds: 1, max_bytes: 200_000 });
    const silence = (seconds) => wavOf(Buffer.alloc(seconds * PCM_BYTES_PER_SECOND));
    await expect(speech.transcribe(silence(7))).rejects.toThrow("stt.max_bytes");
    await expect(speech.transcribe(silence(3))).rejects.toThrow("longer than 1 s");
    await expect(speech.transcribe(Buffer.from("#EXTM3U\nsaid.mp3"))).rejects.toThrow("not audio");
    await expect(using("stt", "groq").transcribe(sounds.aac)).rejects.toThrow("Install ffmpeg");
    expect(await speech.transcribe(silence(1))).toEqual({ text: "" });
    expect([hosted.orders.length, speech.charges]).toEqual([sent, []]);
  });

  test("Whisper comes first once its program and model are there, and doctor names what is missing", async () => {
    const env = { PATH: `${at("whisper")}:${dirname(requireProgram("ffmpeg"))}` };
    const fixFor = (settings, variables) =>
      speechWith(settings, variables)
        .findings.map(({ fix }) => fix)
        .join(" ");
    expect(fixFor({ tts: { provider: "local" } })).toMatch(/Install espeak-ng.* whisper.cpp.* GROQ_API_KEY.* ffmpeg/);
    expect(fixFor({ tts: { provider: "neutts" } })).toContain("Choose one of local, edge");
    expect(fixFor({}, { OPENAI_API_KEY: "another's", OPENAI_BASE_URL: hosted.url })).toContain("GROQ_API_KEY");

    // In place of whisper.cpp, which needs a model that is too large to keep here.
    const args = `-m ${at("home/models/ggml-base.bin")} -f input -l auto -np -otxt -of output`;
    const checks = `[ "$*" = "${args}" ] && [ "$(head -c 4 input)" = RIFF ] || exit 1`;
    writeProgram(at("whisper/whisper-cli"), `${checks}\nprintf ' Good\\n morning. [BLANK_AUDIO]\\n' > output.txt`);
    expect(fixFor({}, env)).toContain(at("home/models/ggml-base.bin"));
    writeProgram(at("home/models/ggml-base.bin"), "");
    const settings = { stt: { groq: { base_url: `${hosted.url}/groq/v1` } } };
    const speech = speechWith(settings, { ...env, GROQ_API_KEY: SPEECH_KEY });
    expect(await speech.transcribe(sounds.ogg)).toEqual({ text: "Good morning." });
  });
});
