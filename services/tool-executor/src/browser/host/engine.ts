import { existsSync } from "node:fs";
import type { Config } from "@nanohermes/platform/config";
import type { Egress } from "@nanohermes/platform/egress";
import { messageOf } from "@nanohermes/platform/errors";
import type { Browser, BrowserContext, BrowserType, ConnectOverCDPOptions } from "playwright-core";
import { findChromium } from "../program.ts";
import { type BrowserSettings, HOW_TO_BROWSE } from "../settings.ts";
import { ignore, reasonOf } from "./failure.ts";
import { checkRequests } from "./guard.ts";

export const VIEWPORT = { width: 1280, height: 800 };

/** With these Chromium can look up no name and send no UDP, so its one way out is a context's relay. */
const ONLY_BY_RELAY = [
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--no-proxy-server",
];
const HARMLESS_VARIABLE = /^(PATH|HOME|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|FONTCONFIG_\w+|LD_LIBRARY_PATH)$/;

export interface Lease {
  readonly context: BrowserContext;
  release(): Promise<void>;
}

/** Where browser contexts come from. */
export interface Engine {
  /** The browser shares this machine's loopback and disk. */
  readonly isLocal: boolean;
  /** What a context costs. */
  readonly priceUsd: number;
  /** Throws if a setting or the program is missing. */
  describe(): string;
  open(relayUrl: string | undefined): Promise<Lease>;
}

async function loadChromium(): Promise<BrowserType> {
  try {
    return (await import("playwright-core")).chromium;
  } catch (cause) {
    throw new Error("The browser needs the optional package playwright-core. Install it beside NanoHermes.", { cause });
  }
}

export function localEngine(config: Config, settings: BrowserSettings): Engine {
  function program(): string {
    const path = settings.executable_path ?? findChromium(config.env);
    if (path && existsSync(path)) return path;
    throw new Error(`There is no browser${path ? ` at ${path}` : ""}. ${HOW_TO_BROWSE}`);
  }
  async function launch(): Promise<Browser> {
    const executablePath = program();
    // Playwright drives it through a pipe, and Chromium exits when that closes, however this process ends.
    return (await loadChromium())
      .launch({
        executablePath,
        args: ONLY_BY_RELAY,
        // Chromium has no sandbox for root.
        chromiumSandbox: settings.sandbox ?? process.getuid?.() !== 0,
        env: Object.fromEntries(Object.entries(config.processEnv).filter(([name]) => HARMLESS_VARIABLE.test(name))),
        timeout: settings.command_timeout * 1000,
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      })
      .catch((error: unknown) => {
        const why = /sandboxing failed|no usable sandbox/i.test(messageOf(error))
          ? "Its sandbox cannot run here. In a container, set browser.sandbox to false."
          : `${reasonOf(error)} Check that it is a Chromium that runs.`;
        throw new Error(`${executablePath} did not start. ${why}`);
      });
  }
  async function start(): Promise<Browser> {
    const browser = await launch();
    await closingOnFailure(browser, cancelDownloadsOver(browser, settings.max_download_bytes));
    return browser;
  }
  return { isLocal: true, priceUsd: 0, describe: program, open: sharing(start) };
}

/** Playwright tells only of a download's end, by when an endless one has filled the disk. */
async function cancelDownloadsOver(browser: Browser, maxBytes: number): Promise<void> {
  const cdp = await browser.newBrowserCDPSession();
  async function cancel(guid: string): Promise<void> {
    // The event does not say which context it is from.
    for (const browserContextId of (await cdp.send("Target.getBrowserContexts")).browserContextIds) {
      await cdp.send("Browser.cancelDownload", { guid, browserContextId }).catch(ignore);
    }
  }
  cdp.on("Browser.downloadProgress", ({ guid, state, receivedBytes, totalBytes }) => {
    if (state === "inProgress" && Math.max(receivedBytes, totalBytes) > maxBytes) cancel(guid).catch(ignore);
  });
  await cdp.send("Browser.setDownloadBehavior", { behavior: "deny", eventsEnabled: true });
}

export function cdpEngine(
  { cdp_url, cdp_is_local, command_timeout }: BrowserSettings,
  guard: Egress,
  fix = "Check that it runs, and BROWSER_CDP_URL.",
): Engine {
  const url = cdp_url ? new URL(cdp_url) : undefined;
  const isLocal = cdp_is_local ?? /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url?.hostname ?? "");
  const options = { timeout: command_timeout * 1000, noDefaults: true };
  function describe(): string {
    if (!url) throw new Error("browser.provider is cdp, but there is no address. Set BROWSER_CDP_URL.");
    return `the browser at ${url.host}`;
  }
  async function connect(): Promise<Browser> {
    describe();
    const browser = await connectTo(cdp_url ?? "", options, fix);
    // The default context is somebody else's. With no listener, Playwright would dismiss its dialogs.
    browser.contexts()[0]?.on("dialog", ignore);
    if (!isLocal) await closingOnFailure(browser, checkRequests(browser, guard));
    return browser;
  }
  return { isLocal, priceUsd: 0, describe, open: sharing(connect) };
}

export async function connectTo(address: string, options: ConnectOverCDPOptions, fix: string): Promise<Browser> {
  const chromium = await loadChromium();
  return chromium.connectOverCDP(address, options).catch((error: unknown) => {
    // An address may hold a key.
    const why = reasonOf(error).replace(/\w+:\/\/\S+/g, "it");
    throw new Error(`Cannot connect to the browser at ${new URL(address).host} (${why}). ${fix}`);
  });
}

const closingOnFailure = (browser: Browser, work: Promise<void>): Promise<void> =>
  work.catch((error: unknown) => browser.close().finally(() => Promise.reject(error)));

/** One browser for all the contexts. It is let go with the last of them, and replaced if it crashes. */
function sharing(start: () => Promise<Browser>): Engine["open"] {
  let current: { readonly browser: Promise<Browser>; users: number } | undefined;
  return async (relayUrl) => {
    current ??= { browser: start(), users: 0 };
    const mine = current;
    const forget = (): void => {
      if (current === mine) current = undefined;
    };
    if (mine.users++ === 0) mine.browser.then((browser) => browser.on("disconnected", forget), forget);
    async function leave(): Promise<void> {
      if (--mine.users > 0) return;
      forget();
      await mine.browser.then((browser) => browser.close()).catch(ignore);
    }
    try {
      const proxy = relayUrl ? { server: relayUrl, bypass: "<-loopback>" } : undefined;
      const context = await (await mine.browser).newContext({ viewport: VIEWPORT, proxy });
      return { context, release: () => context.close().catch(ignore).then(leave) };
    } catch (error) {
      await leave();
      throw error;
    }
  };
}
