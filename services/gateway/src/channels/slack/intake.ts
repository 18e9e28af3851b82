// Stores what Slack delivers, and fetches what it gave up on: it tries an event again for only five minutes.
import type { Host, Person } from "../adapter.ts";
import { CredentialsRefused, TryLater, Undeliverable } from "../failures.ts";
import { LONGEST_GAP_MS, noteChats, recentChats } from "../recent-chats.ts";
import type { Api } from "./client.ts";
import { heardIn, type Payload, type SlackFile, type SlackMessage } from "./incoming.ts";

/** Each costs a request at every connection, and Slack allows about 50 a minute. */
const CHATS_KEPT = 40;
const PEOPLE_KEPT_MS = 10 * 60_000;
const SCOPES = ["chat:write", "im:history", "users:read", "files:read", "files:write"];

export interface Intake {
  /** Tries the token, and returns the bot's name. */
  identify(): Promise<string>;
  take(payload: Payload): Promise<void>;
  catchUp(): Promise<void>;
}

export function createIntake(host: Host, { call }: Api): Intake {
  let botId = "";
  let people = { known: new Map<string, Person>(), until: 0 };

  async function identify(): Promise<string> {
    const { user_id = "", user, team, response_metadata } = await call((web) => web.auth.test());
    const missing = SCOPES.filter((scope) => response_metadata?.scopes?.includes(scope) === false);
    if (!botId && missing.length > 0) host.warn(`The Slack app lacks the scopes ${missing.join(", ")}.`);
    botId = user_id;
    return `@${user} in ${team}`;
  }

  async function lookUp(id: string): Promise<Person> {
    try {
      const { user } = await call((web) => web.users.info({ user: id, include_locale: true }));
      // A guest is in the workspace, but not of it. Someone from a shared channel has another team's id.
      const organisation = user?.is_restricted || user?.is_ultra_restricted ? undefined : user?.team_id;
      return { id, name: user?.real_name || user?.name || id, organisation, language: user?.locale };
    } catch (error) {
      if (error instanceof CredentialsRefused || error instanceof Undeliverable) return { id, name: id };
      throw error;
    }
  }

  /** In a channel that is shared with another organisation, an event may give only a file's id. */
  async function inFull(file: SlackFile): Promise<SlackFile> {
    if (file.file_access !== "check_file_info") return file;
    try {
      return (await call((web) => web.files.info({ file: file.id ?? "" }))).file ?? file;
    } catch (error) {
      if (error instanceof CredentialsRefused || error instanceof Undeliverable) return file;
      throw error;
    }
  }

  async function withFiles(payload: Payload): Promise<Payload> {
    if (payload.type !== "event_callback" || !payload.event.files) return payload;
    return { ...payload, event: { ...payload.event, files: await Promise.all(payload.event.files.map(inFull)) } };
  }

  async function take(payload: Payload): Promise<void> {
    if (!botId) await identify();
    // Files are looked up only for what is meant for the bot.
    const heard = heardIn(payload, botId) && heardIn(await withFiles(payload), botId);
    if (!heard) return;
    const { userId, ...event } = heard;
    if (Date.now() > people.until) people = { known: new Map(), until: Date.now() + PEOPLE_KEPT_MS };
    const sender = people.known.get(userId) ?? (await lookUp(userId));
    people.known.set(userId, sender);
    await host.receive({ ...event, sender });
    if (payload.type !== "event_callback") return;
    const { chatId, threadId, messageId } = event;
    const chats = [...(threadId ? [`${chatId}:${threadId}`] : []), ...(payload.event.thread_ts ? [] : [chatId])];
    await noteChats(host.state, chats, messageId, CHATS_KEPT);
  }

  async function missedIn(chat: string, last: string): Promise<SlackMessage[]> {
    const [channel = "", ts] = chat.split(":");
    const earliest = (Date.now() - LONGEST_GAP_MS) / 1_000;
    const oldest = Number(last) > earliest ? last : earliest.toFixed(6);
    const found: SlackMessage[] = [];
    let cursor: string | undefined;
    do {
      const query = { channel, oldest, cursor, limit: 200 };
      const page = await call<{ messages?: object[]; response_metadata?: { next_cursor?: string } }>((web) =>
        ts ? web.conversations.replies({ ...query, ts }) : web.conversations.history(query),
      );
      found.push(...(page.messages ?? []).map((message) => ({ ...message, channel }) as SlackMessage));
      cursor = page.response_metadata?.next_cursor;
    } while (cursor);
    // A thread's first message is always among its replies.
    return found.filter((message) => message.ts > oldest);
  }

  async function catchUp(): Promise<void> {
    const reading = [...(await recentChats(host.state))].map(([chat, last]) =>
      missedIn(chat, last).catch((error: Error) => {
        if (![TryLater, Undeliverable, CredentialsRefused].some((kind) => error instanceof kind)) throw error;
        host.warn(`Messages that were missed in ${chat} could not be fetched. ${error.message}`);
        return [];
      }),
    );
    const missed = (await Promise.all(reading)).flat().sort((a, b) => a.ts.localeCompare(b.ts));
    for (const event of missed) await take({ type: "event_callback", event });
  }

  return { identify, take, catchUp };
}
