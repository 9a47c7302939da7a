import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { simulateAudit } from "../scripts/simulated-audit.js";
import { checkTurn, giveVerdict, pickedAnswer, setAudit, takeVerdictBack } from "../src/app/checking.ts";
import { takeOffer } from "../src/app/form-edits.ts";
import { openProject } from "../src/app/projects.ts";
import { finishedRun } from "../src/app/shown-run.ts";
import { report, run, sheet } from "../src/index.ts";
import { countLimits } from "../src/stats/confidence-sequence.ts";
import { editSheet, rowsOf } from "./sheets.ts";
import { csv, folder, metric, readCsv } from "./support.ts";

const fields = {
  side: { question: "Which side?", choices: ["left", "right"] },
  size: { question: "What is the tumour size?", unit: "mm", max: 200 },
};
const plain = (i) => `Left kidney. Tumour size: ${10 + i} mm.`;

async function review(texts, form = { fields }) {
  const home = folder({
    "r.csv": csv([["id", "text"], ...texts.map((text, i) => [`0${i}`, text])]),
    "study.yaml": JSON.stringify({ task: "fill", data: "r.csv", form, models: ["none"], resamples: 100 }),
  });
  const again = () => run(join(home, "study.yaml"));
  const { out } = await again();
  /** Fills in a sheet and hands it in. */
  async function work(keys, answerOf, by = "Ann") {
    const { out: path } = await sheet({ data: out, ...keys }, { folder: home });
    const rows = await rowsOf(path);
    await editSheet(path, (row) => ({ "your answer": answerOf(row) }));
    const result = await report(out, { gold: { "gold-file": path, "gold-by": by } });
    rmSync(path);
    return { rows, ...result };
  }
  return { home, out, again, work };
}
const columnOf = (out, name, file = "dataset.csv") => readCsv(out, file).map((row) => row[name]);

test.each([
  [5000, 160, 1, 0.025, 1, 251],
  [407, 94, 0, 0.025, 0, 20],
  [300, 150, 40, 0.0125, 53, 114],
  [50, 50, 3, 0.025, 3, 3],
  [40, 5, 5, 0.05, 6, 40],
])(
  "of %d, with %d drawn and %d hits, the limits at %d are those of an exact sum in fractions",
  (total, drawn, hits, alpha, low, high) => {
    expect(countLimits(total, drawn, hits, alpha)).toEqual({ low, high });
  },
);

test("a person who stops the audit as soon as they may is seldom misled, where errors cluster by document", () => {
  const ends = Array.from({ length: 300 }, (_, seed) =>
    simulateAudit(seed, { documents: 200, fields: 10, error: 0.06 }),
  );
  expect(ends.filter(({ isMisled }) => isMisled).length).toBeLessThanOrEqual(15);
  expect(ends.filter(({ isCovered }) => isCovered).length).toBeGreaterThanOrEqual(279);
});

test("a sheet has what breaks a rule first and then the least sure, and gives corrections and no gold", async () => {
  const { out, work } = await review([plain(0), "Right kidney. It spans 3 cm.", "Left kidney. Tumour size: 90 cm."]);
  expect(columnOf(out, "size")).toEqual(["10", "", ""]);
  const answers = { "02 size": "9 cm", "01 size": "30", "00 side": "OK" };
  const { rows, metrics, datasets } = await work({ check: true }, ({ id, field }) => answers[`${id} ${field}`]);
  expect(rows.slice(0, 2)).toMatchObject([
    { id: "02", value: "900", evidence: "90 cm", note: expect.stringContaining("over the form's most, 200 mm") },
    { id: "01", value: "not stated" },
  ]);
  expect(columnOf(out, "size")).toEqual(["10", "30", "90"]);
  expect(readCsv(out, "sources.csv").map(({ source, how }) => how || source)).toEqual(
    "confirmed model model corrected model corrected".split(" "),
  );
  expect(new Set(columnOf(out, "saw_model", "audit.csv"))).toEqual(new Set(["true"]));
  expect(metrics.filter(({ metric }) => metric === "accuracy")).toEqual([]);
  expect(datasets[0].verdict[0]).toContain("People have checked 3 of 6 values");
  expect((await work({ check: true }, () => "")).rows).toHaveLength(3);
});

