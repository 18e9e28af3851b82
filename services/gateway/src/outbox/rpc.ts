import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { type Caller, isService } from "@nanohermes/platform/caller";
import { Code, invalid, RpcError, refused } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import {
  type DeliveryService,
  DeliveryState,
  type OutboxMessageSchema,
  type OutboxService,
  type WorkflowQuestion,
} from "@nanohermes/proto/gateway/v1/outbox_pb";
import type { Deps } from "../deps.ts";
import { announceDeliveries, enqueue } from "./enqueue.ts";
import { type DeliveryRow, requeueDelivery, type State, selectDeliveries, selectDelivery } from "./store.ts";
import { checkTarget, spellTarget } from "./targets.ts";

const STATES: Readonly<Record<State, DeliveryState>> = {
  pending: DeliveryState.PENDING,
  delivered: DeliveryState.DELIVERED,
  dead: DeliveryState.DEAD,
};
const PAGE = { usual: 20, most: 100 };

async function buttonsFor(deps: Deps, caller: Caller, question: WorkflowQuestion): Promise<object> {
  const [{ stepButtons }, { preferencesOf }] = await Promise.all([
    import("../channels/core/outgoing/prompts.ts"),
    import("../channels/people/preferences.ts"),
  ]);
  return { buttonSets: [stepButtons(question, await preferencesOf(deps, caller))] };
}

export function outboxHandlers(deps: Deps): Handlers<typeof OutboxService> {
  return {
    async enqueue({ key, target, text, source, sessionId, originSessionId, workflowQuestion }, { caller }) {
      if (isService(caller)) throw new RpcError(Code.PERMISSION_DENIED, "Call as the user whose message it is.");
      if (!key) throw invalid("key is empty. Give one that a repeat of this call would give too.");
      const chatDetails = workflowQuestion && (await buttonsFor(deps, caller, workflowQuestion));
      const message = { key, target, text, source, sessionId, originSessionId, chatDetails };
      const { row, repeated } = await enqueue(deps, caller, message);
      return { delivery: toMessage(row), repeated };
    },
    checkTarget: async ({ target }, call) => ({ target: await checkTarget(deps, target, call) }),
  };
}

export function deliveryHandlers({ database, bus }: Deps): Handlers<typeof DeliveryService> {
  return {
    async listDeliveries({ state, target, pageSize, pageToken }, { caller }) {
      if (!/^\d{0,18}$/.test(pageToken)) throw invalid("page_token is not one that this RPC gave. Leave it out.");
      const size = Math.min(pageSize || PAGE.usual, PAGE.most);
      const rows = await selectDeliveries(database.as(caller), caller.userId, {
        state: (Object.keys(STATES) as State[]).find((name) => STATES[name] === state),
        target: target && spellTarget(target),
        beforePlace: pageToken,
        limit: size + 1,
      });
      const page = rows.slice(0, size);
      return { deliveries: page.map(toMessage), nextPageToken: rows.length > size ? String(page.at(-1)?.place) : "" };
    },

    async retryDelivery({ id }, { caller }) {
      const db = database.as(caller);
      const found = await selectDelivery(db, caller.userId, "id", id);
      if (!found) throw new RpcError(Code.NOT_FOUND, `You have no delivery "${oneLine(id, 60)}". List them for ids.`);
      if (found.state === "delivered") throw refused(`${id} has been delivered.`);
      await requeueDelivery(db, caller.userId, id);
      const row = (await selectDelivery(db, caller.userId, "id", id)) ?? found;
      announceDeliveries(bus);
      return { delivery: toMessage(row) };
    },
  };
}

function toMessage(row: DeliveryRow): MessageInitShape<typeof OutboxMessageSchema> {
  const { id, target, type, source, text, attempts, error } = row;
  return {
    ...{ id, target, type, source, text, attempts, error },
    state: STATES[row.state],
    sessionId: row.session_id,
    createTime: timestampFromDate(row.created_at),
    nextAttemptTime: row.state === "pending" ? timestampFromDate(row.due_at) : undefined,
  };
}
