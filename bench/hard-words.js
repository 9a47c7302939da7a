// Whether a model reads what words alone can't: a relative's illness, a hypothesis, an empty heading, an amendment.
// Usage: COLDREAD_TEST_DATA=DIR [MODEL=NAME] [THREADS=N] node bench/hard-words.js
import { resolve } from "node:path";
import { openRun, run } from "../dist/index.js";
import { HARD_WORDS, judge, studyOf } from "../scripts/hard-words.js";
import { keepResults, MODEL, THREADS } from "./kept-results.js";
import { check, testData } from "./measure.js";

const rows = [];
for (const name of Object.keys(HARD_WORDS)) {
  const out = resolve("quality-results", name);
  await run({ ...studyOf(name), models: [MODEL], threads: THREADS, out }, { folder: testData(`../faults/${name}`) });
  const stored = openRun(out);
  const own = judge(name, Object.fromEntries(Array.from(stored.rows(), ({ id, fields }) => [id, fields])));
  stored.close();
  const wrong = own.filter(({ isRight }) => !isRight);
  const noted = wrong.filter(({ isNoted }) => isNoted).length;
  check(
    `${name}: ${own.length - wrong.length} of ${own.length} right, and ${noted} of the rest noted`,
    wrong.length === 0,
  );
  rows.push(...own);
}
keepResults(
  "hard-words",
  rows.map((row) => ({ ...row, isRight: Number(row.isRight), isNoted: Number(row.isNoted) })),
);
