// The baseline for many features. Scaling, the penalty and so the selection all come from the training patients alone.
import { at } from "../../core/at.ts";
import { inner, scalerOf } from "../../stats/linear.ts";
import { expit, logit } from "../../stats/logistic.ts";
import {
  cumulativeHazard,
  type Design,
  lassoPath,
  partialLikelihood,
  penaltiesOf,
  predictorOf,
} from "../../stats/survival/lasso-cox.ts";
import { COMPETING, EVENT } from "../../stats/survival/outcome.ts";
import { type Fit, FOLDS, sharesOf } from "./cross-validation.ts";

/** The path ends once so many penalties in a row have done no better. */
const PATIENCE = 4;

/** The penalties down to the one with the best cross-validated partial likelihood (Verweij and van Houwelingen 1993). */
function chosenPenalties(design: Design): number[] {
  const { outcomes, columns, kept } = design;
  const penalties = penaltiesOf(design);
  const dealt = { events: 0, others: 0 };
  const folds = outcomes.map(({ status }) => (status === EVENT ? dealt.events++ : dealt.others++) % FOLDS);
  const fits = Array.from({ length: FOLDS }, (_, held) => {
    const isIn = (_: unknown, i: number): boolean => folds[i] !== held;
    const rest = { outcomes: outcomes.filter(isIn), columns: columns.map((column) => column.filter(isIn)), kept };
    return { rest, isIn, path: lassoPath(rest, penalties) };
  });
  let best = { place: 0, likelihood: Number.NEGATIVE_INFINITY };
  for (let place = 0; place < penalties.length && place <= best.place + PATIENCE; place++) {
    const likelihood = fits.reduce((sum, { rest, isIn, path }) => {
      const predictor = predictorOf(columns, path.next().value ?? new Float64Array(0), outcomes.length);
      return sum + partialLikelihood(outcomes, predictor) - partialLikelihood(rest.outcomes, predictor.filter(isIn));
    }, 0);
    if (likelihood > best.likelihood) best = { place, likelihood };
  }
  return penalties.slice(0, best.place + 1);
}

/** The last `features` columns may be dropped. The score is the log hazard against the training patients' mean. */
export const coxFit =
  (features: number): Fit =>
  (training, horizon) => {
    const { scale, deviations } = scalerOf(training.map(({ x }) => x));
    const [rows, outcomes] = [training.map(({ x }) => scale(x)), training.map(({ outcome }) => outcome)];
    const columns = deviations.map((_, j) => Float64Array.from(rows, (row) => row[j] ?? 0));
    const design = { outcomes, columns, kept: columns.length - features };
    const path = [...lassoPath(design, chosenPenalties(design))];
    const beta = at(path, path.length - 1);
    const hazard = cumulativeHazard(outcomes, predictorOf(columns, beta, rows.length), horizon);
    const { complete, incidence } = sharesOf(training, horizon);
    // Where another event competes, this model's risk would be too high.
    const hasRisks = outcomes.every(({ status }) => status !== COMPETING);
    return (x) => {
      const score = inner(scale(x), [...beta]) || 0;
      const all = 1 - Math.exp(-hazard * Math.exp(score));
      const chance = { all, complete: expit(logit(all) + logit(complete) - logit(incidence)) };
      return { status: "ok", risk: score > 0 ? "high" : "low", score, chance: hasRisks ? chance : undefined };
    };
  };
