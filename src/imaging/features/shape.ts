import { at } from "../../core/at.ts";
import { AXES, type Region, sizeOf, triple } from "../grid.ts";
import { matrices } from "../packages.ts";
import { eachRun, inBox } from "../region.ts";
import type { Settings } from "../settings.ts";
import type { ValuesOf } from "./classes.ts";
import { diametersOf } from "./diameters.ts";
import { meshOf } from "./mesh.ts";

/** The 14 shape features of a region in its smallest box. */
export function shapeOf(region: Region, convention: Settings["convention"]): ValuesOf<"shape"> {
  const { spacing } = region.grid;
  const { low, high } = region.box;
  const { inside, box } = inBox(region, {
    low: triple((axis) => low[axis] - 1),
    high: triple((axis) => high[axis] + 1),
  });
  const { volume, area } = meshOf(inside, sizeOf(box), spacing);
  const { all, inPlane } = diametersOf(inside, sizeOf(box), spacing);
  const { count, variances } = principalVariances(region, convention === "ibsi" ? 1 : 0);
  const [major = 0, minor = 0, least = 0] = variances;
  return {
    Elongation: Math.sqrt(minor / major),
    Flatness: Math.sqrt(least / major),
    LeastAxisLength: 4 * Math.sqrt(least),
    MajorAxisLength: 4 * Math.sqrt(major),
    Maximum2DDiameterColumn: inPlane[1],
    Maximum2DDiameterRow: inPlane[0],
    Maximum2DDiameterSlice: inPlane[2],
    Maximum3DDiameter: all,
    MeshVolume: volume,
    MinorAxisLength: 4 * Math.sqrt(minor),
    Sphericity: Math.cbrt(36 * Math.PI * volume ** 2) / area,
    SurfaceArea: area,
    SurfaceVolumeRatio: area / volume,
    VoxelVolume: count * spacing[0] * spacing[1] * spacing[2],
  };
}

/** The eigenvalues of the covariance of the voxels' centres, the largest first, dividing by their count less `lost`. */
function principalVariances(region: Region, lost: number): { count: number; variances: number[] } {
  const { grid, box } = region;
  // Sums of whole numbers are exact.
  let [count, x, y, z, xx, xy, xz, yy, yz, zz] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
  const squares = (last: number): number => (last * (last + 1) * (2 * last + 1)) / 6;
  eachRun(region, (from, to, row, slice) => {
    const [first, last, j, k] = [from - box.low[0], to - box.low[0], row - box.low[1], slice - box.low[2]];
    const length = last - first + 1;
    const sum = ((first + last) * length) / 2;
    count += length;
    x += sum;
    y += j * length;
    z += k * length;
    xx += squares(last) - squares(first - 1);
    xy += sum * j;
    xz += sum * k;
    yy += j * j * length;
    yz += j * k * length;
    zz += k * k * length;
  });
  const [sums, products] = [[x, y, z] as const, [xx, xy, xz, xy, yy, yz, xz, yz, zz]];
  const covariance = AXES.map((a) =>
    AXES.map(
      (b) =>
        ((at(products, 3 * a + b) - (sums[a] * sums[b]) / count) / (count - lost)) *
        (grid.spacing[a] * grid.spacing[b]),
    ),
  );
  const { realEigenvalues } = new matrices.EigenvalueDecomposition(covariance, { assumeSymmetric: true });
  return { count, variances: realEigenvalues.map((value) => Math.max(0, value)).sort((a, b) => b - a) };
}
