import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { indexOnNoise } from "../scripts/simulated-noise.js";
import { seededRandom } from "../src/core/random.ts";
import { report, run } from "../src/index.ts";
import { runScripted, scripted } from "./scripted.ts";
import { coldread, csv, file, fixture, folder, metric, outside, outsideTest, readCsv, root } from "./support.ts";

const example = (name) => join(root, "examples/risk-model", name);
const rowsOf = (name) => readCsv(example(""), name);
const tableOf = (rows, name = "cohort.csv") => file(csv([Object.keys(rows[0]), ...rows.map(Object.values)]), name);
const near = (values) => values.map((value) => expect.closeTo(value, 6));
const interval = ({ value, low, high }) => [value, low, high];
const named = ({ metrics }, name) => metrics.filter((row) => row.metric === name);

const endpoints = { death: "Status:Days" };
const stated = { variables: "Age,Sex,Stage,Smoking", references: { Smoking: "never" } };
const fit = (data, keys = stated) => run({ task: "fit", data, endpoints, bootstrap: 20, out: folder(), ...keys });
const validate = (data, { out }, keys = {}) =>
  run({ task: "prognose", data, endpoints, "risk-model": join(out, "model.json"), out: folder(), ...keys });

function expectValidation(result, expected) {
  const value = (name) => metric(result, "risk-model", name, { endpoint: "death" }).value;
  const names = ["c_index", "calibration_slope", "observed_expected"];
  expect(names.map(value)).toEqual(near(names.map((name) => [expected[name]].flat()[0])));
  const risks = readCsv(result.out, "predictions.csv").flatMap(({ predicted_risk: risk }) =>
    risk ? Number(risk) : [],
  );
  expect(risks.slice(0, 5)).toEqual(near(expected.first_risks));
}

/** Each table of tables.docx, as rows of cells. */
function wordTablesOf({ out }) {
  const text = strFromU8(unzipSync(readFileSync(join(out, "tables.docx")))["word/document.xml"]);
  const parts = (xml, tag) => xml.match(new RegExp(`<w:${tag}>.*?</w:${tag}>`, "gs"));
  return parts(text, "tbl").map((table) =>
    parts(table, "tr").map((row) => parts(row, "tc").map((cell) => cell.replace(/<.*?>/g, ""))),
  );
}

const [fitted, expected] = [await fit(example("north.csv")), fixture("risk-model.json")];

