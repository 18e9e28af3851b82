import { invalid, RpcError } from "@nanohermes/platform/errors";
import type { Call } from "@nanohermes/platform/rpc";
import { oneLine } from "@nanohermes/platform/text";
import type { ReviewCodeRequest } from "@nanohermes/proto/tasks/v1/code_review_pb";
import type { Forge } from "../forge/deps.ts";
import { askModel, type Question, type Reply } from "./ask-model.ts";
import { type Finding, readFindings } from "./findings.ts";

export interface Reviewer {
  /** A model, or a program. */
  readonly uses: string;
  readonly name: string;
}

export interface Opinion {
  readonly name: string;
  readonly findings: Finding[];
  problem: string;
  inputTokens: number;
  outputTokens: number;
}

export function reviewersOf({ reviewers, dual }: ReviewCodeRequest, configured: readonly string[]): Reviewer[] {
  if (reviewers.length > 2 || reviewers.some((name) => !/^\S{1,200}$/.test(name))) {
    throw invalid("Name one reviewer or two: nanohermes, a model, claude-code or codex.");
  }
  const [first = "", named] = reviewers.length > 0 ? reviewers : configured;
  const second = named ?? (dual ? (configured.find((name) => name !== first) ?? first) : undefined);
  const other = second ? [{ uses: second, name: second === first ? `${second} (2)` : second }] : [];
  return [{ uses: first, name: first }, ...other];
}

async function ask({ platform, settings }: Forge, uses: string, question: Question, call: Call): Promise<Reply> {
  if (uses !== "claude-code" && uses !== "codex") return askModel(platform, uses, question, call);
  const { askProgram } = await import("./ask-program.ts");
  return askProgram(platform, uses, question, settings.code_review.timeout_seconds, call);
}

/** A reviewer that fails keeps what it had found by then. */
export async function opinionOf(
  forge: Forge,
  { uses, name }: Reviewer,
  questions: readonly Question[],
  paths: readonly string[],
  call: Call,
): Promise<Opinion> {
  const seconds = forge.settings.code_review.timeout_seconds;
  const late = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const signal = AbortSignal.any([late, ...(call.signal ? [call.signal] : [])]);
  const opinion: Opinion = { name, findings: [], problem: "", inputTokens: 0, outputTokens: 0 };
  for (const question of questions) {
    const reply = await ask(forge, uses, question, { caller: call.caller, signal }).catch((error: unknown): Reply => {
      if (late.aborted) return failure(`It took over ${seconds} s (code_review.timeout_seconds).`);
      if (signal.aborted || !(error instanceof RpcError)) throw error;
      return failure(error.message);
    });
    const findings = readFindings(reply.text, paths, name);
    opinion.findings.push(...(findings ?? []));
    opinion.inputTokens += reply.usage?.inputTokens ?? 0;
    opinion.outputTokens += reply.usage?.outputTokens ?? 0;
    opinion.problem = oneLine(reply.problem || (findings ? "" : `Its answer is not a review: ${reply.text}`), 400);
    if (opinion.problem) break;
  }
  return opinion;
}

const failure = (problem: string): Reply => ({ text: "", problem, usage: undefined });
