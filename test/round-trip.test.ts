import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import readExcelFile from "read-excel-file/node";
import { expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { report, sheet } from "../src/index.ts";
import { mentionReader, runScripted } from "./scripted.ts";
import { csv, folder, metric, readPredictions } from "./support.ts";

const labels = ["lung", "Head, neck"];
const rows = Array.from({ length: 20 }, (_, i) => [
  `0${i}`,
  `=Case ${i} <&> of the ${labels[i % 2]}`,
  "private answer",
]);
const start = () => folder({ "notes.csv": csv([["id", "text", "model said"], ...rows]) });

test("an expert's sheet comes back as gold for a finished run, with no model and no data file", async () => {
  const dir = start();
  const { out } = await runScripted(dir, { data: "notes.csv", labels }, { lm: mentionReader() });
  const made = await sheet({ data: join(dir, "notes.csv"), labels, sample: 5, out: join(dir, "sheet.xlsx") });
  const [{ data: blank }, { data: choices }] = await readExcelFile(made.out);
  expect(blank.map((row) => row.slice(0, 2))).toEqual([
    ["id", "text"],
    ...rows.filter(([id]) => blank.some((row) => row[0] === id)).map((row) => row.slice(0, 2)),
  ]);
  expect(choices.map(([name]) => name)).toEqual(["choice", ...labels]);
  const parts = unzipSync(readFileSync(made.out));
  expect(strFromU8(parts["xl/worksheets/sheet1.xml"])).toMatch(
    /type="list".*sqref="C2:C6"><formula1>Labels!\$A\$2:\$A\$3</,
  );
  expect(
    Object.values(parts)
      .map((part) => strFromU8(part))
      .join(),
  ).not.toMatch(/private answer|<f>/);

  const filled = blank.slice(1).map(([id, text], i) => [id, text, labels[(Number(id) + Number(i === 0)) % 2]]);
  await writeExcelFile([blank[0], ...filled.reverse()]).toFile(made.out);
  rmSync(join(dir, "notes.csv"));
  expect(metric(await report(out, { gold: { "gold-file": made.out } }), "lm/direct", "accuracy")).toMatchObject({
    value: 0.8,
    n: 5,
  });
  expect(metric(await report(out), "baseline:majority", "accuracy").n).toBe(5);
});

test("a sheet has the seeded sample that a run takes, and never replaces an earlier sheet", async () => {
  const dir = start();
  const idsOf = async (seed) => {
    const { out } = await sheet({
      data: join(dir, "notes.csv"),
      labels,
      sample: 5,
      seed,
      out: join(dir, `${seed}.xlsx`),
    });
    return (await readExcelFile(out))[0].data.slice(1).map(([id]) => id);
  };
  const { out } = await runScripted(dir, { data: "notes.csv", labels, sample: 5, seed: 1 }, { lm: mentionReader() });
  const ids = readPredictions(out).map(({ id }) => id);
  expect(await idsOf(1)).toEqual(ids);
  expect(await idsOf(2)).not.toEqual(ids);
  await expect(idsOf(1)).rejects.toThrow(/may hold an expert's work/);
});

test("a gold file's unmatched and repeated ids are listed on both sides, and joining it loads no model", async () => {
  const dir = folder({
    "notes.csv": csv([
      ["pmid", "text"],
      ["1", "lung"],
      ["2", "lung a"],
      ["3", "lung b"],
      ["4", "lung c"],
      ["4", "lung d"],
    ]),
    "gold.csv": csv([
      ["PMID", "verdict"],
      ["2", "lung"],
      ["1", "lung"],
      ["1", "Head, neck"],
      ["4", "Head, neck"],
      ["9", "lung"],
    ]),
  });
  const lm = mentionReader();
  await runScripted(dir, { data: "notes.csv", labels }, { lm });
  const result = await runScripted(
    dir,
    { data: { file: "notes.csv", "gold-file": "gold.csv", gold: "verdict" }, labels },
    { lm },
  );
  expect(lm.loads).toBe(1);
  expect(metric(result, "lm/direct", "accuracy")).toMatchObject({ value: 0.5, n: 2 });
  for (const notice of [
    /different gold.*"1" \(rows 3 and 4\)/,
    /notes.csv lacks: 9/,
    /gold.csv lacks: 3, 4 \(row 6\)/,
    /notes.csv repeats ids.*"4"/,
  ])
    expect(result.notices).toMatch(notice);
});

test("with no id column, a sheet follows its texts when the rows are sorted", async () => {
  const dir = folder({ "notes.csv": "text\nOne lung\nTwo lung\n", "gold.csv": "id,text,label\n1,One lung,lung\n" });
  const study = { data: { file: "notes.csv", "gold-file": "gold.csv" }, labels };
  expect(metric(await runScripted(dir, study, { lm: mentionReader() }), "lm/direct", "accuracy").n).toBe(1);
  writeFileSync(join(dir, "notes.csv"), "text\nTwo lung\nOne lung\n");
  const { out } = await runScripted(dir, study, { lm: mentionReader() });
  expect(readPredictions(out).map(({ gold }) => gold)).toEqual([undefined, ["lung"]]);
});

test("a gold file is joined by the column that both files have, or not at all", async () => {
  const dir = folder({
    "notes.csv": "id,record_id,text\n1,2.0,lung\n2,1.0,other\n",
    "gold.csv": "record_id,gold\n2,lung\n",
  });
  const join = (keys) =>
    runScripted(
      dir,
      { data: { file: "notes.csv", "gold-file": "gold.csv", ...keys }, labels },
      { lm: mentionReader() },
    );
  await expect(join({})).rejects.toThrow(/`id: "record_id"`/);
  expect(readPredictions((await join({ "gold-id": "record_id" })).out)[0]).toMatchObject({ id: "2.0", gold: ["lung"] });
});
