import { at } from "../../core/at.ts";

/** In a slice, in voxels: centres are at whole numbers. */
export type Point = readonly [x: number, y: number];
export type Polygon = readonly Point[];

/** In voxels. A hole may touch the contour around it, and rounding may then put it this far outside. */
const TOUCHING = 0.1;

const edgesOf = (polygon: Polygon): (readonly [Point, Point])[] =>
  polygon.map((from, i) => [from, at(polygon, (i + 1) % polygon.length)]);

/** Its sign tells which way the polygon runs. */
export const signedArea = (polygon: Polygon): number =>
  edgesOf(polygon).reduce((sum, [[x0, y0], [x1, y1]]) => sum + (x0 * y1 - x1 * y0) / 2, 0);

/** Where the outline crosses a row, from the left, and whether it goes down (1) or up (-1) there. */
function crossingsOf(edges: readonly (readonly [Point, Point])[], row: number): { x: number; turn: number }[] {
  return edges
    .filter(([from, to]) => from[1] > row !== to[1] > row)
    .map(([[x0, y0], [x1, y1]]) => ({ x: x0 + ((row - y0) * (x1 - x0)) / (y1 - y0), turn: Math.sign(y1 - y0) }))
    .sort((a, b) => a.x - b.x);
}

/**
 * Calls `visit` with each centre that the outline goes around, and how often it does. One on the line counts on two of
 * the four sides, so that the count is true to the area.
 */
export function eachCentreInside(polygon: Polygon, visit: (x: number, y: number, times: number) => void): void {
  const edges = edgesOf(polygon);
  const top = polygon.reduce((least, [, y]) => Math.min(least, y), Number.MAX_VALUE);
  const bottom = polygon.reduce((most, [, y]) => Math.max(most, y), -Number.MAX_VALUE);
  for (let y = Math.ceil(top); y <= bottom; y++) {
    const crossings = crossingsOf(edges, y);
    for (let i = 0, winding = 0; i + 1 < crossings.length; i++) {
      winding += at(crossings, i).turn;
      if (winding === 0) continue;
      for (let x = Math.ceil(at(crossings, i).x); x < at(crossings, i + 1).x; x++) visit(x, y, Math.abs(winding));
    }
  }
}

/** Calls `visit` with each centre on the outline of a polygon whose corners are centres. */
export function eachCentreOnLine(polygon: Polygon, visit: (x: number, y: number) => void): void {
  for (const [[x0, y0], [x1, y1]] of edgesOf(polygon)) {
    const steps = Math.max(1, Math.abs(x1 - x0), Math.abs(y1 - y0));
    for (let step = 0; step < steps; step++) {
      const [x, y] = [x0 + ((x1 - x0) * step) / steps, y0 + ((y1 - y0) * step) / steps];
      if (Number.isInteger(x) && Number.isInteger(y)) visit(x, y);
    }
  }
}

/** Whether all of one outline, looked at every half voxel, is inside another or on it. */
export function liesWithin(inner: Polygon, outer: Polygon): boolean {
  const edges = edgesOf(outer);
  const holds = (point: Point): boolean =>
    crossingsOf(edges, point[1]).filter(({ x }) => x <= point[0]).length % 2 === 1 ||
    edges.some(([from, to]) => distanceTo(point, from, to) <= TOUCHING);
  return edgesOf(inner).every(([[x0, y0], [x1, y1]]) => {
    const steps = Math.max(1, Math.ceil(2 * Math.hypot(x1 - x0, y1 - y0)));
    const shares = Array.from({ length: steps }, (_, step) => step / steps);
    return shares.every((share) => holds([x0 + share * (x1 - x0), y0 + share * (y1 - y0)]));
  });
}

function distanceTo([x, y]: Point, [x0, y0]: Point, [x1, y1]: Point): number {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const share = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(x - x0 - share * dx, y - y0 - share * dy);
}
