import { hostOf, portOf } from "@nanohermes/platform/egress/addresses";
import { createGuard } from "@nanohermes/platform/egress/guard";
import { type Relay, startRelay } from "@nanohermes/platform/egress/relay";
import { Code, invalid, RpcError } from "@nanohermes/platform/errors";
import { isGitUrl, type Settings } from "../config.ts";

const isHttp = (address: string): boolean => /^https?:/i.test(address);

/** The host and port of a Git URL, as a URL that the guard can read. A path or a file: URL has none. */
function endpointOf(address: string): URL | undefined {
  if (!isGitUrl(address) || /^file:/i.test(address)) return undefined;
  const url = address.replace(/^([\w.-]+@[\w.-]+):/, "ssh://$1/").replace(/^(?:ssh|git):/i, "https:");
  if (URL.canParse(url)) return new URL(url);
  throw invalid("A Git URL has no valid host. Correct it.");
}

/**
 * Gives the proxy that git must use, so that a redirect or a second answer from DNS is checked too. The hosts that the
 * operator configured, or typed in their own terminal, may be private.
 */
export async function guardGit(address: string, settings: Settings): Promise<Relay | undefined> {
  const endpoint = endpointOf(address);
  if (!endpoint) return undefined;
  const { hub, env, inTerminal } = settings;
  const isListed = hub.sources.some((source) => source.split("#", 1)[0] === address);
  const trusted = [endpointOf(hub.github_url) ?? [], inTerminal || isListed ? endpoint : []].flat();
  const alsoAllow = trusted.map((url) => `${url.hostname}:${portOf(url)}`);
  const guard = createGuard(settings, { alsoAllow });
  if (!isHttp(address)) {
    // Git and ssh resolve these themselves, and may read a host with odd characters differently.
    if (inTerminal || isListed || (guard.lists(endpoint) && !/[%\\[?#]/.test(address))) return undefined;
    const host = hostOf(endpoint);
    throw new RpcError(Code.PERMISSION_DENIED, `Use an https URL for ${host}, or list that host in egress.allow.`);
  }
  // The operator's own git settings may name a proxy, which outranks the relay.
  await guard.check(endpoint);
  // The relay cannot speak to a SOCKS proxy, so there only the first address is checked.
  const hasOtherProxy = (env.ALL_PROXY || env.all_proxy) && !(env.HTTPS_PROXY || env.https_proxy);
  return hasOtherProxy ? undefined : startRelay(guard);
}

export const proxyVariables = ({ url }: Relay): NodeJS.ProcessEnv => ({
  http_proxy: url,
  https_proxy: url,
  HTTPS_PROXY: url,
  no_proxy: undefined,
  NO_PROXY: undefined,
});
