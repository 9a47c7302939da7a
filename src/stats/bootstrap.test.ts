import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../core/random.ts";
import { bootstrap } from "./bootstrap.ts";
import { columnOf } from "./column.ts";
import { differenceP } from "./differences.ts";
import { setScores } from "./f1.ts";
import { holm } from "./holm.ts";
import { scoreInterval } from "./intervals.ts";

const column = (values) =>
  columnOf(
    values.length,
    (i) => JSON.stringify(values[i]),
    (i) => values[i],
  );

test("a flawless small sample doesn't claim certainty", () => {
  const statistic = setScores(column(Array.from({ length: 10 }, (_, i) => ({ gold: [i % 2], predicted: [i % 2] }))), 2);
  const { low, high } = scoreInterval(bootstrap([statistic], 200, seededRandom(1))(statistic).micro_f1);
  // R: prop.test(10, 10, correct = FALSE)
  expect([low, high]).toEqual([expect.closeTo(0.7224672, 6), 1]);
});

test("a difference two standard errors from zero has the normal p-value", () => {
  // R: 2 * pnorm(-2)
  expect(differenceP({ value: 2, variance: 1 })).toBeCloseTo(0.04550026, 8);
});

test("an interval holds its value, stays within 0 and 1, and follows from its seed", () => {
  const labels = fc.uniqueArray(fc.nat(4), { maxLength: 3 });
  fc.assert(
    fc.property(
      fc.array(fc.record({ gold: labels, predicted: fc.option(labels) }), { minLength: 2, maxLength: 30 }),
      (items) => {
        const statistic = setScores(column(items), 5);
        const [once, again] = [0, 1].map(() => bootstrap([statistic], 100, seededRandom(7))(statistic));
        expect(again).toEqual(once);
        for (const sampled of Object.values(once)) {
          const { value, low = value, high = value } = scoreInterval(sampled);
          expect([0, low, value, high, 1]).toEqual([0, low, value, high, 1].sort((a, b) => a - b));
        }
      },
    ),
  );
});

test("Holm lies between the raw p-value and Bonferroni's", () => {
  fc.assert(
    fc.property(fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 1 }), (ps) => {
      expect(holm(ps).every((adjusted, i) => adjusted >= ps[i] && adjusted <= Math.min(1, ps[i] * ps.length))).toBe(
        true,
      );
    }),
  );
});
