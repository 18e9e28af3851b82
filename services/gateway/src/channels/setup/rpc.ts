import { FIRST_USER, requireOperator } from "@nanohermes/platform/caller";
import { invalid, refused } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import type { ChannelService } from "@nanohermes/proto/gateway/v1/channels_pb";
import type { Deps } from "../../deps.ts";
import { requireKnownTenant } from "../../known-tenant.ts";
import type { Platform } from "../adapter.ts";
import { announceChange } from "../changes.ts";
import { forgetChannel } from "../core/holding/status.ts";
import { standingOf } from "../people/preferences.ts";
import { PLATFORMS } from "../platforms.ts";
import { describeChannel, platformNamed } from "./info.ts";
import { type Channel, channelWith, commonSetting, isOn, ownerOf, readStored, sealedFor } from "./settings.ts";
import { tryChannel } from "./try.ts";
import { isNo, isYes, missingIn, settingsOf, type Variables } from "./variables.ts";

const MAX_VALUE_CHARS = 50_000;
const SWITCH = /_(ENABLED|ALLOW_ALL_USERS|PAIRING)$/;

/** The stored settings with these changes. An empty value removes one. */
function changed(platform: Platform, stored: Variables | undefined, changes: Record<string, string>): Variables {
  const known = settingsOf(platform).map(({ variable }) => variable);
  const values = { ...stored };
  for (const [variable, given] of Object.entries(changes)) {
    const value = given.trim();
    if (!known.includes(variable)) {
      throw invalid(`${platform.title} has no setting "${oneLine(variable, 40)}". It has ${known.join(", ")}.`);
    }
    if (value.length > MAX_VALUE_CHARS || /[^\P{Cc}\r\n]/u.test(value)) {
      throw invalid(`${variable} is too long, or holds a control character. Copy it again.`);
    }
    if (value && SWITCH.test(variable) && !isYes(value) && !isNo(value))
      throw invalid(`${variable} must be true or false.`);
    if (value) values[variable] = value;
    else delete values[variable];
  }
  return values;
}

function requireComplete({ platform, settings }: Channel): void {
  const missing = missingIn(settings, platform).join(" and ");
  if (missing)
    throw invalid(`${platform.title} needs ${missing}. \`nanohermes channels add ${platform.name}\` asks for it.`);
}

/** Cursors and keys belong to one bot. A new password or secret leaves it the same one. */
const isOtherBot = (before: Channel, after: Channel): boolean =>
  before.tenantId !== after.tenantId ||
  after.platform.settings.some(
    ({ variable, required }) =>
      required && !/_(PASSWORD|SECRET)$/.test(variable) && before.settings[variable] !== after.settings[variable],
  );

export function channelHandlers(deps: Deps): Handlers<typeof ChannelService> {
  const db = deps.database.as(FIRST_USER);

  async function find(name: string) {
    const platform = platformNamed(name);
    const stored = (await readStored(deps)).get(platform.name);
    return { platform, stored, before: channelWith(deps, platform, stored?.values) };
  }

  return {
    async listChannels(_request, { caller }) {
      requireOperator(caller, "see the channels");
      const stored = await readStored(deps);
      return {
        channels: await Promise.all(PLATFORMS.map((each) => describeChannel(deps, each, stored.get(each.name)))),
      };
    },

    async putChannel({ name, settings }, call) {
      requireOperator(call.caller, "set up a channel");
      const { platform, stored, before } = await find(name);
      const values = changed(platform, stored?.values, settings);
      const after = channelWith(deps, platform, values);
      requireComplete(after);
      await requireKnownTenant(deps, after.tenantId, call);
      const owner = { tenantId: after.tenantId, userId: ownerOf(after) };
      if (
        ["OWNER", "OWNER_USER"].some((suffix) => commonSetting(after, suffix)) &&
        !(await standingOf(deps, owner)).role
      ) {
        throw invalid(
          `There is no user "${oneLine(owner.userId, 80)}". Name the owner's in ${platform.prefix}_OWNER_USER.`,
        );
      }
      const sealed = deps.sealer.seal(JSON.stringify(values), sealedFor(platform.name));
      if (isOn(before) && isOtherBot(before, after)) await forgetChannel(deps, before);
      await db
        .insertInto("channel_settings")
        .values({ platform: platform.name, sealed })
        .onConflict((row) => row.constraint("channel_settings_pkey").doUpdateSet({ sealed }))
        .execute();
      announceChange(deps);
      return { channel: await describeChannel(deps, platform, { values }) };
    },

    async testChannel({ name, settings }, { caller, signal }) {
      requireOperator(caller, "test a channel");
      const { platform, stored } = await find(name);
      const channel = channelWith(deps, platform, changed(platform, stored?.values, settings));
      requireComplete(channel);
      return { bot: await tryChannel(deps, channel, signal) };
    },

    async removeChannel({ name }, { caller }) {
      requireOperator(caller, "remove a channel");
      const { platform, stored, before } = await find(name);
      if (!stored && isOn(before)) {
        const variables = missingIn({}, platform).join(" and ");
        const fix = `Remove ${variables} from .env or the environment, and restart the server.`;
        throw refused(`${platform.title} is set up by variables. ${fix}`);
      }
      await db.deleteFrom("channel_settings").where("platform", "=", platform.name).execute();
      announceChange(deps);
      if (!isOn(channelWith(deps, platform))) await forgetChannel(deps, before);
      return { channel: await describeChannel(deps, platform, undefined) };
    },
  };
}
