// Discord wants an answer to a command or a button within 3 s, and shows a failure otherwise.
import { type APIInteraction, InteractionResponseType, MessageFlags, Routes } from "discord.js";
import type { Incoming } from "../adapter.ts";
import type { Api } from "./client.ts";

/** The rest of the 3 s is for the network. */
const PATIENCE_MS = 1_500;
const PRIVATE = { flags: MessageFlags.Ephemeral };

/** Only its sender sees this. The reply follows as any other. */
const noteOf = (text: string) => ({ content: text.slice(0, 2_000), allowed_mentions: { parse: [] } });

/** Confirms the interaction once `storing` has stored it. If that is slow, Discord shows meanwhile that the bot is busy. */
export async function confirm(
  { call }: Api,
  interaction: APIInteraction,
  storing: Promise<Incoming | undefined>,
): Promise<void> {
  const { id, token, application_id: application } = interaction;
  const respond = (type: InteractionResponseType, data?: object) =>
    call((rest) => rest.post(Routes.interactionCallback(id, token), { body: { type, data }, auth: false }));
  const finish = (text: string) =>
    call((rest) => rest.patch(Routes.webhookMessage(application, token), { body: noteOf(text), auth: false }));

  let deferral: Promise<unknown> | undefined;
  const timer = setTimeout(() => {
    deferral = respond(InteractionResponseType.DeferredChannelMessageWithSource, PRIVATE);
    // It is awaited below.
    deferral.catch(() => {});
  }, PATIENCE_MS);
  const event = await storing
    .finally(() => clearTimeout(timer))
    .catch(async (error: unknown) => {
      const isChinese = "locale" in interaction && interaction.locale.startsWith("zh");
      const failed = isChinese ? "未能保存，请重试。" : "That could not be stored. Try again.";
      await deferral?.then(() => finish(failed)).catch(() => {});
      throw error;
    });
  if (!event) return;
  const echo = event.kind === "message" ? event.text : undefined;
  if (deferral) await deferral.then(() => finish(echo ?? "✓"));
  else if (echo) await respond(InteractionResponseType.ChannelMessageWithSource, { ...noteOf(echo), ...PRIVATE });
  else await respond(InteractionResponseType.DeferredMessageUpdate);
}
