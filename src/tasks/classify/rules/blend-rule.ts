import { at } from "../../../core/at.ts";
import type { Tier } from "../../labels/label-set.ts";
import type { Rule } from "../../method.ts";
import { type ClassifyOptions, type Count, countOf } from "../options.ts";
import type { Prediction, ScoredRow } from "../types.ts";
import { type Evidence, fitBackgrounds, type Mode } from "./background.ts";
import { bm25 } from "./bm25.ts";
import { fitLoneLabel } from "./lone-label.ts";
import { predictionOf, type RawScores, type Rolled, ranked, rollUp } from "./score-rule.ts";

/** Against 1 for the cosines. */
const WORDS_WEIGHT = 1.3;

export const BLEND_METHODS =
  "That cosine was fused with the BM25 score of the label's words. Both were standardised against the items that did not " +
  "hold the label, and each label was credited with its estimated share, over eight rounds and without gold.";

const modeOf = (count: Count): Mode =>
  "top" in count ? (count.top === 1 ? "one" : "some") : count.least === 1 ? "some" : "any";

/** Fuses word matches with cosines. With no cosines it is the baseline of words alone. */
export function blendRule<Row extends ScoredRow<unknown>>(
  options: ClassifyOptions,
  tier: Tier,
  cosinesOf?: (row: Row) => RawScores,
): Rule<Row, Prediction> {
  const count = countOf(options);
  return {
    fit(rows) {
      function* texts(): Iterable<string> {
        for (const { text } of rows()) yield text;
      }
      // Alone, the words make the first guess, which one that is in every text would win.
      const matchesOf = bm25(tier.labels, texts(), cosinesOf ? 1 : 0);
      const byName = (raw: RawScores): Rolled[] => rollUp(raw, tier).sort((a, b) => (a.label < b.label ? -1 : 1));
      const signalsOf = (row: Row): Rolled[][] =>
        [matchesOf(row.text), ...(cosinesOf ? [cosinesOf(row)] : [])].map(byName);
      const evidenceOf = (signals: readonly Rolled[][]): Evidence =>
        signals.map((labels) => Float32Array.from(labels, ({ score }) => score));
      const corpus = Array.from(rows(), (row) => evidenceOf(signalsOf(row)));
      const [weights, mode] = [cosinesOf ? [WORDS_WEIGHT, 1] : [1], modeOf(count)];
      const isLone = tier.names.length === 1 && mode === "any";
      const judge = isLone ? fitLoneLabel(corpus, weights) : fitBackgrounds(corpus, weights, mode);

      return (row) => {
        const signals = signalsOf(row);
        const { scores, held } = judge(evidenceOf(signals));
        const labels = at(signals, signals.length - 1);
        const all = ranked(labels.map((label, j) => ({ ...label, score: at(scores, j) })));
        if ("top" in count) return predictionOf(all.slice(0, count.top), all);
        const applying = new Set(labels.filter((_, j) => held[j] === 1).map(({ label }) => label));
        const chosen = all.filter(({ label }) => applying.has(label));
        return predictionOf(chosen.length < count.least ? all.slice(0, count.least) : chosen, all);
      };
    },
  };
}
