import { InputError } from "../core/errors.ts";
import { bSpline } from "./b-spline.ts";
import {
  AXES,
  type Box,
  boundsOf,
  countOf,
  type Grid,
  locator,
  minus,
  padded,
  pointOf,
  type Region,
  sizeOf,
  subgrid,
  type Triple,
  triple,
  type Volume,
  type Voxels,
  wholeBox,
} from "./grid.ts";
import { alike, cropped, inBox, reachOf } from "./region.ts";
import { fill, linear, nearest } from "./sample.ts";
import type { Settings } from "./settings.ts";

/** The tumour with enough around it for its ring, on the grid that is measured. The tumour's box is that whole grid. */
export interface Patch {
  readonly image: Volume;
  readonly tumour: Region;
  /** What PyRadiomics would filter: `crop` of an image, in which the patch starts at `offset`. */
  readonly filtering: { readonly image: Volume; readonly offset: Triple; readonly crop: Box };
}

type Resampled = Omit<Patch, "filtering">;

/** PyRadiomics keeps this many voxels around a region. */
const BORDER = 5;
const MOST_VOXELS = 2 ** 28;

/** The voxels that a ring needs beyond its tumour. */
const roomFor = (margin: number, spacing: Triple): Triple => triple((axis) => reachOf(margin, { spacing })[axis] + 2);

/** Whether more is resampled than PyRadiomics would, to hold the ring. */
export const outgrowsCrop = ({ spacing, margin, convention }: Settings): boolean =>
  convention === "pyradiomics" &&
  spacing !== null &&
  roomFor(margin, spacing).some((voxels) => voxels > BORDER && Number.isFinite(voxels));

export function patchOf(image: Volume, tumour: Region, settings: Settings): Patch {
  const { spacing, margin, convention, "pad-distance": pad = BORDER } = settings;
  const { grid, box } = tumour;
  const target = triple((axis) => {
    const flat = convention === "pyradiomics" && box.low[axis] === box.high[axis];
    return spacing === null || spacing[axis] === 0 || flat ? grid.spacing[axis] : spacing[axis];
  });
  const border = triple((axis) => Math.max(BORDER, pad, roomFor(margin, target)[axis]));
  if (
    spacing === null ||
    AXES.every((axis) => Math.abs(image.grid.spacing[axis] - target[axis]) <= 1e-8 + 1e-5 * target[axis])
  ) {
    const around = padded(box, border, grid);
    const cut = subgrid(image.grid, around);
    const crop = spacing || settings["pre-crop"] ? padded(box, [pad, pad, pad], grid) : wholeBox(grid);
    return {
      image: cropped(image, around),
      tumour: { grid: cut, box: wholeBox(cut), inside: inBox(tumour, around).inside },
      filtering: { image, offset: around.low, crop },
    };
  }

  // PyRadiomics lines the two grids up at their first corner, and IBSI at their centres.
  const ratio = triple((axis) => grid.spacing[axis] / target[axis]);
  const size = triple((axis) => Math.ceil(grid.size[axis] * ratio[axis]));
  const first = triple((axis) =>
    convention === "ibsi"
      ? (grid.size[axis] - 1 - (size[axis] - 1) / ratio[axis]) / 2
      : (0.5 * (target[axis] - grid.spacing[axis])) / grid.spacing[axis],
  );
  const slack = triple((axis) => border[axis] + (convention === "ibsi" ? Math.ceil(ratio[axis]) + 1 : 0));
  const low = triple((axis) => Math.max(0, Math.floor((box.low[axis] - 0.5) * ratio[axis] - slack[axis])));
  // The far end is widened by half an old voxel where the grid gets finer, since PyRadiomics' bounds are that much short.
  const beyond = triple((axis) => Math.max(slack[axis], border[axis] - 2 + ratio[axis] / 2));
  const high = triple((axis) =>
    Math.min(size[axis] - 1, Math.ceil((box.high[axis] + 0.5) * ratio[axis] + beyond[axis])),
  );
  const gridOver = (part: Box): Grid => ({
    size: sizeOf(part),
    spacing: target,
    origin: pointOf(
      grid,
      triple((axis) => first[axis] + part.low[axis] / ratio[axis]),
    ),
    axes: grid.axes,
  });
  const fresh = gridOver({ low, high });
  if (countOf(fresh.size) > MOST_VOXELS)
    throw new InputError(
      `At that spacing the region takes ${fresh.size.join(" × ")} voxels, which is too many. Give a larger \`spacing\`.`,
    );
  const crop = {
    low: triple((axis) => Math.max(0, Math.floor((box.low[axis] - 0.5) * ratio[axis] - pad))),
    high: triple((axis) => Math.min(high[axis], Math.ceil((box.high[axis] + 0.5) * ratio[axis] + pad))),
  };
  const resampled =
    convention === "ibsi"
      ? asIbsi(image, tumour, fresh)
      : asPyradiomics(image, tumour, fresh, { grid: gridOver(crop), box: seenFrom({ low, high }, crop.low) }, settings);
  return { ...resampled, filtering: { image: resampled.image, offset: [0, 0, 0], crop: seenFrom(crop, low) } };
}

