import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { simulate } from "../bench/coverage-studies.js";
import { seededRandom } from "../src/core/random.ts";
import { run } from "../src/index.ts";
import { differenceInterval, differenceP } from "../src/stats/differences.ts";
import { wilson } from "../src/stats/intervals.ts";
import { concordanceIndex } from "../src/stats/survival/concordance.ts";
import { scorerOf } from "../src/tasks/prognose/evaluation/at-horizon.ts";
import { csv, file, folder, metric } from "./support.ts";

const limits = ({ low, high }) => [low, high];
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

test("39 of 40 has one interval under every name, and a lower one than 40 of 40", async () => {
  const rows = Array.from({ length: 40 }, (_, i) => [i, "ab"[i % 2], "ab"[i % 2], i === 0 ? "b" : "ab"[i % 2]]);
  const table = file(csv([["id", "expert", "perfect", "onewrong"], ...rows]), "a.csv");
  const data = { file: table, gold: "expert", experts: { same: "expert" } };
  const result = await run({ task: "classify", data, pred: ["perfect", "onewrong"], resamples: 100, out: folder() });
  const of = (arm, name, where) => limits(metric(result, arm, name, where));
  // R: prop.test(39, 40, correct = FALSE), and prop.test(40, 40, correct = FALSE)
  expect(of("onewrong", "accuracy")).toEqual(near([0.871, 0.996], 3));
  expect(of("perfect", "micro_f1")).toEqual(near([0.912, 1], 3));
  for (const name of ["micro_f1", "micro_precision", "micro_recall", "agreement"])
    expect(of("onewrong", name), name).toEqual(of("onewrong", "accuracy"));
  expect(of("onewrong", "kappa", { versus: "expert:same" })).toEqual(of("onewrong", "kappa"));
  for (const name of ["micro_f1", "macro_f1", "weighted_f1", "kappa"])
    expect(of("onewrong", name)[0], name).toBeLessThan(of("perfect", name)[0]);
});

test("a proportion's exact coverage, up to 0.98, is under 92% only in Wilson's own dip at 34 to 38 items", () => {
  const short = [];
  for (let n = 20; n <= 150; n++) {
    const intervals = Array.from({ length: n + 1 }, (_, hits) => wilson(hits, n));
    for (let truth = 0.5; truth <= 0.98; truth += 0.002) {
      let [chance, covered] = [truth ** n, 0];
      for (let hits = n; hits >= 0; hits--) {
        if (intervals[hits].low <= truth && truth <= intervals[hits].high) covered += chance;
        chance *= ((hits / (n - hits + 1)) * (1 - truth)) / truth;
      }
      if (covered < 0.92) short.push({ n, covered });
    }
  }
  expect(short.filter(({ n, covered }) => n < 34 || n > 38 || covered < 0.918)).toEqual([]);
});

test.each([
  ["two labels, one rare", 0.6],
  ["four labels", 0.97],
  ["spans, erring by text", 0.9],
  ["few events, censored", 0.85],
])("every interval covers on 20 items: %s", (design, skill) => {
  const settings = simulate(design, { skill, sizes: [20], studies: 200, population: 5000, resamples: 50 });
  if (process.env.COLDREAD_SHOW_SIMULATIONS) console.table(settings);
  expect(settings.length).toBeGreaterThan(5);
  expect(settings.filter(({ coverage }) => !(coverage >= 0.92))).toEqual([]);
});

test("a difference's interval holds its value, and leaves out 0 only where the test agrees", () => {
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(share, share, fc.integer({ min: 1, max: 5000 }), (position, spread, size) => {
      const difference = { value: 2 * position - 1, variance: (0.01 + spread) / size, size };
      const { value, low, high } = differenceInterval(difference);
      expect([-1 <= low, low <= value, value <= high, high <= 1]).not.toContain(false);
      if (low > 0 || high < 0) expect(differenceP(difference)).toBeLessThan(0.05);
    }),
    { seed: 1 },
  );
});

describe("at a horizon of 10", () => {
  const patient = (time, status, score) => {
    const call = { risk: score > 0.5 ? "high" : "low", score, chance: { all: score, complete: score } };
    return { outcome: { time, status }, calls: [call] };
  };
  const scores = (members, rule) => scorerOf(members, 10, rule, { seed: 1, place: 0, resamples: 100 }).scores(0);
  const cohort = (random, scoreOf, censored) =>
    Array.from({ length: 60 }, () => {
      const time = 25 * random();
      return patient(time, Number(random() >= censored), scoreOf(time));
    });

  test("balanced accuracy is no surer than the two events that its sensitivity rests on", () => {
    const controls = Array.from({ length: 150 }, (_, i) => patient(20, 0, i < 72 ? 0.2 : 0.8));
    const members = [patient(1, 1, 0.9), patient(2, 1, 0.9), ...controls];
    // Wilson's lower limits are 0.342 for 2 of 2 and 0.402 for 72 of 150: 0.74 - hypot(0.658, 0.078) / 2.
    expect(scores(members, "drop").balanced_accuracy.low).toBeCloseTo(0.409, 3);
  });

  test("weighted and complete scores are one where nobody is censored, and specificity always is", () => {
    const random = seededRandom("censoring");
    const [whole, censored] = [0, 0.4].map((share) => cohort(random, random, share));
    expect(scores(whole, "weight")).toEqual(scores(whole, "drop"));
    expect(limits(scores(censored, "weight").specificity)).toEqual(limits(scores(censored, "drop").specificity));
  });

  test("scores that are just the calls have one interval as AUC and as balanced accuracy", () => {
    const random = seededRandom("calls");
    const members = cohort(random, () => Math.round(random()), 0.3);
    const { auc, balanced_accuracy } = scores(members, "weight");
    expect(limits(auc)).toEqual(limits(balanced_accuracy));
  });

  test("a flawless weighted AUC is 1 exactly, and doesn't claim certainty", () => {
    const random = seededRandom("flawless");
    for (let i = 0; i < 30; i++) {
      const members = cohort(random, (time) => 1 - time / 25, 0.4);
      const { value, low, high } = scores(members, "weight").auc;
      expect([value, low < 0.95, high]).toEqual([1, true, 1]);
    }
  });

  test("C on one event can't be told from chance", () => {
    const outcomes = Array.from({ length: 40 }, (_, i) => ({ time: i + 1, status: Number(i === 0) }));
    const risks = outcomes.map(({ time }) => -time);
    const { value, low, high } = concordanceIndex(outcomes, risks);
    expect([value, low < 0.5, high]).toEqual([1, true, 1]);
  });
});
