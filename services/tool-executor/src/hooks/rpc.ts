import { requireOperator } from "@nanohermes/platform/caller";
import { invalid } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import { eventNamed, type HookEvent } from "@nanohermes/proto/hook-events";
import type { HookEventService, HooksService } from "@nanohermes/proto/tool_executor/v1/hooks_pb";
import type { Fire } from "./chain.ts";
import type { Fields, Hook } from "./hook.ts";
import { objectIn } from "./reply.ts";
import { unknownEvent } from "./settings.ts";

export function createEventHandlers(fire: Fire): Handlers<typeof HookEventService> {
  return {
    async fireEvent({ event, sessionId, workspace, dataJson }, { caller, signal }) {
      const occurrence = { event: eventOf(event), caller, sessionId, workspace, data: fieldsOf(dataJson) };
      const { blocked, context } = await fire(occurrence, signal);
      return { blocked, context };
    },
  };
}

export function createOperatorHandlers(
  hooks: readonly Hook[],
  fire: Fire,
  workspace: string,
): Handlers<typeof HooksService> {
  return {
    async listHooks(_request, call) {
      requireOperator(call.caller, "see the hooks");
      return {
        hooks: hooks.map(({ name, event, target, matcher, priority, timeoutSeconds, failClosed, source }) => ({
          name,
          event,
          type: target.type,
          matcher: matcher?.text,
          priority,
          timeoutSeconds,
          failClosed,
          source,
        })),
      };
    },
    async testHooks(request, call) {
      requireOperator(call.caller, "test the hooks");
      const event = eventOf(request.event);
      const fields = fieldsOf(request.dataJson);
      const sample = { event, caller: call.caller, sessionId: "test", workspace };
      const tool = { name: request.subject || "terminal", callId: "test", args: fields };
      const occurrence = event.startsWith("tool_")
        ? { ...sample, tool, data: event === "tool_end" ? { status: "ok", result: "{}" } : {} }
        : { ...sample, data: { ...(event === "command" && { command: request.subject || "help" }), ...fields } };
      const { runs, blocked } = await fire(occurrence, call.signal);
      return { blocked, runs: runs.map(({ hook, ...run }) => ({ ...run, name: hook.name })) };
    },
  };
}

function eventOf(name: string): HookEvent {
  const event = eventNamed(name);
  if (event) return event;
  throw invalid(`Cannot run the hooks: ${unknownEvent(name)}`);
}

function fieldsOf(json: string): Fields {
  const fields = objectIn(json || "{}");
  if (fields) return fields;
  throw invalid('The data is not a JSON object. Write it like {"command": "ls"}.');
}
