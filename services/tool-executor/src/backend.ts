import type { Caller } from "@nanohermes/platform/caller";
import type { ToolContext } from "@nanohermes/proto/tools";
import type { Ulimits } from "./jobs/ulimits.ts";
import type { SandboxError } from "./sandbox-error.ts";
import type { Site } from "./throwaways/site.ts";

/** Where tools act. */
export interface Backend {
  /** Fails with a SandboxError, and so may any use of the sandbox. A remote backend ignores `workspace`. */
  ensure(caller: Caller, workspace: string): Promise<JobSandbox>;
  /** False if the caller has never had a sandbox. It starts none. */
  hasWorkspace(caller: Caller): Promise<boolean>;
  /** As much as is known without reaching the sandbox. */
  describe(caller: Caller, workspace: string): Promise<Pick<JobSandbox, "workspace" | "description">>;
  throwawaySite(): Promise<Site>;
  /** Removes the caller's sandbox with all its files. Absent where the files are not ours to remove. */
  erase?(caller: Caller): Promise<void>;
  close(): Promise<void>;
}

/** A sandbox that can also run jobs. They need bash 3.2 or later and the POSIX utilities. */
export interface JobSandbox extends Sandbox {
  /** For the system prompt, such as "Linux, bash". */
  readonly description: string;
  /** A private folder that outlives this service. It exists, and can hold named pipes. */
  readonly jobsFolder: string;
  /** Starts a program that outlives this service, and sends its input later. The signal only stops the listening. */
  detach(argv: readonly string[], stdin: Promise<string>, signal: AbortSignal): Execution;
  /** What `sudo` is answered with, and so what is masked in a job's output. */
  readonly sudoPassword: string | undefined;
  /** Set on each process of a job. */
  readonly ulimits?: Ulimits;
  /** The same sandbox, which fails rather than start again. For tidying, which may follow its user's erasure. */
  readonly ifRunning?: JobSandbox;
  /** What the sandbox did to a job that has just vanished or ended, if it did anything. */
  findCause(ending: "lost" | "ended"): Promise<SandboxError | undefined>;
}

export interface Sandbox {
  /** Tells sandboxes apart: their paths may be the same. */
  readonly name: string;
  /** Relative paths start here. */
  readonly workspace: string;
  /** What `~` means. */
  readonly home: string;
  /** Where skills' files are put: outside the workspace, and open to the file tools for reading. */
  readonly skillsFolder: string;
  /** If set, the file tools go nowhere outside this folder, because nothing else would stop them. */
  readonly boundary?: string | undefined;
  /** Starts a program and streams its output. It is killed when the signal fires. */
  exec(argv: readonly string[], options?: ExecOptions): Execution;
  readonly files: Files;
}

export interface ExecOptions {
  /** The workspace by default. */
  readonly cwd?: string;
  readonly stdin?: string | Uint8Array;
  readonly signal?: AbortSignal | undefined;
}

export interface Execution {
  readonly stdout: AsyncIterable<Buffer>;
  /** Never rejects: a program that cannot start has code 127. */
  readonly exit: Promise<Exit>;
}

export interface Exit {
  readonly code: number;
  /** Only its start. */
  readonly stderr: string;
  /** The sandbox failed, and the program may or may not have run. Reading stdout throws this too. */
  readonly failure?: SandboxError;
}

/** Paths are absolute. Failures are errors with a system code, such as ENOENT. */
export interface Files {
  /** Follows links. Undefined if nothing is there. */
  stat(path: string): Promise<FileInfo | undefined>;
  /** Resolves links in as much of the path as exists. */
  realPath(path: string): Promise<string>;
  /** Fewer bytes come back only at the end of the file. */
  read(path: string, offset: number, maxBytes: number): Promise<Buffer>;
  /** Makes parents, keeps the mode, writes through links, and leaves the old content if it fails. */
  write(path: string, data: Uint8Array): Promise<void>;
  remove(path: string): Promise<void>;
  move(from: string, to: string): Promise<void>;
  list(path: string): Promise<string[]>;
}

export interface FileInfo {
  readonly kind: "file" | "folder" | "other";
  readonly size: number;
}

/** What a tool that acts in the sandbox is given. */
export interface SandboxContext extends ToolContext {
  readonly sandbox: Sandbox;
  /** Reports an absolute folder that the call used, so that its context file reaches the model. */
  touch(folder: string): void;
  /** The whole of a capped result, by the id in its `blob://` reference. Undefined if there is none. */
  readBlob(id: string): Promise<Buffer | undefined>;
}
