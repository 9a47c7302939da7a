// Whether the audit's promise holds in simulated reviews, and what checking buys on the default model's stored answers.
// Usage: node bench/audit.js
import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { nextToCheck } from "../dist/review/checking.js";
import { simulateAudit } from "../scripts/simulated-audit.js";
import { kept } from "./kept-results.js";
import { check } from "./measure.js";

const REVIEWS = 1000;
const percent = (share) => `${(100 * share).toFixed(1)}%`;

for (const error of [0.01, 0.03, 0.05, 0.055, 0.07, 0.1]) {
  const ends = Array.from({ length: REVIEWS }, (_, seed) => simulateAudit(seed, { documents: 500, fields: 10, error }));
  const share = (holds) => ends.filter(holds).length / REVIEWS;
  const median = ends.map(({ audited }) => audited).sort((a, b) => a - b)[REVIEWS / 2];
  const [met, misled, covered] = [
    ({ outlook }) => outlook === "met",
    ({ isMisled }) => isMisled,
    ({ isCovered }) => isCovered,
  ].map(share);
  check(
    `${percent(error)} wrong: a median audit of ${median}; met in ${percent(met)}, falsely in ${percent(misled)}; covered in ${percent(covered)}`,
    misled <= 0.05 && covered >= 0.93 && (error > 0.01 || median <= 400),
  );
}

const FORMS = ["pathology", "trial-outcomes", "trial-sizes"];
const rows = FORMS.flatMap((name) => parse(readFileSync(kept(name)), { columns: true }));
const isFigure = ({ gold }) => /^[\d.]+$/.test(gold);
const fields = new Map(
  rows.map(({ field }) => {
    const choices = rows.some((row) => row.field === field && isFigure(row)) ? [] : [{ name: "some" }];
    return [field, { name: field, type: "choice", choices }];
  }),
);
const stated = (words) => (words === "not stated" ? null : words);
const valueOfRow = ({ id, field, value, score, gold }) => ({
  id,
  field: fields.get(field),
  proposal: { value: stated(value), score: Number(score) },
  given: stated(value),
  gold: stated(gold),
});

/** Whether each value was wrong, in the order of checking. */
function checkAll(learns) {
  const values = rows.map(valueOfRow);
  const order = learns ? [] : nextToCheck(values, values.length).next;
  while (order.length < values.length) {
    const [next] = nextToCheck(values, 1).next;
    next.standing = { final: next.gold, corrections: [{}] };
    order.push(next);
  }
  return order.map(({ given, gold }) => given !== gold);
}

for (const learns of [false, true]) {
  const wrong = checkAll(learns);
  const errorsIn = (own) => own.filter(Boolean).length;
  const held = errorsIn(wrong.slice(0, Math.round(0.4 * wrong.length))) / errorsIn(wrong);
  const needed = wrong.findIndex((_, read) => errorsIn(wrong.slice(read)) <= 0.05 * wrong.length) / wrong.length;
  check(
    `${learns ? "learning as it goes" : "by the scores alone"}, the first 40% of ${wrong.length} values hold ${percent(held)} of the ${errorsIn(wrong)} errors, and 5% is reached after ${percent(needed)}`,
    held >= 0.8,
  );
}
