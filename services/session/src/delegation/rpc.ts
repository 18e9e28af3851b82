import { invalid } from "@nanohermes/platform/errors";
import type { Call, Handlers } from "@nanohermes/platform/rpc";
import { forTextColumn } from "@nanohermes/platform/text";
import type { DelegateRequest, DelegationService } from "@nanohermes/proto/session/v1/delegation_pb";
import type { Session } from "@nanohermes/proto/session/v1/session_pb";
import { DEFAULT_AGENT } from "@nanohermes/proto/traits";
import type { Roster } from "../agents/roster.ts";
import { noSuchSession } from "../errors.ts";
import { selectSession } from "../store/sessions.ts";
import type { Db } from "../tables.ts";
import { askerOf, nextToAsk, passDecisionDown } from "./approval.ts";
import { dismiss, type FamilyDeps, inFamily, lockRunner } from "./family.ts";
import { openChildren } from "./open.ts";
import type { DelegationSettings } from "./settings.ts";
import { selectBrood, selectFamily, toChild } from "./store.ts";

export function delegationHandlers(deps: FamilyDeps, settings: DelegationSettings): Handlers<typeof DelegationService> {
  async function open(request: DelegateRequest, call: Call): Promise<void> {
    const { parentId, key } = request;
    const roster = await rosterFor(deps.roster, request, call);
    await inFamily({ ...deps, roster }, parentId, call, async (family) => {
      await lockRunner(family.db, parentId);
      if ((await selectBrood(family.db, { parentId, key })).length > 0) return;
      await openChildren(family, settings, await ownSession(family.db, parentId, call), request, call.caller.userId);
    });
  }

  return {
    async delegate(asked, call) {
      check(asked);
      const db = deps.database.as(call.caller);
      const { id: parentId } = await ownSession(db, asked.parentId, call);
      const brood = { parentId, key: forTextColumn(asked.key) };
      let rows = await selectFamily(db, brood);
      const isNew = rows.length === 0;
      if (isNew) await open({ ...asked, ...brood }, call);
      if (asked.cancel) await inFamily(deps, parentId, call, (family) => dismiss(family, brood));
      if (isNew) rows = await selectFamily(db, brood);

      const { decision } = asked;
      const asker = decision && !asked.cancel && askerOf(rows, decision);
      if (decision && asker) {
        const attribution = { keyId: decision.sender?.keyId, source: decision.sender?.source };
        const asDecider = { ...call, caller: { ...call.caller, attribution } };
        await inFamily(deps, parentId, asDecider, (family) => passDecisionDown(family, asker, decision));
      }
      const children = rows.filter((row) => row.parent_id === parentId).map(toChild);
      const asking = children[0]?.depth === 1 ? nextToAsk(rows, decision) : undefined;
      return { children, background: children[0]?.background, asking };
    },

    async listChildren({ sessionId, onlyRunning }, call) {
      const db = deps.database.as(call.caller);
      const { id } = await ownSession(db, sessionId, call);
      return { children: (await selectFamily(db, { parentId: id }, onlyRunning)).map(toChild) };
    },
  };
}

/** The tasks' agents, found beforehand: a transaction that waited for a second connection could wait for ever. */
async function rosterFor(roster: Roster, { tasks }: DelegateRequest, { caller }: Call): Promise<Roster> {
  const names = new Set(tasks.map(({ agent }) => agent).filter((name) => name && name !== DEFAULT_AGENT));
  const found = await Promise.all([...names].map((name) => roster.find(caller, name)));
  return { ...roster, find: async (who, name) => found.find((agent) => agent.name === name) ?? roster.find(who, name) };
}

async function ownSession(db: Db, id: string, { caller }: Call): Promise<Session> {
  const session = await selectSession(db, caller.userId, "id", id);
  if (!session) throw noSuchSession(id);
  return session;
}

function check({ key, tasks }: DelegateRequest): void {
  if (!key) throw invalid("A key is required, so that a repeat opens no more children.");
  if (tasks.length === 0 || tasks.some(({ goal }) => !goal.trim())) {
    throw invalid("Give at least one task, and a goal for each.");
  }
}
