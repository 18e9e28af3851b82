import type { Caller } from "@nanohermes/platform/caller";
import type { Database } from "@nanohermes/platform/database";
import type { Call } from "@nanohermes/platform/rpc";
import type { ShareRead } from "@nanohermes/platform/share-reads";
import type { TraitsOf } from "@nanohermes/proto/session-traits";
import type { Settings } from "./config.ts";
import type { Folders, ScanFolders } from "./folders.ts";
import type { Meters } from "./meters.ts";
import type { Rank } from "./relevance.ts";
import type { StoredSkill } from "./store/skills.ts";
import type { Tables, Tx } from "./store/tables.ts";
import type { Use } from "./store/uses.ts";

export interface Hooks {
  /** A session was offered or read these for the first time. They are already in `skill_uses`. */
  used?(caller: Caller, uses: readonly Use[]): Promise<void>;
  /** Runs in the transaction in which `skill_manage` adds a version. A ToolError undoes the write. */
  written?(db: Tx, caller: Caller, version: { skillId: string; version: number; sessionId: string }): Promise<void>;
}

export interface Deps {
  readonly traitsOf: TraitsOf;
  readonly settings: Settings;
  readonly database: Database<Tables>;
  readonly scanFolders: ScanFolders;
  /** Turns that start together read the database and the folders once. */
  readonly shareSources: ShareRead<readonly [readonly StoredSkill[], Folders]>;
  /** The named agent that a session runs as. Empty for the main one. */
  agentOf(sessionId: string, call: Call): Promise<string>;
  readonly rank: Rank;
  readonly hooks: Hooks;
  readonly meters: Meters;
}
