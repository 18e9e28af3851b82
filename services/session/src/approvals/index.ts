import { create } from "@bufbuild/protobuf";
import { type Caller, isAdmin } from "@nanohermes/platform/caller";
import { Code, hasCode, invalid, RpcError, refused } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import { MAX_REASON_LENGTH, SPANS } from "@nanohermes/proto/approvals";
import type { ApprovalService, DecideApprovalRequest } from "@nanohermes/proto/session/v1/approvals_pb";
import { Decision } from "@nanohermes/proto/session/v1/events_pb";
import { SubmitRequestSchema } from "@nanohermes/proto/session/v1/session_pb";
import type { Deps, SessionHandlers } from "../deps.ts";
import { selectApprovals } from "./store.ts";

const whoseFor = (caller: Caller): string | undefined => (isAdmin(caller) ? undefined : caller.userId);

const notPending = (): RpcError =>
  refused("That approval is no longer pending: it was answered, it expired, or its turn was cancelled.");

export function approvalHandlers(
  { database }: Deps,
  { submit }: SessionHandlers<"submit">,
): Handlers<typeof ApprovalService> {
  return {
    async listApprovals({ sessionId }, { caller }) {
      const found = await selectApprovals(database.as(caller), { userId: whoseFor(caller), sessionId });
      return { approvals: found.map(({ approval, sessionId, userId }) => ({ approval, sessionId, userId })) };
    },

    async decideApproval(request, call) {
      const { approvalId, decision, reason } = request;
      const { caller } = call;
      check(request);
      const [found] = await selectApprovals(database.as(caller), { userId: whoseFor(caller), id: approvalId });
      if (!found) {
        const message = `There is no approval "${oneLine(approvalId, 80)}". List the approvals to find it.`;
        throw new RpcError(Code.NOT_FOUND, message);
      }
      if (found.approval.needsAdmin && decision !== Decision.DENY && !isAdmin(caller)) {
        throw new RpcError(Code.PERMISSION_DENIED, "Only an admin may approve this. You can deny it.");
      }
      const { sessionId, userId, runner } = found;
      // No question has the approval's id, so then only a repeat of the decision that closed it gets through.
      const callId = found.isPending ? found.callId : approvalId;
      const answer = { callId, approval: { approvalId, decision, reason, userId: caller.userId } };
      const submission = create(SubmitRequestSchema, {
        session: { case: "sessionId", value: sessionId },
        input: { kind: { case: "answer", value: answer } },
        idempotencyKey: `decision on ${approvalId}`,
        fingerprint: `${decision} by ${caller.userId}`,
        // The turn stays with the command whose folder and settings it has.
        runner,
      });
      const asOwner = { tenantId: caller.tenantId, userId, attribution: caller.attribution };
      const { seq } = await submit(submission, { ...call, caller: asOwner }).catch((error: unknown) => {
        throw hasCode(error, Code.ALREADY_EXISTS, Code.FAILED_PRECONDITION) ? notPending() : error;
      });
      return { sessionId, userId, seq, inTerminal: runner !== "" };
    },
  };
}

function check({ decision, reason }: DecideApprovalRequest): void {
  if (![...SPANS.values(), Decision.DENY].includes(decision)) {
    const choices = "DECISION_ONCE, DECISION_SESSION, DECISION_ALWAYS or DECISION_DENY";
    throw invalid(`decision must be ${choices}.`);
  }
  if (reason.length > MAX_REASON_LENGTH) {
    throw invalid(`The reason is over ${MAX_REASON_LENGTH} characters. Shorten it.`);
  }
}
