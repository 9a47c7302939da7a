import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import writeExcel from "write-excel-file/node";
import { report, sheet } from "../src/index.ts";
import { docx, formReader, pdf } from "./forms.ts";
import { runScripted, wordEncoder } from "./scripted.ts";
import { fillSheet, rowsOf } from "./sheets.ts";
import { coldread, csv, folder, metric, readCsv, readPredictions, root } from "./support.ts";

const fields = {
  site: { question: "Which organ?", choices: { breast: {}, lung: { aliases: ["pulmonary"] }, kidney: {} } },
  stage: { question: "What is the T stage?", choices: ["T1", "T2", "T3"] },
  clear: { question: "Are the margins clear?", type: "yes-no" },
  spread: { question: "Where has it spread?", type: "choices", choices: ["bone", "liver", "brain"] },
  size: { question: "What is the size?", type: "number", unit: "mm", tolerance: 1 },
  signed: { question: "When was it signed?", type: "date" },
  histology: { question: "What is the histology?", type: "text" },
};
const only = (...names) => ({ fields: Object.fromEntries(names.map((name) => [name, fields[name]])) });
const silent = () => ({ m: formReader(() => undefined) });

async function filled(rows, study, models = { m: wordEncoder() }) {
  const home = folder({ "reports.csv": csv(rows) });
  const result = await runScripted(home, { task: "fill", data: "reports.csv", ...study }, models);
  return { ...result, home, lines: readPredictions(result.out) };
}
const reports = (...texts) => [["id", "report"], ...texts.map((text, i) => [`r${i}`, text])];
const valuesOf = ({ lines }, name) => lines.map((line) => line.fields[name].value);

const MONTHS = "January February March April May June July August September October November December".split(" ");
const two = (number) => String(number).padStart(2, "0");

/** A size in tenths of a millimetre, as reports write it. */
const size = fc.tuple(fc.integer({ min: 1, max: 9999 }), fc.nat(5)).map(([tenths, style]) => ({
  value: tenths / 10,
  words: [
    `${tenths / 10} mm`,
    `${tenths / 100} cm`,
    `${tenths / 100}cm`,
    `${String(tenths / 100).replace(".", ",")} cm`,
    `${tenths / 100} centimetres`,
    `${(tenths * 100).toLocaleString("en")} µm`,
  ][style],
}));
const date = fc
  .tuple(
    fc.integer({ min: 1990, max: 2030 }),
    fc.integer({ min: 1, max: 12 }),
    fc.integer({ min: 13, max: 28 }),
    fc.nat(5),
  )
  .map(([year, month, day, style]) => ({
    value: `${year}-${two(month)}-${day}`,
    words: [
      `${year}-${two(month)}-${day}`,
      `${day}/${month}/${year}`,
      `${two(month)}/${day}/${year}`,
      `${day} ${MONTHS[month - 1]} ${year}`,
      `${MONTHS[month - 1]} ${day}, ${year}`,
      `${day}-${MONTHS[month - 1].slice(0, 3)}-${year}`,
    ][style],
  }));

