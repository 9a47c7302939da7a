// Whether ten times the input takes at most twelve times as long, for PDF, Word and duplicates.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readDocument } from "../dist/documents/read-document.js";
import { inspect } from "../dist/index.js";
import { prosePdf, wordFile } from "../scripts/lay-out.js";
import { check } from "./measure.js";

const sentences = (count) => Array.from({ length: count }, (_, i) => `Block ${i} shows no invasion of the nerves.`);
const style = { font: "Courier", size: 10, stroke: "words", order: "across", columns: 2, lines: 45, footer: true };

/** Half of the records share one title, which is the worst case. */
const record = (i) =>
  `TY  - JOUR\nTI  - ${i % 2 ? `A trial of drug number ${i >> 2}` : "Highlights of this month's issue"}\nPY  - 2020\nVL  - ${i >> 2}\nER  - \n`;

const KINDS = {
  "a.pdf": [(times) => prosePdf(sentences(600 * times).join(" "), style), readDocument],
  "a.docx": [
    (times) => wordFile(sentences(3000 * times), (list) => (list.includes(100) ? 100 : list[0])),
    readDocument,
  ],
  "a.ris": [
    (times) => Array.from({ length: 2000 * times }, (_, i) => record(i)).join("\n"),
    (file) => inspect({ data: { file, duplicates: "drop" } }),
  ],
};

const folder = mkdtempSync(join(tmpdir(), "coldread-bench-"));
for (const [name, [make, read]] of Object.entries(KINDS)) {
  const seconds = [];
  // The first turn warms the code.
  for (const times of [1, 1, 10]) {
    writeFileSync(join(folder, name), make(times));
    const start = process.cpuUsage();
    const { fault } = await read(join(folder, name));
    if (fault) throw new Error(fault);
    seconds.push(process.cpuUsage(start).user / 1e6);
  }
  const [, short, long] = seconds;
  check(
    `${name}: ${short.toFixed(2)} s, and ${long.toFixed(2)} s for ten times as much (target 12 times)`,
    long <= 12 * short,
  );
}
rmSync(folder, { recursive: true });
