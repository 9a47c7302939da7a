import { at } from "../../../core/at.ts";
import type { DataOptions } from "../../../data/options.ts";
import type { Fate } from "../../../review/draws.ts";

/**
 * How an item's gold came about. `random` ones are a plain random sample. `extra` ones are random among the model's
 * positives, so they correct shares but would flatter scores. `picked` ones are scored, and correct no share.
 */
export type Role = "none" | "random" | "extra" | "picked";

export interface ExpertSample {
  /** Why the sample is taken to be random. `whole` is gold for every item. */
  readonly basis: "whole" | "recorded" | "stated" | "assumed" | "none";
  readonly roles: readonly Role[];
  /** Items with the same number had the same chance of being drawn. */
  readonly classes: readonly number[];
  /** Items that were drawn, and have no label. */
  readonly unlabelled: number;
  /** Whether a sheet on record was drawn from only some of these items. */
  readonly isPartial: boolean;
  /** Whether the labels lie too much at one end of the file to be random, as when an expert starts at the top and stops. */
  readonly isLopsided: boolean;
}

export interface Candidate {
  readonly hasGold: boolean;
  readonly fates: readonly Fate[] | undefined;
}

/** A random sample is as far from the middle once in a thousand times. */
const UNLIKELY_Z = 3.29;

/** Wilcoxon's rank-sum test of the places of those that have gold. */
function isLopsided(offered: readonly Candidate[]): boolean {
  const { length } = offered;
  const offCentre = offered.flatMap(({ hasGold }, place) => (hasGold ? place - (length - 1) / 2 : []));
  const variance = (offCentre.length * (length - offCentre.length) * (length + 1)) / 12;
  return Math.abs(offCentre.reduce((sum, own) => sum + own, 0)) > UNLIKELY_Z * Math.sqrt(variance);
}

export function expertSample(items: readonly Candidate[], stated: DataOptions["gold-sample"]): ExpertSample {
  const draws = [...(items.find(({ fates }) => fates)?.fates?.keys() ?? [])];
  const whole = draws.filter((draw) => items.every(({ fates }) => (fates?.[draw] ?? "missed") !== "missed"));
  const isPartial = whole.length < draws.length;
  const oversamples = whole.filter((draw) => items.some(({ fates }) => fates?.[draw] === "outside"));
  // A sheet of all the items draws nothing, so which of them were labelled is not on record.
  const takesAll = (draw: number): boolean => items.every(({ fates }) => fates?.[draw] === "drawn");
  // Labels that were oversampled before it can't be assumed to be random, so then only the earlier draws count.
  const sound = oversamples.length > 0 ? whole.filter((draw) => !takesAll(draw)) : whole;
  const isOfAll = sound.some(takesAll);
  function uniform(basis: ExpertSample["basis"], role: Role): ExpertSample {
    const roles = items.map(({ hasGold }) => (hasGold ? role : "none"));
    const classes = items.map(() => 0);
    return { basis, roles, classes, unlabelled: 0, isPartial, isLopsided: basis === "assumed" && isLopsided(items) };
  }
  if (items.every(({ hasGold }) => hasGold)) return uniform("whole", "random");
  if (stated === "picked" || !items.some(({ hasGold }) => hasGold)) return uniform("none", "picked");
  if ((sound.length === 0 || isOfAll) && stated === "random") return uniform("stated", "random");
  if (draws.length === 0 || isOfAll) return uniform("assumed", "random");

  const drawnBy = ({ fates }: Candidate): number[] => sound.filter((draw) => fates?.[draw] === "drawn");
  const roles = items.map((item): Role => {
    if (!item.hasGold) return "none";
    const own = drawnBy(item);
    return own.length === 0 ? "picked" : own.every((draw) => oversamples.includes(draw)) ? "extra" : "random";
  });
  const classOf = ({ fates = [] }: Candidate): number =>
    oversamples.reduce((key, draw) => 2 * key + Number(at(fates, draw) !== "outside"), 0);
  const drawn = items.filter((item) => drawnBy(item).length > 0);
  return {
    basis: roles.includes("random") ? "recorded" : "none",
    roles,
    classes: items.map(classOf),
    unlabelled: drawn.filter(({ hasGold }) => !hasGold).length,
    isPartial,
    isLopsided: isLopsided(drawn),
  };
}