test("a checked sheet may be typed over, given twice and cleared, and a slip in it is named", async () => {
  const { home, out } = await review([plain(0)]);
  const { out: path } = await sheet({ data: out, check: true }, { folder: home });
  const give = async (edit) => report(out, { gold: { "gold-file": await editSheet(path, edit) } });
  await expect(give(() => ({ "your answer": "lft" }))).rejects.toThrow(/row 2: "lft" is not "ok".*\n.*row 3/);
  for (let i = 0; i < 2; i++)
    await give(({ field }) => ({ "your answer": "", ...(field === "size" && { value: 12 }) }));
  expect(readCsv(out, "audit.csv")).toMatchObject([{ id: "00", field: "size", value: "12" }]);
  await give(({ field }) => field === "size" && { value: "10" });
  expect(columnOf(out, "source", "sources.csv")).toEqual(["model", "model"]);
  const rows = await rowsOf(path);
  writeFileSync(join(home, "saved.csv"), csv([Object.keys(rows[0]), ...rows.map(Object.values)]));
  await expect(report(out, { gold: { "gold-file": join(home, "saved.csv") } })).rejects.toThrow(
    "Give the workbook itself",
  );
});

test("the final data are no gold, under any name", async () => {
  const { home, out } = await review([plain(0)]);
  copyFileSync(join(out, "dataset.csv"), join(home, "ann.csv"));
  for (const file of [join(out, "dataset.csv"), join(home, "ann.csv")])
    await expect(report(out, { gold: { "gold-file": file } })).rejects.toThrow("can't be gold");
});

const isHard = (i) => i % 4 === 0;
const mixed = Array.from({ length: 200 }, (_, i) =>
  isHard(i) ? `Left kidney. It spans ${10 + (i % 100)} mm.` : plain(i % 100),
);
const rightly = ({ id, field, value }) => (field === "size" && value === "not stated" ? 10 + (Number(id) % 100) : "ok");

test("an audit says when more checking is needed, and a new one after that meets the target", async () => {
  const { out, work, again, home } = await review(mixed);
  const first = await work({ audit: 160 }, rightly);
  const found = first.rows.filter((row) => rightly(row) !== "ok").length;
  const error = metric(first, "final-data", "residual_error");
  expect(error).toMatchObject({ n: 160, value: expect.closeTo(((found / 160) * 240) / 400) });
  expect([error.low <= (50 - found) / 400, (50 - found) / 400 <= error.high]).toEqual([true, true]);
  expect(metric(first, "final-data", "residual_error", { label: "side" }).value).toBe(0);
  expect(first.datasets[0].verdict[0]).toContain("without more checking");

  await work({ check: true, limit: 60 }, rightly);
  const second = await work({ audit: 150, target: 4 }, rightly, "Bo");
  expect(second.datasets[0].verdict[0]).toMatch(/found 0 of 150 values wrong.*target of 4% is met/);
  expect(metric(second, "final-data", "residual_error").high).toBe(countLimits(400, 150, 0, 0.0125).high / 400);
  expect(readFileSync(join(out, "report.html"), "utf8")).toMatch(
    /2 reviewers checked.*changed 50\..*random audit of 150 values.*1 earlier audit/,
  );

  expect(metric(await again(), "final-data", "residual_error").n).toBe(150);
  writeFileSync(join(home, "r.csv"), `${readFileSync(join(home, "r.csv"))}new,${plain(1)}\n`);
  const grown = await again();
  expect(grown.metrics.filter(({ metric }) => metric === "residual_error")).toEqual([]);
  expect(grown.datasets[0].verdict[0]).toContain("have changed since the audit began");
});

test("an audit counts no value after one that was passed over", async () => {
  const { work } = await review(mixed);
  let row = 0;
  const result = await work({ audit: 30 }, () => (++row === 6 ? "" : "ok"));
  expect(metric(result, "final-data", "residual_error").n).toBe(5);
  expect(result.datasets[0].verdict[0]).toContain(
    `Another 24 will count once ${result.rows[5].field} of ${result.rows[5].id}`,
  );
});

