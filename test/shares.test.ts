import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seededRandom } from "../src/core/random.ts";
import { yearOf } from "../src/data/corpus/groups.ts";
import { report, sheet } from "../src/index.ts";
import { runScripted } from "./scripted.ts";
import { fillSheet, rowsOf } from "./sheets.ts";
import { csv, expectClose, fixture, folder, metric, readCsv } from "./support.ts";

const scored = (dir, keys = {}, data = {}) =>
  runScripted(dir, { data: { file: "t.csv", text: "text", ...data }, pred: "said", labels: "yes,no", ...keys });
const shareOf = (result, name = "prevalence", where = {}) => metric(result, "said", name, { label: "yes", ...where });
const word = (digit) => ({ 1: "yes", 0: "no" })[digit] ?? "";

test.each(Object.entries(fixture("statistics/prevalence.json").cases))(
  "the shares of the case %s",
  async (_, reference) => {
    const rows = [...reference.model].map((digit, i) => [`text ${i}`, word(digit), word(reference.gold[i])]);
    const result = await scored(folder({ "t.csv": csv([["text", "said", "gold"], ...rows]) }));
    const names = { corpus: "prevalence", population: "population_prevalence", wilson: "expert_prevalence" };
    for (const [key, name] of Object.entries(names)) {
      const { value, low, high } = shareOf(result, name);
      for (const [part, own] of Object.entries({ estimate: value, low, high })) expectClose(own, reference[key][part]);
    }
    expectClose(shareOf(result, "raw_prevalence").value, reference.modelShare);
    expect(/assume that.*random sample/.test(result.datasets[0].verdict.join(" "))).toBe(
      reference.gold.length < rows.length,
    );
  },
);

/** 1,000 items, of which 50 are positive. The model finds 40 of those, and 40 more. */
async function rareRun() {
  const truth = (id) => (id < 50 ? "yes" : "no");
  const rows = Array.from({ length: 1000 }, (_, id) => [
    id,
    `${id % 2 ? "odd" : "even"} text`,
    id >= 10 && id < 90 ? "yes" : "no",
  ]);
  const dir = folder({ "t.csv": csv([["id", "text", "said"], ...rows]) });
  const first = await scored(dir);
  const make = async (name, keys) =>
    fillSheet((await sheet({ data: first.out, out: join(dir, name), ...keys })).out, truth);
  const joined = (file, more = {}) => report(first.out, { gold: { "gold-file": file, ...more } });
  return { dir, first, truth, make, joined };
}

test("with no sample, the shares are the model's, and are not to be quoted", async () => {
  const { first } = await rareRun();
  expect(shareOf(first, "raw_prevalence")).toMatchObject({ value: 0.08, low: null });
  expect(first.metrics.filter(({ metric }) => metric === "prevalence")).toEqual([]);
  expect(first.datasets[0].found.join(" ")).toMatch(/8\.0% "yes".*should not be quoted/);
});

test("a sheet's record says what is random, and a row that was added to it corrects no share", async () => {
  const { dir, make, joined } = await rareRun();
  const file = await make("a.xlsx", { sample: 100 });
  const plain = await joined(file);
  expect(shareOf(plain).note).toContain("on record");
  const drawn = (await rowsOf(file)).map(({ id, label }) => [id, label]);
  const picked = [0, 1, 2, 3, 4, 5, 6, 7]
    .filter((id) => !drawn.some(([own]) => own === `${id}`))
    .map((id) => [id, "yes"]);
  // The labels come back as CSV, so it is the run's folder that has the record.
  writeFileSync(join(dir, "more.csv"), csv([["id", "label"], ...drawn, ...picked]));
  const more = await joined(join(dir, "more.csv"));
  expect(shareOf(more)).toEqual(shareOf(plain));
  expect(metric(more, "said", "accuracy").n).toBe(100 + picked.length);
  expect(more.datasets[0].verdict.join(" ")).toContain(
    `${picked.length} items with an expert's label were not drawn at random`,
  );
});

