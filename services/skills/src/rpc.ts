import { invalid } from "@nanohermes/platform/errors";
import type { Call, Handlers } from "@nanohermes/platform/rpc";
import type { SkillsService } from "@nanohermes/proto/skills/v1/skills_pb";
import { hashOfBundle } from "./bundle.ts";
import { isOffered, loadCatalogue, type Skill, type Viewer } from "./catalogue.ts";
import type { Deps } from "./deps.ts";
import { findOffered, NoSuchSkill, skillsNamed } from "./lookup.ts";
import { noteOnMerged } from "./merges.ts";
import { createShelf, offerSkills } from "./offer.ts";
import { renderIndex } from "./prompt-index.ts";
import { filesOf } from "./skill-content.ts";
import { noteUses } from "./usage.ts";
import { viewSkill } from "./viewing.ts";

interface Asked {
  readonly workspace: string;
  readonly agent?: string;
  readonly sessionId?: string;
  readonly tools?: readonly string[];
}

function viewerOf({ workspace, agent, sessionId, tools }: Asked, call: Call): Viewer {
  return { ...call, workspace, agent, tools, sessionId: sessionId || call.caller.attribution?.sessionId };
}

export function skillsHandlers(deps: Deps): Handlers<typeof SkillsService> {
  const { settings, database } = deps;
  const shelfOf = createShelf(deps);
  return {
    async getIndex(request, call) {
      const shelf = await shelfOf(viewerOf(request, call), "index");
      const isStale = ({ stored }: Skill): number => +(stored?.state === "stale");
      const own = shelf.filter(({ starter }) => !starter).sort((a, b) => isStale(a) - isStale(b));
      const starters = shelf.flatMap(({ starter }) => starter?.name ?? []);
      return { text: renderIndex(own, settings.index_tokens, starters) };
    },
    async offer(request, call) {
      if (settings.offer_count === 0) return {};
      const viewer = viewerOf(request, call);
      return offerSkills(deps, viewer, await shelfOf(viewer, "offer"), request);
    },
    async getFiles(request, call) {
      const { skills } = await loadCatalogue(deps, viewerOf(request, call));
      const [skill] = skillsNamed(skills.filter(isOffered), request.name);
      if (!skill) throw new NoSuchSkill(skills, request.name);
      const { name, version, folder, stored } = skill;
      if (version > 0 && stored?.inUse?.hash === request.knownHash) return { name, hash: request.knownHash };
      const files = await filesOf(database.as(call.caller), skill, settings);
      const hash = hashOfBundle(files);
      return { name, hash, files: hash === request.knownHash ? [] : [...files], folder: version ? "" : folder?.folder };
    },
    async resolveName(request, call) {
      const { skills } = await loadCatalogue(deps, viewerOf(request, call));
      const [skill] = skillsNamed(skills.filter(isOffered), request.name);
      return { skill: skill?.name, tool: skill?.tool };
    },
    async expandSkill(request, call) {
      const viewer = viewerOf(request, call);
      const catalogue = await loadCatalogue(deps, viewer);
      const skill = findOffered(catalogue, request.name);
      const { name, content, linked_files, needs } = await viewSkill(deps, viewer, skill);
      const text = [
        "The user chose this skill for the request above. Follow it.",
        `<skill name="${name}" version="${skill.version}">\n${content.trim()}\n</skill>`,
        needs && `It needs: ${JSON.stringify(needs)}`,
        noteOnMerged(catalogue, skill),
        linked_files?.length && "Call skill_view with its name to put its files in the sandbox and get their folder.",
      ];
      return { text: text.filter(Boolean).join("\n") };
    },
    async recordUse(request, call) {
      if (!request.sessionId) throw invalid("session_id is empty.");
      const { skills } = await loadCatalogue(deps, viewerOf(request, call));
      const used = skillsNamed(skills.filter(isOffered), request.name).slice(0, 1);
      await noteUses(deps, call.caller, request.sessionId, "viewed", used);
      return {};
    },
  };
}
