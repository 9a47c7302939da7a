// Decision curves: what acting on a system's answers would gain.
import type { Estimate } from "../../../core/estimate.ts";
import { netBenefit } from "../../../stats/survival/net-benefit.ts";
import { highsOf, lacking, type Member, type Sample } from "./sample.ts";

const THRESHOLDS = Array.from({ length: 19 }, (_, i) => (i + 1) / 20);

/** A score is no risk, so a system with no risks treats those whom it calls high. With no system, all are treated. */
export function benefitOf(
  { plan }: Sample,
  members: readonly Member[],
  system?: number,
): (threshold: number) => number | undefined {
  const outcomes = members.map(({ outcome }) => outcome);
  const chances = members.flatMap(({ calls }) => (system === undefined ? 1 : (calls[system]?.chance?.all ?? [])));
  const risks = chances.length === members.length ? chances : highsOf(members, system ?? 0);
  return (threshold) => netBenefit(outcomes, risks, threshold, plan.horizon.days);
}

export function addNetBenefits(sample: Sample): void {
  for (const system of sample.systems.length > 0 ? [undefined, ...sample.systems] : []) {
    const members = system === undefined ? sample.members : sample.inAll(system);
    const benefit = benefitOf(sample, members, system);
    for (const threshold of THRESHOLDS) {
      const value: Estimate | number =
        benefit(threshold) ?? lacking("Nobody who would be treated was followed to the horizon.");
      const note = system === undefined ? "Of treating everyone." : undefined;
      sample.add(system, "net_benefit", value, members.length, { label: String(threshold), note });
    }
  }
}
