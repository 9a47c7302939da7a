import { type Axis, type Triple, triple } from "../grid.ts";

/** A mesh's vertices, three numbers each, in half voxels. A point is where one of them starts. */
type Vertices = readonly number[];

const IN_ALL_PLANES = 0b111;

/**
 * The longest distances between a mask's mesh vertices: of all, and of those that share each coordinate. The mask has
 * an empty voxel on every side. Only corners of a convex hull can be furthest apart, so only those are compared.
 */
export function diametersOf(inside: Uint8Array, size: Triple, spacing: Triple): { all: number; inPlane: Triple } {
  const vertices = verticesOf(inside, size);
  const steps = Float64Array.from(spacing, (length) => length / 2);
  // A bit for each of a point's three planes in which it is a corner. A corner of the whole hull is one in each.
  const planes = new Uint8Array(vertices.length);
  const corners: number[] = [];
  const inPlane = triple((axis) => {
    let most = 0;
    for (const hull of hullsOf(vertices, size, axis)) {
      most = Math.max(most, longestAmong(hull, vertices, steps));
      for (let i = 0; i < hull.length; i++) {
        const point = hull[i] ?? 0;
        planes[point] = (planes[point] ?? 0) | (1 << axis);
        if (planes[point] === IN_ALL_PLANES) corners.push(point);
      }
    }
    return most;
  });
  return { all: longestAmong(corners, vertices, steps), inPlane };
}

function longestAmong(points: readonly number[], vertices: Vertices, steps: Float64Array): number {
  let most = 0;
  for (let i = 1; i < points.length; i++) {
    const a = points[i] ?? 0;
    for (let j = 0; j < i; j++) {
      const b = points[j] ?? 0;
      const x = ((vertices[a] ?? 0) - (vertices[b] ?? 0)) * (steps[0] ?? 0);
      const y = ((vertices[a + 1] ?? 0) - (vertices[b + 1] ?? 0)) * (steps[1] ?? 0);
      const z = ((vertices[a + 2] ?? 0) - (vertices[b + 2] ?? 0)) * (steps[2] ?? 0);
      const square = x * x + y * y + z * z;
      if (square > most) most = square;
    }
  }
  return Math.sqrt(most);
}

/** The midpoints between an inside and an outside voxel. */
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

/** For each plane across one axis, the corners of its vertices' convex hull. */
function hullsOf(vertices: Vertices, size: Triple, across: Axis): number[][] {
  const [rows, along] = [(across + 1) % 3, (across + 2) % 3];
  const height = 2 * (size[rows] ?? 0);
  // Only the first and last vertex of a row can be corners, and the vertices of a row come in its order.
  const firsts = new Int32Array(2 * size[across] * height).fill(-1);
  const lasts = firsts.slice();
  for (let point = 0; point < vertices.length; point += 3) {
    const row = (vertices[point + across] ?? 0) * height + (vertices[point + rows] ?? 0);
    if (firsts[row] === -1) firsts[row] = point;
    lasts[row] = point;
  }
  return Array.from({ length: 2 * size[across] }, (_, plane) => {
    const sideOf = (ends: Int32Array, sign: 1 | -1): number[] =>
      chainOf(ends.subarray(plane * height, (plane + 1) * height), vertices, rows, along, sign);
    return sideOf(firsts, 1).concat(sideOf(lasts, -1));
  });
}

/** Those of the rows' ends at which the outline turns one way. An empty row has -1. */
function chainOf(ends: Int32Array, vertices: Vertices, rows: number, along: number, sign: 1 | -1): number[] {
  const chain: number[] = [];
  for (let row = 0; row < ends.length; row++) {
    const point = ends[row] ?? -1;
    if (point < 0) continue;
    while (chain.length > 1) {
      const a = chain[chain.length - 2] ?? 0;
      const b = chain[chain.length - 1] ?? 0;
      const top = vertices[a + rows] ?? 0;
      const left = vertices[a + along] ?? 0;
      const outward = ((vertices[b + rows] ?? 0) - top) * ((vertices[point + along] ?? 0) - left);
      const inward = ((vertices[b + along] ?? 0) - left) * (row - top);
      if (sign > 0 ? outward > inward : outward < inward) break;
      chain.pop();
    }
    chain.push(point);
  }
  return chain;
}
