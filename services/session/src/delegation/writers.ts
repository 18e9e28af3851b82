import { attributed } from "@nanohermes/platform/caller";
import { refused } from "@nanohermes/platform/errors";
import type { Metrics } from "@nanohermes/platform/metrics";
import type { Call } from "@nanohermes/platform/rpc";
import { forTextColumn } from "@nanohermes/platform/text";
import { AWAITS_CHILDREN, CHILD_ENDINGS, endingOf } from "@nanohermes/proto/delegation";
import { gatherAppends } from "../store/appends.ts";
import { gatherOpenings } from "../store/openings.ts";
import { passQuestionUp, withdrawQuestion } from "./approval.ts";
import { dismiss, type Family, type FamilyDeps, inFamily, lockRunner, type Writers, writersOn } from "./family.ts";
import { deliverReport, shortened } from "./report.ts";
import type { DelegationSettings } from "./settings.ts";
import { type Lineage, selectLineage } from "./store.ts";

/** Submit and Commit, such that a cancel reaches a session's descendants, and a child's news its ancestors. */
export function familyWriters(deps: FamilyDeps, settings: DelegationSettings, metrics: Metrics): Writers {
  const plain = writersOn(deps, gatherAppends(deps.database), gatherOpenings(deps.database));
  const ended = metrics.counter({
    name: "delegations_total",
    help: "Sub-agents that have ended, by how.",
    labels: { status: CHILD_ENDINGS },
  });
  const lineageOf = (sessionId: string, { caller }: Call): Promise<Lineage | undefined> =>
    selectLineage(deps.database.as(caller), caller.userId, sessionId);

  /** A write to a child and what its ancestors are told of it: both or neither. */
  function withAncestors<T>({ own, top, sender }: Lineage, call: Call, work: (family: Family) => Promise<T>) {
    const caller = attributed(call.caller, { keyId: sender?.keyId, source: sender?.source });
    return inFamily(deps, own.session_id, { ...call, caller }, async (family) => {
      // From the top down, as a change of runner locks them.
      for (const id of new Set([top.parent_id, own.parent_id])) await lockRunner(family.db, id);
      return work(family);
    });
  }

  async function refuseWhileChildrenWork(sessionId: string, { caller }: Call): Promise<void> {
    const own = deps.database.as(caller).selectFrom("sessions").where("user_id", "=", caller.userId);
    const row = await own.select("open_question").where("id", "=", sessionId).executeTakeFirst();
    if (row?.open_question !== AWAITS_CHILDREN) return;
    const message = "The turn waits for its sub-agents, and asks nothing. Send the text as a message instead.";
    throw refused(message);
  }

  return {
    async submit(request, call) {
      if (request.session.case !== "sessionId") return plain.submit(request, call);
      const sessionId = forTextColumn(request.session.value);
      const input = request.input?.kind;
      if (input?.case === "cancel") {
        return inFamily(deps, sessionId, call, async (family) => {
          const stored = await family.writers.submit(request, call);
          if (!stored.repeated) await dismiss(family, { parentId: sessionId, turn: input.value.turn });
          return stored;
        });
      }
      if (input?.case !== "answer") return plain.submit(request, call);
      const { callId, approval } = input.value;
      if (!callId || callId === AWAITS_CHILDREN) await refuseWhileChildrenWork(sessionId, call);
      const lineage = approval && (await lineageOf(sessionId, call));
      if (!approval || !lineage) return plain.submit(request, call);
      return withAncestors(lineage, call, async (family) => {
        const stored = await family.writers.submit(request, call);
        await withdrawQuestion(family, lineage, approval.approvalId);
        return stored;
      });
    },

    async commit(request, call) {
      const { lease, events, settledApprovalId } = request;
      const last = events.at(-1)?.kind;
      const asked = last?.case === "waitStarted" ? last.value.approval : undefined;
      const report = request.report && shortened(request.report, settings.max_summary_chars);
      const lineage = lease && (report || asked || settledApprovalId) && (await lineageOf(lease.sessionId, call));
      if (!lineage) return plain.commit(request, call);
      const { committed, isNew } = await withAncestors(lineage, call, async (family) => {
        const committed = await family.writers.commit(request, call);
        if (settledApprovalId) await withdrawQuestion(family, lineage, settledApprovalId);
        if (asked) await passQuestionUp(family, lineage, asked);
        return { committed, isNew: report && (await deliverReport(family, lineage, report)) };
      });
      if (report && isNew) ended.add({ status: endingOf(report) });
      return committed;
    },
  };
}
