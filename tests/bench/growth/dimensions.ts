import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FIRST_USER } from "@nanohermes/platform/caller";
import { HistoryService } from "@nanohermes/proto/gateway/v1/history_pb";
import { EntriesService } from "@nanohermes/proto/memory/v1/entries_pb";
import { LibraryService } from "@nanohermes/proto/skills/v1/library_pb";
import { ActivityService } from "@nanohermes/proto/spend/v1/activity_pb";
import { ScheduleService } from "@nanohermes/proto/tasks/v1/schedules_pb";
import { AS_USER } from "../../support/agent.ts";
import { storeLongSession } from "../../support/long-session.ts";
import { factAt, TASK, writeSkills } from "../library.ts";
import { jobRows, messageRows, queuedSessionRows, scheduleRows, sessionRows } from "./seed.ts";
import type { World } from "./world.ts";

/** What the job needs: the same work at any size, or a look at everything. */
export type Need = "flat" | "linear";
export type Operation = readonly [label: string, need: Need, run: () => Promise<unknown>];

export interface Dimension {
  readonly name: string;
  /** The smaller size, and what it counts. */
  readonly size: number;
  readonly unit: string;
  /** Fills a world, and gives what to time in it. `start` is the built command's arguments. */
  fill(world: World, size: number): Promise<{ operations: Operation[]; start?: readonly [Need, ...string[]] }>;
}

const history: Dimension = {
  name: "history",
  size: 1000,
  unit: "messages in a session",
  async fill({ agent, turn, tool, sql }, size) {
    const sessionId = await storeLongSession(agent, size);
    // The same turns follow a real first one, whose context is therefore still open. Empty events keep their numbers.
    const whole = await turn("Begin.");
    await sql(`
      delete from session.facts;
      insert into session.events (tenant_id, session_id, seq, payload)
        select tenant_id, '${whole}', seq, case when seq > 10 then payload else '' end from session.events
        where session_id = '${sessionId}' on conflict do nothing;
      update session.sessions set head_seq = (select max(seq) from session.events where session_id = id) where id = '${whole}';
      -- Left out of the search index, which would take most of the time.
      insert into session.search_progress (tenant_id, session_id, indexed_seq)
        select tenant_id, id, 1000000 from session.sessions where id = '${whole}'`);
    return {
      operations: [
        ["A turn, after compression", "flat", () => turn("Go on.", sessionId)],
        ["A turn that sends it all", "linear", () => turn("Go on.", whole)],
        [
          "Opening",
          "flat",
          () => agent.client("gateway", HistoryService).readHistory({ sessionId, limit: 50 }, AS_USER),
        ],
        ["Search for a rare word", "flat", () => tool("session_search", { query: "37" }, "Answer 37")],
      ],
      start: ["flat", "--resume", sessionId, "-z", "hi"],
    };
  },
};

const sessions: Dimension = {
  name: "sessions",
  size: 6000,
  unit: "sessions",
  async fill({ agent, turn, tool, sql }, size) {
    await sql(sessionRows(size) + queuedSessionRows(size / 10));
    await turn("Where is the zebra?");
    const { gateway } = agent;
    const activity = agent.client("session", ActivityService);
    return {
      operations: [
        ["A turn", "flat", () => turn("hi")],
        ["Listing", "flat", () => gateway.listSessions({ pageSize: 20 }, AS_USER)],
        ["Opening by name", "flat", () => gateway.getSession({ sessionName: "name-2" }, AS_USER)],
        ["Finding by part of a title", "linear", () => gateway.listSessions({ title: "no such" }, AS_USER)],
        ["Search", "flat", () => tool("session_search", { query: "zebra" }, "Where is")],
        ["Insights", "linear", () => activity.getActivity({ firstDay: "2000-01-01" }, AS_USER)],
        [
          "A claim, with a tenth queued",
          "flat",
          () => sql("select from session.claim_sessions('queue', 2, 600000, 1, '{}', 0)"),
        ],
        [
          "A look for what to index",
          "flat",
          () => sql("select from session.unindexed_in_stretch('zzzz', 5000, 500, 1)"),
        ],
      ],
      start: ["flat", "-z", "hi"],
    };
  },
};

const skills: Dimension = {
  name: "skills",
  size: 100,
  unit: "skills in a folder",
  async fill({ agent, place, turn, tool }, size) {
    writeSkills(join(place.home, "skills"), size);
    const sessionId = await turn("hi");
    const library = agent.client("skills", LibraryService);
    // Any file may have been edited, so whatever must be current looks at each.
    return {
      operations: [
        ["A first turn, with offers", "linear", () => turn(TASK)],
        ["A later turn", "linear", () => turn(TASK, sessionId)],
        ["Listing", "linear", () => library.listSkills({}, AS_USER)],
        ["Search", "linear", () => tool("skills_list", { category: "billing" }, "billing-database")],
        ["Reading one", "linear", () => tool("skill_view", { name: "deploy-billing-database" }, "Steps.")],
      ],
      start: ["linear", "-z", "hi"],
    };
  },
};

