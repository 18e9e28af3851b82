import { invalid, messageOf } from "@nanohermes/platform/errors";
import { oneLine } from "@nanohermes/platform/text";
import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";

export interface ChangedFile {
  readonly path: string;
  /** Such as "added" or "renamed from a.ts". */
  readonly status: string;
  readonly hunks: readonly StructuredPatchHunk[];
  /** It has new content that is not text. */
  readonly isOpaque?: boolean;
}

function statusOf({ isCreate, isDelete, isRename, isBinary, oldMode, newMode }: StructuredPatch, from: string): string {
  const change = isCreate ? "added" : isDelete ? "removed" : isRename ? `renamed from ${from}` : "modified";
  const mode = oldMode && newMode && oldMode !== newMode && `mode ${oldMode} to ${newMode}`;
  return [change, isBinary && "binary", mode].filter(Boolean).join(", ");
}

export function readDiff(diff: string): ChangedFile[] {
  let patches: StructuredPatch[];
  try {
    // A diff that was saved on Windows has CRLF after its headers too.
    patches = parsePatch(diff.replaceAll("\r\n", "\n"));
  } catch (error) {
    throw invalid(`The diff is damaged: ${oneLine(messageOf(error), 200)}. Make it again with \`git diff\`.`);
  }
  const files = patches.flatMap((patch) => {
    const [from = "", to = ""] = [patch.oldFileName?.replace(/^a\//, ""), patch.newFileName?.replace(/^b\//, "")];
    const path = to === "/dev/null" ? from : to;
    return path ? { path, status: statusOf(patch, from), hunks: patch.hunks } : [];
  });
  if (files.length === 0) throw invalid("That is no unified diff. Make one with `git diff`.");
  return files;
}

/** For GitHub's `patch`, which has hunks and no headers. */
export const readHunks = (patch: string): StructuredPatchHunk[] => parsePatch(patch).flatMap(({ hunks }) => hunks);

/** GitHub takes a comment only on a line that the diff shows. */
export function showsLine({ hunks }: ChangedFile, line: number): boolean {
  return hunks.some(({ newStart, newLines }) => line >= newStart && line < newStart + newLines);
}

/** Models cannot count, so each line of the new file carries its number. */
function numbered({ lines, newStart }: StructuredPatchHunk): string[] {
  let next = newStart;
  return ["...", ...lines.map((line) => `${/^[-\\]/.test(line) ? "" : next++}\t${line}`)];
}

const headingOf = ({ path, status }: ChangedFile): string => `=== ${oneLine(path, 500)} (${oneLine(status, 600)})`;

/** The changes in pieces that a model can take. A file is split only if it is larger than a whole piece. */
export function inParts(files: readonly ChangedFile[], partChars: number, maxParts: number) {
  const parts = [""];
  const unread: string[] = [];
  for (const file of files) {
    const pieces = piecesOf(file, partChars);
    const [first = "", ...others] = pieces ?? [];
    const fits = (parts.at(-1) ?? "").length + first.length <= partChars;
    if (!pieces || parts.length + others.length + (fits ? 0 : 1) > maxParts) {
      unread.push(`${file.path} (too large for code_review.${pieces ? "max_parts" : "part_chars"})`);
      continue;
    }
    parts.push(`${fits ? parts.pop() : ""}${first}`, ...others);
  }
  return { parts: parts.filter(Boolean), unread };
}

/** Undefined if one line is longer than a piece. */
function piecesOf(file: ChangedFile, partChars: number): string[] | undefined {
  const heading = `${headingOf(file)}\n`;
  const pieces: string[] = [];
  let piece = heading;
  for (const line of file.hunks.flatMap(numbered)) {
    if (heading.length + line.length >= partChars) return undefined;
    if (piece.length + line.length >= partChars) {
      pieces.push(piece);
      piece = heading;
    }
    piece += `${line}\n`;
  }
  return [...pieces, piece];
}
