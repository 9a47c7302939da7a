import { at } from "../../../core/at.ts";
import type { BarsBlock, Cell, Section, TableBlock } from "../../../core/blocks.ts";
import { decimal, pText } from "../../../core/estimate.ts";
import { capital } from "../../../core/words.ts";
import { FEWEST_SHOWN } from "../../../scoring/blocks.ts";
import type { TaskContext } from "../../task.ts";
import { FOLD_NOISE, isThin, type JudgedPair, RULES } from "../evaluation/discrimination.ts";
import { adjustmentText, rivalsOf } from "../evaluation/hazard-ratios.ts";
import type { Sample } from "../evaluation/sample.ts";
import { competes } from "../evaluation/sample.ts";
import { metricNames } from "../options.ts";
import { RISKS } from "../types.ts";
import { calibration, curves, decisionCurves, mcnemarMap, roc } from "./figures.ts";
import { atHorizon, dashed } from "./words.ts";

const MOST_OPEN_CURVES = 4;
const MOST_GROUPS = 40;

const pOf = (p: number | undefined): string => (p === undefined ? "–" : pText({ defined: true, value: p }));

function scoreTable(sample: Sample, suffix: "" | "_complete"): TableBlock {
  const { horizon, options } = sample.plan;
  const metrics = ["auc", "balanced_accuracy", "sensitivity", "specificity"];
  const rule = suffix ? "drop" : options.censored;
  const reasons = new Set(
    sample.systems.flatMap((i) =>
      metrics
        .flatMap((metric) => sample.find(i, metric + suffix)?.estimate ?? [])
        .flatMap((own) => (own.defined ? [] : [own.reason])),
    ),
  );
  return {
    kind: "table",
    title: `${suffix ? "Complete cases" : "Scores"} at ${horizon.text}`,
    caption: [
      `${RULES[rule]} Brackets hold 95% intervals.`,
      suffix ? "" : "Balanced accuracy is the AUC of the high or low calls.",
      isThin(sample.members, horizon.days)
        ? "Few patients were followed past the horizon, so these figures are unreliable."
        : "",
      ...[...reasons].map((reason) => `A dash: ${reason}`),
    ].join(" "),
    head: ["Model", "Event / none / censored", "AUC", "Balanced accuracy", "Sensitivity", "Specificity"],
    rows: sample.systems.map((i) => [
      sample.nameOf(i),
      ["events_by_horizon", "no_event_by_horizon", "censored_before_horizon"]
        .map((metric) => sample.value(i, metric))
        .join(" / "),
      ...metrics.map((metric) => dashed(sample.estimate(i, metric + suffix))),
    ]),
  };
}

/** What a call means for a patient. */
function callTable(sample: Sample): TableBlock {
  const { metric, heading } = atHorizon(sample);
  const share = (i: number, name: string, label?: string): Cell => {
    const estimate = sample.estimate(i, name, { label });
    return estimate.defined ? { share: estimate } : "–";
  };
  return {
    kind: "table",
    title: `What a call means for ${sample.endpoint.name}`,
    caption: `${heading} in each risk group, with 95% intervals. The positive predictive value is the share of high-risk patients who had the event by then, and the negative that of low-risk patients who didn't. ${RULES[sample.plan.options.censored]} Both hold only where the event is as common as here.`,
    head: [
      "Model",
      ...RISKS.map((risk) => `${competes(sample) ? "Incidence" : "Survival"}, ${risk} risk`),
      "Positive predictive value",
      "Negative predictive value",
    ],
    rows: sample.systems.map((i) => [
      sample.nameOf(i),
      ...RISKS.map((risk) => share(i, metric, risk)),
      share(i, "ppv"),
      share(i, "npv"),
    ]),
  };
}

