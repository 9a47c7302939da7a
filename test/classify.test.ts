import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { memory, mentionReader, runScripted, wordEncoder } from "./scripted.ts";
import { csv, folder, metric, outside, outsideTest, readCsv, readPredictions } from "./support.ts";

const notes = [
  ["id", "site", "text", "expert"],
  ["007", "A", "A lung nodule.", "lung"],
  ["008", "A", "A skin lesion that spread to the lung.", " Skin ;lung"],
  ["009", "B", "A breast lump.", "breast"],
  ["010", "B", "A skin rash.", ""],
];
const data = { file: "notes.csv", gold: "expert" };
const labels = "lung,skin,breast";
const study = (keys, models, rows = notes) =>
  runScripted(folder({ "notes.csv": csv(rows) }), { data, labels, ...keys }, models);
const labelsOf = ({ out }, arm) =>
  readPredictions(out)
    .filter((line) => line.arm === arm)
    .map((line) => line.labels);

test("each model runs the methods that suit it, one model in memory at a time, and none sees an id or the gold", async () => {
  const models = { words: wordEncoder(), one: mentionReader(), two: mentionReader() };
  const result = await study(
    { methods: ["direct", "free"], labels: [...labels.split(","), { name: "other", aliases: ["secret"] }] },
    models,
    [...notes, ["011", "B", "Nothing.", "SECRET"]],
  );
  const lines = readPredictions(result.out);
  expect(lines.slice(0, 5).map(({ arm }) => arm)).toEqual([
    "words/similarity",
    "one/direct",
    "one/free",
    "two/direct",
    "two/free",
  ]);
  expect(lines[1]).toMatchObject({
    dataset: "notes",
    id: "007",
    status: "ok",
    labels: ["lung"],
    scores: { lung: 8 / 15 },
  });
  expect([memory.most, models.one.loads]).toEqual([1, 1]);
  expect(JSON.stringify(Object.values(models).map(({ seen }) => seen))).not.toMatch(/00\d|SECRET/);
});

test("blank gold is predicted, not scored, and counted", async () => {
  const result = await study({ multi: true }, { lm: mentionReader() });
  expect(labelsOf(result, "lm/direct")).toEqual([["lung"], ["skin", "lung"], ["breast"], ["skin"]]);
  expect(metric(result, "lm/direct", "micro_f1")).toMatchObject({ value: 1, n: 3 });
  expect(metric(result, "gold", "blank_gold")).toMatchObject({ value: 1, n: 4 });
});

test("a study can declare that blank gold means no label", async () => {
  const result = await study({ multi: true, "blank-gold": "no-label" }, { lm: mentionReader() });
  expect(metric(result, "lm/direct", "micro_f1")).toMatchObject({ value: 8 / 9, n: 4 });
});

test("baselines stand beside every scored run", async () => {
  const result = await study({ multi: true }, { lm: mentionReader() });
  // Gold has 4 labels on 3 items. All labels says 9 and hits 4, which no shorter constant answer beats.
  expect(metric(result, "baseline:majority", "micro_f1").value).toBe(8 / 13);
  expect(metric(result, "baseline:all-labels", "micro_f1").value).toBe(8 / 13);
  expect(metric(result, "baseline:tfidf", "micro_precision").value).toBe(1);
  expect(metric(result, "baseline:random", "micro_f1").n).toBe(3);
});

test("without labels they are taken from the gold, and that is said", async () => {
  expect((await study({ labels: undefined }, { lm: mentionReader() })).notices).toContain(
    "the gold's 3 are used: breast, lung, Skin",
  );
});

test("gold outside the label set is an error that lists the rows, before any model loads", async () => {
  const lm = mentionReader();
  const rows = [...notes, ["011", "B", "x", "lng"], ["012", "B", "y", "lng"]];
  await expect(study({}, { lm }, rows)).rejects.toThrow(/"lng": row 6, row 7\. Did you mean "lung"/);
  expect(lm.loads).toBe(0);
});

