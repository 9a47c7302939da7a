import type { ValuesOf } from "../features/classes.ts";
import { spectralRadius } from "./spectral-radius.ts";

/** The symmetric matrix, as shares: of each rank, each sum of two levels and each difference. */
interface Margins {
  readonly byRank: Float64Array;
  readonly bySum: Float64Array;
  readonly byDifference: Float64Array;
  readonly cells: { product: number; energy: number; entropy: number; most: number };
}

const shareIn = (pairs: Int32Array, width: number, a: number, b: number, total: number): number =>
  ((pairs[a * width + b] ?? 0) + (pairs[b * width + a] ?? 0)) / total;

function marginsOf(pairs: Int32Array, levels: Float64Array, total: number): Margins {
  const width = levels.length;
  const highest = levels[width - 1] ?? 0;
  const [byRank, bySum, byDifference] = [
    new Float64Array(width),
    new Float64Array(2 * highest + 1),
    new Float64Array(highest),
  ];
  const cells = { product: 0, energy: 0, entropy: 0, most: 0 };
  for (let a = 1; a < width; a++) {
    const high = (levels[a] ?? 0) | 0;
    for (let b = 1; b <= a; b++) {
      const share = shareIn(pairs, width, a, b, total);
      if (share === 0) continue;
      const low = (levels[b] ?? 0) | 0;
      const both = a === b ? share : 2 * share;
      byRank[a] = (byRank[a] ?? 0) + both / 2;
      byRank[b] = (byRank[b] ?? 0) + both / 2;
      bySum[high + low] = (bySum[high + low] ?? 0) + both;
      byDifference[high - low] = (byDifference[high - low] ?? 0) + both;
      cells.product += both * high * low;
      cells.energy += both * share;
      cells.entropy -= both * Math.log2(share);
      if (share > cells.most) cells.most = share;
    }
  }
  return { byRank, bySum, byDifference, cells };
}

function entropyOf(shares: Float64Array): number {
  let bits = 0;
  for (let i = 0; i < shares.length; i++) if (shares[i]) bits -= (shares[i] ?? 0) * Math.log2(shares[i] ?? 0);
  return bits;
}

function clustersOf(bySum: Float64Array, mean: number) {
  const moments = { ClusterTendency: 0, ClusterShade: 0, ClusterProminence: 0 };
  for (let sum = 0; sum < bySum.length; sum++) {
    const off = sum - 2 * mean;
    const square = (bySum[sum] ?? 0) * off * off;
    moments.ClusterTendency += square;
    moments.ClusterShade += square * off;
    moments.ClusterProminence += square * off * off;
  }
  return moments;
}

function differencesOf(byDifference: Float64Array) {
  const highest = byDifference.length;
  const means = { Contrast: 0, DifferenceAverage: 0, Id: 0, Idm: 0, Idmn: 0, Idn: 0, InverseVariance: 0 };
  for (let apart = 0; apart < highest; apart++) {
    const share = byDifference[apart] ?? 0;
    const square = apart * apart;
    means.Contrast += share * square;
    means.DifferenceAverage += share * apart;
    means.Id += share / (1 + apart);
    means.Idm += share / (1 + square);
    means.Idmn += share / (1 + square / (highest * highest));
    means.Idn += share / (1 + apart / highest);
    if (apart > 0) means.InverseVariance += share / square;
  }
  return means;
}

/** The second largest eigenvalue, by size, of P(i,j) / √(p(i)·p(j)). The largest is 1, with the vector √p, and is taken out. */
function maximalCorrelation(pairs: Int32Array, byRank: Float64Array, total: number): number {
  const ranks = [...byRank.keys()].filter((rank) => byRank[rank]);
  const roots = Float64Array.from(ranks, (rank) => Math.sqrt(byRank[rank] ?? 0));
  const { length } = ranks;
  const matrix = new Float64Array(length * length);
  for (let i = 0; i < length; i++) {
    for (let j = 0; j <= i; j++) {
      const scale = (roots[i] ?? 0) * (roots[j] ?? 0);
      matrix[i * length + j] = shareIn(pairs, byRank.length, ranks[i] ?? 0, ranks[j] ?? 0, total) / scale - scale;
    }
  }
  return spectralRadius(matrix, length);
}

/** One direction's features, or undefined if it has no pair. `pairs` is by rank, and rank 0 is outside the region. */
export function glcmOf(pairs: Int32Array, levels: Float64Array): ValuesOf<"glcm"> | undefined {
  const width = levels.length;
  let total = 0;
  for (let a = 1; a < width; a++) for (let b = 1; b < width; b++) total += 2 * (pairs[a * width + b] ?? 0);
  if (total === 0) return undefined;
  const { byRank, bySum, byDifference, cells } = marginsOf(pairs, levels, total);
  const mean = byRank.reduce((sum, share, rank) => sum + share * (levels[rank] ?? 0), 0);
  const [clusters, differences, entropy] = [clustersOf(bySum, mean), differencesOf(byDifference), entropyOf(byRank)];
  const variance = (clusters.ClusterTendency + differences.Contrast) / 4;
  const information = Math.max(0, 2 * entropy - cells.entropy);
  return {
    Autocorrelation: cells.product,
    Correlation: entropy === 0 ? 1 : (clusters.ClusterTendency - differences.Contrast) / 4 / variance,
    DifferenceEntropy: entropyOf(byDifference),
    DifferenceVariance: Math.max(0, differences.Contrast - differences.DifferenceAverage ** 2),
    Imc1: entropy === 0 ? 0 : -information / entropy,
    Imc2: Math.sqrt(1 - Math.exp(-2 * information)),
    JointAverage: mean,
    JointEnergy: cells.energy,
    JointEntropy: cells.entropy,
    MCC: width === 2 ? 1 : maximalCorrelation(pairs, byRank, total),
    MaximumProbability: cells.most,
    SumAverage: 2 * mean,
    SumEntropy: entropyOf(bySum),
    SumSquares: variance,
    ...clusters,
    ...differences,
  };
}
