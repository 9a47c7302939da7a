import { at } from "../../core/at.ts";
import type { Axis, Triple } from "../grid.ts";

/**
 * The longest distances between a mask's mesh vertices: of all, and of those that share each coordinate. The mask has
 * an empty voxel on every side. Only corners of a convex hull can be furthest apart, so only those are compared.
 */
export function diametersOf(inside: Uint8Array, size: Triple, spacing: Triple): { all: number; inPlane: Triple } {
  const vertices = verticesOf(inside, size);
  const hulls = [
    hullsOf(vertices, size, 0, 1, 2),
    hullsOf(vertices, size, 1, 2, 0),
    hullsOf(vertices, size, 2, 0, 1),
  ] as const;
  const longest = (points: readonly number[]): number => {
    const [xs, ys, zs] = [coordinates(points, 0), coordinates(points, 1), coordinates(points, 2)];
    let most = 0;
    for (let i = 0; i < points.length; i++) {
      const [x, y, z] = [xs[i] ?? 0, ys[i] ?? 0, zs[i] ?? 0];
      for (let j = 0; j < i; j++) {
        const square = (x - (xs[j] ?? 0)) ** 2 + (y - (ys[j] ?? 0)) ** 2 + (z - (zs[j] ?? 0)) ** 2;
        if (square > most) most = square;
      }
    }
    return Math.sqrt(most);
  };
  function coordinates(points: readonly number[], axis: Axis): Float64Array {
    return new Float64Array(points.map((point) => ((vertices[point + axis] ?? 0) * spacing[axis]) / 2));
  }
  const inPlane = (axis: Axis): number => Math.max(...hulls[axis].map(longest));
  // A corner of the whole hull is one in each of its three planes too.
  const [second, third] = [new Set(hulls[1].flat()), new Set(hulls[2].flat())];
  const corners = [...new Set(hulls[0].flat())].filter((point) => second.has(point) && third.has(point));
  return { all: longest(corners), inPlane: [inPlane(0), inPlane(1), inPlane(2)] };
}

/** The midpoints between an inside and an outside voxel, three numbers each, in half voxels. */
function verticesOf(inside: Uint8Array, [width, height, depth]: Triple): number[] {
  const vertices: number[] = [];
  for (let z = 0; z + 1 < depth; z++) {
    for (let y = 0; y + 1 < height; y++) {
      for (let x = 0, i = (z * height + y) * width; x + 1 < width; x++, i++) {
        const here = inside[i];
        if (here !== inside[i + 1]) vertices.push(2 * x + 1, 2 * y, 2 * z);
        if (here !== inside[i + width]) vertices.push(2 * x, 2 * y + 1, 2 * z);
        if (here !== inside[i + width * height]) vertices.push(2 * x, 2 * y, 2 * z + 1);
      }
    }
  }
  return vertices;
}

/** For each plane across one axis, the corners of its vertices' convex hull, by where they start in `vertices`. */
function hullsOf(vertices: readonly number[], size: Triple, across: Axis, rows: Axis, along: Axis): number[][] {
  const height = 2 * size[rows];
  // Only the first and last vertex of a row can be corners, and the vertices of a row come in its order.
  const [firsts, lasts] = [
    new Int32Array(2 * size[across] * height).fill(-1),
    new Int32Array(2 * size[across] * height).fill(-1),
  ];
  for (let point = 0; point < vertices.length; point += 3) {
    const row = (vertices[point + across] ?? 0) * height + (vertices[point + rows] ?? 0);
    if (firsts[row] === -1) firsts[row] = point;
    lasts[row] = point;
  }
  const step = (from: number, to: number, axis: Axis): number =>
    (vertices[to + axis] ?? 0) - (vertices[from + axis] ?? 0);
  function side(points: Int32Array, sign: 1 | -1): number[] {
    const chain: number[] = [];
    for (const point of points) {
      if (point < 0) continue;
      while (chain.length > 1) {
        const [a, b] = [at(chain, chain.length - 2), at(chain, chain.length - 1)];
        if (sign * (step(a, b, rows) * step(a, point, along) - step(a, b, along) * step(a, point, rows)) > 0) break;
        chain.pop();
      }
      chain.push(point);
    }
    return chain;
  }
  return Array.from({ length: 2 * size[across] }, (_, plane) => {
    const [from, to] = [plane * height, (plane + 1) * height];
    return [...side(firsts.subarray(from, to), 1), ...side(lasts.subarray(from, to), -1)];
  });
}
