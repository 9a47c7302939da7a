import { fold } from "../../../core/words.ts";
import type { Design } from "./tally.ts";

/** Systems that are looked at together, by their places. */
export interface Family {
  readonly name: string;
  readonly members: readonly number[];
}

/** Each pool at each tier. With no pools in the study, all arms make one. */
export function poolsOf(design: Design): (Family & { readonly pool: string; readonly tier: number })[] {
  const { systems, options, setting } = design;
  const named = Object.entries(setting.pools);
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

export const OVER_TIERS = "/mean-of-tiers";

/** The families whose scores are averaged: each arm over its tiers, each pool, and each pool over the tiers. */
export function averagedFamilies(design: Design): Family[] {
  const pools = poolsOf(design);
  const overTiers = (families: readonly Family[]): Family[] => {
    const merged = new Map<string, number[]>();
    for (const { name, members } of design.options.tiers.length > 1 ? families : []) {
      const mean = name.replace(/\/tier-\d+$/, OVER_TIERS);
      if (mean !== name) merged.set(mean, [...(merged.get(mean) ?? []), ...members]);
    }
    return [...merged].map(([name, members]) => ({ name, members }));
  };
  const arms = design.systems.flatMap(({ name, role }, i) => (role === "column" ? [] : [{ name, members: [i] }]));
  return [...overTiers(arms), ...pools, ...overTiers(pools)];
}
