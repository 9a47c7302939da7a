import { at } from "../../../core/at.ts";
import { addToGroup, type ComparisonPlan } from "../../../scoring/comparison.ts";
import type { Term } from "../../../stats/bootstrap.ts";
import { spanTerms, type TypedSpan } from "../../../stats/spans.ts";
import type { TaskContext } from "../../task.ts";
import type { ExtractOptions } from "../options.ts";
import type { Entity, PredictedRow } from "../types.ts";

/** What an evaluation is of. */
export interface Design extends ComparisonPlan {
  readonly options: ExtractOptions;
  readonly context: TaskContext;
  readonly types: readonly string[];
  readonly source: string | undefined;
  readonly described: readonly string[];
}

export type Ending = "ok" | "looped" | "invalid" | "failed";

/** All that the statistics need, at a few small numbers for each item and system. */
export interface CodedSpans {
  /** The distinct lists of terms, which the codes below point into. */
  readonly terms: readonly (readonly Term[])[];
  /** For each system and item; -1 for an item with no gold. */
  readonly codes: readonly (readonly number[])[];
  readonly endings: readonly (readonly Ending[])[];
  /** How many entities of each type each system found, and the gold has. */
  readonly found: readonly (readonly number[])[];
  readonly gold: readonly number[];
  /** Each group's items. */
  readonly groups: ReadonlyMap<string, readonly number[]>;
}

export function codeRows(
  rows: Iterable<PredictedRow>,
  { systems, types }: Design,
  visit: (row: PredictedRow) => void,
): CodedSpans {
  const places = new Map(types.map((type, i) => [type, i]));
  const typed = (entities: readonly Entity[]): TypedSpan[] =>
    entities.map(({ start, end, type }) => [start, end, places.get(type) ?? types.length]);
  const known = new Map<string, number>();
  const coded = {
    terms: [] as Term[][],
    codes: systems.map((): number[] => []),
    endings: systems.map((): Ending[] => []),
    found: systems.map(() => types.map(() => 0)),
    gold: types.map(() => 0),
    groups: new Map<string, number[]>(),
  };
  function count(counts: number[], spans: readonly TypedSpan[]): void {
    for (const [, , type] of spans) if (type < types.length) counts[type] = at(counts, type) + 1;
  }
  function codeOf(terms: Term[]): number {
    const code = known.get(terms.join()) ?? coded.terms.push(terms) - 1;
    known.set(terms.join(), code);
    return code;
  }
  let place = 0;
  for (const row of rows) {
    visit(row);
    const { item, arms } = row;
    const gold = item.gold && typed(item.gold);
    count(coded.gold, gold ?? []);
    for (const [i, said] of arms.entries()) {
      const spans = said.status === "ok" ? typed(said.entities) : [];
      count(at(coded.found, i), spans);
      at(coded.codes, i).push(gold ? codeOf(spanTerms(gold, spans)) : -1);
      at(coded.endings, i).push(said.status === "ok" && said.looped ? "looped" : said.status);
    }
    addToGroup(coded.groups, item.group, place++);
  }
  return coded;
}
