import type { ValuesOf } from "../features/classes.ts";
import type { Levels } from "../features/levels.ts";
import { type Lattice, sumsAround } from "./lattice.ts";

/** PyRadiomics' value for a region with no differences. */
const COARSEST = 1e6;

/** By rank: how many voxels count, and the sum of their distances from their neighbours' mean level. */
function differencesOf(
  lattice: Lattice,
  { ranks, levels }: Levels,
  countsLone: boolean,
): { counts: Float64Array; sums: Float64Array } {
  const own = new Int32Array(ranks.length);
  for (let i = 0; i < ranks.length; i++) own[i] = levels[ranks[i] ?? 0] ?? 0;
  const around = sumsAround(lattice, own);
  const [counts, sums] = [new Float64Array(levels.length), new Float64Array(levels.length)];
  for (let i = 0; i < ranks.length; i++) {
    const rank = ranks[i] ?? 0;
    const neighbours = lattice.neighbours[i] ?? 0;
    if (neighbours > 0) sums[rank] = (sums[rank] ?? 0) + Math.abs((own[i] ?? 0) - (around[i] ?? 0) / neighbours);
    if (neighbours > 0 || countsLone) counts[rank] = (counts[rank] ?? 0) + 1;
  }
  return { counts, sums };
}

export function ngtdmOf(lattice: Lattice, grey: Levels, countsLone: boolean): ValuesOf<"ngtdm"> | undefined {
  const { counts, sums } = differencesOf(lattice, grey, countsLone);
  const voxels = counts.reduce((sum, count) => sum + count, 0);
  if (voxels === 0) return undefined;
  const present = [...grey.levels]
    .map((level, rank) => ({ level, share: (counts[rank] ?? 0) / voxels, sum: sums[rank] ?? 0 }))
    .filter(({ share }) => share > 0);
  const total = present.reduce((all, { sum }) => all + sum, 0);
  const weighted = present.reduce((all, { share, sum }) => all + share * sum, 0);
  const over = { contrast: 0, busyness: 0, complexity: 0, strength: 0 };
  for (const a of present) {
    for (const b of present) {
      const apart = Math.abs(a.level - b.level);
      over.contrast += a.share * b.share * apart * apart;
      over.busyness += Math.abs(a.level * a.share - b.level * b.share);
      over.complexity += (apart * (a.share * a.sum + b.share * b.sum)) / (a.share + b.share);
      over.strength += (a.share + b.share) * apart * apart;
    }
  }
  const ratio = (top: number, bottom: number): number => (bottom === 0 ? 0 : top / bottom);
  return {
    Busyness: ratio(weighted, over.busyness),
    Coarseness: weighted === 0 ? COARSEST : 1 / weighted,
    Complexity: over.complexity / voxels,
    Contrast: ratio((over.contrast * total) / voxels, present.length * (present.length - 1)),
    Strength: ratio(over.strength, total),
  };
}
