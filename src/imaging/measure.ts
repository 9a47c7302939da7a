import { counted } from "../core/words.ts";
import { firstOrderOf } from "./features/first-order.ts";
import { type Features, featuresOf } from "./features/names.ts";
import { shapeOf } from "./features/shape.ts";
import { countOf, type Region, sizeOf, type Volume } from "./grid.ts";
import { dimensionsOf, eachRun, expanded, inBox, trimmed, voxelCount, without } from "./region.ts";
import type { Patch } from "./resample.ts";
import type { Settings } from "./settings.ts";

export type Measurement =
  | { readonly status: "ok"; readonly features: Features; readonly voxels: number; readonly voxelsInRange: number }
  | { readonly status: "failed"; readonly reason: string };

/** The ring around a patch's tumour, or the two together. */
export function peritumoralOf({ tumour }: Patch, settings: Settings): Region | undefined {
  if (settings.margin === 0) return undefined;
  const whole = expanded(tumour, settings.margin);
  return settings.expanded ? whole : without(whole, tumour);
}

/** A region's features, or why it has none. PyRadiomics refuses the same regions. */
export function measure(image: Volume, whole: Region, settings: Settings): Measurement {
  const { range, clamp, convention } = settings;
  const region = trimmed(whole);
  if (region === undefined) return { status: "failed", reason: "It has no voxels at this spacing." };
  const voxels = voxelCount(region);
  if (dimensionsOf(region.box) < 2)
    return {
      status: "failed",
      reason: `It is ${voxels === 1 ? "a single voxel" : `a single line of ${voxels} voxels`}, which has no shape.`,
    };

  const [low, high] = range ?? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  const [[width, height], { box }] = [image.grid.size, region];
  const [boxWidth, boxHeight] = sizeOf(box);
  const values = new Float64Array(voxels);
  const inside = new Uint8Array(region.inside.length);
  let [kept, unknown] = [0, 0];
  eachRun(region, (first, last, y, z) => {
    const [row, boxRow] = [
      (z * height + y) * width,
      ((z - box.low[2]) * boxHeight + y - box.low[1]) * boxWidth - box.low[0],
    ];
    for (let x = first; x <= last; x++) {
      const value = image.voxels[row + x] ?? 0;
      if (!Number.isFinite(value)) unknown += 1;
      else if (clamp || (value >= low && value <= high)) {
        values[kept++] = Math.min(high, Math.max(low, value));
        inside[boxRow + x] = 1;
      }
    }
  });
  if (unknown > 0)
    return { status: "failed", reason: `The image has no number at ${counted(unknown, "voxel")} of it.` };
  const inRange = trimmed({ ...region, inside });
  if (inRange === undefined || dimensionsOf(inRange.box) < 2) {
    const reason = `The range ${low} to ${high} leaves ${kept} of its ${voxels} voxels, too few to measure. Is the image in Hounsfield units?`;
    return { status: "failed", reason };
  }
  // PyRadiomics takes the shape from the whole mask, but only after cutting it to the box of what is in range.
  const shape = shapeOf(convention === "ibsi" ? region : inBox(region, inRange.box), convention);
  const firstOrder = firstOrderOf(values.subarray(0, kept), countOf(image.grid.spacing), settings);
  return { status: "ok", features: featuresOf(shape, firstOrder), voxels, voxelsInRange: kept };
}
