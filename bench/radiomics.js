// A 512 × 512 × 150 CT with a 140 cm³ tumour under the preset, beside unzipping its files, and beside PyRadiomics.
// Usage: PYTHON=python3 node bench/radiomics.js
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { seededRandom } from "../dist/core/random.js";
import { radiomics } from "../dist/index.js";
import { neck, nifti } from "../scripts/phantom.js";
import { check, measure, scratch } from "./measure.js";

const random = seededRandom("benchmark");
const { valueAt, isTumour } = neck({
  radius: 32.2,
  scale: 2.5,
  noise: () => Math.round(30 * (random() + random() - 1)),
});
const [image, mask] = [
  ["ct", Int16Array, valueAt],
  ["mask", Uint8Array, isTumour],
].map(([name, Type, value]) => {
  writeFileSync(join(scratch, `${name}.nii.gz`), nifti([512, 512, 150], [0.977, 0.977, 2], Type, value));
  return join(scratch, `${name}.nii.gz`);
});

let result;
const work = {
  "unzipping as Node.js does by default": () => [image, mask].map((path) => gunzipSync(readFileSync(path))),
  "unzipping into one buffer": () => [image, mask].map((path) => gunzipSync(readFileSync(path), { chunkSize: 8e7 })),
  "tumour and ring": async () => {
    result = await radiomics({ image, mask, preset: "larynx-ct" });
  },
};
const times = Object.fromEntries(Object.keys(work).map((name) => [name, []]));
for (let round = 0; round < 12; round++) {
  for (const [name, action] of Object.entries(work)) {
    const start = performance.now();
    await action();
    if (round >= 3) times[name].push((performance.now() - start) / 1000);
  }
}
const [usual, fastest, ours] = Object.entries(times).map(([name, all]) => {
  const median = all.sort((a, b) => a - b)[all.length >> 1];
  console.log(`${name}: ${median.toFixed(3)} s`);
  return median;
});
console.log(`The tumour is ${(result.intratumoral.original_shape_VoxelVolume / 1000).toFixed(0)} cm³.`);
check(
  `${(ours / Math.min(usual, fastest)).toFixed(2)} times the faster unzipping, against a target of 2`,
  ours <= 2 * Math.min(usual, fastest),
);
const fresh = measure(["radiomics", image, mask, "--preset", "larynx-ct"]);
check(
  `a fresh process takes ${fresh.seconds.toFixed(1)} s and ${fresh.megabytes.toFixed(0)} MB, against a target of 400`,
  fresh.megabytes < 400,
);

const script = fileURLToPath(new URL("radiomics-peer.py", import.meta.url));
const peer = spawnSync(process.env.PYTHON ?? "python3", [script, image, mask], { encoding: "utf8" });
if (peer.status !== 0) console.log("PyRadiomics is not installed, so it was not run.");
else {
  const theirs = JSON.parse(peer.stdout);
  console.log(
    `PyRadiomics, warm: ${theirs.seconds.toFixed(2)} s, which is ${(theirs.seconds / ours).toFixed(1)} times ours`,
  );
  const same = (region) =>
    Object.entries(result[region]).every(
      ([name, value]) => Math.abs(theirs[region][name] - value) <= 1e-9 * Math.max(1, Math.abs(value)),
    );
  check("the features are PyRadiomics'", same("intratumoral") && same("peritumoral"));
}
