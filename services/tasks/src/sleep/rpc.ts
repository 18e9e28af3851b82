import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { invalid, refused } from "@nanohermes/platform/errors";
import type { Handlers } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import type { SleepService } from "@nanohermes/proto/tasks/v1/sleep_pb";
import { SUBSCRIBER } from "../facts.ts";
import { waitUntil } from "../wait.ts";
import type { SleepDeps } from "./deps.ts";
import { dueFor } from "./job.ts";
import { PROFILE_NAMES } from "./profiles.ts";
import { PARTS } from "./schedule.ts";
import { KEPT_REPORTS, selectReports } from "./store/reports.ts";
import { addAsked, queueSleep, saveProfile, selectPresentJob, selectSleeper } from "./store/sleepers.ts";

const WAIT_FOR_FACTS_MS = 5000;
const WAIT_FOR_REPORT_MS = 15_000;

function refuseChoice(what: string, given: string, choices: readonly string[]): never {
  const list = `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}`;
  throw invalid(`There is no ${what} "${oneLine(given, 40)}". Choose ${list}.`);
}

/** `wake` has this process look for facts and jobs now. */
export function sleepHandlers(deps: SleepDeps, wake: () => void): Handlers<typeof SleepService> {
  const { database, sleep } = deps;

  function requireEnabled(): void {
    if (!sleep.disabledBy) return;
    throw refused(`Sleep is off for everyone. Set ${sleep.disabledBy} to true.`);
  }

  return {
    async getSleepStatus({ reports }, { caller }) {
      if (reports > KEPT_REPORTS) throw invalid(`reports can be at most ${KEPT_REPORTS}.`);
      const db = database.as(caller);
      const sleeper = await selectSleeper(db, caller.userId);
      const job = await selectPresentJob(db, caller.userId);
      const { profile } = sleep.regimenOf(sleeper.profile);
      const hasBegun = job !== undefined && job.steps !== "{}";
      const isHeld = Boolean(job?.lease && job.due_at && job.due_at > sleeper.now);
      const { inMs } = dueFor(deps, sleeper);
      const waits = job && inMs !== undefined ? "waiting" : "rested";
      const state = profile === "off" ? "off" : hasBegun ? (isHeld ? "running" : "paused") : waits;
      const nextMs = Math.max(job?.due_at?.getTime() ?? 0, sleeper.now.getTime() + (hasBegun ? 0 : (inMs ?? 0)));
      return {
        profile,
        profileIsChosen: sleeper.profile === profile,
        state,
        nextTime: state === "waiting" || state === "paused" ? timestampFromDate(new Date(nextMs)) : undefined,
        dreaming: profile !== "off" && job !== undefined && sleeper.asked.length > 0,
        unarchivedSessions: sleeper.unarchived,
        reports: await selectReports(db, caller.userId, reports || 1),
      };
    },

    async setSleepProfile(request, { caller }) {
      const chosen = PROFILE_NAMES.find((name) => name === request.profile) ?? null;
      if (!chosen && request.profile !== "default")
        refuseChoice("profile", request.profile, [...PROFILE_NAMES, "default"]);
      if (chosen && chosen !== "off") requireEnabled();
      const db = database.as(caller);
      await saveProfile(db, caller.userId, chosen);
      if (dueFor(deps, await selectSleeper(db, caller.userId)).inMs !== undefined) {
        await queueSleep(db, caller.userId, sleep.idleMs);
      }
      return { profile: sleep.regimenOf(chosen).profile };
    },

    async dream({ part }, call) {
      const steps = PARTS.get(part || "all") ?? refuseChoice("part", part, [...PARTS.keys()]);
      requireEnabled();
      const [db, { userId }] = [database.as(call.caller), call.caller];
      if (sleep.regimenOf((await selectSleeper(db, userId)).profile).profile === "off") {
        const choose = "Choose a profile first: /sleep balanced, or nanohermes sleep profile balanced.";
        throw refused(`Sleep is off. ${choose}`);
      }
      // The turn that has just ended is the one that the user has in mind.
      await waitUntil(deps, call, WAIT_FOR_FACTS_MS, async () => {
        wake();
        return (await deps.facts.countFacts({ subscriber: SUBSCRIBER }, call)).pending === 0;
      });
      await addAsked(db, userId, steps);
      let isHastened = false;
      const hasEnded = await waitUntil(deps, call, WAIT_FOR_REPORT_MS, async () => {
        if ((await selectSleeper(db, userId)).asked.length === 0) return true;
        // A job that is held may be about to postpone itself, knowing nothing of this request.
        if (!isHastened && !(await selectPresentJob(db, userId))?.lease) {
          await queueSleep(db, userId, 0);
          isHastened = true;
        }
        wake();
        return false;
      });
      return { report: hasEnded ? (await selectReports(db, userId, 1))[0] : undefined };
    },
  };
}
