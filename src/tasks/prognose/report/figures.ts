import { at } from "../../../core/at.ts";
import {
  type CalibrationBlock,
  type CurvesBlock,
  type Estimate,
  estimateText,
  type HeatMapBlock,
  pText,
} from "../../../core/evaluation.ts";
import { incidence, stepAt } from "../../../stats/survival/curves.ts";
import { atRiskAt } from "../../../stats/survival/outcome.ts";
import type { Member, Sample } from "../evaluation/sample.ts";
import { competes, withRisk } from "../evaluation/sample.ts";
import { curveOf } from "../evaluation/survival.ts";
import { UNITS } from "../options.ts";
import { RISKS } from "../types.ts";

const MOST_TICKS = 10;
const CALIBRATION_GROUPS = 5;

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

const pClause = (p: Estimate): string => `p = ${pText(p)}`.replace("= <", "< ");

/** Round times from 0, up to the last. */
function ticksTo(end: number, inMonths: boolean): number[] {
  const steps = inMonths ? [1, 2, 3, 6, 12, 24, 60] : [0.25, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000];
  const step = steps.find((size) => end / size <= MOST_TICKS) ?? Math.ceil(end / MOST_TICKS);
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, i) => i * step);
}

export function curves(sample: Sample, system: number, folded: boolean): CurvesBlock {
  const { horizon, origin } = sample.plan;
  const { name, words, competing } = sample.endpoint;
  const members = sample.inAll(system);
  const length = UNITS[horizon.unit];
  const end = members.reduce((most, { outcome }) => Math.max(most, outcome.time), horizon.days) / length;
  const ticks = ticksTo(end, horizon.unit === "months");
  const ratio = sample.estimate(system, "hazard_ratio");
  const test = sample.estimate(system, "logrank_p");
  const kind =
    competing === undefined ? "Kaplan–Meier curves" : `Aalen–Johansen curves, in which ${competing} competes,`;
  return {
    kind: "curves",
    name: `curves-${name}-${sample.nameOf(system)}`,
    title: `${capital(name)}, by the risk that ${sample.nameOf(system)} gave`,
    caption: `${kind} with 95% bands. Ticks mark censoring, and the dotted line the horizon.`,
    folded,
    x: `${capital(horizon.unit)} from ${origin}`,
    y: competes(sample)
      ? `Cumulative incidence of ${words}`
      : words === "death"
        ? "Overall survival"
        : `Free of ${words}`,
    start: competes(sample) ? 0 : 1,
    ticks,
    end,
    horizon: horizon.days / length,
    notes: [
      ...(ratio.defined ? [`${competes(sample) ? "Cause-specific HR" : "HR"} ${estimateText(ratio)}`] : []),
      ...(test.defined ? [`Log-rank ${pClause(test)}`] : []),
    ],
    series: RISKS.map((risk) => {
      const own = withRisk(members, system, risk);
      const outcomes = own.map(({ outcome }) => outcome);
      return {
        label: `${capital(risk)} risk`,
        steps: curveOf(sample, own).map((step) => ({ ...step, time: step.time / length })),
        atRisk: ticks.map((tick) => atRiskAt(outcomes, tick * length)),
      };
    }),
  };
}

/** Undefined for a system that gives no risks. */
export function calibration(sample: Sample, system: number, folded: boolean): CalibrationBlock | undefined {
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
    return observed.defined ? [{ predicted, ...observed }] : [];
  });
  return {
    kind: "calibration",
    name: `calibration-${sample.endpoint.name}-${sample.nameOf(system)}`,
    title: `Calibration of ${sample.nameOf(system)} for ${sample.endpoint.name}`,
    caption:
      "Patients in fifths of their risk, against the fifth's cumulative incidence at the horizon, with 95% intervals. A fifth that nobody was followed so long in is left out.",
    folded,
    x: `Predicted risk at ${horizon.text}`,
    y: `Observed risk at ${horizon.text}`,
    points,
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
      "P-values for whether two arms' calls are right equally often, among the patients whose class is known. Those below 0.05 are shaded.",
    rows: rows.map((i) => sample.nameOf(i)),
    columns: columns.map((i) => sample.nameOf(i)),
    cells: rows.map((a) => columns.map((b) => cell(a, b))),
  };
}