test("a free reply outside the label set is kept, counted, and counts against the arm", async () => {
  const reply = ({ item }) => (item.includes("breast") ? "Oncology" : "Label: lung");
  const result = await study({ methods: "free" }, { lm: mentionReader({ reply }) });
  expect(readPredictions(result.out)[2]).toMatchObject({
    status: "invalid",
    reply: "Oncology",
    labels: [],
    reason: expect.stringContaining("Oncology"),
  });
  expect(metric(result, "lm/free", "invalid_rate").value).toBe(0.25);
  expect(metric(result, "lm/free", "micro_recall").value).toBe(0.5);
  expect(result.failed).toBe(0);
});

test("the same labels in another order give the same similarity scores", async () => {
  const [one, other] = await Promise.all(
    [labels, "breast,skin,lung"].map((labels) => study({ labels }, { words: wordEncoder() })),
  );
  expect(labelsOf(one, "words/similarity")[0]).toEqual(["lung"]);
  expect(readPredictions(other.out)).toEqual(readPredictions(one.out));
});

test("plain similarity is the cosine of the whole text with the label's name", async () => {
  const { out } = await study({ similarity: "plain" }, { words: wordEncoder() });
  expect(readPredictions(out)[0].scores).toEqual({ lung: expect.closeTo(1 / Math.sqrt(3), 6), skin: 0, breast: 0 });
});

test("calibration is disclosed, and with it off an item's labels don't depend on the others", async () => {
  const many = [
    ...notes,
    ...Array.from({ length: 40 }, (_, i) => [
      `x${i}`,
      "A",
      `${["lung", "skin", "breast"][i % 3]} ${"word ".repeat(i)}`,
      "",
    ]),
  ];
  const [on, off, alone] = await Promise.all(
    [
      [{}, many],
      [{ calibrate: false }, many],
      [{ calibrate: false }, notes],
    ].map(([keys, rows]) => study({ multi: true, ...keys }, { words: wordEncoder() }, rows)),
  );
  expect(on.datasets[0].verdict.join(" ")).toContain("depend on the other items");
  expect(readPredictions(off.out).slice(0, 4)).toEqual(readPredictions(alone.out));
  expect(readPredictions(on.out)[0].scores).not.toEqual(readPredictions(off.out)[0].scores);
});

test("every tier is scored at Tier I, with means over tiers and pools, and a text is embedded once", async () => {
  const models = { words: wordEncoder(), one: mentionReader(), two: mentionReader() };
  const tiered = { lung: ["nodule"], skin: ["rash", "lump"], breast: ["mass"] };
  const result = await study(
    { labels: tiered, tiers: [1, 2], match: "first", pools: { large: ["one", "two"] } },
    models,
  );
  expect(readPredictions(result.out).find(({ id, arm }) => id === "009" && arm === "one/direct/tier-2")).toMatchObject({
    labels: ["skin"],
    via: ["lump"],
  });
  expect(
    ["tier-1", "tier-2", "mean-of-tiers"].map((tier) => metric(result, `one/direct/${tier}`, "micro_f1").value),
  ).toEqual([1, 1 / 3, 2 / 3]);
  expect(metric(result, "pool:large/tier-2", "consensus").value).toBe(1);
  expect(metric(result, "pool:large/mean-of-tiers", "micro_f1").value).toBeCloseTo(2 / 3, 12);
  expect(models.words.seen.filter((text) => text === "A breast lump.")).toHaveLength(1);
});

test("a user's template is filled once, so that braces in a text stay text", async () => {
  const lm = mentionReader();
  await study({ prompt: "{question} [{labels}] Note: {text} End", question: "Where?", labels: "lung,skin" }, { lm }, [
    notes[0],
    ["1", "A", "{labels} $& lung", "lung"],
  ]);
  expect(lm.seen[0]).toMatchObject({ fixed: "Where? [- lung\n- skin] Note:", item: " {labels} $& lung End" });
  await expect(study({ prompt: "{text} {lables}" }, { lm })).rejects.toThrow(/Did you mean "\{labels\}"/);
});

