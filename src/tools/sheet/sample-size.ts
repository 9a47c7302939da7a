import { correctedShare, type Stratum } from "../../stats/prevalence.ts";

/** What is known of a label so far: among the items that the model gave it, and among the rest. */
export type Experience = readonly [flagged: Stratum, others: Stratum];

/** With no labels yet, a model is not counted on, and a share of a half is the hardest to pin down. */
export const noExperience = (items: number): Experience => [
  { items: 0, checked: 0, positive: 0 },
  { items, checked: 0, positive: 0 },
];

/** Half the width of the interval that a sample of this size is expected to give. */
function marginAt(size: number, [flagged, others]: Experience, oversampled: boolean): number {
  const total = flagged.items + others.items;
  const amongOthers = ((oversampled ? size / 2 : size) * others.items) / total;
  const amongFlagged = Math.min(flagged.items, size - amongOthers);
  const strata = [
    { ...flagged, expected: amongFlagged },
    { ...others, expected: size - amongFlagged },
  ]
    .filter(({ items }) => items > 0)
    .map(({ items, checked, positive, expected }) => {
      const count = Math.max(1, Math.min(items, expected));
      return { items, checked: count, positive: (count * (positive + 0.5)) / (checked + 1) };
    });
  const { low = 0, high = 1 } = correctedShare(strata, "corpus");
  return (high - low) / 2;
}

/** The fewest labels that are expected to give every one of these labels' shares to within `margin`. */
export function labelsNeeded(labels: readonly Experience[], margin: number, oversampled: boolean): number {
  let [tooFew, enough] = [0, Math.max(...labels.map(([flagged, others]) => flagged.items + others.items))];
  while (enough - tooFew > 1) {
    const size = Math.floor((tooFew + enough) / 2);
    if (labels.every((label) => marginAt(size, label, oversampled) <= margin)) enough = size;
    else tooFew = size;
  }
  return enough;
}
