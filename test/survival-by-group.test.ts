import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runScripted } from "./scripted.ts";
import { coldread, csv, expectClose, fixture, folder, metric } from "./support.ts";

const study = {
  task: "prognose",
  data: { file: "c.csv", group: "T" },
  endpoints: { death: "Dead:Days" },
  "time-unit": "days",
};
const cohortOf = (rows, more = []) => folder({ "c.csv": csv([["T", "Dead", "Days", ...more], ...rows]) });

test.each(fixture("statistics/log-rank.json").cases.filter(({ expected }) => expected?.df > 1))(
  "the log-rank test of several groups is R's: $name",
  async ({ input, expected }) => {
    const result = await runScripted(
      cohortOf(input.time.map((time, i) => [input.group[i], input.event[i], time])),
      study,
    );
    expectClose(metric(result, "", "logrank_p").value, expected.p);
  },
);

const rows = Array.from({ length: 90 }, (_, i) => [
  `T${1 + (i % 3)}`,
  Number(i % 4 > 0),
  30 + ((i * 37) % 101) * (30 - 9 * (i % 3)),
  40 + ((i * 13) % 45),
]);

// The expected values are those of statsmodels' PHReg with Efron's ties.
test("each group has its hazard ratio against the first, also adjusted, and one with no event has none", async () => {
  const others = [
    ["T4", 0, 900, 50],
    ["unknown", 1, 10, 50],
    ["", 1, 10, 50],
  ];
  const result = await runScripted(cohortOf([...rows, ...others], ["Age"]), { ...study, adjust: "Age" });
  const ratio = (group, suffix = "") => metric(result, "", `hazard_ratio${suffix}`, { group });
  expect([ratio("T2").value, ratio("T3").value, ratio("T3").low, ratio("T3", "_adjusted").value]).toEqual(
    [2.435136, 7.368654, 3.348227, 7.405163].map((value) => expect.closeTo(value, 5)),
  );
  expect(ratio("T4").note).toContain("no event");
  expect(result.datasets[0].verdict.join(" ")).toContain("2 patients with no value are left out");
});

test("the ratios are against the group that is named", async () => {
  const result = await runScripted(cohortOf(rows, ["Age"]), { ...study, reference: "t3" });
  const ratio = (group) => metric(result, "", "hazard_ratio", { group });
  expect([ratio("T1").value, ratio("T1").high, ratio("T2").value]).toEqual(
    [1 / 7.368654, 1 / 3.348227, 2.435136 / 7.368654].map((value) => expect.closeTo(value, 5)),
  );
  expect(ratio("T1").note).toContain("Against T3");
});

test("a reference that is no group is refused, and a map that fits no patient is named", async () => {
  const cohort = cohortOf(rows, ["Age"]);
  await expect(runScripted(cohort, { ...study, reference: "T4" })).rejects.toThrow(
    /no group "T4".*Its groups: "T1", "T2", "T3"/,
  );
  const { notices } = await runScripted(cohort, { ...study, data: { ...study.data, map: { T3: "T2", "pT*": "T1" } } });
  expect(notices).toContain('no patient has under "T". 1 case: "pT*".');
});

test("a column of many numbers is cut at its quartiles", async () => {
  const result = await runScripted(cohortOf(rows, ["Age"]), { ...study, data: { file: "c.csv", group: "Age" } });
  expect(result.datasets[0].summary.map(([name, patients]) => `${name}: ${patients}`)).toEqual([
    "Age: Patients",
    "40 to 51: 24",
    "52 to 62: 22",
    "63 to 73: 22",
    "74 to 84: 22",
  ]);
});

test.each([
  [
    "decimal commas",
    (i) => ["0,5", "0,75", "1,125", "1,25", "1,375", "1,5", "2", "2,125", "3"][i % 9],
    {},
    ["0.5 to 1.125", "1.25 to 1.375", "1.5 to 2", "2.125 to 3"],
  ],
  [
    "a word among numbers",
    (i) => (i > 80 ? "<5" : 5 + (i % 9)),
    {},
    ["5 to 7", "8 to 9", "10 to 11", "12 to 13", "<5"],
  ],
  ["bands", (i) => [">=70", "50-59", "<50", "60-69"][i % 4], {}, ["<50", "50-59", "60-69", ">=70"]],
  ["degrees", (i) => ["high", "low", "medium"][i % 3], {}, ["low", "medium", "high"]],
  [
    "degrees and another word",
    (i) => ["Moderately", "Undifferentiated", "Poorly", "Well"][i % 4],
    {},
    ["Well", "Moderately", "Poorly", "Undifferentiated"],
  ],
  ["whole numbers in two spellings", (i) => ["1", "1.0", "2"][i % 3], {}, ["1", "2"]],
  ["signs", (i) => "+-"[i % 2], {}, ["-", "+"]],
  ["a map", (i) => ["T1a", "T1b", "T2"][i % 3], { map: { "T1*": "T1" } }, ["T1", "T2"]],
])("the groups of a column with %s", async (_, cellAt, keys, names) => {
  const cohort = cohortOf(rows.map(([, dead, days], i) => [cellAt(i), dead, days]));
  const { datasets } = await runScripted(cohort, { ...study, data: { ...study.data, ...keys } });
  expect(datasets[0].summary.slice(1).map(([name]) => name)).toEqual(names);
});

test.each(["score", "prognose"])("%s draws the curves with no model and no --pred", async (command) => {
  const cwd = cohortOf(rows, ["Age"]);
  const { code, stdout } = await coldread(
    [command, "c.csv", "--endpoint", "death=Dead:Days", "--group", "T", "--out", "o"],
    { cwd },
  );
  expect([code, stdout.includes("The risk of death differs by T")]).toEqual([0, true]);
  expect(existsSync(join(cwd, "o/figures/curves-death-by-t.png"))).toBe(true);
});

test("calls get predictive values, survival in each risk group and an ROC curve", async () => {
  const counts = [
    ["high", 1, 100, 12],
    ["high", 0, 3000, 4],
    ["low", 1, 100, 6],
    ["low", 0, 3000, 18],
  ];
  const calls = counts.flatMap(([risk, dead, days, count]) => Array(count).fill([risk, dead, days]));
  const result = await runScripted(cohortOf(calls), { ...study, data: "c.csv", pred: "T" });
  expect(["ppv", "npv"].map((name) => metric(result, "T", name).value)).toEqual([12 / 16, 18 / 24]);
  expect(result.datasets[0].found[0]).toMatch(/at 5 years was 25% .* among them, and 75% /);
  expect(existsSync(join(result.out, "figures/roc-death.svg"))).toBe(true);
  expect(readFileSync(result.report, "utf8")).not.toMatch(/\barms?\b/i);
});
