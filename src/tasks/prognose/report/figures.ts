import { at } from "../../../core/at.ts";
import type { CurvesBlock, HeatMapBlock, LinesBlock } from "../../../core/blocks.ts";
import { estimateText, pClause, pText } from "../../../core/estimate.ts";
import { capital } from "../../../core/words.ts";
import { incidence, stepAt } from "../../../stats/survival/curves.ts";
import { atRiskAt } from "../../../stats/survival/outcome.ts";
import type { TaskContext } from "../../task.ts";
import { scorerOf } from "../evaluation/at-horizon.ts";
import { benefitOf } from "../evaluation/decisions.ts";
import { RULES } from "../evaluation/discrimination.ts";
import type { Member, Sample } from "../evaluation/sample.ts";
import { competes, withRisk } from "../evaluation/sample.ts";
import { curveOf } from "../evaluation/survival.ts";
import { UNITS } from "../options.ts";
import { RISKS } from "../types.ts";
import { curveName } from "./words.ts";

const [MOST_TICKS, MOST_ROCS] = [10, 6];

/** More bands than this would hide each other. */
const MOST_BANDS = 2;

const CALIBRATION_GROUPS = 5;

/** Round times from 0, up to the last. */
function ticksTo(end: number, inMonths: boolean): number[] {
  const steps = inMonths ? [1, 2, 3, 6, 12, 24, 60] : [0.25, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000];
  const step = steps.find((size) => end / size <= MOST_TICKS) ?? Math.ceil(end / MOST_TICKS);
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, i) => i * step);
}

interface Curves {
  readonly name: string;
  readonly title: string;
  readonly remark?: string;
  readonly notes: readonly string[];
  readonly groups: readonly { readonly label: string; readonly members: readonly Member[]; readonly style?: number }[];
}

export function curvesOf(sample: Sample, { groups, remark = "", ...about }: Curves): CurvesBlock {
  const { horizon, origin } = sample.plan;
  const { competing } = sample.endpoint;
  const length = UNITS[horizon.unit];
  const end =
    groups.flatMap(({ members }) => members).reduce((most, { outcome }) => Math.max(most, outcome.time), horizon.days) /
    length;
  const ticks = ticksTo(end, horizon.unit === "months");
  const kind =
    competing === undefined ? "Kaplan–Meier curves" : `Aalen–Johansen curves, in which ${competing} competes`;
  const banded = groups.length <= MOST_BANDS;
  return {
    kind: "curves",
    ...about,
    caption: `${kind}${banded ? ", with 95% bands" : ""}. Ticks mark censoring, and the dotted line ${horizon.text}.${remark}`,
    x: `${capital(horizon.unit)} from ${origin}`,
    y: capital(curveName(sample)),
    start: competes(sample) ? 0 : 1,
    ticks,
    end,
    horizon: horizon.days / length,
    banded,
    series: groups.map(({ members, ...group }) => {
      const outcomes = members.map(({ outcome }) => outcome);
      return {
        ...group,
        steps: curveOf(sample, members).map((step) => ({ ...step, time: step.time / length })),
        atRisk: ticks.map((tick) => atRiskAt(outcomes, tick * length)),
      };
    }),
  };
}

export function curves(sample: Sample, system: number, folded: boolean): CurvesBlock {
  const { name } = sample.endpoint;
  const ratio = sample.estimate(system, "hazard_ratio");
  const test = sample.estimate(system, "logrank_p");
  const figure = curvesOf(sample, {
    name: `curves-${name}-${sample.nameOf(system)}`,
    title: `${capital(curveName(sample))}, by the risk that ${sample.nameOf(system)} gave`,
    notes: [
      ...(ratio.defined ? [`${competes(sample) ? "Cause-specific HR" : "HR"} ${estimateText(ratio)}`] : []),
      ...(test.defined ? [`Log-rank ${pClause(test)}`] : []),
    ],
    groups: RISKS.map((risk) => ({
      label: `${capital(risk)} risk`,
      members: withRisk(sample.inAll(system), system, risk),
      style: Number(risk === "high"),
    })),
  });
  return { ...figure, folded };
}

/** The systems with the highest AUC, if there are many, in their own order. */
function bestOf(sample: Sample): number[] {
  const areaOf = (i: number): number => sample.value(i, "auc") || sample.value(i, "balanced_accuracy") || 0;
  const best = sample.systems.toSorted((a, b) => areaOf(b) - areaOf(a)).slice(0, MOST_ROCS);
  return sample.systems.filter((i) => best.includes(i));
}

