import { isOperator, requireOperator } from "@nanohermes/platform/caller";
import { Code, invalid, messageOf, RpcError } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import type { BrowserService } from "@nanohermes/proto/tool_executor/v1/browser_pb";
import { type Host, userOf } from "./commands.ts";
import { CdpAddress } from "./settings.ts";

export interface BrowserDoor {
  readonly isEnabled: boolean;
  readonly whyOff: string;
  isThere(): boolean;
  host(): Promise<Host>;
  onConnect(isConnected: boolean): void;
}

function unusable(cause: unknown): never {
  throw new RpcError(Code.FAILED_PRECONDITION, messageOf(cause), { cause });
}

export const browserHandlers = (door: BrowserDoor): Handlers<typeof BrowserService> => ({
  async describeBrowser(_request, { caller }) {
    if (!door.isThere()) return { detail: door.whyOff };
    // The detail names a path or an address of the server's.
    if (!isOperator(caller)) return { detail: "The agent has a browser, which the operator chose." };
    const { detail } = await (await door.host()).status(false, userOf(caller)).catch(unusable);
    return { detail };
  },
  async connectBrowser({ cdpUrl }, { caller }) {
    // The address is not checked by the egress guard, any more than one in the settings is.
    requireOperator(caller, "choose the browser");
    if (!door.isEnabled) unusable(door.whyOff);
    if (cdpUrl && !CdpAddress.safeParse(cdpUrl).success) {
      throw invalid("Give an http(s):// or ws(s):// address, with its port.");
    }
    const { detail } = await (await door.host()).connect(userOf(caller), cdpUrl).catch(unusable);
    door.onConnect(cdpUrl !== "");
    return { detail };
  },
});
