import { basename } from "node:path";
import { Code, RpcError, refused } from "@nanohermes/platform/errors";
import { nearestNames } from "@nanohermes/platform/nearest";
import { oneLine } from "@nanohermes/platform/text";
import { type Catalogue, isOffered, type Skill } from "./catalogue.ts";

type Named = Pick<Skill, "name"> & Partial<Pick<Skill, "folder" | "live" | "outranked">>;

const loosely = (name: string): string => name.toLowerCase().replace(/[_\s]/g, "-");

/**
 * Every skill that a name can mean, with the one in use first. Failing a skill's own name it takes its folder's or
 * `category/name`, in any case, and with `_` for `-`.
 */
export function skillsNamed<T extends Named>(skills: readonly T[], name: string): T[] {
  const loose = loosely(name).replace(/^.*[/:]/, "");
  const spellings = (skill: T): string[] => [skill.name, basename(skill.folder?.folder ?? skill.name)];
  const exact = skills.filter((skill) => skill.name === name);
  const found = exact.length > 0 ? exact : skills.filter((skill) => spellings(skill).map(loosely).includes(loose));
  const rank = ({ live, outranked }: T): number => (live && !outranked ? 0 : live ? 1 : 2);
  return found.sort((a, b) => rank(a) - rank(b));
}

export class NoSuchSkill extends RpcError {
  readonly similar: readonly string[];

  constructor(skills: readonly Skill[], name: string) {
    const offered = skills.filter(isOffered).map((skill) => skill.name);
    const similar = nearestNames(name, offered);
    const hint = similar.length > 0 ? ` The nearest are ${similar.join(", ")}.` : "";
    super(Code.NOT_FOUND, `There is no skill named ${oneLine(name, 100)}.${hint}`);
    this.similar = similar;
  }
}

export function findSkill({ skills, unreadable }: Catalogue, name: string): Skill {
  const [found] = skillsNamed(skills, name);
  if (found) return found;
  const broken = unreadable.find((skill) => skill.name === name);
  throw broken ? cannotBeUsed(name, broken.error) : new NoSuchSkill(skills, name);
}

export function findOffered(catalogue: Catalogue, name: string): Skill {
  const skill = findSkill(catalogue, name);
  if (skill.hidden) throw cannotBeUsed(skill.name, skill.hidden);
  return skill;
}

export const cannotBeUsed = (name: string, why: string): RpcError => refused(`Skill ${name} cannot be used. ${why}`);
