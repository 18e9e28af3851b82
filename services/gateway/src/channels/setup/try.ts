import { messageOf, refused } from "@nanohermes/platform/errors";
import { unlessAborted } from "@nanohermes/platform/retry";
import { oneLine } from "@nanohermes/platform/text";
import type { Deps } from "../../deps.ts";
import { openAdapter, withoutSecrets } from "../core/host.ts";
import type { Channel } from "./settings.ts";

const PATIENCE_SECONDS = 15;

/** Gives the bot's name. FAILED_PRECONDITION, with the cause, if the platform does not accept the settings. */
export async function tryChannel(deps: Deps, channel: Channel, cancelled: AbortSignal | undefined): Promise<string> {
  const overdue = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  const signal = AbortSignal.any([overdue, deps.stopping, ...(cancelled ? [cancelled] : [])]);
  try {
    // Not every SDK heeds a signal.
    return await unlessAborted(
      openAdapter(deps, channel).then((adapter) => adapter.check(signal)),
      signal,
    );
  } catch (error) {
    const cause = overdue.aborted ? `There was no answer within ${PATIENCE_SECONDS} s.` : messageOf(error);
    const shown = oneLine(withoutSecrets(channel, cause), 600);
    throw refused(`${channel.platform.title} does not work. ${shown}`);
  }
}