function brierTable(sample: Sample): TableBlock[] {
  const rows = sample.systems
    .filter((i) => sample.find(i, "brier"))
    .map((i) => [sample.nameOf(i), sample.estimate(i, "brier"), sample.estimate(i, "brier_complete")]);
  const caption = "Lower is better. Only risks have one, and a model's score is not a risk unless it is recalibrated.";
  return rows.length > 0
    ? [{ kind: "table", title: "Brier scores", caption, head: ["Model", "Brier score", "In complete cases"], rows }]
    : [];
}

function differenceTable(sample: Sample, pairs: readonly JudgedPair[]): TableBlock {
  return {
    kind: "table",
    title: "Paired differences",
    caption: `Each is on the patients who are scored by both. Holm's adjustment covers these comparisons for all endpoints together. A dash means that a class is too small, or that the two never differ. The verdict ignores a difference from a fitted baseline of under ${FOLD_NOISE}, which other folds could undo.`,
    folded: pairs.length > 15,
    head: ["Model", "Against", "Patients", "Score", "Difference", "p / Holm p"],
    rows: pairs.map(({ a, b, planned, n, metric, difference, p, adjusted }) => [
      sample.nameOf(a) + (planned ? " (planned)" : ""),
      sample.nameOf(b),
      n,
      metricNames[metric],
      difference,
      p === undefined ? "–" : `${pOf(p)} / ${pOf(adjusted)}`,
    ]),
  };
}