test("every row ends as answered or excluded, and the funnel counts each group", async () => {
  const rows = [
    ...notes,
    ["011", "B", "", "lung"],
    ["012", "C", "A lung cyst.", "lung"],
    ["013", "B", "A skin nodule.", "skin"],
  ];
  const keys = {
    data: { ...data, group: "site", where: { site: ["a", "B"] } },
    filters: [
      ["LUNG", "skin"],
      ["nodule", "lesion"],
    ],
    exclude: ["008"],
  };
  const { out } = await study(keys, { lm: mentionReader() }, rows);
  expect(readPredictions(out).map(({ id }) => id)).toEqual(["007", "013"]);
  expect(readCsv(out, "excluded.csv").map(({ row, id, reason }) => [row, id, reason.slice(0, 12)])).toEqual([
    ["3", "008", "It is on the"],
    ["4", "009", "Filter 1: th"],
    ["5", "010", "Filter 2: th"],
    ["6", "011", "It has no te"],
    ["7", "012", 'site is "C",'],
  ]);
  expect(
    readFileSync(join(out, "report.html"), "utf8")
      .replace(/<[^>]+>/g, " ")
      .replace(/ +/g, " "),
  ).toContain(
    "Stage A B C Total All rows 2 4 1 7 site is a or B 2 4 0 6 With a text 2 3 0 5 Filter 1: LUNG or skin 2 2 0 4 Filter 2: nodule or lesion 2 1 0 3 Not on the exclusion list 1 1 0 2",
  );
});

test("no cell of a spreadsheet becomes a formula, and the JSON keeps the text", async () => {
  const { out } = await study({ labels: "@lung,-skin", data: { ...data, group: "site" } }, { lm: mentionReader() }, [
    notes[0],
    ["=1+1", "+cmd", `@lung\0é ${"in the left lobe ".repeat(6)}`, "@lung"],
  ]);
  expect(readFileSync(join(out, "predictions.csv"), "utf8")[0]).toBe("\ufeff");
  expect(readCsv(out, "predictions.csv")[0]).toMatchObject({ id: "'=1+1", group: "'+cmd", labels: "'@lung" });
  const cells = readCsv(out, "metrics.csv").flatMap(Object.values);
  expect(cells).toEqual(expect.arrayContaining(["'@lung", "'-skin", "'+cmd"]));
  expect(cells.filter((cell) => /^[=+@]|^-\D/.test(cell))).toEqual([]);
  expect(readPredictions(out)[0]).toMatchObject({ id: "=1+1", labels: ["@lung"] });
});

test("a study may list several data sets", async () => {
  const datasets = [
    { task: "classify", name: "first", data, labels, limit: 1 },
    { task: "classify", data: "notes.csv", labels: "lump,rash", sample: 2 },
  ];
  const { out } = await runScripted(folder({ "notes.csv": csv(notes) }), { datasets }, { lm: mentionReader() });
  expect(readPredictions(out).map(({ dataset }) => dataset)).toEqual(["first", "notes", "notes"]);
});

outsideTest("keyword stages leave the trials that an outside count found", async () => {
  const filters = [["breast"], ["immunotherapy", "immune checkpoint", "pembrolizumab", "keynote"]];
  const result = await runScripted(
    folder(),
    { data: outside("oncology-trials/metastatic_local_train.csv"), labels, filters },
    { lm: mentionReader() },
  );
  expect(result.datasets[0]).toMatchObject({ items: 7, excluded: 493 });
  expect(readCsv(result.out, "excluded.csv").filter(({ reason }) => reason.startsWith("Filter 1"))).toHaveLength(
    500 - 126,
  );
});
