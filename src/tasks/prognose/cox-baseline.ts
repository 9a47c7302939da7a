// The baseline for many features. Scaling, the penalty and so the selection all come from the training patients alone.
import { at } from "../../core/at.ts";
import { inner, scalerOf } from "../../stats/linear.ts";
import { expit, logit } from "../../stats/logistic.ts";
import { chosenPenalties, cumulativeHazard, lassoPath, predictorOf } from "../../stats/survival/lasso-cox.ts";
import { COMPETING } from "../../stats/survival/outcome.ts";
import { type Fit, sharesOf } from "./cross-validation.ts";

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
