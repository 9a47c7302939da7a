import { at } from "../../core/at.ts";
import { cross, dot, lengthOf, minus, type Triple, triple } from "../grid.ts";
import { CORNERS, EDGES, TRIANGLES } from "./cube-table.ts";

const MIDPOINTS = EDGES.map(([from, to]) => triple((axis) => (CORNERS[from][axis] + CORNERS[to][axis]) / 2));

/** Each of a cube's triangles, as a corner and a normal of twice its area. */
function trianglesOf(index: number): { corner: Triple; normal: Triple }[] {
  // PyRadiomics meshes a cube whose last corner is inside as its complement, wound the other way.
  const edges = at(TRIANGLES, Math.min(index, 255 - index));
  const vertex = (i: number): Triple => at(MIDPOINTS, Number.parseInt(edges.charAt(i), 12));
  return Array.from({ length: edges.length / 3 }, (_, i) => {
    const corner = vertex(3 * i);
    const [b, c] = [minus(vertex(3 * i + 1), corner), minus(vertex(3 * i + 2), corner)];
    return { corner, normal: index < 128 ? cross(c, b) : cross(b, c) };
  });
}

/** For each of the 256 kinds of cube, four numbers: how many there are, and the sums of their places on each axis. */
function tallyCubes(inside: Uint8Array, [width, height, depth]: Triple): Float64Array {
  const tallies = new Float64Array(4 * 256);
  const plane = width * height;
  for (let z = 0; z + 1 < depth; z++) {
    for (let y = 0; y + 1 < height; y++) {
      let index = 0;
      for (let x = 0, i = z * plane + y * width + 1; x + 1 < width; x++, i++) {
        // The last cube's right face is this one's left.
        index =
          ((index & 0b00100010) >> 1) |
          ((index & 0b01000100) << 1) |
          ((inside[i] ?? 0) << 1) |
          ((inside[i + width] ?? 0) << 2) |
          ((inside[i + plane] ?? 0) << 5) |
          ((inside[i + plane + width] ?? 0) << 6);
        if (index === 0 || index === 255) continue;
        const cell = 4 * index;
        tallies[cell] = (tallies[cell] ?? 0) + 1;
        tallies[cell + 1] = (tallies[cell + 1] ?? 0) + x;
        tallies[cell + 2] = (tallies[cell + 2] ?? 0) + y;
        tallies[cell + 3] = (tallies[cell + 3] ?? 0) + z;
      }
    }
  }
  return tallies;
}

/**
 * The volume and area of the marching-cubes mesh of a mask that has an empty voxel on every side. The mesh can have
 * holes, so the volume depends on the point that it is summed about: as in PyRadiomics, the first voxel.
 */
export function meshOf(inside: Uint8Array, size: Triple, spacing: Triple): { volume: number; area: number } {
  const tallies = tallyCubes(inside, size);
  const voxel = spacing[0] * spacing[1] * spacing[2];
  let [sixfold, area] = [0, 0];
  for (let index = 0; index < 256; index++) {
    const count = at(tallies, 4 * index);
    if (count === 0) continue;
    const places = triple((axis) => at(tallies, 4 * index + 1 + axis));
    for (const { corner, normal } of trianglesOf(index)) {
      // Six times the signed volume that a triangle spans with the origin is its normal times any of its points.
      sixfold += count * dot(corner, normal) + dot(places, normal);
      area += (count * lengthOf(triple((axis) => (normal[axis] * voxel) / spacing[axis]))) / 2;
    }
  }
  return { volume: (sixfold * voxel) / 6, area };
}
