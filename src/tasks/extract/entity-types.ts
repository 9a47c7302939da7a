import { InputError } from "../../core/errors.ts";
import { fold, listed, quoted } from "../../core/words.ts";
import type { GoldEntity } from "../../data/table/table.ts";
import type { Warnings } from "../../data/warnings.ts";
import type { LabelSet } from "../labels/label-set.ts";
import { parseLabels } from "../labels/parse-labels.ts";
import { bratTypes } from "./brat.ts";
import { type Entity, inOrder } from "./types.ts";

const typeKey = (name: string): string => fold(name.replaceAll("_", " "));

/** Turns annotations into entities of a study's types. */
export interface Typing {
  readonly set: LabelSet;
  /** Gold of other types takes no part. */
  gold(annotated: readonly GoldEntity[]): Entity[];
  /** A prediction of a type that the gold never has is kept, and is wrong. */
  predicted(annotated: readonly GoldEntity[]): Entity[];
}

/** Settles the types: as stated, or those of the gold. `goldTypes` counts the gold's, after any renaming. */
export function settleTypes(
  stated: LabelSet | undefined,
  goldTypes: ReadonlyMap<string, number>,
  warnings: Warnings,
): Typing {
  const inGold = [...new Map([...goldTypes.keys()].sort().map((name) => [typeKey(name), name])).values()];
  if (stated === undefined && inGold.length === 0)
    throw new InputError("Name the types of entity with `types`.", ["types"]);
  if (stated === undefined) warnings.add(`The types are taken from the gold: ${listed(inGold, 30)}.`);
  const set = stated ?? parseLabels(inGold);
  const lower = set.labels.find(({ tier }) => tier > 1);
  if (lower) throw new InputError(`Types of entity have no tiers, but ${quoted(lower.name)} has a parent.`, ["types"]);
  const spellings = [...bratTypes(set.labels.map(({ name }) => name))].map(([name, brat]) => [brat, name] as const);
  for (const { name, aliases } of set.labels) for (const text of [...aliases, name]) spellings.push([text, name]);
  const known = new Map(spellings.map(([text, name]) => [typeKey(text), name]));
  const find = (name: string): string | undefined => known.get(typeKey(name));

  const others = [...goldTypes].filter(([name]) => find(name) === undefined);
  const absent = set.labels.map(({ name }) => name).filter((name) => !inGold.some((type) => find(type) === name));
  const withCounts = others.map(([name, count]) => `${name} (${count})`);
  const named = listed(withCounts, 30);
  if (others.length > 0 && absent.length > 0) {
    throw new InputError(
      `The gold has types that are not asked for, ${named}, and none of ${listed(absent)}. If they are the same, ` +
        `rename them with \`map: {${others[0]?.[0]}: ${absent[0]}}\`. To leave one out, give it no new name: \`map: {${others[0]?.[0]}: ""}\`.`,
      ["types"],
    );
  }
  if (others.length > 0) warnings.add(`Gold of types that are not asked for is not scored: ${named}.`);

  const ignored = new Set(others.map(([name]) => typeKey(name)));
  const entities = (annotated: readonly GoldEntity[], typeOf: (type: string) => string | undefined): Entity[] =>
    inOrder(
      annotated.flatMap(({ type: name, spans }) => {
        const type = name === "" || spans.length === 0 ? undefined : typeOf(name);
        // A discontinuous entity counts as one, from its first start to its last end.
        const [starts, ends] = [spans.map(([start]) => start), spans.map(([, end]) => end)];
        return type === undefined ? [] : [{ start: Math.min(...starts), end: Math.max(...ends), type }];
      }),
    );
  function predictedType(type: string): string | undefined {
    if (find(type) !== undefined || ignored.has(typeKey(type))) return find(type);
    warnings.add(
      `Predictions of the type ${quoted(type)}, which is not among the types, count as wrong. \`map\` renames it.`,
    );
    return type;
  }
  return {
    set,
    gold: (annotated) => entities(annotated, find),
    predicted: (annotated) => entities(annotated, predictedType),
  };
}
