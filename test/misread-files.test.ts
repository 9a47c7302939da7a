// Ordinary files that are easily misread. Each is in a folder of `faults`, beside the test data, with its right values.
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { HARD_WORDS, judge, studyOf } from "../scripts/hard-words.js";
import { readDocument } from "../src/documents/read-document.ts";
import { inspect, radiomics, report, run, sheet } from "../src/index.ts";
import { parseAddress, whatLeaves } from "../src/models/server/address.ts";
import { rowsOf } from "./sheets.ts";
import { csv, folder, metric, outside, outsideTest, readCsv, readPredictions } from "./support.ts";

const fault = (name, file = "") => outside(join("../../faults", name, file));

async function fill(home, data, keys = {}) {
  const notices = [];
  const out = join(folder(), "out");
  const study = { task: "fill", data, form: "form.yaml", models: ["none"], resamples: 100, out, ...keys };
  await run(study, { folder: home, listener: { notice: (text) => notices.push(text), progress() {} } });
  const fields = Object.fromEntries(readPredictions(out).map((line) => [line.id, line.fields]));
  return { out, fields, notices: notices.join("\n") };
}

describe("a document as the eye sees it", () => {
  const [pni, lvi] = [{ pni: ["no"] }, { lvi: ["yes"] }];
  outsideTest.for([
    ["word-text-dropped", 4, () => ({ size: [23], ...pni })],
    ["docx-lost-break", 2, (id) => (id === "a" ? { size: [4] } : { t_stage: ["T2"] })],
    ["docx-symbol-font", 3, () => ({ size: [0.8] })],
    ["word-unseen-text-read", 3, () => ({ nodes: [12], pni: [null] })],
    ["pdf-text-missed", 3, (id) => (id === "typed-on" ? { size: [23] } : { size_ja: [23] })],
    ["pdf-bold-drawn-twice", 2, () => ({ size: [14] })],
    ["tick-boxes", 6, () => ({ ...lvi, pni: ["no", null] })],
    ["word-split-by-hyphen", 3, (id) => (id === "a" ? pni : { pni: ["yes"] })],
    ["pdf-layout-flips-denial", 5, () => ({ ...lvi, ...pni })],
    ["docx-unpacks-without-limit", 1, () => ({ size: [23] })],
  ])("%s", async ([name, count, rightFor]) => {
    const form = { fields: { size: { question: "What is the tumour size?", type: "number", unit: "mm" } } };
    const { fields } = await fill(fault(name), "reports", existsSync(fault(name, "form.yaml")) ? {} : { form });
    expect(Object.keys(fields)).toHaveLength(count);
    for (const [id, found] of Object.entries(fields))
      for (const [field, right] of Object.entries(rightFor(id)))
        expect(right, `${id}, ${field}`).toContain(found[field].value);
  });

  outsideTest.for([
    ["docx-content-left-out", "reports/embedded.docx", "Tumour size: 14 mm."],
    ["docx-content-left-out", "reports/equation.docx", "14×9"],
    ["docx-content-left-out", "reports/footnote.docx", "Amended to pT3 after review."],
    ["pdf-letter-spacing", "report.pdf", "Tumour size: 14 mm. Stage: pT2"],
  ])("%s, %s", async ([name, file, words]) => {
    expect((await readDocument(fault(name, file))).text).toContain(words);
  });
});

describe("with no model, a value is right, or is not stated, or has a note", () => {
  outsideTest.for(Object.keys(HARD_WORDS))("%s", async (name) => {
    const { data, by } = studyOf(name);
    const { fields } = await fill(fault(name), data, { by });
    expect(judge(name, fields).filter(({ value, isRight, isNoted }) => value !== null && !isRight && !isNoted)).toEqual(
      [],
    );
  });

  outsideTest("backtracking-pattern-hangs", async () => {
    await expect(fill(fault("backtracking-pattern-hangs"), "reports.csv")).rejects.toThrow(
      /The form's pattern .* took over/,
    );
  });
});

outsideTest("a table's two-digit years of birth are not in the future", async () => {
  const { columnTypes } = await inspect({
    data: { file: fault("two-digit-year-in-future", "cohort.csv"), text: "born" },
  });
  expect(columnTypes.find(({ name }) => name === "born").range.map((date) => date.slice(0, 2))).toEqual(["19", "19"]);
});

outsideTest.for([
  ["duplicates-falsely-merged", 4, 0],
  ["meeting-abstract-replaces-paper", 2, 0],
  ["title-with-database-note", 4, 4],
])("%s", async ([name, items, duplicates]) => {
  const file = readdirSync(fault(name)).flatMap((own) => (own.endsWith(".ris") ? fault(name, own) : []));
  expect(await inspect({ data: { file } })).toMatchObject({ items, duplicates });
});

