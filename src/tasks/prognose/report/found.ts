// What a prognosis found, in plain sentences.
import { at } from "../../../core/at.ts";
import type { BarsBlock } from "../../../core/blocks.ts";
import { estimateText, pClause, shareText } from "../../../core/estimate.ts";
import type { Metric } from "../../../core/evaluation.ts";
import { counted } from "../../../core/words.ts";
import { contenders } from "../../../scoring/comparison.ts";
import { competes, type Sample } from "../evaluation/sample.ts";
import { RISKS } from "../types.ts";
import { bestArm, eligible } from "./verdict.ts";
import { atHorizon } from "./words.ts";

/** The arm whose risk groups a report opens with: the planned one, the best, or else the first. */
export function leadOf(sample: Sample): number | undefined {
  const { primary, systems } = sample.plan;
  const arms = contenders(sample.plan).filter((i) => sample.systems.includes(i));
  const planned = primary?.pair.find((i) => arms.includes(i));
  return planned ?? bestArm(sample) ?? arms[0] ?? sample.systems.find((i) => at(systems, i).source === "column");
}

export function cohortFound(sample: Sample): string {
  const { metric, heading } = atHorizon(sample);
  const share = sample.estimate(undefined, metric);
  const [patients, events] = [sample.members.length, sample.value(undefined, "events")];
  const happened = sample.endpoint.words === "death" ? "died" : `had ${sample.endpoint.words}`;
  return `Of ${counted(patients, "patient")}, ${events} ${happened}.${share.defined ? ` ${heading} was ${shareText(share)}.` : ""}`;
}

export function callsFound(sample: Sample, system: number): string {
  const isBestOf = sample.plan.primary === undefined ? eligible(sample).length : 1;
  const { metric, heading } = atHorizon(sample);
  const [high, all] = [sample.value(system, "patients", { label: "high" }), sample.value(system, "patients")];
  const [ofHigh, ofLow] = RISKS.map((label) => sample.estimate(system, metric, { label }));
  const [ratio, test] = [sample.estimate(system, "hazard_ratio"), sample.estimate(system, "logrank_p")];
  return [
    `${sample.nameOf(system)}${isBestOf > 1 ? `, the best of ${isBestOf} models,` : ""} called ${high} of ${counted(all, "patient")} high risk for ${sample.endpoint.words}.`,
    ofHigh?.defined &&
      ofLow?.defined &&
      `${heading} was ${shareText(ofHigh)} among them, and ${shareText(ofLow)} among the rest.`,
    ratio.defined &&
      `The ${competes(sample) ? "cause-specific " : ""}hazard ratio is ${estimateText(ratio)}${test.defined ? `, with log-rank ${pClause(test)}` : ""}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const highRates = (shares: readonly Metric[]): Metric[] =>
  shares.filter(({ metric, n }) => metric === "high_rate" && n > 0);

/** With no outcomes, there are only the calls to count. */
export function sharesFound(shares: readonly Metric[]): string[] {
  return highRates(shares)
    .filter(({ arm }, _, [first]) => arm === first?.arm)
    .map(
      ({ arm, endpoint, estimate, n }) =>
        `${arm} called ${estimate.defined ? Math.round(estimate.value * n) : 0} of ${counted(n, "patient")} high risk for ${endpoint}.`,
    );
}

export function shareBars(shares: readonly Metric[]): BarsBlock | undefined {
  const bars = highRates(shares).map(({ arm, endpoint, estimate }) => ({
    label: `${endpoint}: ${arm}`,
    estimate,
    series: 0,
  }));
  const caption = "Lines are 95% intervals.";
  return bars.length > 0
    ? {
        kind: "bars",
        name: "high-risk",
        title: "Patients called high risk",
        caption,
        axis: "Share of the patients",
        percent: true,
        bars,
      }
    : undefined;
}
