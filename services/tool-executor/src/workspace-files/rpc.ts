import { attributed, isService } from "@nanohermes/platform/caller";
import { Code, invalid, RpcError } from "@nanohermes/platform/errors";
import type { Call, Handlers, Rpc } from "@nanohermes/platform/rpc";
import { SessionService } from "@nanohermes/proto/session/v1/session_pb";
import { attributionOf } from "@nanohermes/proto/session-traits";
import type { WorkspaceFileService, WorkspacePlace } from "@nanohermes/proto/tool_executor/v1/workspace_files_pb";
import { Verdict } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { ToolError } from "@nanohermes/proto/tools";
import type { Backend, Sandbox } from "../backend.ts";
import type { Policy, PolicyScope } from "../policy/ruling.ts";
import { SandboxError } from "../sandbox-error.ts";
import { NoSuchFile, type Transfer } from "./transfer.ts";

function codeOf(error: ToolError | SandboxError): Code {
  if (error instanceof SandboxError) return Code.FAILED_PRECONDITION;
  if (error instanceof NoSuchFile) return Code.NOT_FOUND;
  if (error.verdict === Verdict.REFUSED) return Code.PERMISSION_DENIED;
  return error.verdict === Verdict.INVALID_ARGUMENTS ? Code.INVALID_ARGUMENT : Code.FAILED_PRECONDITION;
}

export function workspaceFileHandlers(
  rpc: Rpc,
  { backend, policy }: { readonly backend: Backend; readonly policy: Policy },
  transfer: Transfer,
): Handlers<typeof WorkspaceFileService> {
  async function locate(place: WorkspacePlace | undefined, call: Call): Promise<Omit<PolicyScope, "openSandbox">> {
    if (!place?.sessionId) return { caller: call.caller, sessionId: "", workspace: place?.workspace ?? "" };
    const { sessionId } = place;
    const { session } = await rpc
      .client("session", SessionService)
      .getSession({ session: { case: "sessionId", value: sessionId } }, call);
    const caller = attributed(call.caller, { backend: undefined, ...attributionOf(session?.profile), sessionId });
    return { caller, sessionId, workspace: session?.workspace ?? "" };
  }

  /** Nobody can be asked by now, so a rule that would ask refuses too. */
  async function requireReadable(path: string, scope: PolicyScope): Promise<void> {
    const { verdict, reason } = await policy.judge(
      { tool: "read_file", argumentsJson: JSON.stringify({ path }) },
      scope,
    );
    if (verdict !== "allow")
      throw new ToolError(`Policy keeps the agent from reading it. ${reason}`, {}, Verdict.REFUSED);
  }

  async function within<T>(
    { place, path }: { readonly place?: WorkspacePlace | undefined; readonly path: string },
    call: Call,
    use: (sandbox: Sandbox, scope: PolicyScope) => Promise<T>,
  ): Promise<T> {
    if (isService(call.caller)) throw new RpcError(Code.PERMISSION_DENIED, "A workspace is a user's. Call as one.");
    if (!path) throw invalid("path is required.");
    try {
      const where = await locate(place, call);
      const sandbox = await backend.ensure(where.caller, where.workspace);
      return await use(sandbox, { ...where, openSandbox: async () => sandbox });
    } catch (cause) {
      if (!(cause instanceof ToolError || cause instanceof SandboxError)) throw cause;
      throw new RpcError(codeOf(cause), cause.message, { cause });
    }
  }

  return {
    writeWorkspaceFile: (request, call) =>
      within(request, call, (sandbox) => transfer.save(sandbox, request.path, request.content, request)),
    readWorkspaceFile: (request, call) =>
      within(request, call, async (sandbox, scope) => {
        if (request.forAgent) await requireReadable(request.path, scope);
        const loaded = request.onlySize ? undefined : await transfer.load(sandbox, request.path, request);
        const { path, size, mediaType } = loaded ?? (await transfer.find(sandbox, request.path));
        return { path, size: BigInt(size), mediaType, content: loaded?.content };
      }),
    deleteWorkspaceFile: (request, call) =>
      within(request, call, (sandbox) => transfer.remove(sandbox, request.path).then(() => ({}))),
  };
}
