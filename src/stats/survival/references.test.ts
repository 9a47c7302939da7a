import fc from "fast-check";
import { expect, test } from "vitest";
import { expectClose, fixture } from "../../../test/support.ts";
import { brier, delong, delongDifference, tiesOf, weightedAuc } from "../auc.ts";
import { Z } from "../intervals.ts";
import { fitLogistic } from "../logistic.ts";
import { chiSquareP, twoSidedP } from "../tails.ts";
import { concordance } from "./concordance.ts";
import { cox } from "./cox.ts";
import { incidence, kaplanMeier, medianOf, reversed } from "./curves.ts";
import { censoringWeights, classOf } from "./horizon.ts";
import { logRank } from "./log-rank.ts";
import { netBenefit } from "./net-benefit.ts";
import { atRiskAt } from "./outcome.ts";

const cases = (name) => fixture(`statistics/${name}.json`).cases;
const outcomesOf = ({ time, event, status = event }) => time.map((time, i) => ({ time, status: status[i] }));
const ones = ({ length }) => Array(length).fill(1);

function expectAll(actual, expected, compare = expectClose) {
  expect(actual).toHaveLength(expected.length);
  for (const [i, value] of expected.entries()) compare(actual[i], value);
}
/** The reference files' tolerance for iterative fits. */
const expectFit = (actual, expected) =>
  expect(Math.abs(actual - expected), `${actual} for ${expected}`).toBeLessThanOrEqual(
    1e-6 * Math.abs(expected) + 1e-12,
  );
const expectMedian = (steps, { median, medianLower, medianUpper }) =>
  expectAll(Object.values(medianOf(steps)), [median, medianLower, medianUpper]);

test.each(cases("kaplan-meier"))("Kaplan–Meier: $name", ({ input, expected }) => {
  const steps = kaplanMeier(outcomesOf(input));
  for (const [ours, theirs] of Object.entries({
    time: "time",
    value: "survival",
    error: "standardError",
    low: "lower",
    high: "upper",
    censored: "censored",
  }))
    expectAll(
      steps.map((step) => step[ours]),
      expected[theirs],
    );
  expect(input.at.map((time) => atRiskAt(outcomesOf(input), time))).toEqual(expected.atRiskAt);
  expectMedian(steps, expected);
});

test.each(cases("reverse-kaplan-meier"))("follow-up: $name", ({ input, expected }) =>
  expectMedian(kaplanMeier(reversed(outcomesOf(input))), expected),
);

test.each(cases("cumulative-incidence"))("Aalen–Johansen: $name", ({ input, expected }) => {
  const steps = input.at.map((time) => incidence(outcomesOf(input)).findLast((step) => step.time <= time));
  expectAll(
    steps.map(({ value }) => value),
    expected.incidence,
  );
  expectAll(
    steps.map(({ error }) => error),
    expected.standardError,
  );
});

test.each(cases("log-rank"))("log-rank: $name", ({ input, expected }) => {
  expectClose(
    logRank(
      outcomesOf(input),
      input.group.map((group) => [...new Set(input.group)].indexOf(group)),
    )?.p,
    expected?.p ?? null,
  );
});

test.each(cases("cox"))("Cox: $name", ({ input, expected }) => {
  const result = cox(outcomesOf(input), input.x);
  expect(result.fit).toBe(input.fit);
  expectAll(result.coefficients ?? [], expected.coefficient ?? [], expectFit);
  expectAll(result.errors ?? [], expected.standardError ?? [], expectFit);
  expectAll(
    result.coefficients?.map((_, j) => result.proportional([j])) ?? [],
    expected.proportionalHazards?.km.p ?? [],
    expectFit,
  );
});

test.each(cases("concordance"))("Harrell's C: $name", ({ input, expected }) => {
  expectAll(Object.values(concordance(outcomesOf(input), input.risk)), [expected.c, expected.standardError]);
});

test.each(cases("censoring-weighted"))("weighted for censoring: $name", ({ input, expected }) => {
  const outcomes = outcomesOf(input);
  const labels = outcomes.map((outcome) => classOf(outcome, input.horizon));
  const weights = censoringWeights(outcomes, input.horizon)(ones(outcomes));
  for (const risk of ["a", "b"]) {
    expectClose(weightedAuc(tiesOf(input[risk]), labels, weights), expected.auc[risk]);
    expectClose(brier(labels, input[risk], weights, labels.length), expected.brier[risk]);
  }
});

