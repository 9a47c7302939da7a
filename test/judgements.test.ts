import { copyFileSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answerItem, rule, turnOf } from "../src/app/labelling.ts";
import { begunRun } from "../src/app/shown-run.ts";
import { report, run, sheet } from "../src/index.ts";
import { mentionReader, runScripted } from "./scripted.ts";
import { fillSheet, rowsOf } from "./sheets.ts";
import { csv, folder, metric, readCsv } from "./support.ts";

const LETTERHEAD = "Example Teaching Hospital, Department of Cellular Pathology. Surgical pathology report.";
const reportOf = (size) => `${LETTERHEAD} Tumour size: ${size} mm.`;
const size = { question: "What is the tumour size?", unit: "mm" };
const columnOf = (out, name, file = "table.csv") => readCsv(out, file).map((row) => row[name]);

/** A form on three reports that have no ids. */
function sizes(files = {}) {
  const home = folder(files);
  const out = join(home, "out");
  function fill(order = [11, 22, 33], { fields = { size }, ...data } = {}) {
    writeFileSync(join(home, "r.csv"), csv([["report"], ...order.map((own) => [reportOf(own)])]));
    return run(
      { task: "fill", data: { file: "r.csv", ...data }, form: { fields }, models: ["none"], resamples: 100, out },
      { folder: home },
    );
  }
  const give = (file, keys) => report(out, { folder: home, gold: { "gold-file": file, ...keys } });
  return { home, out, fill, give };
}

async function organs(files) {
  const home = folder({ "t.csv": "id,text\nP1,A breast.\nP2,A lung.\nP3,The breast.\nP4,The lung.\n", ...files });
  const again = (keys) => runScripted(home, { data: "t.csv", labels: "breast,lung", ...keys }, { lm: mentionReader() });
  const { out } = await again();
  const give = (file, keys) => report(out, { folder: home, gold: { "gold-file": file, ...keys } });
  return { home, out, again, give };
}
const EXPERTS = {
  "senior.csv": "id,gold\nP1,breast\nP2,lung\nP3,breast\nP4,lung\n",
  "trainee.csv": "id,gold\nP1,lung\nP2,lung\n",
};

test("a value stays with its own report, where all open alike and the rows are sorted anew", async () => {
  const rows = [11, 22, 33].map((own, i) => [i + 1, reportOf(own), own]);
  const { out, fill } = sizes({ "e.csv": csv([["id", "text", "size"], ...rows]) });
  await fill([33, 22, 11], { "gold-file": "e.csv" });
  expect(columnOf(out, "size_expert")).toEqual(["33", "22", "11"]);
  const other = sizes({ "e.csv": csv([["id", "text", "size"], ...rows]) });
  await expect(other.fill([44, 22, 33], { "gold-file": "e.csv" })).rejects.toThrow(/another text .* under 1 id: "1"/);
});

test("gold with no text takes the run's, and keeps it", async () => {
  const { home, out, fill } = sizes({ "e.csv": "id,size\n1,11\n2,22\n" });
  await fill([11, 22, 33], { "gold-file": "e.csv" });
  const result = await fill([33, 99, 11], { "gold-file": "e.csv" });
  expect(columnOf(out, "size_expert")).toEqual(["", "", "11"]);
  expect(result.datasets[0].verdict.join()).toContain("1 judgement by e is kept and not used");
  writeFileSync(join(home, "e.csv"), "id,size\n1,33\n");
  await expect(fill([33, 22, 11], { "gold-file": "e.csv" })).rejects.toThrow(/say which text each value is for/);
  await fill([22, 11]);
  expect(columnOf(out, "size_expert")).toEqual(["22", "11"]);
});

