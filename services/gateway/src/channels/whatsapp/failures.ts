import { messageOf } from "@nanohermes/platform/errors";
import { DisconnectReason } from "baileys";
import { CredentialsRefused, OutcomeUnknown, TryLater, Undeliverable } from "../failures.ts";

const OUTDATED_VERSION = 405;
const NEW_CHATS_BARRED = "463";

/** A refusal by the server has its code in `data`. */
export function statusOf(error: unknown): number | undefined {
  const { data, output } = (error ?? {}) as { data?: unknown; output?: { statusCode?: number } };
  return typeof data === "number" ? data : output?.statusCode;
}

export function sendFailure(error: unknown): Error {
  const status = statusOf(error) ?? 0;
  if (status === 429) return new TryLater("WhatsApp is limiting this number.", 60_000);
  if ([400, 403, 404, 406].includes(status)) return new Undeliverable(`WhatsApp refused: ${messageOf(error)}`);
  // Baileys writes the message last, and waits for no answer. So its own errors come before anything was sent.
  return new (status ? Error : OutcomeUnknown)(`Sending to WhatsApp failed: ${messageOf(error)}`);
}

/** For a refusal that comes after the send has ended. A repeat would count against the number. */
export function lateRefusal(code = "none"): string {
  const said = `A message was sent but not delivered: WhatsApp refused it (code ${code}).`;
  return code === NEW_CHATS_BARRED ? `${said} This number may not start chats. Ask the person to write first.` : said;
}

export function closeFailure(reason: unknown, linked: boolean): Error {
  switch (statusOf(reason)) {
    case DisconnectReason.loggedOut:
      return new CredentialsRefused("The phone has unlinked this device. Scan the new QR code to link it again.");
    case DisconnectReason.forbidden:
      return new CredentialsRefused("WhatsApp refuses this number, and may have banned it. Look at the phone.");
    case DisconnectReason.connectionReplaced:
      return new Error("Another program connected to WhatsApp as this device. Stop that one.");
    case OUTDATED_VERSION:
      return new Error("WhatsApp refuses this version of WhatsApp Web. Set WHATSAPP_WEB_VERSION to the current one.");
    default:
      if (!linked && /QR refs/.test(messageOf(reason)))
        return new Error("Nobody scanned the QR code. A new one follows.");
      return new Error(
        `The connection to WhatsApp failed (${messageOf(reason)}). If it is blocked here, set WA_PROXY.`,
      );
  }
}
