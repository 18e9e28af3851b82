import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { Code, hasCode, invalid, type RpcError, refused } from "@nanohermes/platform/errors";
import { GatewayService } from "@nanohermes/proto/gateway/v1/gateway_pb";
import { AgentService } from "@nanohermes/proto/session/v1/agents_pb";
import { SessionState } from "@nanohermes/proto/session/v1/session_pb";
import * as z from "zod";
import { byId } from "../inputs.ts";
import { howToDecide, mightApprove } from "../turns/consent.ts";
import { turnWhen } from "../turns/follow.ts";
import type { TurnRef } from "../turns/view.ts";
import type { McpApi } from "./api.ts";
import { structured } from "./results.ts";

export interface AgentTool {
  readonly definition: Tool;
  /** Returns a result, or the turn to wait for. */
  run(api: McpApi, input: unknown): Promise<CallToolResult | TurnRef>;
}

function define<Schema extends z.ZodObject>(
  definition: Omit<Tool, "inputSchema">,
  schema: Schema,
  run: (api: McpApi, input: z.output<Schema>) => Promise<CallToolResult | TurnRef>,
): AgentTool {
  const inputSchema = z.toJSONSchema(schema, { io: "input" }) as Tool["inputSchema"];
  return {
    definition: { ...definition, inputSchema },
    async run(api, input) {
      const { data, error } = schema.safeParse(input);
      if (error) throw invalid(`Invalid arguments for ${definition.name}. ${z.prettifyError(error)}`);
      return run(api, data);
    },
  };
}

const Handle = z.object({ session_id: z.string().min(1), turn: z.int32().min(1) });

const notForModels = (approvalId?: string): RpcError =>
  refused(
    `That could be taken as an approval, so it was not sent. ${howToDecide(approvalId)} To answer a question, call get_result with the answer.`,
  );

const askAgent = define(
  {
    name: "ask_agent",
    description:
      "Give a task or a question to NanoHermes, an agent with its own tools, memory and skills. Returns its answer, or a handle for get_result.",
  },
  z.object({
    message: z.string().min(1),
    agent: z.string().optional().describe("A name from list_agents, for a new session"),
    session_id: z.string().optional().describe("Continues that session"),
    idempotency_key: z.string().optional().describe("A repeat with the same key joins the same turn"),
  }),
  async (api, { message: text, agent, session_id: id, idempotency_key: idempotencyKey }) => {
    const gateway = api.connect(GatewayService);
    const find = async (sessionId: string) => (await gateway.getSession({ sessionId }, api.call)).session;
    if (id && (await mightApprove(text, () => find(id)))) throw notForModels();
    const session = id ? byId(id) : { case: undefined };
    // The client sees only the turns that it asks for.
    const options = { lastTurn: true };
    const { sessionId, seq } = await gateway.submit({ session, text, agent, idempotencyKey, options }, api.call);
    return { sessionId, seq };
  },
);

const getResult = define(
  { name: "get_result", description: "Wait for a turn or a tool call that was still working, or answer its question." },
  Handle.extend({ answer: z.string().optional().describe("If its status was input_required") }),
  async (api, { session_id: sessionId, turn: seq, answer }) => {
    const gateway = api.connect(GatewayService);
    if (api.runsTurns) await takeOver(api, sessionId);
    if (answer) {
      const { question } = await turnWhen(gateway, { sessionId, seq }, api.call);
      if (!question) throw invalid("That turn has no open question. Call again without an answer.");
      if (question.approval) throw notForModels(question.approval.id);
      await gateway.answer({ sessionId, callId: question.callId, text: answer }, api.call);
    }
    return { sessionId, seq };
  },
);

async function takeOver(api: McpApi, sessionId: string): Promise<void> {
  const gateway = api.connect(GatewayService);
  const { session } = await gateway.getSession({ sessionId }, api.call);
  if (!session?.runner || session.state === SessionState.IDLE) return;
  await gateway.resume({ sessionId }, api.call).catch((error: unknown) => {
    if (!hasCode(error, Code.FAILED_PRECONDITION)) throw error;
  });
}

const cancelTurn = define(
  { name: "cancel_turn", description: "Stop a turn or a tool call that is still working or waiting." },
  Handle,
  async (api, { session_id: sessionId, turn }) => {
    const gateway = api.connect(GatewayService);
    const { end } = await turnWhen(gateway, { sessionId, seq: turn }, api.call);
    if (!end) await gateway.cancel({ sessionId, turn }, api.call);
    return structured({ status: end ? "already_ended" : "cancelling", session_id: sessionId, turn });
  },
);

const listAgents = define(
  {
    name: "list_agents",
    description: "List the named agents that ask_agent can use.",
    annotations: { readOnlyHint: true },
  },
  z.object({}),
  async (api) => {
    const { agents } = await api.connect(AgentService).listAgents({}, api.call);
    return structured({ agents: agents.map(({ name, description }) => ({ name, description })) });
  },
);

export const AGENT_TOOLS: readonly AgentTool[] = [askAgent, getResult, cancelTurn, listAgents];

/** Any other tool may return a handle, so these two go with all of them. */
export const HANDLE_TOOLS: readonly AgentTool[] = [getResult, cancelTurn];
