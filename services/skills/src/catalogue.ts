import { basename } from "node:path";
import { isFirstUser } from "@nanohermes/platform/caller";
import type { Call } from "@nanohermes/platform/rpc";
import { selects } from "@nanohermes/proto/traits";
import { unmetCondition } from "./conditions.ts";
import type { Settings } from "./config.ts";
import type { Deps } from "./deps.ts";
import type { FolderSkill, Unreadable } from "./folder-skill.ts";
import { hashOfFolder } from "./skill-content.ts";
import { STARTERS, type Starter } from "./starters/index.ts";
import { isLive, listVisible, type Place, type StoredSkill } from "./store/skills.ts";
import type { Summary } from "./summary.ts";

/** Who is looking, and from where. */
export interface Viewer extends Call {
  readonly workspace: string;
  /** If unset, the session's own is looked up when it matters. */
  readonly agent?: string | undefined;
  readonly sessionId?: string | undefined;
  /** If unset, conditions on tools hide nothing. */
  readonly tools?: readonly string[] | undefined;
}

/** One name in one place. It has a folder or a starter's text, stored versions, or both. */
export interface Skill extends Summary, Place {
  readonly folder?: FolderSkill | undefined;
  readonly starter?: Starter | undefined;
  readonly stored?: StoredSkill | undefined;
  /** The stored version in use. Zero if there is none, or if the folder's text is in use. */
  readonly version: number;
  /** It has something to show: it is neither deleted nor only waiting. */
  readonly live: boolean;
  /** Why the model is not offered it. */
  readonly hidden?: string | undefined;
  /** Another skill of its name comes first. */
  readonly outranked?: boolean;
  readonly warnings: readonly string[];
}

export interface Catalogue {
  /** In order of precedence: project, agent, user, shared folders, team, starters. */
  readonly skills: readonly Skill[];
  readonly unreadable: readonly Unreadable[];
}

export const isOffered = (skill: Skill): boolean => skill.live && !skill.hidden;

export async function loadCatalogue(deps: Deps, viewer: Viewer, recentFolders = false): Promise<Catalogue> {
  const { settings } = deps;
  const { caller, workspace, sessionId } = viewer;
  const [traits, [rows, folders]] = await Promise.all([
    deps.traitsOf(caller),
    deps.shareSources([caller.tenantId, caller.userId, workspace, recentFolders], () =>
      Promise.all([
        listVisible(deps.database.as(caller), caller, workspace),
        deps.scanFolders(isFirstUser(caller) || settings.sharesWorkspace ? workspace : "", recentFolders),
      ]),
    ),
  ]);
  const askSession = !viewer.agent && sessionId && rows.some(({ scope }) => scope === "agent");
  const agent = askSession ? await deps.agentOf(sessionId, viewer) : viewer.agent;

  // Edits of a workspace's own skill stay with that workspace: another may have a different skill of that name.
  const placeOf = ({ root }: FolderSkill): Place =>
    settings.roots.includes(root) ? { scope: "user", scopeKey: "" } : { scope: "project", scopeKey: workspace };
  const keyOf = ({ scope, scopeKey }: Place, name: string): string => `${scope}\0${scopeKey}\0${name}`;
  const parts = new Map<string, Parts>();
  for (const stored of rows) parts.set(keyOf(stored, stored.name), { place: stored, stored });
  for (const folder of folders.skills.values()) {
    const place = placeOf(folder);
    const key = keyOf(place, folder.name);
    parts.set(key, { place, folder, stored: parts.get(key)?.stored });
  }

  const resolved = await Promise.all([...parts.values()].map((each) => resolve(each, settings)));
  const own = resolved.flatMap((skill) => skill ?? []).sort((a, b) => RANKS[a.scope] - RANKS[b.scope]);
  const taken = new Map<string, Skill>();
  const skills = [...own, ...(settings.starters ? STARTER_SKILLS : [])].flatMap((skill): Skill[] => {
    const elsewhere = skill.scope === "agent" && skill.scopeKey !== agent;
    if (elsewhere) return [{ ...skill, outranked: true, hidden: `It belongs to the agent ${skill.scopeKey}.` }];
    const rival = taken.get(skill.name);
    if (rival && skill.starter) return [];
    if (rival) return [{ ...skill, outranked: true, hidden: `The ${rival.scope}'s skill of this name comes first.` }];
    if (skill.live) taken.set(skill.name, skill);
    const hidden = selects(traits?.skills, skill.name)
      ? (skill.hidden ?? whyHidden(skill, settings, viewer.tools))
      : "It is not among this session's skills.";
    return [hidden ? { ...skill, hidden } : skill];
  });
  return { skills, unreadable: folders.unreadable };
}

const RANKS = { project: 0, agent: 1, user: 2, team: 3 } as const;

interface Parts {
  readonly place: Place;
  readonly stored?: StoredSkill | undefined;
  readonly folder?: FolderSkill;
}

const STARTER_SKILLS = STARTERS.map(
  (starter): Skill => ({ ...starter, starter, scope: "user", scopeKey: "", version: 0, live: true, warnings: [] }),
);

async function resolve({ place, stored, folder }: Parts, settings: Settings): Promise<Skill | undefined> {
  const { inUse, next } = stored ?? {};
  // A stored version shadows only the files that it was written over. A person's later edit wins.
  const used = !inUse || (folder && !(await shadows(inUse.folderHash, folder, settings))) ? undefined : inUse;
  const live = used ? used.action !== "delete" : folder !== undefined;
  const summary = live ? (used?.summary ?? folder) : (next ?? used)?.summary;
  if (!summary) return undefined;
  const warnings = used ? [] : [...(folder?.warnings ?? [])];
  if (stored && isLive(stored) && !used) {
    warnings.push(
      `Its folder differs from what stored version ${inUse?.version} was saved over, so the folder is in use.`,
    );
  } else if (used && folder && live) {
    warnings.push(`Stored version ${used.version} is in use until a file in ${folder.folder} changes.`);
  }
  const { scope, scopeKey } = place;
  const hidden = live ? undefined : whyNotLive(stored, folder);
  // Spelled out, because spreading costs many times more and this runs for every skill in every turn.
  const { name, description, category, keywords, conditions, tool } = summary;
  const version = used?.version ?? 0;
  return {
    name,
    description,
    category,
    keywords,
    conditions,
    tool,
    scope,
    scopeKey,
    folder,
    stored,
    version,
    live,
    hidden,
    warnings,
  };
}

async function shadows(folderHash: string | null, folder: FolderSkill, settings: Settings): Promise<boolean> {
  return folderHash !== null && folderHash === (await hashOfFolder(folder, settings));
}

function whyNotLive(stored: StoredSkill | undefined, folder: FolderSkill | undefined): string {
  const { name, next } = stored ?? {};
  if (next?.status === "held") return `It is held until the user runs: nanohermes skills approve ${name}`;
  if (next?.status === "candidate") return "It is a candidate, which has yet to be tried or approved.";
  if (next) return `It was ${next.status.replace("_", " ")}.`;
  return `It was deleted.${folder ? " Its folder is untouched: edit a file there to bring it back." : ""}`;
}

export function whyHidden(
  { name, conditions, folder, stored }: Pick<Skill, "name" | "conditions" | "folder" | "stored">,
  settings: Settings,
  tools?: readonly string[],
): string | undefined {
  if (settings.disabled.some((entry) => entry === name || (folder && entry === basename(folder.folder)))) {
    return "It is switched off by skills.disabled.";
  }
  if (stored?.state === "archived") return `It is archived. To bring it back: nanohermes skills restore ${name}`;
  return unmetCondition(conditions, tools);
}
