import type { Estimate } from "../core/estimate.ts";
import { listed } from "../core/words.ts";

export type Standing = "better" | "worse" | "unclear";

/** An arm that gives this share of at least so many items one answer raises an alarm. */
export const [NEARLY_ALL, FEWEST_FOR_ALARM] = [0.9, 10];

export const STANDING_WORDS = { better: "beats", worse: "is worse than", unclear: "can't be told apart from" } as const;
const REVERSED = { better: "worse", worse: "better", unclear: "unclear" } as const;

/** The first of the systems with the highest score. An undefined score is below every other. */
export function bestOf(systems: readonly number[], scoreOf: (system: number) => Estimate): number | undefined {
  const numberOf = (score: Estimate): number => (score.defined ? score.value : -Number.MAX_VALUE);
  return systems.toSorted((a, b) => numberOf(scoreOf(b)) - numberOf(scoreOf(a)))[0];
}

/** The pairs that a system is in, each with the other system and with how it stands against that one. */
export function pairsOf<Pair extends { a: number; b: number; standing: Standing }>(
  system: number,
  pairs: readonly Pair[],
) {
  return pairs
    .filter(({ a, b }) => a === system || b === system)
    .map((pair) =>
      pair.a === system ? { ...pair, other: pair.b } : { ...pair, other: pair.a, standing: REVERSED[pair.standing] },
    );
}

export const shareOf = (name: string, count: number, total: number): string[] =>
  count > 0 ? [`${name} (${count} of ${total})`] : [];

/** A sentence for each kind of trouble that any arm had. */
export function caveatsOf(
  kinds: readonly (readonly [kind: string, shares: readonly string[], advice?: string])[],
): string[] {
  return kinds.flatMap(([kind, shares, advice = ""]) =>
    shares.length > 0 ? [`${kind}: ${listed(shares, 6)}.${advice}`] : [],
  );
}