function onPage(out, via, by = "Ann") {
  const [shown, who] = [finishedRun(out), { by, via, passed: [] }];
  const turn = () => checkTurn(shown, who);
  const answer = (words, evidence, { value } = turn()) =>
    giveVerdict(shown, who, { ...value, field: value.question.name, words: words ?? value.words, evidence });
  return { shown, turn, answer, undo: () => takeVerdictBack(shown, who, turn().last) };
}

test("an undo in the audit brings back the value, and what had been checked", async () => {
  const { out } = await review(["It spans 3 cm."], { fields: { size: fields.size } });
  const [checking, audit] = [onPage(out, "checking"), onPage(out, "audit")];
  checking.answer(["3 cm"]);
  setAudit(audit.shown, { target: 0.05, isAnew: false });
  audit.answer(["40"]);
  expect(audit.turn().audit.verdict).toContain("1 of 1 value wrong");
  audit.undo();
  expect(audit.turn()).toMatchObject({ value: { words: ["30"] }, last: undefined, audit: { outlook: "open" } });
  checking.undo();
  expect(checking.turn()).toMatchObject({ value: { words: ["not stated"] }, checked: 0 });
});

test("a field whose values keep being confirmed gives way to one whose values keep being corrected", async () => {
  const { out } = await review(Array.from({ length: 30 }, (_, i) => `Nothing ${i}.`));
  const { turn, answer } = onPage(out, "checking");
  const order = Array.from({ length: 20 }, () => {
    const { name } = turn().value.question;
    answer(name === "size" ? ["5"] : undefined);
    return name;
  });
  expect(order.filter((name) => name === "size").length).toBeGreaterThanOrEqual(18);
});

test("words that are picked give the answer, and where they recur the form can take them", async () => {
  const texts = [2, 3, 4].map((size) => `Sinistral kidney, 9 cm long. It spans ${size} x 1 cm.`);
  const { home, out, again } = await review(texts);
  const { shown, turn, answer } = onPage(out, "checking");
  for (const id of ["00", "01"]) {
    const [size, side] = [
      { start: 38, end: 46 },
      { start: 0, end: 9 },
    ];
    const words = pickedAnswer(shown, { id, field: "size", evidence: size });
    answer(words, size, { value: { id, question: { name: "size" } } });
    answer(["left"], side, { value: { id, question: { name: "side" } } });
  }
  const { offers } = turn();
  expect(offers.map(({ words }) => words).sort()).toEqual(["It spans", "Sinistral"]);
  for (const offer of offers) await takeOffer(openProject(home, ".here"), offer);
  expect(parse(readFileSync(join(home, "study.yaml"), "utf8")).form.fields.size.max).toBe(200);
  await again();
  expect(readCsv(out, "dataset.csv").map(Object.values)).toEqual([
    ["00", "left", "20"],
    ["01", "left", "30"],
    ["02", "left", "40"],
  ]);
  expect(onPage(out, "checking").turn().offers).toEqual([]);
});

test("a sheet takes a word such as right for a value, and a comma or a date where it can't be misread", async () => {
  const form = { fields: { ...fields, day: { question: "When?", type: "date" } } };
  const { out, work } = await review([plain(0)], form);
  const answering = (answers) => work({ check: true }, ({ field }) => answers[field]);
  await answering({ side: "Right", size: "2,5", day: "25/03/2020" });
  expect(readCsv(out, "dataset.csv")).toEqual([{ id: "00", side: "right", size: "2.5", day: "2020-03-25" }]);
  const other = await review([plain(0)], form);
  await expect(other.work({ check: true }, ({ field }) => ({ size: "1,500", day: "3/4/2020" })[field])).rejects.toThrow(
    "has 2 answers",
  );
});

test("a correction follows a choice that is reworded and keeps its code, and is named where it can't", async () => {
  const sided = (right, codes) => ({ fields: { side: { question: "Which side?", choices: ["left", right], codes } } });
  const { home, out, work } = await review([plain(0)], sided("right", { left: 1, right: 2 }));
  await work({ check: true }, () => "right");
  const again = (form) => run({ task: "fill", data: "r.csv", form, models: ["none"], out }, { folder: home });
  await again(sided("right side", { left: 1, "right side": 2 }));
  expect(columnOf(out, "side")).toEqual(["right side"]);
  expect((await again(sided("dexter"))).datasets[0].verdict.join()).toContain('the study no longer takes "right"');
});
