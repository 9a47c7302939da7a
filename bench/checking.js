// How soon the page has the next value to check or to audit, with 10,000 reports. Usage: node bench/checking.js
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { patients } from "../scripts/chart-example.js";
import { startApp } from "../scripts/start-app.js";
import { check, measure, scratch, writeRows } from "./measure.js";

const [REPORTS, STEPS] = [10_000, 500];
const lineOf = (i) => `${i},"${patients[i % patients.length].report}\nReport ${i}."\n`;
const form = join(import.meta.dirname, "../examples/chart-review/dictionary.csv");
const data = writeRows("reports.csv", "id,text\n", REPORTS, lineOf);
const { seconds, megabytes } = measure([
  "fill",
  data,
  "--form",
  form,
  "--model",
  "none",
  "--out",
  join(scratch, "large"),
]);
console.log(`The run took ${seconds.toFixed(0)} s and ${megabytes.toFixed(0)} MB.`);
const app = await startApp(scratch);

async function timed(name, input) {
  const start = performance.now();
  const turn = await app.call(name, { study: "large", by: "A", ...input });
  return { turn, milliseconds: Math.round(performance.now() - start) };
}

try {
  for (const via of ["checking", "audit"]) {
    let { turn, milliseconds } = await timed(via === "audit" ? via : "checkTurn", { via, target: 0.05, isAnew: false });
    console.log(`${via} first opens in ${milliseconds} ms.`);
    const times = [];
    while (times.length < STEPS) {
      const { id, question, words } = turn.value;
      ({ turn, milliseconds } = await timed("verdict", { via, id, field: question.name, words }));
      times.push(milliseconds);
    }
    times.sort((a, b) => a - b);
    const [median, most] = [0.5, 0.99].map((share) => times[Math.floor(share * STEPS)]);
    check(
      `${via}: the next value takes ${median} ms, and ${most} at the 99th percentile of ${STEPS} (target 100)`,
      most < 100,
    );
  }
  if (process.platform === "linux") console.log(/VmHWM.*/.exec(readFileSync(`/proc/${app.pid}/status`, "utf8"))[0]);
  await app.settled("large");
} finally {
  await app.kill();
}
