import type { Log } from "@nanohermes/platform/log";
import type { JobSandbox } from "../backend.ts";
import { SandboxError } from "../sandbox-error.ts";
import { type Job, markCollected } from "./job.ts";
import { runScript } from "./script.ts";

/** Deletes jobs' files off the path of any call, many with one process. */
export interface Janitor {
  /** The job has ended and its result is stored. */
  discard(job: Job): void;
  /** The same, but its files must stay. */
  keep(job: Job): void;
  flush(): Promise<void>;
}

const DELAY_MS = 2000;
const SWEEP_EVERY_MS = 60 * 60 * 1000;
const MAX_BATCH = 200;

// A supervisor touches its folder every minute, so an old folder has none.
const SWEEP = `
find "$1" -mindepth 2 -maxdepth 2 -mmin "+$2" -prune -exec rm -rf {} +
find "$1" -mindepth 1 -maxdepth 1 -mmin "+$2" -exec rmdir {} + 2>/dev/null
exit 0`;

export function createJanitor(log: Log, retentionDays: number): Janitor {
  const pending = new Map<string, { readonly sandbox: JobSandbox; readonly folders: string[] }>();
  const sweptAt = new Map<string, number>();
  let timer: NodeJS.Timeout | undefined;
  let cleaning = Promise.resolve();

  async function clean(sandbox: JobSandbox, folders: string[]): Promise<void> {
    while (folders.length > 0) await runScript(sandbox, 'rm -rf -- "$@"', ...folders.splice(0, MAX_BATCH));
    if (Date.now() - (sweptAt.get(sandbox.name) ?? 0) < SWEEP_EVERY_MS) return;
    sweptAt.set(sandbox.name, Date.now());
    await runScript(sandbox, SWEEP, sandbox.jobsFolder, `${retentionDays * 24 * 60}`);
  }

  function flush(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    for (const { sandbox, folders } of pending.values()) {
      cleaning = cleaning
        .then(() => clean(sandbox, folders))
        .catch((err: unknown) => {
          // Its jobs have gone with it, or a later sweep finds them.
          if (err instanceof SandboxError && ["throwaway_gone", "connection_lost"].includes(err.problem)) return;
          log.warn({ err }, "Finished jobs were not deleted");
        });
    }
    pending.clear();
    return cleaning;
  }

  return {
    discard({ sandbox, folder }) {
      const batch = pending.get(sandbox.name) ?? { sandbox: sandbox.ifRunning ?? sandbox, folders: [] };
      batch.folders.push(folder);
      pending.set(sandbox.name, batch);
      timer ??= setTimeout(flush, DELAY_MS).unref();
    },
    keep(job) {
      cleaning = cleaning
        .then(() => markCollected({ ...job, sandbox: job.sandbox.ifRunning ?? job.sandbox }))
        .catch((err: unknown) => log.warn({ err }, "A finished job was not marked as collected"));
    },
    flush,
  };
}
