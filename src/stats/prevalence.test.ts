import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../core/random.ts";
import { correctedShare } from "./prevalence.ts";
import { fitSparseLogistic } from "./sparse-logistic.ts";
import { correctedTrend } from "./trend.ts";

const stratum = fc
  .tuple(fc.nat(20), fc.nat(20), fc.nat(500))
  .filter(([positive, negative]) => positive + negative > 0)
  .map(([positive, negative, rest]) => ({ items: positive + negative + rest, checked: positive + negative, positive }));

test("an interval holds its estimate, mirrors for the opposite label, and has no width once all is checked", () => {
  fc.assert(
    fc.property(fc.array(stratum, { minLength: 1, maxLength: 4 }), (strata) => {
      const opposite = strata.map((own) => ({ ...own, positive: own.checked - own.positive }));
      for (const target of ["corpus", "population"]) {
        const { value, low, high } = correctedShare(strata, target);
        expect([low >= 0, low <= value + 1e-12, value <= high + 1e-12, high <= 1]).toEqual([true, true, true, true]);
        expect(correctedShare(opposite, target).low).toBeCloseTo(1 - high, 8);
      }
      const whole = correctedShare(
        strata.map((own) => ({ ...own, items: own.checked })),
        "corpus",
      );
      expect(whole.high - whole.low).toBeCloseTo(0, 12);
    }),
    { seed: 1 },
  );
});

// The example of R's prop.trend.test: 83 of 86, 90 of 93, 129 of 136 and 70 of 82.
test("with every item checked, the test of trend is Cochran and Armitage's", () => {
  const periods = [86, 93, 136, 82].map((items, time) => ({
    time,
    items,
    checked: items,
    positive: [83, 90, 129, 70][time],
  }));
  expect(correctedTrend([periods]).p).toBeCloseTo(0.004132, 6);
});

/** Ten years of 500 items each, of which the expert checks one in 25. */
function trendP(random, { share, falseAlarms }) {
  const strata = [0, 1].map(() =>
    Array.from({ length: 10 }, (_, time) => ({ time, items: 0, checked: 0, positive: 0 })),
  );
  for (let i = 0; i < 5000; i++) {
    const time = i % 10;
    const isPositive = random() < share(time);
    const period = strata[Number(random() < (isPositive ? 0.9 : falseAlarms(time)))][time];
    const isChecked = random() < 0.04;
    period.items += 1;
    period.checked += Number(isChecked);
    period.positive += Number(isChecked && isPositive);
  }
  return correctedTrend(strata).p;
}

test.each([
  ["errors that grow with time are no trend", { share: () => 0.2, falseAlarms: (time) => 0.03 * time }, [0, 0.07]],
  ["a share that grows is one", { share: (time) => 0.1 + 0.04 * time, falseAlarms: () => 0.05 }, [0.9, 1]],
])("%s", (name, world, [least, most]) => {
  const random = seededRandom(name);
  const rejected = Array.from({ length: 400 }, () => trendP(random, world)).filter((p) => p < 0.05).length / 400;
  expect(rejected).toBeGreaterThanOrEqual(least);
  expect(rejected).toBeLessThanOrEqual(most);
});

test("a model that misses the few old papers' positives makes few false trends", () => {
  const random = seededRandom("old papers");
  function pOf() {
    const strata = [[], []];
    for (let i = 0; i < 1000; i++) {
      const [time, isPositive] = [Math.floor(5 * Math.log(random())), random() < 0.3];
      const isFlagged = random() < (isPositive ? (time < -14 ? 0.2 : 0.9) : 0.05);
      const checked = Number(i < 100);
      strata[Number(isFlagged)].push({ time, items: 1, checked, positive: checked * Number(isPositive) });
    }
    return correctedTrend(strata).p;
  }
  // 5%, and two of the simulation's standard errors.
  expect(Array.from({ length: 400 }, pOf).filter((p) => p < 0.05).length / 400).toBeLessThan(0.072);
});

test("the sparse fit is where the penalised loss has no slope", () => {
  const random = seededRandom("sparse");
  const cases = Array.from({ length: 60 }, () => ({
    row: { places: Int32Array.of(0, 1 + Math.floor(random() * 9)), values: Float32Array.of(1, 3 * random()) },
    label: random() < 0.3,
    offset: random() - 1,
  }));
  const weights = fitSparseLogistic(cases, 10, 1e-5);
  const slopes = [...weights];
  for (const { row, label, offset } of cases) {
    const odds = offset + row.values[0] * weights[0] + row.values[1] * weights[row.places[1]];
    for (const [i, place] of row.places.entries()) slopes[place] += (1 / (1 + Math.exp(-odds)) - label) * row.values[i];
  }
  expect(Math.max(...slopes.map(Math.abs))).toBeLessThan(1e-3);
  expect(Math.max(...weights.map(Math.abs))).toBeGreaterThan(0.1);
});
