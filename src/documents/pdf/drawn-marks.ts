// Tick boxes and strokes through words that are drawn as lines, and not as characters.
import { TICKED, UNTICKED } from "../symbols.ts";
import { insertBeside } from "./drawing-order.ts";
import type { Glyph, Shape } from "./glyphs.ts";
import { isInked } from "./lines.ts";

/** In points. */
const [BOX_SIDE, THICKEST_STROKE] = [{ least: 6, most: 18 }, 1.6];
/** How far above the baseline a stroke goes through a word, as a share of the font's size. */
const THROUGH = { from: 0.2, to: 0.45 };
/** A page with more such shapes is a chart or a map. */
const MOST_SHAPES = 3000;

const widthOf = ({ left, right }: Shape): number => right - left;
const heightOf = ({ top, bottom }: Shape): number => bottom - top;

function findStruck(glyphs: readonly Glyph[], line: Shape): Glyph[] {
  const middle = (line.top + line.bottom) / 2;
  const struck = glyphs.filter(({ x, y, width, size }) => {
    const rise = (y - middle) / size;
    return rise > THROUGH.from && rise < THROUGH.to && x + width / 2 > line.left && x + width / 2 < line.right;
  });
  // A rule of a table, or a line to write on, is far longer than any words that it meets.
  return struck.filter(isInked).reduce((sum, { width }) => sum + width, 0) > widthOf(line) / 2 ? struck : [];
}

const isSquare = (shape: Shape): boolean =>
  widthOf(shape) >= BOX_SIDE.least && Math.abs(widthOf(shape) - heightOf(shape)) < widthOf(shape) / 5 && !shape.isTick;

const liesIn = (box: Shape, x: number, y: number): boolean =>
  x > box.left && x < box.right && y > box.top && y < box.bottom;

/** `alike` are the small shapes that have their centres in it, itself among them. */
function addBox(glyphs: Glyph[], box: Shape, alike: readonly Shape[]): void {
  const side = widthOf(box);
  const inside = glyphs.filter(
    (glyph) => isInked(glyph) && liesIn(box, glyph.x + glyph.width / 2, glyph.y - glyph.size / 3),
  );
  if (inside.some(({ text }) => !/^\s*[xX✓✔✗✘]\s*$/.test(text))) return;
  const isTicked = inside.length > 0 || alike.some((own) => own.isTick || widthOf(own) < 0.7 * side);
  const words = glyphs.find(
    (glyph) =>
      isInked(glyph) &&
      !inside.includes(glyph) &&
      Math.abs(glyph.y - box.bottom) < glyph.size / 2 &&
      side > glyph.size / 2,
  );
  // A filled square with no outline is a bullet.
  if (words === undefined || !(isTicked || alike.some(({ isOutline }) => isOutline))) return;
  for (const glyph of inside) glyphs.splice(glyphs.indexOf(glyph), 1);
  insertBeside(glyphs, { ...words, text: ` ${isTicked ? TICKED : UNTICKED} `, x: box.left, width: side });
}

export function withDrawnMarks(drawn: readonly Glyph[], shapes: readonly Shape[]): Glyph[] {
  const lines = shapes.filter((shape) => heightOf(shape) <= THICKEST_STROKE && widthOf(shape) >= BOX_SIDE.least);
  const small = shapes.filter((shape) => Math.max(widthOf(shape), heightOf(shape)) <= BOX_SIDE.most);
  if (lines.length + small.length > MOST_SHAPES) return [...drawn];
  const struck = new Set(lines.flatMap((line) => findStruck(drawn, line)));
  const glyphs = drawn.filter((glyph) => !struck.has(glyph));
  const seen = new Set<Shape>();
  for (const box of small.filter(isSquare).sort((a, b) => widthOf(b) - widthOf(a))) {
    if (seen.has(box)) continue;
    const alike = small.filter(({ left, right, top, bottom }) => liesIn(box, (left + right) / 2, (top + bottom) / 2));
    for (const shape of alike) seen.add(shape);
    addBox(glyphs, box, alike);
  }
  return glyphs;
}
