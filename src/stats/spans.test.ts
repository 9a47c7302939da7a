import fc from "fast-check";
import { expect, test } from "vitest";
import { expectClose, fixture } from "../../test/support.ts";
import { observedSums } from "./bootstrap.ts";
import { columnOf } from "./column.ts";
import { spanScores, spanTerms } from "./spans.ts";

function scores(gold, predicted) {
  const types = [...new Set([...gold, ...predicted].flat().map(([, , type]) => type))];
  const typed = (spans) => spans.map(([start, end, type]) => [start, end, types.indexOf(type)]);
  const terms = columnOf(
    gold.length,
    (i) => i,
    (i) => spanTerms(typed(gold[i]), typed(predicted[i])),
  );
  const statistic = spanScores(terms, types.length);
  const sums = observedSums(statistic);
  return statistic.values(sums, sums);
}

test.each(fixture("statistics/spans.json").cases)("spans: $name", ({ input, expected }) => {
  const actual = scores(input.gold, input.predicted);
  for (const score of ["precision", "recall", "f1"]) {
    expectClose(actual[`typed_${score}`], expected.typed[score]);
    expectClose(actual[`span_${score}`], expected.untyped[score]);
  }
});

test("one long span overlaps with one gold entity, not with all that it covers", () => {
  expect(
    scores(
      [
        [
          [0, 2, "A"],
          [4, 6, "A"],
          [8, 9, "B"],
        ],
      ],
      [[[0, 9, "A"]]],
    ).overlap_f1,
  ).toBe(0.5);
});

test("the overlap score pairs as many spans as a search of every pairing does", () => {
  const most = ([first, ...rest], others) =>
    first === undefined
      ? 0
      : Math.max(
          most(rest, others),
          ...others.map((other, i) =>
            other[2] === first[2] && other[0] < first[1] && first[0] < other[1]
              ? 1 + most(rest, others.toSpliced(i, 1))
              : 0,
          ),
        );
  const span = fc
    .tuple(fc.nat(12), fc.integer({ min: 1, max: 6 }), fc.nat(1))
    .map(([start, length, type]) => [start, start + length, type]);
  const spans = fc.uniqueArray(span, { minLength: 1, maxLength: 6, selector: String });
  fc.assert(
    fc.property(spans, spans, (gold, predicted) => {
      expect(scores([gold], [predicted]).overlap_recall).toBeCloseTo(most(gold, predicted) / gold.length, 12);
    }),
    { numRuns: 400 },
  );
});
