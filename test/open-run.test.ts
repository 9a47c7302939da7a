import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dryRun, init, inspect, openRun, report, run, sheet } from "../src/index.ts";
import { mentionReader, runScripted } from "./scripted.ts";
import { coldread, csv, folder, readCsv, readPredictions } from "./support.ts";

const rows = ["lung", "skin", "breast", "lung", "skin"].map((label, i) => [`n${i}`, `Note ${i}: ${label}`, label]);
const study = { data: "notes.csv", labels: "lung,skin,breast" };
const start = () => folder({ "notes.csv": csv([["id", "text", "gold"], ...rows]), "gold.csv": "id,gold\nn0,skin\n" });

/** Runs two models in turn, and does something while the first is reading the item of that number. */
async function during(number, action) {
  const dir = start();
  let seen;
  const before = async ({ item }) => {
    if (item.includes(`Note ${number}`)) seen = await action(join(dir, "out"), dir);
  };
  const result = await runScripted(dir, study, { one: mentionReader({ before }), two: mentionReader() });
  return { seen, result };
}

test("report works on a run in progress, says so first, and leaves nothing that could pass for the result", async () => {
  const { seen, result } = await during(3, async (out) => ({
    ...(await coldread(["report", out])),
    metrics: readCsv(join(out, "unfinished-report"), "metrics.csv"),
    hasFinal: existsSync(join(out, "metrics.csv")),
  }));
  expect(seen).toMatchObject({ code: 0, hasFinal: false });
  expect(seen.stdout).toMatch(
    /\n\nThe run is not finished\. These figures are of the 3 of 5 items that one\/direct had/,
  );
  expect(seen.metrics[0]).toMatchObject({
    arm: "one/direct",
    n: "3",
    note: expect.stringMatching(/^The run is not fin/),
  });
  expect([result.finished, readPredictions(result.out).length]).toEqual([true, 10]);
  expect(readdirSync(result.out)).not.toContain("unfinished-report");
});

test("report works before the first answer too", async () => {
  const { seen } = await during(0, (out) => coldread(["report", out]));
  expect([seen.code, seen.stdout]).toEqual([0, expect.stringContaining("No item has been read yet")]);
});

test("a second writer is refused until the first has ended", async () => {
  const write = (out, cwd) => [
    ["report", out, "--gold-file", join(cwd, "gold.csv")],
    ["score", join(cwd, "notes.csv"), "--gold", "gold", "--pred", "id", "--out", out],
  ];
  const { seen, result } = await during(1, (out, dir) => Promise.all(write(out, dir).map((args) => coldread(args))));
  expect(seen).toMatchObject(Array(2).fill({ code: 2, stderr: expect.stringContaining("in use by another coldread") }));
  expect((await coldread(write(result.out, join(result.out, ".."))[0])).code).toBe(0);
});

test("a reader that is opened during a run follows it to its end, and stops no later writer", async () => {
  const { seen, result } = await during(2, (out) => {
    const reader = openRun(out);
    return { reader, progress: reader.progress(), ids: [...reader.rows()].map(({ id }) => id) };
  });
  const arms = [
    { name: "one/direct", answered: 2 },
    { name: "two/direct", answered: 0 },
  ];
  expect(seen).toMatchObject({ progress: [{ dataset: "notes", items: 5, arms }], ids: ["n0", "n1"] });
  expect(seen.reader.evaluate()).toMatchObject({ finished: true, metrics: result.metrics });
  expect([...seen.reader.rows({ id: "n1", arm: "two/direct" })]).toMatchObject([{ labels: ["skin"] }]);
  await report(result.out, { gold: { "gold-file": join(result.out, "../gold.csv"), "gold-by": "Ann" } });
  expect(seen.reader.evaluate().metrics.some(({ versus }) => versus === "expert:Ann")).toBe(true);
  seen.reader.close();
  // The store and the log are the whole run.
  const copy = folder(
    Object.fromEntries(["run.db", "judgements.db"].map((name) => [name, readFileSync(join(result.out, name))])),
  );
  expect((await report(copy)).metrics).toEqual((await report(result.out)).metrics);
});

test("a reader gives the lines of predictions.jsonl, and writes nothing", async () => {
  const { out } = await runScripted(start(), study, { lm: mentionReader() });
  const store = readFileSync(join(out, "run.db"));
  const copy = folder({ "run.db": store });
  const reader = openRun(copy);
  expect([...reader.rows()]).toEqual(readPredictions(out));
  expect(reader.evaluate().finished).toBe(true);
  reader.close();
  expect([readdirSync(copy), readFileSync(join(copy, "run.db")).equals(store)]).toEqual([["run.db"], true]);
});

test("every call of the library starts its paths at its folder", async () => {
  const home = start();
  const options = { folder: home };
  const data = { file: "notes.csv" };
  const scored = await run({ task: "classify", data: { ...data, gold: "gold" }, pred: "id" }, options);
  expect(scored.out).toBe(join(home, "notes-scores"));
  await report("notes-scores", { ...options, gold: { "gold-file": "gold.csv" } });
  expect(readdirSync(scored.out)).toContain("judgements.db");
  expect(openRun("notes-scores", options).progress()[0].items).toBe(5);
  expect((await inspect({ data, question: "A key that only a run needs." }, options)).items).toBe(5);
  expect((await sheet({ data, out: "sheets" }, options)).out).toBe(join(home, "sheets/notes-sheet.xlsx"));
  expect(init("hallmarks", "copy", options)).toBe(join(home, "copy/study.yaml"));
  expect((await dryRun("copy/study.yaml", options)).datasets[0].items).toBeGreaterThan(10);
  await expect(inspect({ data, lables: "a,b" }, options)).rejects.toThrow('Did you mean "labels"');
});