test("a model that wants the right answer gets every type right, under the real constraints", async () => {
  const truths = fc.sample(
    fc.record({
      site: fc.constantFrom("breast", "lung", "kidney"),
      stage: fc.constantFrom("T1", "T2", "T3", null),
      clear: fc.constantFrom("yes", "no", null),
      spread: fc.subarray(["bone", "liver", "brain"]),
      size: fc.option(size),
      signed: fc.option(date),
      histology: fc.constantFrom("clear cell carcinoma", "Paget's disease, grade 2", null),
    }),
    { numRuns: 80, seed: 17 },
  );
  const texts = truths.map((own, i) =>
    [
      `Case #${i}# 🩺 of the ${own.site}. The specimen is 1234.5 mm long, and came on 1 May 1980.`,
      own.stage && `Stage p${own.stage}a.`,
      own.clear && `The ink is ${own.clear === "yes" ? "untouched" : "touched"}.`,
      own.spread.length > 0 && `Deposits: ${own.spread.join(", ")}.`,
      own.size && `It spans ${own.size.words}.`,
      own.histology && `It is ${own.histology}.`,
      own.signed && `Closed ${own.signed.words}.`,
    ]
      .filter(Boolean)
      .join("\n"),
  );
  function wants(question, text) {
    const own = truths[/#(\d+)#/.exec(text)[1]];
    const name = Object.keys(fields).find((key) => question.includes(fields[key].question));
    if (name === "spread") return own.spread.includes(/"(\w+)"/.exec(question)[1]) ? "yes" : undefined;
    return own[name]?.words ?? own[name] ?? undefined;
  }
  const quotes = (question, text) =>
    question.includes("margins") ? /The ink is \w+/.exec(text)[0] : (/Deposits.*/.exec(text)?.[0] ?? "Case");
  const { lines } = await filled(reports(...texts), { form: { fields } }, { m: formReader(wants, quotes) });
  for (const [i, own] of truths.entries())
    for (const name of Object.keys(fields)) {
      const { value, evidence, score } = lines[i].fields[name];
      expect(value, `${name} in ${texts[i]}`).toEqual(own[name]?.length === 0 ? null : (own[name]?.value ?? own[name]));
      expect(evidence.length > 0).toBe(value !== null);
      if (value !== null) expect(score).toBeGreaterThan(0);
      for (const { start, end, text } of evidence) expect([...texts[i]].slice(start, end).join("")).toBe(text);
    }
});

test("a model can't give a number, a date or a text that the report lacks", async () => {
  const model = formReader((question) =>
    question.includes("size") ? "31 mm" : question.includes("signed") ? "2020-01-01" : "sarcoma",
  );
  const { lines } = await filled(
    reports("Lung, with no measurements."),
    { form: only("size", "signed", "histology") },
    { m: model },
  );
  expect([lines[0].fields.size.value, lines[0].fields.signed.value]).toEqual([null, null]);
  expect(lines[0].fields.histology.value).not.toBe("sarcoma");
});

test.each([
  ["pT2a pN0", "T2"],
  ["ypT3N1M0", "T3"],
  ["Stage: pTl, pNO", "T1"],
  ["Blocks T1 and T1 are of the margin. Final stage pT3.", "T3"],
  ["SEE SYNOPTIC REPORT. MITOTIC RATE IS LOW.", null],
  ["The T12 vertebra, and antigen T1.5", null],
])("the form's words read %j as %s", async (text, stage) => {
  expect(valuesOf(await filled(reports(text), { form: only("stage") }), "stage")).toEqual([stage]);
});

test("a denial is a no, silence is not stated, and a rule says that it is one", async () => {
  const form = {
    fields: {
      invaded: { question: "Is there invasion?", type: "yes-no", yes: ["vascular invasion"] },
      nodes: {
        question: "N?",
        choices: ["N0", "N1"],
        infer: { value: "N0", if: ["nodes are clear"], unless: "but one" },
      },
    },
  };
  const result = await filled(
    reports(
      "No vascular invasion. The nodes\u00a0are clear.",
      "Vascular invasion: present. pN1",
      "All nodes are clear but one.",
    ),
    { form },
  );
  expect(valuesOf(result, "invaded")).toEqual(["no", "yes", null]);
  expect(result.lines.map(({ fields: { nodes } }) => [nodes.value, nodes.source])).toEqual([
    ["N0", "rule"],
    ["N1", "words"],
    [null, undefined],
  ]);
});

test.each([
  ["Bone invasion is not seen. Liver deposits: present.", ["liver"]],
  ["Bone marrow spread: absent. No liver or brain deposits.", []],
  ["It is in bone and nodes are negative.", ["bone"]],
])("a denial may come after the term: %j", async (text, spread) => {
  expect(valuesOf(await filled(reports(text), { form: only("spread") }), "spread")).toEqual([spread]);
});

test("a date that can be read two ways has no value until its order is given", async () => {
  const rows = reports("It was signed 3/4/2020.");
  const open = await filled(rows, { form: only("signed") });
  expect(open.lines[0].fields.signed).toMatchObject({ value: null, doubt: expect.stringContaining("date-order") });
  const settled = await filled(rows, { form: only("signed"), data: { file: "reports.csv", "date-order": "dmy" } });
  expect(valuesOf(settled, "signed")).toEqual(["2020-04-03"]);
});

test("a patient's documents make one row, and a conflict is flagged", async () => {
  const rows = [
    ["patient", "report"],
    ["A", "Biopsy of the lung."],
    ["B", "Breast, pT1."],
    ["A", "Resection: pT2."],
    ["B", "Review: pT3. It is pT3."],
    ["A", ""],
  ];
  const result = await filled(rows, { form: only("site", "stage"), by: "patient" });
  expect(result.lines[1].fields.stage.conflicts).toMatchObject([
    { value: "T1", evidence: [{ text: "pT1", start: 8 }] },
  ]);
  expect(
    (await rowsOf(join(result.out, "table.xlsx"))).map(({ patient, site, stage, to_check }) => [
      patient,
      site,
      stage,
      to_check,
    ]),
  ).toEqual([
    ["A", "lung", "T2", null],
    ["B", "breast", "T3", "stage: Another document says T1."],
  ]);
});

test("a patient's row keeps each document's doubts and denials, and an expert may say none", async () => {
  const rows = [
    ["patient", "report", "spread"],
    ["A", "It was signed 3/4/2020. Bone deposits.", "bone"],
    ["A", "It was signed 2020-08-01. No bone deposits.", ""],
    ["B", "No bone, liver or brain deposits.", "None"],
  ];
  const result = await filled(rows, { form: only("signed", "spread"), by: "patient" });
  const [a, b] = await rowsOf(join(result.out, "table.xlsx"));
  expect(a.to_check).toMatch(/3\/4\/2020 could have.*For bone.*Another document says no/);
  expect(b.spread_coldread).toBe("none");
  expect(metric(result, "baseline:lexical", "accuracy", { label: "spread" })).toMatchObject({ value: 1, n: 2 });
});

test("an expert's 55% in Excel is 55, though it is stored as a fraction", async () => {
  const home = folder();
  await writeExcel([
    ["report", "share"],
    ["Its share is 55%.", { value: 0.55, type: Number, format: "0%" }],
  ]).toFile(join(home, "reports.xlsx"));
  const form = { fields: { share: { question: "What is the share?", unit: "%" } } };
  const { out } = await runScripted(home, { task: "fill", data: "reports.xlsx", form }, silent());
  expect(readPredictions(out)[0].gold).toEqual({ share: 55 });
});

test("fields are scored as by hand", async () => {
  const rows = [
    ["id", "report", "stage", "size"],
    [1, "pT1. Its size is 2 cm.", "T1", "20"],
    [2, "pT1. Its size is 3 cm.", "pT2b", "3.1 cm"],
    [3, "pT2. Its size is 4 cm.", "T2", "45"],
    [4, "Nothing.", "T2", "not stated"],
    [5, "Nothing at all.", "not stated", ""],
    [6, "pT3.", "", ""],
  ];
  const result = await filled(rows, { form: only("stage", "size") });
  const of = (name, label, arm = "m/similarity") => metric(result, arm, name, { label }).value;
  expect(of("accuracy", "stage")).toBeCloseTo(3 / 5, 12);
  expect(of("accuracy_when_stated", "stage")).toBeCloseTo(2 / 3, 12);
  expect(of("not_stated_rate", "stage")).toBeCloseTo(2 / 6, 12);
  // By chance, (2·1 + 1·3 + 2·1) / 25 agree.
  expect(of("kappa", "stage")).toBeCloseTo((0.6 - 0.28) / 0.72, 12);
  expect(of("accuracy", "stage", "baseline:majority")).toBeCloseTo(3 / 5, 12);
  expect(of("accuracy", "size")).toBeCloseTo(3 / 4, 12);
  expect(of("mean_absolute_error", "size")).toBeCloseTo((0 + 1 + 5) / 3, 12);
});

test.each([
  [{ size: { question: "How big?", type: "numbr" } }, /"size": there is no type "numbr".*number/],
  [{ size: { question: "How big?", type: "date", unit: "mm" } }, /takes no unit/],
  [{ site: { choices: ["a"] } }, /has no question/],
  [{ size: { question: "How big?", unit: "mm", tolerance: "1 mm" } }, /tolerance: give a number/],
  [{ site: { question: "Where?", choices: ["a", "not stated"] } }, /already/],
  [{ site: { question: "Where?", type: "text", pattern: "(" } }, /"site": Invalid regular expression/],
])("a wrong form is refused with its field: %j", async (own, message) => {
  await expect(filled(reports("A text."), { form: { fields: own } })).rejects.toThrow(message);
});

test("an expert's value that is none of the field's is refused with its row", async () => {
  await expect(
    filled(
      [
        ["report", "stage"],
        ["pT1", "T1"],
        ["pT2", "T9"],
      ],
      { form: only("stage") },
    ),
  ).rejects.toThrow(/"stage" doesn't take:\n +"T9": row 3/);
});

test("an expert fills in the form's sheet, which is extended and joined", async () => {
  const texts = Array.from({ length: 12 }, (_, i) => `Case ${i}: pT${1 + (i % 3)}. Its size is ${i + 1} cm.`);
  const { home, out } = await filled(reports(...texts), { form: only("stage", "size") });
  const first = await sheet({ data: out, sample: 6 }, { folder: home });
  expect(Object.keys((await rowsOf(first.out))[0])).toEqual(["id", "text", "stage", "size"]);
  const xml = strFromU8(unzipSync(readFileSync(first.out))["xl/worksheets/sheet1.xml"]);
  expect(xml).toContain('showErrorMessage="1" sqref="C2:C7"><formula1>Labels!$A$3:$A$6<');
  expect(xml).toContain('showErrorMessage="0" sqref="D2:D7"><formula1>Labels!$A$8:$A$8<');
  await fillSheet(first.out, (id) => ["T1", 10 * (Number(id.slice(1)) + 1)]);
  const more = await sheet({ data: out, sample: 9, extend: first.out }, { folder: home });
  expect((await rowsOf(more.out)).map(({ stage }) => stage)).toEqual([...Array(6).fill("T1"), null, null, null]);
  const scored = await report(out, { gold: { "gold-file": more.out } });
  expect(metric(scored, "m/similarity", "accuracy", { label: "size" })).toMatchObject({ value: 1, n: 6 });
  const checked = (await rowsOf(join(out, "table.xlsx"))).filter(({ stage_expert }) => stage_expert);
  expect(checked.map(({ stage_final }) => stage_final)).toEqual(Array(6).fill("T1"));
});

test("a column of the expert's that is no field is named, and the id column is not", async () => {
  const { home, out } = await filled(reports("Lung, pT1.", "Skin, pT2."), { form: only("stage") });
  writeFileSync(join(home, "gold.csv"), "Case,stage,remarks\nr0,T1,sure\nr1,T2,\n");
  const notices = [];
  const listener = { notice: (message) => notices.push(message), progress() {} };
  await report(out, { gold: { "gold-file": join(home, "gold.csv"), "gold-id": "Case" }, listener });
  expect(notices).toContainEqual(expect.stringMatching(/so they are not scored: "remarks"\.$/));
});

test("a folder of PDFs and Word files is read, and a scan is left out for OCR", async () => {
  const home = folder({
    "reports/a.pdf": pdf("Lung tumour, pT2."),
    "reports/b.docx": docx("Breast tumour,", "block 2</w:t><w:br/><w:t>pT1."),
    "reports/c.txt": "Kidney tumour, pT3.",
    "reports/scan.pdf": pdf(null),
    "reports/stamped.pdf": pdf({ stamp: "Printed 14/03/2021" }),
    "reports/d.pdf": pdf({ typed: "/FT /Tx /V (pT3)" }),
    "reports/drop-down.pdf": pdf({ typed: "/FT /Ch /Ff 131072 /Opt [[(pT1)(pT2)]] /V (pT1)" }),
    "reports/hidden.pdf": pdf({ typed: "/FT /Tx /F 2 /V (pT3)" }),
    "reports/e.docx": docx("</w:t></w:r><w:r><w:rPr><w:strike/></w:rPr><w:t>pT3</w:t></w:r><w:r><w:t> pT1a"),
    "reports/torn.pdf": "%PDF-1.4\n",
    "reports/mixed.pdf": pdf("Lung, pT1.", null),
  });
  const result = await runScripted(home, { task: "fill", data: "reports", form: only("stage") }, { m: wordEncoder() });
  expect(readPredictions(result.out).map(({ id, fields: { stage } }) => `${id} ${stage.value}`)).toEqual([
    "a T2",
    "b T1",
    "c T3",
    "d T3",
    "drop-down T2",
    "e T1",
    "hidden null",
    "mixed T1",
  ]);
  expect(readCsv(result.out, "excluded.csv")).toMatchObject([
    { id: "scan", reason: expect.stringContaining("OCR") },
    { id: "stamped", reason: expect.stringContaining("OCR") },
    { id: "torn", reason: expect.stringContaining("damaged") },
  ]);
  expect(result.notices).toContain("mixed.pdf (page 2");
  const labelled = await runScripted(
    home,
    { data: "reports", labels: ["lung", "breast", "kidney"] },
    { m: wordEncoder() },
  );
  expect(readPredictions(labelled.out).find(({ id }) => id === "b").labels).toEqual(["breast"]);
});

test("the example's rules call no patient N0 whose nodes are involved or were not seen", async () => {
  const cases = {
    "Breast, mastectomy. Lymph nodes: 2/14 positive. Sentinel node 0/1.": "N1",
    "Breast, mastectomy. Lymph nodes: 11/14 positive.": "N3",
    "Larynx and thyroid, laryngectomy. Lymph nodes: 6/30 positive.": null,
    "Stomach. Lymph nodes: 3/15 positive.": "N2",
    "Colon. Lymph nodes: 5 positive of 20. Apical node negative.": null,
    "Breast. Sentinel lymph node: macrometastasis. Margins are free of tumour.": null,
    "Breast. Lymph nodes: not submitted. Margins negative.": null,
    "Breast carcinoma, HER2 score 0 of 3. No nodes sampled.": null,
    "Kidney. pT1a Nx. No tumour seen in hilar fat and no lymph nodes identified.": null,
    "Bladder. Lymph nodes: Not specified. Margins: Uninvolved.": null,
    "Breast. HER2: negative. Lymph nodes were sent elsewhere.": null,
    "Colon. Lymph nodes: 0/14, with no micrometastases.": "N0",
  };
  const { out } = await filled(reports(...Object.keys(cases)), { form: join(root, "examples/pathology/form.yaml") });
  expect(readPredictions(out).map(({ fields }) => fields.n_stage.value)).toEqual(Object.values(cases));
});

test("a rule rests on the document's other fields, wherever they stand in the form, but not on one in doubt", async () => {
  const infer = [
    { value: "T1", when: { site: "Breast", size: { "up-to": "2 cm" } } },
    { value: "T2", when: { site: ["breast", "ovary"], size: { over: 20, "up-to": 50 } }, unless: "ulcer" },
    { value: "T3", when: { grade: "3", size: { over: "5 kg" } } },
  ];
  const form = { fields: { stage: { ...fields.stage, infer }, site: fields.site, size: fields.size } };
  const cases = {
    "Breast. The size is 2 cm.": "T1",
    "Breast. The size is 21 mm.": "T2",
    "Breast. The size is 51 mm.": null,
    "Breast, with an ulcer. The size is 30 mm.": null,
    "Breast. The size is under 2 cm.": null,
    "Breast, pT3. The size is 2 cm.": "T3",
    "Kidney. The size is 2 cm.": null,
    "Breast.": null,
  };
  const result = await filled(reports(...Object.keys(cases)), { form });
  expect(valuesOf(result, "stage")).toEqual(Object.values(cases));
  expect(result.lines[0].fields.stage).toMatchObject({
    source: "rule",
    evidence: [{ text: "Breast" }, { text: "2 cm" }],
  });
  expect(result.notices).toContain('They need a choice "ovary" under "site", a field "grade", a number such as 5 kg');
});

test("the report names the fields that an encoder has no way to answer", async () => {
  const study = { form: only("site", "clear", "histology") };
  const found = async (models) =>
    (await filled(reports("Lung. Clear margins."), study, models)).datasets[0].found.join();
  expect(await found()).toContain("can't answer clear, histology");
  expect(await found(silent())).not.toContain("can't answer");
});

test("prognose reads the table as it is", async () => {
  const example = (name) => join(root, "examples/pathology", name);
  const study = { task: "fill", data: example("reports.csv"), form: example("form.yaml") };
  const { out } = await runScripted(folder(), study, { m: wordEncoder() });
  const flags = ["--variables", "t_stage,size", "--endpoint", "death=dead:days", "--model", "small", "--dry-run"];
  const { code, stdout, stderr } = await coldread(["prognose", join(out, "table.xlsx"), ...flags]);
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/t.stage: T1\n.*size: 14/i);
});
