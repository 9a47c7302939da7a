// A field's one value from all of a patient's documents.
import { at } from "../../../core/at.ts";
import { isSame, typeOf } from "../../../fields/types.ts";
import { joinedDoubts } from "../../../fields/values.ts";
import type { FormField } from "../types.ts";
import { type Filled, type Input, type Plan, type Reading, textsOf } from "../types.ts";
import { leastSure, merge, rankValues } from "./merge.ts";
import { combine } from "./settle.ts";
import { TAKES } from "./take.ts";

type Placed = Reading & Filled & { readonly text: string };

const trim = ({ value, evidence, score, source, doubt }: Filled): Filled => ({
  value,
  evidence,
  score: Math.round(score * 1e4) / 1e4,
  source,
  doubt,
});

/** One reading for each original document: its own, or that of its last amendment that states a value. */
function amended(readings: readonly Placed[], { documents = [] }: Input): Placed[] {
  return readings.flatMap((own, place) => {
    if (documents[place]?.amends !== undefined) return [];
    return readings.findLast(({ value }, i) => documents[i]?.amends === place && value !== null) ?? own;
  });
}

/** `documents` has each one's reading of each of the plan's queries. With no rule of its own, other values are conflicts. */
export function gather(field: FormField, { queries }: Plan, input: Input, documents: readonly Reading[][]): Filled {
  const texts = textsOf(input);
  const placed = (query: number): Placed[] =>
    documents.map((readings, document) => {
      const evidence = at(readings, query).evidence.map(({ start, end }) => ({ start, end, document }));
      return { ...at(readings, query), evidence, text: at(texts, document) };
    });
  const asRead = queries.flatMap((own, i) => (own.field === field ? [placed(i)] : []));
  if (field.take) {
    // An addendum on one row takes none of the others away.
    const byQuery = field.counts ? asRead : asRead.map((own) => amended(own, input));
    const each = at(byQuery, 0).map((_, document) =>
      combine(
        field,
        byQuery.map((own) => at(own, document)),
      ),
    );
    const stated = each.filter(({ value }) => value !== null);
    const taken = stated.length > 0 ? TAKES[field.take].pick(stated, field) : leastSure(each);
    return trim({
      ...taken,
      doubt: joinedDoubts([taken.doubt, ...each.map(({ value, doubt }) => value === null && doubt)]),
    });
  }
  if (typeOf(field).combine)
    return trim(
      combine(
        field,
        asRead.map((own) => merge(field, amended(own, input), "document")),
      ),
    );
  const current = amended(at(asRead, 0), input);
  const [best = leastSure(current)] = rankValues(field, current);
  const others = rankValues(field, at(asRead, 0)).filter(({ value }) => !isSame(field, value, best.value));
  return { ...trim(best), conflicts: others.length > 0 ? others.map(trim) : undefined };
}