function survivalTables(sample: Sample): TableBlock[] {
  const { adjust } = sample.plan.options;
  const ratio = competes(sample) ? "Cause-specific hazard ratio" : "Hazard ratio";
  const group = (i: number, label: string): string =>
    `${sample.value(i, "events", { label })} of ${sample.value(i, "patients", { label })}`;
  const fit = (i: number, metric: string, versus?: string): Cell[] => [
    sample.estimate(i, `hazard_ratio${metric}`, { versus }),
    pText(sample.estimate(i, `hazard_ratio${metric}_p`, { versus })),
    pText(sample.estimate(i, `proportional_hazards${metric}_p`, { versus })),
  ];
  const adjusted = sample.systems.flatMap((i) => [
    ...(adjust.length > 0 ? [{ i, versus: undefined, by: adjustmentText(sample) }] : []),
    ...rivalsOf(sample, i).map((rival) => ({
      i,
      versus: sample.nameOf(rival),
      by: adjustmentText(sample, rival),
    })),
  ]);
  const penalties = new Set(
    adjusted.flatMap(({ i, versus, by }) => {
      const own = sample.estimate(i, "hazard_ratio_adjusted", { versus });
      return own.defined && own.note ? `For ${by}: ${own.note}` : [];
    }),
  );
  const tables: TableBlock[] = [
    {
      kind: "table",
      title: "High against low risk, over all of follow-up",
      caption:
        "PH p tests proportional hazards: below 0.05, the ratio changes over time and is only an average. Harrell's C is of the scores, where a model has any.",
      head: ["Model", "Events, high", "Events, low", "Log-rank p", ratio, "Wald p", "PH p", "Harrell's C"],
      rows: sample.systems.map((i) => [
        sample.nameOf(i),
        group(i, "high"),
        group(i, "low"),
        pText(sample.estimate(i, "logrank_p")),
        ...fit(i, ""),
        sample.estimate(i, "c_index"),
      ]),
    },
    {
      kind: "table",
      title: "The same, adjusted",
      caption: [
        "A ratio that stays above 1 shows what a call adds.",
        ...(adjust.length > 0
          ? ["Patients with an unknown covariate are left out of the adjustment that you named."]
          : []),
        ...penalties,
      ].join(" "),
      head: ["Model", "Adjusted for", "Patients", ratio, "Wald p", "PH p"],
      rows: adjusted.map(({ i, versus, by }) => [
        sample.nameOf(i),
        by,
        sample.find(i, "hazard_ratio_adjusted", { versus })?.n ?? 0,
        ...fit(i, "_adjusted", versus),
      ]),
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}

function groupTable(sample: Sample): TableBlock[] {
  const groups = [...new Set(sample.members.flatMap(({ group }) => group ?? []))].sort().slice(0, MOST_GROUPS);
  const rows = groups.flatMap((group) =>
    sample.systems.flatMap((i) => {
      const n = sample.find(i, "auc", { group })?.n;
      const scores = ["auc", "balanced_accuracy"].map((metric) => dashed(sample.estimate(i, metric, { group })));
      return n === undefined || n < FEWEST_SHOWN ? [] : [[group, sample.nameOf(i), n, ...scores]];
    }),
  );
  const head = ["Group", "Model", "Patients", "AUC", "Balanced accuracy"];
  const caption = `Up to ${MOST_GROUPS} groups of at least ${FEWEST_SHOWN} patients. metrics.csv has all.`;
  return rows.length > 0 ? [{ kind: "table", title: "Scores by group", caption, head, rows }] : [];
}

export function scoreBars(sample: Sample): BarsBlock {
  const { systems, plan, endpoint } = sample;
  const metric = systems.every((i) => sample.estimate(i, plan.metric).defined) ? plan.metric : "balanced_accuracy";
  return {
    kind: "bars",
    name: `scores-${endpoint.name}`,
    title: `How well each model foretells ${endpoint.name}: ${metricNames[metric]}`,
    caption: "Lines are 95% intervals, and 0.5 is chance. Grey bars are baselines, which use no language model.",
    axis: `${capital(metricNames[metric])} at ${plan.horizon.text}`,
    bars: systems.map((i) => ({
      label: sample.nameOf(i),
      estimate: sample.estimate(i, metric),
      series: at(plan.systems, i).role === "baseline" ? undefined : 0,
    })),
  };
}

export function endpointSections(
  sample: Sample,
  pairs: readonly JudgedPair[],
  best: number | undefined,
  context: TaskContext,
): Section[] {
  const { systems, plan, endpoint } = sample;
  const isBaseline = (i: number): boolean => at(plan.systems, i).role === "baseline";
  const many = systems.filter((i) => !isBaseline(i)).length > MOST_OPEN_CURVES;
  const isFolded = (i: number): boolean => isBaseline(i) || (many && i !== best);
  const atOneTime = [
    scoreBars(sample),
    callTable(sample),
    ...roc(sample, context),
    ...decisionCurves(sample),
    scoreTable(sample, ""),
    ...(plan.options.censored === "drop" ? [] : [{ ...scoreTable(sample, "_complete"), folded: true }]),
    ...(pairs.length > 0
      ? [
          differenceTable(sample, pairs),
          ...(["mcnemar_p", "mcnemar_p_holm"] as const).map((metric) => ({
            ...mcnemarMap(sample, metric),
            folded: true,
          })),
        ]
      : []),
    ...groupTable(sample),
    ...brierTable(sample),
    ...systems.flatMap((i) => calibration(sample, i, isFolded(i)) ?? []),
  ];
  const overTime = [...survivalTables(sample), ...systems.map((i) => curves(sample, i, isFolded(i)))];
  return systems.length === 0 || sample.members.length < FEWEST_SHOWN
    ? []
    : [
        { title: `${capital(endpoint.name)} at ${plan.horizon.text}`, blocks: atOneTime },
        { title: `${capital(endpoint.name)} over time`, blocks: overTime },
      ];
}

export function splitSection(split: Sample): Section {
  const text = `The model gave nearly everyone the same call, so here the patients with a score above its median (${decimal(split.value(0, "median_score"), 3)}) count as high risk. That cut belongs to this cohort, and was not planned.`;
  return {
    title: `${capital(split.endpoint.name)}: ${split.nameOf(0)}`,
    blocks: [{ kind: "text", text }, scoreTable(split, ""), ...survivalTables(split), curves(split, 0, false)],
  };
}
