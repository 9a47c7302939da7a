// An option that is not ticked says nothing, so neither the form's words nor a model get to see it.

const BOX = /[☐□❏-❒\u{1f78e}-\u{1f793}☑☒⊠✓✔]|\[ ?[ _xX✓] ?\]|\[\]|(?<!\S)\( ?[ xX] ?\)(?!\S)/gu;
const TICK = /[☑☒⊠✓✔xX]/;

const blank = (words: string): string => " ".repeat(words.length);

function maskLine(line: string): string {
  const boxes = line.match(BOX);
  if (boxes === null) return line;
  const between = line.split(BOX);
  // In "Yes ☐ No ☒", each box follows its words.
  const followsWords = !/[\p{L}\d]/u.test(between.at(-1) ?? "");
  const isNoneTicked = boxes.every((box) => !TICK.test(box));
  const parts = between.map((words, i) => {
    const box = boxes[followsWords ? i : i - 1];
    if (i > 0) return box === undefined || TICK.test(box) ? words : words.replace(/^\s*[^\t]*/, blank);
    // The first words may be a question, or an option, or the one and then the other.
    if (isNoneTicked) return words.replace(/[^.;\d]*$/, blank);
    return box === undefined || TICK.test(box) ? words : words.replace(/(?<=[:?\t])[^:?\t]*$|\S+\s*$/, blank);
  });
  // A lone tick after a colon is the answer.
  const shown = (box: string, i: number): string =>
    TICK.test(box) && /:\s*$/.test(between[i] ?? "") && followsWords ? "+".padEnd(box.length) : blank(box);
  return parts.map((words, i) => words + shown(boxes[i] ?? "", i)).join("");
}

/** Offsets stay as they are. */
export const withoutUnticked = (text: string): string =>
  text.search(BOX) < 0 ? text : text.replace(/[^\r\n]+/g, maskLine);
