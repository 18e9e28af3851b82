import { invalid, refused } from "@nanohermes/platform/errors";
import { isObject } from "@nanohermes/platform/json-text";
import type { Call } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import type { AnswerRequest } from "@nanohermes/proto/gateway/v1/gateway_pb";
import { type Answer, WaitKind, type WaitStarted } from "@nanohermes/proto/session/v1/events_pb";
import type { Session } from "@nanohermes/proto/session/v1/session_pb";
import type { Deps } from "./deps.ts";

/** With the agent's own, this stays within the 128 that providers take. */
const MAX_TOOLS = 64;
/** The agent reaches its deferred tools through these. */
const RESERVED = ["search_tools", "call_tool"];
const EVENTS_PER_LOOK = 50;

type ResultsAnswer = Pick<Answer, "callId" | "text" | "further">;

const quote = (text: string): string => `"${oneLine(text, 70)}"`;

export async function resultsAsAnswer(deps: Deps, request: AnswerRequest, call: Call): Promise<ResultsAnswer> {
  if (request.text) throw invalid("Send either text or tool_results.");
  const results = new Map(Object.entries(request.toolResults));
  const { session } = await deps.sessions.getSession(
    { session: { case: "sessionId", value: request.sessionId } },
    call,
  );
  return answerWith(await findClientWait(deps, session as Session, [...results.keys()], call), results);
}

export function checkClientTools(tools: readonly { name?: string; parametersJson?: string }[]): void {
  if (tools.length > MAX_TOOLS) throw invalid(`A request may bring at most ${MAX_TOOLS} tools. Send fewer.`);
  for (const [index, { name = "", parametersJson }] of tools.entries()) {
    if (!/^[\w-]{1,64}$/.test(name)) {
      throw invalid(`${quote(name)} is not a tool's name. Use up to 64 letters, digits, "_" and "-".`);
    }
    if (RESERVED.includes(name)) throw invalid(`The agent needs the name ${name} for itself. Rename your tool.`);
    if (tools.findIndex((other) => other.name === name) < index) {
      throw invalid(`Two tools are named ${name}. Rename one.`);
    }
    if (parametersJson && !isObjectSchema(parametersJson)) {
      throw invalid(`The parameters of tool ${name} must be a JSON Schema whose type is "object".`);
    }
  }
}

function isObjectSchema(json: string): boolean {
  try {
    const schema: unknown = JSON.parse(json);
    return isObject(schema) && (schema.type ?? "object") === "object";
  } catch {
    return false;
  }
}

/** One input holds every result, so that a crash cannot store only some. `idOf` is how the client knows a call. */
export function answerWith(
  { callId, clientCalls }: WaitStarted,
  results: ReadonlyMap<string, string>,
  idOf = (index: number): string => clientCalls[index]?.id ?? "",
): ResultsAnswer {
  const ids = clientCalls.map((_call, index) => idOf(index));
  const stray = [...results.keys()].find((id) => !ids.includes(id));
  if (stray !== undefined) throw invalid(`No call ${quote(stray)} waits for a result. These do: ${ids.join(", ")}.`);
  const missing = ids.filter((id) => !results.has(id));
  if (missing.length > 0) throw invalid(`Send the results of all calls together. Missing: ${missing.join(", ")}.`);
  const byCall = clientCalls.map(({ id }, index) => [id, results.get(idOf(index)) ?? ""] as const);
  return { callId, text: byCall[0]?.[1] ?? "", further: Object.fromEntries(byCall.slice(1)) };
}

/** The latest wait for one of these calls, whether or not it is still open: a retry must find it too. */
async function findClientWait(
  { sessions }: Deps,
  { id: sessionId, headSeq }: Session,
  callIds: readonly string[],
  call: Call,
): Promise<WaitStarted> {
  let latest: WaitStarted | undefined;
  for (let end = headSeq; end > 0; end -= EVENTS_PER_LOOK) {
    const waits: WaitStarted[] = [];
    for (let afterSeq = Math.max(0, end - EVENTS_PER_LOOK); afterSeq < end; ) {
      const { events } = await sessions.read({ sessionId, afterSeq }, call);
      for (const { seq, kind } of events) {
        if (seq <= end && kind.case === "waitStarted" && kind.value.kind === WaitKind.CLIENT) waits.unshift(kind.value);
      }
      afterSeq = events.at(-1)?.seq ?? end;
    }
    const found = waits.find(({ clientCalls }) => clientCalls.some(({ id }) => callIds.includes(id)));
    if (found) return found;
    latest ??= waits[0];
  }
  if (latest) return latest;
  throw refused("This session has called none of your tools, so it takes no results.");
}
