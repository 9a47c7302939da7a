// Each tutorial's commands as they are written, from an empty folder, with a real model.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { topicOf } from "../scripts/abstracts-example.js";
import { commandsOf, wordsOf } from "./manual.ts";
import { editSheet, fillSheet } from "./sheets.ts";
import { coldread, folder, readCsv } from "./support.ts";

/** `fillIn` stands for the person who gets a workbook. Gives the example's folder. */
async function follow(page, fillIn) {
  const [first, ...rest] = commandsOf(`docs/${page}.md`);
  const home = folder();
  expect((await coldread(wordsOf(first), { cwd: home })).code, first).toBe(0);
  const cwd = join(home, wordsOf(first)[1]);
  for (const line of rest) {
    const words = wordsOf(line);
    const small = words[0] === "fill" ? ["--model", "minilm"] : [];
    const threads = ["classify", "fill", "screen"].includes(words[0]) ? ["--threads", "1"] : [];
    const { code, stdout, stderr } = await coldread([...words, ...small, ...threads], { cwd });
    expect(code, `${line}\n${stderr}`).toBe(0);
    if (words[0] === "sheet") await fillIn(/\S+\.xlsx/.exec(stdout)[0]);
  }
  return cwd;
}

const rowIn = (out, wanted) =>
  readCsv(out, "metrics.csv").find((row) => Object.entries(wanted).every(([key, value]) => row[key] === value));

test("classifying abstracts ends in the trend that they were made with", async () => {
  const out = join(await follow("abstracts", (sheet) => fillSheet(sheet, (_, text) => topicOf(text))), "topics");
  const trend = rowIn(out, { arm: "minilm/learned", metric: "prevalence_trend", label: "Treatment" });
  expect([Number(trend.low) < 0.12, Number(trend.high) > 0.12, Number(trend.low) > 0]).toEqual([true, true, true]);
  expect(existsSync(join(out, "figures/shares-by-year.png"))).toBe(true);
});

test("a chart review ends in an audit, REDCap's file and curves", async () => {
  const cwd = await follow("chart-review", (sheet) => editSheet(sheet, () => ({ "your answer": "ok" })));
  expect(rowIn(join(cwd, "chart"), { metric: "residual_error" }).n).toBe("150");
  expect(readCsv(join(cwd, "chart"), "redcap.csv")).toHaveLength(60);
  expect(existsSync(join(cwd, "survival/figures/curves-death-by-grade.png"))).toBe(true);
});

test("screening keeps its decisions through an update", async () => {
  const out = join(await follow("screening", (sheet) => fillSheet(sheet, () => "exclude")), "review");
  expect(readCsv(out, "table.csv").filter(({ decision }) => decision === "exclude")).toHaveLength(50);
  expect(existsSync(join(out, "figures/prisma.svg"))).toBe(true);
});

test("a prognosis study ends in tables for Word, and a validation for each hospital", async () => {
  const cwd = await follow("risk-model");
  for (const out of ["model", "validation", "both"]) expect(existsSync(join(cwd, out, "tables.docx"))).toBe(true);
  expect(Number(rowIn(join(cwd, "both"), { metric: "calibration_slope", group: "North" }).value)).toBeCloseTo(1, 6);
});