test.each([
  ["the first rows", { limit: 100 }],
  ["a sample of some texts", { sample: 100, filters: ["odd"] }],
])("a sheet of %s corrects no share, until it is extended from the whole run", async (_, keys) => {
  const { make, joined } = await rareRun();
  const file = await make("a.xlsx", keys);
  const result = await joined(file);
  expect(result.metrics.filter(({ metric }) => metric === "prevalence")).toEqual([]);
  expect(result.datasets[0].verdict.join(" ")).toContain("drawn from only some");
  const { n } = shareOf(await joined(await make("b.xlsx", { extend: file, sample: 200 })), "expert_prevalence");
  expect(n).toBeGreaterThanOrEqual(100);
});

test("gold that the study says was picked corrects no share", async () => {
  const { dir, joined } = await rareRun();
  writeFileSync(join(dir, "g.csv"), "id,label\n1,yes\n20,yes\n500,no\n");
  expect(shareOf(await joined(join(dir, "g.csv"))).note).toContain("Assumes");
  const { metrics } = await joined(join(dir, "g.csv"), { "gold-sample": "picked" });
  expect(metrics.filter(({ metric }) => metric === "prevalence")).toEqual([]);
});

test("an extended sheet keeps the expert's work, and is the larger sample", async () => {
  const { dir, first, make } = await rareRun();
  const small = await make("a.xlsx", { sample: 40 });
  const { out, items, added } = await sheet({ data: first.out, extend: small, sample: 100 }, { folder: dir });
  expect([out, items, added]).toEqual([join(dir, "t-sheet-100.xlsx"), 100, 60]);
  const rows = await rowsOf(out);
  expect(rows.slice(0, 40)).toEqual(await rowsOf(small));
  expect(rows.slice(40).filter(({ label }) => label)).toEqual([]);
  const ids = (own) => own.map(({ id }) => id).sort();
  expect(ids(rows)).toEqual(ids(await rowsOf(await make("b.xlsx", { sample: 100 }))));
  await expect(sheet({ data: first.out, extend: small, sample: 40 })).rejects.toThrow("has 40 items already");
});

test("oversampled positives are weighted in the share, and left out of the scores", async () => {
  const { make, joined } = await rareRun();
  const file = await make("a.xlsx", { sample: 100, oversample: "Yes" });
  const ids = (await rowsOf(file)).map(({ id }) => Number(id));
  const [flagged, rest] = [ids.filter((id) => id >= 10 && id < 90), ids.filter((id) => id < 10 || id >= 90)];
  expect(flagged.length).toBeGreaterThanOrEqual(50);
  const positiveIn = (own) => own.filter((id) => id < 50).length / own.length;
  const result = await joined(file);
  expect(shareOf(result).value).toBeCloseTo(0.08 * positiveIn(flagged) + 0.92 * positiveIn(rest), 12);
  expect([shareOf(result, "expert_prevalence").n, metric(result, "said", "accuracy").n]).toEqual([50, 50]);
});

test("an oversampled sheet keeps its weights when it is extended to all the items, and the methods tell of it", async () => {
  const { dir, first, make, joined } = await rareRun();
  const file = await make("a.xlsx", { sample: 100, oversample: "yes" });
  const { out } = await sheet({ data: first.out, extend: file, sample: 1000 }, { folder: dir });
  const [before, after] = [await joined(file), await joined(out)];
  expect(shareOf(after)).toEqual(shareOf(before));
  expect(readFileSync(after.report, "utf8")).toContain("random sample of 50 items, and 50 more that were drawn");
});

