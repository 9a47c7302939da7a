// A review whose errors cluster by document, audited by a person who stops as soon as they are told that they can.
import { seededRandom } from "../dist/core/random.js";
import { outlookOf, residualError } from "../dist/review/audit.js";

/** One document in eight is hard, and has nearly all of the errors. */
export function simulateAudit(seed, { documents, fields, error, target = 0.05 }) {
  const random = seededRandom("audit", seed);
  const values = Array.from({ length: documents }, () => {
    const chance = error * (random() < 1 / 8 ? 7.3 : 0.1);
    return Array.from({ length: fields }, () => ({ isWrong: random() < chance, lot: random() }));
  })
    .flat()
    .sort((a, b) => a.lot - b.lot);
  const [total, errors] = [values.length, values.filter(({ isWrong }) => isWrong).length];
  for (let [audited, wrong] = [1, 0]; ; audited++) {
    wrong += Number(values[audited - 1].isWrong);
    const estimate = residualError({ total, audited, wrong, changed: 0, present: total, unseen: 0 }, 1);
    const [outlook, truth] = [outlookOf(estimate, audited, target), (errors - wrong) / total];
    const isCovered = estimate.low <= truth && truth <= estimate.high;
    if (outlook !== "open") return { audited, outlook, isCovered, isMisled: outlook === "met" && truth > target };
  }
}
