import { Verdict } from "@nanohermes/proto/tool_provider/v1/tool_provider_pb";
import { ToolError } from "@nanohermes/proto/tools";
import * as z from "zod";
import { digest } from "../digest.ts";
import { outcomeOf, type Work } from "../entry.ts";
import { type Ended, pollJob, waitForJob } from "../jobs/job.ts";
import type { Launch } from "../jobs/launch.ts";
import { readingOf, readOutput } from "../jobs/output.ts";
import { cutShort } from "../jobs/program.ts";
import { jobOfCall } from "../jobs/session-jobs.ts";
import { type Found, jobWork } from "../jobs/work.ts";
import { type Checkout, requireTrainer, writeJson } from "./checkout.ts";
import { configOf, readDraft, requireWholeGroups } from "./draft.ts";
import { findRun, listRuns, type Run, reportOn, runFolder, standingOf, tailOf } from "./runs.ts";
import { commandOf, TEST, TRAIN } from "./scripts.ts";

export const TRAINING_VARIABLES = ["TINKER_API_KEY", "TINKER_BASE_URL", "WANDB_API_KEY", "WANDB_ENTITY", "HF_TOKEN"];
export const TEST_VARIABLES = ["OPENROUTER_API_KEY", "HF_TOKEN"];

const Scores = z.array(z.number());

/** The user's own secrets come before the operator's variables. */
function variablesOf({ training, caller, secretEnv }: Checkout, names: readonly string[]): Record<string, string> {
  const pairs = names.map((name) => [name, secretEnv?.[name] ?? training.envOf(caller)[name]]);
  return Object.fromEntries(pairs.filter(([, value]) => value));
}

/** A repeat of a call that has begun must get as far as its job, so a problem here is kept until the job is to start. */
async function planOf(checkout: Checkout) {
  try {
    await requireTrainer(checkout);
    const draft = await readDraft(checkout);
    return { draft, config: await configOf(checkout, draft) };
  } catch (problem) {
    if (problem instanceof ToolError) return { problem };
    throw problem;
  }
}

const launchOf = ({ training }: Checkout): Pick<Launch, "cwd" | "saves" | "fresh" | "keepBytes"> => ({
  cwd: "/",
  saves: [],
  fresh: true,
  keepBytes: training.settings.tools.max_blob_bytes,
});

export async function trainingWork(checkout: Checkout): Promise<Work> {
  const { training, sessionId, callId } = checkout;
  const { rl } = training;
  const job = jobOfCall(checkout, callId, true);
  const id = `run_${digest(sessionId, callId).slice(0, 12)}`;
  const run = runFolder(checkout, id);
  const { draft, config, problem } = await planOf(checkout);
  const secretEnv = variablesOf(checkout, TRAINING_VARIABLES);
  const variables = {
    checkout: checkout.folder,
    run,
    file: draft?.file ?? "",
    port: rl.api_port,
    patience: rl.startup_seconds,
  };
  const command = commandOf(`Training run ${id}`, TRAIN, variables);
  const timeoutSeconds = Math.ceil(rl.max_hours * 3600);

  async function check(): Promise<void> {
    if (problem) throw problem;
    requireWholeGroups(config);
    for (const other of await listRuns(checkout)) {
      if ((await standingOf(checkout, other)).status !== "running") continue;
      throw new ToolError(
        `Nothing was started: ${other.run_id} is running, on the ports that a run needs. Stop it, or wait.`,
      );
    }
    // Without a key, wandb would ask for one.
    if (!secretEnv.WANDB_API_KEY) config.env.use_wandb = false;
    // JSON is YAML, and leaves no doubt about what is text.
    await writeJson(checkout, `${run}/config.yaml`, config);
    await writeJson(checkout, `${run}/run.json`, {
      run_id: id,
      environment: draft.environment,
      model: `${config.env.tokenizer_name}`,
      total_steps: Number(config.env.total_steps) || 0,
      started_at: new Date().toISOString(),
      session_id: sessionId,
      call_id: callId,
    } satisfies Run);
  }

  return jobWork<Found>(
    {
      job,
      launch: { ...launchOf(checkout), command, background: true, timeoutSeconds, secretEnv },
      outlivesCall: true,
      check,
      follow: (signal) => pollJob(job, signal),
      async report({ status }) {
        // The work outlives the request, and so its signal.
        const lasting = { ...checkout, signal: undefined };
        if (status !== "running")
          return outcomeOf(await reportOn(lasting, await findRun(lasting, id), "status"), Verdict.FAILED);
        const note = await training.notices.watch(checkout, { onExit: true, patterns: [] });
        return outcomeOf({ run_id: id, status, folder: run, note });
      },
    },
    training,
  );
}

