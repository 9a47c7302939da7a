import type { PredictionRecord } from "../../core/item.ts";
import { isSameSet, type Review } from "../../core/review.ts";
import { offsetsOf } from "../../core/units.ts";
import type { Entity, Gold, Input } from "./types.ts";

interface Written extends PredictionRecord {
  readonly entities?: readonly Entity[];
}

/** For each type, the different terms that were marked. */
export function termsByType(text: string, entities: readonly Entity[], types: readonly string[]): string[][] {
  const { toUtf16 } = offsetsOf(text);
  const termOf = ({ start, end }: Entity): string => text.slice(toUtf16(start), toUtf16(end));
  return types.map((type) => [...new Set(entities.filter((own) => own.type === type).map(termOf))]);
}

const keysOf = (entities: readonly Entity[]): string[] =>
  entities.map(({ start, end, type }) => [start, end, type].join());

export const reviewOf = (arm: string | undefined, types: readonly string[]): Review<Input, Gold> => ({
  arm,
  columns: types,
  reference: "Expert",
  textOf: ({ text }) => text,
  summary({ input: { text }, gold }, [record]: readonly Written[]) {
    const { entities = [] } = record ?? {};
    return {
      answers: termsByType(text, entities, types),
      expert: gold ? termsByType(text, gold, types) : types.map(() => null),
      differs: gold !== undefined && !isSameSet(keysOf(entities), keysOf(gold)),
      score: undefined,
    };
  },
  evidence({ input: { text } }, [record]: readonly Written[]) {
    const { toUtf16 } = offsetsOf(text);
    const marks = record?.entities?.map(({ start, end, type }) => ({
      start: toUtf16(start),
      end: toUtf16(end),
      label: type,
    }));
    return { marks: marks ?? [], caption: "The marks are what the model found.", notes: [] };
  },
});