const seenFrom = ({ low, high }: Box, corner: Triple): Box => ({ low: minus(low, corner), high: minus(high, corner) });

/**
 * `inCrop` is the same voxels as a box of PyRadiomics' own grid. Rounding decides a sample that falls midway between
 * two voxels, so places are found from that grid, and the ring's width can't change the tumour.
 */
function asPyradiomics(
  image: Volume,
  tumour: Region,
  grid: Grid,
  inCrop: { grid: Grid; box: Box },
  { interpolator }: Settings,
): Resampled {
  // PyRadiomics casts back to the input's type, so integer CT values truncate toward zero.
  const voxels = alike(image.voxels, grid.size);
  const samplers = {
    linear: () => linear(image, 0),
    nearest: () => nearest(image),
    bspline: () => bSpline(image, covering(grid, image.grid, 2), grid.size[0]),
  };
  fill({ ...inCrop, voxels }, image.grid, samplers[interpolator ?? "linear"]());
  const inside = new Uint8Array(countOf(grid.size));
  const mask = { grid: subgrid(tumour.grid, tumour.box), voxels: tumour.inside };
  fill({ ...inCrop, voxels: inside }, tumour.grid, nearest(mask, tumour.box.low));
  return { image: { grid, voxels }, tumour: { grid, box: wholeBox(grid), inside } };
}

/** The voxels of `source` between which a grid's lie, with so many more on each side. */
function covering(grid: Grid, source: Grid, more: number): Box {
  const locate = locator(source);
  const { low, high } = boundsOf(wholeBox(grid), 0, (index) => locate(pointOf(grid, index)));
  const between = { low: triple((axis) => Math.floor(low[axis])), high: triple((axis) => Math.ceil(high[axis])) };
  return padded(between, [more, more, more], source);
}

function asIbsi(image: Volume, tumour: Region, grid: Grid): Resampled {
  const source = covering(grid, image.grid, 1);
  const near = cropped(image, source);
  const interpolated = (voxels: Voxels): Float64Array => {
    const target = { grid, voxels: new Float64Array(countOf(grid.size)) };
    fill(target, near.grid, linear({ grid: near.grid, voxels }));
    return target.voxels;
  };
  const values = interpolated(near.voxels);
  // Hounsfield units are whole numbers, and are rounded to stay so. Other scans' values are left as they are.
  const resampled = { grid, voxels: near.voxels.every(Number.isInteger) ? values.map(Math.round) : values };
  const inside = new Uint8Array(interpolated(inBox(tumour, source).inside).map((share) => Number(share >= 0.5 - 1e-9)));
  return { image: resampled, tumour: { grid, box: wholeBox(grid), inside } };
}
