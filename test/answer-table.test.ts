import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { report } from "../src/index.ts";
import { mentionReader, runScripted } from "./scripted.ts";
import { rowsOf } from "./sheets.ts";
import { csv, folder, metric, readCsv } from "./support.ts";

const data = csv([
  ["id", "text", "gold", "age", "note"],
  ["007", "A lung tumour.", "", "61", "=1+1"],
  ["2", "", "", "5.50", ""],
  ["3", "A skin rash.", "lung", "", "seen"],
  ["4", "", "", "", "last"],
]);
const run = (dir, keys = {}) =>
  runScripted(dir, { data: "t.csv", labels: "lung,skin", ...keys }, { lm: mentionReader() });

test("the table has the user's rows and columns, the answers, and a final label that prefers the expert's", async () => {
  const dir = folder({ "t.csv": data });
  const { out } = await run(dir);
  rmSync(join(dir, "t.csv"));
  expect((await report(out)).tables).toEqual([join(out, "table.xlsx")]);
  const rows = await rowsOf(join(out, "table.xlsx"));
  expect(rows).toMatchObject([
    {
      id: "007",
      age: 61,
      note: "=1+1",
      final_label: "lung",
      expert_label: null,
      model_label: "lung",
      "score: lung": 2 / 3,
    },
    { id: 2, age: "5.50", final_label: null, note_coldread: "Left out. It has no text." },
    { id: 3, note: "seen", final_label: "lung", expert_label: "lung", model_label: "skin", "score: skin": 2 / 3 },
    { id: 4, note: "last", final_label: null },
  ]);
  const plain = readCsv(out, "table.csv");
  expect(Object.keys(plain[0])).toEqual(Object.keys(rows[0]));
  expect(plain.map(({ note, final_label }) => note + final_label)).toEqual(["'=1+1lung", "", "seenlung", "last"]);
});

test("a table that is scored again leaves out the rows that its run left out", async () => {
  const dir = folder({ "t.csv": "id,text,gold\n1,lung,lung\n2,skin,skin\n3,,lung\n4,lung,lung\n" });
  const { out } = await run(dir, { limit: 2 });
  const again = await runScripted(dir, { data: join(out, "table.xlsx"), pred: "model_label", out: "again" });
  expect(metric(again, "model_label", "accuracy")).toMatchObject({ n: 2, value: 1 });
});

test("a table comes back as gold with every label, and a sign in it stays a sign", async () => {
  const record = (id) => `PMID- ${id}\nTI  - Lung ${id}\nAB  - On the lung.\n\n`;
  const dir = folder({ "a.nbib": record(1) + record(2), "b.nbib": record(2), "g.csv": "id,gold\n1,lung\n2,skin\n" });
  const { out } = await run(dir, { data: { file: ["a.nbib", "b.nbib"], "gold-file": "g.csv" } });
  const again = await report(out, { gold: { "gold-file": join(out, "table.csv"), gold: ["expert_label"] } });
  expect(metric(again, "lm/direct", "accuracy")).toMatchObject({ n: 2, value: 0.5 });
  const signs = await run(folder({ "t.csv": "id,text,er\n1,lung,+\n2,skin,-\n3,skin,-a\n" }));
  expect(readCsv(signs.out, "table.csv").map(({ er }) => er)).toEqual(["+", "-", "'-a"]);
});

test("a table that was edited, or is the user's own, is never replaced", async () => {
  const dir = folder({ "t.csv": data });
  const { out } = await run(dir);
  appendFileSync(join(out, "table.csv"), "my work");
  const again = await run(dir);
  expect([again.tables, again.notices.includes("your own work")]).toEqual([[join(out, "table-2.xlsx")], true]);
  expect(readFileSync(join(out, "table.csv"), "utf8")).toMatch(/my work$/);
  rmSync(join(out, "table.csv"));
  await run(dir);
  expect(["table.xlsx", "table-2.xlsx"].map((name) => existsSync(join(out, name)))).toEqual([true, false]);

  const beside = folder({ "table.csv": data });
  await run(beside, { data: "table.csv", out: "." });
  expect(readFileSync(join(beside, "table.csv"), "utf8")).toBe(data);
});
