import { basename } from "node:path";
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { checkedGrid } from "../formats/raw.ts";
import { dot, type Grid, lengthOf, locator, minus, misfit } from "../grid.ts";
import type { Frame } from "./frames.ts";

/** How far a slice may be from its place in an even stack, as a share of the spacing. Scanners round their positions. */
const TOLERANCE = 0.1;

export const heightOf = (frame: Frame, { axes }: Grid): number => dot(frame.grid.origin, axes[2]);

export function checkAlike(frames: readonly Frame[], name: string): void {
  const first = at(frames, 0);
  const flat = ({ grid }: Frame): Grid => ({
    ...grid,
    origin: [0, 0, 0],
    spacing: [grid.spacing[0], grid.spacing[1], 1],
  });
  const odd = frames.find((frame) => misfit(flat(frame), flat(first)) > TOLERANCE);
  if (odd)
    throw new InputError(
      `${name} has slices of different sizes, spacings or directions, such as ${basename(first.path)} and ${basename(odd.path)}.`,
    );
}

/** Puts slices in order, and refuses any that don't make one even, straight stack. */
export function stackOf(unsorted: readonly Frame[], name: string): { frames: Frame[]; grid: Grid } {
  checkAlike(unsorted, name);
  const { grid: plane } = at(unsorted, 0);
  const frames = unsorted.toSorted((a, b) => heightOf(a, plane) - heightOf(b, plane));
  const heights = frames.map((frame) => heightOf(frame, plane));
  const gaps = heights.slice(1).map((height, i) => height - at(heights, i));
  if (gaps.length === 0)
    throw new InputError(`${name} is a single slice. Name the folder that holds the whole series.`);
  const mm = (length: number): string => `${Number(length.toFixed(3))} mm`;
  const pair = (i: number): string => `${basename(at(frames, i).path)} and ${basename(at(frames, i + 1).path)}`;

  const doubled = gaps.findIndex((gap) => gap < 0.01);
  if (doubled >= 0)
    throw new InputError(
      `${name} has a doubled slice at ${mm(at(heights, doubled))}: ${pair(doubled)}. Remove the copy, or put each phase in a folder of its own.`,
    );
  const sortedGaps = gaps.toSorted((a, b) => a - b);
  const usual = at(sortedGaps, (gaps.length - 1) >> 1);
  const [first, last] = [at(frames, 0).grid, at(frames, gaps.length).grid];
  const spacing = lengthOf(minus(last.origin, first.origin)) / gaps.length;
  const grid = checkedGrid(
    {
      ...first,
      size: [first.size[0], first.size[1], frames.length],
      spacing: [first.spacing[0], first.spacing[1], spacing],
    },
    name,
  );
  const locate = locator(grid);
  const places = frames.map((frame) => locate(frame.grid.origin));
  if (places.some(([x, y]) => Math.hypot(x, y) > 0.5))
    throw new InputError(
      `${name} has slices that are shifted against each other, as with a tilted gantry. Resample it to a straight grid first.`,
    );
  if (places.every(([, , z], i) => Math.abs(z - i) <= TOLERANCE)) return { frames, grid };

  const worst = gaps.reduce((best, gap, i) => (Math.abs(gap - usual) > Math.abs(at(gaps, best) - usual) ? i : best), 0);
  const steps = at(gaps, worst) / usual;
  const where = `those at ${mm(at(heights, worst))} and ${mm(at(heights, worst + 1))} (${pair(worst)}) are ${mm(at(gaps, worst))} apart, and most are ${mm(usual)}`;
  throw new InputError(
    steps > 1.5 && Math.abs(steps - Math.round(steps)) < 2 * TOLERANCE
      ? `${name} has a missing slice: ${where}. Copy or export the series again.`
      : `${name} has uneven spacing between its slices: ${where}. Resample it to an even grid first.`,
  );
}
