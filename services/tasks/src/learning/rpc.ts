import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { attributed } from "@nanohermes/platform/caller";
import { Code, invalid, RpcError } from "@nanohermes/platform/errors";
import { newId } from "@nanohermes/platform/ids";
import type { Call, Handlers } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import type { LearningService } from "@nanohermes/proto/tasks/v1/learning_pb";
import { SUBSCRIBER } from "../facts.ts";
import { countJobs, selectJobs } from "../jobs/store.ts";
import { waitUntil } from "../wait.ts";
import type { LearningDeps } from "./deps.ts";
import { JOB_KINDS, queueTrials } from "./jobs.ts";
import { rateTurn } from "./rating.ts";
import { saveMemory } from "./review/save-memory.ts";
import { countSavedMemories, selectWaitingMemories, settleMemory } from "./store.ts";

const DEFAULT_WEEKS = 8;
const MAX_WEEKS = 104;
const RECENT_JOBS = 10;
const WAIT_MS = 20_000;

/** `wake` has this process look for facts and jobs now. */
export function learningHandlers(deps: LearningDeps, wake: () => void): Handlers<typeof LearningService> {
  const { database, candidates, learning } = deps;

  /** Facts first: one is acknowledged only after its jobs are stored, so no work slips between the two counts. */
  async function countPending(call: Call): Promise<number> {
    const { pending } = await deps.facts.countFacts({ subscriber: SUBSCRIBER }, call);
    return pending + (await countJobs(database.as(call.caller), call.caller.userId, JOB_KINDS, "unfinished"));
  }

  function requireLearning(): void {
    if (learning.mode !== "off") return;
    throw new RpcError(Code.FAILED_PRECONDITION, 'Learning is off. Set learning.mode to "auto" or "ask".');
  }

  return {
    async rateTurn(request, call) {
      requireLearning();
      return rateTurn(deps, request, call).finally(wake);
    },

    async getReport(request, call) {
      if (request.weeks > MAX_WEEKS) throw invalid(`weeks can be at most ${MAX_WEEKS}.`);
      const [db, { userId }] = [database.as(call.caller), call.caller];
      const { weeks, unsettled } = await candidates.summarise({ weeks: request.weeks || DEFAULT_WEEKS }, call);
      const saved = await countSavedMemories(db, userId);
      return {
        mode: learning.mode,
        weeks: weeks.map((week) => ({ ...week, memoriesSaved: saved.get(week.start) ?? 0 })),
        unsettled,
        waitingMemories: (await selectWaitingMemories(db, userId)).map(({ proposal, ...memory }) => {
          const { target, content, replaces, turns } = proposal;
          return { ...memory, target, content, replaces: replaces ?? "", turns };
        }),
        recent: (await selectJobs(db, userId, ["review", "trial"], RECENT_JOBS)).map((job) => ({
          jobId: job.id,
          kind: job.kind,
          outcome: job.outcome ?? "",
          failed: job.failed,
          createTime: timestampFromDate(job.created_at),
        })),
        pending: await countPending(call),
      };
    },

    async runPending(_request, call) {
      if (learning.mode === "off") return { idle: true };
      let pending = 0;
      const idle = await waitUntil(deps, call, WAIT_MS, async () => {
        wake();
        pending = await countPending(call);
        return pending === 0;
      });
      return { idle, pending };
    },

    async allowHostTrials({ name }, call) {
      requireLearning();
      const { trials } = await candidates.listUnsandboxed({ name }, call);
      if (trials.length === 0) {
        const problem = `No trial of ${oneLine(name, 64)} is waiting for a sandbox.`;
        throw new RpcError(Code.FAILED_PRECONDITION, `${problem} "nanohermes skills why" shows its trials.`);
      }
      for (const { trial, sessionId } of trials) {
        await queueTrials(deps, call.caller, trial ? [trial] : [], { sessionId, allowHost: true });
      }
      return { trials: trials.length };
    },

    async decideMemory({ id, approve }, call) {
      const db = database.as(call.caller);
      const memory = (await selectWaitingMemories(db, call.caller.userId)).find((waiting) => waiting.id === id);
      if (!memory) {
        throw new RpcError(
          Code.NOT_FOUND,
          `No memory "${oneLine(id, 64)}" is waiting. "nanohermes learning" lists them.`,
        );
      }
      // A new call id, because one that was refused, say for lack of room, would be refused for ever.
      const asReview = { ...call, caller: attributed(call.caller, { source: "review" }) };
      const refused = approve && (await saveMemory(deps, memory, newId("call"), asReview));
      if (refused) throw new RpcError(Code.FAILED_PRECONDITION, refused);
      await settleMemory(db, id, approve ? "saved" : "dropped");
      return {};
    },
  };
}
