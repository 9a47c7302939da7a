import { expect, test } from "vitest";
import { answerItem, turnOf } from "../src/app/labelling.ts";
import { begunRun } from "../src/app/shown-run.ts";
import { fieldTypes } from "../src/fields/types.ts";
import { report, sheet } from "../src/index.ts";
import { formReader } from "./forms.ts";
import { runScripted } from "./scripted.ts";
import { fillSheet } from "./sheets.ts";
import { folder, metric, readCsv } from "./support.ts";
import { pressure } from "./toy-field.ts";

test("a type of field in one file and one line is filled, labelled, scored and exported", async () => {
  // This stands for the line in the table of types.
  fieldTypes.pressure = pressure;
  const home = folder({ "t.csv": "id,text\na,Pressure 120 over 80.\nb,Pressure 150/95.\nc,She felt well.\n" });
  const form = { fields: { bp: { question: "What is the blood pressure?", type: "pressure", tolerance: 5 } } };
  const lm = formReader((_, text) => /\d+( over |\/)\d+/.exec(text)?.[0]);
  const { out } = await runScripted(home, { task: "fill", data: "t.csv", form }, { lm });

  const typed = { a: "122 over 80", b: "170/95", c: "not stated" };
  const made = await fillSheet((await sheet({ data: out, out: "Ann.xlsx" }, { folder: home })).out, (id) => typed[id]);
  const { item } = turnOf(begunRun(out), "Bo");
  expect(() => answerItem(begunRun(out), "Bo", item, { bp: ["high"] })).toThrow("Type it as 120/80.");
  answerItem(begunRun(out), "Bo", item, { bp: [typed[item.id]] });
  const result = await report(out, { gold: { "gold-file": made } });

  expect(metric(result, "lm/direct", "accuracy", { label: "bp" })).toMatchObject({ value: 2 / 3, n: 3 });
  expect(metric(result, "expert:Ann", "agreement", { label: "bp", versus: "expert:Bo" })).toMatchObject({
    value: 1,
    n: 1,
  });
  expect(readCsv(out, "table.csv").map(({ bp, bp_final }) => [bp, bp_final])).toEqual([
    ["120/80", "122/80"],
    ["150/95", "170/95"],
    ["", ""],
  ]);
});
