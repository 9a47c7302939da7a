import { at } from "../../../core/at.ts";
import { clipped } from "../../../core/words.ts";
import { LABEL } from "../../../fields/labels.ts";
import { blindIn } from "../../../review/people.ts";
import { addToGroup } from "../../../scoring/comparison.ts";
import type { TaskContext } from "../../task.ts";
import type { ClassifyOptions } from "../options.ts";
import type { ClassifySystem } from "../systems.ts";
import { goldLabels, type PredictedRow } from "../types.ts";
import { type Candidate, type ExpertSample, expertSample } from "./expert-sample.ts";

/** What an evaluation is of. */
export interface Design {
  readonly options: ClassifyOptions;
  readonly context: TaskContext;
  readonly systems: readonly ClassifySystem[];
  readonly primary: readonly [arm: number, versus: number] | undefined;
  /** The place of the system whose labels are counted and exported. */
  readonly lead: number;
  /** Tier I. */
  readonly labels: readonly string[];
  readonly source: string | undefined;
  /** What the arms' methods say of themselves. */
  readonly described: readonly string[];
}

/** Codes for what is not a list of labels. */
export const BLANK = -1;
export const INVALID = -2;
export const FAILED = -3;

/** All that the statistics need, at one small number for each item and rater. */
export interface CodedLabels {
  /** The distinct lists of label indexes, which the codes below point into. */
  readonly lists: readonly (readonly number[])[];
  /** The gold that is scored against, and all the gold, with that of the model's oversampled positives. */
  readonly gold: readonly number[];
  readonly rated: readonly number[];
  readonly sample: ExpertSample;
  /** For each system that learns, by the number of labels that it had, what it would have given the items with gold. */
  readonly lessons: readonly ReadonlyMap<number, ReadonlyMap<number, number>>[];
  readonly experts: readonly (readonly number[])[];
  readonly systems: readonly (readonly number[])[];
  /** Each group's items. */
  readonly groups: ReadonlyMap<string, readonly number[]>;
  /** For each system, what it said that is no label or why it failed, and how often. */
  readonly faults: readonly ReadonlyMap<string, number>[];
  /** For each system, how many items were asked again with the labels reversed, and how many then got another answer. */
  readonly retests: readonly Readonly<Record<"tried" | "changed", number>>[];
}

const KEPT_FAULTS = 1000;

export function codeRows(
  rows: Iterable<PredictedRow>,
  design: Design,
  visit: (row: PredictedRow) => void,
): CodedLabels {
  const indexes = new Map(design.labels.map((label, i) => [label, i]));
  const codes = new Map<string, number>();
  const lists: number[][] = [];
  function codeOf(labels: readonly string[] | null | undefined): number {
    if (!labels) return BLANK;
    const key = labels.join("\n");
    const code = codes.get(key) ?? lists.push(labels.map((label) => indexes.get(label) ?? -1)) - 1;
    codes.set(key, code);
    return code;
  }
  const rated: number[] = [];
  const candidates: Candidate[] = [];
  const lessons = design.systems.map(() => new Map<number, Map<number, number>>());
  const experts = design.context.judged.experts.map((): number[] => []);
  const systems = design.systems.map((): number[] => []);
  const groups = new Map<string, number[]>();
  const faults = design.systems.map(() => new Map<string, number>());
  const retests = design.systems.map(() => ({ tried: 0, changed: 0 }));

  for (const row of rows) {
    const { item, arms } = row;
    const place = rated.push(codeOf(goldLabels(item))) - 1;
    addToGroup(groups, item.group, place);
    candidates.push({ hasGold: rated[place] !== BLANK, fates: item.gold?.fates });
    for (const [i, name] of design.context.judged.experts.entries())
      at(experts, i).push(codeOf(blindIn(item, LABEL, name) as readonly string[] | undefined));
    for (const [i, said] of arms.entries()) {
      at(systems, i).push(said.status === "ok" ? codeOf(said.labels) : said.status === "invalid" ? INVALID : FAILED);
      if (said.status === "ok" && said.reversed) {
        at(retests, i).tried += 1;
        at(retests, i).changed += Number(!isAlike(said.labels, said.reversed, design.options));
      }
      for (const { labelled, labels } of (said.status === "ok" && said.lessons) || [])
        at(lessons, i).set(labelled, (at(lessons, i).get(labelled) ?? new Map()).set(place, codeOf(labels)));
      if (said.status === "ok") continue;
      const seen = at(faults, i);
      const texts = said.status === "invalid" && said.unknown.length > 0 ? said.unknown : [said.reason];
      for (const text of new Set(texts.map((text) => clipped(text, 200)))) {
        if (seen.has(text) || seen.size < KEPT_FAULTS) seen.set(text, (seen.get(text) ?? 0) + 1);
      }
    }
    visit(row);
  }
  const sorted = [...groups].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const sample = expertSample(candidates, design.options.data["gold-sample"]);
  const gold = rated.map((code, item) => (sample.roles[item] === "extra" ? BLANK : code));
  return { lists, gold, rated, sample, lessons, experts, systems, groups: new Map(sorted), faults, retests };
}

/** A list of any length may come in another order, so one label in common is enough. */
function isAlike(a: readonly string[], b: readonly string[], { multi }: ClassifyOptions): boolean {
  return a[0] === b[0] || (multi && a.some((label) => b.includes(label)));
}

/** Applies the match rule, which decides what is compared with what. */
export function matched<T>(
  gold: readonly T[],
  predicted: readonly T[] | null,
  rule: ClassifyOptions["match"],
): { gold: readonly T[]; predicted: readonly T[] | null } {
  if (rule === "sets") return { gold, predicted };
  const first = predicted?.slice(0, 1) ?? null;
  const hit = rule === "any" && first !== null && first.some((label) => gold.includes(label));
  return { gold: hit ? first : gold.slice(0, 1), predicted: first };
}

/** The category of a code's first label. "No label" comes after the labels; null is no valid answer. */
export function firstOf(coded: CodedLabels, code: number, labels: number): number | null {
  return code < 0 ? null : (at(coded.lists, code)[0] ?? labels);
}
