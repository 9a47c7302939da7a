// GLRLM, GLSZM and GLDM count things by grey level and by size: runs, zones, or voxels with their like neighbours.
import type { ValuesOf } from "../features/classes.ts";

export class SizeMatrix {
  readonly #levels: Float64Array;
  readonly #byRank: Float64Array;
  readonly #bySize = new Map<number, number>();
  readonly #sums = {
    count: 0,
    size: 0,
    level: 0,
    bits: 0,
    small: 0,
    large: 0,
    low: 0,
    high: 0,
    smallLow: 0,
    smallHigh: 0,
    largeLow: 0,
    largeHigh: 0,
  };

  constructor(levels: Float64Array) {
    this.#levels = levels;
    this.#byRank = new Float64Array(levels.length);
  }

  /** Once for each cell. */
  add(rank: number, size: number, count: number): void {
    if (count === 0) return;
    const sums = this.#sums;
    const level = this.#levels[rank] ?? 0;
    const large = size * size;
    const high = level * level;
    this.#byRank[rank] = (this.#byRank[rank] ?? 0) + count;
    this.#bySize.set(size, (this.#bySize.get(size) ?? 0) + count);
    sums.count += count;
    sums.size += count * size;
    sums.level += count * level;
    sums.bits += count * Math.log2(count);
    sums.small += count / large;
    sums.large += count * large;
    sums.low += count / high;
    sums.high += count * high;
    sums.smallLow += count / large / high;
    sums.smallHigh += (count / large) * high;
    sums.largeLow += (count * large) / high;
    sums.largeHigh += count * large * high;
  }

  summary() {
    const { count, size, level, bits, small, large, low, high, smallLow, smallHigh, largeLow, largeHigh } = this.#sums;
    const nonUniformity = (counts: Iterable<number>): number =>
      [...counts].reduce((sum, own) => sum + own * own, 0) / count;
    return {
      count,
      small: small / count,
      large: large / count,
      low: low / count,
      high: high / count,
      smallLow: smallLow / count,
      smallHigh: smallHigh / count,
      largeLow: largeLow / count,
      largeHigh: largeHigh / count,
      levelNonUniformity: nonUniformity(this.#byRank),
      sizeNonUniformity: nonUniformity(this.#bySize.values()),
      levelVariance: Math.max(0, high / count - (level / count) ** 2),
      sizeVariance: Math.max(0, large / count - (size / count) ** 2),
      entropy: Math.max(0, Math.log2(count) - bits / count),
      percentage: count / size,
    };
  }
}

type Summary = ReturnType<SizeMatrix["summary"]>;

export const asGlrlm = (own: Summary): ValuesOf<"glrlm"> => ({
  GrayLevelNonUniformity: own.levelNonUniformity,
  GrayLevelNonUniformityNormalized: own.levelNonUniformity / own.count,
  GrayLevelVariance: own.levelVariance,
  HighGrayLevelRunEmphasis: own.high,
  LongRunEmphasis: own.large,
  LongRunHighGrayLevelEmphasis: own.largeHigh,
  LongRunLowGrayLevelEmphasis: own.largeLow,
  LowGrayLevelRunEmphasis: own.low,
  RunEntropy: own.entropy,
  RunLengthNonUniformity: own.sizeNonUniformity,
  RunLengthNonUniformityNormalized: own.sizeNonUniformity / own.count,
  RunPercentage: own.percentage,
  RunVariance: own.sizeVariance,
  ShortRunEmphasis: own.small,
  ShortRunHighGrayLevelEmphasis: own.smallHigh,
  ShortRunLowGrayLevelEmphasis: own.smallLow,
});

export const asGlszm = (own: Summary): ValuesOf<"glszm"> => ({
  GrayLevelNonUniformity: own.levelNonUniformity,
  GrayLevelNonUniformityNormalized: own.levelNonUniformity / own.count,
  GrayLevelVariance: own.levelVariance,
  HighGrayLevelZoneEmphasis: own.high,
  LargeAreaEmphasis: own.large,
  LargeAreaHighGrayLevelEmphasis: own.largeHigh,
  LargeAreaLowGrayLevelEmphasis: own.largeLow,
  LowGrayLevelZoneEmphasis: own.low,
  SizeZoneNonUniformity: own.sizeNonUniformity,
  SizeZoneNonUniformityNormalized: own.sizeNonUniformity / own.count,
  SmallAreaEmphasis: own.small,
  SmallAreaHighGrayLevelEmphasis: own.smallHigh,
  SmallAreaLowGrayLevelEmphasis: own.smallLow,
  ZoneEntropy: own.entropy,
  ZonePercentage: own.percentage,
  ZoneVariance: own.sizeVariance,
});

export const asGldm = (own: Summary): ValuesOf<"gldm"> => ({
  DependenceEntropy: own.entropy,
  DependenceNonUniformity: own.sizeNonUniformity,
  DependenceNonUniformityNormalized: own.sizeNonUniformity / own.count,
  DependenceVariance: own.sizeVariance,
  GrayLevelNonUniformity: own.levelNonUniformity,
  GrayLevelVariance: own.levelVariance,
  HighGrayLevelEmphasis: own.high,
  LargeDependenceEmphasis: own.large,
  LargeDependenceHighGrayLevelEmphasis: own.largeHigh,
  LargeDependenceLowGrayLevelEmphasis: own.largeLow,
  LowGrayLevelEmphasis: own.low,
  SmallDependenceEmphasis: own.small,
  SmallDependenceHighGrayLevelEmphasis: own.smallHigh,
  SmallDependenceLowGrayLevelEmphasis: own.smallLow,
});
