// The years of a corpus, and runs of them that hold enough of the expert's sample for a share.
import { at } from "../../../core/at.ts";
import { BLANK_GROUP } from "../../../core/item.ts";
import type { CodedLabels } from "./coded-labels.ts";

/** With fewer labels than this, a share is often 0% or 100%, whatever the truth. */
export const FEWEST_IN_PERIOD = 10;

export interface Period {
  /** Such as 2019 or 2015–2018. */
  readonly name: string;
  readonly items: readonly number[];
}

/** The groups' years, if they are all years. Items with none are left out of a trend. */
export function yearsOf({ groups }: Pick<CodedLabels, "groups">): string[] {
  const named = [...groups.keys()].filter((group) => group !== BLANK_GROUP);
  return named.length > 1 && named.every((group) => /^(1[89]|20)\d\d$/.test(group)) ? named : [];
}

/** They go by how many items were drawn, and never by their labels. There are none where each year can stand alone. */
export function periodsOf({ groups, sample }: Pick<CodedLabels, "groups" | "sample">): Period[] {
  if (sample.basis === "whole" || sample.basis === "none") return [];
  const years = yearsOf({ groups });
  const itemsIn = (own: readonly string[]): number[] => own.flatMap((year) => groups.get(year) ?? []);
  const isEnough = (own: readonly string[]): boolean =>
    itemsIn(own).filter((item) => sample.roles[item] === "random").length >= FEWEST_IN_PERIOD;
  const runs: string[][] = [];
  for (const [i, year] of years.entries()) {
    const last = runs.at(-1);
    if (last && !(isEnough(last) && isEnough(years.slice(i)))) last.push(year);
    else runs.push([year]);
  }
  if (runs.length === years.length) return [];
  return runs.map((own) => ({ name: [...new Set([at(own, 0), own.at(-1)])].join("–"), items: itemsIn(own) }));
}
