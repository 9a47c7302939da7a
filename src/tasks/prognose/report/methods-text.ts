import type { TaskContext } from "../../task.ts";
import { FOLDS } from "../cross-validation.ts";
import { EVENTS_PER_TERM } from "../evaluation/covariates.ts";
import { metricNames, nameOf } from "../options.ts";
import type { Plan } from "../plan.ts";

export const SPLIT_METHODS =
  "Where a model gave nearly every patient the same call, the patients were also split at its median score, as an exploratory analysis.";

const INTERVAL_METHODS =
  "The scores' 95% intervals are Wilson intervals at each one's effective sample size, from DeLong's variance for the AUC and the jackknife's for Harrell's C; balanced accuracy joins those of sensitivity and specificity by Newcombe's method.";

export function methodsOf(
  { options, horizon, endpoints, sets, systems, primary, metric }: Plan,
  { resamples }: TaskContext,
  described: readonly string[],
): string {
  const scored = endpoints.filter((endpoint) => endpoint.scored);
  const censoring = {
    weight: `Patients censored before the horizon were accounted for by inverse probability of censoring weights, from the Kaplan–Meier estimate. Paired differences use the standard error from ${resamples} bootstrap resamples in which the weights were estimated again. Complete cases were analysed too.`,
    drop: "Patients censored before the horizon were left out.",
    low: "Patients censored before the horizon were counted as having no event. Complete cases were analysed too.",
  }[options.censored];
  const isAllShown = sets.every(({ features, shown = features }) => shown.length === features.length);
  const hasCalls = systems.length > 0;
  const compared = [
    hasCalls && "Risk groups",
    options.data.group && `${hasCalls ? "the" : "The"} groups of ${options.data.group}`,
  ].filter(Boolean);
  const scoring = scored.length > 0 && [
    `${hasCalls ? "Calls and scores were evaluated" : "Survival was read"} at ${horizon.text}, a year being 365.25 days.`,
    ...(hasCalls ? [censoring, INTERVAL_METHODS] : []),
    ...scored.map(({ name, competing, including, censoring }) =>
      competing !== undefined
        ? `For ${name}, ${competing} was a competing event: curves are Aalen–Johansen estimates, and tests and hazard ratios are cause-specific.`
        : (including ?? censoring) !== undefined &&
          `For ${name}, ${including ?? censoring} ${including === undefined ? "censored" : "counted as an event"}.`,
    ),
    options.time.nonpositive !== "error" &&
      `Any time of zero or less was ${options.time.nonpositive === "zero" ? "taken as zero" : "left out"}.`,
    `${compared.join(" and ")} were compared by Kaplan–Meier curves with log-log bands, the log-rank test and Cox regression with Efron's rule for ties${options.adjust.length > 0 ? `, also adjusted for ${options.adjust.map(nameOf).join(", ")}` : ""}. Proportional hazards were checked by a score test, and follow-up was measured by reverse Kaplan–Meier.`,
    systems.some(({ source }) => source === "logistic") &&
      `The baseline was a ridge logistic regression (λ = 1) on the same variables and ${isAllShown ? "features" : "all of a set's features"}, fitted to complete cases under stratified ${FOLDS}-fold cross-validation, with mean imputation and scaling inside the folds.`,
    systems.some(({ source }) => source === "cox") &&
      `Another was a Cox regression under the same folds, with a lasso penalty on the features and a ridge (λ = 1) on the variables. The penalty was chosen by an inner ${FOLDS}-fold cross-validation of the partial likelihood, so no selection saw a held-out patient.`,
    systems.length > 0 &&
      "Net benefit at the horizon allowed for censoring, by the cumulative incidence among those who would be treated.",
    systems.some(({ role }) => role === "baseline") &&
      `What a call added to a baseline was judged by a Cox model that held the baseline's variables themselves, with a term for each grade and three-knot splines where there were ${EVENTS_PER_TERM} events for each term, or else with straight lines.`,
    options["risk-model"] &&
      "A Cox model that had been fitted elsewhere was applied unchanged, with a score above that of its own patients' mean as high risk. Its calibration slope is the coefficient of a Cox model on its score, and its observed risk is the Kaplan–Meier estimate.",
    options.baseline &&
      `${nameOf(options.baseline)} alone was a baseline too, with ${options.baseline.threshold} or ${options.baseline.reversed ? "less" : "more"} as high risk.`,
    options.recalibrate && `Scores were turned into risks by logistic regression under ${FOLDS}-fold cross-validation.`,
    primary
      ? `The primary comparison was ${primary.pair.map((i) => systems[i]?.name).join(" against ")} on ${metricNames[metric]} for ${endpoints[primary.endpoint]?.name}; all others were exploratory.`
      : "No comparison was planned, so the analysis is exploratory.",
    systems.length > 1 &&
      "Models were compared on the patients in both, by paired differences and by McNemar's exact test. P-values are two-sided, and are given raw and Holm-adjusted.",
  ];
  return [described, scoring].flat().filter(Boolean).join(" ");
}
