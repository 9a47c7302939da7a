// Writes the two made-up cohorts of examples/risk-model. Run it after `npm run build`.
import { writeFileSync } from "node:fs";
import { seededRandom } from "../dist/core/random.js";

const STAGES = { I: 0, II: 0.4, III: 0.9, IV: 1.4 };
const SMOKING = { current: 0.5, former: 0.2, never: 0 };

/** The second hospital's patients are older, and at the same age and stage they live a little longer. */
function cohort(hospital, patients, meanAge, meanDays) {
  const random = seededRandom("risk-model", hospital);
  const pick = (values) => values[Math.floor(random() * values.length)];
  const lines = Array.from({ length: patients }, (_, i) => {
    const age = Math.round(meanAge + 20 * (random() + random() - 1));
    const [sex, stage, smoking] = [["female", "male", "male"], Object.keys(STAGES), Object.keys(SMOKING)].map(pick);
    const hazard = Math.exp(0.04 * (age - 62) + STAGES[stage] + SMOKING[smoking]);
    const [death, seen] = [(-meanDays * Math.log(1 - random())) / hazard, 900 + 2400 * random()];
    const id = `${hospital[0]}${String(i + 1).padStart(3, "0")}`;
    const outcome = [death < seen ? "dead" : "alive", Math.ceil(Math.min(death, seen))];
    return [id, hospital, age, sex, stage, random() < 0.04 ? "" : smoking, ...outcome];
  });
  const table = ["id,Hospital,Age,Sex,Stage,Smoking,Status,Days", ...lines, ""].join("\n");
  writeFileSync(new URL(`../examples/risk-model/${hospital.toLowerCase()}.csv`, import.meta.url), table);
}

cohort("North", 300, 62, 8000);
cohort("South", 260, 66, 9500);
