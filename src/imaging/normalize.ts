import { InputError } from "../core/errors.ts";
import type { Volume } from "./grid.ts";
import type { Settings } from "./settings.ts";

/** The whole image as standard deviations from its mean, times a scale. */
export function normalized(image: Volume, settings: Settings): Volume {
  const { normalize: scale, "remove-outliers": most = Number.POSITIVE_INFINITY } = settings;
  if (scale === undefined) return image;
  const voxels = new Float64Array(image.voxels);
  const { length } = voxels;
  const first = voxels[0] ?? 0;
  let sum = 0;
  let squares = 0;
  for (let i = 0; i < length; i++) {
    const offset = (voxels[i] ?? 0) - first;
    sum += offset;
    squares += offset * offset;
  }
  const mean = first + sum / length;
  const perDeviation = 1 / Math.sqrt((squares - (sum * sum) / length) / (length - 1));
  if (!Number.isFinite(perDeviation))
    throw new InputError("The image can't be normalised: it has only one value, or voxels with no number.");
  for (let i = 0; i < length; i++) {
    const score = ((voxels[i] ?? 0) - mean) * perDeviation;
    voxels[i] = (Math.abs(score) > most ? Math.sign(score) * most : score) * scale;
  }
  return { grid: image.grid, voxels };
}
