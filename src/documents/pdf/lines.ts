// From glyphs to lines, each in the pieces that wide gaps part it into. Distances are shares of the font's size.
import { at } from "../../core/at.ts";
import { raised } from "../symbols.ts";
import type { Glyph } from "./glyphs.ts";

export interface Piece {
  readonly text: string;
  readonly left: number;
  readonly right: number;
}

export interface Line {
  readonly pieces: readonly Piece[];
  readonly y: number;
  readonly size: number;
}

/** Baselines this near are one line's, with its superscripts. */
const SAME_LINE = 0.55;
/** Bold is sometimes made by drawing a glyph again, this near to itself. */
const OVERPRINT = 0.12;
const WORD_GAP = 0.15;
export const PIECE_GAP = 1.2;
const SUPERSCRIPT = { size: 0.85, rise: 0.2 };

const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
const gapBetween = (before: Glyph, after: Glyph): number => after.x - before.x - before.width;
export const isInked = ({ text }: Glyph): boolean => text.trim() !== "";

function withoutOverprints(glyphs: readonly Glyph[]): Glyph[] {
  const isCopy = (copy: Glyph, own: Glyph): boolean =>
    own.text === copy.text && Math.hypot(copy.x - own.x, copy.y - own.y) < OVERPRINT * copy.size;
  return glyphs.filter((glyph, i) => !glyphs.slice(Math.max(0, i - 4), i).some((earlier) => isCopy(glyph, earlier)));
}

/** Letters that are placed one by one may all stand apart. Digits that do may be numbers of their own. */
function measureTracking(glyphs: readonly Glyph[]): number {
  const gaps = glyphs.flatMap((glyph, i) => {
    const before = glyphs[i - 1];
    return before && /^\p{Ll}{2}$|^\p{Lu}{2}$/u.test(before.text + glyph.text) ? gapBetween(before, glyph) : [];
  });
  return gaps.length >= 4 ? Math.max(0, median(gaps)) : 0;
}

function spell(glyphs: readonly Glyph[], { y, size }: Omit<Line, "pieces">): string {
  const tracking = measureTracking(glyphs);
  const isRaised = (glyph: Glyph): boolean =>
    glyph.size < SUPERSCRIPT.size * size && y - glyph.y > SUPERSCRIPT.rise * size;
  let text = "";
  let above = "";
  for (const [i, glyph] of glyphs.entries()) {
    const before = glyphs[i - 1];
    const space = before && gapBetween(before, glyph) > tracking + WORD_GAP * glyph.size ? " " : "";
    if (isRaised(glyph)) above += space + glyph.text;
    else {
      text += raised(above) + space + glyph.text;
      above = "";
    }
  }
  return (text + raised(above)).replace(/ +/g, " ").trim();
}

function toLine(unsorted: readonly Glyph[]): Line {
  const glyphs = withoutOverprints(unsorted.toSorted((a, b) => a.x - b.x));
  const inked = glyphs.filter(isInked);
  const usual = { y: median(inked.map(({ y }) => y)), size: median(inked.map(({ size }) => size)) };
  const groups: { glyphs: Glyph[]; right: number }[] = [];
  for (const glyph of glyphs) {
    const group = groups.at(-1);
    const isNear = group !== undefined && glyph.x - group.right <= PIECE_GAP * usual.size;
    if (isNear) group.glyphs.push(glyph);
    if (!isInked(glyph)) continue;
    if (isNear) group.right = Math.max(group.right, glyph.x + glyph.width);
    else groups.push({ glyphs: [glyph], right: glyph.x + glyph.width });
  }
  const pieces = groups.map(({ glyphs: own, right }) => ({ text: spell(own, usual), left: at(own, 0).x, right }));
  return { ...usual, pieces };
}

/** From the top down. */
export function findLines(glyphs: readonly Glyph[]): Line[] {
  const rows: { glyphs: Glyph[]; largest: Glyph }[] = [];
  for (const glyph of glyphs.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    const reach = row
      ? SAME_LINE * Math.min(Math.max(glyph.size, row.largest.size), 1.6 * Math.min(glyph.size, row.largest.size))
      : 0;
    if (row && glyph.y - row.largest.y <= reach) {
      row.glyphs.push(glyph);
      if (glyph.size > row.largest.size) row.largest = glyph;
    } else rows.push({ glyphs: [glyph], largest: glyph });
  }
  return rows.map((row) => toLine(row.glyphs)).filter(({ pieces }) => pieces.length > 0);
}

export const lineText = ({ pieces }: Line): string => pieces.map(({ text }) => text).join("\t");

/** Whether more than a line's usual spacing lies between two lines. */
export const areApart = (above: Line, below: Line): boolean =>
  below.y - above.y > 1.75 * Math.max(above.size, below.size);
