// Discord has no acknowledgements. A stored cursor marks the last message handled, and history fills the gap after it.
import {
  type APIInteraction,
  type APIMessage,
  type Channel,
  type Client,
  Events,
  GatewayDispatchEvents,
  Routes,
  SnowflakeUtil,
} from "discord.js";
import type { Host, Incoming } from "../adapter.ts";
import { Undeliverable } from "../failures.ts";
import { LONGEST_GAP_MS, noteChats, recentChats } from "../recent-chats.ts";
import { aborted, oneAtATime } from "../transport.ts";
import { type Api, failure } from "./client.ts";
import { interactionOf, messageOf } from "./incoming.ts";
import { confirm } from "./interactions.ts";
import { connect } from "./socket.ts";

/** Holds a time in milliseconds, which is also the start of each id. */
const CURSOR = "handled-until";
/** Messages of different channels can arrive a little out of order. */
const OVERLAP_MS = 5_000;
/** Talk that is not for the bot moves the cursor only this often. */
const IDLE_STEP_MS = 60_000;
const DIRECT_CHATS_KEPT = 200;
const PAGE = 100;

export async function listen(host: Host, api: Api, stop: AbortSignal, ready: () => void): Promise<void> {
  const ending = new AbortController();
  const fail = (error: unknown) => ending.abort(error);
  const { client, close } = connect(api, fail);
  const inOrder = oneAtATime();
  // After a failure nothing more is handled, or the cursor would pass the message that was not stored.
  const queue = (job: () => Promise<void>) => inOrder(async () => ending.signal.aborted || job().catch(fail));
  const channelOf = async (guildId: string | undefined, channelId = "") => {
    const channel = guildId ? await client.channels.fetch(channelId) : undefined;
    if (channel === null) throw new Error(`Discord did not describe the channel ${channelId}.`);
    return channel;
  };
  let cursor = 0;

  async function moveCursor(time: number): Promise<void> {
    cursor = Math.max(cursor, time);
    await host.state.set({ [CURSOR]: String(cursor) });
  }

  async function take(message: APIMessage, channel: Channel | undefined): Promise<boolean> {
    const event = messageOf(message, channel, client);
    if (!event?.addressed) return false;
    if (event.direct) await noteChats(host.state, [event.chatId], message.id, DIRECT_CHATS_KEPT);
    await host.receive(event);
    return true;
  }

  async function catchUp(): Promise<void> {
    const started = Date.now();
    const stored = await host.state.get(CURSOR);
    if (stored) {
      const since = Math.max(Number(stored) - OVERLAP_MS, started - LONGEST_GAP_MS);
      const after = SnowflakeUtil.generate({ timestamp: since });
      const busy = client.channels.cache.filter(
        (channel) => channel.isTextBased() && !channel.isDMBased() && BigInt(channel.lastMessageId ?? 0) > after,
      );
      for (const id of [...(await recentChats(host.state)).keys(), ...busy.keys()]) {
        for await (const message of history(client, id, String(after), ending.signal))
          await take(message, busy.get(id));
      }
    }
    await moveCursor(started);
  }

  async function store(interaction: APIInteraction): Promise<Incoming | undefined> {
    const event = interactionOf(interaction, await channelOf(interaction.guild_id, interaction.channel?.id));
    if (event) await host.receive(event);
    return event;
  }

  // A new session, unlike a resumed one, replays nothing. Its channels are known once the shard is ready.
  client.ws.on(GatewayDispatchEvents.Ready, () => {
    const described = new Promise((resolve) => client.once(Events.ShardReady, resolve));
    void queue(async () => {
      await Promise.race([described, aborted(ending.signal)]);
      ending.signal.throwIfAborted();
      await catchUp();
      ready();
    });
  });
  client.ws.on(GatewayDispatchEvents.MessageCreate, (message: APIMessage & { guild_id?: string }) => {
    void queue(async () => {
      const taken = await take(message, await channelOf(message.guild_id, message.channel_id));
      const time = SnowflakeUtil.timestampFrom(message.id);
      if (taken || time > cursor + IDLE_STEP_MS) await moveCursor(time);
    });
  });
  client.ws.on(GatewayDispatchEvents.InteractionCreate, (interaction: APIInteraction) => {
    confirm(api, interaction, store(interaction)).catch((error) =>
      host.warn(`A Discord command or button got no answer. ${error.message}`),
    );
  });

  await Promise.race([aborted(stop), aborted(ending.signal)]);
  ending.abort();
  await close();
  await inOrder(async () => {});
  if (!stop.aborted) throw ending.signal.reason;
}

/** Oldest first. The socket's own client is used, which waits out a rate limit. */
async function* history(client: Client, channelId: string, from: string, signal: AbortSignal) {
  for (let after: string | undefined = from; after; ) {
    const query: URLSearchParams = new URLSearchParams({ after, limit: String(PAGE) });
    const page = (await client.rest.get(Routes.channelMessages(channelId), { query, signal }).catch((cause) => {
      const error = failure(cause);
      // The channel has gone, or the bot may not read it.
      if (error instanceof Undeliverable) return [];
      throw error;
    })) as APIMessage[];
    yield* page.toReversed();
    after = page.length === PAGE ? page[0]?.id : undefined;
  }
}
