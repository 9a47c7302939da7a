import { InputError } from "../core/errors.ts";
import {
  AXES,
  boundsOf,
  countOf,
  extentText,
  type Grid,
  locator,
  padded,
  pointOf,
  type Region,
  sizeOf,
  subgrid,
  type Triple,
  triple,
} from "./grid.ts";
import { eachRun, trimmed, voxelCount } from "./region.ts";
import { fill, nearest } from "./sample.ts";

/** Takes points to the same anatomy in another scan, and back. */
export interface Motion {
  forth(point: Triple): Triple;
  back(point: Triple): Triple;
}

const STILL: Motion = { forth: (point) => point, back: (point) => point };

/** Moves a region onto another grid by nearest neighbour. One that the grid doesn't wholly hold would be measured short. */
export function placed(region: Region, grid: Grid, name: string, { forth, back }: Motion = STILL): Region {
  const locate = locator(grid);
  const indexOf = (index: Triple): Triple => locate(forth(pointOf(region.grid, index)));
  const bounds = boundsOf(region.box, 0.5, indexOf);
  const isOutside = (index: Triple): boolean =>
    AXES.some((axis) => index[axis] < -0.501 || index[axis] > grid.size[axis] - 0.499);
  let outside = 0;
  if (isOutside(bounds.low) || isOutside(bounds.high)) {
    eachRun(region, (first, last, y, z) => {
      for (let x = first; x <= last; x++) outside += Number(isOutside(indexOf([x, y, z])));
    });
  }
  if (outside > 0) {
    const total = voxelCount(region);
    throw new InputError(
      `${name} ${outside === total ? "doesn't overlap the image" : `has ${outside} of its ${total} voxels outside the image`}. ` +
        `It spans ${extentText(region.grid, region.box)}, and the image ${extentText(grid)}. Is it of this scan, and is the scan whole?`,
    );
  }
  const box = padded(
    { low: triple((axis) => Math.floor(bounds.low[axis])), high: triple((axis) => Math.ceil(bounds.high[axis])) },
    [0, 0, 0],
    grid,
  );
  const inside = new Uint8Array(countOf(sizeOf(box)));
  const sample = nearest({ grid: subgrid(region.grid, region.box), voxels: region.inside }, region.box.low);
  fill({ grid: subgrid(grid, box), voxels: inside }, region.grid, sample, back);
  const moved = trimmed({ grid, box, inside });
  if (moved === undefined)
    throw new InputError(`${name} is so small that it holds the centre of no voxel of the image.`);
  return moved;
}
