/** One chain's answer: what it chose, and the probability that it gave each option where there is one. */
export interface Ballot {
  readonly chosen: readonly string[];
  readonly probabilities?: Iterable<readonly [option: string, probability: number]> | undefined;
}

export interface VoteShare {
  readonly option: string;
  /** The share of the chains that chose it. */
  readonly share: number;
}

/** Every option, the most chosen first. A tie goes to the higher mean probability, and then to the earlier chain. */
export function vote(ballots: readonly Ballot[]): VoteShare[] {
  const counts = new Map<string, { votes: number; probability: number }>();
  const countOf = (option: string): { votes: number; probability: number } => {
    const count = counts.get(option) ?? { votes: 0, probability: 0 };
    counts.set(option, count);
    return count;
  };
  for (const { chosen } of ballots) for (const option of new Set(chosen)) countOf(option).votes += 1;
  for (const { probabilities = [] } of ballots)
    for (const [option, probability] of probabilities) countOf(option).probability += probability;
  return [...counts]
    .sort(([, a], [, b]) => b.votes - a.votes || b.probability - a.probability)
    .map(([option, { votes }]) => ({ option, share: votes / ballots.length }));
}

/** Where any number of options can win, each needs more than half of the chains. Exactly half is not enough. */
export function hasMajority({ share }: VoteShare): boolean {
  return share > 0.5;
}