describe("a model", () => {
  test("has R's hazard ratios, tests of proportional hazards and C-index", () => {
    expect(named(fitted, "hazard_ratio").map(({ label }) => label)).toEqual([
      "Age",
      "Sex: male",
      "Stage: II",
      "Stage: III",
      "Stage: IV",
      "Smoking: current",
      "Smoking: former",
    ]);
    expect(named(fitted, "hazard_ratio").map(interval)).toEqual(expected.hazard_ratio.map(near));
    const tests = named(fitted, "proportional_hazards_p").map(({ value }) => value);
    expect(tests).toEqual(near(expected.proportional_hazards_p));
    const [[apparent], [corrected]] = [named(fitted, "apparent_c_index"), named(fitted, "c_index")];
    expect(apparent.value).toBeCloseTo(expected.apparent_c_index, 6);
    expect(corrected.value).toBeLessThan(apparent.value);
  });

  test("says who was left out, and for what", () => {
    const lacking = rowsOf("north.csv").filter(({ Smoking }) => Smoking === "");
    expect(named(fitted, "left_out").map(({ label, value }) => [label, value])).toEqual([
      [null, 300 - expected.patients[0]],
      ["Smoking", lacking.length],
    ]);
    const left = readCsv(fitted.out, "predictions.csv").filter(({ status }) => status === "excluded");
    expect(left.map(({ id, reason }) => [id, reason])).toEqual(
      lacking.map(({ id }) => [id, "The patient lacks Smoking."]),
    );
  });

  test("is the same for any order of the rows, and when it is reported again", async () => {
    const figures = ({ metrics }) => metrics.map(({ metric, label, value }) => [metric, label, value]);
    expect(figures(await fit(tableOf(rowsOf("north.csv").toReversed())))).toEqual(figures(fitted));
    expect(figures(await report(fitted.out))).toEqual(figures(fitted));
  });

  test("is stored with no patient's id or time", () => {
    const text = readFileSync(join(fitted.out, "model.json"), "utf8");
    expect(text).not.toMatch(/N\d{3}/);
    const { baseline } = JSON.parse(text);
    expect(baseline.map(({ days }) => days)).toEqual(baseline.map((_, i) => ((i + 1) * 365.25) / 12));
  });

  test("has tables for Word with the figures of metrics.csv", () => {
    const [characteristics, model] = wordTablesOf(fitted);
    const men = rowsOf("north.csv").filter(({ Sex }) => Sex === "male").length;
    expect(characteristics).toContainEqual(["", "male", `${men} (${(men / 3).toFixed(1)}%)`]);
    expect(characteristics.at(-1)[1]).toBe("missing");
    const ratios = readCsv(fitted.out, "metrics.csv")
      .filter(({ metric }) => metric === "hazard_ratio")
      .map((row) => interval(row).map((value) => Number(value).toFixed(2)));
    expect(model.flatMap((row) => (row[3].includes(" to ") ? row[3] : []))).toEqual(
      ratios.map(([value, low, high]) => `${value} (${low} to ${high})`),
    );
    expect(existsSync(join(fitted.out, "figures/forest-death.png"))).toBe(true);
  });

  const north = rowsOf("north.csv");
  const withColumn = (cellOf) => north.map((row, i) => ({ ...row, X: cellOf(row, i) }));
  test.each([
    [withColumn(({ Age }) => Age * 12), /doesn't converge: "X" follows from the terms before it/],
    [withColumn(({ Days }) => -Days), /doesn't converge: "X" orders the events perfectly/],
    [withColumn(({ Status }, i) => (Status === "alive" && i % 9 === 0 ? "rare" : "usual")), /nobody with "X" "rare"/],
    [
      withColumn(({ id }) => (id === north.find(({ Status }) => Status === "dead").id ? "pipe" : "no")),
      /Only one patient has "X" "pipe"/,
    ],
    [withColumn(() => 1), /"X" is the same for all/],
    [withColumn((_, i) => i % 7).slice(0, 8), /too few events: \d, for 2 terms \(Age, X\)/],
  ])("is refused, with the term at fault: %#", async (rows, message) => {
    await expect(fit(tableOf(rows), { variables: "Age,X" })).rejects.toThrow(message);
  });

  test("finds the one feature that matters, and another cohort needs that one alone", async () => {
    const random = seededRandom("features");
    const featuresOf = (rows) =>
      rows.map(({ id, Stage }) => ({
        id,
        ...Object.fromEntries(Array.from({ length: 30 }, (_, j) => [`noise${j}`, random()])),
        volume: ["I", "II", "III", "IV"].indexOf(Stage) + random(),
      }));
    const sets = { ct: { file: tableOf(featuresOf(north)) } };
    const model = await fit(example("north.csv"), { variables: "Age", "feature-sets": sets, select: 1 });
    expect(named(model, "hazard_ratio").map(({ label }) => label)).toEqual(["Age", "volume"]);
    await expect(validate(example("south.csv"), model)).rejects.toThrow(/needs the feature "volume" of the set ct/);
    const scaled = tableOf(rowsOf("south.csv").map(({ id }) => ({ id, volume: 1000 })));
    await expect(validate(example("south.csv"), model, { "feature-sets": { ct: { file: scaled } } })).rejects.toThrow(
      /"volume" is about 1000 here.*Measure it as in the fit/,
    );
    await expect(validate(example("south.csv"), model, { "feature-sets": { ring: { file: scaled } } })).rejects.toThrow(
      /of the set ct/,
    );
    const volumes = tableOf(featuresOf(rowsOf("south.csv")).map(({ id, volume }) => ({ id, volume })));
    const result = await validate(example("south.csv"), model, { "feature-sets": { ct: { file: volumes } } });
    expect(named(result, "c_index")[0].low).toBeGreaterThan(0.55);
  });

  test("gives a finely scaled variable's ratio for a step that it varies by", async () => {
    const model = await fit(tableOf(withColumn(({ Age }) => Age / 1e5)), {
      ...stated,
      variables: "X,Sex,Stage,Smoking",
    });
    const [{ value, note }] = named(model, "hazard_ratio");
    expect([value, note]).toEqual([expect.closeTo(expected.hazard_ratio[0][0], 6), "It is per 0.00001."]);
  });

  test("of noise has a corrected C-index near a half", () => {
    const all = Array.from({ length: 30 }, (_, i) =>
      indexOnNoise(seededRandom("noise", i), { variables: 20, features: 0 }, 20),
    );
    const mean = (name) => all.reduce((sum, own) => sum + own[name], 0) / all.length;
    expect(mean("apparent")).toBeGreaterThan(0.6);
    expect(Math.abs(mean("value") - 0.5)).toBeLessThan(0.03);
  });
});

describe("a validation", () => {
  const south = rowsOf("south.csv");

  test("has R's figures, a calibration plot, and no ratio that is adjusted for itself", async () => {
    const result = await validate(example("south.csv"), fitted);
    expectValidation(result, expected);
    expect(existsSync(join(result.out, "figures/calibration-death-risk-model.png"))).toBe(true);
    expect(named(result, "hazard_ratio_adjusted")).toEqual([]);
  });

  test("takes another hospital's spelling of the levels, and its order of the columns", async () => {
    const respelled = south.map(({ Sex, Stage, ...rest }) => ({
      ...rest,
      Stage: `Stage ${Stage}`,
      Sex: Sex.toUpperCase(),
    }));
    expectValidation(await validate(tableOf(respelled), fitted), expected);
  });

  test("measures the cohort's own scans, and only as the fit did", async () => {
    const patients = rowsOf("north.csv").slice(0, 36);
    const phantoms = join(root, "examples/prognosis/scans");
    const images = patients.map(({ id }, i) => {
      const own = join(phantoms, `P0${1 + (i % 6)}`);
      return { id, image: `${own}-pre.nii.gz`, mask: `${own}-mask.nii.gz` };
    });
    const [cohort, scans] = [tableOf(patients), tableOf(images, "scans.csv")];
    const model = await fit(cohort, { scans, select: 1 });
    const flags = ["--risk-model", join(model.out, "model.json"), "--endpoint", "death=Status:Days"];
    const out = folder();
    const { code, stderr } = await coldread(["score", cohort, "--scans", scans, ...flags, "--out", out]);
    expect(code, stderr).toBe(0);
    // On the patients that it was fitted to, a Cox model's slope is 1.
    const slope = readCsv(out, "metrics.csv").find(({ metric }) => metric === "calibration_slope");
    expect(Number(slope.value)).toBeCloseTo(1, 5);
    await expect(validate(cohort, model, { scans: { file: scans, "bin-width": 5 } })).rejects.toThrow(
      /bin-width was 25, and here is 5\./,
    );
  });

  test.each(["Age=888", "ND, 888"])("takes for unknown what the fit took for it: %s", async (missing) => {
    const withAge = (rows, Age) => tableOf(rows.map((row, i) => (i < 4 ? { ...row, Age } : row)));
    const model = await fit({ file: withAge(rowsOf("north.csv"), 888), missing });
    const [coded, blank] = [await validate(withAge(south, 888), model), await validate(withAge(south, ""), model)];
    expect(named(coded, "calibration_slope").map(interval)).toEqual(named(blank, "calibration_slope").map(interval));
  });

  test.each([
    [south.map((row, i) => (i === 4 ? { ...row, Smoking: "pipe" } : row)), /"pipe".* no level that the risk model/],
    [south.map((row) => ({ ...row, Age: 12 * row.Age })), /"Age" is about 7\d\d here, and was about 6\d.*unit/],
    [south.map((row, i) => (i === 4 ? { ...row, Age: 999 } : row)), /"Age" has 999.*missing: Age=999/],
    [south.map(({ Stage, ...rest }) => rest), /No column "Stage"/],
    [south.map((row, i) => (i === 4 ? { ...row, Age: "old" } : row)), /"old"/],
  ])("refuses what the model doesn't know: %#", async (rows, message) => {
    await expect(validate(tableOf(rows), fitted)).rejects.toThrow(message);
  });

  test("of both cohorts gives Table 1 and the figures for each", async () => {
    const data = { file: [example("north.csv"), example("south.csv")], group: "Hospital" };
    const result = await validate(data, fitted);
    expect(wordTablesOf(result)[0][0].slice(2)).toEqual([
      "All patients (n = 560)",
      "North (n = 300)",
      "South (n = 260)",
    ]);
    const slopes = named(result, "calibration_slope").filter(({ group }) => group);
    expect(slopes.map(({ value }) => value)).toEqual(near([1, expected.calibration_slope]));
    const indexes = named(result, "c_index").filter(({ group }) => group);
    expect(indexes.map(({ value }) => value)).toEqual(near([expected.apparent_c_index, expected.c_index]));
    expect(wordTablesOf(result)[1][0]).toEqual(["Measure", "All patients", "North", "South"]);
    expect(result.datasets[0].verdict.join()).toContain("Those of North seem to be the patients that the model was");
  });

  test("with a competing event observes the cumulative incidence, and names an outcome that isn't the model's", async () => {
    // With nobody censored by the horizon, the incidence is a plain share.
    const rows = south
      .filter(({ Smoking }) => Smoking)
      .map((row, i) => {
        const [Relapse, Other] = [0, 1].map((kind) => Number(row.Status === "dead" && i % 2 === kind));
        return { ...row, Relapse, Other, Days: row.Status === "dead" ? row.Days : 3000 };
      });
    const both = { death: { event: "Relapse", time: "Days", competing: "other" }, other: "Other:Days" };
    const result = await validate(tableOf(rows), fitted, { endpoints: both });
    const risks = readCsv(result.out, "predictions.csv").flatMap(({ predicted_risk: risk }) =>
      risk ? Number(risk) : [],
    );
    const observed = rows.filter(({ Relapse, Days }) => Relapse && Days <= 1826.25).length;
    expect(named(result, "observed_expected")[0].value).toBeCloseTo(observed / risks.reduce((a, b) => a + b), 6);
    expect(result.datasets[0].verdict.join()).not.toContain("Given no risk");
    const other = await validate(tableOf(rows), fitted, { endpoints: { relapse: "Relapse:Days" } });
    expect(other.datasets[0].verdict.join()).toContain("fitted for death, and is held here against relapse");
  });

  test("stands beside a language model as a baseline", async () => {
    const choices = ["high", "low"].map((option, i) => ({ option, probability: 0.5, chosen: i === 0 }));
    const model = scripted("language", () => ({ model: { choose: async () => choices } }));
    const study = {
      task: "prognose",
      data: example("south.csv"),
      variables: "Age",
      endpoints,
      rationales: false,
      "risk-model": join(fitted.out, "model.json"),
    };
    const result = await runScripted(folder(), study, { model });
    const own = named(result, "c_index").find(({ arm }) => arm.includes("risk-model"));
    expect([own.arm, own.value]).toEqual(["baseline:risk-model", expect.closeTo(expected.c_index, 6)]);
  });
});

outsideTest("HN1's model and its validation are R's", async () => {
  const reference = JSON.parse(readFileSync(outside("../cohorts/hn1/risk-model.json"), "utf8"));
  const part = (dataset) => ({ file: outside("../cohorts/hn1/HN_ClinicalData.csv"), where: { dataset } });
  const endpoints = { death: "event_overall_survival:overall_survival_in_days" };
  const variables = "age_at_diagnosis,biological_sex,index_tumour_location,clin_t";
  const model = await fit(part("train"), { variables, endpoints });
  expect(named(model, "hazard_ratio").map(interval)).toEqual(Object.values(reference.hazard_ratio).map(near));
  expect(named(model, "apparent_c_index")[0].value).toBeCloseTo(reference.apparent_c_index, 6);
  expectValidation(await validate(part("test"), model, { endpoints }), reference);
});
