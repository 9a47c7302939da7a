// What more fields cost, where the model reads the whole report. Usage: COLDREAD_TEST_DATA=DIR node bench/forms.js
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { run } from "../dist/index.js";
import { check, scratch, testData } from "./measure.js";

const { fields } = parse(readFileSync("examples/pathology/form.yaml", "utf8"));

/** From the first report's start to the last one's end, so that loading the model doesn't count. */
async function secondsFor(names) {
  const times = [];
  await run(
    {
      task: "fill",
      data: testData("forms/tcga-pathology.csv"),
      form: { fields: Object.fromEntries(names.map((name) => [name, fields[name]])) },
      excerpt: 25_000,
      limit: 9,
      models: ["small"],
      out: join(scratch, names.join()),
    },
    { listener: { notice() {}, progress: ({ name }) => name === "small/direct" && times.push(performance.now()) } },
  );
  return (times.at(-1) - times[1]) / 1000;
}

const one = await secondsFor(["site"]);
const five = await secondsFor(["site", "t_stage", "n_stage", "margins_clear", "size"]);
check(
  `8 reports: ${five.toFixed(1)} s for five fields, and ${one.toFixed(1)} s for one (target 1.5 times)`,
  five <= 1.5 * one,
);
