// Cuts runs into messages. Sizes are those of the escaped text, with the marks that must be closed and opened again.
import type { TextFormat } from "../adapter.ts";
import { between, DIALECTS, has } from "./dialects.ts";
import type { Mark, Run } from "./runs.ts";

const WORD = /\n{1,2}|[ \t]{1,8}|[^ \t\n]+/g;
/** What shows as one character: a flag, or a letter or emoji with its modifiers. Intl.Segmenter is not linear. */
const CHARACTER = /\p{RI}{2}|.(?:\u200d.|\p{M}|\p{Emoji_Modifier}|[\u1160-\u11ff\u{e0020}-\u{e007f}]){0,10}/gsu;
/** No escape makes a character longer than this. */
export const MOST_GROWTH = 8;

export const sizeOf = (text: string, { unit }: TextFormat) => (unit === "utf8" ? Buffer.byteLength(text) : text.length);

/** Each list is the words of one message. */
export function split(runs: readonly Run[], format: TextFormat): Run[][] {
  const words = runs.flatMap((run) => wordsOf(run, format));
  const messages: Run[][] = [];
  let start = 0;
  while (start < words.length) {
    if (isDroppedAtStart(words[start] as Run)) {
      start++;
      continue;
    }
    const end = endOfMessage(words, start, format);
    const message = words.slice(start, end);
    while (message.at(-1)?.text.trim() === "") message.pop();
    if (message.length > 0) messages.push(message);
    start = end;
  }
  return messages;
}

/** Code keeps its indentation. */
const isDroppedAtStart = ({ text, marks }: Run) => (has(marks, "block") ? text[0] === "\n" : text.trim() === "");

function wordsOf({ text, marks }: Run, format: TextFormat): Run[] {
  // In most dialects, emphasis cannot span lines.
  const lineMarks = marks.filter((mark: Mark) => mark.kind === "block" || mark.kind === "quote");
  return (text.match(WORD) ?? []).flatMap((word) => {
    if (word[0] === "\n") return { text: word, marks: lineMarks };
    if (sizeOf(word, format) * MOST_GROWTH * 2 <= format.maxLength) return { text: word, marks };
    return (word.match(CHARACTER) ?? []).map((character) => ({ text: character, marks }));
  });
}

/** How good it is to end a message just before `word`. */
function meritOfCut(previous: Run, word: Run): number {
  if (word.text[0] === "\n") return has(word.marks, "block") ? 2 : 2 + word.text.length;
  return word.text[0] === " " || /[。！？，；]$/.test(previous.text) ? 1 : 0;
}

/** The best cut in the second half of what fits. So no word is measured more than a few times. */
function endOfMessage(words: readonly Run[], start: number, format: TextFormat): number {
  const versions = [DIALECTS[format.markup], DIALECTS.plain].map((dialect) => ({ dialect, size: 0 }));
  let best = { end: start + 1, merit: 0 };
  let previous: Run = { text: "", marks: [] };
  let fullest = 0;
  let marks = 0;
  for (let index = start; index < words.length; index++) {
    const word = words[index] as Run;
    const isHalfFull = fullest * 2 >= format.maxLength || marks * 2 >= (format.maxMarks ?? Number.POSITIVE_INFINITY);
    const merit = isHalfFull ? meritOfCut(previous, word) : 0;
    if (index > start && merit >= best.merit) best = { end: index, merit };
    marks += word.marks.filter((mark, depth) => mark !== previous.marks[depth]).length;
    if (format.maxMarks && marks > format.maxMarks) return best.end;
    for (const version of versions) {
      const { dialect } = version;
      version.size += sizeOf(
        between(dialect, previous.marks, word.marks) + dialect.escape(word.text, word.marks),
        format,
      );
      const closed = version.size + sizeOf(between(dialect, word.marks, []), format);
      if (closed > format.maxLength) return best.end;
      fullest = Math.max(fullest, closed);
    }
    previous = word;
  }
  return words.length;
}
