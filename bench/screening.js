// Screening: five real reviews replayed, how often the test stops too early, and the page with 20,000 records.
// Usage: COLDREAD_TEST_DATA=DIR [MODEL=NAME] node bench/screening.js [reviews] [stopping] [speed]
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { run } from "../dist/index.js";
import { STOPPING_P } from "../dist/review/screening.js";
import { leastEarlyP } from "../scripts/simulated-screening.js";
import { startApp } from "../scripts/start-app.js";
import { check, scratch, testData, writeRows } from "./measure.js";

const REVIEWS = ["adhd", "antipsychotics", "depression-models", "nsaids", "urinary-incontinence"];
const fileOf = (name, ending = "csv.gz") => testData(`screening/${name}.${ending}`);

async function reviews() {
  const rows = {};
  for (const name of REVIEWS) {
    const study = { task: "screen", data: fileOf(name), criteria: fileOf(name, "txt"), simulate: "included" };
    const { metrics } = await run({
      ...study,
      models: [process.env.MODEL ?? "minilm"],
      threads: 1,
      out: resolve("quality-results", name),
    });
    rows[name] = Object.fromEntries(metrics.map(({ metric, value }) => [metric, Number(value.toFixed(4))]));
  }
  const mean = (metric) => REVIEWS.reduce((sum, name) => sum + rows[name][metric], 0) / REVIEWS.length;
  console.table(rows);
  console.log(`The mean saving at the stop is ${mean("saving_at_stop").toFixed(3)}.`);
  check(`the mean WSS@95 is ${mean("wss_95").toFixed(3)} (target 0.55)`, mean("wss_95") >= 0.55);
  check(`the mean loss is ${mean("loss").toFixed(4)} (target 0.090)`, mean("loss") <= 0.09);
  check(
    "the recall at each stop is 0.95",
    REVIEWS.every((name) => rows[name].recall_at_stop >= 0.95),
  );
}

function stopping() {
  for (const [records, includes, hard] of [
    [500, 15, 1],
    [1000, 50, 1],
    [1000, 150, 1],
    [2000, 300, 1],
    [1000, 100, 0.1],
    [1000, 100, 0.2],
    [1000, 200, 0.3],
  ]) {
    const least = Array.from({ length: 1000 }, (_, seed) => leastEarlyP(seed, { records, includes, hard }));
    const [usual, ours] = [0.05, STOPPING_P].map((level) => least.filter((p) => p < level).length / 10);
    check(
      `${includes} of ${records}, ${100 * hard}% of them hard: ${ours}% stop too early, and ${usual}% would at p < 0.05`,
      ours <= 5,
    );
  }
}

async function speed() {
  const real = REVIEWS.flatMap((name) => parse(gunzipSync(readFileSync(fileOf(name))), { columns: true }));
  const recordOf = (i) => real[i % real.length];
  const lineOf = (i) => stringify([[i, `${recordOf(i).title} Part ${i}.`, recordOf(i).abstract]]);
  writeRows("records.csv", "id,title,abstract\n", 20_000, lineOf);
  writeRows(
    "study.yaml",
    JSON.stringify({
      task: "screen",
      data: "records.csv",
      criteria: readFileSync(fileOf("nsaids", "txt"), "utf8"),
      threads: 1,
    }),
    0,
  );
  const [app, who] = [await startApp(scratch), { study: ".here", reviewer: "A" }];
  try {
    const start = performance.now();
    await app.call("start", { ...who, kind: "run" });
    let turn;
    while (!turn) turn = await app.call("screeningTurn", who).catch(() => setTimeout(100));
    const seconds = (performance.now() - start) / 1000;
    check(`the first of ${turn.left} records is shown after ${seconds.toFixed(1)} s (target 10)`, seconds < 10);
    for (const stage of ["while the titles are embedded", "after that"]) {
      const times = [];
      while (times.length < 1000) {
        const [{ id }, begun] = [turn.record, performance.now()];
        turn = await app.call("decide", {
          ...who,
          id,
          decision: recordOf(Number(id)).included === "1" ? "include" : "exclude",
        });
        times.push(Math.round(performance.now() - begun));
      }
      times.sort((a, b) => a - b);
      check(
        `${stage}, up to ${turn.screened} decisions: the next takes ${times[500]} ms, and ${times[990]} at the 99th percentile (target 100)`,
        times[990] < 100,
      );
      await app.settled(who.study);
      console.log(`The run and its report were done after ${((performance.now() - start) / 1000).toFixed(0)} s.`);
    }
  } finally {
    await app.call("stop", who);
    await app.kill();
  }
}

const parts = { reviews, stopping, speed };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
