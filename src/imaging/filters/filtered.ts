import { grouped } from "../../core/grouped.ts";
import { acrossSlices, logName, sigmaOf } from "../features/names.ts";
import { AXES, type Box, type Region, type Triple, triple, wholeBox } from "../grid.ts";
import { eachRun, voxelCount } from "../region.ts";
import type { Patch } from "../resample.ts";
import { boundsOfRange, type Settings } from "../settings.ts";
import type { Block, Source } from "./block.ts";
import { laplacianOf } from "./laplacian.ts";
import { CURVES, curved, gradientOf, greatestMagnitude } from "./simple.ts";
import { waveletsOf } from "./wavelet.ts";

const moved = ({ low, high }: Box, by: Triple): Box => ({
  low: triple((axis) => low[axis] + by[axis]),
  high: triple((axis) => high[axis] + by[axis]),
});

const around = (boxes: readonly Box[]): Box => ({
  low: triple((axis) => Math.min(...boxes.map(({ low }) => low[axis]))),
  high: triple((axis) => Math.max(...boxes.map(({ high }) => high[axis]))),
});

/** Picks a region's values out of any block that fills this box. */
function pickerOf(region: Region, { low, high }: Box): (block: Block) => Float64Array {
  const places = new Int32Array(voxelCount(region));
  let count = 0;
  eachRun(region, (first, last, y, z) => {
    const row = ((z - low[2]) * (high[1] - low[1] + 1) + y - low[1]) * (high[0] - low[0] + 1) - low[0];
    for (let x = first; x <= last; x++) places[count++] = row + x;
  });
  const picked = new Float64Array(places.length);
  return ({ values }) => {
    for (let i = 0; i < places.length; i++) picked[i] = values[places[i] ?? 0] ?? 0;
    return picked;
  };
}

function* imagesOf(source: Source, box: Box, settings: Settings): Iterable<[string, Block | undefined]> {
  let most: number | undefined;
  for (const filter of settings.filter ?? []) {
    if (filter === "wavelet") yield* waveletsOf(source, box, acrossSlices(settings));
    else if (filter === "gradient") yield [filter, gradientOf(source, box)];
    else if (filter in CURVES) {
      most ??= greatestMagnitude(source);
      yield [filter, curved(source, box, CURVES[filter as keyof typeof CURVES](most))];
    } else yield [logName(sigmaOf(filter)), laplacianOf(source, box, sigmaOf(filter))];
  }
}

/**
 * Each filtered image's values in each region, which last until the next are asked for. Only the regions' box is
 * filtered, with what it takes in. A ring that reaches beyond PyRadiomics' crop is filtered with the whole patch.
 */
export function* filteredValues<Part extends { readonly region: Region }>(
  { filtering: { image, offset, crop } }: Patch,
  parts: readonly Part[],
  settings: Settings,
): Iterable<[image: string, part: Part, values: Float64Array | undefined]> {
  const limits = boundsOfRange(settings.clamp ? settings : { range: null });
  const isInCrop = ({ region }: Part): boolean => {
    const { low, high } = moved(region.box, offset);
    return AXES.every((axis) => low[axis] >= crop.low[axis] && high[axis] <= crop.high[axis]);
  };
  for (const [fits, own] of settings.filter ? grouped(parts, isInCrop) : []) {
    const box = around(own.map(({ region }) => region.box));
    const source = { image, crop: fits ? crop : wholeBox(image.grid), limits, slots: [] };
    const pickers = own.map((part) => [part, pickerOf(part.region, box)] as const);
    for (const [imageName, block] of imagesOf(source, moved(box, offset), settings))
      for (const [part, pick] of pickers) yield [imageName, part, block && pick(block)];
  }
}