const memories: Dimension = {
  name: "memories",
  size: 2000,
  unit: "memories",
  async fill({ agent, turn, tool }, size) {
    const memory = agent.client("memory", EntriesService);
    for (let first = 0; first < size; first += 10_000) {
      const entries = Array.from({ length: Math.min(10_000, size - first) }, (_, n) => ({
        content: factAt(first + n),
      }));
      await memory.addEntries({ entries }, AS_USER);
    }
    const sessionId = await turn("hi");
    let added = 0;
    const act = (input: object, expected = "true") =>
      tool("memory", { target: "long_term", ...input }, expected, sessionId);
    return {
      operations: [
        ["A turn, with recall", "flat", () => turn(TASK)],
        ["Search for a rare word", "flat", () => act({ action: "search", content: "42" }, "42")],
        ["Search with a word that all have", "linear", () => act({ action: "search", content: "ticket 42" }, "42")],
        ["Listing", "flat", () => memory.listEntries({ pageSize: 50 }, AS_USER)],
        ["Adding one", "flat", () => act({ action: "add", content: `The zebra${++added} gate is painted blue.` })],
      ],
      start: ["flat", "-z", "hi"],
    };
  },
};

const jobs: Dimension = {
  name: "jobs",
  size: 1000,
  unit: "each of schedules and of ended, due and coming jobs",
  async fill({ agent, turn, sql }, size) {
    const schedules = agent.client("tasks", ScheduleService);
    const create = async () =>
      (await schedules.createSchedule({ schedule: "every 24h", prompt: "Report." }, AS_USER)).schedule;
    const first = await create();
    await sql(scheduleRows(size) + jobRows(size));
    const tick = `select from tasks.coming_timers('', 5000, 100); select from tasks.claim_jobs('{waiting}', 2, '', 600000)`;
    return {
      operations: [
        ["A scheduler tick", "flat", () => sql(tick)],
        ["Listing one's own", "flat", () => schedules.listSchedules({}, AS_USER)],
        ["Opening one", "flat", () => schedules.getSchedule({ scheduleId: first?.id }, AS_USER)],
        ["Adding one", "flat", create],
        ["A turn", "flat", () => turn("hi")],
      ],
      start: ["flat", "-z", "hi"],
    };
  },
};

const outbox: Dimension = {
  name: "outbox",
  size: 1000,
  unit: "each of messages to webhooks, to 4 chats and to a chat each",
  async fill({ sql }, size) {
    await sql(messageRows(size, size / 10) + messageRows(size, 4, "few") + messageRows(size, size, "many"));
    const tenant = `set local nanohermes.tenant = '${FIRST_USER.tenantId}'`;
    const next = (channel: string) => sql(`${tenant}; select gateway.next_deliveries('${channel}', '{}', 4, '')`);
    return {
      operations: [
        // With no lease, so that each claim finds as much to take.
        ["A claim", "flat", () => sql("select from gateway.claim_deliveries(4, 'lease', 0)")],
        ["A channel's claim, in 4 chats", "flat", () => next("few")],
        ["A channel's claim, in a chat each", "flat", () => next("many")],
      ],
    };
  },
};

const fileSize: Dimension = {
  name: "file size",
  size: 20_000,
  unit: "lines of 50 bytes",
  async fill({ place, tool }, size) {
    const path = join(place.cwd, "large.ts");
    const lineAt = (n: number): string => `  const value${n} = compute(${n}, "plain text");`;
    const textOf = (last: string): string =>
      `${Array.from({ length: size - 1 }, (_, n) => lineAt(n)).join("\n")}\n${last}\n`;
    let version = 0;
    const lastLine = (): string => `  return finish(version${version});`;
    writeFileSync(path, textOf(lastLine()));
    /** Changes the last line. */
    function patch(request: (before: string, after: string) => object): Promise<void> {
      const before = lastLine();
      version++;
      return tool("patch", request(before, lastLine()), `+${lastLine()}`);
    }
    const replace = (old_string: string, new_string: string) => ({ path, old_string, new_string });
    const hunk = (before: string, after: string) => ({
      mode: "patch",
      patch: `*** Begin Patch\n*** Update File: ${path}\n@@\n ${lineAt(size - 2)}\n-${before}\n+${after}\n*** End Patch`,
    });
    // A line is found by counting those before it, and a patch must know that it matches only once.
    return {
      operations: [
        ["Reading the start", "flat", () => tool("read_file", { path, limit: 50 }, "value1 ")],
        ["Reading the end", "linear", () => tool("read_file", { path, offset: size - 10 }, "finish(")],
        ["Search", "linear", () => tool("search_files", { path, pattern: "finish\\(" }, "version")],
        ["An exact patch", "linear", () => patch(replace)],
        [
          "A patch with the wrong indent",
          "linear",
          () => patch((before, after) => replace(`\t${before.trim()}`, after)),
        ],
        ["A patch in hunks", "linear", () => patch(hunk)],
      ],
    };
  },
};

export const DIMENSIONS: readonly Dimension[] = [history, sessions, skills, memories, jobs, outbox, fileSize];
