// What coldread costs apart from its models: starting, rerunning a finished study, and growing with the data.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { seededRandom } from "../dist/core/random.js";
import { check, measure, scratch, writeRows } from "./measure.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const starts = [
  ["-e", "0"],
  [here("../dist/cli/main.js"), "--help"],
].map((args) => ({ args, times: [] }));
for (let round = 0; round < 21; round++) {
  for (const { args, times } of starts) {
    const start = performance.now();
    spawnSync(process.execPath, args);
    times.push(performance.now() - start);
  }
}
const [bare, help] = starts.map(({ times }) => times.sort((a, b) => a - b)[10]);
check(
  `--help: ${help.toFixed(0)} ms against ${bare.toFixed(0)} ms, ${(help / bare).toFixed(1)} times (target 3)`,
  help <= 3 * bare,
);

const random = seededRandom("benchmark");
const LABELS = ["lung", "skin", "bone", "liver", "breast"];
const WORDS = "the tumour cells grew after treatment in patients with advanced disease and survival was longer".split(
  " ",
);
const pick = (words) => words[Math.floor(random() * words.length)];
const sentence = () => `The ${Array.from({ length: 20 }, () => pick(WORDS)).join(" ")} ${pick(LABELS)}.`;
const table = (count) =>
  writeRows(
    `${count}.csv`,
    "id,text,gold\n",
    count,
    (i) => `${i},${Array.from({ length: 8 }, sentence).join(" ")},${pick(LABELS)}\n`,
  );

const study = [
  "classify",
  table(1000),
  "--labels",
  LABELS.join(),
  "--model",
  "minilm",
  "--out",
  join(scratch, "rerun"),
  "--json",
];
const [first, second] = [measure(study), measure(study)];
check(
  `rerunning 1,000 items under minilm: ${second.seconds.toFixed(1)} s against ${first.seconds.toFixed(1)} s (target a tenth)`,
  JSON.parse(second.stdout).computed === 0 && second.seconds <= first.seconds / 10,
);

const [few, many] = [20_000, 200_000].map((count) =>
  measure(
    [JSON.stringify({ data: table(count), labels: LABELS, models: ["language"], out: join(scratch, `out-${count}`) })],
    here("scripted-run.js"),
  ),
);
const both = (part, unit) =>
  `${many[part].toFixed(1)} ${unit} against ${few[part].toFixed(1)} ${unit}, ${(many[part] / few[part]).toFixed(1)} times`;
check(`200,000 items against 20,000: ${both("seconds", "s")} (target 12)`, many.seconds <= 12 * few.seconds);
check(`their memory: ${both("megabytes", "MB")} (target 2)`, many.megabytes <= 2 * few.megabytes);
