import { rememberParsed } from "@nanohermes/platform/parsed-bytes";
import { Endpoint } from "@nanohermes/proto/router/v1/proxy_pb";
import type { FastifyInstance } from "fastify";
import { requireAccess } from "../access.ts";
import { AGENT_MODEL, type AgentHandler, agentChat, agentResponses, isAgentModel } from "../agent-api/handlers.ts";
import type { Deps } from "../deps.ts";
import { badRequest } from "../http/errors.ts";
import { bodyOf } from "../http/exchange.ts";
import { createForwarder } from "./forward.ts";

const ROUTES: readonly (readonly [url: string, endpoint: Endpoint, agent?: AgentHandler])[] = [
  ["/v1/chat/completions", Endpoint.CHAT_COMPLETIONS, agentChat],
  ["/v1/responses", Endpoint.RESPONSES, agentResponses],
  ["/v1/embeddings", Endpoint.EMBEDDINGS],
  ["/anthropic/v1/messages", Endpoint.MESSAGES],
  ["/anthropic/v1/messages/count_tokens", Endpoint.COUNT_TOKENS],
];

/** The model in a request decides whether the agent or the router gets it. */
export function addProxyRoutes(app: FastifyInstance, deps: Deps): void {
  const forward = createForwarder(deps);
  for (const [url, endpoint, agent] of ROUTES) {
    app.post(url, { config: { checksAccess: true } }, async (request, reply) => {
      const body = bodyOf(request);
      const isForAgent = isAgentModel(body.model);
      requireAccess(request.caller, isForAgent ? "write" : "proxy");
      if (typeof body.model !== "string" || !body.model.trim()) {
        throw badRequest("Set model to the name of a model. GET /v1/models lists them.", "model");
      }
      if (isForAgent && !agent) {
        throw badRequest(`Model ${AGENT_MODEL.id} is served only on /v1/chat/completions and /v1/responses.`, "model");
      }
      if (!isForAgent) rememberParsed(request.body as Buffer, body);
      const model = isForAgent ? (await agent?.(deps, body, reply))?.proxyTo : body.model;
      if (model) await forward(endpoint, model, reply);
      return reply;
    });
  }
}

/** The usual cause of an unknown path is a client's base URL with a part too few or too many. */
export function adviceOnPath(url: string): string {
  const path = url.replace(/^(\/anthropic|\/v1)*\/|\?.*/g, "");
  if (/^messages\b/.test(path)) return "For Anthropic's clients, the base URL ends in /anthropic.";
  const isOpenai = /^(chat\/completions|responses|embeddings|models)$/.test(path) && !url.startsWith(`/v1/${path}`);
  return isOpenai ? "For OpenAI's clients, the base URL ends in /v1." : "GET /v1/openapi.json lists them.";
}
