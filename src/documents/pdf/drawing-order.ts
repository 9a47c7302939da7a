// Most programs draw a column, or a table's cell, whole before the next. That shows what belongs together where the
// places alone don't: lines that are not level, a narrow gutter, a cell that is centred in its row. Other programs draw
// in any order, so it is believed only where the words run on.
import { at } from "../../core/at.ts";
import type { Glyph } from "./glyphs.ts";
import { findLines, isInked, lineText, PIECE_GAP } from "./lines.ts";
import { isProse, joinCellLines, runsOn } from "./reading-order.ts";

/** Glyphs that were drawn one after the other along a line. */
interface Stroke {
  readonly glyphs: Glyph[];
  readonly left: number;
  right: number;
  readonly y: number;
  readonly size: number;
}

/** The lines of one cell are no more than so many times the font's size apart. */
const LINE_SPACING = 1.6;

function findStrokes(glyphs: readonly Glyph[]): Stroke[] {
  const strokes: Stroke[] = [];
  for (const glyph of glyphs) {
    const { x, y, width, size } = glyph;
    const last = strokes.at(-1);
    if (last && Math.abs(y - last.y) < last.size / 2 && x >= last.left && x - last.right <= PIECE_GAP * size) {
      last.glyphs.push(glyph);
      if (isInked(glyph)) last.right = Math.max(last.right, x + width);
    } else if (isInked(glyph)) strokes.push({ glyphs: [glyph], left: x, right: x + width, y, size });
  }
  return strokes;
}

const glyphsOf = (strokes: readonly Stroke[]): Glyph[] => strokes.flatMap(({ glyphs }) => glyphs);
const textsOf = (strokes: readonly Stroke[]): string[] => findLines(glyphsOf(strokes)).map(lineText);

/** The column of prose that starts at this stroke, if one to its left has just ended. */
function findNextColumn(strokes: readonly Stroke[], first: number): Stroke[] | undefined {
  const top = at(strokes, first);
  if (at(strokes, first - 1).y - top.y < 2 * top.size) return undefined;
  const start = strokes.findLastIndex(({ right, y }, i) => i < first && (right > top.left || y < top.y - 2 * top.size));
  const earlier = textsOf(strokes.slice(start + 1, first));
  if (!isProse(earlier) || !runsOn(earlier)) return undefined;
  const gutter = strokes.slice(start + 1, first).reduce((most, { right }) => Math.max(most, right), 0);
  const end = strokes.findIndex(({ left }, i) => i > first && left < gutter);
  const column = strokes.slice(first, end < 0 ? undefined : end);
  return isProse(textsOf(column)) ? column : undefined;
}

function splitColumns(strokes: readonly Stroke[]): (readonly Stroke[])[] {
  for (let first = 1; first < strokes.length; first++) {
    const column = findNextColumn(strokes, first);
    if (column === undefined) continue;
    const bottom = column.reduce((lowest, { y }) => Math.max(lowest, y), at(strokes, first - 1).y);
    const rest = strokes.toSpliced(first, column.length);
    return [rest.filter(({ y }) => y <= bottom), column, rest.filter(({ y }) => y > bottom)].flatMap(splitColumns);
  }
  return [strokes];
}

type Cell = Stroke[];

function findCells(strokes: readonly Stroke[]): Cell[] {
  const cells: Cell[] = [];
  for (const stroke of strokes) {
    const { left, right, y, size } = stroke;
    const above = cells.at(-1)?.at(-1);
    const isUnder = above !== undefined && y - above.y > size / 2 && y - above.y <= LINE_SPACING * size;
    const isInLine =
      isUnder && (Math.abs(left - above.left) < size || Math.abs(left + right - above.left - above.right) < size);
    if (isInLine) cells.at(-1)?.push(stroke);
    else cells.push([stroke]);
  }
  return cells;
}

const lastOf = (cell: Cell): Stroke => at(cell, cell.length - 1);
const rightOf = (cell: Cell): number => cell.reduce((most, { right }) => Math.max(most, right), 0);

const isBeside = (before: Cell, cell: Cell): boolean =>
  at(cell, 0).left > rightOf(before) && at(cell, 0).y <= lastOf(before).y + 1 && at(before, 0).y <= lastOf(cell).y + 1;

/** One label or value, and not a column of them. */
function isOnePhrase(cell: Cell): boolean {
  const [first = "", ...more] = textsOf(cell);
  return more.length === 0 || (!/^\p{Ll}/u.test(first) && more.every((line) => /^(?:\p{Ll}{2}|\()/u.test(line)));
}

/** Each cell of a row becomes one glyph, on the row's first line. */
function levelRow(row: readonly Cell[]): Glyph[] {
  const [label = [], value = []] = row;
  const areTwoLists = label.length === value.length && !isOnePhrase(value) && !runsOn(textsOf(value));
  if (row.length < 2 || row.every(({ length }) => length === 1) || !isOnePhrase(label) || areTwoLists)
    return glyphsOf(row.flat());
  const y = Math.min(...row.map((cell) => at(cell, 0).y));
  return row.map((cell) => {
    const { left: x, size } = at(cell, 0);
    const text = joinCellLines(textsOf(cell).join("\n"));
    return { text, x, y, width: rightOf(cell) - x, size, turns: 0 };
  });
}

/** In a tight table, a label hangs under the rows above it. Its value doesn't reach up to those. */
function partFromRowsAbove(stack: Cell, value: Cell): Cell[] {
  const start = stack.findLastIndex(({ glyphs }) => !/^[\p{Ll}(]/u.test(at(glyphs, 0).text));
  const [above, label] = [stack.slice(0, start), stack.slice(start)];
  return start > 0 && isBeside(label, value) && at(value, 0).y > lastOf(above).y + 1 ? [above, label] : [stack];
}

function levelCells(strokes: readonly Stroke[]): Glyph[] {
  const rows: Cell[][] = [];
  for (const cell of findCells(strokes)) {
    const [label, ...values] = rows.at(-1) ?? [];
    if (label && values.length === 0) rows.splice(-1, 1, ...partFromRowsAbove(label, cell).map((own) => [own]));
    const before = rows.at(-1)?.at(-1);
    if (before && isBeside(before, cell)) rows.at(-1)?.push(cell);
    else rows.push([cell]);
  }
  return rows.flatMap(levelRow);
}

/** The parts of a page that are read one after the other. */
export const findSections = (glyphs: readonly Glyph[]): Glyph[][] => splitColumns(findStrokes(glyphs)).map(levelCells);

/** Puts a glyph that is no part of the drawing beside the nearest that is. */
export function insertBeside(glyphs: Glyph[], added: Glyph): void {
  const distances = glyphs.map(({ x, y }) => Math.abs(x - added.x) + 100 * Math.abs(y - added.y));
  const nearest = distances.reduce((best, distance, i) => (distance < at(distances, best) ? i : best), 0);
  glyphs.splice(nearest + Number((glyphs[nearest]?.x ?? 0) < added.x), 0, added);
}
