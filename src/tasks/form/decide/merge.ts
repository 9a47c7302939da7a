// One value from those of a patient's documents, or of a long document's parts.
import { at } from "../../../core/at.ts";
import { grouped } from "../../../core/grouped.ts";
import type { Field } from "../../../fields/field.ts";
import { isSame } from "../../../fields/types.ts";
import { joinedDoubts, textOf } from "../../../fields/values.ts";
import type { Reading } from "../types.ts";

/** A heading, in capitals or at the start of a sentence. "See addendum" and "an addendum will follow" are none. */
const AMENDMENT =
  /(?<=^|\n|[.*:] )\W{0,9}(?:amended|amendment|addendum|(?:corrected|revised) (?:report|diagnosis))\b(?! (?:to|will) )/i;

/** Where a text starts to amend what was said before, or infinity. */
export function findAmendment(text: string): number {
  return AMENDMENT.exec(text)?.index ?? Number.POSITIVE_INFINITY;
}

type Sourced<R extends Reading> = R & { readonly text: string };

/** Each value that is stated, with all its evidence. An amendment's comes first, or else that with the highest summed score. */
export function rankValues<R extends Reading>(field: Field, readings: readonly Sourced<R>[]): R[] {
  const stated = readings.filter(({ value }) => value !== null);
  const isAmended = ({ text, evidence }: Sourced<R>): boolean => evidence.some(({ end }) => end > findAmendment(text));
  const sumScores = (own: readonly R[]): number => own.reduce((sum, { score }) => sum + score, 0);
  const alike = grouped(stated, ({ value }) => stated.findIndex((other) => isSame(field, other.value, value)));
  return [...alike.values()]
    .map((own) => ({
      own: own.toSorted((a, b) => b.score - a.score),
      lastAmended: stated.findLastIndex((reading) => own.includes(reading) && isAmended(reading)),
      // One of several choices applies if any passage says so.
      applies: field.type === "choices" && own[0]?.value === "yes",
    }))
    .sort(
      (a, b) =>
        b.lastAmended - a.lastAmended || Number(b.applies) - Number(a.applies) || sumScores(b.own) - sumScores(a.own),
    )
    .map(({ own }, rank) => ({
      ...at(own, 0),
      evidence: own.flatMap(({ evidence }) => evidence),
      score: at(own, 0).score * (rank > 0 ? 1 : sumScores(own) / sumScores(stated) || 0),
      doubt: joinedDoubts((rank > 0 ? own : readings).map(({ doubt }) => doubt)),
    }));
}

/** Of readings with no value, the one that most needs a look. */
export const leastSure = <R extends Reading>(readings: readonly R[]): R =>
  readings.find(({ doubt }) => doubt) ?? readings.reduce((least, own) => (own.score < least.score ? own : least));

/** Other values become a note. */
export function merge<R extends Reading>(field: Field, readings: readonly Sourced<R>[], place: string): R {
  const [best = leastSure(readings), ...others] = rankValues(field, readings);
  const values = others.map(({ value }) => textOf(value, field.unit)).join(" or ");
  return { ...best, doubt: joinedDoubts([best.doubt, values && `Another ${place} says ${values}.`]) };
}
