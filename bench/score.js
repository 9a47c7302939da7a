// `coldread score` on 100,000 rows and 5 arms with 1,000 resamples, beside a scikit-learn loop.
// Usage: PYTHON=python3 node bench/score.js [resamples that the loop really runs]
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { seededRandom } from "../dist/core/random.js";
import { check, measure, scratch, writeRows } from "./measure.js";

const RESAMPLES = 1000;
const looped = Number(process.argv[2] ?? RESAMPLES);
const random = seededRandom("benchmark");
const label = () => `label ${Math.floor(9 * random() ** 2)}`;
const table = writeRows("answers.csv", "id,gold,a,b,c,d,e\n", 100_000, (i) => {
  const gold = label();
  return `${[i, gold, ...[0.4, 0.5, 0.6, 0.7, 0.8].map((skill) => (random() < skill ? gold : label()))]}\n`;
});

const ours = measure([
  "score",
  table,
  "--gold",
  "gold",
  "--pred",
  "a,b,c,d,e",
  "--resamples",
  `${RESAMPLES}`,
  "--out",
  join(scratch, "out"),
  "--json",
]);
const script = fileURLToPath(new URL("score-loop.py", import.meta.url));
const loop = JSON.parse(
  execFileSync(process.env.PYTHON ?? "python3", [script, table, `${looped}`], { encoding: "utf8" }),
);
const theirs = (loop.seconds * RESAMPLES) / looped;
const { metrics } = JSON.parse(ours.stdout);

console.log(`coldread, from start to report: ${ours.seconds.toFixed(1)} s, ${ours.megabytes.toFixed(0)} MB`);
console.log(
  `scikit-learn, the loop alone: ${theirs.toFixed(0)} s${looped === RESAMPLES ? "" : `, scaled from ${looped} resamples`}`,
);
const same = ([arm, metric, value]) =>
  Math.abs(metrics.find((row) => row.arm === arm && row.metric === metric).value - value) < 1e-9;
check("the scores are scikit-learn's", loop.scores.every(same));
check(`${(theirs / ours.seconds).toFixed(1)} times as fast, against a target of 20`, theirs >= 20 * ours.seconds);
check("under 500 MB", ours.megabytes < 500);
