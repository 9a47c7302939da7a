import { offsetsOf } from "../../../../core/units.ts";
import { termFinder, termKey } from "../../term-finder.ts";
import type { Entity } from "../../types.ts";
import { abbreviationsIn } from "./abbreviations.ts";

/** A term that the model listed, with the probability that it is of each type. */
export interface Candidate {
  readonly term: string;
  readonly types: readonly (readonly [type: string, probability: number])[];
}

const KEPT_ABOVE = 0.5;

/** Marks the candidates that pass the filter, and their abbreviations, wherever they occur in the text. */
export function spread(candidates: readonly Candidate[], text: string): Entity[] {
  const typeOf = keptTypes(candidates);
  const typeEndingAt = new Map(termFinder(typeOf)(text).map(({ end, type }) => [end, type]));
  const { toPoints } = offsetsOf(text);
  for (const { short, long, after } of abbreviationsIn(text)) {
    // A long form says more about its kind than a few capitals do, for better or worse.
    const type = typeEndingAt.get(toPoints(after));
    if (type !== undefined) typeOf.set(termKey(short), type);
    else if (long !== undefined) typeOf.delete(termKey(short));
  }
  return termFinder(typeOf)(text);
}

/** The likeliest type of each term that is more likely of some type than not, by the term's key. */
function keptTypes(candidates: readonly Candidate[]): Map<string, string> {
  const typeOf = new Map<string, string>();
  for (const { term, types } of candidates) {
    const together = types.reduce((sum, [, probability]) => sum + probability, 0);
    const [type] = types.reduce((best, other) => (other[1] > best[1] ? other : best));
    if (together > KEPT_ABOVE) typeOf.set(termKey(term), type);
  }
  return typeOf;
}
