import type { Caller } from "@nanohermes/platform/caller";
import type { Database } from "@nanohermes/platform/database";
import { OWN, OWN_BOOKKEEPING, type UserTables } from "@nanohermes/platform/database/user-rows";
import { Code, RpcError, refused } from "@nanohermes/platform/errors";
import type { Call, Rpc } from "@nanohermes/platform/rpc";
import { UserDataService } from "@nanohermes/proto/privacy/v1/user_data_pb";
import { userDataHandlers } from "@nanohermes/proto/user-data";
import { onAgentBackend } from "./agent-backend.ts";
import { checkpointsFolder } from "./checkpoints/folder.ts";
import type { Settings } from "./config.ts";
import { runScript } from "./jobs/script.ts";
import { removeSessionJobs } from "./jobs/session-jobs.ts";
import { hasOneAccount, mayUseSandbox } from "./other-users.ts";
import { SandboxError } from "./sandbox-error.ts";
import type { BackendWithThrowaways } from "./throwaways/backend.ts";
import type { ThrowawayTables } from "./throwaways/store.ts";

export const USER_TABLES: UserTables = {
  // Their results are in the session's log.
  calls: OWN_BOOKKEEPING,
  approval_grants: OWN,
  starting_files: OWN,
  file_contents: OWN,
  secrets: { ...OWN, withheld: ["sealed"] },
  mcp_logins: { ...OWN, withheld: ["sealed"] },
  mcp_questions: OWN_BOOKKEEPING,
  throwaways: OWN_BOOKKEEPING,
  process_watches: OWN_BOOKKEEPING,
  deployment: "It belongs to the whole deployment.",
};

export interface UserDataDeps {
  readonly database: Database<ThrowawayTables>;
  /** Open to every user: one who may not use it now may have been allowed to before. */
  readonly backend: BackendWithThrowaways;
  readonly settings: Settings;
}

export function serveUserData(rpc: Rpc, { database, backend, settings }: UserDataDeps): void {
  /** A gzipped tar file, in parts. The local backend's folder is the operator's, whoever worked in it. */
  async function* exportWorkspace({ signal, ...call }: Call): AsyncGenerator<{ table: string; row: object }> {
    const caller = onAgentBackend(settings, call.caller);
    try {
      if (!backend.erase || !mayUseSandbox(settings, caller) || !(await backend.hasWorkspace(caller))) return;
      const tar = (await backend.ensure(caller, "")).exec(["tar", "-czf", "-", "."], { signal });
      for await (const part of tar.stdout)
        yield { table: "workspace.tar.gz", row: { base64: part.toString("base64") } };
      const { code, stderr } = await tar.exit;
      if (code !== 0) throw refused(`Cannot pack the workspace: ${stderr}`);
    } catch (error) {
      throw explained(error);
    }
  }

  async function eraseSandboxes(caller: Caller, sessionIds: readonly string[]): Promise<void> {
    const own = database.as(caller).selectFrom("throwaways").where("user_id", "=", caller.userId);
    for (const { workspace } of await own.select("workspace").execute()) {
      await (await backend.throwaways()).destroy(caller, workspace);
    }
    // A container's jobs end with it.
    for (const placed of new Set([caller, onAgentBackend(settings, caller)])) {
      if (!hasOneAccount(settings, placed) || sessionIds.length === 0) continue;
      const sandbox = await backend.ensure(placed, "");
      for (const sessionId of sessionIds) await removeSessionJobs({ caller, sessionId, sandbox });
      await runScript(sandbox, 'rm -rf -- "$1"', checkpointsFolder(sandbox.jobsFolder, caller));
    }
    await backend.erase?.(caller);
  }

  const handlers = userDataHandlers(database, USER_TABLES, {
    export: exportWorkspace,
    erase: (caller, sessionIds) =>
      eraseSandboxes(caller, sessionIds).catch((error) => Promise.reject(explained(error))),
  });
  rpc.serve(UserDataService, handlers);
}

function explained(cause: unknown): unknown {
  return cause instanceof SandboxError ? new RpcError(Code.FAILED_PRECONDITION, cause.message, { cause }) : cause;
}
