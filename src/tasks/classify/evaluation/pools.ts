import { fold } from "../../../core/words.ts";
import type { Design } from "./coded-labels.ts";

/** Systems that are looked at together, by their places. */
export interface Family {
  readonly name: string;
  readonly members: readonly number[];
}

/** Each pool at each tier. With no pools in the study, all arms make one. */
export function poolsOf(design: Design): (Family & { readonly pool: string; readonly tier: number })[] {
  const { systems, options, context } = design;
  const named = Object.entries(context.pools);
  const pools: [string, readonly string[] | undefined][] = named.length > 0 ? named : [["all", undefined]];
  return pools.flatMap(([pool, models]) =>
    options.tiers.flatMap((tier) => {
      const members = systems.flatMap((system, i) => {
        const member = fold(system.role === "model" ? system.arm.model : system.name);
        const inPool = system.role !== "baseline" && (models?.some((model) => fold(model) === member) ?? true);
        return inPool && system.tier === tier ? [i] : [];
      });
      const name = `pool:${pool}${options.tiers.length > 1 ? `/tier-${tier}` : ""}`;
      return members.length > (models ? 0 : 1) ? [{ name, pool, tier, members }] : [];
    }),
  );
}

const TIER = /\/tier-\d+$/;
export const withoutTier = (name: string): string => name.replace(TIER, "");
export const OVER_TIERS = "/mean-of-tiers";

/** Joins families whose names differ only by their tier. */
function overTiers(families: readonly Family[]): Family[] {
  const tiered = families.filter(({ name }) => TIER.test(name));
  const meanOf = ({ name }: Family): string => name.replace(TIER, OVER_TIERS);
  return [...new Set(tiered.map(meanOf))].map((name) => ({
    name,
    members: tiered.filter((family) => meanOf(family) === name).flatMap(({ members }) => members),
  }));
}

/** The families whose scores are averaged: each arm over its tiers, each pool, and each pool over the tiers. */
export function averagedFamilies(design: Design): Family[] {
  const pools = poolsOf(design);
  const arms = design.systems.flatMap(({ name, role }, i) => (role === "column" ? [] : [{ name, members: [i] }]));
  return design.options.tiers.length > 1 ? [...overTiers(arms), ...pools, ...overTiers(pools)] : pools;
}
