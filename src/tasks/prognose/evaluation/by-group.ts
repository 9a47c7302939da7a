// Survival by the values of a column, with no model.
import { logRank } from "../../../stats/survival/log-rank.ts";
import { type Level, levelNamed, levelsOf } from "../reading/group-levels.ts";
import { adjustmentText, type Design, fitRatios, noRatio, statedDesign } from "./hazard-ratios.ts";
import { competes, eventsIn, lacking, type Member, type Sample } from "./sample.ts";
import { describe } from "./survival.ts";

export interface Levels {
  readonly column: string;
  readonly levels: readonly Level<Member>[];
  /** The level that the study names, or else the first, among those that have an event. */
  readonly reference: string | undefined;
  readonly unknown: number;
}

/** Adds each level's curve, the log-rank test of them all, and each level's hazard ratio to the sample's metrics. */
export function analyseGroups(sample: Sample): Levels | undefined {
  const column = sample.plan.options.data.group;
  if (column === undefined) return undefined;
  const levels = levelsOf(sample.members);
  const known = levels.flatMap(({ members }) => members);
  for (const { name, members } of levels) describe(sample, members, undefined, { group: name });

  const test = logRank(
    known.map(({ outcome }) => outcome),
    levels.flatMap(({ members }, i) => members.map(() => i)),
  );
  const untested = lacking("No event happened while two groups were at risk.");
  const note = `${competes(sample) ? "Cause-specific. " : ""}Between the groups of ${column}.`;
  sample.add(undefined, "logrank_p", test?.p ?? untested, known.length, { note });
  sample.add(undefined, "logrank_chi_square", test?.chiSquare ?? untested, known.length, { note });

  // A level with no event has no finite ratio, and says nothing of the others'.
  const chosen = levelNamed(levels, sample.plan.options.reference);
  const eventful = levels
    .filter(({ members }) => eventsIn(members) > 0)
    .sort((a, b) => Number(b === chosen) - Number(a === chosen));
  const members = eventful.flatMap((level) => level.members);
  addRatios(sample, levels, eventful, { members, covariates: [], terms: members.map(() => []) }, "");
  if (sample.plan.options.adjust.length > 0)
    addRatios(sample, levels, eventful, statedDesign(sample, members), "_adjusted");
  return { column, levels, reference: eventful[0]?.name, unknown: sample.members.length - known.length };
}

function addRatios(
  sample: Sample,
  levels: readonly Level<Member>[],
  eventful: readonly Level<Member>[],
  design: Design,
  suffix: "" | "_adjusted",
): void {
  const [reference, ...compared] = eventful;
  if (reference === undefined) return;
  const sets = compared.map(({ members }) => new Set(members));
  const ratios = compared.length > 0 ? fitRatios(design, (member) => sets.map((set) => Number(set.has(member)))) : [];
  const note = `${competes(sample) ? "Cause-specific. " : ""}Against ${reference.name}${suffix && `, adjusted for ${adjustmentText(sample)}`}.`;
  for (const level of levels.filter((own) => own !== reference)) {
    const { ratio, p, proportional } = ratios[compared.indexOf(level)] ?? noRatio("The group has no event.");
    const where = { group: level.name, note };
    sample.add(undefined, `hazard_ratio${suffix}`, ratio, design.members.length, where);
    sample.add(undefined, `hazard_ratio${suffix}_p`, p, design.members.length, where);
    sample.add(undefined, `proportional_hazards${suffix}_p`, proportional, design.members.length, where);
  }
}
