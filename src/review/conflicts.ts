// Where people disagree, and what is said of that.

import type { Item } from "../core/item.ts";
import { counted, listed } from "../core/words.ts";
import { DECISION } from "../fields/decision.ts";
import type { Field } from "../fields/field.ts";
import { wordsFor } from "../fields/types.ts";
import { textOf } from "../fields/values.ts";
import type { Gold, People } from "./people.ts";
import type { Stated } from "./standing.ts";

export interface Conflict {
  readonly item: Item;
  readonly field: Field;
  readonly opinions: readonly Stated[];
}

/** Those that nobody has settled. The items are as the store has them. */
export function conflictsIn(people: People, items: Iterable<Item>): Conflict[] {
  const conflicts: Conflict[] = [];
  for (const item of people.names.length > 1 ? items : []) {
    const { standings } = people.goldOf(item);
    for (const field of people.asking.fields) {
      const opinions = standings.get(field.name)?.conflict ?? [];
      if (opinions.length > 0) conflicts.push({ item, field, opinions });
    }
  }
  return conflicts;
}

export const isOfCorrections = ({ opinions }: Conflict): boolean => opinions.some(({ role }) => role === "correction");

export const describeOpinions = (field: Field, opinions: readonly Stated[]): string =>
  opinions.map(({ by, value }) => `${by} says ${wordsFor(field, value).join("; ")}`).join(", and ");

export function conflictAlarms(conflicts: readonly Conflict[]): string[] {
  const ids = [...new Set(conflicts.map(({ item }) => item.id))];
  const values = conflicts.length > ids.length ? `${counted(conflicts.length, "value")} of ` : "";
  const effect = conflicts.every(isOfCorrections)
    ? "Those have no final value."
    : conflicts.every(({ field }) => field === DECISION)
      ? "Those are not among the includes until then."
      : "Those are not scored, and since they are often the hard ones, the scores may lean high.";
  return ids.length > 0
    ? [
        `The experts disagree on ${values}${counted(ids.length, "item")} (${listed(ids, 5)}), and nobody has settled it. ${effect} conflicts.csv lists them. Settle them under “Conflicts” in the app, or with coldread sheet ${conflicts.every(isOfCorrections) ? "--check, for a form" : "--conflicts"}.`,
      ]
    : [];
}

/** For an item's row of the user's table. */
export function notesOn({ standings, outdated }: Gold, fields: readonly Field[]): string[] {
  const ofFields = fields.flatMap((field) => {
    const { conflict = [], corrections = [], settlements = [], blind = [] } = standings.get(field.name) ?? {};
    const names = (opinions: readonly Stated[]): string => listed(opinions.map(({ by }) => by));
    return [
      conflict.length > 0 && `The experts disagree on ${field.name}: ${describeOpinions(field, conflict)}.`,
      blind.length > 1 && settlements.some(({ at }) => at) && `${field.name} was settled by ${names(settlements)}.`,
      corrections.length > 0 &&
        `${field.name} was ${corrections.every(({ via }) => via === "checking" || via === "audit") ? "checked" : "corrected"} by ${names(corrections)}, who saw the model's answer.`,
    ];
  });
  const unused = outdated.map(
    ({ field, value = null, by }) =>
      `An earlier judgement by ${by} (${field}: ${textOf(value)}) no longer fits the study, and is not used.`,
  );
  return [...ofFields.flatMap((note) => note || []), ...unused];
}
