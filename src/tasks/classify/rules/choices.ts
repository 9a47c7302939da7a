import { listed, quoted } from "../../../core/words.ts";
import { hasMajority, vote } from "../../../reasoning/vote.ts";
import type { Tier } from "../../labels/label-set.ts";
import type { Count } from "../options.ts";
import type { Chosen, Prediction } from "../types.ts";
import { predictionOf, rollUp } from "./score-rule.ts";

type Decided = Prediction & { status: "ok" };

export function fromChoice({ probabilities, chosen, partial }: Chosen, tier: Tier, count: Count): Decided {
  const all = rollUp(probabilities, tier);
  if (partial) {
    // A child with no probability may have all that is not accounted for.
    const known = new Map(probabilities);
    const rest = probabilities.reduce((left, [, probability]) => left - probability, 1);
    const doubtful = new Set(tier.names.filter((name) => !known.has(name)).flatMap(tier.roots));
    const sure = all.filter(({ label, score }) => score >= rest || !doubtful.has(label));
    return { ...fromLabels(chosen, tier, count), scores: new Map(sure.map(({ label, score }) => [label, score])) };
  }
  if ("top" in count) return predictionOf(all.slice(0, count.top), all);
  const parents = chosen.flatMap((child) =>
    all.filter(({ label }) => tier.roots(child).includes(label)).map((parent) => ({ ...parent, child })),
  );
  const distinct = parents.filter(({ label }, i) => parents.findIndex((other) => other.label === label) === i);
  return predictionOf(distinct, all);
}

/** Each chain votes for the Tier-I labels that it would give alone. */
export function fromVotes(chains: readonly Decided[], tier: Tier, count: Count): Decided {
  const tallies = vote(chains.map(({ labels, scores }) => ({ chosen: labels, probabilities: scores })));
  const labels = tallies
    .filter((tally, rank) => ("top" in count ? rank < count.top : rank < count.least || hasMajority(tally)))
    .map(({ option }) => option);
  const via = [...new Set(chains.flatMap(({ via = [] }) => via))].filter((child) =>
    tier.roots(child).some((root) => labels.includes(root)),
  );
  const scores = new Map(tallies.map(({ option, share }) => [option, share]));
  return { status: "ok", labels, scores, via: via.length > 0 ? via : undefined };
}

export function fromColumn(given: readonly string[] | null, tier: Tier, count: Count): Prediction {
  const unknown = given?.filter((text) => tier.find(text) === undefined) ?? [];
  if (given === null || unknown.length > 0) return invalid(unknown);
  const labels = given.flatMap((text) => tier.find(text) ?? []);
  return fromLabels(labels, tier, count);
}

/** Rolls up a ranked list that has no scores. */
export function fromLabels(labels: readonly string[], tier: Tier, count: Count): Decided {
  const parents = [...new Set(labels.flatMap(tier.roots))].slice(0, "top" in count ? count.top : undefined);
  const children = labels.filter((label) => tier.roots(label).some((root) => parents.includes(root)));
  return {
    status: "ok",
    labels: parents,
    via: children.some((child) => !parents.includes(child)) ? children : undefined,
  };
}

export function invalid(unknown: readonly string[]): Prediction & { status: "invalid" } {
  const reason =
    unknown.length === 0 ? "The answer names no label." : `Not in the label set: ${listed(unknown.map(quoted))}.`;
  return { status: "invalid", reason, unknown };
}
