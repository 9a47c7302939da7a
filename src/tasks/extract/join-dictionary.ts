import type { Arm } from "../../core/item.ts";
import { methodOf } from "../method.ts";
import { extractMethods } from "./methods/index.ts";
import type { ExtractOptions } from "./options.ts";
import { type Entity, type ExtractMethod, inOrder, type Prediction } from "./types.ts";

export const JOINING =
  "The models named +dictionary also had the dictionary's matches; where a match and a model's entity overlapped, the longer was kept.";

/** The arms that are also scored together with the dictionary. */
export function joinedArms({ dictionary }: ExtractOptions, arms: readonly Arm[]): Arm[] {
  if (dictionary === undefined) return [];
  return arms.filter((arm) => methodOf<ExtractMethod>(extractMethods, arm).joinsDictionary);
}

export const joinedName = ({ name }: Arm): string => `${name}+dictionary`;

/** Of two that overlap, the longer stays, and the dictionary's if they are as long. */
export function withMatches(prediction: Prediction, matches: readonly Entity[]): Prediction {
  if (prediction.status !== "ok") return prediction;
  const lengthOf = ({ start, end }: Entity): number => end - start;
  const longestFirst = [...matches, ...prediction.entities].sort((a, b) => lengthOf(b) - lengthOf(a));
  const covered = new Set<number>();
  const kept: Entity[] = [];
  for (const entity of longestFirst) {
    const offsets = Array.from({ length: lengthOf(entity) }, (_, i) => entity.start + i);
    if (offsets.some((offset) => covered.has(offset))) continue;
    for (const offset of offsets) covered.add(offset);
    kept.push(entity);
  }
  return { ...prediction, entities: inOrder(kept) };
}
