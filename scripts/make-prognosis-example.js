// Writes the synthetic cohort and CT phantoms of examples/prognosis. Run it after `npm run build`.
import { mkdirSync, writeFileSync } from "node:fs";
import { seededRandom } from "../dist/core/random.js";
import { neck, nifti } from "./phantom.js";

const [PATIENTS, SCANNED] = [48, 6];
const home = new URL("../examples/prognosis/", import.meta.url);
const write = (name, content) => writeFileSync(new URL(name, home), content);
const random = seededRandom("example");
const pick = (values) => values[Math.floor(random() * values.length)];
const wait = (mean) => Math.ceil(-mean * Math.log(1 - random()));
const draw = (Type, valueAt) => nifti([48, 44, 18], [2.5, 2.5, 3], Type, valueAt);
const noise = () => pick([-12, 0, 12]);

mkdirSync(new URL("scans", home), { recursive: true });
const cohort = ["id,Age,Sex,T,N,Stage,Pack years,Dose,Plan,Died,Days to death,Recurred,Days to recurrence"];
const scans = ["id,time point,image,mask"];
for (let i = 1; i <= PATIENTS; i++) {
  const id = `P${String(i).padStart(2, "0")}`;
  const [age, t, n] = [45 + Math.floor(38 * random()), pick([1, 2, 2, 3, 4]), pick([0, 0, 0, 1, 2])];
  const stage = t === 4 || n === 2 ? "IVA" : t === 3 || n === 1 ? "III" : "I".repeat(t);
  const hazard = Math.exp(0.6 * (t - 2.4) + 0.5 * (n - 0.6) + 0.03 * (age - 63));
  const [death, relapse, seen] = [wait(2400 / hazard), wait(3200 / hazard), 1200 + Math.floor(2400 * random())];
  const end = Math.min(death, seen);
  const plan = t + n > 2 ? "Radiotherapy with weekly cisplatin" : "Radiotherapy alone";
  const record = [
    id,
    age,
    pick(["male", "male", "female"]),
    `T${t}`,
    `N${n}`,
    stage,
    pick([0, 15, 30, 45, ""]),
    t > 1 ? 70 : 66,
    plan,
  ];
  cohort.push([...record, +(death <= seen), end, +(relapse <= end), Math.min(relapse, end)].join());
  if (i > SCANNED) continue;
  const radius = 6 + 2 * t + random();
  const [pre, mid] = [neck({ radius, noise }), neck({ radius: radius * (0.7 + 0.25 * random()), noise })];
  const [dx, dy] = [4 * random() - 2, 4 * random() - 2];
  write(`scans/${id}-pre.nii.gz`, draw(Int16Array, pre.valueAt));
  write(`scans/${id}-mask.nii.gz`, draw(Uint8Array, pre.isTumour));
  write(
    `scans/${id}-mid.nii.gz`,
    draw(Int16Array, (x, y, z) => mid.valueAt(x - dx, y - dy, z)),
  );
  scans.push(`${id},pre,scans/${id}-pre.nii.gz,scans/${id}-mask.nii.gz`, `${id},mid,scans/${id}-mid.nii.gz,`);
}
write("cohort.csv", `${cohort.join("\n")}\n`);
write("scans.csv", `${scans.join("\n")}\n`);
