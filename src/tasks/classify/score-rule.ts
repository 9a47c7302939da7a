import { Moments } from "../../stats/moments.ts";
import type { Tier } from "../labels/label-set.ts";
import { type ClassifyOptions, countOf } from "./options.ts";
import type { Prediction } from "./types.ts";

/** With fewer items, a label's mean and spread are too unsure to standardise by. */
export const FEWEST_TO_CALIBRATE = 30;

/** A share of the range of an item's raw scores. */
const NEAR_BEST = 0.1;

export type RawScores = readonly (readonly [label: string, score: number])[];

/** A Tier-I label with the score of its best child, and that of the next, which breaks ties. */
export interface Rolled {
  readonly label: string;
  readonly score: number;
  readonly child: string;
  readonly next: number;
}

/** A parent takes its best child's score, and a shared child credits each of its parents. */
export function rollUp(raw: RawScores, tier: Tier): Rolled[] {
  const parents = new Map<string, { label: string; score: number; child: string; next: number }>();
  for (const [child, score] of raw.toSorted((a, b) => b[1] - a[1])) {
    for (const label of tier.roots(child)) {
      const parent = parents.get(label);
      if (parent) parent.next = Math.max(parent.next, score);
      else parents.set(label, { label, score, child, next: -Number.MAX_VALUE });
    }
  }
  return ranked([...parents.values()]);
}

function ranked(parents: Rolled[]): Rolled[] {
  return parents.sort((a, b) => b.score - a.score || b.next - a.next || (a.label < b.label ? -1 : 1));
}

export function predictionOf(chosen: readonly Rolled[], all: readonly Rolled[]): Prediction & { status: "ok" } {
  const lower = chosen.some(({ child, label }) => child !== label);
  return {
    status: "ok",
    labels: chosen.map(({ label }) => label),
    scores: new Map(all.map(({ label, score }) => [label, score])),
    via: lower ? [...new Set(chosen.map(({ child }) => child))] : undefined,
  };
}

/** Turns similarities into labels, for encoders and for the TF-IDF baseline alike. It never sees gold. */
export class ScoreRule {
  readonly #options: ClassifyOptions;
  readonly #tier: Tier;
  readonly #moments = new Map<string, Moments>();

  constructor(options: ClassifyOptions, tier: Tier) {
    this.#options = options;
    this.#tier = tier;
  }

  /** To calibrate, show it every item's scores before the first decision. */
  observe(raw: RawScores): void {
    for (const { label, score } of rollUp(raw, this.#tier)) {
      this.#moments.set(label, (this.#moments.get(label) ?? new Moments()).add(score));
    }
  }

  decide(raw: RawScores): Prediction {
    const rolled = rollUp(raw, this.#tier);
    const calibrated = [...this.#moments.values()].some(({ count }) => count >= FEWEST_TO_CALIBRATE);
    const all = calibrated
      ? ranked(
          rolled.map((parent) => ({
            ...parent,
            score: this.#moments.get(parent.label)?.standardise(parent.score) ?? 0,
          })),
        )
      : rolled;
    const count = countOf(this.#options);
    if ("top" in count) return predictionOf(all.slice(0, count.top), all);
    // Raw scores have no scale of their own, so a label has to stand out among the item's labels, or be near the best.
    const own = rolled.reduce((moments, { score }) => moments.add(score), new Moments());
    const [best = 0, worst = 0] = [rolled[0]?.score, rolled.at(-1)?.score];
    const near = best - NEAR_BEST * (best - Math.min(0, worst));
    const { threshold } = this.#options;
    const applies = ({ score }: Rolled): boolean =>
      calibrated ? score >= threshold : score > 0 && (score >= near || own.standardise(score) >= threshold);
    return predictionOf(
      all.filter((parent, rank) => rank < count.least || applies(parent)),
      all,
    );
  }
}
