import { create } from "@bufbuild/protobuf";
import { refused } from "@nanohermes/platform/errors";
import { grouped } from "@nanohermes/proto/amounts";
import {
  ApprovePlanRequestSchema,
  DropPlanRequestSchema,
  GetPlanRequestSchema,
  ProposePlanRequestSchema,
  RunInBackgroundRequestSchema,
} from "@nanohermes/proto/gateway/v1/plans_pb";
import { Delivery } from "@nanohermes/proto/session/v1/events_pb";
import { ScratchService } from "@nanohermes/proto/session/v1/scratch_pb";
import { columns, envelopeOf, type Invocation, type Outcome } from "../commands/command.ts";
import { submitMessage } from "../inputs.ts";
import { getSession } from "../sessions.ts";
import { backgroundHandlers } from "./background.ts";
import { planHandlers, refuseWhileAsking } from "./handlers.ts";

const NO_PLAN = "No plan is open. /plan TASK asks for one, and nothing is changed until you approve it.";
const MARKS: Readonly<Record<string, string>> = { pending: " ", in_progress: ">", completed: "x", cancelled: "-" };

/** A client is told a session's id only when it changes. */
export const turnIn = ({ sessionId }: Invocation, stored: { sessionId?: string; seq?: number }) => ({
  seq: stored.seq,
  sessionId: sessionId ? undefined : stored.sessionId,
});

export async function plan(invocation: Invocation): Promise<Outcome> {
  const { deps, call, sessionId, argument, options, agent } = invocation;
  const plans = planHandlers(deps);
  const approval = /^approve(?:\s+(.*))?$/is.exec(argument);
  const drops = /^(drop|cancel|reject|off)$/i.test(argument);
  if (argument && !approval && !drops && argument.toLowerCase() !== "status") {
    const request = create(ProposePlanRequestSchema, { sessionId, text: argument, options, agent });
    return turnIn(invocation, await plans.proposePlan(request, call));
  }
  if (!sessionId) return { text: NO_PLAN };
  if (approval) {
    const request = create(ApprovePlanRequestSchema, { sessionId, note: approval[1], options });
    return turnIn(invocation, await plans.approvePlan(request, call));
  }
  if (drops) return turnIn(invocation, await plans.dropPlan(create(DropPlanRequestSchema, { sessionId }), call));
  const { open, text } = await plans.getPlan(create(GetPlanRequestSchema, { sessionId }), call);
  const choices = "/plan approve carries it out, /plan drop closes it, and a message amends it.";
  return { text: open ? `${text || "A plan is open, but not finished."}\n\n${choices}` : NO_PLAN };
}

export async function background({ deps, call, sessionId, argument, options, agent }: Invocation): Promise<Outcome> {
  if (!argument) return { text: "Say what to do, as in /background run the slow tests." };
  const request = create(RunInBackgroundRequestSchema, { sessionId, text: argument, options, agent });
  const started = await backgroundHandlers(deps).runInBackground(request, call);
  const text = `It runs in the background as ${started.childId}. Its result will come here, and /agents shows it.`;
  // A new session begins with the input that opened it.
  return sessionId ? { text } : { text, sessionId: started.sessionId, seq: 1 };
}

export const sendAs = (delivery: Delivery) => async (invocation: Invocation) => {
  const { deps, call, sessionId, argument: text, options } = invocation;
  if (!text) return { text: `Give the message, as in /${Delivery[delivery].toLowerCase()} check the tests too.` };
  if (sessionId) refuseWhileAsking(await getSession(deps, sessionId, call));
  return turnIn(invocation, await submitMessage(deps, envelopeOf(invocation), { text, delivery, options }, call));
};

export async function askSeveralModels(invocation: Invocation): Promise<Outcome> {
  const { deps, call, argument } = invocation;
  if (!argument) return { text: "Give the question, as in /moa why does this proof fail?" };
  const { tools } = await deps.toolExecutor.listTools({}, call);
  if (!tools.some(({ definition }) => definition?.name === "mixture_of_agents")) {
    throw refused("Name the models to ask in mixture_of_agents.reference_models first.");
  }
  const text = `${argument}\n\n[Put this to the mixture_of_agents tool, with all that it needs to know.]`;
  return sendAs(Delivery.QUEUE)({ ...invocation, argument: text });
}

export async function showTodos({ deps, call, sessionId }: Invocation): Promise<Outcome> {
  const { todos = [] } = sessionId
    ? await deps.rpc.client("session", ScratchService).listTodos({ sessionId }, call)
    : {};
  const lines = todos.map(({ status, content }) => `[${MARKS[status]}] ${content}`);
  return { text: lines.join("\n") || "This session has no todo list." };
}

export async function showScratch({ deps, call, sessionId, argument: path }: Invocation): Promise<Outcome> {
  const scratch = deps.rpc.client("session", ScratchService);
  if (sessionId && path)
    return { text: (await scratch.getScratchFile({ sessionId, path }, call)).content || "It is empty." };
  const { files = [] } = sessionId ? await scratch.listScratchFiles({ sessionId }, call) : {};
  if (files.length === 0) return { text: "This session has no scratch files." };
  return { text: columns(files.map((file) => [file.path, `${grouped(file.bytes)} bytes`])) };
}
