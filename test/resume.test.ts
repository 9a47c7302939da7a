import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { openRun, report } from "../src/index.ts";
import { mentionReader, runScripted } from "./scripted.ts";
import { csv, folder, metric, readPredictions } from "./support.ts";

const head = ["id", "text", "gold"];
const rows = ["lung", "skin", "breast", "lung", "skin"].map((label, i) => [`n${i}`, `Note ${i}: ${label}`, label]);
const study = { data: "notes.csv", labels: "lung,skin,breast" };
const start = () => folder({ "notes.csv": csv([head, ...rows]) });
const outputs = (out) =>
  ["predictions.jsonl", "metrics.csv", "study.yaml"].map((name) => readFileSync(join(out, name), "utf8"));

test("a finished study loads no model again, whatever changes after the answers", async () => {
  const [dir, lm] = [start(), mentionReader()];
  expect((await runScripted(dir, study, { lm })).computed).toBe(5);
  expect((await runScripted(dir, { ...study, top: 2, seed: 7, match: "any" }, { lm })).computed).toBe(0);
  expect(lm.loads).toBe(1);
  expect((await runScripted(dir, { ...study, question: "Which organ?" }, { lm })).computed).toBe(5);
});

test("other weights under the same name are computed again", async () => {
  const dir = start();
  await runScripted(dir, study, { lm: mentionReader() });
  expect((await runScripted(dir, study, { lm: { ...mentionReader(), digest: "other" } })).computed).toBe(5);
});

test.each([
  ["with ids", 0],
  ["with no ids", 1],
])("after a stop, rows sorted differently %s keep their own answers", async (_, from) => {
  const table = (rows) => csv([head, ...rows].map((row) => row.slice(from)));
  const dir = folder({ "notes.csv": table(rows) });
  const stop = new AbortController();
  await expect(
    runScripted(
      dir,
      study,
      { lm: mentionReader({ before: ({ item }) => item.includes("Note 1") && stop.abort() }) },
      stop.signal,
    ),
  ).rejects.toThrow(/abort/);
  await expect(report(join(dir, "out"))).rejects.toThrow(/not finished/);
  writeFileSync(join(dir, "notes.csv"), table(rows.toReversed()));
  const { computed, out } = await runScripted(dir, study, { lm: mentionReader() });
  expect(computed).toBe(3);
  expect(readPredictions(out).map(({ labels }) => labels[0])).toEqual(rows.map((row) => row[2]).reverse());
});

test("one bad item fails alone, counts against the arm, and is the only one retried", async () => {
  const dir = start();
  const before = ({ item }) => {
    if (item.includes("Note 2")) throw new Error("Too long.");
  };
  const first = await runScripted(dir, study, { lm: mentionReader({ before }) });
  expect(readPredictions(first.out).map(({ status, reason }) => reason ?? status)).toEqual([
    "ok",
    "ok",
    "Too long.",
    "ok",
    "ok",
  ]);
  expect([first.failed, metric(first, "lm/direct", "accuracy").value]).toEqual([1, 0.8]);
  expect(await runScripted(dir, study, { lm: mentionReader() })).toMatchObject({ computed: 1, failed: 0 });
});

test("a fault in the program stops the run, and is not stored as an item's result", async () => {
  const dir = start();
  const before = ({ item }) => item.includes("Note 2") && item.missing.property;
  await expect(runScripted(dir, study, { lm: mentionReader({ before }) })).rejects.toThrow(TypeError);
  const run = openRun(join(dir, "out"));
  expect([...run.rows()].map(({ status }) => status)).toEqual(["ok", "ok"]);
  run.close();
});

test("the store alone rebuilds the outputs, and the written study gives the same again", async () => {
  const dir = start();
  const { out } = await runScripted(dir, { ...study, sample: 4 }, { lm: mentionReader() });
  const first = outputs(out);
  const copy = folder({ "run.db": readFileSync(join(out, "run.db")) });
  const again = await runScripted(folder(), parse(first[2]), { lm: mentionReader() });
  expect(outputs(again.out)).toEqual(first);
  rmSync(dir, { recursive: true });
  await report(copy);
  expect(outputs(copy)).toEqual(first);
  expect(
    readdirSync(copy)
      .filter((name) => !name.startsWith("."))
      .sort(),
  ).toEqual([
    "audit.csv",
    "excluded.csv",
    "figures",
    "metrics.csv",
    "predictions.csv",
    "predictions.jsonl",
    "report.html",
    "run.db",
    "study.yaml",
    "table.csv",
    "table.xlsx",
    "tables.docx",
  ]);
});

test("bad input leaves the folder's earlier run whole", async () => {
  const dir = start();
  const { out } = await runScripted(dir, study, { lm: mentionReader() });
  const first = outputs(out);
  await expect(runScripted(dir, { ...study, labels: "lung,skin" }, { lm: mentionReader() })).rejects.toThrow(
    /outside the label set/,
  );
  await report(out);
  expect(outputs(out)).toEqual(first);
});

test("a user's own files are never replaced by results", async () => {
  const dir = folder({ "notes.csv": csv([head, ...rows]), "study.yaml": "mine" });
  await expect(runScripted(dir, { ...study, out: "." }, { lm: mentionReader() })).rejects.toThrow(
    /already has a study.yaml/,
  );
  expect(readFileSync(join(dir, "study.yaml"), "utf8")).toBe("mine");
});

test("a store from a newer version, or a file that is none, is refused", async () => {
  const { out } = await runScripted(start(), study, { lm: mentionReader() });
  new Database(join(out, "run.db")).exec("PRAGMA user_version = 99");
  await expect(report(out)).rejects.toThrow(/format 99, from a newer coldread/);
  await expect(report(folder({ "run.db": "not a database, but long enough to have a header" }))).rejects.toThrow(
    /not a coldread store/,
  );
});