test("a further file adds to the gold, and what is in dispute is marked and not scored until it is settled", async () => {
  const { home, out, give } = await organs(EXPERTS);
  await give("senior.csv");
  const disputed = await give("trainee.csv");
  expect(metric(disputed, "lm/direct", "accuracy").n).toBe(3);
  expect(disputed.datasets[0].alarms.join()).toContain("The experts disagree on 1 item (P1)");
  expect(columnOf(out, "final_label")).toEqual(["", "lung", "breast", "lung"]);
  expect(columnOf(out, "note")[0]).toBe("The experts disagree on label: senior says breast, and trainee says lung.");
  expect(readCsv(out, "conflicts.csv")).toEqual([{ id: "P1", field: "label", senior: "breast", trainee: "lung" }]);

  const made = (await sheet({ data: out, conflicts: true }, { folder: home })).out;
  const [{ disagreement }] = await rowsOf(made);
  expect(disagreement).toContain("trainee says lung");
  const settled = await give(await fillSheet(made, () => [disagreement, "lung"]), { "gold-by": "Dr Cole" });
  expect(metric(settled, "lm/direct", "accuracy")).toMatchObject({ value: 0.75, n: 4 });
  expect(metric(settled, "expert:senior", "agreement", { versus: "expert:trainee" })).toMatchObject({
    value: 0.5,
    n: 2,
  });
  expect(readCsv(out, "conflicts.csv")).toEqual([]);
  expect(readCsv(out, "audit.csv").at(-1)).toMatchObject({
    id: "P1",
    value: "lung",
    by: "Dr Cole",
    saw_model: "false",
    via: "settling",
  });
});

test("a file given twice changes nothing, an edit is a later judgement, and a cleared cell withdraws one", async () => {
  const { home, out, give } = await organs(EXPERTS);
  await give("senior.csv");
  const trail = readFileSync(join(out, "audit.csv"), "utf8");
  await give(["senior.csv", "senior.csv"]);
  expect(readFileSync(join(out, "audit.csv"), "utf8")).toBe(trail);
  writeFileSync(join(home, "senior.csv"), "id,gold\nP1,lung\nP2,\nP3,breast\n");
  await give("senior.csv");
  expect(columnOf(out, "expert_label")).toEqual(["lung", "", "breast", "lung"]);
  expect(columnOf(out, "value", "audit.csv").slice(4).sort()).toEqual(["lung", "withdrawn"]);

  expect((await report(out, { withdraw: ["Senior"] })).metrics.filter(({ metric }) => metric === "accuracy")).toEqual(
    [],
  );
  await expect(report(out, { withdraw: ["nobody"] })).rejects.toThrow("It has those of: senior.");
  await give("senior.csv", { "gold-by": "Ann" });
  expect(columnOf(out, "expert_label")).toEqual(["lung", "", "breast", ""]);
});

test("a file may name its people, and one that is named later is not taken for a second expert", async () => {
  const { out, give } = await organs({ ...EXPERTS, "both.csv": "id,rater,gold\nP3,Ann,breast\nP3,Bo,lung\n" });
  await give("trainee.csv");
  await give("trainee.csv", { "gold-by": "Ann" });
  const { metrics } = await give(["trainee.csv", "both.csv"]);
  expect(new Set(metrics.flatMap(({ versus }) => (/^expert/.test(versus) ? versus : [])))).toEqual(
    new Set(["expert:Ann", "expert:Bo"]),
  );
  expect(readCsv(out, "conflicts.csv")).toMatchObject([{ id: "P3", Ann: "breast", Bo: "lung" }]);
});

test("a sheet that goes on from another is the same person's", async () => {
  const { home, out, give } = await organs();
  const first = await fillSheet(
    (await sheet({ data: out, sample: 2, out: "Ann.xlsx" }, { folder: home })).out,
    () => "lung",
  );
  await give(first);
  const second = (await sheet({ data: out, extend: first, sample: 4 }, { folder: home })).out;
  const cleared = (await rowsOf(first))[0].id;
  await give(await fillSheet(second, (id) => (id === cleared ? "" : "lung")));
  await give(first);
  expect(new Set(columnOf(out, "by", "audit.csv"))).toEqual(new Set(["Ann"]));
  expect(readCsv(out, "table.csv").flatMap(({ id, expert_label }) => (expert_label ? [] : id))).toEqual([cleared]);
});

