import { isService } from "@nanohermes/platform/caller";
import type { Config } from "@nanohermes/platform/config";
import { Code, invalid, RpcError } from "@nanohermes/platform/errors";
import type { Call, Handlers } from "@nanohermes/platform/rpc";
import type { ToolCall } from "@nanohermes/proto/conversation/v1/conversation_pb";
import type { TraitsOf } from "@nanohermes/proto/session-traits";
import type { CancelRequest, ToolExecutorService } from "@nanohermes/proto/tool_executor/v1/tool_executor_pb";
import { toolsFor } from "@nanohermes/proto/traits";
import { onAgentBackend } from "./agent-backend.ts";
import type { Grants } from "./approvals/grants.ts";
import type { Backend, JobSandbox } from "./backend.ts";
import type { Allowed, Catalogue } from "./catalogue.ts";
import type { Checkpoints } from "./checkpoints/index.ts";
import { withInnerCalls, withInnerCallsCancelled } from "./code/inner-calls.ts";
import { cancelCalls, type ExecutionDeps, executeCalls } from "./execution.ts";
import type { Scope } from "./invocation.ts";
import { removeSessionJobs } from "./jobs/session-jobs.ts";
import { mayUseSandbox } from "./other-users.ts";
import { readPromptContext } from "./prompt-context.ts";
import { type RoutedCall, route } from "./routing.ts";
import { SandboxError } from "./sandbox-error.ts";
import type { Skills } from "./skills/index.ts";

export interface HandlerDeps extends ExecutionDeps {
  readonly config: Config;
  readonly backend: Backend;
  readonly catalogue: Catalogue;
  readonly checkpoints: Checkpoints;
  readonly grants: Grants;
  readonly skills: Skills;
  readonly traitsOf: TraitsOf;
}

/** A cancel does not wait for a slow server to list its tools. */
const CANCEL_WAIT_MS = 1000;

type CallsRequest = Pick<CancelRequest, "sessionId" | "workspace" | "calls">;

export function createHandlers(deps: HandlerDeps): Handlers<typeof ToolExecutorService> {
  const { backend, catalogue, store } = deps;

  async function scopeOf({ sessionId, workspace, calls }: CallsRequest, call: Call, allowed: Allowed): Promise<Scope> {
    checkSession(sessionId, call);
    const ids = new Set(calls.map(({ id }) => id).filter(Boolean));
    if (ids.size < calls.length) throw invalid("Give every call an id of its own.");
    let opening: Promise<JobSandbox> | undefined;
    const openSandbox = (): Promise<JobSandbox> => (opening ??= backend.ensure(call.caller, workspace));
    const viewer = { ...call, workspace };
    const traits = await deps.traitsOf(call.caller);
    const allowedTools = async () => toolsFor(traits, await catalogue.list(allowed, viewer));
    const { caller, signal, trace } = call;
    return {
      caller,
      signal,
      trace,
      sessionId,
      workspace,
      openSandbox,
      allowedTools,
      async expandTools(patience) {
        const expanded = await catalogue.expand(allowed, viewer, patience);
        return { ...expanded, tools: toolsFor(traits, expanded.tools) };
      },
      unattended: false,
      answers: {},
      approvals: {},
      skipApprovals: false,
      background: false,
      turn: 0,
      isFirstAttempt: false,
    };
  }

  const routeAll = (
    calls: readonly ToolCall[],
    allowed: Allowed,
    scope: Scope,
    waitMs?: number,
  ): Promise<RoutedCall[]> =>
    Promise.all(
      calls.map((call) =>
        route(
          call,
          (name) => catalogue.find(name, allowed, scope, waitMs),
          (named) => deps.skills.redirect(named, scope),
        ),
      ),
    );

  return {
    async listTools({ allowed, workspace, expand, waitMs }, { caller, signal }) {
      const viewer = { caller, workspace, signal, lacksSandbox: !mayUseSandbox(deps.settings, caller) };
      if (allowed) await catalogue.checkNames(allowed.names, viewer);
      const { tools: listed, problems } = expand
        ? await catalogue.expand(allowed?.names, viewer, waitMs ? () => waitMs : undefined)
        : { tools: await catalogue.list(allowed?.names, viewer), problems: {} };
      return { problems, tools: toolsFor(await deps.traitsOf(caller), listed) };
    },
    async *execute(request, call) {
      const { unattended, answers, allowed, turn, firstAttempt: isFirstAttempt } = request;
      const { approvals, skipApprovals, background } = request;
      const asking = { readOnly: request.readOnly, unattended, answers, approvals, skipApprovals, background };
      const scope = { ...(await scopeOf(request, call, allowed?.names)), ...asking, turn, isFirstAttempt };
      const calls = await routeAll(request.calls, allowed?.names, scope);
      yield* executeCalls(deps, calls, withInnerCalls(deps, scope, allowed?.names), request.visitedFolders);
    },
    async cancel(request, call) {
      const scope = withInnerCallsCancelled(deps, await scopeOf(request, call, undefined));
      return {
        results: await cancelCalls(deps, await routeAll(request.calls, undefined, scope, CANCEL_WAIT_MS), scope),
      };
    },
    readContextFiles: ({ workspace }, { caller }) => readPromptContext(deps, caller, workspace),
    async forgetSession({ sessionId }, call) {
      checkSession(sessionId, call);
      const { caller } = call;
      try {
        for (const placed of new Set([caller, onAgentBackend(deps.settings, caller)])) {
          if (!(await backend.hasWorkspace(placed))) continue;
          const sandbox = await backend.ensure(placed, "");
          await removeSessionJobs({ caller, sessionId, sandbox });
          await deps.checkpoints.forget({ caller, sessionId }, sandbox);
        }
      } catch (cause) {
        if (!(cause instanceof SandboxError)) throw cause;
        throw new RpcError(Code.FAILED_PRECONDITION, `Cannot delete the session's jobs: ${cause.message}`, { cause });
      }
      await store.forget({ caller, sessionId });
      await deps.grants.forget({ caller, sessionId });
      await deps.startingFiles.forget({ caller, sessionId });
      return {};
    },
  };
}

function checkSession(sessionId: string, { caller }: Call): void {
  if (isService(caller)) throw new RpcError(Code.PERMISSION_DENIED, "Tools run on behalf of a user. Call as one.");
  if (!sessionId) throw invalid("session_id is required.");
}
