// 107 and 1,130 features of a tumour and its ring in three real CTs, beside PyRadiomics: warm CPU time, reading included.
// Usage: COLDREAD_TEST_DATA=DIR PYTHON=PATH node bench/texture.js
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { radiomics } from "../dist/index.js";
import { check, measure, testData } from "./measure.js";

const CASES = { "sarcoma-ct": "mask.nii.gz", "head-neck-ct": "ptv70.nii.gz", "ibsi1-ct-noncommercial": "mask.nii.gz" };
const FILTERS = { 107: [], 1130: ["log:1", "log:3", "log:5", "wavelet"] };
const filesOf = (name) => ["image.nii.gz", CASES[name]].map((file) => testData(`imaging/${name}/${file}`));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function peer(name, count, runs) {
  const script = fileURLToPath(new URL("radiomics-peer.py", import.meta.url));
  const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(
    process.env.PYTHON ?? "python3",
    [script, ...filesOf(name), count, runs],
    { encoding: "utf8", env },
  );
  if (status !== 0) throw new Error(`Set PYTHON to one that has PyRadiomics. ${stderr}`);
  return { ...JSON.parse(stdout), whole: (performance.now() - start) / 1000 };
}

async function ours(name, count) {
  const [image, mask] = filesOf(name);
  const times = [];
  let result;
  for (let round = 0; round < 10; round++) {
    const start = process.cpuUsage();
    result = await radiomics({
      image,
      mask,
      preset: "larynx-ct",
      features: "all",
      filter: FILTERS[count].length ? FILTERS[count] : undefined,
    });
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1e6);
  }
  return { ...result, seconds: median(times.slice(5)) };
}

const fresh = (name, count) =>
  measure([
    "radiomics",
    ...filesOf(name),
    "--preset",
    "larynx-ct",
    "--features",
    "all",
    ...FILTERS[count].flatMap((own) => ["--filter", own]),
  ]);

for (const count of Object.keys(FILTERS)) {
  const totals = [0, 0];
  for (const name of Object.keys(CASES)) {
    const [own, other] = [await ours(name, count), peer(name, count, name === "sarcoma-ct" ? 5 : 1)];
    const gaps = ["intratumoral", "peritumoral"].flatMap((region) =>
      Object.entries(own[region]).map(
        ([feature, value]) => Math.abs(other[region][feature] - value) / Math.max(1, Math.abs(value)),
      ),
    );
    const { megabytes } = fresh(name, count);
    check(
      `${count} of ${name}: ${own.seconds.toFixed(3)} s against ${other.seconds.toFixed(2)} s, ${(other.seconds / own.seconds).toFixed(1)} times as fast (target 3), in ${megabytes.toFixed(0)} MB (target 600); the largest gap is ${Math.max(...gaps).toExponential(0)}`,
      other.seconds >= 3 * own.seconds && megabytes < 600,
    );
    totals[0] += own.seconds;
    totals[1] += other.seconds;
  }
  check(
    `${count} in total: ${(totals[1] / totals[0]).toFixed(1)} times as fast (target 10)`,
    totals[1] >= 10 * totals[0],
  );
  const starts = Array.from({ length: 3 }, () => [
    fresh("sarcoma-ct", count).seconds,
    peer("sarcoma-ct", count, 1).whole,
  ]);
  const [own, other] = [0, 1].map((side) => median(starts.map((pair) => pair[side])));
  check(
    `${count} in a fresh process: ${own.toFixed(2)} s against ${other.toFixed(2)} s (target half)`,
    own <= other / 2,
  );
}
