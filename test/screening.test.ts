import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { records } from "../scripts/screening-example.js";
import { leastEarlyP } from "../scripts/simulated-screening.js";
import { report, run, sheet } from "../src/index.ts";
import { STOPPING_P } from "../src/review/screening.ts";
import { stoppingP } from "../src/stats/stopping.ts";
import { fitSvm } from "../src/stats/svm.ts";
import { replayFigures } from "../src/tasks/screen/replay.ts";
import { runScripted, wordEncoder } from "./scripted.ts";
import { editSheet, rowsOf } from "./sheets.ts";
import { coldread, csv, folder, metric, outside, outsideTest, readCsv, root } from "./support.ts";

outsideTest("the stopping test gives buscarpy's p-values", () => {
  const { cases } = JSON.parse(readFileSync(outside("../screening/stopping.json"), "utf8"));
  for (const { labels, N, recallTarget, p } of cases)
    expect(
      stoppingP(
        [...labels].map((digit) => digit === "1"),
        N,
        recallTarget,
      ),
    ).toBeCloseTo(p, 10);
});

test("the stopping test is the least of all the stretches' hypergeometric tails", () => {
  const choose = (n, k) =>
    k < 0 || k > n ? 0 : Array.from({ length: k }, (_, i) => (n - i) / (i + 1)).reduce((a, b) => a * b, 1);
  const property = fc.property(
    fc.array(fc.boolean(), { minLength: 1, maxLength: 50 }),
    fc.integer({ min: 15, max: 60 }),
    (included, left) => {
      const found = included.filter(Boolean).length;
      const missed = Math.floor((5 * found) / 4) + 1 - found;
      const tails = included.map((_, first) => {
        const [drawn, hits] = [included.length - first, included.slice(first).filter(Boolean).length];
        const terms = Array.from(
          { length: hits + 1 },
          (_, x) => choose(missed + hits, x) * choose(left + drawn - missed - hits, drawn - x),
        );
        return terms.reduce((a, b) => a + b) / choose(left + drawn, drawn);
      });
      expect(stoppingP(included, included.length + left, 0.8)).toBeCloseTo(Math.min(...tails), 9);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("even in a random order, at most 5% of reviews stop under the target recall", () => {
  const least = Array.from({ length: 600 }, (_, seed) => leastEarlyP(seed, { records: 500, includes: 60, hard: 1 }));
  expect(least.filter((p) => p < STOPPING_P).length).toBeLessThanOrEqual(30);
});

test("the machine finds the minimum of its loss", () => {
  // For x = 1 and x = −2 with the costs 1 and 0.5, the slope w − 2(1 − w) is 0 at 2/3, where the second has no loss.
  const xs = [1, -2];
  const features = {
    width: 1,
    product: (row, [weight]) => xs[row] * weight,
    addTo: (weights, row, times) => weights.set([weights[0] + times * xs[row]]),
    square: (row) => xs[row] ** 2,
  };
  expect(
    fitSvm(features, [
      { row: 0, isPositive: true, cost: 1 },
      { row: 1, isPositive: false, cost: 0.5 },
    ])[0],
  ).toBeCloseTo(2 / 3, 2);
});

test("the best order has no loss, and the worst has all", () => {
  const best = Array.from({ length: 100 }, (_, i) => i < 20);
  expect(replayFigures(best, 0.95)).toMatchObject({
    loss: 0,
    wss_95: expect.closeTo(0.76),
    recall_at_10: 0.5,
    recall_at_stop: 1,
  });
  expect(replayFigures(best.toReversed(), 0.95)).toMatchObject({ loss: 1, wss_95: expect.closeTo(-0.04) });
});

const criteria = readFileSync(join(root, "examples/screening/criteria.txt"), "utf8");

test("a replay finds the includes early, and its order up to a record doesn't depend on later decisions", async () => {
  async function replayed(isIncluded) {
    const rows = records.map((own) => [own.number, own.title, own.abstract, Number(isIncluded(own))]);
    const home = folder({ "r.csv": csv([["id", "title", "abstract", "included"], ...rows]) });
    const result = await runScripted(
      home,
      { task: "screen", data: "r.csv", criteria, simulate: "included" },
      { m: wordEncoder() },
    );
    return { ...result, order: readCsv(result.out, "order.csv").map(({ id }) => Number(id)) };
  }
  const first = await replayed(({ flaw }) => !flaw);
  expect(new Set(first.order).size).toBe(200);
  expect(metric(first, "m/similarity", "loss").value).toBeLessThan(0.1);
  const shown = first.order.slice(0, 70);
  const second = await replayed(({ flaw, number }) => !flaw === shown.includes(number));
  expect(second.order.slice(0, 71)).toEqual(first.order.slice(0, 71));
});

async function review(keys = {}) {
  const home = folder();
  cpSync(join(root, "examples/screening"), home, { recursive: true });
  const study = {
    task: "screen",
    data: { file: ["pubmed.nbib", "embase.ris"] },
    criteria,
    models: ["none"],
    out: "out",
    ...keys,
  };
  const first = await run(study, { folder: home });
  async function batch(next, reviewer, decide = rightly) {
    const { out: path } = await sheet({ data: first.out, next, reviewer, out: "batch.xlsx" }, { folder: home });
    const rows = await rowsOf(await editSheet(path, decide));
    const result = await report(first.out, { gold: { "gold-file": path } });
    rmSync(path);
    return { rows, ...result };
  }
  return { ...first, home, batch };
}
function rightly({ text }) {
  const { flaw } = records.find(({ title }) => text.startsWith(title));
  return { decision: flaw ? "exclude" : "include", reason: flaw };
}
const countsOf = ({ metrics }) =>
  Object.fromEntries(metrics.filter(({ arm }) => arm === "records").map(({ metric, value }) => [metric, value]));

test("batches lead to a stop, the counts add up, and a later search opens the review again", async () => {
  const { home, out, batch } = await review();
  let result = await batch(20, "Ann");
  while (metric(result, "expert:Ann", "stopping_p").value >= STOPPING_P) result = await batch(10);
  const counts = countsOf(result);
  const wanted = records.slice(0, 180).filter(({ flaw }) => !flaw).length;
  expect(counts).toMatchObject({
    identified: 210,
    duplicates: 30,
    included: wanted,
    screened: wanted + counts.excluded,
    unscreened: 180 - counts.screened,
  });
  expect(counts.unscreened).toBeGreaterThan(0);
  expect(readCsv(out, "table.csv").filter(({ decision }) => decision === "not screened")).toHaveLength(
    counts.unscreened,
  );
  expect(readFileSync(join(out, "figures/prisma.svg"), "utf8")).toContain("Not randomised");

  const update = ["screen", "update.ris", "--criteria", "criteria.txt", "--model", "none", "--out", "out", "--json"];
  const updated = JSON.parse((await coldread(update, { cwd: home })).stdout);
  expect(countsOf(updated)).toEqual({ ...counts, identified: 235, duplicates: 35, unscreened: counts.unscreened + 20 });
  expect(updated.datasets[0].verdict[0]).toContain("too early to stop");
  const added = records.slice(180).filter(({ flaw }) => !flaw);
  expect(
    (await batch(added.length)).rows.filter(({ decision }) => decision === "include").length,
  ).toBeGreaterThanOrEqual(added.length - 1);
});

test("a screened record stays, though a later export has its paper with an abstract", async () => {
  const entry = (more) =>
    `TY  - JOUR\nTI  - Walking for fatigue in adults with cancer\nDO  - 10.5555/x\nM3  - Article\n${more}ER  -\n`;
  const home = folder({ "a.ris": entry(""), "b.ris": entry("AB  - We studied walking.\n") });
  const screen = (file) =>
    run({ task: "screen", data: { file }, criteria, models: ["none"], out: "out" }, { folder: home });
  const { out } = await screen(["a.ris"]);
  const { out: path } = await sheet({ data: out, next: 5 }, { folder: home });
  await report(out, { gold: { "gold-file": await editSheet(path, () => ({ decision: "Maybe" })) } });
  expect(countsOf(await screen(["b.ris", "a.ris"]))).toMatchObject({ maybe: 1, duplicates: 1, unscreened: 0 });
  expect(readFileSync(join(out, "included.ris"), "utf8").trim()).toBe(
    entry("N1  - Screened as: maybe\n").replaceAll("\n", "\r\n").trim(),
  );
});

test("known papers and decisions from elsewhere are no draws, and a batch that is sorted and saved as CSV is", async () => {
  const known = records.filter(({ flaw }) => !flaw).slice(0, 2);
  const { home, out, batch } = await review({ known: [known[0].title, `https://doi.org/${known[1].doi}`] });
  const { rows } = await batch(30, "Ann", () => ({}));
  expect(rows.filter(({ text }) => known.some(({ title }) => text.startsWith(title)))).toEqual([]);
  const filled = rows.map((row) => [row.id, rightly(row).decision]);
  writeFileSync(
    join(home, "sorted.csv"),
    csv([["id", "decision"], ...filled.toSorted((a, b) => b[1].localeCompare(a[1]))]),
  );
  writeFileSync(join(home, "Bo.csv"), "id,decision\n99000125,0\n99000100,no\n");
  const result = await report(out, { folder: home, gold: { "gold-file": ["sorted.csv", "Bo.csv"] } });
  const p = stoppingP(
    filled.map(([, decision]) => decision === "include"),
    178,
    0.95,
  );
  expect(metric(result, "expert:Ann", "stopping_p")).toMatchObject({ value: p, n: 30 });
  expect(metric(result, "expert:Bo", "stopping_p")).toMatchObject({ value: 1, n: 0 });
});

test("two reviewers have their own batches, and only decisions conflict, never reasons", async () => {
  const { home, out, batch } = await review();
  const ann = await batch(6, "Ann", () => ({ decision: "exclude", reason: "Design" }));
  const bo = await batch(6, "Bo", ({ id }) => ({
    decision: id === ann.rows[0].id ? "include" : "exclude",
    reason: "People",
  }));
  expect(bo.rows.map(({ id }) => id)).toEqual(ann.rows.map(({ id }) => id));
  expect(countsOf(bo)).toMatchObject({ conflicts: 1, excluded: 5, screened: 6 });
  expect(metric(bo, "expert:Ann", "agreement", { versus: "expert:Bo", label: "decision" })).toMatchObject({
    value: 5 / 6,
  });
  await expect(sheet({ data: out, next: 5 }, { folder: home })).rejects.toThrow("Say whose batch it is");
  const { out: path } = await sheet({ data: out, conflicts: true }, { folder: home });
  const settled = await report(out, {
    gold: { "gold-file": await editSheet(path, () => ({ decision: "include" })), "gold-by": "Cy" },
  });
  expect(countsOf(settled)).toMatchObject({ conflicts: 0, included: 1 });
});

test("a batch's few filled rows are draws, and a row that was passed over bars the stop until it is decided", async () => {
  const { batch } = await review();
  let row = 0;
  const part = await batch(20, "Ann", (own) => (row++ < 3 ? rightly(own) : {}));
  expect(metric(part, "expert:Ann", "stopping_p").n).toBe(3);
  row = 0;
  const gapped = await batch(176, "Ann", (own) => (row++ === 1 ? {} : rightly(own)));
  const { id } = gapped.rows[1];
  expect(gapped.datasets[0].verdict[0]).toMatch(new RegExp(`too early to stop: .*\\(${id}\\)`));
  const last = await batch(1, "Ann");
  expect([last.rows[0].id, last.datasets[0].verdict[0]]).toEqual([id, expect.stringContaining("can stop")]);
});

test("decisions from elsewhere start the test again, and a file that overrules a person says so", async () => {
  const { home, out, batch } = await review();
  const { rows, ...drawn } = await batch(120, "Ann");
  expect(metric(drawn, "expert:Ann", "stopping_p").value).toBeLessThan(0.5);
  const unread = readCsv(out, "table.csv").filter(({ decision }) => decision === "not screened");
  const decided = [
    [unread[0].id ?? unread[0].pmid, "include"],
    [rows[0].id, "maybe"],
  ];
  writeFileSync(join(home, "own.csv"), csv([["id", "decision"], ...decided]));
  const { stdout, stderr } = await coldread(["report", out, "--gold-file", "own.csv", "--gold-by", "Ann"], {
    cwd: home,
  });
  expect(stderr).toContain("1 new, 1 changed");
  expect(stdout).toContain("too early to stop");
});

test("an update keeps the known papers and the target, and RIS keeps a second abstract", async () => {
  const entry = (doi) =>
    `TY  - JOUR\nTI  - Paper ${doi}\nDO  - 10.5555/${doi}\nAB  - We walked.\nN2  - Wir gingen.\nER  -\n`;
  const cwd = folder({ "a.ris": entry("a"), "b.ris": entry("b"), "c.txt": criteria });
  const screen = (...more) =>
    coldread(["screen", ...more, "--criteria", "c.txt", "--model", "none", "--out", "o"], { cwd });
  await screen("a.ris", "--known", "10.5555/a", "--recall", "0.99");
  await screen("b.ris");
  expect(readFileSync(join(cwd, "o/study.yaml"), "utf8")).toMatch(/recall: 0\.99/);
  expect(readFileSync(join(cwd, "o/included.ris"), "utf8")).toMatch(
    /Paper a.*N2 {2}- Wir gingen.*AB {2}- We walked\.\r/s,
  );
});
