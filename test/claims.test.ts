import { expect, test } from "vitest";
import { simulatedCohort, VARIABLES } from "../scripts/simulated-cohort.js";
import { seededRandom } from "../src/core/random.ts";
import { planStudy } from "../src/run/plan.ts";
import { parseStudy } from "../src/study/parse-study.ts";
import { contextOf } from "./scripted.ts";
import { folder } from "./support.ts";

/** Evaluates a cohort's column of calls, and draws no report. */
async function evaluated(cohort, keys) {
  const study = { task: "prognose", data: "c.csv", pred: "call", endpoints: { death: "Dead:Days" }, resamples: 100 };
  const context = contextOf(folder({ "c.csv": cohort }), {});
  const [{ prepared, task }] = (await planStudy(parseStudy({ ...study, ...keys }), context, { dry: true })).datasets;
  const rows = [];
  for await (const item of prepared.entries()) rows.push({ item, answers: () => [], retested: () => [] });
  const { verdict, alarms, metrics } = task.evaluate(
    task.decide(
      () => rows,
      () => {},
    ),
  );
  const { estimate } = metrics.find(({ arm, metric }) => arm === "call" && metric === "hazard_ratio_adjusted") ?? {};
  return { verdict: verdict.join(" "), alarms: alarms.join(" "), estimate };
}
const near = (digits, ...[value, low, high]) => ({
  value: expect.closeTo(value, digits),
  low: expect.closeTo(low, digits),
  high: expect.closeTo(high, digits),
});
const small = simulatedCohort(seededRandom("rare level"), { patients: 300, ratio: 2 });

// The expected ratios are those of statsmodels' PHReg with Efron's ties.
test("calls that are made of the baseline's variables are not said to add to them", async () => {
  const cohort = simulatedCohort(seededRandom("claims test", 0), { patients: 1000, ratio: 1 });
  const { verdict, estimate } = await evaluated(cohort, { variables: VARIABLES });
  expect(estimate).toMatchObject(near(6, 1.24374075, 0.83868983, 1.84441373));
  expect(verdict).toContain("not shown to add");
});

test("with too few events for the variables, no claim is made", async () => {
  const { verdict } = await evaluated(small, { variables: VARIABLES, horizon: "3y" });
  expect(verdict).toContain("can't be judged. With 104 events, a model can't hold 7 variables");
  expect(verdict).not.toContain("may add");
});

test("one patient in a rare stage leaves the adjusted ratio as it was, and is named", async () => {
  const { estimate } = await evaluated(`${small}x,Tis,N0,G0,S0,F0,0,60,1,0,1900\n`, { adjust: "T,Age" });
  expect(estimate).toMatchObject(near(3, 6.47529405, 3.70806531, 11.30763067));
  expect(estimate.note).toContain("too rare to estimate: T Tis.");
});

function withColumn(valueFrom) {
  const [head, ...lines] = small.trimEnd().split("\n");
  const cellOf = (line, i) => valueFrom(...line.split(",").slice(-3).map(Number), i);
  return [`${head},X`, ...lines.map((line, i) => `${line},${cellOf(line, i)}`)].join("\n");
}

test("a call that is a covariate over again has no adjusted ratio", async () => {
  const { estimate } = await evaluated(
    withColumn((call) => ["early", "late"][call]),
    { adjust: "X,Age" },
  );
  expect(estimate).toMatchObject({
    defined: false,
    reason: expect.stringContaining("follow what is adjusted for too closely"),
  });
});

test.each([
  ["the time in months", (_, __, days) => (days / 30.4).toFixed(1)],
  ["the status in other words", (_, dead) => ["A", "D"][dead]],
  ["a cause that only the dead have", (_, dead, __, i) => (dead ? `cause ${i}` : "")],
  ["codes of which the middle one is death", (_, dead, __, i) => (dead ? 2 : 1 + 2 * (i % 2))],
  ["death by the horizon", (_, dead, days) => Number(dead && days <= 730)],
])("a variable gives the outcome away by its values: %s", async (_, valueFrom) => {
  const { alarms } = await evaluated(withColumn(valueFrom), { variables: "Age,T,X", horizon: "2y" });
  expect(alarms.match(/"\w+" may give the outcome away/g)).toEqual(['"X" may give the outcome away']);
});
