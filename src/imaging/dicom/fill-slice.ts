import { eachCentreInside, eachCentreOnLine, liesWithin, type Polygon, signedArea } from "./polygon.ts";

export interface Outline {
  readonly polygon: Polygon;
  /** It joins the centres of a mask's outermost voxels, so those on the line are inside, even around a hole. */
  readonly traced: boolean;
  /** Its file asks that it cancel what it overlaps. */
  readonly xor: boolean;
}

export interface FilledSlice {
  /** Row after row. */
  readonly inside: Uint8Array;
  /** Whether some voxel is in contours that cross each other, or is gone around twice by one. */
  readonly crossed: boolean;
  readonly looped: boolean;
  /** How many voxels are inside only because they are on a traced line. */
  readonly onLine: number;
}

/** A slice's voxels from the column `left` and the row `top` on. */
export interface Window {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** Fills one slice's contours. One that lies within another is a hole in it, and those that cross are joined. */
export function fillSlice(outlines: readonly Outline[], { left, top, width, height }: Window): FilledSlice {
  const placeOf = (x: number, y: number): number[] =>
    x < left || y < top || x >= left + width || y >= top + height ? [] : [(y - top) * width + x - left];
  let looped = false;
  const filled = outlines.map((outline) => {
    const voxels: number[] = [];
    eachCentreInside(outline.polygon, (x, y, times) => {
      if (times % 2 === 1) voxels.push(...placeOf(x, y));
      else looped = true;
    });
    return { ...outline, voxels, area: signedArea(outline.polygon) };
  });

  const odd = new Uint8Array(width * height);
  for (const { voxels } of filled) for (const voxel of voxels) odd[voxel] = 1 - (odd[voxel] ?? 0);
  const inside = outlines.some(({ xor }) => xor) ? odd : joined(filled, odd.length);
  const crossed = inside.some((value, voxel) => value !== odd[voxel]);

  let onLine = 0;
  for (const { polygon } of outlines.filter(({ traced }) => traced)) {
    eachCentreOnLine(polygon, (x, y) => {
      for (const voxel of placeOf(x, y)) {
        onLine += 1 - (inside[voxel] ?? 0);
        inside[voxel] = 1;
      }
    });
  }
  return { inside, crossed, looped, onLine };
}

interface Filled extends Outline {
  readonly voxels: readonly number[];
  readonly area: number;
}

/** The union of the solid contours, each without its own holes. */
function joined(filled: readonly Filled[], length: number): Uint8Array {
  const nested: { own: Filled; depth: number; holes: Filled[] }[] = [];
  for (const own of filled.toSorted((a, b) => Math.abs(b.area) - Math.abs(a.area))) {
    const around = nested.filter((outer) => encloses(outer.own, own));
    const depth = Math.max(-1, ...around.map((outer) => outer.depth)) + 1;
    for (const outer of around) if (outer.depth === depth - 1) outer.holes.push(own);
    nested.push({ own, depth, holes: [] });
  }
  const inside = new Uint8Array(length);
  for (const { own, holes } of nested.filter(({ depth }) => depth % 2 === 0)) {
    const hollow = new Set(holes.flatMap(({ voxels }) => voxels));
    for (const voxel of own.voxels) if (!hollow.has(voxel)) inside[voxel] = 1;
  }
  return inside;
}

function encloses(outer: Filled, inner: Filled): boolean {
  if (!liesWithin(inner.polygon, outer.polygon)) return false;
  // One line drawn twice is no hole. But a wall one voxel thick is traced once each way, along the same centres.
  return !liesWithin(outer.polygon, inner.polygon) || (inner.traced && inner.area * outer.area < 0);
}