test("a form takes several experts, who agree within a field's tolerance", async () => {
  const { out, fill } = sizes({
    "a.csv": "id,size\n1,11\n2,2.2 cm\n3,30\n",
    "b.csv": "id,size\n1,12\n2,22\n3,not stated\n",
  });
  const result = await fill([11, 22, 33], {
    "gold-file": ["b.csv", "a.csv"],
    fields: { size: { ...size, tolerance: 1 } },
  });
  expect(columnOf(out, "size_final")).toEqual(["11", "22", ""]);
  expect(metric(result, "expert:a", "agreement", { versus: "expert:b", label: "size" })).toMatchObject({
    value: 2 / 3,
    n: 3,
  });
  expect(readFileSync(result.report, "utf8")).toContain("Agreement between the experts");
});

test("a value follows its field through a rename and a change of unit, on a sheet that comes back late too", async () => {
  const { home, out, fill, give } = sizes({ "a.csv": "id,size\n1,11\n" });
  await fill();
  await give("a.csv");
  const late = await fillSheet((await sheet({ data: out, out: "b.xlsx" }, { folder: home })).out, (id) =>
    id === "3" ? "33" : "",
  );
  await fill(undefined, {
    fields: { diameter: { question: "How wide is it?", unit: "cm" } },
    map: { size: "diameter" },
  });
  await give(["a.csv", late]);
  expect(columnOf(out, "diameter_expert")).toEqual(["1.1", "", "3.3"]);
  await fill(undefined, { fields: { width: size }, map: { diameter: "width" } });
  expect(columnOf(out, "width_expert")).toEqual(["11", "", "33"]);
});

test("a label that is gone stops the run, until it is mapped or its expert is set aside", async () => {
  const { out, again, give } = await organs(EXPERTS);
  await give("senior.csv");
  await expect(again({ labels: "mamma,lung" })).rejects.toThrow(
    /senior gave 2 answers that the study no longer takes: "breast"/,
  );
  await again({ labels: "mamma,lung", map: { breast: "mamma" } });
  expect(columnOf(out, "expert_label")).toEqual(["mamma", "lung", "mamma", "lung"]);
});

test.each(["text", "id", "by"])("a field named %s keeps the expert's answer", async (name) => {
  const { home, out, fill, give } = sizes();
  await fill(undefined, { fields: { [name]: { question: "Which type?", type: "text" } } });
  await give(await fillSheet((await sheet({ data: out }, { folder: home })).out, (id) => `type ${id}`));
  const { item } = turnOf(begunRun(out), "Bo");
  answerItem(begunRun(out), "Bo", item, { [name]: [`Type ${item.id}`] });
  await report(out);
  expect(columnOf(out, `${name}_expert`).map((own) => own.toLowerCase())).toEqual(["type 1", "type 2", "type 3"]);
});

test("our own table is no gold when it comes back", async () => {
  const { home, out, fill, give } = sizes();
  await fill(undefined, { id: undefined });
  const table = readCsv(out, "table.csv").map((row, i) => ({ id: i + 1, ...row }));
  writeFileSync(join(home, "back.csv"), csv([Object.keys(table[0]), ...table.map(Object.values)]));
  await expect(give("back.csv")).rejects.toThrow(/a table that coldread wrote/);
  const study = {
    task: "fill",
    data: { file: "back.csv", text: "report" },
    form: { fields: { size } },
    models: ["none"],
  };
  expect((await run(study, { folder: home })).metrics.filter(({ metric }) => metric === "accuracy")).toEqual([]);

  const labels = await organs();
  for (const [file, gold] of [["table.csv"], ["table.xlsx", "model_label"], ["predictions.csv", "labels"]])
    await expect(labels.give(`out/${file}`, { gold })).rejects.toThrow(/a table that coldread wrote/);
});

