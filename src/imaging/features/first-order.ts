import { at } from "../../core/at.ts";
import { quantile } from "../../core/quantile.ts";
import type { Settings } from "../settings.ts";
import type { ValuesOf } from "./classes.ts";

/** The 18 first-order features of sorted values. `counts` are those of their grey levels. */
export function firstOrderOf(
  values: Float64Array,
  counts: Float64Array,
  voxelVolume: number,
  settings: Settings,
): ValuesOf<"firstorder"> {
  const { length } = values;
  const [least, most] = [at(values, 0), at(values, length - 1)];
  const [p10, p90] = [quantile(values, 0.1), quantile(values, 0.9)];
  const { mean, deviation, m2, m3, m4, energy: squares } = momentsOf(values);
  const middle = values.subarray(
    values.findIndex((value) => value >= p10),
    values.findLastIndex((value) => value <= p90) + 1,
  );
  const ibsi = settings.convention === "ibsi";
  const shares = [...counts.subarray(1)].map((count) => count / length);
  const { shift } = settings;
  const energy = shift ? values.reduce((sum, value) => sum + (value + shift) ** 2, 0) : squares;
  return {
    "10Percentile": p10,
    "90Percentile": p90,
    Energy: energy,
    Entropy: shares.reduce((sum, share) => sum - share * Math.log2(share), 0),
    InterquartileRange: quantile(values, 0.75) - quantile(values, 0.25),
    Kurtosis: least === most ? 0 : m4 / m2 ** 2 - (ibsi ? 3 : 0),
    Maximum: most,
    MeanAbsoluteDeviation: deviation,
    Mean: mean,
    Median: quantile(values, 0.5),
    Minimum: least,
    Range: most - least,
    RobustMeanAbsoluteDeviation: momentsOf(middle).deviation,
    RootMeanSquared: Math.sqrt(energy / length),
    Skewness: least === most ? 0 : m3 / m2 ** 1.5,
    TotalEnergy: energy * voxelVolume,
    Uniformity: shares.reduce((sum, share) => sum + share ** 2, 0),
    Variance: m2,
  };
}

function momentsOf(values: Float64Array): Record<"mean" | "deviation" | "m2" | "m3" | "m4" | "energy", number> {
  const { length } = values;
  let sum = 0;
  let energy = 0;
  let deviation = 0;
  let m2 = 0;
  let m3 = 0;
  let m4 = 0;
  for (let i = 0; i < length; i++) sum += values[i] ?? 0;
  const mean = sum / length;
  for (let i = 0; i < length; i++) {
    const value = values[i] ?? 0;
    const square = (value - mean) * (value - mean);
    energy += value * value;
    deviation += Math.abs(value - mean);
    m2 += square;
    m3 += square * (value - mean);
    m4 += square * square;
  }
  return { mean, energy, deviation: deviation / length, m2: m2 / length, m3: m3 / length, m4: m4 / length };
}