test("an expert who marks only the positives is told, beside the share", async () => {
  const { dir, first, joined } = await rareRun();
  const { out } = await sheet({ data: first.out, sample: 100 }, { folder: dir });
  const { datasets } = await joined(await fillSheet(out, (id) => (id < 50 ? "yes" : "")));
  expect(datasets[0].found[1]).toMatch(/of the 100 items in the expert's sample are blank.*\(none\)/);
});

test("a precision counts only those earlier labels that are random among all the items", async () => {
  const { dir, first, make, joined } = await rareRun();
  const partial = await make("a.xlsx", { sample: 100, limit: 300 });
  const { out, needed } = await sheet({ data: first.out, extend: partial, precision: 5 }, { folder: dir });
  const result = await joined(await fillSheet(out, (id) => (id < 50 ? "yes" : "no")));
  expect(shareOf(result, "expert_prevalence").n).toBeGreaterThanOrEqual(needed);
});

test("an oversampled sheet keeps its design when its labels come back in parts, in a whole table, or with a row lost", async () => {
  const { dir, first, truth, make, joined } = await rareRun();
  const file = await make("a.xlsx", { sample: 100, oversample: "yes" });
  await sheet({ data: first.out, out: join(dir, "all.xlsx") });
  const wanted = shareOf(await joined(file));
  const ids = (await rowsOf(file)).map(({ id }) => Number(id));
  function written(name, own, labelOf = truth) {
    writeFileSync(join(dir, name), csv([["id", "label"], ...own.map((id) => [id, labelOf(id)])]));
    return join(dir, name);
  }
  const parts = [0, 1, 2].map((part) =>
    written(
      `${part}.csv`,
      ids.filter((_, i) => i % 3 === part),
    ),
  );
  const whole = written("whole.csv", [...Array(1000).keys()], (id) => (ids.includes(id) ? truth(id) : ""));
  expect([shareOf(await joined(parts)), shareOf(await joined(whole))]).toEqual([wanted, wanted]);
  const extended = (extend, name) => make(name, { extend, sample: 120 }).then(joined);
  expect(shareOf(await extended(written("less.csv", ids.slice(3)), "b.xlsx"))).toEqual(
    shareOf(await extended(file, "c.xlsx")),
  );
});

test("the first half of a sample's sheet is spread over the corpus, and part of a whole sheet is no recorded sample", async () => {
  const { dir, first, truth, make, joined } = await rareRun();
  const half = (await rowsOf(await make("a.xlsx", { sample: 200 }))).slice(0, 100);
  expect(half.filter(({ id }) => id >= 500).length).toBeGreaterThan(30);
  const { out } = await sheet({ data: first.out, out: join(dir, "all.xlsx") });
  const { datasets } = await joined(await fillSheet(out, (id) => (id < 600 ? truth(id) : "")));
  expect(datasets[0].verdict.join(" ")).toContain("nothing records how they were chosen");
  expect(datasets[0].found.join(" ")).toContain("at one end of the file");
});

test.each([
  [true, "data", "the first half", (i) => i < 100],
  [true, "data", "most of the last half", (i) => i >= 100 && i % 9 > 0],
  [false, "data", "every other row", (i) => i % 2],
  [false, "run", "the first half", (i) => i < 100],
])("the warning of labels at one end is %s for a sheet of the %s, with %s done", async (warns, from, _, isDone) => {
  const { dir, first, truth, joined } = await rareRun();
  const data = from === "run" ? first.out : join(dir, "t.csv");
  const { out } = await sheet({ data, labels: "yes,no", sample: 200, out: join(dir, "a.xlsx") });
  const done = (await rowsOf(out)).filter((_, i) => isDone(i)).map(({ id }) => Number(id));
  const { datasets } = await joined(await fillSheet(out, (id) => (done.includes(Number(id)) ? truth(id) : "")));
  expect(datasets[0].found.join(" ").includes("at one end of the file")).toBe(warns);
});

test("years with few labels are taken together, and their share is that of one group", async () => {
  // Each year has 40 items. So many of them are labelled, and the model is wrong on every fifth.
  const labelled = { 2015: 1, 2016: 0, 2017: 9, 2018: 12, 2019: 10, 2020: 3 };
  const rows = Object.entries(labelled).flatMap(([year, count]) =>
    Array.from({ length: 40 }, (_, i) => {
      const [truth, era] = [i % 3 === 0, year <= 2017 ? "early" : "late"];
      return ["A text", word(+(truth !== (i % 5 === 4))), i < count ? word(+truth) : "", year, era];
    }),
  );
  const dir = folder({ "t.csv": csv([["text", "said", "gold", "year", "era"], ...rows]) });
  const byYear = await scored(dir, {}, { group: "year" });
  const periods = byYear.metrics.filter(({ metric, label }) => metric === "period_prevalence" && label === "yes");
  expect(periods.map(({ group, n }) => [group, n])).toEqual([
    ["2015–2017", 120],
    ["2018", 40],
    ["2019–2020", 80],
  ]);
  expect(readFileSync(join(byYear.out, "figures/shares-by-year.svg"), "utf8")).toContain(
    "by period, with 95% interval",
  );
  const { value, low, high } = shareOf(await scored(dir, {}, { group: "era" }), "prevalence", { group: "early" });
  expect(periods[0]).toMatchObject({ value, low, high });
});

test("a stray cell among years counts as blank, also after many rows", async () => {
  const yearAt = (id) => ({ 600: "in press", 601: "2020 Mar", 602: "2019//" })[id] ?? 2018 + (id % 3);
  const rows = Array.from({ length: 700 }, (_, id) => [id, "A text", "yes", yearAt(id)]);
  const { metrics } = await scored(
    folder({ "t.csv": csv([["id", "text", "said", "year"], ...rows]) }),
    {},
    { group: "year" },
  );
  expect([...new Set(metrics.flatMap(({ group }) => group || []))].sort()).toEqual(["(blank)", "2018", "2019", "2020"]);
});

test("dates that have become Excel's numbers are named as that", async () => {
  const { notices } = await scored(folder({ "t.csv": "id,text,said,date\n1,A text,yes,43113" }), {}, { group: "date" });
  expect(notices).toContain("such as 43113, as Excel stores dates");
});

test("a wanted precision takes as many labels as the textbook's formula, and fewer once a model has proved good", async () => {
  const { dir, first, make, joined } = await rareRun();
  const needed = async (name) => (await sheet({ data: first.out, precision: 5, out: join(dir, name) })).needed;
  // 384 for a share of a half, and 278 of 1,000. The interval is rounded outwards to whole items.
  expect(Math.abs((await needed("a.xlsx")) - 278)).toBeLessThan(10);
  await joined(await make("b.xlsx", { sample: 100 }));
  expect(await needed("c.xlsx")).toBeLessThan(100);
  await expect(sheet({ data: first.out, precision: 0.05 })).rejects.toThrow("percentage points");
});

test("a date stands for its year, however it is written", () => {
  const dates = [
    "2020",
    "2020.0",
    "2020-03-04",
    "3/4/2020",
    "13.4.20",
    "2020 Mar",
    "2020 Mar-Apr",
    "2020 Mar 4",
    "2020/03",
    "Spring 2020",
    "03/2020",
    "20200304",
  ];
  expect(dates.map(yearOf)).toEqual(dates.map(() => "2020"));
  expect(["2010-2014", "ASCO 2020", "2020 marrow", "12", ""].filter(yearOf)).toEqual([]);
});

test("shares by the year of a date have a trend and a figure, and a saved study of days keeps its days", async () => {
  const random = seededRandom("years");
  const rows = Array.from({ length: 600 }, (_, i) => {
    const label = random() < 0.1 + 0.12 * (i % 6) ? "yes" : "no";
    return [`text ${i}`, i === 0 ? "" : `${1 + (i % 4)}/5/${2015 + (i % 6)}`, label, i % 5 === 1 ? label : ""];
  });
  const dir = folder({ "t.csv": csv([["text", "Published", "said", "gold"], ...rows]) });
  const result = await scored(dir, {}, { group: "year" });
  const groupsOf = ({ out }) => new Set(readCsv(out, "predictions.csv").map(({ group }) => group));
  expect([...groupsOf(result)].sort()).toEqual(["(blank)", "2015", "2016", "2017", "2018", "2019", "2020"]);
  const { low, high, n } = shareOf(result, "prevalence_trend");
  expect([low < 0.12, high > 0.12, n]).toEqual([true, true, 599]);
  expect(result.datasets[0].found.join(" ")).toMatch(/From 2015 to 2020.*"yes" rose/);
  expect(existsSync(join(result.out, "figures/shares-by-year.png"))).toBe(true);
  expect(readFileSync(join(result.out, "study.yaml"), "utf8")).toContain("group-dates: year");
  expect(groupsOf(await scored(dir, { out: ".", chains: 5 }, { group: "Published" })).size).toBe(13);
});
