import { at } from "../../core/at.ts";
import { cross, dot, lengthOf, minus, type Triple, triple } from "../grid.ts";
import { CORNERS, EDGES, TRIANGLES } from "./cube-table.ts";

/** PyRadiomics meshes a cube whose last corner is inside as its complement, wound the other way. */
const CUBES = Array.from({ length: 256 }, (_, index) => {
  const vertices = Array.from(at(TRIANGLES, Math.min(index, 255 - index)), (digit) => {
    const [from, to] = at(EDGES, Number.parseInt(digit, 12));
    return triple((axis) => (CORNERS[from][axis] + CORNERS[to][axis]) / 2);
  });
  const triangles = Array.from({ length: vertices.length / 3 }, (_, i) => {
    const [a, b, c] = [at(vertices, 3 * i), at(vertices, 3 * i + 1), at(vertices, 3 * i + 2)];
    return { corner: a, normal: index < 128 ? cross(minus(c, a), minus(b, a)) : cross(minus(b, a), minus(c, a)) };
  });
  return {
    normals: triangles.map(({ normal }) => normal),
    // Six times the signed volume that its triangles span with the origin is `own`, plus `slope` times the cube's place.
    own: triangles.reduce((sum, { corner, normal }) => sum + dot(corner, normal), 0),
    slope: triple((axis) => triangles.reduce((sum, { normal }) => sum + normal[axis], 0)),
  };
});

/**
 * The volume and area of the marching-cubes mesh of a mask that has an empty voxel on every side. The mesh can have
 * holes, so the volume depends on the point that it is summed about: as in PyRadiomics, the first voxel.
 */
export function meshOf(
  inside: Uint8Array,
  [width, height, depth]: Triple,
  spacing: Triple,
): { volume: number; area: number } {
  const counts = new Float64Array(256);
  const plane = width * height;
  let sixfold = 0;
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
        const { own, slope } = at(CUBES, index);
        counts[index] = (counts[index] ?? 0) + 1;
        sixfold += own + slope[0] * x + slope[1] * y + slope[2] * z;
      }
    }
  }
  const voxel = spacing[0] * spacing[1] * spacing[2];
  const areaOf = (normal: Triple): number => lengthOf(triple((axis) => (normal[axis] * voxel) / spacing[axis])) / 2;
  const area = CUBES.reduce(
    (sum, { normals }, index) => sum + at(counts, index) * normals.reduce((own, normal) => own + areaOf(normal), 0),
    0,
  );
  return { volume: (sixfold * voxel) / 6, area };
}
