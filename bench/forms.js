// What a form costs, against one reading of the report; and how fast the model reads, against another file of it under
// llama.cpp's own settings. The two take turns, since a machine's speed drifts.
// Usage: COLDREAD_TEST_DATA=DIR [MODEL=NAME] [THREADS=N] [BESIDE=Q4_0.gguf] node bench/forms.js
import { readFileSync } from "node:fs";
import { parse as parseCsv } from "csv-parse/sync";
import { getLlama } from "node-llama-cpp";
import { parse } from "yaml";
import { silent } from "../dist/core/listener.js";
import { resolveModel } from "../dist/models/resolve-model.js";
import { fill } from "../dist/tasks/form/fill.js";
import { MODEL, THREADS } from "./kept-results.js";
import { check, testData } from "./measure.js";

const REPORTS = 2;
const all = parseCsv(readFileSync(testData("forms/tcga-pathology.csv")), { columns: true }).map(({ report }) => report);
const meanLength = all.join("").length / all.length;
const typical = all.toSorted((a, b) => Math.abs(a.length - meanLength) - Math.abs(b.length - meanLength));

const form = parse(readFileSync(testData("forms/plain/pathology.yaml"), "utf8"));
const arms = [{ name: MODEL, method: "direct", kind: "language" }];
const [asker] = fill.create({ form, excerpt: 10_000, data: {} }, { arms, judged: {} }).askers;
const loaded = await (await resolveModel(MODEL, silent)).load({ threads: THREADS, context: 8192 });
const other = process.env.BESIDE && (await (await getLlama()).loadModel({ modelPath: process.env.BESIDE }));
const otherSequence = other && (await other.createContext({ contextSize: 8192, threads: THREADS })).getSequence();

const seconds = { reading: 0, fields: 0, other: 0 };
async function timed(part, work) {
  const start = performance.now();
  await work();
  seconds[part] += (performance.now() - start) / 1000;
}

const spent = { read: 0, written: 0 };
for (const text of typical.slice(0, REPORTS)) {
  const questions = asker.questions({ text });
  const [{ fixed, item }] = questions.flatMap((question) => asker.prompts(question));
  await timed("reading", () => loaded.model.write({ fixed, item, tail: "" }, { maxTokens: 1, temperature: 0 }, spent));
  if (other) {
    await otherSequence.clearHistory();
    await timed("other", () => otherSequence.evaluateWithoutGeneratingNewTokens(other.tokenize(fixed + item)));
  }
  for (const question of questions) await timed("fields", () => asker.answer(question, loaded));
}
await loaded.close();

const { reading, fields } = seconds;
console.log(
  `${loaded.engine}: ${REPORTS} reports of ${Math.round(meanLength)} characters, ${spent.read} tokens, in ${reading.toFixed(0)} s`,
);
check(
  `nine fields cost ${((reading + fields) / reading).toFixed(2)} times one reading (target 2.5)`,
  reading + fields <= 2.5 * reading,
);
if (other)
  check(
    `it reads ${(seconds.other / reading).toFixed(2)} times as fast as the other file (target 1.2)`,
    seconds.other >= 1.2 * reading,
  );
