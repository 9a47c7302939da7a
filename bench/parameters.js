// Each of PyRadiomics' settings on three real scans, beside PyRadiomics: the largest gap, and warm CPU time with reading.
// Usage: COLDREAD_TEST_DATA=DIR PYTHON=PATH node bench/parameters.js [PARAMETER_FILE...]
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse, stringify } from "yaml";
import { radiomics } from "../dist/index.js";
import { check, scratch, testData } from "./measure.js";

const SCANS = {
  sarcoma: ["sarcoma-ct/image.nii.gz", "sarcoma-ct/mask.nii.gz"],
  lung: ["ibsi1-ct-noncommercial/image.nii.gz", "ibsi1-ct-noncommercial/mask.nii.gz"],
  brain: ["pyradiomics-mr/brain1_image.nrrd", "pyradiomics-mr/brain1_label.nrrd"],
};
/** As published parameter files have them. The sigma is a fraction, since a whole one is named by how it is written. */
const imageType = { Original: {}, LoG: { sigma: [2.5] }, Wavelet: {} };
const featureClass = { shape: [], firstorder: [], glcm: [], glrlm: [], glszm: [], gldm: [], ngtdm: [] };
const read = (path) => parse(readFileSync(path, "utf8"));

function ownFiles() {
  return Object.entries(read(new URL("../test/fixtures/imaging/settings.yaml", import.meta.url))).map(([name, own]) => {
    writeFileSync(join(scratch, `${name}.yaml`), stringify({ imageType, featureClass, ...own }));
    return join(scratch, `${name}.yaml`);
  });
}

function peer(...args) {
  const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  const script = join(import.meta.dirname, "parameters-peer.py");
  const { status, stdout, stderr } = spawnSync(process.env.PYTHON ?? "python3", [script, ...args], { env });
  if (status !== 0) throw new Error(`Set PYTHON to one that has PyRadiomics. ${stderr}`);
  return JSON.parse(stdout);
}

async function ours(image, mask, params) {
  const runs = [];
  for (let round = 0; round < 4; round++) {
    const start = process.cpuUsage();
    const { intratumoral: features } = await radiomics({ image, mask, params, margin: 0 });
    const { user, system } = process.cpuUsage(start);
    runs.push({ features, seconds: (user + system) / 1e6 });
  }
  return runs.sort((a, b) => a.seconds - b.seconds)[0];
}

for (const params of process.argv.length > 2 ? process.argv.slice(2) : ownFiles()) {
  const [gaps, times] = [[], []];
  const cut = "shape2D" in (read(params).featureClass ?? {}) ? [join(scratch, "slice.nrrd")] : [];
  for (const [scan, files] of Object.entries(SCANS)) {
    const [image, mask] = files.map((file) => testData(`imaging/${file}`));
    const other = peer(image, mask, params, ...cut);
    const own = await ours(image, cut[0] ?? mask, params);
    times.push([own.seconds, other.seconds]);
    for (const [name, value] of Object.entries(other.features)) {
      const gap = Math.abs((own.features[name] ?? Number.POSITIVE_INFINITY) - value) / Math.max(1e-6, Math.abs(value));
      gaps.push({ gap, where: `${name} of the ${scan}` });
    }
  }
  const [{ gap, where }] = gaps.sort((a, b) => b.gap - a.gap);
  const over = gaps.filter((own) => own.gap > 1e-3).length;
  const [own, other] = [0, 1].map((side) => times.reduce((sum, pair) => sum + pair[side], 0));
  const each = times.map(([a, b]) => (b / a).toFixed(0)).join(", ");
  check(
    `${basename(params, ".yaml")}: ${over} of ${gaps.length} features are off by over 0.1%; the most is ${gap.toExponential(0)}, for ${where}. ` +
      `${own.toFixed(2)} s against ${other.toFixed(1)} s, ${(other / own).toFixed(1)} times as fast (target 8; by scan ${each})`,
    over === 0 && other >= 8 * own,
  );
}
