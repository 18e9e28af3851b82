import { posix } from "node:path";
import { messageOf } from "@nanohermes/platform/errors";
import { nearestNames } from "@nanohermes/platform/nearest";
import { oneLine } from "@nanohermes/platform/text";
import { ToolError } from "@nanohermes/proto/tools";
import { parse } from "yaml";
import * as z from "zod";
import { jobOfCall } from "../jobs/session-jobs.ts";
import { type Checkout, listEnvironments, readJson, readText, writeJson } from "./checkout.ts";

const Section = z.record(z.string(), z.unknown());
const RunConfig = z.looseObject({ env: Section, tinker: Section, openai: z.array(Section).length(1) });
export type RunConfig = z.output<typeof RunConfig>;

/** What a conversation has chosen for its next run. The edits' names are such as "env.group_size". */
const Draft = z.object({ environment: z.string(), file: z.string(), edits: Section });
export type Draft = z.output<typeof Draft>;

/** It joins the three programs. */
const LOCKED = "env.rollout_server_url";
const FRACTIONS = /rate|weight|temperature|ratio/;
const POSITIVE = /^(env\.(group_size|batch_size|total_steps|max_token_length)|tinker\.(lora_rank|learning_rate))$/;

/** Beside the session's jobs, and deleted with them. */
const pathOf = (checkout: Checkout): string => `${posix.dirname(jobOfCall(checkout, "", true).folder)}/rl-draft.json`;

export async function readDraft(checkout: Checkout): Promise<Draft> {
  const draft = Draft.safeParse(await readJson(checkout, pathOf(checkout))).data;
  if (!draft) throw new ToolError("No environment is selected. Choose one with rl_select_environment.");
  return draft;
}

export async function selectEnvironment(checkout: Checkout, name: string): Promise<Draft> {
  const all = await listEnvironments(checkout);
  const found = all.find((one) => one.name === name) ?? all.find((one) => posix.parse(one.file_path).name === name);
  if (!found) {
    throw new ToolError(`There is no environment ${oneLine(name, 80)}.`, { environments: all.map((one) => one.name) });
  }
  const draft = { environment: found.name, file: found.file_path, edits: {} };
  await writeJson(checkout, pathOf(checkout), draft);
  return draft;
}

/** The checkout's defaults, with the edits. */
export async function configOf(checkout: Checkout, { environment, edits }: Draft): Promise<RunConfig> {
  const path = `${checkout.folder}/configs/default.yaml`;
  const text = await readText(checkout, path);
  let config: RunConfig;
  try {
    config = RunConfig.parse(parse(text ?? ""));
  } catch (error) {
    const cause = error instanceof z.ZodError ? "it needs env, tinker and one server under openai" : messageOf(error);
    throw new ToolError(`Cannot read ${path}: ${text === undefined ? "it is missing" : oneLine(cause, 200)}.`);
  }
  config.env.wandb_name = environment;
  for (const [field, value] of Object.entries(edits)) {
    const [section, name = ""] = field.split(".");
    config[section === "tinker" ? "tinker" : "env"][name] = value;
  }
  config.env.rollout_server_url = `http://127.0.0.1:${checkout.training.rl.api_port}`;
  // The trainer takes its model from the tokenizer's name.
  config.openai = config.openai.map((server) => ({ ...server, model_name: config.env.tokenizer_name }));
  return config;
}

/** Atropos fills a batch exactly, with whole groups. If it cannot, the trainer waits without end. */
export function requireWholeGroups({ env: { batch_size, group_size } }: RunConfig): void {
  if (!(Number(batch_size) % Number(group_size) > 0)) return;
  const rule = `env.batch_size (${batch_size}) must be a multiple of env.group_size (${group_size})`;
  throw new ToolError(`Nothing was started: ${rule}. Change one with rl_edit_config.`);
}

export function fieldsOf(config: RunConfig): Record<string, unknown> {
  const entries = (["env", "tinker"] as const).flatMap((section) =>
    Object.entries(config[section]).map(([name, value]) => [`${section}.${name}`, value]),
  );
  return Object.fromEntries(entries.filter(([field]) => field !== LOCKED));
}

export async function editConfig(checkout: Checkout, given: string, value: unknown): Promise<object> {
  const draft = await readDraft(checkout);
  const fields = fieldsOf(await configOf(checkout, draft));
  const field =
    [given, `env.${given}`, `tinker.${given}`].find((name) => name === LOCKED || Object.hasOwn(fields, name)) ?? given;
  if (field === LOCKED) throw new ToolError(`${LOCKED} is locked. The operator sets its port with rl.api_port.`);
  const isNew = !Object.hasOwn(fields, field);
  if (isNew && !/^env\.[a-z]\w*$/i.test(field)) {
    const message = `There is no field ${oneLine(given, 80)}. For one of the environment's own, write env.NAME.`;
    throw new ToolError(message, {
      nearest: nearestNames(
        given,
        Object.keys(fields).map((name) => name.split(".")[1] ?? ""),
      ),
    });
  }
  const checked = inTypeOf(fields[field], field, value);
  await writeJson(checkout, pathOf(checkout), { ...draft, edits: { ...draft.edits, [field]: checked } });
  const note = isNew
    ? "The default config lacks this field. It has an effect only if the environment declares it."
    : undefined;
  return { field, value: checked, was: fields[field], note };
}

/** Models often send a number as text. */
function inTypeOf(current: unknown, field: string, value: unknown): unknown {
  const wrong = (wanted: string): ToolError => new ToolError(`${field} must be ${wanted}. Nothing was changed.`);
  if (typeof current === "number") {
    const number = typeof value === "string" && value.trim() ? Number(value) : value;
    const isWhole = Number.isInteger(current) && !FRACTIONS.test(field);
    if (typeof number !== "number" || !Number.isFinite(number) || (isWhole && !Number.isInteger(number))) {
      throw wrong(isWhole ? "a whole number" : "a number");
    }
    if (number <= 0 && POSITIVE.test(field)) throw wrong("above 0");
    return number;
  }
  if (typeof current === "boolean") {
    if (!/^(true|false)$/i.test(`${value}`)) throw wrong("true or false");
    return /true/i.test(`${value}`);
  }
  if (typeof current === "string" && (typeof value !== "string" || !value.trim())) throw wrong("text");
  return value;
}
