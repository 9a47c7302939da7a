/** Holm-adjusted p-values, in the order given. A missing one is left out of the family. */
export function holm(pValues: readonly (number | undefined)[]): (number | undefined)[] {
  const family = pValues.flatMap((p, index) => (p === undefined ? [] : [{ p, index }])).sort((a, b) => a.p - b.p);
  const adjusted = [...pValues];
  let running = 0;
  for (const [rank, { p, index }] of family.entries()) {
    running = Math.max(running, Math.min(1, p * (family.length - rank)));
    adjusted[index] = running;
  }
  return adjusted;
}
