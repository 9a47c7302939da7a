import { inner } from "../dist/stats/linear.js";
import { concordance } from "../dist/stats/survival/concordance.js";
import { cox } from "../dist/stats/survival/cox.js";
import { chooseColumns, correctedIndex } from "../dist/stats/survival/model-building.js";

const [PATIENTS, EVENTS] = [200, 100];

/** Builds a model as `fit` does, on terms that have nothing to do with the outcome. */
export function indexOnNoise(random, { variables, features }, resamples) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const outcomes = Array.from({ length: PATIENTS }, (_, i) => ({ time: random(), status: Number(i < EVENTS) }));
  const rows = outcomes.map(() => Array.from({ length: variables + features }, normal));
  const candidates = { outcomes, rows, kept: variables, most: Math.max(1, EVENTS / 10 - variables) };
  const columns = chooseColumns(candidates, [...outcomes.keys()]);
  const terms = rows.map((row) => columns.map((j) => row[j]));
  const { coefficients } = cox(outcomes, terms);
  const scores = terms.map((row) => inner(row, coefficients));
  const apparent = concordance(outcomes, scores).value;
  return { apparent, ...correctedIndex(candidates, apparent, resamples, random) };
}