describe("Excel", () => {
  const form = { fields: { size: { question: "What is the size?", type: "number" } } };

  outsideTest("a hidden row is left out with its reason, unless it is asked for", async () => {
    const home = fault("excel-hidden-rows");
    const { out, notices } = await fill(home, "reports.xlsx", { form });
    expect(readCsv(out, "excluded.csv")).toMatchObject([
      { row: "3", id: "P2", reason: "Its row is hidden in the workbook." },
    ]);
    expect(notices).toMatch(/hidden rows.*row 3/);
    expect((await inspect({ data: { file: join(home, "reports.xlsx"), "hidden-rows": true } })).items).toBe(3);
  });

  outsideTest("a percentage is read as it is shown", async () => {
    const where = (bound) => ({ file: "cohort.xlsx", text: ["text", "ki67"], where: { ki67: { ">=": bound } } });
    for (const bound of ["20", "20%"]) {
      const { out, fields } = await fill(fault("excel-percent"), where(bound), { form });
      expect(Object.keys(fields)).toEqual(["P1", "P3"]);
      expect(readCsv(out, "table.csv")[0].ki67).toBe("20%");
    }
    await expect(fill(fault("excel-percent"), where("0.2"), { form })).rejects.toThrow(/holds percentages/);
  });

  test("a written table has any word and every break, and says where a text is cut", async () => {
    const texts = ["constructor", "__proto__", "no\vinvasion 1\f2", "word ".repeat(7000)];
    const home = folder({ "t.csv": csv([["id", "text"], ...texts.map((text, i) => [`r${i}`, text])]) });
    const { out, notices } = await fill(home, "t.csv", { form });
    const rows = await rowsOf(join(out, "table.xlsx"));
    expect(rows.slice(0, 3).map(({ text }) => text)).toEqual(["constructor", "__proto__", "no\ninvasion 1\n2"]);
    expect(notices).toMatch(/cut short: row 5/);
  });

  test("an expert can read all of a long report in the sheet", async () => {
    const long = Array.from({ length: 900 }, (_, i) => `Line ${i} of the report, which says a good deal.`).join("\n");
    const home = folder({
      "t.csv": csv([
        ["id", "text"],
        ["a", "Short."],
        ["b", long],
      ]),
    });
    const { out } = await sheet({ data: "t.csv", labels: ["constructor", "teacher"] }, { folder: home });
    const pieces = (await rowsOf(out, 1)).map(({ text }) => text);
    expect(pieces.join("\n")).toBe(long);
    expect(Math.max(...pieces.map((piece) => piece.split("\n").length))).toBeLessThan(27);
    expect((await rowsOf(out))[1]["read on"]).toMatch(/"Whole texts", from row 2/);
  });

  test("a report of 20 MB is left out by name, and the others are read", async () => {
    const home = folder({ "r/big.txt": "No invasion. ".repeat(1_600_000), "r/small.txt": "Size: 4." });
    const { fields, notices } = await fill(home, "r", { form });
    expect(Object.keys(fields)).toEqual(["small"]);
    expect(notices).toMatch(/too long.*"big"/);
  });
});

test.skipIf(process.platform === "win32")(
  "outputs are as private as the input, and lack the texts that `where` left out",
  async () => {
    const mask = process.umask(0o022);
    onTestFinished(() => void process.umask(mask));
    const home = folder({ "t.csv": "id,consent,text\nP1,yes,Size: 4.\nP2,no,WITHDRAWN\n" });
    chmodSync(join(home, "t.csv"), 0o600);
    const form = { fields: { size: { question: "What is the size?", type: "number" } } };
    const { out } = await fill(home, { file: "t.csv", text: "text", where: { consent: "yes" } }, { form });
    await report(out);
    const written = await sheet({ data: out }, { folder: home });
    const files = ["run.db", "report.html", "table.csv", "table.xlsx", "predictions.jsonl"].map((name) =>
      join(out, name),
    );
    for (const path of [out, ...files, written.out]) expect(statSync(path).mode & 0o077, path).toBe(0);
    for (const path of files) expect(readFileSync(path, "latin1"), path).not.toContain("WITHDRAWN");
  },
);

test.for(["gpt-oss:120b-Cloud", "glm:CLOUD", "glm: cloud"])("Ollama would send %s to its cloud", (name) => {
  expect(whatLeaves(parseAddress(`http://127.0.0.1:11434/v1#${name}`))).toMatch(/Ollama's cloud/);
});

outsideTest("the commonest answer's kappa is 0, from 0 to 0", async () => {
  const data = { file: fault("majority-kappa-interval", "answers.csv"), gold: "gold" };
  const result = await run({ task: "classify", data, pred: "call", out: join(folder(), "out") });
  expect(metric(result, "baseline:majority", "kappa")).toMatchObject({ value: 0, low: 0, high: 0 });
});

outsideTest("a region of one grey level has a notice that names the cure", async () => {
  const notices = [];
  const scan = { image: "pet.nrrd", mask: "mask.nrrd", features: ["glcm"], margin: 0, out: join(folder(), "out") };
  await radiomics(scan, {
    folder: fault("one-grey-level-texture"),
    listener: { notice: (text) => notices.push(text), progress() {} },
  });
  expect(notices.join()).toMatch(/one grey level.*`bin-width`.*`bin-count`/);
});