export function decisionCurves(sample: Sample): LinesBlock[] {
  const { horizon, systems } = sample.plan;
  const best = bestOf(sample);
  const members = sample.inAll(...best);
  const rate = benefitOf(sample, members)(0);
  if (!rate) return [];
  const [last, floor] = [Math.min(90, 10 * Math.ceil(20 * rate) + 10), -rate / 5];
  const thresholds = Array.from({ length: last }, (_, i) => (i + 1) / 100);
  function pointsOf(system?: number): { x: number; value: number }[] {
    const values = thresholds.map(benefitOf(sample, members, system));
    const end = values.findIndex((value) => value === undefined || value < floor);
    return values.slice(0, end < 0 ? undefined : end).map((value = 0, i) => ({ x: at(thresholds, i), value }));
  }
  const series = [
    ...best.map((i) => ({ label: sample.nameOf(i), points: pointsOf(i) })),
    { label: "Treat everyone", quiet: true, points: pointsOf() },
    { label: "Treat nobody", quiet: true, points: [0, last / 100].map((x) => ({ x, value: 0 })) },
  ];
  const figure: LinesBlock = {
    kind: "lines",
    name: `decision-curves-${sample.endpoint.name}`,
    title: `Decision curves for ${sample.endpoint.name} at ${horizon.text}`,
    caption: `At the risk from which you would act, a model is of use where its line is above both grey ones. One that gives no risks treats those whom it calls high. The curves are of ${members.length} patients, allow for censoring, and have no intervals. A line ends where it leaves the plot, or where nobody treated was followed that long.${best.length < systems.length ? ` At most the best ${MOST_ROCS} are drawn.` : ""}`,
    x: { label: "Risk from which a patient would be treated", domain: [0, last / 100], percent: true },
    y: { label: "Net benefit", domain: [floor, 1.1 * rate] },
    series: series.filter(({ points }) => points.length > 0),
  };
  return [figure];
}

export function roc(sample: Sample, context: TaskContext): LinesBlock[] {
  const { horizon, options, systems } = sample.plan;
  const best = bestOf(sample);
  const series = best
    .map((i) => ({
      label: sample.nameOf(i),
      quiet: at(systems, i).role === "baseline",
      points: scorerOf(sample.inAll(i), horizon.days, options.censored, context)
        .roc(i)
        .map(({ sensitivity, specificity }) => ({ x: 1 - specificity, value: sensitivity })),
    }))
    .filter(({ points }) => points.length > 0);
  const figure: LinesBlock = {
    kind: "lines",
    name: `roc-${sample.endpoint.name}`,
    title: `ROC curves for ${sample.endpoint.name} at ${horizon.text}`,
    caption: `${RULES[options.censored]} The diagonal is chance. Calls with no scores make a single corner.${best.length < sample.systems.length ? ` The best ${MOST_ROCS} are drawn.` : ""}`,
    x: { label: "1 − specificity", domain: [0, 1] },
    y: { label: "Sensitivity", domain: [0, 1] },
    diagonal: true,
    series,
  };
  return series.length > 0 ? [figure] : [];
}

/** Undefined for a system that gives no risks. */
export function calibration(sample: Sample, system: number, folded: boolean): LinesBlock | undefined {
  const { horizon } = sample.plan;
  const riskOf = ({ calls }: Member): number => calls[system]?.chance?.all ?? Number.NaN;
  const members = sample.inAll(system).sort((a, b) => riskOf(a) - riskOf(b));
  if (members.some((member) => Number.isNaN(riskOf(member)))) return undefined;
  // Patients with the same risk stay together.
  const cuts = Array.from({ length: CALIBRATION_GROUPS }, (_, i) =>
    riskOf(at(members, Math.floor((i * members.length) / CALIBRATION_GROUPS))),
  );
  const points = [...new Set(cuts)].flatMap((cut, i, all) => {
    const own = members.filter((member) => riskOf(member) >= cut && riskOf(member) < (all[i + 1] ?? 2));
    const observed = stepAt(incidence(own.map(({ outcome }) => outcome)), horizon.days, 0);
    const predicted = own.reduce((sum, member) => sum + riskOf(member), 0) / own.length;
    return observed.defined ? [{ x: predicted, ...observed }] : [];
  });
  return {
    kind: "lines",
    name: `calibration-${sample.endpoint.name}-${sample.nameOf(system)}`,
    title: `Calibration of ${sample.nameOf(system)} for ${sample.endpoint.name}`,
    caption:
      "Patients in fifths of their risk, against the fifth's cumulative incidence at the horizon, with 95% intervals. A fifth that nobody was followed so long in is left out.",
    folded,
    x: { label: `Predicted risk at ${horizon.text}`, domain: [0, 1] },
    y: { label: `Observed risk at ${horizon.text}`, domain: [0, 1] },
    diagonal: true,
    series: [{ label: sample.nameOf(system), dotted: true, points }],
  };
}

export function mcnemarMap(sample: Sample, metric: "mcnemar_p" | "mcnemar_p_holm"): HeatMapBlock {
  const { systems } = sample;
  const [rows, columns] = [systems.slice(1), systems.slice(0, -1)];
  const cell = (a: number, b: number): HeatMapBlock["cells"][number][number] => {
    const p = (
      sample.find(a, metric, { versus: sample.nameOf(b) }) ?? sample.find(b, metric, { versus: sample.nameOf(a) })
    )?.estimate;
    return p?.defined && b < a
      ? { shade: p.value < 0.05 ? Math.min(1, -Math.log10(p.value) / 3) : 0, text: pText(p) }
      : undefined;
  };
  const adjusted = metric === "mcnemar_p_holm";
  return {
    kind: "heat-map",
    name: `mcnemar-${sample.endpoint.name}${adjusted ? "-holm" : ""}`,
    title: `McNemar's exact test for ${sample.endpoint.name}, ${adjusted ? "Holm-adjusted over these pairs" : "not adjusted"}`,
    caption:
      "P-values for whether two models' calls are right equally often, among the patients whose class is known. Those below 0.05 are shaded.",
    rows: rows.map((i) => sample.nameOf(i)),
    columns: columns.map((i) => sample.nameOf(i)),
    cells: rows.map((a) => columns.map((b) => cell(a, b))),
  };
}
