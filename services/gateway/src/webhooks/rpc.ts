import { type MessageInitShape, toJsonString } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { Caller } from "@nanohermes/platform/caller";
import { Code, invalid, messageOf, RpcError, refused } from "@nanohermes/platform/errors";
import { newId } from "@nanohermes/platform/ids";
import type { Call, Handlers } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import * as api from "@nanohermes/proto/gateway/v1/webhooks_pb";
import { FactService } from "@nanohermes/proto/session/v1/facts_pb";
import type { Deps } from "../deps.ts";
import { sendTest } from "../outbox/attempt.ts";
import { checkIncoming, checkName, checkOutgoing, chosenSecret } from "./checks.ts";
import { EVENTS } from "./events.ts";
import { readPayload } from "./payload.ts";
import { promptFor } from "./runs.ts";
import { SCHEMES, STANDARD } from "./signatures.ts";
import * as store from "./store.ts";

export function webhookHandlers(deps: Deps): Handlers<typeof api.WebhookService> {
  const { database, sealer } = deps;

  async function find(caller: Caller, name: string): Promise<store.WebhookRow> {
    const row = await store.selectWebhook(database.as(caller), caller.userId, name);
    if (row) return row;
    throw new RpcError(Code.NOT_FOUND, `You have no webhook "${oneLine(name, 70)}". List them for their names.`);
  }

  async function setInterest(id: string, events: readonly string[], call: Call): Promise<void> {
    const kinds = events.flatMap((event) => EVENTS.get(event) ?? []);
    await deps.rpc.client("session", FactService).setInterest({ id, kinds }, call);
  }

  async function checked(direction: api.AddWebhookRequest["direction"], call: Call) {
    if (direction.case === "incoming") {
      const incoming = await checkIncoming(deps, direction.value, call);
      const settings = toJsonString(api.IncomingWebhookSchema, incoming);
      return { scheme: SCHEMES.get(incoming.scheme) ?? STANDARD, direction: direction.case, settings, events: [] };
    }
    if (!direction.case) throw invalid("Give either incoming, with a prompt, or outgoing, with a url.");
    const outgoing = await checkOutgoing(deps, direction.value, call);
    const settings = toJsonString(api.OutgoingWebhookSchema, outgoing);
    return { scheme: STANDARD, direction: direction.case, settings, events: outgoing.events };
  }

  return {
    async addWebhook(request, call) {
      const { name } = request;
      const { userId } = call.caller;
      checkName(name);
      const { scheme, ...columns } = await checked(request.direction, call);
      const secret = chosenSecret(scheme, request.secret);
      const db = database.as(call.caller);
      const most = deps.settings.webhooks.max_per_user;
      if ((await store.selectWebhooks(db, userId)).length >= most) {
        throw refused(`A user may have ${most} webhooks here. Remove one first.`);
      }
      const id = newId("whk");
      const sealed = store.sealSecret(sealer, id, secret);
      // First, because a crash that leaves an interest without a webhook does no harm, and the reverse would.
      await setInterest(id, columns.events, call);
      const row = await store.insertWebhook(db, { ...columns, id, name, user_id: userId, sealed });
      if (row) return { webhook: toMessage(deps, row), secret };
      await setInterest(id, [], call);
      throw new RpcError(
        Code.ALREADY_EXISTS,
        `You have a webhook "${name}" already. Remove it, or choose another name.`,
      );
    },

    async listWebhooks(_request, { caller }) {
      const rows = await store.selectWebhooks(database.as(caller), caller.userId);
      return { webhooks: rows.map((row) => toMessage(deps, row)) };
    },

    async removeWebhook({ name }, call) {
      const { id } = await find(call.caller, name);
      await store.deleteWebhook(database.as(call.caller), id);
      await setInterest(id, [], call);
      return {};
    },

    async rotateWebhookSecret(request, { caller }) {
      const row = await find(caller, request.name);
      const scheme = row.direction === "incoming" ? SCHEMES.get(store.incomingOf(row).scheme) : undefined;
      const secret = chosenSecret(scheme ?? STANDARD, request.secret);
      await store.updateSecret(database.as(caller), row.id, store.sealSecret(sealer, row.id, secret));
      return { secret };
    },

    async testWebhook({ name, payload }, call) {
      const row = await find(call.caller, name);
      if (row.direction === "incoming") return { prompt: promptFor(deps, row, readPayload(payload)) };
      await sendTest(deps, `webhook:${name}`, call.caller);
      return {};
    },
  };
}

function toMessage({ sealer }: Deps, row: store.WebhookRow): MessageInitShape<typeof api.WebhookSchema> {
  const common = { name: row.name, createTime: timestampFromDate(row.created_at), problem: "" };
  try {
    store.secretOf(sealer, row);
  } catch (error) {
    common.problem = messageOf(error);
  }
  return row.direction === "incoming"
    ? { ...common, path: store.pathOf(row.id), direction: { case: "incoming", value: store.incomingOf(row) } }
    : { ...common, direction: { case: "outgoing", value: store.outgoingOf(row) } };
}
