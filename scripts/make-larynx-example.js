// Writes the synthetic cohort and CT phantoms of examples/larynx. Run it after `npm run build`.
import { mkdirSync, writeFileSync } from "node:fs";
import { stringify } from "csv-stringify/sync";
import { seededRandom } from "../dist/core/random.js";
import { neck, nifti } from "./phantom.js";

const PATIENTS = 24;
const home = new URL("../examples/larynx/", import.meta.url);
const write = (name, content) => writeFileSync(new URL(name, home), content);
const random = seededRandom("larynx");
const between = (least, most) => least + Math.floor((most - least + 1) * random());
const yesIn = (share) => (random() < share ? "yes" : "no");
const wait = (mean) => Math.ceil(-mean * Math.log(1 - random()));
const radiusOf = (t) => 6 + 2 * t;

mkdirSync(new URL("scans", home), { recursive: true });
for (const t of [1, 2, 3, 4]) {
  const draw = (Type, valueAt) => nifti([48, 44, 18], [2.5, 2.5, 3], Type, valueAt);
  const noise = () => 12 * between(-1, 1);
  const [pre, mid] = [neck({ radius: radiusOf(t), noise }), neck({ radius: 0.85 * radiusOf(t), noise })];
  write(`scans/T${t}-pre.nii.gz`, draw(Int16Array, pre.valueAt));
  write(`scans/T${t}-mask.nii.gz`, draw(Uint8Array, pre.isTumour));
  write(`scans/T${t}-mid.nii.gz`, draw(Int16Array, mid.valueAt));
}

const [cohort, scans] = [[], []];
for (let i = 0; i < PATIENTS; i++) {
  const [id, t, n] = [`L${String(i + 1).padStart(2, "0")}`, 1 + (i % 4), between(0, 2)];
  const hazard = Math.exp(0.5 * (t - 2.5) + 0.4 * (n - 1));
  const [death, relapse, spread, seen] = [
    wait(2600 / hazard),
    wait(5000 / hazard),
    wait(8000 / hazard),
    between(1500, 3600),
  ];
  const end = Math.min(death, seen);
  const [volume, chemotherapy] = [0.004 * radiusOf(t) ** 3 * (0.8 + 0.4 * random()), yesIn(0.7)];
  cohort.push({
    id,
    Age: between(38, 79),
    Sex: random() < 0.8 ? "male" : "female",
    Site: random() < 0.6 ? "hypopharynx" : "larynx",
    T: `T${t}`,
    N: `N${n}`,
    Stage: t === 4 || n === 2 ? "IVA" : t === 3 || n === 1 ? "III" : "I".repeat(t),
    "Volume before": volume.toFixed(1),
    "Volume during": (volume * (0.5 + 0.4 * random())).toFixed(1),
    Smoking: yesIn(0.8),
    "Betel quid": yesIn(0.6),
    Alcohol: yesIn(0.5),
    Comorbidities: yesIn(0.6),
    Chemotherapy: chemotherapy,
    Course: between(47, 66),
    EQD2: 66 + 2 * between(0, 3),
    "Lymphocytes before": between(900, 3200),
    "Lymphocytes lowest": between(150, 850),
    Plan: `The tumour and both sides of the neck, in two phases${chemotherapy === "yes" ? ", with weekly cisplatin" : ""}`,
    Died: Number(death <= seen),
    "Days to death": end,
    Recurred: Number(relapse <= end),
    "Days to recurrence": Math.min(relapse, end),
    Spread: Number(spread <= end),
    "Days to spread": Math.min(spread, end),
  });
  scans.push(
    { id, "time point": "pre", image: `scans/T${t}-pre.nii.gz`, mask: `scans/T${t}-mask.nii.gz` },
    { id, "time point": "mid", image: `scans/T${t}-mid.nii.gz`, mask: "" },
  );
}
write("cohort.csv", stringify(cohort, { header: true }));
write("scans.csv", stringify(scans, { header: true }));