export interface Test {
  readonly num_steps: number;
  readonly group_size: number;
  readonly models?: readonly string[] | undefined;
}

export async function testWork(checkout: Checkout, { num_steps, group_size, models: given }: Test): Promise<Work> {
  const { training, sessionId, callId, caller } = checkout;
  const { rl } = training;
  const job = jobOfCall(checkout, callId, false);
  const run = runFolder(checkout, `test_${digest(sessionId, callId).slice(0, 12)}`);
  const { draft, config, problem } = await planOf(checkout);
  const { OPENROUTER_API_KEY: api_key = "", ...secretEnv } = variablesOf(checkout, TEST_VARIABLES);
  secretEnv.MODEL_KEY = api_key;
  const trials = (given?.length ? given : rl.test_models).map((model, at) => ({ model, name: `MODEL_${at + 1}` }));
  for (const { model, name } of trials) {
    const saved = `${run}/${name}.jsonl`;
    secretEnv[name] = JSON.stringify({
      env: { ...config?.env, total_steps: num_steps, group_size, use_wandb: false, data_path_to_save_groups: saved },
      openai: [{ model_name: model, base_url: rl.test_base_url, api_key, server_type: "openai", health_check: false }],
    });
  }
  const configs = trials.map(({ name }) => name).join(" ");
  const command = commandOf("A test of inference", TEST, {
    checkout: checkout.folder,
    run,
    file: draft?.file ?? "",
    configs,
  });
  const launch = { ...launchOf(checkout), command, background: false, timeoutSeconds: rl.test_seconds, secretEnv };

  async function resultOf(output: string, { model, name }: (typeof trials)[number]) {
    const groups = [...output.matchAll(new RegExp(`^${name} scores (\\[[-\\d.e+, ]*\\])$`, "gm"))];
    const scores = groups.flatMap(([, json = ""]) => Scores.parse(JSON.parse(json)));
    const isWell = scores.length > 0 && output.includes(`${name} exit 0\n`);
    const share = (sum: number): number | undefined =>
      scores.length > 0 ? Number((sum / scores.length).toFixed(3)) : undefined;
    return {
      model,
      steps_tested: groups.length,
      completions: scores.length,
      mean_score: share(scores.reduce((sum, score) => sum + score, 0)),
      accuracy: share(scores.filter((score) => score > 0).length),
      error: isWell ? undefined : "The environment failed, or scored nothing.",
      log: isWell ? undefined : await tailOf({ ...checkout, signal: undefined }, `${run}/${name}.log`),
    };
  }

  return jobWork(
    {
      job,
      launch,
      async check() {
        if (problem) throw problem;
        await writeJson(checkout, `${run}/test.json`, {
          environment: draft.environment,
          num_steps,
          group_size,
          trials,
        });
      },
      follow: (signal) => waitForJob(job, signal),
      async report(state: Ended) {
        const output = await readOutput(
          job,
          launch.keepBytes,
          readingOf(state, await training.secrets.redactorOf(caller)),
        );
        const models_tested = await Promise.all(trials.map((trial) => resultOf(output, trial)));
        const fields = { environment: draft?.environment, models_tested, folder: run };
        if (state.status !== "exited")
          return cutShort(state, `It took over ${rl.test_seconds} s. Test fewer steps or models.`, fields);
        return outcomeOf(fields, models_tested.every(({ error }) => error) ? Verdict.FAILED : Verdict.OK);
      },
    },
    training,
  );
}