/** What pROC makes of DeLong's variance. */
const waldLimits = ({ value, variance }, floor) => [
  Math.max(floor, value - Z * Math.sqrt(variance)),
  Math.min(1, value + Z * Math.sqrt(variance)),
];

test.each(cases("auc"))("DeLong: $name", ({ input, expected }) => {
  if (input.score) {
    const auc = delong(input.label, input.score);
    expectAll(
      [auc.value, ...waldLimits(auc, 0)],
      [expected?.auc ?? null, expected?.lower ?? null, expected?.upper ?? null],
    );
  } else {
    const { difference, p } = delongDifference(input.label, input.scoreA, input.scoreB);
    expectAll([p, ...waldLimits(difference, -1)], [expected.p, expected.differenceLower, expected.differenceUpper]);
  }
});

test.each(cases("brier"))("Brier: $name", ({ input: { label, probability }, expected }) =>
  expectClose(brier(label, probability, ones(label), label.length), expected.brier),
);

test.each(cases("logistic-regression"))("logistic regression: $name", ({ input, expected }) => {
  expectAll(
    fitLogistic(input.x, input.label, input.lambda) ?? [],
    expected ? [expected.intercept, ...expected.coefficient] : [],
    expectFit,
  );
});

test("the tails of the distributions keep their precision", () => {
  for (const { input, expected } of cases("distributions")) {
    for (const [i, value] of expected.value.entries()) {
      if (input.fn === "chiSquareUpperTail") expectClose(chiSquareP(input.x[i], input.df), value);
      if (input.fn === "normalCdf" && input.x[i] <= 0) expectClose(twoSidedP(input.x[i]), 2 * value);
    }
  }
  expectClose(twoSidedP(Z), 0.05);
});

const cohorts = fc.array(
  fc.record({ time: fc.nat(8), status: fc.constantFrom(0, 1, 2), count: fc.nat(3), risk: fc.nat(4) }),
  { minLength: 1, maxLength: 30, size: "max" },
);

test("the cases' weights add up to the incidence, in any resample", () => {
  fc.assert(
    fc.property(cohorts, (patients) => {
      const drawn = patients.flatMap((patient) => Array(patient.count).fill(patient));
      const weights = censoringWeights(patients, 5)(patients.map(({ count }) => count));
      const cases = patients.reduce((sum, patient, i) => sum + (classOf(patient, 5) === 1 ? weights[i] : 0), 0);
      expect(cases).toBeCloseTo(drawn.length * (incidence(drawn).findLast(({ time }) => time <= 5)?.value ?? 0), 9);
    }),
  );
});

test("Harrell's C is what a count of every pair gives", () => {
  fc.assert(
    fc.property(cohorts, (patients) => {
      const pairs = patients.flatMap((a) =>
        patients
          .filter((b) => a.status === 1 && (b.time > a.time || (b.time === a.time && b.status !== 1)))
          .map((b) => (1 + Math.sign(a.risk - b.risk)) / 2),
      );
      expectClose(
        concordance(
          patients,
          patients.map(({ risk }) => risk),
        ).value,
        pairs.length > 0 ? pairs.reduce((a, b) => a + b) / pairs.length : null,
      );
    }),
  );
});

test.each(cases("net-benefit").filter(({ expected }) => expected))("net benefit: $name", ({ input, expected }) => {
  const { probability, event, time = event.map((had) => (had ? 1 : 2)), thresholds, horizon = 1 } = input;
  const benefits = (risks) =>
    thresholds.map((threshold) => netBenefit(outcomesOf({ time, event }), risks, threshold, horizon));
  const near = (actual, wanted) =>
    wanted === null ? expect(actual).toBeUndefined() : expect(actual).toBeCloseTo(wanted, 11);
  expectAll(benefits(probability), expected.netBenefit, near);
  expectAll(benefits(ones(event)), expected.treatAll, near);
});

test("net benefit is unknown past follow-up, and a competing event is no event", () => {
  expect(netBenefit(outcomesOf({ time: [4, 3], event: [0, 1] }), [1, 1], 0.2, 5)).toBeUndefined();
  expect(netBenefit(outcomesOf({ time: [1, 2, 9, 9], status: [2, 1, 0, 0] }), [1, 1, 1, 1], 0.2, 5)).toBeCloseTo(
    0.25 - 0.75 / 4,
    12,
  );
});
