import { create } from "@bufbuild/protobuf";
import { invalid } from "@nanohermes/platform/errors";
import { nearestNames } from "@nanohermes/platform/nearest";
import { oneLine } from "@nanohermes/platform/text";
import { type Tool, ToolSchema, Verdict } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { ToolError } from "@nanohermes/proto/tools";
import { covers } from "@nanohermes/proto/toolsets";
import { type Entry, nameOf } from "./entry.ts";
import type { Provider } from "./providers.ts";
import {
  groupsOf,
  hasPrefix,
  type Loaded,
  loadGroup,
  mayHold,
  type ToolGroup,
  type ToolSource,
  type Viewer,
} from "./sources.ts";

/** Names, aliases, groups' names, or prefixes such as "mcp_*". Undefined allows every tool. */
export type Allowed = readonly string[] | undefined;

/** How many milliseconds a group may take to load. Undefined leaves it out. */
export type Patience = (group: ToolGroup) => number | undefined;

export interface Expanded {
  readonly tools: Tool[];
  /** By group: why its tools are missing. */
  readonly problems: Record<string, string>;
  readonly isPending: boolean;
}

export interface Catalogue {
  /** Every allowed tool in a stable order, or UNAVAILABLE if a needed provider is away. A group is one summary. */
  list(allowed: Allowed, viewer: Viewer): Promise<Tool[]>;
  /** The same, with the groups' own tools in place of their summaries. */
  expand(allowed: Allowed, viewer: Viewer, patience?: Patience): Promise<Expanded>;
  /** Fails with INVALID_ARGUMENT if one of these is no tool. */
  checkNames(names: readonly string[], viewer: Viewer): Promise<void>;
  /** By name or alias. A tool that is unknown or not allowed is a ToolError. */
  find(name: string, allowed: Allowed, viewer: Viewer, waitMs?: number): Promise<Entry>;
}

/** The tool is not there now. It may have been when an earlier attempt made the same call. */
export class AbsentTool extends ToolError {}

/** These lead to deferred tools, so they are offered exactly when there is one. */
export const DOORS = new Set(["search_tools", "call_tool"]);

/** A source gives up on its own before this. */
export const FULL_WAIT_MS = 600_000;
const CHECK_WAIT_MS = 5000;
/** A source whose groups' names are longer than this in all is named once. */
const MAX_SUMMARY_CHARS = 160;

const answersTo = (tool: Tool, name: string): boolean => nameOf(tool) === name || tool.aliases.includes(name);
const isNamedIn = (tool: Tool, allowed: Allowed): boolean =>
  allowed?.some((name) => covers(name, nameOf(tool)) || tool.aliases.includes(name)) ?? true;
const summaryOf = (name: string, description = ""): Tool =>
  create(ToolSchema, { definition: { name, description }, deferred: true, summary: true });

interface Offered {
  readonly group: ToolGroup;
  readonly source: ToolSource;
  /** Undefined if all its tools are allowed. */
  readonly only: Allowed;
}

