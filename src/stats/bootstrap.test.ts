import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../core/random.ts";
import { krippendorffAlpha } from "./alpha.ts";
import { bootstrap, differenceOf } from "./bootstrap.ts";
import { columnOf } from "./column.ts";
import { differenceInterval, differenceP } from "./differences.ts";
import { labelScores, setScores, widenedForRareLabels } from "./f1.ts";
import { holm } from "./holm.ts";
import { percentileInterval } from "./intervals.ts";
import { cohenKappa } from "./kappa.ts";

const column = (values) =>
  columnOf(
    values.length,
    (i) => JSON.stringify(values[i]),
    (i) => values[i],
  );

test("95% intervals cover the true value about 95% of the time", () => {
  // An arm copies the gold with some chance, and otherwise draws a label as the gold does. So its kappa is that chance.
  const shares = [0.4, 0.3, 0.2, 0.1];
  const f1 = (copy) => shares.map((share) => copy + (1 - copy) * share);
  const micro = (copy) => f1(copy).reduce((sum, value, i) => sum + value * shares[i], 0);
  const truth = {
    micro_f1: micro(0.6),
    weighted_f1: micro(0.6),
    macro_f1: f1(0.6).reduce((a, b) => a + b) / 4,
    kappa: 0.6,
    alpha: 0.6 * 0.5,
    label: f1(0.6)[3],
    difference: micro(0.6) - micro(0.5),
  };
  const random = seededRandom("coverage");
  const draw = () => {
    const value = random();
    return [0.4, 0.7, 0.9, 1].findIndex((bound) => value < bound);
  };
  const [studies, items] = [1000, 150];
  const covered = Object.fromEntries(Object.keys(truth).map((name) => [name, 0]));
  for (let study = 0; study < studies; study++) {
    const gold = Array.from({ length: items }, draw);
    const [a, b] = [0.6, 0.5].map((copy) => gold.map((label) => (random() < copy ? label : draw())));
    const [first, second] = [a, b].map((arm) =>
      setScores(column(gold.map((label, i) => ({ gold: [label], predicted: [arm[i]] }))), 4),
    );
    const kappa = cohenKappa(column(gold.map((label, i) => [label, a[i]])), 4);
    const alpha = krippendorffAlpha(column(a.map((label, i) => [label, b[i]])), 4);
    const drawn = bootstrap([first, second, kappa, alpha], 400, random);
    const sampled = { ...drawn(first), ...drawn(kappa), ...drawn(alpha) };
    const own = {
      label: labelScores(first)[3].f1,
      difference: differenceInterval(differenceOf(sampled.micro_f1, drawn(second).micro_f1), 1),
    };
    for (const [name, value] of Object.entries(truth)) {
      const { low, high } = own[name] ?? percentileInterval(sampled[name], { items, floor: 0 });
      covered[name] += Number(low <= value && value <= high) / studies;
    }
  }
  if (process.env.COLDREAD_SHOW_SIMULATIONS) console.log(covered);
  for (const [name, share] of Object.entries(covered))
    expect(Math.abs(share - 0.95), `${name}: ${share}`).toBeLessThan(0.025);
});

test.each([50, 100, 200])("macro-F1's interval still covers with rare labels, on %i items", (items) => {
  const weights = Array.from({ length: 10 }, (_, i) => (i + 1) ** -1.5);
  const total = weights.reduce((a, b) => a + b);
  const random = seededRandom("rare", items);
  const draw = () => {
    let left = random() * total;
    return weights.findIndex((weight) => {
      left -= weight;
      return left < 0;
    });
  };
  const truth = 0.8 + 0.2 / 10;
  const covers = Array.from({ length: 300 }, () => {
    const pairs = Array.from({ length: items }, draw).map((label) => ({
      gold: [label],
      predicted: [random() < 0.8 ? label : draw()],
    }));
    const statistic = setScores(column(pairs), 10);
    const plain = percentileInterval(bootstrap([statistic], 300, random)(statistic).macro_f1, { items, floor: 0 });
    const { low, high } = widenedForRareLabels(plain, labelScores(statistic));
    return low <= truth && truth <= high;
  });
  const share = covers.filter(Boolean).length / covers.length;
  if (process.env.COLDREAD_SHOW_SIMULATIONS) console.log(`rare labels, ${items} items: ${share}`);
  expect(share).toBeGreaterThan(0.9);
});

test("a flawless small sample doesn't claim certainty", () => {
  const statistic = setScores(column(Array.from({ length: 10 }, (_, i) => ({ gold: [i % 2], predicted: [i % 2] }))), 2);
  const { low, high } = percentileInterval(bootstrap([statistic], 200, seededRandom(1))(statistic).micro_f1, {
    items: 10,
    floor: 0,
  });
  // R: prop.test(10, 10, correct = FALSE)
  expect([low, high]).toEqual([expect.closeTo(0.7224672, 6), 1]);
});

test("a difference two standard errors from zero has the normal p-value", () => {
  // R: 2 * pnorm(-2)
  expect(differenceP({ value: 2, draws: Float64Array.of(1, 2, 3) })).toBeCloseTo(0.04550026, 8);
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
          const { value, low, high } = percentileInterval(sampled, { items: items.length, floor: 0 });
          expect([0, low, value, high, 1]).toEqual([0, low, value, high, 1].sort((a, b) => a - b));
        }
      },
    ),
  );
});

test("Holm lies between the raw p-value and Bonferroni's", () => {
  fc.assert(
    fc.property(fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 1 }), (ps) =>
      holm(ps).every((adjusted, i) => adjusted >= ps[i] && adjusted <= Math.min(1, ps[i] * ps.length)),
    ),
  );
});
