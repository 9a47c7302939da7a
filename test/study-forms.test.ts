// Forms as real studies have them: branching, repeating groups, a patient's documents in time, and REDCap.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { run } from "../src/index.ts";
import { fieldsOf } from "../src/tasks/form/form.ts";
import { formReader } from "./forms.ts";
import { runScripted } from "./scripted.ts";
import { csv, folder, metric, outside, outsideTest, readCsv } from "./support.ts";

async function fill(rows, study, files = {}) {
  const [home, notices] = [folder({ "r.csv": csv(rows), ...files }), []];
  const listener = { notice: (text) => notices.push(text), progress() {} };
  const result = await run(
    { task: "fill", data: "r.csv", models: ["none"], resamples: 100, ...study },
    { folder: home, listener },
  );
  return {
    ...result,
    home,
    notices: notices.join("\n"),
    rowsIn: (name) => readCsv(result.out, name).map(Object.values),
  };
}
const reports = (...texts) => [["id", "text"], ...texts.map((text, i) => [`00${i}`, text])];
const counting = (name, keys) => ({
  question: `How many ${name}?`,
  type: "number",
  pattern: `${name} (\\d+)`,
  ...keys,
});
const site = { question: "Which organ?", choices: ["breast", "lung"] };

test("what doesn't apply is not what isn't stated, and a value that breaks a rule is named", async () => {
  const fields = {
    site,
    taken: counting("taken", { "only-if": "site = breast", max: 90 }),
    positive: counting("positive", { "only-if": "[taken] > 0", check: "[positive] <= [taken]" }),
  };
  const result = await fill(
    reports("Breast, taken 3, positive 5", "Breast", "Lung, taken 2, positive 1", "Breast, taken 99"),
    { form: { fields } },
  );
  expect(result.rowsIn("dataset.csv").map((row) => row.join())).toEqual([
    "000,breast,3,5",
    "001,breast,,",
    "002,lung,,",
    "003,breast,,",
  ]);
  const sources = readCsv(result.out, "sources.csv");
  expect(sources.filter(({ field }) => field === "taken").map(({ blank }) => blank)).toEqual([
    "",
    "not stated",
    "doesn't apply",
    "out of range",
  ]);
  expect(sources.filter(({ breach }) => breach).map(({ id, field }) => `${id} ${field}`)).toEqual([
    "000 taken",
    "000 positive",
    "002 site",
    "002 taken",
    "002 positive",
    "003 taken",
  ]);
  expect(metric(result, "none/words", "not_stated_rate", { label: "taken" })).toMatchObject({ value: 1 / 3, n: 3 });
});

test.each([
  ['[sight] = "lung"', /no field "sight"/],
  ["site = liver", /"liver" is no choice of "site"/],
  ["[site] lung", /A sign such as = or <= belongs in place of "lung"/],
  ["([site] = lung", /A "\)" belongs at its end/],
  ["[n] > 1", /rests on itself/],
])("the condition %s is refused", (condition, message) => {
  expect(() => fieldsOf({ fields: { site, n: counting("n", { "only-if": condition }) } })).toThrow(message);
});

