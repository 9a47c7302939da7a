import { at } from "../../../core/at.ts";
import { fractionOf } from "../../../core/hash.ts";
import { fold } from "../../../core/words.ts";
import { WorstFirst } from "../../../scoring/worst-first.ts";
import { tierOf } from "../../labels/label-set.ts";
import type { Rule } from "../../method.ts";
import type { Example, Plan, Prediction, ScoredRow } from "../types.ts";
import { type Learner, learn, type Taught } from "./learner.ts";
import { type Described, featuresOf } from "./text-features.ts";

/** So many items stand for the corpus. */
const REFERENCE = 1000;

/** The learning curve halves the labels up to so many times, as long as so many are left. */
const [HALVINGS, FEWEST_LABELS] = [3, 10];

/** A fold's fit lacks that fold's labels, which matters less where there are many. */
const foldsFor = (labelled: number): number => (labelled <= 200 ? 20 : labelled <= 1000 ? 10 : 5);

/**
 * Starts from another rule's scores, and learns from the expert's labels. Every text, labelled or not, belongs to a fold
 * and is predicted by the fit that lacks that fold. So no item's gold reaches its prediction, nor that of a copy of it,
 * and the items that the expert checked were treated just as the rest were.
 */
export function learnedRule<Value>(
  { set, count, seed }: Plan,
  start: Rule<ScoredRow<Value>, Prediction>,
  vectorOf: (row: ScoredRow<Value>) => readonly number[],
): Rule<ScoredRow<Value>, Prediction, Example<Value>> {
  type Row = ScoredRow<Value>;
  const names = tierOf(set, 1).names.toSorted();
  const lotOf = ({ id }: Row): number => fractionOf("learning", seed, id);
  return {
    fit(rows, training, progress) {
      const unlearnt = start.fit(rows);
      // In a seeded order, so that the first so many are a random part of them.
      const examples = [...(training?.() ?? [])]
        .map((example) => ({ ...example, lot: lotOf(example.row) }))
        .sort((a, b) => a.lot - b.lot);
      if (examples.length === 0) return unlearnt;

      function described(row: Row, first = unlearnt(row)): Described {
        const scores = names.map((name) => (first.status === "ok" && first.scores?.get(name)) || 0);
        return { id: row.id, text: row.text, vector: vectorOf(row), scores };
      }
      const drawn = new WorstFirst<Row>(REFERENCE);
      for (const row of rows()) drawn.add(lotOf(row), () => row);
      const [sample, labelled] = [
        drawn.entries().map((row) => described(row)),
        examples.map(({ row }) => described(row)),
      ];
      const { width, pointOf } = featuresOf(sample, labelled);
      const folds = foldsFor(examples.length);
      const foldOf = ({ text }: Row): number => Math.floor(fractionOf("fold", seed, fold(text)) * folds);
      const reference = sample.map(pointOf);
      const taught = examples.map(({ row, labels }, i): Taught & { fold: number } => ({
        ...pointOf(at(labelled, i)),
        has: names.map((name) => labels.includes(name)),
        fold: foldOf(row),
      }));

      const sizes = curveSizes(taught.length);
      const lessons = new Map(
        examples.map(({ row }): [string, { labelled: number; labels: string[] }[]] => [row.id, []]),
      );
      const learners = Array.from({ length: folds }, (_, held): Learner => {
        progress?.({ name: "Learning from the expert's labels", unit: "steps", done: held, total: folds });
        const learnFrom = (size: number): Learner =>
          learn(
            taught.slice(0, size).filter(({ fold }) => fold !== held),
            reference,
            { width, count },
          );
        for (const size of sizes) {
          const learner = learnFrom(size);
          for (const [i, own] of taught.entries())
            if (own.fold === held)
              lessons
                .get(at(examples, i).row.id)
                ?.push({ labelled: size, labels: learner(own).chosen.map((label) => at(names, label)) });
        }
        return learnFrom(taught.length);
      });
      progress?.({ name: "Learning from the expert's labels", unit: "steps", done: folds, total: folds });

      return (row) => {
        const first = unlearnt(row);
        if (first.status !== "ok") return first;
        const { chances, chosen } = at(learners, foldOf(row))(pointOf(described(row, first)));
        const scores = names.map((name, i) => [name, Math.round(at(chances, i) * 1e4) / 1e4] as const);
        const own = lessons.get(row.id);
        return {
          status: "ok",
          labels: chosen.map((label) => at(names, label)),
          scores: new Map(scores.sort((a, b) => b[1] - a[1])),
          lessons: own && [{ labelled: 0, labels: first.labels }, ...own],
        };
      };
    },
  };
}

/** The smaller numbers of labels that are tried, the fewest first. */
function curveSizes(labelled: number): number[] {
  const halves = Array.from({ length: HALVINGS }, (_, i) => Math.round(labelled / 2 ** (HALVINGS - i)));
  return halves.filter((size) => size >= FEWEST_LABELS);
}
