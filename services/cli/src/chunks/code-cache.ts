import { accessSync, constants, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";
import { replaceFile } from "./replace-file.ts";
import { type Packed, readPack, writePack } from "./turn-pack.ts";

/** A script's name must change with its content. */
export interface Scripts {
  sourceOf(name: string): string;
  compile(name: string, source: string): Script;
}

/** By then the functions that a start needs have been compiled, and they are saved too. */
const SAVE_AFTER_MS = 3000;
/** Up to this share of a turn's scripts may be missing from its pack, as those of a rare tool are. */
const MISSES_ALLOWED = 0.1;

const versionFolder = (root: string): string => join(root, String(cachedDataVersionTag()));

/**
 * Keeps what V8 compiled, under each script's name. The cache lies beside the code
 * and is trusted like it. Where it cannot be written, every start compiles.
 */
export function codeCache(scriptFolder: string, root: string): Scripts {
  const folder = versionFolder(root);
  const unsaved = new Map<string, Script>();
  let timer: NodeJS.Timeout | undefined;

  function save(): void {
    timer = undefined;
    process.off("exit", save);
    try {
      mkdirSync(folder, { recursive: true });
      for (const [path, script] of unsaved) replaceFile(path, script.createCachedData());
    } catch {
      // A read-only install or a full disk costs only speed.
    }
    unsaved.clear();
  }

  function compile(name: string, source: string): Script {
    const path = join(folder, name);
    const cachedData = readIfThere(path);
    const script = new Script(source, { filename: scriptFolder + name, cachedData });
    if (cachedData && !script.cachedDataRejected) return script;
    unsaved.set(path, script);
    if (!timer) {
      timer = setTimeout(save, SAVE_AFTER_MS).unref();
      process.on("exit", save);
    }
    return script;
  }

  return { sourceOf: (name) => readFileSync(scriptFolder + name, "utf8"), compile };
}

/**
 * For a command that runs one turn. The first to finish leaves a pack, with the functions that a turn runs: the ordinary
 * cache has only those of whichever command came first.
 */
export function turnCache(scriptFolder: string, root: string): Scripts {
  const path = join(versionFolder(root), "turn.pack");
  const pack = readPack(path);
  const others = codeCache(scriptFolder, root);
  const used: [name: string, source: string, script: Script][] = [];
  let misses = 0;

  process.once("exit", (code) => {
    if (code !== 0 || misses <= MISSES_ALLOWED * pack.size) return;
    try {
      accessSync(dirname(root), constants.W_OK);
      const packed = (source: string, script: Script): Packed => ({ source, cachedData: script.createCachedData() });
      writePack(path, new Map(used.map(([name, source, script]) => [name, packed(source, script)])));
    } catch {
      // As above, this costs only speed.
    }
  });

  return {
    sourceOf: (name) => pack.get(name)?.source ?? others.sourceOf(name),
    compile(name, source) {
      const cachedData = pack.get(name)?.cachedData;
      const script = cachedData
        ? new Script(source, { filename: scriptFolder + name, cachedData })
        : others.compile(name, source);
      if (!cachedData || script.cachedDataRejected) misses++;
      used.push([name, source, script]);
      return script;
    },
  };
}

function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}
