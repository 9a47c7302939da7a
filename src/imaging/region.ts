import {
  AXES,
  type Box,
  countOf,
  type Grid,
  padded,
  type Region,
  sizeOf,
  subgrid,
  type Triple,
  triple,
  type Volume,
  type Voxels,
  wholeBox,
} from "./grid.ts";

/** Copies the part of one block of voxels that lies in another. */
function copyBlock(from: Voxels, fromBox: Box, to: Voxels, toBox: Box): void {
  const low = triple((axis) => Math.max(fromBox.low[axis], toBox.low[axis]));
  const high = triple((axis) => Math.min(fromBox.high[axis], toBox.high[axis]));
  const rowStart = (box: Box): ((y: number, z: number) => number) => {
    const [width, height] = sizeOf(box);
    return (y, z) => ((z - box.low[2]) * height + y - box.low[1]) * width + low[0] - box.low[0];
  };
  const [source, target] = [rowStart(fromBox), rowStart(toBox)];
  if (high[0] < low[0]) return;
  for (let z = low[2]; z <= high[2]; z++) {
    for (let y = low[1]; y <= high[1]; y++)
      to.set(from.subarray(source(y, z), source(y, z) + high[0] - low[0] + 1), target(y, z));
  }
}

/** The part of a region that is in another box. */
export function inBox(region: Region, box: Box): Region {
  const inside = new Uint8Array(countOf(sizeOf(box)));
  copyBlock(region.inside, region.box, inside, box);
  return { grid: region.grid, box, inside };
}

/** Calls `visit` with each unbroken run of a region's voxels along the first axis, in the grid's indexes. */
export function eachRun(
  { box, inside }: Region,
  visit: (first: number, last: number, y: number, z: number) => void,
): void {
  const [width = 0, height = 0, left = 0, top = 0, front = 0] = Int32Array.of(...sizeOf(box).slice(0, 2), ...box.low);
  // The built-in search is quick from the start, where a loop would first have to be compiled.
  for (let start = inside.indexOf(1); start >= 0; ) {
    const gap = inside.indexOf(0, start);
    const end = gap < 0 ? inside.length : gap;
    while (start < end) {
      const row = (start / width) | 0;
      const next = Math.min(end, (row + 1) * width);
      const x = left - row * width;
      visit(x + start, x + next - 1, top + (row % height), front + ((row / height) | 0));
      start = next;
    }
    start = inside.indexOf(1, end);
  }
}

/** The same region in the smallest box that holds it, or undefined if it is empty. */
export function trimmed(region: Region): Region | undefined {
  let [x0, y0, z0, x1, y1, z1] = [Number.MAX_VALUE, Number.MAX_VALUE, Number.MAX_VALUE, -1, -1, -1];
  eachRun(region, (first, last, y, z) => {
    x0 = Math.min(x0, first);
    y0 = Math.min(y0, y);
    z0 = Math.min(z0, z);
    x1 = Math.max(x1, last);
    y1 = Math.max(y1, y);
    z1 = Math.max(z1, z);
  });
  return x1 < 0 ? undefined : inBox(region, { low: [x0, y0, z0], high: [x1, y1, z1] });
}

export function voxelCount(region: Region): number {
  let count = 0;
  eachRun(region, (first, last) => {
    count += last - first + 1;
  });
  return count;
}

/** Allows for rounding in a distance that is meant to be the margin exactly. */
const SLACK = 1e-6;

/** How many voxels a margin reaches along each axis. */
export function reachOf(margin: number, { spacing }: Pick<Grid, "spacing">): Triple {
  return triple((axis) => Math.floor((margin + SLACK) / spacing[axis]));
}

/** Every voxel of the grid whose centre is at most `margin` millimetres from that of one of the region's. */
export function expanded(region: Region, margin: number): Region {
  const { grid } = region;
  const reach = reachOf(margin, grid);
  const box = padded(region.box, reach, grid);
  const [width, height] = sizeOf(box);
  const rows: { dy: number; dz: number; dx: number }[] = [];
  for (let dz = -reach[2]; dz <= reach[2]; dz++) {
    for (let dy = -reach[1]; dy <= reach[1]; dy++) {
      const left = (margin + SLACK) ** 2 - (dy * grid.spacing[1]) ** 2 - (dz * grid.spacing[2]) ** 2;
      if (left >= 0) rows.push({ dy, dz, dx: Math.floor(Math.sqrt(left) / grid.spacing[0]) });
    }
  }
  const inside = new Uint8Array(countOf(sizeOf(box)));
  const { low, high } = box;
  eachRun(region, (first, last, y, z) => {
    for (const { dy, dz, dx } of rows) {
      if (y + dy < low[1] || y + dy > high[1] || z + dz < low[2] || z + dz > high[2]) continue;
      const row = ((z + dz - low[2]) * height + y + dy - low[1]) * width - low[0];
      inside.fill(1, row + Math.max(low[0], first - dx), row + Math.min(high[0], last + dx) + 1);
    }
  });
  return { grid, box, inside };
}

export function without(region: Region, hole: Region): Region {
  const inside = region.inside.slice();
  const [[width, height], { low }] = [sizeOf(region.box), region.box];
  eachRun(inBox(hole, region.box), (first, last, y, z) => {
    const row = ((z - low[2]) * height + y - low[1]) * width - low[0];
    inside.fill(0, row + first, row + last + 1);
  });
  return { ...region, inside };
}

/** On how many axes a box is more than one voxel wide. */
export function dimensionsOf(box: Box): number {
  return AXES.filter((axis) => box.high[axis] > box.low[axis]).length;
}

export function cropped({ grid, voxels }: Volume, box: Box): Volume {
  const cut = alike(voxels, sizeOf(box));
  copyBlock(voxels, wholeBox(grid), cut, box);
  return { grid: subgrid(grid, box), voxels: cut };
}

export function alike(voxels: Voxels, size: Triple): Voxels {
  return new (voxels.constructor as new (length: number) => Voxels)(countOf(size));
}
