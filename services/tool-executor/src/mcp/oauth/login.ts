import { randomBytes } from "node:crypto";
import { type AuthOptions, auth, computeScopeUnion, type OAuthClientProvider } from "@modelcontextprotocol/client";
import { invalid, messageOf, type RpcError, refused } from "@nanohermes/platform/errors";
import { isSecureOrLoopback } from "@nanohermes/platform/outbound-fetch";
import { oneLine } from "@nanohermes/platform/text";
import type { Server } from "../definition.ts";
import type { Account, McpDeps } from "../deps.ts";
import { McpFailure } from "../failure.ts";
import { fetchFor } from "../transports/fetch.ts";
import type { Login } from "./store.ts";
import { hasOwnHeader, withinSeconds } from "./tokens.ts";

const TICKET_MS = 15 * 60_000;

/** What the SDK works out on the way to a login. */
type Draft = { -readonly [Key in keyof Login]?: Login[Key] } & {
  readonly redirectUri: string;
  readonly state: string;
  readonly expiresAt: number;
  verifier?: string;
  url?: string;
};

const cannot = (server: Server, what: string): RpcError => refused(new McpFailure(server, "login", what).message);

/** `provoke` sends the server a request, so that it says where to sign in and for what. */
export async function startLogin(
  deps: McpDeps,
  account: Account,
  redirectUri: string,
  provoke: () => Promise<unknown>,
): Promise<{ url: string; ticket: string }> {
  const { server } = account;
  if (server.transport === "stdio") throw cannot(server, "is a program, and has no sign-in. Give it a key in env");
  if (hasOwnHeader(server) || server.oauth.grant === "client_credentials") {
    throw cannot(server, "uses the credentials in its settings, so nobody signs in to it");
  }
  if (!URL.canParse(redirectUri) || !isSecureOrLoopback(new URL(redirectUri))) {
    throw invalid("redirect_uri must be an https address, or an http one on localhost.");
  }
  await provoke();
  const { login, scope, metadataUrl } = await deps.logins.read(account);
  const draft: Draft = { redirectUri, state: randomBytes(16).toString("base64url"), expiresAt: Date.now() + TICKET_MS };
  await advance(deps, server, draft, {
    scope: computeScopeUnion(server.oauth.scope, login?.tokens.scope, scope),
    resourceMetadataUrl: metadataUrl ? new URL(metadataUrl) : undefined,
  });
  const { url = "", ...rest } = draft;
  if (!isSecureOrLoopback(new URL(url))) throw cannot(server, "has a sign-in page that is not on https");
  return { url, ticket: deps.logins.sealTicket(account, rest) };
}

export async function finishLogin(deps: McpDeps, account: Account, ticket: string, callbackUrl: string): Promise<void> {
  const { server } = account;
  const draft = deps.logins.openTicket<Draft>(account, ticket);
  if (!draft || draft.expiresAt < Date.now()) throw invalid("This sign-in has expired, or is not yours. Start again.");
  const answer = URL.canParse(callbackUrl.trim()) ? new URL(callbackUrl.trim()).searchParams : undefined;
  if (answer?.get("state") !== draft.state) {
    throw invalid("That is not the address that this sign-in ended at. Start again, and paste the whole address.");
  }
  const code = answer.get("code");
  if (!code) throw cannot(server, `was not signed in to: ${oneLine(answer.get("error") ?? "no code came back", 100)}`);
  await advance(deps, server, draft, { authorizationCode: code, iss: answer.get("iss") ?? undefined });
  const { tokens, client = configuredClient(server), discovery, resource } = draft;
  if (!tokens || !client || !discovery) throw cannot(server, "gave no token");
  await deps.logins.save(account, { tokens, client, discovery, resource });
}

function configuredClient({ oauth: { client_id, client_secret, issuer } }: Server) {
  return client_id ? { client_id, client_secret, issuer } : undefined;
}

async function advance({ config }: McpDeps, server: Server, draft: Draft, options: Partial<AuthOptions>) {
  const keep =
    <Key extends "client" | "tokens" | "discovery" | "resource" | "verifier" | "url">(key: Key) =>
    (value: Draft[Key]): void => {
      draft[key] = value;
    };
  const configured = configuredClient(server);
  const provider: OAuthClientProvider = {
    redirectUrl: draft.redirectUri,
    clientMetadataUrl: server.oauth.client_metadata_url,
    clientMetadata: {
      client_name: "NanoHermes",
      redirect_uris: [draft.redirectUri],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
    },
    sdkLogger: {},
    state: () => draft.state,
    clientInformation: () => configured ?? draft.client,
    // Without it, the SDK refuses another issuer instead of registering there.
    ...(!configured && { saveClientInformation: keep("client") }),
    tokens: () => undefined,
    saveTokens: keep("tokens"),
    discoveryState: () => draft.discovery,
    saveDiscoveryState: keep("discovery"),
    saveResourceUrl: keep("resource"),
    codeVerifier: () => draft.verifier ?? "",
    saveCodeVerifier: keep("verifier"),
    redirectToAuthorization: (url) => keep("url")(url.href),
  };
  const fetchFn = withinSeconds(fetchFor(config, server), server.connect_timeout);
  await auth(provider, { ...options, serverUrl: server.url, fetchFn }).catch((error: unknown) => {
    const advice = /dynamic client registration/i.test(messageOf(error)) ? ". Set its oauth.client_id" : "";
    throw cannot(server, `could not be signed in to: ${oneLine(messageOf(error), 300)}${advice}`);
  });
}
