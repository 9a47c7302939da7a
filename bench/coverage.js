// How often each 95% interval holds the true score, in simulated studies of 20 items and more.
// Usage: node bench/coverage.js [studies in each setting]
import { designs, simulate } from "./coverage-studies.js";
import { check } from "./measure.js";

const TARGET = 0.92;
const studies = Number(process.argv[2] ?? 1000);
const settings = Object.keys(designs).flatMap((name) =>
  [0.3, 0.6, 0.85, 0.97].flatMap((skill) =>
    simulate(name, { skill, sizes: [20, 50, 150], studies, population: 60_000 }),
  ),
);

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const meanOf = (rows, part) => rows.reduce((sum, row) => sum + row[part], 0) / rows.length;
const table = [...new Set(settings.map(({ metric }) => metric))].map((metric) => {
  const own = settings.filter((setting) => setting.metric === metric);
  const [{ coverage, design, n, truth }] = own.toSorted((a, b) => a.coverage - b.coverage);
  const where = `${design}; n = ${n}; ${truth.toFixed(2)}`;
  return [metric, { settings: own.length, mean: percent(meanOf(own, "coverage")), least: percent(coverage), where }];
});
console.table(Object.fromEntries(table));

const error = Math.sqrt((TARGET * (1 - TARGET)) / studies);
const short = settings.filter(({ coverage }) => coverage < TARGET);
console.log(`${settings.length} settings of ${studies} studies, each give or take ${percent(error)}.`);
console.log(`Mean coverage is ${percent(meanOf(settings, "coverage"))}, and ${short.length} are under 92%.`);
check(
  "no setting is under 92% by more than twice the simulation's error",
  short.every(({ coverage }) => coverage >= TARGET - 2 * error),
);
