// How much more memory a million rows take to read than 100,000, the check for repeated ids included.
import { check, measure, writeRows } from "./measure.js";

const text = (i) => `Patient ${i} had a nodule of ${i % 40} mm, and was seen again after ${i % 12} months.`;
const formats = {
  CSV: ["id,text,gold\n", (i) => `PMID${i},"${text(i)}",label ${i % 7}\n`],
  "JSON Lines": ["", (i) => `${JSON.stringify({ id: `PMID${i}`, text: text(i), gold: `label ${i % 7}` })}\n`],
};

for (const [format, [head, lineOf]] of Object.entries(formats)) {
  const [small, large] = [100_000, 1_000_000].map((rows) => {
    const result = measure(["inspect", writeRows("rows.txt", head, rows, lineOf), "--json"]);
    if (JSON.parse(result.stdout).items !== rows) throw new Error("Rows were lost.");
    console.log(`${format}, ${rows} rows: ${result.megabytes.toFixed(0)} MB, ${result.seconds.toFixed(1)} s`);
    return result.megabytes;
  });
  check(`${(large - small).toFixed(0)} MB more, against a limit of 60`, large - small <= 60);
}
