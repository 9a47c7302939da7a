import { InputError } from "../core/errors.ts";
import type { Estimate } from "../core/estimate.ts";
import type { Metric } from "../core/evaluation.ts";
import { quoted, suggestion } from "../core/words.ts";
import type { Standing } from "./standing.ts";

/** Anything that gives predictions: a model's arm, answers made elsewhere, or a baseline. */
export interface System {
  readonly name: string;
  readonly role: "model" | "column" | "baseline";
}

/** Who is compared, and on what. */
export interface ComparisonPlan {
  /** The baselines come last. */
  readonly systems: readonly System[];
  /** The places of the planned comparison's two systems. */
  readonly primary: readonly [arm: number, versus: number] | undefined;
  /** The score that the verdict rests on, and its name in a sentence. */
  readonly metric: string;
  readonly metricName: string;
}

/** Two systems on the verdict's score: `a` minus `b`. */
export interface PairResult {
  readonly a: number;
  readonly b: number;
  /** Why the bootstrap can't judge this pair, if it can't. */
  readonly few: string | undefined;
  readonly difference: Estimate;
  /** With an interval that holds for all the comparisons at once. */
  readonly simultaneous: Estimate;
  /** How `a` stands against `b`: had this pair been planned, and as one of the family. */
  readonly alone: Standing;
  readonly inFamily: Standing;
}

type Where = Partial<Pick<Metric, "versus" | "group" | "label">>;

/** The numbers that a verdict and the blocks that all tasks share are drawn from. */
export interface Comparison extends ComparisonPlan {
  readonly pairs: readonly PairResult[];
  /** How many items there are, and how many of them have gold. */
  readonly total: number;
  readonly n: number;
  find(arm: string, metric: string, where?: Where): Metric | undefined;
  estimate(arm: string, metric: string, where?: Where): Estimate;
}

export function lookUp(metrics: readonly Metric[]): Pick<Comparison, "find" | "estimate"> {
  const keyOf = (arm: string, metric: string, { versus, group, label }: Where = {}): string =>
    JSON.stringify([arm, metric, versus, group, label]);
  const byKey = new Map(
    metrics
      .filter(
        ({ group, label, versus, metric }) =>
          group === undefined || (label ?? versus) === undefined || metric.endsWith("prevalence"),
      )
      .map((row) => [keyOf(row.arm, row.metric, row), row]),
  );
  const find: Comparison["find"] = (arm, metric, where) => byKey.get(keyOf(arm, metric, where));
  return {
    find,
    estimate: (arm, metric, where) =>
      find(arm, metric, where)?.estimate ?? { defined: false, reason: "No item has gold." },
  };
}

/** The places of the systems that are not baselines. */
export function contenders({ systems }: Pick<ComparisonPlan, "systems">): number[] {
  return systems.flatMap(({ role }, i) => (role === "baseline" ? [] : [i]));
}

/** Finds the two systems that a study's `primary` names. */
export function primaryPair(
  primary: { readonly arm?: string | undefined; readonly versus: string } | undefined,
  systems: readonly System[],
): ComparisonPlan["primary"] {
  if (primary === undefined) return undefined;
  const names = systems.map(({ name }) => name);
  const place = (key: string, name: string): number => {
    const near = names.filter((other) => other.startsWith(`${name}/`));
    const index = names.indexOf(names.includes(name) || near.length !== 1 ? name : near.join());
    if (index >= 0) return index;
    throw new InputError(
      `primary.${key}: there is no arm ${quoted(name)}.${suggestion(name, names)} The arms: ${names.join(", ")}.`,
      ["primary", key],
    );
  };
  const versus = place("versus", primary.versus);
  const others = systems.filter(({ role }, i) => role !== "baseline" && i !== versus).map(({ name }) => name);
  if (primary.arm === undefined && others.length !== 1) {
    throw new InputError(`primary.arm: say which arm is compared. The arms: ${names.join(", ")}.`, ["primary"]);
  }
  const arm = place("arm", primary.arm ?? others.join());
  if (arm === versus) throw new InputError("primary: an arm can't be compared with itself.", ["primary"]);
  return [arm, versus];
}

/** Notes an item's place under its group, if it has one. */
export function addToGroup(groups: Map<string, number[]>, group: string | undefined, place: number): void {
  if (group !== undefined && groups.get(group)?.push(place) === undefined) groups.set(group, [place]);
}