test("a condition holds where the same one does in JavaScript", () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { depthSize: "small" },
      fc
        .tuple(
          fc.constantFrom("a", "b"),
          fc.constantFrom("=", "<>", "<", "<=", ">", ">="),
          fc.nat(3),
          fc.constantFrom("", '"', "'"),
        )
        .map(([name, sign, n, quote]) => [
          `[${name}]${sign}${quote}${n}${quote}`,
          `${name} ${{ "=": "===", "<>": "!==" }[sign] ?? sign} ${n}`,
        ]),
      fc
        .tuple(tie("tree"), fc.constantFrom("and", "OR"), tie("tree"), fc.boolean())
        .map(([x, word, y, isClosed]) =>
          [word, word === "and" ? "&&" : "||"].map((own, i) =>
            isClosed ? `(${x[i]} ${own} ${y[i]})` : `${x[i]} ${own} ${y[i]}`,
          ),
        ),
    ),
  }));
  const property = fc.property(tree, fc.nat(3), fc.nat(3), ([ours, theirs], a, b) => {
    const [, , { onlyIf }] = fieldsOf({
      fields: { a: counting("a"), b: counting("b"), c: counting("c", { "only-if": ours }) },
    });
    expect(onlyIf.holds((name) => ({ a, b })[name])).toBe(new Function("a", "b", `return ${theirs}`)(a, b));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

const lesions = (keys) => ({
  fields: { site },
  groups: {
    lesion: {
      most: 3,
      fields: {
        size: { question: "What is the size?", unit: "mm" },
        cyst: { question: "Is there a cyst?", type: "yes-no", "only-if": "[size] > 5" },
      },
      ...keys,
    },
  },
});

test("a repeating group has a row for each of its passages, in a file of its own", async () => {
  const texts = [
    "Lung. Lesion 1: size 12 mm. Lesion 2: size 4 mm. Summary: lesion 1: no cyst.",
    "Breast.",
    "Lung. Lesion 1. Lesion 2. Lesion 3. Lesion 4.",
  ];
  const { rowsIn, datasets } = await fill(reports(...texts), { form: lesions({ starts: "lesion (\\d)" }) });
  expect(rowsIn("dataset.csv")).toEqual([
    ["000", "lung", "2"],
    ["001", "breast", ""],
    ["002", "lung", ""],
  ]);
  expect(rowsIn("dataset-lesion.csv").slice(0, 3)).toEqual([
    ["000", "1", "12", "no"],
    ["000", "2", "4", ""],
    ["002", "1", "", ""],
  ]);
  expect(datasets[0].verdict.join()).toContain("lesion_count of 002");
});

test("where nothing marks the rows, a model is asked about each by its number", async () => {
  const answers = { "How many lesions": 2, "first lesion.*size": "12 mm", "(second|third) lesion.*size": "7 mm" };
  const model = formReader(
    (question) => Object.entries(answers).find(([asked]) => new RegExp(asked).test(question))?.[1],
  );
  const home = folder({ "r.csv": csv(reports("There are 2 nodules. One is 12 mm. The other is 7 mm.")) });
  const { out } = await runScripted(home, { task: "fill", data: "r.csv", form: lesions() }, { m: model });
  expect(readCsv(out, "dataset-lesion.csv").map(({ size }) => size)).toEqual(["12", "7"]);
});

const TIMELINE = [
  ["patient", "day", "surgery", "accession", "text"],
  ["A", "2020-03-10", "", "S2", "Size 30. Cyst: present."],
  ["A", "2020-02-25", "2020-03-10", "S1", "Size 41. Cyst: absent."],
  ["A", "2020-06-01", "", "S1", "AMENDED REPORT. Size 14."],
  ["A", "2020-04-10", "", "S3", "Size 99. Cyst: absent."],
  ["B", "2020-01-01", "", "S4", "Size 5."],
];

test("each field takes its own of a patient's values, in a window, after an amendment has replaced its original", async () => {
  const takes = ["first", "last", "highest", "lowest"].map((take) => [take, counting("size", { take })]);
  const form = {
    fields: { ...Object.fromEntries(takes), cyst: { question: "Is there a cyst?", type: "yes-no", take: "any" } },
  };
  const study = { form, by: "patient", date: "day", accession: "accession" };
  expect((await fill(TIMELINE, study)).rowsIn("dataset.csv")[0]).toEqual(["A", "14", "99", "99", "14", "yes"]);
  const near = await fill(TIMELINE, { ...study, around: "surgery", "days-before": 14, "days-after": 30 });
  expect(near.rowsIn("dataset.csv")).toEqual([["A", "14", "30", "30", "14", "yes"]]);
  expect(readCsv(near.out, "excluded.csv").map(({ reason }) => reason)).toEqual([
    'It is 31 days after "surgery".',
    'Its patient has no date under "surgery".',
  ]);
  const unnumbered = await fill(TIMELINE, { ...study, accession: undefined });
  expect(unnumbered.rowsIn("dataset.csv")[0].slice(1, 4)).toEqual(["41", "14", "41"]);
  await expect(fill(TIMELINE, { form, by: "patient" })).rejects.toThrow("Name the column of the documents' dates");
});

const API = csv([
  "field_name form_name field_type field_label select_choices_or_calculations text_validation_type_or_show_slider_number text_validation_min text_validation_max branching_logic".split(
    " ",
  ),
  ["mrn", "f", "text", "MRN", "", "", "", "", ""],
  ["organ", "f", "radio", "<b>Organ</b>", "7, lung | 3, breast, any side | 99, Not stated", "", "", "", ""],
  ["spread", "f", "checkbox", "Spread", "A, bone | -1, liver", "", "", "", "[organ] = '7'"],
  ["size", "f", "text", "Size (cm)", "", "number_1dp_comma_decimal", "0,5", "[other]", "[spread(A)] = '1'"],
  ["zip", "f", "text", "Zip", "", "zipcode", "", "", "datediff([a],[b],'d') > 1"],
  ["total", "f", "calc", "Total", "1+1", "", "", "", ""],
]);

test("a dictionary from the API carries its codes, units, formats and branching over, and names what it can't", async () => {
  const gold = "mrn,organ,spread___a,spread____1,zip\n002,3,0,0,nowhere\n";
  const study = { form: "d.csv", data: { file: "r.csv", "gold-file": "g.csv" } };
  const { out, notices } = await fill(reports("Lung. Spread: bone. Size: 23 mm.", "Nothing.", "Lung."), study, {
    "d.csv": API,
    "g.csv": gold,
  });
  expect(readFileSync(join(out, "redcap.csv"), "utf8").split("\r\n")).toEqual([
    "mrn,organ,spread___a,spread____1,size,zip",
    '000,7,1,0,"2,3",',
    "001,99,0,0,,",
    "002,3,0,0,,",
    "",
  ]);
  expect(notices).toMatch(
    /can't be filled in from a report: total \(calc\).*size \(\[other\]\), zip \(datediff.*would refuse for the format: zip of 002/s,
  );
  expect(readCsv(out, "dataset.csv").slice(0, 2)).toMatchObject([
    { spread_bone: "1", spread_liver: "0" },
    { spread_bone: "", spread_liver: "" },
  ]);
  expect(readCsv(out, "codebook.csv").find(({ column }) => column === "size")).toMatchObject({
    unit: "cm",
    min: "0.5",
  });
});

const redcap = (name) => outside(`../forms/redcap/${name}.csv`);

outsideTest.each([
  ["longitudinal", "study_id", 95 - 4, "patient_document (file), bmi (calc), bmi2 (calc)."],
  [
    "validation-types-1",
    "record_id",
    50 - 6,
    "f_calculated (calc), f_descriptive (descriptive), f_file_upload (file), f_signature (file), f_sql (sql).",
  ],
])("the dictionary %s is read", async (name, id, count, skipped) => {
  const { out, notices } = await fill(reports("Nothing."), { form: redcap(`${name}-dictionary`) });
  expect(Object.keys(readCsv(out, "redcap.csv")[0])[0]).toBe(id);
  expect(readCsv(out, "sources.csv")).toHaveLength(count);
  expect(notices).toContain(skipped);
  expect(notices).not.toContain("are not used");
});

outsideTest("REDCap's own records of check boxes come back as they were", async () => {
  const data = { file: "r.csv", "gold-file": redcap("checkboxes-1-records") };
  const { out } = await fill([["record_id", "text"], ...[1, 2, 3, 4].map((id) => [id, `Report ${id}.`])], {
    form: redcap("checkboxes-1-dictionary"),
    data,
  });
  const records = readCsv(outside("../forms/redcap"), "checkboxes-1-records.csv");
  expect(readCsv(out, "redcap.csv")).toEqual(records.map(({ form_1_complete, form_2_complete, ...values }) => values));
});

test("follow-up is joined to the data set by id, strays are listed, and the codebook's unit shows", async () => {
  const texts = Array.from({ length: 12 }, (_, i) => `Size: ${10 + i} mm.`);
  const followUp = ["patient_id,dead,days", ...texts.map((_, i) => `${i + 1},${i % 2},${100 * (i + 1)}`)].join("\n");
  const { out, home } = await fill(
    reports(...texts),
    { form: { fields: { size: { question: "What is the size?", unit: "mm" } } } },
    { "f.csv": followUp, "twice.csv": `${followUp}\n3,1,9` },
  );
  const notices = [];
  const score = (file) =>
    run(
      {
        task: "prognose",
        data: { file: join(out, "dataset.csv"), join: file, group: "size" },
        endpoints: { death: "dead:days" },
        out: "km",
      },
      { folder: home, listener: { notice: (text) => notices.push(text), progress() {} } },
    );
  const result = await score("f.csv");
  expect(notices.join("\n")).toMatch(/that f.csv lacks: 000\..*that dataset.csv lacks: 12\./s);
  expect(readCsv(result.out, "table.csv")[3]).toMatchObject({ id: "003", size: "13", days: "300" });
  expect(readFileSync(join(result.out, "figures/curves-death-by-size.svg"), "utf8")).toMatch(/\d+ to \d+ mm/);
  await expect(score("twice.csv")).rejects.toThrow('has the id "3" in rows 4 and 14');
});

test("an addendum on one row of a group changes that row alone", async () => {
  const rows = [
    ["patient", "text"],
    ["A", "Lesion 2: size 22 mm. Lesion 1: size 11 mm."],
    ["A", "Addendum. Lesion 1: size 15 mm."],
  ];
  const { rowsIn } = await fill(rows, { form: lesions({ starts: "lesion (\\d)" }), by: "patient" });
  expect(rowsIn("dataset-lesion.csv").map(([, row, size]) => [row, size])).toEqual([
    ["1", "15"],
    ["2", "22"],
  ]);
});

test.each([
  [
    "an addendum within a report amends no other",
    "highest",
    40,
    ["2020-06-01", "Size 40."],
    ["2020-06-02", "Size 9. Addendum: ER positive."],
  ],
  [
    "parts of one day don't amend each other",
    "highest",
    40,
    ["2020-06-01", "Size 40.", "S1"],
    ["2020-06-01", "Size 4.", "S1"],
  ],
  ["the time of day counts", "last", 15, ["2020-06-01 15:00", "Size 15."], ["2020-06-01 09:00", "Size 9."]],
  [
    "an amendment in the window stays, whatever came long before",
    "last",
    33,
    ["2020-01-01", "Size 5."],
    ["2020-06-02", "AMENDED REPORT. Size 33."],
  ],
  [
    "an amendment may be listed above its original",
    "last",
    33,
    ["2020-05-30", "Size 5."],
    ["2020-06-02", "AMENDED REPORT. Size 33."],
    ["2020-06-02", "Size 30."],
  ],
])("%s", async (_, take, size, ...documents) => {
  const rows = documents.map(([day, text, accession = ""]) => ["A", day, "2020-06-01", accession, text]);
  const study = { by: "patient", date: "day", accession: "accession", around: "surgery", "days-before": 30 };
  const { rowsIn } = await fill([TIMELINE[0], ...rows], {
    ...study,
    form: { fields: { size: counting("size", { take }) } },
  });
  expect(rowsIn("dataset.csv")).toEqual([["A", String(size)]]);
});

test.each(["[seen] = true", "[spread(1)]", "[spread(2)] = ''"])("REDCap's branching %s holds", (condition) => {
  const seen = { question: "Seen?", type: "yes-no", codes: { yes: 1, no: 0 } };
  const spread = { question: "Where?", type: "choices", choices: ["bone", "liver"], codes: { bone: 1, liver: 2 } };
  const { onlyIf } = fieldsOf({ fields: { seen, spread, n: counting("n", { "only-if": condition }) } })[2];
  expect(
    [
      { seen: "yes", spread: ["bone"] },
      { seen: "no", spread: ["liver"] },
    ].map((own) => onlyIf.holds((name) => own[name])),
  ).toEqual([true, false]);
});
