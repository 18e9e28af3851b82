import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { Code, RpcError, refused } from "@nanohermes/platform/errors";
import type { Call, Handlers } from "@nanohermes/platform/rpc";
import type { CheckpointService } from "@nanohermes/proto/tool_executor/v1/checkpoints_pb";
import type { SessionKey } from "../ledger/store.ts";
import { SandboxError } from "../sandbox-error.ts";
import type { RedactorOf } from "../secrets/redactor.ts";
import { NoCheckpoint } from "./no-checkpoint.ts";
import type { Limits } from "./settings.ts";
import type { CheckpointStore, Stored } from "./store.ts";

interface Request {
  readonly sessionId: string;
  readonly workspace: string;
}

/** What a person asks of checkpoints. */
export function requestHandlers(
  limits: Limits,
  redactorOf: RedactorOf,
  open: (session: SessionKey, workspace: string) => Promise<CheckpointStore>,
): Omit<Handlers<typeof CheckpointService>, "sealCheckpoint"> {
  async function withStore<T>(
    { sessionId, workspace }: Request,
    { caller }: Call,
    use: (store: CheckpointStore, all: Stored[]) => Promise<T>,
  ): Promise<T> {
    try {
      const store = await open({ caller, sessionId }, workspace);
      const all = await store.list();
      if (all.length > 0 || limits.enabled) return await use(store, all);
    } catch (cause) {
      if (!(cause instanceof NoCheckpoint || cause instanceof SandboxError)) throw cause;
      throw new RpcError(Code.FAILED_PRECONDITION, cause.message, { cause });
    }
    throw refused("Checkpoints are off. Set checkpoints.enabled to true.");
  }

  return {
    listCheckpoints: (request, call) =>
      withStore(request, call, async (_store, all) => ({
        checkpoints: all.map(({ turn, timeMs }, at) => ({ number: at + 1, turn, createTime: timestampFromMs(timeMs) })),
      })),
    diffCheckpoint: (request, call) =>
      withStore(request, call, async (store, all) => {
        const most = limits.max_diff_bytes;
        const diff = await store.diff(numbered(all, request.number).before, most + 1);
        const truncated = diff.length > most;
        const redactor = await redactorOf(call.caller);
        return { diff: redactor.text(diff.subarray(0, most).toString(), { end: truncated }), truncated };
      }),
    restoreCheckpoint: (request, call) =>
      withStore(request, call, async (store, all) => {
        const since = all.slice(0, all.indexOf(numbered(all, request.number)) + 1);
        const { rollBack } = await import("./rollback.ts");
        return { files: await rollBack(store, since, request.onConflict) };
      }),
  };
}

function numbered(all: readonly Stored[], number: number): Stored {
  const found = all[number - 1];
  if (found) return found;
  throw new RpcError(
    Code.NOT_FOUND,
    all.length === 0
      ? "This session has no checkpoints. One is made when a turn changes files."
      : `There is no checkpoint ${number}. This session has ${all.length}, and 1 is the newest.`,
  );
}
