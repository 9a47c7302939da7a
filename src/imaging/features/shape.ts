import { at } from "../../core/at.ts";
import { AXES, type Axis, countOf, type Region, sizeOf, triple } from "../grid.ts";
import { matrices } from "../packages.ts";
import { eachRun, inBox } from "../region.ts";
import type { Settings } from "../settings.ts";
import type { ValuesOf } from "./classes.ts";
import { diametersOf } from "./diameters.ts";
import { meshOf } from "./mesh.ts";

const withBorder = (region: Region): Region =>
  inBox(region, { low: triple((axis) => region.box.low[axis] - 1), high: triple((axis) => region.box.high[axis] + 1) });

/** The shape features of a region in its smallest box. */
export function shapeOf(region: Region, convention: Settings["convention"]): ValuesOf<"shape"> {
  const { spacing } = region.grid;
  const { inside, box } = withBorder(region);
  const { volume, area } = meshOf(inside, sizeOf(box), spacing);
  const { all, inPlane } = diametersOf(inside, sizeOf(box), spacing);
  const { count, variances } = principalVariances(region, convention === "ibsi" ? 1 : 0);
  const [major = 0, minor = 0, least = 0] = variances;
  const sphericity = Math.cbrt(36 * Math.PI * volume ** 2) / area;
  return {
    Compactness1: volume / Math.sqrt(Math.PI * area ** 3),
    Compactness2: sphericity ** 3,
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
    SphericalDisproportion: 1 / sphericity,
    Sphericity: sphericity,
    SurfaceArea: area,
    SurfaceVolumeRatio: area / volume,
    VoxelVolume: count * spacing[0] * spacing[1] * spacing[2],
  };
}

/** The outline by marching squares, in which pixels that meet at a corner stay apart. */
function outlineOf({ inside, box, grid: { spacing } }: Region, across: Axis): { area: number; perimeter: number } {
  const size = sizeOf(box);
  const strides = [1, size[0], size[0] * size[1]] as const;
  const [a = 0, b = 1] = AXES.filter((axis) => axis !== across);
  const corner = Math.hypot(spacing[a], spacing[b]) / 2;
  let [eighths, perimeter] = [0, 0];
  for (let j = 0; j + 1 < size[b]; j++) {
    for (let i = 0; i + 1 < size[a]; i++) {
      const pixel = (di: number, dj: number): number =>
        inside[strides[across] + (i + di) * strides[a] + (j + dj) * strides[b]] ?? 0;
      const count = pixel(0, 0) + pixel(1, 0) + pixel(0, 1) + pixel(1, 1);
      const isHalved = count === 2 && pixel(0, 0) !== pixel(1, 1);
      eighths += isHalved ? 4 : at([0, 1, 2, 7, 8], count);
      perimeter += isHalved ? spacing[pixel(0, 0) === pixel(1, 0) ? a : b] : corner * Math.min(count, 4 - count);
    }
  }
  return { area: (eighths / 8) * spacing[a] * spacing[b], perimeter };
}

/** Of a region that lies in one slice. */
export function planeShapeOf(region: Region, across: Axis): ValuesOf<"shape2D"> {
  const [{ spacing }, bordered] = [region.grid, withBorder(region)];
  const { area, perimeter } = outlineOf(bordered, across);
  const { count, variances } = principalVariances(region, 0);
  const [major = 0, minor = 0] = variances;
  const sphericity = (2 * Math.sqrt(Math.PI * area)) / perimeter;
  return {
    Elongation: Math.sqrt(minor / major),
    MajorAxisLength: 4 * Math.sqrt(major),
    MaximumDiameter: diametersOf(bordered.inside, sizeOf(bordered.box), spacing).inPlane[across],
    MeshSurface: area,
    MinorAxisLength: 4 * Math.sqrt(minor),
    Perimeter: perimeter,
    PerimeterSurfaceRatio: perimeter / area,
    PixelSurface: (count * countOf(spacing)) / spacing[across],
    SphericalDisproportion: 1 / sphericity,
    Sphericity: sphericity,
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
