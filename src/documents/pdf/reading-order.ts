// Lines in the order in which they are read: a column of prose from top to bottom, and a table row by row.
import { at } from "../../core/at.ts";
import { tableText } from "../table-text.ts";
import { areApart, type Line, lineText, type Piece } from "./lines.ts";

/** A stretch of the page's width. */
type Band = Pick<Piece, "left" | "right">;

/** A column of prose has at least so many words in a usual line. */
const PROSE_WORDS = 4;
/** Rows of one table are no more than so many times the font's size apart. */
const FARTHEST_ROW = 4;

/** The stretches that pieces cover, from left to right, with empty gutters between them. */
function mergeBands(pieces: readonly Band[], size: number): Band[] {
  const bands: { left: number; right: number }[] = [];
  for (const { left, right } of pieces.toSorted((a, b) => a.left - b.left)) {
    const last = bands.at(-1);
    if (last && left - last.right < size / 2) last.right = Math.max(last.right, right);
    else bands.push({ left, right });
  }
  return bands;
}

/** The lines from `first` on that a gutter runs through, if the first two show one. */
function findColumns(lines: readonly Line[], first: number): { end: number; bands: Band[] } | undefined {
  const top = at(lines, first);
  const next = lines[first + 1];
  // Columns whose lines are not level take turns.
  const opening = top.pieces.length === 1 && next && next.y - top.y < Math.min(top.size, next.size) ? next.pieces : [];
  let bands = mergeBands([...top.pieces, ...opening], top.size);
  if (bands.length < 2) return undefined;
  let end = first + 1;
  for (let line = lines[end]; line; line = lines[++end]) {
    const above = at(lines, end - 1);
    const wider = mergeBands([...bands, ...line.pieces], line.size);
    const isAlone = line.pieces.length === 1 && areApart(above, line) && (lines[end + 1]?.pieces.length ?? 1) === 1;
    if (wider.length < bands.length || isAlone || line.y - above.y > FARTHEST_ROW * line.size) break;
    bands = wider;
  }
  return { end, bands };
}

const within = (line: Line, { left, right }: Band): Line => ({
  ...line,
  pieces: line.pieces.filter((piece) => piece.left >= left && piece.left <= right),
});

/** Sentences run on from line to line, where a table's cells each start afresh. */
export function isProse(texts: readonly string[]): boolean {
  const isWordy = (text: string): boolean => text.split(" ").length >= PROSE_WORDS && !text.endsWith(":");
  return texts.length > 1 && 2 * texts.filter(isWordy).length >= texts.length;
}

export const runsOn = (texts: readonly string[]): boolean =>
  texts.some((text, i) => i > 0 && /^\p{Ll}/u.test(text) && /[\p{L},-]$/u.test(at(texts, i - 1)));

/** A break after a hyphen stays, for `unwrap` to mend. */
export const joinCellLines = (cell: string): string => cell.replace(/(?<!\S-)\n/g, " ");

/** A line that leaves the first column empty, or goes on there in small letters, is the rest of the row above. */
function toRows(lines: readonly Line[], bands: readonly Band[]): string[][] {
  const rows: string[][] = [];
  for (const [i, line] of lines.entries()) {
    const cells = bands.map((band) => lineText(within(line, band)));
    const above = rows.at(-1);
    const [label = ""] = cells;
    const isWrapped = /^\p{Ll}/u.test(label) && /^\p{Lu}.*[^:]$/u.test(above?.[0] ?? "");
    const goesOn = above && !areApart(at(lines, i - 1), line) && (label === "" || isWrapped);
    if (!goesOn) rows.push(cells);
    else for (const [j, cell] of cells.entries()) above[j] = [above[j], cell].filter(Boolean).join("\n");
  }
  return rows.map((row) => row.map(joinCellLines));
}

function readColumns(lines: readonly Line[], bands: readonly Band[]): string {
  const columns = bands.map((band) =>
    lines.map((line) => within(line, band)).filter(({ pieces }) => pieces.length > 0),
  );
  const [leftmost = [], ...others] = columns.map((column) => column.map(lineText));
  const isLastLine = (column: readonly string[]): boolean =>
    /^\p{Ll}.* .*\.$/u.test(at(column, 0)) || (column.length === 1 && leftmost.length > 3);
  const areSentences = isProse(leftmost) && others.every((column) => isProse(column) || isLastLine(column));
  const isEveryLineASentence = leftmost.every((line) => line.endsWith("."));
  if (areSentences && (runsOn(leftmost) || isEveryLineASentence)) return columns.map(readInOrder).join("\n");
  return tableText(toRows(lines, bands));
}

/** A blank line parts paragraphs. */
export function readInOrder(lines: readonly Line[]): string {
  let text = "";
  for (let first = 0; first < lines.length; ) {
    const line = at(lines, first);
    const columns = findColumns(lines, first);
    const end = columns?.end ?? first + 1;
    if (first > 0) text += areApart(at(lines, first - 1), line) ? "\n\n" : "\n";
    text += columns && end > first + 1 ? readColumns(lines.slice(first, end), columns.bands) : lineText(line);
    first = end;
  }
  return text;
}
