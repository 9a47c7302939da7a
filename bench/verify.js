// What verify adds to the encoder that it is blended with, on the first 60 items of three sets. Each item's labels go to
// bench/results/. Usage: COLDREAD_TEST_DATA=DIR [MODEL=NAME] [THREADS=N] node bench/verify.js [--figures] [SET…]
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parse as parseCsv } from "csv-parse/sync";
import { parse } from "yaml";
import { openRun, run } from "../dist/index.js";
import { interval, keepResults, kept, MODEL, THREADS } from "./kept-results.js";
import { check, testData } from "./measure.js";

async function measure(name) {
  const { datasets } = parse(readFileSync(testData("quality/study.yaml"), "utf8"));
  const dataset = { ...datasets.find((own) => own.name === name), limit: 60 };
  const out = resolve("quality-results", `verify-${name}`);
  await run(
    { ...dataset, models: [MODEL], methods: ["verify"], blend: "minilm", threads: THREADS, resamples: 100, out },
    {
      folder: testData("quality"),
      listener: { notice() {}, progress: ({ done, total }) => console.error(`${name}: ${done}/${total}`) },
    },
  );
  const stored = openRun(out);
  const [byEncoder, verified] = ["/similarity", "/verify"].map((method) =>
    [...stored.rows()].filter(({ arm, gold }) => arm.endsWith(method) && gold),
  );
  stored.close();
  const rows = verified.map(({ id, gold, labels }, i) => ({
    id,
    gold: gold.join(";"),
    minilm: byEncoder[i].labels.join(";"),
    verify: labels.join(";"),
  }));
  keepResults(`verify-${name}`, rows);
}

const has = (row, column, label) => row[column].split(";").includes(label);
const labelsIn = (rows, ...columns) => [
  ...new Set(rows.flatMap((row) => columns.flatMap((own) => row[own].split(";")))),
];
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function macroF1(rows, column) {
  const count = (holds) => rows.filter(holds).length;
  return mean(
    labelsIn(rows, "gold", column).map(
      (label) =>
        (2 * count((row) => has(row, "gold", label) && has(row, column, label))) /
        (count((row) => has(row, "gold", label)) + count((row) => has(row, column, label))),
    ),
  );
}

/** For each label, the share that gets it of the items that don't have it. */
const strayShares = (rows, column) =>
  labelsIn(rows, "gold").map((label) =>
    mean(rows.filter((row) => !has(row, "gold", label)).map((row) => Number(has(row, column, label)))),
  );

const asked = process.argv.slice(2).filter((name) => name !== "--figures");
const gains = [];
for (const name of asked.length > 0 ? asked : ["litcovid", "research-kind", "scicite"]) {
  if (!process.argv.includes("--figures")) await measure(name);
  const rows = parseCsv(readFileSync(kept(`verify-${name}`)), { columns: true });
  const gain = interval(rows, (own) => macroF1(own, "verify") - macroF1(own, "minilm"));
  gains.push(gain.value);
  for (const column of ["minilm", "verify"]) {
    const strays = strayShares(rows, column);
    console.log(
      `${name}, ${column}: macro-F1 ${interval(rows, (own) => macroF1(own, column)).text}; ` +
        `an absent label goes to ${mean(strays).toFixed(2)} on average, and at most ${Math.max(...strays).toFixed(2)}`,
    );
  }
  check(
    `${name}: a gain of ${gain.text}, and no absent label over 0.05`,
    Math.max(...strayShares(rows, "verify")) < 0.05,
  );
}
check(`a mean gain of ${mean(gains).toFixed(3)} (target 0.05)`, mean(gains) >= 0.05);
