import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { wilsonBounds, Z } from "../src/stats/intervals.ts";
import { coldread, file, metric, outside, outsideTest } from "./support.ts";

const cohort = (name) => outside(`../cohorts/${name}`);
const reference = (name, subset) => JSON.parse(readFileSync(cohort(`${name}/reference.json`), "utf8")).subsets[subset];
const near = (values) => values.map((value) => (value === null ? null : expect.closeTo(value, 6)));
const interval = ({ value, low, high }) => [value, low, high];

async function run(study) {
  const { stdout, stderr } = await coldread([
    "run",
    file(JSON.stringify({ task: "prognose", resamples: 100, ...study }), "study.yaml"),
    "--json",
  ]);
  expect(stdout, stderr).not.toBe("");
  return JSON.parse(stdout);
}

/** The counts, the follow-up, the split by stage and the logistic baselines are R's and scikit-learn's. */
function expectReference(result, { n, medianFollowUp, endpoints }, stageArm) {
  const medians = ({ median, medianLower, medianUpper }) => [median, median && medianLower, median && medianUpper];
  expect(interval(metric(result, "", "median_follow_up", { endpoint: "death" }))).toEqual(medians(medianFollowUp));
  for (const [endpoint, { events, high, low, censored, kaplanMeier, stage, baseline }] of Object.entries(endpoints)) {
    const row = (arm, name, label = null) => metric(result, arm, name, { endpoint, label });
    const values = (arm, names, label) => names.split(" ").map((name) => row(arm, name, label).value);
    expect(values("", "patients events events_by_horizon no_event_by_horizon censored_before_horizon")).toEqual([
      n,
      events,
      high,
      low,
      censored,
    ]);
    for (const [arm, label, curve] of [
      ["", null, kaplanMeier],
      [stageArm, "low", stage.early],
      [stageArm, "high", stage.advanced],
    ]) {
      expect(values(arm, "patients events survival_at_horizon at_risk_at_horizon", label)).toEqual(
        near([
          curve.n,
          curve.events,
          curve.atRiskAtFiveYears === 0 ? null : curve.survivalAtFiveYears,
          curve.atRiskAtFiveYears,
        ]),
      );
      expect(interval(row(arm, "median_survival", label))).toEqual(medians(curve));
    }
    expect(values(stageArm, "logrank_chi_square logrank_p")).toEqual(near([stage.logRank.chiSquare, stage.logRank.p]));
    const { hazardRatio = null, lower = null, upper = null, p = null } = stage.cox ?? {};
    expect([...interval(row(stageArm, "hazard_ratio")), row(stageArm, "hazard_ratio_p").value]).toEqual(
      near([hazardRatio, lower, upper, p]),
    );
    if (baseline === undefined) expect(row("baseline:logistic", "auc").note).toContain("needs 15");
    for (const [arm, own] of [
      ["baseline:logistic", baseline?.clinical],
      ["baseline:logistic/gtv", baseline?.clinicalAndRadiomic],
    ]) {
      if (own === undefined) continue;
      const { auc, lower, upper, brier } = own.fixedFolds;
      // pROC's limits give DeLong's variance, and so the number of patients that a proportion would need to have it.
      const size = (auc * (1 - auc)) / ((upper - lower) / (2 * Z)) ** 2;
      const { low, high } = wilsonBounds(auc * size, size);
      expect([...interval(row(arm, "auc_complete")), row(arm, "brier_complete").value]).toEqual(
        near([auc, low, high, brier]),
      );
      if (own.delongPAgainstClinical)
        expect(metric(result, "baseline:logistic", "auc_p_complete", { endpoint, versus: arm }).value).toBeCloseTo(
          own.delongPAgainstClinical,
          6,
        );
    }
  }
}

const flag = (column, value, name = column) => ({ column, name, map: { [value]: 1, "*": 0, "": 0 } });

outsideTest.each([
  ["all", undefined],
  ["larynx", { index_tumour_location: "larynx" }],
])("HN1's reference figures come out, for %s", async (subset, where) => {
  const result = await run({
    data: { file: cohort("hn1/HN_ClinicalData.csv"), where },
    variables: [
      "age_at_diagnosis,biological_sex,clin_t,clin_n,index_tumour_location,radiotherapy_refgydose_total_highriskgtv",
      flag("overall_hpv_p16_status", "positive"),
      flag("performance_status_ecog", "1,2,3,4"),
      flag("chemotherapy_given", "con*"),
    ],
    endpoints: {
      death: "event_overall_survival:overall_survival_in_days",
      recurrence: "event_recurrence_metastatic_free_survival:recurrence_metastatic_free_survival_in_days",
      distantMetastasis: "event_distant_metastases:distant_metastases_in_days",
    },
    "feature-sets": { gtv: { file: cohort("hn1/HN_Radiomics.csv"), where: { Structure: "GTV-1" } } },
    pred: { column: "ajcc_stage", map: { "i,ii": "low", "*": "high" } },
  });
  expectReference(result, reference("hn1", subset), "ajcc_stage");
});

const digit = (column) => ({
  column,
  map: {
    ...Object.fromEntries(
      [0, 1, 2, 3, 4].map((n) => [["T", "N", "ECOG ", "rT", "ECOG-Pt "].map((stem) => `${stem}${n}*`).join(), n]),
    ),
    "*": 0,
    "": 0,
  },
});

outsideTest.each([
  ["all", "csv", undefined],
  ["larynxAndHypopharynx", "xlsx", { "Ds Site": ["Larynx", "Hypopharynx"] }],
])("RADCURE's reference figures come out, for %s from the %s file", async (subset, ending, where) => {
  const result = await run({
    data: { file: cohort(`radcure/RADCURE_Clinical_v04_20241219.${ending}`), where },
    variables: [
      "Age,Dose",
      ...["T", "N", "ECOG PS"].map(digit),
      ...Object.entries({ Sex: "Male", "Smoking Status": "Current", HPV: "*positive", Chemo: "Yes" }).map((pair) =>
        flag(...pair),
      ),
      ...["Larynx", "Hypopharynx"].map((site) => flag("Ds Site", site, site)),
    ],
    time: { start: "RT Start", last: "Last FU" },
    events: { yes: ["Yes", "Persistent", "Dead"], no: ["Possible", "Alive", ""] },
    endpoints: {
      death: { "first-of": { Status: "Date of Death" } },
      recurrence: { "first-of": { Local: "Date Local", Regional: "Date Regional", Distant: "Date Distant" } },
      distantMetastasis: { "first-of": { Distant: "Date Distant" } },
    },
    baseline: "Stage",
    pred: flag("Chemo", "Yes"),
  });
  expectReference(result, reference("radcure", subset), "baseline:Stage");
});
