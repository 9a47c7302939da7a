import type { Settings } from "../settings.ts";
import type { ValuesOf } from "./classes.ts";
import type { Extent } from "./levels.ts";
import { quantilesOf } from "./quantiles.ts";

/** The 18 first-order features. `counts` are those of the values' grey levels. */
export function firstOrderOf(
  values: Float64Array,
  extent: Extent,
  counts: Float64Array,
  voxelVolume: number,
  settings: Settings,
): ValuesOf<"firstorder"> {
  const [{ length }, { least, most, mean }] = [values, extent];
  const [p10 = 0, p25 = 0, median = 0, p75 = 0, p90 = 0] = quantilesOf(values, extent, [0.1, 0.25, 0.5, 0.75, 0.9]);
  const { deviation, m2, m3, m4, energy } = momentsOf(values, mean, settings.shift ?? 0);
  const ibsi = settings.convention === "ibsi";
  const shares = [...counts.subarray(1)].map((count) => count / length);
  return {
    "10Percentile": p10,
    "90Percentile": p90,
    Energy: energy,
    Entropy: shares.reduce((sum, share) => sum - share * Math.log2(share), 0),
    InterquartileRange: p75 - p25,
    Kurtosis: least === most ? 0 : m4 / m2 ** 2 - (ibsi ? 3 : 0),
    Maximum: most,
    MeanAbsoluteDeviation: deviation,
    Mean: mean,
    Median: median,
    Minimum: least,
    Range: most - least,
    RobustMeanAbsoluteDeviation: deviationBetween(values, p10, p90),
    RootMeanSquared: Math.sqrt(energy / length),
    Skewness: least === most ? 0 : m3 / m2 ** 1.5,
    TotalEnergy: energy * voxelVolume,
    Uniformity: shares.reduce((sum, share) => sum + share ** 2, 0),
    Variance: m2,
  };
}

function momentsOf(
  values: Float64Array,
  mean: number,
  shift: number,
): Record<"deviation" | "m2" | "m3" | "m4" | "energy", number> {
  const { length } = values;
  let energy = 0;
  let deviation = 0;
  let m2 = 0;
  let m3 = 0;
  let m4 = 0;
  for (let i = 0; i < length; i++) {
    const value = values[i] ?? 0;
    const square = (value - mean) * (value - mean);
    energy += (value + shift) * (value + shift);
    deviation += Math.abs(value - mean);
    m2 += square;
    m3 += square * (value - mean);
    m4 += square * square;
  }
  return { energy, deviation: deviation / length, m2: m2 / length, m3: m3 / length, m4: m4 / length };
}

/** The mean absolute deviation of the values from `low` to `high`. It has no branch, as they come in no order. */
function deviationBetween(values: Float64Array, low: number, high: number): number {
  let count = 0;
  let sum = 0;
  let deviation = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] ?? 0;
    const weight = +(value >= low) & +(value <= high);
    count += weight;
    sum += weight * value;
  }
  const mean = sum / count;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] ?? 0;
    deviation += (+(value >= low) & +(value <= high)) * Math.abs(value - mean);
  }
  return deviation / count;
}