test("a correction is no gold, and two people's corrections never replace each other unseen", async () => {
  const { out } = await organs();
  const correct = (by, label, seen) =>
    rule(begunRun(out), { id: "P1", by, answers: { label }, seen }, { sawModel: true, via: "table" });
  correct("Ann", ["lung"]);
  correct("Bo", ["breast"]);
  expect((await report(out)).metrics.filter(({ metric }) => metric === "accuracy")).toEqual([]);
  expect([columnOf(out, "final_label")[0], columnOf(out, "saw_model", "audit.csv")]).toEqual(["", ["true", "true"]]);
  correct("Cy", ["lung"], columnOf(out, "at", "audit.csv")[1]);
  await report(out);
  expect(readCsv(out, "table.csv")[0]).toMatchObject({
    final_label: "lung",
    note: expect.stringContaining("corrected by Cy"),
  });
});

test("the log is one whole file between writes, and takes in the copy that a sync program keeps", async () => {
  const { home, out, give } = await organs({
    "a.csv": "id,gold\nP1,breast\n",
    "b.csv": "id,gold\nP2,lung\n",
    "c.csv": "id,gold\nP3,lung\n",
  });
  const [log, elsewhere] = [join(out, "judgements.db"), join(home, "elsewhere.db")];
  await give("a.csv");
  copyFileSync(log, elsewhere);
  await give("b.csv");
  // Byte 18 of SQLite's header is 2 in WAL mode.
  expect([readdirSync(out).filter((name) => name.startsWith("judgements")), readFileSync(log)[18]]).toEqual([
    ["judgements.db"],
    1,
  ]);
  const copy = join(out, "judgements (Bo's conflicted copy).db");
  renameSync(log, copy);
  renameSync(elsewhere, log);
  await give("c.csv");
  rmSync(copy);
  await report(out);
  expect([columnOf(out, "expert_label"), existsSync(copy)]).toEqual([["breast", "lung", "lung", ""], false]);
});

test("a model that finds none of a label is not hidden behind its accuracy", async () => {
  const rows = Array.from({ length: 120 }, (_, i) => [
    i,
    i >= 100 ? "" : i < 15 ? "include" : "exclude",
    i === 50 ? "include" : "exclude",
  ]);
  const home = folder({ "s.csv": csv([["id", "gold", "call"], ...rows]) });
  const { datasets, out } = await runScripted(home, { data: "s.csv", pred: "call" });
  expect(datasets[0].alarms.join()).toContain('call found 0 of the expert\'s 15 items with the label "include"');
  expect(columnOf(out, "note")[110]).toBe("No person has checked this.");
});

test("gold of items that have no text stays with their ids", async () => {
  const home = folder({ "ann.csv": "id,gold\np1,a\np2,b\np3,a\n" });
  const out = join(home, "out");
  async function score(rows) {
    writeFileSync(join(home, "p.csv"), `id,gpt\n${rows.join("\n")}\n`);
    const data = { file: "p.csv", "gold-file": "ann.csv" };
    await run({ task: "classify", data, pred: ["gpt"], labels: "a,b", resamples: 100, out }, { folder: home });
    return columnOf(out, "expert_label");
  }
  expect(await score(["p1,a", "p2,b", "p3,a", "p4,b"])).toEqual(["a", "b", "a", ""]);
  expect(await score(["p2,b", "p3,a", "p4,b"])).toEqual(["b", "a", ""]);
});

const NAMESAKES = { "anna/s.csv": EXPERTS["senior.csv"], "ben/s.csv": EXPERTS["trainee.csv"] };
const peopleIn = (result) =>
  [...new Set(result.metrics.flatMap(({ arm }) => (/^expert:/.test(arm) ? arm.slice(7) : [])))].sort();

