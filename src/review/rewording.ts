// A judgement keeps the words of its time. This finds what they mean now, after a rename, a merge or a change of unit.
import { fold } from "../core/words.ts";
import { renamer } from "../data/corpus/documents.ts";
import { parseDate, parseNumber } from "../data/table/values.ts";
import { codeFor, type Field, type Notation, type Value } from "../fields/field.ts";
import { isLabels, parserOf, wordsFor } from "../fields/types.ts";
import type { Wording } from "./judgement.ts";

type NameMap = Wording["map"];

/**
 * A study's `map` leads from each name's first form to its present one. Given a name that held under an earlier map,
 * this gives what it may stand for under today's, the likeliest first.
 */
export function nameFollower(earlier: NameMap, present: NameMap): Notation["namesFor"] {
  const [then, now] = [renamer(earlier), renamer(present)];
  const firstForms = Object.keys(earlier).flatMap((names) => [...new Set([names, ...names.split(",")])]);
  const isMapped = new Set(Object.keys(present).flatMap((names) => [names, ...names.split(",")].map(fold)));
  const only = (names: readonly string[]): string[] => (new Set(names).size === 1 ? names.slice(0, 1) : []);
  return (name) => {
    const sources = firstForms.filter((first) => fold(then(first)) === fold(name));
    const bySource = only(sources.filter((first) => isMapped.has(fold(first))).map(now));
    const byNewPair = now(name) === then(name) ? [] : [now(name)];
    return [...bySource, ...byNewPair, name, ...only(sources)];
  };
}

/** For values that come one at a time, and as the log has them. What can be read in two ways, as 1,500 can, is no value. */
export const plainNotation = (namesFor: Notation["namesFor"] = (name) => [name]): Notation => ({
  numbers: () => (typed) =>
    /[1-9]\d*,\d{3}(?!\d)/.test(typed) ? undefined : parseNumber(typed, typed.includes(",") ? "," : "."),
  dates: () => (typed) => {
    const [only, other] = new Set((["dmy", "mdy"] as const).flatMap((order) => parseDate(typed, order) ?? []));
    return other === undefined && /\d{4}/.test(typed) ? only : undefined;
  },
  namesFor,
});

export const typedFrom = (parts: readonly string[]): string =>
  parts.length > 1 ? JSON.stringify(parts) : parts.join();

/** One field of an earlier wording, as it is now. */
export interface Reworded {
  readonly field: Field;
  /** Undefined for a value that the field no longer takes. */
  follow(earlier: Value): Value | undefined;
  /** The choices that were not to be had then. */
  readonly added: readonly string[];
  /** Whether a value that was typed then would mean something else if it were typed now. */
  readonly isChanged: boolean;
}

type Asked = Wording["fields"][number];

/** By `map`, or else by its question, by its name, or by the column that a field names as its gold. */
function successorOf(asked: Asked, { fields: all }: Wording, fields: readonly Field[], names: readonly string[]) {
  const alike = fields.filter((field) => isLabels(field) === isLabels(asked));
  const named = (name: string | undefined): Field | undefined =>
    alike.find((own) => fold(own.name) === fold(name ?? ""));
  const sameQuestion = alike.filter(({ question }) => fold(question) === fold(asked.question));
  const wasUnique = all.filter(({ question }) => fold(question) === fold(asked.question)).length === 1;
  return (
    (names[0] === asked.name ? undefined : named(names[0])) ??
    (wasUnique && sameQuestion.length === 1 ? sameQuestion[0] : undefined) ??
    names.map(named).find(Boolean) ??
    alike.find(({ gold = "" }) => fold(gold) === fold(asked.name))
  );
}

/** By the earlier fields' names. One that the study no longer has is absent. */
export function reword(wording: Wording, fields: readonly Field[], map: NameMap): Map<string, Reworded> {
  const namesFor = nameFollower(wording.map, map);
  const pairs = wording.fields.flatMap((asked): [string, Reworded][] => {
    const field = successorOf(asked, wording, fields, namesFor(asked.name));
    if (field === undefined) return [];
    // A choice that REDCap has reworded keeps its code.
    const byCode = (name: string): string[] =>
      field.choices.flatMap((own) => (codeFor(field, own.name) === (codeFor(asked, name) ?? null) ? own.name : []));
    const parse = parserOf(
      field,
      plainNotation((name) => [...namesFor(name), ...byCode(name)]),
    );
    const known = new Map<string, Value | undefined>();
    const hasOtherUnit = asked.unit && field.unit && asked.unit !== field.unit;
    function follow(earlier: Value): Value | undefined {
      const typed =
        hasOtherUnit && typeof earlier === "number" ? `${earlier} ${asked.unit}` : typedFrom(wordsFor(asked, earlier));
      if (!known.has(typed)) known.set(typed, parse(typed));
      return known.get(typed);
    }
    const offered = asked.choices.flatMap(follow);
    const added = field.choices.flatMap(({ name }) => (offered.includes(name) || offered.length === 0 ? [] : name));
    const isChanged = Boolean(hasOtherUnit) || asked.choices.some((name) => String(follow(name)) !== name);
    return [[asked.name, { field, follow, added, isChanged }]];
  });
  return new Map(pairs);
}
