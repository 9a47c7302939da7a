import { at } from "../../../core/at.ts";
import type { Tier } from "../../labels/label-set.ts";
import type { Rule } from "../../method.ts";
import { type ClassifyOptions, type Count, countOf } from "../options.ts";
import type { Prediction, RawScores, ScoredRow } from "../types.ts";
import { bm25 } from "./bm25.ts";
import { type Evidence, fitFusion, type Mode } from "./fuse.ts";
import { fitLoneLabel } from "./lone-label.ts";
import { predictionOf, type Rolled, ranked, rollUp } from "./score-rule.ts";

/** Against 1 for the cosines. A bare name has too few words to match by, and words help less to pick one label than several. */
const WORDS_WEIGHT = { bare: 0.25, one: 0.5, several: 1 };

export const BLEND_METHODS =
  "That cosine was fused with the BM25 score of the label's words, without gold. Both were standardised over the items, " +
  "with 65% of each label's own mean taken off. Where one label won most items, none was taken off, and a single label was picked by the cosine alone.";

function weighWords({ labels }: Tier, mode: Mode): number {
  const described =
    labels.filter(({ description, aliases }) => description || aliases.length > 0).length / labels.length;
  return described * WORDS_WEIGHT[mode === "one" ? "one" : "several"] + (1 - described) * WORDS_WEIGHT.bare;
}

/** A label that was not asked about scores as the lowest that was. */
function forAll({ names }: Tier, scores: RawScores): RawScores {
  const [known, lowest] = [new Map(scores), Math.min(...scores.map(([, score]) => score))];
  return names.map((name) => [name, known.get(name) ?? lowest]);
}

const modeOf = (count: Count): Mode =>
  "top" in count ? (count.top === 1 ? "one" : "some") : count.least === 1 ? "some" : "any";

/**
 * Fuses word matches with cosines. With no cosines it is the baseline of words alone. A language model's `opinionOf`
 * the labels counts as much as those two together, and rules out the labels that it lacks.
 */
export function blendRule<Row extends ScoredRow<unknown>>(
  options: ClassifyOptions,
  tier: Tier,
  cosinesOf?: (row: Row) => RawScores,
  opinionOf?: (row: Row) => RawScores,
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
        [
          ...(opinionOf ? [forAll(tier, opinionOf(row))] : []),
          matchesOf(row.text),
          ...(cosinesOf ? [cosinesOf(row)] : []),
        ].map(byName);
      const evidenceOf = (signals: readonly Rolled[][]): Evidence =>
        signals.map((labels) => Float32Array.from(labels, ({ score }) => score));
      const corpus = Array.from(rows(), (row) => evidenceOf(signalsOf(row)));
      const mode = modeOf(count);
      const words = weighWords(tier, mode);
      const weights = cosinesOf ? [...(opinionOf ? [words + 1] : []), words, 1] : [1];
      const isLone = tier.names.length === 1 && mode === "any";
      const judge = isLone ? fitLoneLabel(corpus, weights) : fitFusion(corpus, weights, mode);

      return (row) => {
        const signals = signalsOf(row);
        const { scores, applies } = judge(evidenceOf(signals));
        const labels = at(signals, signals.length - 1);
        const asked = opinionOf && new Set(opinionOf(row).flatMap(([name]) => tier.roots(name)));
        const scored = labels.map((label, j) => ({ ...label, score: at(scores, j) }));
        const all = ranked(scored.filter(({ label }) => asked?.has(label) ?? true));
        if ("top" in count) return predictionOf(all.slice(0, count.top), all);
        const applying = new Set(labels.filter((_, j) => applies[j]).map(({ label }) => label));
        const chosen = all.filter(({ label }) => applying.has(label));
        return predictionOf(chosen.length < count.least ? all.slice(0, count.least) : chosen, all);
      };
    },
  };
}
