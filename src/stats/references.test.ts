import { describe, expect, test } from "vitest";
import { expectClose, fixture } from "../../test/support.ts";
import { krippendorffAlpha } from "./alpha.ts";
import { observedSums } from "./bootstrap.ts";
import { columnOf } from "./column.ts";
import { labelScores, setScores } from "./f1.ts";
import { holm } from "./holm.ts";
import { wilson } from "./intervals.ts";
import { cohenKappa } from "./kappa.ts";
import { mcnemarExact } from "./mcnemar.ts";

// Each case names the call in R, scikit-learn, statsmodels or NLTK that gave its expected values.
const cases = (name) => fixture(`statistics/${name}.json`).cases;
const column = (values) =>
  columnOf(
    values.length,
    (i) => JSON.stringify(values[i]),
    (i) => values[i],
  );
const valuesOf = (statistic) => statistic.values(observedSums(statistic), observedSums(statistic));

describe.each(["single-label", "multi-label"])("%s scores", (topic) => {
  test.each(cases(topic))("$name", ({ input: { labels, gold, predicted }, expected }) => {
    const indexes = (value) => (value === null ? null : [value].flat().map((label) => labels.indexOf(label)));
    const statistic = setScores(
      column(gold.map((value, i) => ({ gold: indexes(value), predicted: indexes(predicted[i]) }))),
      labels.length,
    );
    const values = valuesOf(statistic);
    for (const average of ["micro", "macro", "weighted"]) expectClose(values[`${average}_f1`], expected[average].f1);
    expectClose(values.micro_precision, expected.micro.precision);
    expectClose(values.micro_recall, expected.micro.recall);
    expectClose(values.accuracy, expected.accuracy ?? expected.exactMatch);
    for (const [i, score] of labelScores(statistic).entries()) {
      for (const name of ["precision", "recall", "f1"]) expectClose(score[name].value, expected.perLabel[name][i]);
      expect(score.support).toBe(expected.perLabel.support[i]);
    }
  });
});

test.each(cases("cohen-kappa"))("Cohen's kappa: $name", ({ input: { a, b, missing }, expected }) => {
  const categories = [...new Set([...a, ...b])];
  const pairs = a.map((x, i) =>
    missing === "drop" && [x, b[i]].includes(null) ? null : [categories.indexOf(x), categories.indexOf(b[i])],
  );
  const { kappa, agreement } = valuesOf(cohenKappa(column(pairs), categories.length));
  expectClose(kappa, expected.kappa);
  expectClose(agreement, expected.agreement);
});

test.each(cases("krippendorff-alpha"))("Krippendorff's alpha: $name", ({ input: { ratings }, expected }) => {
  const categories = [...new Set(ratings.flat())];
  const items = ratings[0].map((_, i) =>
    ratings.map((rater) => (rater[i] === null ? null : categories.indexOf(rater[i]))),
  );
  expectClose(valuesOf(krippendorffAlpha(column(items), categories.length)).alpha, expected?.alpha ?? null);
});

test.each(cases("mcnemar"))("exact McNemar: $name", ({ input, expected }) => {
  expectClose(mcnemarExact(input.onlyA, input.onlyB), expected.exactP);
});

test.each(cases("multiple-testing"))("Holm: $name", ({ input, expected }) => {
  const adjusted = holm(input.p.map((p) => p ?? undefined));
  for (const [i, p] of expected.holm.entries()) expectClose(adjusted[i], p);
});

test.each(cases("sensitivity-specificity").filter(({ input }) => input.level === 0.95))(
  "Wilson: $name",
  ({ input: { tp, fn }, expected }) => {
    const { value, low, high } = wilson(tp, tp + fn);
    expectClose(value, expected.sensitivity);
    expectClose(low, expected.sensitivityLower);
    expectClose(high, expected.sensitivityUpper);
  },
);
