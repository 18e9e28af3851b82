import { backoffMs, pause } from "@nanohermes/platform/retry";
import { Exa, ExaError } from "exa-js";
import type { Backend } from "./backend.ts";

const DAYS = { day: 1, week: 7, month: 31, year: 366 };
/** Exa counts searches by the second, so its limit has passed after one. */
const LIMIT = { baseMs: 1000, maxMs: 1000 };

export const find: Backend = async ({ text, limit, period, country, news, safety }, { settings }, { signal }) => {
  const { api_key, base_url } = settings.web.exa;
  const options = {
    numResults: limit,
    category: news ? ("news" as const) : undefined,
    startPublishedDate: period && new Date(Date.now() - DAYS[period] * 86_400_000).toISOString(),
    userLocation: country,
    moderation: safety === "on" || undefined,
    contents: { highlights: { maxCharacters: 500 } },
  };
  const ask = () => new Exa(api_key, base_url?.replace(/\/$/, "")).search(text, options, { signal });
  const { results } = await ask().catch(async (error: unknown) => {
    if (!(error instanceof ExaError) || error.statusCode !== 429) throw error;
    await pause(backoffMs(1, LIMIT), signal);
    return ask();
  });
  return {
    hits: results.map(({ url, title, highlights, publishedDate }) => ({
      url,
      title,
      description: highlights?.join(" "),
      published: publishedDate,
    })),
  };
};