test("a file never overrules its namesake unless it is said to be the same person's", async () => {
  const { out, give } = await organs({ ...NAMESAKES, "copy/s.csv": EXPERTS["senior.csv"] });
  await give("anna/s.csv", { "gold-by": "Anna" });
  await give("copy/s.csv");
  expect(columnOf(out, "by", "audit.csv")).toEqual(Array(4).fill("Anna"));
  await expect(give("ben/s.csv")).rejects.toThrow(/row 2, differs from an earlier file .* "Anna" if it is the same/);
  for (let i = 0; i < 2; i++) {
    await give(["anna/s.csv", "ben/s.csv"]);
    expect(readCsv(out, "conflicts.csv")).toEqual([{ id: "P1", field: "label", Anna: "breast", "ben/s.csv": "lung" }]);
  }
  await give(["anna/s.csv", "ben/s.csv"], { "gold-by": ["Anne", "Ben"] });
  expect(readCsv(out, "conflicts.csv")).toEqual([{ id: "P1", field: "label", Anne: "breast", Ben: "lung" }]);
});

test("one person's two files that differ are refused, and a stray heading settles nothing", async () => {
  const { out, give } = await organs({ ...EXPERTS, "ben.csv": "id,gold,disagreement\nP1,lung,\nP2,lung,none\n" });
  await expect(give(Object.keys(EXPERTS), { "gold-by": "Ann" })).rejects.toThrow('all by Ann, and differ on "P1"');
  expect(peopleIn(await give(["senior.csv", "ben.csv"]))).toContain("ben");
  expect(columnOf(out, "id", "conflicts.csv")).toEqual(["P1"]);
});

test("a person who is set aside stays so when the study runs again, until their file is handed in", async () => {
  const { out, again, give } = await organs(EXPERTS);
  const data = { file: "t.csv", "gold-file": Object.keys(EXPERTS) };
  await again({ data });
  await report(out, { withdraw: ["trainee"] });
  await again({ data });
  expect(columnOf(out, "expert_label")).toEqual(["breast", "lung", "breast", "lung"]);
  await give("trainee.csv");
  expect(columnOf(out, "id", "conflicts.csv")).toEqual(["P1"]);
});

test("a second sheet of conflicts leaves what the first one settled", async () => {
  const files = { "a.csv": "id,size,depth\n1,11,1\n2,22,2\n", "b.csv": "id,size,depth\n1,12,1\n2,22,3\n" };
  const { home, out, fill, give } = sizes({ ...files, "c.csv": "id,size,depth\n1,,5\n2,25,\n" });
  const fields = { size, depth: { question: "How deep is the invasion?", unit: "mm" } };
  await fill([11, 22, 33], { fields, "gold-file": ["a.csv", "b.csv"] });
  async function settle(values) {
    const made = (await sheet({ data: out, conflicts: true }, { folder: home })).out;
    const filled = await fillSheet(made, (id) => ["", ...values[id]]);
    await give(filled, { "gold-by": "Chief" });
    for (const file of new Set([made, filled])) rmSync(file);
  }
  await settle({ 1: ["11", ""], 2: ["", "2"] });
  await give("c.csv");
  await settle({ 1: ["", "1"], 2: ["22", ""] });
  expect([columnOf(out, "size_expert"), columnOf(out, "depth_expert")]).toEqual([
    ["11", "22", ""],
    ["1", "2", ""],
  ]);
});

test("a column is never read in two units", async () => {
  const { home, out, fill, give } = sizes({ "e.csv": "id,size\n1,2\n2,3\n" });
  await fill([11, 22, 33], { fields: { size: { ...size, unit: "cm" } }, "gold-file": "e.csv" });
  await fill();
  writeFileSync(join(home, "e.csv"), "id,size\n1,2\n2,3.1\n");
  await expect(give("e.csv")).rejects.toThrow(/row 3, has a new number for "size", whose unit has changed/);
  for (const rows of ["1,2\n2,3.1 cm", "1,20\n2,31"]) {
    writeFileSync(join(home, "e.csv"), `id,size\n${rows}\n`);
    await give("e.csv");
    expect(columnOf(out, "size_expert")).toEqual(["20", "31", ""]);
  }
});