export function createCatalogue(
  own: readonly Entry[],
  providers: readonly Provider[],
  sources: readonly ToolSource[] = [],
): Catalogue {
  const entriesOf = (provider: Provider): Promise<Entry[]> => (provider.ifThere ?? provider)();
  const fixedEntries = async (fetch = entriesOf): Promise<Entry[]> => [
    ...own,
    ...(await Promise.all(providers.map(fetch))).flat(),
  ];
  const fixedTools = async (fetch = entriesOf): Promise<Tool[]> => (await fixedEntries(fetch)).map(({ tool }) => tool);

  async function groupsFor(allowed: Allowed, viewer: Viewer): Promise<Offered[]> {
    const bySource = sources.map(async (source) =>
      (await groupsOf(source, viewer)).map((group) => {
        const isWhole = !allowed || allowed.some((name) => name === source.name || covers(name, group.name));
        return { group, source, only: isWhole ? undefined : allowed.filter((name) => mayHold(group, name)) };
      }),
    );
    return (await Promise.all(bySource)).flat();
  }

  /** The fixed tools and the groups that are allowed. */
  async function offer(allowed: Allowed, viewer: Viewer): Promise<{ all: Tool[]; tools: Tool[]; groups: Offered[] }> {
    const [entries, every] = await Promise.all([fixedEntries(), groupsFor(allowed, viewer)]);
    const all = entries.map(({ tool }) => tool);
    const usable = viewer.lacksSandbox ? entries.flatMap(({ tool, needsSandbox }) => (needsSandbox ? [] : tool)) : all;
    const isOpen = (name: string): boolean =>
      !all.some((tool) => answersTo(tool, name)) &&
      !every.some(({ group, source }) => name === group.name || name === source.name);
    const groups = every
      .map((one) => ({ ...one, only: one.only?.filter(isOpen) }))
      .filter(({ only }) => only?.length !== 0);
    const anyDeferred = groups.length > 0 || all.some((tool) => tool.deferred && isNamedIn(tool, allowed));
    return {
      all,
      groups,
      tools: usable.filter((tool) => (DOORS.has(nameOf(tool)) ? anyDeferred : isNamedIn(tool, allowed))),
    };
  }

  async function list(allowed: Allowed, viewer: Viewer): Promise<Tool[]> {
    const { tools, groups } = await offer(allowed, viewer);
    const summaries = sources.flatMap((source) => {
      const its = groups.filter((one) => one.source === source);
      const isLong = its.map(({ group }) => group.name).join(", ").length > MAX_SUMMARY_CHARS;
      if (isLong && (allowed?.includes(source.name) ?? true)) return [summaryOf(source.name)];
      return its.flatMap(
        ({ group, only }) => only?.map((name) => summaryOf(name)) ?? summaryOf(group.name, group.description),
      );
    });
    return distinct([...tools, ...summaries]);
  }

  /** A provider that is away holds up only the names that no other has. */
  async function lookUp(name: string): Promise<Entry | undefined> {
    const among = (entries: readonly Entry[]): Entry | undefined => entries.find(({ tool }) => answersTo(tool, name));
    return among(own) ?? firstFound(providers.map(async (provider) => among(await entriesOf(provider))));
  }

  async function refuse(name: string, allowed: Allowed, viewer: Viewer): Promise<never> {
    const names = (await list(allowed, viewer)).map(nameOf);
    throw new ToolError(`${name} is not allowed in this turn.`, { allowed: names }, Verdict.REFUSED);
  }

  async function findInGroups(name: string, allowed: Allowed, viewer: Viewer, waitMs: number): Promise<Entry> {
    // The longest prefix is the likeliest owner, and a group with none is the least.
    const rank = ({ group }: Offered): number => (hasPrefix(group) ? group.name.length : 0);
    const holders = (await groupsFor(allowed, viewer))
      .filter(({ group }) => mayHold(group, name))
      .sort((a, b) => rank(b) - rank(a));
    const tried: Loaded[] = [];
    const done = new AbortController();
    const signal = viewer.signal ? AbortSignal.any([viewer.signal, done.signal]) : done.signal;
    async function look({ group, only }: Offered): Promise<{ entry: Entry; only: Allowed } | undefined> {
      const loaded = await loadGroup(group, waitMs, signal);
      tried.push(loaded);
      const entry = loaded.entries.find(({ tool }) => answersTo(tool, name));
      return entry && { entry, only };
    }
    // Those with no prefix are asked together, so that one which hangs delays no other's tools.
    const open = holders.filter(({ only }) => only?.length !== 0);
    const rounds = [...open.filter(rank).map((one) => [one]), open.filter((one) => !rank(one))];
    for (const round of rounds) {
      const found = await firstFound(round.map(look));
      if (!found) continue;
      done.abort();
      return isNamedIn(found.entry.tool, found.only) ? found.entry : refuse(name, allowed, viewer);
    }
    if (holders.some((one) => hasPrefix(one.group) && one.only?.length === 0)) return refuse(name, allowed, viewer);
    const broken = tried.find(({ group, problem }) => problem && hasPrefix(group));
    if (broken) throw new AbsentTool(`${oneLine(name, 80)} cannot be used now. ${broken.problem}`);
    const near = tried
      .flatMap(({ entries }) => entries.map(({ tool }) => tool))
      .filter((tool) => isNamedIn(tool, allowed));
    const nearest = nearestNames(name, [...(await list(allowed, viewer)), ...near].map(nameOf));
    const unavailable = tried.some(({ problem }) => problem) ? problemsOf(tried) : undefined;
    const message = `There is no tool named "${oneLine(name, 80)}". Use one that exists, or answer without it.`;
    throw new AbsentTool(message, { nearest, unavailable }, Verdict.UNKNOWN_TOOL);
  }

  return {
    list,
    async expand(allowed, viewer, patience = () => FULL_WAIT_MS) {
      const { all, tools, groups } = await offer(allowed, viewer);
      const taken = new Set(all.flatMap((tool) => [nameOf(tool), ...tool.aliases]));
      const loaded = await Promise.all(
        groups.map(async ({ group, only }): Promise<Loaded> => {
          const waitMs = patience(group);
          const found = waitMs === undefined ? { group, entries: [] } : await loadGroup(group, waitMs, viewer.signal);
          return {
            ...found,
            entries: found.entries.filter(({ tool }) => isNamedIn(tool, only) && !taken.has(nameOf(tool))),
          };
        }),
      );
      return {
        tools: distinct([...tools, ...loaded.flatMap(({ entries }) => entries.map(({ tool }) => tool))]),
        problems: problemsOf(loaded),
        isPending: loaded.some(({ isPending }) => isPending),
      };
    },
    async checkNames(names, viewer) {
      const tools = await fixedTools();
      const others = names.filter((name) => !tools.some((tool) => isNamedIn(tool, [name])));
      if (others.length === 0) return;
      const groups = (await groupsFor(undefined, viewer)).map(({ group }) => group);
      for (const name of others) {
        if (groups.some((group) => group.name === `${name}_*`) && !names.includes(`${name}_*`)) {
          throw invalid(`"${name}" is no tool. For all that begin so, write ${name}_*.`);
        }
        // A server that is slow, broken or another user's must not keep a turn from starting.
        if (sources.some((source) => covers(source.name, name)) || groups.some((group) => covers(group.name, name)))
          continue;
        const loaded = await Promise.all(
          groups.filter((group) => !hasPrefix(group)).map((group) => loadGroup(group, CHECK_WAIT_MS, viewer.signal)),
        );
        if (loaded.some(({ entries, isPending }) => isPending || entries.some(({ tool }) => isNamedIn(tool, [name]))))
          continue;
        // No name is called wrong while a provider that may own it is away.
        if ((await fixedTools((provider) => provider())).some((tool) => isNamedIn(tool, [name]))) continue;
        const nearest = nearestNames(name, [...tools.map(nameOf), ...groups.map((group) => group.name)]).join(", ");
        throw invalid(`There is no tool named "${oneLine(name, 80)}". Nearest: ${nearest}.`);
      }
    },
    async find(name, allowed, viewer, waitMs = FULL_WAIT_MS) {
      const entry = await lookUp(name);
      const why = entry ? undefined : providers.map((provider) => provider.whyAbsent?.(name)).find(Boolean);
      if (!entry) {
        return findInGroups(name, allowed, viewer, waitMs).catch((error: unknown) => {
          throw why && error instanceof AbsentTool ? new AbsentTool(why, {}, Verdict.UNKNOWN_TOOL) : error;
        });
      }
      const { tool } = entry;
      const isPermitted =
        allowed && DOORS.has(nameOf(tool))
          ? (await offer(allowed, viewer)).tools.includes(tool)
          : isNamedIn(tool, allowed);
      return isPermitted ? entry : refuse(name, allowed, viewer);
    },
  };
}

/** The first search to find something. If none does, one that failed fails this too. */
async function firstFound<T>(searches: readonly Promise<T | undefined>[]): Promise<T | undefined> {
  try {
    return await Promise.any(searches.map(async (search) => (await search) ?? Promise.reject()));
  } catch (error) {
    const failure: unknown = (error as AggregateError).errors.find(Boolean);
    if (failure) throw failure;
    return undefined;
  }
}

const problemsOf = (loaded: readonly Loaded[]): Record<string, string> =>
  Object.fromEntries(loaded.flatMap(({ group, problem }) => (problem ? [[group.name, problem]] : [])));

/** The first of each name. */
function distinct(tools: readonly Tool[]): Tool[] {
  const seen = new Set<string>();
  return tools.filter((tool) => !seen.has(nameOf(tool)) && seen.add(nameOf(tool)));
}
